"""The running service, on loopback: webhook intake, webhook to reply, and memory."""

import http.client
import json
import logging
import multiprocessing
import resource
import sqlite3
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from flask import Flask, request
from waitress.server import create_server

from benchmarks.games import POST, opening, tmpfs
from benchmarks.ratios import at_least, at_most
from forum_bridge.bridge import Bridge, Config, Dependencies, Service
from forum_bridge.bridge.inbound.hints import Hints
from forum_bridge.forums import Hint, Place
from forum_bridge.forums.memory import MemoryForum
from forum_bridge.forums.xenforo.adapter import XenForo
from forum_bridge.forums.xenforo.dialect import XENFORO
from forum_bridge.scenes.stage import Clock
from forum_bridge.store import Store
from tests.live.http_forum import HttpForum
from webhook import create_app

SECRET, CLIENTS, DELIVERIES, MOVES = "a-secret", 8, 150, 100
logging.getLogger("waitress.queue").setLevel(logging.ERROR)


def delivery(thread: str, post: str, text: str) -> tuple[bytes, dict[str, str]]:
    data = {"post_id": int(post), "thread_id": int(thread), "message": text}
    body = {"content_type": "post", "event": "insert", "content_id": int(post), "data": data}
    headers = {"XF-Webhook-Secret": SECRET, "XF-Content-Type": "post", "XF-Webhook-Event": "insert"}
    return json.dumps(body).encode(), {**headers, "Content-Type": "application/json"}


def deliver(connection: http.client.HTTPConnection, path: str, body: bytes, headers: dict[str, str]) -> None:
    connection.request("POST", path, body, headers)
    response = connection.getresponse()
    response.read()
    assert response.status == 200, response.status


def bare_commit(file: Path) -> Callable[[bytes], None]:
    """One durable insert, with nothing around it."""
    database, lock = sqlite3.connect(file, isolation_level=None, check_same_thread=False), threading.Lock()
    database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE hints (body)")

    def commit(body: bytes) -> None:
        with lock:
            database.execute("INSERT INTO hints VALUES (?)", (body[:100],))

    return commit


def _serve(folder: Path, url: str, key: str, pipe: Connection) -> None:
    service = Service(Dependencies(Store(str(folder / "service.db")), XenForo(url, key), Config(poll_seconds=3600)))
    app: Flask = create_app(service, SECRET)
    commit = bare_commit(folder / "bare.db")
    app.add_url_rule("/bare", view_func=lambda: commit(request.get_data()) or "ok", methods=["POST"])
    server = create_server(app, host="127.0.0.1", port=0, threads=8)
    service.start()
    pipe.send(int(server.effective_port))
    server.run()


@contextmanager
def serving(folder: Path, forum: HttpForum) -> Iterator[int]:
    """The service in a process of its own, with the bare handler on the same server."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(folder, forum.url, forum.key, theirs), daemon=True)
    process.start()
    try:
        assert ours.poll(60), "the service did not start"
        yield ours.recv()
    finally:
        process.kill()


def rate(port: int, path: str) -> float:
    """Deliveries a second. They are what a big board mostly sends: 2 KB posts in threads with no game."""

    def client(number: int) -> None:
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
            for post in range(DELIVERIES):
                deliver(connection, path, *delivery(str(9000 + number), str(post + 1), POST.replace("move", "b")))
                done.append(post)

    done: list[int] = []
    clients = [threading.Thread(target=client, args=(number,)) for number in range(CLIENTS)]
    start = time.perf_counter()
    for each in clients:
        each.start()
    for each in clients:
        each.join()
    assert len(done) == CLIENTS * DELIVERIES
    return len(done) / (time.perf_counter() - start)


def intake(port: int) -> bool:
    rounds = [(rate(port, "/webhook"), rate(port, "/bare")) for _ in range(4)]
    ours, bare = map(max, zip(*rounds, strict=True))
    return at_least("webhook intake / one bare insert", ours / bare, 0.8, f"{ours:.0f}/s against {bare:.0f}/s")


def latency(port: int, forum: HttpForum, folder: Path) -> bool:
    """Bare, a reply needs a read, a send, and five commits: hint, inbox, move, and before and after sending."""
    memory, replied = forum.memory, threading.Event()
    adapter, commit, send = XenForo(forum.url, forum.key), bare_commit(folder / "commits.db"), memory.send
    game, spare = (Place("thread", memory.start_thread(memory.register("mc0"), "A thread", "Hello").id) for _ in "12")
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)

    def noticed(place: Place, text: str) -> object:
        sent = send(place, text)
        replied.set()
        return sent

    def through_the_service(by: str, text: str) -> float:
        post = memory.post(memory.register(by), game, text)
        replied.clear()
        start = time.perf_counter()
        deliver(connection, "/webhook", *delivery(game.id, post.id, text))
        assert replied.wait(30), "no reply"
        return time.perf_counter() - start

    def bare(by: str) -> float:
        post = memory.post(memory.register(by), spare, POST)
        start = time.perf_counter()
        adapter.read(spare, post.posted_at)
        for _ in range(5):
            commit(b"x")
        adapter.send(spare, "A reply")
        return time.perf_counter() - start

    memory.send = noticed  # type: ignore[method-assign]
    for by, text in opening(0, 15):
        through_the_service(by, text)
        time.sleep(0.1)
    ours, theirs = [], []
    for move in range(MOVES):
        ours.append(through_the_service(by := f"player0-{move % 15}", POST))
        time.sleep(0.05)
        theirs.append(bare(by))
    assert sum("Dremmer suffers" in post.text for post in memory.posts(game)) == MOVES
    one, other = (statistics.quantiles(times, n=20)[-1] for times in (ours, theirs))
    return at_most(
        "webhook to reply / bare, 95th percentile", one / other, 3, f"{one * 1e3:.1f} ms against {other * 1e3:.1f} ms"
    )


class _FarForum:
    """A forum in the parent process, so that its posts don't count as the service's memory."""

    dialect = XENFORO

    def __init__(self, pipe: Connection, clock: Clock) -> None:
        self._pipe, self._clock = pipe, clock

    def __getattr__(self, name: str) -> Callable[..., Any]:
        getattr(MemoryForum, name)  # it has only the methods that the far end has

        def call(*arguments: object) -> Any:
            self._pipe.send((self._clock.now, name, arguments))
            return self._pipe.recv()

        return call


def _play_many(folder: Path, pipe: Connection) -> None:
    """With everything that `serve` loads."""
    import forum_bridge.cli.commands.serve  # noqa: F401

    clock = Clock()
    forum: Any = _FarForum(pipe, clock)
    service = Service(Dependencies(Store(str(folder / "many.db")), forum, Config(poll_seconds=86400), clock=clock))
    create_app(service, SECRET)
    bridge = Bridge(service.deps)
    threads = []

    def post(game: int, by: str, text: str) -> None:
        clock.now += 1
        made = forum.post(forum.register(by), threads[game], text)
        Hints(bridge.deps).store([Hint(threads[game], made.id)])

    for game in range(2000):
        threads.append(Place("thread", forum.start_thread(forum.register(f"mc{game}"), "A thread", "Hello").id))
        for by, text in opening(game, 3):
            post(game, by, text)
        if game % 100 == 99:
            bridge.drain()
    for move in range(20_000):
        post(move % 2000, f"player{move % 2000}-{move % 3}", POST)
        if move % 500 == 499:
            bridge.drain()
    pipe.send(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def memory(folder: Path) -> bool:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    context.Process(target=_play_many, args=(folder, theirs), daemon=True).start()
    theirs.close()
    forum = MemoryForum(clock := Clock())
    while isinstance(peak := ours.recv(), tuple):
        clock.now, name, arguments = peak
        ours.send(getattr(forum, name)(*arguments))
    posts = (post for thread in forum.threads() for post in forum.posts(Place("thread", thread.id)))
    assert sum("Dremmer suffers" in post.text for post in posts) == 20_000
    return at_most("peak memory, 2,000 games / 150 MB", peak / 150, 1, f"{peak:.0f} MB")


def main(parts: list[str]) -> int:
    met = []
    if "speed" in parts:
        # Beside the checkout, so that a commit reaches a real disk.
        scratch = tempfile.TemporaryDirectory(dir=Path(__file__).parent)
        with scratch as name, HttpForum() as forum, serving(Path(name), forum) as port:
            met += [intake(port), latency(port, forum, Path(name))]
    if "memory" in parts:
        with tmpfs() as folder:
            met.append(memory(folder))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["speed", "memory"]))
