"""What a language needs that cannot be data. Its folder's `rules.py` has a subclass of `Rules`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from importlib.util import module_from_spec, spec_from_file_location

import regex

from collex.core.errors import CollexError
from collex.languages.definition import Language
from collex.languages.dictionary import Dictionary

_SHORTEST_LAST_PART = 4  # of a compound, or its end may be a word by chance
PLURAL = "Plur"  # in place of a gender
# For a lemma in lower case, how often a corpus shows it to have each gender.
GenderVotes = Callable[[str], Mapping[str, int]]


class Rules:
    """The defaults, which serve any language that simplemma has. A subclass overrides what it needs."""

    def __init__(self, language: Language) -> None:
        self.language, self.dictionary = language, Dictionary(language)

    def lemma(self, word: str, upos: str, role: str) -> str:
        """The lemma of a word, or "" to leave the word as it is.

        Args:
            word: In lower case, and of letters and apostrophes. Of a word with hyphens, the last part.
            upos: A class that inflects.
            role: What the tagset adds to the class, such as "plural". It is "" if the file has only UPOS.
        """
        return word if role == "singular" else self.dictionary.guess(word)

    def checked_lemma(self, form: str, upos: str, given: str) -> str:
        """The lemma that a pipeline has `given`, or a better one for a noun. Pipelines guess from endings."""
        word, dictionary = self.language.casing.lower(form), self.dictionary
        if form[1:] != word[1:] or not regex.fullmatch(r"[\p{L}·-]+", word):  # USB:n, iPhone, x86
            return form.partition(":")[0] or form
        if upos not in ("NOUN", "PROPN"):
            is_made_up = upos in ("ADJ", "VERB", "AUX") and given not in dictionary
            return (
                (dictionary.entry(word) or self._unlisted_lemma(word, given)) if is_made_up else given or form
            )
        if sure := _replaced_ends(word, self.language.word_forms.noun_lemmas):
            return sure[0]
        listed, given = dictionary.entry(word), self.language.casing.lower(given)
        if self.is_infinitive(given) and given != word:
            given = ""
        if dictionary.is_headword(given) and (given[:2] == word[:2] or not listed):
            return given
        if listed and not (self.is_infinitive(listed) and listed != word):
            return listed
        start, last = dictionary.split(word)
        entry = dictionary.entry(last) if len(last) > _SHORTEST_LAST_PART else ""
        if (
            entry[:-2]
            and last.startswith(entry[:-2])
            and entry[:3] == last[:3]
            and not self.is_infinitive(entry)
        ):
            return start + entry
        guess = given or dictionary.guess(word)
        return word if self.is_infinitive(guess) else guess

    def _unlisted_lemma(self, word: str, given: str) -> str:
        """The lemma of a word that the dictionary lacks. One that only cuts a last *e* is no word."""
        return word if word[:-1] == given and word[-1] == "e" else given or self.dictionary.guess(word)

    def is_infinitive(self, word: str) -> bool:
        """Whether a word ends as infinitives do."""
        ending = self.language.word_forms.infinitive
        return bool(ending) and _at_end(ending).search(word) is not None

    def is_verb_form(self, word: str) -> bool:
        """Whether the dictionary lists a word as a form of a verb, and no ending shows it to be a noun."""
        entry = self.dictionary.entry(word)
        is_noun = _replaced_ends(word, self.language.word_forms.noun_lemmas)
        return self.is_infinitive(entry) and not is_noun and not word.startswith(entry + "s")

    def is_only_verb(self, word: str) -> bool:
        """Whether it has an ending that only verbs have, and the dictionary agrees."""
        ending = self.language.word_forms.verb_ending
        return bool(ending and _at_end(ending).search(word)) and self.is_verb_form(word)

    def cited(self, lemma: str) -> str:
        """A noun's lemma as a dictionary prints it, in the same capitals."""
        return lemma

    def parted(self, verb: str) -> tuple[str, str]:
        """A finite verb without its separable particle, and the particle or "": *abläuft* is *läuft ab*."""
        for particle in sorted(self.language.quoting.particles, key=len, reverse=True):
            if (
                verb.startswith(particle)
                and (lemma := self.dictionary.entry(rest := verb[len(particle) :]))
                and self.dictionary.entry(verb) in ("", particle + lemma)
            ):
                return rest, particle
        return verb, ""

    def participle_stem(self, word: str) -> str:
        """A participle in the masculine singular. Any other word stays."""
        return next(iter(_replaced_ends(word, self.language.headwords.participle_stems)), word)

    def before_genitive(self, lemma: str) -> str:
        """A noun as a dictionary prints it before its genitive."""
        return next(iter(_replaced_ends(lemma, self.language.headwords.before_genitive)), lemma)

    def plain_spelling(self, word: str) -> str:
        """The same text for a word's variants in spelling, such as *colour* and *color*."""
        traits = self.language.word_forms
        if self._any_variant.search(word) and word not in traits.no_variants:
            for spelling, other in traits.spelling_variants.items():
                word = regex.sub(spelling, other, word)
        return word

    @cached_property
    def _any_variant(self) -> regex.Pattern[str]:
        return regex.compile("|".join(self.language.word_forms.spelling_variants) or "(?!)")

    def is_known(self, word: str) -> bool:
        """Whether a word in lower case is one of the language's, or a compound that ends in one."""
        as_noun = self.language.casing.as_noun
        return word in self.dictionary or as_noun(self.dictionary.split(word, as_noun)[1]) in self.dictionary

    def gender(self, lemma: str, votes: GenderVotes) -> str:
        """The gender of a noun in lower case, by its ending and the corpus. "" if nothing shows it."""
        traits, shown = self.language.headwords, votes(lemma)
        commonest = max(sorted(shown), key=shown.__getitem__, default="")
        return by_ending(lemma, traits.sure_genders) or commonest or by_ending(lemma, traits.likely_genders)

    def agreeing(self, form: str, lemma: str, gender: str) -> str:
        """An adjective as it stands beside the headword of a noun of this gender. All is in lower case."""
        traits = self.language.headwords
        endings = traits.adjective_endings.get(gender)
        endings = endings or (traits.adjective_endings.get("Any") if gender != PLURAL else None)
        if not endings or (traits.unchanging and _at_end(traits.unchanging).search(form)):
            return form
        if traits.stem_is_lemma:
            stem = next(iter(_replaced_ends(form, traits.participle_stems)), lemma)
        elif traits.adjective_inflection:
            if (stem := _at_end(f"(?<=..)(?:{traits.adjective_inflection})").sub("", form)) == form:
                return form
        elif form == lemma and self.dictionary.is_headword(form):
            return form
        else:
            stem = form
        options = _replaced_ends(stem, endings) or [stem]
        return next((option for option in options if option in self.dictionary), options[0])


@cache
def _at_end(ending: str) -> regex.Pattern[str]:
    return regex.compile(f"(?:{ending})$")  # regex's own cache takes longer than the search


def by_ending(word: str, endings: Mapping[str, str]) -> str:
    """The first key whose regular expression matches the end of the word, or ""."""
    return next((key for key, ending in endings.items() if _at_end(ending).search(word)), "")


def _replaced_ends(word: str, replacements: Mapping[str, str]) -> list[str]:
    results = (_at_end(end).subn(new, word, count=1) for end, new in replacements.items())
    return [result for result, count in results if count]


@cache
def rules_of(language: Language) -> Rules:
    """The language's own rules, or else the defaults."""
    if language.folder is None or not (path := language.folder / "rules.py").is_file():
        return Rules(language)
    spec = spec_from_file_location(f"{__package__}.{language}.rules", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    own = [each for each in vars(module).values() if isinstance(each, type) and Rules in each.__mro__[1:]]
    if not own:
        raise CollexError("{path} defines no subclass of collex.languages.rules.Rules.", path=path)
    rules: Rules = own[-1](language)
    return rules
