"""Polling costs what has changed, misses nothing, and catches up in order."""

import logging

import pytest

from forum_bridge.bridge.inbound import intake
from forum_bridge.bridge.inbound.hints import Hints
from forum_bridge.bridge.referee.scheduling import Referee
from forum_bridge.forums import Hint, KeyRefused, Place, Rejected, TryLater
from tests.bridge.board import Board, playing, tags
from tests.bridge.xenforo import on_xenforo, run_for
from tests.forums.xenforo.standin import DAY


def polled_board():
    board = Board(webhooks=False)
    board.clock.now = int(board.clock.now)  # as XenForo gives times, or a change of adapter would look like an edit
    return board


def dormant(games):
    board = polled_board()
    threads = [board.start(f"Game {number}", mc=f"mc{number}", players=()) for number in range(games)]
    board.clock.now += 3 * DAY
    board.bridge.drain()
    return board, threads


@pytest.fixture
def handled(monkeypatch):
    ids, handle = [], Referee.handle
    monkeypatch.setattr(Referee, "handle", lambda self, item: (handle(self, item), ids.append(item.post_id)))
    return ids


def test_the_cost_of_polling_follows_what_changed_and_not_the_number_of_games():
    def requests(games, changed):
        board, threads = dormant(games)
        with on_xenforo(board) as site:
            run_for(board, 120)
            site.requests.clear()
            for thread in threads[:changed]:
                board.write("ana", "The dust settles.", thread)
            run_for(board, 300)
            return len(site.requests)

    # Once a minute: the lists of conversations, of the board and of the games' sub-forum, and one thread's place.
    assert requests(3, 0) == requests(25, 0) == 4 * 5
    assert requests(3, 0) < requests(3, 1) == requests(25, 1) < requests(25, 3)


@pytest.mark.parametrize("phase", [0, 5, 55])
def test_every_new_post_is_seen_within_one_interval(handled, phase):
    board, threads = dormant(8)
    with on_xenforo(board) as site:
        site.per_page = 3
        run_for(board, 60 + phase)
        handled.clear()
        forum, ana = board.forum, board.account("ana")
        # All in one second, so each has its own text: the same text elsewhere would be taken for a moderator's copy.
        written = [forum.post(ana, thread, tags(f"roll {n}d6")).id for n, thread in enumerate(threads * 2, 1)]
        new = Place("thread", forum.start_thread(ana, "New", tags("start game New")).id)
        written += [forum.posts(place)[0].id for place in (new, forum.start_conversation(ana, "Hello", "help"))]
        run_for(board, 60)
    assert sorted(handled) == sorted(written)


@pytest.mark.parametrize(("answered", "refusals"), [(0, 0), (1, 6), (6, 1), (6, 6), (9, 15), (13, 6)])
def test_after_a_weeks_outage_threads_and_messages_run_in_order(handled, answered, refusals):
    board = polled_board()
    board.start()
    dust = board.start("Dust Town", mc="cy")
    private = [board.open(name, "help")[0] for name in ("ana", "ben")]
    turns = [("ana", board.thread), ("ben", private[1]), ("ben", dust), ("ana", private[0])] * 5
    written = []
    for name, place in turns:
        board.clock.now += 7 * DAY // len(turns)
        written.append(
            board.write(name, tags("in Rust Valley: roll 1d6" if place in private else "roll 1d6"), place)[1]
        )
    handled.clear()
    with on_xenforo(board) as site:
        refused = range(answered + 1, answered + 1 + refusals)
        site.per_page = 4
        site.before = lambda *call: (429, {"Retry-After": "5"}, "") if len(site.requests) in refused else None
        run_for(board, 100 + 5 * refusals)
        assert len(site.requests) > refused.stop
    assert handled == written
    assert not any(board.counts().values())


@pytest.mark.parametrize("wait", [None, 10])
def test_a_place_that_always_fails_holds_up_the_others_only_for_a_while(handled, monkeypatch, wait):
    board = playing(webhooks=False)
    dust, read = board.start("Dust Town", mc="cy"), board.forum.read

    def failing(place, since):
        if place == board.thread:
            raise TryLater("the forum answered 503", wait)
        return read(place, since)

    board.wait()  # polls past the replies, so that the failing thread is the first to have changed
    monkeypatch.setattr(board.forum, "read", failing)
    board.write("ana", tags("roll 1d6"))
    _, post_id = board.write("ana", tags("roll 1d6"), dust)
    run_for(board, 400)
    assert handled[-1] == post_id


@pytest.mark.parametrize("put_back", [0, 5])
def test_a_message_is_found_when_its_list_works_again_even_if_the_clock_was_put_back(handled, put_back):
    board = polled_board()
    with on_xenforo(board) as site:
        run_for(board, 60)
        site.before = lambda *call: (500, {}, "") if "/conversations" in str(call) else None
        place = board.forum.start_conversation(board.account("ana"), "Hello", "help")
        run_for(board, 600)
        board.skew -= put_back
        run_for(board, 60)
        assert board.bridge.intake.poller.behind and not handled
        site.before = lambda *call: None
        run_for(board, 60)
    assert handled == [board.forum.posts(place)[0].id]


def test_a_hint_for_other_peoples_conversation_is_dropped_quietly(caplog):
    board = playing()
    with caplog.at_level(logging.DEBUG, intake.logger.name):
        Hints(board.bridge.deps).store([Hint(Place("conversation", "999"))])
        assert board.wait().nothing and board.wait().nothing
    assert [record.levelname for record in caplog.records if "=999" in record.getMessage()] == ["DEBUG"]


@pytest.mark.parametrize("takes_messages", [True, False])
def test_a_reply_refused_in_a_players_conversation_goes_to_their_own_or_the_thread_hears(monkeypatch, takes_messages):
    board = playing()
    send = board.forum.send

    def refusing(place, text):
        if place.kind == "conversation" and board.forum.conversation(place.id).title == "Hello":
            raise Rejected("the conversation is closed")
        return send(place, text)

    monkeypatch.setattr(board.forum, "send", refusing)
    if not takes_messages:
        board.forum.refuses_messages.add(board.account("ana").id)
    _, heard = board.open("ana", "status")
    if takes_messages:
        assert "Keeler" in heard.at(board.own("ana")[-1]) and not heard.public
    else:
        assert "won't deliver" in heard.public and "Keeler" not in heard.public
    assert board.counts()["parked"] == (not takes_messages)


def test_a_read_that_works_does_not_hide_that_polling_is_refused():
    board = playing()
    board.watched.fail("changes", KeyRefused("no such scope"))
    board.post("ana", "status")
    assert ("read" in board.watched.calls[-6:], board.bridge.intake.backoff.key_refused) == (True, True)
    board.wait(60)
    assert not board.bridge.intake.backoff.key_refused
