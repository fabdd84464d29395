"""A token a line, with structure on lines of its own: CWB, Sketch Engine, Korp, TreeTagger."""

from __future__ import annotations

import re

import polars as pl

from collex.core.arrays import shifted
from collex.corpus.columns import IGNORED, TokenFields, declared_roles, tag_coverage, width_of
from collex.corpus.formats.base import BlockItems, FileSample, Format, ItemKind, Layout, kinds_of
from collex.corpus.formats.metadata import AttributeReader
from collex.corpus.formats.pieces import distinct_lines
from collex.documents.characters import unescaped

_MARKUP = r"^<(?:[?!].*|[^\t]+>)$"
_ELEMENT = r"^<(/?[\w:.-]+)"
# Where tokens are numbered as in CoNLL-U, there may be its comments, ranges and empty nodes too.
_NO_WORD = r"^(?:#|\d+[-.]\d+\s)"
_NAME = r"""\b(?:id|title|file)=("[^"]*|'[^']*)"""  # with its opening quote
_KORP_HEADER = re.compile(r"<!--\s*#vrt positional-attributes:(.*?)-->")
_SENTENCES = ("s", "sentence", "sent")
_DOCUMENTS = ("doc", "text")
_PARAGRAPHS = (
    "p",
    "paragraph",
    "head",
    "title",
    "div",
    "seg",
    "u",
    "utterance",
    "item",
    "li",
    "cell",
    "td",
    "th",
)
_BLOCKS = (*_SENTENCES, *_DOCUMENTS, *_PARAGRAPHS)
_FINAL_PUNCTUATION = [".", "!", "?", "。", "！", "？"]

# Traits: how sentences end, whether spaces stand for tabs, and "<doc>" where that, not <text>, is a document.
_BY_MARKUP, _BY_BLANK_LINES, _BY_PUNCTUATION, _SPACES, _DOC = "<s>", "blank", "final", "spaces", "<doc>"
_NUMBERED = "numbered"
_HEADER_ROW = "header:"  # followed by that row


def _elements(lines: list[str]) -> set[str]:
    found = (re.match(_ELEMENT, line) for line in filter(re.compile(_MARKUP).match, map(str.strip, lines)))
    return {match[1].lower() for match in found if match}


def _token_lines(lines: list[str]) -> list[str]:
    is_markup = re.compile(_MARKUP).match
    return [line for line in map(str.strip, lines) if line and not is_markup(line)]


def _are_numbered(tokens: list[str]) -> bool:
    firsts = [line.split(None, 1)[0] for line in tokens if line[0] != "#"]
    return 2 * sum(map(str.isdigit, firsts)) > len(firsts)


def _rows(tokens: list[str]) -> tuple[TokenFields, bool]:
    """The fields of the token lines, and whether spaces separate them."""
    if _are_numbered(tokens):
        tokens = [line for line in tokens if not re.match(_NO_WORD, line)]
    spaced = not any("\t" in line for line in tokens)
    return [line.split(None if spaced else "\t") for line in tokens], spaced


def _look_like_tags(tags: set[str]) -> bool:
    """Whether these values are tags. In a few lines of prose, *in*, *CD* or a comma may pass for one."""
    return sum(map(str.isupper, tags)) >= 2 or len(tags) >= 10


def _recognises(lines: list[str]) -> bool:
    rows, spaced = _rows(_token_lines(lines))
    width = width_of(rows)
    regular = [row for row in rows if len(row) >= width and all(field.count(" ") < 4 for field in row[:2])]
    if not rows or width > 100 or len(regular) < 0.6 * len(rows):
        return False
    marked_up = bool(_elements(lines) & set(_SENTENCES))
    if width == 1:
        return marked_up and sum(len(row) == 1 for row in rows) > 0.9 * len(rows)
    columns = list(range(1, min(width, 8)))
    if spaced:  # most likely prose, which must be told quickly: a folder may have thousands of files
        if sum(len(row) == width for row in rows) <= 0.9 * len(rows):
            return False
        columns = [at for at in columns if marked_up or _look_like_tags({row[at] for row in regular})]
    if any(tag_coverage(regular, at, None)[1] >= 0.9 for at in columns):
        return True
    # Tags that no tagset knows still look like tags, but a table of phrases has spaces in its cells.
    like_tags = sum(" " not in row[1] for row in regular) > 0.9 * len(rows)
    like_tokens = sum(" " not in row[0] for row in regular) > 0.7 * len(rows)
    return not spaced and (marked_up or (like_tags and like_tokens))


def _sample(lines: list[str]) -> FileSample:
    tokens = _token_lines(lines)
    rows, spaced = _rows(tokens)
    elements = _elements(lines)
    blank_lines = sum(not line.strip() for line in "\n".join(lines).strip().split("\n"))
    if elements & set(_SENTENCES):
        ending = _BY_MARKUP
    elif 2 * blank_lines > sum(row[0] in _FINAL_PUNCTUATION for row in rows):
        ending = _BY_BLANK_LINES
    else:
        ending = _BY_PUNCTUATION
    traits = {ending, *[_SPACES] * (spaced and width_of(rows) > 1), *[_DOC] * ("doc" in elements)}
    traits |= {_NUMBERED} if _are_numbered(tokens) else set()
    header = next(filter(None, map(_KORP_HEADER.match, lines)), None)
    roles = declared_roles([name.rstrip("/") for name in header[1].split()]) if header else None
    if rows and not spaced and "form" in (named := declared_roles(rows[0])) and {"tag", "upos"} & set(named):
        roles = named
        traits.add(_HEADER_ROW + "\t".join(rows.pop(0)))
    return FileSample(rows, roles, tuple(sorted(traits)))


def _sentence_final_values(layout: Layout) -> tuple[str, list[str]]:
    """The column that shows the end of a sentence in a file without markup, and its values there."""
    tagset = layout.columns.tagset
    return ("tag", tags) if tagset and (tags := tagset.tags_with("final")) else ("form", _FINAL_PUNCTUATION)


def _sentence_end(layout: Layout) -> bytes:
    ends = [rf"</?(?:{'|'.join(_BLOCKS)})(?: [^\t\n]*)?>[ \r]*"]
    if _BY_MARKUP not in layout.traits:
        ends.append(r"[ \t\r]*")
    if _BY_PUNCTUATION in layout.traits:
        role, values = _sentence_final_values(layout)
        gap = " " if _SPACES in layout.traits else r"\t"
        before = rf"(?:[^{gap}\n]++{gap}{'++' if gap == ' ' else ''}){{{layout.columns.roles.index(role)}}}"
        ends.append(rf"{before}(?:{'|'.join(map(re.escape, values))})(?:[{gap}\r][^\n]*)?")
    return rf"(?i)\n[ \t]*+(?:{'|'.join(ends)})\n".encode()


def _with_fields(types: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    roles, line = layout.columns.roles, pl.col("written")
    if _SPACES in layout.traits:
        line = pl.col("item").str.replace_all(" +", "\t")
    fields = pl.when(~pl.col("markup")).then(line).str.split_exact("\t", len(roles) - 1)
    types = types.with_columns(fields=fields).with_columns(
        pl.col("fields").struct[at].str.strip_chars().alias(role)
        for at, role in enumerate(roles)
        if role != IGNORED
    )
    if "lempos" in roles and "lemma" not in roles:
        types = types.with_columns(lemma=pl.col("lempos").str.replace(r"-[a-z]$", ""))
    return types.with_columns(_unescaped(types[name]) for name in ("form", "lemma", "tag") if name in types)


def _unescaped(texts: pl.Series) -> pl.Series:
    at = texts.str.contains("&", literal=True).arg_true()
    return texts.scatter(at, [unescaped(text) for text in texts.gather(at)]) if len(at) else texts


def _describe_layout(layout: Layout) -> list[str]:
    roles = ",".join("word" if role == "form" else role for role in layout.columns.roles)
    role, values = _sentence_final_values(layout)
    if _BY_PUNCTUATION not in layout.traits:
        ending = "their tags" if _BY_MARKUP in layout.traits else "blank lines"
    else:
        ending = f"the tag {' or '.join(values)}" if role == "tag" else "final punctuation"
    return [f"columns {roles}", f"sentences end at {ending}"]


def _document_elements(layout: Layout) -> tuple[str, ...]:
    return ("doc",) if _DOC in layout.traits else _DOCUMENTS


def _read(data: bytes, layout: Layout, with_parse: bool) -> BlockItems:
    ids, types = distinct_lines(data)
    line, element, roles = pl.col("item"), pl.col("element"), layout.columns.roles
    types = types.with_columns(line.str.strip_chars_start(" ").str.strip_chars_end(), written=line)
    types = types.with_columns(markup=line.str.contains(_MARKUP))
    types = types.with_columns(element=pl.when("markup").then(line).str.extract(_ELEMENT).str.to_lowercase())
    types = _with_fields(types, layout)
    # An empty tag is an unknown one, a missing lemma is supplied, and a missing head attaches nothing.
    needed = [role for role in roles if role in ("form", "tag", "upos")]
    header = [trait.removeprefix(_HEADER_ROW) for trait in layout.traits if trait.startswith(_HEADER_ROW)]
    numbered = _NUMBERED in layout.traits and roles[0] != "form"
    no_word = line.str.contains(_NO_WORD) if numbered else pl.lit(False)
    kinds = kinds_of(
        types,
        ids,
        (line == "", ItemKind.IGNORED if _BY_MARKUP in layout.traits else ItemKind.SENTENCE_END),
        (element.is_in(_document_elements(layout)), ItemKind.DOCUMENT),
        (element.str.strip_prefix("/").is_in(_BLOCKS), ItemKind.SENTENCE_END),
        (element == "g", ItemKind.GLUE),
        (pl.col("markup") | no_word, ItemKind.IGNORED),
        *((line == row, ItemKind.SENTENCE_END) for row in header),
        (pl.any_horizontal(pl.col(needed).is_null(), pl.col("form") == ""), ItemKind.BROKEN),
    )
    names = types["item"].gather(ids[kinds == ItemKind.DOCUMENT]).str.extract(_NAME).str.slice(1)
    items = BlockItems(
        types.select("^(form|lemma|upos|tag)$"),
        ids,
        kinds,
        f"a tag such as <s>, or the columns {', '.join(roles)}, separated by tabs",
        document_names=_unescaped(names).to_list(),
    )
    if _BY_PUNCTUATION in layout.traits:
        role, values = _sentence_final_values(layout)
        final = types[role].str.to_uppercase().is_in(values).fill_null(False)
        items.opens_sentence = shifted(final.to_numpy().take(ids), -1)
    if with_parse:
        items.heads = types["head"].cast(pl.Int32, strict=False).fill_null(-1).to_numpy().take(ids)
        items.relations = ids, types["deprel"]
    return items


VERTICAL = Format(
    "vertical",
    (".vrt", ".vert"),
    _recognises,
    _sample,
    _sentence_end,
    _read,
    _describe_layout,
    bulk=2,
    metadata_reader=lambda layout: AttributeReader(_document_elements(layout)),
)
