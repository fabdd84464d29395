import logging
import unicodedata

import polars as pl
import pytest

from collex import CollexError
from collex.core.table import with_settings
from collex.labels.gold import gold_labels
from collex.languages import language_named
from collex.tables.lists import as_distinct_keys, entries_of, list_rows

ENTRIES = ["große tür", "1,25-dihydroxyvitamin d3", "term", "t(15;17)", "café crème"]
LINES = "\n".join(ENTRIES) + "\n"


def read_word_list(source, lang=None):
    return as_distinct_keys(
        entries_of(list_rows(source, None, language_named(lang))).drop_nulls(), language_named(lang)
    ).to_list()


def cells(template):
    return "".join(template.format(entry) + "\n" for entry in ENTRIES)


@pytest.mark.parametrize("name", ["list.txt", "list.csv"])
@pytest.mark.parametrize(
    "content",
    [
        LINES,
        LINES.encode("utf-16"),
        LINES.encode("cp1252"),
        unicodedata.normalize("NFD", LINES.title()),
        LINES.replace(" ", "\u00a0 ").replace("\n", " \r\n\r\n"),
        LINES + LINES,
        LINES.replace("\nt", "\n\tt"),
        "TERM\n" + LINES,
        "Our gold list, 2nd draft\n\nterm\n" + LINES,
        "Gold list\nterm\n" + LINES,
        cells('"{}"'),
        cells("{}\tSpecific_Term"),
        cells("{}\tN"),
        cells('"{}",Specific_Term'),
        cells('"{}";Specific_Term'),
        "id;Candidate;note\n" + cells('12;"{}";'),
        "Terms\nkind\tterm\n" + cells("noun\t{}"),
    ],
    ids=lambda content: ascii(content)[:40],
)
def test_a_list_as_people_save_it(saved, content, name):
    assert read_word_list(saved(content, name)) == ENTRIES


@pytest.mark.parametrize(
    "entries",
    [
        ['"', "x", "#", "null", "007", "'tis", "=1+1"],
        ['"adult" pattern', 'dra "octamer"', 'illegitimate" activity', "46,x,-y,t(y;15)"],
        ["neoplasms, breast", "neoplasms, lung"],
        ["inv(16)(p13;q22)"],
        ["par1"],
        ["x^2"],
        [],
    ],
)
def test_entries_keep_their_marks(saved, entries):
    assert read_word_list(saved("\n".join(entries), "list.txt")) == entries


def test_lists_in_workbooks_and_in_memory(workbook):
    assert read_word_list(workbook([["Heat pump", "x"], [], [7]])) == ["heat pump", "7"]
    assert read_word_list(iter(["Heat  pump", "", None, ("a", "b")])) == ["heat pump", "a b"]
    assert read_word_list(pl.DataFrame({"words": ["A"], "n": [3]})) == ["a"]
    assert read_word_list(["AUSSER", "Masse"], lang="de") == ["ausser", "masse", "außer"]


def test_the_real_lists_are_read_whole(data):
    lists = [path for path in (data / "gold").iterdir() if "labels" not in path.name]
    assert lists
    for path in lists:
        lines = path.read_text(encoding="utf-8").splitlines()
        entries = (" ".join(line.split("\t")[0].split()) for line in lines)
        assert read_word_list(path) == list(dict.fromkeys(entries))


def true_rows(gold, keys, **settings):
    table = with_settings(
        keys if isinstance(keys, pl.DataFrame) else pl.DataFrame({"candidate": keys}), settings
    )
    return table["candidate"].filter(gold_labels(table, gold).labels).to_list()


def test_an_entry_matches_the_key_the_form_or_a_variant(caplog):
    caplog.set_level(logging.INFO, "collex")
    table = pl.DataFrame(
        {
            "candidate": ["Heat pump", "personenbezogen datum", "t cell", "other"],
            "form": [None, "personenbezogene Daten", "T cells", "other"],
            "variants": [None, None, "T cells (12) | T-cell (3)", None],
        }
    )
    match = gold_labels(table, ["heat PUMP", "Personenbezogene Daten", "t-cell", "T cells", "absent"])
    assert (match.labels.to_list(), match.entries, match.matched) == ([True, True, True, False], 5, 4)
    assert "4 of 5 entries matched" in caplog.text


def test_only_an_unmatched_entry_is_lemmatised():
    keys = ["heat pump", "wind turbine", "wind turbines", "mouse"]
    assert true_rows(["heat pumps", "wind turbines", "mice"], keys, lang="en") == [keys[0], keys[2], "mouse"]
    for lang in (None, "zz"):
        assert true_rows(["heat pumps", "wind turbines"], keys, lang=lang) == ["wind turbines"]


def test_german_nouns_and_capitals():
    keys = ["in frage stellen", "weg", "recht", "große straße", "maße"]
    gold = ["in Frage stellte", "WEGE", "rechte", "GROSSE STRASSE", "Masse"]
    assert true_rows(gold, keys, lang="de") == keys[:4]


def test_a_hyphen_is_a_space_as_a_last_resort():
    keys = ["t cell", "x-ray", "x ray", "il 2", "a b c", "crohn's disease"]
    gold = ["T-cells", "x-ray", "IL-2", "a-b-c", "Crohn’s disease"]
    assert true_rows(gold, keys, lang="en") == ["t cell", "x-ray", "il 2", "a b c", keys[-1]]


@pytest.mark.parametrize(
    "text",
    [
        "candidate\tlabel\na\t1\n",
        "a;WAHR\nb;FALSCH\n",
        "Begriff,ok\na,ja\nb,\nc,nein\n",
        "a, yes\nb, no\n",
        "term,label\na,\n",
    ],
)
def test_a_label_file_is_no_gold_list(saved, text):
    with pytest.raises(CollexError, match="--labels"):
        true_rows(saved(text, "gold.txt"), ["a", "b"])


@pytest.mark.parametrize("text", ["a\t1\nb\t1\nc\t5\n", "term\tlabel\na\tOOD_Term\n", "term\tf\na\t1\n"])
def test_other_columns_are_no_labels(saved, text):
    assert true_rows(saved(text, "gold.txt"), ["a", "z"]) == ["a"]


def test_a_list_that_matches_nothing_shows_both_sides(saved):
    with pytest.raises(CollexError, match=r"gold\.txt matches a candidate. Entries: 'x'. Candidates: 'a'"):
        true_rows(saved("x\n", "gold.txt"), ["a"])
    with pytest.raises(CollexError, match="has no entries"):
        true_rows(saved("\n", "gold.txt"), ["a"])


KEYS = ["heat pump", "water tank", "pump", "tank", "noun"]


@pytest.mark.parametrize(
    "text",
    [
        "heat pump\tSpecific_Term\nwater tank\tCommon_Term\n",
        "heat pump\t12\nwater tank\t3\n",
        "T1\theat pump\nT2\twater tank\n",
        "noun\theat pump\nnoun\twater tank\n",
        "heat pump\tIt moves heat.\nwater tank\tIt holds water.\n",
        "Our list\n\nWort\tAnzahl\nheat pump\t12\nwater tank\t3\n",
        "Fachgebiet;Benennung\nHeizung;heat pump\nSanitär;water tank\n",
        "Domain,Entry\nheating,heat pump\nheating,water tank\n",
        "heat pump, water tank\n",
        "Our list\n# Of May\nheat pump\tSpecific_Term\nwater tank\tCommon_Term\n",
        "Details,Values\nterm,count\nheat pump,12\nwater tank,3\n",
        "term,count\nheat pump,12\nwater tank,3\nTotal,15\n",
    ],
)
def test_the_file_alone_says_which_cells_are_entries(saved, text):
    path = saved(text, "gold.txt")
    assert true_rows(path, KEYS) == KEYS[:2]
    assert gold_labels(pl.DataFrame({"candidate": ["water tank"]}), path).unmatched == ["heat pump"]


@pytest.mark.parametrize("keys", [KEYS, ["pump", "tank"]])
def test_a_table_never_chooses_its_own_gold_column(saved, keys):
    columns = r"column 1 \('heat pump', 'water tank'\), column 2 \('pump', 'tank'\)"
    with pytest.raises(CollexError, match=rf"{columns}\. Head the one to use `term`"):
        true_rows(saved("heat pump\tpump\nwater tank\ttank\n", "gold.txt"), keys)
    assert true_rows(saved("long\tterm\nheat pump\tpump\nwater tank\ttank\n"), keys) == ["pump", "tank"]


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("1,25-diol\n", ["1,25-diol"]),
        ("t(15;17)\n", ["t(15;17)"]),
        ("p53\tgene\nil2\tgene\n", ["p53", "il2"]),
    ],
)
def test_an_entry_may_look_like_several_or_like_a_code(saved, text, keys):
    assert true_rows(saved(text, "gold.txt"), keys) == keys
