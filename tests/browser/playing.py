"""Playing in the demo: by clicking, or behind a page's back."""

import re
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from tests.live.process import eventually

PHONE = {"width": 360, "height": 740}


def click(page, target):
    with page.expect_navigation():
        target.click()


def become(page, name):
    click(page, page.locator(f"#seat-{name}"))


def send(page):
    """Returns once the page shows the referee's answer."""
    page.wait_for_selector("body:not(.sending)")
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.locator("#write button").click()
    page.wait_for_selector("body:not(.sending) #posts:not([data-awaiting])", state="attached")


def suggested(page, words):
    return page.locator(".suggested", has_text=words).last


def post(demo, name, *lines, path="threads/1/"):
    """Each line is a command or a whole tag. Fails if the referee refuses one."""
    text = "\n".join(line if line.startswith("[") else f"[move]{line}[/move]" for line in lines)
    opener = build_opener(ProxyHandler({}))
    opener.open(f"{demo.url}{path}?as={name}", urlencode({"text": text}).encode()).close()

    def answered():
        with opener.open(f"{demo.url}messages/?as={name}") as messages:
            return "data-awaiting" not in (page := messages.read().decode()) and page

    assert not re.findall("Not run.*", eventually(answered, "the referee"))


def message(demo, name, *lines):
    post(demo, name, *lines, path="messages/")


def open_table(page, demo, name="ana"):
    page.goto(f"{demo.url}?as={name}")
    click(page, page.locator("#tab-table"))
    return page


def choose(page, **labels):
    """Each keyword is a field's name, like move or pick1."""
    for name, label in labels.items():
        page.locator(f"#composer-{name}").select_option(label=label)
