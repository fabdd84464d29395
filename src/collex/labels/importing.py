"""Bringing other stores and label sheets into a store. Doing it twice changes nothing."""

from __future__ import annotations

import json
from collections import defaultdict

import polars as pl

from collex.core.keys import LIST_SEPARATOR, normalised
from collex.core.messages import counted, some, warn
from collex.labels.matching import with_rows
from collex.labels.sets import as_judgements, with_corrections
from collex.labels.store import (
    LABELS,
    TRANSLATION,
    Example,
    Judgement,
    Store,
    current_frame,
    judgements_in,
    new_id,
)
from collex.labels.votes import merged_fields
from collex.tables import LabelSet

_CONTENT = ("decision", "form", "note", "fields", "shown")


def _warn(keys: list[str], what: str) -> None:
    if keys:
        warn(
            "{what}: {candidates} ({keys}).",
            what=what,
            candidates=counted(len(keys), "candidate"),
            keys=some(sorted(keys)),
        )


def merge_store(store: Store, other: Store) -> int:
    """Take in another store's history. Returns how many judgements were new."""
    if other.path.samefile(store.path):
        return 0
    before = store.forks()
    added = store.merge(other)
    _warn(
        [f"{candidate} by {annotator}" for annotator, candidate in store.forks() - before],
        f"{other.path} has the opposite label under the same name. The later one counts, and both stay in "
        "the history",
    )
    return added


def _under_stored_keys(sheet: pl.DataFrame, current: pl.DataFrame) -> pl.DataFrame:
    """A sheet's labels, each under the key that its annotator has judged that term by, if there is one."""
    candidate = pl.col("candidate")
    # An acronym's key has capitals where the sheet has the ordinary word too.
    is_acronym = candidate.str.contains(r"\p{Lu}{2}") & ~candidate.str.contains(" ")
    key = (
        pl.when(is_acronym & (candidate == pl.col("shown"))).then(candidate).otherwise(normalised(candidate))
    )
    sheet = sheet.with_columns(candidate=key).sort(
        "label", descending=True, nulls_last=True, maintain_order=True
    )
    sheet = sheet.unique("candidate", keep="first", maintain_order=True)
    both = with_rows(pl.concat([current, sheet]), None)
    stored, sheet = both.filter(pl.col("id") != ""), both.filter(pl.col("id") == "")
    sheet = with_corrections(sheet, stored.filter(pl.col("table_row").is_not_null()))
    own = stored.filter(pl.col("annotator").is_in(sheet["annotator"].implode()))
    sheet = sheet.join(
        own.select("key", judged="candidate").unique("key", keep="last"),
        on="key",
        how="left",
        maintain_order="left",
    )
    # Rows that a sheet keeps apart stay apart.
    alone = (pl.len().over("key") == 1) & ~candidate.is_in(own["candidate"].implode())
    return sheet.with_columns(candidate=pl.coalesce(pl.when(alone).then("judged"), candidate))


def _note(new: Judgement, history: list[Judgement]) -> str:
    """A sheet's note replaces an imported one, and joins one that the page has saved."""
    if not new.note:
        return history[-1].note
    last_on_page = max((at for at, each in enumerate(history) if not each.source), default=None)
    if last_on_page is None:
        return new.note
    on_page = history[last_on_page].note
    seen = any(f" | {new.note} | " in f" | {each.note} | " for each in history[: last_on_page + 1])
    return on_page if seen else LIST_SEPARATOR.join(filter(None, (on_page, new.note)))


def _updated(new: Judgement, history: list[Judgement]) -> Judgement:
    """The latest judgement with what a sheet adds. An empty cell removes nothing."""
    old = history[-1]
    on_page = next((each for each in reversed(history) if not each.source), None)
    stays = new.decision == "open" or (on_page is not None and on_page.decision in LABELS)
    is_overruled = stays and {old.decision, new.decision} == set(LABELS)
    form_stays = on_page is not None and (
        on_page.form or is_overruled or any(each.form == new.form for each in history)
    )
    # A form that was accepted changes only by a correction.
    seen = old if old.shown and (old.decision in LABELS or not new.shown) else new
    form = old.form if form_stays else new.form or old.form
    if new.shown and not (new.form or on_page):
        if new.shown == seen.shown:  # the correction was taken back
            form = ""
        elif not new.table_row and new.source == old.source:  # the same sheet, edited since
            form = new.shown
    fields = [old.fields, new.fields]
    if on_page is not None and on_page.translation is not None:
        fields.append(json.dumps({TRANSLATION: on_page.translation}))
    return new._replace(
        decision=old.decision if stays else new.decision,
        drawn=old.drawn if stays else new.drawn,
        form=form,
        note=_note(new, history),
        fields=merged_fields(fields),
        shown=seen.shown,
        table_row=seen.table_row,
        replaces=old.id,
    )


def import_labels(store: Store, labels: LabelSet, source: str) -> int:
    """An import replaces earlier imports, but never what was decided or typed on the page.

    Returns how many judgements it added.
    """
    # A sample of the best-ranked rows came from the top of a list too.
    drawn = "list" if labels.biased or (labels.design or {}).get("top") else "import"
    changed: list[str] = []
    kept: list[str] = []
    forms_kept, forms_changed, translations_kept, added = [], [], [], 0
    with store.transaction():
        everything, histories = store.since()[0], defaultdict(list)
        for each in everything:
            if each.annotator == labels.annotator:
                histories[each.candidate].append(each)
        sheet = _under_stored_keys(as_judgements(labels, source), current_frame(everything))
        for row in judgements_in(sheet):
            new = row._replace(id=new_id(), drawn=drawn)
            if history := histories[new.candidate]:
                old, new = history[-1], _updated(new, history)
                if {old.decision, row.decision} == set(LABELS):
                    (changed if new.decision == row.decision else kept).append(new.candidate)
                if row.form and row.form != new.form:
                    forms_kept.append(row.form)
                if row.translation and row.translation != new.translation:
                    translations_kept.append(row.translation)
                if old.form and old.form != new.form:
                    forms_changed.append(old.form)
                if all(getattr(old, name) == getattr(new, name) for name in _CONTENT):
                    continue
            store.record(new)
            added += 1
        store.add_examples(examples_in(labels))
    name = labels.annotator
    _warn(changed, f"{source} changes labels that were imported for {name} before")
    _warn(forms_changed, f"{source} replaces corrections that were imported for {name} before")
    _warn(kept, f"{source} contradicts what {name} decided on the review page, which stays")
    _warn(forms_kept, f"{source} has another form than {name} saved on the review page, which stays")
    _warn(translations_kept, f"{source} has another translation than {name} saved on the page, which stays")
    return added


def examples_in(labels: LabelSet) -> dict[str, Example]:
    """The examples that a sheet has for its accepted terms."""
    if labels.details is None or "example" not in labels.details.columns:
        return {}
    rows = labels.details.filter("label").select(normalised(pl.col("candidate")), "example").drop_nulls()
    return {key: Example(text) for key, text in rows.iter_rows()}
