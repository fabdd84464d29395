"""A term's f, its lines, its findings and its match with a gold list agree with what a generator wrote."""

from collections import Counter

import polars as pl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import collex
from collex.labels.gold import gold_labels

# Each term has its spellings, each in the singular and the plural. Neighbours look alike but are other terms.
TERMS = {
    "en": [
        ["boot loader/boot loaders", "boot-loader/boot-loaders", "bootloader/bootloaders"],
        ["car battery/car batteries", "car-battery/car-batteries"],
        ["email/emails", "e-mail/e-mails"],
        ["colour map/colour maps", "color map/color maps", "colour-map/colour-maps"],
        ["wind turbine blade/wind turbine blades", "wind-turbine blade/wind-turbine blades"],
        ["green house/green houses"],
        ["greenhouse/greenhouses"],
        ["train/trains"],
        ["training/trainings"],
    ],
    "de": [
        ["Dateisystem/Dateisysteme", "Datei-System/Datei-Systeme"],
        ["Fotografie/Fotografien", "Photographie/Photographien"],
        ["Wärmepumpe/Wärmepumpen", "Wärme-Pumpe/Wärme-Pumpen"],
        ["neue Leitung/neuen Leitungen"],
    ],
    "nl": [
        ["windturbine/windturbines", "wind-turbine/wind-turbines"],
        ["waterleiding/waterleidingen", "water-leiding/water-leidingen"],
        ["hoge school/hoge scholen"],
        ["hogeschool/hogescholen"],
    ],
}
FRAMES = {
    "en": ("We saw the {} in it.", "We saw these {} in it."),
    "de": ("Wir sehen diese {} nicht.", "Wir sehen alle {} nicht."),
    "nl": ("Wij zien de {} niet.", "Wij zien alle {} niet."),
}
TBX = '<martif type="TBX"><text><body>{}</body></text></martif>'
ENTRY = """<termEntry><langSet xml:lang="{}"><tig><term>{}</term>
<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig></langSet></termEntry>"""


@st.composite
def uses(draw, lang):
    """Some uses of terms, each as the term's number, the spelling's, and 1 for a plural."""
    every = [
        (term, spelling, plural)
        for term, spellings in enumerate(TERMS[lang])
        for spelling in range(len(spellings))
        for plural in (0, 1)
    ]
    return draw(st.lists(st.sampled_from(every), min_size=6, max_size=20))


@pytest.mark.parametrize("lang", TERMS)
@settings(max_examples=4, phases=[Phase.generate])
@given(data=st.data())
def test_all_parts_count_a_term_alike(tmp_path_factory, lang, data):
    def written(term, spelling, plural):
        return TERMS[lang][term][spelling].split("/")[plural]

    def any_spelling(term):
        return written(term, data.draw(st.integers(0, len(TERMS[lang][term]) - 1)), data.draw(st.booleans()))

    used = data.draw(uses(lang))
    counts = Counter(term for term, _, _ in used)
    path = tmp_path_factory.mktemp("spellings") / "a.txt"
    path.write_text("\n\n".join(FRAMES[lang][use[2]].format(written(*use)) for use in used), "utf-8")
    index = collex.index(path, path.with_name("index"), lang=lang)
    table = collex.extract(index, min_freq=1)

    listed = [written(term, 0, 0) for term in range(len(TERMS[lang]))]
    forbidden = path.with_name("forbidden.tbx")
    forbidden.write_text(TBX.format("".join(ENTRY.format(lang, term) for term in listed)), "utf-8")
    findings = collex.check(index, forbidden).filter(finding="forbidden")
    assert dict(findings.group_by("term").agg(pl.sum("f")).rows()) == {
        listed[term]: f for term, f in counts.items()
    }

    entries = {term: any_spelling(term) for term in range(len(listed))}
    gold = gold_labels(table, list(entries.values()))
    assert gold.unmatched == [entry for term, entry in entries.items() if term not in counts]
    assert sorted(table.filter(gold.labels)["f"]) == sorted(counts.values())

    for term in data.draw(st.permutations(sorted(counts)))[:3]:
        expected = [written(*use) for use in used if use[0] == term]
        assert collex.kwic(index, any_spelling(term))["match"].to_list() == expected
        assert collex.kwic(index, any_spelling(term), table=table)["match"].to_list() == expected
