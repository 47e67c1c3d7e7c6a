"""Reading the commands that any player can send, other than moves."""

import re

from forum_bridge.commands import sheets
from forum_bridge.commands.clauses import Clauses, check_total, read_choices
from forum_bridge.commands.lexicon import lexicon
from forum_bridge.commands.moves import act, read_clauses
from forum_bridge.commands.words import Words, account_name, checked_name, entry_number, number, resembles
from forum_bridge.rules.characters.cast import SAMPLE_SHEET
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.moves import STATS
from forum_bridge.rules.model.refusal import LONGEST_SAY, MOST_DICE, MOST_SIDES, Refusal
from forum_bridge.rules.rulebook import COMMAND_WORDS, PLAIN_ROLLS

_MOST_OPTIONS = 4


def pick(words: Words, found: Clauses) -> c.Command:
    if words.skip() and words.next.isdecimal() and words.peek(1) == ":" and words.peek(2):
        # With one question open, the number in "pick 2: …" is a count or an option's own.
        entry = entry_number(words.next)
        words.at += 2
        if entry > _MOST_OPTIONS or len(words.vocabulary.open) > 1:
            found.entry = entry
    read_choices(words, found)
    if found.weapon or found.modifiers or found.orders:
        # Only an answer to a conflict can still choose a weapon or a modifier, since it has yet to roll.
        return act(words, None, found)
    if not found.choices and not found.then:
        first = next((options[0].name for options in words.vocabulary.open if options), None)
        raise Refusal("Say what you pick.", c.Answer((c.Choice(first),), found.entry, found.who) if first else None)
    return c.Answer(_aimed(found), entry=found.entry, who=found.who, then=found.then)


def _aimed(found: Clauses) -> tuple[c.Choice, ...]:
    """A `for` or `vs` that comes before the options is the first one's."""
    return tuple(
        c.Choice(choice.words, choice.ally or found.ally, choice.enemy or found.enemy) for choice in found.choices[:1]
    ) + tuple(found.choices[1:])


def _take_entry(words: Words, found: Clauses) -> None:
    if words.skip() and words.next.isdecimal() and not words.at_known():
        found.entry = entry_number(words.next)
        words.at += 1


def contest(words: Words, found: Clauses) -> c.Command:
    _take_entry(words, found)
    return act(words, None, found)


def give_way(words: Words, found: Clauses) -> c.Command:
    _take_entry(words, found)
    words.take("to")
    bare = read_clauses(words, found).text
    command = c.Yield(found.entry, found.who, found.enemy or bare or None)
    if found.choices or found.modifiers:
        raise Refusal("Whoever yields neither rolls nor picks.", command)
    return command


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
    # One option can be named several times over, as in "order, instruction for Bish": that is one hold.
    wording = lexicon(words.vocabulary.rulebook)
    bought: list[c.Choice] = []
    for choice in found.choices:
        unaimed = bought and not (bought[-1].ally or bought[-1].enemy)
        if unaimed and bought[-1].words != choice.words and wording.same_option(bought[-1].words, choice.words):
            bought.pop()
        bought.append(choice)
    found.choices = bought
    command = c.SpendHold(_aimed(found), found.who)
    if found.modifiers or found.weapon:
        raise Refusal("Hold is spent with no roll and no weapon.", command)
    return command


def fire(words: Words, found: Clauses) -> c.Command:
    words.take("on", "at")
    bare = read_clauses(words, found).text or None
    ally = found.ally or (bare if found.enemy else None)
    command = c.FireOverwatch(enemy=found.enemy or bare, ally=ally, weapon=found.weapon, who=found.who)
    if found.modifiers or found.choices:
        raise Refusal("A watch fires with no roll and no new picks.", command)
    return command


def roll(words: Words, found: Clauses) -> c.Command:
    start = words.at
    words.take("2d6 +", "+")
    if stat := words.take(*STATS):
        return act(words, PLAIN_ROLLS[f"roll +{stat}"], found)
    words.at = start
    head, tail = words.slice(0, words.at), words.rest()
    if not (dice := re.match(r"(?i)(\d*) ?d ?(\d+)(?!\w|\.\d)", tail)):
        stat = names.near(tail.lstrip("+ ").partition(" ")[0], STATS)
        raise Refusal("Roll a stat, or dice.", f"roll +{stat}" if stat else "roll 2d6")
    if not 1 <= float(dice[1] or 1) <= MOST_DICE:
        most = MOST_DICE if float(dice[1]) else 1
        raise Refusal(f"A roll has 1 to {MOST_DICE} dice.", f"{head} {most}{tail[dice.end(1) :]}")
    if not 2 <= float(dice[2]) <= MOST_SIDES:
        sides = MOST_SIDES if float(dice[2]) > 2 else 6
        raise Refusal(f"A die has 2 to {MOST_SIDES:,} sides.", f"{head} {dice[1]}d{sides}{tail[dice.end() :]}")
    rest = Words(f"{head} {dice[0]} {tail[dice.end() :]}", words.vocabulary)
    rest.at = len(Words(f"{head} {dice[0]}", words.vocabulary).lower)
    bare = read_clauses(rest, found).text
    command = c.RollDice(int(dice[1] or 1), int(dice[2]), modifiers=tuple(found.modifiers), who=found.who)
    if bare or found.enemy or found.ally or found.weapon or found.choices:
        raise Refusal("Plain dice take only modifiers, each with its reason in brackets.", command)
    check_total(found, command)
    return command


def join(words: Words, found: Clauses) -> c.Command:
    words.take("as")
    text = words.rest()
    name, items = sheets.split_name(text)
    if not name:
        raise Refusal(
            "Give the character's name after “join as”.",
            f"join as Newcomer: {text}" if text else c.Join("Newcomer", SAMPLE_SHEET),
        )
    account = None
    if named := re.fullmatch(r'(?i)("[^"]*"|[^"].*?),? for (.+)', name):
        name, account = named[1], account_name(named[2])
    elif named := re.match(r'(?i) *for,? ("[^"]*"|[^:,]+)[:,]', items):
        account, items = account_name(named[1].strip()), items[named.end() :]
    return c.Join(checked_name(name), sheets.read_sheet(items, words.text, words.vocabulary.rulebook), account)


def sheet(words: Words, found: Clauses) -> c.Command:
    pcs = words.vocabulary.pcs
    if words.next != ":" and words.skip():
        words.take("for", "as")
        words.skip()
        start, end = words.at, _sheet_owner(words)
        if end > start:
            found.who, words.at = checked_name(words.slice(start, end).removeprefix("@")), end
    text, whole = words.rest(), words.text
    if (named := re.search(r"(?i),? as ([^,:]{1,62})$", text)) and resembles(named[1], pcs):
        found.who, text, whole = named[1], text[: named.start()], whole[: -len(named[0])]
    if not text:
        return c.Show("status", "sheets")
    return c.ChangeSheet(sheets.read_sheet(text, whole, words.vocabulary.rulebook), found.who)


def _sheet_owner(words: Words) -> int:
    """Where the name ends in `sheet NAME: …`. The words before a colon may be an item's instead."""
    start, pcs, rest = words.at, words.vocabulary.pcs, words.slice(words.at, len(words.lower))
    name, items = sheets.split_name(rest)
    before_colon = rest[len(name) :].lstrip().startswith(":")
    if (
        words.at_known()
        and not sheets.starts_with_item(rest)
        and (sheets.starts_with_rating(items) or not before_colon)
    ):
        return words.known()
    if not name or not items.strip():
        return words.known()
    if resembles(name, pcs) or (before_colon and not sheets.starts_with_rating(items)):
        return sum(begins < words.spans[start][0] + len(name) for begins, _ in words.spans)
    return start


def mark(words: Words, found: Clauses) -> c.Command:
    if words.skip() and words.at_known() and words.known() < len(words.lower):
        start, words.at = words.at, words.known()
        found.who = words.slice(start, words.at)
    text = words.rest().rstrip("!")
    if named := re.search(r"(?i)(?:^|,? )(?:as|for) ([^,]{1,62}?)(?=,? [+-] ?\d+$|$)", text):
        found.who, text = checked_name(named[1]), text[: named.start()] + text[named.end() :]
    text = " ".join(re.sub("[,:=]", " ", text).split())
    parts = re.fullmatch(r"(?:([+-]? ?\d+)[ -]?)?([^\W\d][^\d+]*?) ?([+-]? ?\d+)?", text)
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
    is_topic = topic in COMMAND_WORDS or topic in lexicon(vocabulary.rulebook).moves
    is_pc = names.exact(typed, vocabulary.pcs) or (not is_topic and resembles(typed, vocabulary.pcs))
    words.at = start
    if (typed and is_pc) or names.is_forced(typed) or (not typed and words.skip()):
        words.take("with")
        return act(words, vocabulary.rulebook.moves["help"], found)
    words.take("for", "with", "on")
    return c.Show("help", words.rest().lower().strip("?! ")[:60] or None)
