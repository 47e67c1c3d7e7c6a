"""Matching `pick`, `say` and `ask` to the question or offer that they answer."""

from dataclasses import replace

from forum_bridge.rules.characters import cast
from forum_bridge.rules.harm import untenable
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Act, Answer, Ask, Choice, Say
from forum_bridge.rules.model.names import listed, same
from forum_bridge.rules.model.options import is_pick_from, options_picked
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Entry, Game, Offer, Pick, Question, Side
from forum_bridge.rules.play import conflict, flow, history, new_move, picks, single_combat, taking_up
from forum_bridge.rules.turn import Turn


def open_to(game: Game, account: str, named: str | None = None) -> list[Question]:
    """The questions that an account may answer. `named` is the character that it typed after "as"."""
    return [each for each in (*game.questions.values(), *_replaceable(game)) if _may_answer(game, account, each, named)]


def _may_answer(game: Game, account: str, asked: Question | Offer, named: str | None) -> bool:
    """An account may answer what is put to it. An MC who names someone with `as` may also answer for them."""
    may_stand_in = named is not None and account in game.judges(game.entries.get(asked.entry))
    return (may_stand_in or account in game.addressees(asked)) and (not named or same(asked.character, named))


def _replaceable(game: Game) -> list[Question]:
    """Placeholder questions, with no id, that let a side replace sealed picks which are already complete."""
    return [
        Question(entry.number, "picks", side.character, options=side.move.options, sealed=True)
        for entry in game.entries.values()
        if entry.is_conflict and not entry.landed
        for side in entry.sides
        if side.roll and not picks.missing(game, side)
    ]


def _candidates(turn: Turn, command: Answer | Say | Ask) -> list[Question | Offer]:
    """The questions and offers that take this kind of answer from its author. Refuses if there are none."""
    game = turn.game
    named = cast.anyone(game, command.who, turn.by_mc) if command.who else None
    offers = [offer for offer in reversed(game.offers.values()) if _may_answer(game, turn.author, offer, named)]
    found: list[Question | Offer] = [*open_to(game, turn.author, named), *offers]
    if found := [each for each in found if command.entry in (None, each.entry) and _accepts(each, command)]:
        return found
    if isinstance(command, Ask):
        raise Refusal("You have no question left to ask. They come from a move that allows some.")
    what = "a “say”" if isinstance(command, Say) else "a pick"
    where = f"#{command.entry} is not" if command.entry else "Nothing is"
    if command.entry and command.entry <= game.last_entry and not turn.questions(command.entry):
        where = f"#{command.entry} is finished, so it is not"
    hint = " To answer for a player, start with “as” and their character." if turn.by_mc and not named else ""
    raise Refusal(f"{where} waiting for {what} from {named or 'you'}.{hint}")


def _accepts(asked: Question | Offer, command: Answer | Say | Ask) -> bool:
    if isinstance(command, Answer):
        return bool(asked.options) or asked.kind == "invite"
    return asked.kind == ("say" if isinstance(command, Say) else "ask")


def _only(turn: Turn, found: list[Question | Offer], command: Answer | Say | Ask) -> Question | Offer:
    """The one question or offer that is meant. Open questions come first, then picks to replace, then offers."""
    questions = [each for each in found if isinstance(each, Question)]
    questions = [question for question in questions if question.id] or questions
    sealed = [question for question in questions if question.sealed]
    found = [*questions] or found
    if len({each.entry for each in found}) > 1 or len({question.character for question in sealed}) > 1:
        plays_several = len(turn.game.characters_of(turn.author)) > 1
        lines = (
            replace(command, entry=each.entry, who=each.character if each in sealed and plays_several else command.who)
            for each in found
        )
        numbers = listed((f"#{number}" for number in sorted({each.entry for each in found})), "or")
        raise Refusal(f"That could answer {numbers}: say which.", *lines)
    return found[0]


def answer(turn: Turn, command: Answer) -> None:
    found = _candidates(turn, command)
    if command.then and not command.choices and any(each.kind == "ending" for each in found):
        command = replace(command, choices=(Choice(command.then),), then=None)
    fitting = [each for each in found if is_pick_from(taking_up.choices_for(turn.game, each, command), each.options)]
    asked = _only(turn, fitting or found, command)
    if isinstance(asked, Offer):
        _enter(turn, asked)
        taking_up.pick(turn, asked, command)
        return
    try:
        _answer(turn, asked, command)
    except Refusal as refusal:
        refusal.secret |= asked.sealed
        raise


def ask(turn: Turn, command: Ask) -> None:
    found = _candidates(turn, command)
    offer = _only(turn, [each for each in found if taking_up.from_list(command, each.options)] or found, command)
    assert isinstance(offer, Offer)
    _enter(turn, offer)
    taking_up.ask(turn, offer, command)


def _answer(turn: Turn, question: Question, command: Answer) -> None:
    if question.sealed and turn.context.where != "private":
        cause = "Picks that others can read are not sealed, so I ignored yours. Send them here."
        raise Refusal(cause, replace(command, entry=question.entry))
    if question.kind == "untenable":
        _enter(turn, question)
        untenable.choose(turn, question, _first_option(question, command))
        return
    entry = turn.game.entries[question.entry]
    turn.enter(entry.number, entry.title)
    if command.then and question.character and entry.sides[0].move.flow == "single combat" and not entry.landed:
        entry = replace(entry, endings={**entry.endings, question.character: command.then})
    side = entry.side(question.character)
    match question.kind:
        case "invite" if side:
            _accept_invitation(turn, entry, side, command)
        case "picks" if side:
            _add_picks(turn, entry, side, question, command)
        case "given":
            _give_picks(turn, entry, question, command)
        case "ending":
            _choose_ending(turn, entry, question, _first_option(question, command))
        case "split":
            option = _first_option(question, command)
            _announce_if_by_mc(turn, question)
            name, fights_on = question.character or "", option == single_combat.FIGHT_ON
            turn.publish(r.OfCharacter("fights on after all", name) if fights_on else r.Chose("split", name, (option,)))
            flow.close(turn, entry.number)


def _first_option(question: Question, command: Answer) -> str:
    return options_picked(command.choices, question.options)[0].name


def _enter(turn: Turn, asked: Question | Offer) -> None:
    """Make the next events belong to the finished entry that is being answered."""
    turn.enter(asked.entry, asked.title if isinstance(asked, Offer) else history.title(turn, asked.entry))
    _announce_if_by_mc(turn, asked)


def _is_mc_for_player(turn: Turn, asked: Question | Offer) -> bool:
    """Whether the author is an MC who answers for a player."""
    return turn.author not in turn.game.addressees(asked)


def _announce_if_by_mc(turn: Turn, asked: Question | Offer) -> None:
    if _is_mc_for_player(turn, asked):
        turn.publish(r.OfCharacter("answered by mc", asked.character or ""))


def _accept_invitation(turn: Turn, entry: Entry, kept: Side, command: Answer) -> None:
    """A conflict's target answers with ranked picks, which also rolls their dice."""
    act = Act(None, command.who, choices=command.choices, then=command.then, entry=entry.number)
    if not is_pick_from(command.choices, kept.move.options):
        for move in turn.context.rulebook.moves.values():
            if move.flow and is_pick_from(command.choices, move.options):
                raise Refusal(f"Those picks belong to {move.name}, so name that move.", replace(act, move=move.name))
    side = new_move.side_for(turn, turn.game.sheets[kept.character], kept.move, act, kept)
    conflict.answer(turn, entry, kept, side, act)


def _add_picks(turn: Turn, entry: Entry, side: Side, question: Question, command: Answer) -> None:
    ranking = picks.read(turn.game, side.character, side.move, command.choices, side.ally)
    if entry.is_conflict:
        conflict.repick(turn, entry, side, ranking)
        return
    if ranking and all(pick.option in question.have for pick in ranking):
        raise Refusal(f"{side.character} has picked that already, and each option counts once.")
    side = replace(picks.added(side, ranking), by_mc=side.by_mc or _is_mc_for_player(turn, question))
    flow.advance(turn, replace(entry, sides=(side,)), announce=turn.in_thread)


def _give_picks(turn: Turn, entry: Entry, question: Question, command: Answer) -> None:
    """Record the picks that a side's band leaves to its enemy or to the MC."""
    owed = (side for side in entry.sides if picks.owed(entry, side) > 0)
    side = next(side for side in owed if question.character == (side.enemy if side.band.enemy_picks else None))
    typed = picks.read(turn.game, side.character, side.move, command.choices, side.ally)
    if not (options := tuple(pick.option for pick in typed if pick.option not in question.have)[: question.count]):
        raise Refusal("That is picked already, and each option counts once.")
    entry = conflict.with_side(entry, replace(side, given=(*side.given, *map(Pick, options))))
    if question.sealed:
        turn.confide((turn.author,), r.Chose("further pick", question.character or "", options))
    flow.advance(turn, entry, announce=turn.in_thread)
    if question.sealed:
        conflict.confirm(turn, entry.number, question.character or "")


def _choose_ending(turn: Turn, entry: Entry, question: Question, option: str) -> None:
    name = question.character or ""
    last = sum(each.kind == "ending" for each in turn.questions(entry.number)) == 1
    if question.sealed:
        turn.confide((turn.author,), r.Chose("sealed ending", name, (option,)))
    elif not last:
        chose = r.Chose("first ending", name, (option,))
        if turn.in_thread or _is_mc_for_player(turn, question):
            turn.publish(chose)
        else:
            turn.acknowledge(chose)
    if last or not question.sealed:
        _announce_if_by_mc(turn, question)
    flow.advance(turn, replace(entry, endings={**entry.endings, name: option}))


def say(turn: Turn, command: Say) -> None:
    question = _only(turn, _candidates(turn, command), command)
    turn.enter(question.entry, turn.game.entries[question.entry].title)
    speaker = None if _is_mc_for_player(turn, question) else question.character
    turn.publish(r.SaidWhere(speaker, command.text))
    flow.close(turn, question.entry)


def pass_over(turn: Turn) -> None:
    """Close the author's open "say where" questions: their next post in the thread is taken as the answer."""
    for question in open_to(turn.game, turn.author):
        if question.kind == "say" and question.asked_at <= turn.context.at:
            turn.enter(question.entry, turn.game.entries[question.entry].title)
            flow.close(turn, question.entry)
