"""The table page in Chromium, while the demo's game goes on."""

import re

import pytest

from tests.browser.playing import PHONE, choose, message, open_table, post

pytestmark = pytest.mark.browser

STATS = "cool 0, hard 0, hot 0, sharp 0, weird 0"


def test_a_phones_first_screen_has_a_line_for_everyone(demo, new_page, expect):
    post(demo, "ben", *(f"join as {name}: {STATS}" for name in ("Marie", "Uncle", "Tum Tum", "Fleece")))
    post(demo, "mc", "give Bish hold 2", "give Marie +1 forward")
    post(demo, "ben", "as Marie, seize by force vs Keeler")
    page = open_table(new_page(viewport=PHONE), demo)
    for words in (
        "Waiting for ana",
        "Marie vs Keeler",
        "Bish Harm 5 of 6 left hold 2",
        "Marie Harm 6 of 6 left +1 forward",
    ):
        expect(page.locator("#glance")).to_contain_text(words)
    for row in page.locator("#glance li").all():
        box = row.bounding_box()
        assert box["y"] + box["height"] < PHONE["height"] and box["height"] < 40, row.inner_text()


def test_left_open_it_keeps_up_and_says_when_the_game_is_closed(demo, new_page, expect):
    page = open_table(new_page(), demo)
    page.locator("#moves summary").first.click()
    post(demo, "ana", "pick #2 terrible harm, little harm")
    expect(page.locator("#entry-2")).to_contain_text("Rook suffers 3")
    expect(page.locator("#glance")).to_contain_text("Anyone can make a move")
    expect(page.locator("#moves details").first).to_have_attribute("open", "")
    message(demo, "mc", f"archive {demo.url}threads/1/")
    expect(page.locator("#glance")).to_contain_text("This game is closed")
    expect(page.locator("body")).not_to_contain_text(re.compile("Anyone can make|Composer"))


def test_it_says_when_it_has_lost_touch_and_withdraws_its_tag(demo, browser, expect):
    with browser.new_context() as context:  # not `new_page`, since requests are meant to fail
        page = open_table(context.new_page(), demo, "ben")
        context.set_offline(True)
        choose(page, enemy="Dremmer")
        expect(page.locator("#trouble")).to_contain_text("can't be reached")
        expect(page.locator("#tag")).to_have_count(0)
        context.set_offline(False)
        expect(page.locator("#tag")).to_have_value(re.compile("vs Dremmer"))
        expect(page.locator("#trouble")).to_be_empty()


def test_it_remembers_the_viewers_character_and_names_it_in_the_tag(demo, new_page, expect):
    page = open_table(new_page(), demo)
    bare = page.url.partition("?")[0]
    choose(page, character="Bish")
    page.goto(bare)
    expect(page.locator("#tag")).to_have_value(re.compile(r"^\[move\]as Bish, "))
    expect(page.locator("#glance .own")).to_contain_text("Bish")


def test_the_charts_lines_start_where_each_pc_joined(demo, new_page):
    post(demo, "ana", "pick #2 terrible harm, control")
    post(demo, "ben", f"join as Marie: {STATS}")
    post(demo, "mc", "harm Marie 1")
    page = open_table(new_page(), demo)
    paths = page.locator(".harm-line").evaluate_all("lines => lines.map(line => line.getAttribute('d'))")
    keeler, bish, marie = ([int(x) for x in re.findall(r"[MH](\d+)", path)] for path in paths)
    assert keeler[0] < bish[0] < bish[1] < keeler[1] < marie[0] < marie[1]
