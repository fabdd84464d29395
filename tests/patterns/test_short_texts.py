"""The default cut-off depends on the size of the text, for terms alone."""

import logging

import collex
from collex.extraction import extractor

TEXTS = collex.Texts(["The heat pump feeds a large tank. The heat pump has a valve."])


def extracted(pattern=None, **options):
    table = collex.extract(TEXTS, pattern, lang="en", **options)
    return table.settings["min_freq"], set(table["candidate"])


def test_a_short_text_keeps_the_terms_that_occur_once_and_says_so(caplog):
    with caplog.at_level(logging.INFO, "collex"):
        min_freq, candidates = extracted()
    assert min_freq == 1 and {"heat pump", "valve"} <= candidates
    assert "terms that occur once are kept" in caplog.text


def test_a_given_cut_off_and_that_of_collocations_stay():
    assert extracted(min_freq=2) == (2, {"heat pump", "heat", "pump"})
    assert extracted("adjn") == (2, set())


def test_a_long_text_leaves_them_out(monkeypatch):
    monkeypatch.setattr(extractor, "SHORT_TEXT_TOKENS", 15)  # it has just so many
    assert extracted() == (2, {"heat pump", "heat", "pump"})
