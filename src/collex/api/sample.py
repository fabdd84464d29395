"""A seeded random sample of candidates, as a sheet to label."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import polars as pl

from collex.api.evaluate import usual_measures
from collex.api.judgements import source_name
from collex.errors import CollexError
from collex.evaluation.sampling import Pool, fingerprint, shuffled
from collex.evaluation.scope import compares_across
from collex.files import PathLike, is_path
from collex.measures import add_measures
from collex.messages import counted, log, some
from collex.outputs import paths_among
from collex.privacy import last_name
from collex.table import Table, settings_of, with_settings
from collex.tables import load_table, table_destination, write_sheet
from collex.version import __version__

_CANDIDATE_SETTINGS = ("pattern", "lang", "lengths", "pairing", "min_freq", "top", "filtered")


def sample(
    source: Any,
    output: PathLike | None = None,
    *,
    size: int | None = None,
    rate: float | None = None,
    min_freq: int | None = None,
    max_freq: int | None = None,
    top: int | None = None,
    measures: str | Sequence[str] | None = None,
    seed: int = 0,
    encoding: str | None = None,
    overwrite: bool = False,
    **corpus_options: Any,
) -> Table:
    """Draw `size` candidates, or the share `rate` of them, from a table or a corpus.

    The pool is the candidates from `min_freq` to `max_freq`; with `top`, only the n-best lists of
    the `measures` among those. The rows come shuffled and without scores, and their settings say how
    they were drawn. `output` gets them as a sheet for `collex.estimate` and `collex.evaluate`.
    `overwrite` lets it replace a file that a person wrote or edited. A corpus takes the options of
    `collex.extract`.
    """
    _check_options(size, rate, min_freq, max_freq, top, measures)
    inputs = paths_among(source, *(corpus_options.get(name) for name in ("stoplist", "known", "tagset")))
    destination = None if output is None else table_destination(output, overwrite, inputs)
    named = [measures] if isinstance(measures, str) else list(measures or [])
    table = _candidates(source, min_freq or 1, seed, encoding, corpus_options)
    pool = Pool(min_freq, max_freq, top, _list_measures(table, named) if top else [], seed)
    _check_range(table, pool)
    rows = pool.in_range(add_measures(table, pool.measures))
    rows = rows.filter(pool.members(rows))
    if rows.is_empty():
        raise CollexError(f"There is nothing to draw from: the pool of {pool} is empty. Widen the range.")
    wanted = size or max(round((rate or 0) * len(rows)), 1)
    if wanted > len(rows):
        log.warning(f"The pool holds only {counted(len(rows), 'candidate')}, so the sample is all of them.")
    shown = [name for name in ("candidate", "form", "examples") if name in rows.columns]
    drawn = rows.select(shown)[shuffled(rows["candidate"], seed)[:wanted]]
    design = {"collex": __version__, "source": _named(source), **asdict(pool), "rate": rate}
    design |= {"population": len(rows), "size": len(drawn), "pool": fingerprint(rows["candidate"])}
    recorded = settings_of(table)
    design["table"] = {name: recorded[name] for name in _CANDIDATE_SETTINGS if recorded.get(name)}
    if recorded.get("filtered"):
        log.warning("Filters removed rows from this table, and the sample says nothing about those.")
    log.info(f"Drew {len(drawn):,} of {len(rows):,}, from {pool}.")
    if destination:
        write_sheet(drawn, design, destination)
    return with_settings(drawn, design)


def _named(source: Any) -> str:
    paths = source if isinstance(source, list | tuple) else [source]
    return some([last_name(name) for name in map(source_name, paths) if name])


def _check_options(
    size: int | None,
    rate: float | None,
    min_freq: int | None,
    max_freq: int | None,
    top: int | None,
    measures: Any,
) -> None:
    if (size is None) == (rate is None):
        raise CollexError("Give either --size (a number of candidates) or --rate (a share, such as 0.1).")
    if rate is not None and not 0 < rate <= 1:
        raise CollexError(f"--rate must be above 0 and at most 1, not {rate:g}. For 10%, write 0.1.")
    for option, value in {"size": size, "min-freq": min_freq, "max-freq": max_freq, "top": top}.items():
        if value is not None and value < 1:
            raise CollexError(f"--{option} must be at least 1, not {value}.")
    if min_freq and max_freq and min_freq > max_freq:
        raise CollexError(f"--min-freq {min_freq} is above --max-freq {max_freq}. Swap them.")
    if measures and top is None:
        raise CollexError("--measure chooses whose n-best lists are sampled. Give their length with --top.")


def _candidates(
    source: Any, min_freq: int, seed: int, encoding: str | None, options: dict[str, Any]
) -> Table:
    given = list(source) if isinstance(source, list | tuple) else [source]
    options = {name: value for name, value in options.items() if value not in (None, False)}
    if len(given) != 1 or not _is_table(given[0], options):
        from collex.api.extract import extract

        return extract(source, min_freq=min_freq, seed=seed, encoding=encoding, **options)
    if options:
        flags = ", ".join(f"--{name.replace('_', '-')}" for name in options)
        raise CollexError(f"{source_name(given[0]) or 'This'} is a table, not a corpus. Leave out {flags}.")
    return load_table(given[0], encoding=encoding)


def _is_table(source: Any, options: dict[str, Any]) -> bool:
    if not is_path(source):
        return hasattr(source, "columns") and "text_column" not in options
    from collex.corpus import is_corpus

    return not ({"format", "text_column"} & set(options) or is_corpus(source))


def _list_measures(table: pl.DataFrame, named: list[str]) -> list[str]:
    for name in named:
        if not compares_across(table, name):
            raise CollexError(f"{name} compares only within one length. Sample from a table of one --length.")
    return named or [name for name in usual_measures(table) if compares_across(table, name)]


def _check_range(table: Table, pool: Pool) -> None:
    """A range that reaches below what the table holds would silently miss the rarest."""
    if pool.range is None:
        return
    if "f" not in table.columns or table.is_empty():
        raise CollexError("--min-freq and --max-freq need a table with frequencies in a column f.")
    recorded = settings_of(table)
    cut_off = recorded.get("min_freq") or int(table["f"].to_numpy().min())
    if pool.range.min_freq < cut_off:
        raise CollexError(
            f"The table's own cut-off is f ≥ {cut_off}, so it lacks the rarest candidates with {pool.range}. "
            f"Sample from the corpus itself, or give --min-freq {cut_off} or more."
        )
    if recorded.get("top") and len(table) >= recorded["top"]:
        raise CollexError(
            f"The table was cut to its --top {recorded['top']}, so it lacks candidates with {pool.range}. "
            "Sample from the corpus itself, or from a table extracted without --top."
        )
