"""Terms stay whole, their variants are together, and each has the form that a dictionary prints."""

import polars as pl
import pytest
from corpora import conllu, counts, saved, universal

import collex
from collex.core import limits


def terms(text, lang="en", **options):
    return collex.extract(collex.Texts(text), lang=lang, **{"min_freq": 1, **options})


def by_headword(table, column="f"):
    assert table["headword"].is_unique().all()
    return dict(table.select("headword", column).iter_rows())


def treebank(folder, text):
    """Lines of form/UPOS/lemma/features, of which the last two are optional. ~ stands for no space after."""
    lines = []
    for sentence in text.strip().splitlines():
        for number, item in enumerate(sentence.split(), 1):
            form, upos, *rest = item.removesuffix("~").replace("//", "\0/").split("/")
            form = form.replace("\0", "/")
            lemma, features = [*rest, "", ""][:2]
            glued = "SpaceAfter=No" if item.endswith("~") else "_"
            cells = [number, form, lemma or form, upos, "_", features or "_", "_", "_", "_", glued]
            lines.append("\t".join(map(str, cells)))
        lines.append("")
    return saved(folder, "\n".join(lines) + "\n")


ACRONYMS = """Many patients with AIDS need care. The shop sells new hearing aids. We gave first aid to him.
The server has more RAM than before. A ram stood in the field. The RAM is cheap.
We use a CAT tool at work. The cat sleeps."""


def test_an_acronym_is_a_word_of_its_own():
    found = by_headword(terms(ACRONYMS))
    wanted = {"AIDS": 1, "aid": 2, "hearing aid": 1, "RAM": 2, "ram": 1, "CAT tool": 1, "CAT": 1, "cat": 1}
    assert {word: found.get(word) for word in wanted} == wanted


def test_in_a_line_of_capitals_the_neighbours_decide():
    found = by_headword(
        terms(ACRONYMS + "\n\nTHE BEST HEARING AIDS\n\nTHE NEW CAT TOOL\n\nKeep the HEAT PUMP dry.")
    )
    assert (found["hearing aid"], found["AIDS"], found["CAT tool"], found["heat pump"]) == (2, 1, 2, 1)


def test_lists_labels_and_lines_tell_an_acronym_from_its_homograph(tmp_path):
    table = terms(ACRONYMS)
    left = set(terms(ACRONYMS, known=["RAM", "AIDS", "cat"])["headword"])
    assert left & {"RAM", "ram", "AIDS", "aid", "CAT", "cat"} == {"ram", "aid", "CAT"}
    lines = {word: collex.kwic(collex.Texts(ACRONYMS), word, table=table) for word in ("RAM", "ram")}
    assert [each["match"].to_list() for each in lines.values()] == [["RAM", "RAM"], ["ram"]]
    for accepted, rejected in (("RAM", "ram"), ("ram", "RAM")):
        label = pl.col("candidate").replace_strict({accepted: True, rejected: False}, default=None)
        sheet, store = tmp_path / f"{accepted.islower()}.csv", tmp_path / f"{accepted.islower()}.db"
        table.with_columns(label=label).write_csv(sheet)
        collex.add_labels(store, sheet)
        for labels in (sheet, store):
            assert collex.export(table, labels).select("term", "f").rows() == [
                (accepted, len(lines[accepted]))
            ]


WHOLE = [
    *("C# compiler", ".NET runtime", "TCP/IP stack", "I/O error", "C++ library", "type 2 diabetes"),
    *("type 2 connector", "hepatitis A virus", "Parkinson's disease", "vitamin C"),
]


@pytest.mark.parametrize("model", [None, "en_core_web_sm"])
def test_symbols_numbers_and_possessives_stay_in_their_term(model, spacy_model):
    text = " ".join(f"We read about the {term} in a book." for term in WHOLE)
    found = set(terms(text, model=model and spacy_model(model))["headword"])
    assert set(WHOLE) <= found
    assert not found & {"C compiler", "NET runtime", "IP stack", "O error", "type 2", "2 diabetes", "C"}


def test_a_number_that_counts_is_no_part_of_a_term():
    text = "They gave the patient 2 tablets. " + " ".join(f"See page {n} note here." for n in range(1, 8))
    assert [each for each in terms(text)["headword"] if any(map(str.isdigit, each))] == []


def test_a_plural_that_is_the_term_stays_plural():
    text = (
        "The contact lens fits. Contact lenses are soft. The goods passed through customs. "
        "It is a public good and an old custom. They defend human rights. He sells heat pumps."
    )
    found = by_headword(terms(text))
    wanted = {
        "contact lens": 2,
        "goods": 1,
        "good": 1,
        "customs": 1,
        "custom": 1,
        "human rights": 1,
        "heat pump": 1,
    }
    assert {word: found.get(word) for word in wanted} == wanted


def test_a_taggers_wrong_lemma_makes_no_second_row(tmp_path):
    text = "contact/NOUN lens/NOUN\n" * 2 + "contact/NOUN lenses/NOUN/lense"
    assert counts(treebank(tmp_path, text), "terms", lang="en", length=2) == {"contact lens": 3}


@pytest.mark.parametrize(
    ("lang", "spellings"),
    [
        ("en", ["filesystem", "filesystem", "file system", "file-system"]),
        ("en", ["file system", "file system", "filesystem"]),
        ("en", ["email", "email", "e-mail"]),
        ("en", ["e-mail", "e-mail", "email"]),
        ("en", ["colour", "colour", "color"]),
        ("en", ["optimization", "optimization", "optimisation"]),
        ("de", ["Straße", "Straße", "STRASSE"]),
        ("de", ["Dateisystem", "Dateisystem", "Datei-System"]),
    ],
)
def test_variants_are_one_row_with_the_commonest_as_its_headword(lang, spellings):
    frame = {"en": "We like the {} here.", "de": "Wir sehen hier die {} nicht."}[lang]
    text = " ".join(map(frame.format, spellings))
    table = terms(text, lang)
    [row] = table.filter(pl.col("variants").str.contains(spellings[-1], literal=True)).rows(named=True)
    assert (row["headword"], row["f"]) == (spellings[0], len(spellings))
    for spelling in set(spellings):
        assert collex.kwic(collex.Texts(text), spelling, table=table)["match"].to_list() == spellings


def test_words_that_only_look_like_variants_stay_apart():
    english = by_headword(
        terms("The green house has a greenhouse. The tour passed a tor. The flour hit the flor.")
    )
    assert {"green house", "greenhouse", "tour", "tor", "flour", "flor"} <= english.keys()
    assert {"Masse", "Maß"} <= by_headword(terms("Die Masse ist groß. Die Maße sind klein.", "de")).keys()


def test_an_abbreviation_is_counted_judged_and_exported_with_its_long_form(tmp_path):
    text = (
        "The tumor necrosis factor (TNF) was high. Then TNF fell. "
        "The CPU (central processing unit) is hot. Both CPUs are new."
    )
    table = terms(text)
    rows = table.filter(pl.col("abbreviation").is_not_null()).select("headword", "abbreviation", "f").rows()
    assert sorted(rows) == [("central processing unit", "CPU", 3), ("tumor necrosis factor", "TNF", 3)]
    assert "TNF" not in table["headword"]
    assert len(collex.kwic(collex.Texts(text), "TNF", table=table)) == 3
    assert collex.export(table, {"TNF": True}).select("term", "stands_for").rows() == [
        ("TNF", "tumor necrosis factor")
    ]
    collex.export(table, {"tumor necrosis factor": True}, tmp_path / "g.tbx")
    written = (tmp_path / "g.tbx").read_text("utf-8")
    assert written.count("<termEntry") == 1
    assert '<termNote type="termType">abbreviation</termNote>' in written and "<term>TNF</term>" in written


def test_an_abbreviation_with_two_meanings_keeps_its_row():
    table = terms("A heat pump (HP) ran. The high pressure (HP) fell. The HP failed.")
    assert by_headword(table)["HP"] == 3
    assert by_headword(table, "stands_for")["HP"] == "heat pump"


def test_capitals_and_gender_marks_keep_a_german_noun():
    found = by_headword(
        terms("DAS VENTIL NICHT BEI LAUFENDER PUMPE ÖFFNEN.\n\nWir danken den Mitarbeiter_innen.", "de")
    )
    assert {"Ventil", "Pumpe", "laufende Pumpe"} <= found.keys()
    assert any(each.startswith("Mitarbeiter_in") for each in found)


@pytest.mark.parametrize(
    ("lang", "text", "headword"),
    [
        (
            "de",
            "Wir prüfen den hydraulischen Antrieb. Öl fließt zum hydraulischen Antrieb.",
            "hydraulischer Antrieb",
        ),
        ("de", "Mit dem neuen Sicherheitsventil geht es.", "neues Sicherheitsventil"),
        ("de", "Er sucht mit regulären Ausdrücken.", "regulärer Ausdruck"),
        ("de", "Das gilt bei hohen Temperaturen.", "hohe Temperatur"),
        ("de", "Er arbeitet mit personenbezogenen Daten.", "personenbezogene Daten"),
        (
            "de",
            "Das gilt für die Verarbeitungen personenbezogener Daten.",
            "Verarbeitung personenbezogener Daten",
        ),
        ("nl", "Het elektrische vermogen is groot.", "elektrisch vermogen"),
        ("nl", "Wij bouwen kleine windturbines.", "kleine windturbine"),
        ("en", "They avoid conflicts of interest.", "conflict of interest"),
        ("en", "Heat Pump Basics\n\nHeat pumps are good.", "heat pump"),
        ("en", "He left the United Nations.", "United Nations"),
    ],
)
def test_a_headword_is_built_where_the_text_lacks_it_and_finds_its_row(lang, text, headword):
    table = terms(text, lang)
    assert headword in table["headword"]
    assert headword not in terms(text, lang, known=[headword])["headword"]
    for options in ({"table": table}, {"pattern": "terms", "lang": lang}, {"lang": lang}):
        assert len(collex.kwic(collex.Texts(text), headword, **options)) == by_headword(table)[headword]
    assert collex.export(table, {headword: True})["term"].to_list() == [headword]


GEN, NOM = "Case=Gen|Number=", "Case=Nom|Number="


@pytest.mark.parametrize(
    ("lang", "text", "wanted", "unwanted"),
    [
        ("fr", "les/DET gaz/NOUN à/ADP effet/NOUN de/ADP serre/NOUN", {"gaz à effet de serre"}, {"gaz à"}),
        ("fr", "qualité/NOUN de/ADP l'/DET/le~ air/NOUN", {"qualité de l'air"}, {"l'air"}),
        ("fr", "réseaux/NOUN/réseau locaux/ADJ/local", {"réseau local"}, {"locaux"}),
        ("fr", "bases/NOUN/base de/ADP données/NOUN/donnée", {"base de données", "données"}, set()),
        ("fr", "énergies/NOUN/énergie éoliennes/ADJ/éolien", {"énergie éolienne"}, set()),
        ("es", "redes/NOUN/red locales/ADJ/local", {"red local"}, set()),
        ("it", "espressioni/NOUN/espressione regolari/ADJ/regolare", {"espressione regolare"}, set()),
        ("pt", "ligações/NOUN/ligação simbólicas/ADJ/simbólico", {"ligação simbólica"}, set()),
        ("ca", "taules/NOUN/taula dinàmiques/ADJ/dinàmic", {"taula dinàmica"}, set()),
        (
            "ro",
            f"configurării/NOUN/configurare rețelei/NOUN/rețea/{GEN}Sing",
            {"configurarea rețelei"},
            set(),
        ),
        ("pl", "arkuszu/NOUN/arkusz kalkulacyjnym/ADJ/kalkulacyjny", {"arkusz kalkulacyjny"}, set()),
        ("pl", "karty/NOUN/karta sieciowej/ADJ/sieciowy", {"karta sieciowa"}, set()),
        (
            "pl",
            f"zakresów/NOUN/zakres/{GEN}Plur komórek/NOUN/komórka/{GEN}Plur autorowi/NOUN/autor/Case=Dat",
            {"zakres komórek", "komórka", "autor"},
            {"komórka autorowi"},
        ),
        ("ru", "локальную/ADJ/локальный сеть/NOUN/сеть/Case=Acc|Gender=Fem", {"локальная сеть"}, set()),
        ("ru", f"базами/NOUN/база данных/NOUN/данные/{GEN}Plur", {"база данных"}, set()),
        ("sl", "pogovornem/ADJ/pogovoren oknu/NOUN/okno", {"pogovorno okno"}, set()),
        ("hr", "radnoj/ADJ/radni površini/NOUN/površina", {"radna površina"}, set()),
        ("el", "αυτόματης/ADJ/αυτόματος διόρθωσης/NOUN/διόρθωση", {"αυτόματη διόρθωση"}, set()),
        ("sv", "reguljära/ADJ/reguljär uttrycken/NOUN/uttryck/Gender=Neut", {"reguljärt uttryck"}, set()),
        ("da", "manuelle/ADJ/manuel sideskiftet/NOUN/sideskift/Gender=Neut", {"manuelt sideskift"}, set()),
        ("nb", "symbolske/ADJ/symbolsk lenkene/NOUN/lenke", {"symbolsk lenke"}, set()),
        ("fi", f"hiiren/NOUN/hiiri/{GEN}Sing painiketta/NOUN/painike/Case=Par", {"hiiren painike"}, set()),
        (
            "fi",
            f"ohjelma/NOUN/ohjelma/{NOM}Sing tiedoston/NOUN/tiedosto/{GEN}Sing",
            {"tiedosto"},
            {"ohjelma tiedosto"},
        ),
        ("lt", f"duomenų/NOUN/duomuo/{GEN}Plur bazėje/NOUN/bazė/Case=Loc", {"duomenų bazė"}, set()),
        ("zh", "环境/NOUN~ 变量/NOUN~ 的/PART~ 值/NOUN", {"环境变量"}, {"环境变量的值"}),
        ("ja", "正規/NOUN~ 表現/NOUN~ を/ADP", {"正規表現"}, set()),
    ],
)
def test_each_grammar(tmp_path, lang, text, wanted, unwanted):
    found = set(collex.extract(treebank(tmp_path, text), lang=lang, min_freq=1)["headword"])
    assert wanted <= found and not unwanted & found


def test_a_fused_article_is_one_word_as_it_is_in_raw_text(tmp_path):
    rows = ["1 calidad calidad NOUN", "2-3 del _ _", "2 de de ADP", "3 el el DET", "4 aire aire NOUN"]
    split = saved(tmp_path, "".join(row.replace(" ", "\t") + "\t_" * 6 + "\n" for row in rows), "a.conllu")
    whole = treebank(tmp_path, "calidad/NOUN del/ADP aire/NOUN")
    for path in (split, whole):
        assert counts(path, "terms", ["headword"], lang="es", length=3) == {
            "calidad del aire": "calidad del aire"
        }


NAMES = """We install Debian on the server. The kernel of Debian is free.
A user may run dpkg to add a package.
Then dpkg reads the package. The Free Software Foundation wrote the compiler. Edit /etc/fstab with care.

$ apt-get install firmware"""


def test_names_and_code_are_marked_dropped_or_listed_alone():
    kept, dropped, only = (terms(NAMES, names=names) for names in ("keep", "drop", "only"))
    assert {"Debian", "dpkg", "Free Software Foundation", "/etc/fstab"} <= set(only["headword"])
    assert {"kernel", "package", "server", "compiler"} <= set(dropped["headword"])
    assert (
        only.rows() == kept.filter("is_name").rows()
        and dropped.rows() == kept.filter(~pl.col("is_name")).rows()
    )
    assert dropped.settings["filtered"] and not kept.settings["filtered"]


def test_adjectives_and_verbs_join_the_one_ranking():
    text = "They laundered the money and bribed a corrupt judge. The deal was tax-free. She launders it."
    table = terms(text, classes="noun,adj,verb")
    wanted = {
        "launder": "VERB",
        "bribe": "VERB",
        "corrupt": "ADJ",
        "tax-free": "ADJ",
        "corrupt judge": "NOUN",
    }
    assert wanted.items() <= by_headword(table, "pos").items()
    assert by_headword(table)["launder"] == len(collex.kwic(collex.Texts(text), "launder", table=table)) == 2
    assert set(terms(text)["pos"]) == {"NOUN"}
    assert set(terms(text, classes=["Verbs"])["pos"]) == {"VERB"}
    with pytest.raises(collex.CollexError, match="adverb"):
        terms(text, classes="noun,adverb")


def test_what_is_learned_from_the_beginning_serves_the_rest(tmp_path, monkeypatch):
    text = "colour/NOUN\ncolour/NOUN\ncolor/NOUN\n" + "color/NOUN\nCPUs/NOUN/CPUs\n" * 5
    monkeypatch.setattr(limits, "TOKENS_TO_LEARN_FROM", 3)
    for block_size in (100, None):
        path = saved(tmp_path, conllu(universal(text)))
        assert counts(path, "terms", lang="en", block_size=block_size) == {"colour": 8, "cpu": 5}


@pytest.mark.parametrize("column", ["headword", "form"])
def test_a_correction_in_either_cell_of_a_sheet_is_exported(tmp_path, column):
    table = terms("He sells heat pumps and water tanks.", length=2)
    cell = pl.when(pl.col("candidate") == "heat pump").then(pl.lit("heat pump unit")).otherwise(column)
    table.with_columns(cell.alias(column), label=True).write_csv(sheet := tmp_path / "sheet.csv")
    for source in (table, sheet):
        assert sorted(collex.export(source, sheet, lang="en")["term"]) == ["heat pump unit", "water tank"]


@pytest.mark.parametrize("name", ["fr_pud", "pl_pud", "zh_pud", "nl_alpino"])
def test_a_row_has_as_many_lines_as_occurrences(data, name, tmp_path):
    corpus = collex.index(data / "treebanks" / f"{name}.conllu.xz", tmp_path / "index")
    table = collex.extract(corpus, classes="noun,adj,verb")
    rows = pl.concat([table.head(20), table.sample(150, seed=1)]).unique("candidate")
    from collex.corpus import Reading
    from collex.running import Resources
    from collex.search.concordancer import Concordancer

    lines = Concordancer(corpus, table, Reading(), Resources()).lines(rows["candidate"].to_list())
    assert dict(lines["candidate"].value_counts().rows()) == dict(rows.select("candidate", "f").rows())


def test_an_abbreviation_beside_its_homograph_means_its_long_form():
    text = "The random access memory (RAM) is full. The RAM is fast. The ram stood there."
    table = terms(text)
    assert [len(collex.kwic(collex.Texts(text), word, table=table)) for word in ("RAM", "ram")] == [3, 1]
    assert [collex.export(table, {word: True})["f"].item() for word in ("RAM", "ram")] == [3, 1]
    assert {"ram", "random access memory"} & set(terms(text, known=["RAM"])["headword"]) == {"ram"}


def test_a_long_form_in_capitals_makes_no_name_of_an_abbreviation():
    text = "The Domain Name System (DNS) maps names. DNS is old. The DNS is slow."
    assert by_headword(terms(text, names="drop"))["Domain Name System"] == 4


@pytest.mark.parametrize(
    ("lang", "text", "wanted"),
    [
        ("de", "Die Straße ist lang. DIE STRASSE IST GESPERRT.", {"Straße": 2}),
        ("de", "Der Fuß hat die Größe. DER FUSS HAT DIE GRÖSSE.", {"Fuß": 2, "Größe": 2}),
        ("de", "Das ist Sache eines vorläufigen Insolvenzverwalters.", {"vorläufiger Insolvenzverwalter": 1}),
        (
            "de",
            "Wir danken dem leitenden Angestellten beim Partitionieren.",
            {"leitender Angestellter": 1, "Partitionieren": 1},
        ),
        ("en", "A phase III trial began after a type II error.", {"phase III trial": 1, "type II error": 1}),
        ("en", "Magnetic Resonance Imaging is safe for us.", {"Magnetic Resonance Imaging": 1}),
        ("en", "Non-Hodgkin's lymphoma is rare.", {"Non-Hodgkin's lymphoma": 1}),
        ("en", "The hard disk is new. A hard disk is old. My harddisk is slow.", {"hard disk": 3}),
    ],
)
def test_headwords_in_hard_places(lang, text, wanted):
    assert wanted.items() <= by_headword(terms(text, lang)).items()


@pytest.mark.parametrize(
    ("lang", "text", "headword"),
    [
        ("fr", "les/DET nouveaux/ADJ/nouveau appareils/NOUN/appareil", "nouvel appareil"),
        ("es", "alteraciones/NOUN/alteración sanguíneas/PROPN/sanguíneo", "alteración sanguínea"),
        ("pl", f"nazwę/NOUN/nazwa/Case=Acc zmiennej/ADJ/zmienny/{GEN}Sing", "nazwa zmiennej"),
        ("pl", f"cukrzycę/NOUN/cukrzyca/Case=Acc typu/NOUN/typ/{GEN}Sing 2/NUM", "cukrzyca typu 2"),
        ("pl", "dolną/ADJ/dolny postać/NOUN/postać/Case=Acc|Gender=Masc", "dolna postać"),
    ],
)
def test_headwords_of_tagged_phrases(tmp_path, lang, text, headword):
    assert headword in collex.extract(treebank(tmp_path, text), lang=lang, min_freq=1)["headword"]


@pytest.mark.parametrize(
    ("lang", "text", "headword"),
    [
        ("fr", "les/DET nouveaux/ADJ/nouveau appareils/NOUN/appareil", "nouvel appareil"),
        ("de", "dem/DET leitenden/ADJ/leitend Angestellten/NOUN/Angestellte", "leitender Angestellter"),
        ("ru", "о/ADP Троянской/ADJ/троянский войне/NOUN/война/Case=Loc|Gender=Fem", "Троянская война"),
    ],
)
def test_terms_and_collocations_have_the_same_headword(tmp_path, lang, text, headword):
    for pattern in ("terms", "adjn"):
        table = collex.extract(treebank(tmp_path, f"{text}\n" * 3), pattern, lang=lang, length=2)
        assert table["headword"].to_list() == [headword]


def test_a_label_under_the_singular_finds_a_plural_that_is_a_word_of_its_own(tmp_path, judge):
    table = terms("Wir schützen personenbezogene Daten und Zufallsdaten.", "de")
    for key in ("datum", "personenbezogen datum", "zufallsdatum"):
        judge(tmp_path / "s.db", "a", key, "accepted")
    assert sorted(collex.export(table, tmp_path / "s.db")["term"]) == [
        "Daten",
        "Zufallsdaten",
        "personenbezogene Daten",
    ]


def test_cannot_is_no_noun():
    found = by_headword(terms("The folder cannot be renamed.\n\ncannot copy the archive"))
    assert {"folder", "archive"} <= found.keys()
    assert not [word for word in found if "cannot" in word]
