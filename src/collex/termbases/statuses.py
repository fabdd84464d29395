"""The ways in which termbases say whether a term may be used."""

from __future__ import annotations

import re
from typing import get_args

from collex.core.messages import some, warn
from collex.languages import file_words
from collex.termbases.concepts import Status


class StatusReader:
    """Reads the statuses of one file, and remembers those that it does not know."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._meanings: dict[str, Status] = {
            word.replace("_", ""): status for status in get_args(Status) for word in file_words(status)
        }
        self._unknown: dict[str, None] = {}

    def status(self, written: str | None) -> Status | None:
        """What "Do not use" or TBX's "deprecatedTerm-admn-sts" means."""
        word = re.sub(r"(?:term)?(?:admnsts)?$", "", re.sub(r"[\W_]", "", (written or "").lower()))
        if written and word and word not in self._meanings:
            self._unknown[written] = None
        return self._meanings.get(word)

    @property
    def knew_all(self) -> bool:
        """Whether each status so far had a meaning."""
        return not self._unknown

    def warn_of_unknown(self) -> None:
        """Name the statuses that were passed over."""
        if self._unknown:
            warn(
                "{source}: terms with the status {unknown} count as allowed. If they are not, write "
                "`forbidden` there.",
                source=self._source,
                unknown=some(list(map(repr, self._unknown))),
            )
