"""A thread's closing summary, and what is said to whoever archives it."""

from collections.abc import Mapping, Sequence

from forum_bridge.markup import Bold, Document, Link
from forum_bridge.replies.play import harm
from forum_bridge.replies.reader import Reader, joined
from forum_bridge.rules.model.events import RevealedSeed

_LABELS = {"html": "HTML", "epub": "EPUB", "md": "Markdown", "json": "JSON"}
NOT_LOCKED = "My account may not lock that thread, so it is still open. No move in it will run."


def summary(reader: Reader, seeds: Sequence[RevealedSeed]) -> Document:
    view, rules = reader.view, reader.rulebook.game
    lines: Document = [[Bold(view.name), f" · this {'thread' if reader.with_forum else 'game'} is archived"]]
    for sheet in view.sheets.values():
        fate = "" if sheet.status == "active" else f" · {sheet.status}"
        clock = [" · ", *harm.clock(sheet.harm_left, sheet.harm_max, rules)] if rules.harm else []
        lines.append([Bold(sheet.name), f" ({view.accounts[sheet.account]})", *clock, fate])
    for seed in seeds:
        lines += [
            [],
            [f"The dice seed, now retired: {seed.seed}"],
            [f"The digest of its rolls ({seed.rolls}): {seed.digest}"],
        ]
    return lines


def closed() -> Document:
    return [[Bold("This thread is archived")]]


def begun(url: str, hosted: bool) -> Document:
    return [["I am archiving ", Link("the game" if hosted else "the thread", url), ", and will send the links here"]]


def archived_by(who: str, game: str) -> Document:
    """Tells an MC that someone else archived `game`, a phrase like "a thread of Dust". `who` is empty for the admin."""
    what_now = "For a copy of your own, send me “archive” and its address. To play on there, send “unarchive” instead."
    return [[f"{who or 'The admin'} has archived {game}."], [what_now]]


def reopened_by(who: str, game: str) -> Document:
    return [[f"{who} has reopened {game}, and play goes on there."]]


def finished(title: str, links: Mapping[str, str], folder: str | None, warning: str) -> Document:
    lines: Document = [[Bold("Archived"), f": {title}"]]
    if links:
        lines.append(
            ["Download it as ", *joined([Link(_LABELS[kind], url) for kind, url in links.items()], last=" or ")]
        )
        lines.append(["Anyone who has these links can read it."])
    elif folder:
        lines.append([f"PUBLIC_URL is not set, so I have no links to give. Ask the admin for the archive {folder}"])
    else:
        lines.append(["No files are kept in a rehearsal."])
    return [*lines, [warning]] if warning else lines


def failed(cause: str) -> Document:
    return [[Bold("Not archived")], [f"{cause.rstrip('.')}. Send “archive” again to retry, or “unarchive” to play on."]]


def reopened(url: str, hosted: bool, unlocked: bool) -> Document:
    note = "" if unlocked else " I had not locked it, so I have left any lock as it is"
    return [[Link("The game" if hosted else "The thread", url), f" is no longer archived.{note}"]]
