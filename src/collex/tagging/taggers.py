"""The choice of a tagger, and the two that split sentences and tokens by collex's own rules."""

from __future__ import annotations

import polars as pl
from typing_extensions import override

from collex.languages import Language
from collex.languages.tagsets import tagset_of
from collex.tagging.frames import TokenFrame
from collex.tagging.hanta import hanta
from collex.tagging.pipelines import pipeline_tagger
from collex.tagging.protocol import Tagger, fingerprint_of
from collex.tagging.sentences import sentences

_MB = 2**20


class Tokeniser(Tagger):
    """Gives only sentences and tokens."""

    @override
    def tag(self, texts: list[str]) -> pl.DataFrame:
        tokens = TokenFrame()
        for doc, text in enumerate(texts):
            for forms, spaces in sentences(text, self.language):
                tokens.add(doc, form=forms, space_after=spaces)
        return tokens.frame()


class HantaTagger(Tagger):
    """Gives tags and lemmas too, for a language whose folder names one of HanTa's models."""

    @override
    def tag(self, texts: list[str]) -> pl.DataFrame:
        tokens = TokenFrame()
        for doc, text in enumerate(texts):
            for forms, spaces in sentences(text, self.language):
                lemma, upos, xpos = zip(*hanta(self.language).tag(forms), strict=True)
                tokens.add(doc, form=forms, space_after=spaces, lemma=lemma, upos=upos, xpos=xpos)
        return tokens.frame()


def tagger_for(language: Language, pipeline: str | None) -> Tagger:
    """The spaCy pipeline if one is named, or else the best built-in tagger for the language."""
    if pipeline:
        return pipeline_tagger(language, str(pipeline))
    rules = f"{language}{language.revision}"
    if not (model := language.tagger):
        return Tokeniser(
            name="the plain tokeniser", language=language, fingerprint=fingerprint_of(rules), memory=200 * _MB
        )
    return HantaTagger(
        name="HanTa",
        language=language,
        fingerprint=fingerprint_of(rules, "HanTa", "simplemma", "wordfreq"),
        memory=model.memory_mb * _MB,
        tagged=True,
        tagset=tagset_of(language, model.tagset),
    )
