"""A delivery is checked, then read, and gives nothing but hints."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forum_bridge.forums import Hint, Malformed, Place, WrongSecret
from forum_bridge.forums.xenforo.adapter import XenForo
from tests.forums.boards import XenForoBoard
from tests.forums.xenforo.standin import KEY, URL

DELIVERIES = Path(__file__).parents[3] / "fixtures" / "forums" / "xenforo" / "deliveries"
INSERT = (DELIVERIES / "post-insert.json").read_bytes()
HINT = Hint(Place("thread", "12"), "100", "Keeler’s turn: 1+1 & go. [move]seize by force[/move]", "3")


def hints(body, secret="hush", given="hush"):
    return XenForo(URL, KEY).hints(secret, {"xf-webhook-secret": given}, body)


def delivery(**changed):
    return json.dumps({**json.loads(INSERT), **changed}).encode()


@pytest.mark.parametrize("name", ["post-insert.json", "post-update.form", "post-delete.json"])
def test_a_post_delivery_names_its_thread(name):
    body = (DELIVERIES / name).read_bytes()
    assert hints(body) == hints(b"\xef\xbb\xbf" + body) == [HINT]


def test_what_is_not_delivered_is_none():
    assert hints(delivery(data={"thread_id": "12"})) == [Hint(HINT.place, "100")]


def test_other_content_and_a_deletion_with_no_data_give_no_hint():
    assert hints((DELIVERIES / "user-update.json").read_bytes()) == []
    assert hints(delivery(event="delete", data=[])) == []


def test_a_secret_need_not_be_ascii():
    as_wsgi_gives_it = "sécret✓".encode().decode("latin-1")
    assert hints(INSERT, "sécret✓", as_wsgi_gives_it) == [HINT]


@pytest.mark.parametrize(
    ("secret", "given"), [("hush", "Hush"), ("hush", "hus"), ("hush", "hüsh\ud800"), ("?", "✓"), ("", ""), (" ", "")]
)
def test_a_wrong_secret_is_refused(secret, given):
    with pytest.raises(WrongSecret):
        hints(INSERT, secret, given)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"garbage",
        b"\xff\x00\xfe",
        b"null",
        b"[]",
        INSERT[:-9],
        b"[" * 500_000,
        b'{"data":' * 100_000,
        b"a=1&" * 400_000,
        b'{"content_type": "post", "content_id": ' + b"9" * 9000 + b"}",
        b"content_type=post&content_id=1&data=x",
        delivery(content_type=["post"]),
        delivery(content_id=True),
        delivery(data="text"),
        delivery(data={"thread_id": "../me"}),
        delivery(data={"thread_id": -1}),
        delivery(data={"thread_id": "١٢"}),
        delivery(data={"thread_id": 12, "message": 7}),
        delivery(data={"thread_id": 12, "Thread": {"node_id": "x"}}),
    ],
    ids=range(19),
)
def test_what_cannot_be_read_is_malformed(body):
    with pytest.raises(Malformed):
        hints(body)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("node_id"), inner),
    max_leaves=3,
)


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(["thread_id", "message", "Thread"]), VALUES)
def test_any_value_in_any_field_gives_a_sound_hint_or_malformed(name, value):
    with suppress(Malformed):
        (hint,) = hints(delivery(data={"thread_id": 12, name: value}))
        assert hint.place.id.isdigit() and (hint.forum_id or "0").isdigit() and isinstance(hint.text, str | None)


@pytest.mark.parametrize("form", [False, True])
def test_the_stand_ins_deliveries_read_back(form):
    board, heard = XenForoBoard(), []
    board.memory.on_change = heard.append
    board.start_thread(board.ana, "The holding", HINT.text)
    assert board.forum.hints("hush", *board.standin.delivery(heard[0], "hush", form=form)) == heard
