"""Deliveries from our own forum plugins: a small JSON body, signed with the webhook secret."""

import hashlib
import hmac
from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from forum_bridge.forums.protocol import Hint, Malformed, Place, WrongSecret
from forum_bridge.forums.transport.answer import Shape

HEADER = "x-forum-bridge-signature"

# PHP sends ids as strings, Python as numbers.
_Id = Annotated[int, Field(strict=True, ge=0, lt=10**18)] | Annotated[str, Field(pattern=r"^[0-9]{1,18}$")]


class _Delivery(BaseModel):
    kind: Literal["thread", "conversation"]
    place: _Id
    post: _Id | None = None
    forum: _Id | None = None
    text: str | None = None


def signature(secret: str, body: bytes) -> str:
    return "sha256=" + hmac.new(secret.encode(errors="surrogateescape"), body, hashlib.sha256).hexdigest()


def read_signed(shape: type[Shape], secret: str, headers: Mapping[str, str], body: bytes) -> Shape:
    """The body as this model. Raises WrongSecret for a bad signature, and otherwise Malformed for a bad body."""
    claimed = headers.get(HEADER, "").strip().lower().encode(errors="replace")
    if not secret or not hmac.compare_digest(claimed, signature(secret, body).encode()):
        raise WrongSecret(f"The {HEADER} header is missing, or was not made with WEBHOOK_SECRET.")
    try:
        return shape.model_validate_json(body)
    except ValidationError as error:
        # Only the fields' names: the error's own text quotes the post.
        fields = sorted({str(problem["loc"][0]) for problem in error.errors() if problem["loc"]})
    raise malformed(fields)


def malformed(fields: list[str]) -> Malformed:
    return Malformed(f"Missing or wrong in the delivery: {', '.join(fields)}." if fields else "Not a JSON object.")


def signed_hints(secret: str, headers: Mapping[str, str], body: bytes) -> list[Hint]:
    """For a forum whose places are named by a bare number."""
    delivery = read_signed(_Delivery, secret, headers, body)
    place = Place(delivery.kind, str(int(delivery.place)))
    return [Hint(place=place, post_id=_name(delivery.post), text=delivery.text, forum_id=_name(delivery.forum))]


def _name(number: int | str | None) -> str | None:
    return None if number is None else str(int(number))
