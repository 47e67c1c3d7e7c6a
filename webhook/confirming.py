"""Buttons for "yes", "yes 2" and "no". Only the open question has them, since "yes" always answers that one."""

from dataclasses import dataclass

from forum_bridge.bridge.referee import questions
from forum_bridge.commands import write
from forum_bridge.markup import Bold, Document
from forum_bridge.replies.service import readings
from forum_bridge.replies.service.notices import quoted
from forum_bridge.rules.model.commands import Confirm
from forum_bridge.rules.model.state import Game
from forum_bridge.store import Store, unconfirmed
from forum_bridge.store.unconfirmed import Unconfirmed


@dataclass(frozen=True, slots=True)
class Confirmation:
    question: Document
    buttons: dict[str, str]  # the label for each command


def open_to(store: Store, account: str, game_id: int) -> Confirmation | None:
    with store.read() as tx:
        asked = next(iter(unconfirmed.of_account(tx, account, game_id)), None)
    return Confirmation(readings.not_run_yet(asked.tag, asked.cause), _buttons(asked)) if asked else None


def open_to_the_mc(store: Store, mc: str, game_id: int, game: Game) -> list[Confirmation]:
    """The players' questions that this MC may answer for them."""
    with store.read() as tx:
        waiting = questions.open_to_the_mc(tx, game_id, game, mc)
    found = []
    for asked in waiting:
        name, prefix = questions.speaking_for(game, asked)
        found.append(
            Confirmation([[Bold(name), f" has not said what {quoted(asked.tag, 80)} means."]], _buttons(asked, prefix))
        )
    return found


def _buttons(asked: Unconfirmed, prefix: str = "") -> dict[str, str]:
    buttons = {}
    for number, reading in enumerate(asked.readings, 1):
        left_out = f", leaving out {quoted(reading.left_out)}" if reading.left_out else ""
        buttons[prefix + write(Confirm(number))] = f"Yes: {readings.shown(reading)}{left_out}"
    return buttons | {prefix + write(Confirm(None)): "No, drop it"}
