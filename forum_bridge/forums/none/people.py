"""What people do in a hosted game: start it, invite each other, sign in, and write.

A private link holds a random key. The sign-in cookie is a hash of that key, and the database stores only a hash of
each. So a copy of the database lets nobody sign in, and revoking a link signs out every browser that used it.
"""

import hmac
import re
import secrets
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from forum_bridge.forums.none.adapter import SLUG, OwnForum
from forum_bridge.forums.protocol import Hint, Place
from forum_bridge.forums.text import clean_title
from forum_bridge.markup.text import tidy
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import LONGEST_NAME
from forum_bridge.store import Tx, hosted, versions
from forum_bridge.store.hosted import Person

KEY = "[0-9a-f]{40}"  # 160 bits, in characters that no forum or chat takes for markup
_LINK = re.compile(f"({SLUG}/){KEY}", re.IGNORECASE)
LONGEST_TEXT = 10_000
MOST_A_MINUTE = 60  # posts by one person
MOST_PEOPLE = 100  # in one game


class NotDone(Exception):
    """Nothing was changed. The text tells the person why."""


class TooLong(NotDone):
    pass


class TooFast(NotDone):
    pass


def derived(secret: str, purpose: str) -> str:
    """A one-way hash of the secret, which is different for each purpose."""
    return hmac.digest(secret.encode(errors="replace"), purpose.encode(errors="replace"), "sha256").hex()


def cookie_for(key: str) -> str:
    return derived(key, "cookie")


def _hashed(secret: str) -> str:
    return derived(secret, "stored")


class People:
    def __init__(self, forum: OwnForum) -> None:
        self._forum, self._store = forum, forum.store

    def threads(self) -> list[hosted.Place]:
        with self._store.read() as tx:
            return hosted.threads(tx)

    def of(self, thread: hosted.Place) -> list[Person]:
        with self._store.read() as tx:
            return hosted.people_of(tx, thread.id)

    def start_thread(self, title: str, starter: str, text: str) -> tuple[hosted.Place, str]:
        """Creates a game's thread, its MC and the MC's first post. Returns the thread and the MC's key."""
        with self._writing() as tx:
            now, slug = self._forum.clock(), secrets.token_hex(8)
            thread = hosted.add_place(tx, "thread", title, hosted.REFEREE, now, slug=slug)
            person = self._add(tx, thread, starter)
            hosted.change_place(tx, thread.id, starter_id=person.id)
            hosted.add_post(tx, thread.id, person.id, text, now)
            return hosted.thread_at(tx, slug) or thread, _new_key(tx, person)

    def invite(self, thread: hosted.Place, name: str) -> tuple[Person, str]:
        with self._writing() as tx:
            person = self._add(tx, thread, name)
            return person, _new_key(tx, person)

    def renew(self, person_id: int, links_made: int | None = None) -> str:
        """Makes a new link key for a person, which replaces their old one.

        `links_made` is the count that the asker's page showed. If it is out of date, the request is a repeat, such as a
        reload, and is refused.
        """
        with self._writing() as tx:
            person = hosted.person(tx, person_id)
            assert person is not None
            if links_made not in (None, person.links_made):
                raise NotDone(f"A new link for {person.name} was made already. If you missed it, make another.")
            return _new_key(tx, person)

    def revoke(self, person: Person) -> None:
        with self._writing() as tx:
            hosted.change_link(tx, person, link_hash=None, cookie_hash=None)

    def set_copy_format(self, person: Person, copy_as: str) -> None:
        with self._writing() as tx:
            hosted.change_person(tx, person.id, copy_as=copy_as)

    def find(self, slug: str, *, key: str = "", cookie: str = "") -> tuple[hosted.Place, Person] | None:
        """The thread at `slug` and its person who has this key or cookie, or None if there is no such person."""
        with self._store.read() as tx:
            if thread := hosted.thread_at(tx, slug):
                wanted = _hashed(key or cookie)
                for person in hosted.people_of(tx, thread.id):
                    if hmac.compare_digest(wanted, (person.link_hash if key else person.cookie_hash) or ""):
                        return thread, person
        return None

    def page_version(self, slug: str, cookie: str) -> Sequence[Any] | None:
        """A value that changes whenever this person's page does. None if the cookie is not valid there."""
        return versions.of_own_page(self._store, slug, _hashed(cookie))

    def latest(self, reader: Person, most: int) -> list[hosted.Post]:
        """The newest posts that the reader or the referee wrote where the reader can see them, newest first."""
        with self._store.read() as tx:
            return hosted.latest_for(tx, reader, most)

    def write(self, author: Person, text: str, once: str, *, private: bool) -> Hint | None:
        """Stores a post. Returns None for a retry of a stored one: the same text with the same form token, `once`."""
        if len(text) > LONGEST_TEXT:
            raise TooLong(f"Send at most {LONGEST_TEXT:,} characters at a time. This has {len(text):,}.")
        text = _LINK.sub(r"\1", tidy(text))  # a pasted link is kept as the game's address, without its key
        digest = derived(once, f"{author.id} {private} {text}")
        with self._writing() as tx:
            if hosted.was_sent(tx, digest):
                return None
            now = self._forum.clock()
            if hosted.count_by(tx, author.id, now - 60, now) >= MOST_A_MINUTE:
                raise TooFast(f"That is over the limit of {MOST_A_MINUTE} a minute. Wait a little, and send it again.")
            place = _conversation(tx, author, now) if private else hosted.place(tx, "thread", author.thread_id)
            if place is None or place.locked:
                raise NotDone("This game is archived, so nothing more can be sent in the open.")
            post = hosted.add_post(tx, place.id, author.id, text, now, digest)
        return Hint(Place(place.kind, str(place.id)), str(post.id))

    def _add(self, tx: Tx, thread: hosted.Place, typed: str) -> Person:
        name, others = clean_title(unicodedata.normalize("NFC", typed)).lstrip("@ "), hosted.people_of(tx, thread.id)
        if not names.key(name) or len(name) > LONGEST_NAME:
            raise NotDone(f"A person's name has from 1 to {LONGEST_NAME} characters.")
        if names.same(name, self._forum.me().name):
            raise NotDone("That is the referee's own name. Choose another.")
        if any(names.same(name, other.name) for other in others):
            raise NotDone(f"{name} is in this game already. If their link is lost, make them a new one.")
        if len(others) >= MOST_PEOPLE:
            raise NotDone(f"A game can have at most {MOST_PEOPLE} people.")
        return hosted.add_person(tx, thread.id, name)

    @contextmanager
    def _writing(self) -> Iterator[Tx]:
        with self._store.write() as tx:
            hosted.lock_for_writing(tx)
            yield tx


def _new_key(tx: Tx, person: Person) -> str:
    key = secrets.token_hex(20)
    hashes = {"link_hash": _hashed(key), "cookie_hash": _hashed(cookie_for(key))}
    hosted.change_link(tx, person, links_made=person.links_made + 1, **hashes)
    return key


def _conversation(tx: Tx, person: Person, now: float) -> hosted.Place:
    """The person's latest conversation with the referee. One is created if they have none."""
    found = hosted.conversations_of(tx, person.id)
    return found[-1] if found else hosted.add_place(tx, "conversation", "", person.id, now, member_id=person.id)
