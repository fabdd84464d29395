"""Putting measured tables into the manual."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"


def rewrite(name: str, table: str) -> None:
    """Replace what stands between `<!-- name -->` and `<!-- end -->`, on whichever page has that mark."""
    marked = re.compile(rf"(?s)<!-- {name} -->.*?<!-- end -->")
    [path] = (path for path in DOCS.rglob("*.md") if marked.search(path.read_text("utf-8")))
    new = f"<!-- {name} -->\n\n{table.strip()}\n\n<!-- end -->"
    path.write_text(marked.sub(lambda _: new, path.read_text("utf-8")), "utf-8", newline="\n")
    print(f"Wrote the table {name} in {path}")
