"""What a command of play can say besides its verb, and the clauses that read alike wherever they stand."""

from dataclasses import dataclass, field, replace

from forum_bridge.commands.language import english
from forum_bridge.commands.language.english import ARTICLES, LINKS, PLACES, REASONS, UNARMED, WEAPON_WORDS
from forum_bridge.commands.language.tokens import is_entry
from forum_bridge.commands.language.values import checked_name
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.rules.harm.dealing import GANG
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Choice
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Sheet, Term, Weapon

LONGEST_STRANGER = 5  # words
_THEN = {"then end the fight": "end", "then end it": "end", "then end": "end", "then fight on": "fight on"}
_ORDERS = ("following orders", "following order", "follow orders", "under orders", "as ordered", "on orders")
_ENDS_A_NAME = (
    english.JOINERS | LINKS | REASONS | PLACES | english.CONDITIONS | english.NEGATIONS | {"or", "i", "again"}
)
_INSIDE_A_NAME = ("of", "in", "at", "on")  # "the man in black"


@dataclass(frozen=True, slots=True)
class Stated:
    """A stat that the writer named, a value that they gave for it, or both."""

    stat: str | None
    value: int | None
    start: int
    end: int


@dataclass
class Clauses:
    move: Move | None = None
    who: str | None = None
    enemy: str | None = None
    ally: str | None = None
    weapon: str | None = None
    prize: str | None = None
    modifiers: list[Term] = field(default_factory=list)
    stated: list[Stated] = field(default_factory=list)
    orders: bool = False
    then: str | None = None
    choices: list[Choice] = field(default_factory=list)
    entry: int | None = None
    last_roll: bool = False
    stat: str | None = None
    rating: Weapon | None = None
    more_harm: list[Term] = field(default_factory=list)

    @classmethod
    def after(cls, lead: Lead, move: Move | None = None) -> "Clauses":
        return cls(move, who=lead.who, entry=lead.entry)

    def once(self, slot: str, value: str, words: Words, start: int) -> None:
        """Fill a slot. If it is filled with something else, ask which was meant."""
        old = getattr(self, slot)
        if old is not None and not words.vocabulary.same(old, value) and not _shares_a_word(slot, old, value):
            what = {"who": "character", "then": "“then”"}.get(slot, slot)
            first = words.without(start - (words.lower[start - 1] in ("and", "or", "&")), words.at)
            cause = f"A move has one {what}, and this names {old} and {value}."
            raise Refusal(cause, first, others=[first.replace(old, value, 1)])
        setattr(self, slot, old or value)

    def copy(self) -> "Clauses":
        return replace(
            self,
            choices=list(self.choices),
            modifiers=list(self.modifiers),
            stated=list(self.stated),
            more_harm=list(self.more_harm),
        )


def _shares_a_word(slot: str, one: str, other: str) -> bool:
    return slot == "weapon" and names.key(one).split()[-1] == names.key(other).split()[-1]


def side_clause(words: Words, found: Clauses) -> bool:
    """Read `as NAME`, `following orders`, `then end` or an entry's number."""
    start, word = words.at, words.next
    if word in ("following", "follow", "under", "as", "on") and _orders(words):
        found.orders = True
    elif word == "as" and _names_a_speaker(words):
        words.at += 1
        found.once("who", words.name(word), words, start)
    elif word == "then" and (then := words.take(*_THEN)):
        found.once("then", _THEN[then], words, start)
    elif is_entry(word):
        found.entry = words.entry()
    else:
        return False
    return True


def _orders(words: Words) -> bool:
    if words.take(*_ORDERS):
        return True
    rest = words.fork(words.at + 1)
    if (
        words.next in ("following", "follow", "on")
        and (rest.owner() or rest.take(*ARTICLES))
        and rest.take("orders", "order")
    ):
        words.at = rest.at
        return True
    return False


def _names_a_speaker(words: Words) -> bool:
    """ "as Bish" does, but "as Bish runs" and "as fast as I can" do not."""
    name = words.fork(words.at + 1)
    if not (name.take_known(expected=True) or name.next not in english.FILLER | english.PRONOUNS):
        return False
    if name.at == words.at + 1:
        name.at += 1
        while name.is_capital() and not name.at_clause():
            name.at += 1
    return name.at <= len(words) and name.at_clause() and name.next != "as"


def target(words: Words, after: str) -> str:
    """The name that comes next: a known one, or a few words for someone new."""
    words.skip()
    start = words.at
    if words.known(expected=True) > start:
        words.at = words.known(expected=True)
        if not _goes_on(words):
            return checked_name(words.slice(start, words.at).removeprefix("@"))
    elif words.next in english.ARTICLES and words.at_known(1):
        words.at += 1
        return target(words, after)
    typed = stretch(words.fork(start), words)
    if not typed:
        raise Refusal(f"A name must follow “{after}”.")
    return stranger(words, start)


def _goes_on(words: Words) -> bool:
    """`Dan Brown` may be someone new."""
    return words.name_goes_on() and not words.at_clause() and words.next not in _ENDS_A_NAME


def stretch(source: Words, words: Words) -> str:
    """Move `words` past the thing or person that `source` is at, like "the man in black"."""
    start = source.at
    while not source.at_clause():
        word, first = source.next, source.at == start
        inside = word in _INSIDE_A_NAME and not source.at_known(1) and source.peek(1) not in english.PRONOUNS
        inside = inside and source.peek(1) not in ("a", "force", "") and source.peek(1) not in english.OWN
        if not first and (
            (word in _ENDS_A_NAME and not inside and not source.peek(-1).endswith("."))
            or word in english.POLITE
            or source.peek(-1) in ("him", "them")
            or word == "like"
            or names.is_forced(word)
        ):
            break
        source.at += 1
        if names.is_forced(word):
            break
    words.at = source.at
    return words.slice(start, words.at)


def stranger(words: Words, start: int) -> str:
    """The words from `start` on, checked as the name of someone whom the game may not know."""
    typed = checked_name(words.slice(start, words.at).removeprefix("@"))
    said = words.lower[start : words.at]
    if names.is_forced(typed):
        return typed
    if said[-1] in english.PRONOUNS or said[0] in ("whoever", "whomever", "anyone", "anybody"):
        raise Refusal(f"Who is “{typed}”? Give their name.")
    inner = (words.fork(at) for at in range(start + 1, words.at))
    holds_more = any(
        each.at_known() or (own_weapon(each, words.vocabulary.sheet()) and "'s" not in typed) for each in inner
    )
    if len(said) > LONGEST_STRANGER or set(typed) & set('[]{}<>\\"') or holds_more:
        cause = f"I can't tell where the name ends in “{typed}”. Put a comma after it, or a new name in double quotes."
        raise Refusal(cause)
    return typed


def own_weapon(words: Words, sheet: Sheet | None) -> str | None:
    """Pass over a weapon on this sheet, such as "rifle" for the hunting rifle, and give it as typed."""
    start = words.at
    if words.next == "the":
        return None
    if words.next.startswith(("unarmed", "bare", "fist", "no")) and words.take(*UNARMED):
        return "unarmed"
    for end in range(min(len(words), start + 4), start, -1) if sheet else ():
        typed = words.slice(start, end)
        for weapon in sheet.weapons if sheet else ():
            whole = (
                names.squashed(typed) == names.squashed(weapon.name) and words.lower[end - 1] not in english.SEPARATORS
            )
            if whole or (end == start + 1 and names.key(weapon.name).split()[-1:] == [words.next]):
                words.at = end
                return weapon.name if whole and not names.same(typed, weapon.name) else typed
    return None


def weapon_clause(words: Words, found: Clauses, anything: bool) -> bool:
    """Read `with WEAPON`. Unless `anything` may be one, it must be on the sheet, or near to one that is."""
    if words.next not in WEAPON_WORDS:
        return False
    start, sheet = words.at, words.vocabulary.sheet(found.who)
    thing = words.fork(start + 1)
    thing.skip()
    first = thing.at
    typed = stretch(thing.fork(first), thing)
    for at in range(first, thing.at):
        inner = words.fork(at)
        if (weapon := own_weapon(inner, sheet)) and not any(w.endswith("'s") for w in words.lower[first:at]):
            words.at = inner.at
            found.once("weapon", weapon, words, start)
            return True
    carried = [weapon.name for weapon in sheet.weapons] if sheet else []
    last = words.lower[thing.at - 1]
    close = last == GANG or names.near(last, carried) or any(names.key(name).startswith(last) for name in carried)
    if not typed or last in ARTICLES or not (anything or close or sheet is None or names.is_forced(typed)):
        return False
    words.at = thing.at
    found.once("weapon", checked_name(typed), words, start)
    return True
