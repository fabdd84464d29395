"""Parsed sentences as the numbers that the network learns from."""

from typing import NamedTuple

import numpy as np
import polars as pl
from network import IGNORED

from collex.core.arrays import changes, factorize
from collex.tagging.parser.features import feature_keys, rows_of

MOST_FEATURES = 100_000  # which keeps a model under 8 MB
LEAST_FEATURE_COUNT = 3
LEAST_CLASS_SHARE = 1 / 25_000  # rarer tags are mostly slips of the teacher, and each one costs time
# The features of Universal Dependencies that collex reads. Those of agreement combine too freely for one tag.
AGREEMENT = ("Case", "Gender", "Number")
IN_TAG = ("Definite", "Degree", "Polarity", "Poss", "PronType", "Reflex", "Tense", "VerbForm")
# Of a hundred sentences, so many are rewritten as headings and careless writers have them.
RECASED = {"to_lowercase": 2, "to_uppercase": 1, "to_titlecase": 2}
LONGEST_HEADING = 12


class Scheme(NamedTuple):
    """The classes of one kind of annotation, as `collex.tagging.parser.model.ParserModel` has them."""

    tags: list
    agreements: list
    labels: list
    combines: np.ndarray  # whether each tag occurs with each agreement


class Lessons(NamedTuple):
    """Sentences of one scheme. `answers` has a row each for tags, agreements, labels and heads."""

    scheme: Scheme
    forms: pl.Series
    tokens: np.ndarray
    starts: np.ndarray
    answers: np.ndarray


def only(names):
    return pl.col("features").str.extract_all(rf"\b(?:{'|'.join(names)})=[^|]+").list.join("|")


def numbered(classes):
    """Each row's number among the distinct rows that are common enough, and those rows."""
    common = (
        classes.group_by(pl.all()).len().filter(pl.col("len") >= LEAST_CLASS_SHARE * len(classes)).drop("len")
    )
    common = common.drop_nulls().sort(pl.all())
    found = classes.join(common.with_row_index(), on=classes.columns, how="left", maintain_order="left")
    return found["index"].cast(pl.Int64).fill_null(IGNORED).to_numpy(), common


def recased(words, sentences):
    """The forms, with some short sentences in another case."""
    lot, form, first = pl.lit(pl.Series(sentences % 100)), pl.col("form"), 0
    is_short = pl.lit(pl.Series(np.bincount(sentences)[sentences] <= LONGEST_HEADING))
    for change, share in RECASED.items():
        is_drawn = lot.is_between(first, first + 2 * share, closed="left") & is_short
        form = pl.when(is_drawn).then(getattr(pl.col("form").str, change)()).otherwise(form)
        first += 2 * share
    return words.select(form=form)


def lessons_from(frames):
    """From frames as `examples.as_frame` makes them."""
    words = pl.concat(frames)
    opens = np.concatenate([changes(frame["sentence"].to_numpy()) for frame in frames])
    starts, sentences, heads = np.flatnonzero(opens), np.cumsum(opens) - 1, words["head"].to_numpy()
    is_root = pl.Series(starts[sentences] + heads == np.arange(len(words)))
    kinds, distinct = factorize(words.select("xpos", "upos", "features"))
    distinct = distinct.with_columns(features=only(IN_TAG), agreement=only(AGREEMENT))[kinds]
    tags, tag_names = numbered(distinct.drop("agreement"))
    agreements, agreement_names = numbered(distinct.select("agreement"))
    labels, label_names = numbered(words.select(pl.when(~is_root).then("deprel")))
    seen = np.zeros((len(tag_names), len(agreement_names)), dtype=int)
    is_known = (tags != IGNORED) & (agreements != IGNORED)
    np.add.at(seen, (tags[is_known], agreements[is_known]), 1)
    scheme = Scheme(
        tag_names.rows(),
        agreement_names["agreement"].to_list(),
        [*label_names["deprel"], words["deprel"].filter(is_root).mode()[0]],
        seen >= seen.sum(axis=1, keepdims=True) / 1000,
    )
    tokens, forms = factorize(recased(words, sentences))
    return Lessons(scheme, forms["form"], tokens, starts, np.stack([tags, agreements, labels, heads]))


def common_features(all_lessons):
    """The sorted keys of the features that get a vector, with 0 for all others first."""
    counts = []
    for lessons in all_lessons:
        keys = feature_keys(lessons.forms)
        times = np.repeat(np.bincount(lessons.tokens), keys.shape[1])
        counts.append(pl.DataFrame({"key": keys.ravel(), "count": times}))
    total = pl.concat(counts).filter(pl.col("key") > 0).group_by("key").sum()
    common = total.filter(pl.col("count") >= LEAST_FEATURE_COUNT).top_k(MOST_FEATURES, by=["count", "key"])
    return np.append(np.uint32(0), common["key"].sort().to_numpy())


def feature_rows(lessons, known):
    return rows_of(feature_keys(lessons.forms), known)
