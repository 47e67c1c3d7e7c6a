"""Taking back all that an entry did, and finding the later ones that leaned on it."""

from collections import Counter
from collections.abc import Sequence

from forum_bridge.rules.characters import calls, counters
from forum_bridge.rules.harm import dealing, effects, hx, untenable
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Undo
from forum_bridge.rules.model.events import Fact
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Effect, Offer, Question, Status
from forum_bridge.rules.play import flow, history
from forum_bridge.rules.turn import Turn


def undo(turn: Turn, command: Undo) -> None:
    number = history.find(turn, command.which)
    history.check_judge(turn, number)
    if not history.in_effect(turn, number):
        raise Refusal(f"#{number} is undone already.")
    turn.enter(number, history.title(turn, number))
    reverse(turn, number, r.OfGame("undone"))


def reverse(turn: Turn, number: int, why: r.Remark, rejected: bool = False, overdraw: bool = False) -> None:
    """Take back all that an entry did. Later entries stand.

    A mark that has been spent is taken back only with `overdraw`, and the caller must then lift the counter to 0.
    """
    done = history.in_effect(turn, number)
    leaned = leaning(turn, number, done)
    turn.publish(why)
    flow.close(turn, number)
    for question in turn.questions(number):
        turn.record(e.Closed(question))
    changes: dict[str, int] = {}
    marks: Counter[tuple[str, str]] = Counter()
    for fact in reversed(done):
        if isinstance(fact, e.Harmed):
            changes[fact.name] = changes.get(fact.name, 0) + fact.change
        elif isinstance(fact, e.Marked):
            marks[fact.name, fact.counter] += fact.change
        else:
            _reverse(turn, number, fact)
    for (name, counter), marked in marks.items():
        if back := marked if overdraw else min(marked, counters.count(turn.game.sheets[name], counter)):
            counters.add(turn, name, counter, -back)
    for name, change in reversed(changes.items()):
        if change:
            dealing.shift(turn, name, -change, "undo")
    hx.take_back(turn, done)
    withdrawn = {
        f.question.character: f.question for f in done if isinstance(f, e.Closed) and f.question.kind == "untenable"
    }
    for name in dict.fromkeys([*changes, *(fact.name for fact in done if isinstance(fact, e.StatusSet))]):
        earlier = withdrawn.get(name)
        untenable.settle(turn, name, earlier if earlier and earlier.entry != number else None)
    turn.record(e.Undone(rejected))
    if leaned:
        turn.confide((turn.author,), r.LeanedOn(tuple(leaned)))


def take_back(turn: Turn, number: int, facts: Sequence[Fact]) -> None:
    """Reverse only these of an entry's facts. Harm, counters and Hx are left to the caller."""
    for fact in reversed(facts):
        _reverse(turn, number, fact)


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
        case e.StatShifted(name, stat, change) if change:
            have = game.sheets[name].stats[stat]
            now = max(-3, min(3, have - change))
            turn.publish(e.StatShifted(name, stat, change=now - have, now=now))
        case e.StatusSet(name, was, status) if status in ("dead", "retired", "out"):
            if (figure := game.figure(name)) and figure.status == status:
                back: Status = "active" if was == "untenable" else was
                turn.publish(e.StatusSet(name, status, back))


def _may_return(turn: Turn, number: int, effect: Effect) -> bool:
    game = turn.game
    if effect.id in game.effects or effect.entry == number:
        return False
    if (holder := game.sheets.get(effect.holder)) and not holder.in_play and not _left_in(turn, number, holder.name):
        return False
    watching = [each for each in game.effects.values() if each.on in effects.WATCHES and each.holder == effect.holder]
    if effect.on in effects.WATCHES and watching:
        return False
    source = history.in_effect(turn, effect.entry)
    return any(isinstance(fact, e.EffectGiven) and fact.effect.id == effect.id for fact in source)


def _offer_may_return(turn: Turn, number: int, offer: Offer) -> bool:
    """It lapsed because of this entry, and nothing has become of its move or its parties since."""
    if offer.entry == number or offer.entry in turn.game.offers:
        return False
    for name in (offer.title.who, offer.character):
        figure = turn.game.figure(name)
        if figure and figure.status not in ("active", "untenable") and not _left_in(turn, number, figure.name):
            return False
    own = [fact for fact in history.in_effect(turn, offer.entry) if isinstance(fact, e.Offered | e.OfferClosed)]
    return own[-1:] == [e.Offered(offer)]


def _call_may_return(turn: Turn, number: int, call: Question) -> bool:
    name = call.character or ""
    if call.entry == number or calls.waiting(turn.game, name) or not history.in_effect(turn, call.entry):
        return False
    return turn.game.sheets[name].in_play or _left_in(turn, number, name)


def _left_in(turn: Turn, number: int, name: str) -> bool:
    done = history.in_effect(turn, number)
    return any(isinstance(f, e.StatusSet) and f.name == name and f.now in ("dead", "retired", "out") for f in done)


def leaning(turn: Turn, number: int, done: Sequence[Fact]) -> list[int]:
    """Later entries that used this one's effects, or whose harm, healing or Hx met a limit that this one had moved.

    #7 took Keeler to 1 Harm left, so a blow of 3 in #9 took only 1. Without #7 it would have taken 3.
    """
    given = {fact.effect.id for fact in done if isinstance(fact, e.EffectGiven)}
    hurt = {fact.name for fact in done if isinstance(fact, e.Harmed) and fact.change}
    bonds = {(fact.name, fact.other) for fact in done if isinstance(fact, e.HxShifted)}
    found = []
    last = min(turn.game.last_entry, number + history.LOOK_BACK) if given or hurt or bonds else number
    helped = [fact.entry.sides[0].on for fact in done if isinstance(fact, e.Landed)]
    for later in (*filter(None, helped), *range(number + 1, last + 1)):
        entry = turn.game.entries.get(later)
        # What a sealed conflict uses is for its judges alone.
        if entry and not entry.landed and turn.author not in turn.game.judges(entry):
            continue
        if any(_leans(fact, given, hurt, bonds) for fact in history.in_effect(turn, later)):
            found.append(later)
    return found


def _leans(fact: Fact, given: set[int], hurt: set[str], bonds: set[tuple[str, str]]) -> bool:
    match fact:
        case e.HxShifted(name=name, other=other, xp=xp):
            return xp > 0 and (name, other) in bonds
        case e.EffectRemoved(effect, used):
            return used and effect.id in given
        case e.Landed(entry) | e.EntrySaved(entry):
            return bool(given & effects.claimed(entry))
        case e.Harmed(name=name, now=now, most=most, cause=cause, blow=blow):
            at_limit = cause == "heal" or (most is not None and now == 0)
            return (name in hurt and at_limit) or bool(blow and given & set(blow.used))
    return False
