"""Calls to XenForo's REST API: where it answers, and what its errors mean for the caller."""

import re

from forum_bridge.forums.paging import PastTheEnd
from forum_bridge.forums.protocol import ForumError, KeyRefused, Rejected, TryLater
from forum_bridge.forums.text import checked_id, is_id
from forum_bridge.forums.transport.failures import MAX_WAIT_SECONDS
from forum_bridge.forums.transport.http import Answer, Client, Params
from forum_bridge.forums.xenforo.shapes import Error, Errors, ThreadRow

# Where the API can be, under the forum's home. The second is for a server with no URL rewriting.
_ROUTES = ("/api", "/index.php?api")
_KEY_FAULT = re.compile("api_key|scope|^you_have_been_banned|^your_account")
_FLOOD = re.compile("flood|must_wait")
_FLOOD_SECONDS = 30.0  # XenForo's default, for an error that does not say how long to wait


class Api:
    def __init__(self, url: str, api_key: str) -> None:
        self.client = Client(url, {"XF-Api-Key": api_key})
        self.home = self.client.home
        self._route: str | None = None

    def get(self, path: str, params: Params | None = None) -> Answer:
        """Also tries the other of _ROUTES if neither is known to work yet, or if the known one gives a 404 page."""
        known = self._route
        route = known or _ROUTES[0]
        answer = self.client.get(route + path, params)
        if not _from_the_api(answer) and (known is None or answer.status == 404):
            route = _ROUTES[1 - _ROUTES.index(route)]
            second = self.client.get(route + path, params)
            answer = second if _from_the_api(second) else answer
        if _from_the_api(answer):
            self._route = route
        return _checked(answer)

    def post(self, path: str, form: Params, repeatable: bool = False) -> Answer:
        return _checked(self.client.call("POST", self._known_route() + path, form=form, repeatable=repeatable))

    def download(self, path: str, limit: int) -> bytes | None:
        return self.client.download(self.home + self._known_route() + path, limit)

    def thread(self, thread_id: str) -> ThreadRow:
        row = self.get(f"/threads/{checked_id(thread_id)}/").parse(ThreadRow, "thread")
        if row.gone:
            raise Rejected(f"thread {thread_id} was deleted, moved or merged")
        return row

    def _known_route(self) -> str:
        """The API's route. Only a GET tries both routes, so one is made first if the route is not known yet."""
        if self._route is None:
            answer = self.get("/me/")
            if self._route is None:
                raise answer.unclear("something that is not XenForo's API")
        return self._route


def _from_the_api(answer: Answer) -> bool:
    return isinstance(answer.data, dict) and (answer.ok or "errors" in answer.data)


def _checked(answer: Answer) -> Answer:
    if answer.ok:
        return answer
    if not _from_the_api(answer):
        # A firewall's or a web server's 403 or 404 says nothing about the thread, so the call is retried.
        raise answer.unclear("a page that is not from XenForo's API. Check URL, and any firewall in front of it")
    raise _failure(answer, answer.parse(Errors).errors)


def _failure(answer: Answer, errors: list[Error]) -> ForumError:
    # Only codes are quoted: an error's message is translated, and may repeat what was posted.
    codes = ", ".join(error.code for error in errors[:3] if re.fullmatch(r"[a-z0-9_.]{1,100}", error.code))
    cause = f"{answer.call}: the forum answered {answer.status} ({codes})"
    for error in errors:
        if answer.status == 401 or _KEY_FAULT.search(error.code):
            return KeyRefused(f"{cause}. API_KEY must be an active user key with thread, conversation and user scopes")
        if _FLOOD.search(error.code):
            seconds = answer.wait or _number_param(error, "count") or _FLOOD_SECONDS
            return TryLater(cause, min(seconds, MAX_WAIT_SECONDS))
        if error.code == "invalid_page":
            return PastTheEnd(cause, _number_param(error, "max") or 1)
        if error.code == "endpoint_not_found":
            return TryLater(f"{cause}. Check URL, and that the forum is XenForo 2.2 or later")
    return Rejected(cause) if answer.call.startswith("POST") or answer.status in (403, 404) else TryLater(cause)


def _number_param(error: Error, name: str) -> int | None:
    value = str(error.params.get(name)) if isinstance(error.params, dict) else ""
    return int(value) if is_id(value) else None
