"""The bridge's parts, each advanced one step at a time. Scenes and simulations turn them by hand."""

from collections.abc import Callable, Sequence

from forum_bridge.bridge.archiving.jobs import ArchiveJobs
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.inbound import restore
from forum_bridge.bridge.inbound.hints import Hints
from forum_bridge.bridge.inbound.polling import Poller
from forum_bridge.bridge.outbound.sending import Sender
from forum_bridge.bridge.referee.scheduling import Referee
from forum_bridge.forums import Hint


class Bridge:
    def __init__(self, deps: Dependencies, may_send: Callable[[], bool] = lambda: True) -> None:
        self.deps = deps
        self._hints = Hints(deps)
        self.poller = Poller(deps)
        self.referee = Referee(deps)
        self.archive_jobs = ArchiveJobs(deps)
        self.sender = Sender(deps, may_send)

    def hint(self, hints: Sequence[Hint]) -> bool:
        return self._hints.store(hints)

    def work(self) -> bool:
        """Read first, so that posts and messages are all in the inbox before any of them runs."""
        read = self.poller.step()
        if self.poller.behind:
            return read
        if self.poller.read_the_past:
            restore.recover(self.deps, self.referee.cache)
            self.poller.read_the_past = False
        return self.referee.step() or self.referee.remind() or self.referee.seal_asked() or read

    def send(self) -> bool:
        return self.sender.step()

    def drain(self) -> None:
        """Poll now, and do all that can be done without time passing."""
        self.poller.next_poll = 0
        while self.work() | self.send() | self.archive_jobs.step():
            pass
