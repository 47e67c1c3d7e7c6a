"""From a match of the grammar to its commands."""

from dataclasses import dataclass, replace
from typing import Any

from forum_bridge.commands.grammar import ROWS
from forum_bridge.commands.readings import Reading, Unclear, among
from forum_bridge.commands.rows import MC, Found, NoReading, Row, Words
from forum_bridge.grammar import Capture, Match
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import Refusal

MOST_IN_A_TAG = 8
_OF_A_MOVE = (c.Act, c.RollDice, c.Answer)


@dataclass(frozen=True, slots=True)
class Built:
    """A match that makes sense. A row may still have asked about it, with `refusal`."""

    match: Match
    rows: list[Row]
    commands: list[c.Command]
    refusal: Refusal | None = None


def rows_of(match: Match) -> list[Row]:
    return [ROWS[int(capture.name)] for capture in match.captures if capture.name.isdecimal()]


def is_only_for_the_mc(match: Match, words: Words) -> bool:
    return not words.vocabulary.by_mc and any(row.who == MC for row in rows_of(match))


def build(match: Match, words: Words) -> Built | None:
    rows, commands, refusal, refused_at = rows_of(match), [], None, 0
    who, unsure = None, False
    try:
        for row, captures in zip(rows, _parts(match.captures), strict=True):
            found = Found(words, captures)
            if who and not found.who:  # in "as Bish, mark xp and take 2 harm", both are his
                found = Found(words, (Capture("as", who, 0, 0), *captures))
            who = found.who
            try:
                made = _commands(row, found)
            except Refusal as asked:
                asked.map_lines(lambda command, who=who: _by(command, who, strict=False))  # type: ignore[misc]
                refusal, refused_at = refusal or asked, len(commands)
                continue
            if commands and not _may_follow(commands, made[0], found):
                return None
            if _has_dice(made) and not found.has("then") and any(isinstance(each, _OF_A_MOVE) for each in commands):
                unsure = True
            commands += made
    except NoReading:
        return None
    if len(rows) > MOST_IN_A_TAG:
        return Built(match, rows, [], Refusal("That is too many commands for one tag. Give each its own."))
    if unsure and not refusal:  # "go aggro on Dremmer, sucker" is one move
        readings = [Reading(tuple(commands)), *(Reading((each,)) for each in commands[:2])]
        return Built(match, rows, commands, Unclear("Is that two commands? If so, put “then” between them.", readings))
    return Built(match, rows, commands, refusal and among(refusal, commands[:refused_at], commands[refused_at:]))


def _parts(captures: tuple[Capture, ...]) -> list[tuple[Capture, ...]]:
    """The captures of each command, where a tag has several."""
    starts = [0, *(at for at, capture in enumerate(captures) if capture.name == "next"), len(captures)]
    return [captures[start:end] for start, end in zip(starts, starts[1:], strict=False)]


def _commands(row: Row, found: Found) -> list[c.Command]:
    if not (made := row.build(found)):
        raise NoReading
    commands = made if isinstance(made, list) else [made]
    if not (found.has("as") or found.has("subject")):
        return commands
    return [_by(command, found.who, strict=True) for command in commands]


def _by(command: Any, who: str | None, strict: bool) -> Any:
    """The command as this character's. With `strict`, one that is nobody's, such as the MC's "harm", is no reading."""
    if not hasattr(command, "who"):
        if strict and not isinstance(command, c.Show):
            raise NoReading
        return command
    if strict and who and command.who not in (None, who):
        raise NoReading
    return replace(command, who=who) if who else command


def _has_dice(commands: list[c.Command]) -> bool:
    return any(isinstance(each, c.Act | c.RollDice) for each in commands)


def _may_follow(before: list[c.Command], command: c.Command, found: Found) -> bool:
    """Picks after a move are part of it. "I'm the bait. Bait a trap for Dremmer" names one move twice."""
    if isinstance(command, c.Confirm) or isinstance(before[-1], c.Confirm):
        return False
    if isinstance(command, c.Answer | c.KnowsBetter):
        return found.has("pick") and not _has_dice(before) and not isinstance(before[-1], c.Answer)
    unaimed = [each.move for each in before if isinstance(each, c.Act) and not (each.enemy or each.ally)]
    return not (isinstance(command, c.Act) and command.move in unaimed)
