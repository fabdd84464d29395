"""What collex assumes of a language."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from collex.errors import CollexError

# Compounds are one word, adjectives inflect, the verb comes late and its particle separates.
GERMAN_LIKE = ("de", "nl")
# The noun comes first in its phrase, and these words link its parts: *énergie éolienne*, *pompe à chaleur*.
LINKING_WORDS = {
    "fr": ("de", "d'", "d’", "du", "des", "à", "au", "aux", "en"),
    "es": ("de", "del"),
    "ca": ("de", "d'", "d’", "del", "dels"),
    "it": ("di", "d'", "d’", "del", "della", "dello", "dei", "degli", "delle", "dell'", "dell’", "a", "da"),
    "pt": ("de", "do", "da", "dos", "das"),
    "ro": ("de",),
}
FUSED_PREPOSITIONS = {
    "de": {
        fused: preposition
        for preposition, forms in {
            "an": "am ans",
            "auf": "aufs",
            "bei": "beim",
            "durch": "durchs",
            "für": "fürs",
            "hinter": "hinterm hinters",
            "in": "im ins",
            "um": "ums",
            "unter": "unterm unters",
            "von": "vom",
            "vor": "vorm vors",
            "zu": "zum zur",
            "über": "überm übers",
        }.items()
        for fused in forms.split()
    },
    "nl": {"ten": "te", "ter": "te"},
}

_TELLING_WORDS = {
    "de": "der die das und ist nicht ein eine zu zur zum den dem von mit sich auf für wird im sie",
    "en": "the of and is to that with for are this was by not be it",
    "nl": "het een van en is dat op te zijn voor met niet wordt ook de",
    "fr": "le la les des et est un une du dans pour qui pas au de",
    "es": "el la los las y es un una del por con que para se de",
    "it": "il la di che è un una per non della con gli sono e",
    "pt": "o os um uma do da em não é com para que dos e de",
}
RECOGNISED = frozenset(_TELLING_WORDS)
_NAMES = {"german": "de", "deutsch": "de", "english": "en", "dutch": "nl", "french": "fr", "spanish": "es"}
_LEAST_SHARE = 0.08


def _hits(counts: Counter[str]) -> dict[str, int]:
    return {
        lang: sum(counts.get(word, 0) for word in telling.split()) for lang, telling in _TELLING_WORDS.items()
    }


def leans_elsewhere(words: Iterable[str], lang: str) -> bool:
    """Whether these words have more function words of another language than of this one."""
    hits = _hits(Counter(map(str.lower, words)))
    return max(hits.values()) > hits[lang]


def language_of(words: Iterable[str]) -> str | None:
    """The language whose function words are commonest here, if they are common and it stands out."""
    counts = Counter(word.lower() for word in words)
    hits = _hits(counts)
    best, second = sorted(hits, key=hits.__getitem__, reverse=True)[:2]
    # One word alone proves nothing: *de* and *e* are common in many languages.
    varied = sum(word in counts for word in _TELLING_WORDS[best].split()) >= min(8, 2 + len(counts) // 40)
    clear = hits[best] >= _LEAST_SHARE * counts.total() and hits[best] > 1.2 * hits[second]
    return best if clear and varied else None


def language_code(name: str) -> str:
    """ "de" for "DE", "de-AT" or "German"."""
    name = name.strip().lower()
    code = _NAMES.get(name, name.replace("_", "-").split("-")[0])
    if not (code.isascii() and code.isalpha() and len(code) in (2, 3)):
        raise CollexError(f"--lang {name!r} is no language code. Give one such as de, en or nl.")
    return code
