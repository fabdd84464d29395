"""Fixtures for the tests of labels, glossaries and the page."""

import random
import shutil
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.parse import urlsplit

import polars as pl
import pytest


@pytest.fixture(scope="session")
def pairs():
    """400 adjective–noun pairs with counts. The scores know nothing of the truth: it lies in the noun."""
    rng = random.Random(1)
    nouns = [f"noun{letter * 3}" for letter in "abcdefghijklmnopqrst"]
    rows = [
        (f"adj{number} {noun}", rng.randint(2, 90), noun in nouns[:3])
        for number in range(20)
        for noun in nouns
    ]
    frame = pl.DataFrame(rows, schema=["candidate", "f", "truth"], orient="row")
    return frame.with_columns(f1=pl.lit(2_000), f2=pl.lit(2_000), N=pl.lit(1_000_000))


@pytest.fixture
def old_store(tmp_path):
    """A table and its store as collex 0.1.0 wrote them. The folder's README says what they hold."""
    folder = shutil.copytree(Path(__file__).parent / "labels" / "written-by-0.1.0", tmp_path / "old")
    return folder / "terms.tsv", folder / "terms.labels.db"


@pytest.fixture(scope="session")
def terms():
    """Makes a table of terms from keys and their spellings, the commonest first."""
    from collex.core.table import with_settings

    def table(spellings, lang="en", pattern="terms"):
        rows = [
            (key, texts[0], " | ".join(f"{text} ({9 - at})" for at, text in enumerate(texts)), 100 - number)
            for number, (key, texts) in enumerate(spellings.items())
        ]
        frame = pl.DataFrame(rows, schema=["candidate", "form", "variants", "f"], orient="row")
        return with_settings(frame, {"lang": lang, "pattern": pattern})

    return table


@pytest.fixture
def bench_of(tmp_path):
    """Opens the page's back end on a table, by default with the store s.db."""
    from collex.labels.store import Store
    from collex.web.judging.workbench import Workbench

    with ExitStack() as stack:

        def start(table, annotator="a", store=tmp_path / "s.db", **options):
            opened = stack.enter_context(Store(store, write=True))
            return stack.enter_context(closing(Workbench(table, opened, annotator, **options)))

        yield start


@pytest.fixture(scope="session")
def change():
    """Changes a row's judgement as the list view does, and gives the new one."""
    from collex.labels.store import new_id

    def send(bench, key, **changes):
        cards = bench.call("rows", {})["cards"]
        before = next(card for card in cards if card["key"] == key)["judgement"] or {
            "id": None,
            "decision": "open",
        }
        kept = {name: before.get(name, "") for name in ("decision", "form", "note", "shown")}
        sent = {"id": new_id(), "candidate": key, "drawn": "list", "replaces": before["id"]}
        return bench.call("judge", kept | sent | changes)["judgement"]

    return send


@pytest.fixture
def visit(browser):
    """Opens a server's page in Chromium. A script error or a request to anywhere else fails the test."""
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    context, errors = browser.new_context(), []
    context.set_default_timeout(60_000)

    def visit(server, size=None):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on(
            "request", lambda sent: sent.url.startswith((server.root, "blob:")) or errors.append(sent.url)
        )
        if size:
            page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto(server.url)
        expect(page.locator("#card:visible, #empty h2:visible, #start:visible")).to_have_count(1)
        return page

    yield visit
    context.close()
    assert errors == []


class Server:
    """`collex review` or `collex app` in a process of its own."""

    def __init__(self, verb, *arguments):
        command = [sys.executable, "-m", "collex", verb, "--no-browser", *map(str, arguments)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
        self.url = self.process.stdout.readline().strip()
        address = urlsplit(self.url)
        assert address.hostname == "127.0.0.1"
        self.port, self.token = address.port, address.query.removeprefix("token=")
        self.root = f"http://{address.netloc}"

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture
def serve():
    started = []

    def start(*arguments, port=0, verb="review"):
        started.append(Server(verb, *arguments, "--port", port))
        return started[-1]

    yield start
    for server in started:
        server.kill()


@pytest.fixture
def judge():
    """Records a decision in a store file, after whatever it holds."""
    from collex.labels.records import Judgement
    from collex.labels.store import Store, new_id
    from collex.labels.terms import JudgedTerm

    def record(path, annotator, key, decision, drawn="list", **more):
        """A new term has only its key."""
        with Store(path, write=True) as store:
            term = next((each.id for each in store.terms().values() if key in each.keys), key)
            store.add_terms([JudgedTerm(term, (key,), (), has_old_key=True)])
            own = [each.id for each in store.history() if (each.annotator, each.term) == (annotator, term)]
            replaces = own[-1] if own else None
            return store.record(
                Judgement(new_id(), annotator, term, decision, drawn, replaces=replaces, **more)
            )

    return record


@pytest.fixture
def small_corpus(tmp_path):
    """A corpus with one term, and the table made from it."""
    import collex

    corpus, table = tmp_path / "corpus.txt", tmp_path / "t.tsv"
    sentences = [
        "We/PRP think/VBP that/IN the/DT heat/NN pump/NN is/VBZ very/RB quiet/JJ ./.",
        "<b>/SYM heat/NN pumps/NNS hum/VBP",
    ]
    corpus.write_text("\n".join(sentences), "utf-8")
    collex.write_table(collex.extract(corpus, min_freq=2, length=2, format="wordtag", lang="en"), table)
    return corpus, table
