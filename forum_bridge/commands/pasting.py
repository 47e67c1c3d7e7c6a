"""Reading `new move`. Its text is the table's, so it is never looked at for commands."""

import re

from forum_bridge.commands import phrases
from forum_bridge.commands.language.tokens import tidy
from forum_bridge.commands.language.vocabulary import Vocabulary
from forum_bridge.commands.mc.own_rules import name_and_owner
from forum_bridge.commands.verbs import PICK
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import LONGEST_NAME, Refusal
from forum_bridge.rules.rulebook.book import COMMAND_WORDS
from forum_bridge.rules.rulebook.schema import move_name

_START = re.compile(
    r"(?i)(?:in (?P<game>[^\n]{1,62}?)[:,]\s*)?"
    r"(?P<command>(?:as (?P<who>[^,:\n]{1,60}?)[,:]?\s+)?(?:(?:please|i|i'll|let's|here's|here is) )?"
    r"(?:(?:(?:add|create|define|paste|replace|update)(?: an?| the| this| my)?(?: new)?|(?:make |write )?(?:an? )?new)"
    r"(?: custom| own| playbook| basic)?|custom)\s+move\b(?!'))"
)
_SETS_UP = re.compile(
    r"(?i)(?:in [^\n]{1,62}?[:,]\s*)?(?:(?:drop|remove|delete) move\b"
    r"|set (?:stats|moves|xp|improve|harm|approval|remind|start|comeback|default|replies|page|hx)\b)"
)
_NO_PROSE = re.compile(
    r"(?i)(?:npcs?|note|clocks?|tick|sheet|status|queue|approve|adjust|reject|undo|redo|join as|(?:start|end) session"
    r"|end battle)\b(?!')"
)
_DECORATION = re.compile(r"^[^\w\"“]++|\*++|(?<!\w)_++|_++(?!\w)")  # a playbook's box, a wiki's heading or bold type
_OWNER_FIRST = re.compile(r"(?i)for ([^:\n]{1,60})[:\n]\s*")
_NAME = re.compile(
    r"(?s)(?P<name>[\"“][^\"”\n]{1,80}[\"”](?: for [^:\n.]{1,60}?)?|[^\n]+?)"
    r"(?:\s*[:\n]|(?<!\b[DMS][rst])(?<!\bMrs)\.\s|\s[-–—]+\s"
    r"|,? (?=When(?:ever)? |when(?:ever)? you |[Rr]oll ?\+)|$)\s*(?P<text>.*)"
)
_NAMELESS = re.compile(r"(?i)when(?:ever)? you[^:\n]*(?:,|roll)|roll ?\+")
_HOW = "Write “new move NAME: ” and then its text."


def starts_a_paste(text: str) -> bool:
    return _START.match(text) is not None


def ends_a_paste(text: str) -> bool:
    """With no tag round it, a paste runs on until a line that could hardly be part of a move."""
    return starts_a_paste(text) or _SETS_UP.match(text) is not None


def check_it_swallows_nothing(text: str, tag: str, vocabulary: Vocabulary) -> None:
    """With no closing tag, a command after the move would become its text: not run, and shown to the whole table."""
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
    """ "harm Keeler 2" is one, and "harm as established" is not."""
    verb, *rest = re.split(r"[\s:,]+", line, maxsplit=4)
    names = (" ".join(rest[:length]) for length in (1, 2, 3))
    aimed = verb.lower() in (*COMMAND_WORDS, "call") and any(map(vocabulary.character, names))
    return aimed or _NO_PROSE.match(line) is not None


def split_game(text: str) -> tuple[str | None, str] | None:
    """As `reading.split_game`, but the text keeps its lines. None if it is no paste."""
    found = _START.match(text)
    return (found["game"], text[found.start("command") :]) if found else None


def read(text: str, vocabulary: Vocabulary) -> c.NewMove | None:
    if not (start := _START.match(text)) or start["game"]:
        return None
    rest = re.sub(r"(?i)^[\s:,=–—-]*(?:(?:called|named) )?", "", text[start.end() :])
    owner = start["who"]
    if (first := _OWNER_FIRST.match(rest)) and vocabulary.character(first[1]) in vocabulary.pcs:
        owner, rest = first[1], rest[first.end() :]
    found = _NAME.match(rest)
    if not found or len(found["name"]) > 2 * LONGEST_NAME or _NAMELESS.match(rest):
        raise Refusal(f"I see no name for that move. {_HOW}")
    name, named_owner = name_and_owner(tidy(_DECORATION.sub("", found["name"])), vocabulary)
    if not found["text"].strip():
        raise Refusal(f"I see no text for “{name[:LONGEST_NAME]}”. {_HOW}")
    _check_it_can_be_typed(move_name(name), vocabulary)
    return c.NewMove(name, found["text"].strip(), named_owner or owner)


def _check_it_can_be_typed(name: str, vocabulary: Vocabulary) -> None:
    if vocabulary.character(name):
        raise Refusal(f"“{name}” names a character, so give the move another name.")
    if name in vocabulary.rulebook.moves:
        return
    for form in phrases.alike(name, vocabulary.rulebook):
        # A move may take a word like "recover" from its command, which still has "heal".
        if form.move is None and (form.verb is PICK or form.text == form.verb.forms.partition(",")[0]):
            raise Refusal(f"“{name}” would be read as the command “{form.text}”, so give the move another name.")
        if form.move and form.text != name:
            raise Refusal(f"“{name}” would be read as the move {form.move.name}, so give it that name or another.")
