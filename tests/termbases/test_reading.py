"""Termbases in the formats that clients send."""

import openpyxl
import polars as pl
import pytest

from collex import CollexError
from collex.termbases.reading import Concept, Term, read_termbase


def saved(tmp_path, name, text, encoding="utf-8"):
    path = tmp_path / name
    path.write_text(text, encoding=encoding)
    return path


def workbook(tmp_path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "termbase.xlsx")
    return tmp_path / "termbase.xlsx"


def texts(termbase, language):
    return [term.text + "!" * term.is_forbidden for term in termbase.terms_in(language)]


def martif(entries, doctype=""):
    return (
        f'<?xml version="1.0"?>\n{doctype}<martif type="TBX"><text><body>\n{entries}</body></text></martif>'
    )


def test_the_public_sample_of_2008(data):
    [concept] = read_termbase(data / "samples/translation/sampleTBXfile.tbx").concepts
    assert concept == Concept(
        (
            Term("alpha smoothing factor", "en", None, "fullForm", "noun"),
            Term("hu translation", "hu", word_class="noun"),
        ),
        definition="A value between 0 and 1 used in ...",
    )


def test_the_public_sample_of_2019(data):
    path = data / "samples/translation/Example_Astronomy_DCA_VALID.tbx"
    termbase, text = read_termbase(path), path.read_text(encoding="utf-8")
    terms = [term for concept in termbase.concepts for term in concept.terms]
    assert len(termbase.concepts) == text.count("<conceptEntry")
    assert len(terms) == text.count("<term>")
    assert sum(term.is_forbidden for term in terms) == text.count("deprecatedTerm") + text.count(
        "supersededTerm"
    )
    first = termbase.concepts[0]
    assert [(term.text, term.status) for term in first.terms_in("English")] == [
        ("open cluster", "preferred"),
        ("galactic cluster", "forbidden"),
    ]
    assert first.definition == "A group of stars formed together in the spiral arms of a galaxy."
    assert first.context_source == "http://seds.org/MESSIER/open.html"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_tbx_with_nested_term_groups_and_languages_in_any_order(tmp_path, encoding):
    entries = """<termEntry><langSet xml:lang="DE-de"><ntig><termGrp><term>Wärme<hi>pumpe</hi></term>
        <termNote type="normativeAuthorization">deprecatedTerm</termNote></termGrp></ntig></langSet>
        <langSet lang="en"><tig><term>heat\n pump</term></tig></langSet></termEntry>
        <termEntry><langSet xml:lang="en-GB"><tig><term>valve</term></tig><tig><term/></tig></langSet>
        </termEntry>"""
    termbase = read_termbase(saved(tmp_path, "export.xml", martif(entries), encoding))
    assert texts(termbase, "de") == ["Wärmepumpe!"]
    assert texts(termbase, "en") == ["heat pump", "valve"]
    with pytest.raises(CollexError, match=r"no terms in French\. Its languages are: DE-de, en"):
        termbase.terms_in("fr")


def test_tbx_with_categories_as_tags(tmp_path):
    text = """<tbx style="dct" xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="http://www.tbxinfo.net/ns/min"
        xmlns:basic="http://www.tbxinfo.net/ns/basic"><text><body><conceptEntry><langSec xml:lang="en">
        <basic:definition>Moves heat.</basic:definition><termSec><term>HP</term>
        <min:administrativeStatus>admittedTerm-admn-sts</min:administrativeStatus>
        <min:partOfSpeech>noun</min:partOfSpeech><basic:termType>acronym</basic:termType>
        </termSec></langSec></conceptEntry></body></text></tbx>"""
    assert read_termbase(saved(tmp_path, "a.tbx", text)).concepts == (
        Concept((Term("HP", "en", "admitted", "acronym", "noun"),), "Moves heat."),
    )


def test_entities_are_not_expanded(tmp_path, caplog):
    doctype = f'<!DOCTYPE martif [<!ENTITY x SYSTEM "{saved(tmp_path, "own.txt", "private").as_uri()}">]>'
    entries = '<termEntry><langSet xml:lang="en"><tig><term>R&amp;D &x;</term></tig></langSet></termEntry>'
    assert texts(read_termbase(saved(tmp_path, "a.tbx", martif(entries, doctype))), "en") == ["R&D &x;"]
    assert "not expanded" in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tbx", martif("<termEntry>\n<term>R&D</term></termEntry>"), "broken XML in line 4"),
        ("a.tmx", '<?xml version="1.0"?><tmx/>', "no TBX termbase"),
        ("a.csv", "heat pump,Wärmepumpe\nvalve,Ventil\n", "Head each column of terms with the code"),
        ("a.tbx", martif(""), "has no terms"),
    ],
)
def test_a_file_that_is_no_usable_termbase_says_why(tmp_path, name, text, message):
    with pytest.raises(CollexError, match=message):
        read_termbase(saved(tmp_path, name, text)).terms_in("en")


@pytest.mark.parametrize(
    "header",
    [
        ("ID", "en", "de", "de", "Source"),
        ("No.", "EN-US", "de_DE", "DE synonym", "Domain"),
        ("Nr", "Englisch", "Deutsch 1", "Deutsch 2", "Fachgebiet"),
        ("#", "English (United States)", "Term (DE)", "Synonyms", "English reviewer"),
    ],
)
def test_a_workbook_with_a_column_for_each_language(tmp_path, header):
    rows = [(1, "heat pump", "Wärmepumpe", "WP; Heizpumpe", "Ann"), (2, "valve ", "Ventil", "-", "Ann")]
    termbase = read_termbase(
        workbook(tmp_path, about=[("Made by",), ("us",)], terms=[("Our terms",), (), header, *rows])
    )
    assert texts(termbase, "en") == ["heat pump", "valve"]
    assert texts(termbase, "de") == ["Wärmepumpe", "WP", "Heizpumpe", "Ventil"]
    assert {tag[:2] for tag in termbase.languages} == {"en", "de"}


def test_every_worksheet_of_terms_is_read(tmp_path):
    path = workbook(tmp_path, a=[("en", "de"), ("pump", "Pumpe")], b=[("de", "en"), ("Ventil", "valve")])
    assert texts(read_termbase(path), "en") == ["pump", "valve"]


@pytest.mark.parametrize(
    "text",
    [
        "en;de;Forbidden\nvalve;Ventil;Klappe\n",
        "Verboten (DE);en;de\nKlappe;valve;Ventil\n",
        "en;Status;de;Status;de;Status\nvalve;preferred;Ventil;approved;Klappe;Do not use\n",
        "en;de;Status\nvalve;Klappe;deprecated\nvalve;Ventil;approved\n",
        "en;de;Status\nvalve;Ventil;approved\nValve;Klappe;deprecated\n",
        "en;de;Forbidden\nvalve;Ventil;\nvalve;Klappe;x\n",
        "en;de;German status\nvalve;Ventil;\nvalve;Klappe;verboten\n",
    ],
)
def test_ways_to_forbid_a_translation(tmp_path, text):
    termbase = read_termbase(saved(tmp_path, "a.csv", text))
    assert set(texts(termbase, "en")) == {"valve"}
    assert sorted(texts(termbase, "de")) == ["Klappe!", "Ventil"]
    assert all(concept.terms_in("en") for concept in termbase.concepts)


def test_an_unknown_status_is_named(tmp_path, caplog):
    termbase = read_termbase(saved(tmp_path, "a.csv", "term,status,definition\nvalve,B7,Stops a flow.\n"))
    assert termbase.concepts == (Concept((Term("valve"),), "Stops a flow."),)
    assert "'B7'" in caplog.text


def test_a_region_chooses_among_the_terms_of_a_language():
    termbase = read_termbase(pl.DataFrame({"en": ["screen"], "pt-BR": ["tela"], "pt-PT": ["ecrã"]}))
    assert texts(termbase, "pt-br") == ["tela"]
    assert texts(termbase, "pt") == ["tela", "ecrã"]


@pytest.mark.parametrize("name", ["glossary.txt", "glossary.tab", "glossary.utf8"])
def test_the_glossary_of_omegat(tmp_path, name):
    path = saved(tmp_path, name, "# Glossary in tab-separated format\ncat\tKatze\ta pet\ntarget\tZiel\n")
    termbase = read_termbase(path, lang="en", target_lang="de")
    assert texts(termbase, "en") == ["cat", "target"]
    assert texts(termbase, "de") == ["Katze", "Ziel"]
    assert termbase.concepts[0].note == "a pet"


def test_the_glossary_of_omegat_as_a_spreadsheet_saves_it(tmp_path):
    path = saved(tmp_path, "glossary.txt", '"Our terms"\t\n"valve"\t"Ventil"\n"12"" pipe"\t"Rohr"\n')
    assert texts(read_termbase(path, lang="en"), "en") == ["valve", '12" pipe']


@pytest.mark.parametrize(
    "text", ["German\nheat pump\n", "term\nGerman\nheat pump\n", "German\t3\nheat pump\t2\n"]
)
def test_a_plain_list_is_a_termbase_of_any_language(tmp_path, text):
    assert texts(read_termbase(saved(tmp_path, "a.txt", text)), "en") == ["German", "heat pump"]
    assert texts(read_termbase(["valve"]), "en") == ["valve"]


@pytest.mark.parametrize(
    ("cell", "terms"),
    [
        ("archive (f.)", ["archive"]),
        ("bank (finance; UK) [noun]", ["bank"]),
        ("(to) install; to mount; to-do list", ["install", "mount", "to-do list"]),
        ("file(s)", ["file"]),
        ("valve (n.) / flap", ["valve", "flap"]),
        ("ファイル（名詞）", ["ファイル"]),
        ("Network File System (NFS)", ["Network File System", "NFS"]),
        ("NFS (Network File System)", ["NFS", "Network File System"]),
        ("lorry (UK)", ["lorry"]),
        ("iron(III) oxide; (S)-ketamine; I/O; f(x)", ["iron(III) oxide", "(S)-ketamine", "I/O", "f(x)"]),
    ],
)
def test_a_remark_in_a_cell_is_no_part_of_its_term(tmp_path, cell, terms):
    termbase = read_termbase(workbook(tmp_path, terms=[["English", "German"], [cell, "Wort"]]))
    assert texts(termbase, "en") == terms
    assert [term.text for term in termbase.terms_in("en") if term.type] == ["NFS"] * ("NFS" in cell)
