"""spaCy's Docs as a frame of tokens. They are read as arrays, since an object for each token is slow."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from collex.core.arrays import Ints, Mask, changes
from collex.documents.characters import clean_characters
from collex.documents.punctuation import STOPS
from collex.tagging.frames import SCHEMA

if TYPE_CHECKING:
    from spacy.tokens import Doc

_STRINGS = {
    "form": "ORTH",
    "lemma": "LEMMA",
    "upos": "POS",
    "xpos": "TAG",
    "features": "MORPH",
    "deprel": "DEP",
}
_NUMBERS = ("HEAD", "SENT_START", "SPACY", "IS_SPACE", "IS_PUNCT")
_NO_FEATURES = "_"


def frame_of_docs(docs: Iterable[tuple[Doc, int]]) -> pl.DataFrame:
    """The tokens of Docs without their white space. Each Doc comes with the number of its text."""
    tokens = _read(docs)
    if tokens.is_empty():
        return pl.DataFrame(schema=SCHEMA)
    is_word = tokens["IS_SPACE"].to_numpy() == 0
    sentences = tokens.select(_opens_sentence().cum_sum()).to_series().to_numpy()
    words = tokens.with_columns(
        space_after=(pl.col("SPACY") == 1)
        | ((pl.col("IS_SPACE") == 1) | pl.col("opens")).shift(-1, fill_value=True)
    ).filter(is_word)
    heads = _heads_in_sentences(tokens["HEAD"].to_numpy(), is_word, sentences)
    frame = words.with_columns(
        sentence=pl.lit(pl.Series(np.cumsum(changes(sentences[is_word])) - 1)).cast(pl.UInt32),
        head=pl.when("is_parsed").then(pl.Series(heads, dtype=pl.Int32)),
        features=pl.col("features").replace(_NO_FEATURES, None),
    )
    return frame.match_to_schema(SCHEMA, missing_columns="insert", extra_columns="ignore")


def _read(docs: Iterable[tuple[Doc, int]]) -> pl.DataFrame:
    """A row for each token, with what its Doc has annotated, and whether it `opens` that Doc."""
    arrays: list[NDArray[Any]] = []
    facts = []
    strings: dict[int, str | None] = {}
    for doc, number in docs:
        if len(doc):
            arrays.append(doc.to_array([*_STRINGS.values(), *_NUMBERS]))
            facts.append((number, doc.has_annotation("DEP"), doc.has_annotation("SENT_START")))
            for key in set(arrays[-1][:, : len(_STRINGS)].ravel().tolist()).difference(strings):
                strings[key] = _cleaned(doc.vocab.strings[key]) or None
    if not arrays:
        return pl.DataFrame()
    keys, numbers = np.split(np.concatenate(arrays).T, [len(_STRINGS)])
    known, texts = (
        pl.Series(list(strings), dtype=pl.UInt64),
        pl.Series(list(strings.values()), dtype=pl.String),
    )
    owners = np.repeat(np.arange(len(arrays)), list(map(len, arrays)))
    schema = {"doc": SCHEMA["doc"], "is_parsed": pl.Boolean(), "has_sentences": pl.Boolean()}
    return pl.DataFrame(facts, schema, orient="row")[owners].with_columns(
        *(
            pl.Series(name, own).replace_strict(known, texts)
            for name, own in zip(_STRINGS, keys, strict=True)
        ),
        *map(pl.Series, _NUMBERS, numbers.astype(np.int64)),
        opens=changes(owners),
    )


def _cleaned(text: str) -> str:
    return text if text.isascii() or text.isspace() else clean_characters(text).strip() or text


def _opens_sentence() -> pl.Expr:
    """A blank line ends a sentence, and so does a stop in a Doc that has none marked."""
    form, is_space = pl.col("form"), pl.col("IS_SPACE") == 1
    follows_stop = pl.when(~is_space).then(form.is_in(list(STOPS))).forward_fill().shift(1).fill_null(False)
    as_marked = pl.when("has_sentences").then(pl.col("SENT_START") == 1)
    starts = as_marked.otherwise(follows_stop & (pl.col("IS_PUNCT") == 0))
    return pl.col("opens") | starts | (is_space & (form.str.count_matches("\n") > 1))


def _heads_in_sentences(distances: Ints, is_word: Mask, sentences: Ints) -> Ints:
    """For each word, the position of its nearest ancestor that is a word, or 0 if its sentence has none."""
    parents, words = np.arange(len(distances)) + distances, np.flatnonzero(is_word)
    heads = parents.take(words)
    while (climbing := ~is_word.take(heads) & (parents.take(heads) != heads)).any():
        heads[climbing] = parents.take(heads[climbing])
    is_inside = is_word.take(heads) & (heads != words) & (sentences.take(heads) == sentences.take(words))
    first_words = np.searchsorted(sentences.take(words), sentences.take(words))
    return np.where(is_inside, np.cumsum(is_word).take(heads) - first_words, 0)
