"""Works out why a request failed, and how long to wait, from the library's error or the response's headers."""

import ssl
from datetime import UTC
from email.utils import parsedate_to_datetime
from urllib.parse import urljoin, urlsplit

import requests
from urllib3.exceptions import ConnectTimeoutError, NewConnectionError, ProxyError

from forum_bridge.forums.protocol import TryLater

MAX_WAIT_SECONDS = 3600.0  # one absurd Retry-After must not silence the referee for good


class Challenged(TryLater):
    """Cloudflare blocked the request with a challenge for bots, so it never reached the forum."""

    fix = (
        "In Cloudflare, add an IP Access rule that allows this machine's address, or turn Bot Fight Mode off. "
        "A firewall rule that skips is not enough."
    )

    def __init__(self) -> None:
        super().__init__("Cloudflare challenges the referee as a bot. An IP Access rule for this machine lets it in")


def why_it_redirects(home: str, path: str, location: str) -> str:
    """The error message for a redirect. Following it would pass on the credentials, and turn a POST into a GET."""
    try:
        target = urlsplit(urljoin(home + path, location))
    except ValueError:
        return "the forum redirects to an unreadable address. Check that URL is the forum's home"
    address = f"{target.scheme}://{target.netloc.rpartition('@')[2]}{target.path}"[:200]
    address = "".join(filter(str.isprintable, address))
    route = path.partition("?")[0]
    if location and address.endswith(route) and address != home + route:
        return f"the forum redirects to another address. Set URL to {address.removesuffix(route)}"
    return f"the forum redirects to {address}. Check that URL is the forum's home, with no login page in front"


def why_it_never_left(error: BaseException) -> str | None:
    """Why the request was never sent, or None if any of it may have reached the forum."""
    bad = requests.exceptions
    if isinstance(error, bad.InvalidURL | bad.InvalidSchema | bad.MissingSchema):
        return "URL is not an http:// or https:// address"
    if isinstance(error, bad.InvalidHeader | UnicodeEncodeError):
        return "the credentials hold a character that can't be sent"
    reason = _reason(error)
    if isinstance(reason, ProxyError):  # this can also come after the request was sent, so look at its cause
        reason = reason.original_error
    if isinstance(error, bad.ConnectTimeout) or isinstance(reason, NewConnectionError | ConnectTimeoutError):
        return "can't connect to the forum. Is it up, and is URL right?"
    if bad_certificate(error):
        return "the forum's TLS certificate can't be verified"
    return None


def _reason(error: BaseException) -> object:
    """The urllib3 error inside an error from requests, or None."""
    return getattr(error.args[0], "reason", None) if error.args else None


def bad_certificate(error: BaseException) -> bool:
    return any(isinstance(part, ssl.SSLCertVerificationError) for part in getattr(_reason(error), "args", ()))


def retry_after(response: requests.Response, now: float) -> float | None:
    value = response.headers.get("Retry-After", "").strip()
    if value.isascii() and value.isdigit():
        return min(float(value), MAX_WAIT_SECONDS)
    until = http_date(value)
    return None if until is None else min(max(until - now, 0.0), MAX_WAIT_SECONDS)


def http_date(value: str) -> float | None:
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
