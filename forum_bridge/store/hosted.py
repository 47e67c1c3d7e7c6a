"""The people, places and posts of games that are played with no forum. Nothing here changes or deletes a post."""

from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Executable, bindparam, func, insert, select, text, update

from forum_bridge.store.database import Tx
from forum_bridge.store.schema import games, inbox
from forum_bridge.store.schema import hosted_people as people
from forum_bridge.store.schema import hosted_places as places
from forum_bridge.store.schema import hosted_posts as posts

REFEREE = 0  # the referee's id as an author or a starter. It has no row in `hosted_people`


@dataclass(frozen=True, slots=True)
class Person:
    id: int
    thread_id: int  # a person belongs to one game's thread
    name: str
    link_hash: str | None
    cookie_hash: str | None
    links_made: int
    copy_as: str  # the markup in which they copy results, to paste elsewhere


@dataclass(frozen=True, slots=True)
class Place:
    id: int
    kind: Literal["thread", "conversation"]
    title: str
    starter_id: int
    member_id: int | None
    slug: str | None
    locked: bool
    opened_at: float
    links_changed: int


@dataclass(frozen=True, slots=True)
class Post:
    id: int
    place_id: int
    author_id: int
    author_name: str | None  # None for the referee
    text: str
    posted_at: float


_POSTS = select(
    posts.c.id, posts.c.place_id, posts.c.author_id, people.c.name, posts.c.text, posts.c.posted_at
).outerjoin(people, people.c.id == posts.c.author_id)
_PEOPLE = select(people).order_by(people.c.id)
_PLACES = select(places).order_by(places.c.id)
# Every page and every post runs the statements below. Building one takes longer than running it, so each is built once.
_PEOPLE_OF = _PEOPLE.where(people.c.thread_id == bindparam("thread"))
_PLACE = _PLACES.where(places.c.id == bindparam("id"), places.c.kind == bindparam("kind"))
_THREAD_AT = _PLACES.where(places.c.slug == bindparam("slug"))
_CONVERSATIONS_OF = _PLACES.where(places.c.member_id == bindparam("person"))
_ADD_POST = insert(posts).returning(posts.c.id)
_POST = _POSTS.where(posts.c.id == bindparam("id"))
_IN_PLACE = _POSTS.where(posts.c.place_id == bindparam("place"))
_BETWEEN = _IN_PLACE.where(posts.c.posted_at >= bindparam("since"), posts.c.posted_at < bindparam("until"))
_LATEST_FOR = (
    _IN_PLACE.where((posts.c.author_id == bindparam("reader")) | (posts.c.author_id == REFEREE))
    .order_by(posts.c.id.desc())
    .limit(bindparam("most"))
)


def lock_for_writing(tx: Tx) -> None:
    """Takes the write lock until the commit.

    Every write starts with this, so that posts are committed in the order of their ids, and nothing changes between a
    check and the write that depends on it.
    """
    if tx.dialect.name == "postgresql":  # SQLite has one writer anyway
        tx.execute(text("LOCK TABLE hosted_posts IN EXCLUSIVE MODE"))


def games_of_other_kind(tx: Tx, hosting: bool) -> str | None:
    """Describes the stored games if they are of the wrong kind, hosted or forum, for `hosting`. Otherwise None.

    The two kinds must not be mixed. Their account ids overlap, so secrets would go to the wrong people.
    """
    if tx.scalar(select(places.c.id).limit(1)):
        return None if hosting else "games that are played with no forum"
    return "a real forum's games" if hosting and tx.scalar(select(games.c.id).limit(1)) else None


def add_person(tx: Tx, thread_id: int, name: str) -> Person:
    row = insert(people).values(thread_id=thread_id, name=name, links_made=0, copy_as="").returning(people)
    return Person(**tx.execute(row).one()._mapping)


def change_person(tx: Tx, person_id: int, **values: Any) -> None:
    tx.execute(update(people).where(people.c.id == person_id).values(values))


def change_link(tx: Tx, owner: Person, **values: Any) -> None:
    """Changes a person's link, and counts the change in their thread so that the MC's open page is refreshed."""
    change_person(tx, owner.id, **values)
    change_place(tx, owner.thread_id, links_changed=places.c.links_changed + 1)


def person(tx: Tx, person_id: int) -> Person | None:
    row = tx.execute(select(people).where(people.c.id == person_id)).first()
    return Person(*row) if row else None


def people_of(tx: Tx, thread_id: int | None) -> list[Person]:
    """The people of a thread, or of all threads if `thread_id` is None."""
    rows = tx.execute(_PEOPLE) if thread_id is None else tx.execute(_PEOPLE_OF, {"thread": thread_id})
    return [Person(*row) for row in rows]


def add_place(tx: Tx, kind: str, title: str, starter_id: int, at: float, **more: Any) -> Place:
    row = insert(places).values(kind=kind, title=title, starter_id=starter_id, locked=False, opened_at=at, **more)
    return Place(**tx.execute(row.returning(places)).one()._mapping)


def change_place(tx: Tx, place_id: int, **values: Any) -> None:
    tx.execute(update(places).where(places.c.id == place_id).values(values))


def _places(tx: Tx, query: Executable, **values: Any) -> list[Place]:
    return [Place(*row) for row in tx.execute(query, values)]


def place(tx: Tx, kind: str, place_id: int) -> Place | None:
    return next(iter(_places(tx, _PLACE, id=place_id, kind=kind)), None)


def thread_at(tx: Tx, slug: str) -> Place | None:
    return next(iter(_places(tx, _THREAD_AT, slug=slug)), None)


def threads(tx: Tx) -> list[Place]:
    return _places(tx, _PLACES.where(places.c.kind == "thread"))


def conversations_of(tx: Tx, person_id: int) -> list[Place]:
    return _places(tx, _CONVERSATIONS_OF, person=person_id)


def opened_by_referee(tx: Tx, since: float) -> list[Place]:
    return _places(tx, _PLACES.where(places.c.starter_id == REFEREE, places.c.opened_at >= since))


def add_post(tx: Tx, place_id: int, author_id: int, body: str, now: float, once: str | None = None) -> Post:
    """`once` is an idempotency key. A retry has the same key, so `was_sent` can tell that it is stored already."""
    row = {"place_id": place_id, "author_id": author_id, "text": body, "posted_at": now, "once": once}
    return _posts(tx, _POST, id=tx.execute(_ADD_POST, row).scalar_one())[0]


def _posts(tx: Tx, query: Executable, **values: Any) -> list[Post]:
    return [Post(*row) for row in tx.execute(query, values)]


def was_sent(tx: Tx, once: str) -> bool:
    return tx.scalar(select(posts.c.id).where(posts.c.once == once)) is not None


def count_by(tx: Tx, author_id: int, since: float, until: float) -> int:
    recent = select(func.count()).where(posts.c.posted_at.between(since, until), posts.c.author_id == author_id)
    return tx.scalar(recent) or 0


def count_in(tx: Tx, place_id: int) -> int:
    return tx.scalar(select(func.count()).where(posts.c.place_id == place_id)) or 0


def between(tx: Tx, place_id: int, since: float, until: float) -> list[Post]:
    """The place's posts between these times. They are ordered by id, since the clock may have been put back."""
    return sorted(_posts(tx, _BETWEEN, place=place_id, since=since, until=until), key=lambda post: post.id)


def page_of(tx: Tx, place_id: int, skipped: int, size: int) -> list[Post]:
    return _posts(tx, _IN_PLACE.order_by(posts.c.id).offset(skipped).limit(size), place=place_id)


def latest_for(tx: Tx, reader: Person, most: int) -> list[Post]:
    """What the reader and the referee wrote in the reader's thread and conversations, newest first."""
    found: list[Post] = []
    for place_id in (reader.thread_id, *(each.id for each in conversations_of(tx, reader.id))):
        found += _posts(tx, _LATEST_FOR, place=place_id, reader=reader.id, most=most)
    return sorted(found, key=lambda post: post.id, reverse=True)[:most]


def was_refused(tx: Tx, post: Post) -> bool:
    """Whether the referee has read this post and run nothing in it."""
    counts = select(inbox.c.refusals, inbox.c.commands).where(
        inbox.c.kind.in_(("thread", "conversation")), inbox.c.post_id == str(post.id)
    )
    return any(refusals >= max(commands, 1) for refusals, commands in tx.execute(counts))


def changed(tx: Tx, after: int | None, since: float) -> tuple[list[Place], int]:
    """The places with a post after the id `after` (if None, since the time `since`), and the last post's id."""
    last = tx.scalar(select(func.max(posts.c.id))) or 0
    new = posts.c.posted_at >= since if after is None else posts.c.id > after
    with_new_posts = select(posts.c.place_id).where(new, posts.c.id <= last)
    return _places(tx, _PLACES.where(places.c.id.in_(with_new_posts))), last
