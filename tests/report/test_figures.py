"""Charts and tables as they go into a paper."""

import json
import re
import subprocess
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
import vl_convert

import collex
from collex.report.charts import fit_to_width
from collex.report.exhibits import GridColumn, ReportTable
from collex.report.figure_options import FigureOptions
from collex.report.sections import layout
from collex.report.styles import styles_of


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(0)
    true = random.random(3000) < 0.2
    scores = {name: true + random.normal(size=3000) for name in ("t_score", "log_likelihood", "mine")}
    keys = [f"Donaudampfschifffahrt & {number} % Kapitänswitwe" for number in range(3000)]
    return pl.DataFrame({"candidate": keys, "f": random.geometric(0.1, 3000), "label": true, **scores})


def exhibits(table, look=None, **options):
    result = collex.evaluate(
        table, **{"measures": ["frequency", "t_score", "log_likelihood", "mine"]} | options
    )
    return {
        each.name: each
        for each in layout(result.study, look or FigureOptions(), result.side_by_side).exhibits()
    }


def drawn(chart, look=None):
    look = look or FigureOptions()
    return ElementTree.fromstring(
        vl_convert.vegalite_to_svg(fit_to_width(chart.spec, look.width, look.font_size))
    )


def strokes(chart):
    """Each measure's colour and dashes, as the legend has them."""
    symbols = (each for each in drawn(chart).iter() if "role-legend-symbol" in each.get("class", ""))
    lines = [(path.get("stroke"), path.get("stroke-dasharray")) for each in symbols for path in each]
    return dict(zip(chart.measures, lines, strict=True))


def test_a_measure_looks_the_same_whatever_its_rank_and_company(table):
    first = strokes(exhibits(table)["recall"])
    second = strokes(exhibits(table.with_columns(~pl.col("label")), measures=["mine", "t_score"])["recall"])
    assert second == {name: first[name] for name in ("mine", "t_score")}
    assert len(set(first.values())) == 4


def test_no_two_measures_look_the_same():
    styles = styles_of(f"m{number}" for number in range(100))
    assert len(set(styles.values())) == len(styles)


def test_every_chart_fills_a_column_with_text_of_eight_points(table):
    charts = [each for each in exhibits(table, strata="1-").values() if hasattr(each, "spec")]
    for chart in charts:
        svg = drawn(chart)
        assert float(svg.get("width")) == pytest.approx(7.7 / 2.54 * 72, abs=1), chart.name
        assert {each.get("font-size") for each in svg.iter() if each.tag.endswith("text")} == {"8px"}


def test_size_ranges_and_labels_can_be_set(table):
    look = FigureOptions(12, 10, "100-1,500", "10%-60%", "n", "Genauigkeit", ["t_score=t-Test"])
    found = exhibits(table, look, compare="t_score")
    svg = drawn(found["precision"], look)
    texts = set(svg.itertext())
    assert svg.get("width") == "340" and 'font-size="10px"' in ElementTree.tostring(svg).decode()
    assert texts >= {"n", "Genauigkeit", "t-Test", "95% band around t-Test (χ² test)", "10%", "60%", "1,000"}
    assert not texts & {"t_score", "0%", "70%", "2,000"}
    assert "t-Test" in found["measures"].latex() and "t_score" in found["measures"].csv()


def test_rank_plots_have_two_measures_on_a_grid_of_sixths_and_say_when_they_are_thinned(table):
    found = exhibits(table, compare="mine,log_likelihood")
    frequent = table.sort("f", descending=True).head(1500)
    demoted, promoted = (list(drawn(found[f"ranks-{name}"]).itertext()) for name in ("demoted", "promoted"))
    assert {"mine", "log_likelihood", "16.7%", "33.3%", "50%", "66.7%", "83.3%"} <= set(demoted)
    members = int(re.search(r"Thinned evenly to 500 of ([\d,]+)", " ".join(demoted))[1].replace(",", ""))
    assert members == pytest.approx((~frequent["label"]).sum(), abs=15)  # but for the ties at the middle
    assert "Thinned" not in " ".join(promoted)


def test_the_table_of_sixths_has_sizes_and_rank_ranges():
    rows = {
        "candidate": list("abcdefghijklmn"),
        "f": range(20, 6, -1),
        "s": range(14),
        "label": [1, 1, 0] * 4 + [0, 0],
    }
    sixths = exhibits(pl.DataFrame(rows), measures=["s"])["criteria-sixths"]
    ranges = [column.heading.split()[1] for column in sixths.columns if "\n" in column.heading]
    assert ranges == ["1–2", "3–4", "5–7", "8–9", "10–11", "12–14"]
    assert [row[2] for row in sixths.rows[::2]] == [5, 4, 2, 3]


def test_data_sets_stand_side_by_side(cli, tmp_path):
    for name, labels in (("adjn", [1, 0, 1, 0]), ("pnv", [0, 1, 0, 0, 0])):
        rows = {
            "candidate": list("abcde")[: len(labels)],
            "f": range(9, 9 - len(labels), -1),
            "label": labels,
        }
        pl.DataFrame(rows).write_csv(tmp_path / f"{name}.csv")
    printed = cli("evaluate", tmp_path / "adjn.csv", "--n", 1, "--n", 3, "--json").out
    (tmp_path / "AdjN.json").write_text(printed, encoding="utf-16")  # as PowerShell saves it
    shown = cli("evaluate", tmp_path / "pnv.csv", "--n", 2, "--beside", tmp_path / "AdjN.json").out
    assert re.search(r"Types in the table +5 +4\n.*\nTrue +1 +2\nBaseline +20.0% +50.0%", shown)
    assert re.search(r"pnv P@2 +AdjN P@1 +AdjN P@3\n-+\nfrequency +0.500 +1.000 +0.667", shown)
    result = collex.evaluate(tmp_path / "pnv.csv", beside={"other": json.loads(printed)})
    assert "other" in result.side_by_side[0].latex() and 'id="data-sets"' in result.to_html()


@pytest.mark.parametrize("page", ["", "[twocolumn]", "[12pt]"])
def test_every_table_compiles_and_fits_the_page(pdflatex, table, tmp_path, page):
    options = {"n": [10, 100, 500, 1000], "gold": [*table.filter("label")["candidate"], "x_y {z} " * 30]}
    found = exhibits(table, beside={"second set": collex.evaluate(table)}, **options)
    long = ReportTable(
        "long", "", "", [GridColumn("a"), GridColumn("b", style="number")], [["ß", n] for n in range(200)]
    )
    tables = [each.latex() for each in (*found.values(), long) if isinstance(each, ReportTable)]
    preamble = rf"\documentclass{page}{{article}}\usepackage{{booktabs}}\begin{{document}}"
    (tmp_path / "paper.tex").write_text("\n".join([preamble, *tables, r"\end{document}"]), encoding="utf-8")
    done = subprocess.run(
        [pdflatex, "-halt-on-error", "paper.tex"], cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL
    )
    assert done.returncode == 0, done.stdout[-800:]
    assert not re.findall(rb"Overfull.*", done.stdout)
