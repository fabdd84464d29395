"""From a word or phrase as a user types it to all the ways in which a corpus may have it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import chain, permutations, product

import numpy as np
import polars as pl

from collex.core import limits
from collex.core.errors import CollexError
from collex.corpus import Corpus
from collex.corpus.batch import FORM_KEY, LEMMA_KEY, SURFACE_KEY, Batch
from collex.languages import Language
from collex.patterns import PATTERNS, PatternChoice, Query
from collex.patterns.choice import possible_queries
from collex.patterns.occurrences import key_texts
from collex.running import Runner
from collex.search.hits import Search, first_sentences
from collex.search.particle_verbs import ParticleVerb
from collex.search.phrases import Apart, Phrase, Wording
from collex.search.sieves import TokenTest, sieve_for
from collex.search.small_words import ReflexiveVerb, WithSmallWords

# The numbers of tokens that a gap between two words stands for.
_GAPS = {"*": range(1, 2), "...": range(6), "…": range(6)}
_MOST_WIDE_GAPS = _MOST_FUSED = 3
_SENTENCES_TO_TELL_FROM = 200  # which relation a phrase is in
_LONGEST_RELATION = 8  # in words, with articles and the like
_LEAST_CLASS_SHARE = 0.01
_REST_OF_FUSED = TokenTest(pl.col("surface") == "", [""])
_APOSTROPHE = re.compile("['’]")
_TYPE_COLUMNS = ("form_key", "lemma_key", "upos", "role", "surface")


def _counted_types(batch: Batch, test: TokenTest) -> pl.DataFrame:
    counts = np.bincount(batch.tokens, minlength=len(batch.types))
    return (
        batch.types.with_columns(f=counts).filter(test.condition, pl.col("f") > 0).select(*_TYPE_COLUMNS, "f")
    )


def _types_of(corpus: Corpus, words: Collection[str], runner: Runner) -> pl.DataFrame:
    """The types that have one of these words as their form, lemma or fused token, each with its `f`."""
    if not (lookup := corpus.lookup(runner)):
        return pl.concat(
            each for each, _ in corpus.scan(runner, "Searching", _counted_types, TokenTest.for_words(words))
        )
    types = lookup.vocabulary.of_words(words)
    return (
        lookup.vocabulary.rows(types).select(*_TYPE_COLUMNS, f=lookup.counts(types)).filter(pl.col("f") > 0)
    )


def _tokens_of(word: str, types: pl.DataFrame) -> pl.DataFrame:
    return types.filter(FORM_KEY.eq(pl.lit(word)) | LEMMA_KEY.eq(pl.lit(word)))


def _lemma_of(word: str, types: pl.DataFrame) -> str:
    """A word that is no lemma stands for its commonest one. A fused token has none."""
    plain = _tokens_of(word, types).filter(pl.col("surface").is_null(), pl.col("role") != "fused")
    counts: dict[str, int] = dict(plain.group_by(LEMMA_KEY).agg(pl.sum("f")).iter_rows())
    # A tagger leaves a few occurrences of many a form unlemmatised.
    if 10 * counts.get(word, 0) >= sum(counts.values()):
        return word
    return min(counts, key=lambda lemma: (-counts[lemma], lemma))


def _classes_of(word: str, types: pl.DataFrame) -> set[str]:
    counts = _tokens_of(word, types).group_by("upos").agg(pl.sum("f"))
    classes = set(counts.filter(pl.col("f") >= _LEAST_CLASS_SHARE * pl.sum("f"))["upos"])
    # A word that is not there may be a verb that always stands apart from its particle.
    return classes | {"VERB"} if "AUX" in classes or not classes else classes


def _may_be(query: Query, classes: list[set[str]]) -> bool:
    """Whether words with these possible classes have one for each word of a relation."""
    needed = [group.word_class for group in query.profile_groups if group and group.word_class]
    return query.lengths[0] <= len(classes) <= _LONGEST_RELATION and any(
        all(upos in own for upos, own in zip(needed, chosen, strict=True))
        for chosen in permutations(classes, len(needed))
    )


def _has_gaps(words: Sequence[str]) -> bool:
    return any(word in _GAPS for word in words[1:-1])


def _spellings(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    """*heat pump* is also *heat-pump*, which may be one token or three."""
    parts = tuple(part for word in words for part in word.split("-"))
    if _has_gaps(words) or not all(parts):
        return [words]
    with_hyphens = tuple(token for part in parts for token in ("-", part))[1:]
    only_typed_hyphens = tuple(" ".join(words).replace("-", " - ").split())
    return list(dict.fromkeys([words, parts, only_typed_hyphens, with_hyphens, ("-".join(parts),)]))


def _contracted(word: str) -> Iterator[Wording]:
    """The two tokens that a word with an apostrophe may be: *do n't*, *it 's*, *l' eau*."""
    at = max(map(word.rfind, "'’"))
    for cut in range(max(at - 1, 1), min(at + 2, len(word))):
        spellings = ({_APOSTROPHE.sub(mark, piece) for mark in "'’"} for piece in (word[:cut], word[cut:]))
        yield [TokenTest(FORM_KEY.is_in(own), own) for own in spellings]


def _wordings(spellings: list[tuple[str, ...]], types: pl.DataFrame) -> Iterator[Wording]:
    @cache
    def test_for(word: str) -> TokenTest:
        lemmas = [word, _lemma_of(word, types)]
        return TokenTest(
            FORM_KEY.eq(pl.lit(word)) | SURFACE_KEY.eq(pl.lit(word)) | LEMMA_KEY.is_in(lemmas), lemmas
        )

    surfaces = set(types.select(SURFACE_KEY).to_series())
    for words in spellings:
        fused = [word for word in words[:-1] if word in surfaces][:_MOST_FUSED]
        choices: list[list[Wording]] = []
        contractions = 0
        for at, word in enumerate(words):
            if word in _GAPS and 0 < at < len(words) - 1:
                choices.append([[None] * size for size in _GAPS[word]])
            elif word in fused:
                fused.remove(word)
                choices.append([[test_for(word)], [test_for(word), _REST_OF_FUSED]])
            elif _APOSTROPHE.search(word) and contractions < _MOST_FUSED:
                contractions += 1
                choices.append([[test_for(word)], *_contracted(word)])
            else:
                choices.append([[test_for(word)]])
        yield from (list(chain.from_iterable(chosen)) for chosen in product(*choices))


def _key_words(
    words: tuple[str, ...], classes: list[set[str]], types: pl.DataFrame, language: Language
) -> tuple[list[set[str]], frozenset[str]]:
    """For each word of a phrase but its articles, what may stand for it in a key; and those articles."""
    articles = {*language.definitions.definite_articles, *language.definitions.indefinite_articles}
    slots, typed = [], set()
    for word, own in zip(words, classes, strict=True):
        spelled_so = types.filter(FORM_KEY.eq(pl.lit(word)) | SURFACE_KEY.eq(pl.lit(word)))
        lemmas = {word, *spelled_so["lemma_key"]}
        if "DET" in own and (lemmas & articles or not articles):
            typed |= lemmas
        else:
            slots.append(lemmas)
    return slots, frozenset(typed)


def _commonest_key(sample: Batch, query: Query, slots: list[set[str]]) -> str | None:
    """Of the candidates of a query whose key has these words, the commonest."""
    keys = Counter(
        key for found in query.find(sample) for key in key_texts(found.keys, sample.lexicon.words())
    )
    fitting = (
        key
        for key in keys
        if len(own := key.split(" ")) == len(slots)
        and all(word in slot for word, slot in zip(own, slots, strict=True))
    )
    return min(fitting, key=lambda key: (-keys[key], key), default=None)


def _apart(corpus: Corpus, words: tuple[str, ...], types: pl.DataFrame, runner: Runner) -> Apart | None:
    """What finds a phrase whose words stand apart: a verb with its particle or pronoun, or a relation."""
    if not corpus.tagged or _has_gaps(words):
        return None
    pronouns = corpus.language.clauses.reflexives if corpus.language.clauses else ()
    if (elided := re.match("(.+?['’])(.+)", words[0])) and elided[1] in pronouns:
        words = (*elided.groups(), *words[1:])
    others = tuple(word for word in words if word not in pronouns)
    is_reflexive = len(others) == len(words) - 1 > 0
    words = others if is_reflexive else words
    if is_reflexive and len(words) == 1:
        return ReflexiveVerb(_lemma_of(words[0], types), corpus.language, corpus.parsed)
    verb = ParticleVerb(" ".join([_lemma_of(words[0], types), *words[1:]]), corpus.language, corpus.parsed)
    if len(words) == 1:
        return verb if corpus.language.clauses and corpus.language.clauses.separable_particles else None
    classes = [_classes_of(word, types) for word in words]
    relations = (PatternChoice(name) for name, pattern in PATTERNS.items() if pattern.follows_parse)
    queries = [query for query in possible_queries(corpus, relations) if _may_be(query, classes)]
    may_have_particle = len(words) == 2 and "VERB" in classes[0] and not is_reflexive
    if not (queries or may_have_particle):
        return None
    longest, second = sorted(words, key=len, reverse=True)[:2]
    sieve = sieve_for([longest], within_tokens=False) & sieve_for([second], within_tokens=False)
    sample = first_sentences(corpus, sieve, _SENTENCES_TO_TELL_FROM, runner)
    if may_have_particle and len(verb.hits(sample)):
        return verb
    slots, articles = _key_words(words, classes, types, corpus.language)
    for query in queries:
        if key := _commonest_key(sample, query, slots):
            search = Search(query, pl.Series([key]))
            return WithSmallWords(search, articles, is_reflexive) if articles or is_reflexive else search
    return None


def phrase_in(corpus: Corpus, text: str, runner: Runner) -> Phrase:
    """What a text in lower case stands for. Between its words, * is any token, and ... is up to five."""
    words = tuple(text.split())
    if (
        len(words) > limits.MAX_PATTERN_WORDS
        or sum(len(_GAPS.get(word, ())) > 1 for word in words) > _MOST_WIDE_GAPS
    ):
        raise CollexError(
            "A phrase has at most {limit} words and {most_gaps} gaps of any length. Shorten it.",
            limit=limits.MAX_PATTERN_WORDS,
            most_gaps=_MOST_WIDE_GAPS,
        )
    spellings = _spellings(words)
    after_apostrophe = _APOSTROPHE.split(words[0])[-1] or words[0]  # the verb of *s'agir*
    types = _types_of(corpus, {*chain.from_iterable(spellings), after_apostrophe}, runner)
    return Phrase(text, list(_wordings(spellings, types)), _apart(corpus, words, types, runner))
