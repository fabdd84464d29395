"""Raised marks and breaks in cells make no false words or neighbours, in HTML, Markdown and Word."""

import docx
import pytest

import collex
from collex.documents.unreadable import Unreadable


def phrases(path):
    return set(collex.extract(path, "ngrams", length=[1, 2], min_freq=1)["form"])


def raised(tmp_path, suffix, word, mark):
    path = tmp_path / f"a{suffix}"
    if suffix == ".docx":
        document = docx.Document()
        paragraph = document.add_paragraph(f"See {word}")
        paragraph.add_run(mark).font.superscript = True
        paragraph.add_run(" here.")
        document.save(path)
    else:
        path.write_text(f"<p>See {word}<sup>{mark}</sup> here.</p>", "utf-8")
    return path


def in_a_cell(tmp_path, suffix, lines):
    path = tmp_path / f"a{suffix}"
    if suffix == ".docx":
        document = docx.Document()
        document.add_table(1, 1).cell(0, 0).text = "\n".join(lines)
        document.save(path)
    else:
        frame = "| Part |\n|---|\n| {} |\n" if suffix == ".md" else "<table><tr><td>{}</table>"
        path.write_text(frame.format("<br>".join(lines)), "utf-8")
    return path


@pytest.mark.parametrize("suffix", [".html", ".docx"])
@pytest.mark.parametrize(
    ("word", "mark", "read"),
    [
        ("tank", "1", "tank"),
        ("tank", "2,3", "tank"),
        ("pump", "a", "pump"),
        ("BOX", "TM", "BOX"),
        ("km", "2", "km2"),
        ("XIX", "e", "XIXe"),
        ("Apc", "Min", "ApcMin"),
    ],
)
def test_a_raised_mark_is_no_part_of_a_word(tmp_path, suffix, word, mark, read):
    assert f"{read} here" in phrases(raised(tmp_path, suffix, word, mark))


@pytest.mark.parametrize("suffix", [".html", ".md", ".docx"])
def test_a_break_in_a_cell_ends_a_short_line_only(tmp_path, suffix):
    found = phrases(in_a_cell(tmp_path, suffix, ["rotor blade", "carbon fibre"]))
    assert {"rotor blade", "carbon fibre"} <= found
    assert "blade carbon" not in found
    wrapped = ["This cell holds running text, and its first line ends in rotor", "blade, which goes on."]
    assert "rotor blade" in phrases(in_a_cell(tmp_path, suffix, wrapped))


def test_a_manual_page_is_refused(tmp_path):
    (tmp_path / "pump.1").write_text('.\\" a comment\n.TH PUMP 1\nThe \\fBrotor\\fR turns.\n', "utf-8")
    with pytest.raises(Unreadable, match="a manual page"):
        phrases(tmp_path / "pump.1")
