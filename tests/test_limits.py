"""Every limit, at its edge and just past it, through the whole referee, in a child with capped memory and CPU time."""

import gc
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import pytest

from forum_bridge.bridge import Service
from forum_bridge.cli import GC_THRESHOLD
from forum_bridge.forums.misago.dialect import MISAGO
from forum_bridge.forums.xenforo.dialect import XENFORO
from tests.bridge.board import STATS, Board, playing, tags
from webhook import create_app

resource = pytest.importorskip("resource")
MEMORY, CPU_SECONDS = 768 * 2**20, 120  # for all the cases together: a guard against blow-ups, not a measure of speed
MB, ROLL = 1_000_000, tags("roll 1d6")


def refused(board, act, limit, by="ana"):
    before = board.game()
    heard = act()
    assert heard.refused and limit in heard.to(by), heard.to(by)[:300]
    assert (heard.rolls, heard.public, board.game()) == ([], "", before)


def command(line, edge, past, limit, by="ana", first=None):
    board = playing()
    if first:
        board.post(by, first, dice=(6, 6))
    refused(board, lambda: board.post(by, line.format(past)), limit, by)
    heard = board.post(by, line.format(edge))
    assert heard.public and not heard.refused


def post_size(letter):
    board = playing()
    text = (letter * ((MB - 100) // len(letter.encode()))) + ROLL.rjust(100)
    assert len(text.encode()) == MB
    refused(board, lambda: board.say("ana", text + "."), "1 MB")
    refused(board, lambda: board.pm("ana", text + "."), "1 MB")
    assert board.say("ana", text).rolls == [1]


def delivery_size():
    from forum_bridge.forums.xenforo.adapter import XenForo

    board = playing(webhooks=False)
    service, stored = Service(board.deps), []
    board.watched.hints, service.hints.store = XenForo(board.forum.url, "key").hints, stored.extend
    body = json.dumps(
        {"content_type": "post", "event": "insert", "content_id": 9, "data": {"post_id": 9, "thread_id": 1}}
    )
    headers = {"xf-webhook-secret": "secret", "xf-content-type": "post", "content-type": "application/json"}
    deliver = partial(create_app(service, "secret").test_client().post, "/webhook", headers=headers)
    answer = deliver(data=body.ljust(2 * MB + 1))
    assert (answer.status_code, "2 MB" in answer.text, stored) == (413, True, [])
    assert (deliver(data=body.ljust(2 * MB)).status_code, len(stored)) == (200, 1)


def commands_in_a_post():
    board = playing()
    refused(board, lambda: board.say("ana", ROLL * 21), "at most 20 commands")
    assert board.say("ana", ROLL * 20).rolls == [1] * 20


def commands_in_a_message():
    board = playing()
    refused(board, lambda: board.pm("ana", "mark xp\n" * 51), "at most 50 commands")
    board.pm("ana", "mark xp\n" * 50)
    assert board.game().sheets["Keeler"].counters == {"xp": 50}


def commands_in_a_minute():
    board = playing()
    assert [len(board.say("ana", ROLL * 20, gap=gap).rolls) for gap in (61, 1, 1)] == [20] * 3
    refused(board, lambda: board.say("ana", ROLL, gap=57), "60 commands a minute")
    assert board.say("ana", ROLL, gap=2).rolls == [1]


def games_for_an_mc():
    board = Board()
    threads = [board.new_thread(text=tags(f"start game Game {number}")) for number in range(20)]
    assert not board.wait().refused and all(map(board.game, threads))
    extra = board.new_thread(text=tags("start game One More"))
    assert "at most 20 games" in board.wait().to("mc") and board.game(extra) is None


def refusals_in_an_hour():
    board = playing()
    told = [board.post("ana", "rol 1d6").to("ana") for _ in range(22)]
    assert all("Not run" in text for text in told[:20])
    assert ("20" in told[20], "Not run" in told[20], told[21]) == (True, False, "")


def depth(dialect):
    board = playing(dialect=dialect)
    # The move tag is itself the 100th, and then the 101st.
    assert board.say("ana", "[b]" * 99 + ROLL + "[/b]" * 99).rolls == [1]
    too_deep = board.say("ana", "[b]" * 100 + ROLL + "[/b]" * 100)
    assert not too_deep.rolls and "too many tags" in too_deep.to("ana")


def many_tags(dialect, tag):
    board, at_the_limit = playing(dialect=dialect), tag * (2000 // tag.count("move]"))
    refused(board, lambda: board.say("ana", tag * (MB // len(tag))), "2,000 tags")
    refused(board, lambda: board.say("ana", at_the_limit), "at most 20 commands")
    assert board.say("ana", f"[quote]\n{ROLL * 999}\n[/quote]\n\n{ROLL}").rolls == [1]


def nasty(dialect, head, run):
    """The live tag comes first, and a second makes the parser read to the end."""
    board, head, tail = playing(dialect=dialect), f"{ROLL}\n\npick\n\n{head}", "\n" + tags("thread")
    assert board.say("ana", head + run * ((MB - len(head + tail)) // len(run)) + tail).rolls == [1]
    assert board.counts()["set_aside"] == 0


def links_before_a_tag():
    board = playing()
    assert board.say("ana", "[url=" * 199_000 + "] " + tags("thread", "roll 1d6")).rolls == [1]


CASES = {
    "a post of 1 MB": partial(post_size, "e"),
    "a post of 1 MB in wide letters": partial(post_size, "🎲"),
    "a delivery of 2 MB": delivery_size,
    "20 commands in a post": commands_in_a_post,
    "50 commands in a message": commands_in_a_message,
    "60 characters in a name": partial(command, f"join as {{}}: {STATS}", "N" * 60, "N" * 61, "60 characters", "cy"),
    "500 characters in a say": partial(command, "say {}", "x" * 500, "x" * 501, "500 char", first="cat vs Dremmer"),
    "100 dice": partial(command, "roll {}d1000", 100, 101, "to 100"),
    "1,000 sides": partial(command, "roll 100d{}", 1000, 1001, "1,000"),
    "a modifier of +10": partial(command, "roll +hard +{}", 10, 11, "10"),
    "a modifier of -10": partial(command, "roll 2d6-{}", 10, 11, "10"),
    "modifiers of 10 in all": partial(command, "roll +hard +5 +{}", 5, 6, "±10"),
    "60 commands a minute": commands_in_a_minute,
    "20 games for an MC": games_for_an_mc,
    "20 refusals in an hour": refusals_in_an_hour,
    "unclosed links before a tag": links_before_a_tag,
}
for name, dialect in {"XenForo": XENFORO, "Misago": MISAGO}.items():
    CASES[f"{name}: tags 100 deep"] = partial(depth, dialect)
    for tag in ("[move]end\n", "[move]thread[/move]"):
        CASES[f"{name}: 1 MB of {tag!r}"] = partial(many_tags, dialect, tag)
    for head, run in [("[quote]", "[*]"), ("[quote]\n", "# \n"), ("", "[quote]"), ("", '[url="')]:
        CASES[f"{name}: 1 MB of {run!r} after {head!r}"] = partial(nasty, dialect, head, run)


def cap_this_process():
    gc.set_threshold(GC_THRESHOLD)  # as in the service
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    if sys.platform != "darwin":  # which refuses a cap on address space
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


def run_case(name):
    CASES[name]()


@pytest.fixture(scope="module")
def child():
    with ProcessPoolExecutor(1, get_context("spawn"), initializer=cap_this_process) as pool:
        yield pool


@pytest.mark.parametrize("name", CASES)
def test_the_limit_holds(child, name):
    child.submit(run_case, name).result()
