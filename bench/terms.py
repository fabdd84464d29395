"""ACTER's own benchmark of `terms` with all word classes, and rewrite its table in the manual.

python bench/terms.py DATA
"""

import argparse
from pathlib import Path
from statistics import mean

import numpy as np
import polars as pl
from pages import rewrite

import collex
from collex.core.keys import listed_texts

SETS = [f"{domain}-{lang}" for lang in ("en", "fr", "nl") for domain in ("corp", "equi", "wind")]


def gold_terms(data: Path, name: str) -> set[str]:
    lines = (data / "gold" / f"acter-{name}.tsv").read_text("utf-8").splitlines()
    return {line.split("\t")[0].lower() for line in lines if line}


def spellings(table: pl.DataFrame) -> pl.DataFrame:
    """Each distinct spelling in lower case, with the best `row` that has it."""
    texts = pl.coalesce(listed_texts(pl.col("variants")), pl.concat_list("form"))
    each = table.select(text=texts).with_row_index("row").explode("text")
    return each.with_columns(pl.col("text").str.to_lowercase()).unique(
        "text", keep="first", maintain_order=True
    )


def reach_and_best_f1(table: pl.DataFrame, gold: set[str]) -> tuple[float, float]:
    found = spellings(table)
    true = found["text"].is_in(list(gold)).cum_sum().to_numpy()
    f1 = 2 * true / (np.arange(1, len(found) + 1) + len(gold))
    return true[-1] / len(gold), f1[found["row"].is_last_distinct().to_numpy()].max()


def candidates(data: Path, name: str, classes: str) -> pl.DataFrame:
    return collex.extract(data / "corpora" / "acter" / name, lang=name[-2:], min_freq=1, classes=classes)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    figures = {
        name: [
            figure
            for classes in ("noun", "noun,adj,verb")
            for figure in reach_and_best_f1(candidates(data, name, classes), gold_terms(data, name))
        ]
        for name in SETS
    }
    figures["**mean**"] = list(map(mean, zip(*figures.values(), strict=True)))
    lines = ["| Set | Reach, nouns | Best F1 | Reach, all classes | Best F1 |", "|---|--:|--:|--:|--:|"]
    lines += [
        f"| {name} | {' | '.join(f'{each:.3f}'[1:] for each in own)} |" for name, own in figures.items()
    ]
    print("\n".join(lines))
    rewrite("acter", "\n".join(lines))
