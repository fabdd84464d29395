"""The main job on text that every Python has: the language reference behind `help()`."""

import shlex
import subprocess
import sys
from pathlib import Path
from pydoc_data.topics import topics

HERE = Path(__file__).parent
TEXTS = HERE / "out" / "python-reference"


def collex(command: str) -> None:
    print(f"\n$ collex {command}", flush=True)
    subprocess.run([sys.executable, "-m", "collex", *shlex.split(command)], cwd=HERE, check=True)


def write_prose() -> None:
    """Code samples are indented there, and several topics repeat the same paragraphs."""
    TEXTS.mkdir(parents=True, exist_ok=True)
    seen = set()
    for name, text in topics.items():
        prose = [each for each in text.split("\n\n") if each[:1].isalpha() and each not in seen]
        seen.update(prose)
        (TEXTS / f"{name}.txt").write_text("\n\n".join(prose), encoding="utf-8")


if __name__ == "__main__":
    write_prose()
    collex("extract out/python-reference --lang en --min-freq 3 --top 20")
    collex("extract out/python-reference --lang en --min-freq 3 -o out/terms.tsv")
    collex("evaluate out/terms.tsv --gold model-labelled-terms.txt -o out/report.html")
    print(f"\nOpen {HERE / 'out' / 'report.html'} in a browser. Its gold list is small and model-labelled.")
