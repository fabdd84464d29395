"""A fast decoder for HanTa's hidden Markov models (Wartena 2019).

It gives HanTa's own tags, as a test checks, but weighs each word once and visits only the tags that
the word can have. HanTa's decoder also fails on a very long sentence, and is slow on a very long word.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

Options = tuple[tuple[int, float], ...]  # the tags that a word can have, with log weights
State = tuple[int, int]  # the last two tags

_START, _END = (0, 1), 2
_LONGEST_WORD = 32  # the end of a longer one decides
_SPREAD = 5  # a guessed tag that is this much less likely than the best is dropped


class Model:
    def __init__(self, file: str) -> None:
        from HanTa.HanoverTagger import HanoverTagger

        self._hanta = hanta = HanoverTagger(file)
        self.names: dict[int, str] = {tag: hanta.int2tag[tag] for tag in hanta.LP_wtag}
        self._morpheme_tags: dict[str, dict[int, float]] = defaultdict(dict)
        for tag, morphemes in hanta.LP_m_t.items():
            for morpheme, weight in morphemes.items():
                self._morpheme_tags[morpheme][tag] = weight
        self._open_tags = [tag for tag in hanta.LP_hapax_t if tag in hanta.LP_s_t]
        self._guesses = lru_cache(2**16)(self._guess)
        self._word_weights = lru_cache(2**17)(self._weigh_word)

    def knows(self, word: str) -> bool:
        return word.lower() in self._hanta.cache

    def lemma(self, word: str, tag: int) -> str:
        return str(self._hanta.analyze(word, self.names[tag])[0]) if len(word) <= _LONGEST_WORD else word

    def options(self, word: str, *, cased: bool) -> Options:
        """Without `cased`, a capital says nothing, as at the start of a sentence."""
        hanta, lower = self._hanta, word.lower()[-_LONGEST_WORD:]
        weights = hanta.cache.get(lower) or self._word_weights(lower)
        options = [
            (tag, weight + (hanta.LP_case_t[tag][word[0].isupper()] if cased else 0) - hanta.LP_wtag[tag])
            for tag, weight in weights
        ]
        options.sort(key=lambda option: -option[1])
        if options and lower not in hanta.cache:
            options = [option for option in options if option[1] >= options[0][1] - _SPREAD]
        return tuple(option for option in options if option[1] > -math.inf)

    def best_tags(self, words: Sequence[Options]) -> list[int]:
        """Viterbi's algorithm with a beam."""
        transitions = self._hanta.LP_trans_word
        row: dict[State, float] = {_START: 0.0}
        pointers: list[dict[State, State]] = []
        for options in words:
            previous, row, back = _beam(row, 5), {}, {}
            for state, score in previous:
                following = transitions[state]
                for tag, weight in options:
                    new, total = (state[1], tag), score + following.get(tag, -100) + weight
                    if new not in row or total > row[new]:
                        row[new], back[new] = total, state
            pointers.append(back)
        state = max(row, key=lambda last: row[last] + transitions[last].get(_END, -100))
        tags = []
        for back in reversed(pointers):
            tags.append(state[1])
            state = back[state]
        return tags[::-1]

    def _weigh_word(self, word: str) -> list[tuple[int, float]]:
        """Each tag's weight, from the best ways to cut the word into morphemes."""
        hanta, size = self._hanta, len(word)
        rows: list[dict[State, float]] = [{_START: 0.0}, *({} for _ in word)]
        for start in range(size):
            entries: dict[int, dict[State, float]] = defaultdict(dict)
            for state, score in _beam(rows[start], 3):
                for tag, weight in hanta.LP_trans_nonfinal.get(state, ()):
                    _raise(entries[tag], (state[1], tag), score + weight)
            guessed = [(index, tag) for index, tag in enumerate(self._open_tags) if tag in entries]
            for end in range(start + 1, size + 1 if entries else 0):
                piece, row = word[start:end], rows[end]
                known = self._morpheme_tags.get(piece, {})
                found = [item for item in known.items() if item[0] in entries]
                if guessed and (size < 4 or end - start > 2):
                    guesses, whole = self._guesses(piece[-4:], min(end - start, 24)), 4.6 * (piece == word)
                    found += [(tag, guesses[index] - whole) for index, tag in guessed if tag not in known]
                for tag, weight in found:
                    for state, score in entries[tag].items():
                        if score + weight > row.get(state, -1e6):
                            row[state] = score + weight
        ends: dict[State, float] = {}
        for state, score in rows[size].items():
            for tag, weight in hanta.LP_trans_final.get(state, ()):
                _raise(ends, (state[1], -tag), score + weight)
        totals: dict[int, float] = {}
        for (_, tag), score in ends.items():
            totals[tag] = float(np.logaddexp(totals[tag], score)) if tag in totals else score
        return list(totals.items())

    def _guess(self, ending: str, size: int) -> list[float]:
        """For each open class, the weight of an unseen morpheme of this ending and size."""
        hanta = self._hanta
        endings = [ending[-length:] for length in (4, 3, 2, 1) if length < size] + [""]
        return [
            hanta.Int_t
            + hanta.LP_hapax_t[tag]
            + hanta.LP_len_t[tag][size]
            + next(hanta.LP_s_t[tag][end] for end in endings if end in hanta.LP_s_t[tag])
            for tag in self._open_tags
        ]


def _beam(row: dict[State, float], width: int) -> list[tuple[State, float]]:
    if len(row) <= width:
        return list(row.items())
    least = sorted(row.values())[-width - 1] - 1
    return [item for item in row.items() if item[1] >= least]


def _raise(row: dict[State, float], state: State, score: float) -> None:
    if score > row.get(state, -math.inf):
        row[state] = score
