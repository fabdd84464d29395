"""`collex check`, on texts whose findings can be read off."""

from xml.sax.saxutils import escape

import polars as pl
import pytest

import collex
from collex import CollexError


def tbx(path, *concepts):
    """A concept maps languages to terms. One that starts with ! is forbidden."""

    def tig(term):
        status = "deprecatedTerm" if term[0] == "!" else "admittedTerm"
        note = f'<termNote type="administrativeStatus">{status}-admn-sts</termNote>'
        return f"<tig><term>{escape(term.lstrip('!'))}</term>{note}</tig>"

    def sets(concept):
        for lang, terms in concept.items():
            yield f'<langSet xml:lang="{lang}">{"".join(map(tig, terms.split(", ")))}</langSet>'

    body = "".join(f"<termEntry>{''.join(sets(each))}</termEntry>" for each in concepts)
    path.write_text(f'<martif type="TBX"><text><body>{body}</body></text></martif>', "utf-8")
    return path


def tmx(path, units, target="de"):
    def tuv(lang, text):
        return f'<tuv xml:lang="{lang}"><seg>{escape(text)}</seg></tuv>'

    body = "".join(f"<tu>{tuv('en', source)}{tuv(target, text)}</tu>\n" for source, text in units)
    path.write_text(f'<tmx version="1.4"><header srclang="en"/><body>{body}</body></tmx>', "utf-8")
    return path


def found(table):
    return sorted(table.select("term", "finding", "found", "f").rows(), key=str)


@pytest.mark.parametrize(
    ("terms", "text", "findings"),
    [
        ("boot loader", "Boot loaders start it. THE BOOT LOADER. See The Boot Loader Guide.", []),
        ("install", "We installed it.", []),
        ("accounts", "Open an account.", []),
        ("URL", "It has two URLs.", []),
        ("C++", "It is written in C++.", []),
        ("boot loader", "Two bootloaders exist.", [("boot loader", "variant", "bootloaders", 1)]),
        ("bootloader", "Boot-loader first. A boot-loader.", [("bootloader", "variant", "boot-loader", 2)]),
        ("bootloader, boot loader", "A boot loader and two bootloaders.", []),
        ("color map", "We use colour maps.", [("color map", "variant", "colour maps", 1)]),
        ("colour", "We use colors.", [("colour", "variant", "colors", 1)]),
        ("color", "We use colours.", [("color", "variant", "colours", 1)]),
        ("WiFi", "The Wifi is on.", [("WiFi", "variant", "Wifi", 1)]),
        ("Debian, distro, system, release", "We run debian.", [("Debian", "variant", "debian", 1)]),
        ("Source package", "We build a source package.", []),
        ("IT, computing", "We like it.", [("IT", "unused", None, 0)]),
        ("setup", "We set up a server.", [("setup", "unused", None, 0)]),
        ("boot loader", "We wear a boot. Loaders wear two.", [("boot loader", "unused", None, 0)]),
        ("boot loader", "It does not boot - loaders fail.", [("boot loader", "unused", None, 0)]),
        ("packaging", "We send a package.", [("packaging", "unused", None, 0)]),
        ("email, !e-mail", "Send e-mails or an email.", [("e-mail", "forbidden", "e-mails", 1)]),
        ("master key, !master", "The master keys are here.", []),
        ("master key, !master", "A master key for the master.", [("master", "forbidden", "master", 1)]),
        ("filesystem, file system check", "Run the file system check.", []),
    ],
)
def test_findings_in_a_text(tmp_path, terms, text, findings):
    termbase = tbx(tmp_path / "t.tbx", {"en": terms})
    assert found(collex.check(collex.Texts([text]), termbase=termbase, lang="en")) == findings


def test_a_form_that_the_dictionary_lacks_is_inflection_too(tmp_path):
    (text := tmp_path / "a.txt").write_text("les partitions RAID logicielles et deux plugins")
    assert collex.check(text, ["RAID logiciel", "plugin"], lang="fr", format="tokens").is_empty()


def test_a_region_chooses_among_a_termbases_spellings(tmp_path):
    termbase = tbx(tmp_path / "t.tbx", {"en-GB": "colour", "en-US": "color"})
    texts = collex.Texts(["Pick a color."])
    assert found(collex.check(texts, termbase, lang="en-GB")) == [("colour", "variant", "color", 1)]
    assert found(collex.check(texts, termbase, lang="en")) == []


def test_a_term_that_another_concept_allows_is_not_forbidden(tmp_path):
    termbase = tbx(tmp_path / "t.tbx", {"en": "primary, !master"}, {"en": "master"})
    assert found(collex.check(["The master of the primary."], termbase, lang="en")) == []


@pytest.fixture
def termbase(tmp_path):
    return tbx(
        tmp_path / "terms.tbx",
        {"en": "package", "de": "Paket, Bündel, !Päckchen"},
        {"en": "source package", "de": "Quellarchiv"},
        {"en": "source", "de": "Quelle"},
        {"en": "public key", "de": "öffentlicher Schlüssel"},
        {"en": "mount", "de": "einhängen"},
        {"en": "kind", "de": "Art"},
        {"en": "boot loader", "de": "Bootloader"},
        {"en": "USB key", "de": "USB-Stick"},
        {"en": "firewall", "de": "Firewall"},
    )


def test_a_memory_is_held_against_both_languages(tmp_path, termbase):
    units = [
        ("The packages are new.", "Die Bündel sind neu."),
        ("It handles each package.", "Es übernimmt die Paketverwaltung."),
        ("Take the USB key.", "Nehmen Sie das USB-Stickgehäuse."),
        ("Get the source package.", "Holen Sie das Quellarchiv."),
        ("The source is short.", "Der Quelltext ist kurz."),
        ("Sign with public keys.", "Signieren Sie mit den öffentlichen Schlüsseln."),
        ("We mount the disk.", "Wir hängen die Platte ein."),
        ("This package has no translation.", ""),
        ("Two packages arrived.", "Zwei Päckchen kamen an."),
        ("Which kind is it?", "Welcher Start ist der Artikel?"),
        ("The boot loader runs.", "Der Boot-Loader läuft."),
        ("The public key is long.", "Der offene Code ist lang."),
        ("Send your public key.", "Senden Sie Ihren offenen Code."),
        ("A public key helps.", "Hier hilft der offene Code."),
    ]
    table = collex.check(tmx(tmp_path / "m.tmx", units), termbase)
    rows = table.select("term", "finding", "found", "f", "approved", "lang", "places").rows()
    places = " | ".join(f"m.tmx:{number}" for number in (12, 13, 14))
    assert rows == [
        ("Päckchen", "forbidden", "Päckchen", 1, "Paket | Bündel", "de", "m.tmx:9"),
        ("public key", "other translation", "offene Code", 3, "öffentlicher Schlüssel", "de", places),
        ("kind", "other translation", "Welcher Start ist der Artikel?", 1, "Art", "de", "m.tmx:10"),
        ("package", "other translation", "Päckchen", 1, "Paket | Bündel", "de", "m.tmx:9"),
        ("Bootloader", "variant", "Boot-Loader", 1, "Bootloader", "de", "m.tmx:11"),
        ("firewall", "unused", None, 0, None, "en", None),
    ]
    assert table["example"][:2].to_list() == [units[8][1], " → ".join(units[11])]


@pytest.mark.parametrize(
    ("lang", "term", "right", "wrong"),
    [
        ("cs", "veřejný klíč", "Pošlete soubor s veřejným klíčem.", "Pošlete své heslo."),
        ("ko", "공개 열쇠", "공개 열쇠를 보내세요.", "암호를 보내세요."),
        ("th", "กุญแจสาธารณะ", "ส่งกุญแจสาธารณะของคุณ", "ส่งรหัสผ่าน"),
        ("zh", "公钥", "请发送您的公钥文件。", "请发送您的密码。"),
    ],
)
def test_any_target_language(tmp_path, lang, term, right, wrong):
    units = [("Send the public key.", right), ("Send a public key now.", wrong)]
    termbase = tbx(tmp_path / "t.tbx", {"en": "public key", lang: term})
    table = collex.check(tmx(tmp_path / "m.tmx", units, lang), termbase)
    assert found(table) == [("public key", "other translation", wrong, 1)]


def test_many_batches_give_the_same_and_a_workbook_holds_all_places(tmp_path, termbase):
    units = [(f"Package {n} is new.", f"Das {'Ding' if n % 2 else 'Paket'} {n} ist neu.") for n in range(900)]
    memory = tmx(tmp_path / f"{'long name ' * 9}.tmx", units)
    table = collex.check(memory, termbase)
    assert table.equals(collex.check(memory, termbase, block_size=1000))
    collex.write_table(table, tmp_path / "findings.xlsx")
    rows = pl.read_excel(tmp_path / "findings.xlsx").filter(finding="other translation")
    assert len(rows) > 1
    assert set(rows["found"]) == {"Ding"}
    numbers = [int(place.rpartition(":")[2]) for cell in rows["places"] for place in cell.split(" | ")]
    assert sorted(numbers) == list(range(2, 901, 2))
    assert rows["f"].sum() == 450


def test_the_command_with_a_termbase_among_the_documents(tmp_path, cli):
    (tmp_path / "a.txt").write_text("The bootloader starts the kernel of the system.")
    (tmp_path / "b.txt").write_text("Every bootloader has a menu.")
    (terms := tmp_path / "terms.txt").write_text("boot loader\nkernel\nfirewall\n")
    outcome = cli("check", tmp_path, "--termbase", terms, "--lang", "en")
    assert "2 findings: 1 variant, 1 unused." in outcome.err
    places = f"{tmp_path.name}/a.txt | {tmp_path.name}/b.txt"
    assert f"boot loader\tvariant\tbootloader\t2\tboot loader\ten\t{places}\t" in outcome.out
    assert cli("check", tmp_path / "a.txt", "--termbase", terms, "-o", terms).code == 2


def test_a_termbase_that_lacks_a_language(tmp_path, caplog):
    memory = tmx(tmp_path / "m.tmx", [("A package.", "Ein Päckchen.")])
    german = tbx(tmp_path / "de.tbx", {"de": "!Päckchen"})
    assert found(collex.check(memory, german)) == [("Päckchen", "forbidden", "Päckchen", 1)]
    assert "has no terms in English, so no translation is checked" in caplog.text
    with pytest.raises(CollexError, match=r"no terms in English\. Its languages are: fr"):
        collex.check(memory, tbx(tmp_path / "fr.tbx", {"fr": "paquet"}))


def test_a_memory_without_findings(tmp_path):
    memory = tmx(tmp_path / "m.tmx", [("A package.", "Ein Paket.")])
    table = collex.check(memory, tbx(tmp_path / "t.tbx", {"en": "package", "de": "Paket"}))
    assert table.is_empty()
    assert table.columns[:4] == ["term", "finding", "found", "f"]


def test_a_term_inside_a_name_that_the_translation_keeps_needs_no_translation(tmp_path):
    units = [
        ("Use the option --by-package here.", "Verwenden Sie hier die Option --by-package."),
        ("Run package-tool on the package.", "Wenden Sie package-tool auf das Bündel an."),
        ("It is a per-package setting.", "Es ist eine Einstellung je Bündel."),
        ("The package is new.", "Das package ist neu."),
    ]
    termbase = tbx(tmp_path / "t.tbx", {"en": "package", "de": "Paket"})
    places = collex.check(tmx(tmp_path / "m.tmx", units), termbase=termbase)["places"]
    assert sorted(" | ".join(places).split(" | ")) == ["m.tmx:2", "m.tmx:3", "m.tmx:4"]
