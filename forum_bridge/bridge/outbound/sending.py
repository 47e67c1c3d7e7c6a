"""Choosing which replies to send next: replies to one address go in order, and games take turns."""

import math
from collections.abc import Callable
from concurrent.futures import wait
from functools import partial

from forum_bridge.bridge.calls import Call, Calls
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.outbound.posting import Poster
from forum_bridge.bridge.outbound.retries import Retries
from forum_bridge.store import outbox
from forum_bridge.store.outbox import Reply

DEMOTE_AFTER_FAILURES = 3  # after this many failures, a reply goes to the back of the queue


class Sender:
    """Replies to the same address are sent one after another, so no two calls ever handle the same reply."""

    def __init__(self, deps: Dependencies, calls: Calls, may_send: Callable[[], bool] = lambda: True) -> None:
        self.deps, self._calls, self._may_send = deps, calls, may_send
        self.sent = 0
        self.retries = Retries(deps)
        self._poster = Poster(deps, self.retries)
        self._under_way: dict[str, tuple[Reply, Call[bool]]] = {}  # by address
        self._store_failed = False  # the last send raised an exception, which means that the database is down
        self._last_turn: dict[int | None, int] = {}  # for each game, the value of `sent` after its latest reply

    def step(self) -> bool:
        """Start one reply for each game, longest-waiting game first. Returns whether any send has ended."""
        worked = sum(map(self._collect, list(self._under_way))) > 0
        if self.retries.key_refused:  # a successful send clears this, but there may be nothing left to send
            with self.deps.store.read() as tx:
                if not outbox.next_for_each_address(tx, math.inf):
                    self.retries.key_refused = False
        for reply in self._next_replies():
            if self.retries.is_paused or not self._may_send():
                break
            is_retry = self.retries.count(reply) > 0
            if call := self._calls.start(reply, partial(self._poster.deliver, reply), low_priority=is_retry):
                self._under_way[reply.address] = reply, call
                if self._store_failed:
                    # Otherwise this step would succeed, and the health check would miss that the database is down.
                    wait([call])
                worked |= self._collect(reply.address)
        return worked

    def finish(self, seconds: float) -> bool:
        """Waits this long for the sends in progress. True if all have ended."""
        return not wait([call for _, call in list(self._under_way.values())], seconds).not_done

    def _next_replies(self) -> list[Reply]:
        # If the lease was lost and regained, a call from the previous Sender may still be running.
        busy = {*self._under_way, *(call.about.address for call in self._calls.open if isinstance(call.about, Reply))}
        with self.deps.store.read() as tx:
            candidates = outbox.next_for_each_address(tx, self.deps.clock())
        busy_games = {reply.game_id for reply, call in self._under_way.values() if not call.slow}
        first_of_game: dict[int | None, Reply] = {}
        for reply in sorted(candidates, key=self._rank):
            if reply.address not in busy and reply.game_id not in busy_games:
                first_of_game.setdefault(reply.game_id, reply)
        return list(first_of_game.values())

    def _rank(self, reply: Reply) -> tuple[bool, int]:
        return self.retries.count(reply) >= DEMOTE_AFTER_FAILURES, self._last_turn.get(reply.game_id, 0)

    def _collect(self, address: str) -> bool:
        """Takes the result of the send to this address. False if it is still under way."""
        reply, call = self._under_way[address]
        if not call.done():
            return False
        del self._under_way[address]
        self._store_failed = True  # stays set if `result` raises
        if call.result():
            self.sent += 1
            self._last_turn[reply.game_id] = self.sent
        self._store_failed = False
        return True
