"""Turns the grammar's matches into commands, and checks that they agree on what the text means."""

from dataclasses import dataclass, fields, replace
from typing import Any

from forum_bridge.commands import tables
from forum_bridge.commands.readings import Reading, Unclear, readings_of
from forum_bridge.commands.rows import MC, Found, NoReading, Row, Words
from forum_bridge.commands.slots import checked_name, checked_speech
from forum_bridge.grammar import Match
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import Refusal

# The check for each field that a simple row fills in straight from a capture.
_CHECKS = {"name": checked_name, "account": checked_name, "text": checked_speech, "reason": checked_speech}
_BY_AN_AMOUNT = (c.Harm, c.Heal, c.Mark, c.ShiftHx, c.Tick)  # the commands that add to a number, or take from it


@dataclass(frozen=True, slots=True)
class Built:
    """A match, with the commands that its row made of it, or else the refusal that the row raised."""

    match: Match
    commands: list[c.Command]
    refusal: Refusal | None = None

    def readings(self, left_out: str = "") -> list[Reading]:
        return readings_of(self.refusal, left_out) if self.refusal else [Reading(tuple(self.commands), left_out)]


def row_of(match: Match) -> Row:
    index: int = match.all("row")[0]
    return tables.ROWS[index]


def is_only_for_the_mc(match: Match, words: Words) -> bool:
    return row_of(match).who == MC and not words.vocabulary.by_mc


def sure_readings(words: Words) -> list[Built]:
    """The readings that may run with no question: whole matches, of rows that this writer may use."""
    matches = tables.SURE_ROWS.whole(words)
    fits = least_free([each for each in matches if not is_only_for_the_mc(each, words)], words)
    # If one of the MC's rows fits better, a player's command must not run: "add mc cy" is not gear called "mc cy".
    rivals = (each.free.bit_count() for each in matches if is_only_for_the_mc(each, words))
    if fits and any(0 < free < fits[0].match.free.bit_count() for free in rivals):
        return []
    return fits


def least_free(matches: list[Match], words: Words) -> list[Built]:
    """Build the matches that take the fewest tokens as free text, since a recognised word was probably meant so."""
    fits: list[Built] = []
    for match in sorted(matches, key=lambda match: match.free.bit_count()):
        if fits and match.free.bit_count() > fits[0].match.free.bit_count():
            break
        if built := build(match, words):
            fits.append(built)
    return fits


def agreed_commands(fits: list[Built]) -> list[c.Command]:
    """The commands that all these matches agree on. Raises Refusal if they differ, or if a row refused."""
    first = fits[0]
    if all(not each.refusal and each.commands == first.commands for each in fits):
        return first.commands
    if first.refusal and all(each.refusal and each.refusal.cause == first.refusal.cause for each in fits):
        raise first.refusal
    raise Unclear("That can be read in more than one way.", [reading for each in fits for reading in each.readings()])


def build(match: Match, words: Words) -> Built | None:
    """Have the match's row make its commands. None if the row finds that the words make no command after all."""
    found, makes = Found(words, match.captures), row_of(match).makes
    try:
        who = found.who
        made = makes(found) if callable(makes) else _filled_in(makes, found)
        if not made:
            return None
        commands = made if isinstance(made, list) else [made]
        is_a_roll = isinstance(commands[0], c.Act | c.RollDice)
        if found.has("third_person") and (words.vocabulary.by_mc or not is_a_roll):
            return None  # in "he takes 2 harm", "he" may be the enemy, and not the writer's character
        if isinstance(commands[0], _BY_AN_AMOUNT) and "=" in words.tokens:
            return None  # the matcher skips "=", but "harm Bish = 3" means a new total, and not 3 more
        return Built(match, [_performed_by(each, who) for each in commands] if found.has("as", "subject") else commands)
    except NoReading:
        return None
    except Refusal as refusal:
        refusal.map_lines(lambda line: replace(line, who=who) if who and hasattr(line, "who") else line)  # type: ignore[type-var]
        return Built(match, [], refusal)


def _filled_in(command: c.Command, found: Found) -> c.Command:
    given = {field.name: found.get(field.name) for field in fields(command) if found.has(field.name)}
    for name in given.keys() & _CHECKS:
        _CHECKS[name](given[name])
    return replace(command, **given)


def _performed_by(command: Any, who: str | None) -> Any:
    """Set who performs the command. Raises NoReading if no character performs that kind, such as `harm`."""
    if isinstance(command, c.Show):
        return command
    if not hasattr(command, "who") or (who and command.who not in (None, who)):
        raise NoReading
    return replace(command, who=who) if who else command
