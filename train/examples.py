"""Parsed sentences to learn from: a teacher's parses of raw text, or a treebank's."""

import hashlib
from bisect import bisect_right
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import polars as pl

from collex.documents.characters import clean_characters
from collex.tagging.sentences import sentences

LONGEST_SENTENCE = 100
# Tagged corpora split words that collex does not, such as *long-term*, and the parser must read those too.
KEEP_OWN_TOKENS_EVERY = 8


class Word(NamedTuple):
    form: str
    space_after: bool
    xpos: str
    upos: str
    features: str
    head: int  # counted from 0 in its sentence. The root is its own head.
    deprel: str


def text_of(forms, spaces):
    return "".join(form + " " * space for form, space in zip(forms, spaces, strict=True)).strip()


@cache
def load_teacher(name):
    """A spaCy pipeline, by its name or folder, without what a parser does not learn from."""
    import spacy
    from thinc.api import NumpyOps, set_current_ops

    set_current_ops(NumpyOps(use_blis=False))
    return spacy.load(name, exclude=["ner", "lemmatizer"])


def from_teacher(path, teacher, language):
    """The sentences of a UTF-8 file with a paragraph a line, split by collex and parsed by the teacher."""

    def unparsed():
        text = clean_characters(path.read_text("utf-8")).replace("\n", "\n\n")
        for sentence in sentences(text, language):
            if len(sentence.forms) <= LONGEST_SENTENCE:
                doc = teacher.make_doc(text_of(*sentence))
                for token in doc:
                    token.is_sent_start = token.i == 0
                yield doc

    for doc in teacher.pipe(unparsed(), batch_size=128):
        yield [
            Word(
                each.text,
                bool(each.whitespace_),
                each.tag_,
                each.pos_,
                str(each.morph),
                each.head.i,
                each.dep_,
            )
            for each in doc
        ]


def from_treebank(path):
    """The sentences of a CoNLL-U file."""
    for block in path.read_text("utf-8").strip().split("\n\n"):
        words, glued = [], set()
        for line in block.splitlines():
            if line.startswith("#"):
                continue
            number, form, _, upos, xpos, features, head, deprel, _, misc = line.split("\t")
            first, _, last = number.partition("-")
            if last:
                glued |= set(range(int(first), int(last) + ("SpaceAfter=No" in misc)))
            elif number.isdigit():
                space_after = "SpaceAfter=No" not in misc and int(number) not in glued
                words.append(
                    Word(form, space_after, xpos, upos, features, (int(head) or int(number)) - 1, deprel)
                )
        yield words


def with_collex_tokens(words, language):
    """The sentence with words merged where collex reads one token, which gets the analysis of their head."""
    if all(word.space_after for word in words[:-1]):
        return words
    text = text_of([word.form for word in words], [word.space_after for word in words])
    ends = list(accumulate(len(form) for sentence in sentences(text, language) for form in sentence.forms))
    starts = [0, *accumulate(len(word.form) for word in words[:-1])]
    groups = {}
    for at, start in enumerate(starts):
        groups.setdefault(bisect_right(ends, start), []).append(at)
    if len(groups) == len(words):
        return words
    new_place = {at: place for place, group in enumerate(groups.values()) for at in group}

    def depth(at):
        return 0 if words[at].head == at else 1 + depth(words[at].head)

    merged = []
    for group in groups.values():
        top = words[min(group, key=lambda at: (words[at].upos == "PUNCT", depth(at), -at))]
        form = "".join(words[at].form for at in group)
        merged.append(
            top._replace(form=form, space_after=words[group[-1]].space_after, head=new_place[top.head])
        )
    return merged


def as_frame(parsed, language):
    """A row for each word of the sentences that have one root, with the number of its `sentence`."""
    rows = []
    for number, words in enumerate(parsed):
        if number % KEEP_OWN_TOKENS_EVERY:
            words = with_collex_tokens(words, language)
        if sum(word.head == at for at, word in enumerate(words)) == 1:
            rows += [(*word, number) for word in words]
    return pl.DataFrame(rows, [*Word._fields, "sentence"], orient="row")


def taught_file(path, teacher, language, work):
    """The Parquet file in `work` with the teacher's parses of a text. It is made unless it is there."""
    digest = hashlib.sha256(Path(teacher).name.encode() + path.read_bytes()).hexdigest()[:16]
    if not (taught := work / f"{path.stem}-{digest}.parquet").exists():
        frame = as_frame(from_teacher(path, load_teacher(teacher), language), language)
        work.mkdir(parents=True, exist_ok=True)
        frame.write_parquet(draft := taught.with_suffix(".draft"))
        draft.replace(taught)
        print(f"{path.name}: {len(frame):,} tokens", flush=True)
    return taught
