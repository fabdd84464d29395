"""OmegaT's glossary, in and out: a term, its translation and a comment, with tabs between and no header.

OmegaT finds only what stands in the first column, so each term of a concept has a line. The comment says the
rest.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from collex.keys import LIST_SEPARATOR
from collex.tables.concepts import Concept, Term
from collex.tables.statuses import StatusReader

SUFFIXES = (".txt", ".tab", ".utf8")
_OF_A_CONCEPT = {"Definition": "definition", "Context": "context", "Source": "context_source", "Note": "note"}
_OF_A_SYNONYM = {"Variant of": "variant", "Abbreviation of": "abbreviation", "Full form of": "fullForm"}
_TITLES = "|".join(["Status", "Word class", *_OF_A_CONCEPT, *_OF_A_SYNONYM])
_FIELD_START = re.compile(rf"(?:^|{re.escape(LIST_SEPARATOR)})({_TITLES}): ")


def _cell(text: str) -> str:
    return " ".join(text.split())


def _comment(fields: dict[str, str | None]) -> str:
    # Within a text, the same signs must not start a field.
    texts = {title: _cell(text) for title, text in fields.items() if text}
    safe = {title: re.sub(rf" \|(?= (?:{_TITLES}): )", " /", text) for title, text in texts.items()}
    return LIST_SEPARATOR.join(f"{title}: {text}" for title, text in safe.items())


def omegat_lines(concept: Concept, lang: str) -> Iterator[str]:
    """The lines for a concept whose terms in the language with the tag `lang` are the source terms."""
    main, *synonyms = (term for term in concept.terms if term.language == lang)
    translation = next((term.text for term in concept.terms if term.language != lang), "")
    titles = {kind: title for title, kind in _OF_A_SYNONYM.items()}
    about_concept = {title: getattr(concept, name) for title, name in _OF_A_CONCEPT.items()}
    for term in (main, *synonyms):
        about = about_concept if term is main else {titles[term.type or "variant"]: main.text}
        comment = _comment({"Status": term.status, "Word class": term.word_class} | about)
        # A line that starts with # would be passed over.
        yield f"{' ' * term.text.startswith('#')}{_cell(term.text)}\t{_cell(translation)}\t{comment}\n"


def _fields(comment: str) -> dict[str, str]:
    free, *titled = _FIELD_START.split(comment)
    return {"Note": free} | dict(zip(titled[::2], titled[1::2], strict=True))


def omegat_concepts(
    lines: Iterable[str], lang: str, target_lang: str, statuses: StatusReader
) -> list[Concept]:
    """A concept for each line, but for those whose comment makes them a synonym of the one above."""
    concepts: list[Concept] = []
    for line in lines:
        text, translation, comment, *_ = [*map(_cell, line.split("\t")), "", ""]
        if line.startswith("#") or not text:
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
            pair = (term, replace(term, text=translation, language=target_lang))
            texts = {name: fields.get(title) or None for title, name in _OF_A_CONCEPT.items()}
            concepts.append(Concept(pair if translation else pair[:1], **texts))
    return concepts
