"""The parser as a tagger: from clean text to tokens with tags, lemmas and trees."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from typing_extensions import override

from collex.core.arrays import changes, factorize
from collex.core.version import __version__
from collex.languages import Language
from collex.languages.definition import NETWORK_FILE
from collex.languages.lemmas import INFLECTING, lemma_of
from collex.languages.tagsets import pipeline_tagset
from collex.tagging.frames import frame_of_sentences
from collex.tagging.parser.model import ParserModel, load_model
from collex.tagging.protocol import Tagger, fingerprint_of
from collex.tagging.sentences import sentences

_MEMORY = 450 * 2**20  # most of it is the dictionary of lemmas


@dataclass(frozen=True, kw_only=True)
class ParserTagger(Tagger):
    """Runs the model in its language's folder."""

    @property
    def model(self) -> ParserModel:
        """Loaded when it is first asked for."""
        assert self.language.folder is not None
        return load_model(self.language.folder, self.fingerprint)

    @override
    def tag(self, texts: list[str]) -> pl.DataFrame:
        frame, model = frame_of_sentences(sentences(text, self.language) for text in texts), self.model
        if frame.is_empty():
            return frame
        tokens, forms = factorize(frame.select("form"))
        numbers = frame["sentence"].to_numpy()
        starts = np.flatnonzero(changes(numbers))
        parsed = model.parse(forms["form"], tokens, starts)
        kinds, distinct = factorize(
            pl.DataFrame({"form": tokens, "tag": parsed.tags, "agreement": parsed.agreements})
        )
        is_root = parsed.heads == np.arange(len(frame))
        return frame.with_columns(
            *self._analyses(forms["form"], distinct)[kinds],
            head=np.where(is_root, 0, parsed.heads - starts.take(numbers) + 1).astype(np.int32),
            deprel=model.labels.gather(parsed.labels),
        )

    def _analyses(self, forms: pl.Series, distinct: pl.DataFrame) -> pl.DataFrame:
        """The lemma, tags and features for rows that number a form, a tag and an agreement."""
        tags, tagset = self.model.tags, self.tagset
        rules = [tagset and tagset.rule_for(tag) for tag in tags["xpos"]]
        of_tag = pl.lit(pl.Series([rule.upos if rule else "" for rule in rules]))
        # A treebank may call a participle or infinitive a verb, where its tag shows an adjective or noun.
        is_converted = (pl.col("upos") == "VERB") & of_tag.is_in(["ADJ", "NOUN"])
        words = tags.with_columns(
            upos=pl.when(is_converted).then(of_tag).otherwise("upos"),
            role=pl.Series([rule.role if rule else "" for rule in rules]),
        )[distinct["tag"]]
        words = words.with_columns(
            lemma=forms.gather(distinct["form"]),
            agreement=self.model.agreements.gather(distinct["agreement"]),
        )
        rows = (words["upos"].is_in(INFLECTING) | (words["role"] == "predicative")).arg_true()
        lemmas = [lemma_of(*row, self.language) for row in words[rows, ["lemma", "upos", "role"]].iter_rows()]
        features = (
            pl.concat_str("agreement", "features", separator="|").str.strip_chars("|").replace("", None)
        )
        return words.select(
            words["lemma"].scatter(rows, pl.Series(lemmas, dtype=pl.String)),
            "upos",
            "xpos",
            features=features,
        )


@cache
def _digest(folder: Path, revision: str) -> str:
    """The network stands for the whole model, since it is trained together with the vectors."""
    return hashlib.sha256((folder / NETWORK_FILE).read_bytes()).hexdigest()[:16]


def parser_for(language: Language) -> ParserTagger:
    """The tagger of a language that `has_parser`."""
    assert language.folder is not None
    model = f"{language}{language.revision}-{_digest(language.folder, language.revision)}"
    return ParserTagger(
        name="collex's parser",
        version=__version__,
        language=language,
        fingerprint=fingerprint_of(model, "onnxruntime", "simplemma", "wordfreq"),
        memory=_MEMORY,
        task_characters=400_000,
        tagged=True,
        parses=True,
        tagset=pipeline_tagset(language),
    )
