"""Whatever the forum does and whenever the service dies, a game ends as if all had gone well.

SIMULATION_RUNS=200 plays more seeds, and SIMULATION_SEED says which is the first.
"""

import os
from collections import Counter

import pytest

from forum_bridge.bridge.outbound.posting import Poster
from forum_bridge.scenes import script
from tests.bridge.faults import CLOSINGS, RATES, FaultyPlay
from tests.table import FIXTURES

QUICK = 8
RUNS, FIRST = int(os.environ.get("SIMULATION_RUNS", QUICK)), int(os.environ.get("SIMULATION_SEED", 0))
CONFLICT = FIXTURES / "scenes" / "core" / "conflict.toml"
SCENES = sorted((FIXTURES / "scenes").glob("*/*.toml"))


@pytest.fixture(scope="module")
def play():
    """Plays a scene, once for each set of options, and gives the faults that fired and the outcome."""
    played = {}

    def run(path, again=False, **options):
        key = repr((path, options))
        if again or key not in played:
            game = FaultyPlay(script.load(path), **options)
            result = game.fired, game.play()
            if again:
                return result
            played[key] = result
        return played[key]

    return run


def _seeded(play, seed):
    path = SCENES[seed % len(SCENES)]
    return (*play(path, seed=seed, rates=RATES), play(path)[1])


def _assert_alike(outcome, calm):
    assert calm.replies["thread"] and not calm.parked
    assert outcome.events == calm.events
    assert outcome.game == calm.game
    # Only a reply that has been parked may be overtaken.
    arranged = sorted if outcome.warned or outcome.told else list
    assert {key: arranged(texts) for key, texts in outcome.replies.items()} == {
        key: arranged(texts) for key, texts in calm.replies.items()
    }
    assert outcome.overheard == []


@pytest.mark.parametrize("seed", range(FIRST, FIRST + RUNS))
def test_faults_change_no_die_no_state_and_no_reply(play, seed):
    _, outcome, calm = _seeded(play, seed)
    _assert_alike(outcome, calm)
    assert not outcome.parked


def test_threads_that_never_answer_cost_a_game_no_time(play):
    fired, outcome = play(CONFLICT, rates={"thread never answers": 1})
    _assert_alike(outcome, play(CONFLICT)[1])
    assert fired["thread never answers"] and outcome.waited == 0


def test_every_kind_of_fault_fires(play):
    fired = sum((_seeded(play, seed)[0] for seed in range(QUICK)), Counter())
    assert set(fired) == set(RATES)


@pytest.mark.parametrize("seed", range(FIRST, FIRST + max(len(CLOSINGS), RUNS // 4)))
def test_a_reply_for_a_locked_merged_or_deleted_thread_is_parked_and_the_mc_is_told_once(play, seed):
    closing = CLOSINGS[seed % len(CLOSINGS)]
    fired, outcome = play(CONFLICT, seed=seed, rates=RATES, closing=closing)
    assert fired[closing] == 1
    _assert_alike(outcome, play(CONFLICT)[1])
    (ref,) = outcome.parked
    readers = [reader for reader, notice in outcome.told if ref in notice]
    assert len(readers) + outcome.warned.count(ref) == 1 and set(readers) <= set(outcome.game.mcs)


def test_the_simulation_catches_a_sender_that_does_not_look(play, monkeypatch):
    # Polling can confirm a reply too, but a held one changes no list of threads.
    rates = {"reply held": 1, "timeout after a post": 0.5}
    calm = play(CONFLICT)[1]
    _assert_alike(play(CONFLICT, rates=rates)[1], calm)
    monkeypatch.setattr(Poster, "_look_for", lambda self, reply: None)
    blind = play(CONFLICT, again=True, rates=rates)[1]
    assert len(blind.replies["thread"]) > len(calm.replies["thread"])


def test_the_simulation_catches_a_sender_that_does_not_check_who_reads(play, monkeypatch):
    destination, first = Poster._destination, {}

    def trusting(self, address):
        first[address] = first.get(address) or destination(self, address)
        return first[address]

    monkeypatch.setattr(Poster, "_destination", trusting)
    assert play(CONFLICT, again=True, rates={"third person": 0.5})[1].overheard
