"""What a user may have meant by a word that the corpus lacks."""

from __future__ import annotations

from difflib import get_close_matches

import numpy as np
import polars as pl

from collex.corpus import Corpus
from collex.corpus.batch import FORM, FORM_KEY
from collex.running import Runner

_COMMONEST_TYPES = 40_000
_LEAST_LIKENESS = 0.7


def _plain(text: pl.Expr) -> pl.Expr:
    return text.str.normalize("NFD").str.replace_all(r"\p{Mn}", "").str.to_uppercase()


def spelling_advice(corpus: Corpus, typed: str, runner: Runner) -> str:
    """A sentence for the error. Only an index can offer words at once, the commonest first."""
    near: list[str] = []
    if typed.isalpha() and (lookup := corpus.lookup(runner)):
        types = lookup.vocabulary.rows(np.arange(min(len(lookup.vocabulary), _COMMONEST_TYPES)))
        others = types.filter(FORM_KEY.ne(pl.lit(typed.lower())))
        forms = dict(others.select(_plain(FORM_KEY), FORM).reverse().iter_rows())
        wanted = pl.select(_plain(pl.lit(typed))).item()
        near = [repr(forms[each]) for each in get_close_matches(wanted, forms, 3, _LEAST_LIKENESS)]
    return f"Did you mean {' or '.join(near)}?" if near else "Check its spelling."
