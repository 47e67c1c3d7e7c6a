"""The one place that speaks HTTP, and names each failure for what the caller does next.

A read that fails is `TryLater`. A write is `TryLater` only if the forum surely did not take it, else `MaybeSent`.
What a 4xx other than 429 means differs between forums, so those answers go back to the adapter, as do the
5xx answers that it names in `explained`.
"""

import ssl
import threading
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar
from urllib.parse import urljoin, urlsplit, urlunsplit

import requests
from pydantic import BaseModel, ValidationError
from requests.cookies import RequestsCookieJar
from requests.utils import get_netrc_auth
from urllib3.exceptions import ConnectTimeoutError, HTTPError, NewConnectionError, ProxyError

from forum_bridge.forums.protocol import ForumError, MaybeSent, TryLater
from forum_bridge.forums.transport import bodies, meter

DEFAULT_PAUSE = 10  # seconds, after a 429 that names none
CONNECT_SECONDS = 10.0
REPLY_SECONDS = 30.0
MAX_WAIT_SECONDS = 3600.0  # one absurd Retry-After must not silence the referee for good
MAX_REDIRECTS = 5
_HEADERS = {"User-Agent": "forum-bridge (a play-by-post referee)", "Accept": "application/json"}

Shape = TypeVar("Shape", bound=BaseModel)


class Challenged(TryLater):
    """Cloudflare wants proof of a browser, and has kept the request from the forum."""

    fix = (
        "In Cloudflare, add an IP Access rule that allows this machine's address, or turn Bot Fight Mode off. "
        "A firewall rule that skips is not enough."
    )

    def __init__(self) -> None:
        super().__init__("Cloudflare challenges the referee as a bot. An IP Access rule for this machine lets it in")


@dataclass(frozen=True, slots=True)
class Answer:
    """A 2xx, or a refusal that the adapter must interpret."""

    call: str  # "GET /api/me/", safe to log
    write: bool
    status: int
    wait: float | None  # Retry-After, in seconds
    data: Any = field(repr=False)  # the decoded JSON, or None if the body is something else
    date: float  # the forum's clock where it shows it, else ours

    @property
    def ok(self) -> bool:
        return self.status < 300

    def parse(self, shape: type[Shape]) -> Shape:
        """The body as this model, or the failure that an unreadable answer amounts to."""
        if self.data is None:
            raise self.unclear("something that is not JSON")
        try:
            return shape.model_validate(self.data)
        except ValidationError:
            pass  # its text quotes the body, so it must not even be the context of what is raised
        raise self.unclear("JSON of an unexpected shape")

    def unclear(self, what: str) -> ForumError:
        cause = f"{self.call}: the forum answered {self.status} with {what}"
        return MaybeSent(cause) if self.write and self.ok else TryLater(cause, self.wait)


@dataclass(frozen=True, slots=True)
class Download:
    path: str  # where the redirects ended
    data: bytes = field(repr=False)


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


class _Session(requests.Session):
    def __init__(self) -> None:
        super().__init__()
        self.auth = lambda request: request  # or requests would send any login that .netrc offers

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Without this, requests reads a redirect's whole body even when told not to follow it."""


class Client:
    """Calls to one forum. Each thread has its own connection, and all share the cookies.

    `explained` lists the 5xx statuses with which this forum says, in JSON, why it did nothing.
    `unused` lists keys whose long texts need not be kept.
    """

    def __init__(
        self,
        home: str,
        headers: Mapping[str, str] | None = None,
        explained: Collection[int] = (),
        unused: Collection[str] = (),
    ) -> None:
        self._explained, self._unused = explained, unused
        self._ahead = 0.0
        self.home = home.strip().rstrip("/")
        self._headers = {**_HEADERS, **(headers or {})}
        self._cookies = RequestsCookieJar()
        self._local = threading.local()

    def now(self) -> float:
        """By the forum's clock, as its latest answer gave it."""
        return time.time() + self._ahead

    def cookie(self, name: str) -> str | None:
        return next((cookie.value for cookie in self._cookies if cookie.name == name), None)

    def get(self, path: str, params: Mapping[str, str | int] | None = None) -> Answer:
        return self.call("GET", path, params=params)

    def call(
        self,
        method: str,
        path: str,
        *,
        params: Mapping[str, str | int] | None = None,
        form: Mapping[str, str | int] | None = None,
        json: object = None,
        headers: Mapping[str, str] | None = None,
        write: bool | None = None,
    ) -> Answer:
        """`path` starts with a slash. Pass `write=False` for a POST that is safe to repeat, such as logging in."""
        write = method != "GET" if write is None else write
        call = f"{method} {path}"
        unsure = MaybeSent if write else TryLater
        failure: ForumError | None = None
        seconds = meter.limit() or REPLY_SECONDS
        meter.count()
        try:
            with self._session().request(
                method,
                self.home + path,
                params=params,
                data=form and {name: str(value).encode(errors="replace") for name, value in form.items()},
                json=json,
                headers=headers,
                timeout=(min(CONNECT_SECONDS, seconds), seconds),
                allow_redirects=False,
                stream=True,
            ) as response:
                data = bodies.as_json(response, seconds, self._unused)
        except bodies.TooLong:
            failure = unsure(f"{call}: the forum's answer is too long to read")
        except (OSError, ValueError, HTTPError) as error:
            # The library's own texts can quote a header or an address with a password in it.
            if reason := _why_it_never_left(error):
                failure = TryLater(f"{call}: {reason}")
            else:
                failure = unsure(f"{call}: no complete answer from the forum ({type(error).__name__})")
        if failure:
            raise failure
        _check_no_challenge(response)

        if told := _date(response.headers.get("Date", "")):
            self._ahead = told - time.time()
        date = told or time.time()
        status, wait = response.status_code, _retry_after(response.headers.get("Retry-After", "").strip(), date)
        if status == 429:
            raise TryLater(f"{call}: the forum asks for fewer requests (429)", DEFAULT_PAUSE if wait is None else wait)
        if 300 <= status < 400:
            # 302 and 303 are also how a site says "done, now look here".
            kind = unsure if status in (302, 303) else TryLater
            raise kind(f"{call}: {self._redirect(path, response.headers.get('Location', ''))}")
        is_json = response.headers.get("Content-Type", "").startswith("application/json")
        explained = is_json and status in self._explained
        if (status >= 500 or status == 408) and not explained:
            cause = f"{call}: the forum answered {status}"
            raise MaybeSent(cause) if write else TryLater(cause, wait)
        return Answer(call=call, write=write, status=status, wait=wait, data=data, date=date)

    def download(self, url: str, limit: int) -> Download | None:
        """None if the file is refused, over `limit` bytes or on another host. Only here are redirects followed."""
        address = self.home
        for _ in range(MAX_REDIRECTS + 1):
            if (following := _on_host(self.home, address, url)) is None:
                return None
            address = following
            try:
                with self._session().get(
                    address,
                    headers={"Accept": "*/*"},
                    timeout=(CONNECT_SECONDS, REPLY_SECONDS),
                    allow_redirects=False,
                    stream=True,
                ) as response:
                    body = bodies.as_bytes(response, limit, REPLY_SECONDS) if response.status_code == 200 else None
            except (OSError, ValueError, HTTPError) as error:
                raise TryLater(f"GET an attachment: no complete answer ({type(error).__name__})") from None
            _check_no_challenge(response)
            status = response.status_code
            if status >= 500 or status in (408, 429):
                wait = _retry_after(response.headers.get("Retry-After", "").strip(), time.time())
                raise TryLater(f"GET an attachment: the forum answered {status}", wait)
            if not response.is_redirect:
                return None if body is None else Download(urlsplit(address).path, body)
            url = response.headers["Location"]
        return None

    def _session(self) -> requests.Session:
        session: requests.Session | None = getattr(self._local, "session", None)
        if session is None:
            session = self._local.session = _Session()
            session.headers.update(self._headers)
            session.cookies = self._cookies
            session.auth = _own_login(self.home) or session.auth
        return session

    def _redirect(self, path: str, location: str) -> str:
        """A call follows no redirect: the credentials would travel with it, and a write would turn into a read."""
        try:
            target = urlsplit(urljoin(self.home + path, location))
        except ValueError:
            return "the forum redirects to an unreadable address. Check that URL is the forum's home"
        address = f"{target.scheme}://{target.netloc.rpartition('@')[2]}{target.path}"[:200]
        address = "".join(filter(str.isprintable, address))
        route = path.partition("?")[0]
        if location and address.endswith(route) and address != self.home + route:
            return f"the forum redirects to another address. Set URL to {address.removesuffix(route)}"
        return f"the forum redirects to {address}. Check that URL is the forum's home, with no login page in front"


def visit(url: str, seconds: float, limit: int) -> Visit:
    """One GET as a stranger, with no cookie or login, that follows no redirect. Raises Unreachable and Challenged."""
    try:
        with (
            _Session() as session,
            session.get(
                url,
                headers=_HEADERS,
                timeout=seconds,
                allow_redirects=False,
                stream=True,
            ) as response,
        ):
            body = bodies.as_bytes(response, limit, REPLY_SECONDS)
    except (OSError, ValueError, HTTPError) as error:
        if _bad_certificate(error):
            raise BadCertificate from None
        if isinstance(error, requests.ConnectionError):
            raise NoConnection from None
        raise Unreachable(type(error).__name__) from None
    _check_no_challenge(response)
    redirect = response.headers["Location"] if response.is_redirect else None
    return Visit(response.status_code, bodies.decode(body or b""), redirect)


def _own_login(home: str) -> tuple[str, str] | None:
    """What .netrc gives for this very host, as for a password in front of the forum. Its `default` is not that."""
    login = get_netrc_auth(home)
    return None if login == get_netrc_auth("https://default") else login


def _check_no_challenge(response: requests.Response) -> None:
    if response.headers.get("cf-mitigated", "").lower() == "challenge":
        raise Challenged


def _on_host(home: str, base: str, location: str) -> str | None:
    """The address, or None if it is not on the forum's own scheme, host and port."""
    try:
        ours, theirs = urlsplit(home), urlsplit(urljoin(base, location))
        usual = 443 if ours.scheme == "https" else 80
        if (theirs.scheme, theirs.hostname, theirs.port or usual) != (ours.scheme, ours.hostname, ours.port or usual):
            return None
    except ValueError:
        return None
    # Built on our own host, since parsers disagree about where an odd address points.
    return urlunsplit((ours.scheme, ours.netloc, theirs.path, theirs.query, ""))


def _why_it_never_left(error: BaseException) -> str | None:
    """None unless it is certain that no byte of the request reached the forum."""
    bad = requests.exceptions
    if isinstance(error, bad.InvalidURL | bad.InvalidSchema | bad.MissingSchema):
        return "URL is not an http:// or https:// address"
    if isinstance(error, bad.InvalidHeader | UnicodeEncodeError):
        return "the credentials hold a character that can't be sent"
    reason = _reason(error)
    if isinstance(reason, ProxyError):  # which is also raised when a proxy hangs up after the whole request
        reason = reason.original_error
    if isinstance(error, bad.ConnectTimeout) or isinstance(reason, NewConnectionError | ConnectTimeoutError):
        return "can't connect to the forum. Is it up, and is URL right?"
    if _bad_certificate(error):
        return "the forum's TLS certificate can't be verified"
    return None


def _reason(error: BaseException) -> object:
    """The error of urllib3 that requests has wrapped."""
    return getattr(error.args[0], "reason", None) if error.args else None


def _bad_certificate(error: BaseException) -> bool:
    return any(isinstance(part, ssl.SSLCertVerificationError) for part in getattr(_reason(error), "args", ()))


def _retry_after(value: str, now: float) -> float | None:
    if value.isascii() and value.isdigit():
        return min(float(value), MAX_WAIT_SECONDS)
    until = _date(value)
    return None if until is None else min(max(until - now, 0.0), MAX_WAIT_SECONDS)


def _date(value: str) -> float | None:
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
