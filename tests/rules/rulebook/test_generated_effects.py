"""Every kind of effect, generated: the numbers that move are those that `help` promises, and no others."""

import re
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.moves import AT_ONCE, CARRIED, STANDING, EffectOn
from tests.rules.rulebook.test_generated import Play, generated, small, some

few = settings(generated, max_examples=max(4, generated.max_examples // 10))
SIZES = {"small": 1, "medium": 2, "large": 3}
PEOPLE = {"roller": "Keeler", "ally": "Bish", "enemy": "Marie"}
START = "\n".join(
    [
        "set approval off\nset hx manual",
        *(f"sheet {name}: harm 30/60, 0-armor, barter 5" for name in PEOPLE.values()),
        "sheet Keeler: hx Bish +1\nsheet Bish: hx Keeler +1",
    ]
)


def signed(text):
    return int(text.replace("−", "-"))


def test_these_tests_know_every_kind():
    assert {*CARRIED, *AT_ONCE, *STANDING} == set(get_args(EffectOn))


def numbers(game):
    found = {}
    for name, sheet in game.sheets.items():
        found |= {(name, "harm"): sheet.harm_left, (name, "barter"): sheet.counters.get("barter", 0)}
        found |= {(name, other): sheet.hx.get(other, 0) for other in game.sheets}
    return found


def promised(promise, before):
    after = dict(before)
    for role, verb, amount in re.findall(r"The (\w+) (suffers|heals|marks|loses|spends) (\d)", promise):
        what = "harm" if verb in ("suffers", "heals") else "barter"
        after[PEOPLE[role], what] += int(amount) * (1 if verb in ("heals", "marks") else -1)
    for role, other, how, amount in re.findall(r"The (\w+)'s Hx with the (\w+) (moves by|becomes) (.\d)", promise):
        pair = PEOPLE[role], PEOPLE[other]
        after[pair] = signed(amount) + (before[pair] if how == "moves by" else 0)
    return after


def at_once(on):
    people = ["self", "ally", "enemy"] if on in ("harm", "counter", "spend") else ["self", "ally"]
    amount = st.sampled_from([-2, -1, 1, 2]) if on in ("counter", "hx", "set hx") else small
    keys = {"on": st.just(on), "amount": amount, "to": st.sampled_from(people)}
    return some(keys | ({"name": st.just("barter")} if on in ("counter", "spend") else {}), ap=st.just(True))


@pytest.mark.parametrize("on", AT_ONCE)
@few
@given(data=st.data())
def test_an_effect_that_happens_at_once(on, data):
    play = Play({"stat": "none", "ally": "needed", "weak": {"effects": [data.draw(at_once(on))]}}, harm=True)
    play.send("mc", START, private=True)
    promise = re.search(r"(?m)^7–9: (.*)", play.send("ana", "help gambit").public)[1]
    before = numbers(play.seats.game)
    play.send("ana", "gambit for Bish vs Marie", 4, 4)
    assert before != numbers(play.seats.game) == promised(promise, before) or "becomes +1" in promise
    play.send("mc", "undo last", private=True)
    assert numbers(play.seats.game) == before


def standing(on):
    keys = {"on": st.just(on), "amount": small} | ({"name": st.just("weird")} if on == "swap" else {})
    narrower = {"moves": st.sampled_from([["seize by force"], ["escape"]]), "against": st.sampled_from(["pc", "npc"])}
    if on in ("roll", "swap"):
        narrower["stats"] = st.sampled_from([["hard"], ["cool"]])
    return some(keys, **narrower)


def fight(play, line):
    """The roll's total, the harm dealt and the harm taken."""
    play.facts.clear()
    total = play.send("ana", line, 1, 1).totals[0]
    blows = {fact.name: fact.blow.amount for fact in play.of(e.Harmed)}
    return total, blows["Ogre"], blows["Keeler"]


def change(promise):
    """What a promise adds to those three, for Keeler (hard +2, weird 0, 1-armor) seizing by force from an NPC."""
    if any(other in promise for other in ("escape", "a PC", "cool")):
        return 0, 0, 0
    if size := re.search(r"as a (\w+) gang", promise):
        return 0, SIZES[size[1]], -SIZES[size[1]]
    if worn := re.search(r"(\d)-armor", promise):
        return 0, 0, 1 - int(worn[1])
    if "roll weird" in promise:
        return -2, 0, 0
    amount, unit = re.search(r"(.\d)(harm|armor)? on", promise).groups()
    if unit is None:
        return signed(amount), 0, 0
    return (0, signed(amount), 0) if "dealt" in promise else (0, 0, signed(amount) * (-1 if unit == "armor" else 1))


@pytest.mark.parametrize("on", [on for on in STANDING if on not in ("picks", "stat")])
@few
@given(data=st.data())
def test_a_standing_effect(on, data):
    play = Play({"no_roll": {"text": "So."}, "standing": [data.draw(standing(on))]}, harm=True)
    play.send("mc", "sheet Keeler: harm 60/60\nnpc Ogre: 6-harm, 1-armor", private=True)
    promise = re.search(r"(?m)^When a move is posted with .*?: (.*)", play.send("ana", "help gambit").public)[1]
    plain = fight(play, "seize by force vs Ogre, pick control")
    named = fight(play, "seize by force vs Ogre (gambit), pick control")
    assert plain == (4, 2, 5)
    assert tuple(with_it - without for with_it, without in zip(named, plain, strict=True)) == change(promise)
