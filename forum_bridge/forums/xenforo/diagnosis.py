"""Checks a XenForo forum's address, the API key and the account's permissions, with GET requests only."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel, Field

from forum_bridge.forums import diagnosis
from forum_bridge.forums.diagnosis import Finding, Stop, failed, ok, permitted, stop_on_error, unknown
from forum_bridge.forums.protocol import ForumError, KeyRefused, Rejected
from forum_bridge.forums.xenforo.api import Api
from forum_bridge.forums.xenforo.shapes import Listing, ThreadRow, UserRow, nested

KEY, ACCOUNT = "Key", "Account"
SCOPES = (
    "thread:read",
    "thread:write",
    "conversation:read",
    "conversation:write",
    "user:read",
    "node:read",
    "attachment:read",
)
OLDEST_VERSION = 2_020_000
_NEW_KEY = "Under Setup > API keys, make an active user key for the referee's account, and copy it to API_KEY."
_ALLOW = "Under Groups & permissions, give the referee's account"


class _Index(BaseModel):
    """XenForo's API description names the key's fields like `key[type]`. They are probably nested, so both are read."""

    version_id: int
    key_type: str | None = Field(None, validation_alias=nested("key", "type"))
    allow_all_scopes: bool = Field(False, validation_alias=nested("key", "allow_all_scopes"))
    scopes: list[str] | dict[str, bool] | None = Field(None, validation_alias=nested("key", "scopes"))


def checks(api: Api, forums: Sequence[str]) -> Iterator[Finding]:
    with stop_on_error(diagnosis.ADDRESS, diagnosis.address_fix("XenForo")):
        try:
            index = api.get("/index/").parse(_Index)
        except (KeyRefused, Rejected) as error:
            yield ok(diagnosis.ADDRESS, "XenForo's API answers")
            raise Stop(KEY, error, _NEW_KEY) from None
    version = f"XenForo {index.version_id // 1_000_000}.{index.version_id // 10_000 % 100}"
    yield ok(diagnosis.ADDRESS, f"{version} answers")
    if index.version_id < OLDEST_VERSION:
        yield failed(diagnosis.VERSION, f"the referee does not work with {version}", "Upgrade it to 2.2 or later.")

    if index.key_type not in ("user", None):
        raise Stop(KEY, f"a {index.key_type} key, with which the referee would act as a guest", _NEW_KEY)
    yield ok(KEY, "a user key") if index.key_type else unknown(KEY, "accepted, but the forum does not tell its type")
    scopes = {scope: _scope(index, scope) for scope in SCOPES}
    yield from scopes.values()
    lacking = {scope for scope, finding in scopes.items() if finding.state == "failed"}

    with stop_on_error(ACCOUNT, "Check that the referee's account is not banned and may view the forum."):
        me = api.get("/me/").parse(UserRow, "me")
    if not me.user_id:
        raise Stop(ACCOUNT, "the key acts as a guest", _NEW_KEY)
    if me.user_state != "valid":
        raise Stop(ACCOUNT, f"{me.username} is in the state {me.user_state}", "Set its user state to Valid.")
    yield ok(ACCOUNT, f"{me.username} (id {me.user_id})")

    if not lacking & {"thread:read", "thread:write"} and not (forums and "node:read" in lacking):
        for forum in forums or [""]:
            yield from _posting(api, forum)
    yield permitted(
        diagnosis.LOCKING, None, "lock threads", f'{_ALLOW} "Lock / unlock threads" where games are played.'
    )
    if not lacking & {"conversation:read", "conversation:write"}:
        yield permitted(
            diagnosis.MESSAGES, me.can_converse, "start conversations", f"{_ALLOW} the right to start them."
        )
    yield permitted(diagnosis.FLOOD, None, "skip flood control", f'{_ALLOW} "Can bypass flood check".')


def _scope(key: _Index, scope: str) -> Finding:
    subject, fix = f"Scope {scope}", f"Under Setup > API keys, edit the key and tick {scope}."
    held = [name for name, on in key.scopes.items() if on] if isinstance(key.scopes, dict) else key.scopes
    if key.allow_all_scopes or scope in (held or ()):
        return ok(subject, "the key has it")
    if held is None:
        return unknown(subject, "the forum does not list the key's scopes", fix)
    return failed(subject, "the key lacks it", fix)


def _posting(api: Api, forum: str) -> list[Finding]:
    """The API reports the permission to reply only for a thread, so check the sub-forum's newest open threads."""
    subject = f"{diagnosis.POSTING} in sub-forum {forum}" if forum else diagnosis.POSTING
    try:
        page = api.get(f"/forums/{forum}/threads" if forum else "/threads/").parse(Listing[ThreadRow])
    except ForumError as error:
        if forum and isinstance(error, Rejected):
            fix = "Use the number in the sub-forum's address, and let the referee's account view it."
            return [failed(diagnosis.FORUMS, f"sub-forum {forum} is missing or hidden", fix)]
        return [failed(subject, error, "Check that the referee's account may view threads, and try again.")]
    found = [ok(diagnosis.FORUMS, f"sub-forum {forum} exists")] if forum else []
    told = {row.can_reply for row in (*page.rows, *(page.sticky or ())) if row.discussion_open} - {None}
    if not told:
        return [*found, unknown(subject, "no open thread shows the right to reply", "Start a thread, and try again.")]
    return [*found, permitted(subject, any(told), "reply", f'{_ALLOW} "Post replies" where games are played.')]
