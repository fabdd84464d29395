"""What a decision is about: a term with an id, and the keys and spellings under which it was seen."""

from __future__ import annotations

import hashlib
from typing import NamedTuple


def term_id(*parts: str | None) -> str:
    """An id made of how a term was first seen: its language, key and form.

    So stores that judged the same row agree on its id, and a key that means another term there gets another.
    """
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


class JudgedTerm(NamedTuple):
    """A term of a label store. Its keys and spellings only ever grow."""

    id: str
    keys: tuple[str, ...]  # of the rows that it has been, oldest first
    spellings: tuple[str, ...]  # the first is its usual form
    lang: str | None = None
    pattern: str | None = None
    seen_in: str | None = None  # the same for the rows of one table. None if it was only ever typed
    word_class: str | None = None  # as in TBX, such as "noun"
    has_old_key: bool = False  # it was migrated with little but a key, and has found no row since

    @property
    def form(self) -> str:
        """The text to show where no table has the term."""
        return (*self.spellings, *self.keys)[0]

    def merged_with(self, other: JudgedTerm) -> JudgedTerm:
        """This term, with the other's keys and spellings too. A row's spellings come before typed ones."""
        first, second = (other, self) if other.seen_in and not self.seen_in else (self, other)
        return first._replace(
            id=self.id,
            keys=tuple(dict.fromkeys(self.keys + other.keys)),
            spellings=tuple(dict.fromkeys(first.spellings + second.spellings)),
            word_class=first.word_class or second.word_class,
        )
