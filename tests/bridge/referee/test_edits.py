"""Edits and deletions: no second try at the dice."""

import random

import pytest

from forum_bridge.bridge.referee.editing import matching
from forum_bridge.bridge.tags import Written
from tests.bridge.board import STATS, playing, tags
from tests.table import offered

A, B, C, BAD = "roll 1d6", "roll 2d6", "roll 3d6", "roll 400d6"  # each is known by its number of dice


@pytest.fixture(params=[True, False], ids=["webhooks", "polling"])
def board(request):
    return playing(webhooks=request.param)


@pytest.mark.parametrize(
    ("versions", "rolls"),
    [
        pytest.param([[A], [B]], [1], id="a changed tag stands in"),
        pytest.param([[A], [A, B]], [1, 2], id="the surplus runs"),
        pytest.param([[A], [A, A]], [1, 1], id="a second copy is surplus"),
        pytest.param([[A, B], [B, A]], [1, 2], id="order is nothing"),
        pytest.param([[A], [B], [C], [B]], [1], id="repeated edits"),
        pytest.param([[A], [], [B]], [1], id="removed, then replaced"),
        pytest.param([[A], [], [A]], [1], id="removed, then restored"),
        pytest.param([[A], [B], [B, C]], [1, 3], id="a stand-in keeps its place"),
        pytest.param([[A], [A, B], [C]], [1, 2], id="every tag that ever ran is remembered"),
        pytest.param([[BAD], [B]], [2], id="a repair runs"),
        pytest.param([[BAD], ["roll 500d6"], [B], [C]], [2], id="a repair runs once"),
        pytest.param([[A, BAD], [B]], [1], id="standing in comes before repairing"),
        pytest.param([[A, BAD], [A, B]], [1, 2], id="a repair beside what ran"),
        pytest.param([[A], [BAD, B]], [1], id="nonsense frees no place"),
        pytest.param([[A], [BAD], [BAD, B]], [1], id="nor does nonsense that came first"),
        pytest.param([[A], ["go aggro vs Dremer", B]], [1], id="nor what the rules refuse"),
        pytest.param([[A], ["status", B]], [1], id="nor a look at the game"),
        pytest.param([["seize vs Dremmer"], ["seize vs Dremmer +1", C]], [2, 3], id="an unfinished move is replaced"),
        pytest.param([[A, BAD], ["roll 1d6+1", "roll 4d6"]], [1, 4], id="the likest tag stands in"),
        pytest.param([[], [A]], [1], id="a forgotten tag"),
    ],
)
def test_only_repairs_and_the_surplus_run(board, versions, rolls):
    first, *later = versions
    drawn = board.say("ana", f"Story. {tags(*first)}").rolls
    for commands in later:
        drawn += board.edit(f"Story. {tags(*commands)}").rolls
    assert drawn == rolls


def test_changing_the_story_or_a_tags_looks_is_silent(board):
    board.post("ana", A, BAD)
    assert board.edit(f"More story. [MOVE][b]Roll[/b]  1d6.[/MOVE] {tags(BAD)}").nothing


VALID = [A, B, C, "roll 1d6+1", "act under fire", "read a sitch"]
INVALID = [BAD, "dance the tango", "go aggro vs Dremer", "approve"]


@pytest.mark.parametrize("seed", range(25))
def test_no_edits_run_more_commands_than_the_post_ever_held(seed):
    board, chance = playing(), random.Random(seed)
    board.say("ana", "Story.")
    held, most, rolled = [], 0, 0
    for _ in range(12):
        held = [command for command in held if chance.random() < 0.6]
        held += chance.choices(VALID + INVALID, k=chance.randrange(3))
        chance.shuffle(held)
        most = max(most, sum(command in VALID for command in held))
        rolled += len(board.edit(f"Story. {tags(*held)}", gap=1200).rolls)
        assert rolled == most


def test_the_mc_is_told_of_every_change_with_a_line_that_works(board):
    board.post("ana", "act under fire", dice=(4, 4))
    post = board.last
    heard = board.edit(tags("read a sitch"))
    assert "#1, “act under fire”" in heard.to("mc") and "Not run" in heard.to("ana") and not heard.public
    assert offered(heard.to("mc")) == ["redo 1: read a sitch", "undo 1"]
    assert board.edit(f"More story. {tags('read a sitch')}").nothing
    assert offered(board.edit(tags("dance the tango")).to("mc")) == ["undo 1"]
    assert "is back" in board.edit(tags("act under fire")).to("mc")
    assert "4 + 4" in board.pm("mc", heard.line_for("mc")).public
    assert offered(board.edit(None, post).to("mc")) == ["undo 1"]


def test_a_changed_sheet_does_not_hold_back_a_move_that_is_added(board):
    board.post("cy", f"join as Marie: {STATS}")
    assert board.edit(tags(f"join as Marie: {STATS}, knife 2-harm", "act under fire")).rolls == [2]


def test_a_memory_from_the_first_release_holds():
    stored = '{"ran": ["roll 1d6", "roll 2d6"], "gone": ["roll 1d6", "roll 2d6"], "stand_ins": ["roll 1d8"]}'
    memory, held = matching.Memory.load(stored), [Written("roll 1d8", True)]
    assert matching.after_edit(memory, held, lambda *_: matching.Fit.RUNS) == ([], [])
    held += [Written("roll 2d8", True), Written("help Bish", True)]
    new, changes = matching.after_edit(memory, held, lambda *_: matching.Fit.RUNS)
    assert (new, changes) == (held[2:], [matching.Change(matching.Ran("roll 2d6", 0), held[1])])
    memory.note_run("help Bish", 7)
    assert matching.Memory.load(memory.dump()).entries == [0, 0, 7]


def test_a_deleted_post_stands_and_runs_nothing_when_restored(board):
    board.post("ana", A)
    place, post_id = board.last
    post = next(each for each in board.forum.posts(place) if each.id == post_id)
    assert A in board.edit(None).to("mc")
    assert board.wait(600).nothing
    board.forum._posts[place].by_id[post_id] = post
    heard = board.wait(600)
    assert "is back" in heard.to("mc") and not heard.rolls
    assert not board.edit(tags(B), gap=600).rolls


def test_deleting_story_tells_no_one(board):
    board.say("ana", "Just story.")
    assert board.edit(None).nothing


def test_polling_finds_an_edit_behind_newer_posts():
    board = playing(webhooks=False)
    board.post("ana", BAD)
    post = board.last
    for _ in range(5):
        board.say("ben", "Story.", gap=3600)
    assert board.edit(tags(B), post, gap=1800).rolls == [2]


def test_a_webhook_brings_an_edit_from_before_the_window():
    board = playing()
    board.post("ana", A)
    post = board.last
    board.say("ben", "Story.", gap=10 * 86400)
    assert A in board.edit(tags(B), post).to("mc")


def test_edits_to_private_messages_are_ignored(board):
    board.pm("mc", "npc Rolf: 2-harm")
    assert board.edit("npc Rolf: 5-harm").nothing
    assert board.edit(None).nothing
    board.pm("mc", "status")
    assert board.game().npcs["Rolf"].weapon.harm == 2


def seize(board):
    board.post("ana", "seize by force vs Dremmer", dice=(3, 3))
    assert board.game().questions


def test_a_pick_line_counts_only_if_it_answers_its_authors_question(board):
    seize(board)
    assert board.say("ana", "Pick up the gun, she thinks.").nothing
    assert board.say("ben", "pick control, little harm").nothing
    assert board.say("ana", "She moves.\npick control, little harm").public
    assert not board.game().questions


def test_editing_an_old_pick_line_answers_no_later_question(board):
    seize(board)
    board.say("ana", "pick control, little harm")
    old = board.last
    seize(board)
    heard = board.edit("pick terrible harm, little harm", old)
    assert board.game().questions and "pick control" in heard.to("mc")


def test_a_pick_line_that_answered_nothing_runs_only_once_it_is_tagged(board):
    board.say("ana", "pick control, little harm")
    early = board.last
    seize(board)
    assert board.edit("Story.\npick control, little harm", early).nothing
    assert board.edit(tags("pick control, little harm"), early).public


@pytest.mark.parametrize("text", ["pick control, little harm", tags("pick control, little harm")])
def test_a_pick_that_did_not_run_does_not_run_when_its_post_is_restored(board, text):
    board.say("ana", text)
    post = board.forum.post_at(*board.last)
    board.edit(None)
    seize(board)
    board.forum._posts[board.thread].by_id[post.id] = post
    assert board.wait(1800).nothing and board.game().questions


def test_a_tag_trapped_by_an_unclosed_quote_is_reported_once_and_runs_when_freed(board):
    heard = board.say("ana", f"[quote]Words.\n{tags(A)}")
    assert "quote" in heard.to("ana") and not heard.rolls and not heard.public
    assert board.edit(f"[quote]Other words.\n{tags(A)}").nothing
    assert board.edit(f"[quote]Words.[/quote]\n{tags(A)}").rolls == [1]


def test_a_trapped_start_game_is_reported(board):
    board.new_thread("cy", f"[quote]Words.\n{tags('start game Dust')}")
    assert "quote" in board.wait().to("cy")


def test_a_trapped_private_command_is_to_be_sent_again(board):
    assert "again" in board.pm("mc", f"[quote]Words.\n{tags('queue')}").to("mc")
