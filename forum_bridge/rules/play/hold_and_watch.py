"""What an earlier roll lets a character do without dice: spend hold, and fire a watch."""

from dataclasses import replace

from forum_bridge.rules import limits
from forum_bridge.rules.characters import cast
from forum_bridge.rules.harm import effects
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Choice, FireOverwatch, SpendHold
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.names import listed, same
from forum_bridge.rules.model.options import is_pick_from
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Effect, Entry, Pick, Sheet, Side, Term
from forum_bridge.rules.play import flow, picks
from forum_bridge.rules.turn import Turn

# Harm one way with no roll is still a move, so that it waits for numbers and approval like any other.
_SHOT = Move("shot", "none", battle=True)


def spend(turn: Turn, command: SpendHold) -> None:
    sheet = cast.able(cast.speaker(turn, command.who, command, mc_may=True))
    if not turn.game.hold(sheet.name):
        raise Refusal(f"{sheet.name} has no hold to spend.")
    if not command.choices:
        move = turn.game.hold(sheet.name)[0].move
        assert move is not None
        menu = listed((option.name for option in move.options), "or")
        raise Refusal(f"Say what the hold buys: {menu}.", replace(command, choices=(Choice(move.options[0].name),)))
    for choice in command.choices:
        hold = turn.game.hold(sheet.name)
        if not hold:
            raise Refusal(f"That is more hold than {sheet.name} has.", replace(command, choices=command.choices[:-1]))
        point = next(
            (each for each in hold if each.move and is_pick_from([Choice(choice.words)], each.move.options)), hold[0]
        )
        assert point.move is not None
        bought = picks.read(turn.game, Side(sheet.name, point.move), [choice])
        if len(bought) > 1:
            raise Refusal(
                "Hold is spent one at a time: put commas between the options.", swap=(choice.words, bought[0].option)
            )
        if point.move.option(bought[0].option).needs_enemy and bought[0].enemy is None:
            aimed = tuple(replace(c, enemy=cast.some_enemy(turn.game)) if c is choice else c for c in command.choices)
            raise Refusal(
                f"“{bought[0].option}” works against one enemy: name them with “vs”.", replace(command, choices=aimed)
            )
        _buy(turn, sheet, point, point.move, bought[0])


def _buy(turn: Turn, sheet: Sheet, point: Effect, move: Move, pick: Pick) -> None:
    option = move.option(pick.option)
    if option.harm is not None:
        limits.check_open_moves(turn, sheet)
    title = turn.title(sheet.name, f"spend hold: {option.name}", pick.enemy, pick.ally)
    number = turn.begin(title)
    _mark_stand_in(turn, sheet)
    effects.remove(turn, [point], used=True)
    reason = option.name if option.name[0].isalpha() else "hold"
    effects.grant(turn, option.effects, reason, sheet.name, pick.ally, pick.enemy)
    held = turn.game.hold(sheet.name)
    left = sum(each.reason == point.reason for each in held)
    turn.publish(r.HoldLeft(sheet.name, left, point.reason if left < len(held) else ""))
    if option.harm is not None:
        side = Side(sheet.name, _SHOT, pick.enemy, shot=Term(option.name, option.harm))
        flow.advance(turn, Entry(number, title, (side,)), announce=True)
    if move.on_spend:
        turn.confide(turn.game.mcs, r.HoldSpent(sheet.name, move.name, move.on_spend))


def _mark_stand_in(turn: Turn, sheet: Sheet) -> None:
    if sheet.account != turn.author:
        turn.publish(r.OfGame("called by mc"))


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
        raise Refusal("There is no watch to fire. It takes a hit on stand overwatch.")
    if len(watches) > 1:
        who = listed((watch.holder for watch in watches), "or")
        raise Refusal(f"Whose watch: {who}? Say which with “as”.", replace(command, who=watches[0].holder))
    watch = watches[0]
    sheet = cast.able(game.sheets[watch.holder])
    if watch.on == "warn":
        raise Refusal(f"{sheet.name}'s overwatch was a miss, so they can only warn {watch.ally}.")
    if command.enemy is None:
        raise Refusal("Say whom the watch fires on.", replace(command, enemy=cast.some_enemy(game)))
    enemy = cast.present(game, command.enemy)
    if enemy == sheet.name:
        raise Refusal(f"{enemy} can't be their own enemy.")
    weapon = cast.weapon(game, sheet, command.weapon) or watch.weapon
    limits.check_open_moves(turn, sheet)
    title = turn.title(sheet.name, "fire overwatch", enemy, watch.ally)
    number = turn.begin(title)
    _mark_stand_in(turn, sheet)
    picked = tuple(watch.reason.split(", ")) if watch.reason else ()  # a watch's reason is its picks
    if picked:
        turn.publish(r.Chose("watch", sheet.name, picked))
    shot = Term(picked[0] if len(picked) == 1 else "overwatch", watch.amount)
    side = Side(sheet.name, _SHOT, enemy, weapon=weapon, used=(watch.id,), shot=shot)
    flow.advance(turn, Entry(number, title, (side,)), announce=True)
