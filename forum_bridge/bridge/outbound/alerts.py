"""Queueing turn alerts, for the games to which the admin has given Apprise addresses.

An alert for the players is made only from what the thread has seen, so neither its words nor its timing gives a secret
away.
"""

from collections.abc import Sequence

from forum_bridge.bridge.dependencies import AlertAddress, Dependencies
from forum_bridge.replies.service import alerts as words
from forum_bridge.replies.service import reference
from forum_bridge.replies.service.alerts import Wait
from forum_bridge.rules.model import names
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.view import view
from forum_bridge.store import Tx, log, meta, outbox


def queue(deps: Dependencies, tx: Tx, game_id: int, game: Game) -> None:
    """Queues alerts if what the game waits for has changed.

    An alert lists everything that is awaited, so it replaces any alert that is still unsent.
    """
    if not (addresses := [each for each in deps.config.alerts if _is_for(tx, each, game_id, game)]):
        return
    public = list(words.public_waits(view(game, None)))
    for_mcs = [*_ready_conflicts(game), *(wait for wait in public if set(wait.accounts) & set(game.mcs))]
    for address in addresses:
        _queue(deps, tx, game_id, game, address, for_mcs if address.for_mc else public)


def _is_for(tx: Tx, address: AlertAddress, game_id: int, game: Game) -> bool:
    """Whether the address is for this game.

    Anyone can reuse a game's name, so a name means the first game that had it.
    """
    if address.game.isdecimal():
        return int(address.game) == game_id
    if not names.same(address.game, game.name):
        return False
    return game_id == next(each for each, name in log.game_names(tx).items() if names.same(name, game.name))


def _ready_conflicts(game: Game) -> list[Wait]:
    return [
        words.ready(f"ready {question.id} {question.reminded}", game.judges(entry), entry.number)
        for question in game.questions.values()
        if question.kind == "approval" and (entry := game.entries.get(question.entry)) and entry.is_conflict
    ]


def _queue(deps: Dependencies, tx: Tx, game_id: int, game: Game, to: AlertAddress, waits: Sequence[Wait]) -> None:
    """Queues an alert if this address has not been told about one of `waits`, or if its last alert is still unsent."""
    address = f"alert {game_id} {to.id}"  # in the form of `Address.key`
    nudged = {account for wait in waits for account in wait.accounts} & game.last_nudged.keys()
    keys = {wait.key for wait in waits} | {f"nudge {account} {game.last_nudged[account]}" for account in nudged}
    if keys == (before := set(meta.get_json(tx, address, []))):
        return
    meta.put_json(tx, address, sorted(keys))
    replaced = outbox.drop_alerts(tx, address)
    if waits and (replaced or keys - before):
        alert = outbox.Reply(
            game_id,
            address,
            ref=reference.from_bytes(deps.entropy(f"{address} {sorted(keys)}")),
            text=words.body(waits, _link(deps, game)),
            queued_at=deps.clock(),
            title=words.defused(game.name),
            state=outbox.ALERT,
        )
        outbox.add(tx, [alert])


def _link(deps: Dependencies, game: Game) -> str:
    site = deps.config.public_url
    if site and game.page:
        return f"{site}/table/{game.page}"
    return deps.whole_url(game.threads[game.current_thread].url) if game.threads else ""
