"""Webhooks from our MyBB plugin. They have more fields than `signed` reads, because MyBB reuses its numbers."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from forum_bridge.forums.signed import malformed, read_signed

_Number = Annotated[int, Field(ge=0, lt=10**12)]


class Delivery(BaseModel):
    kind: Literal["thread", "conversation"]
    place: _Number  # the thread, or the message's sender
    post: Annotated[str, Field(pattern=r"^[0-9]{1,12}-[0-9]{1,12}$")] | None = None
    forum: _Number | None = None
    text: str | None = None
    started: _Number | None = None  # the thread's dateline
    subject: str | None = None
    to: list[_Number] = []


def delivery(secret: str, headers: Mapping[str, str], body: bytes) -> Delivery:
    told = read_signed(Delivery, secret, headers, body)
    if told.kind == "thread" and told.started is None:
        raise malformed(["started"])
    if told.kind == "conversation" and told.subject is None:
        raise malformed(["subject"])
    return told
