"""The traits of a language's tags and its built-in tagger. Each is a table of `language.toml`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from collex.languages.writing import WordSet


@dataclass(frozen=True)
class Tagsets:
    """The tagsets whose maps lie in the folder."""

    # Each one's name, which is that of its .tsv file, and its title. Of two that fit a file, the first wins.
    titles: Mapping[str, str] = field(default_factory=dict)
    # The one that spaCy's pipelines give.
    of_pipelines: str | None = None
    # Corpora in other languages use them too, so they prove nothing about a corpus's language.
    borrowed: bool = False


@dataclass(frozen=True)
class TaggerModel:
    """A model that comes with HanTa, and what corrects it on technical text. Tags are spelt as HanTa does."""

    file: str
    memory_mb: int
    tagset: str
    # The tags of tokens that the model cannot judge, by their kind: noun, name, number, other, truncated,
    # stop, comma, punctuation, and perhaps ordinal and possessive.
    forced: Mapping[str, str]
    # Punctuation marks that have a tag of their own.
    marks: Mapping[str, str] = field(default_factory=dict)
    # The tags that the tagset spells in another way.
    spelled: Mapping[str, str] = field(default_factory=dict)
    # Tags that the model guesses too readily for a word it has not seen.
    rarely_new: WordSet = frozenset()
    # Other new words with a hyphen are no verbs.
    verb_prefixes: WordSet = frozenset()
    # A new word with a hyphen has the class of its last part. Not so *hands-on*.
    last_part_decides: bool = True
