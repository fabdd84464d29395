"""An error that the user can answer by choosing options."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Self

from collex.core.errors import CollexError


class Question(CollexError):
    """collex stops where a guess would change the result.

    The message names the options, for the terminal. A page shows a button for each of the `answers`, which
    has by its label the options that it sets.
    """

    answers: Mapping[str, Mapping[str, str]] = {}

    def offering(self, answers: Mapping[str, Mapping[str, str]]) -> Self:
        """This question with these answers."""
        self.answers = answers
        return self
