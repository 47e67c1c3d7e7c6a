"""Spending hold and firing overwatch. Neither rolls any dice."""

from dataclasses import replace

from forum_bridge.rules import limits
from forum_bridge.rules.characters import cast
from forum_bridge.rules.harm import effects
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Choice, FireOverwatch, SpendHold
from forum_bridge.rules.model.moves import AT_ONCE, Band, Move, Option, effects_of, filled
from forum_bridge.rules.model.names import exact, listed, same
from forum_bridge.rules.model.options import choice_of, find
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Effect, Entry, Pick, Sheet, Side, Term, Title
from forum_bridge.rules.play import flow, picks
from forum_bridge.rules.turn import Turn

# Unrolled harm in one direction is treated as a move, so that it waits for numbers and approval like any other.
SHOT = Move("shot", "none", battle=True)


def spend(turn: Turn, command: SpendHold) -> None:
    sheet = cast.able(cast.speaker(turn, command.who, command, mc_may=True))
    if not turn.game.hold(sheet.name):
        raise Refusal(f"{sheet.name} has no hold to spend.")
    hold, choices = _split_off_move(turn.game.hold(sheet.name), command.choices)
    choices = choices or _only_choice(hold, command)
    if not choices:
        _buy(turn, sheet, hold[0], None)
    for index, choice in enumerate(choices):
        if not (left := [point for point in hold if point.id in turn.game.effects]):
            fewer = command.choices[: index - len(choices)]
            raise Refusal(f"That is more hold than {sheet.name} has.", replace(command, choices=fewer), example=True)
        fitting = [point for point in left if find(choice.words, _move(point).options)]
        _check_one_source(fitting, command)
        point = (fitting or [point for point in left if _move(point).options] or left)[0]
        _buy(turn, sheet, point, _checked_pick(turn, sheet, _move(point), choice, command))


def _move(point: Effect) -> Move:
    assert point.move is not None
    return point.move


def _split_off_move(hold: list[Effect], choices: tuple[Choice, ...]) -> tuple[list[Effect], tuple[Choice, ...]]:
    """A command may start by naming whose hold it spends. Returns the hold from that move, and the other choices."""
    if choices and not (choices[0].ally or choices[0].enemy):
        words = choices[0].words.lower().removeprefix("from ")
        for point in hold:
            is_option = any(same(words, option.name) for option in _move(point).options)
            if exact(words, (point.reason, *_move(point).aliases)) and not is_option:
                return [each for each in hold if each.reason == point.reason], choices[1:]
    return hold, choices


def _check_one_source(points: list[Effect], command: SpendHold) -> None:
    """Refuse if these points of hold come from several moves, since the command does not say which to spend."""
    if len(moves := dict.fromkeys(point.reason for point in points)) > 1:
        lines = (replace(command, choices=(Choice(move), *command.choices)) for move in moves)
        raise Refusal(f"Say whose hold you spend: that from {listed(moves, 'or')}.", *lines)


def _only_choice(points: list[Effect], command: SpendHold) -> tuple[Choice, ...]:
    """What a bare "spend hold" buys: the move's one option, or nothing if it has no list."""
    _check_one_source(points, command)
    if len(options := _move(points[0]).options) > 1:
        menu = listed((option.name for option in options), "or")
        line = replace(command, choices=(*command.choices, choice_of(options[0], options)))
        raise Refusal(f"Say what the hold buys: {menu}.", line, example=True)
    return (Choice("1"),) if options else ()


def _checked_pick(turn: Turn, sheet: Sheet, move: Move, choice: Choice, command: SpendHold) -> Pick:
    if not move.options:
        raise Refusal(f"Hold from {move.name} has no list to pick from.", replace(command, choices=()))
    (first,) = picks.read(turn.game, sheet.name, move, [choice])
    option = move.option(first.option)
    if option.needs_enemy and first.enemy is None:
        aimed = tuple(replace(c, enemy=cast.some_enemy(turn.game)) if c is choice else c for c in command.choices)
        cause = f"“{option.name}” works against one enemy: name them with “vs”."
        raise Refusal(cause, replace(command, choices=aimed), example=True)
    return first


def _buy(turn: Turn, sheet: Sheet, point: Effect, pick: Pick | None) -> None:
    """Spend one point of hold on a pick, as a new entry. `pick` is None if the hold's move has no options."""
    move = _move(point)
    option = move.option(pick.option) if pick else Option(move.name)
    ally, enemy = (pick.ally, pick.enemy) if pick else (None, None)
    at_once = tuple(grant for grant in effects_of(option) if grant.on in AT_ONCE)
    if option.harm is not None or any(grant.on == "harm" or grant.to != "self" for grant in at_once):
        limits.check_open_moves(turn, sheet)
    title = turn.title(sheet.name, f"spend hold: {option.name}", enemy, ally)
    number = _begin(turn, sheet, title)
    effects.remove(turn, [point], used=True)
    reason = option.name if option.name[0].isalpha() else "hold"
    effects.grant(turn, option.effects, reason, sheet.name, ally, enemy, move.name)
    held = turn.game.hold(sheet.name)
    left = sum(each.reason == point.reason for each in held)
    turn.publish(r.HoldLeft(sheet.name, left, point.reason if left < len(held) else ""))
    own = Band(effects=at_once, unapplied=option.unapplied)
    if option.harm is not None or own != Band():
        shot = None if option.harm is None else Term(option.name, option.harm)
        side = Side(sheet.name, replace(SHOT, name=option.name, no_roll=own), enemy, ally, shot=shot)
        flow.advance(turn, Entry(number, title, (side,)), announce=True)
    if move.on_spend:
        text = filled(move.on_spend, {"who": sheet.name, "enemy": enemy, "ally": ally})
        turn.confide(turn.game.mcs, r.HoldSpent(sheet.name, move.name, text))


def _begin(turn: Turn, sheet: Sheet, title: Title) -> int:
    number = turn.begin(title)
    if sheet.account != turn.author:
        turn.publish(r.OfGame("called by mc"))
    return number


def fire(turn: Turn, command: FireOverwatch) -> None:
    game = turn.game
    watches = [effect for effect in game.effects.values() if effect.on in effects.WATCHES]
    if command.ally:
        ally = cast.anyone(game, command.ally)
        watches = [watch for watch in watches if same(watch.ally, ally)]
    if command.who:
        watcher = cast.speaker(turn, command.who, command, mc_may=True).name
        watches = [watch for watch in watches if watch.holder == watcher]
    elif not turn.by_mc:
        watches = [watch for watch in watches if game.sheets[watch.holder].account == turn.author]
    watches = [watch for watch in watches if watch.on == "fire"] or watches[:1]
    if not watches:
        moves = turn.context.rulebook.moves.values()
        setting = listed((move.name for move in moves if any(band.watch == "fire" for band in move.every_band)), "or")
        raise Refusal("There is no watch to fire." + (f" It takes a hit on {setting}." if setting else ""))
    if len(watches) > 1:
        who = listed((watch.holder for watch in watches), "or")
        lines = (replace(command, who=watch.holder) for watch in watches)
        raise Refusal(f"Whose watch: {who}? Say which with “as”.", *lines)
    watch = watches[0]
    sheet = cast.able(game.sheets[watch.holder])
    if watch.on == "warn":
        raise Refusal(f"{sheet.name}'s overwatch was a miss, so they can only warn {watch.ally}.")
    if command.enemy is None:
        raise Refusal("Say whom the watch fires on.", replace(command, enemy=cast.some_enemy(game)), example=True)
    enemy = cast.present(game, command.enemy)
    if enemy == sheet.name:
        raise Refusal(f"{enemy} can't be their own enemy.")
    weapon = cast.weapon(game, sheet, command.weapon) or watch.weapon
    limits.check_open_moves(turn, sheet)
    title = turn.title(sheet.name, "fire overwatch", enemy, watch.ally)
    number = _begin(turn, sheet, title)
    picked = tuple(watch.reason.split(", ")) if watch.reason else ()  # a watch's reason is its picks
    if picked:
        turn.publish(r.Chose("watch", sheet.name, picked))
    shot = Term(picked[0] if len(picked) == 1 else "overwatch", watch.amount)
    side = Side(sheet.name, SHOT, enemy, weapon=weapon, used=(watch.id,), shot=shot)
    flow.advance(turn, Entry(number, title, (side,)), announce=True)
