"""A referee on a database file, with games and moves for the benchmarks to time."""

import itertools
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from forum_bridge.bridge import Bridge, Dependencies
from forum_bridge.forums import Forum
from forum_bridge.forums.memory import MemoryForum
from forum_bridge.scenes.stage import Clock
from forum_bridge.store import Store, inbox, log, outbox

SHEET = "cool +1, hard +2, hot -1, sharp +1, weird 0, 1-armor, shotgun 3-harm, knife 2-harm"
STORY = (
    "The wind comes off the flats with [i]grit[/i] in it, and [b]nobody[/b] on the wall says a word about the smoke. "
)
MOVE = "[move]seize by force vs Dremmer, pick control, little harm, terrible harm[/move]"
PRINTED = (
    f"{STORY * 4}When you work it, roll+sharp. On a 10+, choose 2. On a 7–9, choose 1:\n"
    "• It holds through the night.\n• Nobody hears you.\n• You keep your tools.\nOn a miss, take -1 forward."
)
POST = "\n\n".join([STORY * 3] * 6)[: 2048 - len(MOVE)].rpartition(".")[0].ljust(2048 - len(MOVE)) + MOVE


@contextmanager
def tmpfs() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as folder:
        yield Path(folder)


def name(number: int) -> str:
    return f"Rider{'abcdefghijklmno'[number] * 3}"


def opening(game: int, characters: int) -> Iterator[tuple[str, str]]:
    """Who posts what to set a game up. Dremmer's harm is small, so that nobody drops."""
    yield f"mc{game}", f"[move]start game Game {game}[/move] [move]npc Dremmer: 1-harm, 1-armor[/move]"
    for number in range(characters):
        yield f"player{game}-{number}", f"[move]join as {name(number)}: {SHEET}[/move]"


class Games:
    """Posts go straight into the inbox, so that only refereeing is timed."""

    def __init__(self, file: Path, games: int, characters: int) -> None:
        self.clock, self.characters = Clock(), characters
        self.forum = MemoryForum(self.clock)
        forum: Forum = self.forum
        self.store = Store(str(file))
        self.bridge = Bridge(Dependencies(self.store, forum, clock=self.clock))
        self._ids = itertools.count()
        self.threads = []
        for game in range(games):
            self.threads.append(self.forum.start_thread(self.forum.register(f"mc{game}"), "A thread", "Hello").id)
            self.put([(game, by, text) for by, text in opening(game, characters)])
            self.referee()

    def put(self, posts: list[tuple[int, str, str]]) -> None:
        with self.store.write() as tx:
            for game, by, text in posts:
                self.clock.now += 120
                post, who, now = str(next(self._ids)), self.forum.register(by), self.clock.now
                url = f"https://forum.example/posts/{post}/"
                inbox.add(
                    tx,
                    inbox.Item("thread", post, self.threads[game], who.id, by, False, False, url, now, post, now, text),
                )

    def paste_moves(self, count: int) -> None:
        """In the first game: one for each character, and the rest for everyone."""
        titles = (f"work the {a}{b}{c}x" for a in "bcdfghjklm" for b in "aeiou" for c in "lmnr")
        owners = itertools.chain((f" for {name(number)}" for number in range(self.characters)), itertools.repeat(""))
        pastes = (
            f"[move=new move {title}{owner}]{PRINTED}[/move]" for title, owner in zip(titles, owners, strict=False)
        )
        self.put([(0, "mc0", paste) for paste in itertools.islice(pastes, count)])
        self.referee()
        with self.store.read() as tx:
            assert sum(len(own.moves) for own in log.load(tx, 1).game.moves.values()) == count

    def put_moves(self, count: int, games: range = range(1)) -> None:
        turns = zip(range(count), itertools.cycle(games), itertools.cycle(range(self.characters)), strict=False)
        self.put([(game, f"player{game}-{number}", POST) for _, game, number in turns])

    def referee(self) -> None:
        while self.bridge.referee.step():
            pass

    def check(self, moves: int) -> None:
        """A benchmark of refusals would prove nothing."""
        with self.store.read() as tx:
            rolled = sum("Dremmer suffers" in (reply.text or "") for reply in outbox.listed(tx, ("queued",)))
        assert rolled == moves, f"{rolled} of {moves} moves were refereed"
