"""Chooses posts from the inbox so that each game's posts run in order, and no game delays another."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from forum_bridge.store import Store, Tx, inbox, log, places
from forum_bridge.store.inbox import Item, Source

BATCH = 50  # the most posts that run before the forum is read again
SHARE = 25  # the most posts by one author in a batch
CHARACTERS_PER_POST = 40_000  # a long post counts as one extra post for each of this many characters
_MOST_EXCLUDED = 100  # the most sources that the query excludes. Any more are filtered out in Python
_ANY_MESSAGE = ("message", "")  # in a `_Reach`, stands for every private message
_Reach = set[tuple[str, object]]  # places, authors and games, like ("thread", "12") or ("game", 3)


class Unread(NamedTuple):
    """A place that has changed but is not read yet. Its new posts are no older than `after`."""

    kind: str
    place_id: str
    after: float  # 0 if the place may have unread posts from before the service started


@dataclass(frozen=True, slots=True)
class Blockers:
    """The reasons for which posts in the inbox can't run yet."""

    authors: Collection[str] = ()  # their posts are skipped, and later posts may overtake them
    places: Collection[tuple[str, str]] = ()  # as (kind, id). Their posts are skipped in the same way
    sources: Collection[Source] = ()  # their posts are skipped, and so is any that must come after them
    unread: Sequence[Unread] = ()  # a post waits if one of these places may have an earlier post for its game
    started: float = 0  # when the service started, in the forum's time


def batch(store: Store, blockers: Blockers) -> Iterator[Item]:
    """Yields the oldest posts that may run now.

    It skips posts that are blocked, posts beyond their author's share, and posts that must come after a skipped one. If
    Ana has 100 posts waiting in one game and Ben has one in another, Ben's runs after Ana's 25th.

    Run each post before asking for the next, because it may change which game the next one belongs to.
    """
    unread = []
    if blockers.unread:
        with store.read() as tx:
            unread = [(each, games_at(tx, each.kind, each.place_id)) for each in blockers.unread]
    posts_by: Counter[str] = Counter()
    skipped: set[Source] = set()
    delayed: _Reach = set()  # everything that the skipped posts may affect
    for post in _queue(store, skipped):
        is_blocked = post.source in blockers.sources
        if (post.kind, post.place_id) in blockers.places or (post.author_id in blockers.authors and not is_blocked):
            skipped.add(post.source)
            continue
        waits = is_blocked or posts_by[post.author_id] >= SHARE
        if waits or delayed or unread:
            with store.read() as tx:
                affects, depends_on = _reach(tx, post)
            behind = bool(delayed) if depends_on is None else bool(depends_on & delayed)
            if waits or behind or any(_must_read(*each, post, depends_on, blockers.started) for each in unread):
                skipped.add(post.source)
                delayed |= affects
                continue
        yield post
        posts_by[post.author_id] += 1 + len(post.text or "") // CHARACTERS_PER_POST


def _queue(store: Store, skipped: set[Source]) -> Iterator[Item]:
    """The inbox in order, without the posts from `skipped`. The caller adds to that set as it goes."""
    page: list[Item] = []
    while True:
        with store.read() as tx:
            page = inbox.due(tx, BATCH, page[-1] if page else None, list(islice(skipped, _MOST_EXCLUDED)))
        yield from (post for post in page if post.source not in skipped)
        if len(page) < BATCH and sum(len(post.text or "") for post in page) < inbox.MOST_TEXT:
            return


def games_at(tx: Tx, kind: str, place_id: str) -> set[int]:
    """The games that a place is about, as far as is known without reading it."""
    if (home := places.game_at(tx, kind, place_id)) or kind == "thread":
        return {home} if home else set()
    own = places.own_conversation(tx, place_id)
    people = [own.account_id] if own else inbox.authors_in(tx, kind, place_id)
    return {game_id for person in people for game_id in log.games_of(tx, person)}


def _must_read(place: Unread, games: set[int], post: Item, depends_on: _Reach | None, started: float) -> bool:
    """Whether the unread place, which is about `games`, may have something that has to run before this post."""
    if (place.kind, place.place_id) == (post.kind, post.place_id):
        # If a backup was restored, reading the post's own place may show that the post was answered already.
        return not place.after and post.due_at <= started
    if post.due_at < place.after:
        return False
    if depends_on is None or any(("game", game_id) in depends_on for game_id in games):
        return True
    # If a backup was restored, a conversation that it does not know may show that an old post was answered already.
    return place.kind != "thread" and (_ANY_MESSAGE in depends_on or (not games and post.due_at <= started))


def _reach(tx: Tx, post: Item) -> tuple[_Reach, _Reach | None]:
    """Returns what a post may affect, and what it depends on (None means everything).

    A post must not overtake an earlier one that may affect something on which it depends.
    """
    place, author = (post.kind, post.place_id), ("author", post.author_id)
    games = games_at(tx, post.kind, post.place_id)
    if post.kind == "thread" and games:
        # The post does not depend on its author's other posts. If it did, a delay in one game would spread to another
        # through a player who is in both.
        game: _Reach = {("game", game_id) for game_id in games}
        return {place, author, *game}, {place, *game}
    if post.kind == "thread":
        reach: _Reach = {place, author, *(("game", game_id) for game_id in log.games_of(tx, post.author_id))}
        # The thread has no game yet, but any private message may add it to one.
        return {place, author}, reach | {_ANY_MESSAGE}
    # A message from someone in no game depends on everything, since any earlier post may be their `join`.
    about: _Reach = {place, *(("game", game_id) for game_id in games)}
    return about | {author, _ANY_MESSAGE}, about if games else None
