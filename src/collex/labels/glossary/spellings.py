"""Which of a term's forms are other spellings of it, and no mere inflections."""

from __future__ import annotations

import re
from unicodedata import normalize

from collex.core.keys import LIST_SEPARATOR
from collex.languages import Language
from collex.languages.rules import rules_of


def other_spellings(term: str, forms: str | None, language: Language) -> str | None:
    """For *file system*: "file-system | filesystem", but not *File System* or *file systems*."""

    def plain(text: str) -> str:
        return "".join(map(rules_of(language).plain_spelling, re.split(r"[\s-]+", text.lower())))

    def fits(form: str) -> bool:
        """A capital may lack its accent, which makes no other spelling: *Epaule* for *épaule*."""
        letters = zip(form, term, strict=False)
        as_term = "".join(
            own if new.isupper() and normalize("NFD", own)[0] == new.lower() else new for new, own in letters
        )
        is_same = len(form) == len(term) and as_term.casefold() == term.casefold()
        return plain(form) == plain(term) and form.casefold() != term.casefold() and not is_same

    variants: dict[str, str] = {}
    for form in (forms or "").split(LIST_SEPARATOR):
        if fits(form):
            variants.setdefault(form.casefold(), form.lower() if term.islower() else form)
    return LIST_SEPARATOR.join(variants.values()) or None
