"""What collex knows of a language, from the files in data/."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

DATA = Path(__file__).with_name("data")
BUILT_IN = ("de", "en", "nl")

Words = frozenset[str]


@dataclass(frozen=True)
class Language:
    """data/de.toml explains the fields. They are empty for a language without a file."""

    code: str | None
    model: str = ""
    memory_mb: int = 200
    abbreviations: Words = frozenset()
    before_number: Words = frozenset()
    function_words: Words = frozenset()
    conjunctions: Words = frozenset()
    articles: Words = frozenset()
    after_ordinal: Words = frozenset()
    clitics: Words = frozenset()
    elided: Words = frozenset()
    verb_prefixes: Words = frozenset()
    auxiliaries: Words = frozenset()
    rarely_new: Words = frozenset()
    forced: dict[str, str] = field(default_factory=dict)
    upos: dict[str, str] = field(default_factory=dict)

    def opens_sentence(self, word: str) -> bool:
        """True for "The" or "Der", which hardly occur elsewhere."""
        return word.istitle() and word.lower() in self.function_words

    def word_class(self, tag: str) -> str:
        starts = ((start, upos) for upos, listed in self.upos.items() for start in listed.split())
        return max((len(start), upos) for start, upos in starts if tag.startswith(start))[1]


@cache
def language(code: str | None) -> Language:
    if code not in BUILT_IN:
        return Language(code)
    values = tomllib.loads((DATA / f"{code}.toml").read_text(encoding="utf-8"))
    for key, value in values.items():
        if isinstance(value, str) and key != "model":
            words = value.split()
            if key in ("abbreviations", "before_number"):
                words += [word[0].upper() + word[1:] for word in words] + [word.upper() for word in words]
            values[key] = frozenset(words)
    return Language(code, **values)
