"""Collects the refusals that go over an account's hourly limit, and sends one summary an hour after the first."""

import json
from dataclasses import asdict, dataclass, field

from forum_bridge.bridge.outbound.address import Address
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.bridge.referee.unit_of_work import GameCache
from forum_bridge.markup import Document
from forum_bridge.replies.service import notices
from forum_bridge.store import Tx, meta

DELAY = 3600  # seconds
MOST_LISTED = 20
_PREFIX = "gathered refusals "  # with the account's id added, this is a key in the `meta` table


@dataclass
class Gathered:
    name: str
    game_id: int | None
    since: float
    count: int = 0
    lines: list[str] = field(default_factory=list)


def add(context: PostContext, game_id: int | None, notice: Document) -> None:
    key = _PREFIX + context.author.id
    stored = meta.get_json(context.tx, key)
    kept = Gathered(**stored) if stored else Gathered(context.author.name, game_id, context.deps.clock())
    kept.count += 1
    if len(kept.lines) < MOST_LISTED:
        kept.lines.append(notices.in_brief(notice))
    meta.put_json(context.tx, key, asdict(kept))


def due(tx: Tx, now: float) -> dict[str, Gathered]:
    """The summaries to send now, by account. One that began in the future is due too: the clock has been put back."""
    stored = meta.starting_with(tx, _PREFIX)
    waiting = {key.removeprefix(_PREFIX): Gathered(**json.loads(value)) for key, value in stored.items()}
    return {account: kept for account, kept in waiting.items() if not kept.since <= now < kept.since + DELAY}


def send(cache: GameCache, account: str, kept: Gathered) -> None:
    with cache.transaction(f"{_PREFIX}{account} {kept.since}") as work:
        game_id = kept.game_id if kept.game_id and work.can_read(kept.game_id) else None
        work.replies.add(Address("person", account, game_id), notices.gathered(kept.lines, kept.count), kept.name)
        meta.remove(work.tx, _PREFIX + account)
