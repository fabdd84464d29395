import numpy as np
import polars as pl
import pytest


@pytest.fixture(scope="session")
def made_up():
    """600 rows in which `good` finds the true ones, and frequency and `noise` do not."""
    random = np.random.default_rng(0)
    true = random.random(600) < 0.25
    columns = {"candidate": [f"word {number}" for number in range(600)], "f": random.geometric(0.3, 600)}
    scores = {"good": 2 * true + random.normal(size=600), "noise": random.normal(size=600)}
    return pl.DataFrame({**columns, **scores, "label": true})
