"""Calls to a forum over HTTP. The class of each error tells the caller what to do next.

A read that fails raises `TryLater`. A write raises `TryLater` only if the forum certainly did not take it, and
otherwise `MaybeSent`. Most 4xx statuses mean different things on different forums, so the adapter interprets them.
"""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import urljoin, urlsplit, urlunsplit

from pydantic import BaseModel, ValidationError
from requests import Response
from requests.adapters import HTTPAdapter
from requests.utils import get_netrc_auth

from forum_bridge.forums.protocol import ForumError, MaybeSent, Rejected, TryLater
from forum_bridge.forums.transport import failures, meter
from forum_bridge.forums.transport.session import ERRORS, MAX_REDIRECTS, Session, decode

DEFAULT_PAUSE = 10  # seconds to wait after a 429 with no Retry-After
REPLY_SECONDS = 30.0
MOST_CONNECTIONS = 256  # as many calls as the service can have open at once
# The limit for one JSON answer. JSON spends six bytes on a Cyrillic letter, and a forum may send each post as HTML too,
# so a page of twenty such posts, each at our 1 MB limit, takes 120 MB.
MOST_BYTES = 128 * 1024 * 1024

Params = Mapping[str, str | int]
Shape = TypeVar("Shape", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class Answer:
    """A success (2xx), or an error response whose meaning only the adapter knows."""

    call: str  # "GET /api/me/", safe to log
    write: bool  # whether the request changes something on the forum
    status: int
    wait: float | None  # Retry-After, in seconds
    data: Any = field(repr=False)  # the decoded JSON, or None if the body is something else

    @property
    def ok(self) -> bool:
        return self.status < 300

    def parse(self, shape: type[Shape], key: str = "") -> Shape:
        """Validates the body, or its value for `key`, as this model. Raises `unclear`'s error if it does not fit."""
        if self.data is None:
            raise self.unclear("something that is not JSON")
        try:
            return shape.model_validate(self.data[key] if key else self.data)
        except (ValidationError, KeyError, TypeError):
            raise self.unclear("JSON of an unexpected shape") from None  # pydantic's error quotes the body

    def unclear(self, what: str) -> ForumError:
        """The error for an answer that can't be understood. If a write got a 2xx, it may have taken effect."""
        cause = f"{self.call}: the forum answered {self.status} with {what}"
        return MaybeSent(cause) if self.write and self.ok else TryLater(cause, self.wait)


class Client:
    """Calls to one forum, from any thread.

    `explained` lists the 5xx statuses with which this forum says, in JSON, why it did nothing. `error_page_wait` is
    a Retry-After that its error page sends whatever went wrong. That is no request for a pause, so it is ignored.
    """

    def __init__(
        self,
        home: str,
        headers: Mapping[str, str] | None = None,
        explained: Collection[int] = (),
        error_page_wait: float | None = None,
    ) -> None:
        self.home = home.strip().rstrip("/")
        self._explained, self._error_page_wait = explained, error_page_wait
        self._ahead = 0.0  # seconds by which the forum's clock is ahead of ours
        self._session = session = Session()
        session.headers.update(headers or {})
        session.mount(f"{urlsplit(self.home).scheme}://", HTTPAdapter(pool_maxsize=MOST_CONNECTIONS))
        # A forum behind HTTP authentication gets the .netrc login for exactly its host, and never the `default` one.
        if (login := get_netrc_auth(self.home)) and login != get_netrc_auth("https://default"):
            session.auth = login
        # Every call is to one host, so the environment is read once. Otherwise requests would scan it for each call.
        found = session.merge_environment_settings(self.home, {}, None, None, None)
        session.trust_env, session.proxies, session.verify = False, found["proxies"], found["verify"]

    def now(self) -> float:
        """The time by the forum's clock, going by the Date header of its latest answer."""
        return time.time() + self._ahead

    def cookie(self, name: str) -> str | None:
        return next((cookie.value for cookie in self._session.cookies if cookie.name == name), None)

    def get(self, path: str, params: Params | None = None) -> Answer:
        return self.call("GET", path, params=params)

    def call(
        self, method: str, path: str, *, form: Params | None = None, repeatable: bool = False, **options: Any
    ) -> Answer:
        """Makes a request. `path` starts with a slash, and `options` are passed to requests.

        Pass `repeatable` for a write that is safe to repeat. It then raises TryLater, and never MaybeSent.
        """
        call, write = f"{method} {path}", method != "GET" and not repeatable
        unsure = MaybeSent if write else TryLater  # the error to raise if the request may have reached the forum
        data = {name: str(value).encode(errors="replace") for name, value in (form or {}).items()}
        response, body = self._fetch(call, unsure, method, self.home + path, MOST_BYTES, data=data, **options)
        if body is None:
            raise unsure(f"{call}: the forum's answer is too long to read")
        if sent_at := failures.http_date(response.headers.get("Date", "")):
            self._ahead = sent_at - time.time()
        status, wait = response.status_code, failures.retry_after(response, sent_at or time.time())
        if status == 429:
            raise TryLater(f"{call}: the forum asks for fewer requests (429)", DEFAULT_PAUSE if wait is None else wait)
        if status == 413 and write:
            raise Rejected(f"{call}: the post is too large for the forum's web server (413)")
        if 300 <= status < 400:
            # Many sites answer a successful POST with 302 or 303, so the write may have happened.
            kind = unsure if status in (302, 303) else TryLater
            raise kind(f"{call}: {failures.why_it_redirects(self.home, path, response.headers.get('Location', ''))}")
        is_json = response.headers.get("Content-Type", "").startswith("application/json")
        explained = is_json and status in self._explained
        if (status >= 500 or status == 408) and not explained:
            cause = f"{call}: the forum answered {status}"
            raise MaybeSent(cause) if write else TryLater(cause, None if wait == self._error_page_wait else wait)
        return Answer(call=call, write=write, status=status, wait=wait, data=decode(body))

    def download(self, url: str, limit: int, within: str = "") -> bytes | None:
        """Downloads a file, following redirects. Returns None if it is refused, over `limit` bytes or on another host.

        Some forums refuse by redirecting to another page, so the final path must contain `within`.
        """
        call, address = "GET an attachment", _on_host(self.home, self.home, url)
        for _ in range(MAX_REDIRECTS + 1):
            if address is None:
                break
            response, body = self._fetch(call, TryLater, "GET", address, limit, headers={"Accept": "*/*"})
            status = response.status_code
            if status >= 500 or status in (408, 429):
                raise TryLater(f"{call}: the forum answered {status}", failures.retry_after(response, time.time()))
            if not response.is_redirect:
                return body if status == 200 and within in urlsplit(address).path else None
            address = _on_host(self.home, address, response.headers["Location"])
        return None

    def _fetch(
        self, call: str, unsure: type[MaybeSent | TryLater], method: str, url: str, limit: int, **options: Any
    ) -> tuple[Response, bytes | None]:
        meter.count()
        try:
            return self._session.fetch(method, url, limit, meter.limit() or REPLY_SECONDS, **options)
        except ERRORS as error:
            # The library's own texts can quote a header or an address with a password in it.
            if reason := failures.why_it_never_left(error):
                raise TryLater(f"{call}: {reason}") from None
            raise unsure(f"{call}: no complete answer from the forum ({type(error).__name__})") from None


def _on_host(home: str, base: str, location: str) -> str | None:
    """`location` as an absolute address, or None if it is not on the forum's own scheme, host and port."""
    try:
        ours, theirs = urlsplit(home), urlsplit(urljoin(base, location))
        usual = 443 if ours.scheme == "https" else 80
        if (theirs.scheme, theirs.hostname, theirs.port or usual) != (ours.scheme, ours.hostname, ours.port or usual):
            return None
    except ValueError:
        return None
    # Rebuilt with the forum's own host, because URL parsers can disagree about the host of a malformed address.
    return urlunsplit((ours.scheme, ours.netloc, theirs.path, theirs.query, ""))
