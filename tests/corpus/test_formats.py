"""Each format as its tools write it and as people save it."""

import bz2
import gzip
import lzma
import random
import unicodedata

import pytest
from corpora import conllu, counts, german, saved, vertical

import collex
from collex import limits

CORPUS = german(
    "Die/ART/der großen/ADJA/groß Türen/NN/Tür der/ART alten/ADJA/alt Häuser/NN/Haus ./$.\n"
    "Große/ADJA/groß Türen/NN/Tür sind/VAFIN/sein alte/ADJA/alt Türen/NN/Tür ./$."
)
SENTENCES = CORPUS[0]
PAIRS = {"groß tür": 2, "alt haus": 1, "alt tür": 1}


def lines(token, before="", after="", end="\n"):
    return "".join(
        before + "".join(token.format(*each, n=n) + end for n, each in enumerate(sentence, 1)) + after
        for sentence in SENTENCES
    )


FILES = {
    "CoNLL-U": conllu(CORPUS),
    "CoNLL-U without UPOS": lines("{n}\t{0}\t{1}\t_\t{3}\t_\t_\t_\t_\t_", after="\n"),
    "CoNLL-U Plus": "# global.columns = UPOS ID LEMMA X:Y FORM\n"
    + lines("{2}\t{n}\t{1}\t*\t{0}", after="\n"),
    "CWB": '<?xml version="1.0"?>\n<corpus>\n' + vertical(CORPUS) + "</corpus>",
    "lemma before tag": lines("{0}\t{1}\t{3}", "<s>\n", "</s>\n"),
    "Sketch Engine": '<doc id="x">\n' + lines("{0}\t{3}\t{1}-x\n<g/>", "<p>\n<s>\n", "</s>\n</p>\n"),
    "Korp": "<!-- #vrt positional-attributes: word ref lemma pos lex/ -->\n"
    + lines("{0}\t{n}\t{1}\t{3}\t|a|b|", '<sentence id="1">\n', "</sentence>\n"),
    "TreeTagger": lines("{0}\t{3}\t{1}|other"),
    "numbered": lines("{n}\t{0}\t{3}\t{1}", after="\n"),
    "spaces for tabs": lines("{0} {3} {1}", after="\n"),
    "no lemmas": lines("{0}\t{3}", "<s>\n", "</s>\n"),
    "word/TAG": lines("{0}/{3}", after="\n", end=" "),
    "GENIA's word/TAG": lines("{0}/{3}", after="====================\n"),
}
SAVED_AS = {
    "as it is": lambda text: text.encode(),
    "with a BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "with CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "cp1252": lambda text: text.encode("cp1252"),
    "NFD without a final newline": lambda text: unicodedata.normalize("NFD", text).rstrip().encode(),
    "with empty lines around": lambda text: f"\n\n{text}\n \n\n".encode(),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_format_is_recognised_however_it_is_saved(tmp_path, kind):
    for way, save in SAVED_AS.items():
        (tmp_path / "corpus.txt").write_bytes(save(FILES[kind]))
        table = collex.extract(
            tmp_path / "corpus.txt", "adjn", min_freq=1, measures="frequency", block_size=70
        )
        found = dict(table.select("candidate", "f").rows()), table.settings["base"]["sentences"]
        assert found == (PAIRS, 2), way


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_compressed_files(tmp_path, module):
    path = tmp_path / f"corpus.conllu.{ {gzip: 'gz', bz2: 'bz2', lzma: 'XZ'}[module] }"
    path.write_bytes(module.compress(conllu(CORPUS * 3).encode()))
    assert counts(path, "adjn", ["f", "docs"], block_size=100) == {
        key: (3 * f, 3) for key, f in PAIRS.items()
    }
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(collex.CollexError, match="cannot be read"):
        counts(path, "adjn")


@pytest.mark.parametrize(
    "text",
    [
        "The/DT dogs/NNS are/VBP going/VBG to/TO new/JJ houses/NNS ./.",
        "The/DT dogs/NNS are/VBP going/VVG to/TO new/JJ houses/NNS that/IN/that ./SENT",
        "The/at-tl dogs/nns are/ber* going/vbg to/in new/jj-hl houses/fw-nns ./.",
        "The/AT0 dogs/NN2 are/VBB going/VVG to/PRP new/AJ0 houses/NN2-VVZ ./PUN",
        "The/DET dogs/NOUN are/AUX going/VERB to/ADP new/ADJ houses/NOUN ./PUNCT",
    ],
)
def test_tagsets(tmp_path, text):
    assert counts(saved(tmp_path, text, "c.txt"), "pnv", ["form"], lang="en") == {
        "to house go": "to new houses go"
    }


def test_a_word_may_hold_slashes(tmp_path):
    assert counts(saved(tmp_path, "1/2/CD cup/NN", "c.txt"), "ngrams") == {"1/2 cup": 1}


def test_unknown_tags_are_an_error_until_a_file_maps_them(tmp_path):
    path = saved(tmp_path, "<s>\ngrande\tAq\ncasa\tSub\n</s>\n", "c.vrt")
    with pytest.raises(collex.CollexError, match=r"unknown tags: Aq, Sub.*--tagset"):
        counts(path, "adjn")
    for mapping in ("Aq\tADJ\nSub\tNOUN", 'My tags\r\ntag;upos\r\nAQ;adj;\r\n;;\r\n"sub";Noun\r\n'):
        assert counts(path, "adjn", tagset=saved(tmp_path, mapping, "tags.csv", "utf-16")) == {
            "grande casa": 1
        }


def test_unknown_tags_late_in_a_file_are_an_error_too(tmp_path):
    path = saved(tmp_path, "<s>\nalt\tADJA\nTür\tNN\n</s>\n" * 1000 + "<s>\ncasa\tSub\n</s>\n" * 100, "c.vrt")
    with pytest.raises(collex.CollexError, match="unknown tags: Sub"):
        counts(path, "adjn")


def test_columns_settles_what_cannot_be_told(tmp_path):
    path = saved(tmp_path, lines("{3}\tx\t{1}\t{0}", after="\n"), "c.txt")
    table = collex.extract(path, "adjn", min_freq=1, columns="tag,-,lemma,word")
    assert dict(table.select("candidate", "f").rows()) == PAIRS


def test_vertical_markup_and_entities(tmp_path):
    text = (
        "<s>\n#\tSYM\t#\n&lt;b&gt;\tNN\t<unknown>\n<g/>\n&amp;lt;\tNN\t&amp;lt;\n<a>\tNN\t<unknown>\n</s>\n"
    )
    rows = counts(saved(tmp_path, text, "c.vrt"), "ngrams", ["form"], length=4)
    assert rows == {"# <b> &lt; <a>": "# <b>&lt; <a>"}


def conllu_rows(*rows):
    return "\n".join("\t".join([*row, *"_" * (10 - len(row))]) for row in rows)


def test_odd_conllu_forms(tmp_path):
    text = conllu_rows(("1", "_"), ("2", "#"), ("3", "10 000"))
    table = collex.extract(saved(tmp_path, text), "ngrams", length=3, min_freq=1)
    assert table.select("w1", "w2", "w3").rows() == [("_", "#", "10 000")]
    assert len(collex.kwic(tmp_path / "corpus.conllu", "_ # 10 000", table=table)) == 1


def test_ranges_and_empty_nodes(tmp_path):
    text = conllu_rows(("1-2", "zur"), ("1", "zu"), ("2", "der"), ("2.1", "geht"), ("3", "Tür"))
    assert counts(saved(tmp_path, text), "ngrams", ["form"]) == {"zu der": "zur", "der tür": "der Tür"}


@pytest.mark.parametrize("block_size", [50, None])
@pytest.mark.parametrize("suffix", ["", ".gz"])
@pytest.mark.parametrize(
    ("kind", "good", "bad"),
    [
        ("CoNLL-U", "\tGroße\t", " Große "),
        ("CoNLL-U", "\tGroße\t", "\tGro\tße\t"),
        ("CoNLL-U", "\tGroße\t", "\tGro\0ße\t"),
        ("CWB", "Große\tADJ\tADJA\tgroß", "Große"),
        ("word/TAG", "Große/ADJA", "Große"),
        ("word/TAG", "Große/", "x" * 10_001 + "/"),
    ],
    ids=range(6),
)
def test_a_broken_line_is_named_or_skipped_with_its_sentence(
    tmp_path, cli, kind, good, bad, suffix, block_size
):
    text = FILES[kind] * 8 + "\n" + FILES[kind].replace(good, bad)
    line = text[: text.rindex(bad)].count("\n") + 1
    path = tmp_path / f"broken{suffix}"
    path.write_bytes(gzip.compress(text.encode()) if suffix else text.encode())
    form = {"CoNLL-U": "conllu", "CWB": "vertical", "word/TAG": "wordtag"}[kind]
    corpus, options = [saved(tmp_path, FILES[kind], "good"), path], {"format": form, "encoding": "utf-8"}
    with pytest.raises(collex.CollexError, match=f"broken{suffix}, line {line}: .*--skip-bad"):
        counts(corpus, "adjn", block_size=block_size, **options)
    rest = {"groß tür": 19, "alt haus": 10, "alt tür": 9}
    assert counts(corpus, "adjn", skip_bad=True, block_size=block_size, **options) == rest
    assert (
        "Skipped 1 broken line"
        in cli("extract", path, "--skip-bad", "--format", form, "--encoding", "utf-8").err
    )


def test_limits(tmp_path, monkeypatch):
    assert counts(saved(tmp_path, "a b " * 150_000, "book"), "ngrams", format="tokens")["a b"] == 150_000
    with pytest.raises(collex.CollexError, match=r"line 2: a sentence is longer than the limit"):
        counts(saved(tmp_path, "<s>\n" + "a\tNN\n" * 100_001, "c.vrt"), "ngrams")
    monkeypatch.setattr(limits, "MAX_LINE_BYTES", 2**17)
    with pytest.raises(collex.CollexError, match=r"line 1: a line or sentence goes on past the limit"):
        counts(tmp_path / "book", "ngrams", format="tokens", block_size=1000)


def test_a_folder_names_what_it_skips(tmp_path, cli):
    (tmp_path / "sub").mkdir()
    files = [
        saved(tmp_path, FILES["CoNLL-U"], "a.conllu"),
        saved(tmp_path / "sub", FILES["word/TAG"], "ca01"),
    ]
    skipped = {
        "README.md": "About.",
        "notes.txt": "Some raw text.",
        "t.tsv": "candidate\tf\na b\t1",
        "a.png": "\0\1" * 9,
    }
    for name, text in {**skipped, "empty.txt": "", ".hidden": FILES["CoNLL-U"]}.items():
        saved(tmp_path, text, name)
    assert counts([tmp_path, *files], "adjn") == {key: 2 * f for key, f in PAIRS.items()}
    assert all(name in cli("extract", tmp_path).err for name in skipped)


@pytest.mark.parametrize("kind", FILES)
def test_mangled_files_give_a_table_or_a_clean_error(tmp_path, kind):
    generator, outcomes = random.Random(kind), 0
    splinters = [
        b"\t",
        b"\n",
        b"\r",
        b" ",
        b"/",
        b"<",
        b"<s>\n",
        b"#",
        b"\xff",
        b"\0",
        b"9",
        b"-",
        b"1-9\t",
        b"_",
        b"",
    ]
    for _ in range(12):
        data = bytearray(FILES[kind].encode())
        for _ in range(generator.randint(1, 5)):
            at = generator.randrange(len(data) + 1)
            data[at : at + generator.choice([0, 1, 1, 40])] = generator.choice(splinters)
        (tmp_path / "c").write_bytes(data)
        try:
            outcomes += "groß tür" in counts(tmp_path / "c", "adjn", skip_bad=True)
        except collex.CollexError as error:
            assert str(tmp_path / "c") in str(error)
    assert outcomes


@pytest.mark.parametrize(
    ("name", "tokens"),
    [
        ("de_gsd-ud-test.conllu", 16499),
        ("empirist.vrt", 22858),
        ("en_ewt-ud-test.conllu", 25094),
        ("genia-test.pos", 50556),
        ("parseme-de-dev.cupt", 22092),
    ],
)
def test_other_projects_files_need_no_option(data, name, tokens):
    table = collex.extract(data / "samples" / name, "adjn", measures="frequency")
    assert table.settings["base"]["corpus_tokens"] == tokens  # counted with grep
    assert len(table) > 10


def test_a_file_that_starts_in_ascii_may_go_on_in_utf8(tmp_path):
    path = saved(tmp_path, "a b\n" * 50_000 + "naïve Tür\n", "lines.txt")
    assert counts(path, "ngrams", format="tokens") == {"a b": 50_000, "naïve tür": 1}
