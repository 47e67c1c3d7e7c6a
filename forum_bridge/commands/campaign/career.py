"""The rows for a character's career: highlights, improvements, changed numbers, a new name, and leaving the game."""

import re

from forum_bridge.commands import slots
from forum_bridge.commands.rows import Control, Found, NoReading, Row, Table, in_range
from forum_bridge.commands.sheets import listing
from forum_bridge.grammar import Text
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import HIGHEST, LOWEST, XP

LONGEST_IMPROVEMENT = 200
# How playbooks word an improvement that changes no number. Other text, such as "later", may not be one at all.
_A_GAIN = re.compile(
    r"(?i)[\W_x]*(?:(?:get|gain) (?!(?:back|it|one|ready|that|to)\b)|retire "
    r"|(?:take|advance|change|create|an?|another|new) .*\b(?:move|playbook|character|gang|holding)s?\b)"
)

_PHRASES = {
    "improve": "improve|[take|buy|as] (improvement|advance|advancement)",
    "raise": "[i] [get|take|gain|raise|increase] (+1 [to|in] {stat}|{stat} [+1|by (1|+1|one)])"
    " [max [{stat}] ({amount:most}|{signed:most})]",
    "rated_thing": "{stat}|armor =armor|hx with {pc}|{counter}",
    "change": "change|update|raise|increase|lower",
    "is_now": "be [now]|should be|now",
    "value": "{amount}|{signed:amount}",
    "stats": "{stat} [[and] {stat}]",
}


def _highlight(found: Found) -> c.Command | None:
    """With one stat, it sets the highlight that is the writer's to choose. With two, it replaces both highlights."""
    name, stats = found.get("name"), tuple(dict.fromkeys(found.all("stat")))
    if found.has("addressed") and found.vocabulary.is_own(name):
        return None
    return c.Highlight(stats[0], name) if len(stats) == 1 else c.ChangeSheet(c.SheetLines(highlights=stats), who=name)


def _raise_a_stat(found: Found) -> c.Improve:
    stat, most, sheet = found.get("stat"), found.get("most"), found.sheet
    if most is not None and sheet and sheet.stats.get(stat, 0) >= most:
        raise Refusal(f"{sheet.name}'s {stat} is already at that maximum. No xp is spent.")
    command, cost = c.Improve(f"+1 {stat}", stat=stat), found.vocabulary.rulebook.game.improve_at
    if found.get("cost", cost) != cost:
        raise Refusal(f"An improvement costs {cost} xp in this game.", command)
    return command


def _improve(found: Found) -> c.Improve:
    """An improvement in the writer's own words. It changes the sheet if it reads as items, and is otherwise a note.

    A note spends the xp and applies nothing, so ask first if the words have numbers, or don't sound like a gain.
    """
    text = found.get("rest")
    if len(text) > LONGEST_IMPROVEMENT:
        raise Refusal(f"An improvement has at most {LONGEST_IMPROVEMENT} characters.")
    if text.endswith("?"):
        raise NoReading
    if names.is_forced(text):
        return c.Improve(names.unquoted(text))
    tokens = Text(text).tokens
    stats = [token for token in tokens if token in found.vocabulary.stats]
    lines = listing.whole(text, found.vocabulary)
    # A sheet's "hard +1" or "2 barter" sets that number, but an improvement's means that much more.
    if lines and not ((lines.stats and "+1" in tokens) or (lines.counters and not tokens[-1].isdecimal())):
        if doubted := listing.doubtful_names(lines, found.words):
            raise Refusal(f"Shall I add “{doubted[0]}” as gear?", c.Improve(text, lines=lines))
        return c.Improve(text, lines=lines)
    has_a_rating = any(map(str.isdecimal, tokens)) and ("harm" in tokens or "armor" in tokens)
    if has_a_rating or any(map(slots.is_signed, tokens)):
        raised = [c.Improve(f"+1 {stat}", stat=stat) for stat in stats[:2] if "+1" in tokens]
        cause = "I can't tell what that changes on the sheet. In quotes, it is only noted."
        raise Refusal(cause, *raised, c.Improve(text.replace('"', "'")))
    if found.has("after_a_colon") and not _A_GAIN.match(text):
        cause = "That would spend the xp, and only note those words on the sheet."
        raise Refusal(cause, c.Improve(text.replace('"', "'")))
    return c.Improve(text)


def _shift_a_stat(found: Found) -> c.ChangeSheet | None:
    stat, sheet = found.get("stat"), found.sheet
    if sheet is None or (found.has("down") and found.get("amount") < 0):  # "lower hard by -1" must not raise it
        return None
    change = found.number("amount", "A change to a stat", -6, 6) * (-1 if found.has("down") else 1)
    return c.ChangeSheet(c.SheetLines({stat: in_range(sheet.stats.get(stat, 0) + change, "A stat", LOWEST, HIGHEST)}))


def _set_a_number(found: Found) -> c.ChangeSheet | None:
    tokens, value = found.words.tokens, found.get("amount")
    is_a_sum = "/" in tokens or "*" in tokens  # the matcher skips these, so "hard *= 2" would look like "hard 2"
    if is_a_sum or found.get("counter") in found.vocabulary.game.pools:
        return None
    if stat := found.get("stat"):
        return c.ChangeSheet(c.SheetLines({stat: in_range(value, "A stat", LOWEST, HIGHEST)}))
    if other := found.get("pc"):
        return c.ChangeSheet(c.SheetLines(hx={other: in_range(value, "Hx", LOWEST, HIGHEST)}))
    if found.has("left"):
        return c.ChangeSheet(c.SheetLines(harm_left=in_range(value, "Harm")))
    if found.has("armor"):
        return c.ChangeSheet(c.SheetLines(armor=in_range(value, "Armor")))
    return c.ChangeSheet(c.SheetLines(counters={found.get("counter"): in_range(value, "A count", 0, 999)}))


def _set_hx(found: Found) -> c.ChangeSheet | None:
    pairs = dict(zip(found.all("pc"), found.all("signed"), strict=True))
    return c.ChangeSheet(c.SheetLines(hx=pairs)) if all(LOWEST <= each <= HIGHEST for each in pairs.values()) else None


def _may_improve(found: Found) -> c.Improve | None:
    """With enough xp to improve, "take a move from another playbook" is most likely an improvement."""
    sheet, cost = found.sheet, found.vocabulary.rulebook.game.improve_at
    is_due = sheet is not None and sheet.counters.get(XP, 0) >= cost
    return _improve(found) if is_due else None


def _rename(found: Found) -> c.Rename:
    """Renames the writer's character. "rename Dremmer Rolf" may mean to rename Dremmer, so that is asked about."""
    name = found.get("new_name")
    command, (first, _, rest) = c.Rename(slots.checked_name(name)), name.partition(" ")
    is_a_thing = found.sheet and any(names.same(first, weapon.name) for weapon in found.sheet.weapons)
    is_another = found.vocabulary.character(first) and not found.vocabulary.is_own(found.vocabulary.character(first))
    if (is_a_thing or (rest and is_another)) and not found.vocabulary.confirmed:
        raise Refusal(f"That would give your own character the name “{name}”.", command)
    return command


TABLE = Table(
    "experience",
    phrases=_PHRASES,
    rows=(
        Row("highlight (<stats> [(for|on) {name}]|{name} ['s] <stats>)", _highlight),
        Row('{pc:name} =addressed "highlight" <stats>', _highlight),
        Row("[{pc:name} 's] (highlight|highlighted [stat]) be <stats>", _highlight),
        Row(
            "<improve> [[for] {pc:as}] <raise>|<raise> (as|for) (improvement|advance)"
            "|spend [{amount:cost}] <xp> (to|on|for) <raise>",
            _raise_a_stat,
        ),
        Row("<improve> [[for] {pc:as}] : {rest} =after_a_colon", _improve),
        Row("<improve> {rest}", _improve, guess=True, loose=False),
        Row(
            "(raise|increase|(lower|decrease|reduce) =down) {stat} by <value>|{stat} (+=|-= =down) {amount}",
            _shift_a_stat,
        ),
        Row("(set <rated_thing> [to]|<change> <rated_thing> to|<rated_thing> <is_now>) <value>", _set_a_number),
        Row("<change> <rated_thing> <value>", _set_a_number, guess=True),  # "raise hard +1" may mean adding 1
        Row("[have] ({counter} {amount}|{amount} {counter}) [left]", _set_a_number, guess=True, loose=False),
        Row("[be] [down] (to|at) {amount} harm left =left", _set_a_number),
        Row("hx ({pc} {signed})+|{pc} hx {signed}", _set_hx, guess=True),
        Row("[x] (take|get) {rest}", _may_improve, guess=True, loose=False),
        Row(
            "(rename [me|myself|character|{pc:as} (to|as|->)]|change name) [to|as] ({new_name}|{quoted:new_name})",
            _rename,
        ),
        Row("(rename [me|myself|character]|change name) [to|as] {title:new_name}", _rename, guess=True),
        Row("(leave|quit) game", c.Leave()),
    ),
    examples={
        "highlight hard for Keeler": "Highlights another character's stat. "
        "Each character has one from the MC and one from a player.",
        "improve: +1 hard": "Spends the xp and raises the stat.",
        "improve: a move from another playbook": "Spends the xp, and makes the change if it is a line of a sheet. "
        "Any other text is noted.",
        "raise hard by 1": "Changes a stat, and spends no xp.",
        "rename Snow": "Gives your character a new name. The old one goes on meaning them.",
        "leave game": "Retires your character.",
    },
    controls=[
        Control("Highlight", "pc, other", "highlight <Stat: {highlight}> for {it}", rare=True),
        Control("Improve a stat", "own", "as {it}, improve: <Raise: +1 {stat}>", hint="It spends your xp."),
        Control(
            "Other improvement", "own", "as {it}, improve: <Improvement: {text}>", hint="It spends your xp.", rare=True
        ),
    ],
)
