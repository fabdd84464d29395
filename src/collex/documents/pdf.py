"""The paragraphs of a PDF, which itself knows only characters and their places."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from collex.core.messages import Message, some
from collex.documents.characters import clean_characters
from collex.documents.plain import CELL_END, ends_row, is_list_marker, runs_on, starts_anew
from collex.documents.unreadable import Unreadable
from collex.languages import Language, file_words

_HYPHEN_MARKS = "\x02\ufffe\u00ad"  # PDFium's marks for a hyphen that ends a line
_LINE = re.compile(rf"\S[^\r\n{_HYPHEN_MARKS}]*[{_HYPHEN_MARKS}]?")
_NOTE_NUMBER = re.compile(r"(?<=[^\W\d_]{3})\d{1,3}\b|(?<=[^\W\d_]{3}[.,])\d{1,3}\b")
_PAGE_NUMBER = r"(?i)\W*(?:(?:%s)\W*)?(?:\d+|[ivx]+)(?:\W+(?:\w{2,3} )?\d+)?\W*"
_SPACE = re.compile(r"(?<=\S) +(?=\S)")
_STAMP_LETTERS = 100  # a scan may have a page number, a header or a stamp as text
_MARGIN_LINES = 4
_NEAR_PAGES = 2  # left and right pages may have different headers


@dataclass(frozen=True)
class Line:
    """A line of a page, with its edges, its height on the page and the size of its font."""

    text: str
    left: float
    right: float
    height: float  # of the baseline on the page
    size: float


def pdf_paragraphs(data: bytes, path: Path, language: Language, left_out: list[Message]) -> list[list[str]]:
    """The lines of each paragraph. The pages that gave no text are added to `left_out`, in words."""
    pages, scans = _pages(data, path)
    pitch = _line_pitch(pages)
    bodies = _without_margins(pages, pitch)
    letters = [_count_letters(body) for body in bodies]
    if max(letters, default=0) < 3:
        raise Unreadable(
            path, "a PDF without text, such as a scan", "Run text recognition (OCR) on it first."
        )
    if missing := [number for number, count in enumerate(letters, 1) if count < 3 or number in scans]:
        left_out.append(
            Message(
                "{page_ranges} of {count:,}: little or no text, as in a scan",
                page_ranges=_page_ranges(missing),
                count=len(pages),
            )
        )
    paragraphs: list[list[str]] = []
    for _, stretch in groupby(bodies, bool):  # no sentence goes on past a page that is missing
        lines = [line for body in stretch for line in body]
        for index, line in enumerate(lines):
            around = lines[max(0, index - 5) : index + 4]
            if index and _continues_paragraph(lines[index - 1], line, around, pitch, language):
                paragraphs[-1].append(line.text)
            else:
                paragraphs.append([line.text])
    return paragraphs


def _count_letters(lines: list[Line]) -> int:
    return sum(sum(map(str.isalpha, line.text)) for line in lines)


def _page_ranges(numbers: list[int]) -> str:
    """As in "pages 2, 5-7"."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return f"{'pages' if len(numbers) > 1 else 'page'} {some(ranges, 20)}"


def rough_pdf_text(data: bytes, path: Path) -> str:
    """All characters as they come, with no regard to their places."""
    texts = []
    with _open_pdf(data, path) as document:
        for page in document:
            texts.append(page.get_textpage().get_text_range())
            page.close()
    return "\n".join(texts)


def _pages(data: bytes, path: Path) -> tuple[list[list[Line]], set[int]]:
    """The lines of each page, and the numbers of the pages that are a picture with hardly any text."""
    pages, scans = [], set()
    with _open_pdf(data, path) as document:
        for number, page in enumerate(document, 1):
            pages.append(list(_lines(page.get_textpage())))
            if _count_letters(pages[-1]) < _STAMP_LETTERS and _is_picture(page):
                scans.add(number)
            page.close()
    return pages, scans


@contextmanager
def _open_pdf(data: bytes, path: Path) -> Iterator[Any]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(data) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise Unreadable(path, "an encrypted PDF", "Save a copy without a password.") from None
        raise Unreadable(path, "a damaged PDF", "Save or fetch it again.") from None


def _is_picture(page: Any) -> bool:
    from pypdfium2 import raw

    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > 0.6 * page.get_width() * page.get_height())


def _with_cell_ends(words: str, page: Any, start: int, size: float) -> str:
    """Puts a tab where a gap is too wide for a space. Justifying a line widens all its gaps alike."""
    gaps = {
        space.start(): page.get_charbox(start + space.end(), loose=True)[0]
        - page.get_charbox(start + space.start() - 1, loose=True)[2]
        for space in _SPACE.finditer(words)
    }
    # An underfull justified line has many wide gaps, and a row of one-word cells has uneven ones.
    is_even = len(gaps) > 1 and max(gaps.values()) - min(gaps.values()) < 0.2 * size
    for at, gap in gaps.items():
        may_be_stretched = is_even or words[at - 1] in ".!?:"  # as typesetters do after a sentence
        least = 3 if may_be_stretched else 1.5 if len(gaps) == 1 else 0.9
        if gap > least * size and not is_list_marker(words[:at]):
            words = words[:at] + CELL_END + words[at + 1 :]
    return words


def _lines(page: Any) -> Iterator[Line]:
    from ctypes import c_double

    from pypdfium2 import raw

    def height(index: int) -> float:
        x, y = c_double(), c_double()
        raw.FPDFText_GetCharOrigin(page, index, x, y)
        return y.value

    # A character at a time, because the page's text as a whole does not keep the characters' numbers.
    text = "".join(
        chr(min(raw.FPDFText_GetUnicode(page, index), 0x10FFFF)) for index in range(page.count_chars())
    )
    for match in _LINE.finditer(text):
        start, words = match.start(), match[0].rstrip()
        middle = next((start + at for at in range(len(words) // 2, len(words)) if words[at].isalpha()), start)
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(page, middle, matrix)
        size = abs(raw.FPDFText_GetFontSize(page, middle)) * math.hypot(matrix.c, matrix.d) or 1.0
        left, right = page.get_charbox(start)[0], page.get_charbox(start + len(words) - 1)[2]
        words = _with_cell_ends(words, page, start, size)
        for note in reversed(list(_NOTE_NUMBER.finditer(words))):
            if height(start + note.start()) > height(start + note.start() - 1) + 0.15 * size:
                words = words[: note.start()] + words[note.end() :]  # raised, so a footnote's number
        if words[-1] in _HYPHEN_MARKS:
            words = words[:-1] + "-"
        if words := clean_characters(
            words.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        ).strip():
            yield Line(words, left, right, height(middle), size)


def _line_pitch(pages: list[list[Line]]) -> float:
    """The usual distance between lines, in font sizes."""
    steps = (round((a.height - b.height) / a.size, 1) for page in pages for a, b in pairwise(page))
    usual = Counter(step for step in steps if 0.8 < step < 3)
    return min((step for step, count in usual.items() if 2 * count >= max(usual.values())), default=1.2)


def _is_apart(upper: Line, lower: Line, pitch: float) -> bool:
    small, large = sorted((upper.size, lower.size))
    return large > 1.12 * small or upper.height - lower.height > 1.3 * pitch * large


def _without_margins(pages: list[list[Line]], pitch: float) -> list[list[Line]]:
    """Drops page numbers, and lines at a page's edge that a page nearby has at the same place."""
    edges = [{line: _letters_only(line) for line in _edge_lines(page, pitch)} for page in pages]
    kept = []
    for number, page in enumerate(pages):
        near = edges[max(0, number - _NEAR_PAGES) : number] + edges[number + 1 : number + 1 + _NEAR_PAGES]
        repeated = [pair for edge in near for pair in edge.items()]
        margin = {
            line
            for line, signature in edges[number].items()
            if _is_page_number(line)
            or any(
                signature == same and abs(line.height - other.height) < line.size for other, same in repeated
            )
        }
        kept.append([line for line in page if line not in margin])
    return kept


def _is_page_number(line: Line) -> bool:
    return bool(re.fullmatch(_PAGE_NUMBER % "|".join(map(re.escape, file_words("page"))), line.text[:60]))


def _letters_only(line: Line) -> str:
    return "".join(filter(str.isalpha, line.text.lower()))


def _edge_lines(page: list[Line], pitch: float) -> Iterator[Line]:
    """The few lines that stand apart at the top and bottom, or else the outermost if it is no sentence."""
    downwards = sorted(page, key=lambda line: -line.height)
    for inwards in (downwards, downwards[::-1]):
        pairs = enumerate(pairwise(inwards[: _MARGIN_LINES + 1]), 1)
        apart = [
            count
            for count, (one, other) in pairs
            if _is_apart(one, other, pitch) or _is_apart(other, one, pitch)
        ]
        margin = inwards[: apart[0]] if apart else []
        if len(margin) == 1 and len(apart) > 1 and _is_page_number(margin[0]):
            yield margin[0]
            margin = inwards[1 : apart[1]]
        if margin and (len(margin) == 1 or len(page) > 3 * len(margin)):
            yield from margin
        elif inwards and inwards[0].text[-1] not in ".,-" and not inwards[0].text[0].islower():
            yield inwards[0]


def _continues_paragraph(
    line: Line, following: Line, around: list[Line], pitch: float, language: Language
) -> bool:
    if ends_row(line.text, following.text, language):
        return False
    if _is_apart(line, following, pitch):
        return line.text[-1] == "-" and following.text[0].islower()
    if runs_on(line.text, following.text, language):
        return True
    # The line is full if the next word would not have fitted in its column.
    column = max(
        other.right for other in around if abs(other.left - line.left) <= 4 * line.size or other is line
    )
    word = (following.right - following.left) * (len(following.text.split()[0]) + 3) / len(following.text)
    is_full = len(line.text) > 20 and line.right + 1.2 * word >= column
    return is_full and not starts_anew(line.text, following.text, language)
