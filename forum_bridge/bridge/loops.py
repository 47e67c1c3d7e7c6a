"""The bridge's parts, each advanced one step at a time. Scenes and simulations call the steps directly."""

import math
from collections.abc import Callable

from forum_bridge.bridge.archiving.jobs import ArchiveJobs
from forum_bridge.bridge.calls import Calls
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.inbound import restore
from forum_bridge.bridge.inbound.intake import Intake
from forum_bridge.bridge.outbound.alerting import AlertSender
from forum_bridge.bridge.outbound.sending import Sender
from forum_bridge.bridge.referee import background
from forum_bridge.bridge.referee.scheduling import Referee
from forum_bridge.store import backup


class Bridge:
    def __init__(
        self, deps: Dependencies, calls: Calls | None = None, may_send: Callable[[], bool] = lambda: True
    ) -> None:
        """If `calls` is not given, each call to the forum is made within the step that needs it."""
        self.deps, self.calls = deps, calls or Calls(deps.config.calls_at_once)
        self.intake = Intake(deps, self.calls)
        self.referee = Referee(deps, self.calls)
        self.archive_jobs = ArchiveJobs(deps)
        self.sender = Sender(deps, self.calls, may_send)
        self.alert_sender = AlertSender(deps, self.calls.separate())
        self._nothing_due_at = -math.inf  # when reminders and the like were last looked for, and none was due

    def work(self) -> bool:
        """One step of reading and refereeing.

        Reading comes first, to learn which games must wait for an unread place.
        """
        intake = self.intake
        read = intake.step()
        if intake.starting:
            return read
        if intake.check_for_restore:
            if intake.catching_up and restore.noticed(self.deps):
                return read  # recovery must wait until every place is read, to know how much was lost
            restore.recover(self.deps, self.referee.cache)
            intake.check_for_restore = False
            self._note_progress()
        refereed = self.referee.step(intake.unread, intake.poller.started)
        if refereed or (not intake.catching_up and self._do_what_is_due()):
            self._note_progress()
            return True
        return read

    def _do_what_is_due(self) -> bool:
        """Reminders and the like can wait a second, so they are not looked for at every step."""
        now = self.deps.clock()
        if 0 <= now - self._nothing_due_at < 1:
            return False
        if not (worked := background.do_what_is_due(self.referee.cache)):
            self._nothing_due_at = now
        return worked

    def _note_progress(self) -> None:
        """Records outside the database how far the games have got, so that a restore can be noticed."""
        if self.deps.hosted:  # on a forum, the referee's own replies reveal a restore instead
            backup.note_progress(self.deps.store)

    def send(self) -> bool:
        """One step of sending.

        It waits for the first poll, because looking for a reply in doubt needs the forum's time.
        """
        return not self.intake.starting and self.sender.step() | self.alert_sender.step()

    def drain(self) -> None:
        """Poll now, and do all that can be done without time passing."""
        self.intake.poller.next_poll, self._nothing_due_at = 0, -math.inf
        while (self.work() | self.send()) or self.archive_jobs.step():
            pass
