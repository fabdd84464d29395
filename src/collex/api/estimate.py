"""How many true candidates a pool holds at most, from a labelled random sample."""

from __future__ import annotations

from typing import Any

from collex.errors import CollexError
from collex.evaluation.sampling import Pool, estimate_population
from collex.messages import counted, some
from collex.version import __version__


def estimate(
    sheet: Any = None,
    *,
    hits: int | None = None,
    sample: int | None = None,
    population: int | None = None,
    confidence: float = 0.99,
    encoding: str | None = None,
) -> dict[str, Any]:
    """The exact one-sided upper bound, as a share (`upper`) and as a number (`upper_count`).

    Give a sheet from `collex.sample` with every row labelled, or the three numbers: `hits` true
    candidates among `sample` drawn at random from `population`.
    """
    settings: dict[str, Any] = {"collex": __version__}
    if sheet is not None and (hits, sample, population) == (None, None, None):
        hits, sample, design = _counts(sheet, encoding)
        population, settings["sample"] = design["population"], design
        settings["pool"] = str(Pool.of(design))
    elif sheet is not None or hits is None or sample is None or population is None:
        raise CollexError("Give either a labelled sheet, or all of --hits, --sample and --population.")
    return {**estimate_population(hits, sample, population, confidence), "settings": settings}


def _counts(sheet: Any, encoding: str | None) -> tuple[int, int, dict[str, Any]]:
    from collex.api.judgements import common_design, source_name
    from collex.api.labels import is_store, label_sets

    if is_store(sheet):
        raise CollexError(f"{sheet} is a label store. `collex labels` shows the estimates from its samples.")
    name, sets = source_name(sheet) or "The sheet", label_sets(sheet, encoding=encoding)
    design = common_design(sets) if len(sets) == 1 else None
    if design is None:
        raise CollexError(
            f"{name} is not one sheet from `collex sample`, so it does not say how its rows were drawn. "
            "If they are a random sample, give --hits, --sample and --population instead."
        )
    if left := sets[0].open_rows:
        raise CollexError(
            f"{name} has {counted(len(left), 'row')} left open without a label: {some(left)}. "
            "The bound holds only for a sample judged in full, so fill in 1 or 0 for each."
        )
    labels = sets[0].labels["label"]
    return int(labels.sum()), len(labels), design
