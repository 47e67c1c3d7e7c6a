"""Places that hang, against `serve`. Nothing is timed: the other games are answered while the hangs go on."""

import re
import threading

from forum_bridge.forums import Place
from tests.bridge.board import tags

MANY = 6  # more than the calls that run at once


class Hangs:
    """Each request that hangs is counted. The service would give one up only after 30 seconds, and then ask again."""

    def __init__(self, forum, pattern):
        self.requests, self._pattern = [], pattern
        forum.hangs = self

    def __call__(self, path, body):
        if found := re.search(self._pattern, f"{path} {body}"):
            self.requests.append(found[0])
        return bool(found)


def answered_meanwhile(games, hangs, count):
    games.until(lambda: hangs.requests, "a hang")
    for _ in range(3):
        games.roll()
    games.until(lambda: all(len(games.forum.replies(p)) > len(urls) for p, urls in games.posts.items()), "replies")
    games.until(lambda: len(hangs.requests) >= count, "every hang")
    assert len(hangs.requests) == len(set(hangs.requests)) == count
    assert "no complete answer" not in games.service.log, "the games waited until a hang was given up"


def new_threads(games, text):
    memory = games.forum.memory
    return [memory.start_thread(memory.register(f"member {n}"), "A thread", tags(text)) for n in range(MANY)]


def test_threads_in_no_game_that_hang_hold_up_no_game(games):
    hangs = Hangs(games.forum, r"/threads/([4-9])/posts")
    new_threads(games, "help")
    answered_meanwhile(games, hangs, MANY)


def test_games_whose_threads_hang_hold_up_no_other(games):
    threads, memory = new_threads(games, "start game Stuck"), games.forum.memory
    games.until(lambda: all(games.forum.replies(Place("thread", each.id)) for each in threads), "the games")
    hangs = Hangs(games.forum, r"/threads/([4-9])/posts")
    for thread in threads:
        memory.post(memory.account(thread.starter_id), Place("thread", thread.id), tags("roll 1d6"))
    answered_meanwhile(games, hangs, MANY)


def test_sends_that_hang_hold_up_no_other_game(games):
    hangs = Hangs(games.forum, r"thread_id=[4-9]&")
    new_threads(games, "start game Stuck")
    answered_meanwhile(games, hangs, MANY)


def test_lookups_that_hang_hold_up_no_game(games):
    hangs, memory = Hangs(games.forum, r"/threads/9\d/ "), games.forum.memory
    for n in range(MANY):
        command = f"start game X {memory.url}/threads/9{n}/"
        memory.post(memory.register(f"passer-by {n}"), next(iter(games.posts)), tags(command))
    answered_meanwhile(games, hangs, MANY)


def test_kill_9_with_several_sends_in_flight_doubles_nothing(games):
    """Of three replies, the forum has taken two without answering, and has not seen the third."""
    forum, serve, in_flight, killed = games.forum, games.forum.standin._serve, [], threading.Event()

    def stall(request):
        if request.method != "POST" or killed.is_set():
            return serve(request)
        answer = None if "thread_id=3&" in request.body else serve(request)
        in_flight.append(answer)
        killed.wait()
        raise ConnectionError

    forum.standin._serve = stall
    games.roll()
    games.until(lambda: len(in_flight) == 3, "three sends at once")
    assert games.query("SELECT count(*) FROM outbox WHERE state = 'unsure'") >= 1
    assert "no complete answer" not in games.service.log
    games.service.kill()
    killed.set()
    games.service.start()
    games.roll()
    games.check()
