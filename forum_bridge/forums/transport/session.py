"""An HTTP session that follows no redirect, and sends no login that .netrc has for other hosts."""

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
    """The .netrc login for exactly this host, as for a forum behind HTTP authentication. Its `default` is ignored."""
    login = get_netrc_auth(home)
    return None if login == get_netrc_auth("https://default") else login
