"""A headword's collocates, grouped by pattern and by the headword's place in it."""

from __future__ import annotations

from dataclasses import dataclass

import polars as pl

from collex.corpus import Corpus
from collex.counting import Focus, Request, count
from collex.errors import CollexError
from collex.keys import as_key
from collex.measures import add_measures, ranked
from collex.messages import log
from collex.options import Options, option
from collex.patterns import PATTERNS, PatternChoice
from collex.patterns.choice import possible_queries
from collex.patterns.declaration import Query
from collex.running import Runner
from collex.search.examples import examples
from collex.search.hits import Search, excerpt
from collex.search.lookup import commonest_lemma
from collex.table import Table, with_settings

# The headword against the other two words, wherever it stands.
_MARGINALS_OF_TRIPLES = {
    "w1": {"f1": "first_word_f", "f2": "last_words_f"},
    "w2": {"f1": "second_word_f", "f2": "outer_words_f"},
    "w3": {},
}
_MINOR_SHARE = 0.01
_WORDS = r"^w\d$"
_COLUMNS = ("group", "pattern", "collocate", "candidate", "form", "f", "f1", "f2", "N", "docs", "log_dice")


@dataclass(frozen=True)
class ProfileOptions(Options):
    """How much a profile shows."""

    min_freq: int = option(2, "Keep what occurs at least so often.", at_least=1)
    top: int = option(12, "Collocates in each group.", at_least=1)


def _queries(corpus: Corpus, headword: str) -> list[Query]:
    """The patterns with titles for a profile: those that read word classes, or else those that need none."""
    for needs_tags in (True, False):
        patterns = [
            each for each in PATTERNS.values() if each.profile_groups and each.needs_tags == needs_tags
        ]
        choices = (
            PatternChoice.of({"pattern": each.name, each.options.word_option or "": headword})
            for each in patterns
        )
        if queries := possible_queries(corpus, choices):
            break
    if len(queries) < len(patterns):
        left_out = [each.name for each in patterns if each not in [query.pattern for query in queries]]
        log.warning(
            f"collex has no grammar of {corpus.language.name} for these patterns: {', '.join(left_out)}."
        )
    return queries


def _groups(rows: pl.DataFrame, query: Query, headword: str, top: int) -> pl.DataFrame:
    titles = [group and group.title for group in query.profile_groups]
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


def _collocates(corpus: Corpus, headword: str, min_freq: int, top: int, runner: Runner) -> pl.DataFrame:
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


def profile_rows(corpus: Corpus, word: str, options: ProfileOptions, runner: Runner) -> tuple[str, Table]:
    """The headword that a word stands for, and a row for each of its best collocates."""
    headword = as_key(corpus.language.casing.lower(word))
    if not headword:
        raise CollexError("Name the word to profile.")
    rows = _collocates(corpus, headword, options.min_freq, options.top, runner)
    if rows.is_empty() and (lemma := commonest_lemma(corpus, headword, runner)) and as_key(lemma) != headword:
        log.info(f"{word} is a form of {lemma}.")
        word, headword = lemma, as_key(lemma)
        rows = _collocates(corpus, headword, options.min_freq, options.top, runner)
    if rows.is_empty() and " " in headword:
        raise CollexError(
            f"A profile is of one word. For {word!r}, try `collex kwic`, or profile a part of it."
        )
    if rows.is_empty():
        raise CollexError(
            f"{word!r} has no collocate with f ≥ {options.min_freq} in {corpus.name}. "
            "Check its spelling, or lower --min-freq."
        )
    own = {"word": headword, **options.recorded(), "corpus_tokens": corpus.totals.tokens}
    return word, with_settings(rows, corpus.settings | own, corpus.inputs)
