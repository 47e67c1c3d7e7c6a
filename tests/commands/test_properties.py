"""Dressing a command changes nothing, a hedge stops it, and whatever is offered is accepted."""

import random
from contextlib import suppress
from itertools import product

import pytest

from forum_bridge.rules.model.refusal import Refusal
from tests.commands.playing import opening

# A plain move, its verb's forms, its stat with Keeler's value, and its clauses, each in several wordings.
DREMMER = ("vs Dremmer", "against dremmer", "versus Dremmer")
KNIFE = ("with knife", "w/ my knife", "using the knife")
PLUS_ONE = ("+1 (high ground)", "plus one (high ground)")
MOVES = [
    (
        "seize by force vs Dremmer with knife +1",
        ("seize by force", "seizing by force", "SBF"),
        "hard +2",
        (DREMMER, KNIFE, PLUS_ONE),
    ),
    ("act under fire +1", ("act under fire", "acts under fire", "acting under fier"), "cool +1", (PLUS_ONE,)),
    ("go aggro vs Dremmer", ("go aggro", "goes aggro", "went aggro", "go agro"), "hard +2", (DREMMER,)),
    ("read a sitch", ("read the sitch", "reading a charged situation", "reads the room"), "sharp +1", ()),
    ("defend Marie vs Dremmer", ("defend Marie", "defending @cy", "defends marie"), "hard +2", (DREMMER,)),
]
BEFORE = ("", "I ", "Keeler ", "OOC: ", "ok, I'll ", "I roll to ", "please ", "🎲 ")
NOTES = ("", " to buy some time", ", heart pounding", ", thanks!", " 😬", ". Wish me luck")
HEDGES = ("I don't {}", "can I {}?", "if he moves, I {}", "maybe I {}", "{} if he moves", "{}, never mind")
HEDGES += ("suppose I {}", "should he run, I {}", "I watch Doc Bish {}", "{}... nah", "{}, oops wrong thread")


def dressed(rng, verbs, stat, clauses):
    name, value = stat.split()
    stated = rng.choice(("", f"roll+{name}", stat, f"2d6{value}", f"({name} {value})", f"{value} ({name})"))
    parts = [part for part in (*map(rng.choice, clauses), stated) if part]
    rng.shuffle(parts)
    return ", ".join((rng.choice(verbs), *parts))


@pytest.mark.parametrize(("plain", "verbs", "stat", "clauses"), MOVES, ids=[move[0] for move in MOVES])
def test_a_dressed_command_means_the_same(plain, verbs, stat, clauses):
    rng, meant = random.Random(plain), opening().send(plain).outcome()
    for _ in range(80):
        text = rng.choice(BEFORE) + dressed(rng, verbs, stat, clauses) + rng.choice(NOTES)
        assert opening().send(text).outcome() == meant, text


@pytest.mark.parametrize("hedge", HEDGES)
def test_a_hedged_move_is_not_rolled(hedge):
    for _, verbs, _, clauses in MOVES:
        with pytest.raises(Refusal):
            opening().send(hedge.format(" ".join((verbs[0], *(clause[0] for clause in clauses)))))


RULING_OUT = (
    *(
        "not {}",
        "not the {}",
        "no {}",
        "never {}",
        "but not {}",
        "without {}",
        "without the {}",
        "skip {}",
        "skip the {}",
    ),
    *("forget {}", "forget about {}", "rather than {}", "instead of {}", "instead of the {}", "I don't want {}"),
    *("I don't need the {}", "anything but {}", "except for {}", "minus {}", "leave {}", "leave out {}", "drop {}"),
    *("no need for {}", "I can do without {}", "I give up {}", "who needs {}", "{} is not needed", "{} no", "screw {}"),
    *("{} doesn't matter", "I pass on {}", "to hell with {}", "not to {}", "not any {}", "avoid {}"),
)


@pytest.mark.parametrize("option", ["terrible harm", "control", "frighten"])
def test_an_option_that_is_ruled_out_is_never_picked(option):
    asked, picked = opening().send("seize by force vs Dremmer"), []
    for wording, shape in product(RULING_OUT, ("pick little harm, {}", "little harm {}", "pick {}, little harm")):
        text = shape.format(wording.format(option))
        for table, line in ((asked, text), (opening(), f"seize by force vs Dremmer, {text}")):
            with suppress(Refusal):
                outcome = table.send(line).outcome()
                if option in str(outcome["picks"] + outcome["waiting"]):
                    picked.append(line)
    assert picked == []


def test_every_offered_line_is_accepted():
    rng, table, offered = random.Random(1), opening(), 0
    slips = (
        " and Dog Head",
        ", weird +3",
        " with shotgn",
        " vs Mari",
        ", 2d6+3",
        " if he moves",
        "; go aggro on Dremer",
    )
    for _ in range(150):
        _, verbs, stat, clauses = rng.choice(MOVES)
        try:
            table.send(dressed(rng, verbs, stat, clauses) + "".join(rng.sample(slips, rng.randint(1, 2))))
        except Refusal as refusal:
            for line in table.offers(refusal):
                table.send(line)
                offered += 1
    assert offered > 50
