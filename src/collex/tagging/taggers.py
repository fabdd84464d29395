"""The choice of a tagger: HanTa, a spaCy pipeline, or only sentences and tokens."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

import polars as pl

from collex.errors import CollexError
from collex.tagging.frames import TokenFrame
from collex.tagging.hanta import hanta
from collex.tagging.languages import BUILT_IN, language
from collex.tagging.pipelines import (
    GIVE_NO_TAGS,
    find_pipeline,
    frame_from_docs,
    pipeline_meta,
    tag_with_pipeline,
)
from collex.tagging.sentences import sentences

__all__ = ["Tagger", "frame_from_docs", "tagger_for"]

# A part of the cache's key. Raise it with any change to this package or its data that could give other
# tokens, tags or lemmas, and with any change to the form of an entry.
TAGGING_VERSION = 2


@dataclass(frozen=True)
class Tagger:
    lang: str | None
    name: str
    tagged: bool
    fingerprint: str  # changes whenever the output could
    memory: int  # bytes that one process needs
    model: str | None = None  # an installed pipeline's name, or a saved one's absolute path
    parses: bool = False

    def tag(self, texts: list[str]) -> pl.DataFrame:
        """A row per token of clean texts, in which a blank line ends a sentence."""
        if self.model:
            return tag_with_pipeline(self.model, self.fingerprint, texts)
        tokens = TokenFrame()
        for doc, text in enumerate(texts):
            for forms, spaces in sentences(text, language(self.lang)):
                if self.tagged:
                    lemma, upos, xpos = zip(*hanta(self.lang).tag(forms), strict=True)
                    tokens.add(doc, form=forms, space_after=spaces, lemma=lemma, upos=upos, xpos=xpos)
                else:
                    tokens.add(doc, form=forms, space_after=spaces)
        return tokens.frame()


def tagger_for(lang: str | None, model: str | None) -> Tagger:
    """The spaCy pipeline if one is named, or else the best built-in tagger for the language."""
    if model:
        return _pipeline_tagger(lang, str(model))
    memory = language(lang).memory_mb * 2**20
    if lang in BUILT_IN:
        return Tagger(lang, "HanTa", True, _fingerprint(lang, "HanTa", "simplemma", "wordfreq"), memory)
    return Tagger(lang, "the plain tokeniser", False, _fingerprint(str(lang)), memory)


def _pipeline_tagger(lang: str | None, model: str) -> Tagger:
    source, folder = find_pipeline(model)
    own, components = pipeline_meta(folder)
    if own != "xx" and lang not in (None, own):
        raise CollexError(
            f"The pipeline {model} is for {own!r}, not {lang!r}. Leave out --lang, or name another."
        )
    files = _files(folder)
    memory = 900 * 2**20 + 2 * sum(file.stat().st_size for file in files)
    lang = lang if own == "xx" else own
    tagged, fingerprint = bool(components - GIVE_NO_TAGS), _fingerprint(_digest(files), "spacy")
    return Tagger(lang, f"spaCy {model}", tagged, fingerprint, memory, source, "parser" in components)


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and path.parent.name != "__pycache__")


def _digest(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:16]


@cache
def _fingerprint(model: str, *libraries: str) -> str:
    versions = (f"{name}{version(name)}" for name in ("regex", *libraries))
    return "-".join([str(TAGGING_VERSION), model, *versions])
