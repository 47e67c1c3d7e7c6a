"""Someone who starts a conversation may have left the referee's, which XenForo does not show."""

from tests.bridge.board import playing


def attack(board):
    return board.post("ana", "seize by force vs Bish")


def test_secrets_move_on_from_a_conversation_once_its_reader_starts_another():
    board = playing()
    left = attack(board).place_of("ben")
    board.open("ben", "status")
    board.pm("mc", "reject 1")
    heard = attack(board)
    assert "Keeler is fighting Bish" in heard.to("ben")
    assert heard.place_of("ben") != left
    assert len(board.own("ana")) == 1


def test_more_messages_in_either_conversation_start_no_third():
    board = playing()
    attack(board)
    theirs, _ = board.open("ben", "status")
    for entry in (1, 2):
        board.pm("mc", f"reject {entry}")
        attack(board)
        board.say("ben", "status", theirs)
        board.pm("ben", "status")
    assert len(board.own("ben")) == 2


def test_an_answer_in_the_old_conversation_still_counts():
    board = playing()
    old = attack(board).place_of("ben")
    board.open("ben", "status")
    assert board.say("ben", "pick control, little harm, terrible harm", old).rolls == [2]
