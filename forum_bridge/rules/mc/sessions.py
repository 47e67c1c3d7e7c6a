"""Sessions: starting one, and ending it by asking each player who now knows their character better."""

from dataclasses import replace

from forum_bridge.rules.characters import cast
from forum_bridge.rules.harm import effects, hx
from forum_bridge.rules.mc import rulings
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import EndSession, KnowsBetter, Show, StartSession
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game, KnownBetter, Question, Session
from forum_bridge.rules.play import history
from forum_bridge.rules.turn import Turn


def is_ending(game: Game, entry: int) -> bool:
    return game.session.stage == "ending" and game.session.entry == entry


def _set(turn: Turn, session: Session) -> None:
    turn.record(e.SessionSet(session, was=turn.game.session))


def start(turn: Turn, command: StartSession) -> None:
    game = turn.game
    number = command.number or game.session.number + 1
    if game.session.stage == "ending":
        give_results(turn)
    entry = turn.begin(turn.title("MC", f"start session {number}"))
    if game.session.stage == "running":
        lapse_with_session(turn)
    _set(turn, Session(number, "running", entry))
    playing = (sheet for sheet in game.sheets.values() if sheet.in_play)
    turn.publish(e.SessionOpened(number, tuple(e.Standing(s.name, s.highlights, s.counters) for s in playing)))


def end(turn: Turn, _: EndSession) -> None:
    game, session = turn.game, turn.game.session
    if session.stage == "ending":
        raise Refusal(
            f"Session {session.number} has ended, and #{session.entry} waits for the players. "
            "To go on without them, start the next.",
            Show("queue"),
        )
    number = session.number if session.stage == "running" else session.number + 1
    entry = turn.begin(turn.title("MC", f"end session {number}"))
    rulings.lapse_with_battle(turn)
    lapse_with_session(turn)
    turn.publish(r.OfGame("session ended"))
    playing = [sheet.name for sheet in game.sheets.values() if sheet.in_play]
    asked = playing if len(playing) > 1 and hx.is_kept(turn) else []
    _set(turn, Session(number, "ending" if asked else "over", entry))
    for name in asked:
        turn.ask(Question(entry, "session", name))


def lapse_with_session(turn: Turn) -> None:
    """End what lasts only for a session: offers, questions put to the MC, and the suspension of highlights."""
    turn.close_offers(lambda offer: True)
    turn.close_put_to_mc(lambda question: True)
    effects.remove(turn, [effect for effect in turn.game.effects.values() if effect.on == "suspended"])


def answer(turn: Turn, command: KnowsBetter) -> None:
    """Record who knows a character better. A later answer replaces an earlier one, until the results are posted."""
    game, session = turn.game, turn.game.session
    if session.stage != "ending":
        raise Refusal("No session is ending. To move your own Hx, send a line like “+1 hx with” and the name.")
    asked = {question.character: question for question in turn.questions(session.entry)}
    own = [sheet.name for sheet in game.characters_of(turn.author) if sheet.name in asked]
    sheet = cast.speaker(turn, command.who or (own[0] if len(own) == 1 else None), command, mc_may=True)
    if sheet.name not in asked and all(each.character != sheet.name for each in session.answers):
        raise Refusal(f"{sheet.name} was not in the game when session {session.number} ended.")
    other = cast.pc(game, command.other).name if command.other else None
    if other == sheet.name:
        raise Refusal(f"Name someone other than {other}, or nobody.", replace(command, other=None), example=True)
    turn.enter(session.entry, history.title(turn, session.entry))
    given = KnownBetter(sheet.name, other, command.amount)
    _set(turn, replace(session, answers=(*(a for a in session.answers if a.character != sheet.name), given)))
    if question := asked.pop(sheet.name, None):
        turn.record(e.Closed(question))
    if sheet.account != turn.author:
        turn.publish(r.OfCharacter("answered by mc", sheet.name))
    if asked:
        turn.acknowledge(r.SessionAnswer(given, final=False))


def give_results(turn: Turn) -> None:
    session = turn.game.session
    turn.enter(session.entry, history.title(turn, session.entry))
    for given in session.answers:
        turn.publish(r.SessionAnswer(given))
        if given.other in turn.game.sheets:  # their join may have been undone since the answer
            hx.shift(turn, given.other, given.character, given.amount, "session")
    for question in turn.questions(session.entry):
        turn.record(e.Closed(question))
        turn.publish(r.OfCharacter("no session answer", question.character or ""))
    _set(turn, replace(session, stage="over", answers=()))
