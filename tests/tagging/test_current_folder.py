"""A folder of downloaded texts may hold anything, so collex loads no model and no code from it."""

import gzip
import os
import subprocess
import sys

import pytest
from collex.tagging.hanta import Hanta
from corpora import saved

import collex
from collex.languages import language_named
from collex.tagging.taggers import tagger_for


def test_a_file_named_like_the_taggers_model_is_not_loaded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "morphmodel_en.pgz").write_bytes(gzip.compress(b"no pickle"))
    assert [word.upos for word in Hanta(language_named("en")).tag(["The", "horse"])] == ["DET", "NOUN"]


@pytest.mark.parametrize("start", [["-P", "-m", "collex"], ["-m", "collex"]])
def test_neither_the_command_nor_its_workers_import_from_the_current_folder(tmp_path, start):
    for module in ("HanTa", "loky", "polars", "psutil", "random", "selectors", "wordfreq"):
        saved(tmp_path, f"open('imported {module}', 'w').close()", f"{module}.py")
    saved(tmp_path, "".join(f"The young horse jumps fence {number}. " for number in range(4000)), "raw.txt")
    run = subprocess.run(
        [sys.executable, *start, "extract", "raw.txt", "--lang", "en", "--workers", "2"],
        cwd=tmp_path,
        env=os.environ | {"COLLEX_CACHE": str(tmp_path / "cache")},
        capture_output=True,
        timeout=300,
    )
    assert (run.returncode, list(tmp_path.glob("imported *"))) == (0, []), run.stderr


def test_a_folder_does_not_pass_for_a_published_pipeline(tmp_path, monkeypatch):
    blank = pytest.importorskip("spacy").blank("fi")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)  # as in a notebook
    for name in ("fi_core_none_sm", "mine"):
        blank.to_disk(name)
    with pytest.raises(collex.CollexError, match=r"not installed.*--model \./fi_core_none_sm"):
        tagger_for(language_named(None), "fi_core_none_sm")
    taggers = [
        tagger_for(language_named(None), "./fi_core_none_sm"),
        tagger_for(language_named(None), "mine"),
    ]
    monkeypatch.chdir(tmp_path.parent)  # where a cluster's worker may run
    assert [tagger.tag(["Hyvää päivää"])["form"].to_list() for tagger in taggers] == [["Hyvää", "päivää"]] * 2
