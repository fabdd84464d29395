"""Tags and lemmas from HanTa's models (Wartena 2019), each word analysed once."""

from __future__ import annotations

from functools import cache, lru_cache

from collex.corpus.raw.languages import language

Analysis = tuple[str, str, str]  # lemma, UPOS, the model's own tag


class Hanta:
    def __init__(self, code: str) -> None:
        from HanTa.HanoverTagger import HanoverTagger

        self.lang = language(code)
        self.model = HanoverTagger(self.lang.model)
        self.model._tag_word = lru_cache(2**18)(self.model._tag_word)
        self.analysis = lru_cache(2**18)(self._analysis)

    def tag(self, forms: list[str]) -> list[Analysis]:
        tags = [
            t
            for i in range(0, len(forms), 500)
            for t in self.model.tag_sent([f[-40:] for f in forms[i : i + 500]], taglevel=0)
        ]
        return [self.analysis(form, tag) for form, tag in zip(forms, tags, strict=True)]

    def _analysis(self, form: str, tag: str) -> Analysis:
        lemma = self.model.analyze(form, tag)[0] if len(form) < 40 else form
        if self.lang.code == "de" and tag[0] != "$":
            tag = tag.replace("(", "").replace(")", "")
        return lemma, self.lang.word_class(tag), tag


@cache
def hanta(code: str) -> Hanta:
    return Hanta(code)
