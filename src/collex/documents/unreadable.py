"""The error for a file that holds no text."""

from __future__ import annotations

from collex.core.errors import CollexError
from collex.core.messages import Message


class Unreadable(CollexError):
    """A file that a run over a folder skips and names. `reason` is a few words, such as "a scanned PDF".

    The reason and the advice are templates for the arguments, as in a `Message`.
    """

    def __init__(
        self, path: object, reason: Message | str, /, *advice: Message | str, **arguments: object
    ) -> None:
        self.reason, self.advice = Message(reason, **arguments), Message("", *advice, **arguments)
        super().__init__("{path} is {reason}.", self.advice, path=path, reason=self.reason)

    def renamed(self, path: object) -> Unreadable:
        """The same error about a file that goes by this name."""
        return Unreadable(path, "{reason}", "{advice}", reason=self.reason, advice=self.advice)


def not_text(path: object) -> Unreadable:
    """The error for a file whose bytes are no text in any encoding."""
    return Unreadable(path, "not a text file", "If it is, name its encoding with {--encoding}.")
