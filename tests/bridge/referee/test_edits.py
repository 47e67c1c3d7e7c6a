"""Edits and deletions: no second try at the dice."""

import pytest

from tests.bridge.board import playing, tags

A, B, C, BAD = "roll 1d6", "roll 2d6", "roll 3d6", "rol 4d6"  # each is known by its number of dice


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
        pytest.param([[BAD], ["rol 5d6"], [B], [C]], [2], id="a repair runs once"),
        pytest.param([[A, BAD], [B]], [1, 2], id="repairing comes before standing in"),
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


def test_the_mc_is_told_once_what_a_changed_tag_said(board):
    board.post("ana", A)
    heard = board.edit(tags(B))
    assert A in heard.to("mc") and "Not run" in heard.to("ana") and not heard.public
    assert not board.edit(tags(C)).to("mc")


def test_a_deleted_post_stands_and_runs_nothing_when_restored(board):
    board.post("ana", A)
    place, post_id = board.last
    post = next(each for each in board.forum.posts(place) if each.id == post_id)
    assert A in board.edit(None).to("mc")
    assert board.wait(600).nothing
    board.forum._posts[place].by_id[post_id] = post
    assert board.wait(600).nothing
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
