"""The relations that a lexicographer needs, with headwords that can be quoted."""

import math
import random
from collections import Counter

import numpy as np
import pytest
from corpora import conllu, counts, parsed, saved, universal
from hypothesis import given, settings
from hypothesis import strategies as st

import collex
from collex.corpus import Corpus, Reading
from collex.patterns import PATTERNS, PatternChoice
from collex.patterns.occurrences import key_texts
from collex.running import Resources, running


def headwords(corpus, pattern, **options):
    return counts(corpus, pattern, ["headword"], **options)


@pytest.fixture(scope="module")
def docs_of(spacy_model):
    import spacy

    loaded = {}

    def parse(model, text):
        if model not in loaded:
            loaded[model] = spacy.load(spacy_model(model))
        return [loaded[model](text)]

    return parse


EN, DE = "en_core_web_sm", "de_core_news_sm"


@pytest.mark.parametrize(
    ("model", "text", "pattern", "expected"),
    [
        (EN, "He gave up hope.", "verb_object", {"give up hope": "give up hope"}),
        (EN, "We took a closer look.", "verb_object", {"take look": "take a look"}),
        (EN, "It had a huge effect.", "verb_object", {"have effect": "have an effect"}),
        (EN, "She shook her head.", "verb_object", {"shake head": "shake one's head"}),
        (EN, "The decision was made.", "verb_object", {"make decision": "make the decision"}),
        (EN, "The decision was made.", "subject_verb", {}),
        (EN, "This is the decision that we made.", "verb_object", {"make decision": "make the decision"}),
        (EN, "This is the decision we made.", "verb_object", {"make decision": "make the decision"}),
        (EN, "That was the day he died.", "verb_object", {}),
        (EN, "It was a difficult policy decision.", "adjn", {"difficult decision": "difficult decision"}),
        (EN, "He is strong enough.", "adverb_adjective", {"enough strong": "strong enough"}),
        (EN, "It also rained heavily.", "adverb_verb", {"heavily rain": "rain heavily"}),
        (EN, "She fell in love.", "pnv", {"in love fall": "fall in love"}),
        (EN, "Prices rose.", "subject_verb", {"price rise": "prices rise"}),
        (
            EN,
            "The problems required patience.",
            "subject_verb",
            {"problem require": "the problems require …"},
        ),
        (EN, "The risk was high.", "noun_predicative", {"risk high": "the risk is high"}),
        (EN, "We depend on them.", "verb_preposition", {"depend on": "depend on"}),
        (EN, "It is based on facts.", "verb_preposition", {"base on": "be based on"}),
        (EN, "It was written by children.", "verb_preposition", {}),
        (EN, "We met women and men.", "noun_and_noun", {"man woman": "women and men"}),
        (DE, "Der Antrag wird gestellt.", "verb_object", {"antrag stellen": "den Antrag stellen"}),
        (DE, "Ein Antrag wird gestellt.", "verb_object", {"antrag stellen": "einen Antrag stellen"}),
        (DE, "Der Antrag wird gestellt.", "subject_verb", {}),
        (DE, "Das ist der Antrag, den wir stellen.", "verb_object", {"antrag stellen": "den Antrag stellen"}),
        (DE, "Er erinnert sich an den Tag.", "verb_preposition", {"erinnern an": "sich erinnern an"}),
        (DE, "Sie ist stolz auf ihren Sohn.", "adjective_preposition", {"stolz auf": "stolz auf"}),
        (DE, "Er hilft dem Kind.", "verb_dative", {"kind helfen": "dem Kind helfen"}),
        (DE, "Sie floh in großer Angst.", "adjn", {"groß angst": "große Angst"}),
        (DE, "Er weiß, dass die Frist abläuft.", "subject_verb", {"frist ablaufen": "die Frist läuft ab"}),
    ],
)
def test_relations_from_a_pipelines_parse(docs_of, model, text, pattern, expected):
    assert headwords(docs_of(model, text), pattern) == expected


@pytest.mark.parametrize(
    ("lang", "text", "pattern", "expected"),
    [
        ("fr", "Il/PRON a/AUX/avoir une/DET idée/NOUN", "verb_object", {"avoir idée": "avoir une idée"}),
        (
            "fr",
            "la/DET loi/NOUN que/PRON nous/PRON votons/VERB/voter",
            "verb_object",
            {"voter loi": "voter la loi"},
        ),
        ("fr", "La/DET neige/NOUN tombe/VERB/tomber", "subject_verb", {"neige tomber": "la neige tombe"}),
        ("fr", "Il/PRON est/AUX/être très/ADV grand/ADJ", "adverb_adjective", {"très grand": "très grand"}),
        (
            "sv",
            "stor/ADJ ,/PUNCT tung/ADJ sten/NOUN",
            "adjn",
            {"stor sten": "stor sten", "tung sten": "tung sten"},
        ),
        ("ja", "猫/NOUN が/ADP 魚/NOUN を/ADP 食べる/VERB", "verb_object", {"魚 食べる": "魚 食べる"}),
    ],
)
def test_relations_from_word_order(tmp_path, lang, text, pattern, expected):
    assert headwords(saved(tmp_path, conllu(universal(text))), pattern, lang=lang) == expected


@pytest.mark.parametrize("with_parse", [True, False])
def test_a_french_adjective_follows_its_noun(tmp_path, with_parse):
    text = "une/un/DET/_/2/det guerre/guerre/NOUN/_/0/root civile/civil/ADJ/_/2/amod"
    path = parsed(tmp_path, text, with_parse)
    assert headwords(path, "adjn", lang="fr") == {"guerre civil": "guerre civile"}
    assert headwords(path, "adjn", lang="fr", pairing="adjacent") == {}


def test_the_noun_of_a_support_verb_is_its_object(tmp_path):
    text = "Il/il/PRON/_/2/nsubj prend/prendre/VERB/_/0/root part/part/NOUN/_/2/obj:lvc"
    assert headwords(parsed(tmp_path, text), "verb_object", lang="fr") == {"prendre part": "prendre part"}


def test_a_gold_list_has_triples_in_the_order_of_the_language(tmp_path):
    text = "fell/VBD in/IN love/NN ./.\ncame/VBD to/TO an/DT end/NN ./.\nsat/VBD on/IN chairs/NNS"
    table = collex.extract(
        saved(tmp_path, text, "c.txt"),
        "pnv",
        lang="en",
        pairing="clause",
        min_freq=1,
        known=["fall in love", "come to end"],
    )
    assert table["headword"].to_list() == ["sit on chairs"]


def test_a_pair_with_and_counts_in_either_order(tmp_path):
    text = "men/NNS and/CC women/NNS ./.\nwomen/NNS or/CC men/NNS ./.\nmen/NNS and/CC boys/NNS ./."
    found = counts(saved(tmp_path, text, "c.txt"), "noun_and_noun", ["f", "f1", "f2", "N"], lang="en")
    assert found == {"man woman": (2, 3, 2, 6), "boy man": (1, 1, 3, 6)}


def test_an_adjective_that_is_graded_elsewhere_ranks_higher(tmp_path):
    text = "heavy/JJ rain/NN ./.\nannual/JJ rain/NN ./.\nvery/RB heavy/JJ ./.\nheavier/JJR ./.\n"
    table = collex.extract(saved(tmp_path, text, "c.txt"), "adjn", lang="en", pairing="phrase", min_freq=1)
    assert table["candidate"].to_list() == ["heavy rain", "annual rain"]
    assert table["gradability"].to_list() == pytest.approx([math.log(1.2 / 23), math.log(0.2 / 21)])


@settings(max_examples=8)
@given(
    documents=st.lists(
        st.lists(st.sampled_from(["Haus", "Tür", "Wand"]), min_size=1, max_size=25), min_size=1, max_size=5
    ),
    block_size=st.sampled_from([600, 10**6]),
)
def test_dispersion_is_gries_dp(tmp_path_factory, documents, block_size):
    text = conllu([[[(word, word, "NOUN", "NN")] for word in words] for words in documents])
    path = saved(tmp_path_factory.mktemp("c"), text)
    found = counts(path, "NOUN", ["dp"], lang="de", dispersion=True, block_size=block_size)
    tokens = [word for words in documents for word in words]
    expected = {
        word.lower(): sum(
            abs(own.count(word) / tokens.count(word) - len(own) / len(tokens)) for own in documents
        )
        / 2
        for word in tokens
    }
    assert found == pytest.approx(expected, abs=1e-8)


RELATIONS = [name for name, each in PATTERNS.items() if each.follows_parse and each.profile_groups]
WORDS = {
    "en": "the/the/DET/DT a/a/DET/DT that/that/PRON/WDT we/we/PRON/PRP itself/itself/PRON/PRP"
    " risk/risk/NOUN/NN "
    "plans/plan/NOUN/NNS take/take/VERB/VB taken/take/VERB/VBN is/be/AUX/VBZ have/have/AUX/VBP up/up/ADP/RP "
    "on/on/ADP/IN high/high/ADJ/JJ very/very/ADV/RB badly/badly/ADV/RB and/and/CCONJ/CC 's/'s/PART/POS "
    ",/,/PUNCT/, -/-/PUNCT/HYPH said/say/VERB/VBD",
    "de": "der/der/DET/ART dem/der/DET/ART den/der/PRON/PRELS sich/sich/PRON/PRF Plan/Plan/NOUN/NN"
    " Tür/Tür/NOUN/NN "
    "gibt/geben/VERB/VVFIN gegeben/geben/VERB/VVPP wird/werden/AUX/VAFIN hat/haben/AUX/VAFIN "
    "auf/auf/ADP/PTKVZ im/in/ADP/APPRART alte/alt/ADJ/ADJA stolz/stolz/ADV/ADJD zu/zu/PART/PTKZU "
    "und/und/CCONJ/KON ,/,/PUNCT/$,",
}
LABELS = {
    "en": "nsubj nsubjpass dobj dative amod acomp advmod prt prep pobj det relcl conj case obl cop compound",
    "de": "sb oa da nk pd mo svp op oc rc cj cd",
}


@pytest.mark.parametrize("lang", WORDS)
@pytest.mark.parametrize("with_parse", [True, False])
def test_a_relation_depends_on_its_sentence_alone(tmp_path, lang, with_parse):
    """Whatever the words and the parse, and whichever sentences stand around it."""
    generator, sentences = random.Random(0), []
    for size in generator.choices(range(1, 9), k=400):
        words = generator.choices(WORDS[lang].split(), k=size)
        items = (
            f"{word}/{generator.randint(0, size)}/{generator.choice(LABELS[lang].split())}" for word in words
        )
        sentences.append(parsed(tmp_path, " ".join(items), with_parse).read_text("utf-8"))
    path = saved(tmp_path, "\n\n".join(sentences))
    corpus = Corpus(path, Reading(lang=lang))
    with running(Resources()) as runner:
        [(whole, _)] = corpus.scan(runner, "", lambda batch: batch, with_parse=with_parse)

    def occurrences(batch, query):
        [found] = query.find(batch)
        spellings = found.headwords(np.arange(len(found.first)))
        wordings = spellings.texts(batch.lexicon.words())
        assert (batch.sentences.take(found.first) == batch.sentences.take(found.last)).all()
        assert (np.diff(batch.sentences.take(found.first)) >= 0).all()
        return Counter(zip(key_texts(found.keys, batch.lexicon.words()), wordings, strict=True))

    numbers = np.arange(len(sentences))
    parts = [
        whole.with_sentences(kept) for kept in (numbers < 0, *(numbers % 3 == rest for rest in range(3)))
    ]
    for name in RELATIONS:
        query = PatternChoice(name).query(corpus, with_parse=with_parse)
        assert occurrences(whole, query) == sum((occurrences(part, query) for part in parts), Counter()), name
