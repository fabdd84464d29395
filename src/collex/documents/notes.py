"""What the user should be told about the files that were read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from collex.core.messages import Message, note, some

NO_TEXT = Message("no text")


@dataclass
class Notes:
    """What reading one file guessed, and what of it gave no text. Each is a few words."""

    guesses: list[Message] = field(default_factory=list)
    left_out: list[Message] = field(default_factory=list)


def hidden_slides(numbers: list[int]) -> list[Message]:
    """What `Notes.left_out` gains for the hidden slides with these numbers."""
    plural = "s" * (len(numbers) > 1)
    return (
        [Message("hidden slide{plural} {numbers}", plural=plural, numbers=some(list(map(str, numbers))))]
        if numbers
        else []
    )


def report_guesses(files_by_guess: Mapping[Message, list[str]]) -> None:
    """Log each guess once, with the first few of the files that it was made for."""
    for guess, names in files_by_guess.items():
        note("{names}: {guess}.", names=some(names, 3), guess=guess)


def skipped_file(name: object, reason: Message) -> Message:
    """An entry of a list of skipped files. `reason` is a few words."""
    return Message("{file} ({reason})", file=name, reason=reason)
