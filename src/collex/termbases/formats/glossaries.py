"""The rows of collex's own glossaries as concepts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from collex.core.keys import LIST_SEPARATOR
from collex.files.sheets.grid import Cells, Grid
from collex.termbases.concepts import Concept, Languages, Term
from collex.termbases.statuses import StatusReader


def is_glossary(header: Cells) -> bool:
    """Whether a row has the headings that `collex export` writes."""
    return {"term", "forms", "candidate"} <= {cell.strip().lower() for cell in header}


def glossary_concept(row: Mapping[str, Any], languages: Languages, statuses: StatusReader) -> Concept:
    """One row as a concept, with its `term` first. The `languages` serve where the row names none."""
    lang, target_lang = languages.or_recorded(row)
    status, word_class = statuses.status(row.get("status")), row.get("word_class")
    of_others = "admitted" if status == "preferred" else status  # a language has one preferred term
    others = dict.fromkeys((row.get("other_spellings") or "").split(LIST_SEPARATOR), "variant")
    others |= {row.get("abbreviation"): "abbreviation", row.get("stands_for"): "fullForm"}
    others.pop(row["term"], None)
    terms = [
        Term(row["term"], lang, status, None, word_class),
        *(Term(text, lang, of_others, kind, word_class) for text, kind in others.items()),
        Term(row.get("translation") or "", target_lang, status),
    ]
    return Concept(
        tuple(term for term in terms if term.text),
        definition=row.get("definition"),
        context=row.get("example"),
        context_source=row.get("example_source"),
        note=row.get("note"),
        definition_source=row.get("definition_source"),
        candidate=row["candidate"] if row["term"] else None,
    )


def glossary_concepts(rows: Grid, languages: Languages) -> tuple[Concept, ...]:
    """The concepts in rows of text whose columns are named by a glossary's header."""
    statuses, names = StatusReader(rows.source), [name.lower() for name in rows.frame.columns]
    named = (dict(zip(names, cells, strict=True)) for cells in rows.frame.iter_rows())
    concepts = [glossary_concept(row, languages, statuses) for row in named]
    statuses.warn_of_unknown()
    return tuple(concept for concept in concepts if concept.terms)
