"""Large corpora from the reference ones, with a vocabulary that keeps growing.

Each further copy exchanges all but the commonest words for others of the same tag and about the
same frequency, so its combinations are new, and gives every word seen once a new ending.
"""

import lzma
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase

import polars as pl

UNCHANGED_RANKS = 200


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
