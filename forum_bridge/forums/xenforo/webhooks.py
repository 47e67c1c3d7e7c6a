"""Reads XenForo's webhook deliveries, which are JSON or form-encoded as the admin chose."""

import hmac
import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

from pydantic import BaseModel, Field

from forum_bridge.forums.protocol import Hint, Malformed, Place, WrongSecret
from forum_bridge.forums.signed import Id, validated
from forum_bridge.forums.xenforo.shapes import nested

_MOST_FIELDS = 10_000


class _Post(BaseModel):
    id: Id = Field(alias="content_id")
    thread_id: Id = Field(validation_alias=nested("data", "thread_id"))
    forum_id: Id | None = Field(None, validation_alias=nested("data", "Thread", "node_id"))
    text: str | None = Field(None, validation_alias=nested("data", "message"))


def read_delivery(secret: str, headers: Mapping[str, str], body: bytes) -> list[Hint]:
    wanted = secret.strip().encode(errors="surrogateescape")
    # WSGI decodes a header's bytes as Latin-1. Encoding it again gives back the UTF-8 that the forum sent.
    given = headers.get("xf-webhook-secret", "").strip(" \t").encode("latin-1", "backslashreplace")
    if not wanted or not hmac.compare_digest(given, wanted):
        raise WrongSecret("the delivery's XF-Webhook-Secret is wrong or missing")
    delivery = _decode(body)
    if not isinstance(delivery, dict) or not isinstance(delivery.get("content_type"), str):
        raise Malformed("the delivery has no content_type")
    if delivery["content_type"] != "post":
        return []
    if delivery.get("event") == "delete" and not (delivery.get("data") or "data[thread_id]" in delivery):
        return []  # the delivery names no thread. A later reread notices the deletion
    post = validated(_Post.model_validate, delivery)
    return [Hint(place=Place("thread", post.thread_id), post_id=post.id, text=post.text, forum_id=post.forum_id)]


def _decode(body: bytes) -> Any:
    """Tells JSON from a form by the body's first character, and ignores Content-Type."""
    try:
        text = body.decode(json.detect_encoding(body)).strip()
        if text.startswith(("{", "[")):
            return json.loads(text)
        return dict(parse_qsl(text, keep_blank_values=True, max_num_fields=_MOST_FIELDS))
    except (ValueError, RecursionError):
        raise Malformed("the delivery is neither JSON nor a form") from None
