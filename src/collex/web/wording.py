"""How the page words messages: with its controls for options, and without advice for a terminal."""

from __future__ import annotations

from functools import cache
from pathlib import Path, PurePath

from collex.core.errors import CollexError, system_error
from collex.core.messages import FrontEnd
from collex.web.offered import VERBS, offered


@cache
def _labels(verb: str | None) -> dict[str, str]:
    """The controls' labels by their flags. Where verbs share a flag, this verb or else the first one wins."""
    verbs = [*reversed(VERBS), *(each for each in VERBS if each == verb)]
    return {option.flag: option.label for each in verbs for option in offered(each).values() if option.label}


class PageWording(FrontEnd):
    """The browser application as a front end.

    Args:
        verb: Whose controls are meant, where several verbs have the same flag.
        folder: Paths within it are shown relative to it.
    """

    is_page = True

    def __init__(self, verb: str | None = None, folder: Path | None = None) -> None:
        self._verb = verb
        self._folders = [folder.resolve(), folder] if folder else []

    def offers(self, name: str) -> bool:
        """Only the options that have a control, and no command."""
        return name in _labels(self._verb)

    def option(self, flag: str) -> str:
        """The label of its control."""
        return f"“{_labels(self._verb).get(flag) or flag.lstrip('-').replace('-', ' ')}”"

    def command(self, line: str) -> str:
        """Only a statement keeps a command, such as the one that wrote a file."""
        return f"“{line}”"

    def path(self, path: PurePath) -> str:
        """Relative to the folder, if it lies within."""
        within = (path.relative_to(folder) for folder in self._folders if folder in path.parents)
        return str(next(within, path))

    def corpus(self, name: str, starts_sentence: bool) -> str:
        """A project has one corpus, and its folders' names would mean nothing to the user."""
        return "The corpus" if starts_sentence else "the corpus"


def as_user_error(error: Exception) -> CollexError:
    """Any failure as an error whose message a user can read."""
    if isinstance(error, CollexError):
        return error
    if isinstance(error, OSError):
        return system_error(error)
    return CollexError("collex met a fault of its own: {error!r}.", error=error)
