"""Where each result stands in the book."""

import pytest

from forum_bridge.archive.formats import book, chart
from forum_bridge.bridge import archive_now
from forum_bridge.bridge.dependencies import Rulebooks
from tests.bridge.board import STATS, playing, tags


@pytest.fixture
def board():
    return playing()


def sections(board):
    return book.sections(archive_now.snapshot(board.forum, board.store, board.thread.id, "move"))


def layout(board):
    """After the three posts that set the game up: each post's author or else the note, and the entries under it."""
    return [
        (each.post.author if each.post else each.note, [number for told in each.outcomes for number in told.entries])
        for each in sections(board)[3:]
    ]


def test_one_message_finishes_two_moves_and_each_result_goes_to_its_own_post(board):
    board.post("ana", "seize vs Rook, pick 1, 2, 3", dice=(6, 6))
    board.post("ben", "seize vs Rook, pick 1, 2, 3", dice=(6, 6))
    board.say("cy", "Are there seats left?")
    board.pm("mc", "npc Rook: 2-harm, 1-armor")
    assert layout(board) == [("ana", [1, 1]), ("ben", [2, 2]), ("cy", []), (book.FROM_OUTSIDE, [])]
    assert (sections(board)[-1].results_under, sections(board)[3].late) == ([4, 5], {1})
    assert not any("I have asked the MC" in told.text for each in sections(board) for told in each.outcomes)
    assert all("Rook suffers" in each.outcomes[-1].text for each in sections(board)[3:5])


def test_a_post_that_picks_points_back_to_the_move(board):
    board.post("ana", "seize vs Dremmer", dice=(6, 6))
    board.post("ana", "pick 1, 2, 3")
    assert layout(board) == [("ana", [1, 1]), ("ana", [])]
    assert sections(board)[-1].results_under == [4]


def test_a_yes_in_the_thread_points_back_to_the_move_and_is_not_called_private(board):
    board.post("ana", "act under fire the moment the lights go out")
    board.post("ana", "yes")
    assert layout(board) == [("ana", [1]), ("ana", [])]
    assert sections(board)[-1].results_under == [4]


def test_a_post_in_the_same_second_as_a_move_is_not_taken_for_its_yes(board):
    board.write("ana", tags("act under fire"))
    board.forum.post(board.account("cy"), board.thread, "Are there seats left?")
    board.wait()
    move, other = sections(board)[3:]
    assert move.time == other.time and move.outcomes
    assert (move.late, other.results_under) == (set(), [])


def test_changes_and_their_undoing_stand_where_they_happened(board):
    board.post("ana", "mark xp +5")
    board.pm("ana", "improve: a new move")
    board.pm("ana", "undo")
    told = [outcome.text for each in sections(board)[3:] for outcome in each.outcomes]
    assert "marks xp" in told[0] and "improves: a new move" in told[1] and "takes back" in told[2]


def test_a_pick_in_another_thread_of_the_game_comes_home(board):
    other = board.new_thread()
    assert not board.pm("mc", f"add thread {board.url(other)}").refused
    board.post("ana", "seize vs Dremmer", dice=(6, 6))
    board.post("ana", "pick 1, 2, 3", place=other)
    board.post("ben", "roll 2d6", place=other)
    assert layout(board) == [("ana", [1, 1])]


def test_a_result_with_no_post_is_not_put_under_someone_elses(board):
    board.post("ben", "fly to the moon")
    board.post("ana", "seize vs Dremmer", dice=(6, 6))
    board.edit(None)
    board.say("cy", "Hello.")
    board.pm("ana", "pick 1, 2, 3")
    board.pm("mc", "harm Bish 2")
    assert layout(board) == [("ben", []), (book.POST_GONE, [1, 1]), ("cy", []), (book.FROM_OUTSIDE, [2])]


def test_story_is_whatever_is_not_a_command(board):
    board.say("ana", f"She runs. {tags('seize vs Dremmer')}", dice=(6, 6))
    board.say("ana", "pick 1, 2, 3")
    board.say("ben", "Pick a card, he says.")
    assert [each.is_story for each in sections(board)] == [False, False, False, True, False, True]


def test_a_game_without_harm_has_none_in_its_book(board):
    rulebooks = Rulebooks([("house.toml", "[game]\nharm = false")])
    game = archive_now.snapshot(board.forum, board.store, board.thread.id, "move", rulebooks=rulebooks).game
    assert game.harm == []
    assert {book.harm(character, game.harm_up) for character in game.cast} == {""}


def test_a_book_counts_harm_as_its_table_does(board):
    board.pm("mc", "set harm up")
    board.pm("mc", "harm Keeler 2 after armor")
    game = archive_now.snapshot(board.forum, board.store, board.thread.id, "move").game
    assert book.harm(game.cast[0], game.harm_up) == "Harm 2 of 6" and game.cast[0].harm_left == 4
    assert "Keeler: 0 at first, 2 at worst, 2 of 6 now" in chart.svg(game.harm, game.harm_up)


def test_all_three_dice_of_each_side_are_in_the_record(board):
    board.post("ana", "seize by force vs Bish with advantage")
    board.pm("ben", "contest with disadvantage, pick 1, 2, 3")
    board.pm("ana", "pick 1, 2, 3")
    board.pm("mc", "approve")
    game = archive_now.snapshot(board.forum, board.store, board.thread.id, "move").game
    assert [(roll.place, len(roll.dice)) for roll in game.seeds[0].rolls] == [(0, 3), (3, 3)]


def test_sessions_are_the_chapters_even_where_one_was_only_ended(board):
    for by, command in (
        ("mc", "start session"),
        ("mc", "start session"),
        ("mc", "undo last"),
        ("mc", "end session"),
        ("ana", "act under fire"),
        ("mc", "reject 3"),
        ("mc", "end session"),
        ("mc", "start session"),
    ):
        assert not board.post(by, command).refused
    archive = archive_now.snapshot(board.forum, board.store, board.thread.id, "move")
    assert [each.title for each in book.chapters(archive)][1:] == ["Session 1", "Session 2", "Session 3"]


def test_the_cast_has_whole_sheets_and_a_renamed_pc_one_line_of_harm(board):
    board.post("ana", "sheet: add rope, xp 2, Look: tall", "seize vs Dremmer, pick 1, 3, 4", dice=(6, 6))
    board.post("ana", "rename Snow")
    game = archive_now.snapshot(board.forum, board.store, board.thread.id, "move").game
    assert {mark.character for mark in game.harm} == {"Snow", "Bish"}
    assert game.cast[0].name == "Snow" and game.cast[0].sheet.endswith("rope · xp 2 · Look: tall")
    assert any("Keeler suffers" in each.text for each in game.outcomes)


def test_a_conflict_of_three_keeps_its_dice_until_the_reveal(board):
    def rolls(archive):
        return [(roll.place, len(roll.dice)) for roll in archive.game.seeds[0].rolls]

    def snapshot():
        return archive_now.snapshot(board.forum, board.store, board.thread.id, "move")

    board.post("cy", f"join as Marie: {STATS}")
    board.post("ana", "seize the case by force vs Bish")
    board.post("cy", "seize by force vs Keeler")
    for player in ("ana", "ben", "cy"):
        board.pm(player, "pick little harm, frighten, control")
    assert rolls(snapshot()) == []
    board.pm("mc", "approve")
    assert rolls(snapshot()) == [(0, 2), (6, 2), (2, 2)]
    assert "from Marie" in " ".join(outcome.text for outcome in snapshot().game.outcomes)


def test_a_prompt_stays_until_its_own_move_goes_on(board):
    board.post("ana", "seize vs Rook, pick 1, 2, 3", dice=(6, 6))
    board.post("ben", "seize vs Wisher, pick 1, 2, 3", dice=(6, 6))
    board.pm("mc", "npc Rook: 2-harm, 1-armor")
    assert ["I have asked the MC" in each.outcomes[0].text for each in sections(board)[3:5]] == [False, True]
