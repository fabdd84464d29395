"""Which sentences define the term between the brackets."""

import re

import polars as pl
import pytest

from collex.languages import language_named
from collex.search.definitions import definition_rank


def rank(lang, sentence):
    left, match, right = (part.strip() for part in re.split(r"[\[\]]", sentence))
    parts = pl.DataFrame({"left": [left], "match": [match], "right": [right]})
    return parts.with_columns(rank=definition_rank(language_named(lang)))["rank"].item()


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
def test_a_definition(lang, sentence):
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
def test_no_definition(lang, sentence):
    assert rank(lang, sentence) is None


def test_an_explicit_wording_comes_before_a_plain_one():
    explicit, plain = (
        rank("en", f"A [pin] {verb} a rule for one package.") for verb in ("is defined as", "is")
    )
    assert explicit < plain
