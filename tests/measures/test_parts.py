"""The parts of `combined`, held against plain Python and hand calculations."""

import re
from collections import defaultdict
from math import log

import pytest
from corpora import conllu, counts, german, random_corpora, saved, universal
from hypothesis import given, settings
from hypothesis import strategies as st
from wordfreq import zipf_frequency

NOMINAL = ("NOUN", "PROPN")
PARTS = ["variety", "wholeness", "closure", "recurrence", "common_noun"]


@pytest.fixture
def tagged(tmp_path):
    def parts(corpus, pattern, columns, **options):
        return counts(saved(tmp_path, conllu(corpus)), pattern, columns, measures="combined", **options)

    return parts


def naive_parts(corpus):
    seen = defaultdict(list)
    for sentence in (sentence for document in corpus for sentence in document):
        classes = ["edge", *(token[2] for token in sentence), "edge"]
        for start in range(len(sentence)):
            for end in range(start + 1, min(start + 5, len(sentence)) + 1):
                *inner, last = tokens = sentence[start:end]
                if re.fullmatch("(ADJ )*((NOUN|PROPN) )+", "".join(f"{token[2]} " for token in tokens)):
                    key = (*(token[token[2] == "ADJ"].lower() for token in inner), last[1].lower())
                    seen[key].append((classes[start], classes[end + 1]))

    def repeats(key, slot):
        alike = [
            len(each) for other, each in seen.items() if (len(other), other[slot]) == (len(key), key[slot])
        ]
        return log((sum(alike) + 1) / (len(alike) + 1))

    rows = {}
    for key, occurrences in seen.items():
        lefts, rights = zip(*occurrences, strict=True)
        f = len(occurrences)
        whole = sum(left not in (*NOMINAL, "ADJ") and right not in NOMINAL for left, right in occurrences)
        rows[" ".join(key)] = pytest.approx(
            (
                log(len(set(lefts)) * len(set(rights))) / 2,
                log((whole + 0.5) / (f + 1)),
                sum(right in ("PUNCT", "edge") for right in rights) / (f + 0.5),
                (repeats(key, 0) + repeats(key, -1)) / 2 if len(key) > 1 else 0,
            )
        )
    return rows


@settings(max_examples=15)
@given(corpus=random_corpora, block_size=st.sampled_from([600, 10**6]))
def test_a_noun_phrases_parts_equal_the_naive_ones(tmp_path_factory, corpus, block_size):
    path = saved(tmp_path_factory.mktemp("c"), conllu(corpus, with_phrases=True))
    found = counts(path, "terms", PARTS[:4], measures="combined", lang="de", block_size=block_size)
    assert found == naive_parts(corpus)


def test_a_triples_parts(tagged):
    first = german(
        """in/APPR Kraft/NN treten/VVINF
        in/APPR Kraft/NN zu/ADV treten/VVINF
        tritt/VVFIN/treten heute/ADV in/APPR Kraft/NN ./$."""
    )
    second = german(
        """in/APPR die/ART Kraft/NN treten/VVINF
        in/APPR volle/ADJA Kraft/NN ist/VAFIN treten/VVINF
        mit/APPR Kraft/NN ziehen/VVINF
        in/APPR Haus/NN treten/VVINF"""
    )
    weights = {"spread": 0.3, "fixedness": 1, "bareness": 0.7, "adjacency": 0.9}
    weights |= {"noun_binding": 0.55, "verb_recurrence": 1.8}
    *parts, combined = tagged(first + second, "pnv", [*weights, "combined"], lang="de")["in kraft treten"]
    expected = [log(5 * 2) / 2, log(3.5 / 6), log(4 / 6), log(4 / 6), log(5 / 16), log(306 / 302)]
    assert parts == pytest.approx(expected)
    assert combined == pytest.approx(
        sum(w * part for w, part in zip(weights.values(), expected, strict=True))
    )


def test_an_english_phrase_stands_beside_the_verb_before_it(tagged):
    corpus = universal("take/VERB into/ADP account/NOUN the/DET cost/NOUN in/ADP time/NOUN and/CCONJ")
    assert tagged(corpus, "pnv", ["adjacency"], lang="en") == pytest.approx(
        {"into account take": log(1.5 / 2), "in time take": log(1 / 2)}
    )


def test_a_relations_parts(tagged):
    corpus = universal("take/VERB place/NOUN\n" * 3 + "take/VERB care/NOUN\nfind/VERB place/NOUN\n" * 2)
    row = tagged(corpus, "VERB NOUN", ["binding", "recurrence", "variety"], lang="en")["take place"]
    assert row == pytest.approx((log(3 / 5), log(6 / 3), 0))


def test_the_parts_of_any_words(tagged):
    corpus = universal(
        "of/ADP the/DET\n" * 2 + "of/ADP piaffe/NOUN\ngood/ADJ piaffe/NOUN\nzyxx/X piaffe/NOUN"
    )
    rows = tagged(corpus, "ngrams", ["cohesion", "content"], lang="en")
    common = 4 - (zipf_frequency("of", "en") + zipf_frequency("the", "en")) / 2
    assert rows["of the"] == pytest.approx((log(2 / 6**0.5), common))
    assert rows["zyxx piaffe"] == pytest.approx((log(1 / 3**0.5), 0))


def test_only_the_phrase_with_the_abbreviations_initial_is_abbreviated(tagged):
    corpus = universal("high/ADJ tumor/NOUN factor/NOUN (/PUNCT TF/NOUN )/PUNCT")
    rows = tagged(corpus, "terms", ["abbreviated"], lang="en")
    assert [key for key, abbreviated in rows.items() if abbreviated] == ["tumor factor"]


def test_a_letter_is_no_name(tagged):
    corpus = universal("vitamin/NOUN D/PROPN\nLake/PROPN Erie/PROPN")
    assert tagged(corpus, "chunks", ["common_noun"], lang="en") == {"vitamin d": 1, "lake erie": 0}


def test_where_the_noun_comes_first_an_adjective_after_it_extends_it(tagged):
    corpus = universal("énergie/NOUN éolienne/ADJ")
    assert tagged(corpus, "terms", ["wholeness"], lang="fr") == pytest.approx(
        {"énergie": log(0.5 / 2), "énergie éolienne": log(1.5 / 2)}
    )


def test_rarity_and_specificity(tmp_path):
    path = saved(tmp_path, "Straße Haus Zyxxhaus Zyxx-Haus 17", "lines.txt")
    options = {"format": "tokens", "lang": "de", "length": "1-2", "measures": ["rarity", "specificity"]}
    rows = counts(path, "ngrams", ["rarity", "specificity"], **options)
    street, house = zipf_frequency("Straße", "de"), zipf_frequency("Haus", "de")
    assert rows["straße"] == pytest.approx((7.5 - street, 2 * (4 - street)))
    assert rows["straße haus"] == pytest.approx((7.5 - (street + house) / 2, 4 - (street + house) / 2))
    assert rows["zyxxhaus"] == rows["zyxx-haus"] == (4.5, 2)
    assert rows["17"][0] == 0
