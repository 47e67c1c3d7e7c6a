"""What a call hands back to its adapter."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from forum_bridge.forums.protocol import ForumError, MaybeSent, TryLater

Shape = TypeVar("Shape", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class Answer:
    """A 2xx, or a refusal that the adapter must interpret."""

    call: str  # "GET /api/me/", safe to log
    write: bool
    status: int
    wait: float | None  # Retry-After, in seconds
    data: Any = field(repr=False)  # the decoded JSON, or None if the body is something else
    date: float  # from the Date header, or this machine's clock if there is none

    @property
    def ok(self) -> bool:
        return self.status < 300

    def parse(self, shape: type[Shape]) -> Shape:
        """Validates the body as this model. Raises the error from `unclear` if it does not fit."""
        if self.data is None:
            raise self.unclear("something that is not JSON")
        try:
            return shape.model_validate(self.data)
        except ValidationError:
            pass  # raise outside this block: pydantic's error quotes the body, and must not be chained
        raise self.unclear("JSON of an unexpected shape")

    def unclear(self, what: str) -> ForumError:
        """The error for an answer that can't be understood. If a write got a 2xx, it may have taken effect."""
        cause = f"{self.call}: the forum answered {self.status} with {what}"
        return MaybeSent(cause) if self.write and self.ok else TryLater(cause, self.wait)
