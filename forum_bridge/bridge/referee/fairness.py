"""Choosing from a long inbox so that no author holds up the games of others, while each game keeps its order."""

from collections import Counter
from collections.abc import Collection, Iterator

from forum_bridge.store import Store, Tx, inbox, log, places
from forum_bridge.store.inbox import Item, Waiting

SHARE = 25  # posts by one author in one turn
LONG = 40_000  # characters that count as one more post, so that the longest post is a whole share
_A_MESSAGE = ("message", "")


def turn(store: Store, most: int, not_by: Collection[str], not_in: Collection[tuple[str, str]]) -> Iterator[Item]:
    """The oldest posts, without those past their author's share and those that must follow them.

    If Ana has 100 posts waiting in one game and Ben one in another, Ben's follows Ana's 25th.
    Run each before asking for the next: it may change which game the next belongs to.
    """
    with store.read() as tx:
        line = inbox.line(tx)
    spent: Counter[str] = Counter()
    passed: set[tuple[str, str, str]] = set()
    held: set[tuple[str, object]] = set()  # all that the posts passed over may touch
    for post in line:
        source = (post.kind, post.place_id, post.author_id)
        if source in passed or post.author_id in not_by or (post.kind, post.place_id) in not_in:
            continue
        with store.read() as tx:
            if spent[post.author_id] >= SHARE or held:
                touches, follows = _reach(tx, post)
                if spent[post.author_id] >= SHARE or follows is None or follows & held:
                    passed.add(source)
                    held |= touches
                    continue
            item = inbox.still_due(tx, post.id)
        if item:
            yield item
            spent[item.author_id] += 1 + len(item.text or "") // LONG
            if not (most := most - 1):
                return


def _reach(tx: Tx, post: Waiting) -> tuple[set[tuple[str, object]], set[tuple[str, object]] | None]:
    """What a post may touch, and what it may not overtake a post about: None for anything."""
    place, author = (post.kind, post.place_id), ("author", post.author_id)
    if post.kind == "thread" and (joined := log.thread(tx, post.place_id)):
        # Not bound to its author's other posts, or a player of two games would carry the wait from one to the other.
        return {place, author, ("game", joined.game_id)}, {place, ("game", joined.game_id)}
    games = set(log.games_of(tx, post.author_id))
    if post.kind != "thread" and (own := places.own_conversation(tx, post.place_id)) and own.game_id:
        games.add(own.game_id)
    reach: set[tuple[str, object]] = {place, author, *(("game", game_id) for game_id in games)}
    if post.kind == "thread":
        return reach, reach | {_A_MESSAGE}  # any message may bring this thread into a game
    return reach | {_A_MESSAGE}, reach if games else None  # any post may bring its author into one
