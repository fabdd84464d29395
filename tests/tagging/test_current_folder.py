"""A folder of downloaded texts may hold anything, so collex loads no pipeline and no code from it."""

import os
import subprocess
import sys

import pytest
from corpora import saved

import collex
from collex.languages import language_named
from collex.tagging.taggers import tagger_for


def test_neither_the_command_nor_its_workers_import_from_the_current_folder(tmp_path):
    for module in ("loky", "onnxruntime", "polars", "psutil", "random", "selectors", "wordfreq"):
        saved(tmp_path, f"open('imported {module}', 'w').close()", f"{module}.py")
    # Long enough for two processes.
    saved(tmp_path, "".join(f"The young horse jumps fence {number}. " for number in range(36_000)), "raw.txt")
    run = subprocess.run(
        [sys.executable, "-m", "collex", "extract", "raw.txt", "--lang", "en", "--workers", "2"],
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
