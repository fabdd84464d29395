"""CoNLL-U and CoNLL-U Plus."""

from __future__ import annotations

import re

import numpy as np
import polars as pl

from collex.arrays import Ints, Mask, factorize, ranges, shifted
from collex.corpus.columns import IGNORED, declared_roles
from collex.corpus.formats.base import Format, Items, Kind, Layout, Sample

_STANDARD = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
_HEADER = re.compile(r"#\s*global\.columns\s*=(.+)")
_ID = re.compile(r"\d+([-.]\d+)?\t")


def _token_lines(lines: list[str]) -> list[str]:
    return [line for line in lines if line.strip() and not line.startswith("#")]


def _recognises(lines: list[str]) -> bool:
    tokens = _token_lines(lines)
    regular = sum(bool(_ID.match(line)) and line.count("\t") >= 7 for line in tokens)
    return any(map(_HEADER.match, lines[:5])) or regular > len(tokens) / 2


def _sample(lines: list[str]) -> Sample:
    header = next(filter(None, map(_HEADER.match, lines[:5])), None)
    names = (header[1] if header else _STANDARD).split()
    rows = [line.split("\t") for line in _token_lines(lines) if not re.match(r"\d+[-.]\d+\t", line)]
    return Sample(rows, declared_roles(names), (str(len(names)),))


def _fields(data: bytes, roles: tuple[str, ...], width: int, with_parse: bool) -> pl.DataFrame:
    """A row for each line. "last" is null where it has too few fields, and "extra" filled for too many."""
    unread = {IGNORED} if with_parse else {IGNORED, "head", "deprel"}
    wanted = {role: at for at, role in enumerate(roles) if role not in unread}
    wanted |= {"first": 0, "last": width - 1, "extra": width}
    names = [str(at) for at in range(width + 1)]
    fields = pl.read_csv(
        "\t".join(names).encode() + b"\n" + data,
        separator="\t",
        quote_char=None,
        schema=dict.fromkeys(names, pl.String),
        columns=sorted(set(wanted.values())),
        truncate_ragged_lines=True,
    )
    return fields.select(pl.col(str(at)).alias(role) for role, at in wanted.items())


def _fused_tokens(fields: pl.DataFrame, at: Ints, words: Ints, glued: Mask) -> pl.Series:
    """The column `surface` for the range lines `at`. Words that just split a token (*do n't*) are glued."""
    bounds = fields["id"].gather(at).str.split_exact("-", 1).struct.unnest().cast(pl.Int64).to_numpy()
    firsts = np.searchsorted(words, at)
    owners, members = ranges(
        firsts, np.minimum(np.clip(bounds[:, 1] - bounds[:, 0] + 1, 0, 9), len(words) - firsts)
    )
    parts = pl.DataFrame(
        {
            "range": at[owners],
            "row": words[members],
            "whole": fields["form"].gather(at[owners]),
            "form": fields["form"].gather(words[members]),
        }
    ).with_columns(
        split=(pl.col("form").str.join("") == pl.col("whole").first()).over("range"),
        first=pl.col("range").is_first_distinct(),
        last=pl.col("range").is_last_distinct(),
    )
    inherited = glued[parts["range"].to_numpy()]
    glued[parts["row"].to_numpy()] = np.where(parts["last"], inherited, parts["split"])
    fused = parts.filter(~pl.col("split")).unique("row").sort("row")
    surface = fused.select(pl.when("first").then("whole").otherwise(pl.lit(""))).to_series()
    return pl.repeat(None, len(fields), dtype=pl.String, eager=True).scatter(fused["row"], surface)


def _read(data: bytes, layout: Layout, with_parse: bool) -> Items:
    roles, width = layout.columns.roles, int(*layout.traits)
    fields = _fields(data, roles, width, with_parse)
    first = pl.col("first")
    number = (
        pl.col("id").cast(pl.Int32, strict=False)
        if "id" in roles
        else pl.when(pl.col("last").is_not_null()).then(1)
    )
    whole = pl.all_horizontal(pl.col("last", "form").is_not_null(), pl.col("extra").is_null())
    lines = fields.select(number=number.fill_null(0), whole=whole)
    numbers = lines["number"].to_numpy()
    kinds = np.where((numbers > 0) & lines["whole"].to_numpy(), np.uint8(Kind.WORD), np.uint8(Kind.BROKEN))
    # All but a few lines are words, so only the rest are looked at closely.
    at = np.flatnonzero(kinds != Kind.WORD)
    identifier = pl.col("id") if "id" in roles else pl.lit("")
    others = fields[at].with_columns(
        kind=pl.when((first.fill_null("").str.strip_chars() == "") & pl.col("last").is_null())
        .then(int(Kind.SENTENCE_END))
        .when(first.str.contains(r"^#\s*newdoc\b"))
        .then(int(Kind.DOCUMENT))
        .when(first.str.starts_with("#") | (identifier.str.contains(r"^[0-9]{1,9}[-.][0-9]{1,9}$") & whole))
        .then(int(Kind.IGNORED))
        .otherwise(int(Kind.BROKEN)),
        is_range=(identifier.str.contains(r"^[0-9]{1,9}-[0-9]{1,9}$") & whole).fill_null(False),
    )
    kinds[at] = others["kind"].to_numpy()
    names = others.filter(kind=int(Kind.DOCUMENT))["first"].str.extract(r"\bid\s*=\s*(.*\S)")
    glued = np.zeros(len(fields), dtype=bool)
    if "misc" in roles:
        glued |= fields["misc"].str.contains("SpaceAfter=No", literal=True).fill_null(False).to_numpy()
    words = np.flatnonzero(kinds == Kind.WORD)
    strings = fields.select("^(form|lemma|upos|tag)$")
    if others["is_range"].any():
        strings = strings.with_columns(
            surface=_fused_tokens(fields, at[others["is_range"].to_numpy()], words, glued)
        )
    ids, types = factorize(strings)
    expected = f"{width} fields separated by tabs, with IDs that count from 1 in each sentence"
    items = Items(types, ids, kinds, expected, document_names=names.to_list(), glued=glued)
    if "id" in roles:
        items.opens_sentence = (numbers == 1) & (kinds == Kind.WORD)
        stray = _out_of_sequence(numbers, words, at[kinds[at] >= Kind.SENTENCE_END])
        kinds[stray[kinds[np.maximum(stray - 1, 0)] != Kind.BROKEN]] = Kind.BROKEN
    if with_parse:
        items.heads = fields["head"].cast(pl.Int32, strict=False).fill_null(-1).to_numpy()
        relations, labels = factorize(fields.select("deprel"))
        items.relations = relations, labels["deprel"]
    return items


def _out_of_sequence(numbers: Ints, words: Ints, ends: Ints) -> Ints:
    """Words after a lost line or a stray blank one, which would have false neighbours and heads."""
    own = numbers.take(words)
    expected = shifted(own, -1, 0) + 1
    after_ends = np.searchsorted(words, ends)
    expected[after_ends[after_ends < len(words)]] = 1
    return words[(own != 1) & (own != expected)]


CONLLU = Format("CoNLL-U", (".conllu", ".cupt"), _recognises, _sample, lambda layout: rb"\n[ \t\r]*\n", _read)
