"""Numbering and undoing changes. A change is what a command does outside any entry, such as editing a sheet."""

from dataclasses import replace

from forum_bridge.rules.characters import gear, identity
from forum_bridge.rules.harm import recalculation
from forum_bridge.rules.mc import recent, settings, threads
from forum_bridge.rules.model import cells, names, renaming
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.commands import Command, Show, StartGame, Undo
from forum_bridge.rules.model.fold import apply
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.play import history
from forum_bridge.rules.turn import Turn

_LONGEST_LABEL = 100
_MOST_TOGETHER = 20  # the most entries and changes that one "yes" undoes
_HIGHLIGHTS = {"highlights", "highlighted_by"}
# Other people's moves never depend on these parts of a sheet.
_UNREAD_BY_OTHERS = {"counters", "stats", "improvements", "notes", "playbook", "gear", *_HIGHLIGHTS}


def number_change(turn: Turn, before: Game, command: Command) -> None:
    """If the command has changed anything outside an entry, give those events the next change number."""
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


def reverse(turn: Turn, change: e.Change) -> None:
    """Take back all that a change did, leaving later entries and changes as they are."""
    game = turn.game
    turn.leave()
    events = turn.context.past.of_change(change.number) if change.number <= game.last_change else []
    if not events or not isinstance(label := events[0].fact, e.Changed):
        raise Refusal(f"There is no change {e.shown(change)}.", Show("history"), example=True)
    if any(isinstance(event.fact, e.Undone) for event in events):
        raise Refusal(f"{e.shown(change)} is undone already.")
    turn.ledger.withdraw(game, turn.ledger.steps_of(change))
    if not turn.by_mc:
        _check_no_dependents(turn, change, label)
    _check_unused(turn, change)
    _check_not_passed_on(turn, change)
    _check_possible(turn)
    was_public = any(event.audience == e.PUBLIC for event in events)
    audience = e.PUBLIC if was_public else e.Audience("secret", (turn.author,))
    turn.change = change.number
    turn.emit(e.TakenBack(label.what, game.accounts.get(label.by, ""), by_mc=turn.by_mc), audience)
    _recalculate_armor(turn)
    recalculation.apply(turn, audience)
    for event in events:
        if isinstance(event.fact, e.Renamed):
            _restore_name(turn, change, event.fact)
    everyone = {*game.sheets, *game.npcs, *(sheet.gang for sheet in game.sheets.values())}
    if freed := [was for was, now in (game.former_names | game.secret_names).items() if now not in everyone]:
        turn.record(e.NamesFreed(tuple(freed)))
    if turn.by_mc:
        recalculation.tell_of_dependents(turn, change)
    turn.record(e.Undone())
    turn.change = None


def _check_no_dependents(turn: Turn, change: e.Change, label: e.Changed) -> None:
    """Refuse a player's undo if anything later depends on the change. Call it after withdrawing the change's steps."""
    game, steps = turn.game, turn.ledger.steps_of(change)
    own = {sheet.name for sheet in game.characters_of(turn.author)}
    characters = {name for step in steps if (name := cells.character(step.cell)) and name in game.sheets}
    if steps and all(_HIGHLIGHTS.intersection(step.cell[2:3]) for step in steps):
        own |= characters  # one player highlights a stat for another, whose next move may mark xp for it
    if characters and not characters & own:
        raise Refusal(f"“{label.what}” is about a character whom you no longer play, so only the MC can undo it.")
    shared = [step.cell for step in steps if _UNREAD_BY_OTHERS.isdisjoint(step.cell[2:3])]
    touched = set(filter(None, map(cells.character, shared))) if steps else own  # a rename has no steps
    for each in recent.since(turn, change):
        if each.secret:
            continue
        if own & each.movers(game):
            cause = f"Only the MC can undo a move, and {e.shown(each.handle)} has come since “{label.what}”."
            raise Refusal(f"{cause} Ask the MC.")
        if each.handle in turn.ledger.dependents or touched & each.names(game):
            later = e.shown(each.handle) if isinstance(each.handle, int) else f"“{each.listing(game).what}”"
            raise Refusal(f"{later} depends on “{label.what}”, so only the MC can undo that now.")


def _check_possible(turn: Turn) -> None:
    """Refuse an undo that makes a change which a direct command could not, such as leaving the game with no MC."""
    game = turn.game
    for cell, value in recalculation.differences(turn).items():
        match cell:
            case ("sheets", name, "account") if name in game.sheets:
                identity.check_no_conflict(game, game.sheets[name], "Undo that")
            case ("settings", "stats"):
                settings.check_stats_may_change(game)
            case ("settings", "harm") if not value and turn.context.rulebook.game.harm:
                settings.check_harm_may_stop(game)
            case ("mcs",):
                threads.check_new_mcs(turn, value)


def _check_unused(turn: Turn, change: e.Change) -> None:
    """Refuse to remove a character whom later entries or changes involve. The MC is asked whether to undo those too."""
    gone = {cell[1] for cell in recalculation.differences(turn) if cell[0] in ("sheets", "npcs") and len(cell) == 2}
    if not (gone and (later := _involving(turn, change, gone))):
        return
    name = min(gone, key=len)  # if a PC and their gang both go, name the PC
    other = "“rename” or “retire”" if name in turn.game.sheets else "“npc” or “out”"
    if not turn.by_mc:
        raise Refusal(f"{name} has had a part in the game since, so only the MC can undo that. You can use {other}.")
    for handle in later:
        if isinstance(handle, int):
            history.check_judge(turn, handle)
    if len(later) > _MOST_TOGETHER:
        raise Refusal(f"{name} has a part in more than {_MOST_TOGETHER} things that stand. Use {other} instead.")
    parts = names.listed(e.shown(handle) + (f" (“{what}”)" if what else "") for handle, what in later.items())
    cause = f"{name} has a part in {parts}. Shall I undo that too? To keep it, use {other} instead."
    raise Refusal(cause, Undo(change, tuple(later)))


def _involving(turn: Turn, change: e.Change, characters: set[str]) -> dict[e.Handle, str]:
    """The entries and changes after `change` that need any of these characters, latest first, with their labels."""
    game, found = turn.game, {}
    for each in recent.since(turn, change):
        # Notes, clocks, renames and session starts remain valid without the characters whom they mention.
        can_stay = any(isinstance(fact, e.NotebookFact | e.Renamed | e.SessionOpened) for fact in each.facts)
        if (turn.by_mc or not each.secret) and not can_stay and characters & each.names(game):
            found[each.handle] = each.listing(game).what
    # Whatever is still open counts too, even if it began earlier or is sealed.
    still_open = [(each.entry, each) for part in (game.questions, game.effects, game.offers) for each in part.values()]
    for number, record in (*still_open, *((entry.number, entry.sides) for entry in game.entries.values())):
        if characters.intersection(renaming.names_in(record)):
            found.setdefault(number, "")
    return found


def _check_not_passed_on(turn: Turn, change: e.Change) -> None:
    """Refuse to undo a gift without the later gifts of the same item, or two characters would both have it."""
    later = [each for each in turn.ledger.dependents if _is_a_gift(turn, each)]
    if later and _is_a_gift(turn, change):
        cause = f"That gift has been passed on, in {names.listed(map(e.shown, later))}. Shall I undo that too?"
        raise Refusal(cause, Undo(change, tuple(later)))


def _is_a_gift(turn: Turn, handle: e.Handle) -> bool:
    moved = [step.cell for step in turn.ledger.steps_of(handle) if step.cell[2:3] in (("weapons",), ("gear",))]
    return len({cells.character(cell) for cell in moved}) > 1


def _recalculate_armor(turn: Turn) -> None:
    """When a gear change is undone and a later one had set the armor, work it out again from the remaining gear."""
    new_values = turn.ledger.new_values
    for cell in [cell for cell in new_values if cell[2:] == ("gear",) and cell[1] in turn.game.sheets]:
        sheet, armor = turn.game.sheets[cell[1]], (*cell[:2], "armor")
        if new_values.get(armor) == sheet.armor:
            new_values[armor] = gear.armor_with(sheet, new_values[cell])


def _restore_name(turn: Turn, change: e.Change, renamed: e.Renamed) -> None:
    """Undo a rename. The dropped name becomes free for others, unless any other entry or change still uses it."""
    game = turn.game
    if renamed.new not in game.sheets:
        raise Refusal(f"{renamed.new} has had another name since. Undo that first.", Show("history"), example=True)
    if not turn.by_mc and game.sheets[renamed.new].account != turn.author:
        raise Refusal(f"{renamed.new} is not your character.")
    identity.check_no_conflict(game, game.sheets[renamed.new], "Undo that")
    gang, later = game.sheets[renamed.new].gang, recent.since(turn, change)
    in_use = not renamed.first_use or any({renamed.new, gang} & each.names(game) for each in later)
    turn.publish(e.Renamed(renamed.new, renamed.old))
    if not in_use:
        turn.record(e.NamesFreed((renamed.new, gang)))
