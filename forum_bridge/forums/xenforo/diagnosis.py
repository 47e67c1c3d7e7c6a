"""Checks a XenForo forum's address, the API key and the account's permissions, with GET requests only."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, model_validator

from forum_bridge.forums import diagnosis
from forum_bridge.forums.diagnosis import (
    ADDRESS,
    FLOOD,
    FORUMS,
    LOCKING,
    MESSAGES,
    POSTING,
    VERSION,
    Finding,
    failed,
    judged,
    ok,
    unchecked,
    unknown,
)
from forum_bridge.forums.protocol import ForumError, KeyRefused, Rejected
from forum_bridge.forums.xenforo.api import Api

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


class _Key(BaseModel):
    type: str | None = None
    allow_all_scopes: bool = False
    scopes: list[str] | dict[str, bool] | None = None


class _Index(BaseModel):
    version_id: int
    key: _Key

    @model_validator(mode="before")
    @classmethod
    def _nested(cls, data: Any) -> Any:
        """The API's description writes the key's fields flat, as `key[type]`."""
        if not isinstance(data, dict):
            return data
        return {"key": {name[4:-1]: value for name, value in data.items() if name.startswith("key[")}, **data}


class _User(BaseModel):
    user_id: int
    username: str = ""
    user_state: str = "valid"
    can_converse: bool | None = None


class _Me(BaseModel):
    me: _User


class _Thread(BaseModel):
    discussion_open: bool = True
    can_reply: bool | None = None


class _Threads(BaseModel):
    threads: list[_Thread]
    sticky: list[_Thread] = []


def diagnose(api: Api, forums: Sequence[str]) -> list[Finding]:
    later = [ACCOUNT, *diagnosis.rights(forums)]
    try:
        index = api.get("/index/").parse(_Index)
    except (KeyRefused, Rejected) as error:
        refused = [ok(ADDRESS, "XenForo's API answers"), failed(KEY, error, _NEW_KEY)]
        return refused + unchecked(["Scopes", *later], "a working key")
    except ForumError as error:
        return [diagnosis.bad_address(error, "XenForo"), *unchecked([KEY, "Scopes", *later], "the forum's answer")]

    version = f"XenForo {index.version_id // 1_000_000}.{index.version_id // 10_000 % 100}"
    found = [ok(ADDRESS, f"{version} answers")]
    if index.version_id < OLDEST_VERSION:
        found.append(failed(VERSION, f"the referee does not work with {version}", "Upgrade the forum to 2.2 or later."))
    for_forums = ["node:read"] if forums else []  # needed to list one sub-forum's threads
    scopes = {scope: _scope(index.key, scope) for scope in SCOPES}
    found += [_key_type(index.key), *scopes.values()]
    if index.key.type not in ("user", None):
        return found + unchecked(later, "a user key")
    try:
        me = api.get("/me/").parse(_Me).me
    except ForumError as error:
        found.append(failed(ACCOUNT, error, "Check that the referee's account is not banned and may view the forum."))
        return found + unchecked(later[1:], "a working account")
    found.append(account := _account(me))
    if account.state == "failed":
        return found + unchecked(later[1:], "a working account")

    def needing(scope: str, finding: Finding) -> Finding:
        lacking = scopes[scope].state == "failed" and finding.state == "ok" and finding.subject != FORUMS
        return unchecked([finding.subject], f"the scope {scope}")[0] if lacking else finding

    if missing := [scope for scope in ("thread:read", *for_forums) if scopes[scope].state == "failed"]:
        found += unchecked([FORUMS, POSTING] if forums else [POSTING], f"the scope {missing[0]}")
    else:
        found += [needing("thread:write", each) for forum in forums or [""] for each in _posting(api, forum)]
    messages = judged(MESSAGES, me.can_converse, "start conversations", f"{_ALLOW} the right to start conversations.")
    return [
        *found,
        judged(LOCKING, None, "lock threads", f'{_ALLOW} "Lock / unlock threads" where games are played.'),
        needing("conversation:read", needing("conversation:write", messages)),
        judged(FLOOD, None, "skip flood control", f'{_ALLOW} "Can bypass flood check".'),
    ]


def _key_type(key: _Key) -> Finding:
    if key.type is None:
        return unknown(KEY, "accepted, but the forum does not say of which type it is")
    if key.type == "user":
        return ok(KEY, "a user key")
    return failed(KEY, f"a {key.type} key, with which the referee would act as a guest", _NEW_KEY)


def _scope(key: _Key, scope: str) -> Finding:
    subject, fix = f"Scope {scope}", f"Under Setup > API keys, edit the key and tick {scope}."
    held = [name for name, on in key.scopes.items() if on] if isinstance(key.scopes, dict) else key.scopes
    if key.allow_all_scopes or scope in (held or ()):
        return ok(subject, "the key has it")
    if held is None:
        return unknown(subject, "the forum does not list the key's scopes", fix)
    return failed(subject, "the key lacks it", fix)


def _account(me: _User) -> Finding:
    if not me.user_id:
        return failed(ACCOUNT, "the key acts as a guest", _NEW_KEY)
    if me.user_state != "valid":
        return failed(ACCOUNT, f"{me.username} is in the state {me.user_state}", "Set its user state to Valid.")
    return ok(ACCOUNT, f"{me.username} (id {me.user_id})")


def _posting(api: Api, forum: str) -> list[Finding]:
    """The API reports the permission to reply only for a thread, so check the sub-forum's newest open threads."""
    subject = f"{POSTING} in sub-forum {forum}" if forum else POSTING
    try:
        page = api.get(f"/forums/{forum}/threads" if forum else "/threads/").parse(_Threads)
    except ForumError as error:
        if forum and isinstance(error, Rejected):
            fix = "Use the number in the sub-forum's address, and let the referee's account view it."
            return [failed(FORUMS, f"sub-forum {forum} is missing or hidden", fix), *unchecked([subject], "it")]
        return [failed(subject, error, "Check that the referee's account may view threads, and try again.")]
    found = [ok(FORUMS, f"sub-forum {forum} exists")] if forum else []
    told = [row.can_reply for row in page.threads + page.sticky if row.discussion_open and row.can_reply is not None]
    if not told:
        return [*found, unknown(subject, "no open thread shows the right to reply", "Start a thread, and try again.")]
    return [*found, judged(subject, any(told), "reply", f'{_ALLOW} "Post replies" where games are played.')]
