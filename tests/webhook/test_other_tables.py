from tests.bridge.board import playing
from tests.webhook.test_table import read, words


def test_another_tables_harm_conditions_and_pools_are_shown():
    board = playing()
    board.pm("mc", "set harm up\ncondition afraid: -2 on cool\npool team 2\nharm Keeler 2 after armor")
    board.post("ana", "mark afraid")
    page = read(board)
    assert "Keeler Harm 2 of 6 afraid" in words(page, "#glance") and "Team pool 2" in words(page, "#glance")
    assert "afraid (−2 on cool rolls)" in words(page, "#characters") and "left" not in words(page, "#characters")
