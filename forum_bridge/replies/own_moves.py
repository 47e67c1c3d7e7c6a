"""Replies about pasted moves: how one was read, that one was dropped, and that part of a result was not applied."""

from dataclasses import replace

from forum_bridge.markup import Bold, Document, Line
from forum_bridge.replies import manual
from forum_bridge.replies.reader import Reader
from forum_bridge.rules.characters import cast
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import wording
from forum_bridge.rules.model.moves import HOLD, MC_HOLD, Band, Grant, Move, Option, effects_of
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.model.state import EVERYONE, Weapon


def added(fact: e.MoveAdded, reader: Reader) -> Document:
    """How a pasted move was read. What the referee will apply is in bold, beside the pasted words, for checking."""
    move = reader.rulebook.as_shown(fact.move)
    whose = f"{fact.owner}'s own" if fact.owner else "for everyone"
    news = "replaces the move of that name" if fact.replaces else "new move"
    lines: Document = [[Bold(move.name), f" · {news}, {whose} · {manual.rolls_with(move)}"]]
    lines += [[move.gist]] if move.gist else []
    lines += [_band(move, name, band) for name, band in move.bands.items()]
    if move.options and move.gives_hold:
        lines.append(["Hold buys:"])
    lines += [_option(number, option) for number, option in enumerate(move.options, 1)]
    lines += [[Bold(wording.standing(grant, move.name))] for grant in move.standing]
    lines.append([f"I apply only what is in bold. {wording.left_to_table(fact.left, move.options)}".rstrip()])
    if not reader.prompts:
        return lines
    others = [name for name, own in reader.view.moves.items() if name and own.get(move.name)]
    if fact.owner == EVERYONE and others:
        lines.append([f"A character's own move of that name comes first, and {listed(others)} has one."])
    if manual.only_stands(move):
        return lines
    friend = next(iter(cast.other_pcs(reader.view, fact.owner)), None)
    return [*lines, ["To make it: ", reader.copy(manual.example(move, friend, reader.some_enemy()))]]


def _band(move: Move, name: str, band: Band) -> Line:
    does = replace(band, text="", unapplied=())
    label, quoted = f"{manual.band_label(move, name)}: ", f"“{band.text}”" if band.text else ""
    if does == Band():
        return [quoted] if move.no_roll else [label, quoted or "I found nothing for this."]
    return [label, Bold(manual.band_summary(does)), quoted and f" {quoted}"]


def _option(number: int, option: Option) -> Line:
    does = Band(effects=effects_of(option), harm=option.harm, inflict=option.inflict, suffer=option.suffer)
    line: Line = [f"{number}) {option.name}" + (f": {option.text}" if option.text else "")]
    return [*line, " ", Bold(manual.band_summary(does))] if does != Band() else line


def dropped(fact: e.MoveDropped, reader: Reader) -> Document:
    whose = f"{fact.owner}'s own move" if fact.owner else "The pasted move"
    back = " The game's other move of that name is back." if reader.prompts and reader.rulebook.get(fact.move) else ""
    return [[f"{whose} ", Bold(fact.move), f" is dropped.{back}"]]


def left_to_table(fact: e.LeftToTable, reader: Reader) -> Line:
    text, effect = fact.what.text, fact.what.effect
    if effect and not text:
        return [f"Not applied, as I found nothing for it to change: {wording.result(effect)}"]
    if not (reader.prompts and effect and (commands := _by_hand(effect, fact, reader))):
        return [f"Not applied: “{text}”. It is left to the table."]
    send = "the MC can send" if isinstance(commands[0], c.Harm | c.Give) or effect.to != "self" else "send"
    return [f"Not applied: “{text}”. If it holds, {send} ", *reader.either(commands)]


def _by_hand(effect: Grant, fact: e.LeftToTable, reader: Reader) -> tuple[c.Command, ...]:
    """The command that would apply an effect, or several to choose from, or none."""
    own = effect.to in ("self", "mc")
    name = fact.who if own else f"{fact.who}'s gang" if effect.to == "gang" else fact.other or "NAME"
    other = (fact.other or "NAME") if own else fact.who
    speaker, amount = reader.speaker(name) if effect.to == "self" else name, effect.amount
    match effect.on:
        case "harm":
            return (c.Harm((name,), Weapon("", amount, effect.ap)),)
        case "heal":
            return (c.Heal((name,), amount, speaker if own else None),)
        case "spend" if effect.name == HOLD:
            return (c.SpendHold((), speaker),)
        case "counter" | "spend":
            return (c.Mark(effect.counter(other), effect.change, speaker),)
        case "hold":
            return (c.Mark(MC_HOLD, amount, speaker) if effect.to == "mc" else c.Give(name, "hold", amount),)
        case "condition":
            choices = [effect.name] if effect.name else list(reader.view.settings.conditions)
            return tuple(c.MarkCondition(each, amount > 0, speaker) for each in choices)
        case "hx":
            return (c.ShiftHx(other, amount, speaker),)
        case "roll" if own and effect.lasts == "once":
            return (c.Take("forward", amount, fact.move, speaker),)
        case "roll":
            return (c.Give(name, "forward" if effect.lasts == "once" else "ongoing", amount, fact.move),)
        case "picks" if amount > 0:
            return (c.Give(name, "choice", amount, fact.move),)
        case "inflict" | "suffer" if (amount > 0) == (effect.on == "inflict"):
            return (c.Give(name, "harm", amount, fact.move),)
    return ()
