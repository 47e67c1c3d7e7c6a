"""A change is what a command does outside any entry. This numbers changes, and checks who may undo one and when."""

import re
import textwrap
from dataclasses import replace

from forum_bridge.rules.characters import gear, sheets
from forum_bridge.rules.mc import recent
from forum_bridge.rules.model import cells, names, renaming
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.commands import Command, Show, StartGame, Undo
from forum_bridge.rules.model.fold import apply
from forum_bridge.rules.model.refusal import LONGEST_NAME, Refusal
from forum_bridge.rules.model.state import Effect, Game, Offer, Question
from forum_bridge.rules.turn import Turn

_LONGEST_LABEL = 100
_MOST_TOGETHER = 20  # entries and changes that one "yes" undoes
_HIGHLIGHTS = {"highlights", "highlighted_by"}
# Nobody else's move reads these parts of a sheet.
_OWN_BUSINESS = {"counters", "stats", "improvements", "notes", "playbook", "gear", *_HIGHLIGHTS}


def number(turn: Turn, before: Game, command: Command) -> None:
    """If the command has changed anything outside an entry, that becomes a change."""
    own = [event for event in turn.events if event.handle is None]
    only_prepared_an_entry = turn.number is not None and all(event.audience == e.NOBODY for event in own)
    if not own or only_prepared_an_entry or isinstance(command, StartGame | Undo):
        return
    if not (any(cells.changed(before, turn.game)) or any(isinstance(event.fact, e.Harmed) for event in own)):
        return
    what = " ".join(turn.context.describe(command).split())
    what = what if len(what) <= _LONGEST_LABEL else f"{what[: _LONGEST_LABEL - 1]}…"
    label = e.Changed(turn.game.last_change + 1, turn.author, what, by_mc=turn.author in before.mcs)
    apply(turn.game, label)
    events = (e.Event(None, e.NOBODY, label), *turn.events)
    turn.events = [event if event.handle else replace(event, change=label.number) for event in events]


def players_latest(turn: Turn, command: Undo) -> tuple[e.Change, recent.Happening]:
    quoted = _quoted(command)
    if quoted is None and command.which not in (None, "last"):
        raise Refusal("Only the MC can undo that. A bare “undo” takes back your own latest change, such as to a sheet.")
    for sheet in turn.game.characters_of(turn.author):
        sheets.check_no_conflict(turn.game, sheet, "You can take a change back")
    for each in recent.newest_first(turn.context.past.newest_first()):
        label = each.label
        is_own = isinstance(label, e.Changed) and label.by == turn.author and not label.by_mc
        if is_own and each.stands and not each.secret and isinstance(each.handle, e.Change):
            if quoted is not None and not names.same(quoted, _opening_words(turn, each)):
                raise Refusal(f"Your latest change is no longer “{quoted}”, so I have taken nothing back.")
            return each.handle, each
    raise Refusal("You have no recent change to take back. Only the MC can undo a move or an answer.")


def check_meant(turn: Turn, command: Undo, latest: recent.Happening) -> None:
    """A player is asked first about a join, and after "cancel that", which may be about something that never ran.

    Players can't see change numbers, so the suggested undo quotes the change. A late "yes" then can't undo a newer one.
    """
    joined = any(isinstance(fact, e.SheetWritten) and fact.joined for fact in latest.facts)
    if _quoted(command) is None and (joined or command.which == "last" or turn.context.confirmed):
        cause = f"Your latest change is “{latest.listing(turn.game).what}”. Shall I take it back?"
        raise Refusal(cause, Undo(f'"{_opening_words(turn, latest)}"'))


def _quoted(command: Undo) -> str | None:
    which = command.which
    return names.unquoted(which) if isinstance(which, str) and names.is_forced(which) else None


def _opening_words(turn: Turn, change: recent.Happening) -> str:
    """The start of a change's command, cut so that it can be typed as the quoted name in an `undo`."""
    return textwrap.shorten(re.sub(r"[^\w:+, -]", "", change.listing(turn.game).what), LONGEST_NAME, placeholder="")


def just_undone(turn: Turn) -> list[e.Handle]:
    """The entries and changes that the current command has undone, which the store does not know of yet."""
    return [event.handle for event in turn.events if event.handle and isinstance(event.fact, e.Undone)]


def check_nothing_leaned(turn: Turn, change: e.Change, label: e.Changed) -> None:
    """Refuse a player's undo if anything later depends on the change. Call it after withdrawing the change's steps."""
    game, steps = turn.game, turn.ledger.steps_of(change)
    own = {sheet.name for sheet in game.characters_of(turn.author)}
    characters = {name for step in steps if (name := cells.character(step.cell)) and name in game.sheets}
    if steps and all(_HIGHLIGHTS.intersection(step.cell[2:3]) for step in steps):
        own |= characters  # one player highlights a stat for another, whose next move may mark xp for it
    if characters and not characters & own:
        raise Refusal(f"“{label.what}” is about a character whom you no longer play, so only the MC can undo it.")
    shared = [step.cell for step in steps if _OWN_BUSINESS.isdisjoint(step.cell[2:3])]
    touched = set(filter(None, map(cells.character, shared))) if steps else own  # a new name has no steps
    for each in recent.since(turn, change):
        if each.secret:
            continue
        if own & each.movers(game):
            cause = f"Only the MC can undo a move, and {e.shown(each.handle)} has come since “{label.what}”."
            raise Refusal(f"{cause} Ask the MC.")
        if each.handle in turn.ledger.leaned or touched & each.names(game):
            later = e.shown(each.handle) if isinstance(each.handle, int) else f"“{each.listing(game).what}”"
            raise Refusal(f"{later} depends on “{label.what}”, so only the MC can undo that now.")


def check_possible(turn: Turn, change: e.Change) -> None:
    """Refuse an undo that makes a change which a direct command could not, such as leaving the game with no MC."""
    game = turn.game
    due = {cell: value for cell, value in turn.ledger.due.items() if value != cells.read(game, cell)}
    figures = [cell[1] for cell in due if cell[0] in ("sheets", "npcs") and len(cell) == 2]
    if figures:
        _check_unused(turn, change, figures)
    _check_not_passed_on(turn, change)
    for cell, value in due.items():
        match cell:
            case ("sheets", name, "account") if name in game.sheets:
                sheets.check_no_conflict(game, game.sheets[name], "Undo that")
            case ("settings", "stats") if game.sheets:
                raise Refusal("Stats can only change before anyone has joined, since every sheet has them.")
            case ("settings", "harm") if game.entries or game.questions:
                raise Refusal("Whether Harm is kept can't change while anything is unfinished.", Show("queue"))
            case ("mcs",) if not value:
                raise Refusal("That would leave the game with no MC.")
            case ("mcs",) if any(turn.author not in game.judges(entry) for entry in game.entries.values()):
                raise Refusal("Your own character is in a conflict, so you can't change the MCs until it has ended.")


def _check_unused(turn: Turn, change: e.Change, figures: list[str]) -> None:
    """Refuse to remove a character whom later entries or changes involve. The MC is asked whether to undo those too."""
    game, done, gone = turn.game, just_undone(turn), set(figures)
    name = next((each for each in figures if each in game.sheets), figures[0])  # name the PC rather than their gang
    known = [each for each in recent.since(turn, change) if turn.by_mc or not each.secret]
    later = [each.handle for each in known if each.handle not in done and gone & _used(game, each)]
    held: tuple[Question | Effect | Offer, ...] = (
        *game.questions.values(),
        *game.effects.values(),
        *game.offers.values(),
    )
    later += [each.entry for each in held if gone & set(renaming.names_in(each))]
    later += [entry.number for entry in game.entries.values() if gone & set(renaming.names_in(entry.sides))]
    if not (later := list(dict.fromkeys(later))):
        return
    other = "“rename” or “retire”" if name in game.sheets else "“npc” or “out”"
    if not turn.by_mc:
        raise Refusal(f"{name} has had a part in the game since, so only the MC can undo that. You can use {other}.")
    if len(done) + len(later) > _MOST_TOGETHER:
        raise Refusal(f"{name} has a part in more than {_MOST_TOGETHER} things that stand. Use {other} instead.")
    what = {each.handle: f" (“{each.listing(game).what}”)" for each in known}
    parts = names.listed(e.shown(handle) + what.get(handle, "") for handle in later)
    cause = f"{name} has a part in {parts}. Shall I undo that too? To keep it, use {other} instead."
    raise Refusal(cause, Undo(change, (*done, *later)))


def _check_not_passed_on(turn: Turn, change: e.Change) -> None:
    """If a gift that has been passed on were undone alone, two characters would have the thing."""
    done = just_undone(turn)
    later = [each for each in turn.ledger.leaned if each and each not in done and _is_a_gift(turn, each)]
    if later and _is_a_gift(turn, change):
        cause = f"That gift has been passed on, in {names.listed(map(e.shown, later))}. Shall I undo that too?"
        raise Refusal(cause, Undo(change, (*done, *later)))


def _is_a_gift(turn: Turn, handle: e.Handle) -> bool:
    moved = [step.cell for step in turn.ledger.steps_of(handle) if step.cell[2:3] in (("weapons",), ("gear",))]
    return len({cells.character(cell) for cell in moved}) > 1


def _used(game: Game, happening: recent.Happening) -> set[str]:
    """The characters whom a happening needs. Notes, clocks, renames and session starts are valid without them."""
    can_stay = any(isinstance(fact, e.NotebookFact | e.Renamed | e.SessionOpened) for fact in happening.facts)
    return set() if can_stay else happening.names(game)


def follow_gear(turn: Turn) -> None:
    """After undoing a gear change, recalculate armor from the remaining gear, if later gear had set the armor."""
    due = turn.ledger.due
    for cell in [cell for cell in due if cell[2:] == ("gear",) and cell[1] in turn.game.sheets]:
        sheet, armor = turn.game.sheets[cell[1]], (*cell[:2], "armor")
        if due.get(armor) == sheet.armor:
            due[armor] = gear.armor_with(sheet, due[cell])


def restore_name(turn: Turn, change: e.Change, renamed: e.Renamed) -> None:
    """Undo a rename. The dropped name becomes free, unless it was used before, or in something later that stands."""
    game = turn.game
    if renamed.new not in game.sheets:
        raise Refusal(f"{renamed.new} has had another name since. Undo that first.", Show("history"), example=True)
    if not turn.by_mc and game.sheets[renamed.new].account != turn.author:
        raise Refusal(f"{renamed.new} is not your character.")
    sheets.check_no_conflict(game, game.sheets[renamed.new], "Undo that")
    gang, later = game.sheets[renamed.new].gang, recent.since(turn, change)
    in_use = not renamed.first_use or any({renamed.new, gang} & each.names(game) for each in later)
    turn.publish(e.Renamed(renamed.new, renamed.old))
    if not in_use:
        turn.record(e.NamesFreed((renamed.new, gang)))
