"""Reading a move: the words straight after its name, then its clauses in any order."""

import re
from dataclasses import dataclass, replace

from forum_bridge.commands.clauses import Clauses, check_total, read_choices, side_clause
from forum_bridge.commands.words import ENEMY_WORDS, PICK_WORDS, Words, checked_name, is_signed, resembles
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Act, Choice
from forum_bridge.rules.model.moves import STATS, Move
from forum_bridge.rules.model.options import is_pick_from
from forum_bridge.rules.model.refusal import Refusal

_LINK = re.compile(r"(?i)^(?:on|at|of|over|by) +")
_THING = re.compile(r"(?i)(?:the|an?|my|our|his|her|their|that|this|\d+) |.*'s ")


@dataclass(frozen=True)
class Bare:
    """The words straight after a verb, which no clause word introduces."""

    text: str = ""
    start: int = 0
    end: int = 0


def read_clauses(words: Words, found: Clauses, move: Move | None = None) -> Bare:
    found.stat = move.stat if move else ""
    bare = _bare(words, found, move)
    while words.skip():
        start, word = words.at, words.next
        if word in PICK_WORDS:
            words.at += 1
            if not read_choices(words, found).choices:
                raise Refusal("Say what you pick, or leave “pick” out.", words.without(start, start + 1))
        elif words.take("from attack"):
            continue
        elif word in ENEMY_WORDS or word in ("for", "from", "v") or _is_opponent(words, found, move):
            words.at += 1
            found.once("ally" if word == "for" else "enemy", words.name(word, lambda: _ends_name(words)), words, start)
        elif words.at_joiner():
            words.at += 1
        elif not (
            words.open_brackets()
            or (word == "by" and words.take("by force"))
            or _stat(words, found)
            or _unannounced_picks(words, found, move)
            or side_clause(words, found)
        ):
            raise _stray(words, move)
    return bare


def _bare(words: Words, found: Clauses, move: Move | None) -> Bare:
    if not words.skip():
        return Bare()
    start = words.at
    if not words.at_known():
        if words.at_clause() or words.next in ("from", "v", "roll", *STATS):
            return Bare()
        # "seize control" could name a prize, but "lay down covering fire" can only be a pick.
        if move and (not move.flow or words.peek(-1) == ",") and _unannounced_picks(words, found, move):
            return Bare()
    return Bare(words.phrase(lambda: _ends_name(words)), start, words.at)


def _ends_name(words: Words) -> bool:
    return words.next == "from" or (words.next == "by" and words.peek(1) == "force")


def _is_opponent(words: Words, found: Clauses, move: Move | None) -> bool:
    """One does single combat with an enemy, as well as with a weapon."""
    if words.next != "with" or move is None or move.flow != "single combat" or found.enemy or not words.at_known(1):
        return False
    return not any(word in ENEMY_WORDS for word in words.lower) and words.lower[words.known(1) - 1] != "gang"


def _stat(words: Words, found: Clauses) -> bool:
    """`roll+hard` only repeats what the move says. A number with it would count the stat twice."""
    start = words.at
    for lead in (("roll", "with"), ("+",)):
        if words.next in lead:
            words.at += 1
    if words.next not in STATS or (words.lower[start] == "with" and (words.at_known() or words.peek(1)[:1].isalpha())):
        words.at = start
        return False
    stat, signed = words.next, words.peek(-1) == "+"
    words.at += 1
    if stat != found.stat:
        raise Refusal("The sheet says which stat a move rolls.", words.without(start, words.at))
    if not signed and is_signed(words.next) and not words.peek(1).startswith("("):
        raise Refusal(f"The {stat} on the sheet is added already.", words.without(start, words.at + 1))
    return True


def _unannounced_picks(words: Words, found: Clauses, move: Move | None) -> bool:
    """If all that is left names the move's options, it is a pick without the word."""
    if move is None or not move.options or not words.next[:1].isalpha() or words.at_clause():
        return False
    try:
        trial = read_choices(words.copy(), found.copy())
    except Refusal:
        return False
    if not is_pick_from([Choice(choice.words) for choice in trial.choices], move.options):
        return False
    read_choices(words, found)
    return True


def _stray(words: Words, move: Move | None) -> Refusal:
    start, word = words.at, words.next
    words.at += 1
    while not words.at_clause():
        words.at += 1
    stray = words.slice(start, words.at)
    if guess := names.near(word, ("pick", "against", "versus", "with")):
        line = words.without(start, start + 1, guess)
    elif move and is_pick_from([Choice(stray)], move.options):
        line = words.without(start, start, "pick")
    elif move and move.flow == "single combat" and stray.lower() in ("end", "fight on"):
        line = words.without(start, start, "then")
    else:
        line = words.without(start, words.at)
    return Refusal(f"I don't know what to do with “{stray[:60]}”.", line)


def act(words: Words, move: Move | None, found: Clauses) -> Act:
    bare = read_clauses(words, found, move)
    prize = _place(bare, words, move, found) if bare.text else None
    surplus = _lift_stray_targets(move, found) if move else None
    if move and move.stat == "hx" and found.ally is None:
        found.ally, found.enemy = found.enemy, None
    command = Act(
        move.name if move else None,
        who=found.who,
        enemy=found.enemy,
        ally=found.ally,
        weapon=found.weapon,
        prize=prize,
        modifiers=tuple(found.modifiers),
        orders=found.orders,
        then=found.then,
        choices=tuple(found.choices),
        entry=found.entry,
    )
    if move and found.ally and move.ally == "none" and not any(option.needs_ally for option in move.options):
        raise Refusal(f"{move.name.capitalize()} is not made for an ally.", replace(command, ally=None))
    if surplus:
        raise Refusal(f"A move has one enemy and one ally, so there is no place for {surplus}.", command)
    check_total(found, command)
    return command


def _place(bare: Bare, words: Words, move: Move | None, found: Clauses) -> str | None:
    """Words straight after a move's name are its ally, its enemy or its prize. Returns the prize."""
    vocabulary, before = words.vocabulary, words.lower[bare.start - 1]
    text = bare.text if vocabulary.knows(bare.text) else _LINK.sub("", bare.text)
    if move and move.ally == "none" and not move.options and text.lower().startswith("to "):
        return None  # story, as in "act under fire to reach the truck"
    text = checked_name(text.removeprefix("@"))
    by_force = words.lower[bare.end : bare.end + 2] == ["by", "force"]
    has_prize = move is not None and move.flow == "conflict"
    if move and move.ally != "none" and found.ally is None:
        found.ally = text
    elif has_prize and (found.enemy or before == "of" or names.is_forced(text)):
        return names.unquoted(text)
    elif found.enemy is None and resembles(text, (*vocabulary.pcs, *vocabulary.npcs)):
        found.enemy = text
    elif has_prize and (by_force or _THING.match(text) or (before != "force" and text[0].islower())):
        if move and not by_force and is_pick_from([Choice(text)], move.options):
            raise Refusal("Options go last, after “pick”.", words.without(bare.start, bare.start, ", pick"))
        return text
    elif found.enemy is None and (has_prize or text != bare.text or not text[0].islower() or " " not in text):
        found.enemy = text
    else:
        raise Refusal(f"I don't know what to do with “{bare.text[:60]}”.", words.without(bare.start, bare.end))
    return None


def _lift_stray_targets(move: Move, found: Clauses) -> str | None:
    """In `seize, pick control vs Dremmer` the enemy is the move's, since control takes none. Returns a second one."""
    surplus: list[str] = []
    if not any(option.needs_enemy for option in move.options):
        named = [choice.enemy for choice in found.choices if choice.enemy]
        found.enemy = found.enemy or next(iter(named), None)
        surplus += [name for name in named if not names.same(name, found.enemy)]
        found.choices = [replace(choice, enemy=None) for choice in found.choices]
    if not any(option.needs_ally for option in move.options):
        named = [choice.ally for choice in found.choices if choice.ally]
        found.ally = found.ally or next(iter(named), None)
        surplus += [name for name in named if not names.same(name, found.ally)]
        found.choices = [replace(choice, ally=None) for choice in found.choices]
    return next(iter(surplus), None)
