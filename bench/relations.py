"""How well relations are found in raw text. Usage: python bench/relations.py DATA [PIPELINE ...]

The text of each UD test file is read by collex's parser, and by each spaCy pipeline that is named. The
occurrences of a relation, counted by key, are held against those that collex finds in the file's own parse.
"""

import logging
import sys
import tempfile
from pathlib import Path

import polars as pl

import collex
from collex.files.access import read_bytes

TREEBANKS = {
    "en": "samples/en_ewt-ud-test.conllu",
    "de": "samples/de_gsd-ud-test.conllu",
    "nl": "treebanks/nl_alpino.conllu.xz",
}
GSD_REVIEWS = 301  # the rest of that file is news from TIGER, on which spaCy's German pipelines were trained
RELATIONS = ("verb_object", "subject_verb", "adjn")


def raw_text(treebank: Path) -> str:
    text = ""
    for line in read_bytes(treebank).decode().split("\n"):
        if line.startswith(("# newpar", "# newdoc")):
            text += "\n\n"
        elif line.startswith("# text = "):
            text += line.removeprefix("# text = ") + " "
    return text


def counts(corpus, relation: str, lang: str, model: str | None = None) -> pl.DataFrame:
    options = {"min_freq": 1, "measures": "frequency", "workers": 1}
    return collex.extract(corpus, relation, lang=lang, model=model, **options).select("candidate", "f")


def f1(found: pl.DataFrame, gold: pl.DataFrame) -> float:
    shared = found.join(gold, on="candidate").select(pl.min_horizontal("f", "f_right")).to_series().sum()
    return 2 * shared / (found["f"].sum() + gold["f"].sum())


def test_files(data: Path, work: Path):
    """The name, language and path of each."""
    sentences = (data / TREEBANKS["de"]).read_text("utf-8").split("\n\n")
    (reviews := work / "reviews.conllu").write_text("\n\n".join(sentences[:GSD_REVIEWS]) + "\n\n", "utf-8")
    return [
        ("English EWT", "en", data / TREEBANKS["en"]),
        ("German GSD", "de", data / TREEBANKS["de"]),
        ("German GSD, reviews", "de", reviews),
        ("Dutch Alpino", "nl", data / TREEBANKS["nl"]),
    ]


def table_lines(name: str, treebank: Path, lang: str, models: list[str | None]):
    texts, gold = collex.Texts([raw_text(treebank)]), [counts(treebank, each, lang) for each in RELATIONS]
    for model in models:
        scores = [
            f1(counts(texts, each, lang, model), own) for each, own in zip(RELATIONS, gold, strict=True)
        ]
        cells = " | ".join(f"{score:.3f}".removeprefix("0") for score in scores)
        yield f"| {name} | {f'`{Path(model).name}`' if model else 'collex'} | {cells} |"


if __name__ == "__main__":
    logging.getLogger("collex").setLevel(logging.ERROR)
    print(f"| Test file | Parser | {' | '.join(f'`{each}`' for each in RELATIONS)} |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for title, code, path in test_files(Path(sys.argv[1]), Path(scratch)):
            pipelines = [each for each in sys.argv[2:] if Path(each).name.startswith(f"{code}_")]
            print("\n".join(table_lines(title, path, code, [None, *pipelines])))
