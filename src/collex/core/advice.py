"""Advice that several packages give, and that differs between the terminal and the page."""

from collections.abc import Iterable

from collex.core.messages import Message, either

INDEX_AGAIN = either(terminal="Run {collex index} again", page="Press “Update” under “Documents”")
ANOTHER_NAME = either(terminal="Choose another name, or add {--overwrite}.", page="Choose another name.")
REPEAT_FOR_MORE = either(terminal="Repeat for more", page="Put ; between several")


def one_of(names: Iterable[str]) -> Message:
    """The start of an option's help: its usual values, which the page's control lists itself."""
    return either(terminal="{names}", page="One of the list", names=", ".join(names))
