"""Markup is never prose."""

import pytest
from corpora import counts, saved

from collex.core.errors import CollexError

XML = '<?xml version="1.0"?>\n<!-- exported -->\n'
FILES = {
    "a.tbx": ("TBX", '<martif type="TBX"><term>heat pump</term></martif>'),
    "a.xml": ("XML", XML + "<book><para>The heat pump runs.</para></book>"),
    "a.dita": ("XML", '<topic id="a">\n<title>The heat pump</title>\n</topic>'),
    "a.tex": ("LaTeX", "% draft\n\\documentclass{article}\nThe heat pump runs."),
    "a.srt": ("subtitles", "1\n00:00:01,000 --> 00:00:02,000\nThe heat pump runs.\n"),
    "a.vtt": ("subtitles", "WEBVTT\n\n00:01.000 --> 00:02.000\nThe heat pump runs.\n"),
    "a.java": ("source code", "class Pump {\n  int heat;\n}\n"),
    "a.py": ("source code", "#!/usr/bin/env python\nimport pump\n"),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_markup_is_refused_by_its_name_and_by_its_content(tmp_path, name, encoding):
    kind, text = FILES[name]
    for other in (name, "renamed.txt", "renamed"):
        for options in ({}, {"lang": "en"}, {"lang": "en", "format": "text"}):
            with pytest.raises(CollexError, match=f"{other} is .*{kind}.*which collex does not read"):
                counts(saved(tmp_path, text, other, encoding), "ngrams", **options)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", "title: The heat pump"),
        ("a.rst", ".. note:: The heat pump"),
        ("a.tex", "The heat pump \\cite{a}"),
        ("a.txt", '{"text": "The heat pump"}'),
        ("a.html", FILES["a.tbx"][1]),
        ("a.vrt", FILES["a.tbx"][1]),
        ("a.tei", FILES["a.xml"][1]),
        ("a.csv", FILES["a.xml"][1]),
    ],
    ids=range(8),
)
def test_other_markup_is_refused(tmp_path, name, text):
    with pytest.raises(CollexError, match="which collex does not read"):
        counts(saved(tmp_path, text, name), "ngrams", lang="en")


@pytest.mark.parametrize("options", [[], ["--format", "text"]])
def test_a_folder_names_its_markup(tmp_path, cli, options):
    for name, (_, text) in FILES.items():
        saved(tmp_path, text + f"\n{name}", name)
        saved(tmp_path, text, name + ".txt")
    saved(tmp_path, "The young horse runs.", "prose.txt")
    result = cli("extract", tmp_path, "--lang", "en", "--min-freq", 1, *options)
    assert "5 tokens in 1 document" in result.err
    assert result.err.count("which collex does not read") == 2 * len(FILES)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "<Draft> old pump"),
        ("a.txt", "{note} old pump;\nnew tank;\n"),
        ("a.txt", "1\nold pump"),
        ("a.txt", "<p>old pump</p>"),
        ("corpus.pl", "old pump"),
        ("a.md", "<details>old pump</details>"),
        ("a.xml", XML + "<corpus>\n<s>\nold\tJJ\npump\tNN\n</s>\n</corpus>"),
        ("a.xml", XML + "<TEI>\n<p>\nold\tJJ\told\npump\tNN\tpump\n</p>\n</TEI>"),
        ("a.txt", "<text>\n<s>\nold\npump\n</s>\n</text>"),
    ],
    ids=range(9),
)
def test_prose_and_vertical_files_are_not_taken_for_markup(tmp_path, name, text):
    assert counts(saved(tmp_path, text, name), "ngrams", lang="en")["old pump"] == 1


def test_real_termbases_are_refused(data):
    for path in (data / "samples" / "translation").glob("*.tbx"):
        with pytest.raises(CollexError, match="TBX"):
            counts(path, "ngrams", lang="en")
