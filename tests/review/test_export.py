import csv
from xml.etree import ElementTree

import openpyxl
import polars as pl
import pytest

import collex

TBX = "{urn:iso:std:iso:30042:ed-2}"


@pytest.fixture
def made(tmp_path, judge):
    table, store = tmp_path / "t.parquet", tmp_path / "s.db"
    columns = {
        "candidate": ["t cell", "next year", "Heat Pump"],
        "form": ["T cells", "next year", "heat pump"],
        "f": [15, 9, 4],
        "variants": ["T cells (12) | T-cell (3)", None, None],
        "abbreviation": ["TC", None, None],
        "examples": ["T cells <divide> & grow. | Another.", None, None],
    }
    pl.DataFrame(columns).write_parquet(table)
    judge(store, "a", "gone", "accepted", note="=1+1\x0b")
    judge(store, "a", "heat pump", "accepted")
    judge(store, "a", "next year", "accepted")
    judge(store, "a", "next year", "rejected")
    judge(store, "a", "t cell", "accepted", form="T cell", note="Zelle")
    return table, store


def test_the_accepted_terms_in_the_tables_order_then_the_rest(made):
    assert collex.export(*made).select("term", "forms", "f", "example", "note").rows() == [
        ("T cell", "T cells | T-cell", 15, "T cells <divide> & grow.", "Zelle"),
        ("heat pump", "heat pump", 4, None, None),
        ("gone", None, None, None, "=1+1\x0b"),
    ]


def test_several_annotators(made, judge):
    table, store = made
    judge(store, "b", "t cell", "rejected", form="wrong", note="too broad")
    assert (
        collex.export(table, store).row(0, named=True).items()
        >= {"term": "T cell", "note": "a: Zelle | b: too broad", "accepted_by": "a"}.items()
    )
    assert collex.export(table, store, rule="all")["term"].to_list() == ["heat pump", "gone"]
    with pytest.raises(collex.CollexError, match="nothing to export"):
        collex.export(table, store, annotator="b")


def test_a_label_for_another_spelling_finds_its_term_once(made):
    assert collex.export(made[0], {"T-cell": True, "t cell": True}).select("term", "f").rows() == [
        ("T cells", 15)
    ]


def test_spreadsheets_hold_text_as_text(made, cli, tmp_path):
    table, store = made
    for name in ("terms.xlsx", "terms.csv"):
        assert "Wrote 3 terms" in cli("export", table, "--labels", store, "-o", tmp_path / name).err
    sheet = openpyxl.load_workbook(tmp_path / "terms.xlsx").worksheets[0]
    assert [cell.value for cell in sheet["A"]] == ["term", "T cell", "heat pump", "gone"]
    assert not any(cell.data_type == "f" for row in sheet for cell in row)
    with (tmp_path / "terms.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert list(csv.DictReader(stream))[-1]["note"].startswith("'=1+1")


def test_tbx(made, cli, tmp_path):
    table, store = made
    assert cli("export", table, "--labels", store, "--lang", "en_GB", "-o", tmp_path / "t.tbx").code == 0
    root = ElementTree.parse(tmp_path / "t.tbx").getroot()
    assert (root.tag, root.get("type"), root.get("style")) == (f"{TBX}tbx", "TBX-Basic", "dca")
    assert [entry.get("id") for entry in root.iter(f"{TBX}conceptEntry")] == ["c1", "c2", "c3"]
    language = root.find(f"{TBX}text/{TBX}body/{TBX}conceptEntry/{TBX}langSec")
    assert language.get("{http://www.w3.org/XML/1998/namespace}lang") == "en-GB"
    assert [(part.tag.removeprefix(TBX), part.text) for part in language[0]] == [
        ("term", "T cell"),
        ("descrip", "T cells <divide> & grow."),
        ("note", "Zelle\nForms: T cells | T-cell\nAbbreviation: TC\nFrequency: 15"),
    ]


def test_mistakes_write_nothing(made, cli, tmp_path):
    table, store = made
    sheet = tmp_path / "sheet.csv"
    sheet.write_bytes(b"candidate,label\nt cell,0\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for options, message in [
        (["--labels", store, "-o", tmp_path / "t.pdf"], "no glossary format"),
        (["--labels", store, "-o", tmp_path / "t.tbx", "--lang", "German"], "no language code"),
        (["--labels", store, "-o", tmp_path / "t.tbx", "--annotator", "b"], "no annotator 'b'"),
        (["--labels", tmp_path / "none.db", "-o", tmp_path / "t.tbx"], "does not exist"),
        (["--labels", sheet, "-o", tmp_path / "t.tbx"], "nothing to export"),
        (["--labels", sheet, "-o", sheet], "would replace"),
    ]:
        outcome = cli("export", table, *options)
        assert (outcome.code, message in outcome.err) == (2, True), outcome.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_corpus_supplies_the_examples(small_corpus, cli, tmp_path, judge):
    corpus, table = small_corpus
    judge(tmp_path / "s.db", "a", "heat pump", "accepted")
    output = tmp_path / "terms.tbx"
    assert cli("export", table, "--labels", tmp_path / "s.db", "--corpus", corpus, "-o", output).code == 0
    assert (
        ElementTree.parse(output).findtext(f".//{TBX}descrip") == "We think that the heat pump is very quiet."
    )
