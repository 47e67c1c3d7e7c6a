"""The plain text of a turn alert."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from forum_bridge.markup.text import JOINER, one_line
from forum_bridge.replies.play.questions import need
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.view import View

MOST_LINES = 10
# Chats ping on "@everyone" and "<!channel>", and make a link of "[words](address)".
_CHAT_MARKUP = re.compile(r"[@<\]]")


@dataclass(frozen=True, slots=True)
class Wait:
    key: str  # a new alert is sent when a key appears that the last alert did not have
    accounts: tuple[str, ...]
    sentence: str


def public_waits(table: View) -> Iterator[Wait]:
    """What the game waits for. `table` is the public view, so an alert never shows who has sent sealed picks."""

    def wait(key: str, accounts: tuple[str, ...], what: str, entry: int) -> Wait:
        return Wait(key, accounts, f"Waiting for {table.who(accounts)} {what}, in #{entry}.")

    for number, sides in table.conflicts.items():
        sheets = [sheet for sheet in table.sheets.values() if sheet.name in sides]
        who = listed(f"{sheet.name} ({table.accounts[sheet.account]})" for sheet in sheets)
        accounts = tuple(sheet.account for sheet in sheets)
        yield Wait(f"conflict {number} {len(sides)}", accounts, f"Waiting for {who} to settle #{number} in private.")
    for asked in table.questions.values():
        if asked.kind != "say":  # play does not wait for a "say where" answer
            yield wait(f"question {asked.id} {asked.reminded}", table.addressees(asked), need(asked), asked.entry)
    for offer in table.offers.values():
        if offer.kind == "answer":
            what = f"to answer for {offer.character}" if offer.character else "to answer"
            yield wait(f"offer {offer.entry}", table.addressees(offer), what, offer.entry)
    for put in table.put_to_mc:
        yield wait(f"put {put.entry} {put.text}", table.mcs, f"to answer {put.character}'s question", put.entry)


def ready(key: str, judges: tuple[str, ...], entry: int) -> Wait:
    return Wait(key, judges, f"The conflict #{entry} is ready for the MC's ruling.")


def body(waits: Sequence[Wait], link: str) -> str:
    lines = [defused(wait.sentence) for wait in waits[:MOST_LINES]]
    if len(waits) > MOST_LINES:
        lines.append(f"And {len(waits) - MOST_LINES} more.")
    return "\n".join([*lines, link]).rstrip()


def defused(text: str) -> str:
    """The text on one line, with an invisible character after any mark that a chat would treat as markup."""
    return _CHAT_MARKUP.sub(rf"\g<0>{JOINER}", one_line(text))
