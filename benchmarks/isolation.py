"""A move's reply from `serve`, beside three hanging threads and a busy one, against a quiet forum. And its memory."""

import re
import statistics
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.games import POST, opening, tmpfs
from benchmarks.ratios import at_most
from forum_bridge.forums import Place, Sent
from tests.live.http_forum import HttpForum
from tests.live.process import Process, eventually

MOVES, PLAYERS, BUSY_POSTS = 200, 15, 2000
POLL_SECONDS = 5


class Site:
    """A forum, its referee, and one game whose moves are timed."""

    def __init__(self, forum: HttpForum, service: Process) -> None:
        self.forum, self.service, self.memory = forum, service, forum.memory
        self.game, self._replied = self.thread("mc0", "Hello"), threading.Event()
        send = self.memory.send

        def noticed(place: Place, text: str) -> Sent:
            sent = send(place, text)
            if place == self.game:
                self._replied.set()
            return sent

        self.memory.send = noticed  # type: ignore[method-assign]
        for by, text in opening(0, PLAYERS):
            self.move(by, text)

    def thread(self, by: str, text: str) -> Place:
        return Place("thread", self.memory.start_thread(self.memory.register(by), "A thread", text).id)

    def move(self, by: str, text: str) -> float:
        """Seconds from the post to its reply."""
        self._replied.clear()
        start = time.perf_counter()
        self.memory.post(self.memory.register(by), self.game, text)
        assert self._replied.wait(300), "no reply"
        return time.perf_counter() - start


@contextmanager
def site(folder: Path, ahead: list[float]) -> Iterator[Site]:
    folder.mkdir()
    with (
        HttpForum(lambda: time.time() + ahead[0]) as forum,
        Process(folder, poll_seconds=POLL_SECONDS, **forum.settings) as service,
    ):
        forum.deliver_to(service.start().url)
        yield Site(forum, service)


def make_trouble(troubled: Site, ahead: list[float]) -> Place:
    """Returns the busy thread: another game's, with a post a minute for 33 hours."""
    memory, busy = troubled.memory, troubled.thread("mc1", "[move]start game Busy[/move]")
    eventually(lambda: troubled.forum.replies(busy), "the busy game")
    announce, memory.on_change = memory.on_change, None
    for _ in range(BUSY_POSTS):
        ahead[0] += 60
        memory.post(memory.register("talker"), busy, "Story. " * 100)
    memory.on_change = announce
    memory.post(memory.register("mc1"), busy, "[move]roll 1d6[/move]")
    eventually(lambda: len(troubled.forum.replies(busy)) == 2, "the busy thread to be read")
    troubled.forum.hangs = lambda path, body: bool(re.search(r"/threads/[345]/posts", path))
    for number in range(3):
        troubled.thread(f"stranger{number}", "[move]help[/move]")
    return busy


def talk(troubled: Site, busy: Place, stop: threading.Event) -> None:
    while not stop.wait(0.5):
        troubled.memory.post(troubled.memory.register("talker"), busy, "More story.")


def peak_megabytes(troubled: Site, busy: Place) -> float:
    """After a page of six Cyrillic posts of 0.98 MB, each of which XenForo also sends as HTML."""
    standin, memory = troubled.forum.standin, troubled.memory
    plain = standin._post
    standin._post = lambda place, post: plain(place, post) | {"message_parsed": post.text}  # type: ignore[method-assign]
    for _ in range(6):
        memory.post(memory.register("talker"), busy, "ж" * 490_000)
    memory.post(memory.register("mc1"), busy, "[move]roll 1d6[/move]")
    eventually(lambda: len(troubled.forum.replies(busy)) == 3, "the huge page to be read")
    return troubled.service.peak_megabytes()


def main() -> int:
    ahead, stop = [0.0], threading.Event()
    with tmpfs() as folder, site(folder / "quiet", [0]) as quiet, site(folder / "troubled", ahead) as troubled:
        busy = make_trouble(troubled, ahead)
        threading.Thread(target=talk, args=(troubled, busy, stop), daemon=True).start()
        times: dict[Site, list[float]] = {troubled: [], quiet: []}
        for move in range(MOVES):
            for each, taken in times.items():  # in turn, so that a busy spell of the machine slows them alike
                taken.append(each.move(f"player0-{move % PLAYERS}", POST))
                time.sleep(0.07)
        stop.set()
        assert all(sum("Dremmer suffers" in text for text in each.forum.replies(each.game)) == MOVES for each in times)
        beside, alone = (statistics.quantiles(taken, n=20)[-1] for taken in times.values())
        detail = f"{beside * 1e3:.1f} ms against {alone * 1e3:.1f} ms"
        met = [at_most("reply beside trouble / quiet, 95th percentile", beside / alone, 2, detail)]
        peak = peak_megabytes(troubled, busy)
        met.append(at_most("peak memory of serve / 200 MB", peak / 200, 1, f"{peak:.0f} MB"))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
