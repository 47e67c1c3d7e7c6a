"""The buttons on each card of a person's page. The grammar's tables define them: see `commands.Control`.

A page holds the form of only one button, the one that was pressed, so that it stays small with a large cast.
"""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field

from forum_bridge.commands import Control, controls, spell, write
from forum_bridge.replies.reader import Reader
from forum_bridge.rules.characters import gear
from forum_bridge.rules.model.commands import SetClock
from forum_bridge.rules.model.state import XP, Clock, Sheet
from forum_bridge.rules.rulebook.own import of_characters
from webhook.hosted.actions import Action, Lists, parts_of

ANSWER = "answer"  # `?do=ID` opens a control, and `?do=answer` shows the referee's reply to the last one used


@dataclass(frozen=True, slots=True)
class Button:
    id: str
    control: Control
    action: Action | None  # its form, or None while it is closed


@dataclass(frozen=True, slots=True)
class Card:
    id: str
    title: str
    usual: list[Button] = field(default_factory=list)
    rare: list[Button] = field(default_factory=list)  # shown under "More"

    @property
    def opened(self) -> Button | None:
        return next((button for button in (*self.usual, *self.rare) if button.action), None)


def _id(*words: str) -> str:
    """An id for a card or a button. It is a hash, because ids go in the page's address, and a secret name must not."""
    return hashlib.sha256(repr(words).encode()).hexdigest()[:12]


class Cards:
    """Makes the cards for one reader. `opened` is the id of the button whose form is to be shown."""

    def __init__(self, reader: Reader, opened: str | None) -> None:
        self._view, self._rulebook, self._account, self._opened = reader.view, reader.rulebook, reader.account, opened
        self._is_mc = reader.account in self._view.mcs
        self._pcs = {sheet.name: spell(sheet.name) for sheet in self._view.sheets.values() if sheet.in_play}
        self._npcs = {npc.name: spell(npc.name) for npc in self._view.roster.values() if npc.status == "active"}
        game = self._rulebook.game
        self._lists: Lists = {
            "stat": self._rulebook.stats,
            "highlight": self._rulebook.stats if game.experience == "highlights" else (),
            "harm": [str(amount) for amount in range(1, 10)] if game.harm else (),
            "condition": list(self._view.settings.conditions),
        }

    def of_table(self) -> Card:
        in_session = self._view.session.stage == "running"
        return self._card("the game", "", ["table", "session" if in_session else "no session"])

    def of_list(self, kind: str) -> Card:
        """The buttons that add to the list of "characters", "NPCs" or "clocks"."""
        return self._card(kind, "", [kind])

    def of_sheet(self, sheet: Sheet) -> Card:
        is_own = sheet.account == self._account
        kinds = {"pc": self._is_mc, "own": is_own, "other": not is_own}
        moves = of_characters(self._rulebook, self._view.moves, sheet.name).moves.values()
        counters = dict.fromkeys([XP, *sheet.counters, "barter"])
        lists = {
            "move": [move.name for move in moves if not move.no_roll and move.ally != "needed"],
            "gear": [spell(name) for name in gear.droppable(sheet)],
            "counter": [self._rulebook.game.called(counter) for counter in counters],
        }
        return self._of_name(sheet.name, [kind for kind, applies in kinds.items() if applies and sheet.in_play], lists)

    def of_npc(self, name: str) -> Card:
        """An NPC who is out of the fight, or has no numbers yet, gets only the buttons that need neither."""
        return self._of_name(name, ["npc" if name in self._npcs else "name"], {})

    def of_clock(self, clock: Clock) -> Card:
        return self._card(clock.name, spell(clock.name), ["clock", "shown clock" if clock.shown else "secret clock"])

    @staticmethod
    def segments(clock: Clock) -> list[str]:
        """The command for a tap on each segment: fill the clock up to it or, if it is the last full one, empty it.

        Each command sets the count, because "tick" would count a double tap twice.
        """
        counts = range(1, clock.segments + 1)
        return [write(SetClock(clock.name, count - (count == clock.filled), clock.segments)) for count in counts]

    def of_log(self, handle: str, harmed: Collection[str] = ()) -> Card:
        """The buttons for a line of the log. `handle` is like "#7" or "c12", and `harmed` is who suffered in it."""
        return self._card(handle, handle, ["log"], {"harmed": [spell(name) for name in harmed]})

    def _of_name(self, name: str, kinds: Collection[str], lists: Lists) -> Card:
        about: Lists = {
            "pc": [written for other, written in self._pcs.items() if other != name],
            "anyone": [written for other, written in (self._npcs | self._pcs).items() if other != name],
            "effect": list(dict.fromkeys(each.reason or each.on for each in self._view.held_by(name))),
            "note": [str(number) for number, _ in enumerate(self._view.notes.get(name, ()), 1)],
        }
        return self._card(name, spell(name), kinds, {**about, **lists})

    def _card(self, title: str, subject: str, kinds: Collection[str], lists: Lists | None = None) -> Card:
        """A card with the buttons for any of `kinds`. `subject` fills their {it}, and `lists` their drop-down lists."""
        card = Card(_id(title, *kinds), title)
        for control in controls():
            if any(kind in kinds for kind in control.on.split(", ")):
                action = Action("Send", parts_of(control.line, subject, {**self._lists, **(lists or {})}))
                if action.can_be_filled:
                    own_id = _id(subject, control.line)
                    button = Button(own_id, control, action if own_id == self._opened else None)
                    (card.rare if control.rare else card.usual).append(button)
        return card
