"""Find out which kind of forum is at an address, and where its home is. No credential is sent."""

from collections.abc import Iterator
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests

from forum_bridge.forums import registry
from forum_bridge.forums.addresses import forum_home, has_scheme
from forum_bridge.forums.protocol import ForumError
from forum_bridge.forums.transport import failures
from forum_bridge.forums.transport.session import ERRORS, MAX_REDIRECTS, Session, decode

SECONDS = 8.0
MAX_BYTES = 1_000_000
MAX_FOLDERS = 5


@dataclass(frozen=True, slots=True)
class Found:
    kind: str
    home: str


class NotDetected(ForumError):
    """No known forum answers. `home` is the best guess at its home, used if the admin names the kind of forum."""

    def __init__(self, cause: str, home: str) -> None:
        super().__init__(cause)
        self.home = home


def is_loopback(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def detect(address: str) -> Found:
    """Raises ValueError if this is no web address, and NotDetected if no known forum answers there.

    An address with no scheme means https, except on this machine. Plain http is never tried as a fallback, because the
    credentials would then go out unencrypted whenever https was down or blocked.
    """
    home = forum_home(address)
    if is_loopback(home) and not has_scheme(address):
        home = home.replace("https", "http", 1)
    websites = registry.websites()
    statuses: set[int] = set()
    refusal: NotDetected | None = None
    for folder in _folders(home):
        for name, website in websites.items():
            for probe in website.probes:
                try:
                    final_url, status, data = _get(folder + probe, home)
                except NotDetected as failure:
                    if not statuses:  # the site has not answered at all
                        raise
                    refusal = refusal or failure
                    continue
                if isinstance(data, dict) and final_url.endswith(probe) and website.recognises(data):
                    return Found(name, final_url.removesuffix(probe))
                statuses.add(status)
        # A forum that is down or behind a login must not be mistaken for another one in the folder above it.
        if refusal:
            raise refusal
        if blocked := [status for status in statuses if status >= 500 or status in (401, 403, 429)]:
            raise NotDetected(f"{folder} answered {max(blocked)}: it is down, or behind a login or a firewall.", home)
    titles = " or ".join(registry.kind(name).title for name in websites)
    raise NotDetected(f"{home} answers, but not as the API of {titles} does. Is it the forum's address?", home)


def _folders(home: str) -> Iterator[str]:
    """Candidates for the forum's home: the address itself, where it redirects to, and then each folder above it."""
    yield home
    try:
        landing = forum_home(_get(home + "/", home)[0])
    except (NotDetected, ValueError):
        landing = home
    if landing != home:
        yield landing
    steps = home.split("/")
    for end in reversed(range(3, min(len(steps), 3 + MAX_FOLDERS))):
        yield "/".join(steps[:end])


def _get(url: str, home: str) -> tuple[str, int, Any]:
    """A GET with no cookie or login. Returns the address where its redirects end, the status, and the JSON or None."""
    for _ in range(MAX_REDIRECTS + 1):
        try:
            with Session() as session:
                answer, body = session.fetch("GET", url, MAX_BYTES, SECONDS)
        except failures.Challenged as error:
            raise NotDetected(f"{error}.", home) from None
        except ERRORS as error:
            if failures.bad_certificate(error):
                raise NotDetected(f"The TLS certificate of {home} can't be verified.", home) from None
            if isinstance(error, requests.ConnectionError):
                hint = " If it has no https, give its address with http://." if home.startswith("https") else ""
                raise NotDetected(f"Can't connect to {home}.{hint}", home) from None
            raise NotDetected(f"No complete answer came from {home} ({type(error).__name__}).", home) from None
        if not answer.is_redirect:
            return url, answer.status_code, decode(body or b"")
        url = _following(url, answer.headers["Location"], home)
    raise NotDetected(f"{home} redirects in a circle.", home)


def _following(url: str, location: str, home: str) -> str:
    """The redirect's target. Credentials will go there, so another site, or a drop to plain http, is refused."""
    try:
        target = urljoin(url, location)
        shown = forum_home(target)
    except ValueError:
        raise NotDetected(f"{home} redirects to an address that can't be used.", home) from None
    old, new = urlsplit(url), urlsplit(target)
    same_site = (old.hostname or "").removeprefix("www.") == (new.hostname or "").removeprefix("www.")
    if not same_site or (old.scheme, new.scheme) == ("https", "http"):
        raise NotDetected(f"{home} redirects to {shown[:200]}. If that is the forum, give that address.", home)
    return target
