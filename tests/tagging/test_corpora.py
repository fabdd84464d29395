"""Raw text all the way to a table."""

import docx
import polars as pl
import pytest
from corpora import conllu, counts, saved, vertical

import collex
from collex.core import limits
from collex.core.errors import CollexError
from collex.languages import language_named
from collex.tagging.taggers import tagger_for

TEXT = "The young horse likes fresh hay, and we like the young horse. A young horse needs fresh hay today."
COUNTS = {"young horse": 3, "fresh hay": 2}
GERMAN = (
    "Die zuständige Behörde stellt dem Betreiber die Unterlagen zur Verfügung, wenn er sie nicht schon hat "
    "und das Gesetz es verlangt. Auch ein Dritter kann sich auf diese Regel berufen, aber nur mit einem "
    "schriftlichen Antrag. Sie nimmt im Mai neue Anträge an."
)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "texts").mkdir()
    saved(tmp_path / "texts", TEXT, "horse-licence.txt")
    return tmp_path / "texts"


@pytest.mark.parametrize("pattern", ["terms", "chunks", "adjn", "pnv", "ngrams"])
def test_raw_conllu_vertical_and_index_give_the_same_table(tmp_path, pattern):
    tokens = (
        tagger_for(language_named("de"), None).tag([GERMAN]).partition_by("sentence", maintain_order=True)
    )
    corpus = [[sentence.select("form", "lemma", "upos", "xpos").rows() for sentence in tokens]]
    raw = saved(tmp_path, GERMAN, "raw.txt")
    expected = collex.extract(raw, pattern, lang="de", min_freq=1)
    assert len(expected) > 1
    for other in (
        saved(tmp_path, conllu(corpus)),
        saved(tmp_path, vertical(corpus), "corpus.vrt"),
        collex.index(raw, tmp_path / "index", lang="de"),
    ):
        assert collex.extract(other, pattern, min_freq=1).equals(expected)


def test_a_folder_mixes_encodings_and_names_what_it_skips(folder, cli):
    for encoding in ("utf-8", "utf-16", "cp1252"):
        saved(folder, "The naïve rider’s friend met a naïve rider.", f"{encoding}.txt", encoding)
    saved(folder, GERMAN, "german.txt")
    saved(folder, "PK\x03\x04 and no more", "cut.docx")
    result = cli("extract", folder, "--pattern", "adjn", "--lang", "en")
    assert "german.txt (its language is German, not English)" in result.err
    assert "cut.docx (a damaged" in result.err
    assert counts(folder, "adjn", lang="en") == COUNTS | {"naïve rider": 6}


@pytest.mark.parametrize("named", [False, True])
def test_whatever_gave_no_text_is_named(folder, cli, named):
    docx.Document().save(folder / "blank.docx")
    files = {
        **dict.fromkeys(["zero.txt", "zero.pdf", "zero.docx", "zero.csv", "zero.conllu"], ""),
        "spaces.txt": " \n\n",
        "app.html": "<html><script>start()</script></html>",
        "code.md": "```\nimport os\n```",
        "header.csv": "id,body\n",
        "tags.vrt": "<doc>\n<s>\n</s>\n</doc>\n",
    }
    for name, text in files.items():
        saved(folder, text, name)
    result = cli("extract", *(folder.iterdir() if named else [folder]), "--lang", "en", "--pattern", "adjn")
    assert "young horse" in result.out
    unnamed = [name for name in [*files, "blank.docx"] if name not in result.err.partition("Skipped")[2]]
    assert not unnamed


def test_the_layout_of_a_table_of_texts_is_said(tmp_path, cli):
    path = saved(tmp_path, f"My export\nid;body\n1;{TEXT}\n", "a.csv")
    said = cli("extract", path, "--lang", "en").err
    assert "the column 'body', not 'id'" in said
    assert "semicolons between cells, the header in line 2" in said


@pytest.mark.parametrize("more", ["", "\nsteel tower\tconcrete", "\nsteel tower\tconcrete" * 30])
def test_a_text_file_with_tabs_is_cells_of_text(tmp_path, more):
    found = counts(saved(tmp_path, "rotor blade\tcarbon fibre" + more, "a.txt"), "ngrams", lang="en")
    assert set(found) - {"steel tower"} == {"rotor blade", "carbon fibre"}


def test_results_saved_in_the_folder_are_not_read(folder, tmp_path, cli):
    table = collex.extract(folder, "adjn", lang="en")
    lines = collex.kwic(folder, "young horse", lang="en")
    for suffix in ("tsv", "csv.gz", "xlsx", "parquet", "ds"):
        collex.write_table(table, folder / f"terms.{suffix}")
    for suffix in ("tsv", "csv", "parquet"):
        collex.write_table(lines, folder / f"lines.{suffix}")
    labels = saved(tmp_path, "candidate\tlabel\nyoung horse\t1\nfresh hay\t0\n", "labels.tsv")
    for command in (
        ("profile", folder, "horse", "--lang", "en", "-o", folder / "profile.html"),
        ("sample", folder / "terms.tsv", "--size", 1, "-o", folder / "sheet.csv"),
        ("export", folder / "terms.tsv", "--labels", labels, "-o", folder / "terms.tbx"),
    ):
        assert cli(*command).code == 0
    result = collex.evaluate(table, labels=labels, measures=["frequency"])
    result.save(folder / "report.html")
    result.save_figures(folder / "figures")
    saved(folder, cli("extract", folder, "--lang", "en").out, "piped.txt")
    (folder / "terms.labels.db").write_bytes(b"SQLite format 3\0".ljust(68) + b"clex old horse")
    saved(folder, "old horse", "terms.labels.db-wal")
    for options in ([], ["--format", "text"], ["--text-column", "body"]):
        result = cli("extract", folder, "--lang", "en", *options)
        assert "22 tokens in 1 document" in result.err
        assert "more (written by collex)" in result.err
    assert collex.extract(folder, "adjn", lang="en").equals(table)


@pytest.mark.parametrize(
    ("name", "column"),
    [("a.tsv", None), ("a.txt", "body"), ("a.csv", None), ("a.json", None), ("a.parquet", None)],
)
def test_only_the_text_column_is_counted(tmp_path, name, column):
    rows = pl.DataFrame({"id": [1, 2], "kind": "NN", "source": "old paper", "body": TEXT})
    path = tmp_path / name
    if name.endswith((".json", ".parquet")):
        getattr(rows, f"write_{path.suffix[1:]}")(path)
    else:
        rows.write_csv(path, separator="," if name == "a.csv" else "\t")
    found = counts(path, "adjn", ["f", "docs"], lang="en", text_column=column)
    assert found == {"young horse": (6, 2), "fresh hay": (4, 2)}


def test_a_book_on_one_line(tmp_path):
    path = saved(tmp_path, " ".join([TEXT] * 2000), "book.txt")
    found = counts(path, "adjn", ["f", "docs"], lang="en", workers=1)
    assert found == {"young horse": (6000, 1), "fresh hay": (4000, 1)}


def test_limits(tmp_path, monkeypatch):
    with pytest.raises(CollexError, match="nested deeper than the limit"):
        counts(saved(tmp_path, "<div>" * 200_000, "a.html"), "adjn", lang="en")
    pl.DataFrame({"text": [TEXT] * 1000}).write_parquet(tmp_path / "a.parquet")
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 50_000)
    with pytest.raises(CollexError, match="unpacks to more than the limit"):
        counts(tmp_path / "a.parquet", "adjn", lang="en")


def test_the_cache_is_named_and_tells_taggers_apart(folder, tmp_path, cli, monkeypatch):
    monkeypatch.setenv("COLLEX_CACHE", str(tmp_path / "cache"))
    command = ("extract", folder, "--pattern", "ngrams", "--lang")
    first = cli(*command, "en")
    assert f"cached in {tmp_path / 'cache'}" in first.err
    [cached] = (tmp_path / "cache").rglob("*.tokens")
    (folder / "horse-licence.txt").rename(folder / "renamed.txt")
    again = cli(*command, "en")
    assert again.out == first.out
    assert "Tagging" not in again.err
    assert "Tagging" in cli(*command, "fi").err
    cached.write_bytes(cached.read_bytes()[:-20])
    assert "Tagging again" in cli(*command, "en").err
    assert cli(*command, "en").out == first.out


def test_a_pipeline_without_a_tagger_is_an_error_not_an_empty_list(folder, tmp_path):
    pytest.importorskip("spacy").blank("en").to_disk(tmp_path / "blank")
    with pytest.raises(CollexError, match="needs word classes"):
        counts(folder, "adjn", model=str(tmp_path / "blank"))


@pytest.mark.parametrize(
    ("lang", "text", "forms"),
    [
        (
            "fr",
            "La/DET production/NOUN d'/ADP/de énergie/NOUN éolienne/ADJ/éolien augmente/VERB",
            {"production d'énergie", "production d'énergie éolienne", "énergie éolienne"},
        ),
        (
            "es",
            "Las/DET bombas/NOUN/bomba de/ADP calor/NOUN usan/VERB energía/NOUN eléctrica/ADJ/eléctrico",
            {"bombas de calor", "energía eléctrica"},
        ),
    ],
)
def test_noun_phrases_of_docs_follow_their_language(lang, text, forms):
    spacy = pytest.importorskip("spacy")
    tokens = [item.split("/") for item in text.split()]
    doc = spacy.tokens.Doc(
        spacy.vocab.Vocab({spacy.attrs.LANG: lambda word: lang}),
        words=[form for form, *_ in tokens],
        spaces=[not form.endswith("'") for form, *_ in tokens],
        pos=[upos for _, upos, *_ in tokens],
        lemmas=[lemma[0] if lemma else form for form, _, *lemma in tokens],
    )
    assert set(collex.extract([doc], length="2-4", min_freq=1)["form"]) == forms
