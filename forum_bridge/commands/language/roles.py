"""Sorting a short command's words into names, amounts, stats and key words, in whatever order they come."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from forum_bridge.commands.language import english
from forum_bridge.commands.language.values import checked_name
from forum_bridge.commands.language.words import Words
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal

_AMOUNT = re.compile(r"([+-]?\d+(?:\.\d+)?|s(?=-harm))(?:-?([a-z]+))?(?:-(ap))?")
_LINKS = english.LINKS | english.ENEMY_WORDS | {"for", "with", "w/", "as"}
_MAY_SAY_WHY = ("for", "from", "as", "to", "by", "on", "at")
_OPENS_A_NOTE = english.REASONS | _LINKS
_PLAIN = (
    english.FILLER | english.JOINERS | english.PRONOUNS | english.words("point points total each both worth another")
)
_LIKEWISE = (("so", "does"), ("as", "does"), ("same", "for"))
_HOLDS_BACK = english.words("but wait hang later tomorrow pending")
_UNSAFE = (
    english.NEGATIONS
    | english.CONDITIONS
    | {"or", "maybe", "half", "double", "twice", "armor", "armour", "piercing", "stun", "more", "less"}
    | {
        "should",
        "earlier",
        "already",
        "per",
        "every",
        "next",
        "miss",
        "through",
        "same",
        "ditto",
        "likewise",
        "too",
        "does",
    }
)


@dataclass(frozen=True, slots=True)
class Linked:
    """A name or an amount, with the word that led to it, such as "from" or "by"."""

    link: str
    text: str


@dataclass
class Roles:
    names: list[Linked] = field(default_factory=list)
    amounts: list[Linked] = field(default_factory=list)
    stats: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    reason: str = ""  # the writer's note
    unknown: list[str] = field(default_factory=list)

    def named(self, *links: str) -> tuple[str, ...]:
        return tuple(each.text for each in self.names if each.link in links)

    def check(self, shape: str) -> None:
        """Refuse what was not understood, saying what may stand there."""
        if self.unknown or len(self.amounts) > 1:
            stray = " ".join(self.unknown) or self.amounts[1].text
            raise Refusal(f"I don't know what to do with “{stray[:60]}”. The command is: {shape}.")


def gather(words: Words, keys: Mapping[str, str], new_names: bool = False) -> Roles:
    """Read to the end. `keys` gives phrases their meanings. With `new_names`, an unknown word can begin a name."""
    return _Gathering(words, keys, new_names).run()


class _Gathering:
    def __init__(self, words: Words, keys: Mapping[str, str], new_names: bool) -> None:
        self.words, self.keys, self.new_names = words, keys, new_names
        self.roles = Roles()
        self.link = ""  # the word that leads to the next name or amount
        self.name_is_due = new_names  # until the first amount

    def run(self) -> Roles:
        words = self.words
        steps = (
            self._mark,
            self._likewise,
            self._key,
            self._known_name,
            self._amount,
            self._small_word,
            self._new_name,
            self._remark,
        )
        while words.next:
            if not any(step() for step in steps):
                self.roles.unknown.append(words.slice(words.at, words.at + 1))
                words.at += 1
        return self.roles

    @property
    def expects_a_name(self) -> bool:
        return bool(self.link) or self.name_is_due or self.words.peek(-1) == "hx"

    def _mark(self) -> bool:
        word = self.words.next
        if word not in english.SEPARATORS or self._is_a_sum():
            return False
        self.words.at += 1
        if word == "(":
            self.link = ""
            _note(self.words, self.roles, self.keys)
        return True

    def _is_a_sum(self) -> bool:
        """In "barter * 2" and "hard /= 2", the sign is no punctuation."""
        words = self.words
        is_a_quantity = words.peek(-1) in self.keys or words.peek(-1) in words.vocabulary.stats
        return words.next in ("*", "/") and (words.peek(1) == "=" or (is_a_quantity and words.peek(1).isdecimal()))

    def _likewise(self) -> bool:
        """ "and so does Marie" only adds a name."""
        words = self.words
        if not (words.at_known(2) and (words.next, words.peek(1)) in _LIKEWISE):
            return False
        words.at += 2
        self.link = ""
        return True

    def _key(self) -> bool:
        words = self.words
        fitting = sorted((key for key in self.keys if key.startswith(words.next)), key=len, reverse=True)
        if not fitting or words.at_known() or not (phrase := words.take(*fitting)):
            return False
        self.roles.keys.append(self.keys[phrase])
        self.link = ""
        return True

    def _known_name(self) -> bool:
        if name := _name(self.words, self.expects_a_name):
            self.roles.names.append(Linked(self.link, name))
        return name is not None

    def _amount(self) -> bool:
        word = self.words.next
        amount = _AMOUNT.fullmatch(str(english.NUMBERS.get(word, word)))
        if not amount or (amount[2] is not None and amount[2] not in self.keys):
            return False
        self.roles.amounts.append(Linked(self.link, amount[1]))
        self.roles.keys += [self.keys[unit] for unit in amount.groups()[1:] if unit in self.keys]
        self.link, self.name_is_due = "", False
        self.words.at += 1
        return True

    def _small_word(self) -> bool:
        """A stat, a link or filler."""
        words, word = self.words, self.words.next
        begins_a_name = word == "the" and self.new_names and self.expects_a_name
        if word in words.vocabulary.stats:
            self.roles.stats.append(word)
        elif word in _LINKS and not (word in _MAY_SAY_WHY and _is_why(words, self.roles, self.keys, self.new_names)):
            self.link = word
        elif word not in _PLAIN or word in _OPENS_A_NOTE or begins_a_name:
            return False
        words.at += 1
        return True

    def _new_name(self) -> bool:
        words = self.words
        if not (self.new_names and self.expects_a_name) or words.next in english.REASONS | _UNSAFE or words.at_clause():
            return False
        self.roles.names.append(Linked(self.link, words.name(self.link, lambda: _ends_a_name(words, self.keys))))
        return True

    def _remark(self) -> bool:
        words, roles = self.words, self.roles
        is_complete = bool(roles.amounts and roles.keys) and not words.is_capital()
        may_begin = words.next in _OPENS_A_NOTE or words.peek(-1) in english.SEPARATORS or is_complete
        return may_begin and _note(words, roles, self.keys)


def _name(words: Words, expected: bool) -> str | None:
    if names.is_forced(words.next):
        words.at += 1
        return checked_name(words.slice(words.at - 1, words.at))
    rest = words.fork(words.known(expected=expected))
    if rest.at > words.at and rest.name_goes_on():
        return None
    owned = words.fork(words.at)
    if owned.owner() and owned.next == "gang":
        start, words.at = words.at, owned.at + 1
        return words.slice(start, words.at)
    return words.take_known(expected) or words.owner()


def _ends_a_name(words: Words, keys: Mapping[str, str]) -> bool:
    word = words.next
    return word in keys or word in _LINKS or word in english.JOINERS or _AMOUNT.fullmatch(word) is not None


def _is_why(words: Words, roles: Roles, keys: Mapping[str, str], new_names: bool) -> bool:
    """ "for the hard roll" gives a reason. "for Bish" and "for 2" do not."""
    after = words.fork(words.at + 1)
    if (
        after.at_known(expected=True)
        or after.fork(after.at).owner()
        or after.is_capital()
        or names.is_forced(after.next)
    ):
        return False
    if new_names and (words.next != "for" or not roles.names):
        return False
    while after.next in english.OWN:
        after.at += 1
    return after.next.isalpha() and not (
        after.next in keys or after.next in english.NUMBERS or after.next in words.vocabulary.stats
    )


def _note(words: Words, roles: Roles, keys: Mapping[str, str]) -> bool:
    """Pass over a note, up to the end of its sentence or bracket, unless it holds anything that may matter."""
    start, bracketed = words.at, words.peek(-1) == "("
    rest = words.fork(start)
    if roles.unknown or not (roles.names or roles.amounts or roles.keys or roles.stats):
        return False
    while rest.next and rest.next not in ("(", ")") and (bracketed or rest.next not in (",", ";", ".")):
        word = rest.next
        is_key = word in keys and (rest.at == start or keys[word] == "ap")
        if (
            is_key
            or word in _UNSAFE
            or word[-1].isdecimal()
            or _AMOUNT.fullmatch(word)
            or (rest.at == start and rest.at_known())
        ):
            return False
        if rest.at == start and any(phrase.startswith(f"{word} {rest.peek(1)}") for phrase in keys):
            return False
        rest.at += 1
    if rest.at == start:
        return False
    roles.reason, words.at = roles.reason or words.slice(start, rest.at), rest.at
    return True


def end(words: Words) -> None:
    """What is left must be politeness, or a remark of its own that could change nothing."""
    rest = words.fork(words.at)
    if not rest.skip(
        english.POLITE
        | english.PRONOUNS
        | {"now", "that", "this", "one", "as", "is", "then", "both", "all", "everyone"}
    ):
        words.at = rest.at
        return
    apart = bool(english.SEPARATORS & set(words.lower[words.at : rest.at])) or rest.next in english.REASONS
    risky = (
        word in _UNSAFE or word in _HOLDS_BACK or any(map(str.isdecimal, word)) or words.fork(at).at_known()
        for at, word in enumerate(words.lower[rest.at :], rest.at)
    )
    if not apart or any(risky):
        cause = f"I don't know what to do with “{words.slice(rest.at, len(words))[:60]}”."
        raise Refusal(cause, words.without(rest.at, len(words)), example=True)
    words.at = len(words)
