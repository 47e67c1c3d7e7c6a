"""After single combat, each side chooses to end it or fight on. If only one would end it, that one picks again."""

from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.moves import Option
from forum_bridge.rules.model.state import Entry, Npc, Question
from forum_bridge.rules.turn import Turn

END, FIGHT_ON = "end", "fight on"
ENDINGS = (
    Option(
        END,
        aliases=("end the fight", "end it", "end now", "stop", "done", "stop the fight", "stop fighting", "end combat"),
    ),
    Option(FIGHT_ON, aliases=("continue", "keep fighting", "keep going", "another round", "carry on")),
)
SPLITS = (
    Option("flee", aliases=("run", "run for it", "run away")),
    Option("submit", aliases=("mercy",)),
    Option(FIGHT_ON, aliases=("after all",)),
)


def questions(turn: Turn, entry: Entry) -> list[Question]:
    """The questions that are still open. Once both sides have answered, this also posts what they chose."""
    pair = (entry.sides[0].character, entry.sides[0].enemy or "")
    figures = [turn.game.figure(name) for name in pair]
    if any(figure is None or figure.status != "active" for figure in figures):
        return []
    if split := [question for question in turn.questions(entry.number) if question.kind == "split"]:
        return split
    preset_endings = {figure.name: figure.ending for figure in figures if isinstance(figure, Npc) and figure.ending}
    answers = {**preset_endings, **entry.endings}
    if silent := [name for name in pair if name not in answers]:
        saved = turn.game.entries.get(entry.number)
        if entry.is_conflict and not (saved and saved.landed):  # only the first time
            turn.publish(r.OfGame("endings asked"))
        return [
            Question(entry.number, "ending", name, options=ENDINGS, count=1, sealed=entry.is_conflict)
            for name in silent
        ]
    want_to_end = [name for name in pair if answers[name] == END]
    if len(want_to_end) == 1:
        other = pair[1] if want_to_end[0] == pair[0] else pair[0]
        turn.publish(r.EndingsDiffer(ends=want_to_end[0], fights_on=other))
        return [Question(entry.number, "split", want_to_end[0], options=SPLITS, count=1)]
    turn.publish(r.OfGame("both end" if want_to_end else "both fight on"))
    return []
