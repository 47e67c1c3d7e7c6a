"""A PC whose Harm reaches 0 is "untenable" until their player picks what happens. Also, taking a PC out of play."""

from forum_bridge.rules.harm import effects
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.state import Question, Status, stat_after
from forum_bridge.rules.rulebook import WayBack
from forum_bridge.rules.rulebook.book import DIE
from forum_bridge.rules.turn import Turn


def settle(turn: Turn, name: str, again: Question | None = None) -> None:
    """Make a PC untenable or active, as their Harm requires, and open or close their question.

    `again` is an earlier question to reopen, in place of a new one.
    """
    sheet = turn.game.sheets.get(name)
    if sheet is None or not sheet.in_play:
        return
    status: Status = "untenable" if sheet.harm_left < 1 else "active"
    if status != sheet.status:
        if turn.number is None and status == "untenable":
            turn.begin(turn.title(name, "life becomes untenable"))
        turn.publish(e.StatusSet(name, sheet.status, status))
    asked = [q for q in turn.game.questions.values() if q.kind == "untenable" and q.character == name]
    if status == "active":
        turn.close_questions(lambda question: question in asked)
    elif not asked:
        assert turn.number is not None
        turn.ask(again or Question(turn.number, "untenable", name, options=turn.context.rulebook.untenable, count=1))


def choose(turn: Turn, question: Question, option: str) -> None:
    sheet = turn.game.sheets[question.character or ""]
    turn.record(e.Closed(question))
    if option == DIE.name:
        leave(turn, sheet.name, "dead")
        return
    # The rulebook may have lost this way back since the question was put.
    way = next((way for way in turn.context.rulebook.game.ways_back if way.name == option), WayBack(option))
    if way.stat and way.stat in sheet.stats:
        now = stat_after(sheet.stats[way.stat], way.shift)
        turn.publish(e.StatShifted(sheet.name, way.stat, change=now - sheet.stats[way.stat], now=now))
    if way.says:
        turn.publish(r.Narrated(way.says, {"who": sheet.name}))
    left = min(sheet.harm_max, turn.game.settings.comeback_harm)
    turn.publish(e.Harmed(sheet.name, change=sheet.harm_left - left, now=left, most=sheet.harm_max, cause="comeback"))
    turn.record(e.StatusSet(sheet.name, "untenable", "active"))


def leave(turn: Turn, name: str, status: Status) -> None:
    """Take a PC out of play. Their unfinished moves are closed later, by `decide._settle`."""
    turn.publish(e.StatusSet(name, turn.game.sheets[name].status, status))
    effects.remove(
        turn, [effect for effect in turn.game.effects.values() if effect.holder == name and not effect.aside]
    )
    turn.close_offers(lambda offer: name in (offer.title.who, offer.character))
    turn.close_questions(lambda asked: asked.kind in ("untenable", "call", "session") and asked.character == name)
