"""Act as a member of the live Misago. It shares no code with the adapter, so each checks the other."""

import functools
import os
from dataclasses import dataclass

import requests

from forum_bridge.forums import Account, Place
from tests.live.misago.server import DEFAULT_STATE


def setting(name):
    """URL, PASSWORD, or a category's id: GAMES, BACKSTAGE, QUEUE or ATTIC."""
    found = os.environ
    if "LIVE_MISAGO_URL" not in found:
        if not (DEFAULT_STATE / "env").exists():
            raise RuntimeError("No live Misago. Start one with: python -m tests.live.misago start")
        found = dict(line.split("=", 1) for line in (DEFAULT_STATE / "env").read_text().splitlines())
    return found[f"LIVE_MISAGO_{name}"]


@functools.cache
def member(name):
    """referee, mc, ana, ben, cy, slow or mod, logged in once."""
    return Member(name)


@dataclass(frozen=True)
class Seen:
    id: str
    author: str
    html: str | None  # None if hidden from this member


class Member:
    def __init__(self, name):
        self.name, self.home = name, setting("URL")
        self.http = requests.Session()
        self.http.trust_env = False
        self.http.get(self.home + "/", timeout=60).raise_for_status()
        self.id = str(self.call("POST", "/api/auth/", {"username": name, "password": setting("PASSWORD")})["id"])
        self.account = Account(self.id, name)

    def call(self, method, path, body=None):
        headers = {"X-CSRFToken": self.http.cookies["csrftoken"]}
        response = self.http.request(method, self.home + path, json=body, headers=headers, timeout=60)
        assert response.ok, f"{self.name}: {method} {path} gave {response.status_code}: {response.text[:500]}"
        return response.json()

    def start_thread(self, title, text, category="GAMES"):
        made = self.call("POST", "/api/threads/", {"category": setting(category), "title": title, "post": text})
        return Place("thread", str(made["id"]))

    def start_conversation(self, title, text, to=("referee",)):
        made = self.call("POST", "/api/private-threads/", {"to": list(to), "title": title, "post": text})
        return Place("conversation", str(made["id"]))

    def post(self, place, text):
        return str(self.call("POST", f"{api(place)}posts/", {"post": text})["id"])

    def edit(self, place, post_id, text):
        self.call("PUT", f"{api(place)}posts/{post_id}/", {"post": text})

    def delete(self, place, post_id):
        self.call("DELETE", f"{api(place)}posts/{post_id}/")

    def change(self, place, field, value, post_id=None, op="replace"):
        """Set is-closed, is-hidden, is-unapproved, weight or category, on a thread or on one of its posts."""
        path = f"{api(place)}posts/{post_id}/" if post_id else api(place)
        self.call("PATCH", path, [{"op": op, "path": field, "value": value}])

    def invite(self, place, name):
        self.change(place, "participants", name, op="add")

    def leave(self, place):
        self.change(place, "participants", int(self.id), op="remove")

    def conversations(self):
        """The first page of this member's private threads, latest first."""
        return [Place("conversation", str(row["id"])) for row in self.call("GET", "/api/private-threads/")["results"]]

    def posts(self, place):
        seen, number = {}, 1
        while number:
            page = self.call("GET", f"{api(place)}posts/?page={number}")["post_set"]
            for row in page["results"]:
                if not row["is_event"]:
                    seen[row["id"]] = Seen(str(row["id"]), row["poster_name"], row["content"])
            number = page["next"]
        return list(seen.values())

    def raw(self, place, post_id):
        return self.call("GET", f"{api(place)}posts/reply_editor/?reply={post_id}")["post"]

    def url(self, place):
        return self.home + self.call("GET", api(place))["url"]["index"]


def api(place):
    return f"/api/{'threads' if place.kind == 'thread' else 'private-threads'}/{place.id}/"
