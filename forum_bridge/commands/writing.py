"""Writes a command as text. Reading that text gives the same command again."""

import re
from collections.abc import Iterable
from typing import assert_never

from forum_bridge.commands.people import MOST_NEW_WORDS, SMALL_WORDS
from forum_bridge.rules.harm.dealing import GANG
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.events import Change, shown
from forum_bridge.rules.model.state import SIZES, XP, Gear, Term, Weapon

_PLAIN = re.compile(r"[^\W\d_][^\W_]*(?:['-][^\W\d_]+)*(?: [^\W\d_][^\W_]*(?:['-][^\W\d_]+)*)*")
# A name with one of these words in it could be read as part of the command, so it is put in quotes.
_GAME_WORDS = {"last", "nobody", "none", "gang", "harm", "armor", "hx", "hold", "ap", "over", *SIZES}
_RESERVED = (SMALL_WORDS - {"the"}) | _GAME_WORDS
_MARKUP = dict.fromkeys(map(ord, '[]"*_~`@\\'))


def spell(name: str) -> str:
    """A character's name. It is put in quotes unless it would be read correctly even as a new, unknown name."""
    words = name.split()
    is_new_name = len(words) <= MOST_NEW_WORDS and not any(word[0].islower() or word == "The" for word in words)
    return _thing(name) if is_new_name else _quoted(name)


def _thing(name: str) -> str:
    """The name of a weapon, a prize or a clock, in quotes if any of it could be read as something else."""
    return name if _PLAIN.fullmatch(name) and _RESERVED.isdisjoint(name.lower().split()) else _quoted(name)


def _quoted(name: str) -> str:
    return f'"{" ".join(name.translate(_MARKUP).split())}"'


def _account(name: str) -> str:
    """An account's name, in quotes if need be. It keeps any markup, since forums match it exactly."""
    return name if re.fullmatch(r"\w+", name) and name.lower() not in _RESERVED else f'"{name}"'


def _words(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def _commas(*parts: str | None) -> str:
    return ", ".join(filter(None, parts))


def _colon(head: str, body: str | None) -> str:
    return f"{head}: {body}" if body else head


def _clause(word: str, name: str | None) -> str:
    return f"{word} {spell(name)}" if name else ""


def _with(weapon: str | None) -> str:
    return f"with {weapon if weapon == GANG else _thing(weapon)}" if weapon else ""


def _edges(edges: Iterable[str]) -> str:
    return f"with {' and '.join(edges)}" if edges else ""


def _purpose(purpose: str) -> str:
    return f"to {_quoted(purpose[3:])}" if purpose.startswith("to ") else purpose and f"# {_quoted(purpose)}"


def _entry(number: int | None) -> str:
    return "" if number is None else f"#{number}"


def _which(which: c.Which) -> str:
    return "" if which is None else str(which) if isinstance(which, int) or which == "last" else spell(which)


def _modifiers(terms: Iterable[Term]) -> str:
    return " ".join(f"{t.amount:+d}" if t.reason == "modifier" else f"{t.amount:+d} ({t.reason})" for t in terms)


def _choices(choices: Iterable[c.Choice]) -> str:
    return ", ".join(_words(each.words, _clause("for", each.ally), _clause("vs", each.enemy)) for each in choices)


def _size(size: int) -> str:
    return f"{SIZES[size]} gang" if size else SIZES[size]


def _numbers(numbers: c.Numbers) -> str:
    return _commas(
        rating(numbers.weapon) if numbers.weapon else None,
        _armor(numbers.armor),
        None if numbers.size is None else _size(numbers.size),
        numbers.picks and f"picks {numbers.picks}",
        numbers.ending and ("ends" if numbers.ending == "end" else "fights on"),
    )


def _armor(armor: int | None) -> str:
    return "" if armor is None else f"{armor}-armor"


def _brackets(text: str) -> str:
    return text and f"({text})"


def _weapon(weapon: Weapon) -> str:
    name = _thing(weapon.name)
    return f"{name} ({rating(weapon)} {' '.join(weapon.tags)})" if weapon.tags else f"{name} {rating(weapon)}"


def _gear(thing: Gear) -> str:
    rated = f"+{thing.plus}armor" if thing.plus else _armor(thing.armor)
    return _words(None if rated else "add", _thing(thing.name), _brackets(_words(rated, *thing.tags)))


def _harm(lines: c.SheetLines) -> list[str]:
    most = f"/{lines.harm_max}" if lines.harm_max else ""
    levels = (("left", lines.harm_left), ("taken", lines.harm_taken))
    return [f"harm {level}{most} {way}" for way, level in levels if level is not None]


def _join(command: c.Join) -> str:
    """A `join`. If the sheet was pasted, this gives its harm and stats as they were read, and then the pasted text."""
    lines, head = command.lines, f"join as {spell(command.name)}"
    head = _words(head, command.account and f"for {_account(command.account)}")
    if not (command.paste and command.paste.text):
        return f"{head}: {sheet_items(lines)}"
    return f"{head}: {', '.join((*_harm(lines), sheet_items(c.SheetLines(lines.stats))))}\n{command.paste.text}"


def sheet_items(lines: c.SheetLines) -> str:
    """The items as a list that `sheet:` reads, such as "cool +1, 1-armor, shotgun 3-harm"."""
    parts = [f"{stat} {value:+d}" if value else f"{stat} 0" for stat, value in lines.stats.items()]
    parts.append(_armor(lines.armor))
    parts += map(_weapon, lines.weapons)
    parts += map(_gear, lines.gear)
    parts += [f"{bonus.amount:+d}{bonus.on} ({bonus.reason})" for bonus in lines.bonuses]
    parts += [f"drop {_thing(name)}" for name in lines.drops]
    parts += _harm(lines)
    parts += [f"hx {name if names.is_forced(name) else spell(name)} {value:+d}" for name, value in lines.hx.items()]
    if lines.playbook:
        parts.append(f"playbook {_thing(lines.playbook)}")
    if lines.highlights is not None:
        parts += [f"highlight {stat}" for stat in lines.highlights or ("none",)]
    if lines.size is not None:
        parts.append(f"counts as {_size(lines.size)}")
    parts += [f"use {stat} for {move}" for move, stat in lines.swaps.items()]
    parts += [f"{counter} {amount}" for counter, amount in lines.counters.items()]
    if gang := lines.gang:
        size = SIZES[gang.size] if gang.size else None
        parts.append(_words("gang", rating(gang.weapon) if gang.weapon else None, _armor(gang.armor), size))
    parts += [f"{label}: {text}" for label, text in lines.notes.items()]
    return _commas(*parts)


def _move_and_prize(command: c.Act) -> str:
    move = command.move or "contest"
    if not command.prize:
        return move
    # With no enemy named, the prize needs quotes, or it would be read as the enemy.
    prize = _thing(command.prize) if command.enemy else _quoted(command.prize)
    verb, by, means = move.partition(" by ")
    return f"{verb} {prize} by {means}" if by else f"{move} of {prize}" if move.endswith(" hold") else f"{move} {prize}"


def _act(command: c.Act) -> str:
    ally, entry = _clause("for", command.ally), _entry(command.entry)
    late = "on their last roll" if command.last_roll else None
    head = (_move_and_prize(command), entry, ally, late, _clause("vs", command.enemy))
    weapon = (_with(command.weapon), f"({rating(command.rating)})" if command.rating else None)
    return _commas(
        _words(*head, *weapon, _modifiers(command.modifiers), _purpose(command.purpose)),
        command.stat and f"with {command.stat}",
        _edges(command.edges),
        "ap" if command.ap else None,
        *map(_brackets, command.named),
        command.spend and f"spend {command.spend[1]} {command.spend[0]}",
        *(f"{term.amount:+d}harm ({term.reason})" for term in command.more_harm),
        "following orders" if command.orders else None,
        command.then and f"then {command.then}",
        f"pick {_choices(command.choices)}" if command.choices else None,
    )


def rating(weapon: Weapon) -> str:
    """A weapon's rating, such as "3-harm ap". Replies use this too."""
    harm = "s-harm" if weapon.stun else f"{weapon.harm}-harm"
    return f"{harm} ap" if weapon.ap else harm


def write(command: c.Command) -> str:
    who = None if isinstance(command, c.ChangeSheet) else getattr(command, "who", None)  # "sheet Bish:" needs no "as"
    return _commas(_clause("as", who), _body(command))


def _body(command: c.Command) -> str:
    match command:
        case c.Act():
            return _act(command)
        case c.RollDice(modifiers=modifiers, edges=edges, purpose=purpose):
            return _words("roll", command.notation, _modifiers(modifiers), _edges(edges), _purpose(purpose))
        case c.Answer(choices, entry, _, then):
            return _commas(_words("pick", _entry(entry), _choices(choices)), then and f"then {then}")
        case c.Say(text, entry):
            return _words("say", _entry(entry), text)
        case c.Ask(text, entry):
            return _words("ask", _entry(entry), text)
        case c.Yield(entry, _, enemy):
            return _words("yield", _entry(entry), _clause("vs", enemy))
        case c.SpendHold(choices):
            return _colon("spend hold", _choices(choices))
        case c.FireOverwatch(enemy, ally, weapon):
            return _words("fire overwatch", _clause("for", ally), _clause("vs", enemy), _with(weapon))
        case c.Join():
            return _join(command)
        case c.HandOver(thing, other):
            return f"give {_thing(thing)} to {spell(other)}"
        case c.ChangeSheet(lines, who):
            return _words("sheet", who and spell(who)) + f": {sheet_items(lines)}"
        case c.Mark(counter, amount):
            return "mark xp" if (counter, amount) == (XP, 1) else f"mark {counter} {amount:+d}"
        case c.Pay(other, counter, amount):
            return f"pay {spell(other)} {amount} {counter}"
        case c.ShiftHx(other, amount):
            return f"{amount:+d} hx with {spell(other)}"
        case c.Highlight(stat, name):
            return _words("highlight", stat, _clause("for", name))
        case c.Improve(text, stat, lines):
            return f"improve: {text}" if stat or lines else f'improve: "{text}"'
        case c.Rename(name):
            return f"rename {spell(name)}"
        case c.Leave():
            return "leave game"
        case c.KnowsBetter(other, amount):
            return _words("pick", spell(other) if other else "nobody", "-1" if amount < 0 else None)
        case c.StartSession(number):
            return _words("start session", str(number or ""))
        case c.EndSession():
            return "end session"
        case c.Show("history" | "sheet" as page, name):
            return _words(page, name and spell(name))
        case c.Show(what, topic):
            return "sheet" if (what, topic) == ("status", "sheets") else _words(what, topic)
        case c.StartGame(name, url):
            return _words("start game", name, url)
        case c.AddThread(url):
            return _words("add thread", url)
        case c.Archive(url, reopen):
            return _words("unarchive" if reopen else "archive", url)
        case c.RemoveThread(url):
            return _words("remove thread", url)
        case c.AddMc(account):
            return f"add mc {_account(account)}"
        case c.RemoveMc(account):
            return f"remove mc {_account(account)}"
        case c.Nudge(name):
            return _words("nudge", name and _account(name))
        case c.Retire(name):
            return f"retire {spell(name)}"
        case c.Hand(name, account):
            return f"hand {spell(name)} to {_account(account)}"
        case c.WriteNpc(name, numbers):
            return f"npc {spell(names.unquoted(name))}: {_numbers(numbers)}"
        case c.Out(name):
            return f"out {spell(name)}"
        case c.NameEnemy(which, name):
            return _words("enemy", _which(which)) + f": {spell(name)}"
        case c.Approve(which, everything):
            return _words("approve", "all" if everything else _which(which))
        case c.Adjust(which, amounts, changes):
            parts = [f"{spell(name)} suffers {amount}" for name, amount in amounts]
            parts += [f"{spell(name)} {change:+d}" for name, change in changes]
            return _words("adjust", _which(which)) + f": {', '.join(parts)}"
        case c.Reject(which, reason):
            return _colon(_words("reject", _which(which)), reason)
        case c.Undo(which, together):
            later = f"with {', '.join(map(shown, together))}" if together else None
            return _words("undo", shown(which) if isinstance(which, Change) else _which(which), later)
        case c.Redo(which, meant):
            return _colon(f"redo {_which(which)}", write(meant) if meant else None)
        case c.Harm(targets, weapon, source, ap, using, net):
            rated = None if weapon is None else "s-harm" if weapon.stun else str(weapon.harm)
            how = _words(rated, "ap" if ap else None, "after armor" if net else None, *map(_brackets, command.named))
            held = _words(_with(using), f"({rating(weapon)})" if using and weapon else None)
            return _words("harm", ", ".join(map(spell, targets)), how, _clause("from", source), held)
        case c.Take(what, taken, reason):
            return _words("take", f"{taken} harm" if what == "harm" else f"{taken:+d} forward", _brackets(reason))
        case c.Call(called, act):
            return f"call {', '.join(map(spell, called))}: {_act(act)}"
        case c.Heal(targets, healed):
            return f"heal {', '.join(map(spell, targets))} {healed}"
        case c.Give(name, what, given, reason, moves):
            gift = f"hold {given}" if what == "hold" else f"{given:+d}{'' if what in ('choice', 'harm') else ' '}{what}"
            on = f"on {', '.join((*moves, *command.stats))}" if moves or command.stats else None
            return _words("give", spell(name), gift, on, _brackets(reason))
        case c.Clear(name, cleared):
            return _colon(f"clear {spell(name)}", cleared)
        case c.SetCondition(name, condition):
            if condition is None:
                return f"drop condition {name}"
            on = ", ".join((*condition.moves, *condition.stats))
            effect = _words(f"{condition.amount:+d}", on and f"on {on}") if condition.amount else None
            return _colon(f"condition {name}", effect)
        case c.MarkCondition(name, marked):
            return f"{'mark' if marked else 'clear'} {name}"
        case c.SetPool(name, count):
            return f"drop pool {name}" if count is None else f"pool {name} {count}"
        case c.SetRule(rule, wording):
            return f"set {rule} {wording}"
        case c.NewMove(name, printed, owner):
            return _words("new move", _quoted(name), _clause("for", owner)) + f": {printed}"
        case c.DropMove(name, owner):
            return _words("drop move", _thing(name), _clause("for", owner))
        case c.SetClock(name, filled, segments):
            state = "/".join(filter(None, (None if filled is None else str(filled), str(segments or ""))))
            return _words("clock", _thing(name), f"{state} segments" if segments and filled is None else state)
        case c.Tick(name, amount):
            return _words("tick", name and _thing(name), None if amount == 1 else f"{amount:+d}")
        case c.ChangeClock(how, name):
            return _words(how, "clock", name and _thing(name))
        case c.Note(name, text):
            return f"note {spell(name)}: {text}"
        case c.DropNote(name, number):
            return _words("drop note", spell(name), str(number or ""))
        case c.ShowNpcs(name):
            return f"notes on {spell(name)}" if name else "npcs"
        case c.Confirm(reading):
            return "no" if reading is None else "yes" if reading == 1 else f"yes {reading}"
        case c.EndBattle():
            return "end battle"
        case c.Set(setting, value):
            text = "off" if value is None else _numbers(value) if isinstance(value, c.Numbers) else str(value)
            return f"set remind {text}h" if setting == "remind" and value else f"set {setting} {text}"
        case _:
            assert_never(command)
