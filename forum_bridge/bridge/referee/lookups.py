"""Posts that wait for a look-up on the forum, such as who started a thread.

While a look-up keeps failing, its author's posts wait. After TIMEOUT_SECONDS the command is refused.
"""

import logging
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from forum_bridge.bridge import faults
from forum_bridge.bridge.calls import SLOW_SECONDS, Call, Calls
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.referee.world import AskTheForum, ForumAnswers
from forum_bridge.forums import Rejected
from forum_bridge.store import log
from forum_bridge.store.inbox import Item, Source

TIMEOUT_SECONDS = 60
logger = logging.getLogger(__name__)


@dataclass
class _Lookup:
    item: Item
    in_new_thread: bool  # the post is in a thread that has no game
    blocks_until: float  # until this time, the game's later posts wait behind this one
    answers: ForumAnswers = field(default_factory=dict)
    question: AskTheForum | None = None  # None once the forum has answered
    call: Call[Any] | None = None
    asked_at: float = 0
    failures: int = 0
    retry_at: float = 0


class Lookups:
    def __init__(self, deps: Dependencies, calls: Calls) -> None:
        self.deps, self._calls = deps, calls
        self._of: dict[int, _Lookup] = {}

    def answers(self, item: Item) -> ForumAnswers:
        return self._of[item.id].answers if item.id in self._of else {}

    def ask(self, item: Item, question: AskTheForum) -> bool:
        """Starts a look-up, and returns whether its answer came at once. The post stays in the inbox meanwhile."""
        now = self.deps.clock()
        if item.id not in self._of:
            with self.deps.store.read() as tx:
                joined = log.thread(tx, item.place_id) if item.kind == "thread" else None
                # Someone who is not in the game must not be able to hold it up.
                is_outsider = joined and joined.game_id not in log.games_of(tx, item.author_id)
            in_new_thread = item.kind == "thread" and joined is None
            self._of[item.id] = _Lookup(item, in_new_thread, 0 if is_outsider else now + SLOW_SECONDS)
        lookup = self._of[item.id]
        lookup.question, lookup.asked_at, lookup.failures, lookup.retry_at = question, now, 0, 0
        self._advance(lookup)
        return lookup.question is None

    def forget_if_answered(self, item: Item) -> None:
        """Call this after each try at a post."""
        if item.id in self._of and not self._of[item.id].question:
            del self._of[item.id]

    def step(self) -> tuple[set[str], set[Source]]:
        """Advances each look-up. Returns the authors whose posts must wait, and the sources that block later posts.

        A waiting post blocks its game's later posts until its look-up is slow or fails. In a thread with no game it
        blocks them for as long as it waits, because a "join" must not overtake "start game".
        """
        for lookup in self._of.values():
            self._advance(lookup)
        now, waiting = self.deps.clock(), [each for each in self._of.values() if each.question]
        blocking = [each for each in waiting if each.in_new_thread or now < each.blocks_until]
        return {each.item.author_id for each in waiting}, {each.item.source for each in blocking}

    def _advance(self, lookup: _Lookup) -> None:
        if not (question := lookup.question):
            return
        if not lookup.call and lookup.retry_at <= self.deps.clock():
            lookup.call = self._calls.start(question.key, partial(question.ask, self.deps.forum), lookup.failures > 0)
        if not (call := lookup.call) or not call.done():
            return
        lookup.call = None
        try:
            answer = call.result()
        except Rejected:
            answer = None
        except Exception as error:
            logger.warning("post=%s waits for the forum: %s", lookup.item.post_id, faults.cause(error))
            now, lookup.failures = self.deps.clock(), lookup.failures + 1
            lookup.blocks_until = 0
            if lookup.failures < 2 or now - lookup.asked_at < TIMEOUT_SECONDS:
                lookup.retry_at = now + faults.retry_delay(lookup.failures, faults.retry_after(error), longest=15)
                return
            answer = error
        lookup.answers[question.key], lookup.question = answer, None
