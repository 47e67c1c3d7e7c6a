"""Which commands of an edited post are new. An edit is never a second try at the dice."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from rapidfuzz.distance import Indel

from forum_bridge.bridge.tags import PICK, Written
from forum_bridge.store import Unreadable


@dataclass
class Memory:
    """What a post remembers, as the keys of its tags. The inbox stores it under these names."""

    ran: list[str] = field(default_factory=list)  # ever
    refused: list[str] = field(default_factory=list)
    idle: list[str] = field(default_factory=list)  # lines that began with `pick` but answered nothing
    stand_ins: list[str] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)  # of those that ran; the MC knows
    trapped: list[str] = field(default_factory=list)

    @staticmethod
    def load(stored: str) -> "Memory":
        try:
            return Memory(**json.loads(stored)) if stored else Memory()
        except TypeError:
            raise Unreadable(
                "A post's record has an unknown field. It is from a newer release: upgrade forum-bridge."
            ) from None

    def dump(self) -> str:
        kept = {name: keys for name, keys in vars(self).items() if keys}
        return json.dumps(kept) if kept else ""


@dataclass(frozen=True, slots=True)
class Edit:
    run: list[Written]
    newly_gone: list[str]
    stood_in: bool


def _take(commands: list[Written], keys: Sequence[str]) -> tuple[list[str], list[str]]:
    """Remove one command for each key that has one. Returns the keys that did, and those that did not."""
    matched, unmatched = [], []
    for key in keys:
        index = next((i for i, command in enumerate(commands) if command.key.casefold() == key.casefold()), None)
        if index is None:
            unmatched.append(key)
        else:
            del commands[index]
            matched.append(key)
    return matched, unmatched


def _likeness(command: Written, keys: Sequence[str]) -> float:
    return max((Indel.normalized_similarity(command.key.casefold(), key.casefold()) for key in keys), default=0)


def after_edit(memory: Memory, commands: Sequence[Written]) -> Edit:
    """A new tag first repairs a refused one, then stands in for one that has gone. Only the surplus runs.

    A post ran "seize vs Rook" and is edited to "seize vs Rook +1": the new tag stands in for the old, and rolls
    nothing. Had "roll 1d6" been added as well, that would run.
    """
    new = list(commands)
    _, gone = _take(new, memory.ran)
    memory.refused, mended = _take(new, memory.refused)
    lines = [command for command in new if not command.tagged]  # an idle line that has been given a tag is new
    memory.idle, _ = _take(lines, memory.idle)
    new = [command for command in new if command.tagged or any(command is line for line in lines)]
    memory.stand_ins, _ = _take(new, memory.stand_ins[: len(gone)])
    # An untagged line can only stand in for picks, or story would use up the place of a move.
    picks_gone = any(PICK.match(key) for key in gone)
    able = [command for command in new if command.tagged or picks_gone]
    # Where there is a choice, the one most like what ran is the one that must not run again.
    able.sort(key=lambda command: _likeness(command, mended) - _likeness(command, gone))
    replacing = able[: max(0, min(len(gone) - len(memory.stand_ins), len(able) - len(mended)))]
    memory.stand_ins += [command.key for command in replacing]
    _, newly_gone = _take([Written(key, True) for key in memory.gone], gone)
    memory.gone = gone
    surplus = [command for command in new if not any(command is each for each in replacing)]
    return Edit(surplus, newly_gone, bool(replacing))
