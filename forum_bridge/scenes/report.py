"""What each step of a scene caused, as JSON and as a transcript."""

from dataclasses import dataclass
from typing import Any

from forum_bridge.rules.harm import dealing
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import renaming
from forum_bridge.rules.model.state import Game, Side
from forum_bridge.scenes.script import Step


@dataclass(frozen=True)
class Played:
    step: Step
    posts: list[str]
    messages: list[tuple[str, str]]  # to whom, and the text
    events: list[e.Event]
    game: Game

    def as_json(self) -> dict[str, Any]:
        """The step's results with nothing hidden, including private messages and sealed picks."""
        return {
            "posts": self.posts,
            "messages": [{"to": to, "text": text} for to, text in self.messages],
            "rolls": [
                self._roll(event.entry, event.fact)
                for event in self.events
                if isinstance(event.fact, e.Rolled) and event.fact.fresh
            ],
            "picks": self._picks(),
            "state": _state(self.game),
        }

    def _roll(self, number: int | None, rolled: e.Rolled) -> dict[str, Any]:
        dice = {"character": rolled.character, "dice": list(rolled.roll.dice), "total": rolled.roll.total}
        if (side := self._side(number, rolled.character)) is None:
            return dice | dict.fromkeys(("move", "enemy", "ally", "weapon"))
        renamed = renaming.as_of_today(self.game, side)  # a later tag in the same post may have renamed them
        weapon = dealing.weapon_of(dealing.fighter(self.game, renamed), side.weapon)
        return dice | {"move": side.move.name, "enemy": side.enemy, "ally": side.ally, "weapon": weapon.name}

    def _side(self, number: int | None, character: str) -> Side | None:
        """The character's part in that entry, or None if the dice belong to no move, as in `roll 2d6`."""
        for event in reversed(self.events):
            if event.entry == number and isinstance(event.fact, e.Landed | e.EntrySaved):
                return event.fact.entry.side(character)
        return None

    def _picks(self) -> list[dict[str, Any]]:
        """The picks made in this step. The same picks may be told to the MC and to the thread, but are listed once."""
        taken = dict.fromkeys(
            (event.entry, event.fact.character, tuple(pick.option for pick in event.fact.picks))
            for event in self.events
            if isinstance(event.fact, e.Picked) and event.fact.picks
        )
        return [{"character": character, "options": list(options)} for _, character, options in taken]


def _state(game: Game) -> dict[str, Any]:
    return {
        "characters": {
            name: {
                "harm": sheet.harm_left,
                "hold": len(game.hold(name)),
                "status": sheet.status,
                "stats": sheet.stats,
                "counters": sheet.counters,
                "armor": sheet.armor,
                "weapons": [{"name": weapon.name, "harm": weapon.harm} for weapon in sheet.weapons],
            }
            for name, sheet in game.sheets.items()
        },
        "npcs": {
            renaming.whole_name(game, name): {"harm_taken": npc.harm_taken, "status": npc.status}
            for name, npc in game.npcs.items()
        },
        "waiting": [
            {"entry": question.entry, "on": game.accounts[account], "for": question.kind}
            for question in game.questions.values()
            for account in game.addressees(question)[:1]
        ],
    }


def transcript(played: list[Played]) -> str:
    """The thread and the private messages, in the order in which they were written."""
    blocks = []
    for each in played:
        step = each.step
        if step.wait is not None:
            said = [(f"({step.wait / 3600:g} hours pass)", "")]
        elif step.target is not None:
            said = [(f"{step.by} {'deletes' if step.post is None else 'edits'} a post", step.post or "")]
        else:
            said = [
                (f"{step.by} posts", step.post) if step.post is not None else (f"{step.by} → Referee", step.pm or "")
            ]
        said += [("Referee posts", text) for text in each.posts]
        said += [(f"Referee → {to}", text) for to, text in each.messages]
        blocks.append(
            "\n".join("\n".join([who, *(f"    {line}".rstrip() for line in text.splitlines())]) for who, text in said)
        )
    return "\n\n".join(blocks) + "\n"
