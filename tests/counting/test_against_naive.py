"""The counts, held against a few lines of plain Python on random corpora."""

import math
import re
from collections import Counter, defaultdict
from itertools import groupby, pairwise, product

import pytest
from corpora import conllu, counts, random_corpora, saved, vertical
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import collex

NOMINAL = ("NOUN", "PROPN")


def stretches(sentence, lengths):
    return [sentence[i : i + n] for n in lengths for i in range(len(sentence) - n + 1)]


def written(tokens):
    return " ".join(token[0] for token in tokens)


def lemmas(tokens):
    return tuple(token[1].lower() for token in tokens)


def phrase_key(tokens):
    inner = [(lemma if upos == "ADJ" else form).lower() for form, lemma, upos, _ in tokens[:-1]]
    return (*inner, tokens[-1][1].lower())


def runs(sentence):
    return [list(run) for member, run in groupby(sentence, lambda t: t[2] in (*NOMINAL, "ADJ")) if member]


def ngrams(sentence):
    found = (each for each in stretches(sentence, (1, 2, 3, 4)) if all(t[2] != "PUNCT" for t in each))
    return [(tuple(written(each).lower().split()), written(each)) for each in found]


def adjn(sentence):
    found = (each for each in stretches(sentence, [2]) if [t[2] for t in each] == ["ADJ", "NOUN"])
    return [(lemmas(each), written(each)) for each in found]


def terms(sentence):
    """In German, an adjective after a noun opens another phrase."""
    found = (
        each
        for run in runs(sentence)
        for each in stretches(run, (1, 2, 3, 4))
        if each[-1][2] in NOMINAL and not any(a[2] in NOMINAL and b[2] == "ADJ" for a, b in pairwise(each))
    )
    return [(phrase_key(each), written(each)) for each in found]


def chunks(sentence):
    found = runs(sentence)
    for run in found:
        while run and run[-1][2] == "ADJ":
            run.pop()
    return [(phrase_key(run), written(run)) for run in found if 1 <= len(run) <= 4]


def triples(sentence):
    found = []
    for i, (_, lemma, upos, _) in enumerate(sentence):
        j = next((j for j in range(i + 1, len(sentence)) if sentence[j][2] not in ("DET", "ADJ")), None)
        if upos == "ADP" and j and sentence[j][2] == "NOUN":
            for verb in (token[1] for token in sentence if token[2] == "VERB"):
                spelling = f"{written(sentence[i : j + 1])} {verb}"
                found.append(((lemma, sentence[j][1].lower(), verb), spelling))
    return found


def clause_triples(sentence):
    clauses = groupby(sentence, lambda token: token[3] in ("$,", "KOUS"))
    return [each for _, clause in clauses for each in triples(list(clause))]


def naive_rows(corpus, find):
    spellings, docs = defaultdict(Counter), defaultdict(set)
    for number, document in enumerate(corpus):
        for key, spelling in (each for sentence in document for each in find(sentence)):
            spellings[key][spelling] += 1
            docs[key].add(number)
    f = {key: each.total() for key, each in spellings.items()}

    def total(key, slots):
        return sum(
            n for other, n in f.items() if len(other) == len(key) and all(other[s] == key[s] for s in slots)
        )

    rows = {}
    for key, own in spellings.items():
        n = len(key)
        longer = [f[other] for other in f if len(other) > n and key in stretches(other, [n])]
        kept = ([s for s in range(n) if mask[s]] for mask in product((0, 1), repeat=n) if not all(mask))
        rows[" ".join(key)] = {
            "form": min(own, key=lambda spelling, own=own: (-own[spelling], spelling)),
            "f": f[key],
            "f1": total(key, range(n - 1)) if n > 1 else None,
            "f2": total(key, [n - 1]) if n > 1 else None,
            "N": total(key, []),
            "docs": len(docs[key]),
            "lpm": pytest.approx(sum(math.log(f[key] / total(key, slots)) for slots in kept), abs=1e-9),
            "c_value": pytest.approx((math.log2(n) or 0.5) * (f[key] - sum(longer) / max(len(longer), 1))),
        }
    return rows


CASES = {
    "ngrams": (ngrams, {"pattern": "ngrams", "length": "1-4", "measures": ["lpm", "c_value"]}),
    "terms": (terms, {"pattern": "terms", "length": "1-4", "measures": ["lpm", "c_value"]}),
    "chunks": (chunks, {"pattern": "chunks", "length": "1-4", "measures": ["lpm", "c_value"]}),
    "adjn": (adjn, {"pattern": "adjn", "pairing": "adjacent", "measures": ["lpm"]}),
    "sentence": (triples, {"pattern": "pnv", "pairing": "sentence", "measures": []}),
    "clause": (clause_triples, {"pattern": "pnv", "pairing": "clause", "measures": []}),
}


@pytest.mark.parametrize("case", CASES)
@settings(max_examples=15)
@given(corpus=random_corpora, min_freq=st.integers(1, 2), block_size=st.sampled_from([600, 10**6]))
def test_rows_equal_the_naive_ones(tmp_path_factory, case, corpus, min_freq, block_size):
    find, options = CASES[case]
    path = saved(tmp_path_factory.mktemp("c"), conllu(corpus, with_phrases=case == "terms"))
    columns = ["form", "f", "f1", "f2", "N", "docs", *options["measures"]]
    options = options | {"measures": ["frequency", *options["measures"]], "block_size": block_size}
    expected = {
        key: tuple(row[name] for name in columns)
        for key, row in naive_rows(corpus, find).items()
        if row["f"] >= min_freq
    }
    assert counts(path, columns=columns, min_freq=min_freq, lang="de", **options) == expected


@settings(max_examples=25)
@given(corpus=random_corpora, left=st.integers(0, 3), right=st.integers(1, 3))
def test_windows(tmp_path_factory, corpus, left, right):
    near, everywhere, punctuation = Counter(), Counter(), ","
    for words in (lemmas(sentence) for document in corpus for sentence in document):
        nodes = [i for i, word in enumerate(words) if word == "haus"]
        for i, word in enumerate(words):
            if i not in nodes:
                everywhere[word] += 1
                near[word] += any(-left <= i - node <= right for node in nodes)
    expected = {
        f"haus {word}": (f, near.total(), everywhere[word], everywhere.total())
        for word, f in near.items()
        if f and word != punctuation
    }
    path = saved(tmp_path_factory.mktemp("c"), conllu(corpus))
    assert counts(path, "window", ["f", "f1", "f2", "N"], node="Haus", span=(left, right)) == expected


ATOMS = {"NOUN": "<NOUN [^>]*>", "ADJ": "<ADJ [^>]*>", '"in"': r"<\w+ in [^>]*>", "[V*]": r"<\w+ \S+ V\w*>"}
expressions = st.recursive(
    st.sampled_from(list(ATOMS)),
    lambda parts: (
        st.builds("({}){}".format, parts, st.sampled_from("?*+"))
        | st.builds("{} {}".format, parts, parts)
        | st.builds("({} | {})".format, parts, parts)
    ),
    max_leaves=5,
)


@given(corpus=random_corpora, expression=expressions)
def test_expressions_match_as_regular_expressions_do(tmp_path_factory, corpus, expression):
    pieces = re.findall(r'"in"|\[V\*\]|\w+|\S', expression)
    regex = re.compile("".join(f"(?:{ATOMS[piece]})" if piece in ATOMS else piece for piece in pieces))
    expected = Counter(
        " ".join(lemmas(each))
        for document in corpus
        for sentence in document
        for each in stretches(sentence, range(1, 6))
        if regex.fullmatch("".join(f"<{upos} {lemma} {tag}>" for _, lemma, upos, tag in each))
    )
    path = saved(tmp_path_factory.mktemp("c"), conllu(corpus))
    assert counts(path, expression, length="1-5") == expected


@settings(max_examples=12)
@given(
    corpus=random_corpora,
    pattern=st.sampled_from(["terms", "pnv", "ngrams", "verb_object"]),
    workers=st.integers(1, 4),
    block_size=st.integers(200, 3000),
    memory=st.sampled_from([1, 20_000, "1GB"]),
)
def test_format_index_workers_blocks_and_budget_change_nothing(
    tmp_path_factory, corpus, pattern, workers, block_size, memory
):
    folder = tmp_path_factory.mktemp("c")
    resources = {"workers": workers, "block_size": block_size, "memory": memory}
    options = {"min_freq": 1, "lang": "de", "examples": 1}
    plain = collex.extract(saved(folder, conllu(corpus)), pattern, **options)
    other = saved(folder, vertical(corpus), "corpus.vrt")
    columns = "word,upos,tag,lemma"
    index = collex.index(other, folder / "index", lang="de", columns=columns, **resources)
    for source in (other, index):
        table = collex.extract(source, pattern, columns=columns, **options, **resources)
        assert_frame_equal(table, plain, check_exact=True)
        assert table.settings["base"] == plain.settings["base"]


@settings(max_examples=15)
@given(
    corpus=random_corpora, pattern=st.sampled_from(["terms", "pnv", "window", "subject_verb", "ADJ* NOUN"])
)
def test_a_concordance_has_f_lines(tmp_path_factory, corpus, pattern):
    path = saved(tmp_path_factory.mktemp("c"), conllu(corpus))
    table = collex.extract(path, pattern, min_freq=1, lang="de", node="in" if pattern == "window" else None)
    for key, f, docs in table.select("candidate", "f", "docs").head(3).rows():
        lines = collex.kwic(path, key, table=table, block_size=900)
        assert (len(lines), lines["document"].n_unique()) == (f, docs)
