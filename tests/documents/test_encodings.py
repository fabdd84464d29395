"""Bytes become the right text, or an error that says where and why."""

import pytest
from corpora import counts, saved

from collex.core.errors import CollexError
from collex.documents.reading import read_documents
from collex.files.decoding import decode
from collex.languages import language_named

TEXTS = {
    "de": "Die große Wärmepumpe läuft.",
    "fr": "Le cœur de l'œuvre coûte 5 €.",
    "pl": "Pompa ciepła jest świeża i działa już miesiąc.",
    "cs": "Tepelné čerpadlo ještě může běžet.",
    "ru": "Тепловой насос работает хорошо.",
    "tr": "Isı pompası çalışıyor ve doğru.",
    "ja": "ヒートポンプは新しい技術です。",
    "zh": "热泵是一种新的技术。",
}
DECLARED = [("pl", "ISO-8859-2"), ("fr", "ISO-8859-15"), ("ru", "KOI8-R"), ("ja", "Shift_JIS")]


def right_or_asked(data, lang, text):
    try:
        return decode(data, "a.txt", None, language_named(lang)) == text
    except CollexError as error:
        return "the encoding is in doubt" in str(error)


def text_in(tmp_path, name, data, lang=None, **options):
    (tmp_path / name).write_bytes(data)
    return [
        document.text
        for document in read_documents(tmp_path / name, language=language_named(lang), **options)
    ]


@pytest.mark.parametrize(("lang", "encoding"), DECLARED)
@pytest.mark.parametrize(
    "head",
    [
        '<meta charset="{}">',
        '<html><meta http-equiv="Content-Type" content="text/html; charset={}">',
        '<?xml version="1.0" encoding="{}"?><html>',
    ],
)
def test_a_page_is_read_as_it_declares_unless_it_is_utf8(tmp_path, lang, encoding, head):
    page = f"{head.format(encoding)}<p>{TEXTS[lang]}</p>"
    assert text_in(tmp_path, "a.html", page.encode(encoding), lang="en") == [TEXTS[lang]]
    assert text_in(tmp_path, "a.html", page.encode(), lang="en") == [TEXTS[lang]]


@pytest.mark.parametrize("head", ["", '<meta charset="utf-8">', '<meta charset="iso-8859-1">'])
def test_a_page_from_windows_needs_no_true_declaration(tmp_path, head):
    page = f"{head}<p>Die Tür – das Œuvre</p>".encode("cp1252")
    assert text_in(tmp_path, "a.html", page, lang="de") == ["Die Tür – das Œuvre"]


@pytest.mark.parametrize("named", [None, "cp1252"])
@pytest.mark.parametrize("lang", ["de", "fr", "pl", "ru", "zh"])
@pytest.mark.parametrize("end", ["\n", "\r"])
def test_mixed_encodings_name_both_lines(lang, named, end):
    utf8, legacy = (TEXTS[lang] + end).encode(), f"Die Tür.{end}".encode("cp1252")
    with pytest.raises(CollexError, match="line 1 has UTF-8, and line 501 has"):
        decode(utf8 * 500 + legacy, "a.txt", named, language_named("de"))
    with pytest.raises(CollexError, match="line 501 has UTF-8, and line 1 has"):
        decode(legacy * 500 + utf8, "a.txt", named, language_named("de"))


def test_utf8_pasted_into_a_line_is_found():
    with pytest.raises(CollexError, match="line 2 has UTF-8"):
        decode(b"T\xfcr\nDie T\xfcr der " + "Wärmepumpe".encode(), "a.txt")


@pytest.mark.parametrize("repeats", [3, 20_000])
@pytest.mark.parametrize(("most", "odd"), [("utf-8", "cp1252"), ("cp1252", "utf-8")])
def test_mixed_encodings_in_a_tagged_file_name_the_line(tmp_path, most, odd, repeats):
    line = "alte/ADJA Tür/NN\n"
    (tmp_path / "c.txt").write_bytes(line.encode(most) * repeats + line.encode(odd))
    with pytest.raises(CollexError, match=rf"line {repeats + 1}\b"):
        counts(tmp_path / "c.txt", "adjn")


@pytest.mark.parametrize("lang", [None, "en", "de"])
@pytest.mark.parametrize(
    "text",
    [
        *["Tür", "naïve café", "the rider’s “hat”—so…", "5 m³ at 20°C ± 2 µm", "£5m, Windows®", "¿Qué año?"],
        *["„Fuß“ und groß…", "“AMANHÃ”", "Aušra", "Wärmeübertragergehäuse", "x\n" * 200_000 + "Tür"],
    ],
    ids=range(11),
)
def test_windows_files_need_no_option(text, lang):
    for encoding in ("cp1252", "utf-16", "utf-8", "utf-8-sig"):
        assert decode(text.encode(encoding), "a.txt", None, language_named(lang)) == text


@pytest.mark.parametrize(
    ("lang", "encoding"),
    [
        ("pl", "cp1250"),
        ("cs", "cp1250"),
        ("ru", "cp1251"),
        ("tr", "cp1254"),
        ("ja", "cp932"),
        ("zh", "gb18030"),
    ],
)
@pytest.mark.parametrize("before", ["", "plain words\n" * 5000], ids=["early", "late"])
def test_another_code_page_is_read_with_its_language_and_never_garbled_without(lang, encoding, before):
    data = (before + TEXTS[lang]).encode(encoding)
    assert decode(data, "a.txt", None, language_named(lang)) == before + TEXTS[lang]
    for other in (None, "en"):
        assert right_or_asked(data, other, before + TEXTS[lang])


@pytest.mark.parametrize(
    ("lang", "encoding"),
    [
        *[("pl", "iso8859-2"), ("cs", "iso8859-2"), ("ru", "koi8-r"), ("ru", "cp866")],
        *[("de", "mac-roman"), ("de", "cp850"), ("fr", "iso8859-15"), ("ja", "euc_jp")],
    ],
)
def test_a_rarer_encoding_is_read_or_asked_for(lang, encoding):
    data = TEXTS[lang].encode(encoding)
    assert right_or_asked(data, lang, TEXTS[lang])
    assert decode(data, "a.txt", encoding, language_named(lang)) == TEXTS[lang]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_named_encoding_does_not_garble_the_unicode_files_beside_it(encoding):
    assert decode(TEXTS["ru"].encode(encoding), "a.txt", "koi8-r") == TEXTS["ru"]
    assert decode(b"heat pumps", "a.txt", encoding) == "heat pumps"


def test_the_line_of_a_bad_byte_is_counted_in_characters():
    data = "Ċ\n".encode("utf-16") + b"\x00\xd8a\x00"  # Ċ holds the byte of a line break
    with pytest.raises(CollexError, match="line 2: this is not valid utf-16"):
        decode(data, "a.txt", "utf-16")


@pytest.mark.parametrize("text", ["Die alte Tür {}", "alte/ADJA Tür/NN {}/CARD"])
def test_a_guess_is_said_once_for_many_files(tmp_path, cli, text):
    for number in range(8):
        saved(tmp_path, text.format(number), f"{number}.txt", "cp1252")
    command = ("extract", tmp_path, "--lang", "de")
    assert cli(*command).err.count("the encoding is taken to be cp1252") == 1
    assert "is taken to be" not in cli(*command, "--encoding", "cp1252").err


def test_the_guess_for_a_table_is_said(tmp_path, cli):
    path = saved(tmp_path, "candidate\tf\nalte Tür\t2\n", "t.tsv", "cp1252")
    assert "t.tsv: the encoding is taken to be cp1252" in cli("score", path).err


@pytest.mark.parametrize(("name", "text"), [("a.txt", "Die alte Tür"), ("a.vrt", "alte\tADJA\nTür\tNN\n")])
@pytest.mark.parametrize(("encoding", "times"), [("cp1252", 1), ("utf-8-sig", 1), ("utf-8", 0)])
def test_chardet_judges_a_file_once_unless_it_is_plain_utf8(
    tmp_path, monkeypatch, name, text, encoding, times
):
    import chardet

    judged, detect = [], chardet.detect
    monkeypatch.setattr(
        chardet, "detect", lambda data, **options: judged.append(data) or detect(data, **options)
    )
    assert counts(saved(tmp_path, text, name, encoding), "adjn", lang="de") == {"alt tür": 1}
    assert judged == [text.encode(encoding)] * times


@pytest.mark.parametrize(("lang", "encoding"), [("de", "mac-roman"), ("pl", "iso8859-2"), ("ru", "koi8-r")])
def test_a_rarer_encoding_is_taken_only_if_chardet_agrees_with_the_words(monkeypatch, lang, encoding):
    data, found = TEXTS[lang].encode(encoding), {"encoding": encoding, "mime_type": "text/plain"}
    monkeypatch.setattr("chardet.detect", lambda *arguments, **options: found)
    assert decode(data, "a.txt", None, language_named(lang)) == TEXTS[lang]
    found["encoding"] = "cp1252"
    with pytest.raises(CollexError, match=f"line 1: .*--encoding {encoding}"):
        decode(data, "a.txt", None, language_named(lang))
