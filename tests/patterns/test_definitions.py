"""Where a text defines its terms, and what becomes of them."""

import csv
import re

import numpy as np
import polars as pl
import pytest

import collex
from collex.corpus.batch import TYPE_COLUMNS, Batch
from collex.corpus.running_text import running_text
from collex.languages import language_named
from collex.patterns.definitions import definitions_in, descriptions_in

CLASSES = {
    "DET": "a an the any this der die das ein eine een de het le la les un une el",
    "PRON": "we you who it wer",
    "ADP": "of to in by on for im onder par por",
    "AUX": "is are shall must ist sind wordt",
    "ADJ": "versichert",
}
UPOS = {word: upos for upos, words in CLASSES.items() for word in words.split()}


def batch_of(lang, text):
    """A line is a sentence, an empty one ends a document, and any word that `CLASSES` lacks is a noun."""
    lines = [re.findall(r"\w+'(?=\w)|\w+(?:[-.]\w+)*|\S", line) for line in text.split("\n")]
    starts = np.cumsum([0, *map(len, lines)])
    rows = [
        (word, word, upos, "", "finite" * (upos == "AUX"), None, None)
        for line in lines
        for word in line
        for upos in [UPOS.get(word.lower(), "NOUN" if word[0].isalpha() else "PUNCT")]
    ]
    documents = [0, *(start for start, line in zip(starts, lines, strict=False) if not line)]
    types = pl.DataFrame(rows, dict.fromkeys(TYPE_COLUMNS, pl.String), orient="row")
    batch = Batch(
        types, np.arange(len(rows)), np.unique(starts)[:-1], np.array(documents), ["a"] * len(documents)
    )
    return batch.with_keys(language_named(lang))


def terms_of(found, batch):
    return running_text(batch, found["first"].to_numpy(), found["last"].to_numpy() + 1).to_list()


def defined(lang, text):
    batch = batch_of(lang, text)
    found = definitions_in(batch, language_named(lang))
    return dict(zip(terms_of(found, batch), found["text"], strict=True))


def rank(lang, sentence):
    """That of a description of the term between the brackets."""
    batch = batch_of(lang, re.sub(r"[\[\]]", "", sentence))
    found = descriptions_in(batch, language_named(lang))
    term = re.split(r"[\[\]]", sentence)[1]
    return found.filter(pl.Series(terms_of(found, batch), dtype=pl.String) == term)["rank"].min()


@pytest.mark.parametrize(
    ("lang", "sentence"),
    [
        ("en", "A [source package] is a set of files from which programs are built."),
        ("en", "The [boot loader] (or loader) is the program that starts the kernel."),
        ("en", "“[Personal data]” means any information about a living person."),
        ("en", "[Pinning] refers to holding a package at one version."),
        ("en", "A program that runs in the background is called a [daemon]."),
        ("de", "Ein [Quellpaket] ist eine Sammlung von Dateien zum Übersetzen."),
        ("de", "Unter einem [Dienst] versteht man ein Programm im Hintergrund."),
        ("de", "Ein Programm im Hintergrund wird als [Dienst] bezeichnet."),
        ("nl", "Een [bronpakket] is een verzameling bestanden met broncode."),
        ("fr", "L'[empreinte numérique] est l'ensemble des traces d'une personne."),
        ("es", "Un [paquete fuente] es un conjunto de archivos con código."),
        ("it", "Un [pacchetto sorgente] è un insieme di file con il codice."),
        ("pt", "Um [pacote fonte] é um conjunto de arquivos com código."),
        ("pl", "[Pakiet źródłowy] to zbiór plików z kodem programu."),
        ("ru", "[Пакет] — это архив с файлами одной программы."),
    ],
)
def test_a_description(lang, sentence):
    assert rank(lang, sentence) is not None


@pytest.mark.parametrize(
    ("lang", "sentence"),
    [
        ("en", "A source [package] is a set of files from which programs are built."),
        ("en", "A [source] package is a set of files from which programs are built."),
        ("en", "The [result] is a list of all the files in the folder."),
        ("en", "A [source package] is a good place to start looking for it."),
        ("en", "A [source package] is built from the files in the folder."),
        ("en", "A [source package] is a must."),
        ("en", "A [source package] is a set of the following files:"),
        ("en", "This kind of program is called a [daemon]."),
        ("en", "A program that runs in the background is called a [daemon] process."),
        ("de", "Das [Ergebnis] ist eine Liste aller Dateien im Ordner."),
        ("fr", "Le [résultat] est une liste de tous les fichiers."),
        ("fi", "A [source package] is a set of files from which programs are built."),
    ],
)
def test_no_description(lang, sentence):
    assert rank(lang, sentence) is None


def test_an_explicit_wording_comes_before_a_plain_one():
    explicit, plain = (
        rank("en", f"A [pin] {verb} a rule for one package.") for verb in ("is defined as", "is")
    )
    assert explicit < plain


@pytest.mark.parametrize(
    ("lang", "text", "terms"),
    [
        ("en", '1.2 "Site" or "Premises" shall mean the land.', "Site|Premises"),
        ("en", "In this Act, 'vessel' includes a raft.", "vessel"),
        ("en", "“Dock” – shall mean the quay.", "Dock"),
        ("en", 'The ships ("the Fleet") sail from a port ("The Hook").', "Fleet|The Hook"),
        ("en", "Working Day means any day but Sunday.", "Working Day"),
        ("en", 'Ann Smith (the "Tenant") rents a flat (hereinafter called the "Flat").', "Tenant|Flat"),
        (
            "en",
            "Definitions\nexcess: the first part of a claim;\nheave – a rise of the soil.",
            "excess|heave",
        ),
        ("en", "Glossary\nTerm\nMeaning\nFlue\nA duct for smoke.\nSump\nA pit for oil.", "Flue|Sump"),
        ("de", "Fähren sind Schiffe, die Ufer verbinden.\nHalter ist, wer ein Tier hält.", "Fähren|Halter"),
        ("en", "Definitions\npiping means pipes and valves.", "piping"),
        ("en", "Definitions\nCARS FOR HIRE: includes any taxi.", "CARS FOR HIRE"),
        ("en", "Here ''flood'' means rising water.", "flood"),
        ("de", "Wirt im Sinne dieses Gesetzes ist, wer Gäste aufnimmt.", "Wirt"),
        ("de", "Die Frist läuft; als Werktag gilt jeder Tag außer Sonntag.", "Werktag"),
        ("de", "Ein Raub liegt vor, wenn jemand Gewalt anwendet.", "Raub"),
        ("de", "Abfälle im Sinne dieses Gesetzes sind alle Stoffe.", "Abfälle"),
        ("de", 'Im Sinne dieser Verordnung\n1. ist "Lager" ein Raum;\n2. Kran: ein Hebezeug.', "Lager|Kran"),
        ("de", 'Die Firma (nachfolgend "Käufer" genannt) zahlt.', "Käufer"),
        ("nl", "Hier wordt verstaan onder:\na. big: jong varken;\nb. stal: een ruimte.", "big|stal"),
        ("nl", "Onder storm wordt verstaan wind van 14 meter per seconde.", "storm"),
        ("fr", "Au sens de la loi, on entend par déchet toute substance.", "déchet"),
        ("fr", "On entend par:\n1) « fichier », tout ensemble de données;", "fichier"),
        ("es", "Se entiende por residuo cualquier sustancia.", "residuo"),
        ("es", "Artículo 2. Definiciones\na) Envase: todo producto para contener.", "Envase"),
    ],
)
def test_a_definition_makes_a_term(lang, text, terms):
    assert "|".join(defined(lang, text)) == terms


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "Higher demand means a rise in prices."),
        ("en", "Microsoft Windows includes a calculator."),
        ("en", '"We" means the insurer.'),
        ("en", "A source package is a set of files from which programs are built."),
        ("en", "Note: the door must stay shut."),
        ("en", "Contents\nDefinitions\n3\nClaims: how to make one."),
        ("en", "Definitions\nClaims\nYou must tell us at once."),
        ("en", "Definitions\n\nNote: this is in another document."),
        ("en", "Definitions\nFlue\nSump\nA duct for smoke.\nA pit for oil."),
        ("en", 'Her "plans" for the house were by no means cheap.'),
        ("de", "Für Ärzte als Zeugen gelten die folgenden Regeln."),
        ("nl", "Onder brand wordt niet verstaan het schroeien."),
        ("nl", "Onder brand verstaan wij niet het schroeien."),
        ("de", "Versichert sind Schäden, die ein Sturm verursacht."),
    ],
)
def test_no_definition(lang, text):
    assert not defined(lang, text)


def test_a_definition_runs_on_into_its_list_and_no_further():
    text = "'Port' means:\n(a)\na quay; or\n(b)\na pier;\n(2)\n'Ship' means a boat;\nFees\nThe fee is due."
    assert list(defined("en", text).values()) == [
        "' Port ' means: (a) a quay; or (b) a pier",
        "' Ship ' means a boat",
    ]


def test_definitions_in_one_sentence_each_get_their_part():
    found = defined("en", "Here 'Port' means a quay; 'Ship' means a boat.")
    assert found == {"Port": "Here ' Port ' means a quay", "Ship": "' Ship ' means a boat."}


def test_an_entry_that_repeats_its_term_is_one_definition():
    text = "Definitions\n'Port' – as used here, the term 'Port' means a quay."
    assert defined("en", text)["Port"].endswith("means a quay.")


def test_a_short_name_is_defined_by_its_own_clause():
    found = defined("en", "The fee is due; the house at the mill (the 'Site') is shut.")
    assert found == {"Site": "the house at the mill (the ' Site ')"}


def test_a_list_ends_at_the_next_numbered_heading():
    text = "Definitions\nflue: a duct for smoke.\nArticle 2 – Payment\nNote: the fee is due at once."
    assert defined("en", text) == {"flue": "a duct for smoke."}


@pytest.mark.parametrize("footer", ["Form 7243-01", "Page {} of 9", "Acme Ltd\nInitials:\nSecret\n- {} -"])
def test_a_list_goes_on_over_the_end_of_a_page(footer):
    entries = ["flue: a duct for smoke.", "sump: a pit for oil.", "berth: a place at the quay."]
    pages = [f"{entry}\n{footer.format(number)}" for number, entry in enumerate(entries, 1)]
    assert list(defined("en", "\n".join(["Definitions", *pages]))) == ["flue", "sump", "berth"]


def test_a_line_that_is_numbered_like_the_entries_is_one():
    text = "Definitions\n1.1 Flue\nA duct for smoke.\n1.2 Term\nThe term is one year."
    assert list(defined("en", text)) == ["Flue", "Term"]


def test_a_definition_that_only_points_elsewhere_comes_last():
    text = 'Ann rents a shed (the "Store").\n\n"Store" has the meaning given above.\n\nShe locks the Store.'
    table = collex.extract(collex.Texts([text]), lang="en").drop_nulls("definition")
    assert table["definition"].to_list() == ['Ann rents a shed (the "Store")']


def test_a_term_that_is_defined_in_the_plural_gets_its_usual_number():
    text = 'Ann rents two sheds (the "Stores"). She locks each Store, and cleans each Store. '
    text += "The keys of a Store are hers, and so is the rent for the Stores."
    assert collex.extract(collex.Texts([text]), lang="en").drop_nulls("definition")["headword"][0] == "Store"


RULES = """"Storage Charges" means:

(i) ten euros a day, and

(ii) the cost of cooling.

"Goods Held Back for Inspection" includes every crate that the customs seal.

"Quiet Hour" means the hour after noon.

The keeper pays the Storage Charges for all Goods Held Back for Inspection. Each Storage Charge is due.
The keeper lifts a crate with a forklift, and Mary Brown drives the forklift. Mary Brown has a licence."""
DEFINITIONS = [
    (
        "Goods Held Back for Inspection",
        2,
        '"Goods Held Back for Inspection" includes every crate that the customs seal.',
    ),
    ("Quiet Hour", 1, '"Quiet Hour" means the hour after noon.'),
    ("Storage Charges", 3, '"Storage Charges" means: (i) ten euros a day, and (ii) the cost of cooling.'),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("defined") / "texts"
    folder.mkdir()
    (folder / "rules.txt").write_text(RULES, "utf-8")
    (folder / "other.txt").write_text('"Berth" means a place at the quay. The Storage Charges rise.', "utf-8")
    return folder


def leading(table):
    return sorted(table.head(3).select("headword", "f", "definition").rows())


def test_defined_terms_lead_as_they_were_defined_though_rare_or_long_or_like_names(folder):
    table = collex.extract(folder / "rules.txt", lang="en", names="drop", min_freq=2)
    assert leading(table) == DEFINITIONS
    assert "Mary Brown" not in table["headword"] and table["definition"].count() == 3
    glossary = collex.export(table, unvetted=True, top=3, corpus=folder / "rules.txt")
    assert sorted(glossary.select("term", "f", "definition").rows()) == DEFINITIONS
    assert set(glossary["definition_source"]) == {"rules.txt"}


def test_a_defined_term_without_capitals_of_its_own_gets_its_usual_headword():
    text = "Definitions\n\nSTORAGE TANKS FOR HIRE: any tank that is let.\n\nFlues: the ducts for smoke."
    table = collex.extract(collex.Texts([text + " We clean the flues."]), lang="en")
    assert set(table.drop_nulls("definition")["headword"]) == {"storage tanks for hire", "flue"}


def test_words_in_brackets_are_a_term_if_the_text_uses_them():
    text = 'Ann rents a shed (the "Store"). She sings a song ("Old River"). She locks the Store.'
    table = collex.extract(collex.Texts([text]), lang="en")
    assert table.drop_nulls("definition")["headword"].to_list() == ["Store"]


def test_a_definition_stays_text_in_a_spreadsheet(folder, tmp_path):
    collex.write_table(collex.extract(folder / "rules.txt", lang="en"), tmp_path / "terms.tsv")
    with (tmp_path / "terms.tsv").open(encoding="utf-8", newline="") as file:
        cells = {row["definition"] for row in csv.DictReader(file, delimiter="\t")}
    assert cells == {"", *(definition for *_, definition in DEFINITIONS)}
    assert leading(collex.load_table(tmp_path / "terms.tsv")) == DEFINITIONS


def test_a_subcorpus_of_an_index_has_its_own_definitions_and_their_lines(folder):
    index = collex.index(folder, folder.with_name("index"), lang="en")
    table = collex.extract(index, where="file=rules.txt", workers=2)
    assert leading(table) == DEFINITIONS and "berth" not in table["candidate"]
    assert len(collex.kwic(index, DEFINITIONS[0][0], table=table)) == 2
