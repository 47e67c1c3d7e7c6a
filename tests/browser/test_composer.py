"""The composer in Chromium, against the demo's referee."""

import re

import pytest

from tests.browser.playing import PHONE, choose, message, open_table, post

pytestmark = pytest.mark.browser


def tag(page, expect, words):
    expect(page.locator("#tag")).to_have_value(re.compile(words))
    return page.locator("#tag").input_value()


def test_an_open_move_is_warned_of_and_can_be_answered(demo, new_page, expect):
    page = open_table(new_page(), demo)
    expect(page.locator("#composer-move")).to_have_value("#2 pick 2 for Keeler")
    choose(page, move="seize by force")
    expect(page.locator(".composer-warning")).to_contain_text("unfinished move, #2")
    expect(page.locator("#tag")).to_have_count(0)
    choose(page, move="#2 pick 2 for Keeler")
    expect(page.locator(".composer-warning")).to_have_count(0)
    choose(page, pick1="terrible harm", pick2="control")
    post(demo, "ana", tag(page, expect, "pick #2 terrible harm, control"))
    expect(page.locator("#glance")).to_contain_text("Nobody is being waited on")


def test_a_sealed_conflict_warns_both_sides_and_keeps_the_bonus_that_it_may_hold(demo, new_page, expect):
    post(demo, "ana", "pick #2 little harm, control")
    post(demo, "mc", "give Keeler +2 forward")
    page = open_table(new_page(), demo)
    choose(page, enemy="Dremmer")
    expect(page.locator(".composer-chance").first).to_contain_text("72%")
    post(demo, "ana", "seize by force vs Bish")
    expect(page.locator(".composer-chance").first).to_contain_text("42%")
    expect(page.locator("#odds")).to_contain_text("may be using it: Keeler's +2")
    for character, enemy in (("Keeler", "Bish"), ("Bish", "Keeler")):
        choose(page, character=character, enemy=enemy)
        expect(page.locator(".composer-warning")).to_contain_text(f"{character} is in #4 already")


def test_a_field_in_use_is_left_alone(demo, new_page, expect):
    page = open_table(new_page(), demo, "ben")
    move = page.get_by_label("Move", exact=True)
    choose(page, enemy="Dremmer")
    move.focus()
    page.keyboard.type("help", delay=200)
    tag(page, expect, "as Bish, help for Keeler")
    expect(move).to_have_value("help")

    choose(page, modifier="+1")
    move.click()
    tag(page, expect, r"\+1")
    assert move.evaluate("list => list.matches(':open')")
    page.keyboard.press("Escape")
    choose(page, move="seize by force")
    tag(page, expect, "vs Dremmer")


def test_what_is_chosen_before_the_script_has_come_is_kept(demo, new_page, expect):
    page, held = open_table(new_page(), demo, "ben"), []
    page.route("**/table.js", lambda route: held.append(route))
    page.reload(wait_until="commit")
    choose(page, enemy="Dremmer")
    page.get_by_label("Name", exact=True).fill("Marie")
    held.pop().continue_()
    tag(page, expect, "vs Dremmer")
    expect(page.locator("#join-tag")).to_have_value(re.compile("join as Marie"))


def test_a_typed_name_is_questioned_and_shown_in_place_of_the_enemy(demo, new_page, expect):
    page = open_table(new_page(), demo, "ben")
    choose(page, enemy="Keeler")
    page.get_by_label("Or a new name").press_sequentially("Dremer", delay=100)
    expect(page.locator(".composer-warning")).to_contain_text("Did you mean Dremmer?")
    expect(page.locator("#composer-enemy option:checked")).to_have_text("The name typed")
    choose(page, enemy="Dremmer")
    tag(page, expect, "vs Dremmer")
    expect(page.get_by_label("Or a new name")).to_have_value("")


def test_a_join_line_is_warned_of_or_accepted(demo, new_page, expect):
    page = open_table(new_page(), demo, "ben")
    for name in ("Last", "MC", "13"):
        page.get_by_label("Name", exact=True).fill(name)
        expect(page.locator("#join-notes")).to_contain_text(f"“{name}” can't be a name")
    page.get_by_label("Gear 1", exact=True).fill("leather jacket")
    page.get_by_label("Name", exact=True).fill("Marie")
    expect(page.locator("#join-tag")).to_have_value(re.compile("join as Marie"))
    post(demo, "ben", page.locator("#join-tag").input_value())
    expect(page.locator('[data-character="Marie"]')).to_contain_text(re.compile(r"leather jacket(?! \d)"))


def test_hold_a_watch_a_prize_and_an_ending_can_be_composed(demo, new_page, expect):
    post(demo, "mc", "give Bish hold 1")
    post(demo, "ben", "stand overwatch for Keeler +10, pick 1, 2")
    page = open_table(new_page(), demo, "ben")
    choose(page, move="spend hold")
    choose(page, pick1="order")
    post(demo, "ben", tag(page, expect, "as Bish, spend hold: order for Keeler"))
    choose(page, move="fire overwatch", enemy="Dremmer")
    line = tag(page, expect, "fire overwatch vs Dremmer")
    foretold = page.locator("#odds p", has_text="Dremmer suffers").inner_text()
    post(demo, "ben", line)
    expect(page.locator(".entries li").first).to_contain_text(foretold)
    choose(page, move="seize by force")
    page.get_by_label("Prize").fill("the truck")
    tag(page, expect, "seize the truck by force vs Dremmer")
    choose(page, move="single combat", then="fight on")
    post(demo, "ben", tag(page, expect, "then fight on"))


def test_each_band_says_what_it_does(demo, new_page, expect):
    page = open_table(new_page(), demo, "ben")
    for move in ("help", "interfere", "stand overwatch", "turn the tables"):
        choose(page, move=move)
        tag(page, expect, move)
        for band in page.locator(".composer-bands li").all():
            assert band.locator("p:not(.composer-chance)").count(), move
        if move == "stand overwatch":
            expect(page.locator("#odds .menu li").first).to_contain_text(":")


def test_a_move_is_composed_and_copied_by_keyboard_alone(demo, new_page, expect):
    page = open_table(new_page(permissions=["clipboard-read", "clipboard-write"]), demo)

    def tab_to(selector):
        page.wait_for_selector(selector)
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate("wanted => document.activeElement.matches(wanted)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    tab_to('[href="#composer"]')
    page.keyboard.press("Enter")
    for field, keys in (("character", "B"), ("enemy", "D"), ("pick1", "l"), ("pick2", "c"), ("pick3", "f")):
        tab_to(f"#composer-{field}")
        page.keyboard.type(keys)
    tag(page, expect, "frighten")
    tab_to("#copy-tag")
    page.keyboard.press("Enter")
    expect(page.locator("#copy-tag")).to_have_text("Copied")
    # Dremmer's 3 harm, less Bish's armor, is 2 whatever the dice say, and little harm leaves 1 of that.
    post(demo, "ben", page.evaluate("navigator.clipboard.readText()"))
    expect(page.locator('[data-character="Bish"] .harm')).to_contain_text("4 of 6")


def test_it_works_with_no_script(demo, new_page, expect):
    page = open_table(new_page(java_script_enabled=False), demo, "ben")
    choose(page, enemy="Dremmer")
    page.get_by_role("button", name="Update").click()
    tag(page, expect, "as Bish, seize by force vs Dremmer")
    assert "as=ben" in page.url


def test_no_list_or_tag_is_cut_off_on_a_phone(demo, new_page, expect):
    name = "The Very Reverend Dog Head of the Salt Flats"
    message(demo, "mc", f'npc "{name}": 2-harm')
    post(demo, "mc", f'harm "{name}" 1')
    page = open_table(new_page(viewport=PHONE), demo, "ben")
    choose(page, enemy=name, pick1="terrible harm", pick2="little harm", pick3="control", pick4="frighten")
    tag(page, expect, "frighten")
    cut = page.locator("#composer select, #tag").evaluate_all(
        """boxes => boxes.filter(box => {
            if (!box.options) return box.scrollHeight > box.clientHeight;
            const pen = document.createElement("canvas").getContext("2d"), style = getComputedStyle(box);
            pen.font = style.font;
            const lines = Math.ceil(pen.measureText(box.selectedOptions[0].text).width / (box.clientWidth - 36));
            return lines * parseFloat(style.fontSize) * 1.1 + 12 > box.clientHeight;
        }).map(box => box.id)"""
    )
    assert cut == []
