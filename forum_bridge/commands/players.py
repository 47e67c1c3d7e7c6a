"""Reading the commands that any player can send, other than moves."""

import re

from forum_bridge.commands import sheets
from forum_bridge.commands.clauses import Clauses, act, read_choices, read_clauses
from forum_bridge.commands.words import Words, checked_name, number
from forum_bridge.rules import commands as c
from forum_bridge.rules import names
from forum_bridge.rules.cast import SAMPLE_SHEET
from forum_bridge.rules.moves import STATS
from forum_bridge.rules.refusal import LONGEST_SAY, MOST_DICE, MOST_SIDES, Refusal
from forum_bridge.rules.rulebook import PLAIN_ROLLS


def pick(words: Words, found: Clauses) -> c.Command:
    if words.skip() and words.next.isdecimal() and words.lower[words.at + 1 : words.at + 2] == [":"]:
        found.entry = number(words.next, "An entry's number", 1, 10**8)
        words.at += 1
    read_choices(words, found)
    if found.weapon or found.modifiers or found.orders:
        # Only an answer to a conflict can still choose a weapon or a modifier, since it has yet to roll.
        return act(words, None, found)
    if not found.choices and not found.then:
        raise Refusal("Say what you pick.")
    return c.Answer(tuple(found.choices), found.entry, found.who, found.then)


def contest(words: Words, found: Clauses) -> c.Command:
    return act(words, None, found)


def give_way(words: Words, found: Clauses) -> c.Command:
    words.take("to")
    read_clauses(words, found)
    if found.bare.isdecimal():
        return c.Yield(number(found.bare, "An entry's number", 1, 10**8), found.who, found.enemy)
    return c.Yield(found.entry, found.who, found.enemy or found.bare or None)


def say(words: Words, found: Clauses) -> c.Command:
    entry = words.entry() or found.entry
    if not (text := words.rest()):
        raise Refusal("Say where.")
    if len(text) > LONGEST_SAY:
        raise Refusal(f"A “say” has at most {LONGEST_SAY} characters.", c.Say(text[:LONGEST_SAY], entry, found.who))
    return c.Say(text, entry, found.who)


def spend(words: Words, found: Clauses) -> c.Command:
    words.take("on", "to")
    read_choices(words, found)
    return c.SpendHold(tuple(found.choices), found.who)


def fire(words: Words, found: Clauses) -> c.Command:
    words.take("on", "at")
    read_clauses(words, found)
    if found.modifiers or found.choices:
        line = c.FireOverwatch(found.enemy or found.bare or None, found.ally, found.weapon, found.who)
        raise Refusal("A watch fires with no roll and no new picks.", line)
    return c.FireOverwatch(found.enemy or found.bare or None, found.ally, found.weapon, found.who)


def roll(words: Words, found: Clauses) -> c.Command:
    words.take("2d6 +")
    words.take("+")
    if stat := words.take(*STATS):
        return act(words, PLAIN_ROLLS[f"roll +{stat}"], found)
    head, tail = words.slice(0, words.at), words.rest()
    if not (dice := re.match(r"(?i)(\d*) ?d ?(\d+)(?![\w.])", tail)):
        stat = names.near(tail.partition(" ")[0], STATS)
        raise Refusal("Roll a stat, or dice.", f"roll +{stat}" if stat else "roll 2d6")
    count = number(dice[1] or "1", "The number of dice", 1, MOST_DICE, words.text)
    sides = number(dice[2], "The number of sides", 2, MOST_SIDES, words.text)
    rest = Words(f"{head} {dice[0]} {tail[dice.end() :]}", words.vocabulary)
    rest.at = len(Words(f"{head} {dice[0]}", words.vocabulary).lower)
    read_clauses(rest, found)
    command = c.RollDice(count, sides, tuple(found.modifiers), found.who)
    if found.bare or found.enemy or found.ally or found.weapon or found.choices:
        raise Refusal("Plain dice take only modifiers, each with its reason in brackets.", command)
    return command


def join(words: Words, found: Clauses) -> c.Command:
    words.take("as")
    text = words.rest()
    if not text or (sheets.starts_with_item(text) and re.match(r"\S+ ?[=:+-]* ?\d", text)):
        raise Refusal(
            "Give the character's name after “join as”.",
            f"join as Newcomer: {text}" if text else c.Join("Newcomer", SAMPLE_SHEET),
        )
    name, items = sheets.split_name(text)
    account = None
    if named := re.fullmatch(r'(?i)("[^"]*"|[^"].*?) for (.+)', name):
        name, account = named[1], checked_name(named[2])
    elif named := re.match(r"(?i) *for ([^:,]+)[:,]", items):
        account, items = checked_name(named[1].strip()), items[named.end() :]
    return c.Join(checked_name(name), sheets.read_sheet(items, words.text, words.vocabulary.rulebook), account)


def sheet(words: Words, found: Clauses) -> c.Command:
    if words.next != ":" and words.skip():
        words.take("for", "as")
        start, end = words.at, words.known()
        colon = words.lower.index(":", start) if ":" in words.lower[start:] else start
        before = words.slice(start, colon)
        if end == start and before and not sheets.starts_with_item(f"{before} 0") and not re.search(r"[\d,]", before):
            end = (
                colon
                if names.near(before, words.vocabulary.pcs) or _is_prefix(words, before) or before[0].isupper()
                else start
            )
        if end > start:
            found.who, words.at = checked_name(words.slice(start, end)), end
    text = words.rest()
    whole = words.text
    if (named := re.search(r"(?i),? as ([^,:]+)$", text)) and _is_prefix(words, named[1]):
        found.who, text, whole = named[1], text[: named.start()], whole[: -len(named[0])]
    if not text:
        return c.Show("status", "sheets")
    return c.ChangeSheet(sheets.read_sheet(text, whole, words.vocabulary.rulebook), found.who)


def _is_prefix(words: Words, typed: str) -> bool:
    return any(names.key(pc).startswith(names.key(typed)) for pc in words.vocabulary.pcs)


def mark(words: Words, found: Clauses) -> c.Command:
    text = words.rest()
    if named := re.search(r"(?i)(?:^|,? )(?:as|for) ([^,]+?)(?=,? [+-] ?\d+$|$)", text):
        found.who, text = checked_name(named[1]), text[: named.start()] + text[named.end() :]
    parts = re.fullmatch(r"(?:([+-]? ?\d+) )?([^\W\d][^\d,:+=]*?)[ ,:]*([+-]? ?\d+)?", text)
    if not parts or (parts[1] and parts[3]):
        raise Refusal("Name a counter, and an amount if it is not +1.", c.Mark("xp", 1, found.who))
    amount = number((parts[1] or parts[3] or "1").strip(), "An amount", -999, 999, words.text)
    counter = checked_name(parts[2].lower())
    return c.Mark("xp" if counter in ("experience", "exp") else counter, amount, found.who)


def help_or_manual(words: Words, found: Clauses) -> c.Command:
    """`help X` is the move when X is a PC, and the manual otherwise."""
    start, vocabulary = words.at, words.vocabulary
    words.take("for", "with")
    typed = words.phrase()
    topic = typed.lower()
    is_topic = any(topic in (move.name, *move.aliases) for move in vocabulary.rulebook.moves.values())
    like_a_pc = (
        bool(names.key(typed)) and not is_topic and (_is_prefix(words, typed) or names.near(typed, vocabulary.pcs))
    )
    words.at = start
    if (
        (typed and names.exact(typed, vocabulary.pcs))
        or like_a_pc
        or (not typed and words.skip() and words.next != "?")
    ):
        words.take("with")
        return act(words, vocabulary.rulebook.moves["help"], found)
    words.take("for", "with", "on")
    return c.Show("help", words.rest().lower().strip("?! ")[:60] or None)
