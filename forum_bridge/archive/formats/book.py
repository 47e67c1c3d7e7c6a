"""The reading order, and the wording, that every format shares."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from forum_bridge.archive.model import Archive, Character, Outcome, Post


class Section(NamedTuple):
    post: Post | None  # None only in a first section, for outcomes that no post comes before
    outcomes: list[Outcome]


def sections(archive: Archive) -> Iterator[Section]:
    """With a game's record, the referee's posts are left out, since its outcomes and seeds say the same."""
    posts = [post for post in archive.posts if not (archive.game and post.by_referee)]
    places = {post.id: place for place, post in enumerate(posts)}
    timed = sorted((post.posted_at, place) for place, post in enumerate(posts) if post.posted_at)
    beside: defaultdict[int, list[Outcome]] = defaultdict(list)
    for outcome in archive.game.outcomes if archive.game else ():
        if outcome.post_id is not None and outcome.post_id in places:
            place = places[outcome.post_id]
        elif timed:
            earlier = bisect_right(timed, (outcome.at, len(posts)))
            place = timed[earlier - 1][1] if earlier else -1
        else:
            place = len(posts) - 1
        beside[place].append(outcome)
    if -1 in beside:
        yield Section(None, beside[-1])
    for place, post in enumerate(posts):
        yield Section(post, beside.get(place, []))


def moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC" if time.tzinfo else f"{time:%Y-%m-%d %H:%M}"


def harm(character: Character) -> str:
    if character.harm_left is not None:
        return f"{character.harm_left}{'' if character.harm_max is None else f' of {character.harm_max}'} Harm left"
    return "" if character.harm_taken is None else f"{character.harm_taken} harm taken"
