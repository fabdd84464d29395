"""The error for a file that holds no text."""

from collex.core.errors import CollexError


class Unreadable(CollexError):
    """A file that a run over a folder skips and names. `reason` is a few words, such as "a scanned PDF"."""

    def __init__(self, path: object, reason: str, advice: str = "") -> None:
        super().__init__(path, reason, advice)
        self.reason = reason

    def __str__(self) -> str:
        return "{} is {}. {}".format(*self.args).strip()


def not_text(path: object) -> Unreadable:
    """The error for a file whose bytes are no text in any encoding."""
    return Unreadable(path, "not a text file", "If it is, name its encoding with --encoding.")
