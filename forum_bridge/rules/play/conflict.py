"""PC against PC: sealed rolls and picks, until one exchange reveals them."""

from dataclasses import replace

from forum_bridge.rules.characters import cast
from forum_bridge.rules.harm import effects
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Act, Yield
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Entry, Game, Pick, Sheet, Side
from forum_bridge.rules.play import flow, picks, prize, rolling
from forum_bridge.rules.turn import Turn


def check_target(game: Game, side: Side) -> None:
    target = game.sheets[side.enemy or ""]
    if target.status != "active":
        raise Refusal(f"{target.name} is {target.status} and can't fight back. The MC can rule on it with “harm”.")
    for entry in game.entries.values():
        if (old := entry.side(target.name)) and old.enemy == side.character and entry.is_conflict:
            raise Refusal(f"#{entry.number} is still open between {side.character} and {target.name}.")


def open(turn: Turn, entry: Entry, dice: tuple[int, ...], then: str | None = None, fresh: bool = True) -> None:
    caller = entry.sides[0]
    assert caller.enemy is not None
    in_kind = caller.move if caller.move.flow == "single combat" else _seizing(turn, caller.move)
    target = Side(caller.enemy, in_kind, caller.character)
    entry = replace(entry, sides=(replace(caller, ranking=(), given=()), target), endings={})
    turn.publish(r.OfGame("conflict opened"))
    effects.name_watchers(turn, caller.enemy, caller.character)
    if caller.ranking or then:
        turn.confide(_player(turn, caller), r.OfGame("picks ignored"))
    entry = with_side(entry, _roll(turn, entry, entry.sides[0], dice, fresh))
    flow.advance(turn, entry)
    if not picks.missing(turn.game, entry.sides[0]):
        confirm(turn, entry.number, caller.character)


def _seizing(turn: Turn, otherwise: Move) -> Move:
    """The game's move for contesting, unless a table has dropped it, or replaced it with one that is no conflict."""
    rulebook = turn.context.rulebook
    contest = rulebook.get(rulebook.game.contest)
    return contest if contest and contest.flow == "conflict" else otherwise


def _rebanded(side: Side, move: Move) -> Side:
    """The same roll for another move, which may or may not have a 12+."""
    assert side.roll is not None
    return replace(side, move=move, roll=replace(side.roll, band=move.band_for(side.roll.total)))


def _player(turn: Turn, side: Side) -> tuple[str, ...]:
    return (turn.game.sheets[side.character].account,)


def _roll(turn: Turn, entry: Entry, side: Side, dice: tuple[int, ...], fresh: bool = True) -> Side:
    side = rolling.rolled(turn.game, entry.number, side, dice)
    assert side.roll is not None
    listeners = {*_player(turn, side), *([turn.author] if side.by_mc else [])}
    turn.confide(
        sorted(listeners), e.Rolled(side.character, side.roll, move=side.move.name, fresh=fresh, extra=side.extra)
    )
    return side


def with_side(entry: Entry, side: Side) -> Entry:
    return replace(entry, sides=tuple(side if old.character == side.character else old for old in entry.sides))


def speaks_for(turn: Turn, entry: Entry, character: str, named: str | None) -> bool:
    """A player speaks for their own character; an MC who is no party, for one that they name with `as`."""
    if named is not None and named != character:
        return False
    own = turn.game.sheets[character].account == turn.author
    return own or (named is not None and turn.author in turn.game.judges(entry))


def _open_sides(turn: Turn, number: int | None, who: str | None, enemy: str | None) -> list[tuple[Entry, Side]]:
    conflicts = [entry for entry in turn.game.entries.values() if entry.is_conflict and not entry.landed]
    if not conflicts:
        return []
    named = cast.pc(turn.game, who).name if who else None
    against = cast.anyone(turn.game, enemy) if enemy else None
    return [
        (entry, side)
        for entry in conflicts
        for side in entry.sides
        if number in (None, entry.number)
        and against in (None, side.enemy)
        and speaks_for(turn, entry, side.character, named)
    ]


def _only(found: list[tuple[Entry, Side]], command: Act | Yield) -> tuple[Entry, Side]:
    if len(found) > 1:
        which = listed((f"#{entry.number} ({side.character} vs {side.enemy})" for entry, side in found), "or")
        entry, side = found[0]
        raise Refusal(f"Which conflict: {which}?", replace(command, entry=entry.number, who=side.character))
    return found[0]


def answered_by(turn: Turn, command: Act) -> tuple[Entry, Sheet] | None:
    """The conflict that this move answers, if it is not a new move."""
    found = _open_sides(turn, command.entry, command.who, command.enemy)
    invited = [(entry, side) for entry, side in found if side.roll is None]
    if turn.context.where == "private" or command.move is None:
        invited = invited or found
    if not invited:
        return None
    entry, side = _only(invited, command)
    return entry, turn.game.sheets[side.character]


def answer(turn: Turn, entry: Entry, side: Side, command: Act) -> None:
    """Take a side's move and ranking. The first answer rolls; a later one may change only the variation and picks."""
    old = entry.side(side.character)
    assert old is not None
    sheet = turn.game.sheets[side.character]
    private = turn.context.where == "private"
    side = replace(side, by_mc=sheet.account != turn.author, ranking=side.ranking if private else ())
    if old.roll is not None:
        _check_change(entry, old, side, command)
        ranking = side.ranking if side.ranking or side.move.name != old.move.name else old.ranking
        side = replace(_rebanded(old, side.move), ally=side.ally, ranking=ranking, by_mc=side.by_mc)
    turn.enter(entry.number, entry.title)
    if not private and (command.choices or command.then):
        turn.confide((turn.author,), r.OfGame("picks ignored"))
    if old.roll is None:
        cast.able(sheet)
        entry, side = _reconciled(turn, entry, side)
        after_the_callers = rolling.dice_for(entry.sides[0])
        side = _roll(turn, entry, side, turn.draw(entry.title.thread, after_the_callers, rolling.dice_for(side), 6))
    if private and command.then:
        entry = replace(entry, endings={**entry.endings, side.character: command.then})
    flow.advance(turn, with_side(entry, side))
    confirm(turn, entry.number, side.character)


def _rolls(move: Move) -> object:
    return move.stat, move.stats, move.counter


def _check_change(entry: Entry, old: Side, side: Side, command: Act) -> None:
    check_not_in(entry)
    same_sum = side.move.flow == old.move.flow and _rolls(side.move) == _rolls(old.move)
    changed = any((command.modifiers, command.orders, command.weapon, command.stat, command.more_harm, command.edges))
    if not same_sum or changed or not (command.move or command.choices):
        raise Refusal(f"{side.character} has already rolled for #{entry.number}. Only the picks can change.")


def check_not_in(entry: Entry) -> None:
    if entry.outcome is not None:
        raise Refusal(f"Both sides of #{entry.number} are in, so the picks can't change. It waits for the MC.")


def _reconciled(turn: Turn, entry: Entry, side: Side) -> tuple[Entry, Side]:
    """Single combat needs both to want nothing else. Otherwise both are seizing."""
    caller = entry.sides[0]
    seize = _seizing(turn, side.move if side.move.flow == "conflict" else caller.move)
    if caller.move.flow == side.move.flow:
        return entry, side
    if side.move.flow == "single combat":
        turn.confide((turn.author,), r.OfGame("seizing instead"))
        kept = tuple(pick for pick in side.ranking if any(pick.option == option.name for option in seize.options))
        return entry, replace(side, move=seize, ranking=kept)
    turn.confide(_player(turn, caller), r.OfGame("seizing instead, pick again"))
    caller = rolling.with_choices(turn.game, entry.number, replace(_rebanded(caller, seize), ranking=()))
    entry = replace(with_side(entry, caller), title=replace(entry.title, what=seize.name), endings={})
    turn.enter(entry.number, entry.title)
    return entry, side


def repick(turn: Turn, entry: Entry, side: Side, ranking: tuple[Pick, ...]) -> None:
    """With two picks allowed, "pick 3" adds to an earlier "pick 1", but replaces an earlier "pick 1, 2"."""
    check_not_in(entry)
    if ranking:
        side = picks.added(side, ranking) if picks.missing(turn.game, side) else replace(side, ranking=ranking)
        side = replace(side, by_mc=turn.game.sheets[side.character].account != turn.author)
    flow.advance(turn, with_side(entry, side))
    confirm(turn, entry.number, side.character)


def confirm(turn: Turn, number: int, character: str) -> None:
    """Tell a side what is sealed for it. Of the other side, this says only whether both are in."""
    entry = turn.game.entries.get(number)
    side = entry.side(character) if entry and not entry.landed else None
    if entry is None or side is None:
        return
    told = sorted({*_player(turn, side), *([turn.author] if side.by_mc else [])})
    asked = [question for question in turn.questions(number) if question.character == character]
    if taken := picks.taken(turn.game, side):
        turn.confide(told, e.Picked(character, taken, e.BY_MC if side.by_mc else ""))
    for question in asked:
        turn.ask(question)
    if entry.outcome:
        turn.confide(told, r.OfGame("both sides in"))
    elif not asked:
        turn.confide(told, r.OfGame("picks sealed" if taken else "part sealed"))


def give_way(turn: Turn, command: Yield) -> None:
    found = [pair for pair in _open_sides(turn, command.entry, command.who, command.enemy) if pair[1].roll is None]
    if not found:
        raise Refusal("Only the target of a conflict can yield, and only before rolling.")
    entry, side = _only(found, command)
    turn.enter(entry.number, entry.title)
    own = turn.game.sheets[side.character].account == turn.author
    turn.publish(r.OfCharacter("yielded" if own else "yielded by mc", side.character))
    # The caller did roll, so what went into the roll is spent. A +1choice is not: that would show their band.
    spent = [used for used in entry.sides[0].used if used in turn.game.effects and turn.game.effects[used].on == "roll"]
    effects.use_up(turn, spent)
    prize.mark_rivals(turn, entry)
    flow.close(turn, entry.number)
