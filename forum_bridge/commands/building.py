"""From the matches of the grammar to commands."""

from dataclasses import dataclass, replace
from typing import Any

from forum_bridge.commands import grammar
from forum_bridge.commands.readings import Reading, Unclear, readings_of
from forum_bridge.commands.rows import MC, Found, NoReading, Row, Words
from forum_bridge.grammar import Grammar, Match
from forum_bridge.grammar.matching import TooManyReadings
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Built:
    """A match that makes sense. Its row may still have asked about it, with `refusal`."""

    match: Match
    commands: list[c.Command]
    refusal: Refusal | None = None

    def readings(self, left_out: str = "") -> list[Reading]:
        return readings_of(self.refusal, left_out) if self.refusal else [Reading(tuple(self.commands), left_out)]


def matches_of(rows: Grammar[Words], words: Words) -> list[Match]:
    try:
        return rows.whole(words)
    except TooManyReadings:
        return []


def row_of(match: Match) -> Row:
    return next(grammar.ROWS[int(capture.name)] for capture in match.captures if capture.name.isdecimal())


def is_only_for_the_mc(match: Match, words: Words) -> bool:
    return row_of(match).who == MC and not words.vocabulary.by_mc


def sure_readings(words: Words) -> list[Built]:
    """The ways in which the whole text can run at once."""
    fits = least_free(matches_of(grammar.sure_rows(words.vocabulary.by_mc), words), words)
    if fits and fits[0].match.free and not words.vocabulary.by_mc:  # a player's "add mc cy" adds no gear called "mc cy"
        others = (each for each in matches_of(grammar.sure_rows(True), words) if is_only_for_the_mc(each, words))
        if any(0 < each.free.bit_count() < fits[0].match.free.bit_count() for each in others):
            return []
    return fits


def least_free(matches: list[Match], words: Words) -> list[Built]:
    """Free text is only what no word or slot can read, so the readings with the least of it are the ones that count."""
    fits: list[Built] = []
    for match in sorted(matches, key=lambda match: match.free.bit_count()):
        if fits and match.free.bit_count() > fits[0].match.free.bit_count():
            break
        if built := build(match, words):
            fits.append(built)
    return fits


def the_one(fits: list[Built]) -> list[c.Command]:
    """Raises Refusal unless they all come to the same."""
    first = fits[0]
    if all(not each.refusal and each.commands == first.commands for each in fits):
        return first.commands
    if first.refusal and all(each.refusal and each.refusal.cause == first.refusal.cause for each in fits):
        raise first.refusal
    raise Unclear("That can be read in more than one way.", [reading for each in fits for reading in each.readings()])


def build(match: Match, words: Words) -> Built | None:
    found = Found(words, match.captures)
    try:
        who = found.who
        if not (made := row_of(match).build(found)):
            return None
        commands = made if isinstance(made, list) else [made]
        is_a_roll = isinstance(commands[0], c.Act | c.RollDice)
        if found.has("third_person") and (words.vocabulary.by_mc or not is_a_roll):
            return None  # "he takes 2 harm" may be said of the enemy
        has_a_subject = found.has("as") or found.has("subject")
        return Built(match, [_by(each, who) for each in commands] if has_a_subject else commands)
    except NoReading:
        return None
    except Refusal as refusal:
        refusal.map_lines(lambda line: replace(line, who=who) if who and hasattr(line, "who") else line)  # type: ignore[type-var]
        return Built(match, [], refusal)


def _by(command: Any, who: str | None) -> Any:
    """The command as this character's. One that is nobody's, such as the MC's "harm", can have no subject."""
    if isinstance(command, c.Show):
        return command
    if not hasattr(command, "who") or (who and command.who not in (None, who)):
        raise NoReading
    return replace(command, who=who) if who else command
