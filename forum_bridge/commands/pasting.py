"""Reading `new move`. Its text is the table's, so it is never looked at for commands."""

import re

from forum_bridge.commands import phrases
from forum_bridge.commands.language.tokens import tidy
from forum_bridge.commands.language.vocabulary import Vocabulary
from forum_bridge.commands.mc.own_rules import name_and_owner
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import LONGEST_NAME, Refusal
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
_OWNER_FIRST = re.compile(r"(?i)for ([^:\n]{1,60})[:\n]\s*")
_NAME = re.compile(
    r"(?s)(?P<name>[\"“][^\"”\n]{1,80}[\"”](?: for [^:\n.]{1,60}?)?|[^\n]+?)"
    r"(?:\s*[:\n]|\.\s|\s[-–—]+\s|,? (?=When(?:ever)? |when(?:ever)? you |[Rr]oll ?\+)|$)\s*(?P<text>.*)"
)
_NAMELESS = re.compile(r"(?i)when(?:ever)? you[^:\n]*(?:,|roll)|roll ?\+")
_HOW = "Write “new move NAME: ” and then its text."


def starts_a_paste(text: str) -> bool:
    return _START.match(text) is not None


def ends_a_paste(text: str) -> bool:
    """With no tag round it, a paste runs on until a line that could hardly be part of a move."""
    return starts_a_paste(text) or _SETS_UP.match(text) is not None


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
    name, named_owner = name_and_owner(tidy(found["name"]), vocabulary)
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
        if form.move is None:
            raise Refusal(f"“{name}” would be read as the command “{form.text}”, so give the move another name.")
        if form.text != name:
            raise Refusal(f"“{name}” would be read as the move {form.move.name}, so give it that name or another.")
