"""Telling a game's MCs about trouble with the forum."""

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.outbound.address import Address
from forum_bridge.bridge.outbound.batch import ReplyBatch
from forum_bridge.markup import Document
from forum_bridge.store import Tx, Unreadable, log


def tell_mcs(
    deps: Dependencies, tx: Tx, game_id: int | None, label: str, notice: Document, but: str | None = None
) -> list[str]:
    """Returns the references of the messages queued. `but` is an account that can't be reached."""
    if not game_id:
        return []
    replies = ReplyBatch(deps, label)
    try:
        game = replies.games[game_id] = log.load(tx, game_id).game
    except Unreadable:  # only a newer release knows who they are
        return []
    for mc in game.mcs:
        if mc != but:
            replies.add(Address("person", mc, game_id), notice)
    return replies.queue(tx, notice=True)
