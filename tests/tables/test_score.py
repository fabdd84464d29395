import io
import math
import re
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

import collex
from collex.cli.output import emit
from collex.core.table import with_settings
from collex.measures import MEASURES

PAIRS = "w1\tw2\tf\tf1\tf2\tN\tp\nrare\tpair\t3\t3\t10\t100\t0.50\nfirm\tpair\t10\t20\t20\t1000\t-1E-3\n"


@pytest.mark.parametrize("name", ["krenn_pp_verb.ds", "ucs-gold-100.ds"])
def test_scores_agree_with_ucs(data, name):
    table = collex.score(data / "tables" / name)
    ours = {
        "am.MI": table["mi"] * math.log10(2),
        "am.t.score": table["t_score"],
        "am.log.likelihood": table["log_likelihood"],
        "am.chi.squared": table["chi_squared"],
        "am.Dice": 2 ** (table["log_dice"] - 14),
        "am.Fisher.pv": table["fisher"],
    }
    for column, scores in ours.items():
        assert scores.to_list() == pytest.approx(table[column].to_list(), rel=1e-6, abs=1e-6), column


def test_window_counts_from_ucs(data):
    table = collex.score(data / "tables" / "germaparl-Land.ds.gz", measures="mi")
    assert len(table) == 1110
    assert table.filter(candidate="Land Mensch")["mi"].item() == pytest.approx(
        math.log2(14 * 149800 / 4549 / 136)
    )


def test_all_measures_by_default_ranked_by_log_likelihood(saved):
    table = collex.score(saved(PAIRS))
    assert table["log_likelihood"].to_list() == pytest.approx([56.755379, 14.731148])
    assert {"frequency", "mi", "t_score", "chi_squared", "log_dice", "delta_p", "fisher"} <= set(
        table.columns
    )
    assert (table.settings["ranked_by"], table.settings["collex"]) == ("log_likelihood", collex.__version__)


def test_the_first_measure_ranks_and_may_be_any_column(saved):
    assert collex.score(saved(PAIRS), measures=["p", "mi"])["w1"].to_list() == ["rare", "firm"]
    table = collex.score(saved(PAIRS), measures=["p:asc"])
    assert table["w1"].to_list() == ["firm", "rare"]
    assert "mi" not in table.columns


def test_the_order_of_ties_depends_on_the_seed_and_not_on_the_input():
    table = pl.DataFrame({"candidate": list("abcdefghij"), "f": 1})
    assert collex.score(table).equals(collex.score(table.reverse()))
    assert not collex.score(table).equals(collex.score(table, seed=1))


def test_the_settings_of_the_extraction_stay():
    settings = {"collex": "0.0.1", "lang": "de", "ranked_by": "lsm", "top": 1}
    scored = collex.score(with_settings(pl.DataFrame({"candidate": ["a"], "f": [1]}), settings)).settings
    assert (scored["lang"], scored["first_ranking"]) == ("de", {"collex": "0.0.1", "ranked_by": "lsm"})


def test_other_columns_come_back_as_written(cli, saved, tmp_path):
    path = saved("candidate\tf\tid\tp\tok\nb\t1\t007\t1.10\tTRUE\na\t2\t12\t-1E-3\tno\nc\t0\t\tNA\t\n")
    rows = "candidate f id p ok frequency\na 2 12 -1E-3 no 2\nb 1 007 1.10 TRUE 1\nc 0  NA  0\n"
    assert cli("score", path).out == rows.replace(" ", "\t")
    outcome = cli("score", path, "-o", tmp_path / "out.csv")
    assert (outcome.code, outcome.out) == (0, "")
    assert "Wrote 3 candidates to" in outcome.err
    assert (tmp_path / "out.csv").read_text(encoding="utf-8-sig") == rows.replace(" ", ",")


def test_labels_give_learned():
    noise = np.random.default_rng(0).normal(size=80)
    table = pl.DataFrame(
        {"candidate": [f"x{at} y{at}" for at in range(80)], "f": [50, 5] * 40, "noise": noise}
    )
    labels = {key: f == 5 for key, f, _ in table.head(60).iter_rows()}
    scored = collex.score(table, labels=labels)
    assert scored["f"].to_list() == [5] * 40 + [50] * 40
    assert scored["learned"].is_between(0, 1).all()
    assert scored.settings["learned"] == {"labels": 60, "biased": False}
    with pytest.raises(collex.CollexError, match="needs some of each"):
        collex.score(table, labels={"x0 y0": True, "absent": False})


def test_encoding_can_be_named(cli, saved):
    path = saved("candidate\tf\nслово\t1\n", encoding="koi8-r")
    assert "слово\t1" in cli("score", path, "--encoding", "koi8-r").out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--measure", "tscore"], "t_score"),
        (["--measure", "lsm"], "lacks"),
        (["-o", "t.pdf"], "no table format"),
    ],
)
def test_mistakes_exit_with_2(cli, saved, options, message):
    outcome = cli("score", saved(PAIRS), *options)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_a_closed_pipe_is_no_error(saved):
    path = saved("candidate\tf\n" + "".join(f"word{at}\t1\n" for at in range(50_000)))
    command = [sys.executable, "-m", "collex", "score", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"candidate\tf\tfrequency\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("top", "rows", "width"), [(None, 25, 80), (40, 40, 120)])
def test_a_terminal_gets_the_top_rows_within_its_width(monkeypatch, top, rows, width):
    frame = pl.DataFrame({"candidate": [f"key{at}" for at in range(40)], "f": 1234, "f1": 2000, "docs": 7})
    frame = frame.with_columns(
        *(pl.lit(-1234.5).alias(name) for name in MEASURES),
        form=pl.lit("zur Verfügung stellen"),
        supplements=pl.lit(" | ".join(["der freien (12)"] * 9)),
    )
    settings = {"top": top, "ranked_by": "t_score", "measures": list(MEASURES)}
    monkeypatch.setattr(sys, "stdout", screen := Terminal())
    monkeypatch.setenv("COLUMNS", str(width))
    monkeypatch.setenv("TERM", "dumb" if width == 80 else "xterm")
    emit(with_settings(frame, settings), None)
    lines = [line for line in re.sub("\x1b.*?m", "", screen.getvalue()).splitlines() if line.strip()]
    assert lines[0].split()[:4] == ["form", "f", "docs", "t_score"]
    assert len(lines) == rows + 2
    assert all("zur Verfügung stellen" in line and "der freien (12)" in line for line in lines[2:])
    assert max(map(len, lines)) <= width


def test_measures_explains_each(cli):
    printed = "".join(cli("measures").out.split())
    for measure in MEASURES.values():
        formula = "2.3 content" if measure.name == "combined" else f"Formula: {measure.formula}"
        assert "".join(f"{formula} Use: {measure.use}".split()) in printed
        assert measure.name in printed
