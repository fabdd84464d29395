"""Small translation memories for tests, and what collex reads from them."""

from collections import defaultdict

from collex.corpus import Corpus, Reading
from collex.running import Resources, running
from collex.tagging.protocol import Depth


def tmx(*units, srclang="en"):
    """Each unit is a dict of segments by language tag. The key "" holds XML to put before them."""
    lines = ['<?xml version="1.0"?>', '<tmx version="1.4">', f'<header srclang="{srclang}"/>', "<body>"]
    for unit in units:
        texts = (f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in unit.items() if tag)
        lines.append(f"<tu>{unit.get('', '')}{''.join(texts)}</tu>")
    return "\n".join([*lines, "</body>", "</tmx>", ""])


def opened(path, depth=Depth.WORDS, **options):
    return Corpus(path, Reading(**options), depth=depth)


def _words(batch):
    return list(zip(batch.documents.tolist(), batch.types["form"].gather(batch.tokens), strict=True))


def documents(corpus, block_size=None):
    """The tokens of each document that has any, by its number and id."""
    found = defaultdict(list)
    with running(Resources(workers=1, block_size=block_size)) as runner:
        for words, place in corpus.scan(runner, "Reading", _words):
            for document, word in words:
                found[place.first_document + document, place.document_names[document]].append(word)
    return {key: " ".join(words).replace("⟨ ⟩", "◊") for key, words in found.items()}


def pairs(path, **options):
    """Each unit's tokens on both sides, with ◊ for what is omitted."""
    corpus = opened(path, **options)
    sources, targets = documents(corpus), documents(corpus.translation)
    assert targets.keys() <= sources.keys()
    return [(text, targets.get(key, "")) for key, text in sources.items()]
