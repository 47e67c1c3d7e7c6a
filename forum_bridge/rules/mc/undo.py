"""Taking back all that an entry or a change did, and finding the later entries and changes that depended on it.

The ledger recalculates sheets, NPCs and settings. This module reverses the rest: effects, calls, offers and sessions.
"""

from collections.abc import Sequence
from dataclasses import replace

from forum_bridge.rules.characters import calls, cast
from forum_bridge.rules.harm import books, dealing, effects, hx, untenable
from forum_bridge.rules.mc import recent, undo_changes
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model import renaming
from forum_bridge.rules.model.commands import Show, Undo
from forum_bridge.rules.model.events import Fact
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Effect, Offer, Question
from forum_bridge.rules.play import flow, history
from forum_bridge.rules.turn import Turn

USERS_SOUGHT = 100  # entries after an undone one that are searched for a use of its effects


def undo(turn: Turn, command: Undo) -> None:
    if turn.by_mc:
        touched = _undo_in_turn(turn, [_meant(turn, each) for each in (*command.together, command.which)])
    else:
        change, latest = undo_changes.players_latest(turn, command)
        touched = _undo_change(turn, change)
        undo_changes.check_meant(turn, command, latest)
    for name in touched:
        untenable.settle(turn, name)


def _undo_in_turn(turn: Turn, handles: list[e.Handle]) -> list[str]:
    """If one of them needs still more undone first, the suggested undo holds those and all of these."""
    touched: list[str] = []
    for handle in handles:
        try:
            if isinstance(handle, e.Change):
                touched += _undo_change(turn, handle)
            else:
                _undo_entry(turn, handle)
        except Refusal as refusal:
            if isinstance(refusal.line, Undo):
                *together, last = dict.fromkeys((*refusal.line.together, *handles))
                refusal.line = Undo(last, tuple(together))
            raise
    return touched


def _meant(turn: Turn, which: e.Handle | str | None) -> e.Handle:
    """`last` and a name mean the latest thing that happened. If that is not the latest move, the MC is asked."""
    if isinstance(which, e.Change):
        return which
    if isinstance(which, int):
        return history.find(turn, which)
    name = None if which in (None, "last") else which
    latest = next((each for each in recent.about(turn, name) if each.stands), None)
    if latest is None:
        return history.find(turn, which)
    entry = history.latest(turn, name and cast.anyone(turn.game, name, by_mc=True), recent.LOOK_BACK)
    if which and latest.handle == entry:
        return entry
    told = latest.listing(turn.game)
    cause = f"The latest thing that happened is {told.handle}, “{told.what}” ({told.who})."
    if entry in (None, latest.handle):
        raise Refusal(f"{cause} Shall I undo it?", Undo(latest.handle))
    title = history.title(turn, entry)
    cause += f" The latest {'move' if name else 'entry'} is #{entry}, “{title.what}” ({title.who})."
    raise Refusal(f"{cause} Which shall I undo?", Undo(latest.handle), others=[Undo(entry)])


def _undo_entry(turn: Turn, number: int) -> None:
    history.check_judge(turn, number)
    if not history.in_effect(turn, number):
        raise Refusal(f"#{number} is undone already.")
    turn.enter(number, history.title(turn, number))
    reverse(turn, number, r.OfGame("undone"))


def _undo_change(turn: Turn, change: e.Change) -> list[str]:
    """Returns the characters whose cells were worked out again."""
    game = turn.game
    turn.leave()
    events = turn.context.past.of_change(change.number) if change.number <= game.last_change else []
    if not events or not isinstance(label := events[0].fact, e.Changed):
        raise Refusal(f"There is no change {e.shown(change)}.", Show("history"), example=True)
    if change in undo_changes.just_undone(turn) or any(isinstance(event.fact, e.Undone) for event in events):
        raise Refusal(f"{e.shown(change)} is undone already.")
    turn.ledger.withdraw(game, turn.ledger.steps_of(change))
    if not turn.by_mc:
        undo_changes.check_nothing_leaned(turn, change, label)
    undo_changes.check_possible(turn, change)
    was_public = any(event.audience == e.PUBLIC for event in events)
    audience = e.PUBLIC if was_public else e.Audience("secret", (turn.author,))
    turn.change = change.number
    turn.emit(e.TakenBack(label.what, game.accounts.get(label.by, ""), by_mc=turn.by_mc), audience)
    undo_changes.follow_gear(turn)
    touched = books.balance(turn, audience)
    for fact in reversed([event.fact for event in events]):
        if isinstance(fact, e.Renamed):
            undo_changes.restore_name(turn, change, fact)
        else:
            _reverse(turn, 0, renaming.as_of_today(game, fact))
    if freed := [was for was, now in (game.former_names | game.secret_names).items() if not _exists(turn, now)]:
        turn.record(e.NamesFreed(tuple(freed)))
    if turn.by_mc:
        _tell_of_leaning(turn, list(turn.ledger.leaned), change)
    turn.record(e.Undone())
    turn.change = None
    return touched


def _exists(turn: Turn, name: str) -> bool:
    return bool(turn.game.figure(name)) or any(sheet.gang == name for sheet in turn.game.sheets.values())


def reverse(turn: Turn, number: int, why: r.Remark, rejected: bool = False) -> None:
    """Take back all that an entry did. Later entries stand."""
    done = history.in_effect(turn, number)
    users = users_of_effects(turn, number, done)
    turn.publish(why)
    flow.close(turn, number)
    for question in turn.questions(number):
        turn.record(e.Closed(question))
    turn.lapse_asked(lambda question: question.entry == number)
    turn.ledger.withdraw(turn.game, turn.ledger.steps_of(number))
    touched = books.balance(turn)
    for fact in reversed(done):
        _reverse(turn, number, fact)
    closed = [fact.question for fact in done if isinstance(fact, e.Closed) and fact.question.kind == "untenable"]
    again = {question.character: question for question in closed if question.entry != number}
    for name in dict.fromkeys([*touched, *(fact.name for fact in done if isinstance(fact, e.StatusSet))]):
        untenable.settle(turn, name, again.get(name))
    _tell_of_leaning(turn, [*users, *turn.ledger.leaned], number)
    turn.record(e.Undone(rejected))


def _tell_of_leaning(turn: Turn, later: Sequence[e.Handle | None], undone: e.Handle) -> None:
    others = [each for each in dict.fromkeys(later) if each != undone]
    entries = sorted(each for each in others if isinstance(each, int))
    changes = [each.number for each in others if isinstance(each, e.Change)]
    if entries or changes:
        turn.confide((turn.author,), r.LeanedOn(tuple(entries[:10]), tuple(changes[:10])))


def adjust(turn: Turn, number: int, name: str, amount: int) -> None:
    """Change a posted blow's amount. If it no longer makes a PC untenable, the fate that they chose is taken back."""
    done = history.in_effect(turn, number)
    blows = [(fact.cause, fact.blow) for fact in done if isinstance(fact, e.Harmed) and fact.name == name and fact.blow]
    was = 0
    for cause, blow in blows:
        was = blow.amount + (was if cause == "blow" else 0)
    dealing.shift(turn, name, amount, "adjust", replace(blows[-1][1], amount=amount, adjusted=True, used=()), was)
    hx.follow_adjustment(turn, done, name, amount)
    picked = turn.ledger.way_back(number, name)
    survived = any(step.now == "dead" for step in picked) and turn.game.sheets[name].harm_left > 0
    if survived or any(step.kind == "comeback" and step.before for step in picked):
        turn.ledger.withdraw(turn.game, picked)
        turn.publish(r.OfCharacter("never untenable", name))
        books.balance(turn)
        for fact in reversed(done):
            if isinstance(fact, e.EffectRemoved) and fact.effect.holder == name and not fact.used:
                _reverse(turn, number, fact)
    untenable.settle(turn, name)


def _reverse(turn: Turn, number: int, fact: Fact) -> None:
    game = turn.game
    match fact:
        case e.EffectGiven(effect) if effect.id in game.effects:
            effects.remove(turn, [game.effects[effect.id]])
        case e.EffectRemoved(effect) if _may_return(turn, number, effect):
            turn.record(e.EffectGiven(effect))
        case e.Closed(question) if question.called and _call_may_return(turn, number, question):
            turn.record(e.Asked(question))
        case e.Offered(offer) if offer.entry == number:
            turn.lapse(lambda each: each.entry == number)
        case e.OfferClosed(offer) if _offer_may_return(turn, number, offer):
            turn.record(e.Offered(offer))
        case e.SessionSet(session, was) if session == game.session:
            turn.record(e.SessionSet(was, was=session))


def _may_return(turn: Turn, number: int, effect: Effect) -> bool:
    game = turn.game
    if effect.id in game.effects or effect.entry == number:
        return False
    if (holder := game.sheets.get(effect.holder)) and not holder.in_play:
        return False
    watching = [each for each in game.effects.values() if each.on in effects.WATCHES and each.holder == effect.holder]
    if effect.on in effects.WATCHES and watching:
        return False
    source = history.in_effect(turn, effect.entry)
    return any(isinstance(fact, e.EffectGiven) and fact.effect.id == effect.id for fact in source)


def _offer_may_return(turn: Turn, number: int, offer: Offer) -> bool:
    """Whether undoing entry `number` reopens an offer that it closed: only if its move and parties still stand."""
    if offer.entry == number or offer.entry in turn.game.offers:
        return False
    parties = filter(None, map(turn.game.figure, (offer.title.who, offer.character)))
    if any(figure.status not in ("active", "untenable") for figure in parties):
        return False
    own = [fact for fact in history.in_effect(turn, offer.entry) if isinstance(fact, e.Offered | e.OfferClosed)]
    return own[-1:] == [e.Offered(offer)]


def _call_may_return(turn: Turn, number: int, call: Question) -> bool:
    sheet = turn.game.sheets.get(call.character or "")
    if sheet is None or call.entry == number or calls.waiting(turn.game, sheet.name):
        return False
    return sheet.in_play and bool(history.in_effect(turn, call.entry))


def users_of_effects(turn: Turn, number: int, done: Sequence[Fact]) -> list[int]:
    """The entries that used an effect which this one left."""
    given = {fact.effect.id for fact in done if isinstance(fact, e.EffectGiven)}
    if not given:
        return []
    found = []
    helped = [fact.entry.sides[0].on for fact in done if isinstance(fact, e.Landed)]
    for later in (*filter(None, helped), *range(number + 1, min(turn.game.last_entry, number + USERS_SOUGHT) + 1)):
        entry = turn.game.entries.get(later)
        # What a sealed conflict uses is for its judges alone.
        if entry and not entry.landed and turn.author not in turn.game.judges(entry):
            continue
        if any(_uses(fact, given) for fact in history.in_effect(turn, later)):
            found.append(later)
    return found


def _uses(fact: Fact, given: set[int]) -> bool:
    match fact:
        case e.EffectRemoved(effect, used):
            return used and effect.id in given
        case e.Landed(entry) | e.EntrySaved(entry):
            return bool(given & effects.claimed(entry))
        case e.Harmed(blow=blow) if blow:
            return bool(given & set(blow.used))
    return False
