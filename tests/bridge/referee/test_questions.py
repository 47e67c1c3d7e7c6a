"""A "yes" answers only the question that its writer was shown last, whatever has happened to posts or the game."""

import random
import re

import pytest

from tests.bridge.board import playing, tags
from tests.table import offered

AGGRO, READ, ACT = (f"{move} the moment he draws" for move in ("go aggro on Dremmer", "read a sitch", "act under fire"))


@pytest.fixture
def board():
    return playing()


def test_a_tag_that_is_edited_and_still_unclear_can_be_confirmed(board):
    board.post("ana", AGGRO)
    assert offered(board.edit(tags(READ)).to("ana")) == ["read a sitch"]
    assert "read a sitch" in board.pm("ana", "yes").public


def test_a_question_about_an_edit_comes_before_one_about_a_newer_post(board):
    board.say("ana", "Story.")
    older = board.last
    board.post("ana", AGGRO)
    assert offered(board.edit(tags(READ), older).to("ana")) == ["read a sitch"]
    assert "read a sitch" in board.pm("ana", "yes").public


def test_a_reminder_makes_its_question_the_one_to_answer(board):
    board.post("ana", AGGRO)
    board.pm("ana", "mark xp maybe")
    assert offered(board.wait(49 * 3600).to("ana")) == ["go aggro vs Dremmer"]
    assert "go aggro" in board.pm("ana", "yes").public


def test_a_reminder_that_is_not_sent_does_not_make_its_question_the_one_to_answer(board):
    board.post("ana", AGGRO)
    board.pm("ana", "mark xp maybe")
    board.pm("mc", "set remind off")
    assert board.wait(49 * 3600).nothing
    assert "marks xp" in board.pm("ana", "yes").public


def test_double_posts_that_the_forum_merges_answer_in_turn(board):
    board.post("ana", AGGRO, READ)
    assert "go aggro" in board.edit(tags(AGGRO, READ, "yes")).public
    assert "read a sitch" in board.edit(tags(AGGRO, READ, "yes", "yes")).public
    assert board.edit(f"More story. {tags(AGGRO, READ, 'yes', 'yes')}").nothing


@pytest.mark.parametrize(
    ("before", "after", "rolls"),
    [
        pytest.param([], [AGGRO, "yes"], [], id="with the command"),
        pytest.param([AGGRO, READ], [AGGRO, READ, "yes", "yes"], [2], id="twice"),
        pytest.param([AGGRO, READ], [READ, "yes"], [], id="in place of the tag that was asked about"),
    ],
)
def test_an_edit_does_not_answer_a_question_that_has_not_been_sent(board, before, after, rolls):
    board.say("ana", f"Story. {tags(*before)}")
    assert board.edit(tags(*after)).rolls == rolls


@pytest.mark.parametrize(("first", "second"), [("no", "yes"), ("yes", "ok")])
def test_an_answer_that_is_changed_does_not_answer_the_next_question(board, first, second):
    board.post("ana", AGGRO, READ)
    board.post("ana", first)
    heard = board.edit(tags(second))
    assert heard.refused and not heard.rolls
    assert "read a sitch" in board.pm("ana", "yes").public


def test_a_yes_that_is_added_beside_a_changed_tag_crashes_nothing(board):
    board.post("ana", "roll 1d6")
    assert not board.edit(tags("roll 2d6", "yes")).rolls and not board.counts()["set_aside"]


@pytest.mark.parametrize("how", ["restored", "let out of moderation"])
def test_an_old_yes_that_turns_up_does_not_answer_a_later_question(how):
    board = playing(webhooks=False)
    board.write("ana", tags("yes"))
    old = board.forum.post_at(*board.last)
    if how == "restored":
        assert board.wait().refused
    board.edit(None)
    board.post("ana", AGGRO)
    board.forum._posts[board.thread].by_id[old.id] = old
    assert not board.wait(1800).rolls
    assert board.pm("ana", "yes").rolls == [2]


@pytest.mark.parametrize(("by", "answer"), [("ana", "yes"), ("mc", "as Keeler, yes")])
def test_a_yes_in_an_edit_that_is_seen_late_does_not_answer_the_next_question(by, answer):
    board = playing(webhooks=False)
    board.post("ana", AGGRO, READ)
    board.pm(by, "queue" if by == "mc" else "status")
    board.forum.edit(board.thread, board.forum.posts(board.thread)[-1].id, tags(AGGRO, READ, "yes"))
    assert board.pm(by, answer, gap=1).rolls == [2]
    late = board.wait(1800)
    assert late.refused and not late.rolls and f"“{READ}” has lapsed" in late.to("ana")


def test_a_yes_in_the_thread_can_confirm_a_say(board):
    board.post("ana", "hunt prey vs Dremmer", dice=(6, 6))
    assert offered(board.pm("ana", "the pump house").to("ana")) == ["say #1 the pump house"]
    assert "the pump house" in board.post("ana", "yes").public


def test_when_a_post_is_deleted_its_writer_is_shown_the_question_that_is_left(board):
    board.post("ana", AGGRO)
    board.post("ana", READ)
    assert offered(board.edit(None).to("ana")) == ["go aggro vs Dremmer"]


def test_a_yes_in_a_thread_with_no_game_answers_nothing(board):
    board.post("ana", AGGRO)
    assert not board.post("ana", "yes", place=board.new_thread()).rolls
    assert board.pm("ana", "yes").rolls == [2]


def test_one_message_for_two_games_is_asked_about_for_each(board):
    board.start("Dust")
    _, heard = board.open("ana", tags("in Rust Valley: mark xp maybe", "in Dust: mark barter maybe"))
    assert offered(heard.to("ana")) == ["in Rust Valley: mark xp", "in Dust: mark barter +1"]


def test_a_plain_yes_answers_the_last_question_that_was_asked_in_its_conversation(board):
    dust = board.start("Dust")
    board.post("ana", READ)
    board.pm("ana", "in Dust: mark xp maybe")
    board.post("ana", ACT, place=dust)
    heard = board.pm("ana", "yes")
    assert "marks xp" in heard.at(dust) and not heard.rolls
    assert "read a sitch" in board.pm("ana", "yes").at(board.thread)


def test_a_tag_that_ran_in_two_goes_is_remembered_once(board):
    chain = "act under fire; go aggro on Dremer"
    assert board.post("ana", chain).rolls == [2]
    post = board.last
    assert board.pm("ana", "yes").rolls == [2]
    assert board.edit(f"More story. {tags(chain)}", post).nothing


def test_a_reading_that_stops_halfway_says_so(board):
    board.pm("ana", "mark barter +1")
    board.pm("ana", "mark xp\npay Bish 1 barter\nhe has earned it, I suppose")
    board.pm("mc", "as Keeler, mark barter -1")
    assert "The first part of that has run" in board.pm("ana", "yes").to("ana")
    assert board.game().sheets["Keeler"].counters["xp"] == 1


def test_a_reading_follows_a_character_who_is_renamed(board):
    board.post("ana", AGGRO.replace("Dremmer", "Bish"))
    board.pm("mc", "rename Bish to Rook")
    assert "go aggro on Rook" in board.pm("ana", "yes").public


def test_a_question_lapses_when_its_writer_is_handed_another_character(board):
    board.post("ana", ACT)
    assert "has lapsed" in board.pm("mc", "hand Keeler to cy\nhand Bish to ana").to("ana")
    assert not board.pm("ana", "yes").rolls


@pytest.mark.parametrize("how", ["post", "edit"])
def test_the_mc_cannot_confirm_a_question_that_is_newer_than_their_queue(board, how):
    board.post("ana", AGGRO)
    asked_about = board.last
    board.pm("mc", "queue")
    if how == "post":
        board.post("ana", READ)
    else:
        board.edit(tags(READ), asked_about)
    heard = board.pm("mc", "as Keeler, yes")
    assert offered(heard.to("mc")) == ["queue"] and not heard.rolls
    board.pm("mc", "queue")
    assert "read a sitch" in board.pm("mc", "as Keeler, yes").public


def test_the_mc_hears_of_a_reading_that_does_not_exist(board):
    board.post("ana", AGGRO)
    heard = board.pm("mc", "as Keeler, yes 3")
    assert "no reading 3" in heard.to("mc") and not heard.to("ana")


def test_the_writer_is_told_if_the_mcs_yes_is_refused(board):
    board.post("ana", AGGRO)
    board.pm("mc", "out Dremmer")
    heard = board.pm("mc", "as Keeler, yes")
    assert "Out of the fight" in heard.to("mc") and "is dropped" in heard.to("ana")


def test_the_writer_is_told_of_a_question_that_the_mcs_yes_makes_lapse(board):
    board.post("ana", AGGRO)
    board.pm("ana", "mark xp maybe")
    heard = board.pm("mc", "as Keeler, yes")
    assert "“mark xp maybe” has lapsed" in heard.to("ana") and "maybe" not in heard.to("mc")


@pytest.mark.parametrize("seed", range(6))
def test_whatever_happens_a_yes_runs_only_the_reading_that_was_shown_last_and_only_once(board, seed):
    chance, amounts = random.Random(seed), iter(range(1, 99))
    posts, shown, ran = {}, None, []

    def more():
        return [chance.choice(["yes", "yes", "no", f"mark barter +{next(amounts)} maybe"]) for _ in "ab"[seed % 2 :]]

    for _ in range(25):
        action = chance.choice(["post", "post", "message", "merge", "merge", "edit", "delete", "wait"])
        if action == "wait":
            heard = board.wait(49 * 3600)
        elif action == "message":
            heard = board.pm("ana", tags(*more()))
        elif action == "post" or not posts:
            heard = board.post("ana", *(commands := more()))
            posts[board.last] = commands
        elif action == "delete":
            heard = board.edit(None, posts.popitem()[0])
        else:
            post = chance.choice(list(posts)[-2:])
            posts[post] = posts[post][action == "edit" :] + more()
            heard = board.edit(f"Story. {tags(*posts[post])}", post)
        if amount := board.game().sheets["Keeler"].counters.get("barter", 0) - sum(ran):
            assert amount == shown and amount not in ran
            ran.append(amount)
        if questions := re.findall(r"for mark barter \+(\d+)", heard.to("ana")):
            shown = int(questions[-1])
    assert ran
