"""What a scene needs in place of real people, time and dice."""

import hashlib
from collections import deque

from forum_bridge.forums import Account, Place
from forum_bridge.forums.memory import MemoryForum
from forum_bridge.rules import dice
from forum_bridge.scenes.script import Step

START = 1_767_268_800.0  # noon on 1 January 2026, UTC


class Clock:
    def __init__(self, now: float = START) -> None:
        self.now = now

    def __call__(self) -> float:
        return self.now


def fixed_entropy(label: str) -> bytes:
    return hashlib.sha256(label.encode()).digest()


class LoadedDice:
    """Gives the scripted dice, and then dice from the seed. A die keeps its value if its transaction is retried."""

    def __init__(self) -> None:
        self._next: deque[int] = deque()
        self._drawn: dict[tuple[bytes, int, int], int] = {}
        self.too_high: tuple[int, int] | None = None  # (value, sides) if a scripted value was too high for its die

    def load(self, values: tuple[int, ...]) -> None:
        self._next = deque(values)

    def __call__(self, seed: bytes, entry: int, place: int, sides: int) -> int:
        if self._next and (seed, entry, place) not in self._drawn:
            value = self._drawn[seed, entry, place] = self._next.popleft()
            self.too_high = self.too_high or ((value, sides) if value > sides else None)
        return self._drawn.get((seed, entry, place)) or dice.die(seed, entry, place, sides)


class Stage:
    """Makes the posts, edits, deletions and messages that a script's steps describe."""

    def __init__(self, forum: MemoryForum, title: str) -> None:
        self.forum, self.title = forum, title
        self.thread: Place | None = None
        self._written: list[tuple[Place, str] | None] = []  # for each step, the place and id of its post

    def perform(self, step: Step) -> None:
        """Does what the step's member does. The caller must set the clock and the dice."""
        written = None
        if step.target is not None:
            written = self._written[step.target]
            assert written is not None
            if step.post is None:
                self.forum.delete(*written)
            else:
                self.forum.edit(*written, step.post)
        elif step.post is not None:
            written = self._post(self.forum.register(step.by), step.post)
        elif step.pm is not None:
            written = message(self.forum, self.forum.register(step.by), step.pm)
        self._written.append(written)

    def _post(self, author: Account, text: str) -> tuple[Place, str]:
        if self.thread is None:
            self.thread = Place("thread", self.forum.start_thread(author, self.title, text).id)
            return self.thread, self.forum.posts(self.thread)[0].id
        return self.thread, self.forum.post(author, self.thread, text).id


def message(forum: MemoryForum, author: Account, text: str) -> tuple[Place, str]:
    """Sends the referee a private message, and returns its conversation and its id.

    It goes in the latest conversation that the referee started with this author, or else in the author's own.
    """
    if not (own := [each for each in forum.conversations_of(author) if len(each.members) == 2]):
        place = forum.start_conversation(author, "For the referee", text)
        return place, forum.posts(place)[0].id
    latest = max(own, key=lambda each: (each.starter_id != author.id, int(each.id)))
    place = Place("conversation", latest.id)
    return place, forum.post(author, place, text).id
