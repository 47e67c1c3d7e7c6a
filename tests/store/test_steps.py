"""Games from before the ledger get their steps from the log, and their entries can still be undone."""

import pytest

from tests.store.frozen import frozen_board


@pytest.mark.parametrize("name", ["mid-play-7b6310e", "forum-8fc6854"])
@pytest.mark.parametrize("newest_first", [True, False])
def test_with_every_old_entry_undone_nobody_is_harmed(name, newest_first, tmp_path):
    board = frozen_board(name, tmp_path)
    board.wait(60)
    numbers = range(1, board.game().last_entry + 1)
    for number in reversed(numbers) if newest_first else numbers:
        board.clock.now += 300
        heard = board.pm("mc", f"undo {number}")
        assert not heard.refused or "undone already" in heard.to("mc")
    game = board.game()
    assert all((sheet.harm_left, sheet.status) == (sheet.harm_max, "active") for sheet in game.sheets.values())
    assert not any(npc.harm_taken for npc in game.npcs.values())
    assert not (game.entries or game.questions or game.effects or game.offers)
    assert all(count > 0 for sheet in game.sheets.values() for count in sheet.counters.values())
