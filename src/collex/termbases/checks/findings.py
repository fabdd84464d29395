"""From what a corpus has of a termbase's terms to the table of findings."""

from __future__ import annotations

import polars as pl

from collex.core.keys import LIST_SEPARATOR
from collex.corpus import Corpus
from collex.running import Runner
from collex.termbases.checks.renderings import renderings, unit_texts
from collex.termbases.checks.survey import TermSurvey, survey_of
from collex.termbases.checks.term_list import TermsToFind

FINDINGS = ("forbidden", "other translation", "variant", "unused")
COLUMNS = ("term", "finding", "found", "f", "approved", "lang", "places", "example")
# A cell of a workbook holds 32,767 characters.
_LONGEST_PLACES, _LONGEST_TEXT = 30_000, 2_000
_TERM, _FOUND, _PLACE = pl.col("term"), pl.col("found"), pl.col("place")


def _equivalents(terms: TermsToFind, others: TermsToFind) -> pl.DataFrame:
    """Each `term` of one list with each term that the other has `approved` for any of its concepts."""
    pairs = terms.uses.join(
        others.approved.rename({"term": "approved"}), on="concept", maintain_order="left_right"
    )
    return pairs.select("term", "approved").unique(maintain_order=True)


def _with_approved(rows: pl.DataFrame, terms: TermsToFind, others: TermsToFind) -> pl.DataFrame:
    listed = _equivalents(terms, others).group_by("term").agg(pl.col("approved").str.join(LIST_SEPARATOR))
    rows = rows.join(listed, on="term", how="left", maintain_order="left")
    return rows.with_columns(lang=pl.lit(others.language.code, pl.String))


def _shortened(text: pl.Expr) -> pl.Expr:
    return (
        pl.when(text.str.len_chars() > _LONGEST_TEXT)
        .then(text.str.head(_LONGEST_TEXT) + " …")
        .otherwise(text)
    )


def _merged_by_finding(faults: pl.DataFrame, *more: pl.Expr) -> pl.DataFrame:
    """A row for each finding, from one for each of its places. Too many places for a cell fill more rows."""
    finding = ("term", "finding", "opening")
    # The same words at a sentence's start are the same finding.
    faults = faults.with_columns(opening=_FOUND.str.head(1).str.to_lowercase() + _FOUND.str.slice(1))
    width = (_PLACE.str.len_chars() + len(LIST_SEPARATOR)).cum_sum().over(finding)
    rows = faults.sort("document", maintain_order=True).with_columns(part=width // _LONGEST_PLACES)
    rows = rows.group_by(*finding, "part", maintain_order=True).agg(
        _FOUND.max(),
        pl.col("f").sum(),
        *more,
        places=_PLACE.unique(maintain_order=True).str.join(LIST_SEPARATOR),
    )
    return rows.drop("opening", "part")


def _faults(terms: TermsToFind, survey: TermSurvey) -> pl.DataFrame:
    best_example = pl.col("example").sort_by("rank", maintain_order=True).drop_nulls().first()
    rows = _merged_by_finding(survey.faults, best_example)
    return _with_approved(rows, terms, terms)


def _unused_concepts(terms: TermsToFind, survey: TermSurvey) -> pl.DataFrame:
    """The concepts of which the text has no approved term, each under its first."""
    used = terms.approved.join(survey.present, on="term", how="semi")
    rows = terms.approved.join(used, on="concept", how="anti", maintain_order="left")
    rows = rows.unique("concept", keep="first", maintain_order=True).select(_TERM.unique(maintain_order=True))
    return rows.with_columns(finding=pl.lit("unused"), f=0, lang=pl.lit(terms.language.code, pl.String))


def _units_without_approved(terms: list[TermsToFind], surveys: list[TermSurvey]) -> pl.DataFrame:
    """Each source `term` and translated `document` whose target lacks all its approved translations."""
    (source, target), equivalents = surveys, _equivalents(*terms)
    asked = source.present.filter("counts").select("document", "term").unique()
    asked = asked.join(target.filled, on="document", how="semi").join(equivalents, on="term")
    given = target.present.select("document", approved="term")
    met = asked.join(given, on=["document", "approved"], how="semi")
    return asked.select("document", "term").unique().join(met, on=["document", "term"], how="anti")


def _forbidden_translations(terms: list[TermsToFind], target: TermSurvey) -> pl.DataFrame:
    """Each source `term` with each `document` in which a forbidden term of its concept was `found`."""
    pairs = terms[0].uses.join(terms[1].uses.filter("is_forbidden"), on="concept", suffix="_of_target")
    found = target.faults.filter(finding="forbidden").join(pairs, left_on="term", right_on="term_of_target")
    return found.group_by("document", term="term_right").agg(_FOUND.min())


def _is_only_in_kept_names() -> pl.Expr:
    """Whether the `original` has the `term` only inside words that its translation keeps: *--by-package*."""
    term = _TERM.str.to_lowercase()
    own, translated = (
        pl.col(name).str.to_lowercase().str.extract_all(r"[\w-]+") for name in ("original", "text")
    )
    others = own.list.set_difference(translated).list.join(" ")
    kept = own.list.set_intersection(translated).list.filter(pl.element().str.contains("-")).list.join(" ")
    is_whole = own.list.contains(term)
    return kept.str.contains(term, literal=True) & ~others.str.contains(term, literal=True) & ~is_whole


def _other_translations(
    sides: list[Corpus], terms: list[TermsToFind], surveys: list[TermSurvey], runner: Runner
) -> pl.DataFrame:
    pairs, both = _units_without_approved(terms, surveys), ["document", "term"]
    forbidden = _forbidden_translations(terms, surveys[1]).join(pairs, on=both, how="semi")
    guessed = renderings(sides[1], pairs.join(forbidden, on=both, how="anti"), runner)
    units = pairs.join(pl.concat([forbidden, guessed], how="diagonal"), on=both, how="left")
    units = units.join(unit_texts(sides[1], pairs["document"], runner), on="document")
    originals = unit_texts(sides[0], pairs["document"], runner).select("document", original="text")
    units = units.join(originals, on="document").filter(~_is_only_in_kept_names())
    units = units.with_columns(_FOUND.fill_null(pl.col("text")), finding=pl.lit("other translation"), f=1)
    rows = _merged_by_finding(units, pl.format("{} → {}", "original", "text").first().alias("example"))
    return _with_approved(rows, *terms)


def findings(sides: list[Corpus], terms: list[TermsToFind], runner: Runner) -> pl.DataFrame:
    """The table of `collex check`.

    Args:
        sides: A corpus, or the source and the target of a memory.
        terms: Those of each side's language.
        runner: Runs the scans.
    """
    surveys = [survey_of(side, own, runner) for side, own in zip(sides, terms, strict=True)]
    parts = [*map(_faults, terms, surveys), _unused_concepts(terms[0], surveys[0])]
    if len(sides) > 1:
        parts.append(_other_translations(sides, terms, surveys, runner))
    rows = pl.concat(parts, how="diagonal_relaxed").select(COLUMNS)
    rows = rows.with_columns(_shortened(_FOUND), _shortened(pl.col("example")), pl.col("f").cast(pl.Int64))
    f = pl.col("f")
    order = (
        pl.col("finding").cast(pl.Enum(FINDINGS)),
        -f.sum().over("finding", "term"),
        _TERM,
        -f,
        _FOUND,
        "places",
        "lang",
    )
    return rows.sort(order)
