"""The traits of a language's grammar that patterns and keys follow. Each is a table of `language.toml`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Words = tuple[str, ...]


@dataclass(frozen=True)
class WordForms:
    """What lemmas need that can be listed. The rest is in the folder's `rules.py`."""

    # Each preposition with the forms in which it has fused with an article: *zu* with "zum zur".
    fused_prepositions: Mapping[str, str] = field(default_factory=dict)
    # Endings that make other words, though a dictionary may take them for inflections: *riding*, *rider*.
    deriving_endings: Words = ()


@dataclass(frozen=True)
class NounPhrases:
    """How nouns and adjectives make terms."""

    # Which noun of a run is its head: the last in *wind turbine*, the first in *pompe à chaleur*.
    head: Literal["first", "last"]
    # Where most adjectives stand beside their noun.
    adjectives: Literal["before", "after"]
    # Adjectives agree with their noun, so they enter a key as lemmas.
    adjectives_inflect: bool = False
    # A regular expression for the ending that a tagger may leave on an adjective's lemma. Its group stays.
    adjective_ending: str = ""
    # Compounds are written apart, so a hyphen is a space: *T-cell* is *T cell*.
    open_compounds: bool = False
    # A run of nouns is one compound, so a phrase goes on to the last of them.
    noun_runs: bool = False
    # These may stand anywhere inside a phrase whose head comes first: *gaz à effet de serre*.
    linking_words: Words = ()
    # The keys of linking words that have several spellings.
    link_keys: Mapping[str, str] = field(default_factory=dict)
    # These attach one whole, bare phrase to a head that comes last: *angle of attack*.
    attaching_words: Words = ()
    # A participle before a noun is tagged as a verb: *the running rein*.
    verbs_modify_nouns: bool = False
    # One noun modifies another as a genitive after an article, and not by standing beside it.
    genitive_follows: bool = False


@dataclass(frozen=True)
class Clauses:
    """Word order, for finding relations where there is no parse."""

    # All verbs but the finite one of a main clause come last, after their object: *Antrag stellen*.
    verb_last: bool = False
    # A finite verb's particle parts from it, but belongs to its lemma: *nimmt … an* is *annehmen*.
    separable_particles: bool = False
    # Pronouns that stand before a noun, for corpora whose tags do not show that.
    possessives: Words = ()


@dataclass(frozen=True)
class Dependencies:
    """The labels of relations. The defaults are those of Universal Dependencies; a language adds its own."""

    subject: Words = ("nsubj",)
    object: Words = ("obj", "dobj")  # the second is that of version 1
    adverb: Words = ("advmod",)
    particle: Words = ("compound:prt",)
    # A preposition that hangs on its noun, and a noun that hangs on its preposition.
    case_marker: Words = ("case",)
    noun_of_preposition: Words = ()
    # A main verb that hangs on its auxiliary.
    verb_of_auxiliary: Words = ()
    # A phrase with one of these has no governor of its own.
    ungoverned: Words = ("conj", "root")
