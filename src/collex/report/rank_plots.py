"""Rank by frequency against rank by a measure, on the grid of sixths of Wermter & Hahn (2006)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from collex.evaluation.ranking import Counts
from collex.report.charts import GREY, Spec, bottom_legend, category, columns, expression, number

_SHAPES = ("circle", "M-1,-1L1,1M-1,1L1,-1")  # a ring and a cross, neither of which hides the other


class Points(NamedTuple):
    """Candidates that are drawn alike, with their ranks from 1."""

    colour: str
    words: Sequence[str]
    by_frequency: Counts
    by_measure: Counts


def _axis(field: str, sixths: range, title: str, **scale: bool) -> Spec:
    ticks = [sixth / 6 for sixth in sixths]
    axis = {
        "title": title,
        "values": ticks,
        "tickCount": len(ticks),
        "format": ".3~p",
        "gridColor": "#c3cad1",
        "labelOverlap": field == "x",
    }
    return number(
        field, scale={"domain": [ticks[0], ticks[-1]], "nice": False, "zero": False, **scale}, axis=axis
    )


def rank_plot(kinds: Mapping[str, Points], size: int, sixths: range, y_title: str, members: int) -> Spec:
    """One or two `kinds` of points over these `sixths` of a list of `size`, by frequency.

    Args:
        kinds: By what the legend calls them.
        size: The candidates in the list.
        sixths: The grid lines along the list by frequency: 0 to 3 for its frequent half.
        y_title: That of the ranks by the measure.
        members: How many candidates there are to draw. If the points are fewer, the chart says so.
    """
    data = columns(
        {"calculate": "kinds[datum.kind]", "as": "group"},
        kind=[at for at, each in enumerate(kinds.values()) for _ in each.words],
        candidate=[word for each in kinds.values() for word in each.words],
        before=np.concatenate([each.by_frequency for each in kinds.values()]),
        after=np.concatenate([each.by_measure for each in kinds.values()]),
    )
    data["transform"] += [
        {"calculate": f"(datum.{rank} - 0.5) / {size}", "as": side}
        for rank, side in (("before", "x"), ("after", "y"))
    ]
    legend = bottom_legend(list(kinds), 1) | {
        "symbolOpacity": 1,
        "symbolSize": expression("0.6 * font * font"),
    }
    points = {
        **data,
        "mark": {
            "type": "point",
            "size": expression("font * font / 7"),
            "strokeWidth": expression("font / 16"),
            "opacity": 0.9,
        },
        "encoding": {
            "x": _axis("x", sixths, "Rank by frequency"),
            "y": _axis("y", range(7), y_title, reverse=True),
            "color": category("group", {name: each.colour for name, each in kinds.items()}, legend=legend),
            "shape": category("group", dict(zip(kinds, _SHAPES, strict=False)), legend=legend),
            "tooltip": [
                {"field": "candidate"},
                number("before", title="rank by frequency", format=","),
                number("after", title="rank by the measure", format=","),
            ],
        },
    }

    def line(start: tuple[float, float], end: tuple[float, float], **look: object) -> Spec:
        return {
            "data": {"values": [{"x": x, "y": y} for x, y in (start, end)]},
            "mark": {"type": "line", "color": GREY, "strokeWidth": 0.7, **look},
            "encoding": {side: number(side) for side in "xy"},
        }

    left, right = sixths[0] / 6, sixths[-1] / 6
    guides = [line((left, 0.5), (right, 0.5)), line((left, left), (right, right), strokeDash=[3, 3])]
    drawn = len({rank for each in kinds.values() for rank in each.by_frequency.tolist()})
    note = {"title": f"Thinned evenly to {drawn:,} of {members:,} candidates"} if drawn < members else {}
    parameters = [{"name": "kinds", "value": list(kinds)}]
    return {
        "usermeta": {"aspect": 0.75, "mostEms": 38},
        "params": parameters,
        **note,
        "layer": [points, *guides],
    }
