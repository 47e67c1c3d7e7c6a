"""How many calls may be under way."""

from forum_bridge.bridge.calls import MOST_OPEN, SLOW_SECONDS, Calls
from forum_bridge.scenes.stage import Clock


def fill(calls, spare):
    """How many more can start. None of them ever ends."""
    return len(list(iter(lambda: calls.start("a place", list, spare), None)))


def hanging():
    clock = Clock()
    return clock, Calls(4, run=lambda call: None, timer=clock)


def test_spare_calls_leave_half_of_the_turns():
    _, calls = hanging()
    assert (fill(calls, spare=True), fill(calls, spare=False)) == (2, 2)


def test_a_slow_call_gives_up_its_turn_but_only_so_many_stay_open():
    clock, calls = hanging()
    started = []
    for _ in range(MOST_OPEN + 1):
        started.append(fill(calls, spare=False))
        clock.now += SLOW_SECONDS
    assert started == [4] * MOST_OPEN + [0]


def test_spare_calls_that_hang_never_use_up_what_games_need():
    clock, calls = hanging()
    while fill(calls, spare=True):
        clock.now += SLOW_SECONDS
    assert fill(calls, spare=False) == 4
