"""Labels that 0.1.0 stored under keys with other lemmas still find their rows."""

import shutil
from pathlib import Path

import pytest

import collex
from collex.labels.matching import Matcher
from collex.labels.store import Store

FOLDER = Path(__file__).with_name("keys-of-0.1.0")
# For each text and pattern: the key of 0.1.0, and today's.
KEYS = {
    ("de.pos", "terms"): {
        "beschluß": "beschluss",
        "gerichtlich beschluß": "gerichtlich beschluss",
        "gesamtfreiheitsstrafen": "gesamtfreiheitsstrafe",
        "beamter": "beamte",
        "zwecke": "zweck",
    },
    ("de.pos", "verb_object"): {
        "antrag verloren": "antrag verlieren",
        "frist wiederholt": "frist wiederholen",
    },
    ("de.txt", "terms"): {"erblasse": "erblasser", "bös absicht": "böse absicht", "kleider": "kleid"},
    ("en.pos", "terms"): {"fixe": "fix", "sales": "sale"},
    ("en.pos", "adjn"): {"higher dose": "high dose"},
    ("en.pos", "verb_object"): {
        "bound ligand": "bind ligand",
        "develope assay": "develop assay",
        "raise sales": "raise sale",
    },
    ("en.txt", "terms"): {"annexe": "annex"},
    ("it.pos", "terms"): {"corso de acqua": "corso di acqua"},
    ("nl.txt", "terms"): {
        "kleineer turbine": "klein turbine",
        "hoger windsnelheid": "hoog windsnelheid",
        "social dialoog": "sociaal dialoog",
        "criteria": "criterium",
        "best criteria": "goed criterium",
        "beoordelingscriteria": "beoordelingscriterium",
        "actuel beoordelingscriteria": "actueel beoordelingscriterium",
    },
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return shutil.copy(FOLDER / "labels.db", tmp_path_factory.mktemp("old"))


@pytest.mark.parametrize(("name", "pattern"), KEYS)
def test_each_label_finds_its_row(store, name, pattern):
    table = collex.extract(FOLDER / name, pattern, lang=name[:2], min_freq=1)
    with Store(store) as opened:
        terms = list(opened.terms().values())
    found = {term.keys[0]: row for term, row in zip(terms, Matcher(table).find(terms), strict=True)}
    assert {key: found[key] for key in KEYS[name, pattern]} == KEYS[name, pattern]


def test_a_label_finds_no_row_of_another_word(store, terms):
    table = terms({"fixer": ["fixer"], "annexer": ["annexers"], "salesman": ["salesman"]})
    with Store(store) as opened:
        assert set(Matcher(table).find(list(opened.terms().values()))) == {None}
