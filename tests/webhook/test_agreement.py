"""Games played with the composer alone: what it writes is accepted, and what it foretells comes true."""

import random
import re
from dataclasses import dataclass, replace
from itertools import product

import pytest

from forum_bridge import commands
from forum_bridge.bridge import Rulebooks
from forum_bridge.replies.compose import for_the_record, tell
from forum_bridge.replies.reader import Reader
from forum_bridge.rules.decide import decide
from forum_bridge.rules.forecast import THROWS
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.turn import Context, Person
from forum_bridge.rules.view import view
from tests.table import FIXTURES, Seats
from tests.webhook.test_composer import draft, page_of, text

MOVES = [("rust-valley.toml", (FIXTURES / "moves" / "rust-valley.toml").read_text("utf-8"))]
BOOK = Rulebooks(MOVES).common
TYPED = {
    "stranger": ("", "", "", "", "", "Rook", "Dre", "Dremer"),
    "prize": ("", "", "the truck"),
    "reason": ("", "high ground"),
    "say": ("under the bridge",),
    "edge": ("", "", "", "advantage", "disadvantage"),
    "orders": ("", "on"),
    "modifier": ("0", "0", "1", "-2"),
}
MC_LINES = (
    "approve all",
    "harm Marie 6 ap",
    "set comeback harm 2",
    "give Keeler +1choice",
    "give Bish -1 forward",
    "give Marie hold 1",
    "npc Rook: 2-harm, 1-armor",
    "heal Keeler, Bish, Marie 2",
    "sheet Keeler: gang 3-harm 0-armor medium",
)


@dataclass
class World:
    throw: tuple
    seats: Seats

    def die(self, seed_hash, entry, place, sides):
        return self.throw[place % len(self.throw)]

    def history(self, entry):
        return [event for event in self.seats.log if event.entry == entry]


class Logged(Seats):
    log = ()

    def step(self, step):
        said = super().step(step)
        self.log = [*self.log, *self.last.events]
        return said


def compose_at_random(game, rng):
    """Fills the form field by field, as a player would, and favours what waits."""
    args = {}
    while True:
        written = draft(game, BOOK, **args)
        if (field := next((each for each in written.form.fields if each.name not in args), None)) is None:
            return game.sheets[args["character"]], written
        options = TYPED.get(field.name) or list(field.options)
        if field.name == "move" and rng.random() < 0.7:
            options = [each for each in options if each not in BOOK.moves] or options
        args[field.name] = rng.choice(options)


def refereed(seats, sheet, command, throw):
    """The real game's roll and lines for these dice, had the MC approved at once."""
    game = replace(seats.game, settings=replace(seats.game.settings, approval="off"))
    author = Person(sheet.account, game.accounts[sheet.account])
    after, events = decide(
        game, Context(author, "thread", game.current_thread, "", 0, BOOK, World(throw, seats)), command
    )
    own = [event for event in events if event.entry == events[0].entry]
    roll = next((event.fact.roll for event in own if isinstance(event.fact, e.Rolled)), None)
    facts = [
        event.fact
        for event in for_the_record(own)
        if not isinstance(event.fact, e.Titled | e.Rolled | r.NumbersAsked | r.NewEnemy)
    ]
    facts = [replace(fact, roll=None) if isinstance(fact, e.Picked) else fact for fact in facts]
    return roll, [text(each) for each in tell(facts, Reader(lambda: view(after, None), BOOK, prompts=False))]


def throws_of(written):
    return sorted(throw for outcome in written.forecast.outcomes for throw in outcome.throws)


def check_every_throw(seats, sheet, written):
    """Returns how many were foretold in full."""
    told, line, exact = written.forecast, re.sub(r"\[/?move\]", "", written.tag), 0
    throws = throws_of(written)
    assert throws == list(product(range(1, 7), repeat=len(throws[0])))
    if told.uncounted:
        return 0
    command = commands.read(line, commands.Vocabulary(BOOK, seats.game, sheet.account))
    for outcome in told.outcomes:
        foretold = [text(each) for each in outcome.told]
        for throw in outcome.throws[:: len(throws) // len(THROWS)]:  # of three dice, every sixth
            roll, lines = refereed(seats, sheet, command, throw)
            if told.roll:
                assert outcome.name.startswith({"great": "Strong hit (12+"}.get(roll.band, roll.band.capitalize()))
            if not any("has not seen" in each for each in outcome.rest) and "sealed conflict" not in "".join(lines):
                assert foretold == lines, (line, throw)
                exact += 1
    return exact


@pytest.mark.parametrize("seed", range(3))
def test_what_is_written_without_a_warning_is_accepted_and_comes_true(seed):
    rng, seats, posted, exact = random.Random(seed), Logged(MOVES), 0, 0
    for enemy in ("Dremmer", "Raiders"):
        seats.post("ben", f"seize by force vs {enemy}, pick 2, 3, 4", 6, 6)
    seats.post("ben", "new move Dig: Roll+sharp. On a hit, hold 1. On a miss, take -1 forward.")
    for _ in range(30):
        sheet, written = compose_at_random(seats.game, rng)
        if written.tag:
            exact += check_every_throw(seats, sheet, written)
            dice = rng.choice(throws_of(written)) if written.forecast.roll else ()
            said = seats.story(seats.game.accounts[sheet.account], written.tag, *dice)
            assert not said.refused, (written.tag, seats.last.messages)
            posted += 1
        elif seats.game.entries:
            seats.pm("mc", f"reject {rng.choice(list(seats.game.entries))}")
        if rng.random() < 0.3:
            seats.pm("mc", rng.choice(MC_LINES))
    assert posted >= 10 and exact >= 5 * len(THROWS)


def test_the_public_game_is_the_same_whatever_is_sealed():
    def public(dice, answer, numbers):
        seats = Seats()
        seats.mc(f"npc Lurker: {numbers}")
        seats.mc("give Keeler +1choice")
        seats.post("ana", "single combat vs Bish", *dice)
        if answer:
            assert not seats.pm("ben", answer, *dice).refused
        return page_of(seats.game).view

    assert public((6, 6), None, "1-harm") == public((1, 1), "keep hold, pick 1, 2, 3", "5-harm ap, large gang")
