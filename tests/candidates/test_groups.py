from collections import Counter

import numpy as np
import pytest

from collex.arrays import Groups


@pytest.mark.parametrize("width", [1, 2, 3, 5])
def test_ids_too_wide_for_one_integer_still_group(width):
    """Only a large corpus has such ids, so the tests on small ones never get here."""
    columns = np.random.default_rng(0).choice(np.uint32([1, 2**20, 2**32 - 1]), (width, 500))
    groups = Groups(list(columns))
    found = [
        (tuple(columns[:, first]), size) for first, size in zip(groups.firsts, groups.sizes, strict=True)
    ]
    assert sorted(found) == sorted(Counter(map(tuple, columns.T)).items())
