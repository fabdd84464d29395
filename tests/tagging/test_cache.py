"""The cache: what it keeps, for how long, and what happens when it fails."""

import errno
import os
import shutil
import time
import zlib
from pathlib import Path

import pytest
from corpora import counts, saved
from hypothesis import assume, given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import collex
from collex.corpus.sources.tagging import Tagging
from collex.files.cache import forget_text_of
from collex.languages import language_named
from collex.tagging import protocol
from collex.tagging.entries import frame_of, key_of, tagged_rows
from collex.tagging.foreign import without_foreign_sentences
from collex.tagging.parser.tagger import ParserTagger
from collex.tagging.taggers import tagger_for

RIGHT = {"young horse": (2, 2), "small horse": (1, 1)}
OF_FIRST_RELEASE = f"{'0123456789' * 4}.parquet"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COLLEX_CACHE", str(tmp_path / "cache"))
    (tmp_path / "cache" / "tagged").mkdir(parents=True)
    return tmp_path / "cache"


@pytest.fixture
def texts(tmp_path):
    (tmp_path / "texts").mkdir()
    saved(tmp_path / "texts", "The young horse is here.", "a.txt")
    saved(tmp_path / "texts", "We like young horses.", "b.txt")
    saved(tmp_path / "texts", "We like small horses.", "c.txt")
    return tmp_path / "texts"


@pytest.fixture
def tagged(monkeypatch):
    """The texts of each call of the tagger."""
    calls, tag = [], ParserTagger.tag
    monkeypatch.setattr(ParserTagger, "tag", lambda self, texts: calls.append(texts) or tag(self, texts))
    return calls


def pairs(texts):
    return counts(texts, "adjn", ["f", "docs"], lang="en")


def age(days, *paths):
    for path in paths:
        os.utime(path, (time.time() - days * 86_400,) * 2)


def copy_kept(cache, number=0):
    """As 0.2.0 kept one of a result that it replaced."""
    folder = cache / "replaced" / f"collex-{number:012}"
    folder.mkdir(parents=True)
    return saved(folder, "heat pump", "terms.tsv").parent


def after_tagging(monkeypatch, action):
    prepare = Tagging.prepare
    monkeypatch.setattr(Tagging, "prepare", lambda *arguments: prepare(*arguments) or action())


def test_the_command_shows_the_cache_and_clears_it(cli, cache, texts, tagged):
    saved(cache / "tagged", "x" * 100, OF_FIRST_RELEASE)
    copy_kept(cache)
    shown = " ".join(cli("cache").out.split())
    assert f"Folder: {cache} Size: 100 bytes Tagged text: 1 entry" in shown
    pairs(texts)
    assert collex.cache_summary().tagged == 4
    assert cli("cache", "--clear").out.startswith("Removed 4 entries")
    assert not list(cache.glob("*/*"))
    assert pairs(texts) == RIGHT
    assert list(map(len, tagged)) == [3, 3]


def test_showing_or_clearing_no_cache_makes_none(cache):
    shutil.rmtree(cache)
    assert collex.cache_summary().size == collex.clear_cache().size == 0
    assert not cache.exists()


def test_the_users_own_files_in_the_caches_folders_are_left_alone(cache, tmp_path):
    for folder in ("replaced/old_docs", "tagged/novels", "other"):
        (cache / folder).mkdir(parents=True)
    names = ["notes.txt", "tagged/laws.parquet", "tagged/laws.tokens", "replaced/old_docs/a.txt"]
    names += [OF_FIRST_RELEASE, f"other/{OF_FIRST_RELEASE}", f"tagged/novels/{OF_FIRST_RELEASE}"]
    for name in names:
        saved(cache, "mine", name)
    if os.name == "posix":
        (cache / "replaced" / "collex-0123456789ab").symlink_to(cache / "other")
    before = sorted(cache.rglob("*"))
    age(400, *before)
    assert collex.cache_summary().size == collex.clear_cache().size == 0
    assert sorted(cache.rglob("*")) == before


def test_entries_go_after_thirty_days_without_use(cache, texts, tagged):
    pairs(texts)
    old_copy, recent_copy = copy_kept(cache, 1), copy_kept(cache, 2)
    saved(cache / "tagged", "from 0.1.0", OF_FIRST_RELEASE)
    saved(cache / "tagged", "of a killed run", ".collex-0123456789ab.tokens")
    age(31, old_copy, *(cache / "tagged").iterdir())
    age(29, recent_copy)
    pairs(texts / "a.txt")
    [used] = (cache / "tagged").iterdir()
    assert used.stat().st_mtime > time.time() - 3600
    assert (old_copy.exists(), recent_copy.exists(), len(tagged)) == (False, True, 1)
    age(31, used)
    collex.cache_summary()
    assert not used.exists()


def test_small_files_share_a_task_but_not_an_entry(texts, tagged):
    assert pairs(texts) == RIGHT
    (texts / "a.txt").rename(texts / "z.txt")
    saved(texts, "It is a small horse.", "bb.txt")
    assert pairs(texts) == {"young horse": (2, 2), "small horse": (2, 2)}
    assert [len(tagged[0]), *tagged[1:]] == [3, ["It is a small horse."]]
    lines = collex.kwic(texts, "small horse", lang="en")
    assert [Path(name).name for name in lines[:, 0]] == ["bb.txt", "c.txt"]


def test_the_key_has_the_declared_version_and_the_libraries(monkeypatch):
    def fingerprint():
        protocol.fingerprint_of.cache_clear()
        return tagger_for(language_named("en"), None).fingerprint

    found = [fingerprint()]
    with monkeypatch.context() as patch:
        patch.setattr(protocol, "TAGGING_VERSION", protocol.TAGGING_VERSION + 1)
        found.append(fingerprint())
        for library in ("onnxruntime", "simplemma", "wordfreq", "regex"):
            patch.setattr(protocol, "version", lambda name, new=library: str(int(name == new)))
            found.append(fingerprint())
    assert fingerprint() == found[0]
    assert len(set(found)) == 6


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: bytes(len(data)),
        lambda data: data[:20] + bytes([data[20] ^ 1]) + data[21:],
        lambda data: b"0,0,a,b,NOUN,NN1,true,,\n",
    ],
)
def test_a_damaged_entry_is_tagged_again_and_mended(cache, texts, tagged, damage):
    pairs(texts)
    entry = min((cache / "tagged").iterdir())
    entry.write_bytes(damage(entry.read_bytes()))
    assert pairs(texts) == pairs(texts) == RIGHT
    assert list(map(len, tagged)) == [3, 1]


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_run_outlives_the_clearing_of_its_entries(cache, texts, monkeypatch, tmp_path, by_hand):
    after_tagging(monkeypatch, (lambda: shutil.rmtree(cache)) if by_hand else collex.clear_cache)
    assert pairs(texts) == RIGHT
    assert counts(collex.index(texts, tmp_path / "index", lang="en"), "adjn", ["f", "docs"]) == RIGHT


def test_a_run_outlives_the_removal_of_the_folder_as_it_tags(cache, texts, monkeypatch):
    tag = ParserTagger.tag
    monkeypatch.setattr(ParserTagger, "tag", lambda *arguments: shutil.rmtree(cache) or tag(*arguments))
    assert pairs(texts) == RIGHT


def test_a_lost_entry_is_not_replaced_by_other_text(texts, monkeypatch):
    after_tagging(monkeypatch, lambda: (collex.clear_cache(), saved(texts, "An old horse.", "b.txt")))
    with pytest.raises(collex.CollexError, match=r"b\.txt changed while it was being read"):
        pairs(texts)


def test_a_cache_that_is_no_folder_is_named(cli, cache, texts):
    shutil.rmtree(cache)
    cache.write_text("mine", "utf-8")
    for command in (["extract", texts, "--lang", "en"], ["cache"], ["cache", "--clear"]):
        outcome = cli(*command)
        assert outcome.code == 2
        assert f"The cache {cache}" in outcome.err
        assert "COLLEX_CACHE" in outcome.err


def refuse(monkeypatch, cache, *functions):
    """As permissions would, which do not bind an administrator who runs the tests."""
    for name in functions:

        def guarded(path, *arguments, function=getattr(os, name), **options):  # noqa: B008
            if str(cache) in str(path):
                raise PermissionError(errno.EACCES, "Permission denied")
            return function(path, *arguments, **options)

        monkeypatch.setattr(os, name, guarded)


def test_a_read_only_cache_serves_what_it_has_and_is_named_for_the_rest(cli, cache, texts, monkeypatch):
    pairs(texts)
    age(31, *(cache / "tagged").iterdir())
    refuse(monkeypatch, cache, "utime", "replace", "unlink")
    assert pairs(texts) == RIGHT
    assert "cannot be cleared: Permission denied" in cli("cache", "--clear").err
    saved(texts, "An old horse.", "d.txt")
    assert "cannot be written: Permission denied" in cli("extract", texts, "--lang", "en").err


def test_an_unreadable_cache_is_named(cli, cache, monkeypatch):
    refuse(monkeypatch, cache, "scandir")
    assert f"The cache {cache} cannot be read: Permission denied" in cli("cache").err


@pytest.mark.parametrize("lang", ["en", "fi"])
def test_entries_give_back_the_taggers_tokens_whatever_the_characters(lang):
    awkward = st.sampled_from(['"', '""', ",", "#", "null", "NA", "true", "007", "\\", "\x00", "\ufeff", "a"])
    text = st.text(max_size=20) | st.lists(awkward, max_size=6).map(" ".join)
    tagger = tagger_for(language_named(lang), None)

    @given(st.lists(st.lists(text, min_size=1, max_size=3), min_size=1, max_size=4))
    def same(groups):
        stored = frame_of(tagged_rows(tagger, groups), list(map(len, groups)))
        texts = [text for texts in groups for text in texts]
        assume(not any(without_foreign_sentences(text, tagger.language).left_out for text in texts))
        assert_frame_equal(stored, tagger.tag(texts))

    same()


def cached_text(cache):
    return b"".join(zlib.decompress(entry.read_bytes()) for entry in (cache / "tagged").iterdir())


def test_a_files_text_is_forgotten_whatever_tagged_it(cache, texts, tagged, tmp_path, monkeypatch):
    secret = saved(texts, "The big Zebulon merger is near.", "secret.txt")
    pairs(texts)
    saved(texts, "The big Zebulon merger is off.", "secret.txt")  # a later version
    collex.extract(texts, "ngrams", lang="en", min_freq=1)
    collex.index(secret, tmp_path / "index", lang="en")
    with monkeypatch.context() as patch:  # a copy elsewhere, by another tagger
        patch.setattr(
            "collex.corpus.sources.tagging.key_of", lambda tagger, texts: key_of(f"{tagger}2", texts)
        )
        collex.extract(shutil.copy(secret, tmp_path), "ngrams", lang="en", min_freq=1)
    assert cached_text(cache).count(b",Zebulon,") >= 4
    forget_text_of([secret])
    assert b"Zebulon" not in cached_text(cache)
    secret.unlink()
    tagged.clear()
    assert (pairs(texts), tagged) == (RIGHT, [])


def test_a_folders_text_is_forgotten_even_if_its_files_are_gone(cache, texts, tmp_path):
    pairs(texts)
    pairs(saved(tmp_path, "An old donkey.", "other.txt"))
    collex.extract(collex.Texts(["A grey mule."]), "ngrams", lang="en", min_freq=1)
    saved(cache / "tagged", "of unknown origin", OF_FIRST_RELEASE)
    shutil.rmtree(texts)
    forget_text_of([texts])
    assert [word in cached_text(cache) for word in (b"horse", b"donkey", b"mule")] == [False, True, True]


def test_both_sides_of_a_memory_are_forgotten(cache, tmp_path):
    memory = saved(tmp_path, "en\tde\nThe young horse is here.\tDas junge Pferd ist hier.\n", "m.tsv")
    collex.index(memory, tmp_path / "index", lang="en")
    assert b"Pferd" in cached_text(cache)
    forget_text_of([memory])
    assert cached_text(cache) == b""
