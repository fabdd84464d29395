"""A headword's collocates, grouped by pattern and by the headword's place in it."""

from __future__ import annotations

import polars as pl

from collex.candidates.counting import Focus, Request, count
from collex.candidates.examples import examples
from collex.candidates.occurrences import Query
from collex.candidates.patterns import Choice
from collex.candidates.search import Search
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


def collocates(corpus: Corpus, headword: str, min_freq: int, top: int, runner: Runner) -> pl.DataFrame:
    """The best rows of each group by logDice, each with an example."""
    queries = _queries(corpus, headword)
    focus = Focus(pl.Series([headword]), in_every_slot=False)
    sums = frozenset(name for each in _MARGINALS_OF_TRIPLES.values() for name in each.values())
    requests = [
        Request(each, min_freq, sums if each.lengths == (3,) else frozenset(), focus) for each in queries
    ]
    counts = count(corpus, requests, runner)
    groups = [_groups(each.rows, query, headword, top) for each, query in zip(counts, queries, strict=True)]
    searches = [Search(query, rows["candidate"]) for rows, query in zip(groups, queries, strict=True)]
    sentences = examples(corpus, searches, runner, 1, headword)
    shown = (
        rows.join(each, on="candidate", how="left", maintain_order="left")
        for rows, each in zip(groups, sentences, strict=True)
    )
    # A rare use of the word, which is often a tagger's mistake, comes last.
    minor = pl.col("f").sum().over("group") < _MINOR_SHARE * pl.col("f").sum()
    return pl.concat(shown).rename({"examples": "example"}).sort(minor, maintain_order=True)
