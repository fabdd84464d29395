"""Accuracy and speed of the raw-text steps. Usage: python bench/raw_text.py DATA

SoMaJo and syntok are compared if they are installed.
"""

import sys
import time
from importlib.util import find_spec
from pathlib import Path

from HanTa.HanoverTagger import HanoverTagger

from collex.documents.reading import read_documents
from collex.tagging.hanta import Hanta
from collex.tagging.languages import language
from collex.tagging.sentences import sentences

TREEBANKS = {"de": "de_gsd-ud-test.conllu", "en": "en_ewt-ud-test.conllu"}
TEXTS = {"de": "gesetze-raw/stgb.txt", "en": "acter/equi-en/*", "nl": "acter/equi-nl/*"}


def treebank(path, lang):
    """Its text, and its sentences as (form, UPOS). German "zur" stays one word."""
    text, gold = "", []
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        words, fused_until = [], 0
        text += "\n\n" if "# newpar" in block else " "
        for line in block.split("\n"):
            cells = line.split("\t")
            if line.startswith("# text = "):
                text += line.removeprefix("# text = ")
            elif len(cells) == 10 and "-" in cells[0] and lang == "de":
                words.append((cells[1], "ADP"))
                fused_until = int(cells[0].split("-")[1])
            elif cells[0].isdigit() and int(cells[0]) > fused_until:
                words.append((cells[1], cells[3]))
        gold.append(words)
    return text, gold


def splitters(lang):
    yield "collex", lambda text: [sentence.forms for sentence in sentences(text, language(lang))]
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
    text, gold = treebank(data / "samples" / TREEBANKS[lang], lang)
    bare, forms = "".join(text.split()), [[form for form, _ in sentence] for sentence in gold]
    for name, split in splitters(lang):
        found, seconds = timed(split, text)
        pairs = zip(places(bare, found), places(bare, forms), strict=True)
        tokens, ends = (2 * len(one & other) / (len(one) + len(other)) for one, other in pairs)
        print(f"{lang} {name}: token F1 {tokens:.3f}, sentence F1 {ends:.3f}, {seconds:.2f} s")
    tagger = Hanta(lang)
    tags = [word.upos for sentence in forms for word in tagger.tag(sentence)]
    right = [upos for sentence in gold for _, upos in sentence]
    print(f"{lang} UPOS accuracy {sum(map(str.__eq__, tags, right)) / len(right):.3f}")


def speed(data, lang):
    paths = sorted((data / "corpora").glob(TEXTS[lang]))
    text = "\n\n".join(document.text for path in paths for document in read_documents(path, lang=lang))
    split = [sentence.forms for sentence in sentences(text, language(lang))]
    size = sum(map(len, split))
    ours = timed(list, map(Hanta(lang).tag, split))[1]
    theirs = timed(list, map(HanoverTagger(language(lang).model).tag_sent, split))[1]
    print(f"{lang} tagging: {size / ours:,.0f} tokens a second, {theirs / ours:.1f} times HanTa's speed")


if __name__ == "__main__":
    for code in TREEBANKS:
        accuracy(Path(sys.argv[1]), code)
    for code in TEXTS:
        speed(Path(sys.argv[1]), code)
