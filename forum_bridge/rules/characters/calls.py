"""The MC calls for a move, and the game waits until that character makes any."""

from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Act, Call
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Called, Game, Question
from forum_bridge.rules.turn import Turn


def waiting(game: Game, character: str | None) -> list[Question]:
    return [question for question in game.questions.values() if question.called and question.character == character]


def close(turn: Turn, character: str) -> None:
    """It is filed under the current entry, so that undoing that brings the call back."""
    for question in waiting(turn.game, character):
        turn.record(e.Closed(question))


def refuse_the_mcs_roll(turn: Turn, act: Act) -> None:
    """An MC with no character who posts "Bish, act under fire" most likely wants Bish to roll."""
    if not turn.by_mc or turn.game.characters_of(turn.author):
        return
    playing = [sheet.name for sheet in turn.game.sheets.values() if sheet.in_play]
    if name := names.exact(act.who or act.enemy or "", playing):
        called = Act(act.move, enemy=act.enemy if act.who else None, ally=act.ally)
        raise Refusal("Only a PC's player rolls. You can call for the move.", Call((name,), called), example=True)


def line(game: Game, question: Question, called: Called) -> Act:
    """What the player posts."""
    sheet = game.sheets[question.character or ""]
    several = len(game.characters_of(sheet.account)) > 1
    who = sheet.name if several else None
    return Act(
        called.move,
        who,
        enemy=called.enemy,
        ally=called.ally,
        weapon=called.weapon,
        prize=called.prize,
        modifiers=called.modifiers,
        stat=called.stat,
    )
