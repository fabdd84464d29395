"""Text as people save it to clean text: ordinary characters, a paragraph a line, blank lines between."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import regex

from collex.corpus.raw.languages import Language, language
from collex.corpus.raw.sentences import BULLETS, LIST_MARKER, STOPS

SOFT_HYPHEN = "\u00ad"
_REPLACEMENTS = {
    **dict.fromkeys("’ʼ", "'"),
    **dict.fromkeys("‐‑", "-"),
    **dict.fromkeys("\r\v\x85\u2028", "\n"),
    **dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff", ""),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆĳĲſ"},
    "\r\n": "\n",
    "\u2029": "\n\n",
    "\f": "\n",
    "‘": "'",
    "“": '"',
    "”": '"',
    "„": '"',
}
_ODD = regex.compile(rf"\r\n|[{''.join(_REPLACEMENTS)}\p{{Cc}}\p{{Cs}}\p{{Co}}\p{{Zs}}](?<![ \n\t])")
_INVISIBLE = regex.compile(
    rf"{SOFT_HYPHEN}(?:[ \t]*+\n[ \t]*+(?=\p{{Ll}}))?|(?<=\p{{Latin}})[\u200c\u200d]|[\u202a-\u202e\u2066-\u2069]"
)
_ACCENT_AS_APOSTROPHE = regex.compile(r"(?<=\p{L})[´`](?=(?:s|t|re|ve|ll|d|m)\b)")
_WORD = regex.compile(r"\w++(?:-\w++)*+")
_PUNCTUATED = regex.compile(rf"""[{STOPS}:;]["')\]»«]*$""")
_SENTENCE_MARK = regex.compile(rf"[{STOPS}](?!\w)")
_WIDEST_WRAP = 200


def plain_text(text: str, lang: str | None = None) -> str:
    """Clean text, in which the line breaks that end a paragraph or heading have become blank lines."""
    lines = [line.strip() for line in clean_characters(text).split("\n")]
    return joined(_paragraphs(lines, language(lang)), lang)


def clean_characters(text: str) -> str:
    text = _ODD.sub(lambda match: _REPLACEMENTS.get(match[0], " "), text)
    text = _ACCENT_AS_APOSTROPHE.sub("'", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", text)


def joined(paragraphs: list[list[str]], lang: str | None) -> str:
    """The text of paragraphs given as lines, with the words that a line end broke made whole."""
    counts: Counter[str] = Counter()
    if any(line.endswith("-") for lines in paragraphs for line in lines[:-1]):
        counts.update(word for lines in paragraphs for line in lines for word in _WORD.findall(line.lower()))
    texts = (
        "".join(
            _line_end(line, following, counts, language(lang)) for line, following in pairwise([*lines, ""])
        )
        for lines in paragraphs
    )
    return "\n\n".join(filter(None, (" ".join(text.split()) for text in texts)))


def _line_end(line: str, following: str, counts: Counter[str], lang: Language) -> str:
    """The line as it joins the next: with a space, with its hyphen, or without it."""
    if not (line.endswith("-") and line[-2:-1].isalnum() and (word := _WORD.match(following))):
        return line + " "
    start, rest = _WORD.findall(line[-100:])[-1], word[0]
    if rest in lang.conjunctions and not counts[(start + rest).lower()]:
        return line + " "
    whole, hyphenated = (start + rest).lower(), f"{start}-{rest}".lower()
    if counts[whole] != counts[hyphenated]:
        return line[:-1] if counts[whole] > counts[hyphenated] else line
    if not (start[-1].islower() and rest[0].islower()):
        return line[:-1] if _is_common(whole, lang) and (start + rest).isupper() else line
    if lang.code == "en" and not _is_common(whole, lang):  # English compounds keep their hyphen
        parts = start.rpartition("-")[2], rest.partition("-")[0]
        if all(len(part) > 2 and _is_common(part, lang, 3) for part in parts):
            return line
    return line[:-1]


def _is_common(word: str, lang: Language, zipf: float = 1.5) -> bool:
    from wordfreq import zipf_frequency

    return bool(lang.model) and "-" not in word and zipf_frequency(word, str(lang.code)) >= zipf


def runs_on(line: str, following: str, lang: Language) -> bool:
    """Whether the words on both sides of a line break say that the sentence goes on."""
    first = following.split(maxsplit=1)[0]
    if first in BULLETS or first in "-*–—" or LIST_MARKER.fullmatch(first) or _PUNCTUATED.search(line[-8:]):
        return False
    last = line.rsplit(maxsplit=1)[-1]
    return (first[0].islower() and first.islower()) or last in lang.function_words or last[-1] in ",-"


def starts_anew(line: str, following: str, lang: Language) -> bool:
    """Whether a line without final punctuation stands before a word that opens a sentence."""
    first, *rest = following.split(maxsplit=2)
    is_title = not rest or (lang.code != "de" and not rest[0].islower())
    return line[-1].isalnum() and lang.opens_sentence(first) and first not in ("A", "Sie") and not is_title


def _reach(line: str, following: str) -> int:
    """How long the line would be with the next line's first word."""
    return len(line) + 1 + len(following.split(maxsplit=1)[0])


def _wrap_range(breaks: list[tuple[str, str]], lang: Language) -> tuple[int, int]:
    """The least reach of a full line and the greatest length of one, if the text is hard-wrapped."""
    sure = [pair for pair in breaks if runs_on(*pair, lang) and len(pair[0]) <= _WIDEST_WRAP]
    if not sure:
        # Too little to go by: a line is full if it is about the longest, and too long for a heading.
        longest = max((len(line) for pair in breaks for line in pair), default=0)
        return (max(longest, 50), longest) if longest <= 100 else (0, 0)
    reaches = sorted(_reach(*pair) for pair in sure)
    middle = reaches[len(sure) // 2]
    reaches = [reach for reach in reaches if reach >= 0.8 * middle]
    least, most = reaches[len(reaches) // 25], middle * 5 // 4
    if len(sure) < 10:
        least = least * 9 // 10
    long_lines = sum(_reach(*pair) >= least for pair in breaks)
    return (least, most) if len(sure) >= 0.25 * long_lines else (0, 0)


def _paragraphs(lines: list[str], lang: Language) -> list[list[str]]:
    least, most = _wrap_range([pair for pair in pairwise(lines) if all(pair)], lang)
    paragraphs: list[list[str]] = []
    for line, following in pairwise(["", *lines]):
        if not following:
            continue
        if line and (
            runs_on(line, following, lang)
            or (
                len(line) <= most
                and _reach(line, following) >= least
                and not starts_anew(line, following, lang)
            )
        ):
            paragraphs[-1].append(following)
        else:
            paragraphs.append([following])
    return [item for lines in paragraphs for item in _list_items(lines)]


def _list_items(lines: list[str]) -> Iterator[list[str]]:
    """Takes apart lines that only seem to run on: a word list, or sentences without punctuation."""
    is_list = (
        len(lines) > 2
        and (len(lines) > 20 or max(map(len, lines)) < 40)
        and sum(bool(_SENTENCE_MARK.search(line)) for line in lines) <= len(lines) // 50
    )
    yield from ([line] for line in lines) if is_list else [lines]
