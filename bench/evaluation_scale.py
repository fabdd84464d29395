"""Time `collex evaluate` with a report on made-up tables of growing size.

python bench/evaluation_scale.py [ROWS...]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import collex

MEASURES = ["frequency", "mi", "t_score", "log_likelihood", "chi_squared", "log_dice", "delta_p"]
MEASURES += ["fisher", "own_1", "own_2", "own_3"]
# The lengths in a table, and its share of true candidates. Few true ones make the bootstrap simulate.
SHAPES = {
    "one length, 10% true": (1, 0.1),
    "three lengths, 10% true": (3, 0.1),
    "one length, 0.05% true": (1, 0.0005),
}


def made_up_table(rows: int, lengths: int, share: float) -> pl.DataFrame:
    """Zipfian counts, labels, and three columns of made-up scores."""
    random = np.random.default_rng(0)
    f = np.minimum(random.zipf(2, rows), 10**5) + 1
    quality = random.normal(size=rows) + np.log(f)
    return pl.DataFrame({"length": 2 + np.arange(rows) % lengths, "f": f}).with_columns(
        candidate=pl.format("candidate number {}", pl.int_range(rows)),
        f1=f + random.geometric(1e-3, rows),
        f2=f + random.geometric(1e-3, rows),
        N=pl.lit(100 * rows + 10**6),
        label=quality > np.quantile(quality, 1 - share),
        **{f"own_{noise}": quality + noise * random.normal(size=rows) for noise in (1, 2, 3)},
    )


def children_seconds() -> float:
    return os.times().children_user + os.times().children_system


def timed(table: pl.DataFrame, folder: Path) -> tuple[float, int]:
    """The whole process's CPU seconds, which other load hardly changes, and the report's bytes."""
    source, report = folder / "table.parquet", folder / "report.html"
    collex.write_table(table, source)

    options = [f"--measure={name}" for name in MEASURES]
    start = children_seconds()
    command = [sys.executable, "-m", "collex", "evaluate", source, *options, "-o", report]
    subprocess.run(command, check=True, capture_output=True)
    return children_seconds() - start, report.stat().st_size


def main() -> None:
    sizes = [int(rows) for rows in sys.argv[1:]] or [100_000, 1_000_000]
    print("| Table | Candidates | CPU seconds | Against the first size | Report |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for shape, (lengths, share) in SHAPES.items():
            runs = [timed(made_up_table(rows, lengths, share), Path(folder)) for rows in sizes]
            for rows, (seconds, size) in zip(sizes, runs, strict=True):
                growth = f"{seconds / runs[0][0]:.1f}×"
                print(f"| {shape} | {rows:,} | {seconds:.1f} | {growth} | {size / 1e6:.1f} MB |", flush=True)


if __name__ == "__main__":
    main()
