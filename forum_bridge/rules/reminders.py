"""Private reminders for whoever is being waited on, and later for the MC. Nothing times out."""

from dataclasses import replace

from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.state import Game, Question
from forum_bridge.rules.play import history
from forum_bridge.rules.turn import Turn


def _due(game: Game, question: Question) -> float | None:
    hours = game.settings.remind_hours
    if hours is None or question.kind == "say" or question.reminded >= 2:
        return None
    return question.asked_at + hours * 3600 * (question.reminded + 1)


def next_due(game: Game) -> float | None:
    return min((due for q in game.questions.values() if (due := _due(game, q)) is not None), default=None)


def remind(turn: Turn) -> None:
    game = turn.game
    for question in list(game.questions.values()):
        told: dict[str, None] = {}
        while (due := _due(game, question)) is not None and due <= turn.context.at:
            first = question.reminded == 0
            told.update(
                dict.fromkeys(game.addressees(question) if first else game.judges(game.entries.get(question.entry)))
            )
            question = replace(question, reminded=question.reminded + 1)
        if question != game.questions[question.id]:
            turn.enter(question.entry, history.title(turn, question.entry))
            turn.confide(tuple(told), e.Reminded(question))
