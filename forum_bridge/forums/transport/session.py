"""A connection that does nothing unasked: it follows no redirect, and offers no login that was meant for others."""

import requests
from requests.utils import get_netrc_auth

MAX_REDIRECTS = 5  # for a caller that follows them itself


class Session(requests.Session):
    def __init__(self) -> None:
        super().__init__()
        self.headers.update({"User-Agent": "forum-bridge (a play-by-post referee)", "Accept": "application/json"})
        self.auth = lambda request: request  # or requests would send any login that .netrc offers

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Without this, requests reads a redirect's whole body even when told not to follow it."""


def own_login(home: str) -> tuple[str, str] | None:
    """What .netrc gives for this very host, as for a password in front of the forum. Its `default` is not that."""
    login = get_netrc_auth(home)
    return None if login == get_netrc_auth("https://default") else login
