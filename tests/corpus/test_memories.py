"""A translation memory as a corpus with two sides."""

import pytest
from corpora import saved
from memories import documents, opened, pairs, tmx

from collex.corpus import Corpus, Reading, is_corpus
from collex.errors import CollexError
from collex.tagging.protocol import Depth

PUMP = {"en": "heat pump", "de": "Wärmepumpe"}
REGIONS = {"en-US": "color", "EN-gb": "colour", "fr": "couleur"}


@pytest.mark.parametrize("depth", [Depth.WORDS, Depth.TAGS])
def test_both_sides_number_their_units_alike(tmp_path, depth):
    german = "Dieser lange Absatz ist in der falschen Sprache, und er darf nichts verschieben. " * 4
    units = [
        {"en": "tank"},
        {"de": "Ventil"},
        {"en": german, "de": "Rohr"},
        {"en": "<ph/>"},
        PUMP,
        {"en": "x"},
    ]
    corpus = opened(saved(tmp_path, tmx(*units), "m.tmx"), depth)
    assert documents(corpus)[4, "m.tmx:5"] == "heat pump"
    assert documents(corpus.translation) == {(2, "m.tmx:3"): "Rohr", (4, "m.tmx:5"): "Wärmepumpe"}
    assert corpus.translation.tagged == (depth == Depth.TAGS)


def test_numbers_hold_across_blocks(tmp_path):
    units = [{"en": f"pump {n}", "de": f"Pumpe {n} " + "und so weiter " * 20 * (n % 3)} for n in range(400)]
    corpus = opened(saved(tmp_path, tmx(*units), "m.tmx"))
    targets = documents(corpus.translation, block_size=1000)
    assert {key: text.split()[1] for key, text in targets.items()} == {
        (n + 1, f"m.tmx:{n + 1}"): str(n) for n in range(400)
    }


@pytest.mark.parametrize(
    ("unit", "options", "expected"),
    [
        (PUMP, {}, ("heat pump", "Wärmepumpe")),
        ({"de": "Wärmepumpe", "en-US": "heat pump"}, {}, ("heat pump", "Wärmepumpe")),
        (PUMP, {"lang": "German"}, ("Wärmepumpe", "heat pump")),
        (PUMP, {"target_lang": "en"}, ("Wärmepumpe", "heat pump")),
        (REGIONS, {"target_lang": "fr"}, ("color", "couleur")),
        (REGIONS, {"target_lang": "en-GB"}, ("color", "colour")),
        (REGIONS, {"lang": "en_gb", "target_lang": "en-US"}, ("colour", "color")),
        ({"en": "color", "en-GB": "colour"}, {}, ("color", "colour")),
    ],
)
def test_options_choose_the_sides_and_settings_reopen_them(tmp_path, unit, options, expected):
    path = saved(tmp_path, tmx(unit), "m.tmx")
    assert pairs(path, **options) == [expected]
    assert pairs(path, **Reading.of(opened(path, **options).settings).given()) == [expected]


def test_settings_have_codes_and_tags(tmp_path):
    path = saved(tmp_path, tmx({"EN-US": "pump", "de-de": "Pumpe"}), "m.tmx")
    corpus = Corpus(path, Reading())
    names = ("lang", "lang_tag", "target_lang", "target_lang_tag")
    assert [corpus.settings[name] for name in names] == ["en", "en-US", "de", "de-DE"]
    assert corpus.settings["target_tagger"].startswith("HanTa")
    assert is_corpus(path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, r"into en-GB \(1 unit\), fr \(1 unit\)\. Choose one, as in --target-lang"),
        ({"lang": "de"}, "--lang de does not fit .* en-US .* en-GB .* fr"),
        ({"target_lang": "de"}, "--target-lang de does not fit .* en-US .* en-GB .* fr"),
    ],
)
def test_a_message_lists_the_languages(tmp_path, options, message):
    with pytest.raises(CollexError, match=message):
        opened(saved(tmp_path, tmx(REGIONS), "m.tmx"), **options)


def test_one_language_is_a_plain_corpus(tmp_path):
    corpus = opened(saved(tmp_path, tmx({"de": "Pumpe"}), "m.tmx"))
    assert (corpus.translation, corpus.language.code) == (None, "de")
    assert documents(corpus) == {(1, "m.tmx:1"): "Pumpe"}


@pytest.mark.parametrize(
    ("tag", "text", "tokens"),
    [("ja", "Debianのポンプ", "Debian の ポ ン プ"), ("sw", "pampu ya joto", "pampu ya joto")],
)
def test_a_target_without_a_tagger_is_only_split(tmp_path, monkeypatch, tag, text, tokens):
    monkeypatch.setattr("collex.tagging.taggers.installed_pipeline", lambda language: None)
    target = opened(saved(tmp_path, tmx({"en": "pump", tag: text}), "m.tmx"), Depth.TAGS).translation
    assert (target.tagged, list(documents(target).values())) == (False, [tokens])


def test_where_narrows_both_sides(tmp_path):
    acme = {"": '<prop type="x-Client:SingleString">Acme</prop>', **PUMP}
    other = {"": '<prop type="Att::Client">Other</prop>', "en": "valve"}
    path = saved(tmp_path, tmx({"en": "tank", "de": "Tank"}, acme, other), "m.tmx")
    assert pairs(path, where="client=Acme") == [("heat pump", "Wärmepumpe")]
    assert pairs(path, where="client=Other") == [("valve", "")]
