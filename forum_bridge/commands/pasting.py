"""Reads `new move`, and spots a move's text that was pasted without it. No part of a move's text runs as a command."""

import re

from forum_bridge.commands import building, tables
from forum_bridge.commands.mc.own_moves import name_and_owner
from forum_bridge.commands.vocabulary import Vocabulary
from forum_bridge.grammar import inflection, tidy
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import LONGEST_NAME, Refusal
from forum_bridge.rules.rulebook.book import COMMAND_WORDS
from forum_bridge.rules.rulebook.schema import move_name

# The ways to say "new move", after any "in GAME:" and "as NAME,".
_START = re.compile(
    r"(?i)(?:in (?P<game>[^\n]{1,62}?)[:,]\s*)?"
    r"(?P<command>(?:as (?P<who>[^,:\n]{1,60}?)[,:]?\s+)?(?:(?:please|i|i'll|let's|here's|here is) )?"
    r"(?:(?:(?:add|create|define|paste|replace|update)(?: an?| the| this| my)?(?: new)?|(?:make |write )?(?:an? )?new)"
    r"(?: custom| own| playbook| basic)?|custom)\s+move\b(?!'))"
)
# The commands that are often sent between pasted moves, in one message.
_SETUP_COMMAND = re.compile(
    r"(?i)(?:in [^\n]{1,62}?[:,]\s*)?(?:(?:drop|remove|delete) move\b"
    r"|set (?:stats|moves|xp|improve|harm|approval|remind|start|comeback|default|replies|page|hx)\b)"
)
# A line that starts with one of these is a command, whatever follows.
_COMMAND_START = re.compile(
    r"(?i)(?:npcs?|note|clocks?|tick|sheet|status|queue|approve|adjust|reject|undo|redo|join as|(?:start|end) session"
    r"|end battle)\b(?!')"
)
_DECORATION = re.compile(r"^[^\w\"“]++|[*†‡]++|(?<!\w)_++|_++(?!\w)")  # a playbook's box or dagger, or bold type
_OWNER_FIRST = re.compile(r"(?i)for ([^:\n]{1,60})[:\n]\s*")
# A move's name, and then its text. The name ends at a colon, a full stop, a dash, a new line, "when" or "roll+".
_NAME = re.compile(
    r"(?s)(?P<name>[\"“][^\"”\n]{1,80}[\"”](?: for [^:\n.]{1,60}?)?"
    r"|(?:(?:[A-Z][\w'’]*+[.,]?|-|an?|the|of|to|for) ){1,9}[A-Z][\w'’]*+(?=:)"  # all of "Here When It Counts:"
    r"|[^\n]+?)"
    r"(?:\s*[:\n]|(?<!\b[DMS][rst])(?<!\bMrs)\.\s|\s[-–—]+\s"
    r"|,? (?=When(?:ever)? |when(?:ever)? you |[Rr]oll ?\+)|$)\s*(?P<text>.*)"
)
_TEXT_WITH_NO_NAME = re.compile(r"(?i)when(?:ever)? you[^:\n]*(?:,|roll)|roll ?\+")
_PRINTED = re.compile(
    r"(?i)(?:(?P<name>[^\n:.,]{1,60}+)[:.\n][*_\s]*+)?"
    r"(?=(?P<trigger>(?:when(?:ever)?|if) you\b)|at the|[^\n]*\broll ?\+)"
)
_ROLL_AND_RESULTS = re.compile(r"(?is)\broll ?(?:\+|with\b).{0,400}?(?:\bon an? (?:hit|miss)|10 ?\+|7 ?[-–] ?9)")
# Free text can follow these first words, so "note Dremmer: when you meet him, roll+cool" is no printed move.
_TAKE_FREE_TEXT = ("ask", "note", "improve", "improvement", "call", "clock", "ooc", "edit", "special", "gear")
_HOW = "Write “new move NAME: ” and then its text."


def starts_a_paste(text: str) -> bool:
    """Whether a pasted move starts here. Without `new move`, the text needs a few lines for this to tell."""
    return _START.match(text) is not None or _printed(text) is not None


def says_new_move(text: str) -> bool:
    return _START.match(text) is not None


def ends_a_paste(text: str) -> bool:
    """Whether this line ends an untagged paste: it starts another move, or is a command like "set stats"."""
    return _START.match(text) is not None or _SETUP_COMMAND.match(text) is not None


def check_it_swallows_nothing(text: str, tag: str, vocabulary: Vocabulary) -> None:
    """Refuse an unclosed paste that a command seems to follow, or everyone would see that as part of the move."""
    if not starts_a_paste(text):
        return
    lines = [line.strip() for line in text.splitlines()[1:]]
    tagged = re.search(rf"(?im)(?:^|[.!?])[ \t]*+(\[{re.escape(tag)}[]=].*)", text)
    if stray := tagged[1] if tagged else next((line for line in lines if _is_a_command(line, vocabulary)), None):
        raise Refusal(
            f"I can't tell whether “{stray[:60]}” is part of that move or a command, so neither has run. "
            f"Put the move between [{tag}] and [/{tag}], and send it again with the rest."
        )


def _is_a_command(line: str, vocabulary: Vocabulary) -> bool:
    """Whether a line in a paste looks like a command, as "harm Keeler 2" does and "harm as established" does not."""
    verb, *rest = re.split(r"[\s:,]+", line, maxsplit=4)
    names = (" ".join(rest[:length]) for length in (1, 2, 3))
    aimed = verb.lower() in (*COMMAND_WORDS, "call") and any(map(vocabulary.character, names))
    return aimed or _COMMAND_START.match(line) is not None


def read(text: str, vocabulary: Vocabulary) -> c.NewMove | None:
    """Read a `new move`. None if the text is not one. Raises Refusal if it is a printed move without those words."""
    if not (start := _START.match(text)):
        _refuse_a_printed_move(text, vocabulary)
        return None
    if start["game"]:  # the bridge has already removed this game's "in NAME:", so this one names some other game
        return None
    rest = re.sub(r"(?i)^[\s:,=–—-]*(?:(?:called|named) )?", "", text[start.end() :])
    owner = start["who"]
    if (first := _OWNER_FIRST.match(rest)) and vocabulary.character(first[1]) in vocabulary.pcs:
        owner, rest = first[1], rest[first.end() :]
    found = _NAME.match(rest)
    if not found or len(found["name"]) > 2 * LONGEST_NAME or _TEXT_WITH_NO_NAME.match(rest):
        raise Refusal(f"I see no name for that move. {_HOW}")
    name, named_owner = name_and_owner(tidy(_DECORATION.sub("", found["name"])), vocabulary)
    if not found["text"].strip():
        raise Refusal(f"I see no text for “{name[:LONGEST_NAME]}”. {_HOW}")
    _check_it_can_be_typed(move_name(name), vocabulary)
    return c.NewMove(name, found["text"].strip(), named_owner or owner)


def _refuse_a_printed_move(text: str, vocabulary: Vocabulary) -> None:
    """Raises Refusal for a printed move with no `new move` before it, so that none of its lines runs."""
    found = _printed(text)
    if found is None or not (found["name"] or found["trigger"]):
        return
    if not found["name"]:
        raise Refusal(f"That looks like a printed move, and I see no name for it. {_HOW}")
    name = tidy(_DECORATION.sub("", found["name"]))
    if vocabulary.character(name):  # the MC's "Keeler: when you get there, roll+cool"
        return
    known = next((move for move in vocabulary.rulebook.moves.values() if move_name(name) == move.name), None)
    paste = c.NewMove(name, text[found.end() :].strip())
    if known and "\n" not in text:  # the player may be making the move, and quoting its text
        return
    if known:
        cause = f"That looks like the printed text of {known.name}, so none of it has run. To make the move, name it."
        raise Refusal(cause, c.Act(known.name), paste, example=True)
    raise Refusal(f"That looks like a printed move, so none of it has run. Shall I add it as “{name}”?", paste)


def _printed(text: str) -> re.Match[str] | None:
    """Match the start of a printed move: its name, if it has one, and then its trigger or its roll."""
    found = _PRINTED.match(text, 0, 1000)
    if found is None or _is_a_commands_label(found["name"] or ""):
        return None
    return found if _ROLL_AND_RESULTS.search(text, 0, 2000) or (found["name"] and found["trigger"]) else None


def _is_a_commands_label(name: str) -> bool:
    """Whether the words before the colon start a command, and so are not a move's name."""
    return name.lower().partition(" ")[0] in (*COMMAND_WORDS, *_TAKE_FREE_TEXT)


def _check_it_can_be_typed(name: str, vocabulary: Vocabulary) -> None:
    """Refuse a name for a move if typing it would be read as a character, a command or another move."""
    if vocabulary.character(name):
        raise Refusal(f"“{name}” names a character, so give the move another name.")
    if name in vocabulary.rulebook.moves:
        return
    # A command that takes part of the name as free text is no rival: "Help Out" is not help about "out".
    rivals = [fit for fit in building.sure_readings(tables.words_of(name, vocabulary)) if not fit.match.free]
    hides_a_command = any(isinstance(each, c.Confirm | c.Show) for fit in rivals for each in fit.commands)
    if hides_a_command or name in (*COMMAND_WORDS, *_TAKE_FREE_TEXT, "choose"):
        raise Refusal(f"“{name}” would be read as the command “{name}”, so give the move another name.")
    first, _, rest = name.partition(" ")
    for move in vocabulary.rulebook.moves.values():
        verb, _, tail = move.name.partition(" ")
        if tail == rest and first in inflection.forms(verb):
            raise Refusal(f"“{name}” would be read as the move {move.name}, so give it that name or another.")
