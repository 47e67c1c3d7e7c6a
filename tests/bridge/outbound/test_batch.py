"""Where replies go: conversations, acknowledgements, mentions, long replies and reminders."""

from dataclasses import replace

import pytest

from forum_bridge.forums import MaybeSent
from forum_bridge.forums.misago.dialect import MISAGO
from forum_bridge.forums.xenforo.dialect import XENFORO
from forum_bridge.replies.service import reference
from tests.bridge.board import playing, tags

HOUR = 3600


@pytest.fixture
def board():
    return playing()


def test_a_post_gets_one_reply_that_links_to_it(board):
    ((place, _, text),) = board.post("ana", "roll 1d6", "roll 2d6", "mark xp").replies
    assert place == board.thread and f"/posts/{board.last[1]}/" in text


def test_there_is_one_conversation_for_each_person_and_game(board):
    dust = board.start("Dust Town")
    for thread in (board.thread, dust) * 2:
        board.post("ana", "rol 1d6", place=thread)
    assert [len(board.forum.posts(place)) for place in board.own("ana") + board.own("ana", "Dust Town")] == [2, 2]


def test_a_secret_never_goes_to_a_conversation_that_someone_else_started(board):
    board.post("ana", "seize by force vs Bish", dice=(5, 4))
    place, heard = board.open("mc", "queue")
    assert heard.at(place) and "Keeler" not in heard.at(place) and "Keeler" in heard.at(board.own("mc")[-1])


def test_a_conversation_that_a_third_person_joined_is_left(board):
    board.post("ana", "seize by force vs Bish", dice=(5, 4))
    (old,) = board.own("mc")
    board.forum.invite(old, board.account("ben"))
    heard = board.say("mc", tags("queue"), old)
    assert "Keeler" not in heard.to("ben") and "Keeler" in heard.at(board.own("mc")[1])


def test_joining_after_a_secret_was_queued_shows_nothing(board):
    board.write("mc", "queue", board.own("mc")[0])
    board.bridge.work()
    board.forum.invite(board.own("mc")[0], board.account("ben"))
    heard = board.wait()
    assert heard.to("mc") and not heard.to("ben")


def test_a_writer_who_has_left_is_not_alone_with_the_referee(board):
    place = board.forum.start_conversation(board.account("mc"), "Hi", tags("npc Rolf: 7-harm"), [board.account("ben")])
    conversation = board.forum.conversation(place.id)
    board.forum._conversations[place.id] = replace(
        conversation, members=conversation.members - {board.account("mc").id}
    )
    heard = board.wait()
    assert "7-harm" in heard.to("mc") and "7-harm" not in heard.to("ben")


def test_in_a_group_only_tags_count_and_refusals_go_elsewhere(board):
    place, heard = board.open("ana", "status", others=["ben"])
    assert heard.nothing
    assert "Keeler" in board.post("ana", "status", place=place).at(place)
    heard = board.post("ana", "stauts", place=place)
    assert heard.to("ana") and not heard.to("ben")


@pytest.mark.parametrize("own", [True, False])
@pytest.mark.parametrize(
    "text", ["status", "help", "queue", "npc Rolf: 2-harm", "set approval all", "harm Bish 2", "add mc cy", "approve"]
)
def test_every_private_command_is_answered_once_where_it_was_sent(board, text, own):
    heard = board.pm("mc", text) if own else board.open("mc", text)[1]
    assert [place for place, _, _ in heard.replies].count(board.last[0]) == 1


def test_talk_gets_one_hint_and_quoted_commands_are_skipped(board):
    heard = board.pm("mc", "[quote]harm Bish 2[/quote]\nGood evening.\nNice weather.")
    assert len(heard.replies) == 1 and heard.line_for("mc") == "help"
    assert "Good evening" in board.pm("mc", "Good evening.\nstatus").to("mc")


@pytest.mark.parametrize("dialect", [XENFORO, MISAGO])
def test_whoever_is_waited_on_gets_a_private_line(dialect):
    board = playing(dialect=dialect)
    assert not board.post("ana", "seize by force vs Dremmer", dice=(3, 3)).to("ana")
    heard = board.post("mc", "harm Bish 9")
    assert board.game().sheets["Bish"].status == "untenable"
    assert heard.public and heard.to("ben")


def test_a_long_reply_is_split_in_order_with_a_reference_for_each_part():
    board = playing(dialect=replace(XENFORO, limit=400))
    board.watched.fail("send", MaybeSent("timed out"), after=True)
    heard = board.post("ana", *["roll 2d6"] * 20).replies + board.wait(60).replies
    texts = [text for _, _, text in heard]
    references = [reference.find(text) for text in texts]
    assert len(texts) > 2 and all(len(text) <= 400 for text in texts)
    assert all(len(each) == 1 for each in references) and len({each[0] for each in references}) == len(texts)
    whole = "\n".join(texts)
    starts = [whole.index(f"#{number} ") for number in range(1, 21)]
    assert starts == sorted(starts) and whole.count("#1 ") == 1


def test_reminders_go_once_to_the_player_and_then_once_to_the_mc(board):
    board.post("ana", "seize by force vs Dremmer", dice=(3, 3))
    assert board.wait(47 * HOUR).nothing
    heard = board.wait(HOUR)
    assert len(heard.replies) == 1 and heard.to("ana")
    assert board.wait(47 * HOUR).nothing
    heard = board.wait(HOUR)
    assert len(heard.replies) == 1 and heard.to("mc")
    assert board.wait(1000 * HOUR).nothing and board.game().questions


def test_an_answer_that_waited_through_an_outage_comes_before_its_reminder(board):
    board.post("ana", "seize by force vs Dremmer", dice=(3, 3))
    board.write("ana", tags("pick control, little harm"))
    assert [place for place, _, _ in board.wait(100 * HOUR).replies] == [board.thread]


def test_a_question_raised_late_does_not_come_with_its_reminder(board):
    board.write("ana", tags("seize by force vs Dremmer"))
    assert not board.wait(60 * HOUR).to("ana")
    assert board.wait(48 * HOUR).to("ana")


def awaiting_approval(board, by):
    board.write(by, tags("seize by force vs Dremmer, pick control, little harm, terrible harm, dismay"))


def test_approving_with_no_number_covers_only_what_the_mc_had_been_sent(board):
    board.pm("mc", "set approval all")
    awaiting_approval(board, "ana")
    board.wait()
    awaiting_approval(board, "ben")
    board.write("mc", "approve all", board.own("mc")[0])
    board.wait(5)
    assert list(board.game().entries) == [2]
    assert not board.pm("mc", "approve").refused and not board.game().entries


def test_a_result_that_may_never_have_reached_the_mc_is_not_approved_unseen(board):
    board.pm("mc", "set approval all")
    awaiting_approval(board, "ana")
    board.watched.fail("send", MaybeSent("timed out"), times=2)
    assert not board.wait().replies
    board.post("mc", "approve", gap=2)
    assert list(board.game().entries) == [1]


def test_the_admin_can_set_the_longest_reply():
    def lengths(**config):
        board = playing(**config)
        return [len(text) for *_, text in board.post("ana", *["roll 20d100"] * 15).replies]

    (whole,), parts = lengths(), lengths(longest_reply=1000)
    assert max(parts) <= 1000 < whole <= sum(parts)


def test_a_view_that_one_post_asks_for_many_times_is_shown_once():
    board = playing()
    once = board.post("ana", "sheet").public
    assert board.post("ana", *["sheet"] * 20).public == once


def test_a_post_draws_at_most_three_replies_and_loses_views_before_results():
    board = playing(longest_reply=1000)
    topics = ["moves", "sheet", "status", "help", "help join", "help mc", "help seize by force", "help single combat"]
    heard = board.post("ana", *topics, "help lay down fire", "help keep an eye out", "roll 1d6")
    assert len(heard.replies) == 3 and all(len(text) <= 1000 for _, _, text in heard.replies)
    assert "roll 1d6" in heard.public and "The rest is left out" in heard.public


def test_refusals_draw_at_most_three_replies_too_and_are_counted():
    board = playing(longest_reply=1000)
    heard = board.post("ana", *(f"dance the tango {n} " + "[*" * 90 for n in range(19)), "roll 1d6")
    assert heard.rolls == [1] and sum("ana" in names for _, names, _ in heard.replies) == 3
    assert "Not run" in heard.to("ana") and "19 of its commands did not run" in heard.to("ana")
