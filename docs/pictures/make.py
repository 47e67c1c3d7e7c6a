"""Make the README's pictures from the demo's opening."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

HERE = Path(__file__).parent
SIZE = {"width": 920, "height": 860}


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


def photograph(page: Page, url: str) -> None:
    """The opening's totals are always the same, though its dice may differ."""
    page.goto(url)
    page.locator(".story", has_text="No creditor ever shot back").evaluate("post => post.scrollIntoView()")
    page.screenshot(path=HERE / "thread.png", animations="disabled")
    with page.expect_navigation():
        page.locator("#tab-table").click()
    page.screenshot(path=HERE / "table.png", animations="disabled")


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("This needs chromium on PATH.")
    with demo() as url, sync_playwright() as playwright:
        photograph(playwright.chromium.launch(executable_path=chromium).new_page(viewport=SIZE), url)


if __name__ == "__main__":
    main()
