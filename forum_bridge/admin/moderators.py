"""Checks the MODERATORS setting, so that `init` and `doctor` can say who may archive any game."""

from collections.abc import Mapping

from forum_bridge.forums import Forum, ForumError, registry
from forum_bridge.forums.diagnosis import Finding, failed, ok, unchecked, unknown
from forum_bridge.settings import Settings

MODERATORS = "MODERATORS"
_POWERS = "can archive and lock any game's thread, and reveal its dice"


def examine(settings: Settings, forum: Forum | None, account_ids: Mapping[str, str | None]) -> list[Finding]:
    """`account_ids` maps each listed name to the account that had that name when the referee first looked it up."""
    kind = registry.kind(settings.forum)
    if not settings.moderators:
        return [] if kind.in_database else [ok(MODERATORS, f"not set, so {kind.staff} {_POWERS}")]
    if forum is None:
        return unchecked([MODERATORS], "the forum's settings")
    found = []
    try:
        forum.me()
        for each in settings.moderators:
            account_id = each if each.isdecimal() else account_ids.get(each)
            if account := forum.account(account_id) if account_id else forum.find_account(each):
                found.append(ok(MODERATORS, f"{each} is {account.name} (id {account.id}), who {_POWERS}"))
            else:
                fix = "List the account's id or exact name, and let the referee's account see profiles."
                found.append(failed(MODERATORS, f"the forum shows no account {each}", fix))
    except ForumError as error:
        found.append(unknown(MODERATORS, f"{', '.join(settings.moderators)} {_POWERS}. Not checked: {error}"))
    return found
