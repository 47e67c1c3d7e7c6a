"""Links, cookies, forms and limits."""

import time
from urllib.parse import urljoin

import pytest

from forum_bridge.bridge import Dependencies, Service
from forum_bridge.bridge.inbound.hints import Hints
from forum_bridge.forums.memory import MemoryForum
from tests.store.databases import new_store
from tests.webhook.hosted.table import Host, Visitor, link_in
from webhook import cpu_limit, create_app


def person_id(mc, name):
    row = next(each for each in mc.select(".people li") if each.css_first("strong").text() == name)
    return row.id.removeprefix("person-")


def test_looking_at_a_link_signs_nobody_in_and_uses_nothing_up(host, mc):
    link, preview = link_in(mc.post("invite", name="ana")), host.app.test_client()
    door = preview.get(link)
    assert ("Play as ana" in door.text, "Set-Cookie" in door.headers) == (True, False)
    assert link[-40:] not in door.text
    assert door.headers["Referrer-Policy"] == "strict-origin"
    assert preview.get(mc.home).status_code == 404
    ana = Visitor(host, link)
    assert ana.text("#top strong") == "ana"
    assert ana.client.get(link).status_code == 303


@pytest.mark.parametrize(("site", "secure"), [("", False), ("https://referee.example", True)])
def test_the_cookie_is_not_the_key_and_scripts_and_other_sites_do_not_get_it(site, secure):
    mc = Host(site).start()
    cookie = mc.entered.headers["Set-Cookie"]
    assert ("HttpOnly" in cookie, "SameSite=Lax" in cookie, "Secure" in cookie) == (True, True, secure)
    assert mc.link[-40:] not in cookie
    assert f"{site or 'http://localhost'}{mc.home}" in mc.post("invite", name="ana").text


def test_a_wrong_link_and_another_games_link_get_a_404(host, mc):
    other = host.start("Dust")
    for path in (mc.home + other.link[-40:], mc.home + "0" * 40, mc.link[:-1], "/play/%00/" + mc.link[-40:]):
        assert {other.client.open(path, method=method).status_code for method in ("GET", "POST")} == {404}
    other.client.set_cookie("seat", other.client.get_cookie("seat", path=other.home[:-1]).value, path="/")
    assert other.client.get(mc.home).status_code == 404


def test_a_wrong_address_says_what_to_do(host, mc):
    for path in ("/", "/play/", mc.link + "/", mc.link + ".", mc.home):
        answer = host.app.test_client().get(path)
        assert answer.status_code == 404 and "Open your private link" in answer.text
        assert answer.headers["Referrer-Policy"] == "strict-origin"


def test_revoking_shuts_out_the_link_and_its_browsers_and_a_new_link_is_the_same_person(host, mc, ana):
    mc.post("revoke", person=person_id(mc, "ana"))
    refused = [ana.client.get(ana.home), ana.client.post(ana.link), ana.post("send", text="status", once="a")]
    assert [each.status_code for each in refused] == [404] * 3
    again = Visitor(host, link_in(mc.post("renew", person=person_id(mc, "ana"), made=1)))
    assert mc.post("renew", person=person_id(mc, "ana"), made=1).status_code == 400  # a reload
    assert again.text("#composer-character") == "Keeler"


def test_only_an_mc_changes_links_and_only_in_their_own_game(host, mc, ana, ben):
    other, first, bens = host.start("Dust"), person_id(mc, "MC"), person_id(mc, "ben")
    for action in ("invite", "renew", "revoke"):
        assert ana.post(action, name="cy", person=bens, made=1).status_code == 403
    assert other.post("revoke", person=bens).status_code == 403
    mc.send("add mc ana")
    assert ana.post("renew", person=first, made=1).status_code == 403
    assert ana.post("revoke", person=bens).status_code == 303


@pytest.mark.parametrize(
    ("headers", "token"),
    [
        ({}, ""),
        ({}, "é"),
        ({"Origin": "http://elsewhere.example"}, None),
        ({"Origin": "null"}, None),
        ({"Sec-Fetch-Site": "same-site"}, None),
    ],
)
def test_a_forged_form_is_refused(ana, headers, token):
    fields = {"text": "roll +hard", "to": "open", "once": "a", "token": ana.token if token is None else token}
    assert ana.post("send", headers, **fields).status_code == 403
    assert "roll +hard" not in ana.text(".sent")
    if headers:
        assert ana.client.post(ana.link, headers=headers).status_code == 403


def test_a_form_sent_twice_rolls_once_and_says_so(host, ana):
    host.roll([3, 4])
    ana.send("roll +hard", once="the same")
    again = ana.post("send", text="roll +hard", to="open", once="the same")
    assert again.status_code == 409 and "did not count twice" in again.text
    assert ana.text("#latest").count("Dice") == 2  # the result, and its text to copy


def test_a_send_does_not_wait_for_the_referee_and_the_page_says_that_it_is_awaited(host, ana, monkeypatch):
    monkeypatch.setattr(host.service, "hints", Hints(host.service.deps))
    monkeypatch.delattr(time, "sleep")
    ana.send("status")
    assert len(ana.select("[data-awaiting], noscript [http-equiv=refresh]")) == 2
    host.bridge.drain()
    assert ana.select("[data-awaiting], noscript [http-equiv=refresh]") == []


def test_an_mc_in_a_conflict_can_change_no_link_that_would_show_its_picks(host, mc, ana, ben):
    cy = mc.invite("cy", "Marie")
    mc.invite("di")
    mc.invite("ed", "Uncle")
    mc.send("add mc ana")
    mc.send("add mc di")
    host.roll([4, 4])
    ana.send("as Keeler, seize by force vs Bish")
    host.roll([4, 4])
    cy.send("seize by force vs Bish")
    for name in ("ben", "cy", "di"):
        for action in ("renew", "revoke"):
            refused = ana.post(action, person=person_id(mc, name), made=1)
            assert refused.status_code == 403 and "You are in conflict #1" in refused.text
    assert ana.text(".people li:has(button) strong") == "ed"
    mc.send("reject 1")
    assert ana.post("renew", person=person_id(mc, "ben"), made=1).status_code == 200


def test_a_missing_slash_is_added_without_naming_a_scheme_a_host_or_a_prefix(mc):
    for path in (mc.home[:-1], mc.home[:-1] + "?before=3", "/table"):
        location = mc.client.get(path).location
        path, _, query = path.partition("?")
        wanted = f"https://a.example:8443/prefix{path}/?{query}".rstrip("?")
        assert urljoin(f"https://a.example:8443/prefix{path}", location) == wanted


@pytest.mark.parametrize(
    ("headers", "told"),
    [
        ({"X-Forwarded-Proto": "https", "X-Forwarded-Host": "a.example:8443"}, False),
        ({"Origin": "https://a.example:8443", "Sec-Fetch-Site": "same-origin"}, True),
    ],
)
def test_an_invitation_keeps_the_proxys_scheme_and_port(mc, headers, told):
    answer = mc.post("invite", headers, name="ana").text
    assert f"https://a.example:8443{mc.home}" in answer
    assert ("public_url" in answer) == told


def test_an_invitation_on_localhost_says_what_to_do(mc):
    answer = mc.post("invite", name="ana").text
    assert "--host 0.0.0.0" in answer and "docs/" not in answer


def test_the_mc_is_warned_before_being_locked_out_and_told_the_way_back(mc):
    door = mc.client.get(link_in(mc.post("invite", name="ana"))).text
    assert "This browser is signed in as MC" in door and "--new-link" in mc.text("#leave")
    mc.post("leave")
    assert "--new-link" in mc.client.get(mc.home).text


@pytest.mark.parametrize(
    ("text", "status"), [(" \n", 400), ("x" * 10_001, 413), ("x" * 200_000, 413)], ids=["empty", "long", "huge"]
)
def test_what_is_empty_or_too_long_is_refused(ana, text, status):
    assert ana.post("send", text=text, once="a").status_code == status


def test_a_refusal_does_not_suggest_an_edit(ana):
    ana.post("send", text="act under fire, +1 cool", once="a")
    said = ana.text(".message")
    assert "Not run" in said and "edit" not in said.lower() and "In the open, send" in said


def test_one_person_who_reloads_without_end_holds_up_nobody_else(monkeypatch, ana, ben):
    monkeypatch.setattr(cpu_limit, "SHARE", 1e-6)  # so that the next visit is owed for hours
    ana.source()
    monkeypatch.undo()
    assert [each.client.get(each.home).status_code for each in (ana, ben)] == [429, 200]


def test_a_player_can_start_no_game_and_an_mc_can_name_nobody_from_another(host, mc, ana):
    ana.send(f"start game Mine http://localhost{ana.home}", "private")
    assert "played on these pages" in ana.text(".message")
    other = host.start("Dust")
    other.send("add mc ana", "private")
    assert "ana" not in other.text(".result")


def test_signing_out_forgets_the_cookie(ana):
    ana.post("leave")
    assert ana.client.get(ana.home).status_code == 404


def test_with_any_other_forum_none_of_the_routes_exists():
    app = create_app(Service(Dependencies(new_store(), MemoryForum(lambda: 0.0))))
    assert [rule for rule in app.url_map.iter_rules() if rule.rule.startswith("/play")] == []
