"""Numbers on a roll. A stated stat, or a bonus that the referee already holds, must not count twice."""

import re
from dataclasses import replace

from forum_bridge.commands.language import english
from forum_bridge.commands.language.tokens import is_signed
from forum_bridge.commands.language.values import checked_name, number
from forum_bridge.commands.language.words import Words
from forum_bridge.commands.play.clauses import Clauses, Stated
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Act, RollDice
from forum_bridge.rules.model.refusal import LARGEST_MODIFIER, Refusal
from forum_bridge.rules.model.state import Effect, Sheet, Side, Term
from forum_bridge.rules.model.stems import stem
from forum_bridge.rules.play.rolling import stat_term

MOVE_DICE = "2d6"
_NO_REASON = "modifier"
_ROLLING = ("roll", "rolls", "rolling", "with", "w/", "using", "use", "+", "plus", "on", "stat", "my", "her", "his")
_INSTEAD = ("with", "w/", "using", "use")
_BEFORE_A_VALUE = (":", "=", "is", "of", "at")
_SYNONYMS = {"fwd": "forward", "aid": "help", "assist": "help"}


def _is_stat(words: Words, offset: int = 0) -> bool:
    word = words.peek(offset)
    return (word in words.vocabulary.stats or word == "hx") and not words.at_known(offset)


def _is_value(word: str) -> bool:
    return is_signed(word) or word.isdecimal()


def _value(word: str) -> int:
    return number(word, "A stat", -99, 99)


def bonus(words: Words, found: Clauses) -> bool:
    """Read dice, a stated stat or a modifier."""
    word = words.next
    if word == MOVE_DICE:
        _dice(words, found)
    elif is_signed(word):
        _signed(words, found)
    else:
        return _stat(words, found)
    return True


def _dice(words: Words, found: Clauses) -> None:
    """In "2d6+1" the first number is the stat, unless the stat is named too or the number has a reason."""
    words.at += 1
    start, after = words.at, words.fork(words.at + 1)
    if is_signed(words.next) and not (after.next == "+" and _is_stat(after, 1)) and not reason_for(after, found):
        found.stated.append(Stated(None, _value(words.next), start, start + 1))
        words.at += 1


def _stat(words: Words, found: Clauses) -> bool:
    """ "+hard", "with hard", "hard +2" and "(hard)" name the stat. In "hard to see" it is only a word."""
    start, rest = words.at, words.fork(words.at)
    while rest.next in _ROLLING and rest.at < start + 4:
        rest.at += 1
    if not _is_stat(rest):
        return False
    stat, added, led = rest.next, rest.peek(-1) in ("+", "plus"), rest.at > start
    alone = rest.peek(-1) in english.SEPARATORS or not rest.peek(-1) or found.enemy is not None
    rest.at += 1
    value = _stated_value(rest, found, added)
    ends = rest.at_clause() or rest.next in ("roll", "stat", "check", "and", "please", "on", "at", "instead", "rather")
    if value is None and not (
        added or (led and (ends or rest.next == "to")) or (ends and (alone or stat == _own(found)))
    ):
        return False
    if rest.peek(2) in words.vocabulary.stats and rest.take("instead of", "rather than"):
        rest.at += 1
    words.at = rest.at
    found.stated.append(Stated(stat, value, start, words.at))
    return True


def _own(found: Clauses) -> str:
    return found.move.stat if found.move else ""


def _stated_value(words: Words, found: Clauses, added: bool) -> int | None:
    """After "+hard" a number is a modifier, as in any dice roller, unless it is alone in brackets."""
    if words.next == "(" and _is_value(words.peek(1)) and words.peek(2) == ")":
        words.at += 3
        return _value(words.peek(-2))
    rest = words.fork(words.at)
    if words.peek(-1) == "hx":
        rest.take("with", "for")
        rest.take_known()
    linked = rest.next in _BEFORE_A_VALUE
    rest.at += linked
    if not _is_value(rest.next) or (added and not linked and is_signed(rest.next)):
        return None
    after = rest.fork(rest.at + 1)
    if is_signed(rest.next) and after.next in ("(", "forward", "ongoing") and (why := reason_for(after, found)):
        _check_reason(rest, after, found, why)
        return None
    words.at = rest.at + 1
    return _value(rest.next)


def _check_reason(value: Words, after: Words, found: Clauses, why: str) -> None:
    """With cool +1 on the sheet, "cool +1 (running)" may be the stat and a note, or a modifier and its reason."""
    sheet = value.vocabulary.sheet(found.who)
    if value.peek(1) == "(" and sheet and sheet.stats.get(value.peek(-1)) == _value(value.next):
        cause = f"Is {value.next} your {value.peek(-1)}, which I add myself, or a modifier for “{why[:60]}”?"
        raise Refusal(cause, value.without(value.at, after.at), others=[value.without(value.at - 1, value.at, ",")])


def reason_for(words: Words, found: Clauses) -> str:
    """Pass over what a number is for: "(wounded)", "forward", "from reading the sitch"."""
    start = words.at + (words.next == "," and words.peek(1) == "(")
    if words.lower[start : start + 1] == ["("] and ")" in words.lower[start : start + 40]:
        words.at = words.lower.index(")", start) + 1
        return words.slice(start + 1, words.at - 1)
    if found.move and words.next == "#":  # a dice roller's label
        return ""
    for_ally = words.next == "for" and words.at_known(1) and found.move is not None and found.move.ally != "none"
    aims = words.next in ("on", "at", "to") and (words.at_known(1) or words.peek(1) not in english.ARTICLES)
    if for_ally or aims or words.next in english.POLITE or words.next in english.JOINERS or words.at_known():
        return ""
    words.at += words.next == "for"
    while not words.at_clause() and words.next not in ("i", "if", "unless"):
        words.at += 1
    return words.slice(start, words.at)


def _check_it_changes_no_sheet(words: Words) -> None:
    """After a move, "barter -1" and "hard += 1" are meant for the sheet."""
    by = words.peek(-1) == "by"
    before, start = words.peek(-1 - by), words.at - 1 - by
    is_a_reason = is_signed(words.peek(-2 - by))  # "+1 barter -1 wounded"
    is_a_counter = before in words.vocabulary.counters and not (is_a_reason or words.fork(start).at_known())
    if is_a_counter or (by and _is_stat(words, -2)):
        cause = f"“{words.slice(start, words.at + 1)}” is no modifier to the roll. Give it a tag of its own."
        raise Refusal(cause, words.without(start, words.at + 1), example=True)


def _signed(words: Words, found: Clauses) -> None:
    start, typed = words.at, words.next
    _check_it_changes_no_sheet(words)
    amount = number(typed, "A modifier", -LARGEST_MODIFIER, LARGEST_MODIFIER, words.text)
    words.at += 1
    if _is_stat(words):
        words.at += 1
        found.stated.append(Stated(words.peek(-1), amount, start, words.at))
        return
    reason = reason_for(words, found)
    said = [word for word in reason.lower().split() if word not in ("for", "from", "my", "her", "his", "stat")]
    if len(said) == 1 and said[0] in (*words.vocabulary.stats, "hx"):
        found.stated.append(Stated(said[0], amount, start, words.at))
        return
    if said[:1] in (["harm"], ["armor"], ["damage"], ["dmg"], ["xp"]) or any(
        re.fullmatch(r"[a-z]{1,3}\d+|\d*d\d+", word) for word in said
    ):
        raise Refusal(
            f"“{words.slice(start, words.at)}” is no modifier to the roll.",
            words.without(start, words.at),
            example=True,
        )
    found.modifiers.append(Term(checked_name(reason) if reason else _NO_REASON, amount))
    if len(found.modifiers) > LARGEST_MODIFIER:
        raise Refusal(f"A roll has at most {LARGEST_MODIFIER} modifiers.")


def settle(words: Words, found: Clauses) -> None:
    """Hold what was stated against the sheet, and drop the modifiers that the referee will add itself."""
    if not (found.stated or found.modifiers) or not (sheet := words.vocabulary.sheet(found.who)):
        return
    ally = found.ally and (words.vocabulary.character(found.ally) or found.ally)
    for stated in found.stated if found.move else ():
        assert found.move is not None
        chosen = stated.stat if stated.stat in found.move.stats else None
        if chosen and found.stat not in (None, chosen):
            line = words.without(stated.start, stated.end)
            raise Refusal(f"Is that {found.stat} or {chosen}? A roll adds one stat.", line, example=True)
        found.stat = chosen or found.stat
        usual = stat_term(words.vocabulary.game, Side(sheet.name, found.move, ally=ally, stat=chosen))
        # "+weird" may be a slip of memory, but "with weird" is meant.
        is_meant = words.lower[stated.start] in _INSTEAD and stated.stat in words.vocabulary.stats
        if is_meant and usual and usual.reason != stated.stat:
            found.stat = chosen = stated.stat
        if term := stat_term(words.vocabulary.game, Side(sheet.name, found.move, ally=ally, stat=chosen)):
            _check(words, stated, term, sheet, found.move.name)
    held = [
        effect
        for effect in words.vocabulary.game.effects.values()
        if effect.on == "roll"
        and effect.holder == sheet.name
        and effect.aside is None
        and _applies(effect, words, found)
    ]
    found.modifiers = [term for term in found.modifiers if not _is_held(term, held, found)]


def _check(words: Words, stated: Stated, term: Term, sheet: Sheet, move: str) -> None:
    bare = words.without(stated.start, stated.end, "," if is_signed(words.fork(stated.end).next) else "")
    if stated.stat not in (None, term.reason.lower()):
        cause = f"{sheet.name} rolls {term.reason} for {move}, not {stated.stat}. To swap it this once, say “with”."
        raise Refusal(cause, bare, others=[words.without(stated.start, stated.end, f", with {stated.stat}")])
    if stated.value not in (None, term.amount):
        assert stated.value is not None
        cause = (
            f"{sheet.name}'s sheet has {term.reason} {names.signed(term.amount)}, and I add that myself. "
            f"Is your {names.signed(stated.value)} something else?"
        )
        extras = dict.fromkeys((stated.value - term.amount, stated.value))
        others = [words.without(stated.start, stated.end, f", {extra:+d} ({_NO_REASON})") for extra in extras if extra]
        raise Refusal(cause, bare, others=others)


def _applies(effect: Effect, words: Words, found: Clauses) -> bool:
    right_move = not effect.moves or (found.move is not None and found.move.name in effect.moves)
    return right_move and (effect.against is None or words.vocabulary.same(effect.against, found.enemy))


def _key_words(reason: str) -> set[str]:
    said = (word.strip(",.").removesuffix("'s") for word in names.key(reason).split())
    stems = {stem(word) for word in said if word not in english.FILLER and word not in english.LINKS}
    return {_SYNONYMS.get(each, each) for each in stems}


def _is_held(term: Term, held: list[Effect], found: Clauses) -> bool:
    """Whether this names one of the held bonuses, which is then struck off."""
    said = _key_words(term.reason) if term.reason != _NO_REASON else set()
    said |= {"order"} if found.orders and not said else set()
    named = [effect for effect in held if said & _key_words(effect.reason)]
    kind = "ongoing" if "ongo" in said else "once" if "forward" in said else None
    named = named or [effect for effect in held if effect.lasts == kind and effect.amount == term.amount]
    if not named:
        return False
    if same := next((effect for effect in named if effect.amount == term.amount), None):
        held.remove(same)
        found.orders |= same.orders
        return True
    if sum(effect.amount for effect in named) == term.amount:
        return True
    raise HeldAlready(term, named[0])


class HeldAlready(Refusal):
    """A bonus that the referee holds was named with another amount."""

    def __init__(self, term: Term, effect: Effect) -> None:
        held, typed = names.signed(effect.amount), names.signed(term.amount)
        super().__init__(f"I hold {held} for {effect.reason}, not {typed}, and I add it myself.")
        self.term = term


def check_total(command: Act | RollDice) -> None:
    total = sum(term.amount for term in command.modifiers)
    if abs(total) > LARGEST_MODIFIER:
        most = Term(_NO_REASON, LARGEST_MODIFIER if total > 0 else -LARGEST_MODIFIER)
        cause = f"Modifiers come to at most ±{LARGEST_MODIFIER} in all."
        raise Refusal(cause, replace(command, modifiers=(most,)), example=True)
