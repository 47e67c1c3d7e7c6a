"""Make the README's pictures from the demo's opening and from a short hosted game."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, expect, sync_playwright

HERE = Path(__file__).parent
SIZE = {"width": 920, "height": 860}
PHONE = {"width": 400, "height": 860}
HOSTED_GAME = (
    ("ana", "join as Keeler: cool +1, hard +2, hot -1, sharp +1, weird 0, 1-armor, shotgun 3-harm"),
    ("mc", "start session"),
    ("mc", "npc Dremmer: 3-harm, 1-armor"),
    ("mc", "harm Keeler from Dremmer"),
)


@contextmanager
def running(*arguments: str) -> Iterator[str]:
    """The first address that the command prints."""
    command = [sys.executable, "-m", "forum_bridge", *arguments, "--port", "0"]
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=folder) as process,
    ):
        try:
            addresses = (found[0] for line in process.stdout if (found := re.search(r"http://\S+", line)))
            yield next(addresses, None) or sys.exit(f"“{arguments[0]}” did not start.")
        finally:
            process.terminate()


def photograph(page: Page, url: str) -> None:
    """The opening's totals are always the same, though its dice may differ."""
    page.goto(url)
    page.locator(".story", has_text="No creditor ever shot back").evaluate("post => post.scrollIntoView()")
    page.screenshot(path=HERE / "thread.png", animations="disabled")
    with page.expect_navigation():
        page.locator("#tab-table").click()
    page.screenshot(path=HERE / "table.png", animations="disabled")


def signed_in(browser: Browser, link: str) -> Page:
    page = browser.new_page(viewport=PHONE)
    page.goto(link)
    page.get_by_role("button", name="Play as").click()
    return page


def photograph_the_mc(browser: Browser, link: str) -> None:
    mc = signed_in(browser, link)
    mc.get_by_label("A player's name").fill("ana")
    mc.get_by_role("button", name="Make their link").click()
    pages = {"mc": mc, "ana": signed_in(browser, mc.locator("#link").input_value())}
    mc.reload()
    for who, line in HOSTED_GAME:
        pages[who].locator("#text").fill(line)
        pages[who].get_by_role("button", name="Send in the open").click()
        expect(pages[who].locator("#text")).to_have_value("")
    expect(mc.locator(".sheet")).to_contain_text("4 of 6")
    mc.get_by_label("Harm: Keeler").click()
    mc.get_by_label("Weapon").select_option("2-harm")
    mc.wait_for_selector("body:not(.sending)")
    mc.locator("#session").evaluate("section => section.scrollIntoView()")
    mc.screenshot(path=HERE / "mc.png")


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("This needs chromium on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        with running("demo", "--no-browser") as url:
            photograph(browser.new_page(viewport=SIZE), url)
        with running("host", "Rust Valley") as link:
            photograph_the_mc(browser, link)


if __name__ == "__main__":
    main()
