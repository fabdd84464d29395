"""Large corpora from the reference ones, with a vocabulary that keeps growing.

Each further copy exchanges all but the commonest words for others of the same tag and about the
same frequency, so its combinations are new, and gives every word seen once a new ending.
"""

import lzma
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from string import ascii_lowercase

import polars as pl

UNCHANGED_RANKS = 200
PAGE_CHARACTERS = 3_000
SENTENCES_IN_PARAGRAPH, DOCUMENTS_IN_FILE, WORDS_IN_SHORT_TEXT = 4, 10, 8


def unpacked(corpora: Path, *names: str) -> bytes:
    return b"".join(lzma.decompress((corpora / f"{name}.xz").read_bytes()) for name in names)


def _copies(words: pl.DataFrame, count: int) -> Iterator[pl.DataFrame]:
    """`words` has the columns word, lemma and tag, and a null tag where a row is no token."""
    columns = ["word", "lemma", "tag"]
    types = words.group_by(columns).len().sort("tag", "len", "word", "lemma", descending=True)
    rows = words.join(types.with_row_index(), on=columns, how="left", maintain_order="left", nulls_equal=True)
    rank, size = pl.int_range(pl.len()).over("tag"), pl.len().over("tag")
    changes = pl.col("tag").is_not_null() & (rank >= UNCHANGED_RANKS)
    for copy in range(count):
        other_rank = UNCHANGED_RANKS + (rank - UNCHANGED_RANKS + copy) % (size - UNCHANGED_RANKS)
        step = pl.when(changes).then(other_rank - rank).otherwise(0)
        others = types[types.select(pl.int_range(pl.len()) + step).to_series()]
        ending = ascii_lowercase[copy // 26] + ascii_lowercase[copy % 26] if copy else ""
        ending = pl.when(changes & (pl.col("len") == 1)).then(pl.lit(ending)).otherwise(pl.lit(""))
        yield others.select(pl.col("word", "lemma") + ending)[rows["index"]]


def write_tokenised(data: bytes, copies: int, path: Path) -> None:
    items = pl.Series("word", [data.decode().replace("\n", " \n ")]).str.split(" ").explode().to_frame()
    words = items.with_columns(
        lemma=pl.lit(""), tag=pl.when(~pl.col("word").is_in(["\n", ""])).then(pl.lit(""))
    )
    with path.open("wb") as file:
        for copy in _copies(words, copies):
            file.write(copy["word"].str.join(" ").item().replace(" \n ", "\n").encode())


def write_tagged(data: bytes, copies: int, path: Path, word: int, lemma: int, tag: int) -> None:
    """A token a line; the last arguments are the numbers of its columns."""
    lines = pl.Series([data.decode().removesuffix("\n")]).str.split("\n").explode()
    width = lines.str.count_matches("\t").max() + 1
    fields = lines.str.splitn("\t", width).struct.unnest()
    roles = {"word": fields.columns[word], "lemma": fields.columns[lemma], "tag": fields.columns[tag]}
    with path.open("wb") as file:
        for copy in _copies(fields.select(**roles), copies):
            changed = fields.with_columns(column.alias(roles[column.name]) for column in copy)
            text = changed.select(pl.concat_str(pl.all(), separator="\t", ignore_nulls=True))
            text.write_csv(file, include_header=False, quote_style="never")


def write_documents(data: bytes, count: int, folder: Path) -> None:
    """The first documents of a vertical file, a file each."""
    folder.mkdir()
    for number, document in enumerate(data.split(b"</text>\n")[:count]):
        (folder / f"{number}.vrt").write_bytes(document + b"</text>\n")


def write_page(source: Path, path: Path) -> None:
    """About a page of running text, in whole lines."""
    prose = "\n".join(line for line in source.read_text("utf-8").splitlines() if len(line) > 200)
    path.write_text(prose[: prose.index("\n", PAGE_CHARACTERS)], "utf-8")


def first_documents(conllu: bytes, tokens: int) -> bytes:
    """Whole documents, until they have so many tokens."""
    [last] = islice(re.finditer(rb"\n\d+\t", conllu), tokens - 1, tokens)
    return conllu[: conllu.index(b"# newdoc", last.start())]


def _raw_tokens(conllu: bytes) -> pl.DataFrame:
    """The columns of `_copies`, with each token's `document` and the `space` that follows it in raw text."""
    lines = pl.Series("line", [conllu.decode()]).str.split("\n").explode().to_frame()
    line, cells = pl.col("line"), pl.col("line").str.split("\t").list
    ends_paragraph = (line == "").shift(-1) & ((line == "").cum_sum() % SENTENCES_IN_PARAGRAPH == 0)
    space = pl.when(line.str.ends_with("SpaceAfter=No")).then(pl.lit("")).otherwise(pl.lit(" "))
    lines = lines.with_columns(
        document=line.str.starts_with("# newdoc").cum_sum(),
        space=pl.when(ends_paragraph).then(pl.lit("\n\n")).otherwise(space),
    )
    return lines.filter(line.str.contains(r"^\d+\t")).select(
        "document", "space", word=cells.get(1), lemma=cells.get(2), tag=cells.get(4)
    )


def write_raw_files(conllu: bytes, copies: int, folder: Path) -> None:
    """Copies of a parsed corpus as it was written, in files of a few documents."""
    folder.mkdir()
    tokens = _raw_tokens(conllu)
    for copy, words in enumerate(_copies(tokens.select("word", "lemma", "tag"), copies)):
        files = tokens.with_columns(words["word"]).group_by(pl.col("document") // DOCUMENTS_IN_FILE)
        for number, text in files.agg(pl.concat_str("word", "space").str.join()).iter_rows():
            (folder / f"{copy:02}-{number:04}.txt").write_text(text, "utf-8")


def short_texts(corpora: Path, count: int) -> list[str]:
    """Distinct runs of words from ACTER's English texts."""
    paths, size = sorted((corpora / "acter").glob("*-en/*")), WORDS_IN_SHORT_TEXT
    words = [word for path in paths for word in path.read_text("utf-8").split() if word.isalpha()]
    runs = (" ".join(words[start : start + size]) + "." for start in range(0, len(words), size // 2))
    return list(islice(dict.fromkeys(runs), count))
