"""One decision for many rows, and taking it back."""

from __future__ import annotations

import json
from collections.abc import Iterable

from collex.labels.ledger import Ledger
from collex.labels.store import TRANSLATION, Judgement


def decided_together(
    id: str, annotator: str, decision: str, translations: dict[str, str | None], ledger: Ledger
) -> list[Judgement]:
    """A judgement for each key of `translations`.

    Accepting keeps the one that the table has, if it has any.
    """
    judgements = []
    for number, (key, translation) in enumerate(translations.items()):
        judgement = Judgement(f"{id}/{number}", annotator, key, decision, "list")
        if before := ledger.of(key):
            judgement = judgement._replace(form=before.form, note=before.note, replaces=before.id)
        if (
            decision == "accepted"
            and translation is not None
            and not (before and before.translation is not None)
        ):
            judgement = judgement._replace(fields=json.dumps({TRANSLATION: translation}))
        judgements.append(judgement)
    return judgements


def taken_back(id: str, votes: Iterable[Judgement], ledger: Ledger) -> list[Judgement]:
    """The judgements that reopen the rows of that decision. A row that was changed since stays as it is."""
    undoing = []
    for vote in (each for each in votes if each.id.startswith(f"{id}/")):
        earlier = ledger.history(vote.candidate)[:-1] if vote.replaces else []
        fields = json.dumps({TRANSLATION: earlier[-1].translation if earlier else None})
        reopened = vote._replace(decision="open", fields=fields, time="", form_since="")
        undoing.append(reopened._replace(id=f"undo/{vote.id}", replaces=vote.id, undoes=vote.id))
    return undoing
