"""Every command and every action of the page, on one page of text, on 2M tokens and on ten times that."""

import csv
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import inputs
import page
import polars as pl
from measuring import COLLEX, Cost, header, made, measured, row

USUAL_SIZES = ("page", "2M", "20M")
SIZES = (*USUAL_SIZES, "100M")
_RAW_SIZES = ("page", "2M")  # the larger ones are parsed already, which saves many minutes
_WORDS = {"page": ("turbine", "wind turbine")}
_USUAL_WORDS = ("government", "prime minister")
_GOLD_TERMS = 200
_SMALL_FILES = 20_000

# In their order. Each may use what an earlier one has left, and `Setting.fill` makes what is missing.
COMMANDS = {
    "help": "--help",
    "extract-uncached": "extract {corpus} -o {out}.parquet",
    "extract-cached": "extract {corpus} -o {out}.parquet",
    "index": "index {corpus} -o {new_index}",
    "extract-index": "extract {index} -o {new_table}",
    "extract-index-again": "extract {index} -o {out}.parquet",
    "extract-collocations": "extract {index} --pattern verb_object -o {out}.parquet",
    "kwic": "kwic {index} {phrase}",
    "kwic-table": "kwic {index} {phrase} --table {table}",
    "kwic-cql": "kwic {index} {cql}",
    "profile": "profile {index} {word}",
    "similar": "similar {index} {word}",
    "score": "score {table} --labels {labels} -o {out}.parquet",
    "evaluate": "evaluate {table} --gold {gold}",
    "report": "evaluate {table} --gold {gold} -o {out}.html",
    "sample": "sample {table} --size 20 -o {out}.xlsx",
    "estimate": "estimate --hits 31 --sample 965 --population 6435",
    "labels": "labels {out}.db --add {labels}",
    "export": "export {table} --labels {labels} -o {out}.tbx",
    "export-corpus": "export {table} --labels {labels} --corpus {index} -o {out}.tbx",
    "check": "check {index} --termbase {gold} -o {out}.xlsx",
    "measures": "measures",
    "languages": "languages",
    "cache": "cache",
}
_WITHOUT_CORPUS = ("help", "estimate", "measures", "languages", "cache")
USUAL_JOBS = (*COMMANDS, "spacy", "small-files", "app")
JOBS = (*USUAL_JOBS, "index-100M-raw")


@dataclass
class Setting:
    """One size's corpus, and a project folder with all that is made from it."""

    size: str
    corpora: Path
    folder: Path

    def __post_init__(self) -> None:
        self.project, self.outputs = self.folder / "project", self.folder / "outputs"
        self.project.mkdir(parents=True, exist_ok=True)

    def corpus(self) -> Path:
        if self.size == "page":
            source = self.corpora / "acter" / "wind-en" / "wind_en_04.txt"
            return made(self.folder / "page.txt", lambda path: inputs.write_page(source, path))
        if self.size == "2M":
            return made(self.folder / "texts", lambda path: inputs.write_raw_files(self._english(), path))
        copies = int(self.size.removesuffix("M")) // 2
        return made(
            self.folder / "corpus.conllu",
            lambda path: inputs.write_tagged(self._english(), copies, path, word=1, lemma=2, tag=4),
        )

    def _english(self) -> bytes:
        return inputs.first_documents(inputs.unpacked(self.corpora, "english.conllu"), tokens=2_000_000)

    def index(self) -> Path:
        if not (self.project / "index").exists():
            self.run("index")
        return self.project / "index"

    def table(self) -> Path:
        if not (self.project / "terms.parquet").exists():
            self.run("extract-index")
        return self.project / "terms.parquet"

    def _judged(self) -> pl.DataFrame:
        """The best terms, every other one of which counts as true."""
        best = pl.read_parquet(self.table(), columns=["headword"], n_rows=2 * _GOLD_TERMS)
        return best.select(candidate="headword", label=1 - pl.int_range(pl.len()) % 2)

    def gold(self) -> Path:
        path = self.folder / "gold.txt"
        path.write_text("\n".join(self._judged().filter(label=1)["candidate"]), "utf-8")
        return path

    def labels(self) -> Path:
        self._judged().write_csv(path := self.folder / "labels.csv")
        return path

    def _removed(self, name: str) -> Path:
        """A place in the project, cleared together with the table, which depends on all else."""
        (self.project / "terms.parquet").unlink(missing_ok=True)
        shutil.rmtree(self.project / name, ignore_errors=True)
        return self.project / name

    def fill(self, argument: str) -> str:
        word, phrase = _WORDS.get(self.size, _USUAL_WORDS)
        name = argument.partition("{")[2].partition("}")[0]
        known = {"out": self.outputs / "out", "word": word, "phrase": phrase}
        known["cql"] = f'[upos="ADJ|NOUN"] [lemma="{word}"]'
        makers: dict[str, Callable[[], Path]] = {
            "new_index": lambda: self._removed("index"),
            "new_table": lambda: self._removed("terms.parquet"),
        }
        if not name or name in known:
            return argument.format(**known)
        return str((makers.get(name) or getattr(self, name))())

    def run(self, job: str) -> Cost:
        arguments = [self.fill(each) for each in COMMANDS[job].split()]
        shutil.rmtree(self.outputs, ignore_errors=True)
        self.outputs.mkdir()
        return measured(*COLLEX, *arguments)


@dataclass
class Figures:
    """A table with a row for each job and a column for each size."""

    cells: dict[str, dict[str, str]] = field(default_factory=dict)

    def add(self, job: str, size: str, cell: str) -> None:
        self.cells.setdefault(job, {})[size] = cell
        print(f"{size}, {job}: {cell}", file=sys.stderr, flush=True)

    def show(self, title: str, sizes: list[str]) -> None:
        if self.cells:
            header(title, *sizes)
        for job, cells in self.cells.items():
            row(job, *(cells.get(size, "") for size in sizes))


def _cell(cost: Cost) -> str:
    return f"{cost.seconds:.1f} ({cost.cpu_seconds:.1f}) s, {cost.gigabytes:.1f} GB"


def _use_cache(folder: Path, emptied: bool = False) -> None:
    os.environ["COLLEX_CACHE"] = str(folder)
    if emptied:
        shutil.rmtree(folder / "tagged", ignore_errors=True)


def _commands(setting: Setting, jobs: list[str]) -> Iterator[tuple[str, Cost]]:
    is_raw, cache = setting.size in _RAW_SIZES, setting.folder.with_name("cache")
    for job in (job for job in COMMANDS if job in jobs):
        if (job in _WITHOUT_CORPUS and setting.size != "page") or (job == "extract-cached" and not is_raw):
            continue
        _use_cache(cache / setting.size, emptied=job == "extract-uncached")
        yield job, setting.run(job)
    if "spacy" in jobs and setting.size == "2M":
        peers = Path(__file__).with_name("peers.py")
        yield (
            "spacy",
            measured(
                sys.executable, peers, "noun_chunks", setting.corpus(), setting.folder / "spacy.parquet"
            ),
        )


def _small_files(corpora: Path, work: Path) -> None:
    """The same short texts as a file each, and as the rows of one table."""

    def write(folder: Path) -> None:
        texts = inputs.short_texts(corpora, _SMALL_FILES)
        (folder / "files").mkdir(parents=True)
        for number, text in enumerate(texts):
            (folder / "files" / f"{number:06}.txt").write_text(text, "utf-8")
        with (folder / "table.csv").open("w", encoding="utf-8", newline="") as table:
            csv.writer(table).writerows([("id", "text"), *enumerate(texts)])

    folder = made(work / "small-files", write)
    header(f"{_SMALL_FILES:,} texts of eight words", "A file each", "One CSV file")
    for state in ("not cached", "cached"):
        costs, outputs = [], [folder / "files.parquet", folder / "table.parquet"]
        for name, output in zip(("files", "table.csv"), outputs, strict=True):
            _use_cache(work / "cache" / name, emptied=state == "not cached")
            costs.append(measured(*COLLEX, "extract", folder / name, "--lang", "en", "-o", output))
        assert pl.read_parquet(outputs[0]).equals(pl.read_parquet(outputs[1])), "the results differ"
        row(state, *map(_cell, costs))


def _index_of_raw_text(corpora: Path, work: Path) -> None:
    def write(path: Path) -> None:
        english = inputs.first_documents(inputs.unpacked(corpora, "english.conllu"), tokens=2_000_000)
        inputs.write_raw_copies(english, 50, path)

    corpus, index = made(work / "100M.txt", write), work / "100M-raw.idx"
    shutil.rmtree(index, ignore_errors=True)
    _use_cache(work / "cache" / "100M-raw", emptied=True)
    header("Indexing raw text in one file", "Time", "Memory")
    row("100M tokens", measured(*COLLEX, "index", corpus, "-o", index))


def report(corpora: Path, work: Path, sizes: list[str], jobs: list[str]) -> None:
    """The corpora, indexes and tables in `work` serve a later run, unless it has the job that makes them."""
    work, commands, actions = work.absolute(), Figures(), Figures()
    work.mkdir(exist_ok=True)
    for size in sizes:
        setting = Setting(size, corpora, work / size)
        for job, cost in _commands(setting, jobs):
            commands.add(job, size, _cell(cost))
        if "app" in jobs:
            _use_cache(work / "cache" / size)
            setting.index()
            documents = setting.corpus() if size == "page" else None
            for action, cell in page.actions(setting.project, setting.gold(), documents):
                actions.add(action, size, cell)
    commands.show("Time (CPU time), memory", sizes)
    actions.show("Median (slowest)", sizes)
    if "small-files" in jobs:
        _small_files(corpora, work)
    if "index-100M-raw" in jobs:
        _index_of_raw_text(corpora, work)
