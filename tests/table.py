"""A game in memory that starts where fixtures/scenes/table.toml ends: Keeler, Bish, Marie, Dremmer and the Raiders."""

import re
from functools import cache, lru_cache
from pathlib import Path

from forum_bridge.bridge import Rulebooks
from forum_bridge.scenes import script
from forum_bridge.scenes.playing import Table
from forum_bridge.scenes.script import Step
from tests.copying import copier

FIXTURES = Path(__file__).parent.parent / "fixtures"
STRONG, WEAK, MISS = "strong", "weak", "miss"


@cache
def opening():
    return script.load(FIXTURES / "scenes" / "table.toml").steps


def plain(markup):
    """A reply as a reader sees it, without its link and reference."""
    text = re.sub(r" \[(i|size)[^\]]*\]· (?:\[url=[^\]]*\]post\[/url\]|ref \w{7}| · )+\[/\1\]", "", markup)
    return re.sub(r"\[/?(?:b|plain|url|user)(?:=[^\]]*)?\]", "", text).replace("\u2060", "")


def offered(markup):
    """The readings that a question shows, or else the lines to copy."""
    readings = re.findall(
        r"\[move\]([^\[]*?)yes(?: \d)?\[/move\] for (.*?)(?:, leaving out “.*)?$", plain(markup), re.M
    )
    return ["".join(each) for each in readings] or re.findall(r"\[move\](.*?)\[/move\]", plain(markup))


class Said:
    def __init__(self, played):
        self.played = played
        self.public = "\n".join(map(plain, played.posts))
        self.refused = any("Not run" in text for _, text in played.messages)

    @property
    def totals(self):
        return [roll["total"] for roll in self.played.as_json()["rolls"]]

    def to(self, account):
        return "\n".join(plain(text) for to, text in self.played.messages if to == account)


@lru_cache(maxsize=8)
def _opened(moves):
    seats = Seats(moves, fresh=True)
    for step in opening():
        seats.step(step)
    return copier((seats.table, seats.last))


@lru_cache(maxsize=8)
def _after(posts, moves):
    seats = Seats(moves)
    for by, command in posts:
        seats.table.forum.register(by)
        assert not seats.post(by, command).refused
    return copier(seats)


def seats_after(*posts, moves=()):
    """The usual game after some further posts, each an account and its command. They are played only once."""
    return _after(posts, tuple(moves))()


class Seats:
    def __init__(self, moves=(), fresh=False, **options):
        if not (fresh or options):
            self.table, self.last = _opened(tuple(moves))()
            return
        self.table = Table(rulebooks=Rulebooks(moves), **options)
        self.last = None
        for name in ("mc", "ana", "ben", "cy", "dee"):
            self.table.forum.register(name)
        for step in () if fresh else opening():
            self.step(step)

    def step(self, step):
        self.last = self.table.play(step)
        assert not any("Set aside" in text for _, text in self.last.messages), f"the referee crashed on {step}"
        return Said(self.last)

    def story(self, by, text, *dice):
        return self.step(Step("", by, post=text, dice=dice))

    def post(self, by, command, *dice):
        return self.story(by, f"[move]{command}[/move]", *dice)

    def pm(self, by, text, *dice):
        return self.step(Step("", by, pm=text, dice=dice))

    def mc(self, text):
        """An MC's command that must be accepted."""
        said = self.pm("mc", text)
        assert not said.refused, said.to("mc")
        return said

    def wait(self, hours):
        return self.step(Step("", wait=hours * 3600))

    @property
    def game(self):
        return self.last.game

    def harm(self, name):
        """A PC's Harm left, or what an NPC has taken."""
        return self.game.sheets[name].harm_left if name in self.game.sheets else self.game.npcs[name].harm_taken

    def effects(self, name):
        return [(effect.on, effect.amount) for effect in self.game.effects.values() if effect.holder == name]

    @property
    def waiting(self):
        return sorted(question["on"] for question in self.last.as_json()["state"]["waiting"])
