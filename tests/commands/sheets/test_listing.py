from functools import cache

import pytest

from forum_bridge.bridge import Rulebooks
from forum_bridge.commands import Vocabulary, read, write
from tests.commands import cases
from tests.table import Seats


@cache
def vocabulary(by_mc):
    seats = Seats()
    seats.post("ana", "add rope")
    seats.mc('npc "Unit 7": 2-harm')
    game = seats.game
    return Vocabulary(Rulebooks().common, game, game.mcs[0] if by_mc else game.sheets["Keeler"].account)


@pytest.mark.parametrize(("typed", "meant"), cases.cases("sheet-items.txt"))
def test_a_typed_line_means_its_plain_form_and_that_reads_back(typed, meant):
    meant = meant.removeprefix("means: ")
    words = vocabulary(by_mc=meant.startswith("npc"))
    assert write(read(typed, words)) == meant
    assert write(read(meant, words)) == meant
