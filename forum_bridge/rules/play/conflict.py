"""A conflict between PCs. Its rolls and picks stay sealed until one post reveals them all."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from forum_bridge.rules.characters import cast
from forum_bridge.rules.harm import effects
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Act, Yield
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Entry, Game, Pick, Side
from forum_bridge.rules.play import extras, flow, picks, prize, rolling
from forum_bridge.rules.turn import Turn

_MOST_DICE = 3  # the most dice that one side can roll, with advantage


def check_target(game: Game, side: Side) -> None:
    target = game.sheets[side.enemy or ""]
    if target.status != "active":
        raise Refusal(f"{target.name} is {target.status} and can't fight back. The MC can rule on it with “harm”.")
    for entry in game.entries.values():
        if (old := entry.side(target.name)) and side.character in entry.may_strike(old):
            raise Refusal(f"#{entry.number} is still open between {side.character} and {target.name}.")


def open(turn: Turn, entry: Entry, dice: tuple[int, ...], then: str | None = None, fresh: bool = True) -> None:
    caller = entry.sides[0]
    assert caller.enemy is not None
    targets_move = caller.move if caller.move.flow == "single combat" else _contest_move(turn, caller.move)
    entry = replace(
        entry,
        sides=(caller, Side(caller.enemy, targets_move, caller.character)),
        endings={},
        opened_as=caller.move.flow,
        entrants=(caller.character, caller.enemy),
    )
    turn.publish(r.OfGame("conflict opened"))
    attack(turn, entry, caller, dice, then, fresh)


def attack(turn: Turn, entry: Entry, side: Side, dice: tuple[int, ...], then: str | None, fresh: bool = True) -> None:
    """Roll for a side that has posted its move in the thread, and ask for its picks."""
    effects.alert_watchers(turn, side.enemy, side.character)
    if side.ranking or then:
        turn.confide(_player(turn, side), r.OfGame("picks ignored"))
    side = _roll(turn, entry, replace(side, ranking=(), given=(), final=False), dice, fresh)
    flow.advance(turn, with_side(entry, side))
    if not picks.missing(turn.game, side):
        confirm(turn, entry.number, side.character)


def draw(turn: Turn, entry: Entry, side: Side) -> tuple[int, ...]:
    """Roll a side's dice. Each side has fixed places among the entry's dice, so the order of answers changes nothing.

    The attacker's dice come first, and then the target's. Sides that join later start at places 6, 9, 12 and so on.
    """
    caller = entry.side(entry.title.who)
    if entry.is_drawn_in(side):
        place = rolling.dice_for(caller) if caller else _MOST_DICE
    else:
        place = _MOST_DICE * entry.entrants.index(side.character)
    return turn.draw(entry.title.thread, place, rolling.dice_for(side), 6)


def _contest_move(turn: Turn, otherwise: Move) -> Move:
    """The move that a target answers with by default. It is `otherwise` if the game has no suitable one."""
    rulebook = turn.context.rulebook
    contest = rulebook.get(rulebook.game.contest)
    return contest if contest and contest.flow == "conflict" else otherwise


def _with_move(side: Side, move: Move) -> Side:
    """Keep the roll and change the move. The band is found again, since only some moves have a 12+."""
    assert side.roll is not None
    return replace(side, move=move, roll=replace(side.roll, band=move.band_for(side.roll.total)))


def _player(turn: Turn, side: Side) -> tuple[str, ...]:
    return (turn.game.sheets[side.character].account,)


def _listeners(turn: Turn, side: Side) -> list[str]:
    """Who is told a side's sealed roll and picks: its player, and an MC who has just answered for it."""
    return sorted({*_player(turn, side), *([turn.author] if side.by_mc else [])})


def _roll(turn: Turn, entry: Entry, side: Side, dice: tuple[int, ...], fresh: bool = True) -> Side:
    side = rolling.rolled(turn.game, entry.number, side, dice)
    assert side.roll is not None
    rolled = e.Rolled(side.character, side.roll, move=side.move.name, fresh=fresh, extra=side.extra)
    turn.confide(_listeners(turn, side), rolled)
    return side


def with_side(entry: Entry, side: Side) -> Entry:
    return replace(entry, sides=tuple(side if old.character == side.character else old for old in entry.sides))


def _open_sides(turn: Turn, command: Act | Yield) -> list[tuple[Entry, Side]]:
    """The sides that the command may be for: the author's own, or one that an uninvolved MC names with `as`."""
    game = turn.game
    if not (conflicts := [entry for entry in game.entries.values() if entry.is_conflict and not entry.landed]):
        return []
    named = cast.pc(game, command.who).name if command.who else None
    against = cast.anyone(game, command.enemy) if command.enemy else None
    return [
        (entry, side)
        for entry in conflicts
        for side in entry.sides
        if command.entry in (None, entry.number) and named in (None, side.character)
        if against in (None, *entry.others(side))
        if turn.author in _player(turn, side) or (named and turn.author in game.judges(entry))
    ]


def _only(found: list[tuple[Entry, Side]], command: Act | Yield) -> tuple[Entry, Side]:
    if len(found) > 1:
        which = listed((f"#{entry.number} ({side.character} vs {side.enemy})" for entry, side in found), "or")
        lines = (replace(command, entry=entry.number, who=side.character) for entry, side in found)
        raise Refusal(f"Which conflict: {which}?", *lines)
    return found[0]


def answered_by(turn: Turn, command: Act) -> tuple[Entry, Side] | None:
    """The conflict that this move answers, if it is not a new move."""
    found = _open_sides(turn, command)
    invited = [(entry, side) for entry, side in found if side.roll is None]
    if turn.context.where == "private" or command.move is None:
        invited = invited or found
    if not invited:
        return None
    for_the_prize = [(entry, side) for entry, side in invited if prize.same(entry.title.prize, command.prize)]
    return _only(for_the_prize or invited, command)


def answer(turn: Turn, entry: Entry, old: Side, side: Side, command: Act) -> None:
    """Record a side's move and picks. Their first answer rolls. A later one may change the move, enemy and picks."""
    sheet = turn.game.sheets[side.character]
    private = turn.context.where == "private"
    side = replace(side, by_mc=sheet.account != turn.author, ranking=side.ranking if private else ())
    enemy = _target(turn, entry, old, side, command.enemy)
    if old.roll is None:
        side = replace(side, enemy=enemy)
    else:
        _check_change(entry, old, side, command)
        ranking = side.ranking if side.ranking or side.move.name != old.move.name else old.ranking
        side = replace(_with_move(old, side.move), ally=side.ally, ranking=ranking, by_mc=side.by_mc)
        side = _aimed_at(turn, entry, side, enemy)
    turn.enter(entry.number, entry.title)
    if not private and (command.choices or command.then):
        turn.confide((turn.author,), r.OfGame("picks ignored"))
    if old.roll is None:
        cast.able(sheet)
        entry, side = _agree_on_kind(turn, entry, side)
        extras.check_costs(turn, side)
        side = _roll(turn, entry, side, draw(turn, entry, side))
    if private and command.then:
        entry = replace(entry, endings={**entry.endings, side.character: command.then})
    flow.advance(turn, with_side(entry, side))
    confirm(turn, entry.number, side.character)


def _target(turn: Turn, entry: Entry, old: Side, answered: Side, typed: str | None = None) -> str | None:
    """Whom a side strikes. An answer names them after its move, or after a pick: "pick terrible harm vs Marie"."""
    named = [cast.anyone(turn.game, typed)] if typed else []
    named += [pick.enemy or "" for pick in answered.ranking if not answered.move.option(pick.option).needs_enemy]
    named = [name for name in dict.fromkeys(named) if name in entry.others(old)]
    if len(named) > 1:
        raise Refusal(f"{old.character} strikes only one side: name {listed(named, 'or')}.")
    if named and named[0] not in entry.may_strike(old):
        raise Refusal(f"{old.character} named {old.enemy} in #{entry.number}, and can't strike anyone else in it.")
    return named[0] if named else old.enemy


def _aimed_at(turn: Turn, entry: Entry, side: Side, enemy: str | None) -> Side:
    """Change the target of a side that has already rolled."""
    if enemy == side.enemy:
        return side
    if any(effect.against for effect in turn.game.effects.values() if effect.id in side.used):
        raise Refusal(f"{side.character}'s roll used a bonus against {side.enemy}, so they can't strike anyone else.")
    return rolling.with_choices(turn.game, entry.number, replace(side, enemy=enemy))


def _check_change(entry: Entry, old: Side, side: Side, command: Act) -> None:
    """Refuse a second answer that would change the roll or the weapon, or that changes nothing."""
    _check_not_final(entry, old)
    was, now = ((move.flow, move.stat, move.stats, move.counter) for move in (old.move, side.move))
    arms = (command.weapon, command.more_harm, command.ap)
    changed = any((command.modifiers, command.orders, command.stat, command.edges, command.named, command.spend, *arms))
    new_aim = command.enemy and entry.is_crowded
    if was != now or changed or not (command.move or command.choices or new_aim):
        raise Refusal(f"{side.character} has already rolled for #{entry.number}. Only the picks can change.")


def _check_not_final(entry: Entry, side: Side) -> None:
    if entry.outcome is not None:
        sides = "All sides" if entry.is_crowded else "Both sides"
        raise Refusal(f"{sides} of #{entry.number} are in, so the picks can't change. It waits for the MC.")
    if side.final:
        raise Refusal(f"{side.character}'s picks in #{entry.number} became final when every side's were in.")


def _agree_on_kind(turn: Turn, entry: Entry, side: Side) -> tuple[Entry, Side]:
    """A conflict is single combat only if both sides chose that. If just one did, that side seizes by force instead."""
    caller = entry.sides[0]
    seize = _contest_move(turn, side.move if side.move.flow == "conflict" else caller.move)
    if caller.move.flow == side.move.flow:
        return entry, side
    if side.move.flow == "single combat":
        turn.confide((turn.author,), r.OfGame("seizing instead"))
        kept = tuple(pick for pick in side.ranking if any(pick.option == option.name for option in seize.options))
        return entry, replace(side, move=seize, ranking=kept)
    turn.confide(_player(turn, caller), r.OfGame("seizing instead, pick again"))
    caller = rolling.with_choices(turn.game, entry.number, replace(_with_move(caller, seize), ranking=()))
    entry = replace(with_side(entry, caller), title=replace(entry.title, what=seize.name), endings={})
    turn.enter(entry.number, entry.title)
    return entry, side


def repick(turn: Turn, entry: Entry, side: Side, ranking: tuple[Pick, ...]) -> None:
    """Change sealed picks. With two allowed, "pick 3" adds to an earlier "pick 1", but replaces "pick 1, 2"."""
    incomplete = picks.missing(turn.game, side) and entry.outcome is None
    if not incomplete:  # a redo can owe a pick to a side whose other picks are final
        _check_not_final(entry, side)
    if ranking:
        enemy = side.enemy if side.final else _target(turn, entry, side, replace(side, ranking=ranking))
        side = picks.added(side, ranking) if incomplete else replace(side, ranking=ranking)
        side = _aimed_at(turn, entry, side, enemy)
        side = replace(side, by_mc=turn.game.sheets[side.character].account != turn.author)
    flow.advance(turn, with_side(entry, side))
    confirm(turn, entry.number, side.character)


def confirm(turn: Turn, number: int, character: str) -> None:
    """Tell a side what it has sealed. About the other sides, this reveals only whether all have answered."""
    entry = turn.game.entries.get(number)
    side = entry.side(character) if entry and not entry.landed else None
    if entry is None or side is None:
        return
    told = _listeners(turn, side)
    asked = [question for question in turn.questions(number) if question.character == character]
    if taken := picks.taken(turn.game, side):
        turn.confide(told, e.Picked(character, taken, e.BY_MC if side.by_mc else ""))
    if aim := aim_of(turn.game, entry, side):
        turn.confide(told, aim)
    for question in asked:
        turn.ask(question)
    if entry.outcome:
        turn.confide(told, r.OfGame("all sides in" if entry.is_crowded else "both sides in"))
    elif not asked and taken and not side.final:
        turn.confide(told, r.OfGame("picks sealed, among several" if entry.is_crowded else "picks sealed"))
    elif not asked:
        turn.confide(told, r.OfGame("part sealed"))


def aim_of(game: Game, entry: Entry, side: Side) -> r.Aim | None:
    """Whom a side strikes, and whom else they could. Only the side first attacked, among three or more, can choose."""
    if not (entry.is_crowded and entry.is_drawn_in(side)):
        return None
    may_turn = not side.final and (side.roll or game.sheets[side.character].status == "active")
    instead = tuple(name for name in entry.others(side) if may_turn and name != side.enemy)
    return r.Aim(entry.number, side.character, side.enemy if entry.side(side.enemy) else None, instead)


def give_way(turn: Turn, command: Yield) -> None:
    """The `yield` command."""
    found = [pair for pair in _open_sides(turn, command) if pair[1].roll is None]
    if not found:
        raise Refusal("Only the target of a conflict can yield, and only before rolling.")
    entry, side = _only(found, command)
    turn.enter(entry.number, entry.title)
    how: Final = "yielded" if turn.game.sheets[side.character].account == turn.author else "yielded by mc"
    if goes_on_without(turn, entry, [side.character], how):
        return
    turn.publish(r.OfCharacter(how, side.character))
    # The attacker has rolled, so their roll bonuses are spent. A +1choice is kept: spending it would reveal their band.
    used = [each for other in entry.sides for each in other.used if each in turn.game.effects]
    effects.use_up(turn, [each for each in used if turn.game.effects[each].on == "roll"])
    prize.mark_rivals(turn, entry)
    flow.close(turn, entry.number)


def goes_on_without(turn: Turn, entry: Entry, leaving: Sequence[str], how: r.Leaving) -> bool:
    """Take these sides out of a conflict, if at least two remain. Anyone who aimed at a leaver strikes nobody."""
    rest = tuple(side for side in entry.sides if side.character not in leaving)
    if len(rest) < 2 or entry.outcome is not None:
        return False
    for name in dict.fromkeys(leaving):
        turn.publish(r.ConflictLeft(how, name, tuple(side.character for side in rest)))
    flow.advance(turn, replace(entry, sides=rest))
    return True
