"""How quickly the browser application answers a key or a click, on a large index and a long table."""

import shutil
import subprocess
import time
from pathlib import Path
from statistics import median

from measuring import COLLEX, header, row

LIMIT = 0.3  # seconds
WORDS = ("Anspruch", "Haus", "stellen", "Recht", "groß", "Antrag", "Zeit")
# From the event to the first frame in which the condition holds, by the page's own clock.
TIMER = """() => {
  const note = (event) => (window.acted = event.timeStamp);
  for (const kind of ["keydown", "click", "input"]) addEventListener(kind, note, true);
  window.timed = (holds) => new Promise((resolve) => {
    const end = () => resolve((performance.now() - window.acted) / 1000);
    const look = () => (window.acted && holds() ? end() : requestAnimationFrame(look));
    window.acted = 0;
    look();
  });
}"""


def timed(page, action, watched: str) -> float:
    """The seconds from an action until the text of the `watched` element has changed."""
    text = f"document.querySelector({watched!r})?.textContent"
    page.evaluate(f"() => {{ const old = {text}; window.answer = timed(() => {text} !== old) }}")
    action()
    seconds = page.evaluate("window.answer")
    page.wait_for_timeout(250)  # a quick user's pace
    return seconds


def judging(page) -> dict[str, list[float]]:
    def press(key):
        return lambda: page.keyboard.press(key)

    def click(selector):
        return lambda: page.click(selector)

    times = {"A decision, until the next card": [timed(page, press(key), "#term") for key in "aarar" * 4]}
    times["A decision, until it is saved"] = [timed(page, press(key), ".stats") for key in "aarar" * 4]
    times["Undo"] = [timed(page, press("u"), ".stats") for _ in range(5)]
    times["Opening the list"] = [timed(page, press("2"), "#range")]
    times["The list's next page"] = [timed(page, press("PageDown"), "#range") for _ in range(5)]
    times["Sorting it"] = [
        timed(page, click(f"th button:text('{name}')"), "#rows")
        for name in ("frequency", "term", "documents", "rank")
    ]
    times["Accepting a page of 100, and undoing that"] = [
        timed(page, action, "#rows") for action in (click("#bulk .accepted"), press("u")) * 2
    ]
    page.focus("#filters [name=search]")
    times["A letter in its search"] = [timed(page, press(letter), "#range") for letter in "recht"]
    page.keyboard.press("Escape")
    times["The preview of an export"] = [timed(page, press("5"), "#preview")]
    return times


def looking_up(page) -> dict[str, list[float]]:
    times = {
        name: []
        for name in (
            "A profile",
            "A collocate's examples",
            "A tick",
            "A word's lines",
            "Their next page",
            "Back",
        )
    }
    page.click("#areas [data-area=words]")
    page.wait_for_timeout(5000)  # the user types, and the workers start
    for word in WORDS:
        page.click("#bar a:text('Profile')")
        page.fill("[name=q]", word)
        times["A profile"].append(timed(page, lambda: page.keyboard.press("Enter"), "#word-result"))
        times["A collocate's examples"].append(
            timed(page, page.locator(".group summary").first.click, ".group details[open]")
        )
        times["A tick"].append(timed(page, page.locator(".group input").first.click, "#entry-count"))
        times["A word's lines"].append(
            timed(page, page.locator("#bar a:text('Lines')").click, "#word-result")
        )
        times["Their next page"].append(
            timed(page, page.locator("#word-result a:text('Next')").first.click, "#word-result")
        )
        times["Back"].append(
            timed(page, lambda: page.evaluate("acted = performance.now(), history.back()"), "#word-result")
        )
    return times


def report(project: Path) -> None:
    """For a project that has its index and its table. Its labels and entries are dropped first."""
    from playwright.sync_api import sync_playwright

    for name in ("terms.labels.db", "entries.json"):
        (project / name).unlink(missing_ok=True)
    command = [*COLLEX, "app", project, "--no-browser", "--port", "0"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_default_timeout(300_000)
            address, start = server.stdout.readline().strip(), time.perf_counter()
            page.goto(address)
            page.wait_for_selector("#card:visible")
            opened, size = time.perf_counter() - start, page.inner_text("#progress progress + p")
            page.wait_for_selector("#evidence li")
            print(
                f"\n{size}. The first card took {opened:.1f} s, and its lines "
                f"{time.perf_counter() - start:.1f} s."
            )
            page.evaluate(TIMER)
            header("Action", "Times", "Median", "Slowest", f"Slowest, as a share of {LIMIT} s")
            for name, times in (judging(page) | looking_up(page)).items():
                row(
                    name,
                    len(times),
                    f"{median(times):.3f} s",
                    f"{max(times):.3f} s",
                    f"{max(times) / LIMIT:.2f}",
                )
        finally:
            server.terminate()
