"""What the user should be told about the files that were read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from collex.core.messages import log, some

NO_TEXT = "no text"


@dataclass
class Notes:
    """What reading one file guessed, and what of it gave no text. Each is a few words."""

    guesses: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def hidden_slides(numbers: list[int]) -> list[str]:
    """What `Notes.left_out` gains for the hidden slides with these numbers."""
    return [f"hidden slide{'s' * (len(numbers) > 1)} {some(list(map(str, numbers)))}"] if numbers else []


def report_guesses(files_by_guess: Mapping[str, list[str]]) -> None:
    """Log each guess once, with the first few of the files that it was made for."""
    for guess, names in files_by_guess.items():
        log.info(f"{some(names, 3)}: {guess}.")
