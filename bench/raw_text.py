"""Accuracy and speed of the raw-text steps. Usage: python bench/raw_text.py DATA

SoMaJo and syntok are compared, and spaCy's pipelines timed, if they are installed.
"""

import sys
import time
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from statistics import mean

from collex.tagging.hanta import Hanta
from HanTa.HanoverTagger import HanoverTagger

from collex.documents.reading import read_documents
from collex.files.access import read_bytes
from collex.languages import language_named
from collex.languages.lemmas import lemma_of
from collex.tagging.guided import guided_tagger
from collex.tagging.sentences import sentences
from collex.tagging.taggers import tokeniser_for

TREEBANKS = {
    "de": "samples/de_gsd-ud-test.conllu",
    "en": "samples/en_ewt-ud-test.conllu",
    "nl": "treebanks/nl_alpino.conllu.xz",
}
TEXTS = {"de": "gesetze-raw/stgb.txt", "en": "acter/equi-en/*", "nl": "acter/equi-nl/*"}
PIPELINES = {
    "en_core_web_sm": TREEBANKS["en"],
    "fr_core_news_md": "treebanks/fr_pud.conllu.xz",
    "zh_core_web_md": "treebanks/zh_pud.conllu.xz",
}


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


def places(text, split):
    """The spans of the tokens and the ends of the sentences, in the text without its white space."""
    spans, ends, at = set(), set(), 0
    for sentence in split:
        for word in sentence:
            word = "".join(word.split())
            at = max(at, text.find(word, at, at + len(word) + 10))  # a splitter may drop hyphens
            spans.add((at, at := at + len(word)))
        ends.add(at)
    return spans, ends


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
    tagger, right = Hanta(language), [word for sentence in gold for word in sentence]
    pairs = list(zip((word for sentence in forms for word in tagger.tag(sentence)), right, strict=True))
    print(f"{lang} UPOS accuracy {mean(found.upos == upos for found, (_, upos, _) in pairs):.3f}")
    content = [(found, *word) for found, word in pairs if word[1] in ("NOUN", "PROPN", "ADJ", "VERB")]
    raw = mean(is_same(found.lemma, lemma) for found, _, _, lemma in content)
    tagged = mean(is_same(lemma_of(form, upos, "", language), lemma) for _, form, upos, lemma in content)
    print(f"{lang} lemma accuracy of content words: {raw:.3f} from raw text, {tagged:.3f} given UPOS")


def is_same(found, lemma):
    """Keys have no capitals, and Alpino marks the parts of a compound."""
    return found.lower() == lemma.lower().replace("_", "")


def speed(data, lang):
    """Both taggers start with their model loaded and no word remembered, and give tags and lemmas."""
    language = language_named(lang)
    paths = sorted((data / "corpora").glob(TEXTS[lang]))
    text = "\n\n".join(
        document.text for path in paths for document in read_documents(path, language=language)
    )
    split = [sentence.forms for sentence in sentences(text, language)]
    size = sum(map(len, split))
    tagger, plain = Hanta(language), HanoverTagger(str(files("HanTa") / language.tagger.file))
    lemma_of.cache_clear()
    ours = theirs = 0
    for start in range(0, len(split), 50):  # in turns, so that a busy machine slows both alike
        part = split[start : start + 50]
        ours += timed(list, map(tagger.tag, part))[1]
        theirs += timed(list, map(plain.tag_sent, part))[1]
    print(f"{lang} tagging: {size / ours:,.0f} tokens a second, {theirs / ours:.2f} times tag_sent's speed")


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
        tagger.tag(paragraphs[::4])
        tokens, seconds = timed(tagger.tag, paragraphs)
        print(f"{tagger.language} {name}: {len(tokens) / seconds:,.0f} tokens a second, of {len(tokens):,}")


if __name__ == "__main__":
    for code in TREEBANKS:
        accuracy(Path(sys.argv[1]), code)
    for code in TEXTS:
        speed(Path(sys.argv[1]), code)
    for name in PIPELINES:
        other_speeds(Path(sys.argv[1]), name)
