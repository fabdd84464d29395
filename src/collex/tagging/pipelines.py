"""spaCy pipelines as taggers."""

from __future__ import annotations

import hashlib
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
from typing_extensions import override

from collex.core.errors import CollexError, missing_extra
from collex.core.messages import Flag, Message
from collex.languages import UNKNOWN, Language, language_named
from collex.languages.tagsets import pipeline_tagset
from collex.tagging.docs import frame_of_docs
from collex.tagging.installed import how_to_add, installed_pipeline, pipeline_name
from collex.tagging.protocol import Tagger, fingerprint_of
from collex.tagging.sentences import PARAGRAPH_END, check_token, chunks

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline
    from spacy.tokens import Doc

# A parser needs about 1 GB for 100,000 characters at once.
_PIECE = 4_000
_UNUSED = ("ner", "entity_linker", "textcat", "textcat_multilabel")
_MULTILINGUAL = "xx"
_PUBLISHED_NAME = re.compile(r"[a-z]{2,3}_[a-z]+_[a-z]+_(sm|md|lg|trf)")
_GIVE_NO_TAGS = frozenset({*_UNUSED, "tok2vec", "transformer", "senter", "sentencizer", "parser"})


@dataclass(frozen=True, kw_only=True)
class PipelineTagger(Tagger):
    """Gives whatever a spaCy pipeline does."""

    source: str  # an installed pipeline's name, or a saved one's absolute path

    @override
    def tag(self, texts: list[str]) -> pl.DataFrame:
        nlp = load_pipeline(self.source, self.fingerprint)
        pieces = ((piece, index) for index, text in enumerate(texts) for piece in _pieces(text))
        return frame_of_docs(nlp.pipe(pieces, as_tuples=True, batch_size=32))


def pipeline_tagger(named: Language, model: str) -> PipelineTagger:
    """The tagger for a pipeline's name or folder. Its language must agree with the one `named`, if any."""
    source, folder = _find_pipeline(model)
    own, components, title, version = _read_description(folder)
    if named and own and own is not named:
        raise CollexError(
            "The pipeline {model} is for {code!r}, not {named_code!r}.",
            "Leave out {--lang}, or name another.",
            model=model,
            code=own.code,
            named_code=named.code,
        )
    files = _files(folder)
    return PipelineTagger(
        name=f"spaCy {title}",
        version=version,
        language=own or named,
        fingerprint=fingerprint_of(_digest(files), "spacy"),
        memory=900 * 2**20 + 2 * sum(file.stat().st_size for file in files),
        tagged=bool(components - _GIVE_NO_TAGS),
        parses="parser" in components,
        tagset=pipeline_tagset(own or named),
        source=source,
    )


def _language(code: str) -> Language:
    return UNKNOWN if code == _MULTILINGUAL else language_named(code)


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and path.parent.name != "__pycache__")


def _digest(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:16]


def _find_pipeline(model: str) -> tuple[str, Path]:
    """What to give `spacy.load`, and the pipeline's folder, without the seconds that importing spaCy takes.

    A name like those that spaCy publishes means that package, never what lies in the current folder.
    """
    if find_spec("spacy") is None:
        raise missing_extra(Flag("--model"), "spacy")
    spec = find_spec(model) if model.isidentifier() else None
    if spec and spec.origin and Path(spec.origin).with_name("meta.json").is_file():
        return model, Path(spec.origin).parent
    folder = Path(model).absolute()
    install = Message("Install it with: python -m spacy download {model}", model=model)
    if _PUBLISHED_NAME.fullmatch(model):
        language = _language(model.partition("_")[0])
        if pipeline_name(fetched := installed_pipeline(language) or "") == model:
            return fetched, Path(fetched)
        install = how_to_add(language) if model == language.pipeline else install
    if not (folder / "meta.json").is_file():
        raise CollexError(
            "The spaCy pipeline {model!r} is not installed, and is no folder with a pipeline.",
            "{install}",
            model=model,
            install=install,
        )
    if _PUBLISHED_NAME.fullmatch(model):
        raise CollexError(
            "The spaCy pipeline {model!r} is not installed.",
            "If you mean the folder of that name, write {--model:./{model}}.",
            "{install}",
            model=model,
            install=install,
        )
    return str(folder), folder


def _read_description(folder: Path) -> tuple[Language, set[str], str, str]:
    """Its language, the components that are switched on, its name and its version."""
    path = folder / "meta.json"
    try:
        meta = dict(json.loads(path.read_bytes()))
        name, version = f"{meta['lang']}_{meta.get('name')}", str(meta.get("version", ""))
        return _language(str(meta["lang"])), set(meta.get("pipeline", ())), name, version
    except (OSError, ValueError, TypeError, KeyError):
        raise CollexError(
            "{path} does not describe a spaCy pipeline. Name a pipeline's folder.", path=path
        ) from None


@cache
def load_pipeline(model: str, fingerprint: str, without: tuple[str, ...] = ()) -> Pipeline:
    """A pipeline less some components. It is loaded once in each process, and anew if its files change."""
    import spacy
    from thinc.api import use_ops

    try:
        # NumPy multiplies matrices twice as fast as spaCy's own BLIS.
        with use_ops("numpy", use_blis=False), warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"\[W095\]")  # made for an earlier spaCy, as some always are
            nlp = spacy.load(model, exclude=[*_UNUSED, *without])
    except (OSError, ValueError, ImportError) as error:
        raise CollexError(
            "The spaCy pipeline {pipeline!r} does not load: {error}",
            pipeline=pipeline_name(model),
            error=error,
        ) from None
    for _, component in nlp.pipeline:
        if isinstance(component, spacy.pipeline.Lemmatizer):
            # The known lemmas are lists, which would be searched from the start for each new word.
            index = component.lookups.get_table("lemma_index", {})
            index.update({word_class: frozenset(lemmas) for word_class, lemmas in index.items()})
    return nlp


def _pieces(text: str) -> Iterator[str]:
    """Paragraphs, since a pipeline ignores blank lines. Long ones are cut, at a space if need be."""
    for paragraph in PARAGRAPH_END.split(text):
        for chunk in chunks(paragraph, _PIECE):
            words = chunk.split()
            check_token(max(words, key=len, default=""))
            step = max(1, len(words) * 3 * _PIECE // len(chunk))
            yield from (" ".join(words[start : start + step]) for start in range(0, len(words), step))


def frame_from_docs(docs: Iterable[Doc]) -> tuple[pl.DataFrame, Language]:
    """The tokens of spaCy Docs, and their language."""
    codes = set()

    def numbered() -> Iterator[tuple[Doc, int]]:
        for index, doc in enumerate(docs):
            codes.add(doc.lang_)
            yield doc, index

    frame = frame_of_docs(numbered())
    languages = set(map(_language, codes)) - {UNKNOWN}
    if len(languages) > 1:
        raise CollexError(
            "The Docs are in several languages ({languages}). Pass one at a time.",
            languages=", ".join(sorted(map(str, languages))),
        )
    return frame, next(iter(languages), UNKNOWN)
