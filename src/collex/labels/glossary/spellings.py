"""Which of a term's forms are other spellings of it, and no mere inflections."""

from __future__ import annotations

from unicodedata import normalize

from collex.core.keys import LIST_SEPARATOR
from collex.languages import Language
from collex.languages.same_term import plain_spelling


def other_spellings(term: str, forms: str | None, language: Language) -> str | None:
    """For *file system*: "file-system | filesystem", but not *File System* or *file systems*."""

    def fits(form: str) -> bool:
        """A capital may lack its accent, which makes no other spelling: *Epaule* for *épaule*."""
        letters = zip(form, term, strict=False)
        as_term = "".join(
            own if new.isupper() and normalize("NFD", own)[0] == new.lower() else new for new, own in letters
        )
        is_same = len(form) == len(term) and as_term.casefold() == term.casefold()
        is_variant = plain_spelling(form, language) == plain_spelling(term, language)
        return is_variant and form.casefold() != term.casefold() and not is_same

    variants: dict[str, str] = {}
    for form in (forms or "").split(LIST_SEPARATOR):
        if fits(form):
            variants.setdefault(form.casefold(), form.lower() if term.islower() else form)
    return LIST_SEPARATOR.join(variants.values()) or None
