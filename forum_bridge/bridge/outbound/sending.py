"""Choosing which replies to send next: each address in order, and the games in turn."""

import time
from collections.abc import Callable
from functools import partial

from forum_bridge.bridge.calls import Call, Calls
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.outbound.posting import Poster
from forum_bridge.bridge.outbound.setbacks import Setbacks
from forum_bridge.store import outbox
from forum_bridge.store.outbox import Reply


class Sender:
    """Replies to the same address are sent one after another, so no two calls ever handle the same reply."""

    def __init__(self, deps: Dependencies, calls: Calls, may_send: Callable[[], bool] = lambda: True) -> None:
        self.deps, self._calls, self._may_send = deps, calls, may_send
        self.sent = 0
        self._setbacks = Setbacks(deps.clock)
        self._poster = Poster(deps, self._setbacks)
        self._under_way: dict[str, tuple[Reply, Call[bool]]] = {}  # by address
        self._store_failed = False
        self._served: dict[int | None, int] = {}  # how many replies had been sent when each game last sent one

    @property
    def key_refused(self) -> bool:
        return self._setbacks.key_refused

    def step(self) -> bool:
        """Start one reply for each game that has one, first for the game that has waited longest for its turn."""
        worked = sum(map(self._collect, list(self._under_way))) > 0
        if self.key_refused:  # a successful send clears this, but there may be nothing left to send
            with self.deps.store.read() as tx:
                counts = outbox.counts(tx)
            if not any(counts[state] for state in outbox.PENDING):
                self._setbacks.key_refused = False
        if self._setbacks.all_wait:
            return worked
        for reply in self._next_replies():
            if self._setbacks.all_wait or not self._may_send():
                break
            call = self._calls.start(
                reply, partial(self._poster.deliver, reply), low_priority=self._setbacks.count(reply) > 0
            )
            if call:
                self._under_way[reply.address] = reply, call
                if self._store_failed:  # so that the step fails for as long as the database does
                    call.wait()
                worked |= self._collect(reply.address)
        return worked

    def finish(self, deadline: float) -> bool:
        """Wait for the sends in progress until `deadline`, a `time.monotonic` value. True if all have ended."""
        return all(call.wait(max(0, deadline - time.monotonic())) for _, call in list(self._under_way.values()))

    def _next_replies(self) -> list[Reply]:
        # If the lease was lost and regained, a call from the previous Sender may still be running.
        busy = {*self._under_way, *(call.about.address for call in self._calls.open if isinstance(call.about, Reply))}
        with self.deps.store.read() as tx:
            heads = outbox.heads(tx, self.deps.clock())
        sending = {reply.game_id for reply, call in self._under_way.values() if not call.slow}
        games = sending | {reply.game_id for reply in heads}
        self._served = {game: turn for game, turn in self._served.items() if game in games}
        firsts: dict[int | None, Reply] = {}
        for reply in sorted(heads, key=self._setbacks.stubborn):
            if reply.address not in busy and reply.game_id not in sending:
                firsts.setdefault(reply.game_id, reply)
        return sorted(firsts.values(), key=lambda r: (self._setbacks.stubborn(r), self._served.get(r.game_id, 0)))

    def _collect(self, address: str) -> bool:
        reply, call = self._under_way[address]
        if not call.done:
            return False
        del self._under_way[address]
        self._store_failed = True
        if call.result():
            self.sent += 1
            self._served[reply.game_id] = self.sent
        self._store_failed = False
        return True
