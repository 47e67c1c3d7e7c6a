"""One HTTP request, within limits on time and memory."""

import json
import time
from typing import Any

import requests
from urllib3.exceptions import HTTPError

from forum_bridge.forums.transport.failures import Challenged

CONNECT_SECONDS = 10.0
MAX_REDIRECTS = 5  # for a caller that follows them itself
ERRORS = (OSError, ValueError, HTTPError)  # all that a failed request raises. requests' own errors are OSErrors


class Session(requests.Session):
    """A requests session that follows no redirects, and sends no login from .netrc."""

    def __init__(self) -> None:
        super().__init__()
        self.headers.update({"User-Agent": "forum-bridge (a play-by-post referee)", "Accept": "application/json"})
        self.auth = lambda request: request  # with no auth set, requests would send any login in .netrc

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Without this, requests reads a redirect's whole body even when told not to follow it."""

    def fetch(
        self, method: str, url: str, limit: int, seconds: float, **options: Any
    ) -> tuple[requests.Response, bytes | None]:
        """The response and its body, which is None if it is over `limit` bytes. Raises Challenged or one of ERRORS."""
        timeout = min(CONNECT_SECONDS, seconds), seconds
        with self.request(method, url, timeout=timeout, allow_redirects=False, stream=True, **options) as response:
            if response.headers.get("cf-mitigated", "").lower() == "challenge":
                raise Challenged
            deadline, body = time.monotonic() + seconds, bytearray()
            for chunk in response.iter_content(64 * 1024):
                body += chunk
                if len(body) > limit:
                    return response, None
                if time.monotonic() > deadline:
                    raise TimeoutError
        return response, bytes(body)


def decode(body: bytes) -> Any:
    """The body parsed as JSON, or None if it is not JSON."""
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None
