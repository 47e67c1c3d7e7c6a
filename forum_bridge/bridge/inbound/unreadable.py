"""Records the places and lists that keep failing to be read, for `doctor` and the metrics. A game's MC is told once."""

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.outbound.batch import tell_mcs
from forum_bridge.bridge.referee.order import games_at
from forum_bridge.forums import Place
from forum_bridge.replies.service import notices
from forum_bridge.store import Tx, meta

FORGET_AFTER_SECONDS = 2 * 3600  # a failure is forgotten after this long, if the place has not been tried again
_KEY = "unreadable"
_Record = dict[str, tuple[float, str]]  # for a name like "thread 12": when it last failed, and why


def _recent(record: _Record, now: float) -> _Record:
    return {name: (at, cause) for name, (at, cause) in record.items() if now - at < FORGET_AFTER_SECONDS}


def causes(tx: Tx, now: float) -> dict[str, str]:
    return {name: cause for name, (_, cause) in _recent(meta.get_json(tx, _KEY, {}), now).items()}


class UnreadablePlaces:
    """The record is in the database for `doctor`, and in memory so that a health check needs no query."""

    def __init__(self, deps: Dependencies) -> None:
        self.deps = deps
        with deps.store.read() as tx:
            self._record: _Record = meta.get_json(tx, _KEY, {})

    @property
    def recent(self) -> _Record:
        return _recent(self._record, self.deps.clock())

    def add(self, name: str, cause: str, place: Place | None = None) -> None:
        now, before = self.deps.clock(), self.recent
        with self.deps.store.write() as tx:
            meta.put_json(tx, _KEY, record := before | {name: (now, cause)})
            if place and name not in before:
                for game_id in sorted(games_at(tx, place.kind, place.id)):
                    tell_mcs(self.deps, tx, game_id, f"unreadable {name} {now}", notices.unreadable(name, cause))
        self._record = record

    def remove(self, name: str) -> None:
        if name in self._record:
            with self.deps.store.write() as tx:
                meta.put_json(tx, _KEY, record := {key: each for key, each in self._record.items() if key != name})
            self._record = record
