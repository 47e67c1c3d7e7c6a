"""Replies that the forum accepts, but shows to nobody until a moderator approves them."""

import logging

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.outbound.batch import tell_mcs
from forum_bridge.forums import Sent
from forum_bridge.replies.service import notices
from forum_bridge.store import Tx, meta
from forum_bridge.store.outbox import Reply

_KEY = "held_threads"
_MOST_KEPT = 100  # threads
logger = logging.getLogger(__name__)


def threads(tx: Tx) -> list[str]:
    """The threads in which the referee's latest reply was held."""
    return list(meta.get_json(tx, _KEY, []))


def note(deps: Dependencies, tx: Tx, reply: Reply, sent: Sent) -> None:
    """Logs every held reply. The MC is told once, and not again until a reply in that thread has been shown."""
    if sent.held:
        logger.warning("%s is held for a moderator's approval", reply.label)
    if sent.place.kind != "thread":
        return
    thread, known = sent.place.id, threads(tx)
    if sent.held and thread not in known:
        meta.put_json(tx, _KEY, [*known, thread][-_MOST_KEPT:])
        tell_mcs(deps, tx, reply.game_id, f"held {reply.ref}", notices.held(reply.ref))
    elif not sent.held and thread in known:
        meta.put_json(tx, _KEY, [each for each in known if each != thread])
