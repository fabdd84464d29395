"""What the page shows of one candidate."""

from __future__ import annotations

import json
import math
from typing import Any

from collex.labels.records import LABELS, TRANSLATION, Judgement
from collex.web.judging.listing import ListedTexts

Json = dict[str, Any]

_TEXT_COLUMNS = ("form", "variants", "supplements", "abbreviation", "stands_for", "definition", "examples")
_TRANSLATION_COLUMNS = (TRANSLATION, "translations", "known_translation")
_OTHER_CLASSES = {"ADJ": "adjective", "VERB": "verb"}


def for_page(judgement: Judgement) -> Json:
    """A judgement as JSON values."""
    fields = json.loads(judgement.fields)
    translation = fields.pop(TRANSLATION, None)
    return judgement._asdict() | {"fields": fields, TRANSLATION: translation}


def texts_in_list(judgement: Judgement | None, in_table: ListedTexts) -> ListedTexts:
    """What the list shows. A form or translation that was decided on stays, whatever the table has."""
    if judgement is None:
        return in_table
    form = judgement.form or (judgement.decision in LABELS and judgement.shown) or in_table.candidate
    translation = judgement.translation
    return ListedTexts(form, in_table.translation if translation is None else translation, judgement.note)


def facts_in(cells: Json) -> Json:
    """What a card shows of a row even in a blind sample."""
    texts = (name for name in (*_TEXT_COLUMNS, *_TRANSLATION_COLUMNS) if cells.get(name) is not None)
    facts: Json = {name: str(cells[name]) for name in texts}
    if isinstance(certainty := cells.get("certainty"), int | float) and 0 <= certainty <= 1:
        facts["certainty"] = certainty
    if cells.get("known") is True:
        facts["known"] = True
    if cells.get("is_name") is True or cells.get("pos") in _OTHER_CLASSES:
        facts["kind"] = _OTHER_CLASSES.get(cells.get("pos", ""), "name")
    return facts


def numbers_in(cells: Json, columns: list[str]) -> Json:
    """Those of these cells that JSON can hold."""
    return {name: cells[name] for name in columns if cells[name] is not None and math.isfinite(cells[name])}
