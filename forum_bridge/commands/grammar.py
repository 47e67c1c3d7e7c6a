"""The whole grammar: every table of rows, and the filler that may stand around any command."""

from functools import cache

from forum_bridge.commands import members, people, slots, undoing
from forum_bridge.commands.rows import Table, Words
from forum_bridge.grammar import Grammar

TABLES: tuple[Table, ...] = (
    members.TABLE,
    undoing.TABLE,
)
ROWS = [row for table in TABLES for row in table.rows]

# All the words that mean nothing. These may stand anywhere, and those of "opening" and "closing" only there.
FILLER = slots.ARTICLES | {"please", "pls", "plz", *"🎲🙂😊😀😉👍🙏🤞"}
_PHRASES = {
    "opening": "[hi|hello|hey] [ok|okay|alright|right|so|well] [ooc|move :|action :] [now|first]",
    "subject": "as {name:as} [i]|i|we|she|he|{own:subject}",
    "intent": "[be|will] [just|now] [going to|gonna|(want|would like|like|need|have|decide) to|let 's|let me|time to]"
    " [(try|attempt) to]",
    "closing": "[as {name:as}] [here|now] [thanks|thank you|thx|ty|cheers]",
    "command": "<opening> [<subject>] <intent> <row> <closing>",
    "then": "(;|/|+|and|then|also|and [then|also|after that]) =then",
}


@cache
def grammar(template: str) -> Grammar[Words]:
    """Each row raises its number in `ROWS` as a flag."""
    rows = "|".join(f"={number} ({row.template})" for number, row in enumerate(ROWS))
    phrases, readers = {**_PHRASES, **people.PHRASES, "row": rows}, {**slots.SLOTS, **people.SLOTS}
    for table in TABLES:
        assert not (table.phrases.keys() & phrases or table.slots.keys() & readers), f"{table.topic} reuses a name"
        phrases |= table.phrases
        readers |= table.slots
    return Grammar(template, phrases, readers, FILLER)
