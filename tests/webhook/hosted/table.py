"""A hosted game in this process, with a Flask client for each person. The referee works within each request."""

import re
from secrets import token_hex

from selectolax.lexbor import LexborHTMLParser

from forum_bridge.bridge import Bridge, Config, Dependencies, Service
from forum_bridge.bridge.inbound.hints import Hints
from forum_bridge.forums.none.adapter import OwnForum, path_of
from forum_bridge.forums.none.people import People, cookie_for, derived
from forum_bridge.scenes.stage import LoadedDice
from tests.store.databases import new_store
from webhook import create_app

STATS = "cool +1, hard +2, hot -1, sharp +1, weird 0, 1-armor, shotgun 3-harm"


class Host:
    def __init__(self, public_url="", archives=None, **more):
        self.store = new_store()
        self.forum = OwnForum(self.store, public_url)
        config = Config(public_url=public_url or "http://localhost", archives=archives)
        self.service = Service(Dependencies(self.store, self.forum, config, **more))
        self.bridge = Bridge(self.service.deps)
        self.service.hints = Hints(self.service.deps, wake=self.bridge.drain)
        self.app = create_app(self.service)

    def start(self, name="Rust Valley"):
        """The MC of a new game."""
        thread, key = People(self.forum).start_thread(name, "MC", f"[move]start game {name}[/move]")
        self.bridge.drain()
        return Visitor(self, path_of(thread) + key)


def loaded_host(**options):
    dice = LoadedDice()
    host = Host(die=dice, **options)
    host.roll = dice.load
    return host


class Visitor:
    def __init__(self, host, link):
        self.host, self.link, self.home = host, link, link.rpartition("/")[0] + "/"
        self.client = host.app.test_client()
        self.entered = self.client.post(link)
        assert self.entered.status_code == 303, self.entered.text
        self.token = derived(cookie_for(link[-40:]), "forms")
        self._tabs = {}  # the ETag and the parsed page, by query

    def source(self, query=""):
        """The page's HTML, rendered afresh."""
        response = self.client.get(self.home + query)
        assert response.status_code == 200, response.text
        return response.text

    def select(self, selector, query=""):
        """Elements of the page in an open tab. Like a browser, it keeps the page that it has if the answer is 304."""
        etag, _ = self._tabs.get(query, ("", None))
        response = self.client.get(self.home + query, headers={"If-None-Match": etag})
        if response.status_code != 304:
            assert response.status_code == 200, response.text
            self._tabs[query] = response.headers["ETag"], LexborHTMLParser(response.text)
        return self._tabs[query][1].css(selector)

    def values(self, selector, attribute="value", query=""):
        return [each.attrs[attribute] for each in self.select(selector, query)]

    def text(self, selector="body", query=""):
        return " ".join(" ".join(each.text() for each in self.select(selector, query)).split())

    def post(self, action, headers=None, **fields):
        return self.client.post(self.home + action, data={"token": self.token} | fields, headers=headers)

    def send(self, text, to="open", once=None, **fields):
        response = self.post("send", text=text, to=to, once=once or token_hex(), **fields)
        assert response.status_code == 303, response.text

    def press(self, label, *typed):
        """A button under "Waiting for you", with its form's boxes filled in."""
        self._submit(next(each for each in self.select("#asks button") if each.text() == label), typed)

    def use(self, label, *typed, query="?do=answer"):
        """A card's button, like "Harm: Keeler", and then Send. Returns the referee's answer."""
        opener = next(each for each in self.select("[name=do]", query) if each.attrs["aria-label"] == label)
        self._submit(self.select(".control .main", f"?do={opener.attrs['value']}&{query[1:]}")[0], typed)
        return self.text("#said div", "?do=answer")

    def _submit(self, button, typed):
        form, typed = button.parent, iter(typed)
        while form.tag != "form":
            form = form.parent

        def value(box):
            if choices := {each.text(): each.attrs["value"] or "" for each in box.css("option")}:
                return choices[next(typed, next(iter(choices)))]
            return box.attrs["value"] if box.attrs.get("type") == "hidden" else next(typed, box.attrs.get("value"))

        hidden = {each.attrs["name"]: each.attrs["value"] for each in form.css("[name$=unchanged], [name=token]")}
        self.send([value(box) for box in form.css("[name=text]")], button.attrs["value"], **hidden)

    def rank(self, *names):
        """The line that the script writes when these are tapped."""
        form = self.select(".ranking")[0]
        words = {each.css_first("strong").text(): each.attrs["data-words"] for each in form.css("[data-words]")}
        line = f"{form.css_first('[data-lead]').attrs['data-lead']} {', '.join(words[name] for name in names)}"
        self.send(line, form.css_first("[name=to]").attrs["value"])

    def invite(self, name, character=None):
        invited = Visitor(self.host, link_in(self.post("invite", name=name)))
        if character:
            invited.send(f"join as {character}: {STATS}")
        return invited

    def copied(self):
        return self.select(".for-forum textarea")[0].text()


def link_in(response):
    return re.search(r"/play/\w{16}/\w{40}", response.text)[0]
