"""`help` on commands, made from the examples in the grammar's tables."""

import re

from forum_bridge.commands import Example, examples, spell
from forum_bridge.grammar.inflection import forms
from forum_bridge.markup import Bold, Copy, Document
from forum_bridge.replies.reader import Reader, joined

_MOST_SHOWN = 8
_MCS_FIRST = ("call", "harm", "heal", "give Bish", "npc", "clock", "undo", "start session", "end session")
_PLAYERS_FIRST = ("act under fire", "seize", "add", "spend 2", "improve", "status")
_ABOUT_THREADS = ("start game", "add thread", "remove thread", "archive", "unarchive", "set replies")
_MARKS_XP = {
    "highlights": "Rolling a highlighted stat marks xp, and so does an Hx that rolls over.",
    "miss": "A miss marks xp.",
    "none": "No roll marks xp in this game.",
}
# The examples are from a game of Apocalypse World, so another game's own words are put in their place.
_PCS = ("Keeler", "Bish", "Marie")
_STATS = ("cool", "hard", "hot", "sharp", "weird")
_MOVES = ("seize by force", "act under fire", "go aggro")
_ARMS = re.compile(r", (?:\w+ )?\d-(?:armor|harm)")
_REPLACED = re.compile(rf"\b({'|'.join((*_PCS, *_STATS, *_MOVES, 'Dremmer'))})\b")


def first_examples(reader: Reader, for_the_mc: bool) -> Document:
    """The main example of each of the commands that a newcomer needs first."""
    starts = _MCS_FIRST if for_the_mc else _PLAYERS_FIRST
    return [[_copy(next(each for each in examples() if each.text.startswith(start)), reader)] for start in starts]


def on_commands(topic: str, reader: Reader) -> Document | None:
    """Help on the commands that match a topic, or None if there are none."""
    suited = [each for each in examples() if _suits(each, reader)]
    if topic in ("mc", "commands", "campaign", "player"):
        return _overview([each for each in suited if each.for_the_mc == (topic == "mc")], reader)
    wanted = {topic.removesuffix("s"), *forms(topic)}
    word = re.compile(rf"(?i)\b(?:{'|'.join(map(re.escape, wanted))})\b")
    found = [each for each in suited if word.search(" ".join(each.text.split()[:2]))]
    found += [each for each in suited if word.search(each.topic) and each not in found][: _MOST_SHOWN - len(found)]
    if not (found := found or [each for each in suited if word.search(f"{each.text} {each.does}")][:_MOST_SHOWN]):
        return None
    lines: Document = [[Bold(f"Help: {topic}")]]
    if any(each.text.startswith("improve") for each in found) or topic == "xp":
        game = reader.rulebook.game
        lines.append([f"{_in_this_game(_MARKS_XP[game.experience], reader)} An improvement costs {game.improve_at}."])
    lines += [[_copy(each, reader), f" {_in_this_game(each.does, reader)}"] for each in found]
    return lines


def _suits(example: Example, reader: Reader) -> bool:
    """Whether to show an example. Those about threads, harm or highlights are hidden in a game that has none."""
    if example.text.startswith(_ABOUT_THREADS) and not reader.with_forum:
        return False
    game = reader.rulebook.game
    lacks = [word for word, has in (("harm", game.harm), ("highlight", game.experience == "highlights")) if not has]
    return example.text.startswith(("set ", "join ")) or not any(word in example.text for word in lacks)


def _overview(found: list[Example], reader: Reader) -> Document:
    topics: dict[str, list[Example]] = {}
    for each in found:
        topics.setdefault(each.topic, []).append(each)
    lines: Document = [
        [Bold(topic[0].upper() + topic[1:]), ": ", *joined([_copy(each, reader) for each in some], " ", " ")]
        for topic, some in topics.items()
    ]
    return [*lines, ["These are examples: put in your own names and numbers. For more, send “help” and a first word."]]


def _copy(example: Example, reader: Reader) -> Copy:
    return reader.copy(_in_this_game(example.text, reader))


def _in_this_game(text: str, reader: Reader) -> str:
    """An example's text with this game's own characters, stats, moves and name for experience."""
    rulebook, pcs = reader.rulebook, [sheet.name for sheet in reader.view.sheets.values() if sheet.in_play]
    words = {name: spell(pcs[at % len(pcs)]) for at, name in enumerate(_PCS) if pcs and name not in pcs}
    words |= {
        stat: rulebook.stats[at % len(rulebook.stats)] for at, stat in enumerate(_STATS) if stat not in rulebook.stats
    }
    words |= {move: next(iter(rulebook.moves), "MOVE") for move in _MOVES if move not in rulebook.moves}
    words["Dremmer"] = spell(reader.some_enemy().strip('"'))
    text = text if rulebook.game.harm else _ARMS.sub("", text)
    text = re.sub(r"(?<!set )\bxp\b", lambda _: rulebook.game.xp_name, text)
    return _REPLACED.sub(lambda found: words.get(found[0], found[0]), text)
