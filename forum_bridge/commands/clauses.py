"""The clauses that can follow any verb, and lists of picks."""

import re
from dataclasses import dataclass, field, replace

from forum_bridge.commands.lexicon import lexicon
from forum_bridge.commands.words import (
    ENEMY_WORDS,
    PICK_WORDS,
    SEPARATORS,
    WEAPON_WORDS,
    Words,
    checked_name,
    is_entry,
    is_signed,
    number,
)
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Act, Choice, RollDice
from forum_bridge.rules.model.moves import STATS
from forum_bridge.rules.model.options import is_gloss
from forum_bridge.rules.model.refusal import LARGEST_MODIFIER, Refusal
from forum_bridge.rules.model.state import Term

_OPTION_LIKE = re.compile(r"([+-]) ?(\d+) ?-?(harm|choice)s?")
_LIST_MARK = re.compile(r"\d{1,2}[.):]")
_SHORT = 4  # words; a longer stretch is a pasted description
_THEN = {"then end the fight": "end", "then end it": "end", "then end": "end", "then fight on": "fight on"}
_BETWEEN_PICKS = frozenset((*SEPARATORS, *PICK_WORDS, "and", "&", "+", ">", "->", "otherwise"))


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
    stat: str = ""  # the one that the move rolls

    def once(self, slot: str, value: str, words: Words, start: int) -> None:
        if (old := getattr(self, slot)) is not None and not names.same(old, value):
            what = {"who": "character", "then": "“then”"}.get(slot, slot)
            raise Refusal(f"A move has one {what}, and this names two.", words.without(start, words.at))
        setattr(self, slot, old or value)

    def copy(self) -> "Clauses":
        return replace(self, choices=list(self.choices), modifiers=list(self.modifiers))


def side_clause(words: Words, found: Clauses) -> bool:
    """Read a clause that is about the character, wherever it stands."""
    start, word = words.at, words.next
    if word in WEAPON_WORDS or word == "as":
        words.at += 1
        found.once("who" if word == "as" else "weapon", words.name(word), words, start)
    elif word == "following" and words.take("following orders", "following order"):
        found.orders = True
    elif word == "then" and (then := words.take(*_THEN)):
        found.once("then", _THEN[then], words, start)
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
        picked = any(word in PICK_WORDS for word in words.lower)
        line = words.without(start, start + 1) + (", " if picked else ", pick ") + text
        raise Refusal(f"“{text}” is an option, so it goes after “pick”.", line)
    amount = number(text, "A modifier", -LARGEST_MODIFIER, LARGEST_MODIFIER, words.text)
    if words.next == "," and words.peek(1).startswith("("):
        words.at += 1
    if words.next.startswith("(") and len(words.next) > 1:
        reason = words.slice(words.at, words.at + 1)[1:-1].strip()
        words.at += 1
    else:
        reason = "" if words.at_clause() else words.phrase().replace(")", "")
        if reason and reason.lower() == found.stat:
            raise Refusal(f"The {found.stat} on the sheet is added already.", words.without(start, words.at))
    found.modifiers.append(Term(checked_name(reason) if reason else "modifier", amount))
    if len(found.modifiers) > LARGEST_MODIFIER:
        raise Refusal(f"A roll has at most {LARGEST_MODIFIER} modifiers.", words.without(start, words.at))


def check_total(found: Clauses, command: Act | RollDice) -> None:
    total = sum(term.amount for term in found.modifiers)
    if abs(total) > LARGEST_MODIFIER:
        most = Term("modifier", LARGEST_MODIFIER if total > 0 else -LARGEST_MODIFIER)
        raise Refusal(f"Modifiers come to at most ±{LARGEST_MODIFIER} in all.", replace(command, modifiers=(most,)))


class _Choices:
    """A list of picks as it is read. Commas are optional, so a stretch of words may name several options."""

    def __init__(self, words: Words, found: Clauses) -> None:
        self.words, self.found = words, found
        self.lexicon = lexicon(words.vocabulary.rulebook)
        self.stretch: list[str] = []
        self.numbered = sum(map(is_entry, words.lower[words.at :])) > 1  # "pick #1, #3"

    def close(self) -> None:
        text, length, choices = " ".join(self.stretch), len(self.stretch), self.found.choices
        self.stretch.clear()
        if not text or (is_gloss(text) and (length > _SHORT or not self.lexicon.names_an_option(text))):
            return
        unaimed = choices and not (choices[-1].ally or choices[-1].enemy)
        if length > _SHORT and unaimed and self.lexicon.same_option(choices[-1].words, text):
            text = f"{choices.pop().words} {text}"  # an option's description names it again
        choices.append(Choice(text))

    def step(self) -> None:
        words, word = self.words, self.words.next
        if self._pass_over() or self._target():
            return
        if option := _OPTION_LIKE.fullmatch(word):
            self.stretch.append("".join(option.groups()))
        elif word in _BETWEEN_PICKS:
            # A line break arrives as a comma, even inside an option's name.
            if not (word == "," and (words.peek(-1), words.peek(1)) in self.lexicon.pairs):
                self.close()
        elif word.startswith("("):
            if not _OPTION_LIKE.fullmatch(word[1:-1]) and words.open_brackets():
                return
            if not self.stretch and not word.startswith("(if "):
                self.stretch += word.strip("()").split()
        elif self._is_option_number():
            self.close()
            self.stretch.append(word.lstrip("#+- "))
        elif (not is_signed(word) or self._is_modifier()) and side_clause(words, self.found):
            self.close()
            return
        else:
            self.stretch.append(word.replace(" ", "") if is_signed(word) else word)
        words.at += 1

    def _pass_over(self) -> bool:
        """Skip what only looks like a pick or a clause: a list's numbering, or an option's pasted description."""
        words = self.words
        before, word, after = words.peek(-1), words.next, words.peek(1)
        if word == "otherwise" and words.peek(2 if after == "," else 1) in ("they", "they're", "any"):
            while words.next not in (".", ""):
                words.at += 1
        elif _LIST_MARK.fullmatch(word) and after and not after.isdecimal():
            words.at += 1
        elif _LIST_MARK.fullmatch(word + after) and (after == ":" or words.peek(2)[:1].isalpha()) and words.peek(2):
            if words.peek(2) in (*_BETWEEN_PICKS, "then"):
                return False
            words.at += 2
        elif (before, word) in (("back", "with"), ("get", "+1")) or (word, after) == ("against", "that"):
            words.at += 1
        else:
            return False
        return True

    def _is_option_number(self) -> bool:
        words, word = self.words, self.words.next
        if is_entry(word):
            return self.numbered or not (self.stretch or self.found.choices or words.peek(1))
        if not is_signed(word) or words.peek(1).startswith("(") or not words.peek(-1).lstrip("+- ").isdecimal():
            return False
        return " " in word or words.spans[words.at - 1][1] == words.spans[words.at][0]  # "1 - 2", "1+2"

    def _is_modifier(self) -> bool:
        words = self.words
        if words.peek(1).startswith("(") and words.peek(-1) not in STATS:
            return True
        follows_a_pick = bool(self.found.stat and (self.stretch or self.found.choices))
        return follows_a_pick and (words.next, words.peek(1)) not in self.lexicon.pairs

    def _target(self) -> bool:
        words, word, choices = self.words, self.words.next, self.found.choices
        loosely = word in ("on", "at", "from") and words.at_known(1) and words.peek(-1) != "fight"
        if word != "for" and word not in ENEMY_WORDS and not loosely:
            return False
        self.close()
        start, slot = words.at, "ally" if word == "for" else "enemy"
        words.at += 1
        name = words.name(word, self._at_option)
        if not choices:
            self.found.once(slot, name, words, start)
        elif getattr(choices[-1], slot):
            raise Refusal(f"An option has one {slot}, and this names two.", words.without(start, words.at))
        else:
            choices[-1] = replace(choices[-1], ally=name) if slot == "ally" else replace(choices[-1], enemy=name)
        return True

    def _at_option(self) -> bool:
        ahead = (self.words.next, self.words.peek(1))
        return ahead[0] in ("and", "&", "from") or ahead in self.lexicon.starts or ahead[:1] in self.lexicon.starts


def read_choices(words: Words, found: Clauses) -> Clauses:
    """Read to the end."""
    choices = _Choices(words, found)
    while words.next:
        choices.step()
    choices.close()
    return found
