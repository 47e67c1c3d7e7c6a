"""The `undo` command: finding the entry or change that it means, and reversing an entry.

The ledger recalculates sheets, NPCs and settings. This module reverses the rest: effects, calls, offers and sessions.
"""

import re
import textwrap
from collections.abc import Sequence

from forum_bridge.rules.characters import cast, identity
from forum_bridge.rules.harm import effects, recalculation, untenable
from forum_bridge.rules.mc import recent, sessions, undo_changes
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Undo
from forum_bridge.rules.model.refusal import LONGEST_NAME, Refusal
from forum_bridge.rules.model.state import Effect, Offer, Question
from forum_bridge.rules.play import flow, history
from forum_bridge.rules.turn import Turn

_USE_SOUGHT_WITHIN = 100  # how many entries after an undone one are searched for a use of its effects


def undo(turn: Turn, command: Undo) -> None:
    """An undo that needs confirming is tried before the question is raised, so nobody confirms one that then fails."""
    meant, question = _meant_by_mc(turn, command) if turn.by_mc else _meant_by_player(turn, command)
    handles = list(dict.fromkeys((*command.together, meant)))
    for at, handle in enumerate(handles):
        try:
            _take_back(turn, handle)
        except Refusal as refusal:
            if isinstance(refusal.line, Undo):  # later things must be undone first, so suggest one longer command
                *together, last = dict.fromkeys((*handles[:at], *refusal.line.together, *handles[at:]))
                refusal.lines = [Undo(last, tuple(together))]
            raise
    if question:
        raise question
    for name in turn.game.sheets:
        untenable.settle(turn, name)


def _meant_by_mc(turn: Turn, command: Undo) -> tuple[e.Handle, Refusal | None]:
    """What the MC's `undo` means, and the question to ask first, if any.

    `last` and a name mean the latest thing that happened. If that is not also the latest move, the MC is asked which.
    """
    which = command.which
    if isinstance(which, e.Handle):
        return which, None
    name = None if which in (None, "last") else which
    latest = next((each for each in recent.about(turn, name) if each.stands), None)
    if latest is None:
        return history.find(turn, which), None
    if isinstance(latest.handle, int):
        history.check_judge(turn, latest.handle)
    entry = history.latest(turn, name and cast.anyone(turn.game, name, by_mc=True), recent.LOOK_BACK)
    if which and latest.handle == entry:
        return entry, None
    told = latest.listing(turn.game)
    cause = f"The latest thing that happened is {told.handle}, “{told.what}” ({told.who})."
    if entry in (None, latest.handle) or turn.author not in turn.game.judges(history.move(turn, entry)):
        return latest.handle, Refusal(f"{cause} Shall I undo it?", Undo(latest.handle))
    title = history.title(turn, entry)
    cause += f" The latest {'move' if name else 'entry'} is #{entry}, “{title.what}” ({title.who})."
    raise Refusal(f"{cause} Which shall I undo?", Undo(latest.handle), Undo(entry))


def _meant_by_player(turn: Turn, command: Undo) -> tuple[e.Handle, Refusal | None]:
    """The player's latest change, and the question to ask first, if it is a join or they wrote "undo last".

    Players can't see change numbers, so the suggested command quotes the change's text instead. That stops a late "yes"
    from undoing a different change.
    """
    which = command.which
    quoted = which if isinstance(which, str) and names.is_forced(which) else None
    if not quoted and which not in (None, "last"):
        raise Refusal("Only the MC can undo that. A bare “undo” takes back your own latest change, such as to a sheet.")
    for sheet in turn.game.characters_of(turn.author):
        identity.check_no_conflict(turn.game, sheet, "You can take a change back")
    if (latest := recent.latest_own_change(turn)) is None:
        raise Refusal("You have no recent change to take back. Only the MC can undo a move or an answer.")
    what = latest.listing(turn.game).what
    typable = textwrap.shorten(re.sub(r"[^\w:+, -]", "", what), LONGEST_NAME, placeholder="")
    if quoted and not names.same(quoted, typable):
        raise Refusal(f"Your latest change is no longer “{names.unquoted(quoted)}”, so I have taken nothing back.")
    joined = any(isinstance(fact, e.SheetWritten) and fact.joined for fact in latest.facts)
    if not quoted and (joined or which == "last" or turn.context.confirmed):
        return latest.handle, Refusal(f"Your latest change is “{what}”. Shall I take it back?", Undo(f'"{typable}"'))
    return latest.handle, None


def _take_back(turn: Turn, handle: e.Handle) -> None:
    turn.ledger.dependents.clear()
    if isinstance(handle, e.Change):
        undo_changes.reverse(turn, handle)
        return
    number = history.find(turn, handle)
    history.check_judge(turn, number)
    if not history.in_effect(turn, number):
        raise Refusal(f"#{number} is undone already.")
    turn.enter(number, history.title(turn, number))
    reverse(turn, number, r.OfGame("undone"))


def reverse(turn: Turn, number: int, why: r.Remark) -> None:
    """Take back all that an entry did, leaving later entries as they are. `why` is the notice that is posted."""
    done = history.in_effect(turn, number)
    users = users_of_effects(turn, number, done)
    turn.publish(why)
    flow.close(turn, number)
    turn.close_questions(lambda question: question.entry == number)
    turn.close_put_to_mc(lambda question: question.entry == number)
    turn.ledger.withdraw(turn.game, turn.ledger.steps_of(number))
    touched = recalculation.apply(turn)
    for fact in reversed(done):
        reverse_fact(turn, number, fact)
    closed = [fact.question for fact in done if isinstance(fact, e.Closed) and fact.question.kind == "untenable"]
    again = {question.character: question for question in closed if question.entry != number}
    for name in dict.fromkeys([*touched, *(fact.name for fact in done if isinstance(fact, e.StatusSet))]):
        untenable.settle(turn, name, again.get(name))
    recalculation.tell_of_dependents(turn, number, users)
    turn.record(e.Undone(rejected=isinstance(why, r.Rejected)))


def reverse_fact(turn: Turn, number: int, fact: e.Fact) -> None:
    """Reverse one of an entry's facts, if it changed something that the ledger does not track."""
    game = turn.game
    match fact:
        case e.EffectGiven(effect) if effect.id in game.effects:
            effects.remove(turn, [game.effects[effect.id]])
        case e.EffectRemoved(effect) if _effect_may_return(turn, number, effect):
            turn.record(e.EffectGiven(effect))
        case e.Closed(question) if question.called and _call_may_return(turn, number, question):
            turn.record(e.Asked(question))
        case e.Closed(Question(asked_in, "session") as question) if asked_in != number:  # its character had left
            if sessions.is_ending(game, asked_in):
                turn.record(e.Asked(question))
        case e.Offered(offer) if offer.entry == number:
            turn.close_offers(lambda each: each.entry == number)
        case e.OfferClosed(offer) if _offer_may_return(turn, number, offer):
            turn.record(e.Offered(offer))
        case e.SessionSet(session, was) if session == game.session:
            turn.record(e.SessionSet(was, was=session))


def _effect_may_return(turn: Turn, number: int, effect: Effect) -> bool:
    """Whether undoing entry `number` gives back an effect that it used up or removed."""
    game = turn.game
    holder = game.sheets.get(effect.holder)
    if effect.id in game.effects or effect.entry == number or (holder and not holder.in_play):
        return False
    watching = [each for each in game.effects.values() if each.on in effects.WATCHES and each.holder == effect.holder]
    if effect.on in effects.WATCHES and watching:
        return False
    source = history.in_effect(turn, effect.entry)
    return any(isinstance(fact, e.EffectGiven) and fact.effect.id == effect.id for fact in source)


def _offer_may_return(turn: Turn, number: int, offer: Offer) -> bool:
    """Whether undoing entry `number` reopens an offer that it closed. Both parties must still be in play."""
    if offer.entry == number or offer.entry in turn.game.offers:
        return False
    parties = filter(None, map(turn.game.figure, (offer.title.who, offer.character)))
    if any(figure.status not in ("active", "untenable") for figure in parties):
        return False
    own = [fact for fact in history.in_effect(turn, offer.entry) if isinstance(fact, e.Offered | e.OfferClosed)]
    return own[-1:] == [e.Offered(offer)]


def _call_may_return(turn: Turn, number: int, call: Question) -> bool:
    """Whether undoing entry `number` reopens the MC's call that it answered or replaced."""
    sheet = turn.game.sheets.get(call.character or "")
    called_since = any(each.called and each.character == call.character for each in turn.game.questions.values())
    if sheet is None or call.entry == number or called_since:
        return False
    return sheet.in_play and bool(history.in_effect(turn, call.entry))


def users_of_effects(turn: Turn, number: int, done: Sequence[e.Fact]) -> list[int]:
    """The entries that used an effect which entry `number` gave. `done` has that entry's facts."""
    given = {fact.effect.id for fact in done if isinstance(fact, e.EffectGiven)}
    if not given:
        return []
    found = []
    helped = [fact.entry.sides[0].helps for fact in done if isinstance(fact, e.Landed)]
    last = min(turn.game.last_entry, number + _USE_SOUGHT_WITHIN)
    for later in (*filter(None, helped), *range(number + 1, last + 1)):
        entry = turn.game.entries.get(later)
        # An MC who is a side in a sealed conflict must not learn which effects it uses.
        if entry and not entry.landed and turn.author not in turn.game.judges(entry):
            continue
        if any(_uses(fact, given) for fact in history.in_effect(turn, later)):
            found.append(later)
    return found


def _uses(fact: e.Fact, given: set[int]) -> bool:
    match fact:
        case e.EffectRemoved(effect, used):
            return used and effect.id in given
        case e.Landed(entry) | e.EntrySaved(entry):
            return bool(given & effects.claimed(entry))
        case e.Harmed(blow=blow) if blow:
            return bool(given & set(blow.used))
    return False
