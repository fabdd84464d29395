"""The real page in Chromium, against the real command."""

import sqlite3
from contextlib import closing

import openpyxl
import polars as pl
import pytest

import collex
from collex.labels.store import Store

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

MARKUP = "<img src=x onerror=alert(1)> </script>"


@pytest.fixture
def table(tmp_path):
    """Ranked by frequency: term0, term1, …"""
    keys = [f"term{number}" for number in range(250)]
    forms = [*keys[:-1], MARKUP]
    pl.DataFrame({"candidate": keys, "form": forms, "f": range(250, 0, -1)}).write_csv(tmp_path / "t.csv")
    return tmp_path / "t.csv"


@pytest.fixture
def visit(browser):
    context, errors = browser.new_context(), []

    def visit(server):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on(
            "request", lambda sent: sent.url.startswith((server.root, "blob:")) or errors.append(sent.url)
        )
        page.goto(server.url)
        expect(page.locator("#term")).not_to_be_empty()
        return page

    yield visit
    context.close()
    assert errors == []


def press(page, key):
    """Returns the candidate that the key acted on."""
    term = page.locator("#term").text_content()
    page.keyboard.press(key)
    return term


def saved(page, table, *columns):
    expect(page.locator("#saved")).to_contain_text("All saved")
    with Store(table.with_suffix(".labels.db")) as store:
        rows = store.current().select("candidate", *(columns or ["decision"])).rows()
    return {key: rest if len(rest) > 1 else rest[0] for key, *rest in rows}


def test_judge_by_keyboard_undo_reload_and_export(serve, visit, table):
    page = visit(serve(table))
    page.keyboard.press("e")
    page.keyboard.type(" Ä")
    page.keyboard.press("Enter")
    page.keyboard.press("n")
    page.keyboard.type("rare, as in 1")  # none of these letters may act as a command
    page.keyboard.press("Enter")
    first, second, third, fourth = (press(page, key) for key in ("a", "r", "s", "ArrowRight"))
    assert first == "term0"
    assert saved(page, table) == {first: "accepted", second: "rejected", third: "skipped", fourth: "accepted"}

    page.keyboard.press("u")
    expect(page.locator("#term")).to_have_text(fourth)
    assert saved(page, table)[fourth] == "open"
    page.reload()
    expect(page.locator(".stat.accepted b")).to_have_text("1")
    page.keyboard.press("u")
    expect(page.locator("#term")).to_have_text(third)
    page.keyboard.press("ArrowLeft")
    assert saved(page, table)[third] == "rejected"

    page.keyboard.press("5")
    page.keyboard.press("Tab")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    download.value.save_as(table.with_name("terms.xlsx"))
    header, *rows = openpyxl.load_workbook(table.with_name("terms.xlsx")).worksheets[0].values
    (row,) = (dict(zip(header, row, strict=True)) for row in rows)
    assert (row["term"], row["note"], row["f"]) == ("term0 Ä", "rare, as in 1", 250)


def test_nothing_is_lost_when_the_server_is_killed(serve, visit, table):
    server = serve(table)
    page = visit(server)
    confirmed = press(page, "a")
    expect(page.locator("#saved")).to_contain_text("All saved")
    server.kill()
    with Store(table.with_suffix(".labels.db")) as store:
        assert store.current().select("candidate", "label").rows() == [(confirmed, True)]

    later = [press(page, key) for key in "ra"]
    expect(page.locator("#alerts")).to_contain_text("Not saved yet: 2 judgements")
    other = visit(serve(table, port=server.port))
    wanted = {confirmed: "accepted", later[0]: "rejected", later[1]: "accepted"}
    assert saved(other, table) == saved(page, table) == wanted
    expect(page.locator("#alerts")).to_be_empty()
    with Store(table.with_suffix(".labels.db")) as store:
        assert len(store.since()[0]) == 3  # though both tabs sent them


def test_a_failed_save_is_shown_and_retried(serve, visit, table):
    page = visit(serve(table))
    with closing(sqlite3.connect(table.with_suffix(".labels.db"), isolation_level=None)) as database:
        database.execute(
            "CREATE TRIGGER t BEFORE INSERT ON judgements BEGIN SELECT RAISE(FAIL, 'no room'); END"
        )
        term = press(page, "a")
        expect(page.locator("#alerts")).to_contain_text("no room")
        expect(page.locator("#saved")).to_have_text("1 not saved")
        database.execute("DROP TRIGGER t")
    assert saved(page, table) == {term: "accepted"}
    expect(page.locator("#alerts")).to_be_empty()


def test_two_tabs_and_two_annotators_do_not_overwrite_each_other(serve, visit, table, judge):
    server = serve(table, "--annotator", "first")
    one, two = visit(server), visit(server)
    assert press(one, "a") == "term0"
    assert saved(one, table) == {"term0": "accepted"}
    assert press(two, "r") == "term0"
    expect(two.locator("#alerts")).to_contain_text("“term0” was changed elsewhere and is now accepted")
    assert saved(two, table) == {"term0": "accepted"}
    two.keyboard.press("m")
    assert saved(two, table) == {"term0": "rejected"}

    judge(table.with_suffix(".labels.db"), "second", "term0", "accepted", note=MARKUP)
    two.keyboard.press("4")
    expect(two.locator("#agreement")).to_contain_text("Cohen's κ = 0.00 on 1 shared candidate")
    expect(two.locator("#disputes td")).to_have_text(["term0", "rejected", f"accepted second: {MARKUP}"])
    two.keyboard.press("a")
    expect(two.locator("#disputes")).to_have_text("No disagreements.")


def test_the_list_searches_sorts_filters_and_changes_decisions(serve, visit, table):
    page = visit(serve(table))
    terms = page.locator("#rows td.term")
    page.keyboard.press("a")
    page.keyboard.press("2")
    expect(page.locator("#range")).to_have_text("1–100 of 250")
    page.keyboard.press("r")
    assert saved(page, table) == {"term0": "rejected"}
    page.keyboard.press("PageDown")
    expect(terms.first).to_have_text("term100")

    page.keyboard.press("/")
    page.keyboard.type("TERM24")
    expect(terms).to_have_count(11)
    page.get_by_role("button", name="rank").click()
    expect(terms.first).to_have_text(MARKUP)
    page.keyboard.press("/")
    page.keyboard.press("Enter")  # leaves the search field
    page.keyboard.press("Enter")
    expect(page.locator("#term")).to_have_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
    page.keyboard.press("a")
    assert saved(page, table, "decision", "drawn")["term249"] == ["accepted", "list"]
    page.get_by_label("Search").fill("")
    page.get_by_label("Decision").select_option("rejected")
    expect(terms).to_have_text(["term0"])


def test_a_random_sample_is_blind_and_gives_its_interval_only_at_the_end(serve, visit, table):
    page = visit(serve(table))
    page.keyboard.press("a")
    saved(page, table)
    page.keyboard.press("3")
    page.get_by_label("Sample size").fill("5")
    expect(page.locator("#power")).to_contain_text("none of 5 drawn from 249, at most 129")
    page.keyboard.press("Enter")
    expect(page.locator("#origin")).to_have_text("Drawn at random")
    expect(page.locator("#numbers")).to_be_empty()
    put_off = press(page, "s")
    for _ in range(4):
        assert press(page, "r") != put_off
    expect(page.locator("#progress")).to_contain_text("4 of 5 judged")
    page.reload()
    expect(page.locator("#term")).to_have_text(put_off)
    expect(page.locator("#estimate")).to_be_hidden()
    page.keyboard.press("r")
    # None of 5: the upper end is 1 − 0.025^(1/5) = 0.5218, and that of 249 is 129.9.
    expect(page.locator("#estimate .figure")).to_have_text("0 to 129")
    assert sorted(saved(page, table, "drawn").values()) == ["list", *["random"] * 5]


def test_the_concordance_is_aligned_on_the_match(serve, visit, small_corpus):
    corpus, table = small_corpus
    page = visit(serve(table, "--corpus", corpus))
    expect(page.locator("mark")).to_have_text(["heat pump", "heat pumps"])
    expect(page.locator(".left")).to_have_text(["We think that the", "<b>"])
    expect(page.locator(".chip")).to_have_text(["heat pump 1", "heat pumps 1"])
    assert len({mark.bounding_box()["x"] for mark in page.locator("mark").all()}) == 1
    page.keyboard.press("v")
    expect(page.locator("#term")).to_have_text("heat pumps")
    page.keyboard.press("a")
    assert saved(page, table, "decision", "form") == {"heat pump": ["accepted", "heat pumps"]}
    collex.add_labels(table.with_name("merged.db"), table.with_suffix(".labels.db"))
    (example,) = collex.export(table, table.with_name("merged.db"))["example"]  # without the corpus
    assert example == "We think that the heat pump is very quiet."
    expect(page.locator("#empty")).to_contain_text("You have seen every candidate.")
