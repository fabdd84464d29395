"""Real processes: a cluster that loses a worker, Ctrl-C, a killed tagger, a full disk."""

import errno
import json
import os
import random
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from corpora import conllu, german, saved
from polars.testing import assert_frame_equal

import collex
from collex.corpus.totals import Totals

unix_only = pytest.mark.skipif(os.name != "posix", reason="sends Unix signals")


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


def english(sentences, seed=0):
    generator = random.Random(seed)
    words = ["horse", "rider", "saddle", "young", "the", "rides", "on", "a", "green", "field"]
    return " ".join(" ".join(generator.choices(words, k=9)).capitalize() + "." for _ in range(sentences))


@pytest.fixture
def cluster(tmp_path):
    pytest.importorskip("distributed")
    with ExitStack() as processes:

        def start(*arguments):
            command = [
                sys.executable,
                "-m",
                "dask",
                *map(str, arguments),
                "--host",
                "127.0.0.1",
                "--no-dashboard",
            ]
            command += ["--dashboard-address", "127.0.0.1:0"]
            process = processes.enter_context(
                subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL)
            )
            processes.callback(process.kill)
            return process

        contact = tmp_path / "scheduler.json"
        start("scheduler", "--port", 0, "--scheduler-file", contact)
        wait_for(lambda: contact.exists() and contact.read_text("utf-8").strip().endswith("}"))
        address = json.loads(contact.read_text("utf-8"))["address"]
        workers = [start("worker", address, "--nthreads", 1, "--no-nanny") for _ in range(2)]
        from distributed import Client

        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
        yield address, workers


def test_a_cluster_that_loses_a_worker_gives_the_local_rows(tmp_path, cluster, monkeypatch):
    address, workers = cluster
    generator = random.Random(0)
    words = [f"{stem}{n}/{tag}" for n in range(30) for stem, tag in (("Haus", "NN"), ("alt", "ADJA"))]
    text = "\n".join(" ".join(generator.choices(words, k=10)) for _ in range(300))
    path = saved(tmp_path, conllu(german(text) * 4))
    (tmp_path / "scratch").mkdir()
    remote = {"scheduler": address, "scratch": tmp_path / "scratch"}
    local = collex.extract(path, examples=1)

    batches, add = [], Totals.add

    def kill_in_mid_run(self, outline):
        batches.append(outline)
        if len(batches) == 4:
            workers[0].kill()
        return add(self, outline)

    monkeypatch.setattr(Totals, "add", kill_in_mid_run)
    assert_frame_equal(collex.extract(path, examples=1, block_size=20_000, **remote), local, check_exact=True)
    assert workers[0].wait() != 0

    raw = saved(tmp_path, english(50), "raw.txt")
    monkeypatch.setenv("COLLEX_CACHE", str(tmp_path / "one cache"))
    tagged_there = collex.extract(collex.index(raw, tmp_path / "index", lang="en", **remote), **remote)
    monkeypatch.setenv("COLLEX_CACHE", str(tmp_path / "another"))
    assert_frame_equal(tagged_there, collex.extract(raw, lang="en"))
    with pytest.raises(collex.CollexError, match="line 3"):
        collex.extract(saved(tmp_path, "<s>\na\tNN\nbroken\nb\tNN\n", "c.vrt"), **remote)
    assert not list((tmp_path / "scratch").iterdir())


def test_an_unreachable_scheduler_is_a_clear_error(tmp_path, cli):
    pytest.importorskip("distributed")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        path = saved(tmp_path, conllu(german("Tür/NN")))
        outcome = cli("extract", path, "--scheduler", address, "--scratch", tmp_path)
    assert (outcome.code, f"No Dask scheduler answers at {address}" in outcome.err) == (2, True)
    assert list(tmp_path.iterdir()) == [path]


@unix_only
@pytest.mark.parametrize(
    ("blow", "code", "message"),
    [("Ctrl-C", 130, "Interrupted"), ("terminated", 130, "Interrupted"), ("worker killed", 2, "was killed")],
)
def test_a_run_that_is_cut_short_leaves_nothing_behind(tmp_path, blow, code, message):
    (tmp_path / "scratch").mkdir()
    saved(tmp_path, english(60_000), "raw.txt")
    output = saved(tmp_path, "earlier", "out.tsv")
    command = [sys.executable, "-m", "collex", "extract", "raw.txt", "--lang", "en", "-o", output]
    process = subprocess.Popen(
        [*command, "--workers", "2", "--scratch", "scratch"],
        cwd=tmp_path,
        env=os.environ | {"COLLEX_CACHE": str(tmp_path / "cache")},
        stderr=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    )
    with process:
        try:
            wait_for(lambda: len(list((tmp_path / "cache").glob("tagged/[!.]*"))) >= 2)
            children = psutil.Process(process.pid).children(recursive=True)
            if blow == "Ctrl-C":
                os.killpg(process.pid, signal.SIGINT)
            elif blow == "terminated":
                process.terminate()
            else:
                max(children, key=lambda child: child.memory_info().rss).kill()
            stderr = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert (process.returncode, message in stderr, "Traceback" in stderr) == (code, True, False), stderr
    wait_for(lambda: not any(child.is_running() and child.status() != "zombie" for child in children), 20)
    assert output.read_text("utf-8") == "earlier"
    assert not list(tmp_path.rglob(".collex-*"))


def test_a_full_disk_is_named_and_leaves_nothing_behind(tmp_path, cli, monkeypatch):
    path = saved(tmp_path, conllu(german("alte/ADJA Tür/NN\n" * 2)))

    def full(self, data):
        self.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    outcome = cli("extract", path, "--memory", "0.01KB", "--scratch", tmp_path, "-o", tmp_path / "out.tsv")
    assert (outcome.code, "No space left on device" in outcome.err) == (2, True)
    assert list(tmp_path.iterdir()) == [path]


def test_a_script_needs_no_main_guard_and_no_utf8_locale(tmp_path):
    saved(tmp_path, english(4000) + " A naïve rider. A naïve rider.", "raw.txt")
    script = (
        'import collex\nprint("started")\ntable = collex.extract("raw.txt", "adjn", lang="en", workers=2)\n'
    )
    saved(tmp_path, script + 'print("na\\xefve rider" in table["candidate"])', "script.py")
    plain = {
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
        "COLLEX_CACHE": str(tmp_path / "cache"),
    }
    run = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, env=os.environ | plain, capture_output=True
    )
    assert run.stdout.split() == [b"started", b"True"], run.stderr
