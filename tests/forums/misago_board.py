"""The live Misago as a board for the contract suite."""

import functools
import time

from forum_bridge.forums.misago import Misago
from tests.live.members import member, setting


def adapter(name="referee", forums=()):
    return Misago(setting("URL"), name, setting("PASSWORD"), forums)


class MisagoBoard:
    def __init__(self):
        self.forum = adapter()
        self.ana, self.ben, self.mc = (member(name).account for name in ("ana", "ben", "mc"))

    def now(self):
        return time.time()

    def tick(self):
        time.sleep(0.01)

    def start_thread(self, author, title, text):
        return member(author.name).start_thread(title, text)

    def start_conversation(self, author, title, text):
        return member(author.name).start_conversation(title, text)

    def post(self, author, place, text):
        return member(author.name).post(place, text)

    def edit(self, author, place, post_id, text):
        member(author.name).edit(place, post_id, text)

    def delete(self, author, place, post_id):
        member(author.name).delete(place, post_id)

    def invite(self, owner, place, account):
        member(owner.name).invite(place, account.name)

    def lock(self, place):
        # Whoever may close threads may also reply to closed ones, so it goes where the referee may not.
        member("mod").change(place, "category", int(setting("ATTIC")))
        member("mod").change(place, "is-closed", True)


board = functools.cache(MisagoBoard)
