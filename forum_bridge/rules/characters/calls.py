"""The MC calls for a move, and the game waits until that character makes one, whichever it is."""

from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.commands import Act
from forum_bridge.rules.model.state import Called, Game, Question
from forum_bridge.rules.turn import Turn


def waiting(game: Game, character: str | None) -> list[Question]:
    return [question for question in game.questions.values() if question.called and question.character == character]


def close(turn: Turn, character: str) -> None:
    """Close a character's open calls. This is filed under the current entry, so undoing that reopens them."""
    for question in waiting(turn.game, character):
        turn.record(e.Closed(question))


def line(game: Game, question: Question, called: Called) -> Act:
    """The command that a player would post to make the called move."""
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
        edges=called.edges,
    )
