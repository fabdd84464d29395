"""The chart of how often something occurs with each value of a key."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from collex.errors import CollexError
from collex.files import PathLike
from collex.outputs import Destination, destination_for
from collex.report.charts import BLUE, Spec, finished, number
from collex.report.exhibits import Chart
from collex.report.page import render, write_page
from collex.table import origin_of, settings_of

CHART_SUFFIXES = (".html", ".svg", ".png", ".pdf")
_MOST_BARS = 500
_MOST_LABELLED = 30  # bars side by side, beyond which only some have a label


def chart_destination(path: PathLike, overwrite: bool = False, inputs: Sequence[Path] = ()) -> Destination:
    """Fail now, before the long work, if a chart may not be written to `path`."""
    if Path(path).suffix.lower() not in CHART_SUFFIXES:
        raise CollexError(f"{path} is no name for a chart. End it in one of {', '.join(CHART_SUFFIXES)}.")
    return Destination(path, overwrite, inputs)


def _bars(rows: pl.DataFrame, key: str, title: str) -> Spec:
    """Years and other numbers stand side by side in their order.

    Names stand below each other, by frequency.
    """
    rate = number("per_million", title="per million tokens")
    value: Spec = {"field": "value", "type": "ordinal", "sort": None, "title": key}
    if rows["value"].str.contains(r"^\d[\d./s-]*$").all():
        value["axis"] = {"labelAngle": -45, "labelOverlap": len(rows) > _MOST_LABELLED}
        layout = {
            "width": min(max(24 * len(rows), 200), 720),
            "height": 240,
            "encoding": {"x": value, "y": rate},
        }
    else:
        rows = rows.sort("per_million", descending=True, maintain_order=True)
        layout = {"width": 420, "height": {"step": 20}, "encoding": {"x": rate, "y": value}}
    mark = {"type": "bar", "color": BLUE}
    return finished({"title": title, "data": {"values": rows.to_dicts()}, "mark": mark, **layout})


def write_chart(table: pl.DataFrame, path: PathLike | Destination, *, overwrite: bool = False) -> None:
    """Draw the frequencies per million that `kwic` gives with `by`, as a bar for each value.

    Args:
        table: That result, or some of its rows.
        path: A picture (.svg, .png or .pdf), or a page (.html) that has the table too.
        overwrite: Also replace a file that collex did not write, or that was edited since.
    """
    if not {"f", "per_million", "tokens"} <= set(table.columns[1:]):
        raise CollexError("A chart shows the result of kwic with --by. Add that, or write a table.")
    key, settings = table.columns[0], settings_of(table)
    if len(table) > _MOST_BARS:
        raise CollexError(
            f"{key} has {len(table):,} values, too many for a chart. Write a table, or add --where."
        )
    checked = path if isinstance(path, Destination) else chart_destination(path, overwrite)
    destination = destination_for(checked, overwrite, origin_of(table).inputs)
    rows = table.select(pl.nth(0).cast(pl.String).alias("value"), "f", "per_million", "tokens")
    title = f"{settings.get('candidate', 'Frequency')} by {key}"
    files, kind = Chart("", title, "", _bars(rows, key, title)).files(), destination.path.suffix.lower()[1:]
    if kind == "html":
        picture = b64encode(files["svg"]).decode()
        page = render(
            "distribution.html", title=title, key=key, picture=picture, rows=rows.rows(), settings=settings
        )
        write_page(page, destination)
    elif kind == "svg":
        write_page(files["svg"].decode(), destination)
    else:
        with destination.draft() as draft:
            draft.write_bytes(files[kind])
