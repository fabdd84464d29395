"""What `terms` takes in beyond the runs of adjectives and nouns, and `chunks` does not."""

import pytest
from corpora import counts, saved


@pytest.mark.parametrize(
    ("text", "terms", "chunks"),
    [
        ("the/DT angle/NN of/IN attack/NN", {"angle of attack"}, set()),
        ("the/DT angle/NN of/IN the/DT blade/NN", set(), set()),
        ("free/JJ of/IN charge/NN", set(), set()),
        ("loss/NN of/IN\nheat/NN", set(), set()),
        ("loss/NN of/IN heat/NN pumps/NNS", {"loss of heat pump", "heat pump"}, {"heat pump"}),
        ("loss/NN of/IN use/NN of/IN limbs/NNS", {"loss of use", "use of limb"}, set()),
        ("an/DT out-of-state/JJ bank/NN", {"out of state bank"}, {"out-of-state bank"}),
        ("the/DT rolling/VBG stock/NN", {"rolling stock"}, set()),
        ("in/IN activated/VBN cells/NNS", {"activated cell"}, set()),
        ("we/PRP learn/VBP by/IN reading/VBG books/NNS", set(), set()),
        ("it/PRP has/VBZ activated/VBN cells/NNS", set(), set()),
    ],
)
def test_participles_and_of_phrases(tmp_path, text, terms, chunks):
    path = saved(tmp_path, text, "c.pos")
    options = {"lang": "en", "length": "2-4", "format": "wordtag", "tagset": "penn"}
    assert set(counts(path, "terms", **options)) == terms
    assert set(counts(path, "chunks", **options)) == chunks
