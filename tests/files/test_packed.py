"""A small file that unpacks to a huge one is refused before it fills the memory."""

import bz2
import gzip
import lzma
import random
import tracemalloc
import zipfile

import pytest

import collex
from collex.core import limits
from collex.files import access

MB = 2**20
PACKERS = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
TEXTS = {
    "a.txt": "The heat pump feeds the tank.\n",
    "a.csv": "text\n",
    "a.tmx": '<tmx version="1.4"><header srclang="en"/><body><tu><tuv xml:lang="en"><seg>',
    "a.po": 'msgid "',
}
OFFICE_PARTS = {
    "a.docx": {"_rels/.rels": "", "word/document.xml": None},
    "a.pptx": {"_rels/.rels": "", "ppt/slides/slide1.xml": None},
    "a.xlsx": {"_rels/.rels": "", "xl/sharedStrings.xml": None},
    "a.odt": {
        "mimetype": "application/vnd.oasis.opendocument.text",
        "META-INF/manifest.xml": "",
        "content.xml": None,
    },
}


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(limits, "HARMLESS_UNPACKED_BYTES", MB // 4)
    monkeypatch.setattr(access, "_PIECE_BYTES", MB // 16)


def varied_text(size):
    return random.Random(1).randbytes(size // 2).hex().encode()


def office_file(path, content):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in OFFICE_PARTS[path.name].items():
            archive.writestr(name, content if text is None else text)
    return path


@pytest.mark.parametrize(
    ("name", "suffix"), [*((name, ".gz") for name in TEXTS), ("a.txt", ".bz2"), ("a.txt", ".xz")]
)
def test_a_compressed_file_that_grows_a_hundredfold(tmp_path, name, suffix):
    path = tmp_path / (name + suffix)
    path.write_bytes(PACKERS[suffix].compress(TEXTS[name].encode() + b"heat pump " * 100_000))
    with pytest.raises(collex.CollexError, match="100 times its size"):
        collex.extract(path, "ngrams", lang="en")


@pytest.mark.parametrize("name", OFFICE_PARTS)
def test_an_office_file_that_grows_a_hundredfold(tmp_path, name):
    with pytest.raises(collex.CollexError, match="100 times its size"):
        collex.extract(office_file(tmp_path / name, "<p>pump</p>" * 100_000), "ngrams", lang="en")


@pytest.mark.parametrize("name", ["a.docx", "a.pptx", "a.odt"])
def test_a_document_with_too_much_xml(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_OFFICE_XML_BYTES", MB // 2)
    with pytest.raises(collex.CollexError, match=r"more than the limit of 0\.5 MB"):
        collex.extract(office_file(tmp_path / name, varied_text(MB)), "ngrams", lang="en")


def test_a_large_compressed_file_is_measured_before_it_is_held(tmp_path, monkeypatch):
    text, path = varied_text(4 * MB), tmp_path / "a.txt.gz"
    path.write_bytes(gzip.compress(text, 1))
    assert access.read_bytes(path) == text
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 3 * MB)
    tracemalloc.start()
    with pytest.raises(collex.CollexError, match="unpacks to more than the limit"):
        access.read_bytes(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < MB
