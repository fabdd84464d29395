"""Tagsets as data. A line of a file here reads: tags, their UPOS class, a role, the words it is limited to.

A role keeps what UPOS lacks; docs/corpora.md lists them. The first line that fits a token decides.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from unicodedata import normalize

import polars as pl

from collex.decoding import decode
from collex.errors import CollexError, unknown_name
from collex.files import PathLike, read_bytes

UPOS = tuple(
    re.findall(r"\w+", "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
)

# File name: title and language. Where several fit equally well, the first wins.
BUILT_IN = {
    "upos": ("UPOS", None),
    "penn": ("Penn", "en"),
    "stts": ("STTS", "de"),
    "c5": ("C5", "en"),
    "brown": ("Brown", "en"),
    "cgn": ("CGN", "nl"),
}

# What may follow the part of a tag that decides: NN1-VVB, JJ|NN, nn-tl, ppss+md, bez*, N(soort,ev), NN.Nom.Sg
_LAST_REFINEMENT = re.compile(r"(?<=.)[-|+*,.:()][^-|+*,.:()]*$")


@dataclass(frozen=True)
class Rule:
    tag: str
    upos: str
    role: str = ""
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class Tagset:
    title: str
    lang: str | None
    rules: tuple[Rule, ...]

    @cached_property
    def _general(self) -> dict[str, Rule]:
        return {rule.tag: rule for rule in reversed(self.rules) if not rule.words}

    def base_tag(self, tag: str) -> str | None:
        """The tag as the rules spell it, or None if they do not know it."""
        if tag in self._general:
            return tag
        tag = normalize("NFC", tag[:100]).upper().removeprefix("FW-")
        while tag not in self._general:
            tag, cuts = _LAST_REFINEMENT.subn("", tag)
            if not cuts:
                return None
        return tag

    def word_class(self, tag: str) -> str | None:
        """The tag's usual UPOS class, or None if the rules do not know it."""
        base = self.base_tag(tag)
        return self._general[base].upos if base else None

    def tags_with(self, role: str) -> list[str]:
        return [rule.tag for rule in self.rules if rule.role == role]

    def coverage(self, tags: Counter[str]) -> float:
        return sum(count for tag, count in tags.items() if self.base_tag(tag)) / max(tags.total(), 1)

    def classify(self, tags: pl.Series, lower_forms: pl.Series) -> tuple[pl.Series, pl.Series]:
        """Each word's UPOS class (null for an unknown tag) and role."""
        distinct = tags.unique().drop_nulls().to_list()
        rules = [self._general.get(self.base_tag(tag) or "") for tag in distinct]

        def mapped(values: Iterable[str | None], default: str | None) -> pl.Expr:
            new = pl.Series(list(values), dtype=pl.String)
            return pl.col("tag").replace_strict(pl.Series(distinct, dtype=pl.String), new, default=default)

        upos = mapped((rule.upos if rule else None for rule in rules), None)
        role = mapped((rule.role if rule else "" for rule in rules), "")
        for words, exception in {(rule.words, rule.upos) for rule in self.rules if rule.words}:
            bases = {rule.tag for rule in self.rules if (rule.words, rule.upos) == (words, exception)}
            affected = [tag for tag in distinct if self.base_tag(tag) in bases]
            applies = pl.col("tag").is_in(affected) & pl.col("form").is_in(words)
            upos = pl.when(applies).then(pl.lit(exception)).otherwise(upos)
        classes = pl.DataFrame({"tag": tags, "form": lower_forms}).select(upos=upos, role=role)
        return classes["upos"].cast(pl.String), classes["role"].cast(pl.String)


@cache
def built_in(name: str) -> Tagset:
    rules = []
    for line in (Path(__file__).parent / f"{name}.tsv").read_text("utf-8").splitlines()[1:]:
        tags, upos, role, words = [*line.split("\t"), "", ""][:4]
        rules += [Rule(tag, upos, role, tuple(words.split())) for tag in tags.split()]
    return Tagset(*BUILT_IN[name], tuple(rules))


def best_tagset(tags: Counter[str], among: Iterable[Tagset] | None = None) -> tuple[Tagset, float]:
    """The tagset that knows most of these tags, and the share that it knows."""
    choices = map(built_in, BUILT_IN) if among is None else among
    return max(((tagset, tagset.coverage(tags)) for tagset in choices), key=lambda pair: pair[1])


_MAPPING_LINE = re.compile(r'\s*"?(\S+?)"?[\s,;]+"?(\w+)"?(?:[\s,;]+"?(\w+)"?)?(?:[\s,;].*)?')


def named_tagset(name: PathLike | Mapping[str, str]) -> Tagset:
    """A built-in tagset, or a user's file with a tag, its UPOS class and perhaps a role on each line.

    A dict such as {"Sp+D": "ADP fused"} says the same as a file.
    """
    if isinstance(name, Mapping):
        return _mapped_tagset([f"{tag} {meaning}" for tag, meaning in name.items()], Path("your own"))
    if str(name).lower() in BUILT_IN:
        return built_in(str(name).lower())
    if not (path := Path(name)).exists():
        raise unknown_name("tagset or mapping file", str(name), BUILT_IN)
    return _mapped_tagset(decode(read_bytes(path), path).splitlines(), path)


def recorded_tagset(name: PathLike | Mapping[str, str]) -> str | dict[str, str]:
    """A tagset as settings hold it: a built-in one by its name, and another whole, to need no file."""
    if str(name).lower() in BUILT_IN:
        return str(name)
    return {rule.tag: f"{rule.upos} {rule.role}".strip() for rule in named_tagset(name).rules}


def _mapped_tagset(lines: list[str], path: Path) -> Tagset:
    rules: dict[str, Rule] = {}
    roles = {rule.role for known in BUILT_IN for rule in built_in(known).rules}
    for number, line in enumerate(lines, 1):
        match = _MAPPING_LINE.fullmatch(normalize("NFC", line[:1000]))
        if match and match[2].upper() in UPOS:
            role = (match[3] or "").lower()
            rule = Rule(match[1].upper(), match[2].upper(), role if role in roles else "")
            if rules.setdefault(rule.tag, rule) != rule:
                raise CollexError(
                    f"{path}, line {number}: the tag {match[1]} is mapped twice. Keep one line."
                )
        elif rules and line.strip(" \t,;\xa0") and not line.startswith("#"):  # before the first rule: a title
            raise CollexError(f"{path}, line {number}: expected a tag and one of {', '.join(UPOS)}.")
    if not rules:
        raise CollexError(
            f"{path} maps no tag. Give a tag and its UPOS class on each line, such as: NN1 NOUN"
        )
    return Tagset(path.name, None, tuple(rules.values()))
