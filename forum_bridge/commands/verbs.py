"""Every command but the moves, which come from the rulebook. To add one, add a row and its reader.

A verb is found in any form ("marks", "marking"), and its articles are optional. Where rows share a verb, each is tried
in turn until a reader returns a command.
"""

from collections.abc import Callable
from dataclasses import dataclass

from forum_bridge.commands.language import roles
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.commands.mc import conditions, entries, harm, notebook, own_rules, table
from forum_bridge.commands.play import answers, dice
from forum_bridge.commands.sheets import career, changes, characters, sessions
from forum_bridge.rules.model import commands as c

Reader = Callable[[Words, Lead], c.Command | None]


@dataclass(frozen=True)
class Verb:
    forms: str  # with commas between them
    read: Reader
    free_text: bool = False  # all that follows is its own, so no other command can follow it in a tag
    exact: bool = False  # "moves" is not "move"
    harmless: bool = False  # it changes nothing, so it runs even as a question


def _plain(reader: Callable[[Words], c.Command]) -> Reader:
    return lambda words, _: reader(words)


def _alone(command: c.Command) -> Reader:
    def read_nothing(words: Words, _: Lead) -> c.Command:
        roles.end(words)
        return command

    return read_nothing


def _status(words: Words, _: Lead) -> c.Command:
    words.take("of", "for")
    words.take_known()
    roles.end(words)
    return c.Show("status")


PICK = Verb("pick, choose, select, choice, option, go with, go for, opt for", answers.pick)
ROLL = Verb("roll, r, !roll, !r, throw, dice", dice.roll)
HELP = Verb("help", answers.help_or_manual)
REDO = Verb("redo", lambda words, lead: c.Redo(lead.entry or entries.needed(words, "redo")), free_text=True)
CALL = Verb("call, call on, call for, call upon", lambda words, lead: None, free_text=True)  # `reading` reads its move
APPROVE = Verb("approve, accept, confirm, lgtm, looks good, looks fine, go ahead, post it", entries.approve)

VERBS = (
    # Play
    PICK,
    ROLL,
    HELP,
    Verb("contest, fight back, resist, roll first, see roll first, see roll", answers.contest),
    Verb(
        "yield, surrender, concede, give up, give in, back down, stand down",
        answers.give_way,
    ),
    Verb("let her have it, let him have it, let them have it", answers.give_way),
    Verb("say", answers.say, free_text=True),
    Verb("ask", answers.ask, free_text=True),
    Verb("spend hold, spend 1 hold, spend one hold, spend one of holds, cash in hold", answers.spend),
    Verb("use hold, use 1 hold, use one hold, use one of holds, burn hold", answers.spend),
    Verb("use overwatch, take overwatch shot, overwatch trigger, overwatch go off", answers.fire),
    Verb("fire overwatch, trigger overwatch, overwatch fire, overwatch shot, fire from overwatch", answers.fire),
    Verb("status, show status, show me status", _status, harmless=True),
    Verb("moves, list moves, show moves, show me moves", _alone(c.Show("moves")), exact=True, harmless=True),
    # A game's own rules. `new move` is read before any verb is looked for.
    Verb("drop move, remove move, delete move, forget move", own_rules.drop_move, free_text=True),
    Verb("set stats, use stats, change stats, stats are", own_rules.stats, free_text=True),
    Verb("set improve, set improvement, set advance, improvements cost", own_rules.improvement, free_text=True),
    Verb("set, use, turn, switch, enable, disable, hide", own_rules.rule),
    Verb("clear, remove, lift", conditions.clear),
    # Harm and gifts
    Verb("get, give, take, remove, erase", harm.harm_back),
    Verb("change, reduce, lower, raise, increase, drop", entries.changed_harm),
    Verb("take, suffer, get", entries.corrected_harm),
    Verb("take, suffer, get, receive, mark, lose, eat", harm.suffer),
    Verb("harm, damage, hurt", harm.harm),
    Verb("inflict, open fire, deal, apply, do, hit, shoot, stab, strike, attack, cut, bite, punch, slash", harm.strike),
    Verb("heal, recover, restore, regain, patch up", harm.heal),
    Verb("dead, die, out, down, killed, defeated", harm.fallen),
    # Sheets
    Verb("sheet, show sheet", notebook.npc_sheet, free_text=True),
    Verb(
        "join, new character, new pc, create character, register, sign up, sign me up, my character is",
        characters.join,
        free_text=True,
    ),
    Verb("sheet, update sheet, change sheet, edit sheet, show sheet", characters.sheet, free_text=True),
    Verb("improve, improvement, take improvement, buy improvement", career.improve, free_text=True),
    Verb("rename, change name", career.rename, free_text=True),
    Verb("leave game, quit game", career.leave),
    Verb("mark, gain, get, take, add, earn, give, award, receive, spend, pay, lose, remove, subtract", changes.counter),
    Verb("raise, increase, improve, improvement, advance, bump, boost, add, gain, get, take, mark", changes.rating),
    Verb("lower, decrease, reduce, lose, set, change, update", changes.rating),
    Verb("find, found, get paid, tick, erase", changes.counter),
    Verb("highlight", changes.highlight),
    Verb("add, gain, get, equip, buy, pick up, drop, lose, remove, set, update", characters.gear),
    Verb("mark", changes.mark),
    Verb("spend", answers.spend),
    Verb("give, grant, award, take, get, gain, receive, hold", harm.give),
    # Entries
    APPROVE,
    Verb("adjust", entries.adjust, free_text=True),
    Verb("make it, make that, change it to", entries.make_it),
    Verb("reject, deny, denied, decline, veto", entries.reject, free_text=True),
    Verb(
        "undo, revert, reverse, cancel, retcon, roll back, take back, take that back, scrap, void",
        lambda words, lead: c.Undo(lead.entry or entries.needed(words, "undo")),
    ),
    REDO,
    CALL,
    Verb("enemy", entries.enemy),
    Verb("queue, show queue, show me queue", _alone(c.Show("queue")), harmless=True),
    Verb("end battle, battle over, battle be over, battle end, end of battle, end combat", _alone(c.EndBattle())),
    # The MC's notebook
    Verb("clocks, countdowns, list clocks, show clocks", _alone(c.Show("clocks")), exact=True, harmless=True),
    Verb("npcs, list npcs, show npcs, list all npcs", _alone(c.ShowNpcs()), exact=True, harmless=True),
    Verb("clock, countdown, new clock, add clock, set clock, start clock", notebook.set_clock, free_text=True),
    Verb("tick, untick, advance clock, rewind clock", notebook.tick, free_text=True),
    Verb("show clock, reveal clock, show countdown", notebook.change_clock("show"), free_text=True),
    Verb("hide clock, hide countdown", notebook.change_clock("hide"), free_text=True),
    Verb("drop clock, remove clock, delete clock, drop countdown", notebook.change_clock("drop"), free_text=True),
    Verb("note, add note, new note", notebook.note, free_text=True),
    Verb("drop note, remove note, delete note", notebook.drop_note, free_text=True),
    # The table
    Verb("start session, begin session, new session, start new session, start next session", sessions.start),
    Verb("end session, close session, finish session, session over, session be over, end of session", sessions.end),
    Verb("npc, new npc, add npc, new enemy, add enemy, create npc, stat up", _plain(characters.npc), free_text=True),
    Verb("start game, start new game, new game, create game", _plain(table.start_game), free_text=True),
    Verb("add thread", _plain(lambda words: c.AddThread(table.address(words))), free_text=True),
    Verb("remove thread", _plain(lambda words: c.RemoveThread(table.address(words))), free_text=True),
    Verb("archive", _plain(lambda words: c.Archive(table.address(words))), free_text=True),
    Verb("unarchive", _plain(lambda words: c.Archive(table.address(words), reopen=True)), free_text=True),
    Verb("add mc", _plain(lambda words: c.AddMc(table.account(words, "add mc"))), free_text=True),
    Verb("retire", _plain(lambda words: c.Retire(table.whole_name(words, "retire")))),
    Verb("out", _plain(lambda words: c.Out(table.whole_name(words, "out"))), exact=True),
    Verb("clear", _plain(lambda words: c.Clear(table.whole_name(words, "clear")))),
    Verb("hand", _plain(table.hand), free_text=True),
    Verb("set", _plain(table.setting), free_text=True),
)
