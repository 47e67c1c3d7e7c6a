"""The demo, played in Chromium with real dice."""

import re

import pytest

pytestmark = pytest.mark.browser


def click(page, target):
    with page.expect_navigation():
        target.click()


def become(page, name):
    click(page, page.locator(f"#seat-{name}"))


def send(page):
    click(page, page.locator("#write button"))


def offer(page, words):
    return page.locator(".offer", has_text=words).last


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
    offer(page, "pick #2").click()
    send(page)
    expect(page.locator(".ruling").last).to_contain_text("Rook suffers 3")
    page.get_by_role("link", name="Fight Bish for the peaches").click()
    expect(page.get_by_label("Reply as ana")).to_have_value("[move]seize the peaches by force vs Bish[/move]")
    send(page)
    expect(page.locator(".ruling").last).to_contain_text("sealed conflict")
    expect(page.locator("#seat-ben .count")).to_have_text("1 unread")
    bens_before = all_that_is_shown(other, demo, "ben")

    click(page, page.get_by_role("link", name="written to you in private"))
    anas_roll = re.search(r"Keeler, seize by force: dice \d \+ \d", page.locator("#posts").inner_text())[0]
    offer(page, "pick #3").click()
    send(page)
    expect(page.locator(".ruling").last).to_contain_text("sealed")
    assert all_that_is_shown(other, demo, "ben") == bens_before

    become(page, "ben")
    offer(page, "pick #3").click()
    send(page)
    bens_roll = re.search(r"Bish, seize by force: dice \d \+ \d", page.locator("#posts").inner_text())[0]
    assert anas_roll not in all_that_is_shown(other, demo, "ben")
    assert bens_roll not in all_that_is_shown(other, demo, "ana")

    become(page, "mc")
    offer(page, "approve 3").click()
    send(page)
    click(page, page.get_by_role("link", name="the thread"))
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
    offer(ana, "pick #2").click()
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
    with ben.expect_navigation():
        box.press("Control+Enter")
    expect(box).to_have_value("")
    expect(ana.locator("#tab-messages .count")).to_have_text("1 unread")


def test_it_can_be_played_on_a_small_phone_with_no_script(demo, new_page, expect):
    page = new_page(java_script_enabled=False, viewport={"width": 360, "height": 640}, color_scheme="dark")
    page.goto(demo.url)
    click(page, offer(page, "pick #2"))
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
