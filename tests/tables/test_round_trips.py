import gzip
import json
import shutil

import openpyxl
import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from collex import CollexError
from collex.core.table import with_settings
from collex.tables import load_table, table_destination, write_table

FORMATS = ["tsv", "csv", "xlsx", "parquet", "ds", "ds.gz", "tsv.xz", "CSV.bz2"]
WORDS = [
    "null",
    "NA",
    "007",
    "7",
    '"',
    "x",
    '""',
    "=1+1",
    "'tis",
    "'",
    "''",
    "#",
    "1e5",
    "TRUE",
    "-",
    "@a",
    "+1",
]
WORDS += ["a,b", "a;b", '"a,b"', "term", "candidate", "<r>x</r>", "_x0041_", "größe", "1,5", "nan", "{=1}"]
SETTINGS = {"collex": "0.0.1", "lang": "de", "corpus": ["ä.txt"] * 9000, "base": {"types": 3}, "top": None}


def hard_table():
    rows = pl.int_range(pl.len())
    frame = pl.DataFrame({"candidate": WORDS, "w1": WORDS, "w2": WORDS[::-1]}).with_columns(
        f=rows + 1,
        f1=pl.when(rows > 0).then(rows + 2**40),
        f2=pl.when(rows > 0).then(rows + 50),
        N=pl.lit(2**62 + 1),
        mi=(rows - 5) * (0.1 + 0.2) * 10.0 ** (rows * 9 - 120),
        code=rows.cast(pl.String),
        seen=rows % 2 == 0,
    )
    return with_settings(frame, SETTINGS)


@pytest.mark.parametrize("extension", FORMATS)
def test_words_numbers_and_settings_survive(tmp_path, extension):
    table = hard_table()
    write_table(table, tmp_path / f"t.{extension}")
    back = load_table(tmp_path / f"t.{extension}")
    assert back.schema == table.schema
    assert back.rows() == table.rows()
    assert back.settings == SETTINGS


@pytest.mark.parametrize("extension", ["tsv", "csv"])
def test_words_survive_without_the_sidecar(tmp_path, extension):
    write_table(hard_table(), tmp_path / f"t.{extension}")
    back = load_table(shutil.copy(tmp_path / f"t.{extension}", tmp_path / f"sent.{extension}"))
    assert back["candidate"].to_list() == WORDS
    assert back["w2"].to_list() == WORDS[::-1]


@pytest.mark.parametrize("extension", FORMATS[:5])
@given(
    rows=st.dictionaries(
        st.text("\"',;=#@-+|\\<>0159.eEnaß€字", min_size=1, max_size=5),
        st.floats(allow_nan=False),
        max_size=6,
    )
)
@settings(max_examples=20)
@example(rows={'"a,b"': 1.234})
def test_any_word_and_float_survive(tmp_path_factory, extension, rows):
    table = pl.DataFrame(list(rows.items()), {"candidate": pl.String, "mi": pl.Float64}, orient="row")
    path = tmp_path_factory.getbasetemp() / f"any.{extension}"
    write_table(table, path)
    assert load_table(path).rows() == table.rows()


def test_tsv_of_counts_is_plain_and_csv_is_safe_in_a_spreadsheet(tmp_path):
    table = pl.DataFrame({"candidate": ['"', "=1+1", "'tis"], "=x": ["a\tb", "@b", None], "mi": [-0.5, 1, 2]})
    write_table(table, tmp_path / "t.tsv")
    write_table(table, tmp_path / "t.csv")
    assert (
        tmp_path / "t.tsv"
    ).read_bytes() == b"candidate\t=x\tmi\n\"\ta b\t-0.5\n=1+1\t@b\t1.0\n'tis\t\t2.0\n"
    expected = "\ufeffcandidate,'=x,mi\n\"\"\"\",a\tb,-0.5\n'=1+1,'@b,1.0\n''tis,,2.0\n"
    assert (tmp_path / "t.csv").read_bytes() == expected.encode()


def test_another_programs_apostrophes_stay(saved):
    assert load_table(saved("candidate,f\n'tis,1\n'',2\n", "t.csv"))["candidate"].to_list() == ["'tis", "''"]


def test_our_csv_saved_as_a_workbook(workbook):
    assert load_table(workbook([["candidate"], ["'=1+1"], ["''tis"]]))["candidate"].to_list() == [
        "=1+1",
        "'tis",
    ]


def test_a_workbook_holds_words_as_text(tmp_path):
    write_table(hard_table(), tmp_path / "t.xlsx")
    cells = next(openpyxl.load_workbook(tmp_path / "t.xlsx").active.iter_cols(min_row=2))
    assert {cell.data_type for cell in cells} == {"s"}
    assert [cell.value for cell in cells][:10] == WORDS[:10]


def test_a_data_set_has_the_columns_that_ucs_needs(tmp_path):
    words = {"candidate": ["a b c", "d"], "w1": ["a", "d"], "w2": ["b", None], "w3": ["c", None], "f": [1, 2]}
    write_table(pl.DataFrame(words), tmp_path / "t.ds.gz")
    lines = gzip.decompress((tmp_path / "t.ds.gz").read_bytes()).decode().splitlines()
    assert lines[0] == "##:: size = 2"
    assert [line.split("\t")[:3] for line in lines[2:]] == [
        ["id", "l1", "l2"],
        ["1", "a b", "c"],
        ["2", "", "d"],
    ]
    assert load_table(tmp_path / "t.ds.gz").to_dict(as_series=False) == words


def small(lang, *words):
    return with_settings(pl.DataFrame({"candidate": words, "f": range(len(words))}), {"lang": lang})


def test_two_tables_with_one_stem_keep_their_own_settings(tmp_path):
    write_table(small("de", "a"), tmp_path / "t.tsv")
    write_table(small("en", "a"), tmp_path / "t.csv")
    assert [load_table(tmp_path / name).settings["lang"] for name in ("t.tsv", "t.csv")] == ["de", "en"]


def test_a_sidecar_outlives_sorting_and_labelling_but_not_another_table(tmp_path, saved, caplog):
    write_table(small("de", "a", "b"), tmp_path / "t.csv")
    assert load_table(saved("candidate;f;label\r\nb;1;1\r\na;0;\r\n", "t.csv")).settings["lang"] == "de"
    assert "lang" not in load_table(saved("candidate,f\nb,7\na,0\n", "t.csv")).settings
    assert "ignored" in caplog.text


@pytest.mark.parametrize("extension", FORMATS[:5])
def test_a_newer_format_is_refused(tmp_path, monkeypatch, extension):
    with monkeypatch.context() as patch:
        patch.setattr("collex.tables.records.FORMAT_VERSION", 3)
        write_table(small("de", "a"), tmp_path / f"t.{extension}")
    with pytest.raises(CollexError, match=r"format version 3.*newer collex"):
        load_table(tmp_path / f"t.{extension}")


@pytest.mark.parametrize("content", ["{", "[]", json.dumps({"format_version": 1, "settings": 3})])
def test_a_damaged_sidecar_is_named(saved, content):
    saved(content, "t.tsv.settings.json")
    with pytest.raises(CollexError, match=r"t\.tsv\.settings\.json: the recorded settings are damaged"):
        load_table(saved("candidate\na\n", "t.tsv"))


def test_a_table_too_long_for_a_worksheet_is_saved_as_tsv(tmp_path, saved, monkeypatch):
    monkeypatch.setattr("collex.tables.workbook.MOST_ROWS", 2)
    other = saved("someone's work", "t.tsv")
    with pytest.raises(CollexError, match=r"a worksheet holds 2 rows.*saved as .*t-2\.tsv"):
        write_table(small("de", "a", "b", "c"), tmp_path / "t.xlsx")
    assert len(load_table(tmp_path / "t-2.tsv")) == 3
    assert other.read_bytes() == b"someone's work"
    assert not (tmp_path / "t.xlsx").exists()


def test_a_file_that_excel_holds_open_loses_no_work(tmp_path, saved, monkeypatch):
    held, replace = saved(b"old", "t.xlsx"), type(tmp_path).replace

    def as_on_windows(draft, target):
        if target.name == held.name:
            raise PermissionError
        return replace(draft, target)

    monkeypatch.setattr(type(tmp_path), "replace", as_on_windows)
    with pytest.raises(CollexError, match="open in another program"):
        write_table(small("de", "a"), held, overwrite=True)
    (rescued,) = tmp_path.glob("t-*.xlsx")
    assert load_table(rescued).settings["lang"] == "de"
    assert held.read_bytes() == b"old"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("t.html", "no table format"),
        ("t", "no table format"),
        ("t.xlsx.gz", "no table format"),
        ("no/t.tsv", "no folder"),
    ],
)
def test_a_bad_destination_is_found_early(tmp_path, name, message):
    with pytest.raises(CollexError, match=message):
        table_destination(tmp_path / name)
