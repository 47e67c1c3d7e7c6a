"""axe-core on every kind of page, at a small phone's width, in light and dark."""

import os
from pathlib import Path

import pytest

from tests.browser.playing import PHONE, choose, click, send, suggested

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def faults():
    """A page's serious and critical faults, as each rule with the elements that break it."""
    script = Path(os.environ.get("AXE_SCRIPT", ""))
    assert script.is_file(), "Set AXE_SCRIPT to axe-core's axe.min.js, or use `bash .ci/run browser`."
    source = script.read_text(encoding="utf-8")

    def check(page):
        page.evaluate(source)  # not a script tag, which the page's policy would refuse
        result = page.evaluate("axe.run({preload: false})")
        assert result["passes"]
        return {
            rule["id"]: [(node["html"], node["failureSummary"]) for node in rule["nodes"]]
            for rule in result["violations"]
            if rule["impact"] in ("serious", "critical")
        }

    return check


@pytest.fixture(params=["light", "dark"])
def phone(request, demo, new_page):
    page = new_page(viewport=PHONE, color_scheme=request.param, reduced_motion="reduce")
    page.goto(demo.url)
    return page


def say(page, text):
    page.locator("#text").fill(text)
    send(page)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_the_check_finds_faint_text_and_a_box_with_no_label(demo, new_page, faults):
    page = new_page()
    page.goto(demo.url)
    page.locator("h1").evaluate("heading => heading.style.color = '#ddd'")
    page.locator("main").evaluate("main => main.append(document.createElement('input'))")
    assert set(faults(page)) == {"color-contrast", "label"}


def test_the_thread_and_private_messages_have_no_serious_fault(phone, faults, expect):
    say(phone, "[move]seize the peaches by force vs Bish[/move]")
    expect(phone.locator(".letter")).to_be_visible()
    assert (faults(phone), fits(phone)) == ({}, True)
    click(phone, phone.locator(".letter"))
    expect(phone.locator("#posts")).to_contain_text("Keeler, seize by force")
    assert (faults(phone), fits(phone)) == ({}, True)


def test_the_table_page_has_no_serious_fault(phone, faults, expect):
    click(phone, phone.locator("#tab-table"))
    choose(phone, move="seize by force")
    expect(phone.locator(".composer-warning")).to_be_attached()
    assert (faults(phone), fits(phone)) == ({}, True)
    choose(phone, enemy="Dremmer")
    expect(phone.locator("#odds")).to_be_visible()
    phone.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    assert (faults(phone), fits(phone)) == ({}, True)


def test_the_archive_of_a_game_played_in_the_demo_has_no_serious_fault(phone, demo, faults, expect, tmp_path):
    suggested(phone, "pick #2").click()
    send(phone)
    phone.goto(f"{demo.url}messages/?as=mc")
    say(phone, f"archive {demo.url}threads/1/")
    with phone.expect_download() as download:
        phone.locator('a[href*="/thread.html"]').click()
    download.value.save_as(book := tmp_path / "thread.html")
    phone.goto(book.as_uri())
    expect(phone.locator(".harm-chart")).to_be_visible()
    assert (faults(phone), fits(phone)) == ({}, True)
