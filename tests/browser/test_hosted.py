"""A game with no forum, on three phones that reach it over plain HTTP by name, as on a home network."""

import re

import pytest

from forum_bridge import bbcode
from tests.browser.conftest import chromium
from tests.browser.playing import PHONE
from tests.browser.test_accessibility import faults, fits  # noqa: F401 (a fixture)
from tests.cli.test_host import mc_link
from tests.live.process import Process

pytestmark = pytest.mark.browser

NAME = "table.test"  # not a loopback name, so pages get no clipboard API


@pytest.fixture
def service(tmp_path):
    with Process(tmp_path, "host", "Rust Valley", "--verbose") as process:
        yield process.start()


@pytest.fixture
def phone(browser, service):
    """Opens an address in a browser of its own, with its own cookies. `page.seen` has all that it was sent."""
    own = browser.browser_type.launch(
        executable_path=chromium(), args=[f"--host-resolver-rules=MAP {NAME} 127.0.0.1", "--no-proxy-server"]
    )
    faults_in_pages = []

    def open_page(address, **options):
        page = own.new_context(viewport=PHONE, has_touch=True, **options).new_page()
        page.seen, page.asked_for = [], []
        page.on("pageerror", lambda error: faults_in_pages.append(str(error)))
        page.on("console", lambda said: "Content Security" in said.text and faults_in_pages.append(said.text))
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("request", lambda request: page.asked_for.append((request.url, request.headers.get("referer", ""))))
        page.on("requestfinished", lambda request: page.seen.append(body_of(request)))
        page.goto(address.replace("127.0.0.1", NAME))
        return page

    yield open_page
    own.close()
    assert faults_in_pages == []


def body_of(request):
    from playwright.sync_api import Error

    try:
        return request.response().text()
    except Error:  # a redirect has none
        return ""


def press(page, label):
    page.wait_for_selector("body:not(.sending)")
    page.get_by_role("button", name=label).click()


def entered(page):
    press(page, "Play as")
    page.wait_for_selector("#latest")
    return page


def invite(mc, name):
    mc.get_by_label("A player's name").fill(name)
    press(mc, "Make their link")
    link = mc.locator("#link:visible").input_value()  # the closed dialog still holds the last one
    press(mc, "Close")
    return link


def say(page, text, where="in the open"):
    page.locator("#text").fill(text)
    press(page, f"Send {where}")


def rank(page, *names):
    for name in names:
        page.locator(".tap button", has_text=name).tap()


def pasted(page):
    """What the clipboard gives to a box on another site."""
    other = page.context.new_page()
    other.set_content("<textarea></textarea>")
    other.locator("textarea").press("ControlOrMeta+V")
    return other.locator("textarea").input_value()


def test_three_phones_play_a_sealed_conflict_across_a_kill(service, phone, expect, faults):  # noqa: F811
    def sound(page):
        page.wait_for_selector("body:not(.sending)")  # until then its buttons are dimmed
        assert (faults(page), fits(page)) == ({}, True)

    mc = phone(first := mc_link(service))
    sound(mc)
    links = [invite(entered(mc), "ana"), invite(mc, "ben")]
    ana, ben = entered(phone(links[0], color_scheme="dark")), entered(phone(links[1]))
    assert ana.evaluate("navigator.clipboard") is None
    ana.get_by_label("Name", exact=True).fill("Keeler")
    sound(ana)
    press(ana, "Join the game")
    say(ben, "join as Bish: cool 0, hard 0, hot 0, sharp 0, weird 0, knife 2-harm")

    ana.get_by_label("Move", exact=True).select_option(label="seize by force")
    ana.get_by_label("Enemy").select_option("Bish")
    expect(ana.locator("#tag")).to_contain_text("vs Bish")
    ana.wait_for_selector("body:not(.sending)")
    ana.get_by_role("button", name="Send this move").dblclick()
    rank(ana, "frighten", "terrible harm", "little harm", "control")
    expect(ana.locator(".ranking [name=text]")).to_have_value(re.compile("frighten.*terrible.*little.*control"))
    sound(ana)
    press(ana, "Send my picks")
    expect(ana.locator("#asks")).to_have_count(0)

    say(ben, "pick bananas", "in private")
    expect(ben.locator(".message").first).to_contain_text("Not run")
    expect(ben.get_by_text("Not run")).to_be_in_viewport()
    rank(ben, "little harm", "control", "terrible harm")
    service.kill()
    press(ben, "Send my picks")
    expect(ben.locator("#dialog")).to_contain_text("will not count twice")
    sound(ben)
    press(ben, "Close")
    service.start()
    press(ben, "Send my picks")  # what was tapped is still there

    expect(mc.locator("#asks")).to_contain_text("to approve")  # with no reload
    sound(mc)
    for page, own, other in ((ana, "Keeler", "Bish"), (ben, "Bish", "Keeler")):
        page.reload()
        everything = re.sub("<[^>]*>", "", " ".join(page.seen))
        assert re.search(rf"{own}, seize by force", everything)
        assert not re.search(rf"{other}, seize by force", everything)
    assert not any("frighten, " in body for body in ben.seen)
    assert not any("#1 little harm" in body for body in ana.seen)
    assert not re.search(r"frighten|little harm", service.log + str(ana.asked_for + ben.asked_for))

    press(mc, re.compile("^Approve$"))
    expect(ben.locator(".result").first).to_contain_text("Keeler suffers")
    ben.get_by_text("Copy for my forum").first.tap()
    text = pasted(ben)
    html = bbcode.to_html(text)
    assert html.startswith("<b>#1 Keeler</b>") and "frighten" in html and "Nobody is being waited on." in html
    public = phone(re.search(r"\[url=(.*?)\]", text)[1])
    expect(public.locator(".wanted")).to_contain_text("Keeler suffers")
    expect(public.locator(".entries > li[id]")).to_have_count(1)
    sound(ben)
    sound(public)

    keys = [link[-40:] for link in (first, *links)]
    elsewhere = text + service.log.replace(first, "") + str([by for page in (mc, ana, ben) for _, by in page.asked_for])
    assert not any(key in elsewhere for key in keys)
    press(mc, "Revoke ben")
    expect(ben.locator("#trouble")).to_contain_text("revoked")
    assert ben.goto(links[1]).status == 404
    sound(ben)


def test_a_retry_after_a_lost_answer_rolls_once_and_other_sites_and_games_are_refused(service, phone, expect):
    mc = entered(phone(mc_link(service)))
    ana = entered(phone(link := invite(mc, "ana")))
    say(ana, "join as Keeler: cool 0, hard 0, hot 0, sharp 0, weird 0")
    expect(ana.locator("#tag")).to_be_visible()
    ana.evaluate("""() => {
        const real = fetch;
        window.fetch = (...given) => real(...given).then((answer) => given[1].method ? Promise.reject() : answer);
    }""")
    say(ana, "roll +hard")
    expect(ana.locator("#dialog")).to_contain_text("will not count twice")
    ana.reload()
    say(ana, "status")
    say(ana, "roll +hard")
    expect(ana.locator("#dialog")).to_contain_text("had arrived already")
    press(ana, "Close")
    press(ana, "Send in the open")  # now it is meant as a second roll
    expect(ana.locator(".result").first).to_contain_text("#2 Keeler · roll +hard")

    home, token = ana.url.partition("#")[0], ana.locator("[name=token]").first.input_value()
    forger = ana.context.new_page()
    forger.goto(f"{service.url}/healthz")
    fields = {"token": token, "once": "x", "to": "open", "text": "roll +hot"}
    boxes = "".join(f'<input name="{name}" value="{value}">' for name, value in fields.items())
    forger.set_content(f'<form method="post" action="{home}send">{boxes}<button>Go</button></form>')
    with forger.expect_response(f"{home}send") as answer:
        forger.get_by_role("button").click()
    assert answer.value.status == 403

    with Process(service.folder, "host", "Dust", port=service.port) as second:
        other = mc_link(second.launch()).replace("127.0.0.1", NAME)
    assert [ana.goto(each).status for each in (home + other[-40:], other[:-40] + link[-40:], other[:-40])] == [404] * 3


def test_a_question_is_answered_by_a_tap(service, phone, expect, faults):  # noqa: F811
    mc = entered(phone(mc_link(service)))
    say(mc, "npc Dremmer: 2-harm")
    say(mc, "harm Dremer 1")
    expect(mc.get_by_role("button", name="No, drop it")).to_be_in_viewport()
    mc.wait_for_selector("body:not(.sending)")
    assert (faults(mc), fits(mc)) == ({}, True)
    press(mc, "Yes: harm Dremmer")
    expect(mc.locator("#asks")).to_have_count(0)
    expect(mc.locator(".feed")).to_contain_text("Dremmer suffers 1")


def test_nothing_that_is_typed_or_chosen_is_lost(service, phone, expect):
    mc = entered(phone(mc_link(service)))
    ana = entered(phone(invite(mc, "ana")))
    (name := mc.get_by_label("A player's name")).fill("be")
    top = name.bounding_box()["y"]
    ana.get_by_label("Name", exact=True).fill("Keeler")
    press(ana, "Join the game")
    expect(mc.locator("#glance")).to_contain_text("Keeler")
    assert (name.input_value(), name.bounding_box()["y"]) == ("be", top)

    ana.reload()
    expect(ana.locator("#composer-join_name")).to_have_value("")
    say(ana, "roll +hard")
    expect(ana.locator(".result").first).to_contain_text("roll +hard")
    ana.get_by_label("Copy as").focus()
    for _ in range(2):
        ana.keyboard.press("ArrowDown")
    expect(ana.locator(".for-forum textarea").first).to_have_value(re.compile("^#1 Keeler"))
    expect(ana.get_by_label("Copy as")).to_have_value("plain")
    with ana.expect_response(lambda response: response.status == 304):
        pass
