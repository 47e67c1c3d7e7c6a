"""The clauses that follow a move's name, and lists of picks."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from forum_bridge.commands.words import (
    ENEMY_WORDS,
    PICK_WORDS,
    SEPARATORS,
    Words,
    checked_name,
    is_entry,
    is_signed,
    number,
)
from forum_bridge.rules import names, picks
from forum_bridge.rules.commands import Act, Choice
from forum_bridge.rules.moves import STATS, Move
from forum_bridge.rules.refusal import LARGEST_MODIFIER, Refusal
from forum_bridge.rules.rulebook import Rulebook
from forum_bridge.rules.state import Term

_OPTION_LIKE = re.compile(r"([+-]) ?(\d+) ?-?(harm|choice)s?")
_THEN = {"then end the fight": "end", "then end it": "end", "then end": "end", "then fight on": "fight on"}


@dataclass
class Clauses:
    who: str | None = None
    enemy: str | None = None
    ally: str | None = None
    weapon: str | None = None
    modifiers: list[Term] = field(default_factory=list)
    orders: bool = False
    then: str | None = None
    choices: list[Choice] = field(default_factory=list)
    entry: int | None = None
    bare: str = ""  # words straight after the verb
    bare_span: tuple[int, int] = (0, 0)
    by_force: bool = False


def read_clauses(words: Words, found: Clauses, stat: str = "") -> Clauses:
    if words.skip() and (not words.at_clause() or words.known() > words.at):
        start = words.at
        found.bare = words.phrase(lambda: [word for word, _ in words.ahead(2)] == ["by", "force"])
        found.bare_span = (start, words.at)
    while words.skip():
        start, word = words.at, words.next
        if word in PICK_WORDS:
            words.at += 1
            read_choices(words, found)
            if not found.choices:
                raise Refusal("Say what you pick, or leave “pick” out.", words.without(start, start + 1))
        elif word in ENEMY_WORDS or word == "for":
            words.at += 1
            name = words.name(word, lambda: [word for word, _ in words.ahead(2)] == ["by", "force"])
            _once(words, found, "ally" if word == "for" else "enemy", name, start)
        elif words.take("by force"):
            found.by_force = True
        elif word == "+" and (rolled := words.take(*(f"+ {each}" for each in STATS))):
            if rolled != f"+ {stat}":
                raise Refusal("The sheet says which stat a move rolls.", words.without(start, words.at))
        elif not _side_clause(words, found):
            words.at += 1
            stray = (
                words.slice(start, words.at)
                if words.at_clause()
                else f"{words.slice(start, start + 1)} {words.phrase()}"
            )
            raise Refusal(f"I don't know what to do with “{stray[:60]}”.", _mended(words, start))
    return found


def _mended(words: Words, start: int) -> str:
    guess = names.near(words.lower[start], ("pick", "against", "versus", "with"))
    return words.without(start, start + 1, guess) if guess else words.without(start, words.at)


def _once(words: Words, found: Clauses, slot: str, value: str, start: int) -> None:
    if getattr(found, slot) not in (None, value):
        what = {"who": "character"}.get(slot, slot)
        raise Refusal(f"A move has one {what}, and this names two.", words.without(start, words.at))
    setattr(found, slot, value)


def _side_clause(words: Words, found: Clauses) -> bool:
    """Read a clause that is about the character, wherever it stands."""
    start, word = words.at, words.next
    if word in ("with", "as"):
        words.at += 1
        _once(words, found, "weapon" if word == "with" else "who", words.name(word), start)
    elif word == "following" and words.take("following orders", "following order"):
        found.orders = True
    elif word == "then" and (then := words.take(*_THEN)):
        found.then = _THEN[then]
    elif is_entry(word):
        found.entry = words.entry()
    elif is_signed(word):
        _modifier(words, found)
    else:
        return False
    return True


def _modifier(words: Words, found: Clauses) -> None:
    start, text = words.at, words.slice(words.at, words.at + 1)
    words.at += 1
    if _OPTION_LIKE.fullmatch(text.lower()):
        raise Refusal(f"“{text}” is an option, so it goes after “pick”.", words.without(start, start + 1))
    amount = number(text, "A modifier", -LARGEST_MODIFIER, LARGEST_MODIFIER, words.text)
    if words.next == "," and words.lower[words.at + 1 : words.at + 2] and words.lower[words.at + 1].startswith("("):
        words.at += 1
    if words.next.startswith("(") and len(words.next) > 1:
        reason = words.slice(words.at, words.at + 1)[1:-1].strip()
        words.at += 1
    else:
        reason = "" if words.at_clause() else words.phrase()
    found.modifiers.append(Term(checked_name(reason) if reason else "modifier", amount))
    if abs(sum(term.amount for term in found.modifiers)) > LARGEST_MODIFIER or len(found.modifiers) > LARGEST_MODIFIER:
        raise Refusal(f"Modifiers come to at most ±{LARGEST_MODIFIER} in all.", words.without(start, words.at))


@lru_cache(maxsize=16)
def _option_starts(rulebook: Rulebook) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(option.name.split()[:2]) for move in rulebook.moves.values() for option in move.options)


def read_choices(words: Words, found: Clauses) -> Clauses:
    """Read to the end. Commas are optional, so a stretch may name several options."""
    starts = _option_starts(words.vocabulary.rulebook)

    def at_option() -> bool:
        ahead = tuple(words.lower[words.at : words.at + 2])
        return words.next in ("and", "&") or ahead in starts or ahead[:1] in starts

    stretch: list[str] = []

    def close() -> None:
        if stretch:
            found.choices.append(Choice(" ".join(stretch)))
            stretch.clear()

    while word := words.next:
        if option := _OPTION_LIKE.fullmatch(word):
            stretch.append("".join(option.groups()))
        elif word in SEPARATORS or word in ("and", "&", *PICK_WORDS):
            close()
        elif word in ENEMY_WORDS or word == "for":
            close()
            words.at += 1
            _aim(found, "ally" if word == "for" else "enemy", words.name(word, at_option))
            continue
        elif word.startswith("("):
            stretch += [] if stretch else [word.strip("()")]
        elif (not is_signed(word) or _has_reason(words)) and _side_clause(words, found):
            close()
            continue
        else:
            stretch.append(word)
        words.at += 1
    close()
    return found


def _has_reason(words: Words) -> bool:
    return "".join(words.lower[words.at + 1 : words.at + 2]).startswith("(")


def _aim(found: Clauses, slot: str, name: str) -> None:
    if not found.choices:
        setattr(found, slot, name)
    elif slot == "ally":
        found.choices[-1] = Choice(found.choices[-1].words, name, found.choices[-1].enemy)
    else:
        found.choices[-1] = Choice(found.choices[-1].words, found.choices[-1].ally, name)


def act(words: Words, move: Move | None, found: Clauses) -> Act:
    read_clauses(words, found, move.stat if move else "")
    prize = _place_bare_words(words, move, found)
    if move and move.ally == "needed" and found.ally is None and move.stat == "hx":
        found.ally, found.enemy = found.enemy, None
    if move and found.ally and move.ally == "none" and not any(option.needs_ally for option in move.options):
        line = Act(
            move.name,
            found.who,
            found.enemy,
            None,
            found.weapon,
            prize,
            tuple(found.modifiers),
            choices=tuple(found.choices),
        )
        raise Refusal(f"{move.name.capitalize()} is not made for an ally.", line)
    if move:
        _lift_stray_targets(move, found)
    return Act(
        move.name if move else None,
        found.who,
        found.enemy,
        found.ally,
        found.weapon,
        prize,
        tuple(found.modifiers),
        found.orders,
        found.then,
        tuple(found.choices),
        found.entry,
    )


def _place_bare_words(words: Words, move: Move | None, found: Clauses) -> str | None:
    """Words straight after a move's name are its ally, its enemy or its prize. Returns the prize."""
    if not found.bare:
        return None
    bare = checked_name(re.sub(r"(?i)^(?:on|at|from|of) +", "", found.bare).removeprefix("@"))
    known = names.key(bare) in words.vocabulary.keys or names.key(bare).removeprefix("the ") in words.vocabulary.keys
    like_a_name = (
        known or not bare[0].islower() or any(key.startswith(names.key(bare)) for key in words.vocabulary.keys)
    )
    if move and move.ally != "none" and found.ally is None:
        found.ally = bare
    elif move and not known and not found.choices and picks.fits([Choice(bare)], move.options) and not found.by_force:
        raise Refusal("Options go last, after “pick”.", f"{words.without(*found.bare_span)}, pick {bare}")
    elif found.enemy is None and (known or (like_a_name and not found.by_force)):
        found.enemy = bare
    elif move and move.flow == "conflict":
        return names.unquoted(bare)
    else:
        raise Refusal(f"I don't know what to do with “{found.bare}”.", words.without(*found.bare_span))
    return None


def _lift_stray_targets(move: Move, found: Clauses) -> None:
    """In `seize, pick control vs Dremmer` the enemy is the move's, since control takes none."""
    if not any(option.needs_enemy for option in move.options):
        found.enemy = found.enemy or next((choice.enemy for choice in found.choices if choice.enemy), None)
        found.choices = [Choice(choice.words, choice.ally) for choice in found.choices]
    if not any(option.needs_ally for option in move.options):
        found.ally = found.ally or next((choice.ally for choice in found.choices if choice.ally), None)
        found.choices = [Choice(choice.words, None, choice.enemy) for choice in found.choices]
