"""OmegaT's glossary, in and out: a term, its translation and a comment, with tabs between and no header.

OmegaT finds only what stands in the first column, so each term of a concept has a line. The comment says the
rest.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace

from collex.core.keys import LIST_SEPARATOR
from collex.files.sheets.grid import Cells
from collex.termbases.concepts import Concept, Languages, Term
from collex.termbases.statuses import StatusReader

_OF_A_CONCEPT = {
    "Definition": "definition",
    "Defined in": "definition_source",
    "Context": "context",
    "Source": "context_source",
    "Note": "note",
}
_OF_A_SYNONYM = {"Variant of": "variant", "Abbreviation of": "abbreviation", "Full form of": "fullForm"}
_TITLES = "|".join(["Status", "Word class", *_OF_A_CONCEPT, *_OF_A_SYNONYM])
_FIELD_START = re.compile(rf"(?:^|{re.escape(LIST_SEPARATOR)})({_TITLES}): ")


def _cell(text: str | None) -> str:
    return unicodedata.normalize("NFC", " ".join((text or "").split()))


def _comment(fields: dict[str, str | None]) -> str:
    # Within a text, the same signs must not start a field.
    texts = {title: _cell(text) for title, text in fields.items() if text}
    safe = {title: re.sub(rf" \|(?= (?:{_TITLES}): )", " /", text) for title, text in texts.items()}
    return LIST_SEPARATOR.join(f"{title}: {text}" for title, text in safe.items())


def is_own_omegat(text: str) -> bool:
    """Whether collex wrote this text, whose comments then start with a status."""
    return re.search(r"(?m)^[^\t\n]+\t[^\t\n]*\tStatus: \w+(?: \| |$)", text[:2000]) is not None


def omegat_lines(concept: Concept) -> Iterator[str]:
    """The lines for a concept. Its first term is the source term, and the last may be a translation."""
    main, *synonyms = concept.terms
    translation = synonyms.pop().text if synonyms and synonyms[-1].type is None else ""
    titles = {kind: title for title, kind in _OF_A_SYNONYM.items()}
    about_concept = {title: getattr(concept, name) for title, name in _OF_A_CONCEPT.items()}
    for term in (main, *synonyms):
        about = about_concept if term is main else {titles[term.type or "variant"]: main.text}
        comment = _comment({"Status": term.status, "Word class": term.word_class} | about)
        # A line that starts with # would be passed over.
        yield f"{' ' * term.text.startswith('#')}{_cell(term.text)}\t{_cell(translation)}\t{comment}\n"


def _fields(comment: str) -> dict[str, str]:
    """The texts of a comment by their titles. One without a title is a note."""
    free, *titled = _FIELD_START.split(comment)
    return {"Note": free} | dict(zip(titled[::2], titled[1::2], strict=True))


def omegat_concepts(lines: Iterable[Cells], languages: Languages, source: str) -> tuple[Concept, ...]:
    """A concept for each line, but for those whose comment makes them a synonym of the one above."""
    (lang, target_lang), statuses = languages, StatusReader(source)
    concepts: list[Concept] = []
    for line in lines:
        text, translation, comment, *_ = [*map(_cell, line), "", ""]
        if line[0].startswith("#") or not text:
            continue
        fields = _fields(comment)
        term = Term(text, lang, statuses.status(fields.get("Status")), None, fields.get("Word class"))
        above = concepts[-1].terms if concepts else ()
        kinds = [
            kind for title, kind in _OF_A_SYNONYM.items() if above and fields.get(title) == above[0].text
        ]
        if kinds:
            terms = sorted((*above, replace(term, type=kinds[0])), key=lambda each: each.language != lang)
            concepts[-1] = replace(concepts[-1], terms=tuple(terms))
        else:
            pair = (term, Term(translation, target_lang, term.status))
            texts = {name: fields.get(title) or None for title, name in _OF_A_CONCEPT.items()}
            concepts.append(Concept(pair if translation else pair[:1], **texts))
    statuses.warn_of_unknown()
    return tuple(concepts)
