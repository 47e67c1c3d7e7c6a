"""Each fault that the XenForo adapter can name, against the stand-in."""

import json

import pytest
import requests

from forum_bridge.forums.xenforo.adapter import XenForo
from forum_bridge.forums.xenforo.diagnosis import SCOPES
from tests.forums.boards import XENFORO_BOARDS, xenforo_board
from tests.forums.xenforo.standin import HTML, KEY, URL


@pytest.fixture(params=XENFORO_BOARDS)
def board(request):
    for made in xenforo_board(validated=request.param != "xenforo"):
        made.start_thread(made.mc, "A game", "It begins.")
        yield made
        assert {method for method, *_ in made.standin.requests} <= {"GET"}


def subjects(state, key=KEY, forums=("1",)):
    found = XenForo(URL, key, forums).diagnose()
    assert all(each.fix for each in found if each.state == "failed")
    return {each.subject: each.seen for each in found if each.state == state}


@pytest.mark.parametrize("forums", [(), ("1",)])
def test_a_sound_forum_leaves_only_what_it_cannot_tell(board, forums):
    assert not subjects("failed", forums=forums)
    assert set(subjects("unknown", forums=forums)) == {"Locking", "Flood control"}


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (requests.ConnectTimeout(), "can't connect"),
        ((301, {"Location": "https://new.example/api/index/"}, ""), "Set URL to https://new.example"),
        ((302, {"Location": "/login"}, ""), "login page"),
        ((404, {}, HTML), "not from XenForo"),
        ((200, {}, "{}"), "unexpected shape"),
    ],
)
def test_a_bad_address_leaves_nothing_ok(board, answer, said):
    def fault(*_):
        if isinstance(answer, Exception):
            raise answer
        return answer

    board.standin.before = fault
    assert said in subjects("failed")["Address"]
    assert not subjects("ok")


def test_a_wrong_key_is_not_blamed_on_the_address(board):
    assert (set(subjects("failed", "wrong")), set(subjects("ok", "wrong"))) == ({"Key"}, {"Address"})


@pytest.mark.parametrize("scope", SCOPES)
def test_a_missing_scope_is_named(board, scope):
    board.standin.key |= {"allow_all_scopes": False, "scopes": sorted({*SCOPES} - {scope})}
    assert set(subjects("failed")) == {f"Scope {scope}"}
    assert ("Posting in sub-forum 1" in subjects("ok")) != scope.startswith(("thread", "node"))
    assert ("Private messages" in subjects("ok")) != scope.startswith("conversation")


def test_the_key_is_also_read_flat(board):
    body = json.dumps({"version_id": 2_020_070, "key[type]": "user", "key[scopes]": SCOPES[:-1]})
    board.standin.before = lambda _, path, __: (200, {}, body) if path == "/index/" else None
    assert set(subjects("failed", forums=())) == {"Scope attachment:read"}


@pytest.mark.parametrize(
    ("name", "value", "subject"),
    [
        ("version", 2_010_070, "Version"),
        ("key", {"type": "super", "allow_all_scopes": True}, "Key"),
        ("key", {"type": "guest", "allow_all_scopes": True}, "Key"),
        ("profile", {"user_id": 0}, "Account"),
        ("profile", {"user_state": "moderated"}, "Account"),
        ("profile", {"can_converse": False}, "Private messages"),
        ("hidden_forums", {"1"}, "FORUMS"),
        ("read_only_forums", {"1"}, "Posting in sub-forum 1"),
    ],
)
def test_one_fault_is_one_failure(board, name, value, subject):
    setattr(board.standin, name, value)
    assert set(subjects("failed")) == {subject}


def test_an_empty_sub_forum_does_not_show_the_right_to_reply(board):
    assert "Posting in sub-forum 2" in subjects("unknown", forums=["2"])
