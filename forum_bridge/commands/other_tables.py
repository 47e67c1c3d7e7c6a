"""The rows for what other games of the family need: conditions, pools, a name for xp, and harm that counts up."""

from collections.abc import Iterator

from forum_bridge.commands import people, slots
from forum_bridge.commands.rows import MC, Control, Found, Row, Table, Words
from forum_bridge.commands.wordings import words_in
from forum_bridge.grammar import Hit
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.moves import BATTLE_MOVES
from forum_bridge.rules.model.refusal import LARGEST_MODIFIER
from forum_bridge.rules.model.state import Condition

LARGEST_POOL = 999
_MOST_WORDS = 3


def condition(words: Words, at: int) -> Iterator[Hit]:
    """One that the game has."""
    for name in words.vocabulary.game.settings.conditions:
        said = list(words_in(name))
        if words.tokens[at : at + len(said)] == said:
            yield Hit(at + len(said), name)


def term(words: Words, at: int) -> Iterator[Hit]:
    """A new name for a condition, a pool or experience: up to three words, and no number."""
    end = at
    while end < at + _MOST_WORDS and words.token(end).isalpha() and words.token(end) not in people.SMALL_WORDS:
        end += 1
        yield Hit(end, slots.checked_name(words.typed(at, end)).lower(), free=True)


def _define(found: Found) -> c.SetCondition:
    moves = [named.name for named in found.all("move")] + ([BATTLE_MOVES] if found.has("battle") else [])
    amount = found.number("signed", "A condition", -LARGEST_MODIFIER, LARGEST_MODIFIER, default=0)
    rule = Condition(amount, moves=tuple(dict.fromkeys(moves)), stats=tuple(dict.fromkeys(found.all("stat"))))
    return c.SetCondition(found.get("term"), rule)


def _mark(found: Found) -> list[c.Command] | None:
    who = found.get("pc")
    if who and not (found.vocabulary.by_mc or found.vocabulary.is_own(who)):
        return None
    effects = found.vocabulary.game.effects.values()
    if found.has("clear") and any(
        each.holder == who and names.exact(each.reason, found.all("condition")) for each in effects
    ):
        return None  # the MC's "clear" ends an effect of that name too
    return [c.MarkCondition(name, not found.has("clear"), who) for name in found.all("condition")]


def _in_a_pool(found: Found) -> c.Mark | None:
    amount = found.number("amount", "A count", -LARGEST_POOL, LARGEST_POOL, default=1)
    pool = found.get("counter")
    if not amount or pool not in found.vocabulary.game.pools:
        return None
    return c.Mark(pool, -amount if found.has("spend") else amount)


TABLE = Table(
    "other games",
    phrases={
        "covered": "({move}|[roll] [+] {stat}|battle move =battle) [roll]",
        "conditions": "[condition] {condition} ([and] {condition})* [condition]",
        "marks": "(mark|marked|(clear|cleared|unmark|erase) =clear)",
    },
    slots={"condition": condition, "term": term},
    rows=(
        Row(
            '[new|add|define|set] "condition" {term} [{signed} [ongoing]'
            " [(on|to|for) ([all] [roll (of|to|for)] <covered> ([and|or] <covered>)*|(all|every) roll)]]",
            _define,
            who=MC,
            example="condition afraid: -2 on act under fire, weird",
            does="Defines a condition, on moves, on stats, or with neither on every roll.",
        ),
        Row(
            "<marks> <conditions>",
            _mark,
            example="mark afraid",
            does="Marks one of the game's conditions. “clear afraid” ends it.",
            controls=[Control("Condition", "pc, own", "<Change: mark|clear> <Condition: {condition}> for {it}")],
        ),
        Row("<marks> <conditions> (for|on|from) {pc}|(<marks>|give) {pc} ['s|as] <conditions>", _mark),
        Row("{pc} <marks> <conditions>", _mark, who=MC),
        Row(
            '[new|add|set] "pool" {term} [to|at] ({amount})|(set|new) {term} "pool" [to|at] {amount}',
            lambda found: c.SetPool(found.get("term"), found.number("amount", "A pool", 0, LARGEST_POOL)),
            who=MC,
            example="pool team 2",
            does="Sets a counter that the table shares. Anyone sends “spend 1 team” or “mark team +1”.",
        ),
        Row('"pool" {counter} {signed:amount}', _in_a_pool),
        Row("(add|(spend|use|take) =spend) [{amount}] ({counter} (to|from) pool|(to|from) {counter} pool)", _in_a_pool),
        Row(
            '(drop|remove|delete) ("condition" {term}|"pool" {term} =pool)',
            lambda found: (c.SetPool if found.has("pool") else c.SetCondition)(found.get("term"), None),
            who=MC,
            example="drop condition afraid",
            does="Removes a condition from the game. “drop pool team” removes a pool.",
        ),
        Row(
            "set (xp|experience) name [to] {term}",
            lambda found: c.SetRule("xp name", found.get("term")),
            who=MC,
            example="set xp name potential",
            does="What replies and commands call experience.",
        ),
        Row(
            "(set harm [to] [count]|count harm|harm count) (up|down =down)",
            lambda found: c.SetRule("harm", "down" if found.has("down") else "up"),
            who=MC,
            example="set harm up",
            does="Whether Harm is shown and typed as taken (up), or as left (down, the default).",
        ),
    ),
)
