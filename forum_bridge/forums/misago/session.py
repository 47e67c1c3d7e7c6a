"""Staying logged in to Misago, which has no API keys."""

import threading
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import TypeVar

from forum_bridge.forums.misago.shapes import Visitor
from forum_bridge.forums.paging import Shifted
from forum_bridge.forums.protocol import Account, KeyRefused, Rejected, TryLater
from forum_bridge.forums.transport.expiring_lock import ExpiringLock
from forum_bridge.forums.transport.http import Answer, Client, Params

FIRST_PAUSE = 60.0
LONGEST_PAUSE = 900.0
NOT_ACTIVATED = "the referee's Misago account is not activated yet"
LOGIN_REFUSALS = {
    "banned": "the referee's Misago account is banned",
    "inactive_user": NOT_ACTIVATED,
    "inactive_admin": NOT_ACTIVATED,
}

Result = TypeVar("Result")


def refused(answer: Answer) -> bool:
    """Whether Misago itself refused the request. An HTML error page with the same status comes from a proxy."""
    return answer.status in (400, 403, 404) and isinstance(answer.data, dict)


def accepted(answer: Answer, refusal: str = "it is gone, or hidden from the referee") -> Answer:
    """The answer, if it is a success. `refusal` is the message for the error if Misago refused."""
    if refused(answer):
        raise Rejected(f"{answer.call}: {refusal} ({answer.status})")
    if not answer.ok:
        raise answer.unclear("a refusal that is not Misago's")
    return answer


class Session:
    def __init__(self, url: str, username: str, password: str) -> None:
        # With this header Misago words its CSRF and ban errors as JSON.
        self.client = Client(url, {"X-Requested-With": "XMLHttpRequest"})
        self._credentials = {"username": username, "password": password}
        self._lock = threading.Lock()
        self._write_lock = ExpiringLock()
        self._me: Account | None = None
        self._logins = 0  # if this changes during a call, the call may have been made as a guest
        self._refusal = ""
        self._pause = 0.0
        self._paused_until = 0.0

    def me(self) -> Account:
        if self._me is None:
            self.check()
        assert self._me is not None
        return self._me

    def get(self, path: str, params: Params | None = None) -> Answer:
        return self._as_member(lambda: self.client.get(path, params))

    def post(self, path: str, body: object) -> Answer:
        with self._write_lock.hold():  # two posts at once can deadlock Misago's database
            return self._as_member(lambda: self._send("POST", path, body))

    def patch(self, path: str, body: object) -> Answer:
        """For a change that is safe to repeat."""
        return self._as_member(lambda: self._send("PATCH", path, body, repeatable=True))

    def retrying(self, reading: Callable[[], Result]) -> Result:
        """Repeats a read if the thread changed during it, or if the session had expired, since a guest sees less."""
        self.me()
        for _ in range(3):
            logins = self._logins
            with suppress(Shifted):
                result = reading()
                if logins == self._logins:
                    return result
        raise TryLater("the thread kept changing while it was read, or Misago keeps logging the referee out")

    def check(self) -> Visitor:
        """Asks Misago which account is logged in, and logs in again if the session has expired."""
        with self._lock:
            self._raise_if_paused()
            visitor = self.visitor()
            if visitor.id is None:
                visitor = self._log_in()
            self._me = Account(str(visitor.id), visitor.username)
            return visitor

    def _as_member(self, call: Callable[[], Answer]) -> Answer:
        """Makes the call, logging in again if need be.

        An expired session looks like a missing permission (403) or a missing thread (404), so the session is checked
        after either.
        """
        self._raise_if_paused()
        self.me()
        for _ in range(3):
            logins = self._logins
            answer = call()
            if answer.status == 400 or not refused(answer):
                return answer
            self.check()
            if logins == self._logins:
                return answer
        raise TryLater("Misago keeps logging the referee out")

    def visitor(self) -> Visitor:
        """Asks Misago who we are. The result has no id if we are not logged in."""
        answer = self.client.get("/api/auth/")
        if not answer.ok:
            raise answer.unclear("a page that is not from Misago's API. Is URL the forum's home?")
        return answer.parse(Visitor)

    def _send(self, method: str, path: str, body: object, repeatable: bool = False) -> Answer:
        if not self.client.cookie("csrftoken"):
            self.client.get("/")
        token = self.client.cookie("csrftoken")
        if not token:
            raise TryLater("GET /: the forum set no csrftoken cookie. Is URL the home of a Misago forum?")
        headers = {"X-CSRFToken": token, "Referer": self.client.home + "/"}
        return self.client.call(method, path, json=body, headers=headers, repeatable=repeatable)

    def _log_in(self) -> Visitor:
        answer = self._send("POST", "/api/auth/", self._credentials, repeatable=True)
        if answer.status == 400 and refused(answer):
            code = str(answer.data.get("code"))
            raise self._refuse(LOGIN_REFUSALS.get(code, "Misago does not accept USERNAME and PASSWORD"))
        if answer.status == 403 and refused(answer):
            raise self._refuse("Misago allows no password login from here: check its OAuth2, ban and CSRF settings")
        if not answer.ok:
            raise answer.unclear("a refusal that is not Misago's")
        self._logins += 1
        visitor = self.visitor()
        if visitor.id is None:
            raise self._refuse("Misago took the password but kept no session. Should URL start with https?")
        self._pause = 0.0
        return visitor

    def _refuse(self, cause: str) -> KeyRefused:
        """Backs off exponentially after a failed login, because repeated failures get the IP address banned."""
        self._refusal = cause
        self._pause = min(self._pause * 2 or FIRST_PAUSE, LONGEST_PAUSE)
        self._paused_until = monotonic() + self._pause
        return KeyRefused(cause, self._pause)

    def _raise_if_paused(self) -> None:
        if self._pause and (left := self._paused_until - monotonic()) > 0:
            raise KeyRefused(self._refusal, left)
