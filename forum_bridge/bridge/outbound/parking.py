"""Giving up on a reply: it is kept for the admin, and the MC and its reader are told."""

import logging
from collections.abc import Callable

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.outbound.address import Address
from forum_bridge.bridge.outbound.batch import ReplyBatch
from forum_bridge.bridge.outbound.setbacks import Setbacks, label
from forum_bridge.bridge.outbound.telling import tell_mcs
from forum_bridge.forums import ForumError, Rejected
from forum_bridge.markup import Document
from forum_bridge.replies.service import notices
from forum_bridge.store import Tx, outbox
from forum_bridge.store.outbox import Reply

logger = logging.getLogger(__name__)


class Parking:
    def __init__(self, deps: Dependencies, setbacks: Setbacks) -> None:
        self.deps, self._setbacks = deps, setbacks

    def judge(self, reply: Reply, cause: str) -> None:
        """Parks a reply that keeps failing while other replies get through.

        If there are no other replies to compare with, a warning is sent to the MC as a test. If the warning fails too,
        the forum is down, and nothing is parked.
        """
        cause = cause.partition("\n")[0]
        if self._setbacks.hopeless(reply):
            self.park(reply, cause)
        elif self._setbacks.worth_a_warning(reply) and not reply.notice and self._forum_answers():
            with self.deps.store.write() as tx:
                refs = self._tell_mcs(tx, reply, notices.failing, cause)
            self._setbacks.warned(reply, refs)

    def _forum_answers(self) -> bool:
        try:
            self.deps.forum.account(self.deps.forum.me().id)
        except ForumError as error:
            return isinstance(error, Rejected)
        return True

    def park(self, reply: Reply, cause: str, refused: bool = False) -> None:
        """Keep the reply for the admin, and say so to the MC and to whoever should have had it.

        `refused` means that the forum rejected it. Only then does the notice suggest checking the reader's own
        settings.
        """
        logger.error("%s parked: %s", label(reply), cause)
        with self.deps.store.write() as tx:
            if outbox.move(tx, reply, state="parked", error=cause) and not reply.notice:
                if not self._setbacks.warnings(reply):
                    self._tell_mcs(tx, reply, notices.parked, cause)
                if reply.fallback:
                    replies, person = ReplyBatch(self.deps, self._occasion(reply)), Address.of(reply.address).target
                    notice = notices.undeliverable if refused else notices.not_delivered
                    replies.add(Address("thread", reply.fallback), notice(person, reply.name))
                    replies.queue(tx, notice=True)
        self._setbacks.forget(reply)

    def _tell_mcs(self, tx: Tx, reply: Reply, notice: Callable[[str, str, str], Document], cause: str) -> list[str]:
        address = Address.of(reply.address)
        where = {"thread": "the thread", "conversation": "a conversation", "person": reply.name}[address.kind]
        reader = address.target if address.kind == "person" else None
        return tell_mcs(self.deps, tx, reply.game_id, self._occasion(reply), notice(reply.ref, where, cause), reader)

    def _occasion(self, reply: Reply) -> str:
        return f"trouble {reply.ref} {self.deps.clock()}"
