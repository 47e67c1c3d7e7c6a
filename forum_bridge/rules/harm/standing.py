"""Standing effects: those that a character always has, from their sheet, their conditions and their moves."""

from collections.abc import Iterator, Sequence

from forum_bridge.rules.harm.effects import is_among
from forum_bridge.rules.model.moves import BATTLE_MOVES, Grant
from forum_bridge.rules.model.names import key
from forum_bridge.rules.model.state import EVERYONE, Condition, Game, Named, Sheet, Side, Term

Found = list[tuple[str, Grant]]  # pairs of an effect's label in a sum, and the effect


def applying(
    game: Game, holder: str | None, on: str, against: str | None, side: Side | None, named: Sequence[Named] = ()
) -> Found:
    """The holder's standing effects of kind `on` that apply, named ones first. A gang gets its leader's gang effects.

    Effects with the same label count once, so a sheet's "+1harm (merciless)" and a pasted Merciless don't stack. The
    exception is a move that improves a miss to one result and a hit to another, which needs both.
    """
    gang = game.npcs.get(holder or "")
    sheet = game.sheets.get((gang.leader if gang else holder) or "")
    if sheet is None or not (named or _has_any(game, sheet)):
        return []
    found: dict[tuple[str, bool], tuple[str, Grant]] = {}
    for reason, grant in _all(game, sheet, named):
        if grant.on == on and grant.to == ("gang" if gang else "self") and fits(game, grant, against, side):
            found.setdefault((key(reason), on == "result" and grant.on_hit), (reason, grant))
    return list(found.values())


def terms(found: Found) -> list[Term]:
    return [Term(reason, grant.amount) for reason, grant in found]


def best(found: Found) -> Term:
    """The largest of these effects, for kinds that do not add up, such as worn armor."""
    return max(terms(found), key=lambda term: term.amount, default=Term("", 0))


def fits(game: Game, grant: Grant, against: str | None, side: Side | None) -> bool:
    """Whether an effect covers this move and enemy. The caller checks `stats`, since a swap changes the stat."""
    if grant.against in ("pc", "npc") and (against in game.sheets) != (grant.against == "pc"):
        return False
    return not grant.moves or (side is not None and is_among(side.move, grant.moves))


def _has_any(game: Game, sheet: Sheet) -> bool:
    return bool(sheet.bonuses or sheet.swaps or sheet.conditions or sheet.name in game.moves or EVERYONE in game.moves)


def _of_condition(condition: Condition) -> Iterator[Grant]:
    """A condition as roll modifiers: one for its moves and one for its stats. With neither, it is on every roll."""
    if condition.amount and condition.moves:
        yield Grant("roll", condition.amount, moves=condition.moves)
    if condition.amount and (condition.stats or not condition.moves):
        yield Grant("roll", condition.amount, stats=condition.stats)


def _all(game: Game, sheet: Sheet, named: Sequence[Named]) -> Iterator[tuple[str, Grant]]:
    for each in named:
        yield from ((each.reason, grant) for grant in each.effects)
    for bonus in sheet.bonuses:
        yield bonus.reason, Grant("inflict" if bonus.on == "harm" else "armor", bonus.amount)
    for name in sheet.conditions:
        yield from ((name, grant) for grant in _of_condition(game.settings.conditions.get(name, Condition())))
    for move_name in sorted(sheet.swaps, key=lambda name: name == BATTLE_MOVES):  # a swap for one move comes first
        yield "", Grant("swap", 0, moves=(move_name,), name=sheet.swaps[move_name])
    own = game.moves.get(sheet.name)
    shared = game.moves[EVERYONE].moves if EVERYONE in game.moves else ()
    for move in (*(own.moves if own else ()), *shared):
        if move.standing and (own is None or own.get(move.name) in (None, move)):
            yield from ((move.name, grant) for grant in move.standing if not grant.named)
