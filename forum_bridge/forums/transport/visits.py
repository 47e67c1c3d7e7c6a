"""Looking at an address that is not yet known to be a forum."""

from dataclasses import dataclass, field
from typing import Any

import requests
from urllib3.exceptions import HTTPError

from forum_bridge.forums.transport import bodies, failures
from forum_bridge.forums.transport.session import Session


@dataclass(frozen=True, slots=True)
class Visit:
    status: int
    data: Any = field(repr=False)  # the decoded JSON, or None
    redirect: str | None


class Unreachable(Exception):
    """A visit got no complete answer. Its text is the name of the failure."""


class NoConnection(Unreachable):
    pass


class BadCertificate(Unreachable):
    pass


def visit(url: str, seconds: float, limit: int) -> Visit:
    """One GET as a stranger, with no cookie or login, that follows no redirect. Raises Unreachable and Challenged."""
    try:
        with Session() as session, session.get(url, timeout=seconds, allow_redirects=False, stream=True) as response:
            body = bodies.as_bytes(response, limit, seconds)
    except (OSError, ValueError, HTTPError) as error:
        if failures.bad_certificate(error):
            raise BadCertificate from None
        if isinstance(error, requests.ConnectionError):
            raise NoConnection from None
        raise Unreachable(type(error).__name__) from None
    failures.check_no_challenge(response)
    redirect = response.headers["Location"] if response.is_redirect else None
    return Visit(response.status_code, bodies.decode(body or b""), redirect)
