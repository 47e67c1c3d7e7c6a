"""What our MyBB plugin tells of the address, the secret and the account's rights."""

from collections.abc import Sequence

from forum_bridge.forums import diagnosis
from forum_bridge.forums.diagnosis import (
    ADDRESS,
    FLOOD,
    FORUMS,
    LOCKING,
    MESSAGES,
    POSTING,
    Finding,
    failed,
    judged,
    ok,
    unchecked,
    unknown,
)
from forum_bridge.forums.mybb import PROBE, is_mybb
from forum_bridge.forums.mybb import shapes as shapes
from forum_bridge.forums.mybb.api import ROUTE, Api, error_code
from forum_bridge.forums.protocol import ForumError

PLUGIN, KEY, MAILBOX = "Plugin", "API key", "Mailbox"
_SETTINGS = "the plugin's settings (Admin CP, Configuration)"
_INSTALL = "Run `forum-bridge plugin mybb`, upload what it writes, then Install & Activate it in the Admin CP."
_GROUP = "In the Admin CP, edit the referee's group:"
_POST = "In the Admin CP, open the forum and let the referee's group view it and post replies there."
_LOCK = 'In the Admin CP, make the referee a moderator of the forum, with "Can open/close threads".'
_REFUSALS = {
    "off": (
        "the plugin's API is off",
        f"Set both the API secret and the referee's user ID in {_SETTINGS}. Check that the board is not closed.",
    ),
    "wrong_key": (
        "the plugin does not accept API_KEY",
        f"Set API_KEY to the API secret in {_SETTINGS}. A proxy must pass the X-Forum-Bridge-Key header on.",
    ),
    "forbidden": ("the referee's account may not use the forum", "Check that it is activated and not banned."),
}


def diagnose(api: Api, forums: Sequence[str]) -> list[Finding]:
    later = [*diagnosis.rights(forums), MAILBOX]
    try:
        answer = api.client.get(f"{ROUTE}me")
        refusal = _REFUSALS.get(error_code(answer) or "")
        if not refusal and answer.data is None and _answers_as_mybb(api):
            missing = failed(PLUGIN, "the plugin is not installed, or not active", _INSTALL)
            return [ok(ADDRESS, "MyBB answers"), missing, *unchecked([KEY, *later], "the plugin")]
        found = [ok(ADDRESS, "MyBB answers"), ok(PLUGIN, "it is active")]
        if refusal:
            return [*found, failed(KEY, *refusal), *unchecked(later, "a working key")]
        me = answer.parse(shapes.Me)
    except ForumError as error:
        return [diagnosis.bad_address(error, "MyBB"), *unchecked([PLUGIN, KEY, *later], "the forum's answer")]
    rights = me.rights
    flood = "In the Admin CP, make the referee a moderator of the games' forums."
    return [
        *found,
        ok(KEY, f"it acts as {me.user.name} (id {me.user.uid})"),
        *_forums(rights.forums, forums),
        judged(MESSAGES, rights.pm, "send private messages", f"{_GROUP} let it use and send private messages."),
        judged(FLOOD, rights.flood_exempt, "skip flood control", flood),
        failed(MAILBOX, f"it fills up at {rights.pm_quota} messages", f'{_GROUP} set "Message Quota" to 0.')
        if rights.pm_quota
        else ok(MAILBOX, "it has no quota"),
    ]


def _answers_as_mybb(api: Api) -> bool:
    data = api.client.get(PROBE).data
    return isinstance(data, dict) and is_mybb(data)


def _forums(seen: Sequence[shapes.ForumRights], wanted: Sequence[str]) -> list[Finding]:
    if not wanted:
        return [
            _anywhere(POSTING, {each.fid: each.post for each in seen}, "reply", _POST),
            _anywhere(LOCKING, {each.fid: each.lock for each in seen}, "close threads", _LOCK),
        ]
    found = []
    for fid in wanted:
        posting, locking = f"{POSTING} in forum {fid}", f"{LOCKING} in forum {fid}"
        if rights := next((each for each in seen if str(each.fid) == fid), None):
            found.append(ok(FORUMS, f"forum {fid} exists"))
            found.append(judged(posting, rights.post, "reply", _POST))
            found.append(judged(locking, rights.lock, "close threads", _LOCK))
        else:
            fix = "Use the number in the forum's address. The referee's group must see it, with no password."
            found += [failed(FORUMS, f"forum {fid} is missing or hidden", fix), *unchecked([posting, locking], "it")]
    return found


def _anywhere(subject: str, rights: dict[int, bool], deed: str, fix: str) -> Finding:
    """With no FORUMS, games may be anywhere, and a forum such as Announcements is rightly closed to the referee."""
    lacking = [str(fid) for fid, allowed in rights.items() if not allowed]
    if len(lacking) == len(rights):
        return failed(subject, f"the account may {deed} in no forum", fix)
    if lacking:
        seen = f"the account may {deed}, except in forum {', '.join(lacking)}"
        return unknown(subject, seen, f"List the games' forums in FORUMS. If one of these is among them: {fix}")
    return ok(subject, f"the account may {deed} in every forum that it sees")
