"""The places of each candidate's few best occurrences, which are carried along with its counts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from collex.core.arrays import Groups, Ints, mask_at
from collex.corpus.batch import Batch
from collex.counting.streams import PLACES, Places
from collex.patterns.occurrences import Occurrences
from collex.running.scratch import IntTable

PLACE = pl.Struct({"sentence": pl.UInt32, "start": pl.UInt32, "marks": pl.UInt64, "text_hash": pl.UInt32})


@dataclass(frozen=True)
class ExampleRule:
    """Asks for the column `places`: a list of each row's `most` best occurrences, no text twice.

    `rate` gives the `Places` of some rows of the occurrences, and leaves out those that cannot serve.
    """

    rate: Callable[[Batch, Occurrences, Ints], Places]
    most: int


def best_places(places: Places, most: int) -> Places:
    """Each key's `most` best places, the best first. Ties go by the hash, then by the corpus."""
    order = np.argsort(places.penalty.astype(np.uint64) << np.uint64(32) | places.text_hash, kind="stable")
    keys = [key.take(order) for key in places.keys]
    is_new = mask_at(Groups([*keys, places.text_hash.take(order)]).firsts, len(order))
    groups = Groups([key[is_new] for key in keys])
    ranks = np.arange(len(groups.order)) - np.repeat(groups.starts, groups.sizes)
    return places.at(order[is_new].take(groups.order[ranks < most]))


def places_by_row(places: Places, keys: IntTable, most: int) -> pl.DataFrame:
    """For the rows that have these keys: "row", and the list of its best places."""
    names = [f"key{slot}" for slot in range(len(keys))]
    rows = pl.DataFrame(dict(zip(names, keys, strict=True))).with_row_index("row")
    own = pl.DataFrame(dict(zip(names, places.keys, strict=True))).with_row_index("place")
    own = own.join(rows, on=names, maintain_order="left")
    best = best_places(places.at(own["place"].to_numpy()).keyed_by(own["row"].to_numpy()), most)
    marks = best.later_marks.astype(np.uint64) << np.uint64(32) | best.marks
    fields = {"sentence": best.sentence, "start": best.start, "marks": marks, "text_hash": best.text_hash}
    found = pl.DataFrame({"row": best.keys[0], PLACES: pl.DataFrame(fields).to_struct().cast(PLACE)})
    return found.group_by("row").agg(PLACES)
