"""The rows for other Powered by the Apocalypse games: conditions, pools, a name for xp, and harm that counts up."""

from collections.abc import Iterator

from forum_bridge.commands import people, slots
from forum_bridge.commands.campaign import counters
from forum_bridge.commands.rows import MC, Control, Found, Row, Table, Words
from forum_bridge.commands.wordings import spelt_exactly
from forum_bridge.grammar import Hit
from forum_bridge.grammar.inflection import forms
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.moves import BATTLE_MOVES
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import XP, Condition

_MOST_WORDS = 3
# A new name has none of these words, so "condition list" and "pool add team 1" define nothing.
_COMMAND_WORDS = {"list", "show", "help", "status", "add", "spend", "mark", "clear", "drop", "off", "take"}
_IN_NO_TERM = people.SMALL_WORDS | _COMMAND_WORDS


def condition(words: Words, at: int) -> Iterator[Hit]:
    """Matches a condition that the game has. When suggesting readings, a mistyped one matches too."""
    conditions = words.vocabulary.game.settings.conditions
    yield from spelt_exactly(conditions, words, at)
    if words.loose and words.tokens[at] not in conditions and (meant := names.near(words.tokens[at], conditions)):
        yield Hit(at + 1, meant)


def term(words: Words, at: int) -> Iterator[Hit]:
    """Matches a new name for a condition, a pool or experience: up to three words, and no number."""
    end = at
    while end < at + _MOST_WORDS and words.token(end).isalpha() and words.token(end) not in _IN_NO_TERM:
        end += 1
        if end > at + 1 and any(names.exact(word, words.vocabulary.pcs) for word in words.tokens[at:end]):
            return  # "condition Keeler afraid" marks Keeler as afraid, and names no new condition
        yield Hit(end, slots.checked_name(words.typed(at, end)).lower(), free=True)


def _define(found: Found) -> c.SetCondition:
    moves = [named.name for named in found.all("move")] + ([BATTLE_MOVES] if found.has("battle") else [])
    amount = found.modifier("signed", "A condition", default=0)
    rule = Condition(amount, moves=tuple(dict.fromkeys(moves)), stats=tuple(dict.fromkeys(found.all("stat"))))
    command, vocabulary = c.SetCondition(found.get("term"), rule), found.vocabulary
    old = vocabulary.game.settings.conditions.get(command.name)
    if old and old.amount and not found.has("signed"):
        cause = f"“{command.name}” is a condition already. To mark it, send “mark {command.name} for” and a name."
        raise Refusal(f"{cause} To make it change no roll, send “condition {command.name}: +0”.")
    return command


def _mark(found: Found) -> list[c.Command] | None:
    vocabulary, named, conditions = found.vocabulary, people.listed(found), found.all("condition")
    if not (vocabulary.by_mc or all(map(vocabulary.is_own, named))):
        return None
    effects = vocabulary.game.effects.values()
    if found.has("clear") and any(each.holder in named and names.exact(each.reason, conditions) for each in effects):
        return None  # an effect has the same name as the condition, so the row that clears effects takes this
    marked = not found.has("clear")
    commands = [c.MarkCondition(name, marked, who) for who in named or (None,) for name in conditions]
    if len(named) > 1:  # skip any character for whom this would change nothing
        sheets = vocabulary.game.sheets
        commands = [each for each in commands if (each.name in sheets[each.who or ""].conditions) != marked] or commands
    return list(commands)


def _clear_all(found: Found) -> list[c.Command] | None:
    if (sheet := found.sheet) and not sheet.conditions:
        raise Refusal(f"{sheet.name} has no condition marked.")
    return [c.MarkCondition(name, False) for name in sheet.conditions] if sheet else None


def _set_pool(found: Found) -> c.SetPool:
    """Makes or sets a pool. A counter answers to its plural, so "pool teams 4" sets an existing pool called team."""
    name, pools = found.get("term"), found.vocabulary.game.pools
    name = names.exact(name, pools) or next((each for each in pools if name in forms(each)), name)
    return c.SetPool(name, found.number("amount", "A pool", 0, counters.LARGEST_COUNT))


def _change_a_pool(found: Found) -> list[c.Command] | None:
    return counters.mark(found) if found.get("counter") in found.vocabulary.game.pools else None


TABLE = Table(
    "other games",
    phrases={
        "covered": "({move}|[roll] [+] {stat}|battle move =battle) [roll]",
        "conditions": "[condition] {condition} ([and] {condition})* [condition]",
        "marks": "(mark|marked|(clear|cleared|unmark|erase|remove) =clear)",
    },
    slots=[condition, term],
    rows=(
        Row(
            '[new|add|define|set] "condition" {term} [[take] {signed} [ongoing]'
            " [(on|to|for) ([all] [roll (of|to|for)] <covered> ([and|or] <covered>)*|(all|every) roll)]]",
            _define,
            who=MC,
        ),
        Row("<marks> <conditions> [(for|on|from) <pcs>]", _mark),
        Row("<pcs> <marks> <conditions>|(<marks>|give) <pcs> ['s|as] <conditions>", _mark, who=MC),
        Row('"condition" (<conditions> (for|on) <pcs>|<pcs> <conditions>)|<pcs> be [now] <conditions>', _mark, who=MC),
        Row("(i be [now]|add) <conditions>", _mark, guess=True),
        Row('(clear|erase|remove) [all] "conditions"', _clear_all),
        Row(
            '[new|add|set] "pool" {term} [to|at|be] {amount}|(set|new) {term} "pool" [to|at] {amount}',
            _set_pool,
            who=MC,
        ),
        Row('"pool" {counter} {signed:amount}', _change_a_pool),
        Row(
            "(add|(spend|use|take) =lose) [{amount}] ({counter} (to|from) pool|(to|from) {counter} [pool])",
            _change_a_pool,
        ),
        Row('(drop|remove|delete) "condition" {term:name}', c.SetCondition("", None), who=MC),
        Row('(drop|remove|delete) "pool" {term:name}', c.SetPool("", None), who=MC),
        Row("set (xp|experience) name ([[back] to] {term:value}|off)", c.SetRule("xp name", XP), who=MC),
        Row("(set harm [to] [count]|count harm|harm count) (up|down =value:down)", c.SetRule("harm", "up"), who=MC),
    ),
    examples={"mark afraid": "Marks one of the game's conditions. “clear afraid” ends it."},
    mc_examples={
        "condition afraid: -2 on act under fire, weird": "Defines a condition. "
        "It affects the moves and stats that you list, or every roll if you list none.",
        "pool team 2": "Sets a counter that the table shares. Anyone sends “spend 1 team” or “mark team +1”.",
        "drop condition afraid": "Removes a condition from the game. “drop pool team” removes a pool.",
        "set xp name potential": "What replies and commands call experience.",
        "set harm up": "Whether Harm is shown and typed as taken (up), or as left (down, the default).",
    },
    controls=[Control("Condition", "pc, own", "<Change: mark|clear> <Condition: {condition}> for {it}")],
)
