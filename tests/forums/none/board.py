"""The contract's board for the forum that the service keeps itself. With LIVE_POSTGRES_URL, it is on PostgreSQL."""

from contextlib import closing

import pytest

from forum_bridge.forums import Account, Place
from forum_bridge.forums.none.adapter import OwnForum
from forum_bridge.store import Store, hosted
from tests.forums.boards import Clock
from tests.store import databases


def shared_store(folder):
    """One that several threads can use."""
    return databases.new_store() if databases.SERVER else Store(str(folder / "hosted.db"))


def own_board(folder):
    with closing(shared_store(folder)) as store:
        yield OwnBoard(store)


class OwnBoard:
    def __init__(self, store):
        self.store, self.clock = store, Clock()
        self.forum = OwnForum(store, clock=self.clock)
        with store.write() as tx:
            people = [hosted.add_person(tx, 1, name) for name in ("ana", "ben", "mc")]
        self.ana, self.ben, self.mc = (Account(str(each.id), each.name) for each in people)

    def now(self):
        return self.clock.now

    def tick(self):
        self.clock.now += 1

    def _start(self, kind, author, title, text, **more):
        with self.store.write() as tx:
            place = Place(kind, str(hosted.add_place(tx, kind, title, int(author.id), self.now(), **more).id))
        self.post(author, place, text)
        return place

    def start_thread(self, author, title, text):
        with self.store.read() as tx:
            slug = f"{len(hosted.threads(tx)):016x}"
        return self._start("thread", author, title, text, slug=slug)

    def start_conversation(self, author, title, text):
        return self._start("conversation", author, title, text, member_id=int(author.id))

    def post(self, author, place, text):
        with self.store.write() as tx:
            return str(hosted.add_post(tx, int(place.id), int(author.id), text, self.now()).id)

    def lock(self, place):
        self.forum.set_locked(place.id, True)

    def _impossible(self, *_):
        pytest.skip("With no forum, nobody can edit, delete, attach, join a conversation or take the referee's rights.")

    edit = delete = invite = post_file = forbid_locking = _impossible
