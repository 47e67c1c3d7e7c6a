"""Asks before rolling if a roll's free text has words that seem meant to affect it, such as "+1" or a name.

That text is a purpose, as in "act under fire to get away", or a label before dice, as in "Getting away: 2d6+1".
"""

from dataclasses import replace

from forum_bridge.commands import people
from forum_bridge.commands.play import move_names, picks, purposes, weapons
from forum_bridge.commands.rows import Found, Words
from forum_bridge.grammar import Capture
from forum_bridge.grammar.tokens import FULL_STOPS, PUNCTUATION
from forum_bridge.rules.model.commands import Act
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.refusal import Refusal

_CHANGE_THE_SUM = frozenset(("advantage", "disadvantage", "plus", "minus", "fwd", "ongoing", "orders"))
_CHANGE_THE_COMMAND = frozenset(("then", "if", "unless", "instead", "xp"))
_CHANGE_THE_WEAPON = frozenset(("with", "without", "using", "unarmed"))
_LEAD_TO_A_STAT = frozenset(("with", "using", "(", "+", "roll", "rolling"))


def check(found: Found, act: Act, move: Move | None) -> None:
    """Raises Refusal if the roll's purpose or label has words that could affect it.

    If those words name a character, the first reading makes that character the target. The last is the move as typed.
    """
    for capture in found.captured(*purposes.UNQUOTED):
        for at in range(capture.start, capture.end):
            if end := _end_of_doubtful_words(found, act, move, capture, at):
                doubted = found.words.typed(at, end)
                cause = f"“{doubted}” is in what the roll is for, so it would not count in the roll."
                raise Refusal(cause, *_aimed(found, act, move, doubted)[:2], act)


def _aimed(found: Found, act: Act, move: Move | None, doubted: str) -> list[Act]:
    """If the move lacks its target, a copy of it aimed at each character whom its purpose names."""
    places = (at for capture in found.captured(*purposes.UNQUOTED) for at in range(capture.start, capture.end))
    hits = (people.name_at(found.words, at) for at in places)
    named = list(dict.fromkeys(hit.value for hit in hits if hit and not hit.free))  # a new name is `free` text
    if move and move.ally == "needed" and not act.ally:
        return [replace(act, ally=name) for name in named]
    if move and move_names.is_aimed(move) and not act.enemy:
        return [replace(act, enemy=name) for name in named or ([doubted] if doubted.istitle() else [])]
    return []


def _end_of_doubtful_words(found: Found, act: Act, move: Move | None, capture: Capture, at: int) -> int | None:
    """If the words that start at this token could affect the roll, the index of the token after them."""
    words, token = found.words, found.words.tokens[at]
    if token in PUNCTUATION:
        return None
    if any(char.isdecimal() for char in token) or token in _CHANGE_THE_SUM or _starts_a_clause(words, at):
        return at + 1
    if (hit := people.name_at(words, at)) and not hit.free:
        used = (act.enemy, act.ally, found.sheet.name if found.sheet else None)
        return None if any(found.vocabulary.same(hit.value, name) for name in used) else hit.end
    if hit := next((hit for hit in weapons.weapon(words, at) if hit.value != act.weapon), None):
        return hit.end
    if move is None:
        return None
    if token in found.vocabulary.stats and token != move.stat and words.token(at - 1) in _LEAD_TO_A_STAT:
        return at + 1
    if token in _CHANGE_THE_WEAPON and move.may_deal_harm and not (act.weapon or act.rating):
        return capture.end
    if act.enemy is None and move_names.is_aimed(move) and (end := _end_of_a_new_name(words, capture, at)):
        return end
    return picks.whole_option_at(words, at, move.menu) if not act.choices else None


def _starts_a_clause(words: Words, at: int) -> bool:
    """Whether a condition, a bonus or another move starts here. The "if" of "to see if he is there" starts none."""
    token, before = words.tokens[at], words.token(at - 1)
    if token == "forward":
        return before in ("one", "two", "three", "my", "the")
    if before == "and":
        moves = (hit.value for hit in move_names.move(words, at))
        # Some names of moves are also ordinary words, like "help", and those don't count here.
        if any(not (named.is_short_alias or named.needs_object or named.needs_end) for named in moves):
            return True
    return token in _CHANGE_THE_COMMAND and before not in ("see", "check", "ask", "know", "out")


def _end_of_a_new_name(words: Words, capture: Capture, at: int) -> int | None:
    """The index after a new name here, which may be meant as the target. In a label, it must follow "vs" or "on"."""
    before = words.token(at - 1)
    if at == capture.start or before in FULL_STOPS:
        return None
    if capture.name == "label" and before in ("vs", "against", "on"):
        return capture.end
    if capture.name != "label" and not words.typed(capture.start, capture.end).istitle():
        return next((hit.end for hit in people.new_name(words, at) if not words.typed(at, hit.end).isupper()), None)
    return None
