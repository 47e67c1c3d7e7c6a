"""Calls to our MyBB plugin, and what each of its refusals means for the caller."""

from forum_bridge.forums.mybb import shapes as shapes
from forum_bridge.forums.protocol import ForumError, KeyRefused, MaybeSent, Rejected, TryLater
from forum_bridge.forums.transport.answer import Answer, Shape
from forum_bridge.forums.transport.http import Client
from forum_bridge.forums.transport.turns import Turns

ROUTE = "/misc.php?action=forum_bridge&call="
_EXPLAINED = (503, 507)  # the plugin uses these statuses for errors that it explains in JSON

# The messages are written here, because MyBB's own can quote what was sent.
_REJECTIONS = {
    "forbidden": "the referee's account may not do that there, or the thread is closed",
    "not_found": "it is gone, or hidden from the referee's account",
    "invalid": "MyBB does not accept it. Check its limits on length and on images",
    "recipient": "the member's mailbox is full, or takes no messages from the referee",
}
_KEY_FAULTS = {
    "wrong_key": "the plugin does not accept API_KEY",
    "off": "the plugin's API is off, or the board is closed",
}


def error_code(answer: Answer) -> str | None:
    error = answer.data.get("error") if isinstance(answer.data, dict) else None
    code = error.get("code") if isinstance(error, dict) else None
    return code if isinstance(code, str) else None


def failure(answer: Answer) -> ForumError:
    """The error to raise. A refusal by the plugin is final. A web server's 403 or 404 is retried: it may be fixed."""
    code = error_code(answer)
    if code in _KEY_FAULTS:
        return KeyRefused(f"{answer.call}: {_KEY_FAULTS[code]}")
    if code in _REJECTIONS:
        return Rejected(f"{answer.call}: {_REJECTIONS[code]}")
    if code == "own_quota":
        return TryLater(f"{answer.call}: the referee's own mailbox is full. Give its group no message quota")
    if answer.status == 413:
        return Rejected(f"{answer.call}: the post is too large for the forum's web server (413)")
    if answer.status in _EXPLAINED:
        return (MaybeSent if answer.write else TryLater)(f"{answer.call}: the forum's server failed")
    return answer.unclear("a page that is not from the plugin")


class Api:
    def __init__(self, url: str, api_key: str) -> None:
        self.client = Client(url, {"X-Forum-Bridge-Key": api_key}, explained=_EXPLAINED)
        self._turns = Turns()
        self.known: shapes.Me | None = None

    def me(self) -> shapes.Me:
        if self.known is None:
            try:
                self.known = self.get(shapes.Me, "me")
            except Rejected as error:  # the account is banned, which affects every thread
                raise KeyRefused(str(error)) from None
        return self.known

    def get(self, shape: type[Shape], call: str, **params: str | int) -> Shape:
        return _parsed(self.client.get(ROUTE + call, params), shape)

    def post(self, shape: type[Shape], call: str, *, write: bool = True, **form: str | int) -> Shape:
        with self._turns.take():  # MyBB may run on SQLite, which takes one writer at a time
            return _parsed(self.client.call("POST", ROUTE + call, form=form, write=write), shape)


def _parsed(answer: Answer, shape: type[Shape]) -> Shape:
    if not answer.ok:
        raise failure(answer)
    return answer.parse(shape)
