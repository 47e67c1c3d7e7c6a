"""Sending turn alerts through Apprise. They have their own slots, so an alert that hangs delays no reply."""

import logging
from functools import partial

from forum_bridge.bridge import faults
from forum_bridge.bridge.calls import Call, Calls
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.outbound.address import Address
from forum_bridge.store import outbox
from forum_bridge.store.outbox import Reply

MOST_TRIES = 5
FIRST_PAUSE = 30  # seconds before the first retry. Each later pause is four times as long
logger = logging.getLogger(__name__)
# Apprise's log messages can quote an address, and its addresses contain passwords.
logging.getLogger("apprise").propagate = False


def is_valid(url: str) -> bool:
    """Raises ImportError if Apprise is not installed."""
    import apprise

    return apprise.Apprise.instantiate(url) is not None


def _notify(url: str, alert: Reply) -> bool:
    import apprise

    sender = apprise.Apprise(url, asset=apprise.AppriseAsset(app_id="forum-bridge", async_mode=False))
    return bool(sender.notify(alert.text or "", alert.title, body_format=apprise.NotifyFormat.TEXT))


class AlertSender:
    def __init__(self, deps: Dependencies, calls: Calls) -> None:
        self.deps, self._calls = deps, calls
        self._urls = {address.id: address.url for address in deps.config.alerts}
        self._under_way: dict[str, tuple[Reply, Call[bool]]] = {}  # by address

    def step(self) -> bool:
        if not self._urls:
            return False
        with self.deps.store.read() as tx:
            alerts = outbox.listed(tx, (outbox.ALERT,))
        for alert in alerts:
            if alert.next_at <= self.deps.clock() and alert.address not in self._under_way:
                self._start(alert)
        ended = [(alert, call) for alert, call in self._under_way.values() if call.done()]
        for alert, call in ended:
            self._finish(alert, call)
            del self._under_way[alert.address]
        return bool(ended)

    def _start(self, alert: Reply) -> None:
        if (url := self._urls.get(Address.of(alert.address).target)) is None:  # the admin has removed this address
            with self.deps.store.write() as tx:
                outbox.drop_alerts(tx, alert.address)
        elif call := self._calls.start(alert, partial(_notify, url, alert)):
            self._under_way[alert.address] = alert, call

    def _finish(self, alert: Reply, call: Call[bool]) -> None:
        try:
            cause = None if call.result() else "its service refused it, or could not be reached"
        except Exception as error:
            cause = faults.describe(error)
        now, tries = self.deps.clock(), alert.attempts + 1
        with self.deps.store.write() as tx:
            if cause is None:
                outbox.change(tx, alert, state="sent", text=None, sent_at=now)
            elif tries < MOST_TRIES:
                outbox.change(tx, alert, attempts=tries, next_at=now + FIRST_PAUSE * 4**alert.attempts, error=cause)
            else:
                outbox.change(tx, alert, state="dropped", text=None, error=cause)
        if cause:
            fate = "waits" if tries < MOST_TRIES else "is dropped"
            logger.warning("game=%s alert=%s %s: %s", alert.game_id, alert.ref, fate, cause)
