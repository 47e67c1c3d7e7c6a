"""Calls to our MyBB plugin, and what each of its refusals means for the caller."""

from forum_bridge.forums.mybb import shapes
from forum_bridge.forums.protocol import KeyRefused, MaybeSent, Rejected, TryLater
from forum_bridge.forums.transport.expiring_lock import ExpiringLock
from forum_bridge.forums.transport.http import Answer, Client

ROUTE = "/misc.php?action=forum_bridge&call="
_EXPLAINED = (503, 507)  # the plugin uses these statuses for errors that it explains in JSON
_ERROR_PAGE_WAIT = 1800  # MyBB's error page always sends this Retry-After, even if only one query failed

# The messages are written here, because MyBB's own can quote what was sent.
_REFUSALS = {
    "forbidden": (Rejected, "the referee's account may not do that there, or the thread is closed"),
    "not_found": (Rejected, "it is gone, or hidden from the referee's account"),
    "invalid": (Rejected, "MyBB does not accept it. Check its limits on length and on images"),
    "recipient": (Rejected, "the member's mailbox is full, or takes no messages from the referee"),
    "own_quota": (TryLater, "the referee's own mailbox is full. Give its group no message quota"),
    "wrong_key": (KeyRefused, "the plugin does not accept API_KEY"),
    "off": (KeyRefused, "the plugin's API is off, or the board is closed"),
}


def error_code(answer: Answer) -> str | None:
    error = answer.data.get("error") if isinstance(answer.data, dict) else None
    code = error.get("code") if isinstance(error, dict) else None
    return code if isinstance(code, str) else None


def _checked(answer: Answer) -> Answer:
    """Returns a success, and raises for anything else. A 403 or 404 from the web server itself is retried."""
    if answer.ok:
        return answer
    code = error_code(answer)
    if code in _REFUSALS:
        kind, cause = _REFUSALS[code]
        raise kind(f"{answer.call}: {cause}")
    if answer.status in _EXPLAINED:
        raise (MaybeSent if answer.write else TryLater)(f"{answer.call}: the forum's server failed")
    raise answer.unclear("a page that is not from the plugin")


class Api:
    def __init__(self, url: str, api_key: str) -> None:
        self.client = Client(
            url, {"X-Forum-Bridge-Key": api_key}, explained=_EXPLAINED, error_page_wait=_ERROR_PAGE_WAIT
        )
        self._write_lock = ExpiringLock()
        self.known: shapes.Me | None = None  # the cached result of `me`

    def me(self) -> shapes.Me:
        if self.known is None:
            try:
                self.known = self.get("me").parse(shapes.Me)
            except Rejected as error:  # the account is banned, which affects every thread
                raise KeyRefused(str(error)) from None
        return self.known

    def thread(self, **number: int) -> shapes.ThreadRow:
        """The thread that now has this `tid`, or holds this `pid`."""
        return self.get("thread", **number).parse(shapes.ThreadRow, "thread")

    def get(self, call: str, **params: str | int) -> Answer:
        return _checked(self.client.get(ROUTE + call, params))

    def post(self, call: str, *, repeatable: bool = False, **form: str | int) -> Answer:
        with self._write_lock.hold():  # MyBB may run on SQLite, which takes one writer at a time
            return _checked(self.client.call("POST", ROUTE + call, form=form, repeatable=repeatable))
