"""Which of a language's spaCy pipelines this machine has."""

from __future__ import annotations

from importlib.util import find_spec

from collex.languages import Language
from collex.languages.releases import release_of

_SIZES = ("md", "lg", "sm", "trf")  # the best for their time first


def installed_pipeline(language: Language) -> str | None:
    """The name or the folder by which spaCy loads the language's pipeline, or None if there is none."""
    if not language.pipeline or find_spec("spacy") is None:
        return None
    family = language.pipeline.rpartition("_")[0]
    return next(filter(find_spec, (language.pipeline, *(f"{family}_{size}" for size in _SIZES))), None)


def how_to_add(language: Language) -> str:
    """For an error message: the sentence that tells how to get a language's tagger. It ends in a command."""
    if release := release_of(language):
        return f"Fetch its pipeline {release.name} ({release.summary}) with: collex languages add {language}"
    return "Name a spaCy pipeline for it with --model, or see what each language has with: collex languages"
