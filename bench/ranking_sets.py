"""The labelled candidate tables that `ranking.py` measures."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

import collex
from collex.evaluation import average_precision
from collex.labels.gold import gold_labels
from collex.labels.sets import labels_by_row
from collex.measures import MEASURES, default_measures
from collex.tables import read_labels


@dataclass(frozen=True)
class Source:
    name: str
    corpus: str
    gold: str
    min_freq: int
    lang: str

    @property
    def fold(self) -> str:
        """A domain's English and Dutch texts are partly translations, so they are held out together."""
        return self.name.split("-")[0]


GERMAN = [
    Source("laws", "gesetze.conllu.xz", "krenn-labels.tsv", 3, "de"),
    Source("novels", "novels.conllu.xz", "krenn-labels.tsv", 3, "de"),
]
MEDLINE = Source("MEDLINE", "medline.vrt.xz", "mesh-terms.txt", 5, "en")
GENIA = Source("GENIA", "genia.vrt.xz", "genia-terms.txt", 3, "en")
ACTER = [
    Source(f"{domain}-{lang}", f"acter/{domain}-{lang}", f"acter-{domain}-{lang}.tsv", 2, lang)
    for lang in ("en", "nl")
    for domain in ("corp", "equi", "wind")
]
TERMINOLOGY = [MEDLINE, GENIA, *ACTER]


@dataclass(frozen=True)
class Labelled:
    source: Source
    rows: pl.DataFrame  # only those with a label
    labels: np.ndarray
    candidates: int  # with and without one

    def precision_of(self, scores) -> float:
        return average_precision(scores, self.labels)

    def gain(self, scores) -> float:
        """Average precision as a multiple of frequency's."""
        return self.precision_of(scores) / self.precision_of(self.rows["f"])

    @cached_property
    def precisions(self) -> dict[str, float]:
        one_length = self.rows["length"].n_unique() == 1
        names = (name for name in default_measures(self.rows) if one_length or not MEASURES[name].per_length)
        return {name: self.precision_of(self.rows[name].cast(pl.Float64)) for name in names}

    @property
    def rival(self) -> str:
        return max((name for name in self.precisions if name != "combined"), key=self.precisions.get)

    def of_length(self, length: int) -> "Labelled":
        chosen = (self.rows["length"] == length).to_numpy()
        return Labelled(self.source, self.rows.filter(chosen), self.labels[chosen], int(chosen.sum()))


@dataclass(frozen=True)
class Data:
    folder: Path
    indexes: Path

    def index(self, source: Source) -> Path:
        path = self.indexes / source.name
        if not path.exists():
            collex.index(self.folder / "corpora" / source.corpus, path, lang=source.lang)
        return path

    def gold(self, source: Source) -> Path:
        return self.folder / "gold" / source.gold

    def labelled(self, source: Source, pattern: str, **options) -> Labelled:
        table = collex.extract(self.index(source), pattern, min_freq=source.min_freq, **options)
        if source in GERMAN:
            [labels] = labels_by_row(table, read_labels(self.gold(source)))
        else:
            labels = gold_labels(table, self.gold(source)).labels
        return Labelled(
            source, table.filter(labels.is_not_null()), labels.drop_nulls().to_numpy(), len(table)
        )
