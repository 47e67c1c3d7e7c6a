"""The MC's list of what has happened, and what an undo of a change took back."""

from forum_bridge.markup import Bold, Document, Line
from forum_bridge.replies.reader import Reader
from forum_bridge.rules.model import events as e


def taken_back(fact: e.TakenBack) -> Line:
    if fact.by_mc:
        return [f"Undone by the MC: “{fact.what}”, from {fact.author}."]
    return [f"{fact.author} takes back “{fact.what}”."]


def listed(fact: e.Listed, reader: Reader) -> Document:
    lines: Document = [[Bold(reader.view.name), " · history, latest first"]]
    for each in fact.listings:
        marks = [word for word, applies in (("secret", each.secret), ("undone", each.undone)) if applies]
        lines.append([Bold(each.handle), f" {each.who} · {each.what}" + (f" ({', '.join(marks)})" if marks else "")])
    if not fact.listings:
        return [*lines, ["Nothing has happened lately."]]
    return [*lines, ["To take one back, send “undo” and its number, with the c if it has one."]]
