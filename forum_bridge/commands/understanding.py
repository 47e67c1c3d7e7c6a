"""A text runs only if a row takes every token of it, and there is exactly one reading."""

from dataclasses import replace

from forum_bridge.commands.grammar import ROWS, grammar
from forum_bridge.commands.language.vocabulary import Vocabulary
from forum_bridge.commands.rows import MC, Found, NoReading, Words
from forum_bridge.rules.model.commands import Command
from forum_bridge.rules.model.refusal import Refusal


def understood(text: str, vocabulary: Vocabulary) -> list[Command]:
    words = Words(text, vocabulary)
    readings: list[tuple[int, list[Command] | Refusal]] = []
    for match in grammar("<command>").whole(words) if ROWS else ():
        row = next(ROWS[int(capture.name)] for capture in match.captures if capture.name.isdecimal())
        if row.guess or (row.who == MC and not vocabulary.by_mc):
            continue
        found = Found(words, match.captures)
        try:
            if built := row.build(found):
                commands = built if isinstance(built, list) else [built]
                if found.who:
                    commands = [replace(each, who=found.who) if hasattr(each, "who") else each for each in commands]  # type: ignore[arg-type]
                readings.append((match.free.bit_count(), commands))
        except NoReading:
            continue
        except Refusal as refusal:
            readings.append((match.free.bit_count(), refusal))
    best = [reading for free, reading in readings if free == min(free for free, _ in readings)]
    for reading in best:
        if isinstance(reading, Refusal):
            raise reading
    return best[0] if best and isinstance(best[0], list) and all(each == best[0] for each in best) else []
