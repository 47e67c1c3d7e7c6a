"""The bridge's parts, each advanced one step at a time. Scenes and simulations turn them by hand."""

from collections.abc import Callable, Sequence

from forum_bridge.bridge import behind
from forum_bridge.bridge.archivist import Archivist
from forum_bridge.bridge.desk import Desk
from forum_bridge.bridge.hinting import Hints
from forum_bridge.bridge.polling import Poller
from forum_bridge.bridge.refereeing import Referee
from forum_bridge.bridge.sending import Courier
from forum_bridge.forums import Hint


class Bridge:
    def __init__(self, desk: Desk, may_send: Callable[[], bool] = lambda: True) -> None:
        self.desk = desk
        self._hints = Hints(desk)
        self.poller = Poller(desk)
        self.referee = Referee(desk)
        self.archivist = Archivist(desk)
        self.courier = Courier(desk, may_send)

    def hint(self, hints: Sequence[Hint]) -> bool:
        return self._hints.store(hints)

    def work(self) -> bool:
        """Read first, so that posts and messages are all in the inbox before any of them runs."""
        read = self.poller.step()
        if self.poller.behind:
            return read
        if self.poller.read_the_past:
            behind.recover(self.desk, self.referee.shelf)
            self.poller.read_the_past = False
        return self.referee.step() or self.referee.remind() or self.referee.seal_asked() or read

    def send(self) -> bool:
        return self.courier.step()

    def drain(self) -> None:
        """Poll now, and do all that can be done without time passing."""
        self.poller.next_poll = 0
        while self.work() | self.send() | self.archivist.step():
            pass
