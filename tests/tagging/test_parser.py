import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from collex.languages import language_named
from collex.tagging.parser.trees import as_tree
from collex.tagging.taggers import tagger_for

WORDS = {
    "en": "the a pump valve engineers opens closed of with and which quickly old , zyxoid",
    "de": "der die das Pumpe Ventil öffnet geschlossen mit und hat schnell alte , Zyxoid",
    "nl": "de het pomp klep opent gesloten van met en heeft snel oude , zyxoid",
}


def is_tree(heads):
    """`heads` counts from 0, and a root is its own."""
    tops = set()
    for word in range(len(heads)):
        for _ in heads:
            word = heads[word]
        tops.add(word)
    return len(tops) == 1 and heads[top := tops.pop()] == top


@given(st.integers(1, 9).flatmap(lambda size: arrays(np.float32, (size, size), elements=st.integers(-3, 3))))
def test_any_scores_give_a_tree(scores):
    assert is_tree(as_tree(scores).tolist())


def test_a_cycle_is_opened_where_that_costs_least():
    # Words 1 and 2 want each other. Hanging on the root costs the first 4, and the second 1.
    scores = np.array([[9, 0, 0], [1, 0, 5], [4, 5, 0]], dtype=np.float32)
    assert as_tree(scores).tolist() == [0, 2, 0]


@pytest.mark.parametrize("lang", WORDS)
def test_each_sentence_is_a_tree_that_does_not_depend_on_its_batch(lang):
    draw, tagger = random.Random(1), tagger_for(language_named(lang), None)
    sizes = [*draw.choices(range(1, 12), k=300), 400]
    texts = [" ".join(draw.choices(WORDS[lang].split(), k=size)) for size in sizes]
    together = tagger.tag(texts).drop("sentence").partition_by("doc", include_key=False)
    assert all(
        is_tree([head - 1 if head else at for at, head in enumerate(each["head"])]) for each in together
    )
    for at in [*range(0, 300, 10), 300]:
        assert tagger.tag([texts[at]]).drop("sentence", "doc").equals(together[at])
