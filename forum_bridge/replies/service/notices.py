"""Notices about posts and replies themselves: refusals, edited posts, and failures of the forum."""

from collections.abc import Sequence

from forum_bridge.bbcode import DeadTag
from forum_bridge.markup import Bold, Copy, Document, Inline, Line, Link, Mention
from forum_bridge.rules.model.names import listed


def quoted(text: str, most: int = 200) -> str:
    return f"“{text if len(text) <= most else text[:most] + '…'}”"


def as_lines(text: str) -> Document:
    return [[line] for line in text.splitlines()]


def refusal(typed: str | None, cause: str, lead: str = "", lines: Sequence[str] = ()) -> Document:
    heading: Line = [Bold("Not run"), f": {quoted(typed, 80)}" if typed else ""]
    to_copy: Document = [["Or " if index else f"{lead} ", Copy(line)] for index, line in enumerate(lines)]
    return [heading, *as_lines(cause), *to_copy]


def last_notice(most: int) -> Document:
    later = "so I will list this one and any more in one message, within an hour"
    return [[f"That is over {most} refusals in an hour, {later}. Good commands still run."]]


def in_brief(refusal: Document) -> str:
    """What was not run and why, as plain text."""
    lines = ("".join(_words(part) for part in line) for line in refusal[:2])
    return " · ".join(lines)[:300]


def _words(part: Inline) -> str:
    match part:
        case Bold(text) | Link(text) | Copy(text):
            return text
        case _:
            return part if isinstance(part, str) else ""


def gathered(briefs: Sequence[str], count: int) -> Document:
    """One message that lists the refusals which went over the hourly limit. `count` includes any not listed."""
    more: Document = [[f"And {count - len(briefs)} more after those."]] if count > len(briefs) else []
    lines: Document = [[brief] for brief in briefs]
    return [[Bold("Refusals that I held back")], *lines, *more]


def nothing_understood() -> Document:
    return [["I found no command in that. I am only the referee, and no person reads this"], ["Try ", Copy("help")]]


def lines_skipped(lines: Sequence[str]) -> Document:
    more = f" and {len(lines) - 1} more" if len(lines) > 1 else ""
    return [[f"I skipped {quoted(lines[0], 40)}{more}, as no command."]]


def posted(url: str) -> Document:
    return [["Done, and posted in ", Link("the thread", url)]]


def noted() -> Document:
    return [["Noted"]]


def answered_elsewhere(game: str) -> Document:
    return [[f"I have answered in the conversation that I started with you, titled “{game}”, where secrets are safe"]]


def why_dead(tag: DeadTag, name: str) -> str:
    """Why a tag did not run. `name` is what the move tag is called on this forum, usually "move"."""
    match tag.cause:
        case "unclosed":
            what = {"s": "struck out", "quote": "quoted"}.get(tag.culprit, "plain text")
            return f"A [{tag.culprit}] before it is never closed, so it counts as {what}."
        case "inside":
            return f"It is between [{tag.culprit}] and [/{tag.culprit}], so it counts as part of an address."
        case "indented":
            return "Its paragraph is indented, so the forum shows it as code."
        case "under a quote":
            return "No blank line parts it from the quote above, so it counts as quoted."
        case "misspelt":
            return f"That looks like a command, but it is not between [{name}] and [/{name}]."
        case "never opened":
            return f"It ends with [/{name}], but no [{name}] shows where it starts."
        case "unreadable":
            return "Its brackets are broken, or it is in another tag's brackets or under too many tags."


def dead_tag(tag: DeadTag, name: str, editable: bool, line: str | None) -> Document:
    cause = why_dead(tag, name)
    if line is None:
        return refusal(tag.text, f"{cause} {'Mend the post' if editable else 'Send it again'}.")
    return refusal(
        tag.text, cause, "Mend the post, or post again with" if editable else "Send it again, alone:", [line]
    )


def post_changed(author: str, deleted: bool) -> Document:
    return [[Bold(f"A post by {author} is gone" if deleted else f"{author} edited a post")]]


def _ran(entry: int, typed: str) -> str:
    return f"#{entry}, {quoted(typed)}," if entry else quoted(typed)


def tag_changed(entry: int, before: str, now: str | None, redo: str | None, undo: str | None) -> Document:
    what = f"In its place is {quoted(now)}, which has not run." if now else "It is gone from the post."
    lines: Document = [[f"{_ran(entry, before)} has run, and stands. {what}"]]
    if redo:
        lines.append(["To work it that way with the same dice, send ", Copy(redo)])
    if undo:
        return [*lines, ["To take it back, send ", Copy(undo)]]
    return lines if redo else [*lines, ["To see how things stand, send ", Copy("status")]]


def tag_put_back(entry: int, typed: str) -> Document:
    return [[f"{_ran(entry, typed)} is back in the post, as it ran."]]


def edit_changes_nothing(texts: Sequence[str]) -> Document:
    return [
        [Bold("Not run"), f": {listed(quoted(text, 80) for text in texts)}"],
        ["That takes the place of a tag that has run, and an edit is never a second try."],
        ["The MC has been told, and can redo or undo what ran. For a further command, make a new post."],
    ]


def cut_short(most: int, refused: int) -> Document:
    fate = f"In all, {refused} of its commands did not run." if refused else "Every result is shown."
    return [
        [f"The rest is left out, as I send at most {most} replies to a post. {fate}"],
        ["Ask for one thing at a time, such as ", Copy("status")],
    ]


def undeliverable(account_id: str, name: str) -> Document:
    return [
        [
            Mention(account_id, name),
            ", the forum won't deliver my private message to you. Please let me write to you, then tell the MC",
        ]
    ]


def not_delivered(account_id: str, name: str) -> Document:
    cause = ", the forum keeps failing a private message of mine to you. If it has not come, ask the admin to resend it"
    return [[Mention(account_id, name), cause]]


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


def failing(reference: str, where: str, cause: str) -> Document:
    return [
        [Bold("A reply could not be sent")],
        [f"The forum keeps failing reply {reference}, for {where}: {cause.rstrip('.')}. What it reports still stands."],
        ["Unless it gets through soon, it is kept, and the admin can send it with “forum-bridge outbox retry”."],
    ]


def unreadable(place: str, cause: str) -> Document:
    return [
        [Bold(f"I can't read {place}")],
        [f"The forum keeps failing: {cause.rstrip('.')}. Commands written there do not run until it can be read."],
        ["I keep trying, and the rest of the game goes on. The admin can see this with “forum-bridge doctor”."],
    ]


def parked_count(count: int) -> Document:
    return [[f"{count} of this game's replies could not be sent. The admin can list them with “forum-bridge outbox”."]]


def crashed(whose: str) -> Document:
    return [
        [Bold("Set aside")],
        [f"A fault of mine stopped {whose}. None of it has run. The admin's log has the details."],
    ]
