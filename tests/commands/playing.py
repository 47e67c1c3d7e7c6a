"""A game played straight on the reader and the rules, with no forum, so that hundreds of phrasings are quick."""

import re
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from forum_bridge.bridge import Rulebooks
from forum_bridge.bridge.referee.corrections import advise
from forum_bridge.commands import Vocabulary, read_all, write
from forum_bridge.rules.decide import decide
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.turn import Context, Past, Person, ThreadFacts

FOLDER = Path(__file__).parents[2] / "fixtures" / "commands"
RULEBOOK = Rulebooks().common
TAG = re.compile(r"\[move\]([^\[\]]*)\[/move\]")


@dataclass(frozen=True)
class Table(Past):
    """It is its own `World` and `Past`."""

    game: Game
    events: tuple = ()
    dice: tuple = (4, 4)

    def die(self, seed_hash, entry, place, sides):
        return min(sides, self.dice[place % len(self.dice)])

    def history(self, entry):
        return [event for event in self.events if event.entry == entry]

    def newest_first(self):
        return reversed(self.events)

    def seen(self):
        return self.game.last_id

    def person(self, name):
        return Person(name, name)

    def thread(self, url):
        return ThreadFacts("1", "https://forum.example/t/1", may_claim=True, game=None)

    def new_seed(self, thread):
        return "seed"

    def new_token(self):
        return "token"

    def context(self, by, private, confirmed=False):
        where, thread = ("private", None) if private else ("thread", "1")
        return Context(
            Person(by, by), where, thread, "", 0, RULEBOOK, self, confirmed=confirmed, past=self, describe=write
        )

    def words(self, by="ana", private=False, confirmed=False):
        return Vocabulary(RULEBOOK, self.game, by, not private, confirmed)

    def send(self, text, by="ana", private=False, confirmed=False):
        """The table after each command of a tag. Raises Refusal."""
        table = self
        for command in read_all(text, self.words(by, private, confirmed)):
            game, events = decide(table.game, table.context(by, private, confirmed), command)
            table = replace(table, game=game, events=(*table.events, *events))
        return table

    def step(self, step):
        table = replace(self, dice=tuple(step.get("dice", (4, 4))))
        for text in TAG.findall(step.get("post", "")) or step["pm"].splitlines():
            table = table.send(text, step["by"], "pm" in step, confirmed=True)
        return replace(table, dice=(4, 4))

    def advice(self, text, by="ana", private=False):
        """What the writer is told. None if it runs."""
        try:
            self.send(text, by, private)
        except Refusal as refusal:
            return advise(refusal, self.game, self.context(by, private), may_edit=not private)
        return None

    def outcome(self):
        """What has happened, without its wording."""
        facts, game = [event.fact for event in self.events], self.game
        titles = [fact.title for fact in facts if isinstance(fact, e.Titled)]
        return {
            "rolls": [(fact.character, fact.roll.total) for fact in facts if isinstance(fact, e.Rolled)],
            "moves": {(title.what, title.enemy, title.ally) for title in titles if title.what in RULEBOOK.moves},
            "pcs": {
                pc.name: (pc.harm_left, pc.status, pc.stats, {name: n for name, n in pc.counters.items() if n})
                for pc in game.sheets.values()
            },
            "npcs": {npc.name: (npc.harm_taken, npc.status) for npc in game.npcs.values()},
            "picks": [{pick.option for pick in fact.picks} for fact in facts if isinstance(fact, e.Picked)][-1:],
            "gear": {pc.name: (pc.armor, [each.harm for each in pc.weapons]) for pc in game.sheets.values()},
            "table": (game.settings, game.session.number, game.session.stage, game.clocks),
            "effects": sorted((effect.holder, effect.on, effect.amount) for effect in game.effects.values()),
            "waiting": sorted((question.kind, sorted(question.have)) for question in game.questions.values()),
        }


@cache
def opening():
    """Keeler (ana), Doc Bish (ben), Marie (cy) and Mother Superior (dee); Dremmer, Joe's Girl, Dog Head and Raiders."""
    table = Table(Game())
    for step in tomllib.loads((FOLDER / "phrasings" / "table.toml").read_text("utf-8"))["step"]:
        table = table.step(step)
    return table
