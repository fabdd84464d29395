"""The one reader of delimited text, against Python's csv module, and the one finder of headers."""

import csv
import io

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from collex.files.sheets import delimited, parquet
from collex.files.sheets.delimited import ONE_COLUMN, find_separator, read_delimited, stream_delimited
from collex.files.sheets.header import find_header
from collex.tables import write_table

TEXTS = st.text('ab ,;"\n', max_size=5).map(lambda text: f"x{text}"[::-1])


def cells(*grids):
    return [(line, list(row)) for grid in grids for line, row in grid.rows()]


@settings(max_examples=40)
@given(st.lists(st.lists(TEXTS, min_size=2, max_size=2), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_what_excel_writes_is_read_whole_or_in_pieces(rows, separator):
    stream, expected = io.StringIO(), []
    for row in rows:
        expected.append((stream.getvalue().count("\n") + 1, row))
        csv.writer(stream, delimiter=separator, lineterminator="\n").writerow(row)
    text = stream.getvalue()
    assert cells(read_delimited(text, "", separator, is_csv=True)) == expected
    assert list(delimited.head_of_text(text, separator).items()) == expected
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_PIECE_CHARACTERS", 1)
        patch.setattr(delimited, "_LINES_AT_ONCE", 1)
        assert cells(*stream_delimited(text.splitlines(), "", separator)) == expected


def test_a_stream_is_read_as_it_is_asked_for():
    lines = iter([f"{'word ' * 40},b"] * 20_000)
    assert len(next(stream_delimited(lines, "", ",")).frame) < 10_000
    assert next(lines)


def test_a_stray_quote_swallows_no_rows():
    grid = read_delimited('a,b\n"open,1\nc,2\n5" disk,"3,5"\n', "", ",", is_csv=True)
    assert [row for _, row in cells(grid)] == [["a", "b"], ['"open', "1"], ["c", "2"], ['5" disk', "3,5"]]
    assert grid.broken_quote == 2
    speech = read_delimited('"I left.\tx\nI slept."\ty\n', "", "\t", is_csv=False)
    assert cells(speech) == [(1, ['"I left.', "x"]), (2, ['I slept."', "y"])]


def fruit(row, below):
    return len({"apple", "pear", "plum"} & set(row))


@pytest.mark.parametrize(
    ("text", "separator", "header"),
    [
        ("apple;pear\n1,5;2,5\n", ";", 0),
        ("Fruit, by weight\napple,x\n1,2\n", ",", 1),
        ("sep=|\napple|x;y\n", "|", 0),
        ("a,b,c\nd,e,f\napple,pear,plum\n", ",", 2),
        ("a,b\napple,pear\n", ",", None),
        ("apple\nred, ripe\ngreen, sour\nold,dry\n", ONE_COLUMN, 0),
        ("kiwi\napple\nlime\n", ONE_COLUMN, None),
    ],
)
def test_any_vocabulary_finds_the_separator_and_the_header(text, separator, header):
    assert find_separator(text, fruit, is_csv=True) == separator
    assert find_header(read_delimited(text, "", separator, is_csv=True).head(), fruit) == header


def test_a_parquet_file_is_unpacked_in_one_process(tmp_path, monkeypatch):
    frame = pl.DataFrame({"candidate": ["a"], "kind": pl.Series(["b"], dtype=pl.Categorical), "f": [[1]]})
    frame.write_parquet(other := tmp_path / "other.parquet", metadata={"by": "me"})
    write_table(frame, own := tmp_path / "own.parquet")
    with monkeypatch.context() as patch:
        patch.delattr(pl, "read_parquet")
        rows, metadata = parquet.read_parquet(other.read_bytes(), other)
    assert (rows.schema, rows.rows(), metadata["by"]) == (frame.schema, frame.rows(), "me")
    monkeypatch.delattr(parquet, "subprocess")
    assert parquet.read_parquet(own.read_bytes(), own)[0].equals(frame)
