"""Which of a term's forms are other spellings of it, and no mere inflections."""

from __future__ import annotations

import re

from collex.keys import LIST_SEPARATOR
from collex.languages import Language
from collex.languages.rules import rules_of


def other_spellings(term: str, forms: str | None, language: Language) -> str | None:
    """For *file system*: "file-system | filesystem", but not *File System* or *file systems*."""

    def plain(text: str) -> str:
        return "".join(map(rules_of(language).plain_spelling, re.split(r"[\s-]+", text.lower())))

    variants: dict[str, str] = {}
    for form in (forms or "").split(LIST_SEPARATOR):
        if plain(form) == plain(term) and form.casefold() != term.casefold():
            variants.setdefault(form.casefold(), form.lower() if term.islower() else form)
    return LIST_SEPARATOR.join(variants.values()) or None
