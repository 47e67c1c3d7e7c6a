"""An MC runs a whole session from a phone, with two players. Nobody types anything but names and numbers."""

import re

import pytest

from tests.browser.test_accessibility import faults, fits  # noqa: F401 (a fixture)
from tests.browser.test_hosted import entered, invite, phone, press, rank, service  # noqa: F401 (fixtures)
from tests.cli.test_host import mc_link

pytestmark = pytest.mark.browser


def opened(page, label):
    page.wait_for_selector("body:not(.sending)")
    button = page.get_by_label(label, exact=True)
    button.wait_for(state="attached")
    if not button.is_visible():
        page.get_by_label(f"More: {label.partition(': ')[2]}", exact=True).tap()
    button.tap()
    return page.locator(f"#control-{button.get_attribute('id').removeprefix('do-')}")


def fill(form, blanks):
    for label, value in blanks.items():
        box = form.get_by_label(re.compile(f"^{label}"))
        if box.evaluate("box => box.matches('select')"):
            box.select_option(label=value)
        else:
            box.fill(value)


@pytest.fixture
def use(expect):
    def use(page, label, answer, **blanks):
        form = opened(page, label)
        fill(form, blanks)
        form.get_by_role("button", name="Send").click()  # so quick a second tap would count as a double tap
        expect(form).to_have_count(0)
        expect(page.locator("#said")).to_contain_text(answer)
        page.get_by_role("button", name="OK", exact=True).tap()
        expect(page.locator("#said")).to_have_count(0)

    return use


def test_an_mc_runs_a_session_by_tapping(service, phone, expect, faults, use):  # noqa: F811
    def sound(page):
        page.wait_for_selector("body:not(.sending)")  # until then its buttons are dimmed
        assert (faults(page), fits(page)) == ({}, True)

    mc = entered(phone(mc_link(service)))
    ana, ben = entered(phone(invite(mc, "ana"), color_scheme="dark")), entered(phone(invite(mc, "ben")))
    ana.get_by_label("Name", exact=True).fill("Keeler")
    expect(ana.locator("#join-tag")).to_contain_text("Keeler")
    press(ana, "Join the game")
    form = opened(ben, "Paste a whole sheet: characters")
    fill(form, {"Character": "Bish", "Sheet": "Cool +1  Hard 0  Hot +1  Sharp +2\nknife (2-harm)\nxp 5"})
    sound(ben)
    form.get_by_role("button", name="Send").click()
    press(ben, "Edit what you sent")  # it lacks a stat
    expect(ben.locator("#text")).to_have_value(re.compile(r"^join as Bish: Cool.*\n.*\nxp 5$"))
    ben.keyboard.type("\nWeird -1")
    press(ben, "Send in the open")
    expect(mc.locator(".sheet")).to_have_count(2)

    use(mc, "Start session: the game", "Session 1")
    use(mc, "New NPC: NPCs", "Dremmer", Name="Dremmer", Weapon="3-harm", Armor="1-armor")
    form = opened(mc, "New clock: clocks")
    fill(form, {"Name": "x" * 150})
    form.get_by_role("button", name="Send").click()
    expect(mc.locator("#said .edits")).to_be_in_viewport()  # it was refused
    use(mc, "New clock: clocks", "0 of 6", Name="Winter")
    mc.wait_for_selector("body:not(.sending)")
    mc.get_by_label("Winter, segment 2").tap()
    expect(mc.locator("#said")).to_contain_text("2 of 6")
    expect(mc.get_by_label("Winter, segment 2")).to_be_in_viewport()
    sound(mc)
    use(mc, "Show: Winter", "Winter")
    use(ana, "Add gear: Keeler", "leathers", Name="leathers", Rating="(1-armor)")
    use(ben, "Improve a stat: Bish", "hard", Raise="+1 hard")

    use(mc, "Call for a roll: Keeler", "act under fire", Move="act under fire")
    press(ana, "Send “act under fire”")
    expect(mc.locator("#entry-3, #entry-4").filter(has_text="Dice")).to_have_count(1)

    form = opened(mc, "Harm: Keeler")
    fill(form, {"Weapon": "3-harm", "Attacker": "from Dremmer"})
    use(ben, "Drop gear: Bish", "knife")
    expect(mc.locator("#sheet-Bish")).not_to_contain_text("knife")  # the open form outlasts the news
    expect(form.locator(".line")).to_have_text("harm Keeler 3-harm from Dremmer")
    sound(mc)
    form.get_by_role("button", name="Send").click()
    expect(mc.locator("#said")).to_contain_text("Keeler suffers 2")
    blow = re.search(r"#\d+", mc.locator("#said").inner_text())[0]
    use(mc, f"Adjust: {blow}", "5 of 6", Harm="1")
    use(mc, "Heal: Keeler", "6 of 6")
    use(mc, "Give: Bish", "next roll")
    use(mc, mc.locator("#log [name=do]").first.get_attribute("aria-label"), "ndone")
    use(mc, "Note: Dremmer", "Noted", Note="Rolf")
    use(mc, "Out: Dremmer", "Out of the fight")

    ana.get_by_label("Move", exact=True).select_option(label="seize by force")
    ana.get_by_label("Enemy").select_option("Bish")
    expect(ana.locator("#tag")).to_contain_text("vs Bish")
    press(ana, "Send this move")
    expect(mc.locator("#queue")).to_contain_text("Waiting for ben")
    mc.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    sound(mc)
    for player in (ana, ben):
        rank(player, "little harm", "frighten", "control", "terrible harm")
        press(player, "Send my picks")
    expect(mc.locator("#asks")).to_contain_text("to approve")
    mc.emulate_media(color_scheme="dark")
    mc.evaluate("scrollTo(0, 0)")
    expect(mc.locator("#asks-title")).to_be_in_viewport()
    sound(mc)
    press(mc, re.compile("^Approve$"))
    expect(mc.locator("#asks")).to_have_count(0)

    mc.wait_for_selector("body:not(.sending)")
    mc.get_by_label("End session: the game").press("Enter")
    expect(mc.locator(".control .main")).to_be_focused()
    mc.keyboard.press("Escape")
    expect(mc.locator(".control")).to_have_count(0)
    expect(mc.get_by_label("End session: the game")).to_be_focused()
    mc.keyboard.press("Enter")
    expect(mc.locator(".control .main")).to_be_focused()
    sound(mc)
    mc.keyboard.press("Enter")
    press(ana, re.compile("^Bish$"))
    press(ben, "Keeler, less well")
    expect(mc.locator(".result").first).to_contain_text("Keeler knows Bish less well")
    expect(mc.locator("#session-title")).to_have_text("After session 1")
    ana.locator("#sheet-Keeler").scroll_into_view_if_needed()
    sound(ana)
    assert not any(re.search("Rolf|Dremmer|Winter", address) for address, _ in mc.asked_for)
    assert not any("Rolf" in body for body in ana.seen + ben.seen)
