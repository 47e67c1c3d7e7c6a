"""Calls to a forum over HTTP, with each failure named for what the caller does next.

A read that fails is `TryLater`. A write is `TryLater` only if the forum surely did not take it, else `MaybeSent`.
What a 4xx other than 429 means differs between forums, so those answers go back to the adapter, as do the
5xx answers that it names in `explained`.
"""

import threading
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from urllib.parse import urljoin, urlsplit, urlunsplit

from requests.cookies import RequestsCookieJar
from urllib3.exceptions import HTTPError

from forum_bridge.forums.protocol import ForumError, MaybeSent, TryLater
from forum_bridge.forums.transport import bodies, failures, meter
from forum_bridge.forums.transport.answer import Answer
from forum_bridge.forums.transport.session import MAX_REDIRECTS, Session, own_login

DEFAULT_PAUSE = 10  # seconds to wait after a 429 with no Retry-After
CONNECT_SECONDS = 10.0
REPLY_SECONDS = 30.0


@dataclass(frozen=True, slots=True)
class Download:
    path: str  # where the redirects ended
    data: bytes = field(repr=False)


class Client:
    """Calls to one forum. Each thread has its own connection, and all share the cookies.

    `explained` lists the 5xx statuses with which this forum says, in JSON, why it did nothing.
    """

    def __init__(self, home: str, headers: Mapping[str, str] | None = None, explained: Collection[int] = ()) -> None:
        self._explained = explained
        self._ahead = 0.0
        self.home = home.strip().rstrip("/")
        self._headers = headers or {}
        self._cookies = RequestsCookieJar()
        self._local = threading.local()

    def now(self) -> float:
        """The time by the forum's clock, going by the Date header of its latest answer."""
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
                body = bodies.as_bytes(response, bodies.MOST_BYTES, seconds)
        except (OSError, ValueError, HTTPError) as error:
            # The library's own texts can quote a header or an address with a password in it.
            if reason := failures.why_it_never_left(error):
                failure = TryLater(f"{call}: {reason}")
            else:
                failure = unsure(f"{call}: no complete answer from the forum ({type(error).__name__})")
        if failure:
            raise failure
        if body is None:
            raise unsure(f"{call}: the forum's answer is too long to read")
        failures.check_no_challenge(response)

        if told := failures.http_date(response.headers.get("Date", "")):
            self._ahead = told - time.time()
        date = told or time.time()
        status, wait = response.status_code, failures.retry_after(response, date)
        if status == 429:
            raise TryLater(f"{call}: the forum asks for fewer requests (429)", DEFAULT_PAUSE if wait is None else wait)
        if 300 <= status < 400:
            # 302 and 303 are also how a site says "done, now look here".
            kind = unsure if status in (302, 303) else TryLater
            raise kind(f"{call}: {failures.why_it_redirects(self.home, path, response.headers.get('Location', ''))}")
        is_json = response.headers.get("Content-Type", "").startswith("application/json")
        explained = is_json and status in self._explained
        if (status >= 500 or status == 408) and not explained:
            cause = f"{call}: the forum answered {status}"
            raise MaybeSent(cause) if write else TryLater(cause, wait)
        return Answer(call=call, write=write, status=status, wait=wait, data=bodies.decode(body), date=date)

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
            failures.check_no_challenge(response)
            status = response.status_code
            if status >= 500 or status in (408, 429):
                wait = failures.retry_after(response, time.time())
                raise TryLater(f"GET an attachment: the forum answered {status}", wait)
            if not response.is_redirect:
                return None if body is None else Download(urlsplit(address).path, body)
            url = response.headers["Location"]
        return None

    def _session(self) -> Session:
        session: Session | None = getattr(self._local, "session", None)
        if session is None:
            session = Session()
            session.headers.update(self._headers)
            session.cookies = self._cookies
            session.auth = own_login(self.home) or session.auth
            # Every call is to one host, so the environment is read once. Otherwise `requests` would scan it again for
            # each call.
            found = session.merge_environment_settings(self.home, {}, None, None, None)
            session.trust_env, session.proxies, session.verify = False, found["proxies"], found["verify"]
            self._local.session = session
        return session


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
