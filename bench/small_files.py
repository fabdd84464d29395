"""Many small files against one table of the same texts. Usage: python bench/small_files.py DATA [FILES]"""

import csv
import os
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path
from statistics import median

WORDS = 8
RUNS = 3


def write_corpora(data, count, work):
    """Distinct runs of words from ACTER's English texts, as a file each and as the rows of a CSV file."""
    paths = sorted((data / "corpora" / "acter").glob("*-en/*"))
    words = [word for path in paths for word in path.read_text("utf-8").split() if word.isalpha()]
    runs = (" ".join(words[start : start + WORDS]) + "." for start in range(0, len(words), WORDS // 2))
    texts = list(islice(dict.fromkeys(runs), count))
    (work / "files").mkdir()
    for number, text in enumerate(texts):
        (work / "files" / f"{number:06}.txt").write_text(text, "utf-8")
    with (work / "table.csv").open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows([("id", "text"), *enumerate(texts)])
    return len(texts)


def extract(corpus, cache):
    """The CPU seconds of the whole command, and its table."""
    command = [sys.executable, "-m", "collex", "extract", corpus, "--lang", "en", "--workers", "1"]
    before = os.times()
    run = subprocess.run(command, env=os.environ | {"COLLEX_CACHE": cache}, capture_output=True, check=True)
    after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return seconds, run.stdout


def main(data, count=20_000):
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        print(f"{write_corpora(Path(data), int(count), work):,} texts of {WORDS} words")
        for state in ("not cached", "cached"):
            seconds = {"files": [], "table.csv": []}
            for run in range(RUNS):
                tables = set()
                for name, times in seconds.items():
                    taken, table = extract(work / name, str(work / f"cache-{run}-{name}"))
                    times.append(taken)
                    tables.add(table)
                assert len(tables) == 1, "the files and the table give different results"
            files, table = map(median, seconds.values())
            print(f"{state}: files {files:.1f} s, table {table:.1f} s, ratio {files / table:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
