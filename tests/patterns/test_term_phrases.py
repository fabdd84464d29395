"""Terms are whole phrases, without the marks and numbers around them, and in the form of a dictionary."""

import pytest
from corpora import saved

import collex


def parsed(folder, text):
    """Lines of form/UPOS/head/label/lemma/features, of which all but the first two are optional."""
    lines = []
    for sentence in text.strip().splitlines():
        for number, item in enumerate(sentence.split(), 1):
            form, upos, head, label, lemma, features = [*item.split("/"), "", "", "", ""][:6]
            label = label or ("dep" if head else "_")
            cells = [number, form, lemma or form, upos, "_", features or "_", head or "_", label, "_", "_"]
            lines.append("\t".join(map(str, cells)))
        lines.append("")
    return saved(folder, "\n".join(lines) + "\n")


def rows(folder, text, lang, column="f"):
    table = collex.extract(parsed(folder, text), lang=lang, min_freq=1)
    return dict(table.select("headword", column).iter_rows())


@pytest.mark.parametrize(
    ("lang", "text", "wanted"),
    [
        ("en", "give/VERB/0 the/DET/3 horse/NOUN/1 water/NOUN/1", "horse, water"),
        ("en", "accuse/VERB/0 staff/NOUN/1 of/ADP/4 theft/NOUN/1", "staff, theft"),
        ("en", "proof/NOUN/0 of/ADP/3 theft/NOUN/1", "proof, theft, proof of theft"),
        ("en", "proof/NOUN/0 of/ADP/1 theft/NOUN/2", "proof, theft, proof of theft"),
        (
            "en",
            "oil/NOUN/5 and/CCONJ/3 fuel/NOUN/1 hose/NOUN/5 clip/NOUN/0",
            "oil, fuel, hose, clip, fuel hose, hose clip, fuel hose clip",
        ),
        ("en", "use/VERB/0 sliding/VERB/3/amod/slide door/NOUN/1", "door, sliding door"),
        ("en", "stop/VERB/0 sliding/VERB/1/xcomp/slide door/NOUN/2", "door"),
        ("de", "Last/NOUN/0 der/DET/3 Achse/NOUN/1", "Last, Achse, Last der Achse"),
        ("de", "gibt/VERB/0 Öl/NOUN/1 der/DET/4 Achse/NOUN/1", "Öl, Achse"),
        (
            "de",
            "mit/ADP/2 Öl/NOUN/3 gefüllte/ADJ/4//gefüllt Wanne/NOUN/0",
            "Öl, Wanne, gefüllte Wanne, mit Öl gefüllte Wanne",
        ),
        ("de", "füllt/VERB/0 mit/ADP/3 Öl/NOUN/1 leere/ADJ/5//leer Wanne/NOUN/1", "Öl, Wanne, leere Wanne"),
        ("fr", "verse/VERB/0 eau/NOUN/1 sur/ADP/4 sol/NOUN/1", "eau, sol"),
        ("fr", "verse/VERB eau/NOUN sur/ADP sol/NOUN", "eau, sol, eau sur sol"),
    ],
)
def test_a_term_ends_with_its_phrase_however_that_is_bracketed(tmp_path, lang, text, wanted):
    assert set(rows(tmp_path, text, lang)) == set(wanted.split(", "))


def test_a_row_has_the_mean_uses_of_its_words(tmp_path):
    text = "eau/NOUN et/CCONJ sel/NOUN\nsorte/NOUN de/ADP sel/NOUN"
    # Of four uses, two are beside a conjunction, one before a link, one after it, and one is repeated.
    # Each word has three more that are average.
    wanted = {
        "coordination": ((0 + 3 * 2 / 4) / 4 + (1 + 3 * 2 / 4) / 5) / 2,
        "sufficiency": -((1 + 3 / 4) / 4 + (0 + 3 / 4) / 5) / 2,
        "classifying": ((0 + 3 / 4) / 4 + (1 + 3 / 4) / 5) / 2,
        "burstiness": ((0 + 3 / 4) / 4 + (1 + 3 / 4) / 5) / 2,
    }
    table = collex.extract(parsed(tmp_path, text), lang="fr", min_freq=1, length=3)
    assert table.select(*wanted).row(0, named=True) == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("lang", "text", "wanted"),
    [
        ("es", "Vextra/VERB 5/NUM ml/NOUN jarabe/NOUN\nen/ADP mg/NOUN", "jarabe"),
        ("fr", "3/NUM MW/NOUN turbine/NOUN\nle/DET MW/NOUN", "turbine, MW"),
        (
            "de",
            "Anhang/NOUN/0 Unterabs./NOUN/1\naa/NOUN/0 )/PUNCT/1\niii/NOUN/2 Frist/NOUN/0",
            "Anhang, Frist",
        ),
        ("en", "radius/NOUN/0 r/NOUN/1\nradius/NOUN/0", "radius"),
        ("en", "protein/NOUN/0 c/NOUN/1\n" * 2, "protein, protein c"),
        ("de", "".join(f"Punkt/NOUN/0 {letter}/NOUN/1\n" * 2 for letter in "abcde"), "Punkt"),
        (
            "nl",
            "".join(f"{n}/ADJ/2 lid/NOUN/0\n" for n in ("eerste", "tweede", "derde", "vierde", "vijfde"))
            + "eerste/ADJ/2 hulp/NOUN/0",
            "lid, hulp, eerste hulp",
        ),
    ],
)
def test_units_abbreviations_variables_and_references_are_in_no_term(tmp_path, lang, text, wanted):
    assert set(rows(tmp_path, text, lang)) == set(wanted.split(", "))


PLURAL = "Number=Plur"


@pytest.mark.parametrize(
    ("lang", "text", "headword", "f"),
    [
        ("es", f"vías/NOUN///vía/{PLURAL} urinarias/NOUN///urinario/{PLURAL}", "vía urinaria", 1),
        ("fr", f"plaies/NOUN///plaie/{PLURAL} ouvertes/NOUN///ouvert/{PLURAL}", "plaie ouverte", 1),
        ("fr", f"service/NOUN clients/NOUN///client/{PLURAL}", "service clients", 1),
        ("fr", "SECURITE/NOUN SOCIALE/ADJ\nla/DET sécurité/NOUN sociale/ADJ///social", "sécurité sociale", 2),
        ("es", "GARANTIA/NOUN\nla/DET garantía/NOUN", "garantía", 2),
        ("fr", f"les/DET avions/VERB///avoir/{PLURAL}|VerbForm=Fin légers/ADJ///léger", "avion léger", 1),
        ("en", "the/DET/2 pliers/NOUN/0//plier", "pliers", 1),
        ("en", "the/DET/2 symptoms/NOUN/0//symptom", "symptom", 1),
        ("en", "the/DET/2 derogations/NOUN/0//derogation", "derogation", 1),
    ],
)
def test_a_taggers_mistake_does_not_reach_the_headword(tmp_path, lang, text, headword, f):
    assert rows(tmp_path, text, lang).get(headword) == f
