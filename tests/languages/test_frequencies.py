"""collex reads wordfreq's lists itself, and must find what wordfreq does."""

import pytest
import wordfreq
from wordfreq.preprocess import preprocess_text

from collex.languages import language_named
from collex.languages.frequencies import (
    as_listed,
    is_common,
    rare_frequencies,
    word_list_of,
    zipf_frequencies,
)


def test_the_languages_with_a_list_are_wordfreqs():
    assert all(word_list_of(language_named(code)) == code for code in ("de", "fi", "tr", "zh"))
    assert "eu" not in wordfreq.available_languages("small")
    assert word_list_of(language_named("eu")) is None
    assert not is_common("etxe", language_named("eu"), 1)


def test_a_list_has_wordfreqs_words_in_its_order():
    listed = zipf_frequencies(language_named("en"))
    assert list(listed) == list(wordfreq.iter_wordlist("en", "small"))
    assert listed["house"] == wordfreq.zipf_frequency("house", "en", "small")


@pytest.mark.parametrize(("code", "word"), [("en", "hindquarters"), ("is", "hestur")])  # no long list in `is`
def test_a_rare_word_is_found_in_the_longest_list(code, word):
    zipf, language = wordfreq.zipf_frequency(word, code), language_named(code)
    assert rare_frequencies({word, "xqzzy"}, language) == {word: zipf}
    assert is_common(word.upper(), language, zipf) and not is_common(word, language, zipf + 0.01)


@pytest.mark.parametrize(("code", "word"), [("de", "größe"), ("fr", "cœur"), ("ro", "ţară"), ("tr", "göç")])
def test_a_word_is_spelled_as_wordfreq_spells_it(code, word):
    assert as_listed(word, language_named(code)) == preprocess_text(word, code)
