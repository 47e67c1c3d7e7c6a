"""With no forum, the machine's clock dates the posts."""

import pytest

from forum_bridge.scenes.stage import Clock
from forum_bridge.store import log
from tests.webhook.hosted.table import Host

DAY = 86400


@pytest.mark.parametrize("wrong_by", [DAY, 3600, -DAY])
@pytest.mark.parametrize("from_the_start", [False, True])
def test_a_wrong_clock_heals(wrong_by, from_the_start):
    clock = Clock()
    right = clock.now
    clock.now += wrong_by if from_the_start else 0
    host = Host(clock=clock)
    host.forum.clock = clock
    ana = host.start().invite("ana", "Keeler")
    clock.now = right + 60 + wrong_by
    ana.send("roll 1d6")
    clock.now = right + 60
    for entry in (2, 3, 4):
        clock.now += 120
        ana.send("roll 1d6")
        with host.store.read() as tx:
            # The limit of 60 commands a minute counts by these times.
            assert {row.origin.at for row in log.public_in_entries(tx, 1, entry, entry)} == {clock.now}
