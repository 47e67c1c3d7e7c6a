"""What people are told after an old backup was restored."""

from collections.abc import Sequence
from dataclasses import dataclass

from forum_bridge.markup import Bold, Document, Line, Link

MOST_LISTED = 100


@dataclass(frozen=True, slots=True)
class Missed:
    author: str
    url: str
    commands: Sequence[str]  # none for a private message, which is never quoted


def _line(post: Missed) -> Line:
    if not post.commands:
        return [f"{post.author} sent a private message. Whatever it asked for must be sent again."]
    return [f"{post.author} ", Link("posted", post.url), ": " + ", ".join(f"“{text[:200]}”" for text in post.commands)]


def to_enter_again(posts: Sequence[Missed], next_entry: int) -> Document:
    lines: Document = [[Bold("I was restored from an old backup")]]
    if posts:
        lines.append(
            ["My record lacks these, oldest first. I have probably answered them, so I will not run them again:"]
        )
        lines += map(_line, posts[:MOST_LISTED])
        lines += [[f"And {len(posts) - MOST_LISTED} more after those."]] if len(posts) > MOST_LISTED else []
    return [
        *lines,
        ["Compare “status” with my replies in the thread, and enter what is missing with “sheet”, “harm” and “give”."],
        [f"“queue” shows what I think is still open. The dice have new seeds, and the next entry is #{next_entry}."],
    ]


def game_lost() -> Document:
    return [
        [Bold("I was restored from an old backup")],
        ["It is older than a game that you started. Start that game again, and have the players join again."],
    ]
