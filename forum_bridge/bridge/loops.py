"""The bridge's parts, each advanced one step at a time. Scenes and simulations turn them by hand."""

from collections.abc import Callable

from forum_bridge.bridge.archiving.jobs import ArchiveJobs
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.inbound import restore
from forum_bridge.bridge.inbound.intake import Intake
from forum_bridge.bridge.outbound.sending import Sender
from forum_bridge.bridge.referee import background
from forum_bridge.bridge.referee.scheduling import Referee


class Bridge:
    def __init__(self, deps: Dependencies, may_send: Callable[[], bool] = lambda: True) -> None:
        self.deps = deps
        self.intake = Intake(deps)
        self.referee = Referee(deps)
        self.archive_jobs = ArchiveJobs(deps)
        self.sender = Sender(deps, may_send)

    def work(self) -> bool:
        """Read first, so that posts and messages are all in the inbox before any of them runs."""
        read = self.intake.step()
        if self.intake.incomplete:
            return read
        if self.intake.read_the_past:
            restore.recover(self.deps, self.referee.cache)
            self.intake.read_the_past = False
        cache = self.referee.cache
        return self.referee.step() or background.remind(cache) or background.close_asked_threads(cache) or read

    def send(self) -> bool:
        return self.sender.step()

    def drain(self) -> None:
        """Poll now, and do all that can be done without time passing."""
        self.intake.poller.next_poll = 0
        while self.work() | self.send() | self.archive_jobs.step():
            pass
