"""What the referee says about messages themselves: refusals, edits, and trouble with the forum."""

from collections.abc import Sequence

from forum_bridge.markup import Bold, Copy, Document, Line, Link, Mention
from forum_bridge.rules.model.names import listed


def _quoted(text: str, most: int = 200) -> str:
    return f"“{text if len(text) <= most else text[:most] + '…'}”"


def refusal(typed: str | None, cause: str, lead: str, line: str | None) -> Document:
    heading: Line = [Bold("Not run"), f": {_quoted(typed, 80)}" if typed else ""]
    return [heading, [cause]] if line is None else [heading, [cause], [f"{lead} ", Copy(line)]]


def last_notice(most: int) -> Document:
    return [[f"That is over {most} refusals in an hour, so I will explain no more for now. Good commands still run."]]


def nothing_understood() -> Document:
    return [["I found no command in that. I am only the referee, and no person reads this"], ["Try ", Copy("help")]]


def lines_skipped(lines: Sequence[str]) -> Document:
    more = f" and {len(lines) - 1} more" if len(lines) > 1 else ""
    return [[f"I skipped {_quoted(lines[0], 40)}{more}, as no command."]]


def posted(url: str) -> Document:
    return [["Done, and posted in ", Link("the thread", url)]]


def noted() -> Document:
    return [["Noted"]]


def answered_elsewhere(game: str) -> Document:
    return [[f"I have answered in the conversation that I started with you, titled “{game}”, where secrets are safe"]]


def trapped(texts: Sequence[str], editable: bool) -> Document:
    remedy = "Close the quote, and it will run." if editable else "Send it again, outside the quote."
    return [
        [Bold("Not run"), f": {_quoted(texts[0], 80)}"],
        [f"A quote is never closed, so this tag counts as quoted. {remedy}"],
    ]


def tags_changed(author: str, before: Sequence[str], deleted: bool) -> Document:
    what = f"A post by {author} is gone" if deleted else f"{author} edited a post"
    return [
        [Bold(what)],
        [f"It said {listed(map(_quoted, before))}. That has run, and stands unless you undo or reject it."],
    ]


def edit_changes_nothing() -> Document:
    return [
        [Bold("Not run again")],
        ["That tag had already run, so changing it changes nothing. The MC has been told, and can undo it."],
    ]


def undeliverable(account_id: str, name: str) -> Document:
    return [
        [
            Mention(account_id, name),
            ", the forum won't deliver my private message to you. Please let me write to you, then tell the MC",
        ]
    ]


def parked(reference: str, where: str, cause: str) -> Document:
    return [
        [Bold("A reply could not be sent")],
        [f"The forum refused reply {reference}, for {where}: {cause.rstrip('.')}. What it reports still stands."],
        ["It is kept. The admin can send it again with “forum-bridge outbox retry”."],
    ]


def held(reference: str) -> Document:
    return [
        [Bold("A reply waits for a moderator")],
        [f"The forum holds reply {reference} for approval, so the thread can't see it. What it reports still stands."],
        ["Ask a moderator to approve my posts, and the admin to exempt my account. I say this once for a thread."],
    ]


def parked_count(count: int) -> Document:
    return [[f"{count} of this game's replies could not be sent. The admin can list them with “forum-bridge outbox”."]]


def crashed(whose: str) -> Document:
    return [
        [Bold("Set aside")],
        [f"A fault of mine stopped {whose}. None of it has run. The admin's log has the details."],
    ]
