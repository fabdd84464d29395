"""Every measure is declared once, here. Help, validation and the docs table follow from that."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from collex.core.columns import COUNTS, is_text
from collex.core.errors import CollexError


@dataclass(frozen=True)
class Formula:
    """A column expression and what it reads: counts, evidence from a corpus, or other measures."""

    needs: tuple[str, ...]
    expression: Callable[..., pl.Expr]

    def build(self) -> pl.Expr:
        """The expression over the columns that it needs."""
        # Floating point from the start: a product of two 64-bit counts overflows.
        return self.expression(*(pl.col(name).cast(pl.Float64) for name in self.needs))


@dataclass(frozen=True)
class Measure:
    """A way to score candidates. `formula` and `use` describe it for the manual, `meaning` for a report."""

    name: str
    formula: str
    use: str
    formulas: tuple[Formula, ...]  # the first whose needs are met applies
    per_length: bool = False  # its scores compare only within one length
    part: bool = False  # a part of `combined`: shown with it, evaluated only when named
    built_in: bool = True
    meaning: str = ""


MEASURES: dict[str, Measure] = {}

Expression = Callable[..., pl.Expr]


def formula_of(expression: Expression) -> Formula:
    """The formula that reads the columns which the function's parameters name."""
    return Formula(tuple(inspect.signature(expression).parameters), expression)


def measure(formula: str, use: str, meaning: str = "", **traits: bool) -> Callable[[Expression], Expression]:
    """Declare the decorated function as a measure of the same name."""

    def declare(expression: Expression) -> Expression:
        name = expression.__name__
        MEASURES[name] = Measure(name, formula, use, (formula_of(expression),), meaning=meaning, **traits)
        return expression

    return declare


def register_measure(
    name: str, function: Callable[..., Any], *, formula: str = "", use: str = "Your own measure."
) -> None:
    """Add a measure to those that `extract`, `score` and `evaluate` know.

    The function's parameters name the columns that it reads. It gets them whole, as NumPy arrays
    of floats, and returns a score for each row, higher for better:

        collex.register_measure("mi3", lambda f, f1, f2, N: np.log2(f**3 * N / (f1 * f2)))
    """
    if name in MEASURES and MEASURES[name].built_in:
        raise CollexError("{name!r} is a built-in measure. Give yours another name.", name=name)
    if name in COUNTS or is_text(name):
        raise CollexError("{name!r} is a column of every table. Give your measure another name.", name=name)
    parameters = inspect.signature(function).parameters.values()
    needs = tuple(parameter.name for parameter in parameters if parameter.default is parameter.empty)
    if not needs:
        raise CollexError(
            "The function for {name!r} reads no column. Give it parameters such as f, f1, f2, N.", name=name
        )

    def checked(*columns: Any) -> Any:
        scores = function(*columns)
        if np.shape(scores) not in ((), columns[0].shape):
            raise CollexError(
                "The measure {name} gave {count:,} scores for {total:,} rows. Correct its function, and "
                "register it again.",
                name=name,
                count=np.size(scores),
                total=len(columns[0]),
            )
        return scores

    def expression(*columns: pl.Expr) -> pl.Expr:
        return on_arrays(checked, *columns)

    MEASURES[name] = Measure(name, formula, use, (Formula(needs, expression),), built_in=False)


def on_arrays(function: Callable[..., Any], *columns: pl.Expr) -> pl.Expr:
    """A NumPy function of whole columns as an expression. NaN stands for empty, in and out."""

    def apply(series: Any) -> pl.Series:
        scores = function(*(column.to_numpy() for column in series))
        return pl.Series(scores).cast(pl.Float64).fill_nan(None)

    return pl.map_batches(list(columns), apply, return_dtype=pl.Float64)
