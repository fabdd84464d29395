"""Vega-Lite specifications: what all charts share, and those that are not curves.

Users' names and words go into values and titles only, never into a field name or an expression.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from collex.evaluation.ranking import Counts

Spec = dict[str, Any]

BLUE, GREY = "#0072b2", "#59636e"
TRUE_AND_FALSE = (BLUE, "#eda13c")  # dark and light, so they differ in grey as well

CONFIG = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "aria": False,
    "view": {"stroke": None},
    "title": {"fontSize": 12, "fontWeight": "normal", "anchor": "start", "frame": "group"},
    "axis": {
        "labelFontSize": 11,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "titlePadding": 8,
        "titleLimit": 320,
        "gridColor": "#eceff2",
        "domainColor": GREY,
        "tickColor": GREY,
    },
    "legend": {"labelFontSize": 12, "title": None, "rowPadding": 5, "labelLimit": 200},
}


def finished(spec: Spec) -> Spec:
    """A chart's specification with the schema and the look that all charts share."""
    return {"$schema": "https://vega.github.io/schema/vega-lite/v6.json", "config": CONFIG, **spec}


def columns(derived: Spec, **values: ArrayLike) -> Spec:
    """Data as one array a field, which takes a fraction of the room of one object a row."""

    def compact(array: Any) -> Any:
        if isinstance(array, np.ndarray) and array.dtype.kind == "f":
            return [None if np.isnan(value) else float(f"{value:.4g}") for value in array.tolist()]
        return array.tolist() if isinstance(array, np.ndarray) else array

    data = {name: compact(array) for name, array in values.items()}
    return {"data": {"values": [data]}, "transform": [{"flatten": list(data)}, derived]}


def number(field: str, **more: Any) -> Spec:
    """The encoding of a numeric field, with `more` of Vega-Lite's properties."""
    return {"field": field, "type": "quantitative", **more}


def category(field: str, looks: Mapping[str, Any], **more: Any) -> Spec:
    """The encoding of a field whose values each have one of the `looks`, such as a colour."""
    scale = {"domain": list(looks), "range": list(looks.values())}
    return {"field": field, "type": "nominal", "scale": scale, **more}


def rank_scatter(words: list[str], by_frequency: Counts, by_measure: Counts, measure: str, size: int) -> Spec:
    """Criterion 3's false candidates fill the left half, criterion 4's true ones the right."""
    false, true, half = "false, frequent", "true, rare", size // 2
    scale, axis = (
        {"domain": [0, size], "nice": False},
        {"tickCount": 3, "grid": False, "format": ",~r", "labelOverlap": True},
    )
    legend = {"orient": "bottom", "offset": 6}
    encoding = {
        "x": number("x", scale=scale, axis={**axis, "title": "Rank by frequency"}),
        "y": number("y", scale={**scale, "reverse": True}, axis={**axis, "title": f"Rank by {measure}"}),
        "color": category("group", {false: TRUE_AND_FALSE[1], true: TRUE_AND_FALSE[0]}, legend=legend),
        "shape": category("group", {false: "triangle-down", true: "circle"}, legend=legend),
        "tooltip": [
            {"field": "candidate"},
            number("x", title="rank by frequency", format=","),
            number("y", title="rank by the measure", format=","),
        ],
    }
    group = {"calculate": f"datum.x > {half} ? {true!r} : {false!r}", "as": "group"}
    data = columns(group, candidate=words, x=by_frequency, y=by_measure)
    points = {
        **data,
        "mark": {"type": "point", "filled": True, "size": 16, "opacity": 0.8},
        "encoding": encoding,
    }
    rule = {"type": "rule", "color": GREY, "strokeWidth": 0.7}
    halves = [
        {"data": {"values": [{side: half + 0.5}]}, "mark": rule, "encoding": {side: number(side)}}
        for side in "xy"
    ]
    diagonal = {
        "data": {"values": [{"x": 0, "y": 0}, {"x": size, "y": size}]},
        "mark": {**rule, "type": "line", "strokeDash": [3, 3]},
        "encoding": {side: number(side) for side in "xy"},
    }
    return {"width": 230, "height": 230, "layer": [points, *halves, diagonal]}


def interval_dots(
    estimates: Mapping[str, tuple[float, float, float]], colours: Mapping[str, str], baseline: float
) -> Spec:
    """Each measure's average precision with its interval, the best on top."""
    values = [
        {"measure": name, "value": value, "low": low, "high": high}
        for name, (value, low, high) in estimates.items()
    ]
    x = {"axis": {"title": "Average precision", "tickCount": 8}, "scale": {"zero": True}}
    names = {
        "title": None,
        "ticks": False,
        "domain": False,
        "labelPadding": 8,
        "labelFontSize": 12,
        "grid": True,
    }
    shown = (("value", "average precision"), ("low", "from"), ("high", "to"))
    marks = {
        "data": {"values": values},
        "encoding": {
            "y": {"field": "measure", "type": "nominal", "sort": None, "axis": names},
            "color": category("measure", colours, legend=None),
            "tooltip": [
                {"field": "measure"},
                *(number(key, title=title, format=".4f") for key, title in shown),
            ],
        },
        "layer": [
            {
                "mark": {"type": "rule", "strokeWidth": 2},
                "encoding": {"x": number("low", **x), "x2": {"field": "high"}},
            },
            {"mark": {"type": "circle", "size": 60, "opacity": 1}, "encoding": {"x": number("value", **x)}},
        ],
    }
    chance = {
        "data": {"values": [{"baseline": baseline}]},
        "encoding": {"x": number("baseline", **x)},
        "layer": [
            {"mark": {"type": "rule", "color": GREY, "strokeWidth": 0.8}},
            {"mark": {"type": "text", "text": "baseline", "y": -7, "color": GREY}},
        ],
    }
    return {"width": 600, "height": 20 * len(values), "layer": [chance, marks]}


def paired_bars(bins: Sequence[str], counts: Mapping[str, Sequence[int]], title: str) -> Spec:
    """The share of the true and of the false candidates in each bin."""
    values = [
        {"bin": name, "label": label, "count": count, "share": count / (sum(row) or 1)}
        for label, row in counts.items()
        for name, count in zip(bins, row, strict=True)
    ]
    encoding = {
        "x": {
            "field": "bin",
            "type": "ordinal",
            "sort": list(bins),
            "axis": {"title": title, "labelAngle": 0},
        },
        "xOffset": {"field": "label", "sort": list(counts)},
        "y": number("share", axis={"title": "Share of its class", "format": "~p", "tickCount": 6}),
        "color": category("label", dict(zip(counts, TRUE_AND_FALSE, strict=True))),
        "tooltip": [{"field": "label"}, number("count", format=","), number("share", format=".1%")],
    }
    return {"data": {"values": values}, "width": 520, "height": 240, "mark": "bar", "encoding": encoding}
