"""The MC's direct changes to the table: harm, heal, give, clear, out and end battle."""

from dataclasses import replace

from forum_bridge.rules import limits
from forum_bridge.rules.characters import cast
from forum_bridge.rules.harm import dealing, effects, untenable
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Clear, Give, Harm, Heal, Out, Retire, WriteNpc
from forum_bridge.rules.model.moves import Band, Lasts, Move
from forum_bridge.rules.model.names import exact, listed, near, same
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Effect, Npc, Sheet, Weapon
from forum_bridge.rules.turn import Turn

_LASTS: dict[str, Lasts] = {"forward": "once", "ongoing": "ongoing"}


def _numbers(turn: Turn, name: str) -> Sheet | Npc:
    if found := dealing.numbers(turn, name):
        return found
    raise Refusal(f"I have no numbers for {name} yet. Give them first.", WriteNpc(name, cast.SAMPLE_NPC))


def _check_harm(turn: Turn) -> None:
    if not turn.context.rulebook.game.harm:
        raise Refusal(dealing.NO_HARM)


def deal(turn: Turn, command: Harm) -> None:
    _check_harm(turn)
    game = turn.game
    targets = list(
        dict.fromkeys(_numbers(turn, cast.present(game, typed, turn.by_mc)).name for typed in command.targets)
    )
    source = cast.anyone(game, command.source, turn.by_mc) if command.source else None
    if command.weapon:
        weapon = replace(command.weapon, name=source or "harm")
    elif source:
        weapon = dealing.weapon_of(_numbers(turn, source))
    else:
        raise Refusal(
            "Give a weapon rating, or an attacker with “from”.", replace(command, weapon=Weapon("", 1)), example=True
        )
    weapon = replace(weapon, ap=weapon.ap or command.ap)
    turn.begin(turn.title("MC", f"harm {listed(targets)}" + (f" from {source}" if source else "")))
    for name in targets:
        target = game.figure(name)
        assert target is not None
        dealing.land(turn, [replace(dealing.blow(game, source, weapon, target), own_weapon=command.weapon is None)])


def heal(turn: Turn, command: Heal) -> None:
    _check_harm(turn)
    targets = list(dict.fromkeys(cast.figure(turn.game, typed).name for typed in command.targets))
    turn.begin(turn.title("MC", f"heal {listed(targets)}"))
    for name in targets:
        dealing.shift(turn, name, -command.amount, "heal")
        untenable.settle(turn, name)


def give(turn: Turn, command: Give) -> None:
    name = cast.pc(turn.game, command.name).name
    if command.amount == 0 or (command.amount < 0 and command.what in ("hold", "choice")):
        raise Refusal("That would give nothing. “clear” takes things away.", replace(command, amount=1), example=True)
    limits.check_gifts(turn, name, command.amount if command.what in ("hold", "choice") else 1)
    turn.begin(turn.title("MC", f"give {name}"))
    match command.what:
        case "hold":
            move = _hold_move(turn)
            for _ in range(command.amount):
                effects.give(turn, name, "hold", amount=1, reason=move.name, lasts="battle", move=move)
        case "choice":
            for _ in range(command.amount):
                effects.give(turn, name, "picks", amount=1, reason=command.reason or "the MC")
        case "forward" | "ongoing":
            reason, lasts = command.reason or command.what, _LASTS[command.what]
            effects.give(turn, name, "roll", amount=command.amount, reason=reason, lasts=lasts, moves=command.moves)


def _hold_move(turn: Turn) -> Move:
    """If the game has lost the move that it names for this, the hold is on no list."""
    rulebook = turn.context.rulebook
    move = rulebook.get(rulebook.game.hold)
    return move if move and move.gives_hold else Move("the MC", "none", no_roll=Band(hold=1))


def clear(turn: Turn, command: Clear) -> None:
    name = cast.anyone(turn.game, command.name, turn.by_mc)
    held = [effect for effect in turn.game.effects.values() if same(effect.holder, name)]
    if not held and not turn.game.figure(name):
        cast.figure(turn.game, command.name)
    named = _named(held, name, command) if command.what else held
    turn.begin(turn.title("MC", f"clear {name}"))
    effects.remove(turn, named)
    turn.publish(r.Cleared(name, named[0].reason) if command.what else r.OfCharacter("cleared", name))


def _named(held: list[Effect], name: str, command: Clear) -> list[Effect]:
    """The effects that "clear Ash: afraid" means."""
    reasons = list(dict.fromkeys(effect.reason for effect in held))
    if reason := exact(command.what or "", reasons):
        return [effect for effect in held if effect.reason == reason]
    has = f"has {listed(reasons)}" if reasons else "has no effects"
    line = replace(command, what=near(command.what or "", reasons) or reasons[0]) if reasons else None
    raise Refusal(f"{name} {has}, and nothing called “{command.what}”.", line, example=True)


def end_battle(turn: Turn) -> None:
    turn.begin(turn.title("MC", "end battle"))
    lapse_with_battle(turn)
    turn.publish(r.OfGame("battle ended"))


def lapse_with_battle(turn: Turn) -> None:
    effects.remove(turn, [effect for effect in turn.game.effects.values() if _of_the_battle(effect)])
    turn.lapse(lambda offer: True)


def lapse_with_session(turn: Turn) -> None:
    """End what lasts only for a session: offers, and the suspension of highlights."""
    turn.lapse(lambda offer: True)
    effects.remove(turn, [effect for effect in turn.game.effects.values() if effect.on == "suspended"])


def _of_the_battle(effect: Effect) -> bool:
    """A plain bonus on the next roll, such as +1 forward or help, outlasts the battle."""
    plain = effect.on == "roll" and effect.against is None and not effect.moves
    return effect.lasts == "battle" or (effect.lasts == "once" and not plain)


def out(turn: Turn, command: Out) -> None:
    npc = cast.figure(turn.game, command.name)
    if isinstance(npc, Sheet):
        raise Refusal(f"{npc.name} is a PC. Only NPCs are put out; a PC can retire.", Retire(npc.name))
    turn.begin(turn.title("MC", f"out {npc.name}"))
    turn.publish(e.StatusSet(npc.name, npc.status, "out"))
    turn.lapse(lambda offer: same(offer.character, npc.name))
