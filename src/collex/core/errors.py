"""The one exception that stands for a user's mistake."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

_FLAG = re.compile(r"--[a-z][a-z-]*")


class CollexError(Exception):
    """A mistake in input or options. The message names the file, the line and the next step.

    It names options by their flags, as the terminal does. In Python a note below the message gives their
    keyword arguments, and a page names its controls instead.
    """

    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments)
        self.options: dict[str, str] = {}  # the names of the options that it is about, by their flags

    def name_arguments(self, known: Mapping[str, str]) -> None:
        """Learn which of a verb's options the message is about. `known` has their names by their flags."""
        new = {
            flag: known[flag]
            for flag in _FLAG.findall(str(self))
            if flag in known and flag not in self.options
        }
        self.options |= new
        if new:
            self.add_note(f"In Python, {' and '.join(f'{flag} is {name}=' for flag, name in new.items())}.")


class MissingPipeline(CollexError):
    """Nothing can be read until the language with the code `language` has its pipeline."""

    language = ""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> CollexError:
    """The error for a name that is not among the known ones, with the nearest as a hint."""
    from difflib import get_close_matches

    choices = list(known)
    close = get_close_matches(name.lower(), choices, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return CollexError(f"There is no {kind} {name!r}.{hint} Choose from: {', '.join(choices)}.")


def missing_extra(purpose: str, extra: str) -> CollexError:
    """The error for a `purpose`, such as an option, whose optional packages are not installed."""
    return CollexError(
        f'{purpose} needs the extra "{extra}". In the collex folder, run: pip install ".[{extra}]"'
    )
