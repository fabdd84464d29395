"""A subcorpus is a mask over documents."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from difflib import get_close_matches

import numpy as np
import polars as pl

from collex.core.arrays import Mask, mask_at
from collex.core.errors import CollexError
from collex.core.messages import Flag, Message, counted, some, warn
from collex.corpus.batch import Batch
from collex.corpus.conditions import MetadataCondition, Where, written_conditions
from collex.corpus.index.lookup import Lookup
from collex.corpus.totals import Totals
from collex.documents.document import Metadata

_MOST_LISTED = 50
_MOST_COMPARED = 10_000  # in the search for a near miss, which is slow


@dataclass
class MetadataSurvey:
    """What batches held before a subcorpus was taken from them."""

    tokens: int = 0
    documents: int = 0
    stray_lines: int = 0
    # Every key, with its values if a condition names it.
    values: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def add(self, other: MetadataSurvey) -> None:
        """Take in the survey of another batch."""
        self.tokens += other.tokens
        self.documents += other.documents
        self.stray_lines += other.stray_lines
        for key, values in other.values.items():
            self.values[key] |= values


@dataclass(frozen=True)
class Subcorpus:
    """The documents that meet all conditions. Without any, it is the whole corpus."""

    conditions: tuple[MetadataCondition, ...] = ()

    @classmethod
    def of(cls, where: Where | None) -> Subcorpus:
        """From the option `where`."""
        return cls(tuple(map(MetadataCondition.of, written_conditions(where or ()))))

    def includes(self, metadata: Metadata) -> bool:
        """Whether one document belongs to it."""
        return all(any(map(each.met_by, metadata.get(each.key, ()))) for each in self.conditions)

    def mask(self, batch: Batch) -> Mask:
        """Which of a batch's `document_sizes` belong to it. The batch must have its metadata."""
        return self._mask(lambda key: _metadata(batch).filter(key=key), len(batch.document_sizes))

    def _mask(self, rows_of_key: Callable[[str], pl.DataFrame], documents: int) -> Mask:
        mask = np.ones(documents, dtype=bool)
        for condition in self.conditions:
            rows = rows_of_key(condition.key)
            fitting = [value for value in rows["value"].unique() if condition.met_by(value)]
            mask &= mask_at(rows.filter(pl.col("value").is_in(fitting))["document"].to_numpy(), len(mask))
        return mask

    def taken_from(self, batch: Batch) -> tuple[Batch, MetadataSurvey, Mask | None]:
        """Its part of a batch, what `check` needs to know of the whole, and which sentences are kept."""
        survey = MetadataSurvey(len(batch), len(batch.document_starts), batch.flaws.stray_metadata)
        if not self.conditions:
            return batch, survey, None
        metadata, named = _metadata(batch), {condition.key for condition in self.conditions}
        for key in metadata["key"].unique():
            survey.values[key] = set(metadata.filter(key=key)["value"].unique() if key in named else ())
        mask = self.mask(batch)
        return batch.with_documents(mask), survey, mask.take(batch.documents_at(batch.sentence_starts))

    def looked_up(self, lookup: Lookup) -> tuple[Lookup, MetadataSurvey, Totals]:
        """Its part of an index, what `check` needs to know of the whole, and the totals of that part."""
        documents, whole = lookup.documents, lookup.totals
        survey = MetadataSurvey(whole.tokens, len(documents) - 1, whole.flaws.stray_metadata)
        if not self.conditions:
            return lookup, survey, whole
        rows = {condition.key: documents.values(condition.key) for condition in self.conditions}
        for key in documents.keys():  # noqa: SIM118
            survey.values[key] = set(rows[key]["value"].unique() if key in rows else ())
        part = lookup.within(self._mask(rows.__getitem__, len(documents)))
        return part, survey, part.included_totals()

    def check(self, survey: MetadataSurvey, tokens: int, corpus: str) -> None:
        """After a scan, raise `CollexError` for an unknown key or value, or if no words were left.

        Args:
            survey: That of the whole corpus.
            tokens: How many the subcorpus has.
            corpus: The corpus's name.
        """
        if not (self.conditions and survey.documents):
            return
        if survey.stray_lines:
            warn(
                "{--where} passes over {lines} of metadata within documents. Put `# newdoc` before each "
                "sentence that starts another document.",
                lines=counted(survey.stray_lines, "line"),
            )
        for condition in self.conditions:
            _check_known(condition, survey, corpus)
        if not tokens:
            raise CollexError(
                "No document of {corpus} with words meets every {--where}. Leave one out. For either of two "
                "values, give them together, as in genre=news,fiction.",
                corpus=corpus,
            )


def _metadata(batch: Batch) -> pl.DataFrame:
    assert batch.metadata is not None, "the batch was read without its metadata"
    return batch.metadata


def check_key(flag: Flag, key: str, keys: Collection[str], corpus: Message | str) -> None:
    """Raise `CollexError` unless the key that an option names is among those of a corpus."""
    if not keys:
        raise CollexError("{corpus} has no metadata. Leave out {flag}.", corpus=corpus, flag=flag)
    if key not in keys:
        raise CollexError(
            "{flag}: {corpus} has no key {key!r}. {choices}",
            flag=flag,
            corpus=corpus,
            key=key,
            choices=choices(key, keys),
        )


def in_natural_order(values: Collection[str]) -> list[str]:
    """Whole numbers by their size, and then the rest."""
    return sorted(values, key=lambda name: (not name.isdigit(), len(name) * name.isdigit(), name))


def _check_known(condition: MetadataCondition, survey: MetadataSurvey, corpus: str) -> None:
    key = condition.key
    check_key(Flag("--where"), key, survey.values, corpus)
    met = {wanted for value in survey.values[key] for wanted in condition.met_by(value)}
    if unmet := [wanted for wanted in condition.wanted if wanted not in met]:
        raise CollexError(
            "{--where}: no document of {corpus} has {key}={unmet}. {choices}",
            corpus=corpus,
            key=key,
            unmet=unmet[0],
            choices=choices(unmet[0], survey.values[key]),
        )


def choices(unknown: str, known: Collection[str]) -> str:
    """The end of a message: the known keys or values, with the nearest to an unknown one."""
    names = in_natural_order(known)
    close = get_close_matches(unknown, [name for name in names[:_MOST_COMPARED] if not name.isdigit()], n=1)
    listed = some([f'"{name}"' if "," in name else name for name in names], _MOST_LISTED)
    return f"{f'Did you mean {close[0]!r}? ' if close else ''}Choose from: {listed}."
