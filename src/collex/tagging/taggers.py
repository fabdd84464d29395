"""The choice of a tagger, and those that split sentences and tokens by collex's own rules."""

from __future__ import annotations

from dataclasses import replace
from importlib.metadata import version
from itertools import chain

import polars as pl
import regex
from typing_extensions import override

from collex.core.errors import MissingPipeline
from collex.languages import Language
from collex.languages.tagsets import tagset_of
from collex.tagging.frames import TokenFrame
from collex.tagging.guided import guided_tagger
from collex.tagging.hanta import hanta
from collex.tagging.installed import how_to_add, installed_pipeline
from collex.tagging.pipelines import pipeline_tagger
from collex.tagging.protocol import Depth, Tagger, fingerprint_of
from collex.tagging.sentences import sentences

_MB = 2**20
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_CHARACTER_OR_WORD = regex.compile(rf"[{_UNSPACED}]\p{{M}}*+|[^{_UNSPACED}]++")


class Tokeniser(Tagger):
    """Gives only sentences and tokens."""

    @override
    def tag(self, texts: list[str]) -> pl.DataFrame:
        tokens = TokenFrame()
        for doc, text in enumerate(texts):
            for forms, spaces in sentences(text, self.language):
                tokens.add(doc, form=forms, space_after=spaces)
        return tokens.frame()


class CharacterTokeniser(Tagger):
    """Makes a token of each character of a script without spaces, where no pipeline finds the words."""

    @override
    def tag(self, texts: list[str]) -> pl.DataFrame:
        tokens = TokenFrame()
        for doc, text in enumerate(texts):
            for forms, spaces in sentences(text, self.language):
                parts = [_CHARACTER_OR_WORD.findall(form) for form in forms]
                gaps = [[False] * (len(own) - 1) + [space] for own, space in zip(parts, spaces, strict=True)]
                tokens.add(doc, form=list(chain(*parts)), space_after=list(chain(*gaps)))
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


def tokeniser_for(language: Language) -> Tagger:
    """The tagger that only splits."""
    fingerprint = fingerprint_of(f"{language}{language.revision}")
    return Tokeniser(name="the plain tokeniser", language=language, fingerprint=fingerprint, memory=200 * _MB)


def tagger_for(language: Language, model: str | None, depth: Depth = Depth.PARSE) -> Tagger:
    """The spaCy pipeline that `model` names, or else the language's own tagger, if this machine has one."""
    if model:
        return pipeline_tagger(language, str(model))
    if depth == Depth.WORDS and language.writing.spaces:
        return tokeniser_for(language)
    if built_in := language.tagger:
        return HantaTagger(
            name="HanTa",
            version=version("HanTa"),
            language=language,
            fingerprint=fingerprint_of(f"{language}{language.revision}", "HanTa", "simplemma", "wordfreq"),
            memory=built_in.memory_mb * _MB,
            tagged=True,
            tagset=tagset_of(language, built_in.tagset),
        )
    if pipeline := installed_pipeline(language):
        return guided_tagger(language, pipeline, parses=depth == Depth.PARSE)
    if not language.writing.spaces:
        error = MissingPipeline(
            "{language} is written without spaces, so it takes a pipeline to find its words.",
            how_to_add(language),
            language=language.name,
        )
        error.language = str(language)
        raise error
    return tokeniser_for(language)


def any_tagger_for(language: Language, depth: Depth) -> Tagger:
    """As `tagger_for`, but a language without spaces and without a pipeline is split into characters."""
    if language.writing.spaces or installed_pipeline(language):
        return tagger_for(language, None, depth)
    plain = tokeniser_for(language)
    return replace(CharacterTokeniser(**vars(plain)), fingerprint=f"{plain.fingerprint}-characters")
