"""The list's order, against Python's own sorting."""

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from collex.web.judging.listing import ListedTexts, Listing

WORDS = st.text("abÄä", max_size=3)


@given(st.lists(WORDS, min_size=1, max_size=8), st.dictionaries(st.integers(0, 7), WORDS), st.booleans())
def test_corrected_forms_sort_among_the_others(forms, corrections, descending):
    listing = Listing(pl.DataFrame({"candidate": forms, "form": forms}), None)
    corrections = {row: form for row, form in corrections.items() if row < len(forms)}
    listing.show({row: ListedTexts(form, "", "") for row, form in corrections.items()})
    shown = [corrections.get(row, form).lower().replace("ä", "a") for row, form in enumerate(forms)]
    rows = range(len(forms))
    expected = sorted((row for row in rows if shown[row]), key=shown.__getitem__, reverse=descending)
    expected += [row for row in rows if not shown[row]]
    assert listing.rows("", 0, 0, "", "candidate", descending).tolist() == expected


def test_a_search_needs_no_accents():
    forms = ["équitation", "rêne", "renne"]
    listing = Listing(pl.DataFrame({"candidate": forms, "form": forms}), None)
    assert [listing.rows(text, 0, 0, "", "rank", False).tolist() for text in ("Equit", "rene", " ")] == [
        [0],
        [1],
        [0, 1, 2],
    ]
