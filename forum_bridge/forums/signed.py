"""Reads webhook deliveries from our own forum plugins. Each is a small JSON body, signed with the webhook secret."""

import hashlib
import hmac
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

from forum_bridge.forums.protocol import Hint, Malformed, Place, WrongSecret
from forum_bridge.forums.text import is_id

HEADER = "x-forum-bridge-signature"

Shape = TypeVar("Shape")


def _plain_id(value: object) -> str | None:
    """PHP sends an id as a string, and Python as a number. Anything else gives None, which fails validation."""
    return str(int(value)) if isinstance(value, int | str) and is_id(str(value)) else None


Id = Annotated[str, BeforeValidator(_plain_id)]


def signature(secret: str, body: bytes) -> str:
    return "sha256=" + hmac.new(secret.encode(errors="surrogateescape"), body, hashlib.sha256).hexdigest()


def validated(validate: Callable[[Any], Shape], data: object) -> Shape:
    """Validates `data`, or raises Malformed naming the bad fields. pydantic's error is dropped: it quotes the post."""
    try:
        return validate(data)
    except ValidationError as error:
        fields = ", ".join(sorted({str(problem["loc"][0]) for problem in error.errors() if problem["loc"]}))
    raise Malformed(f"Missing or wrong in the delivery: {fields}." if fields else "Not a JSON object.")


class Delivery(BaseModel):
    kind: Literal["thread", "conversation"]
    place: Id
    post: Id | None = None
    forum: Id | None = None
    text: str | None = None

    @classmethod
    def read(cls, secret: str, headers: Mapping[str, str], body: bytes) -> Self:
        """Raises WrongSecret for a bad signature, and otherwise Malformed for a bad body."""
        claimed = headers.get(HEADER, "").strip().lower().encode(errors="replace")
        if not secret or not hmac.compare_digest(claimed, signature(secret, body).encode()):
            raise WrongSecret(f"The {HEADER} header is missing, or was not made with WEBHOOK_SECRET.")
        return validated(cls.model_validate_json, body)

    @property
    def hint(self) -> Hint:
        return Hint(place=Place(self.kind, self.place), post_id=self.post, text=self.text, forum_id=self.forum)
