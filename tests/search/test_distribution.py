"""A row of `kwic --by` counts the lines that its value opens."""

import pytest
from corpora import conllu, saved, universal
from hypothesis import given, settings
from hypothesis import strategies as st

import collex
from collex.corpus.conditions import MetadataCondition, comparable, literal_condition
from collex.documents.document import normalise_metadata

VALUES = [
    *("Law; policy", "a,b", "a, b", "a,", "a", "A", "b", "*", "=a", "a=b", "a\\", "a\\,b", '"a"'),
    *("1990-1999", "1995", "1995.0", "1995-03-01", "a/b", "a/b/a", "b/a", "|a|A|a/b|"),
]


def document(hits, **metadata):
    comments = "".join(f"# meta::{key} = {value}\n" for key, value in metadata.items())
    return conllu(universal("rain/NOUN " * hits + "falls/VERB")).replace("d0\n", f"d0\n{comments}")


def lines_of(corpus, key, value):
    return len(collex.kwic(corpus, "rain", lang="en", where=[literal_condition(key, value)]))


@settings(max_examples=8)
@given(
    st.lists(st.tuples(st.sampled_from(VALUES), st.integers(1, 3)), min_size=3, max_size=7),
    st.sampled_from(["folder", "topic"]),
    st.booleans(),
)
def test_each_row_has_as_many_lines_as_it_counts(tmp_path_factory, documents, key, is_indexed):
    folder = tmp_path_factory.mktemp("rows")
    corpus = saved(folder, "".join(document(hits, **{key: value}) for value, hits in documents))
    corpus = collex.index(corpus, folder / "index", lang="en") if is_indexed else corpus
    rows = collex.kwic(corpus, "rain", by=key, lang="en", block_size=100).select(key, "f").rows()
    assert rows and rows == [(value, lines_of(corpus, key, value)) for value, _ in rows]


@settings(max_examples=300)
@given(
    st.text("aA1-,; \\=*/.", min_size=1).map(normalise_metadata).filter(bool),
    st.sampled_from(["folder", "topic"]),
)
def test_any_value_can_be_written(value, key):
    assert MetadataCondition.of(literal_condition(key, value)).wanted == (comparable(value),)


@pytest.mark.parametrize("is_indexed", [False, True])
def test_a_folder_has_its_files_and_its_subfolders(tmp_path, cli, is_indexed):
    for number, name in enumerate(["c", "c/Law; policy", "c/Law; policy/1990-1999", "c/1995", "c/x/c"]):
        (tmp_path / name).mkdir(parents=True)
        saved(tmp_path / name, document(2**number))
    corpus = collex.index(tmp_path / "c", tmp_path / "index", lang="en") if is_indexed else tmp_path / "c"
    rows = dict(collex.kwic(corpus, "rain", by="folder", lang="en").select("folder", "f").rows())
    assert rows == {"c": 31, "c/1995": 8, "c/Law; policy": 6, "c/Law; policy/1990-1999": 4, "c/x/c": 16}
    for name, f in rows.items():
        for equals in ("=", "=="):
            outcome = cli("kwic", corpus, "rain", "--lang", "en", "--where", f"folder{equals}{name}")
            assert len(outcome.out.splitlines()) == f


def test_a_literal_value_is_no_range_and_no_year(tmp_path):
    years = {"1990-1999": 1, "1995": 2, "1995-03-01": 4, "=x": 8}
    corpus = saved(tmp_path, "".join(document(hits, year=year) for year, hits in years.items()))
    conditions = [
        "year=1990-1999",
        "year==1990-1999",
        "year=1995",
        "year==1995",
        "year===x,1995",
        {"year": "=x"},
    ]
    assert [len(collex.kwic(corpus, "rain", lang="en", where=each)) for each in conditions] == [
        7,
        1,
        6,
        2,
        10,
        8,
    ]


def test_the_sides_of_a_comparison_are_values_and_not_ranges(tmp_path):
    def part(season, times):
        text = conllu(universal("heavy/ADJ rain/NOUN\n" * times))
        return text.replace("d0\n", f"d0\n# meta::season = {season}\n")

    corpus = saved(tmp_path, part("1990-1999", 2) + part("1995", 3))
    table = collex.profile(corpus, "rain", by="season", lang="en").table
    assert table.select("f_a", "f_b").rows() == [(2, 3)]
    assert (table.settings["where_a"], table.settings["where_b"]) == (["season==1990-1999"], ["season==1995"])


@pytest.mark.parametrize("is_indexed", [False, True])
def test_a_typed_form_stands_for_the_same_word_in_each_subcorpus(tmp_path, is_indexed):
    texts = {"garden": "leaves/NOUN/leaf " * 3, "travel": "leaves/VERB/leave left/VERB/leave left/VERB/leave"}
    parts = (
        conllu(universal(text)).replace("d0\n", f"d0\n# meta::topic = {topic}\n")
        for topic, text in texts.items()
    )
    corpus = saved(tmp_path, "".join(parts))
    corpus = collex.index(corpus, tmp_path / "index", lang="en") if is_indexed else corpus
    rows = collex.kwic(corpus, "leaves", by="topic", lang="en").select("topic", "f").rows()
    assert rows == [("garden", 3), ("travel", 1)]
    assert len(collex.kwic(corpus, "leaves", where="topic==travel", lang="en")) == 1
