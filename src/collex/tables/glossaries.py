"""The rows of collex's own glossaries as concepts."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from collex.keys import LIST_SEPARATOR
from collex.tables.concepts import Concept, Term
from collex.tables.statuses import StatusReader


def is_glossary(headings: Collection[str | None]) -> bool:
    """Whether these are the columns that `collex export` writes."""
    return all(name in headings for name in ("term", "forms", "candidate"))


def glossary_concept(row: Mapping[str, Any], lang: str, target_lang: str, statuses: StatusReader) -> Concept:
    """One row as a concept. The languages serve where the row names none."""
    lang, target_lang = row.get("lang") or lang, row.get("target_lang") or target_lang
    status, word_class = statuses.status(row.get("status")), row.get("word_class")
    # Only one term of a language is the preferred one.
    of_others = "admitted" if status == "preferred" else status
    others = dict.fromkeys((row.get("other_spellings") or "").split(LIST_SEPARATOR), "variant")
    others |= {row.get("abbreviation"): "abbreviation", row.get("stands_for"): "fullForm"}
    terms = [
        Term(row["term"], lang, status, None, word_class),
        *(
            Term(text, lang, of_others, kind, word_class)
            for text, kind in others.items()
            if text != row["term"]
        ),
        Term(row.get("translation") or "", target_lang, status, None, word_class),
    ]
    return Concept(
        tuple(term for term in terms if term.text),
        definition=row.get("definition"),
        context=row.get("example"),
        context_source=row.get("example_source"),
        note=row.get("note"),
    )
