"""What a termbase holds, whatever its format: concepts, each with its terms in any languages."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal, NamedTuple

from collex.core.errors import CollexError
from collex.core.messages import some
from collex.languages import Language, language_named

Status = Literal["preferred", "admitted", "forbidden", "unvetted"]
ANY_LANGUAGE = ""  # of the terms of a list that names none
UNKNOWN_LANGUAGE = "und"


class Languages(NamedTuple):
    """The tags for terms and for their translations, where a file names none."""

    source: str = ANY_LANGUAGE
    target: str = UNKNOWN_LANGUAGE

    def or_recorded(self, settings: Mapping[str, Any]) -> Languages:
        """Those that a table's settings record, and else these."""
        return Languages(
            settings.get("lang_tag") or settings.get("lang") or self.source,
            settings.get("target_lang_tag") or settings.get("target_lang") or self.target,
        )


@dataclass(frozen=True)
class Term:
    """One name of a concept."""

    text: str
    language: str = ANY_LANGUAGE  # a tag such as de or de-AT
    status: Status | None = None
    type: str | None = None  # as in TBX: abbreviation, acronym, shortForm, fullForm or variant
    word_class: str | None = None

    @property
    def is_forbidden(self) -> bool:
        """Whether the termbase says not to use it."""
        return self.status == "forbidden"

    def is_in(self, language: Language | str) -> bool:
        """Whether it belongs to this language, in any region. A term that names none belongs to each."""
        code = _code_of(language) if isinstance(language, str) else language.code
        return self.language == ANY_LANGUAGE or _code_of(self.language) == code


@cache
def _code_of(tag: str) -> str | None:
    try:
        return language_named(tag).code
    except CollexError:  # a termbase may have a language of its own making
        return tag


@dataclass(frozen=True)
class Concept:
    """An entry of a termbase: terms that mean the same."""

    terms: tuple[Term, ...]
    definition: str | None = None
    context: str | None = None
    context_source: str | None = None
    note: str | None = None
    definition_source: str | None = None
    candidate: str | None = field(default=None, compare=False)  # in our own glossaries, the first term's key

    def terms_in(self, language: Language | str) -> list[Term]:
        """Its terms in one language, forbidden ones too.

        Where a tag such as pt-BR is given and the concept has terms with just that tag, those of other
        regions are left out.
        """
        terms = [term for term in self.terms if term.is_in(language)]
        tag = language.lower() if isinstance(language, str) and "-" in language else None
        if any(term.language.lower() == tag for term in terms):
            return [term for term in terms if term.language.lower() == tag or "-" not in term.language]
        return terms


@dataclass(frozen=True)
class Termbase:
    """The concepts of a file. Messages call it `source`."""

    source: str
    concepts: tuple[Concept, ...]
    verdicts: tuple[str, ...] = ()  # the headings of columns that say yes or no to its rows, as labels do

    @property
    def languages(self) -> list[str]:
        """The tags of the languages that it names, in the order of the file."""
        tags = dict.fromkeys(term.language for concept in self.concepts for term in concept.terms)
        return [tag for tag in tags if tag not in (ANY_LANGUAGE, UNKNOWN_LANGUAGE)]

    def terms_in(self, language: Language | str) -> list[Term]:
        """All terms in one language, forbidden ones too. Raises a `CollexError` if there is none."""
        terms = [term for concept in self.concepts for term in concept.terms_in(language)]
        if terms:
            return terms
        if not self.concepts:
            raise CollexError("{source} has no terms. Check that it is the right file.", source=self.source)
        name = (language_named(language) if isinstance(language, str) else language).name
        raise CollexError(
            "{source} has no terms in {name}. Its languages are: {languages}.",
            "Check that it is the right file, and that {--lang} is right.",
            source=self.source,
            name=name,
            languages=some(self.languages, 30) or "unnamed",
        )
