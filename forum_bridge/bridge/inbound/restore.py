"""Recovers when an old backup has been restored, so that the database is behind what players have seen.

There are three signs of that. A file that `backup` wrote is marked as a backup. A hosted database notices that it has
been copied to another file. And on a forum, a reply by the referee turns up that is not in the outbox.

Posts up to the last such reply may have been answered already, so they are not run, and the MC is told what to enter
again.
"""

import logging
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from pydantic import TypeAdapter

from forum_bridge.bridge import tags
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.outbound import posting
from forum_bridge.bridge.outbound.address import Address
from forum_bridge.bridge.referee.unit_of_work import GameCache, UnitOfWork
from forum_bridge.bridge.referee.world import unprompted
from forum_bridge.forums import Place, Post, Sent
from forum_bridge.replies.service import reference, restoring
from forum_bridge.rules.mc import threads
from forum_bridge.rules.model.state import Game
from forum_bridge.store import Tx, backup, hosted, inbox, log, meta, outbox, places, unconfirmed
from forum_bridge.store.inbox import Item

LEEWAY = 5  # seconds by which our estimate of the service's start, in the forum's time, may be wrong
# A hosted game has no forum to show which entry numbers were used, so it skips this many a day, up to a limit.
LOST_A_DAY, MOST_LOST = 100, 1000
_UNKNOWN_REPLIES, _RECOVERED_UNTIL, _POSTPONED = "unknown replies", "behind until", "games still behind"
_ENTRY = re.compile(r"(?:(?<!&)#|&#35;)(\d{1,7})\b")
logger = logging.getLogger(__name__)


def check_replies(deps: Dependencies, tx: Tx, place: Place, posts: Sequence[Post], me: str, started: float) -> None:
    """Matches the referee's own posts to the outbox, and records any that the outbox does not know.

    `started` is when this service became the referee. All times here are by the forum's clock.
    """
    own = {ref: post for post in posts if post.author and post.author.id == me for ref in reference.find(post.text)}
    for reply in outbox.by_ref(tx, own) if own else ():
        post = own.pop(reply.ref, None)
        # Mark it as sent now, because an answer to it may be handled before the sender learns that it went out.
        if post and reply.state not in ("sent", "dropped"):
            posting.mark_sent(deps, tx, reply, Sent(place, post.posted_at, post.held))
    # Restoring a backup needs a restart, so an unknown reply dated after this start does not point to a restore.
    # Another program posted it.
    if found := [post for post in own.values() if _recovered_until(tx) < post.posted_at <= started + LEEWAY]:
        # Keep, for each place, the time of its last unknown reply and the highest entry number in any.
        unknown = meta.get_json(tx, _UNKNOWN_REPLIES, {})
        at, entry = unknown.get(key := f"{place.kind} {place.id}", (0, 0))
        numbers = [int(number) for post in found for number in _ENTRY.findall(post.text)]
        unknown[key] = (max(at, *(post.posted_at for post in found)), max([entry, *numbers]))
        meta.put_json(tx, _UNKNOWN_REPLIES, unknown)


def _recovered_until(tx: Tx) -> float:
    """The time of the last unknown reply that has been dealt with. No post up to then may run."""
    return float(meta.get(tx, _RECOVERED_UNTIL) or 0)


@dataclass
class _Missed:
    """What a game did after the backup was made, as far as the forum shows it."""

    entry: int = 0  # the highest entry number that the forum shows
    commands: int = 0  # commands that were skipped. Each may have used an entry number
    posts: list[restoring.Missed] = field(default_factory=list)


_BY_GAME = TypeAdapter(dict[int, _Missed])


def noticed(deps: Dependencies) -> bool:
    """Whether there is a sign of a restored backup that `recover` has not dealt with yet."""
    with deps.store.read() as tx:
        return _shows_a_restore(tx)


def _shows_a_restore(tx: Tx) -> bool:
    return bool(meta.get_json(tx, _UNKNOWN_REPLIES) or meta.get(tx, backup.TAKEN))


def recover(deps: Dependencies, cache: GameCache) -> None:
    """Recovers from a restore, if there has been one. Call this after reading, and before any post runs."""
    if deps.hosted:
        backup.mark_if_copied(deps.store)
    with deps.store.read() as tx:
        # Games that only a newer release can read stay on this list, and that release recovers them before they play.
        missed = defaultdict(_Missed, _BY_GAME.validate_json(meta.get(tx, _POSTPONED) or "{}"))
        if not (missed or _shows_a_restore(tx) or inbox.due_up_to(tx, _recovered_until(tx), edits=False)):
            return
    with cache.transaction(f"restored {deps.clock()}") as work:
        tx, unknown = work.tx, meta.get_json(work.tx, _UNKNOWN_REPLIES, {})
        until = max([_recovered_until(tx), *(at for at, _ in unknown.values())])
        for key, (_, entry) in unknown.items():
            if game_id := places.game_at(tx, *key.split(" ", 1)):
                missed[game_id].entry = max(missed[game_id].entry, entry)
        if taken := meta.get(tx, backup.TAKEN):
            # Even a game that shows no loss may have published its seed since, in a thread that can't be read now.
            for game_id in log.game_names(tx, ended_too=deps.hosted):
                missed[game_id].commands += _entries_to_skip(deps, float(taken))
            meta.remove(tx, backup.TAKEN)
        if unknown or taken:
            unconfirmed.remove_all(tx)  # one may have been answered since the backup, and a second "yes" would reroll
        items = inbox.due_up_to(tx, until, edits=bool(unknown))
        for item in items:
            _skip_post(work, item, missed)
        recovered = [game_id for game_id in missed if work.can_read(game_id)]
        for game_id in recovered:
            _recover_game(work, game_id, missed.pop(game_id), until)
        meta.put(tx, _POSTPONED, _BY_GAME.dump_json(missed).decode())
        meta.put(tx, _UNKNOWN_REPLIES, "{}")
        meta.put(tx, _RECOVERED_UNTIL, str(until))
    if unknown or items or recovered:
        games = sorted([*recovered, *missed])
        logger.warning(
            "This database is from a backup. Games %s have new seeds, and %s posts were not run.", games, len(items)
        )


def _entries_to_skip(deps: Dependencies, taken: float) -> int:
    days = max(1, math.ceil((deps.clock() - taken) / 86400))
    return min(LOST_A_DAY * days, MOST_LOST) if deps.hosted else 0


def _commands(deps: Dependencies, item: Item) -> Sequence[str]:
    text, syntax = (item.text or "")[:1_000_000], deps.forum.dialect.syntax
    found, _ = tags.find(
        text, deps.config.tag, syntax, "all" if item.one_to_one else "picks" if item.kind == "thread" else "none"
    )
    return [written.text for written in found[:50]]


def _skip_post(work: UnitOfWork, item: Item, missed: dict[int, _Missed]) -> None:
    """Marks a post as handled without running it, and notes its commands for the MC."""
    tx, in_thread = work.tx, item.kind == "thread"
    inbox.finish(tx, item, item.memory)
    if not (commands := _commands(work.deps, item)):
        return
    home = places.game_at(tx, item.kind, item.place_id)
    authors_games = {} if in_thread else log.games_of(tx, item.author_id)
    for game_id in [home] if home else authors_games:
        missed[game_id].commands += len(commands)
        missed[game_id].posts.append(
            restoring.Missed(item.author_name, item.url if in_thread else "", commands if in_thread else ())
        )
    if not home and any("start game" in command.lower() for command in commands):
        work.replies.add(Address("person", item.author_id), restoring.game_lost(), item.author_name)


def _recover_game(work: UnitOfWork, game_id: int, missed: _Missed, until: float) -> None:
    """Gives a game new seeds and higher entry numbers, so that no roll is repeated, and tells its MCs."""
    deps, game = work.deps, work.game(game_id)
    step = partial(threads.resume_after_restore, last_entry=max(missed.entry, game.last_entry + missed.commands))
    context = unprompted(work, game_id)
    work.happen(game_id, context, step, log.Origin(context.at))
    log.run_only_after(work.tx, game_id, until)
    game = work.game(game_id)
    notice = restoring.to_enter_again(missed.posts, game.last_entry + 1, deps.hosted)
    notice += restoring.working_links(_link_holders(work.tx, game) if deps.hosted else [], game.page is not None)
    work.replies.add_for_mcs(game_id, notice)


def _link_holders(tx: Tx, game: Game) -> list[str]:
    mc = hosted.person(tx, int(game.mcs[0]))
    return [person.name for person in hosted.people_of(tx, mc.thread_id) if person.link_hash] if mc else []
