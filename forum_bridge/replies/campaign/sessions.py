"""A session's start, and the question at its end."""

from collections.abc import Sequence
from dataclasses import replace

from forum_bridge.markup import Bold, Copy, Document
from forum_bridge.replies.reader import Reader
from forum_bridge.rules.characters import cast
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.commands import KnowsBetter
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.model.state import XP
from forum_bridge.rules.view import View
from forum_bridge.rules.waiting import Waiting

_MONEY = "barter"


def opened(fact: e.SessionOpened, reader: Reader) -> Document:
    game = reader.rulebook.game
    lines: Document = [[Bold(f"Session {fact.number}"), " begins."]]
    # Paying for lifestyle is an Apocalypse World rule. A game with no Hx gets it only if someone has barter.
    pays = reader.rulebook.rolls_hx or any(_MONEY in each.counters for each in fact.characters)
    counters = (XP, _MONEY) if pays else (XP,)
    for each in fact.characters:
        notes = [f"highlights {listed(each.highlights)}" if each.highlights else "no highlights"]
        notes = notes if game.experience == "highlights" else []
        notes += [f"{game.called(counter)} {each.counters.get(counter, 0)}" for counter in counters]
        if reader.prompts and each.counters.get(XP, 0) >= game.improve_at:
            notes.append("improvement due")
        lines.append([Bold(each.name), "".join(f" · {note}" for note in notes)])
    if pays and reader.prompts and fact.characters:
        lines.append(["Pay for your lifestyle with a line like ", Copy(f"spend 1 {_MONEY}")])
    return lines


def asked(waits: Sequence[Waiting], reader: Reader) -> Document:
    lines: Document = [
        [
            "Which PC knows yours better now? Pick them, and their Hx with yours goes up 1. "
            "If they know yours less well, put -1 after the name."
        ]
    ]
    for wait in waits:
        who = reader.mentions(wait.accounts, "You")
        lines.append([*who, f", for {wait.question.character}: for example ", *reader.either(wait.lines)])
    return lines


def every_answer(wait: Waiting, view: View) -> list[KnowsBetter]:
    """Every possible answer to the end-of-session question. A web page lists them all; a reply gives an example."""
    nobody = wait.lines[-1]
    assert isinstance(nobody, KnowsBetter)
    others = cast.other_pcs(view, wait.question.character or "")
    return [*(replace(nobody, other=name, amount=amount) for amount in (1, -1) for name in others), nobody]
