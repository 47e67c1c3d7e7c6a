"""Deliveries from our MyBB plugin, which say more than `signed` reads: a bare number names no place on MyBB."""

import hmac
from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from forum_bridge.forums.protocol import Malformed, WrongSecret
from forum_bridge.forums.signed import HEADER, signature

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
    claimed = headers.get(HEADER, "").strip().lower().encode(errors="replace")
    if not secret or not hmac.compare_digest(claimed, signature(secret, body).encode()):
        raise WrongSecret(f"The {HEADER} header is missing, or was not made with WEBHOOK_SECRET.")
    try:
        told = Delivery.model_validate_json(body)
    except ValidationError as error:
        # Only the fields' names: the error's own text quotes the post.
        fields = sorted({str(problem["loc"][0]) for problem in error.errors() if problem["loc"]})
    else:
        fields = ["started" if told.kind == "thread" else "subject"]
        if getattr(told, fields[0]) is not None:
            return told
    raise Malformed(f"Missing or wrong in the delivery: {', '.join(fields)}." if fields else "Not a JSON object.")
