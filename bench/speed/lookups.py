"""What an index costs to make, and how quickly it answers.

python bench/speed/lookups.py INDEX VERB QUERY prints the seconds of start-up, and those of that question.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from measuring import COLLEX, header, measured, row

WITHOUT_LOOKUP = "d46e8c2"  # the last commit whose index had only shards
PAGE = 50
QUESTIONS = {
    "Lines of *Anspruch*": ("kwic", "Anspruch"),
    "Lines of *der*": ("kwic", "der"),
    "Lines of *aufgeben*": ("kwic", "aufgeben"),
    "Lines of *in der Regel*": ("kwic", "in der Regel"),
    "Lines of *zur Verfügung stellen*": ("kwic", "zur Verfügung stellen"),
    "Profile of *Anspruch*": ("profile", "Anspruch"),
}


def megabytes(path: Path) -> float:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file()) / 1e6


def answered(index: Path, verb: str, query: str) -> list[float]:
    """The seconds of start-up, and those beyond it."""
    done = subprocess.run([sys.executable, __file__, index, verb, query], check=True, capture_output=True)
    return json.loads(done.stdout)


def report(corpora: list[Path], earlier_code: Path, work: Path) -> None:
    """For a corpus and one of ten times its size."""
    indexes = [work / f"{corpus.stem}.idx" for corpus in corpora]
    header(
        "Indexing",
        "Time",
        "Memory",
        "Space",
        f"Time at {WITHOUT_LOOKUP}",
        "Memory",
        "Space",
        "Times the time",
        "The space",
        "Of that, `lookup/`",
    )
    for corpus, index in zip(corpora, indexes, strict=True):
        costs, sizes = [], []
        for prefix in (
            ["env", f"PYTHONPATH={earlier_code / 'src'}{os.pathsep}{os.getenv('PYTHONPATH', '')}"],
            [],
        ):
            shutil.rmtree(index, ignore_errors=True)
            costs.append(measured(*prefix, *COLLEX, "index", corpus, "-o", index))
            sizes.append(megabytes(index))
        ratios = (
            costs[1].seconds / costs[0].seconds,
            sizes[1] / sizes[0],
            megabytes(index / "lookup") / sizes[0],
        )
        figures = costs[1], f"{sizes[1]:.0f} MB", costs[0], f"{sizes[0]:.0f} MB"
        row(f"{tokens_of(index) / 1e6:.0f}M tokens", *figures, *(f"{ratio:.2f}" for ratio in ratios))
    sizes = (f"{tokens_of(index) / 1e6:.0f}M tokens" for index in indexes)
    header(f"Beyond start-up; a page has {PAGE} lines", *sizes, "Times the time", "With start-up")
    for name, question in QUESTIONS.items():
        runs = [[answered(index, *question) for index in indexes] for _ in range(3)]
        small, large = (median(run[at][1] for run in runs) for at in (0, 1))
        start_up = median(each[0] for run in runs for each in run)
        ratios = large / small, (start_up + large) / (start_up + small)
        row(name, f"{small:.3f} s", f"{large:.3f} s", *(f"{ratio:.1f}" for ratio in ratios))


def tokens_of(index: Path) -> int:
    from collex.corpus import Corpus, Reading
    from collex.running import Resources, running

    with running(Resources()) as runner:
        return Corpus(index, Reading()).lookup(runner).totals.tokens


def ask(index: str, verb: str, query: str) -> None:
    start = time.perf_counter()
    import collex

    function, ready = getattr(collex, verb), time.perf_counter()
    function(index, query, **({"limit": PAGE} if verb == "kwic" else {}))
    print(json.dumps([ready - start, time.perf_counter() - ready]))


if __name__ == "__main__":
    ask(*sys.argv[1:])
