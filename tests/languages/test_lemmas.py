"""One map for each tagset and one lemmatiser serve raw text and tagged files."""

import subprocess
import sys

import polars as pl
import pytest
from corpora import counts, saved

import collex
from collex.documents.reading import read_documents
from collex.languages import language_named
from collex.languages.lemmas import lemma_of
from collex.tagging.foreign import without_foreign_sentences
from collex.tagging.taggers import tagger_for

# By language, class and role: forms, each with the lemma that a dictionary prints.
LEMMAS = {
    "de NOUN": "Beschluß/Beschluss Beschlüsse/Beschluss Gesamtfreiheitsstrafen/Gesamtfreiheitsstrafe "
    "Zwecken/Zweck Quellen/Quelle Versicherten/Versicherte Beamter/Beamte Alter/Alter Tochter/Tochter "
    "Klammer/Klammer Angelegenheiten/Angelegenheit Maße/Maß Masse/Masse US/US "
    "Maschinenteilen/Maschinenteil",
    "de PROPN": "Deutschlands/Deutschland Paris/Paris Bankkaufmanns/Bankkaufmann",
    "de ADJ": "gestellten/gestellt hohen/hoch dunkle/dunkel größere/groß sonstigen/sonstig sauber/sauber "
    "Londoner/londoner leisen/leise wasserlöslicher/wasserlöslich",
    "de VERB": "stand/stehen verwahrt/verwahren vernommen/vernehmen ausgesehen/aussehen wußte/wissen "
    "auszuführen/ausführen fällt/fallen mitgebracht/mitbringen",
    "de AUX": "wurde/werden",
    "en NOUN plural": "businesses/business sales/sale fixes/fix caches/cache lysates/lysate CTLs/CTL "
    "criteria/criterion thanks/thanks means/means",
    "en NOUN singular": "Ikaros/ikaros physics/physics binding/binding",
    "en NOUN": "news/news pumps/pump analysis/analysis",
    "en ADJ graded": "bigger/big better/good",
    "en ADJ": "binding/binding",
    "en VERB": "developed/develop secreted/secrete encoding/encode setting/set bound/bind growing/grow "
    "underlying/underlie",
    "nl NOUN plural": "lidstaten/lidstaat bedrijven/bedrijf criteria/criterium mogelijkheden/mogelijkheid "
    "vissen/vis schapen/schaap varken/varken",
    "nl NOUN singular": "les/les bekken/bekken",
    "nl ADJ": "sociale/sociaal actuele/actueel Europese/europees hogere/hoog eerste/eerste linker/linker "
    "gevorderde/gevorderd veranderde/veranderd derde/derde",
    "nl VERB": "getraind/trainen aangeleerd/aanleren gedragen/dragen rijden/rijden staat/staan",
    "fr NOUN": "chevaux/cheval",
    "sw NOUN": "vitabu/kitabu",
    "zu NOUN": "izincwadi/izincwadi",
}


@pytest.mark.parametrize("kind", LEMMAS)
def test_lemmas(kind):
    code, upos, role = [*kind.split(), ""][:3]
    expected = dict(pair.split("/") for pair in LEMMAS[kind].split())
    assert {form: lemma_of(form, upos, role, language_named(code)) for form in expected} == expected


TEXTS = {"de": "gesetze-raw/stgb.txt", "en": "acter/wind-en/*", "nl": "acter/equi-nl/*"}
PATTERNS = [
    *({"pattern": name} for name in ("terms", "chunks", "adjn", "pnv", "verb_object", "noun_prep_noun")),
    {"pattern": "PRON AUX"},
    {"node": "in"},
]


@pytest.mark.parametrize("code", TEXTS)
def test_the_same_tokens_and_tags_give_the_same_tables_as_raw_text_and_as_a_tagged_file(data, tmp_path, code):
    language, paths = language_named(code), sorted((data / "corpora").glob(TEXTS[code]))
    text = "\n\n".join(each.text for path in paths for each in read_documents(path, language=language))
    raw = saved(tmp_path, text[:80_000], "raw.txt")
    [document] = read_documents(raw, language=language)
    tokens = tagger_for(language, None).tag([without_foreign_sentences(document.text, language).text])
    number, blank = pl.int_range(1, pl.len() + 1).over("sentence"), pl.lit("_")
    columns = [number, "form", blank, "upos", "xpos", pl.col("features").fill_null("_"), *[blank] * 4]
    rows = tokens.select("sentence", row=pl.concat_str(columns, separator="\t") + "\n")
    sentences = rows.group_by("sentence", maintain_order=True).agg(pl.col("row").str.join(""))
    tagged = saved(tmp_path, "\n".join(sentences["row"]))
    for options in PATTERNS:
        one, other = (
            collex.extract(corpus, lang=code, min_freq=1, **options)
            .select("candidate", "f")
            .sort("candidate")
            for corpus in (raw, tagged)
        )
        assert len(one) > 5
        assert one.rows() == other.rows(), options


def test_old_and_new_spelling_and_an_unlisted_compound_share_their_keys(tmp_path):
    tagged = saved(tmp_path, "Der/ART Beschluß/NN der/ART Gesamtfreiheitsstrafen/NN ./$.\n", "a.pos")
    raw = saved(tmp_path, "Der Beschluss der Gesamtfreiheitsstrafe.", "b.txt")
    assert counts([tagged, raw], "terms", lang="de", length=1) == {"beschluss": 2, "gesamtfreiheitsstrafe": 2}


def test_a_tagged_file_gets_its_lemmas_without_the_taggers_model(tmp_path):
    path = saved(tmp_path, "de/LID(bep) nationale/ADJ(prenom) lidstaten/N(soort,mv,basis)\n", "a.pos")
    program = (
        "import sys, collex; table = collex.extract(sys.argv[1], 'adjn', pairing='adjacent', min_freq=1); "
        "print(table['candidate'][0], 'onnxruntime' in sys.modules)"
    )
    found = subprocess.check_output([sys.executable, "-c", program, path], text=True)
    assert found.strip() == "nationaal lidstaat False"
