"""A termbase's terms in one language, ready to be looked up."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product

import polars as pl
import regex

from collex.languages import Language
from collex.languages.rules import rules_of
from collex.termbases.checks.words import UNSPACED, Spelling, pieces_of, spellings_of
from collex.termbases.reading import Concept

_MOST_SPELLINGS = 64  # of one term, which has one for each choice among its words' lemmas
_MOSTLY = 0.75
_SHORT_ACRONYM = 3
_NO_WORD = rf"[[^\p{{L}}\p{{M}}\p{{N}}]{UNSPACED}]"
_INNER_CAPITAL = regex.compile(r"\p{L}\p{Lu}")


def with_word_spaces(text: pl.Expr) -> pl.Expr:
    """Only the spaces between two words. Those beside a mark depend on the tokeniser."""
    return text.str.replace_all(f" ?({_NO_WORD}) ?", "$1").str.strip_chars(" ")


def _spellings(text: str, language: Language) -> Iterator[Spelling]:
    choices = [
        # An acronym or a brand is no form of another word: *DNS*, *AIDS*.
        own[:1] if piece[-1].isupper() else own
        for piece in pieces_of(text)
        if (own := spellings_of(piece, language, is_term=True))
    ]
    # The last words change most often, and `product` varies them first.
    for chosen in (*islice(product(*choices), _MOST_SPELLINGS), [each[-1] for each in choices]):
        yield Spelling("".join(each.plain for each in chosen), " ".join(each.written for each in chosen))


@dataclass(frozen=True)
class TermList:
    """Made by `of`.

    Attributes:
        language: That of the text.
        uses: A row for each `concept` and `term` that names it, with `is_forbidden`. Preferred terms lead.
        terms: A row for each `term`, with `is_forbidden` if no concept allows it.
        spellings: Each `term` with each `plain` and `written` of `Spelling` that it has.
        keys: The distinct `plain`, sorted.
    """

    language: Language
    uses: pl.DataFrame
    terms: pl.DataFrame
    spellings: pl.DataFrame
    keys: pl.Series

    @classmethod
    def of(cls, concepts: Sequence[Concept], language: Language, tag: str | None) -> TermList:
        """The concepts' terms in the language with this tag, such as de-AT."""
        rows = [
            (number, " ".join(term.text.split()), term.is_forbidden)
            for number, concept in enumerate(concepts)
            for term in sorted(concept.terms_in(tag or language), key=lambda term: term.status != "preferred")
        ]
        columns = pl.Schema({"concept": pl.Int64, "term": pl.String, "is_forbidden": pl.Boolean})
        uses = pl.DataFrame(rows, columns, orient="row").unique(maintain_order=True)
        terms = uses.group_by("term", maintain_order=True).agg(pl.col("is_forbidden").all())
        spelled = {(term, *each) for term in terms["term"] for each in _spellings(term, language)}
        spellings = pl.DataFrame(
            list(spelled), dict.fromkeys(("term", *Spelling._fields), pl.String), orient="row"
        ).with_columns(with_word_spaces(pl.col("written")))
        return cls(language, uses, terms, spellings, spellings["plain"].unique().sort())

    @property
    def approved(self) -> pl.DataFrame:
        """Each `concept` with each `term` that is not forbidden for it."""
        return self.uses.filter(~pl.col("is_forbidden")).select("concept", "term")

    def next_keys(self, texts: pl.Series) -> pl.Series:
        """For each text the first key that is not below it.

        If any key starts with the text, this one does.
        """
        return self.keys.gather(self.keys.search_sorted(texts, "left").clip(0, len(self.keys) - 1))

    @cached_property
    def key_set(self) -> frozenset[str]:
        """The `keys`, for looking up one at a time."""
        return frozenset(self.keys)

    @cached_property
    def _share_in_lower_case(self) -> float:
        """Many termbases start their terms with a capital, or have only capitals. Those then mean nothing."""
        return float(self.terms["term"].str.contains(r"^\p{Ll}").to_numpy().mean())

    def _is_ordinary(self, word: str) -> bool:
        return rules_of(self.language).dictionary.entry(word.lower()).islower()

    def is_homograph(self, term: str, found: str) -> bool:
        """Whether the term is an acronym, and what was found is the ordinary word: *IT* and *it*."""
        is_acronym = term.isupper() and (1 < len(term) <= _SHORT_ACRONYM or self._share_in_lower_case > 0)
        return is_acronym and not _INNER_CAPITAL.search(found) and self._is_ordinary(found)

    def has_other_capitals(self, term: str, found: str) -> bool:
        """As *Wifi* for *WiFi*, or *debian* for *Debian*.

        Capitals at a word's start or throughout are fine.
        """
        for own, piece in zip(pieces_of(term), pieces_of(found), strict=False):
            differ = [a != b and a.lower() == b.lower() for a, b in zip(own, piece, strict=False)]
            is_name = own[0].isupper() and self._share_in_lower_case >= _MOSTLY
            if differ[0] and is_name and not self._is_ordinary(piece):
                return True
            if any(differ[1:]) and not piece.isupper() and not (own.isupper() and self._is_ordinary(piece)):
                return True
        return False
