"""Help and interference: one try at each roll, and help that comes after the roll.

Late help reuses the roll's dice, and nothing here may depend on a sealed roll.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from forum_bridge.rules.characters import cast, own_moves
from forum_bridge.rules.harm import effects
from forum_bridge.rules.mc import redo, undo
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model import renaming
from forum_bridge.rules.model.commands import Act, Redo
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Effect, Entry, Side
from forum_bridge.rules.play import history, new_move
from forum_bridge.rules.turn import Turn

REACH = 100  # how many entries back help can go
_FOLLOW_UP_QUESTIONS = ("say", "ending", "split", "approval", "untenable")


def act(turn: Turn, command: Act) -> None:
    """Make a move for an ally. A move that modifies rolls, such as help, may be aimed at a roll already made."""
    move = own_moves.find(turn, command.who, command.move)
    if move is None or not move.changes_allys_roll:
        new_move.act(turn, command)
    elif command.entry is None and not command.last_roll:
        new_move.act(turn, command)
        number = turn.game.last_entry
        if any(_all_unused(turn, bonuses) for bonuses in _earlier_tries(turn, number)):
            _drop_second_try(turn, number)
        elif not move.hostile:
            _mention_to_the_mc(turn, number)
    else:
        entry, ally = _aimed_at(turn, command)
        _check_first_try(turn, entry, ally, cast.speaker(turn, command.who, command).name)
        new_move.act(turn, replace(command, ally=ally, entry=None), helps=entry.number)
        _apply_late(turn, turn.game.last_entry, entry, ally, move.hostile)


def redo_keeping_one_try(turn: Turn, command: Redo) -> None:
    """Redo an entry. If it was help that added nothing, as a second try or as weaker help, check that again."""
    number = history.find(turn, command.which)
    told = {fact.what for fact in history.facts(turn, number) if isinstance(fact, r.OfCharacter)}
    redo.redo(turn, command)
    if "tried already" in told and list(_earlier_tries(turn, number)):
        _drop_second_try(turn, number)
    elif "helped better" in told and (entry := history.move(turn, number)):
        side = entry.sides[0]
        helped = history.move(turn, side.helps) if side.helps else None
        if helped and side.ally and (bonuses := _bonuses(turn, number, side.ally)):
            _keep_the_best(turn, number, helped, side.ally, bonuses)


def _moves_in_effect(turn: Turn, numbers: Iterable[int]) -> Iterator[Entry]:
    """The entries with these numbers that are moves and have not been undone."""
    for number in numbers:
        if history.in_effect(turn, number) and (entry := history.move(turn, number)):
            yield entry


def _within_reach(number: int) -> range:
    """The entry numbers that help can reach, from this one backwards."""
    return range(number, max(0, number - REACH), -1)


def _rolls_in(entry: Entry, name: str) -> bool:
    """Whether a character has rolled in an entry. In a conflict that is secret, so every side counts as rolled."""
    side = entry.side(name)
    return side is not None and (entry.is_conflict or side.roll is not None)


def _rolled_after(entry: Entry, name: str) -> int:
    """The game's latest entry just before the character rolled in `entry`. This is 7 if they joined #3 after #7."""
    side = entry.side(name)
    return (side and side.joined_after) or entry.number - 1


def _latest_roll(turn: Turn, name: str, last: int, but: int = 0) -> Entry | None:
    """The entry with the character's latest roll, of those made up to entry `last`. Entry `but` is ignored."""

    def rolls(numbers: Iterable[int]) -> Iterator[Entry]:
        for entry in _moves_in_effect(turn, numbers):
            if entry.number != but and _rolls_in(entry, name) and _rolled_after(entry, name) <= last:
                yield entry

    joined = [number for number in turn.game.last_joined if number in _within_reach(last)]
    found = [*islice(rolls(_within_reach(last)), 1), *rolls(joined)]
    return max(found, key=lambda entry: _rolled_after(entry, name), default=None)


def _aimed_at(turn: Turn, command: Act) -> tuple[Entry, str]:
    """The entry that late help is for, and the character whose roll in it is helped."""
    ally = cast.pc(turn.game, command.ally).name if command.ally else None
    plain = replace(command, entry=None, last_roll=False) if ally else None
    if command.entry is None:
        if ally is None or (entry := _latest_roll(turn, ally, turn.game.last_entry)) is None:
            raise Refusal(f"I find no recent roll by {ally}." if ally else "Say whose roll.", plain, example=True)
        return entry, ally
    number = history.find(turn, command.entry)
    if number not in _within_reach(turn.game.last_entry):
        raise Refusal(f"That reaches back at most {REACH} entries.", plain, example=True)
    entry = next(_moves_in_effect(turn, [number]), None)
    if entry and ally is None and not entry.is_conflict:
        ally = entry.sides[0].character
    if entry is None or ally is None or not _rolls_in(entry, ally):
        line = replace(command, entry=None, last_roll=True) if ally else None
        cause = f"#{number} is not a standing roll by {ally}." if ally else f"Say whose roll in #{number}."
        raise Refusal(cause, line, example=True)
    return entry, ally


def _tries(turn: Turn, entry: Entry, ally: str) -> Iterator[Entry]:
    """Every help or interference for the ally's roll in `entry`, whether it was made after the roll or before it."""
    for later in _moves_in_effect(turn, range(entry.number + 1, turn.game.last_entry + 1)):
        if later.sides[0].helps == entry.number and later.sides[0].ally == ally:
            yield later
    yield from _tries_up_to(turn, _rolled_after(entry, ally), ally, entry.number)


def _tries_up_to(turn: Turn, last: int, ally: str, but: int) -> Iterator[Entry]:
    """Help or interference for the ally's next roll, searching from entry `last` back to their previous roll.

    `but` is the entry being asked about, which does not count as a previous roll.
    """
    previous = _latest_roll(turn, ally, last, but)
    numbers = range(last, _rolled_after(previous, ally), -1) if previous else _within_reach(last)
    for earlier in _moves_in_effect(turn, numbers):
        side = earlier.sides[0]
        if side.move.changes_allys_roll and side.ally == ally and side.helps is None:
            yield earlier


def _check_first_try(turn: Turn, entry: Entry, ally: str, helper: str) -> None:
    for tried in _tries(turn, entry, ally):
        if tried.sides[0].character == helper:
            raise Refusal(f"{helper} has had a try at #{entry.number}, in #{tried.number}, and each gets only one.")


def _bonuses(turn: Turn, number: int, ally: str | None) -> list[Effect]:
    """The roll modifiers that entry `number` gave to the ally."""
    given = [fact.effect for fact in history.in_effect(turn, number) if isinstance(fact, e.EffectGiven)]
    return list({each.id: each for each in given if each.on == "roll" and each.holder == ally}.values())


def _earlier_tries(turn: Turn, number: int) -> Iterator[list[Effect]]:
    """The bonuses from each earlier time that this entry's helper made the same move for the same roll."""
    entry = history.move(turn, number)
    if entry and (side := entry.sides[0]).ally and _bonuses(turn, number, side.ally):
        for tried in _tries_up_to(turn, number - 1, side.ally, number):
            if (tried.sides[0].character, tried.sides[0].move.name) == (side.character, side.move.name):
                yield _bonuses(turn, tried.number, side.ally)


def _all_unused(turn: Turn, bonuses: list[Effect]) -> bool:
    """Whether the ally still has all of these bonuses. If the MC has cleared one, the helper may try again."""
    return all(effect.id in turn.game.effects for effect in bonuses)


def _drop_second_try(turn: Turn, number: int) -> None:
    title = renaming.as_of_today(turn.game, history.title(turn, number))
    turn.enter(number, title)
    effects.remove(turn, _bonuses(turn, number, title.ally))
    turn.publish(r.OfCharacter("tried already", title.ally or ""))


def _mention_to_the_mc(turn: Turn, number: int) -> None:
    """Help that names no roll is for the next one. Tell the MC if it would have changed the last roll's result."""
    ally = history.title(turn, number).ally
    bonus = sum(effect.amount for effect in _bonuses(turn, number, ally))
    entry = _latest_roll(turn, ally, turn.game.last_entry) if ally and bonus else None
    if entry is None or (entry.is_conflict and not entry.landed):
        return
    side = entry.side(ally)
    if side and side.roll and side.move.band_for(side.roll.total + bonus) != side.roll.band:
        turn.confide(turn.game.judges(entry), e.RedoOffered(entry.number, side.character, meant=False))


def _apply_late(turn: Turn, number: int, entry: Entry, ally: str, hostile: bool) -> None:
    """Redo `entry` with the late help from entry `number` if that is safe, and otherwise suggest it to the MC."""
    title = history.title(turn, number)
    if not (bonuses := _bonuses(turn, number, ally)):
        return
    if not hostile and not _keep_the_best(turn, number, entry, ally, bonuses):
        return
    if not hostile and _may_redo_without_mc(turn, entry, number):
        turn.publish(r.OfCharacter("help applied", ally))
        _redo_helped(turn, entry, number, r.OfCharacter("helped late", title.who), with_help=True)
        return
    turn.publish(r.OfCharacter("late for the roll", ally))
    turn.confide(turn.game.judges(entry), e.RedoOffered(entry.number, ally))


def _keep_the_best(turn: Turn, number: int, entry: Entry, ally: str, bonuses: list[Effect]) -> bool:
    """Whether this help beats all other help on the roll. If so, it replaces that help; if not, it is dropped."""
    tries = [each for each in _tries(turn, entry, ally) if each.number != number and not each.sides[0].move.hostile]
    rivals = [effect for each in tries for effect in _bonuses(turn, each.number, ally)]
    best = max((sum(effect.amount for effect in rivals if effect.entry == each.number) for each in tries), default=0)
    if sum(effect.amount for effect in bonuses) <= best:
        effects.remove(turn, bonuses)
        turn.publish(r.OfCharacter("helped better", ally))
        return False
    if rivals:
        waiting = [each for each in rivals if each.id in turn.game.effects and turn.game.effects[each.id].aside is None]
        effects.remove(turn, waiting)
        turn.record(e.EffectGiven(replace(bonuses[0], replaces=tuple(effect.id for effect in rivals))))
    return True


def _may_redo_without_mc(turn: Turn, entry: Entry, helping: int) -> bool:
    """Whether nothing later depends on the entry's result, so that late help can change it at once."""
    game, side = turn.game, entry.sides[0]
    done = history.in_effect(turn, entry.number)
    given = [fact.effect for fact in done if isinstance(fact, e.EffectGiven)]
    touched = {side.character, side.enemy, *(effect.holder for effect in given)}
    # Checked first: otherwise the result could reveal which effects a sealed conflict has used.
    if entry.is_conflict or any(each.is_conflict and any(map(each.side, touched)) for each in game.entries.values()):
        return False
    enemy = game.figure(side.enemy)
    if (enemy and enemy.status not in ("active", "untenable")) or any(each.id not in game.effects for each in given):
        return False
    between = [number for number in range(entry.number + 1, helping) if history.in_effect(turn, number)]
    makers = (renaming.today(game, history.title(turn, number).who) for number in between)
    if side.character in makers or any(each.side(side.character) for each in _moves_in_effect(turn, between)):
        return False
    if _was_answered(turn, entry.number, side, done) or undo.users_of_effects(turn, entry.number, done):
        return False
    return _would_repeat(turn, entry, helping)


def _was_answered(turn: Turn, number: int, side: Side, done: list[e.Fact]) -> bool:
    """Whether anyone has acted on the result: taken its offer, said where, ruled on it, or chosen a comeback."""
    asked = sum(isinstance(fact, r.QuestionPut) and not fact.to_answer for fact in done)
    lapsed = any(isinstance(fact, e.Offered) for fact in done) and number not in turn.game.offers
    return (
        lapsed
        or asked > min(len(side.ranking), side.band.asks)
        or any(isinstance(fact, e.Closed) and fact.question.kind in _FOLLOW_UP_QUESTIONS for fact in done)
        or any(isinstance(fact, e.Harmed) and fact.cause == "adjust" for fact in done)
    )


def _would_repeat(turn: Turn, entry: Entry, helping: int) -> bool:
    """Whether redoing the entry without the help gives the same result. It won't if, say, a stat has risen since."""
    trial = Turn(turn.game, turn.context)
    trial.events = list(turn.events)
    _redo_helped(trial, entry, helping, r.OfGame("redone"), with_help=False)
    again = history.move(trial, entry.number)
    same_roll = again is not None and again.sides[0].roll == entry.sides[0].roll
    same_numbers = (trial.game.sheets, trial.game.npcs) == (turn.game.sheets, turn.game.npcs)
    return same_roll and same_numbers and not trial.ledger.dependents


def _redo_helped(turn: Turn, entry: Entry, helping: int, why: r.Remark, with_help: bool) -> None:
    """Redo a helped entry. Other effects given since it was rolled, such as a +1 forward, are kept out of the redo."""
    used = effects.claimed(entry)
    for effect in list(turn.game.effects.values()):
        wanted = effect.id in used or (with_help and effect.entry == helping)
        if effect.aside is None and effect.entry > entry.number and not wanted:
            turn.record(e.EffectSetAside(effect.id, helping))
    redo.rework(turn, entry, why)
    turn.enter(helping, history.title(turn, helping))
    effects.set_aside(turn, helping, ())
