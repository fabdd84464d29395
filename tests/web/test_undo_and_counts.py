"""Undo and the counts on the real page, across a restart with a table that has lost rows."""

import pytest

import collex

expect = pytest.importorskip("playwright.sync_api").expect


def test_undo_and_counts_hold_after_the_table_was_made_anew(serve, visit, terms, tmp_path):
    table, rows = tmp_path / "t.tsv", {key: [key] for key in ("rein", "bit", "mane", "tail")}
    collex.write_table(terms(rows | {"hoove": ["hooves"]}), table)
    server = serve(table)
    page = visit(server)
    badges = page.locator("#rows .badge")
    page.keyboard.press("2")
    page.get_by_role("button", name="Accept 5 open rows").click()
    expect(badges).to_have_text(["accepted"] * 5)
    page.keyboard.press("r")
    expect(page.locator("#saved")).to_contain_text("All saved")
    expect(badges).to_have_text(["rejected", *["accepted"] * 4])

    server.kill()
    collex.write_table(terms({"hoof": ["hoof", "hooves"], "bit": ["bit"]}), table, overwrite=True)
    page.goto(serve(table, port=server.port).url)
    expect(page.locator(".stat.accepted b")).to_have_text("4")
    page.keyboard.press("4")
    expect(page.locator("#agreement")).to_contain_text("4 accepted, 1 rejected")
    page.keyboard.press("5")
    expect(page.locator("#exportable")).to_contain_text("The file will hold 4 terms")
    page.keyboard.press("2")
    page.locator("select[name=decision]").select_option("accepted")
    expect(page.locator("#rows td.term")).to_have_text(["hooves", "bit", "mane", "tail"])

    page.locator("select[name=decision]").select_option("")
    expect(badges).to_have_count(5)
    page.keyboard.press("Escape")
    page.keyboard.press("u")
    expect(badges).to_have_text(["accepted"] * 5)
    page.keyboard.press("u")
    expect(page.locator("#undone")).to_have_text("Undone: 5 rows open again.")
    expect(badges).to_have_text(["open"] * 2)
