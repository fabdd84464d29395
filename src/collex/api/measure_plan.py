"""Which measures an extraction computes, settled before the long work starts."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from collex.candidates.occurrences import Query
from collex.candidates.patterns import PATTERNS
from collex.candidates.reference import REFERENCE_COLUMNS, SIZES
from collex.errors import CollexError, unknown_name
from collex.measures import MEASURES, add_measures, computable, inputs_of, parse_measure, preferred
from collex.measures.general_language import ESTIMATED, LISTED, with_zipf, zipf_column

_COUNTS = ("length", "f", "f1", "f2", "N", "docs")


@dataclass(frozen=True)
class MeasurePlan:
    names: list[str]
    ranking: str
    inputs: list[str]  # all that they read: counts, evidence and other measures
    hidden: frozenset[str]
    lang: str | None

    def applied(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The counts, the measures, their parts, and then the rest. Evidence has done its work and goes."""
        if {LISTED, ESTIMATED} & set(self.inputs):
            rows = with_zipf(rows, self.lang)
        rows = add_measures(rows, self.names)
        counts = rows.columns[: rows.columns.index("docs") + 1]
        parts = (name for name in self.inputs if name in MEASURES and MEASURES[name].part)
        rest = (name for name in rows.columns if name not in self.hidden and name not in MEASURES)
        return rows.select(*dict.fromkeys([*counts, *self.names, *parts, *rest]))


def plan_measures(asked: str | Iterable[str] | None, query: Query, *, with_reference: bool) -> MeasurePlan:
    available = [*_COUNTS, *query.pattern.evidence, *(REFERENCE_COLUMNS if with_reference else ())]
    given = [asked] if isinstance(asked, str) else list(asked or ())
    names = list(dict.fromkeys(parse_measure(each)[0] for each in given))
    # Importing wordfreq takes time, so only a measure that may read it asks whether it has the language.
    if not names or any(LISTED in inputs_of(name, [*available, LISTED]) for name in names):
        available.append(zipf_column(query.lang))
    names = names or computable(available)
    for name in names:
        if name not in available and not inputs_of(name, available):
            raise _unfit(name, query, available)
    inputs = [each for name in names for each in inputs_of(name, available)]
    hidden = frozenset({*query.pattern.evidence, *SIZES, LISTED, ESTIMATED})
    return MeasurePlan(names, given[0] if given else preferred(names), inputs, hidden, query.lang)


def _unfit(name: str, query: Query, available: list[str]) -> CollexError:
    if name not in MEASURES:
        return unknown_name("measure", name, MEASURES)
    if inputs_of(name, [*available, *REFERENCE_COLUMNS]):
        return CollexError(f"The measure {name} compares two corpora. Name the other with --reference.")
    if inputs_of(name, [*available, LISTED]):
        cause = f"wordfreq has none for {query.lang!r}" if query.lang else "the language is unknown"
        return CollexError(
            f"The measure {name} needs word frequencies of general language, but {cause}. "
            "Name the language with --lang, or compare with a corpus of your own: --reference."
        )
    fitting = [other for other, each in PATTERNS.items() if inputs_of(name, [*_COUNTS, *each.evidence])]
    return CollexError(
        f"The measure {name} does not fit the pattern {query.name}. "
        f"Choose from {', '.join(computable(available))}"
        + (f", or use --pattern {' or '.join(fitting)}." if fitting else ".")
    )
