"""Charts with a line for each measure. They thin what is drawn; every point drawn is exact."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import cycle
from typing import NamedTuple

import numpy as np

from collex.evaluation.ranking import Counts, Floats
from collex.evaluation.verdict import REFERENCE
from collex.report.charts import GREY, Spec, category, columns, number

# From Okabe & Ito's and Paul Tol's colour-blind palettes. The dashes tell lines apart on a grey printer.
COLOURS = (
    "#0072b2", "#d55e00", "#009e73", "#aa4499", "#e69f00", "#56b4e9",
    "#332288", "#999933", "#882255", "#44aa99", "#cc79a7",
)  # fmt: skip
DASHES = (
    (1, 0), (8, 3), (2, 2), (8, 2, 2, 2), (14, 4), (4, 4),
    (1, 4), (8, 2, 2, 2, 2, 2), (14, 3, 4, 3), (4, 1), (2, 2, 2, 7), (5, 2, 5, 8),
)  # fmt: skip
MOST_LINES = len(DASHES)


class Style(NamedTuple):
    """How a measure's line is drawn."""

    colour: str
    dashes: tuple[int, ...]


Styles = Mapping[str, Style]


def styles_of(names: Iterable[str]) -> Styles:
    """A measure keeps its colour and dashes throughout a report. Frequency is solid black."""
    others = dict.fromkeys(name for name in names if name != REFERENCE)
    styles = dict(zip(others, map(Style, cycle(COLOURS), cycle(DASHES)), strict=False))
    return {**styles, REFERENCE: Style("#000000", DASHES[0])}


def drawn_sizes(size: int) -> Counts:
    """The n to draw: evenly spread over the list, and denser at its top."""
    sizes = np.concatenate([np.linspace(1, size, 200), np.geomspace(1, size, 80)])
    return np.unique(sizes.round().astype(np.int64))


def _list_axis(end: int, in_percent: bool) -> Spec:
    title = "Part of the list" if in_percent else "Candidates in the list (n)"
    axis = {"title": title, "format": "~p" if in_percent else ",~r", "tickCount": 8, "labelOverlap": "greedy"}
    return number("x", scale={"domain": [0, 1 if in_percent else end], "nice": False}, axis=axis)


def _lines(fields: Mapping[str, str], styles: Styles, y: Spec, small: bool) -> Spec:
    legend = {"symbolType": "stroke", "symbolSize": 900, "symbolStrokeWidth": 2, "clipHeight": 13}
    legend |= {"orient": "bottom", "columns": 3, "labelLimit": 100} if small else {}
    names = {"values": [{"field": field, "measure": name} for field, name in fields.items()]}
    # Folded backwards below, so that the first line is drawn last, on top.
    width = {"expr": "(datum.datum || datum).field == 'm0' ? 2.8 : 1.4"}
    toggled = {"type": "point", "fields": ["measure"], "toggle": "true"}
    return {
        "transform": [
            {"fold": list(fields)[::-1], "as": ["field", "y"]},
            {"lookup": "field", "from": {"data": names, "key": "field", "fields": ["measure"]}},
        ],
        "params": [{"name": "shown", "select": toggled, "bind": "legend"}],
        "mark": {"type": "line", "clip": True, "strokeJoin": "round", "strokeWidth": width},
        "encoding": {
            "y": y,
            "color": category(
                "measure", {name: styles[name].colour for name in fields.values()}, legend=legend
            ),
            "strokeDash": category(
                "measure", {name: styles[name].dashes for name in fields.values()}, legend=legend
            ),
            "opacity": {"condition": {"param": "shown", "value": 1}, "value": 0},
        },
    }


def _tooltip_title(name: str) -> str:
    """Vega-Lite pastes it into an expression, and escapes only the quotes."""
    # The last space keeps a measure called "n", "title" or "image" from meaning something to the tooltip.
    return " ".join(name.split()).replace("\\", "\\\\") + "\u00a0"


def _hover(fields: Mapping[str, str]) -> Spec:
    values = [number(field, title=_tooltip_title(name), format=".1%") for field, name in fields.items()]
    nearest = {"type": "point", "fields": ["n"], "nearest": True, "on": "pointerover", "clear": "pointerout"}
    return {
        "params": [{"name": "hover", "select": nearest}],
        "mark": {"type": "rule", "color": GREY},
        "encoding": {
            "opacity": {"condition": {"param": "hover", "empty": False, "value": 0.6}, "value": 0},
            "tooltip": [number("n", format=","), *values],
        },
    }


def _baseline(y: Spec, labelled_at: int) -> list[Spec]:
    encoding = {"y": {**y, "field": "baseline"}}
    label = {"type": "text", "text": "baseline", "align": "left", "dx": 4, "dy": 10, "color": GREY}
    return [
        {"mark": {"type": "line", "color": GREY, "strokeWidth": 0.8}, "encoding": encoding},
        {"transform": [{"filter": f"datum.n == {labelled_at}"}], "mark": label, "encoding": encoding},
    ]


def curves(
    n: Counts,
    lines: Mapping[str, Floats],
    styles: Styles,
    *,
    title: str,
    top: float = 1.0,
    baseline: Floats | None = None,
    band: tuple[Floats, Floats] | None = None,
    in_percent: bool = True,
    small: bool = False,
) -> Spec:
    """A line for each measure over the list sizes n. The first is drawn thickest."""
    end, fields = int(n[-1]), {f"m{at}": name for at, name in enumerate(lines)}
    data = {"n": n, **{field: lines[name] for field, name in fields.items()}}
    y = number(
        "y", scale={"domain": [0, top], "nice": True}, axis={"title": title, "format": "~p", "tickCount": 6}
    )
    layers: list[Spec] = []
    if band:
        data["low"], data["high"] = band
        mark = {"type": "area", "color": "#8c98a4", "opacity": 0.2, "clip": True}
        layers.append({"mark": mark, "encoding": {"y": {**y, "field": "low"}, "y2": {"field": "high"}}})
    if baseline is not None:
        data["baseline"] = baseline
        layers += _baseline(y, int(n[np.searchsorted(n, 0.75 * end)]))
    unit = end if in_percent else 1
    return {
        **columns({"calculate": f"datum.n / {unit}", "as": "x"}, **data),
        "usermeta": {"logDomain": [1 / unit, end / unit]},
        "width": 390 if small else 700,
        "height": 240 if small else 340,
        "encoding": {"x": _list_axis(end, in_percent)},
        "layer": [*layers, _lines(fields, styles, y, small), _hover(fields)],
    }


def with_stretches(
    chart: Spec, pairs: Mapping[tuple[str, str], list[tuple[int, int, bool]]], size: int
) -> Spec:
    """The chart, and under it a row for each pair that marks where its lists differ."""
    firsts = {first for first, _ in pairs}
    if len(firsts) == 1:
        [first] = firsts
        ahead, behind = f"{first} is more precise", f"{first} is less precise"
        title, rows = f"Where {first} differs from the others", {pair: pair[1] for pair in pairs}
    else:
        ahead, behind = "the first is more precise", "the second is more precise"
        title, rows = "Where two lists differ", {pair: " vs ".join(pair) for pair in pairs}
    values = [
        {"pair": rows[pair], "from": start, "to": last, "side": ahead if is_ahead else behind}
        for pair, stretches in pairs.items()
        for start, last, is_ahead in stretches
    ]
    names: Spec = {"title": None, "orient": "right", "grid": True, "ticks": False, "domain": False}
    names |= {"labelPadding": 10, "labelLimit": 230}
    ends = [number(end, title=f"{end} n", format=",") for end in ("from", "to")]
    strip = {
        "data": {"values": values},
        "transform": [
            {"calculate": f"datum.{end} / {size}", "as": x} for end, x in (("from", "x"), ("to", "x2"))
        ],
        "width": chart["width"],
        "height": 16 * len(pairs),
        "title": f"{title} (p < 0.05 at that n)",
        "mark": {"type": "rule", "x2Offset": 1.5, "strokeWidth": 8},
        "encoding": {
            "x": {**_list_axis(size, True), "axis": None},
            "x2": {"field": "x2"},
            "y": {
                "field": "pair",
                "type": "nominal",
                "scale": {"domain": list(rows.values())},
                "axis": names,
            },
            "color": category(
                "side",
                {ahead: GREY, behind: "#eda13c"},
                legend={"orient": "bottom", "symbolStrokeWidth": 8, "labelLimit": 320},
            ),
            "tooltip": [{"field": "pair", "title": "against"}, {"field": "side", "title": "result"}, *ends],
        },
    }
    apart = {"x": "shared", "color": "independent", "strokeDash": "independent"}
    return {
        "usermeta": chart.pop("usermeta"),
        "vconcat": [chart, strip],
        "resolve": {"scale": apart},
        "spacing": 14,
    }
