"""Each source term's best translations, and how sure they are."""

from __future__ import annotations

from collections.abc import Callable

import polars as pl

from collex.bilingual.coverage import renderings_in, with_coverage
from collex.bilingual.meetings import meetings_of
from collex.bilingual.postings import postings_of
from collex.core.keys import LIST_SEPARATOR, counted_entry
from collex.corpus import Corpus
from collex.counting import Focus, Request, count
from collex.languages import Language
from collex.patterns.declaration import Query
from collex.running import Runner

HIGH_CERTAINTY = 0.9
# Fitted on three memories, so that the exponentials of the scores are the odds of the rivals.
_SCORE = (
    5.5 * pl.col("dice").log() + 4 * pl.col("nearness") + 4.3 * pl.col("rendered") + 1.1 * pl.col("explained")
)
_SAME_CLASS_BONUS, _CLAIMED_TARGET_PENALTY, _PRUNING_MARGIN = 1.1, 4, 6
_FINALISTS, _MOST_SHOWN = 6, 5
_ROWS_DESCRIBED_AT_ONCE = 50_000
# The best of a few poor rivals is no translation: what one unit or two are worth, and a Dice that is enough.
_CERTAINTY_BY_UNITS, _AMPLE_DICE = {1: 0.3, 2: 0.85}, 0.25
_CERTAINTY_IF_CLAIMED = 0.3
_LEAST_CERTAINTY, _LEAST_LEAD = 0.35, 0.05
_LEAST_RENDERED_OF_RIVAL, _WHOLLY_EXPLAINED = 0.25, 0.7
_MAY_BE_RIVAL = (pl.col("units") > 1) & (pl.col("rendered") >= _LEAST_RENDERED_OF_RIVAL)
_TARGET, _WHOLE = pl.col("target"), pl.col("whole")
_SCHEMA = pl.Schema(
    {"candidate": pl.String, "translation": pl.String, "translations": pl.String, "certainty": pl.Float64}
)


def _top_targets(pairs: pl.DataFrame, most: int) -> pl.DataFrame:
    ordered = pairs.sort("source", pl.col("score").round(9), "target", descending=[False, True, False])
    return ordered.filter(pl.int_range(pl.len()).over("source") < most)


def _is_part(part: pl.Expr, whole: pl.Expr) -> pl.Expr:
    """Whether a key is some of another's words, but not all."""
    return (part != whole) & (" " + whole + " ").str.contains(" " + part + " ", literal=True)


def _drop_fragments(pairs: pl.DataFrame) -> pl.DataFrame:
    """Drop the targets that meet a source only inside a longer target, which it explains too."""
    alike = ["source", "units"]
    wholes = pairs.filter(pl.col("explained") >= _WHOLLY_EXPLAINED).select(*alike, whole="target")
    fragments = pairs.select(*alike, "target").join(wholes, on=alike).filter(_is_part(_TARGET, _WHOLE))
    return pairs.join(fragments, on=["source", "target"], how="anti")


def _score_and_prune(
    pairs: pl.DataFrame, get_renderings: Callable[[], pl.DataFrame], source: Language, target: Language
) -> pl.DataFrame:
    pairs = _drop_fragments(with_coverage(pairs, get_renderings(), source, target))
    pairs = _top_targets(pairs.with_columns(score=_SCORE), _FINALISTS)
    # Most are far behind, and would only cost the memory for their headwords.
    is_close = pl.col("score") >= pl.col("score").max().over("source") - _PRUNING_MARGIN
    return pairs.filter(is_close | _MAY_BE_RIVAL).drop("nearness", "explained").cast({pl.Int64: pl.UInt32})


def _finalists(
    sources: pl.Series, memory: Corpus, target: Corpus, query: Query, target_query: Query, runner: Runner
) -> pl.DataFrame:
    """The best few targets of each source, with their `score`."""
    runner.make_room()
    of_target = postings_of(target, target_query, runner)
    runner.make_room()
    meetings = meetings_of(
        postings_of(memory, query, runner, sources, among=of_target.filled), of_target, runner
    )
    del of_target
    runner.make_room()
    get_renderings = runner.shared(meetings.map_best_pairs(runner, renderings_in, of_words=True))
    pairs = meetings.map_best_pairs(
        runner, _score_and_prune, get_renderings, memory.language, target.language, of_words=False
    )
    for table in meetings.tables:
        runner.scratch.release(table)
    del meetings
    runner.make_room()
    return pairs


def _mark_claimed_targets(pairs: pl.DataFrame) -> pl.DataFrame:
    """Add `is_claimed`: the target goes better with a longer source. *Quellpaket* is not *package*."""
    best = pairs.group_by("source").agg(
        pl.col("target", "score").sort_by(-pl.col("score").round(9), "target").first()
    )
    words, start, size = pl.col("words"), pl.col("start"), pl.col("size")
    inside = (
        best.select("target", "score", words=pl.col("source").str.split(" "))
        .with_columns(size=pl.int_ranges(1, words.list.len()))
        .filter(words.list.len() > 1)
        .explode("size")
        .with_columns(start=pl.int_ranges(words.list.len() - size + 1))
        .explode("start")
        .group_by("target", source=words.list.slice(start, size).list.join(" "))
        .agg(longer_score=pl.max("score"))
    )
    pairs = pairs.join(inside, on=["source", "target"], how="left", maintain_order="left")
    return pairs.with_columns(is_claimed=(pl.col("longer_score") > pl.col("score")).fill_null(False)).drop(
        "longer_score"
    )


def _target_headwords(target: Corpus, query: Query, keys: pl.Series, runner: Runner) -> pl.DataFrame:
    """For these keys, `target`, the `text` to show and the class `target_pos`."""
    words = pl.concat([keys, keys.str.split(" ").explode()]).unique()
    request = Request(
        query, 1, frozenset(query.pattern.described_by), Focus(words, in_every_slot=True), with_sums=False
    )
    rows = count(target, [request], runner)[0].rows.filter(pl.col("candidate").is_in(keys.implode()))
    if query.pattern.describe is None:
        rows = rows.with_columns(headword="form", pos=pl.lit(None, pl.String))
    else:
        parts = list(rows.iter_slices(_ROWS_DESCRIBED_AT_ONCE)) or [rows]
        shown = ("candidate", "f", "headword", "pos")
        rows = pl.concat(query.pattern.describe(part, query).select(shown) for part in parts)
    return (
        rows.sort("f")
        .select(target="candidate", text="headword", target_pos="pos")
        .unique("target", keep="last")
    )


def _with_certainty(pairs: pl.DataFrame) -> pl.DataFrame:
    """Add each source's `best` target, which comes first, and the `certainty` of that."""
    score = pl.col("score")
    share = 1 / (score - score.first()).exp().sum()
    worth = (
        pl.col("units").replace_strict(_CERTAINTY_BY_UNITS, default=1.0)
        * (pl.col("dice") / _AMPLE_DICE).clip(0, 1)
        * pl.when("is_claimed").then(_CERTAINTY_IF_CLAIMED).otherwise(1)
    )
    return pairs.with_columns(worth=worth).with_columns(
        certainty=(share * pl.col("worth").first()).round(2).over("source"),
        best=_TARGET.first().over("source"),
    )


def _is_rival() -> pl.Expr:
    """Whether a target is worth listing. Parts, longer phrases and other classes of a sure one are not."""
    best, pos = pl.col("best"), pl.col("target_pos")
    is_other_class = pos.ne_missing(pl.col("pos")) & pos.ne_missing(pos.first().over("source"))
    is_settled = (pl.col("certainty") >= HIGH_CERTAINTY) & (
        _is_part(_TARGET, best) | _is_part(best, _TARGET) | is_other_class
    )
    return _MAY_BE_RIVAL & ~is_settled


def _translation_columns(pairs: pl.DataFrame) -> pl.DataFrame:
    """A row in `_SCHEMA` for each source, from its pairs with the best first."""
    score, units = pl.col("score"), pl.col("units")
    pairs = _with_certainty(pairs).with_columns(is_rival=_is_rival())
    # Of a common term only a sample was looked at, so its counts are estimates.
    in_all = pl.min_horizontal(
        (units * pl.col("source_units") / pl.col("seen")).round(), "target_units"
    ).cast(pl.Int64)
    is_shown = (pl.col("is_rival") | (pl.int_range(pl.len()) == 0)) & pl.col("text").is_first_distinct()
    rows = pairs.group_by(candidate="source").agg(
        pl.col("text", "certainty").first(),
        translations=counted_entry(pl.col("text"), in_all)
        .filter(is_shown)
        .head(_MOST_SHOWN)
        .str.join(LIST_SEPARATOR),
        lead=(score.first() - score.slice(1).first()).fill_null(1),
    )
    is_clear = (pl.col("certainty") >= _LEAST_CERTAINTY) & (pl.col("lead") >= _LEAST_LEAD)
    return rows.with_columns(translation=pl.when(is_clear).then("text")).select(_SCHEMA.names())


def translations_of(
    rows: pl.DataFrame, memory: Corpus, query: Query, target_query: Query, runner: Runner
) -> pl.DataFrame:
    """`candidate`, `translation`, `translations` and `certainty`, for those rows that have any.

    Args:
        rows: Source terms, with `candidate` and perhaps `pos`.
        memory: The source side of a memory.
        query: The one that found the rows.
        target_query: What a translation can be.
        runner: Runs the tasks.
    """
    target = memory.translation
    assert target is not None
    pairs = _finalists(rows["candidate"], memory, target, query, target_query, runner)
    if pairs.is_empty():
        return _SCHEMA.to_frame()
    pairs = _mark_claimed_targets(pairs).with_columns(
        pl.col("score") - _CLAIMED_TARGET_PENALTY * pl.col("is_claimed")
    )
    pairs = pairs.join(_target_headwords(target, target_query, pairs["target"].unique(), runner), on="target")
    classes = rows.select(source="candidate", pos="pos" if "pos" in rows.columns else pl.lit("NOUN")).unique(
        "source"
    )
    is_alike = pl.col("pos").eq_missing(pl.col("target_pos"))
    pairs = pairs.join(classes, on="source").with_columns(pl.col("score") + _SAME_CLASS_BONUS * is_alike)
    return _translation_columns(_top_targets(pairs, _FINALISTS))
