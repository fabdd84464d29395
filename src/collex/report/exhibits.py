"""What a report shows, and the files that each piece can be saved as."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from math import isnan
from typing import Any, ClassVar, NamedTuple

import polars as pl

from collex.tables.delimited import write_delimited

# Text that alternates between plain and emphasised parts.
Sentence = list[str]

_LATEX = {
    **{character: "\\" + character for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # after \\ these would be read as its options
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "–": "--",
    "−": "$-$",
    "≥": r"$\geq$",
    "✓": r"$\surd$",
    "✗": r"$\times$",
    "κ": r"$\kappa$",
    "α": r"$\alpha$",
}


def latex_escaped(text: str) -> str:
    """Text that LaTeX prints as it is, on one line."""
    return re.sub(r"[\s\x00-\x1f]+", " ", text).translate(str.maketrans(_LATEX))


class Column(NamedTuple):
    """`name` heads the CSV column, and `label`, where there is one, the column that people read."""

    name: str
    show: Callable[[Any], str] = str
    style: str = "text"
    label: str | None = None

    @property
    def heading(self) -> str:
        """What stands above the column."""
        return self.name if self.label is None else self.label


def _missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and isnan(value))


@dataclass
class Grid:
    """A table. `grouped` shows a repeated first cell only once."""

    KINDS: ClassVar = ("csv", "tex")
    name: str
    title: str
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]
    grouped: bool = False

    def texts(self) -> list[list[str]]:
        """The cells as they are shown."""
        texts = [
            [
                "" if _missing(value) else column.show(value)
                for column, value in zip(self.columns, row, strict=True)
            ]
            for row in self.rows
        ]
        for at in range(1, len(texts) if self.grouped else 0):
            if self.rows[at][0] == self.rows[at - 1][0]:
                texts[at][0] = ""
        return texts

    def plain(self) -> str:
        """For a terminal. Its rows never wrap, since a folded number is unreadable."""
        rows = [[column.heading for column in self.columns], *self.texts()]
        widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
        pads = [str.rjust if "number" in column.style else str.ljust for column in self.columns]
        header, *lines = (
            "  ".join(pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True))
            for row in rows
        )
        return "\n".join(line.rstrip() for line in [self.title, header, "-" * len(header), *lines])

    def csv(self) -> str:
        """At full precision."""
        values = {
            column.name: [None if _missing(row[at]) else row[at] for row in self.rows]
            for at, column in enumerate(self.columns)
        }
        stream = io.BytesIO()
        write_delimited(pl.DataFrame(values, strict=False), stream, csv=True)
        return stream.getvalue().decode()

    def latex(self) -> str:
        """The table as a `tabular` for the package booktabs."""
        headings = [column.heading for column in self.columns]
        header, *rows = (" & ".join(map(latex_escaped, row)) + r" \\" for row in (headings, *self.texts()))
        alignment = "".join("r" if "number" in column.style else "l" for column in self.columns)
        lines = [
            f"% {latex_escaped(self.title)}. Needs \\usepackage{{booktabs}}.",
            rf"\begin{{tabular}}{{{alignment}}}",
        ]
        return "\n".join(
            [*lines, r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}", ""]
        )

    def files(self) -> dict[str, bytes]:
        """The table in each format, by extension."""
        return {"csv": self.csv().encode(), "tex": self.latex().encode()}


@dataclass
class Chart:
    """One Vega-Lite specification gives the chart on the page and its files."""

    KINDS: ClassVar = ("pdf", "svg", "png")
    name: str
    title: str
    caption: str
    spec: dict[str, Any]

    def files(self) -> dict[str, bytes]:
        """The chart in each format, by extension."""
        import vl_convert

        svg = vl_convert.vegalite_to_svg(self.spec)
        return {
            "pdf": vl_convert.svg_to_pdf(svg),
            "svg": svg.encode(),
            "png": vl_convert.svg_to_png(svg, scale=3),
        }


@cache
def vega_script() -> str:
    """The JavaScript that draws charts on a page. It comes with vl-convert, not from the network."""
    import vl_convert

    return vl_convert.javascript_bundle()  # type: ignore[call-arg]  # its stub lacks the default


@dataclass
class Section:
    """A list among the parts is a row of small exhibits."""

    title: str
    introduction: str
    parts: Sequence[Section | Grid | Chart | list[Chart] | list[Grid]]
    findings: list[Sentence] = field(default_factory=list)
    folded: bool = False

    def exhibits(self) -> Iterator[Grid | Chart]:
        """Its tables and charts, with those of the sections within it."""
        for part in self.parts:
            yield from (
                part.exhibits() if isinstance(part, Section) else part if isinstance(part, list) else [part]
            )
