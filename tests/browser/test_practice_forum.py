"""The demo, played in Chromium with real dice."""

import re

import pytest

from tests.browser.playing import PHONE, become, click, message, open_table, post, send, suggested

pytestmark = pytest.mark.browser


def all_that_is_shown(page, demo, name):
    """A member's thread, messages and side panel, without the times."""
    shown = []
    for path in ("threads/1/", "messages/"):
        page.goto(f"{demo.url}{path}?as={name}")
        shown += page.locator(".text, aside").all_inner_texts()
    return "\n".join(shown)


def test_a_conflict_is_played_by_clicking_and_stays_sealed_until_the_mc_approves(demo, new_page, expect):
    page, other = new_page(), new_page()
    page.goto(demo.url)
    suggested(page, "pick #2").click()
    send(page)
    expect(page.locator(".ruling").last).to_contain_text("Rook suffers 3")
    page.get_by_role("link", name="Fight Bish for the peaches").click()
    expect(page.get_by_label("Reply as ana")).to_have_value("[move]seize the peaches by force vs Bish[/move]")
    send(page)
    expect(page.locator(".ruling").last).to_contain_text("sealed conflict")
    expect(page.locator("#seat-ben")).to_contain_text("sealed")
    bens_before = all_that_is_shown(other, demo, "ben")

    click(page, page.get_by_role("link", name="written to you in private"))
    anas_roll = re.search(r"Keeler, seize by force: dice \d \+ \d", page.locator("#posts").inner_text())[0]
    suggested(page, "pick #3").click()
    send(page)
    expect(page.locator(".ruling").last).to_contain_text("sealed")
    assert all_that_is_shown(other, demo, "ben") == bens_before

    become(page, "ben")
    suggested(page, "pick #3").click()
    send(page)
    bens_roll = re.search(r"Bish, seize by force: dice \d \+ \d", page.locator("#posts").inner_text())[0]
    assert anas_roll not in all_that_is_shown(other, demo, "ben")
    assert bens_roll not in all_that_is_shown(other, demo, "ana")

    become(page, "mc")
    suggested(page, "approve 3").click()
    send(page)
    click(page, page.get_by_role("link", name="the thread").last)
    reveal = page.locator(".ruling").last
    for revealed in (anas_roll, bens_roll, "terrible harm", "Bish suffers", "Keeler suffers"):
        expect(reveal).to_contain_text(revealed)
    reveal.get_by_role("link", name="post", exact=True).click()
    expect(page.locator("article:target")).to_contain_text("seize the peaches by force vs Bish")


def test_replies_arrive_by_themselves_and_a_draft_survives_everything(demo, new_page, expect):
    ben, ana = new_page(), new_page()
    ben.goto(f"{demo.url}?as=ben")
    ben.get_by_label("Reply as ben").fill("Bish reloads.")
    ana.goto(demo.url)
    suggested(ana, "pick #2").click()
    send(ana)
    expect(ben.locator(".ruling").last).to_contain_text("Rook suffers 3")
    expect(ben.locator("aside")).to_contain_text("Rook")
    expect(ben.get_by_label("Reply as ben")).to_be_focused()

    ben.get_by_role("link", name="Run for cover").click()
    become(ben, "mc")
    expect(ben.get_by_label("Reply as mc")).to_have_value("")
    become(ben, "ben")
    click(ben, ben.locator("#tab-messages"))
    click(ben, ben.get_by_role("link", name="Fight Keeler"))
    box = ben.get_by_label("Reply as ben")
    expect(box).to_have_value("Bish reloads.\n[move]seize the peaches by force vs Keeler[/move]")
    box.press("Control+Enter")
    expect(box).to_have_value("")
    expect(ana.locator("#tab-messages .count")).to_have_text("1 unread")


def test_a_question_is_answered_by_a_button_without_leaving_the_thread(demo, new_page, expect):
    page = new_page(viewport=PHONE)
    page.goto(f"{demo.url}?as=ben")
    page.get_by_label("Reply as ben").fill("[move]seize by force vs Dremer[/move]")
    send(page)
    expect(yes := page.get_by_role("button", name="Yes: seize by force vs Dremmer")).to_be_in_viewport()
    yes.click()
    expect(page.locator("#posts .ruling").last).to_contain_text("#3 Bish · seize by force vs Dremmer")
    expect(yes).to_have_count(0)


def test_a_post_made_offline_stays_in_the_box(demo, browser, expect):
    with browser.new_context() as context:  # not `new_page`, since the post is meant to fail
        page = context.new_page()
        page.goto(demo.url)
        page.get_by_label("Reply as ana").fill("Keeler waits.")
        context.set_offline(True)
        page.locator("#write button").click()
        expect(page.locator("#dialog")).to_contain_text("No answer")
        context.set_offline(False)
        page.reload()
        expect(page.get_by_label("Reply as ana")).to_have_value("Keeler waits.")


def test_it_can_be_played_on_a_small_phone_with_no_script(demo, new_page, expect):
    page = new_page(java_script_enabled=False, viewport={"width": 360, "height": 640}, color_scheme="dark")
    page.goto(demo.url)
    click(page, suggested(page, "pick #2"))
    box = page.get_by_label("Reply as ana")
    box.fill(f"[center][color=red]{'A' * 200}[/color][/center]{box.input_value()}")
    send(page)
    expect(page.locator(".ruling").last).to_contain_text("Rook suffers 3")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    click(page, page.get_by_role("link", name="Edit").last)
    page.get_by_label("Your post").fill("Second thoughts.")
    click(page, page.get_by_role("button", name="Save"))
    expect(page.locator("article:target")).to_contain_text("Second thoughts.")
    page.locator("article:target summary").click()
    click(page, page.get_by_role("button", name="Delete this post"))
    expect(page.locator("#posts")).not_to_contain_text("Second thoughts.")


def test_the_table_page_leads_back_to_the_thread_as_the_same_member(demo, new_page, expect):
    page = new_page()
    for link in ("Go to the thread", "#1 Bish"):
        open_table(page, demo, "ben")
        click(page, page.get_by_role("link", name=link))
        expect(page.get_by_label("Reply as ben")).to_be_visible()


def test_an_archived_thread_says_so_and_keeps_what_was_typed(demo, browser, expect):
    with browser.new_context() as context:  # not `new_page`, since the post is meant to fail
        page = context.new_page()
        page.goto(demo.url)
        page.get_by_label("Reply as ana").fill("One more thing.")
        post(demo, "ana", "pick #2 terrible harm, little harm")
        message(demo, "mc", f"archive {demo.url}threads/1/")
        expect(page.locator("aside")).to_contain_text("archived")
        send(page)
        expect(page.locator("#dialog")).to_contain_text("This thread is archived")
        expect(page.get_by_label("Reply as ana")).to_have_value("One more thing.")
        page.goto(demo.url)
        expect(page.locator("#write")).to_contain_text("This thread is archived")


@pytest.mark.parametrize("start", ["threads/1/", "messages/"])
def test_back_does_not_put_a_posted_move_in_the_box_again(demo, new_page, expect, start):
    page = new_page()
    page.goto(f"{demo.url}{start}?as=ben")
    page.get_by_role("link", name="Run for cover").click()
    expect(page.get_by_label("Reply as ben")).to_have_value("[move]act under fire[/move]")
    send(page)
    become(page, "mc")
    page.go_back()
    expect(page.locator(".ruling").last).to_contain_text("act under fire")
    expect(page.get_by_label("Reply as ben")).to_have_value("")


def test_a_phone_shows_who_is_waited_on_and_whole_words_in_its_tabs(demo, new_page, expect):
    post(demo, "ben", "seize by force vs Keeler")
    page = new_page(viewport=PHONE)
    page.goto(demo.url)
    expect(page.locator("#tab-messages .count")).to_be_visible()
    expect(page.locator("#first-wait")).to_contain_text("You, to pick 2 for Keeler")
    expect(page.locator("#first-wait")).to_be_in_viewport()
    lines = """tab => {
        const word = new Range();
        word.selectNode(tab.firstChild);
        return word.getClientRects().length;
    }"""
    assert page.locator("#tab-messages").evaluate(lines) == 1


def test_neither_side_of_a_conflict_sees_whether_the_other_has_answered(demo, new_page):
    post(demo, "ben", "seize by force vs Keeler")
    page = new_page()

    def seats():
        page.goto(f"{demo.url}messages/?as=ben")
        return page.locator(".bar, aside").evaluate_all("parts => parts.map(part => part.innerHTML)")

    before = seats()
    message(demo, "ana", "seize by force vs Bish, pick 1, 2, 3, 4")
    assert seats() == before
