"""The row for dropping a pasted move. `new move` has none: `pasting.py` reads it before any row is tried."""

import re

from forum_bridge.commands.rows import Found, Row, Table
from forum_bridge.commands.slots import checked_name
from forum_bridge.commands.vocabulary import Vocabulary
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import DropMove, Show
from forum_bridge.rules.model.refusal import Refusal


def name_and_owner(text: str, vocabulary: Vocabulary) -> tuple[str, str | None]:
    """Split "Eye for Trouble for Keeler" into a move's name and its owner. In double quotes, "for" splits nothing."""
    text = text.strip(" .")
    if found := re.fullmatch(r'(?i)(.+?)[,\s]*\(?\b(?:for|from) @?([^"()]+|"[^"]+")\)?', text):
        name, typed = names.unquoted(found[1]), found[2].strip()
        if typed.lower() in ("everyone", "all", "everybody") or (typed.lower() == "me" and not vocabulary.by_mc):
            return name, None
        if (owner := vocabulary.character(typed)) in vocabulary.pcs:
            return name, owner
        if len(typed) > 3 and (guess := names.near(typed, vocabulary.pcs)):
            raise Refusal(
                f"I don't know “{typed}”. Did you mean {guess}? If it is part of the name, put that in double quotes."
            )
    return names.unquoted(text), None


def _drop(found: Found) -> DropMove:
    if not found.has("rest"):
        raise Refusal("Say which move to drop.", Show("moves"), example=True)
    name, owner = name_and_owner(found.get("rest"), found.vocabulary)
    return DropMove(checked_name(name), owner or found.who)


TABLE = Table(
    "own moves",
    rows=[Row("(drop|remove|delete|forget) move [called|named] [{rest}]", _drop)],
    examples={
        "new move Dig In: When you hold a doorway, you get +1armor.": "Adds a move as it is printed, or replaces one "
        "of that name. From a player, it is for their character. From the MC it is for everyone, unless “for Keeler” "
        "follows its name.",
        "drop move Dig In": "Removes a pasted move, and its standing effects.",
    },
)
