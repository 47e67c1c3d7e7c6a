"""Buttons for "yes", "yes 2" and "no". Show them only for a person's latest question, which "yes" always answers."""

from forum_bridge.commands import write
from forum_bridge.replies.service import readings
from forum_bridge.replies.service.notices import quoted
from forum_bridge.rules.model.commands import Confirm
from forum_bridge.store.unconfirmed import Unconfirmed


def buttons(asked: Unconfirmed) -> dict[str, str]:
    """The label for each command that would answer the question."""
    labels = {}
    for number, reading in enumerate(asked.readings, 1):
        left_out = f", leaving out {quoted(reading.left_out)}" if reading.left_out else ""
        labels[write(Confirm(number))] = f"Yes: {readings.shown(reading)}{left_out}"
    return labels | {write(Confirm(None)): "No, drop it"}
