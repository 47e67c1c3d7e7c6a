"""Make the README's pictures, by playing a turn in the demo."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

HERE = Path(__file__).parent
SIZE = {"width": 920, "height": 700}
MARGIN = 20


@contextmanager
def demo() -> Iterator[str]:
    command = [sys.executable, "-m", "forum_bridge", "demo", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            if not (words := process.stdout.readline().split()):
                sys.exit("The demo did not start.")
            yield words[-1]
        finally:
            process.terminate()


def play(page: Page, url: str) -> None:
    """The opening's dice are loaded, and answering its open pick rolls none, so the numbers are always the same."""
    page.goto(url)
    page.locator(".offer", has_text="pick #2").last.click()
    with page.expect_navigation():
        page.get_by_role("button", name="Post reply").click()
    page.goto(url)
    page.locator(".story", has_text="Keeler drops off the catwalk").evaluate("post => post.scrollIntoView()")
    bottom = page.locator(".ruling").last.evaluate("reply => Math.ceil(reply.getBoundingClientRect().bottom)")
    page.set_viewport_size({**SIZE, "height": bottom + MARGIN})
    page.screenshot(path=HERE / "thread.png", animations="disabled")
    page.set_viewport_size(SIZE)
    with page.expect_navigation():
        page.locator("#tab-table").click()
    page.screenshot(path=HERE / "table.png", animations="disabled")


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("This needs chromium on PATH.")
    with demo() as url, sync_playwright() as playwright:
        play(playwright.chromium.launch(executable_path=chromium).new_page(viewport=SIZE), url)


if __name__ == "__main__":
    main()
