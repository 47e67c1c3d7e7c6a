"""Making a move. Every check comes before the dice, so that a refusal never wastes a roll."""

from dataclasses import replace

from forum_bridge.rules import limits
from forum_bridge.rules.characters import cast, own_moves
from forum_bridge.rules.harm import dealing, effects
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Act, RollDice, Show
from forum_bridge.rules.model.moves import Move, band_of
from forum_bridge.rules.model.names import exact, listed, same, unquoted, words_of
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import UNARMED, Arms, Entry, Game, Roll, Sheet, Side, counted
from forum_bridge.rules.play import bookkeeping, conflict, extras, flow, joining, outcome, picks, rolling
from forum_bridge.rules.turn import Turn

_SIGNS_OF_A_GUN = frozenset(
    ("autofire", "gun", "handgun", "shotgun", "rifle", "pistol", "revolver", "magnum", "smg", "9mm")
)


def act(turn: Turn, command: Act, helps: int | None = None) -> None:
    """Make a move, or answer a conflict with one. For late help, `helps` is the entry that it is for."""
    move = own_moves.find(turn, command.who, command.move)
    if command.move and not move:
        raise Refusal(f"{command.who or turn.game.name} has no move called {command.move}.", Show("moves"))
    if (move is None or move.flow) and (answered := conflict.answered_by(turn, command)):
        entry, kept = answered
        sheet = turn.game.sheets[kept.character]
        conflict.answer(turn, entry, kept, side_for(turn, sheet, move or kept.move, command, kept), command)
        if turn.in_thread:  # that someone has answered in private is sealed
            turn.close_calls(sheet.name)
        return
    if move is None:
        raise Refusal("No conflict is waiting for you to contest it.")
    sheet = cast.able(cast.speaker(turn, command.who, command))
    if not turn.in_thread:
        raise Refusal("Moves are made in the open, where everyone can see the dice.", command)
    side = side_for(turn, sheet, move, command)
    extras.check_costs(turn, side)
    side = replace(side, helps=helps) if helps else side
    joined = joining.find(turn, side, command)
    refuse_second_try(turn.game, side)
    if move.leaves_effects:
        limits.check_effects(turn, sheet)
    if is_conflict := move.flow and side.enemy in turn.game.sheets:
        conflict.check_target(turn.game, side)
    if joined:
        joining.join(turn, joined, side, command.then)
        return
    limits.check_open_moves(turn, sheet)
    title = turn.title(sheet.name, move.name, side.enemy, side.ally)
    title = replace(title, prize=command.prize, purpose=command.purpose)
    endings = {sheet.name: command.then} if command.then and move.flow == "single combat" else {}
    entry = Entry(turn.begin(title), title, (side,), endings=endings)
    if side.enemy and cast.is_new_to_the_thread(turn.game, side.enemy):
        turn.publish(r.NewEnemy(side.enemy))
    turn.close_calls(sheet.name)
    dice = () if move.no_roll else turn.draw(title.thread, 0, rolling.dice_for(side), 6)
    if is_conflict:
        conflict.open(turn, entry, dice, command.then)
    else:
        work(turn, entry, dice, fresh=True)


def work(turn: Turn, entry: Entry, dice: tuple[int, ...], fresh: bool) -> None:
    """Resolve a move, other than a conflict, from its dice. `fresh` is False when a redo reuses them."""
    side = rolling.rolled(turn.game, entry.number, entry.sides[0], dice)
    if side.roll:
        turn.publish(e.Rolled(side.character, side.roll, fresh=fresh, extra=side.extra))
        outcome.mark_experience(turn, side)
    elif not side.band.text:
        turn.publish(r.OfGame("no roll"))
    extras.pay(turn, side)
    again = (side.character, side.move.name)
    turn.close_offers(lambda old: old.entry < entry.number and (old.title.who, old.title.what) == again)
    turn.close_put_to_mc(lambda old: old.entry < entry.number and old.character == side.character)
    flow.advance(turn, replace(entry, sides=(side,)), announce=True)
    effects.alert_watchers(turn, side.ally if side.move.hostile else side.enemy, side.character)
    if side.move.exchange:
        effects.alert_watchers(turn, side.ally, side.enemy, but=side.character)


def side_for(turn: Turn, sheet: Sheet, move: Move, command: Act, kept: Side | None = None) -> Side:
    """Check a command, and build the character's side from it. `kept` is their existing side, if they are answering."""
    game, enemy, rolled = turn.game, kept.enemy if kept else None, bool(kept and kept.roll)
    enemy = enemy or (cast.present(game, command.enemy, turn.by_mc) if command.enemy else None)
    ally = None
    if command.ally:
        ally = cast.pc(game, command.ally).name if move.stat == "hx" else cast.present(game, command.ally)
    if (
        enemy == sheet.name
        or (ally == sheet.name and not bookkeeping.is_treatment(move))
        or (enemy == sheet.gang and command.weapon)
    ):
        raise Refusal(f"{sheet.name} can't aim this move at themselves.")
    _check_clauses(game, sheet, move, command, rolled)
    ammo = [thing.name for thing in sheet.gear if "ap" in (*thing.tags, *words_of(thing.name))]
    if exact(command.weapon or "", ammo):  # as in "with ap ammo"
        command = replace(command, weapon=None, ap=True)
    weapon = None if command.rating else cast.weapon(game, sheet, command.weapon)
    side = Side(
        sheet.name,
        move,
        enemy=enemy,
        ally=ally,
        weapon=weapon,
        modifiers=command.modifiers,
        orders=command.orders,
        stat=command.stat,
        ranking=picks.read(game, sheet.name, move, command.choices, ally),
    )
    may_use_ammo = ammo and not (rolled or command.rating) and _takes_ammo(sheet, side)
    if may_use_ammo and _is_a_gun(sheet, side):
        command = replace(command, ap=True)
    if command.rating or command.more_harm or command.ap:
        side = replace(side, arms=_arms(game, side, command))
    elif may_use_ammo and sheet.account == turn.author and not turn.context.confirmed:
        cause = f"{sheet.name} has {ammo[0]}. Is it in use, so that armor doesn't count?"
        raise Refusal(cause, replace(command, ap=True), command)
    return rolling.with_edge(game, extras.checked(turn, sheet, side, command), command.edges)


def _check_clauses(game: Game, sheet: Sheet, move: Move, command: Act, rolled: bool) -> None:
    """Refuse a command that leaves out something that the move needs, or gives something that it can't use."""
    if move.ally == "needed" and not command.ally:
        others = cast.other_pcs(game, sheet.name)
        raise Refusal(
            f"Say whom {move.name} is for.", replace(command, ally=others[0]) if others else None, example=True
        )
    if command.choices and not move.menu:
        later = " Its hold is spent afterwards, with “spend hold”." if move.gives_hold else ""
        raise Refusal(f"There is nothing to pick for {move.name}.{later}", replace(command, choices=()), example=True)
    if move.no_roll and (command.modifiers or command.orders or command.stat or command.edges):
        plain = replace(command, modifiers=(), orders=False, stat=None, edges=())
        raise Refusal(f"There is no roll for {move.name}.", plain)
    if len(move.stats) > 1 and not (command.stat or rolled or move.name in sheet.swaps):
        raise Refusal(
            f"Say which stat you roll: {listed(move.stats, 'or')}.",
            replace(command, stat=move.stats[0]),
            example=True,
        )


def _takes_ammo(sheet: Sheet, side: Side) -> bool:
    """Whether ap ammo could apply: the move deals harm, and its weapon might be a gun."""
    weapon = dealing.weapon_of(sheet, side.weapon)
    is_other = side.weapon == dealing.GANG or weapon == UNARMED or "hand" in weapon.tags or weapon.ap or weapon.stun
    return side.move.may_deal_harm and not is_other


def _is_a_gun(sheet: Sheet, side: Side) -> bool:
    weapon = dealing.weapon_of(sheet, side.weapon)
    return not _SIGNS_OF_A_GUN.isdisjoint((*weapon.tags, *words_of(weapon.name)))


def _arms(game: Game, side: Side, command: Act) -> Arms:
    if not side.move.may_deal_harm:
        named = None if command.rating else command.weapon
        plain = replace(command, weapon=named, rating=None, more_harm=(), ap=False)
        cause = f"{side.move.name.capitalize()} deals no harm itself, so there is none to change."
        raise Refusal(cause, plain, example=True)
    weapon = command.rating and replace(command.rating, name=unquoted(command.weapon or ""))
    if command.ap:
        weapon = replace(weapon or dealing.weapon_of(dealing.fighter(game, side), side.weapon), ap=True)
    return Arms(weapon, command.more_harm)


def refuse_second_try(game: Game, side: Side) -> None:
    """Refuse a move that may be for the same fight as one that the character has not finished."""
    aimed = _enemies(side)
    for entry in game.entries.values():
        if (old := entry.side(side.character)) is None:
            continue
        unknown = any(q.entry == entry.number and q.kind == "enemy" for q in game.questions.values())
        enemies = entry.may_strike(old) if entry.is_conflict else _enemies(old)
        shared = [name for name in enemies if any(same(name, other) for other in aimed)]
        # With no enemy named on one of the two, the MC could later make them the same fight.
        unnamed = not (old.enemy and side.enemy) and (
            old.move.name == side.move.name or (side.move.exchange and old.move.exchange and not entry.landed)
        )
        if shared or unnamed or (unknown and side.move.battle):
            against = f" against {listed(shared)}" if shared else ""
            why = " Its enemy is not known yet." if unknown else ""
            raise Refusal(
                f"{side.character} has an unfinished move{against}, #{entry.number} {entry.title.what}.{why} "
                "Finish that first: the dice can't be tried again."
            )


def _enemies(side: Side) -> list[str]:
    shot = [pick.enemy for pick in side.ranking] if not side.move.flow else []
    return [name for name in dict.fromkeys((side.enemy, *shot)) if name]


def roll_dice(turn: Turn, command: RollDice) -> None:
    """Roll plain dice, such as "roll 2d6+1". No effect applies to them, or is used up."""
    alone = turn.by_mc and command.who is None
    who = turn.context.author.name if alone else cast.speaker(turn, command.who, command).name
    if not turn.in_thread:
        raise Refusal("Dice are rolled in the open, where everyone can see them.", command)
    edge = rolling.edge_of(command.edges)
    if edge and len(command.throws) > 1:
        line = replace(command, throws=command.throws[:1])
        raise Refusal(f"A roll with {edge} takes one kind of dice.", line, example=True)
    title = replace(turn.title(who, f"roll {command.notation}"), purpose=command.purpose)
    turn.begin(title)
    dice: tuple[int, ...] = ()
    for count, sides in command.throws:
        dice += turn.draw(title.thread, len(dice), count + 1 if edge else count, sides)
    total = sum(counted(dice, edge)) + sum(term.amount for term in command.modifiers)
    band = band_of(total) if command.throws == ((2, 6),) else None
    turn.publish(e.Rolled(who, Roll(dice, terms=command.modifiers, total=total, band=band, edge=edge)))
