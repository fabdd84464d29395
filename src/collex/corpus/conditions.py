"""The conditions of `--where`: how they are written, and which values meet them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

from collex.core.errors import CollexError
from collex.documents.document import FOLDER, metadata_key, tidied

Where = str | Iterable[str] | Mapping[str, Any]

# A comma before a space belongs to the value, as in "Aston, Louise". So does one after a backslash.
_BETWEEN_VALUES = re.compile(r"(?<!\\),(?! )")
_NUMBER = r"-?[0-9]{1,15}(?:\.[0-9]+)?"
_RANGE = re.compile(rf"({_NUMBER}) ?[-–] ?({_NUMBER})")
_DATE = re.compile(r"([0-9]{4})-(?:0[1-9]|1[0-2])(?:-[0-3][0-9]|$)")
_WHOLE_NUMBER = re.compile(r"(-?[0-9]+)\.0+")


def written_conditions(where: Where) -> tuple[str, ...]:
    """Conditions as they are typed and recorded, from one, a list of them, or a dict of values by key."""
    if isinstance(where, Mapping):
        where = [f"{key}={_written_values(values)}" for key, values in where.items()]
    written = (
        tuple(map(str, where))
        if isinstance(where, Iterable) and not isinstance(where, str)
        else (str(where),)
    )
    for each in written:
        Condition.of(each)
    return written


def _written_values(values: Any) -> str:
    if isinstance(values, range) and values and values.step == 1:
        return f"{values[0]}-{values[-1]}"
    if isinstance(values, str) or not isinstance(values, Iterable):
        return str(values)
    written = (_BETWEEN_VALUES.sub(r"\\,", str(value).strip()) for value in values)
    return ",".join(sorted(written) if isinstance(values, set | frozenset) else written)


def _compared(value: str) -> str:
    """Letter case does not count, nor the ".0" that pandas gives years in a column with gaps."""
    whole = _WHOLE_NUMBER.fullmatch(value)
    return whole[1] if whole else value.lower()


@dataclass(frozen=True)
class Condition:
    """A document meets it if, for `key`, it has one of the `wanted` values or a number in such a range."""

    key: str
    wanted: tuple[str, ...]

    @classmethod
    def of(cls, written: str) -> Condition:
        """From `genre=news`, `genre=news,fiction` or `year=1990-1999`."""
        key, _, values = written.partition("=")
        key = metadata_key(key)
        wanted = [tidied(value.replace("\\,", ",")) for value in _BETWEEN_VALUES.split(values)]
        if not key or not all(wanted):
            raise CollexError(
                "{--where:{written!r}} needs a key and a value, as in genre=news, genre=news,fiction or "
                "year=1990-1999.",
                written=written,
            )
        if key == FOLDER:
            wanted = [value.replace("\\", "/").removeprefix("./").rstrip("/") for value in wanted]
        return cls(key, tuple(map(_compared, wanted)))

    def met_by(self, value: str) -> set[str]:
        """Those of the wanted values and ranges that a document's value meets."""
        spellings = [value]
        if self.key == FOLDER:  # a document is also in the folders around its own
            names = value.split("/")
            spellings = [
                "/".join(names[start:stop]) for start, stop in combinations(range(len(names) + 1), 2)
            ]
        met = self._values.intersection(map(_compared, spellings))
        if date := _DATE.match(value):  # which is in its year
            spellings.append(date[1])
            met |= self._values & {date[1]}
        numbers = [float(each) for each in spellings if self._ranges and re.fullmatch(_NUMBER, each)]
        return met | {each for each, low, high in self._ranges for number in numbers if low <= number <= high}

    @cached_property
    def _values(self) -> set[str]:
        return set(self.wanted)

    @cached_property
    def _ranges(self) -> list[tuple[str, float, float]]:
        ranges = filter(None, map(_RANGE.fullmatch, self.wanted))
        return [(found[0], float(found[1]), float(found[2])) for found in ranges]
