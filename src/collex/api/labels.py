"""Labels from any source."""

from __future__ import annotations

from typing import Any

from collex.tables import LabelSet, read_labels


def label_sets(source: Any, *, encoding: str | None = None) -> list[LabelSet]:
    """One set for each annotator, from a label file, sheet, frame or dict, or from a list of those."""
    if isinstance(source, list | tuple):
        return [found for each in source for found in label_sets(each, encoding=encoding)]
    return [source] if isinstance(source, LabelSet) else read_labels(source, encoding=encoding)
