"""What a corpus shows about its own words."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

_TOPIC_SCHEMA = pl.Schema({"stretch": pl.String, "ratio": pl.Float64})
USES = ("complemented", "modifying", "coordinated", "repeated")
_USES_SCHEMA = pl.Schema({"word": pl.String} | dict.fromkeys(USES, pl.Float64))
FORM_SCHEMA = pl.Schema(
    {
        "form_key": pl.String,
        "noun_lemma": pl.String,
        "adjective_lemma": pl.String,
        "usual": pl.String,  # its commonest spelling where capitals mean something
        "has_lower_case": pl.Boolean,
    }
)


class LongForm(NamedTuple):
    """The candidate that an abbreviation stands for."""

    key: tuple[str, ...]
    headword: str  # the abbreviation itself, if the long form is in another language


class DefinedTerm(NamedTuple):
    """A term that the corpus defines."""

    words: tuple[str, ...]  # a single word as it was written, or else stems
    key: tuple[str, ...]
    headword: str | None  # None where it is printed as any other candidate
    definition: str
    document: str
    is_anywhere: bool  # whether its words count even where they are no candidate


@dataclass(frozen=True, eq=False)
class Usage:
    """What a corpus has shown of its words, all of which are keys. An empty one corrects nothing.

    Attributes:
        acronyms_beside: For a word and its neighbour, whether it is an acronym there.
        stray_verbs: Verb forms that the tagger takes for nouns, mostly at the start of a sentence.
        forms: What is known of each form.
        homographs: Acronyms that are an ordinary word too.
        respelled: For a rarer spelling of a word, the commoner.
        joined: For two words with a space between, the one word that is commoner.
        parted: For a word that is commoner as two, the length of the first.
        names: The lemmas of names and code.
        counters: Nouns that take any number, as *page* does.
        lettered: Nouns that a small letter labels, as in *cytochrome c*.
        genders: For a lemma, how often each gender shows.
        singulars: The lemmas that occur several times in the singular.
        topic: For each `stretch` of letters, the `ratio` of its rates here and in general language.
        uses: For each `word`, the share of its occurrences in each of the `USES`.
        long_forms: By abbreviation.
        defined: The terms that it defines, in the order in which their definitions are preferred.
        stems: For each form of a word in a longer one of those, the word that stands for all its forms.
        tokens: How many all this was learned from.
    """

    acronyms_beside: Mapping[str, bool] = field(default_factory=dict)
    stray_verbs: frozenset[str] = frozenset()
    forms: pl.DataFrame = field(default_factory=FORM_SCHEMA.to_frame)
    homographs: frozenset[str] = frozenset()
    respelled: Mapping[str, str] = field(default_factory=dict)
    joined: Mapping[str, str] = field(default_factory=dict)
    parted: Mapping[str, int] = field(default_factory=dict)
    names: frozenset[str] = frozenset()
    counters: frozenset[str] = frozenset()
    lettered: frozenset[str] = frozenset()
    genders: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    singulars: frozenset[str] = frozenset()
    topic: pl.DataFrame = field(default_factory=_TOPIC_SCHEMA.to_frame)
    uses: pl.DataFrame = field(default_factory=_USES_SCHEMA.to_frame)
    long_forms: Mapping[str, LongForm] = field(default_factory=dict)
    defined: tuple[DefinedTerm, ...] = ()
    stems: Mapping[str, str] = field(default_factory=dict)
    tokens: int = 0

    def definitions(self) -> pl.DataFrame:
        """Each `candidate` that is defined, with its `headword`, its `definition` and its `document`."""
        rows = [(" ".join(each.key), each.headword, each.definition, each.document) for each in self.defined]
        schema = dict.fromkeys(["candidate", "headword", "definition", "document"], pl.String)
        return pl.DataFrame(rows, schema, orient="row").unique("candidate", keep="first", maintain_order=True)

    def sources_of(self, key: str) -> set[str]:
        """Words of which each occurrence of a candidate has one, in a form or lemma or as a part of it."""
        last = key.rpartition(" ")[2]
        words = {last, *(short for short, long in self.long_forms.items() if " ".join(long.key) == key)}
        words |= {pair.rpartition(" ")[2] for pair, whole in self.joined.items() if whole in words}
        words |= {rarer for rarer, commoner in self.respelled.items() if commoner.endswith(tuple(words))}
        ends = {term.words[-1] for term in self.defined if " ".join(term.key) == key}
        words |= ends | {form for form, stem in self.stems.items() if stem in ends}
        keys = pl.col("noun_lemma", "adjective_lemma", "usual")
        forms = self.forms.filter(pl.any_horizontal(keys.str.contains_any(list(words))))["form_key"]
        words = {word.lower() for word in words}
        # Whatever has *mass-produced* has *mass* too, and each further word lets more sentences through.
        return words | set(forms.filter(~forms.str.contains_any(list(words))).str.to_lowercase())


def among(column: pl.Expr, words: frozenset[str] | tuple[str, ...]) -> pl.Expr:
    """Whether a column's text is one of these words."""
    return column.is_in(pl.Series(list(words), dtype=pl.String).implode())


def looked_up(column: pl.Expr, table: Mapping[str, str]) -> pl.Expr:
    """A column's text as a table replaces it, or null where it does not."""
    old, new = (pl.Series(list(each), dtype=pl.String) for each in (table.keys(), table.values()))
    return column.replace_strict(old, new, default=None) if table else pl.lit(None, pl.String)
