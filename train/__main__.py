"""Train collex's parser for a language, from raw text that a spaCy pipeline parses for it.

python train LANGUAGE TEXTS --teacher PIPELINE [--gold TREEBANK ...] [--epochs N] [--work FOLDER]

TEXTS is a folder of UTF-8 .txt files with a paragraph a line. The model goes into the language's folder.
It has the tags and labels of the treebanks if any are given, and else the teacher's.
"""

import argparse
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

# Each length of sentence needs LSTM kernels of its own, and by default too few are kept.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16384")

import polars as pl
import torch
from examples import as_frame, from_treebank, taught_file
from export import write_model
from fitting import fit
from lessons import common_features, lessons_from

from collex.languages import language_named

GOLD_REPEATS = 3


def arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("language")
    parser.add_argument("texts", type=Path)
    parser.add_argument("--teacher", required=True, help="the name or folder of a spaCy pipeline")
    parser.add_argument(
        "--gold", type=Path, nargs="+", default=[], help="CoNLL-U training files to learn from too"
    )
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--work", type=Path, help="keeps the teacher's parses for another run")
    parser.add_argument("-o", "--output", type=Path, help="another folder for the model")
    return parser.parse_args()


def train(given, work):
    language, paths = language_named(given.language), sorted(given.texts.glob("*.txt"))
    if not (folder := given.output or language.folder) or not paths:
        raise SystemExit("The language needs a folder, and the folder of texts some .txt files.")
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as processes:
        taught = processes.map(
            partial(taught_file, teacher=given.teacher, language=language, work=work), paths
        )
        all_lessons = [lessons_from([pl.read_parquet(path) for path in taught])]
    if given.gold:
        all_lessons.append(lessons_from([as_frame(from_treebank(path), language) for path in given.gold]))
    known = common_features(all_lessons)
    print(f"{sum(len(each.tokens) for each in all_lessons):,} tokens, {len(known):,} features", flush=True)
    torch.set_flush_denormal(True)
    torch.set_num_threads(1)  # the batches are too small for more
    folder.mkdir(parents=True, exist_ok=True)
    # Each epoch writes the model, so that a run which is cut short leaves one.
    for encoder, decoder in fit(all_lessons, [1, GOLD_REPEATS], known, given.epochs):
        write_model(encoder, decoder, all_lessons[-1].scheme, known, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        train(given := arguments(), given.work or Path(scratch))
