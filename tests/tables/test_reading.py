import unicodedata

import pandas as pd
import polars as pl
import pytest

from collex import CollexError
from collex.core import limits
from collex.tables import load_table

CLEAN = "candidate\tf\tf1\tf2\tN\tmi\ngroße Tür\t3\t1234\t10\t5082148\t-1.5\n"
CLEAN += "café crème\t2\t20\t30\t5082148\t0.125\n"
ROWS = [("große Tür", 3, 1234, 10, 5082148, -1.5), ("café crème", 2, 20, 30, 5082148, 0.125)]
GERMAN = CLEAN.replace("\t", ";").replace(".", ",")

SAVED_AS = {
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "NFD": unicodedata.normalize("NFD", CLEAN),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "commas": CLEAN.replace("\t", ","),
    "spaces after commas": CLEAN.replace("\t", ", ").replace("große Tür", '"große Tür"'),
    "decimal commas": GERMAN,
    "sep line": "sep=;\n" + GERMAN,
    "thousands points": GERMAN.replace("1234", "1.234").replace("5082148", "5.082.148"),
    "thousands spaces": GERMAN.replace("5082148", "5\u00a0082\u00a0148"),
    "thousands commas": CLEAN.replace("1234", "1,234"),
    "whole decimals": CLEAN.replace("\t3\t", "\t3.000000\t").replace("\t20\t", "\t2e+01\t"),
    "minus sign": CLEAN.replace("-", "−"),
    "all quoted": "".join('"' + line.replace("\t", '"\t"') + '"\n' for line in CLEAN.splitlines()),
    "title": 'Candidates, 5" margins; draft\n\n' + CLEAN,
    "capitals": CLEAN.replace("candidate\tf\tf1\tf2\tN\tmi", "Candidate\tF\tF1\tF2\tN\tMI"),
    "lower case": CLEAN.replace("\tN\t", "\tn\t").replace("candidate", "term"),
    "empty rows": CLEAN.replace("\n", "\n\t\t\n \n"),
    "empty columns": "".join(f"\t{line}\t\t\n" for line in CLEAN.splitlines()),
    "stray spaces": CLEAN.replace(" ", "\u00a0").replace("\t", " \t "),
    "joined files": CLEAN.replace("café", CLEAN.partition("große")[0] + "café"),
    "row twice": CLEAN + CLEAN.splitlines()[1],
    "totals": CLEAN + "Total\t5\t1254\t40\t10164296\t\n",
    "code fence": f"```tsv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("name", ["t.tsv", "t.csv"])
@pytest.mark.parametrize("way", SAVED_AS)
def test_a_table_as_people_save_it(saved, way, name):
    table = load_table(saved(SAVED_AS[way], name))
    assert table.columns == ["candidate", "f", "f1", "f2", "N", "mi"]
    assert table.rows() == ROWS
    assert table.dtypes == [pl.String, *[pl.Int64] * 4, pl.Float64]


def test_a_workbook_with_notes_and_a_title(workbook):
    rows = [
        ["My table"],
        [],
        [None, "Candidate", "f", "p"],
        [None, "a b", "3", 1.25e-20],
        [None, 7, 2, 1 / 3],
    ]
    assert load_table(workbook([["Read me"]], rows)).rows() == [("a b", 3, 1.25e-20), ("7", 2, 1 / 3)]


def test_words_that_look_like_missing_values_or_numbers(saved):  # INPUTS.md, case 14
    table = load_table(saved("w1\tw2\tf\nnull\t007\t1\nNA\t7\t2\n"))
    assert table.rows() == [("null 007", "null", "007", 1), ("NA 7", "NA", "7", 2)]


def test_quotes_are_words_in_tsv(saved):  # INPUTS.md, case 15
    assert load_table(saved('w1\tw2\n"\ta\nx\tb\n"\tc\n'))["w1"].to_list() == ['"', "x", '"']
    assert load_table(saved('candidate\tf\n"so-called"\t1\n'))["candidate"].to_list() == ['"so-called"']


def test_tsv_that_excel_quoted(saved):
    table = load_table(saved('candidate\tnote\n"5"" disk"\t"two\nlines"\n"a, b"\t\n'))
    assert table.rows() == [('5" disk', "two\nlines"), ("a, b", None)]


@pytest.mark.parametrize("header", ["w1,w2", "word1,word2", "Word 1,Word 2", "l1,l2"])
def test_the_words_make_the_candidate(saved, header):
    table = load_table(saved(f"{header},f\na b,c,1\na,b c,2\n", "t.csv"))
    assert table.columns == ["candidate", "w1", "w2", "f"]
    assert table["candidate"].to_list() == ["a b c", "a b c"]


def test_other_columns_keep_their_meaning(saved):
    table = load_table(saved("candidate\tn\tMI\tid\tp\nx\t2\t1\t007\tNA\ny\t3\t2\t8\t1e-3\n"))
    assert table.columns == ["candidate", "n", "MI", "id", "p"]
    assert table.rows() == [("x", 2, 1, "007", None), ("y", 3, 2, "8", 0.001)]


@pytest.mark.parametrize("cell", ["1,234", "about 3", "(0.5)"])
def test_a_column_that_is_not_clearly_numbers_stays_text_with_a_warning(saved, caplog, cell):
    table = load_table(saved(f"candidate\tmine\na\t1\nb\t2\nc\t3\nd\t{cell}\n"))
    assert table["mine"].to_list() == ["1", "2", "3", cell]
    assert f"line 5: '{cell}'" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("candidate,f,f1,f2,N\n\na b,1,6,6,10\n", "line 3: impossible counts"),  # INPUTS.md, case 3
        ('candidate,note,f\na,"x\ny",1\nb,,-1\n', "line 4: impossible counts"),
        ("candidate;f\na;5\nb;1.234\n", "line 3: '1.234' in the column f may hold"),
        ("candidate;f\na;1,000\n", "line 2: '1,000' in the column f may hold"),
        ("candidate,f,mi\na,1.234,0.5\n", "line 2: f is 1.234, but a count is a whole number"),
        ("candidate,f\na,1e30\n", "line 2: f is 1e.30"),
        ("candidate,f\na,1\nb,many\n", "line 3: 'many' in the column f is not a number"),
        ("candidate;mi\na;0,5\nb;0,25\nc;0.5\n", "line 4: '0.5' in the column mi has another decimal mark"),
        ("candidate,f,f1,f2,N\na,1,2,3,9\nb,1,2", "line 3: the count f2 is missing"),
        ("candidate,f\na,1\n,2\n", "line 3: the candidate.* is missing"),
        ("w1,w2,f\n,b,1\n", "line 2: the candidate.* is missing"),
        ("candidate,f\na,1\nb,2\na,3\n", "line 2 and line 4: 'a' has two rows that differ"),
        ("candidate,f\n1,25-d,3\n", "line 2: this row has more cells than the header"),
        ("candidate,f,f\na,1,2\n", "line 1: two columns are named 'f'"),
        ("Just some text.\n", "line 1: no column names the candidates.*collex extract"),
        ("", "is empty"),
        (" ", "is empty"),
        ("candidate" + ",x" * limits.MAX_TABLE_COLUMNS, "line 1: .* past the limit"),
        ("9\na<>b<>1 2 3\nc<>d<>1 0.5 1 2 3\n", "line 3: expected 2 words.*count.pl"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as .xlsx"),
        (b"PAR1\x00\x00", "damaged Parquet"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_mistakes_name_the_place(saved, text, message):
    with pytest.raises(CollexError, match=rf"t\.csv.*{message}"):
        load_table(saved(text, "t.csv"))


def test_one_far_cell_does_not_exhaust_the_memory(tmp_path):
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "candidate")
        sheet.write("XFD1048576", "x")
    with pytest.raises(CollexError, match=r"16,384 columns\. That is past the limit"):
        load_table(tmp_path / "t.xlsx")


def test_a_workbook_that_unpacks_past_the_limit(workbook, monkeypatch):
    path = workbook([["candidate"], *[["x" * 1000 + str(row)] for row in range(100)]])
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 50_000)
    with pytest.raises(CollexError, match="unpacks to more than"):
        load_table(path)


def test_ucs_with_a_stale_size_and_latin_1(saved):
    text = '# it\'s "mine"\n##:: size = 99\nl1\tl2\tf\tb.TP\n#\t"\t3.000000\t1\nGröße\tMaß\t1\t0\n'
    table = load_table(saved(text, "t.ds", "latin-1"))
    assert table.rows() == [('# "', "#", '"', 3, 1), ("Größe Maß", "Größe", "Maß", 1, 0)]


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("90\na<>b<>2 5 7 \n", ("a b", "a", "b", 2, 5, 7, 90)),
        ("@count.Ngram=2\r@count.WindowSize=2\r90\r@@a<>;<>2 5 7 ", ("@a ;", "@a", ";", 2, 5, 7, 90)),
        ("90\na<>b<>c<>2 11 12 13 3 4 5 \n", ("a b c", "a", "b", "c", 2, 3, 13, 90)),
        ("90\na<>b<>c<>d<>2 21 22 23 24 11 12 13 14 15 16 3 4 5 6\n", ("a b c d", *"abcd", 2, 3, 24, 90)),
        ("90\na<>2\n", ("a", "a", 2, 90)),
    ],
)
def test_nsp_sets_the_last_word_against_the_rest(saved, text, row):
    assert load_table(saved(text, "t.cnt")).rows() == [row]


def test_a_column_name_is_never_a_pattern(saved):
    table = load_table(saved("candidate,*,^.*$\na,1,x\n", "t.csv"))
    assert table.to_dict(as_series=False) == {"candidate": ["a"], "*_": [1], "^.*$_": ["x"]}


def test_frames():
    frame = pd.DataFrame({"term": ["a", 7], "F": [2.0, 3.0], "x": [0.5, float("nan")]}).set_index("term")
    assert load_table(frame).to_dict(as_series=False) == {
        "candidate": ["a", "7"],
        "f": [2, 3],
        "x": [0.5, None],
    }
    assert load_table(pl.LazyFrame({"w1": [1], "w2": ["b"]})).rows() == [("1 b", "1", "b")]
    with pytest.raises(CollexError, match="the frame, row 2: impossible counts"):
        load_table(pl.DataFrame({"candidate": ["a", "b"], "f": [1, 3], "f1": [2, 2]}))
