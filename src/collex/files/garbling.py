"""Signs that bytes would be garbled in a legacy encoding. They alone never choose an encoding."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import regex

from collex.languages import Language, all_languages
from collex.languages.frequencies import zipf_frequencies

# Encodings in common use that serve the same languages, the one of Windows first.
_FAMILIES = (
    "cp1252 iso8859-15 mac-roman cp850",
    "cp1250 iso8859-2",
    "cp1251 koi8-r koi8-u cp866 iso8859-5",
    "cp1253 iso8859-7",
    *("cp1254", "cp1255", "cp1256", "cp1257"),
    "cp932 euc_jp",
    "gb18030 big5",
    "cp949",
)
_CODE_PAGE_OF = {name: family.split()[0] for family in _FAMILIES for name in family.split()}
_SAMPLED, _DISTINCT = 5000, 200
_WORD_BEYOND_ASCII = re.compile(
    rb"(?<![@-~\x80-\xff])[@-~]*+[\x80-\xff][@-~\x80-\xff]*+"
)  # a word beyond ASCII
_BETWEEN_WORDS = regex.compile(r"[@\[-`{-~\s\xad‘’«»–—…•´®™©\u3001-\u3011！（），：；？・]|^[¿¡‚„“”]|[“”]$")
_ONE_SCRIPT = regex.compile(
    r"\p{Latin}+|\p{Cyrillic}+|\p{Greek}+|\p{Hebrew}+|\p{Arabic}+|\p{Hangul}+|[\p{Han}ぁ-ーA-Za-z]+"
)
_UNIT = re.compile(rb"[ckdm]?m[\xb2\xb3]|\xb5[a-zA-Z]{1,3}")  # m³ and µm, which are words in other encodings
_NO_WORD = regex.compile(
    r"""(?V1) [\ufffd\p{Cc}\p{Co}¤]
    | \p{L} [^\p{L}·×]+ \p{L}                   # a symbol inside
    | \p{Ll} [±¾] | ^¶ \p{Ll}
    | \p{Ll} [\p{Lu}--A-Z]                      # a capital after a small letter
    | [\p{Latin}--\p{ASCII}]{4}
    | [\p{Lu}&&\p{Cyrillic}]{4}                 # KOI8-R and cp1251 swap the cases""",
    regex.VERBOSE,
)
_UTF8_RUN = re.compile(rb"(?:[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3})++")
# In cp1252, a word that ends in a capital such as Ã before closing punctuation is valid UTF-8 by chance.
_CLOSED_WORD = re.compile(rb"[A-Z][\xc2-\xdf][\x85\x92\x94\xa0\xbb](?![A-Za-z\x80-\xff])")


@dataclass(frozen=True)
class RivalEncoding:
    """An encoding that reads better than the guess, and a word that shows it."""

    encoding: str
    offset: int
    guessed: str
    word: str


def code_page(language: Language) -> str:
    """The encoding in which Windows saves this language when it does not use Unicode."""
    return language.code_page or "cp1252"


def pasted_utf8(data: bytes, encoding: str) -> Iterator[int]:
    """The offsets of UTF-8 in bytes that are to be read in a legacy `encoding`."""
    as_utf8 = data.decode(errors="ignore")
    if as_utf8.isascii():
        return
    from ftfy.badness import is_bad

    stray = len(data) - len(as_utf8.encode())
    is_mostly_utf8 = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) > max(2 * stray, 5)
    for run in _UTF8_RUN.finditer(data):
        if is_mostly_utf8 or (
            not _CLOSED_WORD.match(data, max(run.start() - 1, 0))
            and _is_word_in_utf8(data, run)
            and is_bad(data[max(run.start() - 2, 0) : run.end() + 2].decode(encoding, "replace"))
        ):
            yield run.start()


def _is_word_in_utf8(data: bytes, run: re.Match[bytes]) -> bool:
    """Whether no other bytes beyond ASCII touch the run, as they do where another script forms one."""
    return (data[max(run.start() - 1, 0) : run.start()] + data[run.end() : run.end() + 1]).isascii()


def better_reading(data: bytes, guess: str, language: Language) -> RivalEncoding | None:
    """Another common encoding in which the bytes make more real words than in the `guess`, if any."""
    offsets: dict[bytes, int] = {}
    for match in islice(_WORD_BEYOND_ASCII.finditer(data), _SAMPLED):
        offsets.setdefault(match[0][:200], match.start())
    words = [word for word in offsets if not _UNIT.fullmatch(word)][:_DISTINCT]
    if all(_word_score(_read(word, guess), guess, language) > 0 for word in words):
        return None

    rivals = []
    for name in _CODE_PAGE_OF:
        differing = (word for word in words if _read(word, name) != _read(word, guess))
        gains = {word: _score_gain(word, guess, name, language) for word in differing}
        # cp1252 has no rival that is nearly as common, but cp1250 and cp1251 must do better than theirs.
        wins_a_tie = guess in ("cp1250", "cp1251") and _CODE_PAGE_OF[name] == guess
        if gains and sum(gains.values()) + wins_a_tie > 0:
            word = max(gains, key=gains.__getitem__)
            rival = RivalEncoding(name, offsets[word], _read(word, guess)[:30], _read(word, name)[:30])
            rivals.append((sum(gains.values()), rival))
    return max(rivals, key=lambda pair: pair[0])[1] if rivals else None


def _score_gain(word: bytes, guess: str, rival: str, language: Language) -> int:
    """By how much a word's score in the rival encoding is above that in the guessed one."""
    other = _read(word, rival)
    sense = _word_score(other, rival, language)
    if "".join(filter(str.isalpha, other)).isascii():  # cutting a name in two may leave two words
        sense = min(sense, 0)
    return sense - _word_score(_read(word, guess), guess, language)


def _read(word: bytes, encoding: str) -> str:
    return word.decode(encoding, "replace")


@lru_cache(2**16)
def _word_score(text: str, encoding: str, language: Language) -> int:
    """1 for common words of a language that is written in this encoding, −1 for no words at all, else 0."""
    words = [word for word in _BETWEEN_WORDS.split(text) if word]
    could_be_words = all(
        word.isalpha() and (word[1:].upper() == word[1:] or word[1:].islower()) for word in words
    )
    if len(text.encode()) > 2 and words and could_be_words:
        folded = {word.casefold() for word in words}
        if any(folded <= zipf_frequencies(each).keys() for each in _languages_written_in(encoding, language)):
            return 1
    mixes_scripts = any(
        len(word) > 3 and word.isalpha() and not _ONE_SCRIPT.fullmatch(word) for word in words
    )
    return -1 if mixes_scripts or any(map(_NO_WORD.search, words)) else 0


def _languages_written_in(encoding: str, first: Language) -> list[Language]:
    """The languages of an encoding. The likeliest comes `first`, since loading a word list takes time."""
    page = _CODE_PAGE_OF.get(encoding, encoding)
    return [each for each in (first, *all_languages()) if each.code_page == page]
