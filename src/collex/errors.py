"""The one exception that stands for a user's mistake."""

from __future__ import annotations

from collections.abc import Iterable


class CollexError(Exception):
    """A mistake in input or options. The message names the file, the line and the next step."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> CollexError:
    """The error for a name that is not among the known ones, with the nearest as a hint."""
    from difflib import get_close_matches

    choices = list(known)
    close = get_close_matches(name.lower(), choices, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return CollexError(f"There is no {kind} {name!r}.{hint} Choose from: {', '.join(choices)}.")


def missing_extra(purpose: str, extra: str) -> CollexError:
    return CollexError(
        f'{purpose} needs the extra "{extra}". In the collex folder, run: pip install ".[{extra}]"'
    )
