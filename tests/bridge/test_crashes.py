"""Whenever the service dies, the game ends as if it never had: each reply once, the same dice, the same state."""

import random

import pytest

from forum_bridge.bridge.outbound.posting import Poster
from forum_bridge.scenes import script
from tests.bridge.simulation import Simulation
from tests.table import FIXTURES

SCENES = sorted((FIXTURES / "scenes").glob("*/*.toml"))
CONFLICT = FIXTURES / "scenes" / "core" / "conflict.toml"


def simulate(scene, **options):
    simulation = Simulation(scene, **options)
    return simulation, simulation.play()


def test_a_crash_at_any_one_moment_of_a_conflict_changes_nothing():
    scene = script.load(CONFLICT)
    calm, expected = simulate(scene)
    assert expected.game.sheets["Bish"].harm_left == 4
    calls = ("commit", "changes", "read", "thread", "conversation", "send", "open_conversation")
    assert {f"{when} {call}" for when in ("before", "after") for call in calls} <= set().union(*calm.steps)
    # Each run crashes at one moment of every step; the runs between them cover every moment of every step.
    for offset in range(max(map(len, calm.steps))):
        crashed, ending = simulate(scene, at_each_step=offset)
        assert crashed.fatal_moments == [step[offset] for step in calm.steps if offset < len(step)]
        assert ending == expected, f"crashes at moment {offset} of each step: {crashed.fatal_moments}"


@pytest.mark.parametrize("seed", range(len(SCENES)), ids=[path.stem for path in SCENES])
def test_crashes_during_recovery_change_nothing(seed):
    scene, chance, webhooks = script.load(SCENES[seed]), random.Random(seed), seed % 2 == 0
    _, expected = simulate(scene, webhooks=webhooks)
    crashed, ending = simulate(scene, webhooks=webhooks, fatal=lambda: chance.random() < 0.05)
    assert len(crashed.fatal_moments) > 5
    assert ending == expected


@pytest.mark.parametrize("moment", ["after send", "after open_conversation"])
def test_the_simulation_catches_a_sender_that_does_not_look(monkeypatch, moment):
    scene = script.load(CONFLICT)
    calm, expected = simulate(scene)
    offset = next(step.index(moment) for step in calm.steps if moment in step)
    # Polling can confirm a reply too, so here webhooks alone bring the posts.
    _, careful = simulate(scene, at_each_step=offset, polling=False)
    monkeypatch.setattr(Poster, "_look_for", lambda self, reply: None)
    _, blind = simulate(scene, at_each_step=offset, polling=False)
    assert careful == expected
    assert blind.reply_count > expected.reply_count
