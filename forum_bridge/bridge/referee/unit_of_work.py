"""One transaction's games and replies, and the few games that are kept in memory between transactions."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from cachetools import LRUCache

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.outbound import alerts
from forum_bridge.bridge.outbound.batch import ReplyBatch
from forum_bridge.rules import dice, reminders
from forum_bridge.rules.decide import happen
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.events import Event
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.turn import Context, Turn
from forum_bridge.store import Tx, Unreadable, archives, log, places, steps
from forum_bridge.store.log import Head, Origin

KEPT_GAMES = 100


class UnreadableGame(Unreadable):
    def __init__(self, game_id: int, cause: str) -> None:
        super().__init__(cause)
        self.game_id = game_id


class GameCache:
    """An LRU cache of games. It needs no invalidation, because only one thread of one process writes the log."""

    def __init__(self, deps: Dependencies) -> None:
        self.deps = deps
        self.heads: LRUCache[int, Head] = LRUCache(KEPT_GAMES)
        self.seeds: LRUCache[str, bytes] = LRUCache(10 * KEPT_GAMES)

    @contextmanager
    def transaction(self, label: str = "") -> Iterator["UnitOfWork"]:
        """Opens a unit of work, and queues its replies and alerts when the block ends. See `ReplyBatch` for `label`.

        A game goes back into the cache only once the commit is known to have worked.
        """
        with self.deps.store.write() as tx:
            work = UnitOfWork(self, tx, label)
            yield work
            work.replies.queue()
            for game_id in work.changed:
                alerts.queue(self.deps, tx, game_id, work.game(game_id))
        self.heads.update(work.heads)

    def take(self, tx: Tx, taken: dict[int, Head], game_id: int) -> Game:
        """Moves a game out of the cache and into `taken`, so that a rollback leaves no changed game in the cache."""
        if game_id not in taken:
            taken[game_id] = self.heads.pop(game_id) if game_id in self.heads else _load(tx, game_id)
        return taken[game_id].game


def _load(tx: Tx, game_id: int) -> Head:
    try:
        steps.catch_up(tx, game_id)
        return log.load(tx, game_id)
    except Unreadable as error:
        raise UnreadableGame(game_id, str(error)) from None


def _members(game: Game) -> set[str]:
    return {*game.mcs, *(sheet.account for sheet in game.sheets.values())}


class UnitOfWork:
    def __init__(self, cache: GameCache, tx: Tx, label: str) -> None:
        self.deps, self.tx, self._cache = cache.deps, tx, cache
        self.heads: dict[int, Head] = {}
        self.game: Callable[[int], Game] = partial(cache.take, tx, self.heads)
        self.replies = ReplyBatch(self.deps, tx, label, self.game)
        self.changed: set[int] = set()  # the games that have new events
        self._new_seeds: dict[str, bytes] = {}
        self._draws: Counter[str] = Counter()

    def can_read(self, game_id: int) -> bool:
        try:
            self.game(game_id)
        except UnreadableGame:
            return False
        return True

    def create(self, name: str) -> int:
        head = log.create(self.tx, name)
        self.heads[head.id] = head
        return head.id

    def random_bytes(self, purpose: str) -> bytes:
        self._draws[purpose] += 1
        return self.deps.entropy(f"{purpose} {self.replies.label} {self._draws[purpose]}")

    def new_seed(self, thread_id: str) -> str:
        """Makes a seed and returns its hash. The seed is stored only if an event with that hash is recorded."""
        seed = self.random_bytes(f"seed {thread_id}")
        self._new_seeds[dice.seed_hash(seed)] = seed
        return dice.seed_hash(seed)

    def seed(self, seed_hash: str) -> bytes:
        if seed_hash not in self._cache.seeds:
            self._cache.seeds[seed_hash] = log.seed(self.tx, seed_hash)
        return self._cache.seeds[seed_hash]

    def happen(
        self, game_id: int, context: Context, step: Callable[[Turn], None], origin: Origin, item: int = 0
    ) -> None:
        """Runs a step of the rules that is not a command, such as a reminder, and records and announces its events."""
        game, events = happen(self.game(game_id), context, step)
        self.record(game_id, game, events, origin, item)
        self.replies.add_events(game_id, events)

    def record(self, game_id: int, after: Game, events: Sequence[Event], origin: Origin, item: int = 0) -> None:
        """Appends events to the log, and updates the tables that are derived from it."""
        if not events:
            return
        before = self.game(game_id)
        self.changed.add(game_id)
        steps.record(self.tx, game_id, before, self.heads[game_id].seq, events)
        self.heads[game_id] = log.append(self.tx, self.heads[game_id], after, events, origin)
        for event in events:
            if isinstance(event.fact, e.ThreadSet):
                self._thread_set(game_id, event.fact, origin, item)
            elif isinstance(event.fact, e.PageSet):
                log.set_page(self.tx, game_id, event.fact.token)
            elif isinstance(event.fact, e.ThreadRemoved):
                log.remove_thread(self.tx, event.fact.thread)
                for seed in event.fact.revealed:
                    archives.reveal(self.tx, seed.hash)
                    self._cache.seeds.pop(seed.hash, None)
        if (now_in := _members(after)) != (were_in := _members(before)):
            log.set_members(self.tx, game_id, now_in - were_in, were_in - now_in)
        if (due := reminders.next_due(after)) != reminders.next_due(before):
            # After an outage, people get a question late. Delay its reminder by as much, so that the two don't arrive
            # together.
            late = self.deps.forum_time() - origin.at
            log.set_reminder(self.tx, game_id, None if due is None else due + (late if late > 3600 else 0))

    def _thread_set(self, game_id: int, fact: e.ThreadSet, origin: Origin, item: int) -> None:
        thread = fact.thread
        if thread.seed_hash in self._new_seeds:
            log.add_seed(
                self.tx, thread.seed_hash, self._new_seeds.pop(thread.seed_hash), game_id, thread.id, origin.at
            )
        if fact.joined:
            log.add_thread(self.tx, thread.id, log.GameThread(game_id, origin.at, item))
            if origin.thread_id != thread.id:  # it was added from elsewhere, so nobody has read it yet
                places.add_hints(self.tx, [places.StoredHint("thread", thread.id, origin.at)])
