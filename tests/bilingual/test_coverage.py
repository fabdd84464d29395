"""How well the words of a term and of a target explain each other. The shares are worked out by hand."""

import polars as pl
import pytest

from collex.bilingual.coverage import renderings_in, with_coverage
from collex.bilingual.postings import WORD_MARK
from collex.languages import language_named

WORD_PAIRS = pl.DataFrame(
    {
        "source": ["source", "package", "package", "package"],
        "target": ["quelle", "paket", "bündel", "kiste"],
        "dice": [0.9, 0.8, 0.4, 0.04],
        "nearness": 1.0,
    }
).with_columns((WORD_MARK + pl.col(name)).alias(name) for name in ("source", "target"))


@pytest.mark.parametrize(
    ("source", "target", "rendered", "explained"),
    [
        pytest.param("source package", "quellpaket", 1, 1, id="compound"),
        pytest.param("source package", "paket", 1 / 2, 1, id="a word is missing"),
        pytest.param(
            "packages", "großes bündel", 0.5, 0.5 * 6 / 12, id="inflected, and a weaker translation"
        ),
        pytest.param("debian package", "debian-paket", (0.6 + 1) / 2, (0.6 * 6 + 5) / 11, id="untranslated"),
        pytest.param("package", "kiste", 0, 0, id="too weak a translation"),
    ],
)
def test_single_words_explain_a_pair(source, target, rendered, explained):
    pair = pl.DataFrame({"source": [source], "target": [target]})
    found = with_coverage(pair, renderings_in(WORD_PAIRS), language_named("en"), language_named("de"))
    assert found.select("rendered", "explained").row(0) == pytest.approx((rendered, explained))
