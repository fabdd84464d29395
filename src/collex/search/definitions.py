"""Telling a sentence that defines a term, as *A source package is a set of files that …* does."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import polars as pl

from collex.languages import Language
from collex.languages.writing import Definitions

_TERM, _EXPLANATION = "X", "…"  # in a language's wordings
_OPENING, _CLOSING = "[\"'“„‘«‹] ?", " ?[\"'”“’»›]"
_ASIDE = r" ?\([^()]*\)"
# With a space after each word, and without the full stop.
_LEFT, _MATCH = (pl.col("left") + " ").str.strip_chars_start(), pl.col("match")
_RIGHT = (" " + pl.col("right").str.strip_suffix(".")).str.strip_chars_end() + " "
_FEWEST_WORDS, _MOST_WORDS = 4, 50  # of an explanation


def _spaced(words: Iterable[str]) -> str:
    """A regular expression for any of these words and the space after it, which an elided one lacks."""
    spelled = (pl.escape_regex(word).replace("_", " ").replace("'", "['’]") for word in words)
    return "(?:" + "|".join(word + (" ?" if word.endswith("]") else " ") for word in spelled) + ")"


def _expression(wording: str) -> str:
    explanation = rf"(?:[^ ]+ ){{{_FEWEST_WORDS},{_MOST_WORDS}}}?"
    return "".join(
        explanation if word == _EXPLANATION else _spaced(word.split("/")) for word in wording.split()
    )


def _has(text: pl.Expr, start: str, words: Sequence[str]) -> pl.Expr:
    """Whether one of these words follows what the regular expression `start` matches."""
    return text.str.contains(f"(?i)^{start}{_spaced(words)}") if words else pl.lit(False)


def _fits(wording: str, traits: Definitions) -> pl.Expr:
    """Whether the sentence has just this wording, with the match as the whole of its X."""
    before, _, after = wording.partition(_TERM)
    articles = (*traits.indefinite_articles, *traits.definite_articles)
    up_to_term = f"{_spaced(articles)}?" * bool(articles) + f"(?:{_OPENING})? ?"
    past_term = f"(?:{_CLOSING})?(?:{_ASIDE})? "
    fits = _LEFT.str.contains(f"(?i)^{_expression(before)}{up_to_term}$")
    fits &= _RIGHT.str.contains(f"(?i)^{past_term}{_expression(after)}$")
    if _EXPLANATION in before:
        return fits & ~_has(_LEFT, _expression(before.partition(_EXPLANATION)[0]), traits.back_references)
    up_to_explanation = past_term + _expression(after.partition(_EXPLANATION)[0])
    return fits & ~_has(_RIGHT, f"{up_to_explanation}(?:[^ ]+ )?", traits.remarks)


def _is_mere_mention(traits: Definitions) -> pl.Expr:
    """*The result is a list* and *the next step is a test* say nothing of what these words mean."""
    is_plain_word = _MATCH.str.contains(rf"^\p{{L}}\p{{Ll}}{{0,{traits.longest_plain_word - 1}}}$")
    is_definite = _has(_LEFT, "", traits.definite_articles) & _LEFT.str.contains("^[^ ]+ $")
    return is_definite & (is_plain_word | _has(_MATCH + " ", "(?:[^ ]+ )*", traits.remarks))


def definition_rank(language: Language) -> pl.Expr:
    """For a sentence in the columns `left`, `match` and `right`: null unless it defines its match.

    Otherwise a number that is the lower, the surer its wording is.
    """
    traits = language.definitions
    may_define = pl.col("right").str.ends_with(".") & ~_is_mere_mention(traits)
    wordings = enumerate(traits.wordings.strip().splitlines())
    ranks = [pl.when(may_define & _fits(wording, traits)).then(rank) for rank, wording in wordings]
    return pl.coalesce(*ranks, pl.lit(None, pl.Int32))
