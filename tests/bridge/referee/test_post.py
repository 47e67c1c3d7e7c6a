"""The limits on a post, and posts that can't be handled at once."""

import pytest

from forum_bridge.bridge import Bridge
from forum_bridge.bridge.referee import running
from forum_bridge.forums import TryLater
from tests.bridge.board import Board, playing, tags


@pytest.fixture
def board():
    return playing()


def test_a_post_holds_twenty_commands(board):
    assert len(board.post("ana", *["roll 1d6"] * 20).rolls) == 20
    heard = board.post("ana", *["roll 1d6"] * 21)
    assert "20" in heard.to("ana") and not heard.rolls
    assert board.edit(tags("roll 1d6")).rolls == [1]


def test_a_message_holds_fifty_commands(board):
    assert "50" in board.pm("ana", "mark xp\n" * 51).to("ana")
    board.pm("ana", "mark xp\n" * 50)
    assert board.game().sheets["Keeler"].counters == {"xp": 50}


def test_a_post_is_at_most_a_megabyte_of_bytes(board):
    heard = board.say("ana", "é" * 500_000 + tags("roll 1d6"))
    assert "1 MB" in heard.to("ana") and not heard.rolls
    assert board.say("ana", "e" * 500_000 + tags("roll 1d6")).rolls == [1]


def test_a_huge_post_with_no_tag_is_only_story(board):
    assert board.say("ana", "e" * 1_000_001).nothing
    assert board.open("ana", "e" * 1_000_001, others=["ben"])[1].nothing


def test_a_player_has_sixty_commands_a_minute_by_the_forums_clock(board):
    board.clock.now += 60
    for _ in range(4):
        board.write("ana", tags(*["roll 1d6"] * 20))
    board.write("ben", tags("roll 2d6"))
    board.clock.now += 60
    board.write("ana", tags("roll 3d6"))
    heard = board.wait(3600)
    assert heard.rolls == [1] * 60 + [2, 3] and "60" in heard.to("ana")


@pytest.mark.parametrize("how", ["posts", "edits"])
def test_after_twenty_refusals_in_an_hour_the_rest_come_in_one_later_message(board, how):
    told = [board.post("ana", "rol 1d6").to("ana")]
    for number in range(2, 26):
        text = tags(f"rol {number}d6")
        told.append((board.say("ana", text) if how == "posts" else board.edit(text, gap=10)).to("ana"))
    assert all("Not run" in text for text in told[:20]) and "20" in told[20] and not any(told[21:])
    assert board.post("ana", "roll 1d6").rolls == [1]
    board.bridge = Bridge(board.deps)
    (later,) = board.wait(3600).replies
    assert "ana" in later[1] and [f"rol {number}d6" in later[2] for number in range(20, 26)] == [False] + [True] * 5
    assert board.wait(3600).nothing and board.post("ana", "rol 1d6").refused


def test_an_mc_runs_at_most_twenty_games():
    board = Board()
    threads = [board.new_thread(text=tags(f"start game Game {number}")) for number in range(21)]
    assert "20" in board.wait().to("mc")
    assert [board.game(thread) is not None for thread in threads] == [True] * 20 + [False]


def test_a_post_waits_for_a_lookup_and_holds_up_only_its_author(board):
    board.watched.fail("find_account", TryLater("down"), times=2)
    assert board.post("mc", "roll 1d6", "add mc cy").nothing
    board.write("mc", tags("roll 3d6"))
    board.write("ana", tags("roll 2d6"))
    assert board.wait().rolls == [2]
    assert board.wait(20).rolls == [1, 3] and len(board.game().mcs) == 2


def test_a_command_that_crashes_sets_its_whole_post_aside(board, monkeypatch, caplog):
    decide, before = running.decide, board.game()

    def faulty(game, context, command):
        if "Rolf" in repr(command):
            raise ValueError(repr(command))
        return decide(game, context, command)

    monkeypatch.setattr(running, "decide", faulty)
    heard = board.post("ana", "roll 1d6", "seize by force vs Rolf")
    assert "Set aside" in heard.to("ana") and "Set aside" in heard.to("mc") and not heard.public
    assert board.game() == before and board.counts()["set_aside"] == 1
    assert "ValueError" in caplog.text and "Rolf" not in caplog.text
    assert "#1 " in board.post("ben", "roll 1d6").public


def test_a_lookup_that_crashes_blocks_no_other_post(board):
    board.watched.fail("find_account", KeyError("a fault in the adapter"), times=100)
    assert board.pm("mc", "add mc cy").nothing
    heard = board.post("ana", "roll 1d6")
    assert heard.rolls == [1] and "keeps failing" in heard.to("mc")


@pytest.mark.parametrize(("text", "answers"), [("By the pump house.", False), (tags("say the pump house"), True)])
def test_a_persons_next_post_closes_their_say_where(board, text, answers):
    board.post("ana", "cat vs Dremmer", dice=(6, 6))
    board.say("ben", "Story.")
    assert [question.kind for question in board.game().questions.values()] == ["say"]
    assert ("pump house" in board.say("ana", text).public) == answers
    assert not board.game().questions
