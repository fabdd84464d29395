"""Find the collocations and terms in a corpus, and see how far the ranking can be trusted."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from collex.errors import CollexError as CollexError
from collex.version import __version__ as __version__

if TYPE_CHECKING:
    from collex.api.estimate import estimate as estimate
    from collex.api.evaluate import evaluate as evaluate
    from collex.api.export import export as export
    from collex.api.extract import extract as extract
    from collex.api.index import index as index
    from collex.api.kwic import kwic as kwic
    from collex.api.labels import add_labels as add_labels
    from collex.api.labels import label_summary as label_summary
    from collex.api.labels import pin_labels as pin_labels
    from collex.api.profile import profile as profile
    from collex.api.result import Evaluation as Evaluation
    from collex.api.sample import sample as sample
    from collex.api.score import score as score
    from collex.cache import cache_summary as cache_summary
    from collex.cache import clear_cache as clear_cache
    from collex.corpus.texts import Texts as Texts
    from collex.labels.learner import Learner as Learner
    from collex.measures import register_measure as register_measure
    from collex.table import Table as Table
    from collex.tables import load_table as load_table
    from collex.tables import write_table as write_table

# Loaded on first use, so that `collex --help` does not wait for Polars.
_HOMES = {
    "estimate": "collex.api.estimate",
    "evaluate": "collex.api.evaluate",
    "export": "collex.api.export",
    "extract": "collex.api.extract",
    "index": "collex.api.index",
    "kwic": "collex.api.kwic",
    "add_labels": "collex.api.labels",
    "label_summary": "collex.api.labels",
    "pin_labels": "collex.api.labels",
    "profile": "collex.api.profile",
    "Evaluation": "collex.api.result",
    "sample": "collex.api.sample",
    "score": "collex.api.score",
    "cache_summary": "collex.cache",
    "clear_cache": "collex.cache",
    "register_measure": "collex.measures",
    "Learner": "collex.labels.learner",
    "Texts": "collex.corpus.texts",
    "Table": "collex.table",
    "load_table": "collex.tables",
    "write_table": "collex.tables",
}

__all__ = ["CollexError", "__version__"]
__all__ += list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'collex' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted(__all__)
