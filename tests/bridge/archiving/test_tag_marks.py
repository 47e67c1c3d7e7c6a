import io

import pytest

from forum_bridge.archive import files
from forum_bridge.archive.formats import book
from forum_bridge.bridge import archive_now
from tests.bridge.board import playing, tags


@pytest.fixture
def board():
    return playing()


def archived(board):
    return archive_now.snapshot(board.forum, board.store, board.thread.id, "move")


def marks(board):
    marked = (post for post in archived(board).posts if post.unplayed_tags or post.tag_changed)
    return [(post.tag_changed, [(tag.place, tag.text, tag.cause) for tag in post.unplayed_tags]) for post in marked]


def test_only_the_refused_tag_is_marked_and_not_a_quoted_copy(board):
    board.say("ana", f"[quote]{tags('fly away')}[/quote]{tags('roll 2d6', 'fly [b]away[/b]')}")
    assert marks(board) == [(False, [(2, "fly away", "refused")])]


def test_of_two_like_tags_the_second_was_refused(board):
    board.post("ana", "seize vs Dremmer", dice=(6, 6))
    board.post("ana", "pick 1, 2, 3", "pick 1, 2, 3")
    assert marks(board) == [(False, [(1, "pick 1, 2, 3", "refused")])]


@pytest.mark.parametrize(
    "text",
    [
        "[MOVE]Seize  vs “Dremmer”\npick 1, 2, 3.[/MOVE]",
        "[move=roll 2d6]She prays.[/move]",
        "[move]roll [i]2d6[/i][/move] [s][move]roll 1d6[/move][/s]",
        "[move]roll 2d6",
        "[move]roll 2d6[/move She prays.",
        "[move]roll 2d6[move] She prays.",
        "[move=roll [b]2d6[/b]]She prays.[/move]",
        "[move=seize by force]vs Dremmer[/move]",
    ],
)
def test_a_tag_that_ran_has_no_mark_when_the_story_round_it_is_edited(board, text):
    assert board.say("ana", text, dice=(6, 6)).rolls
    board.edit(f"At dawn. {text}")
    assert marks(board) == []


def test_a_refused_tag_is_not_taken_for_a_longer_one_that_ran(board):
    board.say("ana", f"{tags('roll 2d')} 5 {tags('roll 2d6')}")
    assert marks(board) == [(False, [(0, "roll 2d", "refused")])]


def test_a_yes_in_the_thread_and_the_tag_that_it_confirmed_have_no_mark(board):
    board.post("ana", "act under fire the moment the lights go out")
    assert board.post("ana", "yes").rolls
    assert marks(board) == []


def test_a_pasted_address_that_became_a_link_is_the_same_tag(board):
    text = tags(f"add thread [url={board.url(board.new_thread())}]The north road[/url]")
    assert not board.say("mc", text).refused
    board.edit(f"At dawn. {text}")
    assert marks(board) == []


def test_a_refused_tag_that_was_repaired_has_no_mark(board):
    board.post("ana", "fly away")
    assert board.edit(tags("roll 2d6")).rolls
    assert marks(board) == []


@pytest.mark.parametrize("seen", [True, False])
@pytest.mark.parametrize(
    ("text", "marked"),
    [(tags("roll 2d6-1"), [(0, "roll 2d6-1", "edited")]), ("She waits.", []), (f"[s]{tags('roll 2d6+1')}[/s]", [])],
)
def test_an_edit_after_the_roll_is_marked_even_if_the_referee_missed_it(board, seen, text, marked):
    board.post("ana", "roll 2d6+1")
    board.edit(text) if seen else board.forum.edit(*board.last, text)
    assert marks(board) == [(True, marked)]


def test_the_tags_of_a_post_that_was_refused_whole_did_not_run(board):
    assert board.post("ana", *["roll 2d6"] * 21).refused
    assert marks(board) == [(False, [(place, "roll 2d6", "not run") for place in range(21)])]


def test_a_refused_line_that_has_no_tag_gets_a_note(board):
    board.post("ana", "seize vs Bish")
    assert board.say("ana", "She thinks.\npick 1, 2").refused
    assert [each.note for each in book.sections(archived(board))[-2:]] == ["", book.LINE_REFUSED]


def test_a_post_that_still_waits_has_no_mark(board):
    board.write("ana", tags("roll 2d6"))
    assert marks(board) == []


@pytest.mark.parametrize("format", ["html", "md", "json"])
def test_a_mark_gives_away_neither_the_refusal_nor_words_that_were_taken_down(board, format):
    board.post("mc", "npc Lurker: 77-harm, 66-armor", "whispered nonsense")
    board.edit("Nothing stirs.")
    refusal = board.post("ana", "fly away").to("ana")
    files.write(archived(board), format, out := io.BytesIO())
    text = out.getvalue().decode()
    assert "refused" in text and "Not run" in refusal
    assert not any(words in text for words in ("Lurker", "77-harm", "whispered", "Not run", refusal.splitlines()[1]))
