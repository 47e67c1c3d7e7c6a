"""Which commands of an edited post are new. An edit is never a second try at the dice."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import zip_longest

from rapidfuzz import process
from rapidfuzz.distance import Indel

from forum_bridge.bridge.tags import Written
from forum_bridge.store import Unreadable


@dataclass
class Memory:
    """The record of a post's commands, each as its `Written.key`.

    It is stored as JSON, so the field names are fixed.
    """

    ran: list[str] = field(default_factory=list)  # commands that have run, in any version of the post
    entries: list[int] = field(default_factory=list)  # for each command in `ran`, its entry number, or 0
    refused: list[str] = field(default_factory=list)  # commands in the post now that were refused or asked about
    idle: list[str] = field(default_factory=list)  # untagged lines that answered nothing
    answers: list[str] = field(default_factory=list)  # each "yes" or "no" that has answered a question
    gone: list[str] = field(default_factory=list)  # commands that ran and were edited out. The MC has been told
    stand_ins: list[str] = field(default_factory=list)  # for each command in `gone`, its replacement, or ""
    trapped: list[str] = field(default_factory=list)  # dead tags that the author has been told about

    @staticmethod
    def load(stored: str) -> "Memory":
        try:
            return Memory(**json.loads(stored)) if stored else Memory()
        except TypeError:
            raise Unreadable(
                "A post's record has an unknown field. It is from a newer release: upgrade forum-bridge."
            ) from None

    def has_run(self, key: str) -> bool:
        return any(_same(key, each) for each in self.ran)

    def note_run(self, key: str, entry: int) -> None:
        self.entries += [0] * (len(self.ran) - len(self.entries))  # an older release stored no entry numbers
        self.ran.append(key)
        self.entries.append(entry)

    def note_confirmed(self, key: str, entry: int) -> None:
        """Records that a command which was asked about has now run."""
        if key in self.refused:
            self.refused.remove(key)
        elif self.has_run(key):  # the first part of its tag ran before the question was asked
            return
        self.note_run(key, entry)

    def dump(self) -> str:
        kept = {name: keys for name, keys in vars(self).items() if any(keys)}
        return json.dumps(kept) if kept else ""


@dataclass(frozen=True, slots=True)
class Ran:
    key: str
    entry: int


@dataclass(frozen=True, slots=True)
class Change:
    """A tag that ran, and what is in its place after this edit: another tag, nothing, or the same tag put back."""

    ran: Ran
    now: Written | None

    @property
    def put_back(self) -> bool:
        return self.now is not None and _same(self.now.key, self.ran.key)


class Fit(IntEnum):
    """What would happen to a new command. The lower its value, the likelier it is to replace a removed command."""

    RUNS = 0
    ONLY_SHOWS = 1  # it would run, but changes nothing, like `status`
    REFUSED = 2
    STORY = 3  # it is no command, and replaces nothing


def _same(key: str, other: str) -> bool:
    return key.casefold() == other.casefold()


def _take(commands: list[Written], key: str) -> Written | None:
    index = next((i for i, command in enumerate(commands) if _same(command.key, key)), None)
    return None if index is None else commands.pop(index)


def holds_all(commands: Sequence[Written], keys: Sequence[str]) -> bool:
    """Whether each key has its own matching command. A key that is listed twice needs two commands."""
    remaining = list(commands)
    return all(_take(remaining, key) for key in keys)


def _likeness(command: Written, keys: Sequence[str]) -> float:
    best = process.extractOne(command.key, keys, scorer=Indel.normalized_similarity, processor=str.casefold)
    return best[1] if best else 0


def after_edit(
    memory: Memory, commands: Sequence[Written], fit: Callable[[Written, Sequence[Ran]], Fit]
) -> tuple[list[Written], list[Change]]:
    """The commands to run, and what has changed since the last edit.

    A new command does not run if it replaces a command that has already run.

    A post ran "seize vs Rook" and is edited to "seize vs Rook +1": the new tag replaces the old, and rolls
    nothing. If the edit also adds "roll 1d6", that tag runs. If it also adds a nonsense tag, the changed seize still
    counts as the replacement, and does not run.
    """
    new = list(commands)
    ran = [Ran(key, entry or 0) for key, entry in zip_longest(memory.ran, memory.entries)]
    gone = [each for each in ran if not _take(new, each.key)]

    # Whatever was answered, refused or ignored before is not new either, as long as it is unchanged.
    for key in memory.answers:
        _take(new, key)
    refused, memory.refused = memory.refused, [key for key in memory.refused if _take(new, key)]
    lines = [command for command in new if not command.tagged]  # an idle line that has been given a tag is new
    memory.idle = [key for key in memory.idle if _take(lines, key)]
    new = [command for command in new if command.tagged or command in lines]

    # A new command that resembles a refused one is more likely its correction than a replacement for one that ran.
    mended = [key for key in refused if key not in memory.refused]
    fits = {command: fit(command, gone) for command in new} if gone else {}
    stand_ins = _stand_ins(new, fits, gone, mended, memory.stand_ins)
    for command in filter(None, stand_ins):
        new.remove(command)
    return new, _note_changes(memory, ran, gone, stand_ins)


def _note_changes(
    memory: Memory, ran: Sequence[Ran], gone: Sequence[Ran], stand_ins: Sequence[Written | None]
) -> list[Change]:
    """Records the removed commands and their replacements. Returns the changes that the MC has not been told about."""
    told = [(key, now or "") for key, now in zip_longest(memory.gone, memory.stand_ins[: len(memory.gone)])]
    memory.gone = [each.key for each in gone]
    memory.stand_ins = [command.key if command else "" for command in stand_ins]
    changes = []
    for each, stand_in, now in zip(gone, stand_ins, memory.stand_ins, strict=True):
        earlier = [pair for pair in told if pair[0] == each.key]
        unchanged = [pair for pair in earlier if _same(pair[1], now)]
        if earlier:
            told.remove((unchanged or earlier)[0])
        if not unchanged:
            changes.append(Change(each, stand_in))
    # Anything left in `told` was missing after the last edit, and has now been put back.
    return changes + [Change(each, Written(key, True)) for key, _ in told for each in ran if each.key == key]


def _stand_ins(
    new: Sequence[Written], fits: dict[Written, Fit], gone: Sequence[Ran], mended: Sequence[str], before: Sequence[str]
) -> list[Written | None]:
    """For each removed command, the new one that replaces it and so must not run, or None.

    First, as many new commands are chosen as were removed. The choice prefers those that would run, then those that
    were replacements `before` this edit, then those that resemble a removed command more than a `mended` refusal. The
    chosen commands are then paired with the removed ones, most similar pairs first.
    """
    keys = [each.key for each in gone]

    def rank(command: Written) -> tuple[Fit, bool, float]:
        return fits[command], command.key not in before, _likeness(command, mended) - _likeness(command, keys)

    chosen = sorted((command for command in new if fits.get(command, Fit.STORY) < Fit.STORY), key=rank)[: len(gone)]
    pairs = [(-_likeness(command, [key]), at, i) for at, key in enumerate(keys) for i, command in enumerate(chosen)]
    places: dict[int, int] = {}
    for _, at, i in sorted(pairs):
        if at not in places and i not in places.values():
            places[at] = i
    return [chosen[places[at]] if at in places else None for at in range(len(gone))]
