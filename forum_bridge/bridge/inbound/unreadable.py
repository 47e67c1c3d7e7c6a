"""Records the places and lists that keep failing to be read, for `doctor` and the metrics. A game's MC is told once."""

import json
from collections.abc import Collection

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.inbound.backoff import FORGET_AFTER_SECONDS
from forum_bridge.bridge.outbound.telling import tell_mcs
from forum_bridge.bridge.referee.order import games_at
from forum_bridge.forums import Place
from forum_bridge.replies.service import notices
from forum_bridge.store import Tx, meta

_KEY = "unreadable"
_Record = dict[str, tuple[float, str]]  # for a name like "thread 12": when it last failed, and why


def _load(tx: Tx, now: float) -> _Record:
    stored = json.loads(meta.get(tx, _KEY) or "{}")
    return {name: (at, cause) for name, (at, cause) in stored.items() if now - at < FORGET_AFTER_SECONDS}


def causes(tx: Tx, now: float) -> dict[str, str]:
    return {name: cause for name, (_, cause) in _load(tx, now).items()}


def name_of(place: Place | None) -> str:
    return f"{place.kind} {place.id}" if place else "the list of new posts"


class UnreadablePlaces:
    def __init__(self, deps: Dependencies) -> None:
        self.deps = deps
        with deps.store.read() as tx:
            self._record = _load(tx, deps.clock())

    @property
    def names(self) -> list[str]:
        now = self.deps.clock()
        return [name for name, (at, _) in self._record.items() if now - at < FORGET_AFTER_SECONDS]

    def add(self, name: str, cause: str, place: Place | None = None) -> None:
        now, known = self.deps.clock(), name in self.names
        with self.deps.store.write() as tx:
            record = _load(tx, now) | {name: (now, cause)}
            meta.put(tx, _KEY, json.dumps(record))
            if place and not known:
                for game_id in sorted(games_at(tx, place.kind, place.id)):
                    tell_mcs(self.deps, tx, game_id, f"unreadable {name} {now}", notices.unreadable(name, cause))
        self._record = record

    def remove(self, names: Collection[str]) -> None:
        if any(name in self._record for name in names):
            record = {name: each for name, each in self._record.items() if name not in names}
            with self.deps.store.write() as tx:
                meta.put(tx, _KEY, json.dumps(record))
            self._record = record
