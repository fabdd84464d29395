import os
import pkgutil
import shutil
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import settings

import collex
from collex.cli import run

pytest_plugins = ["reviewing"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

# Hypothesis also tries the constants of the modules that are loaded. With all of them loaded, its
# examples do not depend on which tests have run before.
for module in pkgutil.walk_packages(collex.__path__, "collex."):
    with suppress(ImportError, collex.CollexError):  # an extra is missing
        import_module(module.name)


def require(present, what):
    if not present:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COLLEX_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def nothing_to_fetch(tmp_path_factory):
    """No test sees the user's pipelines, or reaches their makers or a package index."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COLLEX_DATA", str(tmp_path_factory.mktemp("data")))
        patch.setenv("COLLEX_MIRROR", tmp_path_factory.mktemp("mirror").as_uri())
        patch.setenv("PIP_NO_INDEX", "1")
        patch.setenv("UV_OFFLINE", "1")
        yield


@pytest.fixture(scope="session")
def data():
    """The reference corpora, gold lists and tables."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    require(folder.is_dir(), "the reference data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def spacy_model():
    """Gives back a pipeline's name once it is known to be installed."""

    def installed(name):
        from importlib.util import find_spec

        require(find_spec("spacy") and find_spec(name), f"the spaCy pipeline {name}")
        return name

    return installed


@pytest.fixture(scope="session")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    require(path, "Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def pdflatex():
    path = shutil.which("pdflatex")
    require(path, "pdflatex on the PATH, with the package booktabs")
    return path


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Runs a collex command in this process."""

    def call(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Outcome(code, *capsys.readouterr())

    return call
