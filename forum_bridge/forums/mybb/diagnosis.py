"""Checks a MyBB forum's address, our plugin, the API secret and the account's permissions."""

from collections.abc import Iterator, Sequence

from forum_bridge.forums import diagnosis
from forum_bridge.forums.diagnosis import APPROVAL, FLOOD, Finding, Stop, failed, ok, permitted, stop_on_error, warning
from forum_bridge.forums.mybb import PROBE, VERSION, is_mybb, shapes
from forum_bridge.forums.mybb.api import ROUTE, Api, error_code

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


def checks(api: Api, forums: Sequence[str]) -> Iterator[Finding]:
    with stop_on_error(diagnosis.ADDRESS, diagnosis.address_fix("MyBB")):
        answer = api.client.get(f"{ROUTE}me")
        refusal = _REFUSALS.get(error_code(answer) or "")
        no_plugin = answer.data is None and is_mybb(api.client.get(PROBE).data)
        if not (refusal or no_plugin):
            me = answer.parse(shapes.Me)
    yield ok(diagnosis.ADDRESS, "MyBB answers")
    if no_plugin:
        raise Stop(PLUGIN, "the plugin is not installed, or not active", _INSTALL)
    yield ok(PLUGIN, "it is active")
    if refusal:
        raise Stop(KEY, *refusal)
    yield ok(KEY, f"it acts as {me.user.name} (id {me.user.uid})")
    if me.version != VERSION:
        raise Stop(PLUGIN, f"it is version {me.version}, and this release's is {VERSION}", _UPGRADE, "warning")

    with stop_on_error(PLUGIN, _UPGRADE):
        rights = answer.parse(shapes.Rights, "rights")
    may_reply = {str(each.fid): each.post for each in rights.forums}
    may_lock = {str(each.fid): each.lock for each in rights.forums}
    yield from _FORUMS.findings(forums, may_reply, may_lock)
    played = [each for each in rights.forums if each.post and (not forums or str(each.fid) in forums)]
    if held := ", ".join(str(each.fid) for each in played if each.held):
        fix = 'In the Admin CP, untick "Moderate posts" on the referee\'s account, and make it a moderator there.'
        yield warning(APPROVAL, f"the referee's replies wait for a moderator in forum {held}", fix)
    elif played:
        yield ok(APPROVAL, "they show at once")

    yield permitted(diagnosis.MESSAGES, rights.pm, "send private messages", f"{_GROUP} let it use and send them.")
    yield permitted(f"{FLOOD} of messages", rights.flood_exempt, "skip flood control", _MODERATE)
    exempt = {str(each.fid): each.flood_exempt for each in played}
    yield from _FORUMS.permission(FLOOD, forums, exempt, "skip flood control", _MODERATE)
    if rights.pm_quota:
        yield failed(MAILBOX, f"it fills up at {rights.pm_quota} messages", f'{_GROUP} set "Message Quota" to 0.')
    else:
        yield ok(MAILBOX, "it has no quota")
