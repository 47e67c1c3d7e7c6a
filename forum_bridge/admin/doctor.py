"""Checks of the forum, the moderators, the database, the queues and the webhook. They change nothing."""

import time

from forum_bridge.admin import database, moderators
from forum_bridge.admin.durations import duration
from forum_bridge.bridge.inbound import polling, unreadable
from forum_bridge.bridge.outbound import held
from forum_bridge.forums import Forum, ForumError, registry
from forum_bridge.forums.diagnosis import APPROVAL, FORUMS, Finding, Stop, failed, ok, unchecked, unknown, warning
from forum_bridge.settings import Settings
from forum_bridge.store import Tx, inbox, meta, outbox

CLOCK, READING, OUTBOX, SET_ASIDE, WEBHOOK = "Clock", "Reading", "Outbox", "Posts set aside", "Webhook"
NOTABLE_SKEW = 60  # seconds
RECENT_SECONDS = 7 * 86400  # a post that was set aside is reported only this long, since nothing ever clears it
LONG_WAIT_SECONDS = 15 * 60
_WEBHOOK_FIX = (
    "Follow the steps of `forum-bridge plugin`, with the same WEBHOOK_SECRET on both sides. Check that the service "
    "runs and that the forum can reach it, then make a post."
)


def examine(settings: Settings, forum: Forum | None, now: float) -> list[Finding]:
    """Runs every check. `forum` is None if the settings do not say how to reach it."""
    account_ids, stored = {}, []
    try:
        with database.opened(settings) as (health, tx):
            if tx:
                account_ids = {name: meta.get(tx, f"moderator {name.casefold()}") for name in settings.moderators}
                stored = [*_reading(tx), *_outbox(tx, now), _set_aside(tx), *_held(tx)]
            stored.append(_webhook(settings, tx, now))
    except Stop as stop:
        health = stop.finding
        stored = unchecked([READING, OUTBOX, SET_ASIDE, WEBHOOK], "a database that this release can read")
    found = [*forum.diagnose(), _clock(forum)] if forum else unchecked(["Forum", CLOCK], "the forum's settings")
    return [*found, *where_games_start(settings), *moderators.examine(settings, forum, account_ids), health, *stored]


def where_games_start(settings: Settings) -> list[Finding]:
    """Warns if FORUMS is not set, on a kind of forum where polling can then miss some sub-forums."""
    unlisted = registry.kind(settings.forum).unlisted_forums
    if settings.forums or not unlisted:
        return []
    seen = f"not set, so polling may miss a `start game` that is posted in {unlisted}"
    return [unknown(FORUMS, seen, "List the ids of the sub-forums where games may start.")]


def _clock(forum: Forum) -> Finding:
    try:
        # A poll reports the forum's time. Ask for the changes since tomorrow, so that the answer is small.
        skew = round(forum.changes(None, time.time() + 86_400).now - time.time())
    except ForumError as error:
        return unknown(CLOCK, f"not checked: {error}")
    if abs(skew) <= 1:
        return ok(CLOCK, "the forum's agrees with this machine's")
    seen = f"the forum's is {abs(skew):,} s {'ahead of' if skew > 0 else 'behind'} this machine's"
    if abs(skew) < NOTABLE_SKEW:
        return ok(CLOCK, seen)
    return warning(CLOCK, seen, "The referee allows for it, but one of them is wrong. Have both set by NTP.")


def _reading(tx: Tx) -> list[Finding]:
    fix = "Open it as the referee's account, and see the forum's own log. The referee catches up once it can read it."
    causes = unreadable.causes(tx, time.time())
    found = [failed(READING, f"{name} can't be read: {cause}", fix) for name, cause in causes.items()]
    return found or [ok(READING, "nothing has stayed unreadable")]


def _outbox(tx: Tx, now: float) -> list[Finding]:
    replies = outbox.listed(tx, (*outbox.PENDING, "parked"))
    waits = [now - reply.queued_at for reply in replies if reply.state in outbox.PENDING]
    found = []
    if parked := len(replies) - len(waits):
        fix = "`forum-bridge outbox list` says why. Mend the cause, then retry or drop each."
        found.append(failed(OUTBOX, f"parked replies: {parked}", fix))
    if late := [wait for wait in waits if wait > LONG_WAIT_SECONDS]:
        fix = "Check that the service runs. `forum-bridge outbox list` shows each reply's last error."
        found.append(failed(OUTBOX, f"late replies: {len(late)}, the oldest by {duration(max(late))}", fix))
    return found or [ok(OUTBOX, f"nothing parked or late, {len(waits)} on the way")]


def _held(tx: Tx) -> list[Finding]:
    threads = held.threads(tx)
    seen = f"the forum held the referee's latest reply for a moderator, in thread {', '.join(threads)}"
    fix = "Approve its posts, and exempt its account from approval and spam checks. Its next reply there clears this."
    return [warning(APPROVAL, seen, fix)] if threads else []


def _set_aside(tx: Tx) -> Finding:
    forum_time = time.time() + float(meta.get(tx, polling.AHEAD) or 0)
    if count := inbox.counts(tx, forum_time - RECENT_SECONDS)["set_aside"]:
        fix = 'Find "set aside" in the log, and report it as a bug. The authors can post their moves again.'
        return failed(SET_ASIDE, f"posts of this week that could not be handled: {count}", fix)
    return ok(SET_ASIDE, "none this week")


def _webhook(settings: Settings, tx: Tx | None, now: float) -> Finding:
    if not settings.webhook_secret:
        return ok(WEBHOOK, f"no WEBHOOK_SECRET, so polling only, every {settings.poll_seconds:g} seconds")
    if tx and (last := meta.get(tx, "last webhook")):
        return ok(WEBHOOK, f"the last arrived {duration(now - float(last))} ago")
    return unknown(WEBHOOK, "none has arrived yet", _WEBHOOK_FIX)
