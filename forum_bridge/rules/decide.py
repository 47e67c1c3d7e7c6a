"""The entry point of the rules: it takes a game and a command, and gives the new game and the events."""

from collections.abc import Callable
from typing import Any

from forum_bridge.rules import reminders, unmet
from forum_bridge.rules.characters import cast, conditions, counters, experience, identity, own_moves, sheets
from forum_bridge.rules.harm import recalculation, untenable
from forum_bridge.rules.mc import (
    approval,
    late_help,
    notebook,
    recent,
    redo,
    rulings,
    sessions,
    settings,
    threads,
    undo,
    undo_changes,
)
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.events import Audience, Event
from forum_bridge.rules.model.names import exact, listed
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Entry, Game
from forum_bridge.rules.play import answers, conflict, extras, flow, hold_and_watch, joining, new_move
from forum_bridge.rules.turn import Context, Turn


def decide(game: Game, context: Context, command: c.Command) -> tuple[Game, list[Event]]:
    """The game after a command, and its events. Raises Refusal; the game that was passed in is never changed."""
    turn = Turn(game, context)
    try:
        mc_view = isinstance(command, c.Show) and command.what in ("queue", "history")
        mc_only = mc_view or not isinstance(command, c.PlayerCommand)
        if mc_only and not turn.by_mc:
            mcs = listed((game.accounts[mc] for mc in game.mcs), "or")
            raise Refusal(f"Only the MC of {game.name} ({mcs}) can do that.")
        if game.accounts.get(turn.author, context.author.name) != context.author.name:
            turn.record(e.AccountNamed(turn.author, context.author.name))
        _dispatch(turn, command)
        extras.check_reserved(turn, game)
    except Refusal as refusal:
        if refusal.swap and not refusal.lines:
            wrong, *rights = refusal.swap
            refusal.lines = [c.corrected(command, wrong, right) for right in rights]
        refusal.instead = type(refusal.line) is not type(command)
        raise
    undo_changes.number_change(turn, game, command)
    unmet.meet(turn, game.last_entry)
    for account in game.mcs:
        if account not in turn.game.mcs:  # by "remove mc", or by undoing "add mc"
            joining.note_shown(turn, account)
    _settle(turn)
    # A redo can leave recalculated totals to apply.
    for name in recalculation.apply(turn) if turn.ledger.new_values else ():
        untenable.settle(turn, name)
    return turn.game, turn.events


def happen(game: Game, context: Context, step: Callable[[Turn], None]) -> tuple[Game, list[Event]]:
    """Like `decide`, for something other than a command: time passing, or a post that only tells the story."""
    turn = Turn(game, context)
    step(turn)
    return turn.game, turn.events


def _settle(turn: Turn) -> None:
    """Advance or close every open move, since a command can unblock other entries, as by giving an NPC's numbers."""
    if turn.game.session.stage == "ending" and not turn.questions(turn.game.session.entry):
        sessions.give_results(turn)
    emitted = None
    while turn.game.entries and emitted != len(turn.events):  # until a pass over the entries changes nothing
        emitted = len(turn.events)
        for number in list(turn.game.entries):
            entry = turn.game.entries[number]
            if gone := _out_of_play(turn, entry):
                turn.enter(entry.number, entry.title)
                if not conflict.goes_on_without(turn, entry, gone, "out of play"):
                    turn.publish(r.Interrupted("closed", {gone[0]: turn.game.sheets[gone[0]].status}))
                    flow.close(turn, entry.number)
            elif pc := _enemy_now_a_pc(turn.game, entry):
                redo.name_enemy(turn, c.NameEnemy(entry.number, pc))
            else:
                flow.advance(turn, entry)


def _out_of_play(turn: Turn, entry: Entry) -> list[str]:
    """The dead or retired PCs whom an open move still needs: those who are asked, and its sides if it has no result."""
    needed = [question.character for question in turn.questions(entry.number) if question.kind != "enemy"]
    if not (entry.landed or entry.outcome):
        needed += [side.character for side in entry.sides]
    return [name for name in needed if name in turn.game.sheets and not turn.game.sheets[name].in_play]


def _enemy_now_a_pc(game: Game, entry: Entry) -> str | None:
    """The PC whom an open move turns out to be against: "seize vs Rook" waits for numbers, and then Rook joins."""
    side = entry.sides[0]
    if entry.is_conflict or entry.outcome or not (side.move.flow and side.roll) or side.enemy in game.npcs:
        return None
    return exact(side.enemy or "", (name for name, sheet in game.sheets.items() if sheet.status == "active"))


def _show(turn: Turn, command: c.Show) -> None:
    topic = cast.pc_ever(turn.game, command.topic or "").name if command.what == "sheet" else command.topic
    shown = e.Shown(command.what, topic)
    if command.what == "queue" or (command.what == "clocks" and turn.by_mc):
        turn.confide((turn.author,), shown)
    else:
        turn.emit(shown, e.PUBLIC if turn.in_thread else Audience("private", (turn.author,)))
    if turn.by_mc and (command.what == "queue" or (command.what == "status" and not turn.in_thread)):
        joining.note_shown(turn, turn.author)


_RULES: dict[type, Callable[[Turn, Any], object]] = {
    c.Act: new_move.act,
    c.Answer: answers.answer,
    c.RollDice: new_move.roll_dice,
    c.Say: answers.say,
    c.Ask: answers.ask,
    c.Yield: conflict.give_way,
    c.SpendHold: hold_and_watch.spend,
    c.FireOverwatch: hold_and_watch.fire,
    c.Join: sheets.join,
    c.ChangeSheet: sheets.change,
    c.MarkCondition: conditions.mark,
    c.SetCondition: conditions.define,
    c.SetPool: counters.set_pool,
    c.Mark: counters.change,
    c.Pay: counters.pay,
    c.HandOver: sheets.hand_over,
    c.ShiftHx: sheets.shift_hx,
    c.Highlight: experience.highlight,
    c.Improve: experience.improve,
    c.Rename: identity.rename,
    c.Leave: identity.leave,
    c.KnowsBetter: sessions.answer,
    c.StartSession: sessions.start,
    c.EndSession: sessions.end,
    c.Show: _show,
    c.StartGame: threads.start,
    c.AddThread: threads.add_thread,
    c.RemoveThread: threads.remove_thread,
    c.AddMc: threads.add_mc,
    c.RemoveMc: threads.remove_mc,
    c.Nudge: reminders.nudge,
    c.Retire: identity.retire,
    c.Hand: identity.hand,
    c.WriteNpc: sheets.write_npc,
    c.Set: settings.change,
    c.SetRule: settings.change_rule,
    c.NewMove: own_moves.add,
    c.DropMove: own_moves.drop,
    c.Out: rulings.out,
    c.NameEnemy: redo.name_enemy,
    c.Approve: approval.approve,
    c.Adjust: approval.adjust,
    c.Reject: approval.reject,
    c.Undo: undo.undo,
    c.Redo: late_help.redo_keeping_one_try,
    c.Harm: rulings.deal,
    c.Heal: rulings.heal,
    c.Take: rulings.take,
    c.Call: rulings.call,
    c.Give: rulings.give,
    c.Clear: rulings.clear,
    c.EndBattle: rulings.end_battle,
    c.SetClock: notebook.set_clock,
    c.Tick: notebook.tick,
    c.ChangeClock: notebook.change_clock,
    c.Note: notebook.note,
    c.DropNote: notebook.drop_note,
    c.ShowNpcs: notebook.show_npcs,
}


def _dispatch(turn: Turn, command: c.Command) -> None:
    """A command goes to its rule in `_RULES`, unless it is one of these cases."""
    match command:
        case c.Act() if command.ally or command.entry or command.last_roll:
            late_help.act(turn, command)
        case c.Mark(counter, amount, who) if exact(counter, turn.game.settings.conditions):
            conditions.mark(turn, c.MarkCondition(counter, marked=amount > 0, who=who))
        case c.Show("history", name):
            recent.show_history(turn, name)
        case c.Confirm():
            raise Refusal("I have no question open for that.")
        case c.Archive():
            raise Refusal("Send that to me in a private message, with the address.")
        case _:
            _RULES[type(command)](turn, command)
