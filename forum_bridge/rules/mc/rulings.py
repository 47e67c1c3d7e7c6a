"""Entries with no roll: the MC's harm, heal, give, clear, call, out and end battle, and a player's take and heal."""

from dataclasses import replace

from forum_bridge.rules import limits, unmet
from forum_bridge.rules.characters import cast, conditions, own_moves
from forum_bridge.rules.harm import dealing, effects
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Act, Call, Clear, EndBattle, Give, Harm, Heal, Out, Retire, Take, WriteNpc
from forum_bridge.rules.model.moves import Band, Lasts, Move
from forum_bridge.rules.model.names import exact, key, listed, near, same, signed, unquoted
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Called, Effect, EffectKind, Entry, Npc, Question, Sheet, Side, Weapon
from forum_bridge.rules.play import extras, flow, new_move
from forum_bridge.rules.turn import Turn

_LASTS: dict[str, Lasts] = {"forward": "once", "ongoing": "ongoing"}
_TYPED_AS = {
    "picks": "choice",
    "inflict": "harm",
    "suffer": "harm",
    "fire": "overwatch",
    "warn": "overwatch",
    "hold": "hold",
    "stunned": "stunned",
    "suspended": "suspension",
}
_HEALING = Move("heal", "none", no_roll=Band())
_SPACING = str.maketrans("", "", " ()")


def _with_numbers(turn: Turn, name: str) -> Sheet | Npc:
    if found := dealing.numbers(turn, name):
        return found
    raise Refusal(f"I have no numbers for {name} yet. Give them first.", WriteNpc(name, cast.SAMPLE_NPC), example=True)


def _source_and_weapon(turn: Turn, source: str | None, command: Harm) -> tuple[str | None, Weapon]:
    """Who deals the blow, and with what weapon. After "with gang", the source is the PC's gang."""
    sheet = turn.game.sheets.get(source or "")
    if command.weapon:
        return source, replace(command.weapon, name=unquoted(command.using or "") or source or "harm")
    if source is None or command.net or (command.using and sheet is None):
        cause = "Give a weapon rating, or an attacker with “from”." if source is None else "Give the amount of harm."
        raise Refusal(cause, replace(command, weapon=Weapon("", 1)), example=True)
    using = cast.weapon(turn.game, sheet, command.using) if sheet else None
    if sheet and using == dealing.GANG:
        source = sheet.gang
    return source, dealing.weapon_of(_with_numbers(turn, source), using)


def deal(turn: Turn, command: Harm) -> None:
    dealing.check_harm(turn)
    game = turn.game
    targets = list(
        dict.fromkeys(_with_numbers(turn, cast.present(game, typed, turn.by_mc)).name for typed in command.targets)
    )
    source = cast.anyone(game, command.source, turn.by_mc) if command.source else None
    source, weapon = _source_and_weapon(turn, source, command)
    weapon = replace(weapon, ap=weapon.ap or command.ap)
    of_players = [*game.sheets, *(sheet.gang for sheet in game.sheets.values())]
    named = extras.named(turn, [name for name in (source, *targets) if name and name in of_players], command.named)
    what = f"harm {listed(targets)}" + (f" from {source}" if source else "")
    # An attacker with no numbers, as in "harm Yorick 2 from the fire", does not make the ruling public.
    title = unmet.ruling(turn, what, [name for name in (*targets, source) if name and game.figure(name)])
    if weapon.stun and title.secret and not turn.context.confirmed:
        raise Refusal(f"Everyone sees who is stunned, so the players would learn of {listed(targets)}.", command)
    turn.begin(replace(title, secret=False) if weapon.stun else title)
    for name in targets:
        target = game.figure(name)
        assert target is not None
        if command.net and not weapon.stun:
            blow = dealing.net_blow(source, target, weapon.harm, "after armor")
        else:
            blow = replace(dealing.blow(game, source, weapon, target, named=named), own_weapon=command.weapon is None)
        dealing.land(turn, [blow])


def heal(turn: Turn, command: Heal) -> None:
    dealing.check_harm(turn)
    if not turn.by_mc:
        _heal_as_a_player(turn, command)
        return
    targets = list(dict.fromkeys(cast.figure(turn, typed).name for typed in command.targets))
    turn.begin(unmet.ruling(turn, f"heal {listed(targets)}", targets))
    for name in targets:
        dealing.heal(turn, None, name, command.amount)


def _heal_as_a_player(turn: Turn, command: Heal) -> None:
    """Each patient gets an entry, which waits for the MC's approval unless that is turned off."""
    game, sheet = turn.game, cast.able(cast.speaker(turn, command.who, command))
    patients = {cast.present(game, typed): typed for typed in command.targets}
    for name, typed in patients.items():
        if name not in game.sheets and not (name in game.npcs and game.npcs[name].known):
            raise Refusal(f"The players have seen no harm on “{unquoted(typed)}”.")
        limits.check_open_moves(turn, sheet)
        title = turn.title(sheet.name, f"heal {name} {command.amount}")
        number = turn.begin(title)
        flow.advance(turn, Entry(number, title, (Side(sheet.name, _HEALING, ally=name, heals=command.amount),)))
        if number in game.entries:
            turn.publish(r.OfGame("healing held"))


def take(turn: Turn, command: Take) -> None:
    sheet, amount = cast.speaker(turn, command.who, command), command.amount
    if command.what == "harm":
        dealing.check_harm(turn)
        turn.begin(turn.title(sheet.name, f"take {amount} harm"))
        dealing.land(turn, [dealing.net_blow(None, sheet, amount, command.reason or "no armor")])
    else:
        limits.check_effects(turn, sheet)
        turn.begin(turn.title(sheet.name, f"take {signed(amount)} forward"))
        effects.give(turn, effects.new(sheet.name, "roll", amount, command.reason or "forward", by=sheet.name))


def give(turn: Turn, command: Give) -> None:
    name = cast.pc(turn.game, command.name).name
    count = command.amount if command.what in ("hold", "choice") else 1  # each point of these is an effect of its own
    if count < 0:
        raise Refusal("That would give nothing. “clear” takes things away.", replace(command, amount=1), example=True)
    if command.moves and command.stats:
        raise Refusal("An effect is on moves or on stats. For both, give two.", replace(command, stats=()))
    limits.check_effects_from_mc(turn, name, count)
    turn.begin(turn.title("MC", f"give {name}"))
    match command.what:
        case "hold":
            move = _hold_move(turn)
            gift = effects.new(name, "hold", amount=1, reason=move.name, lasts="battle", move=move)
        case "harm":
            # "+1harm" adds to the next blow that they deal, and "-1harm" lessens the next that they suffer.
            way: EffectKind = "inflict" if command.amount > 0 else "suffer"
            gift = effects.new(name, way, command.amount, command.reason or "the MC")
        case "choice":
            gift = effects.new(name, "picks", amount=1, reason=command.reason or "the MC")
        case "forward" | "ongoing":
            reason, lasts = command.reason or command.what, _LASTS[command.what]
            gift = effects.new(name, "roll", command.amount, reason, lasts, moves=command.moves, stats=command.stats)
    effects.give(turn, gift, count)


def _hold_move(turn: Turn) -> Move:
    """The move whose options can be bought with hold that the MC gives. If the game lacks it, there are no options."""
    rulebook = turn.context.rulebook
    move = rulebook.get(rulebook.game.hold)
    return move if move and move.gives_hold else Move("the MC", "none", no_roll=Band(hold=1))


def clear(turn: Turn, command: Clear) -> None:
    name = cast.anyone(turn.game, command.name, turn.by_mc)
    held = [effect for effect in turn.game.effects.values() if same(effect.holder, name)]
    if (sheet := turn.game.sheets.get(name)) and (marked := exact(command.what or "", sheet.conditions)):
        conditions.set_marked(turn, sheet, marked, marked=False)
        if not exact(marked, (effect.reason for effect in held)):
            return
    if not held and not turn.game.figure(name):
        cast.figure(turn, command.name)
    named, label = _effects_meant(held, name, command) if command.what else (held, "")
    turn.begin(unmet.ruling(turn, f"clear {name}", [name]))
    effects.remove(turn, named)
    turn.publish(r.Cleared(name, label) if label else r.OfCharacter("cleared", name))


def _labels(effect: Effect) -> tuple[str, ...]:
    """What the MC may call an effect, fullest first: "+1 forward (scope)", "+1 forward" and "forward"."""
    kind = _TYPED_AS.get(effect.on) or ("forward" if effect.lasts == "once" else "ongoing")
    counted = f"{effect.amount:+d} {kind}" if effect.on in ("roll", "picks", "inflict", "suffer", "hold") else kind
    counted = counted.removeprefix("+") if effect.on == "hold" else counted
    return counted if effect.reason in (kind, "") else f"{counted} ({effect.reason})", counted, kind


def _effects_meant(held: list[Effect], name: str, command: Clear) -> tuple[list[Effect], str]:
    """The effects that `clear` names, and a label for them. A reason, such as "afraid", means all that have it."""
    typed, reasons = command.what or "", [effect.reason for effect in held]
    if (reason := exact(typed, reasons)) and reason not in _LASTS:
        return [effect for effect in held if effect.reason == reason], reason
    wanted = key(typed).translate(_SPACING)
    fits = [each for each in held if wanted in (key(label).translate(_SPACING) for label in _labels(each))]
    if fits and wanted == "hold":
        return fits, "hold"
    plain = [each for each in fits if key(_labels(each)[0]).translate(_SPACING) == wanted]
    labels = list(dict.fromkeys(_labels(each)[0] for each in plain or fits or held))
    if fits and len(labels) == 1:
        return (plain or fits)[:1], labels[0]
    if not held:
        raise Refusal(f"{name} has no effects.")
    if fits:
        raise Refusal(f"{name} has {listed(labels)}: say which.", *(replace(command, what=each) for each in labels[:4]))
    line = replace(command, what=near(typed, reasons) or labels[0])
    raise Refusal(f"{name} has {listed(labels)}, and nothing called “{typed}”.", line, example=True)


def call(turn: Turn, command: Call) -> None:
    """Ask players for a move. It is checked now, so that the line they are given to copy will be accepted."""
    act, pcs = command.act, [cast.pc(turn.game, typed) for typed in command.names]
    sheets = {sheet.name: sheet for sheet in pcs}
    number = turn.begin(turn.title("MC", f"call {listed(sheets)}"))
    for sheet in sheets.values():
        if (move := own_moves.find(turn, sheet.name, act.move)) is None:
            raise Refusal(f"{sheet.name} has no move called {act.move}.")
        try:
            side = new_move.side_for(turn, cast.able(sheet), move, act)
        except Refusal as refusal:
            refusal.map_lines(lambda line: replace(command, act=line) if isinstance(line, Act) else line)
            raise
        called = Called(
            move.name,
            enemy=side.enemy,
            ally=side.ally,
            weapon=act.weapon,
            prize=act.prize,
            stat=act.stat,
            modifiers=act.modifiers,
            edges=act.edges,
        )
        turn.close_calls(sheet.name)
        turn.ask(Question(number, "call", sheet.name, called=called))


def end_battle(turn: Turn, _: EndBattle) -> None:
    turn.begin(turn.title("MC", "end battle"))
    lapse_with_battle(turn)
    turn.publish(r.OfGame("battle ended"))


def lapse_with_battle(turn: Turn) -> None:
    effects.remove(turn, [effect for effect in turn.game.effects.values() if _ends_with_battle(effect)])
    turn.close_offers(lambda offer: True)


def _ends_with_battle(effect: Effect) -> bool:
    """A plain bonus on the next roll, such as +1 forward or help, outlasts the battle."""
    plain = effect.on == "roll" and effect.against is None and not effect.moves
    return effect.lasts == "battle" or (effect.lasts == "once" and not plain)


def out(turn: Turn, command: Out) -> None:
    npc = cast.figure(turn, command.name)
    if isinstance(npc, Sheet):
        raise Refusal(f"{npc.name} is a PC. Only NPCs are put out; a PC can retire.", Retire(npc.name))
    turn.begin(unmet.ruling(turn, f"out {npc.name}", [npc.name]))
    turn.publish(e.StatusSet(npc.name, npc.status, "out"))
    turn.close_offers(lambda offer: same(offer.character, npc.name))
