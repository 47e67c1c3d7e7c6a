"""Deliveries from our plugin, as the Misago adapter reads them."""

import hashlib
import hmac
import json

import pytest

from forum_bridge.forums import Hint, Malformed, Place, WrongSecret
from forum_bridge.forums.misago.adapter import Misago

BODY = json.dumps({"kind": "thread", "place": 7, "post": 31, "forum": 3, "text": "[move]help[/move]"}).encode()
hints = Misago("https://forum.example", "referee", "password").hints


def signed(body, secret="sécret"):
    return {"x-forum-bridge-signature": "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()}


def test_a_signed_delivery_says_where_to_look():
    assert hints("sécret", signed(BODY), BODY) == [Hint(Place("thread", "7"), "31", "[move]help[/move]", "3")]


def test_ids_may_be_strings_and_all_but_the_place_may_be_absent():
    body = b'{"kind": "conversation", "place": "07", "text": null, "newer": true}'
    assert hints("sécret", signed(body), body) == [Hint(Place("conversation", "7"))]


@pytest.mark.parametrize(
    "headers", [{}, signed(BODY, "other"), signed(BODY + b" "), {"x-forum-bridge-signature": "sha256=é\udcff"}]
)
def test_a_wrong_signature_is_refused(headers):
    with pytest.raises(WrongSecret):
        hints("sécret", headers, BODY)


def test_an_empty_secret_signs_nothing():
    with pytest.raises(WrongSecret):
        hints("", signed(BODY, ""), BODY)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xff sealed",
        b'["sealed"]',
        pytest.param(b"[" * 100_000, id="deep"),
        b'{"kind": "sealed", "place": 1}',
        b'{"kind": "thread", "text": "sealed"}',
        b'{"kind": "thread", "place": "../sealed"}',
        b'{"kind": "thread", "place": true}',
        b'{"kind": "thread", "place": -1}',
        b'{"kind": "thread", "place": 1, "text": ["sealed"]}',
    ],
)
def test_an_unreadable_delivery_is_malformed_and_not_quoted(body):
    with pytest.raises(Malformed) as caught:
        hints("sécret", signed(body), body)
    assert "sealed" not in str(caught.value)
    assert caught.value.__context__ is None
