"""The words for what a character carries: effects, hold and overwatch."""

from forum_bridge.markup import Bold, Document, Line
from forum_bridge.replies.play.options import option_lines
from forum_bridge.replies.reader import Reader
from forum_bridge.rules.characters import cast
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import wording
from forum_bridge.rules.model.commands import Choice, FireOverwatch, SpendHold
from forum_bridge.rules.model.options import choice_of
from forum_bridge.rules.model.state import Effect


def describe(effect: Effect) -> str:
    reason = f" ({effect.reason})" if effect.reason else ""
    match effect.on:
        case "fire":
            return f"overwatch for {effect.ally}{reason}"
        case "warn":
            return f"overwatch for {effect.ally} (can only warn)"
        case "stunned":
            return effect.on
        case "suspended":
            return f"highlight {effect.reason} suspended"
        case "hold":
            return effect.on + reason
        case _:
            return wording.carried(effect, effect.against) + reason


def given(effect: Effect, count: int) -> Document:
    match effect.on:
        case "stunned":
            return []
        case "suspended":
            return [[f"{effect.holder}'s highlight on {effect.reason} is suspended until the session ends."]]
        case "fire":
            return [[f"{effect.holder} is watching over {effect.ally}, and can fire on whoever goes for them."]]
        case "warn":
            return [[f"{effect.holder} is watching over {effect.ally}, but can only warn them."]]
        case _:
            return [[f"For {effect.holder}: {describe(effect)}" + (f", {count} times." if count > 1 else ".")]]


def hold(effect: Effect, total: int, reader: Reader) -> Document:
    """Say how much hold a character has from one move.

    A log or an archive (`reader.prompts` is False) shows `total`, the hold at the time of the event. A reply shows what
    is left after all the post's commands have run, and how to spend it.
    """
    if not (reader.prompts and (sheet := reader.sheet(effect.holder))):
        return [[f"{effect.holder} has ", Bold(f"{total} hold"), "."]]
    held = reader.view.hold(sheet.name)
    total = sum(each.reason == effect.reason for each in held)
    source = f" from {effect.reason}" if total < len(held) else ""
    assert effect.move is not None
    options = effect.move.options
    line: Line = [f"{effect.holder} has ", Bold(f"{total} hold"), source]
    ally = next(iter(cast.other_pcs(reader.view, sheet.name)), None)
    usable = [option for option in options if ally or not option.needs_ally]
    if not total or (options and not usable) or sheet.status != "active":
        return [[*line, "."]]
    choices = [Choice(effect.reason)] if source else []
    if usable:
        option = min(usable, key=lambda option: option.needs_enemy and not reader.view.npcs)
        choices.append(choice_of(option, options, ally, reader.some_enemy()))
    example = reader.copy(SpendHold(tuple(choices), reader.speaker(effect.holder)))
    menu = option_lines(options, people={"who": effect.holder})
    return [[*line, ", to spend on these:" if menu else "."], *menu, ["For example ", example]]


def watched(fact: e.Watched, reader: Reader) -> Line:
    watch = fact.watch
    if watch.on == "warn":
        return [f"{watch.holder} is on overwatch for {watch.ally}, and can warn them."]
    watcher = reader.sheet(watch.holder)
    if fact.enemy is None or watcher is None or watcher.status != "active":
        return [f"{watch.holder} is on overwatch for {watch.ally}."]
    line = reader.copy(FireOverwatch(fact.enemy, who=reader.speaker(watch.holder)))
    return [f"{watch.holder} is on overwatch for {watch.ally}, and may answer with ", line]
