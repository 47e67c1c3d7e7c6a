"""Each fault that the Misago adapter can name, against canned answers."""

import pytest
import requests
import responses
from responses.matchers import query_param_matcher

from forum_bridge.forums.misago.adapter import Misago

HOME = "http://forum.example"
AUTH = f"{HOME}/api/auth/"
RIGHTS = {
    "can_use_private_threads": "Private messages",
    "can_start_private_threads": "Starting private threads",
    "can_add_everyone_to_private_threads": "Inviting everyone",
    "can_omit_flood_protection": "Flood control",
    "can_search": "Finding members",
    "can_search_users": "Finding members",
}


@pytest.fixture
def web():
    with responses.RequestsMock(assert_all_requests_are_fired=False) as mock:
        yield mock


def member(web, reply=1, close=1, **lacking):
    categories = [{"id": 1, "can_reply_threads": 1}, {"id": 3, "can_reply_threads": reply, "can_close_threads": close}]
    acl = dict.fromkeys(RIGHTS, 1) | lacking | {"categories": categories}
    web.get(AUTH, json={"id": 1, "username": "referee", "acl": acl})
    web.get(f"{HOME}/api/threads/", json={}, match=[query_param_matcher({})])
    for category, status in ((1, 404), (3, 200)):
        web.get(f"{HOME}/api/threads/", json={}, status=status, match=[query_param_matcher({"category": category})])


def subjects(state, forums=("3",)):
    found = Misago(HOME, "referee", "password", forums).diagnose()
    assert all(each.fix for each in found if each.state == "failed")
    return {each.subject: each.seen for each in found if each.state == state}


def test_a_sound_forum_passes_by_reading_alone(web):
    member(web)
    assert not subjects("failed") | subjects("unknown")
    assert {call.request.method for call in web.calls} == {"GET"}


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ({"body": requests.ConnectTimeout()}, "can't connect"),
        ({"status": 301, "headers": {"Location": "https://forum.example/api/auth/"}}, "Set URL to https://forum."),
        ({"status": 404, "body": "<html>"}, "not from Misago"),
        ({"body": "<html>"}, "not JSON"),
    ],
)
def test_a_bad_address_leaves_nothing_ok(web, answer, said):
    web.get(AUTH, **answer)
    assert said in subjects("failed")["Address"]
    assert not subjects("ok")


@pytest.mark.parametrize(
    ("status", "code", "said"),
    [
        (400, "invalid_login", "PASSWORD"),
        (400, "banned", "banned"),
        (400, "inactive_user", "activated"),
        (403, "", "OAuth2"),
    ],
)
def test_a_refused_login_is_tried_once(web, status, code, said):
    web.get(AUTH, json={"id": None, "acl": {}}, headers={"Set-Cookie": "csrftoken=t; Path=/"})
    login = web.post(AUTH, json={"code": code}, status=status)
    assert said in subjects("failed")["Login"]
    assert login.call_count == 1
    assert set(subjects("ok")) == {"Address"}


@pytest.mark.parametrize(("right", "subject"), RIGHTS.items())
def test_a_missing_right_is_named(web, right, subject):
    member(web, **{right: 0})
    assert set(subjects("failed")) == {subject}


@pytest.mark.parametrize(("right", "subject"), [("reply", "Posting"), ("close", "Locking")])
def test_a_missing_right_in_a_category_is_named(web, right, subject):
    member(web, **{right: 0})
    assert set(subjects("failed")) == {f"{subject} in category 3"}
    assert set(subjects("failed", ())) == {subject}


@pytest.mark.parametrize("category", ["1", "99"])
def test_forums_must_be_public_categories(web, category):
    member(web)
    assert set(subjects("failed", [category])) == {"FORUMS"}


def test_a_misago_with_no_threads_api_is_named_as_too_new(web):
    web.get(AUTH, json={"id": 1, "username": "referee", "acl": {"categories": []}})
    web.get(f"{HOME}/api/threads/", "<html>Page not found</html>", status=404)
    assert list(subjects("failed")) == ["Version"]
    assert "0.40 or later" in subjects("failed")["Version"]
