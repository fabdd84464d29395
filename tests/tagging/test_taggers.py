import pickle

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from collex.core.errors import CollexError
from collex.languages import language_named
from collex.tagging.pipelines import frame_from_docs
from collex.tagging.taggers import tagger_for

CASES = {
    "en": [
        (
            "Small businesses have capabilities.",
            "businesses/business/NOUN have/have/VERB capabilities/capability/NOUN",
        ),
        ("They have not seen the vortices.", "have/have/AUX vortices/vortex/NOUN"),
        ("The HAWTs of the marketer failed.", "HAWTs/HAWT/NOUN marketer/marketer/NOUN"),
        ("Ride a half-pass on a 20-meter circle.", "half-pass/half-pass/NOUN"),
        ("DESIGN OF WIND TURBINE BLADES", "TURBINE/turbine/NOUN BLADES/blade/NOUN"),
        ("Modern Wind Turbines", "Turbines/turbine/NOUN"),
        ("The T cells need vitamin C at 5 m height.", "cells/cell/NOUN need/need/VERB 5/5/NUM"),
        ("See Fig. 2 for the rated power in %.", "See/see/VERB power/power/NOUN"),
        ("The horse performs the piaffe.", "piaffe/piaffe/NOUN"),
    ],
    "de": [
        ("Nach Abs. 2 Nr. 3a gilt z. B. das.", "Abs./Abs./NOUN gilt/gelten/VERB"),
        ("Die Zeugen lesen die Akten.", "Zeugen/Zeuge/NOUN Akten/Akte/NOUN"),
        ("Die Gesamtfreiheitsstrafe gilt.", "Gesamtfreiheitsstrafe/Gesamtfreiheitsstrafe/NOUN"),
        ("Wegen des Anti-Doping-Gesetzes.", "Anti-Doping-Gesetzes/Anti-Doping-Gesetz/NOUN"),
        (
            "Ein Beschuldigter und die Beschuldigten.",
            "Beschuldigter/Beschuldigte/NOUN Beschuldigten/Beschuldigte/NOUN",
        ),
        ("Der Beschluß und die Beschlüsse.", "Beschluß/Beschluss/NOUN Beschlüsse/Beschluss/NOUN"),
        (
            "Er nahm personenbezogene Ein- und Ausgaben.",
            "nahm/nehmen/VERB personenbezogene/personenbezogen/ADJ Ein-/Ein-/X",
        ),
    ],
    "nl": [
        ("De EU-lidstaten hebben bedrijven.", "EU-lidstaten/eu-lidstaat/NOUN bedrijven/bedrijf/NOUN"),
        ("De uitgestrekte draf en de volte.", "draf/draf/NOUN volte/volte/NOUN"),
        (
            "De nationale energiebronnen en auto's.",
            "nationale/nationaal/ADJ energiebronnen/energiebron/NOUN auto's/auto/NOUN",
        ),
    ],
}


@pytest.mark.parametrize(
    ("lang", "text", "expected"), [(lang, *case) for lang in CASES for case in CASES[lang]]
)
def test_tags_and_lemmas(lang, text, expected):
    found = [
        "/".join(row)
        for row in tagger_for(language_named(lang), None).tag([text]).select("form", "lemma", "upos").rows()
    ]
    assert set(expected.split()) <= set(found), found


def test_the_frame_keeps_documents_sentences_and_the_models_tags():
    frame = tagger_for(language_named("de"), None).tag(["Er nimmt zur Zeit ab. Gut", "", "Ja"])
    assert frame["doc"].to_list() == [0] * 7 + [2]
    assert frame["sentence"].to_list() == [0] * 6 + [1, 2]
    assert frame["xpos"].to_list()[:6] == ["PPER", "VVFIN", "APPRART", "NN", "PTKVZ", "$."]
    assert frame["space_after"].to_list()[3:6] == [True, False, True]
    assert tagger_for(language_named("de"), None).tag([]).schema == frame.schema


@pytest.mark.parametrize(
    ("lang", "text", "word", "classes"),
    [
        ("en", "They gallop , and we like the gallop .", "gallop", ["VERB", "NOUN"]),
        ("en", "We will tokenize it , and the tokenize fails .", "tokenize", ["VERB", "NOUN"]),
        ("en", "The 'aids' come from the riders' legs.", "'", ["PUNCT", "PUNCT", "PART"]),
        ("de", "Er hat den Auftrag auszuführen .", "auszuführen", ["VERB"]),
        ("de", "Die verwirkte Strafe gilt , weil er sie verwirkte .", "verwirkte", ["ADJ", "VERB"]),
        ("de", "Wer einen Vorteil aus der Vortat zieht , haftet .", "Vortat", ["NOUN"]),
        ("nl", "Wij fietsen graag , want onze fietsen zijn nieuw .", "fietsen", ["VERB", "NOUN"]),
    ],
)
def test_the_context_decides_the_class_of_a_word(lang, text, word, classes):
    frame = tagger_for(language_named(lang), None).tag([text])
    assert frame.filter(form=word)["upos"].to_list() == classes


def test_english_has_penn_tags_and_the_labels_of_universal_dependencies():
    frame = tagger_for(language_named("en"), None).tag(["The old pumps moved water."])
    assert frame.select("xpos", "head", "deprel").rows()[:5] == [
        ("DT", 3, "det"),
        ("JJ", 3, "amod"),
        ("NNS", 4, "nsubj"),
        ("VBD", 0, "root"),
        ("NN", 4, "obj"),
    ]


def test_german_nouns_have_their_case_gender_and_number():
    frame = tagger_for(language_named("de"), None).tag(["Den Vertrag hat die Regierung gekündigt."])
    assert frame.filter(upos="NOUN").select("deprel", "features").rows() == [
        ("oa", "Case=Acc|Gender=Masc|Number=Sing"),
        ("sb", "Case=Nom|Gender=Fem|Number=Sing"),
    ]


@pytest.mark.parametrize("lang", CASES)
def test_every_token_of_any_text_is_tagged(lang):
    @given(st.text(max_size=60) | st.text("aenSsß-'.1 ", max_size=30))
    def tagged(text):
        frame = tagger_for(language_named(lang), None).tag([text])
        assert frame.select(pl.col("lemma", "upos", "xpos").str.len_chars().fill_null(0) > 0).to_numpy().all()

    tagged()


def test_a_very_long_word_and_sentence():
    frame = tagger_for(language_named("de"), None).tag(["Haus" * 2500 + " und Hof" * 4_000])
    assert len(frame) == 8_001
    assert frame["upos"][-2] == "CCONJ"


def test_another_language_is_only_tokenised():
    tagger = pickle.loads(pickle.dumps(tagger_for(language_named("et"), None)))
    assert not tagger.tagged
    assert tagger.tag(["Hyvää päivää."]).select("form", "upos").rows() == [
        ("Hyvää", None),
        ("päivää", None),
        (".", None),
    ]
    assert len({tagger_for(language_named(lang), None).fingerprint for lang in ("fi", "de", "en")}) == 3


def test_pipelines(spacy_model):
    english = tagger_for(language_named(None), spacy_model("en_core_web_sm"))
    frame = english.tag(["Rotor design\n\nThe  big\nhorses run."])
    assert (english.language.code, english.tagged, english.parses) == ("en", True, True)
    assert frame.filter(sentence=1).select("lemma", "upos", "head", "deprel").rows()[1:4] == [
        ("big", "ADJ", 3, "amod"),
        ("horse", "NOUN", 4, "nsubj"),
        ("run", "VERB", 0, "ROOT"),
    ]
    german = tagger_for(language_named("de"), spacy_model("de_core_news_sm")).tag(
        ["Er stellt es zur Verfügung."]
    )
    assert german.select("form", "xpos", "head").rows()[3] == ("zur", "APPRART", 2)
    with pytest.raises(CollexError, match="is for 'en', not 'de'"):
        tagger_for(language_named("de"), "en_core_web_sm")
    with pytest.raises(CollexError, match="spacy download xx_none_sm"):
        tagger_for(language_named(None), "xx_none_sm")


def test_a_saved_pipeline_and_a_text_past_its_limit(tmp_path):
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("de")
    nlp.to_disk(tmp_path)
    tagger = tagger_for(language_named(None), str(tmp_path))
    assert len(tagger.tag(["éoliennes" * 10 + " " + ("éoliennes" * 10 + " ") * 12_000])) == 12_001
    nlp.add_pipe("sentencizer")
    nlp.to_disk(tmp_path)
    assert tagger_for(language_named(None), str(tmp_path)).fingerprint != tagger.fingerprint


def test_docs_lose_white_space_and_need_no_annotation():
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("en")
    parsed = spacy.tokens.Doc(
        nlp.vocab, words=[" ", "big", "\n", "horses"], heads=[1, 2, 3, 3], deps=["dep", "amod", "dep", "ROOT"]
    )
    frame, lang = frame_from_docs([parsed, nlp("One ends. Two\n\nThree")])
    assert lang.code == "en"
    assert frame.filter(doc=0).select("form", "head").rows() == [("big", 2), ("horses", 0)]
    assert frame.filter(doc=1)["sentence"].to_list() == [1, 1, 1, 2, 3]
    assert frame.filter(doc=1).select("lemma", "upos", "head").unique().rows() == [(None, None, None)]
    with pytest.raises(CollexError, match="several languages"):
        frame_from_docs([parsed, spacy.blank("de")("Ja")])
