"""Accuracy and speed of the raw-text steps. Usage: python bench/raw_text.py DATA

SoMaJo, syntok and spaCy's pipelines are compared if they are installed.
"""

import gc
import os
import sys
import time
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path
from statistics import mean

os.environ |= {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # speeds are those of one core

from relations import TREEBANKS

from collex.core.arrays import grouped_to_size
from collex.documents.reading import read_documents
from collex.files.access import read_bytes
from collex.languages import language_named
from collex.languages.lemmas import lemma_of
from collex.tagging.guided import guided_tagger
from collex.tagging.sentences import sentences
from collex.tagging.taggers import tagger_for, tokeniser_for

TEXTS = {"en": "acter/*-en/*", "de": "gesetze-raw/*", "nl": "acter/*-nl/*"}
SMALL_PIPELINES = {"en": "en_core_web_sm", "de": "de_core_news_sm", "nl": "nl_core_news_sm"}
PIPELINES = {
    "fr_core_news_md": "treebanks/fr_pud.conllu.xz",
    "pl_core_news_md": "treebanks/pl_pud.conllu.xz",
    "zh_core_web_sm": "treebanks/zh_pud.conllu.xz",
}
SHARE_FOR_SPACY = 12  # it gets every twelfth paragraph


def treebank(path, lang):
    """Its text, and its sentences as (form, UPOS, lemma). German "zur" stays one word."""
    text, gold = "", []
    for block in read_bytes(path).decode().strip().split("\n\n"):
        words, fused_until = [], 0
        text += "\n\n" if "# newpar" in block else " "
        for line in block.split("\n"):
            cells = line.split("\t")
            if line.startswith("# text = "):
                text += line.removeprefix("# text = ")
            elif len(cells) == 10 and "-" in cells[0] and lang == "de":
                words.append((cells[1], "ADP", None))
                fused_until = int(cells[0].split("-")[1])
            elif cells[0].isdigit() and int(cells[0]) > fused_until:
                words.append((cells[1], cells[3], cells[2]))
        gold.append(words)
    return text, gold


def splitters(lang):
    yield "collex", lambda text: [sentence.forms for sentence in sentences(text, language_named(lang))]
    if lang == "nl":  # neither of the others is made for it
        return
    if find_spec("somajo"):
        from somajo import SoMaJo

        split = SoMaJo({"de": "de_CMC", "en": "en_PTB"}[lang]).tokenize_text
        yield "SoMaJo", lambda text: [[token.text for token in part] for part in split(text.split("\n\n"))]
    if find_spec("syntok"):
        from syntok.segmenter import analyze

        yield (
            "syntok",
            lambda text: [
                [text[token.offset : token.offset + len(token.value)] for token in part]
                for paragraph in analyze(text)
                for part in paragraph
            ],
        )


def spans_of(text, words):
    """Where each word starts and ends in the text without its white space."""
    at = 0
    for word in words:
        word = "".join(word.split())
        at = max(at, text.find(word, at, at + len(word) + 10))  # a splitter may drop hyphens
        yield at, (at := at + len(word))


def places(text, split):
    """The spans of the tokens, and the ends of the sentences."""
    spans = list(spans_of(text, (word for sentence in split for word in sentence)))
    return set(spans), {spans[count - 1][1] for count in accumulate(map(len, split))}


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def accuracy(data, lang):
    text, gold = treebank(data / TREEBANKS[lang], lang)
    bare, forms = "".join(text.split()), [[form for form, *_ in sentence] for sentence in gold]
    for name, split in splitters(lang):
        found, seconds = timed(split, text)
        pairs = zip(places(bare, found), places(bare, forms), strict=True)
        tokens, ends = (2 * len(one & other) / (len(one) + len(other)) for one, other in pairs)
        print(f"{lang} {name}: token F1 {tokens:.3f}, sentence F1 {ends:.3f}, {seconds:.2f} s")
    language = language_named(lang)
    tokens = tagger_for(language, None).tag([text]).select("form", "upos", "lemma").rows()
    found = dict(zip(spans_of(bare, (form for form, *_ in tokens)), tokens, strict=True))
    right = [word for sentence in gold for word in sentence]
    spans = spans_of(bare, (form for form, *_ in right))
    pairs = [(found[span], word) for span, word in zip(spans, right, strict=True) if span in found]
    print(f"{lang} UPOS accuracy {mean(own[1] == word[1] for own, word in pairs):.3f}")
    content = [(own[2], *word) for own, word in pairs if word[1] in ("NOUN", "PROPN", "ADJ", "VERB")]
    raw = mean(is_same(own, lemma) for own, _, _, lemma in content)
    tagged = mean(is_same(lemma_of(form, upos, "", language), lemma) for _, form, upos, lemma in content)
    print(f"{lang} lemma accuracy of content words: {raw:.3f} from raw text, {tagged:.3f} given UPOS")


def is_same(found, lemma):
    """Keys have no capitals, and Alpino marks the parts of a compound."""
    return found.lower() == lemma.lower().replace("_", "")


def speed(data, lang):
    """From text to tags, lemmas and a parse. The models are loaded, and no lemma is remembered."""
    language, pipeline = language_named(lang), SMALL_PIPELINES[lang]
    paths = sorted((data / "corpora").glob(TEXTS[lang]))
    documents = (document for path in paths for document in read_documents(path, language=language))
    paragraphs = [segment for document in documents for segment in document.segments]
    tagger, nlp = tagger_for(language, None), None
    tagger.tag(paragraphs[:20])
    lemma_of.cache_clear()
    if find_spec(pipeline):
        import spacy

        nlp = spacy.load(pipeline, exclude=["ner"])
    ours = theirs = own_tokens = their_tokens = 0
    for part in grouped_to_size(paragraphs, len, tagger.task_characters):
        # In turns, so that a busy machine slows both alike.
        tokens, seconds = timed(tagger.tag, part)
        own_tokens, ours = own_tokens + len(tokens), ours + seconds
        if nlp:
            docs, seconds = timed(list, nlp.pipe(part[::SHARE_FOR_SPACY]))
            their_tokens, theirs = their_tokens + sum(map(len, docs)), theirs + seconds
    print(f"{lang} parser: {own_tokens / ours:,.0f} tokens a second, of {own_tokens:,}")
    if nlp:
        ratio = own_tokens / ours / (their_tokens / theirs)
        print(f"{lang} {pipeline}: {their_tokens / theirs:,.0f}. The parser is {ratio:.1f} times as fast")


def taggers_of(pipeline):
    language = language_named(pipeline[:2])
    if language.writing.spaces:
        yield "no tagger", tokeniser_for(language)
    if find_spec(pipeline):
        yield f"{pipeline}, tags", guided_tagger(language, pipeline, parses=False)
        yield f"{pipeline}, with the parse", guided_tagger(language, pipeline, parses=True)


def other_speeds(data, pipeline):
    """From text to a table of tokens. A first run loads the model and the dictionaries."""
    lines = read_bytes(data / PIPELINES[pipeline]).decode().split("\n")
    texts = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    paragraphs = [" ".join(texts[start : start + 5]) for start in range(0, len(texts), 5)]
    for name, tagger in taggers_of(pipeline):
        tagger.tag(paragraphs[:20])
        tokens, seconds = timed(tagger.tag, paragraphs[20:])
        print(f"{tagger.language} {name}: {len(tokens) / seconds:,.0f} tokens a second, of {len(tokens):,}")


if __name__ == "__main__":
    gc.set_threshold(200_000)  # as the command line has it
    for code in TREEBANKS:
        accuracy(Path(sys.argv[1]), code)
    for code in TEXTS:
        speed(Path(sys.argv[1]), code)
    for name in PIPELINES:
        other_speeds(Path(sys.argv[1]), name)
