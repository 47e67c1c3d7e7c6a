"""Refusals past an account's hourly limit. They are kept in brief, and sent in one message an hour after the first."""

import json
from dataclasses import asdict, dataclass, field

from forum_bridge.bridge.outbound.address import Address, Author
from forum_bridge.bridge.outbound.batch import ReplyBatch
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.bridge.referee.unit_of_work import GameCache
from forum_bridge.markup import Document
from forum_bridge.replies.service import notices
from forum_bridge.store import meta

DELAY = 3600
MOST_LISTED = 20
_PREFIX = "gathered refusals "  # and the account's id


@dataclass
class _Gathered:
    name: str
    game_id: int | None
    since: float
    count: int = 0
    lines: list[str] = field(default_factory=list)


def add(context: PostContext, game_id: int | None, notice: Document) -> None:
    key = _PREFIX + context.author.id
    stored = meta.get(context.tx, key)
    kept = _Gathered(**json.loads(stored)) if stored else _Gathered(context.author.name, game_id, context.deps.clock())
    kept.count += 1
    if len(kept.lines) < MOST_LISTED:
        kept.lines.append(notices.in_brief(notice))
    meta.put(context.tx, key, json.dumps(asdict(kept)))


def send_due(cache: GameCache) -> bool:
    deps, now = cache.deps, cache.deps.clock()
    with deps.store.read() as tx:
        waiting = {key: _Gathered(**json.loads(value)) for key, value in meta.starting_with(tx, _PREFIX).items()}
    # Also send those whose start is in the future, which means that the clock has been put back.
    due = {key: kept for key, kept in waiting.items() if not kept.since <= now < kept.since + DELAY}
    for key, kept in due.items():
        account = key.removeprefix(_PREFIX)
        with cache.transaction() as work:
            replies = ReplyBatch(deps, f"{key} {kept.since}", Author(account, kept.name))
            game_id = kept.game_id if kept.game_id and work.can_read(kept.game_id) else None
            if game_id:
                replies.games[game_id] = work.game(game_id)
            replies.add(Address("person", account, game_id), notices.gathered(kept.lines, kept.count))
            replies.queue(work.tx)
            meta.remove(work.tx, key)
    return bool(due)
