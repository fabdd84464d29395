"""The parts of `combined`. Each is a column of its own, and higher is better."""

from __future__ import annotations

import polars as pl
from polars import Expr

from collex.measures.general_language import NEUTRAL_ZIPF
from collex.measures.registry import MEASURES, Measure, formula_of, measure

# Added to counts, so that a rare word's few occurrences prove little.
_NOUN_PRIOR, _VERB_PRIOR = 10, 300


def _log_share(count: Expr, f: Expr) -> Expr:
    """Smoothed, so that two occurrences out of two prove less than twenty out of twenty."""
    return ((count + 0.5) / (f + 1)).log()


@measure(
    "ln √(word classes seen to its left · word classes seen to its right)",
    "A unit turns up in many constructions; a fragment or a stock phrase keeps its neighbours.",
    part=True,
)
def variety(neighbour_classes: Expr) -> Expr:
    bits = neighbour_classes.cast(pl.UInt32)
    left, right = (bits // 2**16).bitwise_count_ones(), (bits % 2**16).bitwise_count_ones()
    return (left * right).log() / 2


@measure(
    "ln((occurrences that no adjective or noun extends + ½) / (f + 1))",
    "A term is often a whole noun phrase.",
    part=True,
)
def wholeness(whole_f: Expr, f: Expr) -> Expr:
    return _log_share(whole_f, f)


@measure(
    "occurrences before punctuation or the end of the sentence / (f + ½)",
    "A term is complete, while words such as number or presence need a complement.",
    part=True,
)
def closure(closing_f: Expr, f: Expr) -> Expr:
    return closing_f / (f + 0.5)


def _specificity(mean_zipf: Expr, length: Expr) -> Expr:
    return (NEUTRAL_ZIPF - mean_zipf) * pl.when(length == 1).then(2).otherwise(1)


def _specificity_by_length(mean_zipf_by_length: Expr, length: Expr) -> Expr:
    return _specificity(mean_zipf_by_length, length)


MEASURES["specificity"] = Measure(
    "specificity",
    f"{NEUTRAL_ZIPF:g} − the mean Zipf frequency of its words in general language; doubled for a single word",
    "Terms use words that general language does not, and a single word has little else to show.",
    (formula_of(_specificity_by_length), formula_of(_specificity)),
    part=True,
)


@measure(
    "specificity where that is below 0, else 0",
    "Function words are frequent and go with anything. Beyond them, rarer is no better.",
    part=True,
)
def content(specificity: Expr) -> Expr:
    return specificity.clip(upper_bound=0)


@measure(
    "the mean, over its first and last word, of ln((occurrences + 1) / (candidates + 1)) "
    "with that word in that place; 0 for a single word",
    "Words that form units repeat their partners; words such as new or other take any.",
    part=True,
)
def recurrence(first_word_f: Expr, first_word_types: Expr, f2: Expr, last_word_types: Expr) -> Expr:
    first, last = (first_word_f + 1) / (first_word_types + 1), (f2 + 1) / (last_word_types + 1)
    return ((first * last).log() / 2).fill_null(0)


@measure(
    "1 if an abbreviation with its first letter ever follows it in brackets, else 0",
    "Authors abbreviate the concepts that they need again.",
    part=True,
)
def abbreviated(abbreviated_f: Expr) -> Expr:
    return (abbreviated_f > 0).cast(pl.Float64)


@measure(
    "1 if the text defines it, else 0",
    "Its author has said that it is a term.",
    part=True,
)
def defined(defined_f: Expr) -> Expr:
    return (defined_f > 0).cast(pl.Float64)


@measure(
    "the share of its occurrences that are no name",
    "Names are rare and fixed, but no terms.",
    part=True,
)
def common_noun(name_f: Expr, f: Expr) -> Expr:
    return 1 - name_f / f


@measure(
    "− the share of its occurrences with a name, acronym or capital that is tagged as a proper noun; "
    "doubled for a single word",
    "Such words are rare in general language without being a concept of the field.",
    part=True,
)
def lower_case(with_name_f: Expr, f: Expr, length: Expr) -> Expr:
    return -with_name_f / f * pl.when(length == 1).then(2).otherwise(1)


@measure(
    "1 − the share of its occurrences that open or end with a verb or participle; "
    "one that opens with an adjective counts half",
    "Most terms are made of nouns. An adjective or participle often only describes.",
    part=True,
)
def nouniness(adjectival_f: Expr, verbal_f: Expr, f: Expr) -> Expr:
    return 1 - (adjectival_f / 2 + verbal_f) / f


@measure(
    "ln of how many times commoner its least topical word is in the corpus than in general language; "
    "tripled for a single word",
    "Each word of a term belongs to the subject, and a rare compound shows that by its parts.",
    part=True,
)
def topicality(least_topic_ratio: Expr, length: Expr) -> Expr:
    return least_topic_ratio.log() * pl.when(length == 1).then(3).otherwise(1)


@measure(
    "the mean, over its words, of how far their Zipf frequency is below 3; at most 1.5",
    "It tells apart the rare words, which are all alike to specificity.",
    part=True,
)
def obscurity(mean_rare_zipf: Expr) -> Expr:
    return 3 - mean_rare_zipf


@measure(
    "the share of its words' uses that follow another within 100 words",
    "A text stays with a concept for a while. General words are scattered.",
    part=True,
)
def burstiness(repeated: Expr) -> Expr:
    return repeated


@measure(
    "the share of its words' uses in which they modify a noun, directly or after a link such as of",
    "The words of a field name kinds of other things.",
    part=True,
)
def classifying(modifying: Expr) -> Expr:
    return modifying


@measure(
    "the share of its words' uses beside a conjunction such as and",
    "Concepts are listed with their like.",
    part=True,
)
def coordination(coordinated: Expr) -> Expr:
    return coordinated


@measure(
    "− the share of its words' uses before a number, or a link such as of",
    "Words such as kind, lack or section say nothing without their complement.",
    part=True,
)
def sufficiency(complemented: Expr) -> Expr:
    return -complemented


@measure("ln √(f · docs)", "A collocation recurs, and not in one document alone.", part=True)
def spread(f: Expr, docs: Expr) -> Expr:
    return (f * docs).log() / 2


@measure(
    "ln((occurrences with the commonest supplement + ½) / (f + 1))",
    "A collocation resists added words. This is LSM's MOD.",
    part=True,
)
def fixedness(commonest_supplement_f: Expr, f: Expr) -> Expr:
    return _log_share(commonest_supplement_f, f)


@measure(
    "ln((occurrences with nothing between preposition and noun + ½) / (f + 1)); "
    "one with only a determiner counts half",
    "A noun inside a predicate refers to nothing: it takes no adjective, and loses or fuses its article.",
    part=True,
)
def bareness(bare_f: Expr, unmodified_f: Expr, f: Expr) -> Expr:
    return _log_share((bare_f + unmodified_f) / 2, f)


@measure(
    "ln((occurrences in which the phrase stands beside its verb + ½) / (f + 1)); "
    "one in which it closes the clause counts half",
    "Part of a predicate has a fixed place; an adverbial moves.",
    part=True,
)
def adjacency(beside_verb_f: Expr, last_in_clause_f: Expr, f: Expr) -> Expr:
    return _log_share(beside_verb_f + last_in_clause_f / 2, f)


@measure(
    f"ln(f / (occurrences of all triples with its noun + {_NOUN_PRIOR}))",
    "The noun chooses its preposition and its verb.",
    part=True,
)
def noun_binding(f: Expr, second_word_f: Expr) -> Expr:
    return (f / (second_word_f + _NOUN_PRIOR)).log()


@measure(
    f"ln((occurrences + {_VERB_PRIOR}) / (triples + {_VERB_PRIOR})) with its verb",
    "Support verbs repeat their phrases; other verbs take any.",
    part=True,
)
def verb_recurrence(f2: Expr, last_word_types: Expr) -> Expr:
    return ((f2 + _VERB_PRIOR) / (last_word_types + _VERB_PRIOR)).log()


@measure(
    "ln(f / min(f1, f2)); 0 for a single word",
    "In a collocation one word chooses the other, which may well be common.",
    part=True,
)
def binding(f: Expr, f1: Expr, f2: Expr) -> Expr:
    return (f / pl.min_horizontal(f1, f2)).log().fill_null(0)


@measure(
    "ln(f / √(occurrences with its first word · f2)); 0 for a single word",
    "The words at its two ends occur together more than apart.",
    part=True,
)
def cohesion(f: Expr, first_word_f: Expr, f2: Expr) -> Expr:
    return (f / (first_word_f * f2).sqrt()).log().fill_null(0)


@measure(
    f"ln(f / (f1 + {_NOUN_PRIOR})) − ⅓ ln(f2 / N)",
    "A word that governs a preposition has it in many of its phrases, and in more than other words do.",
    part=True,
)
def preference(f: Expr, f1: Expr, f2: Expr, N: Expr) -> Expr:
    return (f / (f1 + _NOUN_PRIOR)).log() - (f2 / N).log() / 3
