"""Every command and every action of the page, on one page of raw text, on 2M tokens and on ten times that."""

import csv
import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import inputs
import page
import polars as pl
from measuring import COLLEX, Cost, header, made, measured, row

USUAL_SIZES = ("page", "2M", "20M")
SIZES = (*USUAL_SIZES, "100M")
_SMALL_SIZES = ("page", "2M")
_WORDS = {"page": ("turbine", "wind turbine")}
_USUAL_WORDS = ("government", "prime minister")
_TOKENS_IN_COPY, _GOLD_TERMS, _SMALL_FILES = 2_000_000, 200, 20_000
_PARTS_FOR_SPACY = 10  # it reads one of them

# In their order. Each may use what an earlier one has left, and `Setting` makes what is missing.
COMMANDS = {
    "help": "--help",
    "index": "index {corpus} -o {new_index}",
    "index-one-file": "index {one_file} -o {out}.idx",
    "extract-uncached": "extract {corpus} -o {out}.parquet",
    "extract-cached": "extract {corpus} -o {out}.parquet",
    "extract-index": "extract {index} -o {new_table}",
    "extract-million": "extract {index} --min-freq 1 --top 1000000 -o {new_long_table}",
    "extract-collocations": "extract {index} --pattern verb_object -o {out}.parquet",
    "kwic": "kwic {index} {phrase}",
    "kwic-table": "kwic {index} {phrase} --table {table}",
    "kwic-cql": "kwic {index} {cql}",
    "profile": "profile {index} {word}",
    "similar": "similar {index} {word}",
    "score": "score {table} --labels {labels} -o {out}.parquet",
    "evaluate": "evaluate {table} --gold {gold}",
    "report-uncached": "evaluate {table} --gold {gold} -o {out}.html",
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
JOBS = (*COMMANDS, "spacy", "app", "small-files")
USUAL_JOBS = tuple(job for job in JOBS if job != "index-one-file")
_UNCACHED = ("index", "index-one-file", "extract-uncached", "report-uncached")
_ONLY_AT = {
    **dict.fromkeys(("help", "report-uncached", "estimate", "measures", "languages", "cache"), ("page",)),
    **dict.fromkeys(("extract-uncached", "extract-cached"), _SMALL_SIZES),  # a larger corpus gets an index
    "extract-million": ("20M", "100M"),
    "spacy": ("2M",),
}


@dataclass
class Setting:
    """One size's corpus, and all that is made from it. `COMMANDS` name its methods."""

    size: str
    corpora: Path
    folder: Path

    def __post_init__(self) -> None:
        self.outputs = self.folder / "outputs"
        self.folder.mkdir(parents=True, exist_ok=True)

    def corpus(self) -> Path:
        if self.size == "page":
            source = self.corpora / "acter" / "wind-en" / "wind_en_04.txt"
            return made(self.folder / "page.txt", lambda path: inputs.write_page(source, path))
        return made(self.folder / "texts", self._write_texts)

    def _write_texts(self, folder: Path) -> None:
        english = inputs.first_documents(inputs.unpacked(self.corpora, "english.conllu"), _TOKENS_IN_COPY)
        inputs.write_raw_files(english, int(self.size.removesuffix("M")) * 10**6 // _TOKENS_IN_COPY, folder)

    def one_file(self) -> Path:
        files = sorted(self.corpus().glob("*")) or [self.corpus()]
        return made(
            self.folder / "all.txt", lambda path: path.write_bytes(b"".join(map(Path.read_bytes, files)))
        )

    def _result(self, name: str, job: str) -> Path:
        if not (self.folder / name).exists():
            self.run(job)
        return self.folder / name

    def index(self) -> Path:
        return self._result("index", "index")

    def table(self) -> Path:
        return self._result("terms.parquet", "extract-index")

    def long_table(self) -> Path:
        return self._result("million.parquet", "extract-million")

    def new_index(self) -> Path:
        self.new_table()
        self.new_long_table()
        shutil.rmtree(self.folder / "index", ignore_errors=True)
        return self.folder / "index"

    def new_table(self) -> Path:
        (path := self.folder / "terms.parquet").unlink(missing_ok=True)
        return path

    def new_long_table(self) -> Path:
        (path := self.folder / "million.parquet").unlink(missing_ok=True)
        return path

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

    def _filled(self, argument: str) -> str:
        word, phrase = _WORDS.get(self.size, _USUAL_WORDS)
        known = {"out": self.outputs / "out", "word": word, "phrase": phrase}
        known["cql"] = f'[upos="ADJ|NOUN"] [lemma="{word}"]'
        name = argument.partition("{")[2].partition("}")[0]
        return argument.format(**known) if not name or name in known else str(getattr(self, name)())

    def run(self, job: str) -> Cost:
        arguments = [self._filled(each) for each in COMMANDS[job].split()]
        shutil.rmtree(self.outputs, ignore_errors=True)
        self.outputs.mkdir()
        _use_cache(self.folder / "cache", emptied=job in _UNCACHED)
        return measured(*COLLEX, *arguments)

    def spacy(self) -> Cost:
        """Noun chunks of a part of the files, with all but the start-up multiplied to the whole corpus."""
        files = sorted(self.corpus().iterdir())
        part, peers = files[::_PARTS_FOR_SPACY], Path(__file__).with_name("peers.py")
        costs = []
        for own in ([], part):
            (listing := self.folder / "spacy-files.txt").write_text(
                "".join(f"{each}\n" for each in own), "utf-8"
            )
            costs.append(
                measured(sys.executable, peers, "noun_chunks", listing, self.folder / "spacy.parquet")
            )
        start, taken = costs
        times = sum(each.stat().st_size for each in files) / sum(each.stat().st_size for each in part)
        return Cost(
            start.seconds + times * (taken.seconds - start.seconds),
            taken.gigabytes,
            start.cpu_seconds + times * (taken.cpu_seconds - start.cpu_seconds),
        )

    def actions(self) -> Iterator[tuple[str, str]]:
        table = self.table() if self.size in _SMALL_SIZES else self.long_table()
        _use_cache(self.folder / "cache")
        return page.actions(self.index(), table, self.gold(), self.corpus() if self.size == "page" else None)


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
        shutil.rmtree(folder, ignore_errors=True)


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
            _use_cache(folder / f"cache-{name}", emptied=state == "not cached")
            costs.append(measured(*COLLEX, "extract", folder / name, "--lang", "en", "-o", output))
        assert pl.read_parquet(outputs[0]).equals(pl.read_parquet(outputs[1])), "the results differ"
        row(state, *map(_cell, costs))


def report(corpora: Path, work: Path, sizes: list[str], jobs: list[str]) -> None:
    """The corpora, indexes and tables in `work` serve a later run, unless it has the job that makes them."""
    work, commands, actions = work.absolute(), Figures(), Figures()
    work.mkdir(exist_ok=True)
    for size in sizes:
        setting = Setting(size, corpora, work / size)
        wanted = [job for job in JOBS if job in jobs and size in _ONLY_AT.get(job, SIZES)]
        for job in (job for job in wanted if job in COMMANDS):
            commands.add(job, size, _cell(setting.run(job)))
        if "spacy" in wanted:
            commands.add("spacy", size, _cell(setting.spacy()))
        for action, cell in setting.actions() if "app" in wanted else ():
            actions.add(action, size, cell)
    commands.show("Time (CPU time), memory", sizes)
    actions.show("Median (slowest)", sizes)
    if "small-files" in jobs:
        _small_files(corpora, work)
