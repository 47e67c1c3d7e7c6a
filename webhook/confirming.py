"""Buttons for "yes", "yes 2" and "no". Only the open question has them, since "yes" always answers that one."""

from dataclasses import dataclass

from forum_bridge.commands import write
from forum_bridge.markup import Document
from forum_bridge.replies.service import readings
from forum_bridge.replies.service.notices import quoted
from forum_bridge.rules.model.commands import Confirm
from forum_bridge.store import Store, unconfirmed


@dataclass(frozen=True, slots=True)
class Confirmation:
    question: Document
    buttons: dict[str, str]  # the label for each command


def open_to(store: Store, account: str, game_id: int) -> Confirmation | None:
    with store.read() as tx:
        asked = next(iter(unconfirmed.of_account(tx, account, game_id)), None)
    if asked is None:
        return None
    buttons = {}
    for number, reading in enumerate(asked.readings, 1):
        left_out = f", leaving out {quoted(reading.left_out)}" if reading.left_out else ""
        buttons[write(Confirm(number))] = f"Yes: {readings.shown(reading)}{left_out}"
    buttons[write(Confirm(None))] = "No, drop it"
    return Confirmation(readings.not_run_yet(asked.tag, asked.cause), buttons)
