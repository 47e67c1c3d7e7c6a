"""The contract suite's board for a live MyBB. Members use its web forms."""

import secrets
import time

import pytest
import requests

from forum_bridge.forums import Place
from forum_bridge.forums.mybb.adapter import MyBB
from tests.live.mybb.members import member, setting


def ask(call, **params):
    """Ask the plugin directly, for the times that MyBB's pages round off."""
    response = requests.get(
        f"{setting('URL')}/misc.php",
        {"action": "forum_bridge", "call": call, **params},
        headers={"X-Forum-Bridge-Key": setting("KEY")},
        timeout=60,
    )
    response.raise_for_status()
    return response.json()


def row(paired_id):
    return int(paired_id.partition("-")[0])


class MyBBBoard:
    def __init__(self):
        self.forum = MyBB(setting("URL"), setting("KEY"))
        self.ana, self.ben, self.mc = (member(name).account for name in ("ana", "ben", "mc"))

    def now(self):
        return ask("me")["now"]

    def tick(self):
        then = self.now()
        while self.now() == then:
            time.sleep(0.1)

    def start_thread(self, author, title, text):
        # MyBB trims the line end only after it has looked for an identical thread to refuse.
        tid = member(author.name).start_thread(title, f"{text}\n")
        return Place("thread", f"{tid}-{ask('thread', tid=tid)['thread']['dateline']}")

    def start_conversation(self, author, title, text):
        since, subject = self.now(), f"{title} {secrets.token_hex(4)}"
        member(author.name).send([self.forum.me().name], subject, text)
        changed = [place for place in self.forum.changes(None, since).places if place.kind == "conversation"]
        [place] = [place for place in changed if self.forum.conversation(place.id).title == subject]
        return place

    def post(self, author, place, text):
        who = member(author.name)
        if place.kind == "thread":
            return self._apart(author, place, lambda: who.post(row(place.id), text))
        title, since = self.forum.conversation(place.id).title, self.now()
        if received := [message for message in who.inbox() if message.subject.startswith(f"{title} [#")]:
            title = received[-1].subject
        who.send([self.forum.me().name], f"Re: {title}", text)
        sent = ask("messages", since=since, uid=author.id)["messages"][-1]
        return f"{sent['pmid']}-{sent['dateline']}-{author.id}"

    def post_file(self, author, place, text, name, data):
        who = member(author.name)

        def upload():
            [form] = who.page(f"newreply.php?tid={row(place.id)}").xpath("//form[@name='input']")
            fields, files = {**dict(form.form_values()), "message": text}, {"attachments[]": (name, data, "image/png")}
            who.http.post(who.home + form.get("action"), {**fields, "submit": "Post Reply"}, files=files, timeout=60)
            return who.posts(row(place.id))[-1].pid

        return self._apart(author, place, upload)

    def _apart(self, author, place, write):
        """MyBB would merge a double post, so someone posts in between and takes it back."""
        last = ask("posts", tid=row(place.id), before=0)["posts"][-1]
        between = str(last["uid"]) == author.id and member("cy").post(row(place.id), secrets.token_hex(8))
        pid = write()
        if between:
            member("cy").delete(between)
        return f"{pid}-{ask('posts', tid=row(place.id), after=pid - 1)['posts'][0]['dateline']}"

    def edit(self, author, place, post_id, text):
        if place.kind == "conversation":
            pytest.skip("MyBB's private messages can't be edited")
        member(author.name).edit(row(post_id), text)

    def delete(self, author, place, post_id):
        member(author.name).delete(row(post_id))

    def invite(self, owner, place, account):
        pytest.skip("MyBB has no invitations: a message to more people is another conversation")

    def forbid_locking(self, place):
        mod = member("mod")
        form = dict(mod.page(mod.url(row(place.id))).get_element_by_id("moderator_options").form_values())
        move = {**form, "action": "do_move", "moveto": setting("ATTIC"), "method": "move"}
        mod.http.post(f"{mod.home}moderation.php", move, timeout=60)
        assert str(ask("thread", tid=row(place.id))["thread"]["fid"]) == setting("ATTIC")

    def lock(self, place):
        self.forbid_locking(place)  # where the referee moderates, it may also reply to a closed thread
        member("mod").lock(row(place.id))
