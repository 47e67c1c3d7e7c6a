"""Choosing from the inbox so that each game keeps its order, and nothing holds up the games of others."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from forum_bridge.store import Store, Tx, inbox, log, places
from forum_bridge.store.inbox import Item, Waiting

SHARE = 25  # posts by one author in one turn
LONG = 40_000  # characters that count as one more post, so that the longest post is a whole share
_A_MESSAGE = ("message", "")
_Reach = set[tuple[str, object]]  # places, authors and games


class Unread(NamedTuple):
    """A place that has changed. What it holds is no older than `after`."""

    kind: str
    place_id: str
    after: float


@dataclass(frozen=True, slots=True)
class Holds:
    """What can't run yet."""

    authors: Collection[str] = ()  # their posts are passed over, and others go ahead
    places: Collection[tuple[str, str]] = ()  # likewise, as (kind, id)
    items: Collection[int] = ()  # these are passed over, and what must follow them waits
    unread: Sequence[Unread] = ()
    started: float = 0  # when the service did, in the forum's time

    @property
    def others_wait(self) -> bool:
        return bool(self.items or self.unread)


def turn(store: Store, most: int, holds: Holds) -> Iterator[Item]:
    """The oldest posts, without those that are held or past their author's share, and those that must follow them.

    If Ana has 100 posts waiting in one game and Ben one in another, Ben's follows Ana's 25th.
    Run each before asking for the next: it may change which game the next belongs to.
    """
    with store.read() as tx:
        line = inbox.line(tx)
        unread = [(each, games_at(tx, each.kind, each.place_id)) for each in holds.unread]
    spent: Counter[str] = Counter()
    passed: set[tuple[str, str, str]] = set()
    held: _Reach = set()  # all that the posts passed over may touch
    for post in line:
        source = (post.kind, post.place_id, post.author_id)
        waits = post.id in holds.items or spent[post.author_id] >= SHARE
        if source in passed or (post.kind, post.place_id) in holds.places:
            continue
        if post.author_id in holds.authors and post.id not in holds.items:
            continue
        with store.read() as tx:
            if waits or held or unread:
                touches, follows = _reach(tx, post)
                behind = bool(held) if follows is None else bool(follows & held)
                if waits or behind or any(_must_read(*each, post, follows, holds.started) for each in unread):
                    passed.add(source)
                    held |= touches
                    continue
            item = inbox.still_due(tx, post.id)
        if item:
            yield item
            spent[item.author_id] += 1 + len(item.text or "") // LONG
            if not (most := most - 1):
                return


def games_at(tx: Tx, kind: str, place_id: str) -> set[int]:
    """The games that a place is about, as far as is known without reading it."""
    if kind == "thread":
        return {joined.game_id} if (joined := log.thread(tx, place_id)) else set()
    own = places.own_conversation(tx, place_id)
    if own and own.game_id:
        return {own.game_id}
    people = [own.account_id] if own else inbox.authors_in(tx, kind, place_id)
    return {game_id for person in people for game_id in log.games_of(tx, person)}


def _must_read(place: Unread, games: set[int], post: Waiting, follows: _Reach | None, started: float) -> bool:
    """Whether that place may hold something that has to run before this post."""
    if (place.kind, place.place_id) == (post.kind, post.place_id):
        return not place.after and post.due_at <= started  # if a backup was restored, its answer may be there
    if post.due_at < place.after:
        return False
    if follows is None or any(("game", game_id) in follows for game_id in games):
        return True
    # If a backup was restored, a conversation that it doesn't know may show that an old post has been answered.
    return place.kind != "thread" and (_A_MESSAGE in follows or (not games and post.due_at <= started))


def _reach(tx: Tx, post: Waiting) -> tuple[_Reach, _Reach | None]:
    """What a post may touch, and what it may not overtake a post about: None for anything."""
    place, author = (post.kind, post.place_id), ("author", post.author_id)
    games = games_at(tx, post.kind, post.place_id)
    if post.kind == "thread" and games:
        # Not bound to its author's other posts, or a player of two games would carry the wait from one to the other.
        game: _Reach = {("game", game_id) for game_id in games}
        return {place, author, *game}, {place, *game}
    if post.kind == "thread":
        reach: _Reach = {place, author, *(("game", game_id) for game_id in log.games_of(tx, post.author_id))}
        # Any message may bring this thread into a game. It belongs to none yet, so none waits for it.
        return {place, author}, reach | {_A_MESSAGE}
    about: _Reach = {place, *(("game", game_id) for game_id in games)}
    return about | {author, _A_MESSAGE}, about if games else None  # any post may bring its author into a game
