"""What the forum in memory does beyond the contract, and how an adapter is chosen."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from forum_bridge.forums import Hint, Place, Rejected
from tests.forums.boards import MemoryBoard


@pytest.fixture
def board():
    return MemoryBoard()


def test_registering_a_name_again_gives_the_same_account(board):
    assert board.memory.register("ANA") == board.ana
    assert [account.name for account in board.memory.accounts()] == ["Referee", "ana", "ben", "mc"]


def test_what_members_do_is_announced_and_what_the_referee_does_is_not(board):
    heard = []
    board.memory.on_change = heard.append
    place = Place("thread", board.memory.start_thread(board.mc, "The holding", "one", forum_id="7").id)
    post_id = board.post(board.ana, place, "two")
    board.forum.send(place, "reply")
    board.memory.edit(place, post_id, "three")
    board.memory.delete(place, post_id)
    assert heard == [Hint(place, key, text, "7") for key, text in [("1", "one"), ("2", "two"), *[("2", "three")] * 2]]


def test_a_conversation_is_for_its_members_only(board):
    place = board.memory.start_conversation(board.ana, "Psst", "one", others=[board.mc])
    assert [each.id for each in board.memory.conversations_of(board.mc)] == [place.id]
    assert board.memory.conversations_of(board.ben) == []
    with pytest.raises(Rejected):
        board.post(board.ben, place, "Let me in")


def test_a_refused_conversation_leaves_nothing_behind(board):
    board.memory.refuses_messages.add(board.ben.id)
    for account, text in [(board.ben, "Hello"), (board.ana, "x" * (board.forum.dialect.limit + 1))]:
        with pytest.raises(Rejected):
            board.forum.open_conversation(account, "Your picks", text)
    assert board.memory.conversations_of(board.forum.me()) == []


def test_a_clock_that_steps_back_hides_no_post(board):
    place = board.start_thread(board.mc, "The holding", "late")
    since = board.now()
    board.clock.now -= 100
    for _ in range(5):
        board.post(board.ana, place, "early")
    assert [post.text for post in board.forum.read(place, since)] == ["late"]
    assert board.forum.changes(None, since).places == (place,)


def test_posts_from_many_threads_get_increasing_ids(board):
    place = board.start_thread(board.mc, "The holding", "one")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: board.post(board.ana, place, "more"), range(400)))
    assert [int(post.id) for post in board.memory.posts(place)] == list(range(1, 402))


def test_it_does_not_load_requests():
    code = "import sys, forum_bridge.forums.memory; print('requests' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
