import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from collex.documents.plain import plain_text
from collex.languages import language_named

PARAGRAPHS = {
    "en": [
        "Wind turbine design",
        "Rotor blades turn the wind into torque, which a gearbox passes to the generator. Engineers at "
        "General Electric measured the tip speed ratio of each modern wind turbine in the North Sea.",
        "Tower loads",
        "Steel towers carry the nacelle and must bear the thrust of the rotor in every storm of the year.",
    ],
    "de": [
        "Allgemeine Vorschriften",
        "Die zuständige Behörde stellt dem betroffenen Unternehmen die erforderlichen Unterlagen zur "
        "Verfügung, soweit überwiegende öffentliche Interessen der Übermittlung nicht entgegenstehen.",
        "Gebühren",
        "Öffentliche Stellen erheben für schriftliche Auskünfte keine Gebühren und tragen ihre Auslagen.",
    ],
}


@pytest.mark.parametrize("lang", PARAGRAPHS)
@pytest.mark.parametrize("width", [40, 60, 72, 1000])
@pytest.mark.parametrize("between", ["\n", "\n\n", "\r\n", "\r"])
def test_wrapping_does_not_change_the_paragraphs(lang, width, between):
    text = between.join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS[lang])
    assert plain_text(text, language_named(lang)) == "\n\n".join(PARAGRAPHS[lang])


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "The heat\npump is new.", "The heat pump is new."),
        ("de", "Er stellt es zur\nVerfügung.", "Er stellt es zur Verfügung."),
        ("de", "Er kennt die zuständige\nBehörde nicht.", "Er kennt die zuständige Behörde nicht."),
        ("en", "Heat pumps\nThe pump is new.", "Heat pumps\n\nThe pump is new."),
        ("en", "heat pump\nwind turbine\nrotor", "heat pump\n\nwind turbine\n\nrotor"),
        ("en", "Parts:\n- rotor blade\n- hub", "Parts:\n\n- rotor blade\n\n- hub"),
        ("en", "a wind tur-\nbine", "a wind turbine"),
        ("en", "the tip-\nspeed ratio", "the tip-speed ratio"),
        ("en", "a co-\noperation or co-operation", "a co-operation or co-operation"),
        ("en", "pre-\nand post-war", "pre- and post-war"),
        ("en", "a tur- bine is a turbine", "a turbine is a turbine"),
        ("de", "die Ein-\nund Aus-\nfuhr der EU-\nStaaten", "die Ein- und Ausfuhr der EU-Staaten"),
        ("en", "tur\xadbine tur\xad\nbine", "turbine turbine"),
        ("en", "the rider’s ﬁrst\xa0aid\u200b kit", "the rider's first aid kit"),
        ("en", "the heat\n\fpump is new.", "the heat pump is new."),
        ("de", unicodedata.normalize("NFD", "Tür"), "Tür"),
        ("fa", "می\u200cروم", "می\u200cروم"),
    ],
)
def test_line_breaks_and_characters(lang, text, expected):
    assert plain_text(text, language_named(lang)) == expected


@pytest.mark.parametrize(
    ("text", "paragraphs"),
    [
        ("rotor blade\tcarbon fibre", "rotor blade|carbon fibre"),
        (
            "rotor blade\t\tcarbon fibre\nsteel tower \t sea floor",
            "rotor blade|carbon fibre|steel tower|sea floor",
        ),
        (
            "main parts\nrotor blade\tcarbon fibre\nsteel tower",
            "main parts|rotor blade|carbon fibre|steel tower",
        ),
        (
            "rotor blade   carbon fibre\nsteel tower   carbon steel",
            "rotor blade|carbon fibre|steel tower|carbon steel",
        ),
        ("hub          cast iron\nrotor blade  carbon fibre", "hub|cast iron|rotor blade|carbon fibre"),
        ("\tThe heat\n\tpump is new.\t", "The heat pump is new."),
        ("1.\tThe heat\n\tpump is new.", "1. The heat pump is new."),
        ("hub\tthe part that holds the\n\trotor blades.", "hub|the part that holds the rotor blades."),
        ("The heat   pump is new.", "The heat pump is new."),
        ("The   old   heat  pump\nand   its   tank  leak", "The old heat pump and its tank leak"),
    ],
)
def test_a_cell_ends_a_phrase_and_an_indent_does_not(text, paragraphs):
    assert plain_text(text, language_named("en")).split("\n\n") == paragraphs.split("|")


def test_garbled_text_is_mended_and_right_text_is_not():
    assert (
        plain_text("Die WÃ¤rmepumpe lÃ¤uft.\n\nDie Tür.", language_named("de"))
        == "Die Wärmepumpe läuft.\n\nDie Tür."
    )
    assert plain_text("the rider\x92s \x1b[1mhat", language_named("en")) == "the rider's hat"
    assert (
        plain_text("A IRMÃ E “AMANHÃ”, R&amp;D, 好！", language_named("pt"))
        == 'A IRMÃ E "AMANHÃ", R&amp;D, 好！'
    )


@given(
    st.text(st.sampled_from("abC1 .,-\n\r\t\f\xad\xa0\u200b•"), max_size=200), st.sampled_from(["de", "en"])
)
def test_no_letter_is_lost_and_lines_are_paragraphs(text, lang):
    clean = plain_text(text, language_named(lang))
    assert list(filter(str.isalnum, clean)) == list(filter(str.isalnum, text))
    assert "\n" not in clean.replace("\n\n", "")
