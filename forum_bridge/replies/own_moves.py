"""What was understood of a pasted move."""

from dataclasses import replace

from forum_bridge.markup import Bold, Document, Line
from forum_bridge.replies import manual
from forum_bridge.replies.reader import Reader
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.moves import Band, Move, Option
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.model.state import EVERYONE


def added(fact: e.MoveAdded, reader: Reader) -> Document:
    """In bold is what the referee will do. The pasted words stand beside it, so that a slip shows."""
    move = reader.rulebook.overlaid([fact.move]).moves.get(fact.move.name, fact.move)  # without harm, if it is off
    whose = f"{fact.owner}'s own" if fact.owner else "for everyone"
    news = "replaces the move of that name" if fact.replaces else "new move"
    lines: Document = [[Bold(move.name), f" · {news}, {whose} · {manual.rolls_with(move)}"]]
    lines += [[move.gist]] if move.gist else []
    lines += [_band(move, name, band) for name, band in move.bands.items()]
    if move.options and move.gives_hold:
        lines.append(["Hold buys:"])
    lines += [_option(number, option) for number, option in enumerate(move.options, 1)]
    lines.append(["I apply what is in bold. The rest is text, which I show and leave to you."])
    if not reader.prompts:
        return lines
    if fact.owner == EVERYONE and (
        others := [name for name, own in reader.view.moves.items() if name and own.get(move.name)]
    ):
        lines.append([f"A character's own move of that name comes first, and {listed(others)} has one."])
    friend = next((sheet.name for sheet in reader.view.sheets if sheet.in_play and sheet.name != fact.owner), None)
    return [*lines, ["To make it: ", reader.copy(manual.example(move, friend, reader.some_enemy()))]]


def _band(move: Move, name: str, band: Band) -> Line:
    does = replace(band, text="")
    label, quoted = f"{manual.band_label(move, name)}: ", f"“{band.text}”" if band.text else ""
    if does == Band():
        return [label, quoted or "I found nothing for this."]
    return [label, Bold(manual.band_summary(does)), quoted and f" {quoted}"]


def _option(number: int, option: Option) -> Line:
    does = Band(effects=option.effects, hurt=option.hurt, ap=option.ap, heal=option.heal, mark=option.mark)
    line: Line = [f"{number}) {option.name}" + (f": {option.text}" if option.text else "")]
    return [*line, " ", Bold(manual.band_summary(does))] if does != Band() else line


def dropped(fact: e.MoveDropped, reader: Reader) -> Document:
    whose = f"{fact.owner}'s own move" if fact.owner else "The pasted move"
    back = " The game's other move of that name is back." if reader.prompts and reader.rulebook.get(fact.move) else ""
    return [[f"{whose} ", Bold(fact.move), f" is dropped.{back}"]]
