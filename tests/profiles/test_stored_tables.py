"""An index's stored tables give exactly what a scan gives, or they are not used."""

import lzma
import sqlite3
from contextlib import closing

import pytest
from corpora import conllu, german, saved, universal
from hypothesis import given, settings
from hypothesis import strategies as st

import collex
from collex.corpus import Corpus
from collex.corpus.batch import LEMMA_KEY, has_class
from collex.patterns import PATTERNS, Group, Pattern, Ranking
from collex.patterns.stretches import sequence_starts, stretches
from collex.profiles import stored, word_tables


@pytest.fixture(scope="module", autouse=True)
def tables_for_tiny_indexes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stored, "LEAST_TOKENS", 1)
        patch.setattr(word_tables, "_ROWS_IN_PART", 3)
        yield


def answer(verb, corpus, word, **options):
    try:
        result = verb(corpus, word, **options)
    except collex.CollexError as error:
        return str(error).replace(str(corpus), "").partition(". ")[0]  # only an index offers spellings
    facts = [result.table.settings[name] for name in ("pos", "word_f", "other_classes", "corpus_tokens")]
    return result.word, facts, result.table.rows(), verb is collex.profile and result.lines.rows()


def looked_up(*arguments, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(Corpus, "scan")
        return answer(*arguments, **options)


def phrases(*texts):
    return st.sampled_from([german(text)[0][0] if text else [] for text in texts])


NOUNS = phrases(
    "das/ART/der alte/ADJA/alt Haus/NN",
    "neue/ADJA/neu Häuser/NN/Haus",
    "die/ART/der alte/ADJA/alt Tür/NN",
    "Haus/NN und/KON Tür/NN",
    "Tür/NN oder/KON Haus/NN",
    "die/ART/der Tür/NN des/ART/der Hauses/NN/Haus",
)
VERBS = phrases("macht/VVFIN/machen", "sieht/VVFIN/sehen", "sieht/VVFIN")
ENDS = phrases("", "./$.", "auf/PTKVZ ./$.", "in/APPR dem/ART/der Haus/NN ./$.")
SENTENCES = st.tuples(NOUNS, VERBS, NOUNS, ENDS).map(
    lambda parts: [token for part in parts for token in part]
)


@settings(max_examples=3)
@given(
    st.lists(st.lists(SENTENCES, min_size=6, max_size=15), min_size=1, max_size=3),
    st.sampled_from([1500, 100_000]),
    st.sampled_from(["Häuser", "Tür"]),
    st.sampled_from(["sieht", "aufmachen", "alte"]),
    st.sampled_from([{}, {"min_freq": 3, "measure": "log_likelihood"}, {"top": 1}]),
)
def test_a_lookup_gives_what_a_scan_gives(tmp_path_factory, documents, block_size, noun, other, options):
    folder = tmp_path_factory.mktemp("corpus")
    path = saved(folder, conllu(documents))
    index = collex.index(path, folder / "index", block_size=block_size)
    questions = [
        (collex.profile, noun, options),
        (collex.profile, other, options),
        (collex.profile, "Haus", options | {"versus": "Tür"}),
        (collex.similar, noun, {}),
    ]
    for verb, word, own in questions:
        assert looked_up(verb, index, word, **own) == answer(verb, path, word, **own)


def test_parsed_laws_give_the_same_profiles_from_an_index(data, tmp_path):
    with lzma.open(data / "corpora" / "gesetze.conllu.xz") as laws:
        path = tmp_path / "laws.conllu"
        path.write_bytes(laws.read(2**22).rpartition(b"\n\n")[0] + b"\n\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(word_tables, "_ROWS_IN_PART", 200)
        index = collex.index(path, tmp_path / "index", block_size=2**19)
    for word in ("Gesetzes", "hat"):
        found = looked_up(collex.profile, index, word)
        assert len(found[2]) > 3 and found == answer(collex.profile, path, word)


TEA = "two/NUM tea/NOUN\nstrong/ADJ tea/NOUN\n" * 2 + "weak/ADJ tea/NOUN"


@pytest.fixture
def index(tmp_path):
    return collex.index(saved(tmp_path, conllu(universal(TEA))), tmp_path / "index", lang="en")


def collocates(corpus, **options):
    return dict(collex.profile(corpus, "tea", **options).table.select("collocate", "f").rows())


def test_what_the_tables_lack_is_scanned_for(index, monkeypatch):
    assert collocates(index, min_freq=1) == {"strong": 2, "weak": 1}
    assert collocates(index, where="file=corpus.conllu") == {"strong": 2}

    def counted(batch, query):
        starts = sequence_starts(batch, batch.where(has_class("NUM")), batch.where(has_class("NOUN")))
        yield stretches(batch, starts, 2, LEMMA_KEY)

    groups = (None, Group("Numerals", "NOUN"))
    pattern = Pattern("counted", "", counted, (2,), Ranking("", {"frequency": 1}), profile_groups=groups)
    monkeypatch.setitem(PATTERNS, "counted", pattern)
    assert collocates(index) == {"strong": 2, "two": 2}


def test_tables_of_other_text_or_another_release_are_not_used(index, tmp_path, cli, monkeypatch):
    before = (index / stored.NAME).read_bytes()
    collex.index(saved(tmp_path, conllu(universal("hot/ADJ tea/NOUN\n" * 3))), index, lang="en")
    assert looked_up(collex.profile, index, "tea")[2][0][2] == "hot"
    with monkeypatch.context() as patch:
        patch.setattr(stored, "__version__", "9")
        assert "Run `collex index` again" in cli("profile", index, "tea").err
    (index / stored.NAME).write_bytes(before)
    assert collocates(index) == {"hot": 3}
    (index / stored.NAME).unlink()
    assert collocates(index) == {"hot": 3}


def test_damaged_tables_are_refused_and_indexing_mends_them(index, tmp_path, cli):
    with closing(sqlite3.connect(index / stored.NAME)) as database, database:
        database.execute("UPDATE parts SET parquet = zeroblob(99) WHERE shelf = 'adjn w2'")
    assert "is damaged. Run `collex index` again" in cli("profile", index, "tea").err
    collex.index(tmp_path / "corpus.conllu", index, lang="en")
    assert collocates(index) == {"strong": 2}
    (index / stored.NAME).write_bytes(b"no database")
    assert "is damaged" in cli("profile", index, "tea").err
