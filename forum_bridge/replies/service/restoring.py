"""What people are told after an old backup was restored."""

from collections.abc import Sequence
from dataclasses import dataclass

from forum_bridge.markup import Bold, Document, Line, Link
from forum_bridge.rules.model.names import listed

MOST_LISTED = 100


@dataclass(frozen=True, slots=True)
class Missed:
    """A post or message that the backup has no record of."""

    author: str
    url: str
    commands: Sequence[str]  # empty for a private message, which is never quoted


def _line(post: Missed) -> Line:
    if not post.commands:
        return [f"{post.author} sent a private message. Whatever it asked for must be sent again."]
    return [f"{post.author} ", Link("posted", post.url), ": " + ", ".join(f"“{text[:200]}”" for text in post.commands)]


def to_enter_again(posts: Sequence[Missed], next_entry: int, hosted: bool) -> Document:
    lines: Document = [[Bold("I was restored from an old backup")]]
    if posts:
        lines.append(
            ["My record lacks these, oldest first. I have probably answered them, so I will not run them again:"]
        )
        lines += map(_line, posts[:MOST_LISTED])
        lines += [[f"And {len(posts) - MOST_LISTED} more after those."]] if len(posts) > MOST_LISTED else []
    shown = "the results that were pasted" if hosted else "my replies in the thread"
    return [
        *lines,
        [f"Compare “status” with {shown}, and enter what is missing with “sheet”, “harm” and “give”."],
        [f"“queue” shows what I think is still open. The dice have new seeds, and the next entry is #{next_entry}."],
    ]


def working_links(holders: Sequence[str], has_page: bool) -> Document:
    """Warn that links which were revoked after the backup was taken work again."""
    lines: Document = []
    if holders:
        which = (
            f"The private links that {listed(holders)} had when the backup was taken work again, and no later one does."
        )
        lines.append([f"{which} Under People, replace any that you had revoked or replaced since."])
    if has_page:
        lines.append(
            ["The public page is on, at its address of that time. “set page new” and “set page off” change that."]
        )
    return lines


def game_lost() -> Document:
    return [
        [Bold("I was restored from an old backup")],
        ["It is older than a game that you started. Start that game again, and have the players join again."],
    ]
