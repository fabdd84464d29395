import random
import subprocess
import sys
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


class Server:
    """`collex review` in a process of its own."""

    def __init__(self, *arguments):
        command = [sys.executable, "-m", "collex", "review", "--no-browser", *map(str, arguments)]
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

    def start(*arguments, port=0):
        started.append(Server(*arguments, "--port", port))
        return started[-1]

    yield start
    for server in started:
        server.kill()


@pytest.fixture
def judge():
    """Records a decision in a store file, after whatever it holds."""
    from collex.labels.store import Judgement, Store, new_id

    def record(path, annotator, candidate, decision, drawn="list", **more):
        with Store(path, write=True) as store:
            own = [each.id for each in store.history(candidate) if each.annotator == annotator]
            replaces = own[-1] if own else None
            return store.record(
                Judgement(new_id(), annotator, candidate, decision, drawn, replaces=replaces, **more)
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
    collex.write_table(collex.extract(corpus, pattern="terms", length=2, format="wordtag", lang="en"), table)
    return corpus, table
