"""Lists, filters, searches and settings: the right result, or a message that names the doubt."""

import copy
import gzip
import logging
import math
import pickle
from dataclasses import replace
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from corpora import conllu, counts, german, random_corpora, saved, universal
from hypothesis import given

import collex
from collex.measures import MEASURES

TEXT = "The heat pump feeds the water tank. The term of the lease ends. Rotor blades turn. A T cell grows."


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO, "collex")
    return saved(tmp_path, TEXT, "a.txt")


def terms(**options):
    return collex.extract("a.txt", lang="en", min_freq=1, **options)


def listed(content, name="list.txt"):
    if isinstance(content, str):
        Path(name).write_text(content, "utf-8")
        return name
    book = openpyxl.Workbook()
    for number, rows in enumerate(content):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    book.save("list.xlsx")
    return "list.xlsx"


def removed(**options):
    return set(terms()["candidate"]) - set(terms(**options)["candidate"])


BOTH = {"heat pump", "water tank"}


@pytest.mark.parametrize(
    ("content", "meant"),
    [
        ("heat pump\npump\n\nterm\nheat\n", {"heat pump", "pump", "term", "heat"}),
        ("heat pump\t2\nterm\tlength\nlease\t1\n", {"heat pump", "term", "lease"}),
        ("Client's glossary\n\nterm\nheat pump\nwater tank\n", BOTH),
        ("Nr;Begriff\n1;heat pump\n2;water tank\n", BOTH),
        ("Nr;Begriff\n1;heat pump\n", {"heat pump"}),
        ("1\theat pump\n2\twater tank\n", BOTH),
        ("heat pump\tWärmepumpe\nwater tank\tWassertank\n", BOTH),
        ("Wärmepumpe\theat pump\nWassertank\twater tank\n", None),
        ("heat pump\tpump\nwater tank\ttank\n", None),
        ("heat pump, water tank", BOTH),
        ("heat pump;water tank", BOTH),
        ([[["ID", "English", "German"], [1, "heat pump", "Wärmepumpe"], [2, "water tank", "Tank"]]], BOTH),
        ([[["ID", "German", "English"], [1, "Tank", "heat pump"], [2, "Fass", "water tank"]]], BOTH),
        ([[["ID", "English", "German"], [1, "heat pump", "Wärmepumpe"], [2, "water tank", "Fass"]]], BOTH),
        ([[["heat pump"], ["water tank"]], [["Made in May"]]], BOTH),
        ([[["heat pump"]], [["water tank"]]], None),
        ([[["Cover page"]], [["water tank"]]], None),
        ([[["term"], ["heat pump"]], [["term"], ["water tank"]]], None),
        ("Heat pump\n\nterm\nwater tank\n", None),
        ("heat pump\nterm\tlength\nwater tank\t2\n", None),
        ("heat pump, lease\nwater tank, pump\n", None),
        ('<?xml version="1.0"?>\n<martif><term>heat pump</term></martif>\n', None),
        ('["heat pump", "water tank"]', None),
    ],
    ids=lambda value: "read" if isinstance(value, set) else ascii(value)[:40],
)
def test_a_list_gives_the_entries_that_were_meant_or_stops(content, meant):
    path, table = listed(content), terms()
    if meant is None:
        for use in (lambda: terms(known=path), lambda: collex.evaluate(table, gold=path)):
            with pytest.raises(collex.CollexError, match=r"list\.(txt|xlsx)"):
                use()
    else:
        assert removed(known=path) == meant
        assert collex.evaluate(table, gold=path).to_dict()["positives"] == len(meant)


@pytest.mark.parametrize(
    "content",
    [
        "heat\ntank\n",
        "heat, tank",
        "heat,tank",
        "heat tank",
        "a, heat\nof, tank, the\n",
        "heat\t3\ntank\t9\n",
    ],
)
def test_a_stop_list_however_it_is_typed(content, caplog):
    assert removed(stoplist=listed(content)) == {"heat", "heat pump", "tank", "water tank"}
    assert "list.txt: 2 of" in caplog.text


def test_every_filter_says_what_it_did(cli):
    known, other = listed("heat pumps\nsun\n"), listed("lease\n", "other.txt")
    common = ["extract", "a.txt", "--lang", "en", "--min-freq", 1]
    said = cli(*common, "--known", known, "--known", other).err
    assert "list.txt: 1 of 2 entries matched, which removed 1 candidate." in said
    assert "other.txt: 1 of 1 entry matched" in said
    assert "Warning: list.txt: 0 of 1 entry matched ('sun')" in cli(*common, "--known", listed("sun\n")).err
    assert (
        "--min-docs 2 removed every candidate: the corpus has 1 document" in cli(*common, "--min-docs", 2).err
    )


def test_the_demos_list_needs_no_note(caplog):
    table = pl.DataFrame({"candidate": ["argument", "x"], "f": [2, 1], "variants": ""})
    collex.evaluate(table, gold=DEMO_LIST, lang="en")
    assert [record.message.count("entries matched") for record in caplog.records] == [1]


DEMO_LIST = Path(__file__).parents[1] / "demo" / "model-labelled-terms.txt"


def test_a_concordance_without_a_pattern_has_every_occurrence(cli, tmp_path):
    path = saved(tmp_path, "She takes the bus. He took a photo. That was a good take.", "b.txt")
    for word in ("take", "took", "TAKES"):
        assert collex.kwic(path, word, lang="en")["match"].to_list() == ["takes", "took", "take"]
    assert collex.kwic(path, "take a photo", lang="en")["match"].to_list() == ["took a photo"]
    assert "The first 2 of 3 lines" in cli("kwic", path, "take", "--lang", "en", "--limit", 2).err
    assert "does not occur" in cli("kwic", path, "train", "--lang", "en").err


def test_a_phrase_is_found_where_its_pattern_misses_it_and_where_its_words_stand_apart(tmp_path):
    text = """Er/PPER stellt/VVFIN/stellen es/PPER zur/APPRART/zu Verfügung/NN
    zur/APPRART/zu Verfügung/NN stellen/VVINF
    zur/APPRART/zu Verfügung/NE stellen/VVINF"""
    lines = collex.kwic(saved(tmp_path, conllu(german(text))), "zur Verfügung stellen")
    assert lines["match"].to_list() == ["stellt es zur Verfügung", *["zur Verfügung stellen"] * 2]


def test_a_word_has_as_many_lines_as_the_treebank_has_tokens(data):
    path = data / "samples" / "en_ewt-ud-test.conllu"
    tokens = [line.lower().split("\t") for line in path.read_text("utf-8").splitlines() if line[:1].isdigit()]
    assert len(collex.kwic(path, "take")) == sum(
        "take" in token[1:3] and token[0].isdigit() for token in tokens
    )


def test_a_quoted_word_selects_rows_and_leaves_the_sums(tmp_path):
    path = saved(tmp_path, "A strong wind blew. A strong man came. An old man came.", "b.txt")
    scores = counts(path, '"strong" NOUN', ("mi",), lang="en", measures="mi")
    assert scores == pytest.approx({"strong wind": math.log2(3 / 2), "strong man": math.log2(3 / 4)})
    untagged = counts(
        saved(tmp_path, "a b\na c\nd c", "c.txt"), '"a" "c"', ("f1", "f2", "N"), format="tokens"
    )
    assert untagged == {"a c": (2, 2, 3)}


def test_a_quoted_word_stands_for_the_class_that_it_has_in_the_pattern(tmp_path):
    text = "heavy/ADJ use/NOUN\nheavy/ADJ rain/NOUN\nwe/PRON use/VERB\nyou/PRON use/VERB\nlight/ADJ run/VERB"
    path = saved(tmp_path, conllu(universal(text)))
    assert counts(path, 'ADJ "use"', ("f", "f1", "f2", "N")) == {"heavy use": (1, 2, 1, 2)}


def test_quoted_words_give_the_rows_of_their_class(tmp_path):
    @given(random_corpora)
    def agrees(corpus):
        path, columns = saved(tmp_path, conllu(corpus)), ("f", "f1", "f2", "N", "docs")
        whole = counts(path, "adjn", columns, block_size=200, pairing="adjacent")
        assert counts(path, '"alt" NOUN', columns, block_size=200) == {
            key: row for key, row in whole.items() if key.startswith("alt ")
        }

    agrees()


GOLD = ["heat pumps", "T-cells", "sun"]


def positives(table, **options):
    return collex.evaluate(table, gold=GOLD, **options).to_dict()["positives"]


@pytest.mark.parametrize(
    "step",
    [
        lambda table: table.filter(pl.col("f") > 0),
        lambda table: table.sort("form").with_columns(mine=1).drop("mi").rename({"mine": "own"}),
        lambda table: table.select("candidate", "f").head(100)[::-1],
        lambda table: table.join(pl.DataFrame({"candidate": ["x"], "own": [1]}), on="candidate", how="left"),
        lambda table: pickle.loads(pickle.dumps(copy.deepcopy(table))),
    ],
)
def test_settings_stay_through_polars(step):
    table = terms()
    assert step(table).settings == table.settings
    assert positives(step(table)) == 2


def test_a_table_that_lost_rows_says_so():
    assert (terms().settings["filtered"], terms().head(2).settings["filtered"]) == (False, True)


@pytest.mark.parametrize(
    "lose", [lambda table: table.lazy().collect(), lambda table: pl.concat([table, table[:0]])]
)
def test_lost_settings_stop_an_evaluation_until_they_are_given(lose):
    table = pl.DataFrame(lose(terms()).get_columns())
    with pytest.raises(collex.CollexError, match="settings are missing"):
        positives(table)
    assert positives(table, lang="en") == 2


@pytest.mark.parametrize("pattern", ["chunks", "adjn", "terms"])
def test_a_table_saved_as_csv_gives_the_same_lines(tmp_path, pattern, caplog):
    path = saved(tmp_path, "A big old house stood. An old house fell. The old house door is red.", "b.txt")
    table = collex.extract(path, pattern, lang="en", min_freq=1)
    table.write_csv("saved.csv")
    [f] = table.filter(candidate="old house")["f"]
    assert f == {"chunks": 1, "adjn": 2, "terms": 3}[pattern]
    named = {"pattern": pattern} if pattern == "chunks" else {}
    if named:  # a pattern of one's own has the same columns
        with pytest.raises(collex.CollexError, match="--pattern"):
            collex.kwic(path, "old house", table="saved.csv", lang="en")
    assert len(collex.kwic(path, "old house", table="saved.csv", lang="en", **named)) == f
    assert named or "settings are missing" in caplog.text


def test_a_saved_table_whose_pattern_cannot_be_found_again_stops():
    terms(pattern="DET ADJ* NOUN NOUN | NOUN VERB").with_columns(f=0).write_csv("saved.csv")
    with pytest.raises(collex.CollexError, match="settings are missing"):
        collex.kwic("a.txt", "the heat", table="saved.csv", lang="en")


def test_a_list_in_the_corpus_folder_is_no_document(caplog):
    listed("flux capacitor\nheat pump\n")
    found = collex.extract(".", lang="en", min_freq=1, known=["list.txt"])
    assert set(terms()["candidate"]) - set(found["candidate"]) == {"heat pump"}
    assert "capacitor" not in found["candidate"]
    assert "Without a match: 'flux capacitor'" in caplog.text


def test_a_worksheet_about_the_list_is_no_doubt():
    log = [["Date", "Change", "Who"], ["2020", "tank", "me"]]
    assert removed(known=listed([[["heat pump"], ["water tank"]], log])) == BOTH


def test_the_first_column_of_words_leads_its_cognates():
    rows = [["ID", "English term", "Benennung (DE)"], [1, "heat pump", "Pumpe"], [2, "water tank", "Tank"]]
    assert removed(known=listed([rows])) == BOTH


def test_a_column_headed_term_in_another_language_stops():
    rows = [["Term", "Ours"], ["Pumpe", "heat pump"], ["Tank", "water tank"], ["Blatt", "rotor blade"]]
    with pytest.raises(collex.CollexError, match="'Ours' matches far more"):
        terms(known=listed([rows]))
    assert removed(known=listed([[["Term", "English"], *rows[1:3]]])) == BOTH


def test_a_table_that_may_have_been_cut_is_not_sampled_by_frequency():
    terms(top=3).write_csv("t.csv")
    with pytest.raises(collex.CollexError, match="may have been cut"):
        collex.sample("t.csv", size=1, min_freq=1, max_freq=5)


def test_a_table_without_spellings_says_that_entries_may_miss(caplog):
    bare = terms().lazy().select("candidate", "f").collect()
    collex.evaluate(bare, gold=["heat pump", "water tanks"], measures="frequency")
    assert "an inflected entry may miss its row" in caplog.text


@pytest.mark.parametrize(
    ("name", "changed"),
    [
        ("b.txt.gz", gzip.compress),
        ("b2.txt", lambda data: data.replace(b"\n", b"\r\n")),
        ("b3.txt", lambda data: b"\xef\xbb\xbf" + data),
    ],
)
@pytest.mark.parametrize("lines", [1, 400])
def test_a_copy_counts_once_however_it_was_saved(name, changed, lines):
    data = f"{TEXT}\n".encode() * lines
    Path("a.txt").write_bytes(data)
    Path(name).write_bytes(changed(data))
    Path("other.txt").write_bytes(data + b"More.")
    assert collex.extract(".", "ngrams").settings["base"]["documents"] == 2


def test_a_wildcard_works_below_a_folder_with_brackets():
    Path("Manual [v2]").mkdir()
    Path("a.txt").rename("Manual [v2]/a.txt")
    assert collex.extract("Manual [v2]/*.txt", "ngrams").settings["corpus"] == ["a.txt"]


def test_a_number_in_quotes_is_a_clear_error():
    with pytest.raises(collex.CollexError, match="--top takes a whole number, not '3'"):
        terms(top="3")


def test_a_measure_of_the_wrong_length_is_named(monkeypatch):
    monkeypatch.setitem(MEASURES, "short", replace(MEASURES["mi"], built_in=False))
    collex.register_measure("short", lambda f: f[:2])
    with pytest.raises(collex.CollexError, match="The measure short gave 2 scores"):
        terms()
