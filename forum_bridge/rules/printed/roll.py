"""Reading what a printed move adds to its dice."""

import re
from collections.abc import Sequence

from forum_bridge.rules.model.moves import Grant, Move
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.model.refusal import LONGEST_NAME, Refusal
from forum_bridge.rules.printed.patterns import PATTERNS, has
from forum_bridge.rules.printed.phrases import Lexicon, abbreviated

_LOOK_AHEAD = LONGEST_NAME + 1  # characters: a name, and one more to show that it ends there


def move_that_rolls(name: str, opening: str, has_bands: bool, lexicon: Lexicon) -> Move | None:
    """A move with only its roll filled in. `opening` is its text up to the first band.

    None for a move with no roll of its own, such as "when you climb, roll+wits instead of +nerve".
    """
    if has_bands and has(opening, "swaps a stat"):
        return None
    if not has_bands and (has(opening, "modifies a roll", "another's roll") or not has(opening, "roll plus")):
        return None
    limit = PATTERNS["at most"].search(opening)
    most = int(limit["n"] or limit["m"]) if limit else None
    if has(opening, "harm suffered"):
        return Move(name, "none", adds="harm suffered", most=most)
    if spent := PATTERNS["spent"].search(opening):
        return Move(name, "none", counter=spent["counter"].lower(), adds="spent", most=most)
    match added := _added(opening, lexicon):
        case None:
            return None
        case []:
            return Move(name, "none")
        case ["hx"]:
            return Move(name, "hx", ally="needed")
        case [one]:
            return Move(name, one) if one in lexicon.stats else Move(name, "none", counter=one)
        case [stat, "hx"] | ["hx", stat] if has(opening, "hx for a pc"):
            return Move(name, stat, standing=(Grant("swap", 0, against="pc", moves=(name,), name="hx"),))
    if not set(added) <= set(lexicon.stats):
        raise Refusal(f"This rolls {listed(added, 'or')}, and I can only offer a choice between stats.")
    return Move(name, added[0], stats=tuple(added))


def printed_words(move: Move, text: str) -> list[str]:
    """The words with which the text gives this move's roll, such as "roll+stock spent" and "spend 1-3 stock"."""
    # A stat may be printed as its first three letters.
    names = {name[:3] for name in (move.stat, *move.stats, move.counter, move.adds, "2d6", "nothing") if name}
    words = [roll[0] for roll in PATTERNS["the roll"].finditer(text) if roll["name"][:3].lower() in names]
    if move.adds == "spent":
        words += PATTERNS["spent for the roll"].findall(text)
    return words + (PATTERNS["exchange"].findall(text) if move.exchange else [])


def _added(text: str, lexicon: Lexicon) -> list[str] | None:
    """The stats or the counter that this text rolls: an empty list for plain 2d6, and None if there is no roll."""
    stats = lexicon.stats
    known = sorted({*stats, *lexicon.counters, "hx", "fortune"}, key=len, reverse=True)
    if arithmetic := PATTERNS["sum"].search(text):
        raise Refusal(
            f"This says “{arithmetic[0]}”, and I only add one stat. Paste it with that one, "
            "and give the rest as a modifier on each roll."
        )
    found, first = [], None
    for roll in PATTERNS["roll plus"].finditer(text):
        first = first or roll
        if name := _name_at(text, roll.end(), known):
            found.append(name)
        elif PATTERNS["nothing"].match(text, roll.end()):
            return found
        elif unknown := PATTERNS["unknown stat"].match(text, roll.end()):
            raise _no_such_stat(unknown[0], stats)
    # With no plus sign: "roll Wits", "make a Wits roll"
    bare = [(roll, roll.end()) for roll in PATTERNS["roll without plus"].finditer(text)]
    bare += [(roll, roll.start("name")) for roll in PATTERNS["stat before roll"].finditer(text)]
    for roll, at in bare:
        if name := _name_at(text, at, known):
            first = first or roll
            found.append(name)
        elif not first and (unknown := PATTERNS["looks like a stat"].match(text, at)):
            raise _no_such_stat(unknown[0], stats)
    first = first or PATTERNS["roll"].search(text)
    if first is None or PATTERNS["other dice"].match(text, first.start()):
        return None
    stop = text.find(". ", first.end())
    for other in PATTERNS["before another stat"].finditer(text, first.end()):
        # "or wits" counts only in the roll's own sentence, and not in "or hard words": stats are everyday words.
        alone = not 0 <= stop < other.start() and PATTERNS["ends a stat"].match(text, other.end())
        if (other[0][0] == "+" or alone) and (name := _name_at(text, other.end(), known)):
            found.append(name)
    return list(dict.fromkeys(found))


def _no_such_stat(word: str, stats: Sequence[str]) -> Refusal:
    return Refusal(f"This rolls +{word}, which is not one of the game's stats: {listed(stats)}.")


def _name_at(text: str, at: int, known: Sequence[str]) -> str | None:
    ahead = text[at : at + _LOOK_AHEAD].lower()
    for name in known:
        if ahead.startswith(name) and not ahead[len(name) : len(name) + 1].isalnum():
            return name
    return abbreviated(re.split(r"\W", text[at : at + _LOOK_AHEAD], maxsplit=1)[0], known)
