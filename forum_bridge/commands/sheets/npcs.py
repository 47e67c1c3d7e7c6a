"""The rows for an NPC's numbers. A PC's gang is described by the same phrases."""

from collections.abc import Iterator
from dataclasses import replace

from forum_bridge.commands import people, slots
from forum_bridge.commands.rows import MC, Control, Found, NoReading, Row, Table, Words
from forum_bridge.commands.sheets import item_slots
from forum_bridge.grammar import Hit
from forum_bridge.grammar.tokens import BREAKS, PUNCTUATION
from forum_bridge.rules.characters.cast import SAMPLE_NPC
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import SIZES, Weapon

# The highest head counts for one person, a small gang and a medium one. The three gangs have about 15, 30 and 60.
_MOST_HEADS = (1, 22, 45)
_AFTER_A_NAME = (
    people.SMALL_WORDS
    | item_slots.VERBS
    | {*SIZES, "harm", "armor", "ap", "picks", "fights", "has", "have", "are", "s"}
)
_LEAD_TO_A_RATING = ("wears", "wearing", "has", "deals", "does", "inflicts")
# The fields of a hosted page's form for an NPC's numbers, in the notation of `Control`.
NPC_NUMBERS = (
    "<Weapon: {1..6}-harm|{1..6}-harm ap|0-harm|s-harm>, <Armor: {0..3}-armor>"
    " <Size: |small gang|medium gang|large gang>"
)

PHRASES = {
    "harm": "({amount:rating}|s =stun) (harm|damage|dmg)",
    "rated_armor": "{amount:armor} armor|armor [worth|of|is] {amount:armor}|(no armor|unarmored) =armor:0",
    "gang_number": '<harm>|"harm" {amount:rating}|<rated_armor>|{tag}|[size] {size} [sized]',
    "number": "<gang_number>|(gang|group) [of] =gang|{thing} (<harm>|{amount:armor} armor)"
    "|(<harm>|{amount:armor} armor) {adjoining_thing}"
    "|[about|around] {amount:heads} (of them|people|guys|men|members|strong)|one person =size:0"
    '|pick {standing_pick}|fight on =ending:"fight on"|end [it|fight] =ending:end',
    "numbers": "<number> ([and|with] <number>)*",
}


def weapon(found: Found, name: str = "") -> Weapon | None:
    """The rating that the phrase <harm> captured. Tags other than "ap" are kept only if it is given a `name`."""
    if not found.has("rating", "stun"):
        return None
    if found.has("rating") and found.has("stun"):
        raise NoReading
    harm, tags = found.number("rating", "Harm", default=0), found.all("tag")
    shown = tuple(tag for tag in tags if tag != item_slots.AP) if name else ()
    return Weapon(name, harm=harm, ap=found.has("ap") or item_slots.AP in tags, stun=found.has("stun"), tags=shown)


def numbers(found: Found) -> c.Numbers:
    """The ratings, size and standing choices that the phrase <numbers> matched."""
    if len(found.all("rating")) > 1:  # the second may be harm that they have taken
        raise NoReading
    size = found.get("size")
    if size is None and (heads := found.get("heads")):
        size = sum(heads > most for most in _MOST_HEADS)
    armor = found.number("armor", "Armor")
    return c.Numbers(weapon(found), armor, size, picks=found.get("standing_pick"), ending=found.get("ending"))


def _npc(found: Found) -> c.WriteNpc:
    name, given = slots.checked_name(found.get("npc_name")), numbers(found)
    if found.words.loose and given == c.Numbers():
        raise NoReading
    if given.weapon is None and (given == c.Numbers() or item_slots.AP in found.all("tag")):
        line = c.WriteNpc(name, replace(SAMPLE_NPC, size=given.size))
        raise Refusal(f"Give {name}'s numbers, with a weapon rating such as 2-harm or 2-harm ap.", line, example=True)
    if found.has("gang") and given.size is None:
        sized = (c.WriteNpc(name, replace(given, size=size)) for size in range(1, len(SIZES)))
        raise Refusal("How big is the gang?", *sized)
    _check_dropped_words(found, name, given)
    return c.WriteNpc(name, given)


def _check_dropped_words(found: Found, name: str, given: c.Numbers) -> None:
    """An NPC's weapon and armor keep no names, so ask if the words that were read as such a name may mean more.

    "npc Dremmer eats 2 harm" may be a wound, "ignores 1 armor" is not the NPC's own armor, and "npc Rolf, Tum: 2-harm"
    may be two NPCs.
    """
    words, dropped = found.words, found.captured("thing", "adjoining_thing")
    has_both_ratings = given.weapon and given.armor is not None
    if dropped and not has_both_ratings and found.vocabulary.character(name) in found.vocabulary.npcs:
        wound = [c.Harm((name,), given.weapon)] if given.weapon else []
        raise Refusal(f"Does that change {name}'s numbers?", c.WriteNpc(name, given), *wound)
    for thing in dropped:
        is_before_the_colon = words.token(thing.end) == ":" and ":" not in words.tokens[: thing.start]
        is_odd = slots.may_be_no_thing(thing.value, words) and thing.value.lower() not in _LEAD_TO_A_RATING
        if is_odd or (is_before_the_colon and thing.value.istitle()):
            raise Refusal(f"I would leave out “{thing.value}”, and keep only the numbers.", c.WriteNpc(name, given))


def _default_npc(found: Found) -> c.Set | None:
    if found.has("off"):
        return c.Set("default npc", None)
    given = numbers(found)
    return None if given == c.Numbers() or (found.has("gang") and given.size is None) else c.Set("default npc", given)


def _npc_with_no_keyword(found: Found) -> c.WriteNpc | None:
    """A line that does not start with "npc" describes an NPC only if it gives both harm and armor."""
    is_a_pc = found.vocabulary.character(found.get("npc_name")) in found.vocabulary.pcs
    return _npc(found) if found.has("rating") and found.has("armor") and not is_a_pc else None


def _new_armor(found: Found) -> c.Command:
    name, armor = found.get("known"), found.number("armor", "Armor")
    if name in found.vocabulary.pcs:
        return c.ChangeSheet(c.SheetLines(armor=armor), who=name)
    return c.WriteNpc(found.vocabulary.character(name) or name, c.Numbers(armor=armor))


def npc_name(words: Words, at: int) -> Iterator[Hit]:
    """Matches all the words before a colon. With no colon, the name ends at the first number or small word."""
    if not slots.starts_free_text(words, at) or words.tokens[at] in ("npc", "called", "named"):
        return
    end = words.next_of(BREAKS - {".", "-"}, at)
    if words.token(end) != ":" or {"harm", "armor"} & {*words.tokens[at + 1 : end]}:
        first = at + (words.tokens[at] in slots.ARTICLES and at + 1 < end)
        known = people.name_at(words, first)
        end = next((i for i in range(known.end if known else first + 1, end) if _ends_a_name(words, first, i)), end)
    while end > at + 1 and words.tokens[end - 1] in PUNCTUATION:
        end -= 1
    yield Hit(end, words.typed(at, end), free=True)


def _ends_a_name(words: Words, start: int, at: int) -> bool:
    """Whether the name from `start` ends before this token. "Dremmer's gang" is one name, despite its small g."""
    token = words.tokens[at]
    lacks_a_capital = words.typed(start, start + 1).istitle() and words.typed(at, at + 1)[0].islower()
    is_no_part = token in _AFTER_A_NAME or (lacks_a_capital and words.tokens[at - 1] != "'s")
    return item_slots.starts_a_word(words, at) and (is_no_part or token.lstrip("-").isdecimal())


def adjoining_thing(words: Words, at: int) -> Iterator[Hit]:
    """Matches a thing's name straight after its rating, as in "2-harm pistol". After a comma, it could be a remark."""
    return iter(()) if words.token(at - 1) in PUNCTUATION else item_slots.thing(words, at)


def standing_pick(words: Words, at: int) -> Iterator[Hit]:
    """Matches the option that an NPC always picks, as free text. The rules check it against the move's options."""
    last = min(words.next_of(BREAKS, at), at + 6)
    return (Hit(end, words.typed(at, end).lower(), free=True) for end in range(at + 1, last + 1))


TABLE = Table(
    "NPCs",
    who=MC,
    phrases=PHRASES,
    slots=(*item_slots.SLOTS, npc_name, adjoining_thing, standing_pick),
    rows=(
        Row(
            '([new|add|create] "npc"|(new|add) "enemy"|stat up|[new] "gang" =gang) [called|named] {npc_name}'
            " [[have|be|with|as] <numbers>]",
            _npc,
        ),
        Row("[add] {npc_name} [have|be|with] <numbers>", _npc_with_no_keyword, guess=True),
        Row(
            '"npc" {known} ([have] (take|took|taken|suffer|suffered) {amount} "harm"|{amount} "harm" taken)',
            lambda found: c.Harm((found.get("known"),), Weapon("", found.number("amount", "Harm", 1))),
            guess=True,
        ),
        Row("{known} [now] (have|wear) <rated_armor> [now]", _new_armor),
        Row('set default "npc" [to] (<numbers>|(off|none) =off)', _default_npc),
    ),
    mc_examples={
        "npc Dremmer: 3-harm, 1-armor": "Adds an NPC, or changes the numbers that you give. "
        "You can also write “ap”, “small gang”, “picks terrible harm” or “fights on”.",
        "set default npc 2-harm, 1-armor": "Gives these numbers to any unknown enemy, so that you are not asked. "
        "“set default npc off” ends that.",
    },
    controls=[
        Control(
            "New NPC",
            "NPCs",
            f"npc <Name: {{text}}>: {NPC_NUMBERS}",
            hint="The players learn its numbers only as they meet them.",
        ),
        Control("Numbers", "name", f"npc {{it}}: {NPC_NUMBERS}"),
        Control(
            "Change numbers",
            "npc",
            "npc {it}: <Weapon: |{0..6}-harm|{1..6}-harm ap> <Armor: |{0..3}-armor>"
            " <Size: |one person|small gang|medium gang|large gang>",
            hint="What you leave blank stays as it is.",
            rare=True,
        ),
    ],
)
