"""Text as people save it to clean text: ordinary characters, a paragraph a line, blank lines between."""

from __future__ import annotations

import unicodedata
from collections import Counter
from itertools import pairwise

import regex

from collex.tagging.languages import Language, language
from collex.tagging.sentences import BULLETS, LIST_MARKER, STOPS

_REPLACEMENTS = {
    **dict.fromkeys("’ʼ", "'"),
    **dict.fromkeys("‐‑", "-"),
    **dict.fromkeys("\r\v\x85\u2028", "\n"),
    **dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff", ""),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆĳĲſ"},
    "\r\n": "\n",
    "\u2029": "\n\n",
    **dict.fromkeys(("\f", "\n\f", "\r\n\f"), "\n"),
    "‘": "'",
    "“": '"',
    "”": '"',
    "„": '"',
}
_ODD = regex.compile(rf"\r?\n\f|\r\n|[{''.join(_REPLACEMENTS)}\p{{Cc}}\p{{Cs}}\p{{Co}}\p{{Zs}}](?<![ \n\t])")
_INVISIBLE = regex.compile(
    r"\xad(?:[ \t]*+\n[ \t]*+(?=\p{Ll}))?"  # a soft hyphen, and the line break that it caused
    r"|(?<=\p{Latin})[\u200c\u200d]|[\u202a-\u202e\u2066-\u2069]"  # other scripts spell with the joiners
)
_COLOUR_CODE = regex.compile(r"\x1b\[[\d;]*+m")
_ACCENT_AS_APOSTROPHE = regex.compile(r"(?<=\p{L})´(?=(?:s|t|re|ve|ll|d|m)\b)")
_WORD = regex.compile(r"\w++(?:-\w++)*+")
_LOOSE_HYPHEN = regex.compile(r"\b(\p{L}{2,}+)- (?=(\p{L}++))")
_PUNCTUATED = regex.compile(rf"""[{STOPS}:;]["')\]»«]*$""")
_SENTENCE_MARK = regex.compile(rf"[{STOPS}](?!\w)")
_WIDEST_WRAP = 200


def plain_text(text: str, lang: str | None = None) -> str:
    """Clean text, in which the line breaks that end a paragraph or heading have become blank lines."""
    lines = [line.strip() for line in clean_characters(text).split("\n")]
    return joined(_paragraphs(lines, language(lang)), lang)


def clean_characters(text: str) -> str:
    text = _ODD.sub(lambda match: _REPLACEMENTS.get(match[0], " "), _COLOUR_CODE.sub("", text))
    text = _ACCENT_AS_APOSTROPHE.sub("'", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", text)


def joined(paragraphs: list[list[str]], lang: str | None) -> str:
    """The text of paragraphs given as lines, with the words that a line end broke made whole."""
    counts: Counter[str] = Counter()
    if any(line.endswith("-") or "- " in line for lines in paragraphs for line in lines):
        counts.update(word for lines in paragraphs for line in lines for word in _WORD.findall(line.lower()))
    known = language(lang)

    def rejoined(match: regex.Match[str]) -> str:
        """A word whose lines another program joined is mended if the text has it whole elsewhere."""
        start, rest = match[1].lower(), match[2].lower()
        is_attested = counts[start + rest] or counts[f"{start}-{rest}"]
        return str(_line_end(match[1] + "-", match[2], counts, known) if is_attested else match[0])

    texts = []
    for lines in (item for paragraph in paragraphs for item in _list_items(paragraph, known)):
        text = "".join(_line_end(line, after, counts, known) for line, after in pairwise([*lines, ""]))
        text = " ".join(text.split())
        texts.append(_LOOSE_HYPHEN.sub(rejoined, text) if "- " in text else text)
    return "\n\n".join(filter(None, texts))


def _line_end(line: str, following: str, counts: Counter[str], lang: Language) -> str:
    """The line as it joins the next: with a space, with its hyphen, or without it."""
    if not (line.endswith("-") and line[-2:-1].isalnum() and (word := _WORD.match(following))):
        return line + " "
    start, rest = _WORD.findall(line[-100:])[-1], word[0]
    if rest in lang.conjunctions and not (lang.code == "en" and counts[(start + rest).lower()]):  # mot-or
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
    return (first[0].islower() and first.islower()) or _is_unfinished(line, lang)


def _is_unfinished(line: str, lang: Language) -> bool:
    *_, before, last = "", *line.rsplit(maxsplit=2)
    is_adjective = before.lower() in lang.articles and last.islower()  # a German noun may follow
    return line[-1] in ",-" or last in lang.function_words or is_adjective


def starts_anew(line: str, following: str, lang: Language) -> bool:
    """Whether a line without final punctuation stands before a word that opens a sentence."""
    first, *rest = following.split(maxsplit=2)
    is_title = not rest or (lang.code != "de" and not rest[0].islower())
    return line[-1].isalnum() and lang.opens_sentence(first) and first not in ("A", "Sie") and not is_title


def _reach(line: str, following: str) -> int:
    """How long the line would be with the next line's first word."""
    return len(line) + 1 + len(following.split(maxsplit=1)[0])


def _wrap_range(lines: list[str], lang: Language) -> tuple[int, int]:
    """The least reach of a full line and the greatest length of one, if the text is hard-wrapped."""
    breaks = [pair for pair in pairwise(lines) if all(pair)]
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
    too_long = sum(len(line) > most for line in lines)
    return (least, most) if len(sure) >= max(long_lines / 4, too_long) else (0, 0)


def _paragraphs(lines: list[str], lang: Language) -> list[list[str]]:
    least, most = _wrap_range(lines, lang)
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
    return paragraphs


def _list_items(lines: list[str], lang: Language) -> list[list[str]]:
    """Takes apart lines that only seem to run on: a list in lower case, or sentences without punctuation."""
    if len(lines) < 3 or sum(bool(_SENTENCE_MARK.search(line)) for line in lines) > len(lines) // 50:
        return [lines]
    longest = max(map(len, lines))
    if len(lines) < 60 and longest > 25 and all(_reach(*pair) > 0.9 * longest for pair in pairwise(lines)):
        return [lines]  # every line is full
    items = [[lines[0]]]
    for line, following in pairwise(lines):
        if " " in line and _is_unfinished(line, lang):
            items[-1].append(following)
        else:
            items.append([following])
    return items
