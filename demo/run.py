"""The main job on text that every Python has: the language reference behind `help()`."""

import shlex
import subprocess
import sys
from pathlib import Path

from collex.web.projects.sample_corpus import write_sample_corpus

HERE = Path(__file__).parent
TEXTS = HERE / "out" / "python-reference"


def collex(command: str) -> None:
    print(f"\n$ collex {command}", flush=True)
    subprocess.run([sys.executable, "-m", "collex", *shlex.split(command)], cwd=HERE, check=True)


if __name__ == "__main__":
    write_sample_corpus(TEXTS)
    collex("extract out/python-reference --lang en --min-freq 3 --top 20")
    collex("extract out/python-reference --lang en --min-freq 3 -o out/terms.tsv")
    collex("evaluate out/terms.tsv --gold model-labelled-terms.txt -o out/report.html")
    print(f"\nOpen {HERE / 'out' / 'report.html'} in a browser. Its gold list is small and model-labelled.")
    print("For all of collex in your browser, run `make app` or `collex app`.")
