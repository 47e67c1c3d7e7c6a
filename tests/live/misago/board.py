"""The live Misago as a board for the contract suite."""

import functools
import mimetypes
import time

from forum_bridge.forums.misago.adapter import Misago
from tests.live.misago.members import api, member, setting


def adapter(name="referee", forums=()):
    return Misago(setting("URL"), name, setting("PASSWORD"), forums)


def upload(who, name, data):
    headers = {"X-CSRFToken": who.http.cookies["csrftoken"]}
    response = who.http.post(
        f"{who.home}/api/attachments/", files={"upload": (name, data, mimetypes.guess_type(name)[0])}, headers=headers
    )
    assert response.ok, response.text
    return response.json()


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

    def post_file(self, author, place, text, name, data):
        file = upload(member(author.name), name, data)
        body = {"post": text, "attachments": [file["id"]]}
        return str(member(author.name).call("POST", f"{api(place)}posts/", body)["id"])

    def forbid_locking(self, place):
        member("mod").change(place, "category", int(setting("ATTIC")))

    def lock(self, place):
        # Whoever may close threads may also reply to closed ones, so it goes where the referee may not.
        member("mod").change(place, "category", int(setting("ATTIC")))
        member("mod").change(place, "is-closed", True)


board = functools.cache(MisagoBoard)
