from collections import Counter

import numpy as np
import pytest

from collex.core.arrays import Groups, tally


@pytest.mark.parametrize("width", [1, 2, 3, 5])
def test_ids_too_wide_for_one_integer_still_group(width):
    """Only a large corpus has such ids, so the tests on small ones never get here."""
    columns = np.random.default_rng(0).choice(np.uint32([1, 2**20, 2**32 - 1]), (width, 500))
    groups = Groups(list(columns))
    found = [
        (tuple(columns[:, first]), size) for first, size in zip(groups.firsts, groups.sizes, strict=True)
    ]
    assert sorted(found) == sorted(Counter(map(tuple, columns.T)).items())


@pytest.mark.parametrize("width", [1, 2, 3, 5])
@pytest.mark.parametrize("highest", [3, 2**17, 2**32 - 1])
def test_a_tally_is_what_a_counter_gives(width, highest):
    columns = np.random.default_rng(width).choice(np.uint32([0, 1, highest]), (width, 500))
    rows, counts = tally(list(columns))
    assert dict(zip(zip(*rows, strict=True), counts, strict=True)) == Counter(map(tuple, columns.T))
