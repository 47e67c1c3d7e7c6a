"""Changes, which are what a command does outside any entry: numbering one, and who may take it back and when."""

from dataclasses import replace

from forum_bridge.rules.characters import gear, sheets
from forum_bridge.rules.mc import recent
from forum_bridge.rules.model import cells, renaming
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.commands import Command, Show, StartGame, Undo
from forum_bridge.rules.model.fold import apply
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Effect, Game, Offer, Question
from forum_bridge.rules.turn import Turn

_LONGEST_LABEL = 100
# Nobody else's move reads these parts of a sheet.
_OWN_BUSINESS = {"counters", "stats", "highlights", "highlighted_by", "improvements", "notes", "playbook", "gear"}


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


def players_latest(turn: Turn, command: Undo) -> e.Change:
    if command.which not in (None, "last"):
        raise Refusal("Only the MC can undo that. A bare “undo” takes back your own latest change, such as to a sheet.")
    for sheet in turn.game.characters_of(turn.author):
        sheets.check_no_conflict(turn.game, sheet, "You can take a change back")
    for each in recent.newest_first(turn.context.past.newest_first()):
        label = each.label
        is_own = isinstance(label, e.Changed) and label.by == turn.author and not label.by_mc
        if is_own and each.stands and not each.secret and isinstance(each.handle, e.Change):
            return each.handle
    raise Refusal("You have no recent change to take back. Only the MC can undo a move or an answer.")


def check_nothing_leaned(turn: Turn, change: e.Change, label: e.Changed) -> None:
    """For a player, once the ledger has withdrawn the change."""
    game, steps = turn.game, turn.ledger.steps_of(change)
    own = {sheet.name for sheet in game.characters_of(turn.author)}
    characters = {cells.character(step.cell) for step in steps} & game.sheets.keys()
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
            raise Refusal(f"{later} has leaned on “{label.what}”, so only the MC can undo that now.")


def check_possible(turn: Turn, change: e.Change) -> None:
    """What the command itself would have refused, its undoing refuses too."""
    game = turn.game
    for cell, value in turn.ledger.due.items():
        if value == cells.read(game, cell):
            continue
        match cell:
            case ("sheets" | "npcs", name):
                _check_unused(turn, change, name)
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


def _check_unused(turn: Turn, change: e.Change, name: str) -> None:
    """Nothing that stands may be left speaking of someone who is not in the game."""
    game = turn.game
    known = (each for each in recent.since(turn, change) if turn.by_mc or not each.secret)
    later = [each.handle for each in known if _uses(game, each, name)]
    held: tuple[Question | Effect | Offer, ...] = (
        *game.questions.values(),
        *game.effects.values(),
        *game.offers.values(),
    )
    later += [each.entry for each in held if name in renaming.names_in(each)]
    later += [entry.number for entry in game.entries.values() if name in renaming.names_in(entry.sides)]
    if later := list(dict.fromkeys(later)):
        cause = f"{name} has a part in {listed(map(e.shown, later[:10]))}, which must be undone first."
        other = "“rename” or “retire”" if name in game.sheets else "“npc” or “out”"
        raise Refusal(f"{cause} Otherwise, use {other}.", Undo(later[0]) if turn.by_mc else None, example=True)


def _uses(game: Game, happening: recent.Happening, name: str) -> bool:
    """A note can be about someone who has no numbers."""
    return name in happening.names(game) and not any(isinstance(fact, e.NotebookFact) for fact in happening.facts)


def follow_gear(turn: Turn) -> None:
    """Where later gear has set the armor since, it becomes what dropping or adding the undone gear would make it."""
    due = turn.ledger.due
    for cell in [cell for cell in due if cell[2:] == ("gear",) and cell[1] in turn.game.sheets]:
        sheet, armor = turn.game.sheets[cell[1]], (*cell[:2], "armor")
        if due.get(armor) == sheet.armor:
            due[armor] = gear.armor_with(sheet, due[cell])


def restore_name(turn: Turn, change: e.Change, renamed: e.Renamed) -> None:
    """The name that is dropped is free again, unless something that stands was done under it."""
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
