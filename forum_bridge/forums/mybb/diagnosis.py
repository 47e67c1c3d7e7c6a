"""Checks a MyBB forum's address, our plugin, the API secret and the account's permissions."""

from collections.abc import Sequence

from forum_bridge.forums import diagnosis
from forum_bridge.forums.diagnosis import (
    ADDRESS,
    APPROVAL,
    FLOOD,
    MESSAGES,
    Finding,
    failed,
    judged,
    ok,
    unchecked,
    warning,
)
from forum_bridge.forums.mybb import PROBE, is_mybb
from forum_bridge.forums.mybb import shapes as shapes
from forum_bridge.forums.mybb.api import ROUTE, Api, error_code
from forum_bridge.forums.mybb.plugin import VERSION
from forum_bridge.forums.protocol import ForumError

PLUGIN, KEY, MAILBOX = "Plugin", "API key", "Mailbox"
_SETTINGS = "the plugin's settings (Admin CP, Configuration)"
_INSTALL = "Run `forum-bridge plugin mybb`, upload what it writes, then Install & Activate it in the Admin CP."
_UPGRADE = "Run `forum-bridge plugin mybb`, and upload what it writes over the old files."
_GROUP = "In the Admin CP, edit the referee's group:"
_MODERATE = "In the Admin CP, make the referee a moderator of the games' forums."
_FORUMS = diagnosis.SubForumCheck(
    one="forum",
    many="forums",
    to_see="Use the number in the forum's address. The referee's group must see it, with no password.",
    to_reply="In the Admin CP, open the forum and let the referee's group view it and post replies there.",
    to_lock='In the Admin CP, make the referee a moderator of the forum, with "Can open/close threads".',
)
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
        found.append(ok(KEY, f"it acts as {me.user.name} (id {me.user.uid})"))
        if me.version != VERSION:
            other = warning(PLUGIN, f"it is version {me.version}, and this release's is {VERSION}", _UPGRADE)
            return [*found, other, *unchecked(later, "this release's plugin")]
        rights = answer.parse(shapes.MyRights).rights
    except ForumError as error:
        return [diagnosis.bad_address(error, "MyBB"), *unchecked([PLUGIN, KEY, *later], "the forum's answer")]
    played = [each for each in rights.forums if each.post and (not forums or str(each.fid) in forums)]
    return [
        *found,
        *_forums(rights.forums, forums),
        *_approval(played),
        judged(MESSAGES, rights.pm, "send private messages", f"{_GROUP} let it use and send private messages."),
        judged(f"{FLOOD} of messages", rights.flood_exempt, "skip flood control", _MODERATE),
        *_flood(played, forums),
        failed(MAILBOX, f"it fills up at {rights.pm_quota} messages", f'{_GROUP} set "Message Quota" to 0.')
        if rights.pm_quota
        else ok(MAILBOX, "it has no quota"),
    ]


def _answers_as_mybb(api: Api) -> bool:
    data = api.client.get(PROBE).data
    return isinstance(data, dict) and is_mybb(data)


def _flood(played: Sequence[shapes.ForumRights], wanted: Sequence[str]) -> list[Finding]:
    exempt = {str(each.fid): each.flood_exempt for each in played}
    if not wanted:
        return [_FORUMS.anywhere(FLOOD, exempt, "skip flood control", _MODERATE)]
    return [judged(f"{FLOOD} in forum {fid}", may, "skip flood control", _MODERATE) for fid, may in exempt.items()]


def _approval(played: Sequence[shapes.ForumRights]) -> list[Finding]:
    if held := [str(each.fid) for each in played if each.held]:
        fix = 'In the Admin CP, untick "Moderate posts" on the referee\'s account, and make it a moderator there.'
        return [warning(APPROVAL, f"the referee's replies wait for a moderator in forum {', '.join(held)}", fix)]
    return [ok(APPROVAL, "they show at once")] if played else []


def _forums(seen: Sequence[shapes.ForumRights], wanted: Sequence[str]) -> list[Finding]:
    may_reply = {str(each.fid): each.post for each in seen}
    may_lock = {str(each.fid): each.lock for each in seen}
    return _FORUMS.findings(wanted, may_reply, may_lock)
