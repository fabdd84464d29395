"""A headword's collocates, grouped by pattern and by the headword's place in it."""

from __future__ import annotations

import polars as pl

from collex.candidates.choice import Choice
from collex.candidates.counting import Focus, Request, count
from collex.candidates.examples import examples
from collex.candidates.occurrences import Query
from collex.candidates.search import Search, excerpt
from collex.corpus import Corpus
from collex.corpus.languages import GERMAN_LIKE
from collex.measures import add_measures, ranked
from collex.running.runner import Runner

# For each pattern, a group's title by the slot that the headword fills; None for a slot of no interest.
_GROUPS: dict[str, tuple[str | None, ...]] = {
    "adjn": ("Nouns that it modifies", "Adjectives"),
    "adverb_adjective": ("Adjectives that it modifies", "Adverbs"),
    "verb_object": ("Objects", "Verbs with it as object"),
    "subject_verb": ("Verbs with it as subject", "Subjects"),
    "verb_particle": ("Particles", "Verbs with it as particle"),
    "pnv": ("Nouns and verbs", "In a prepositional phrase with a verb", "Prepositional phrases"),
    "noun_prep_noun": ("Before a prepositional phrase", None, "After a noun and a preposition"),
    "noun_noun": ("Before another noun", "After another noun"),
    "window": ("Words nearby", None),
}
# The headword against the other two words, wherever it stands.
_MARGINALS_OF_TRIPLES = {
    "w1": {"f1": "first_word_f", "f2": "last_words_f"},
    "w2": {"f1": "second_word_f", "f2": "outer_words_f"},
    "w3": {},
}
_MINOR_SHARE = 0.01
_WORDS = r"^w\d$"
_COLUMNS = ("group", "pattern", "collocate", "candidate", "form", "f", "f1", "f2", "N", "docs", "log_dice")


def _queries(corpus: Corpus, headword: str) -> list[Query]:
    if not corpus.tagged:
        return [Choice("window", node=headword).query(corpus)]
    return [Choice(name).query(corpus) for name in _GROUPS if name != "window"]


def _groups(rows: pl.DataFrame, query: Query, headword: str, top: int) -> pl.DataFrame:
    titles = _GROUPS[query.name]
    if query.name == "verb_object" and query.lang in GERMAN_LIKE:
        titles = titles[::-1]
    slots = [f"w{slot}" for slot in range(1, len(titles) + 1)]
    groups = []
    for slot, title in zip(slots, titles, strict=True):
        if title:
            own = rows.filter(pl.col(slot) == headword).with_columns(
                **_MARGINALS_OF_TRIPLES[slot] if len(slots) == 3 else {},
                group=pl.lit(title),
                pattern=pl.lit(query.name),
                collocate=pl.concat_str([other for other in slots if other != slot], separator=" "),
            )
            groups.append(ranked(add_measures(own, ["log_dice"]), "log_dice").head(top).select(_COLUMNS))
    return pl.concat(groups)


def _rows(
    corpus: Corpus, near: Corpus, headword: str, min_freq: int, runner: Runner
) -> list[tuple[Query, pl.DataFrame]]:
    """The sentences `near` the headword give its rows. Only their sums need the whole corpus."""
    focus = Focus(pl.Series([headword]), in_every_slot=False)
    requests = [
        Request(query, min_freq, focus=focus, with_sums=False) for query in _queries(corpus, headword)
    ]
    found = zip(requests, count(near, requests, runner), strict=True)
    forms = [
        (request.query, counts.rows.select(_WORDS, "form")) for request, counts in found if len(counts.rows)
    ]
    sums = frozenset(name for each in _MARGINALS_OF_TRIPLES.values() for name in each.values())
    requests = [
        Request(query, min_freq, sums if query.lengths == (3,) else frozenset(), focus, with_spellings=False)
        for query, _ in forms
    ]
    return [
        (query, counts.rows.drop("form").join(own, on=own.columns[:-1]))
        for (query, own), counts in zip(forms, count(corpus, requests, runner) if forms else [], strict=True)
    ]


def collocates(corpus: Corpus, headword: str, min_freq: int, top: int, runner: Runner) -> pl.DataFrame:
    """The best rows of each group by logDice, each with an example."""
    near = excerpt(corpus, headword.split(), runner, corpus.parsed)
    found = _rows(corpus, near, headword, min_freq, runner)
    if not found:
        return pl.DataFrame()
    groups = [_groups(rows, query, headword, top) for query, rows in found]
    searches = [Search(query, rows["candidate"]) for (query, _), rows in zip(found, groups, strict=True)]
    shown = (
        rows.join(each, on="candidate", how="left", maintain_order="left")
        for rows, each in zip(groups, examples(near, searches, runner, 1), strict=True)
    )
    # A rare use of the word, which is often a tagger's mistake, comes last.
    minor = pl.col("f").sum().over("group") < _MINOR_SHARE * pl.col("f").sum()
    return pl.concat(shown).rename({"examples": "example"}).sort(minor, maintain_order=True)
