"""Lays an archive out as a book of chapters and sections. HTML, EPUB and Markdown all use this layout and wording."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from forum_bridge.archive import move_tags
from forum_bridge.archive.clean import xml_safe
from forum_bridge.archive.model import Archive, Character, Outcome, Post, Session

UNDATED_CHAPTER = 50  # how many posts a chapter has, if the posts have no dates
POST_GONE = "The post that led to this is gone from the thread."
FROM_OUTSIDE = "By private message, or from another thread."
TAG_CHANGED = "A tag in this post was edited or removed after it ran. Its result stands as first played."
LINE_REFUSED = "The referee refused a command in this post."
_LABELS = {"refused": "refused", "edited": "edited after it ran", "not run": "not run"}


@dataclass(slots=True)
class Section:
    """A post and its results. Results that have no post get a section of their own, with a note that says why."""

    post: Post | None
    number: int = 0  # the post's number in the book, counting from 1
    outcomes: list[Outcome] = field(default_factory=list)
    late: set[int] = field(default_factory=set)  # the indexes of outcomes that came after later posts were made
    note: str = ""
    at: datetime | None = None  # the time of a section that has no post
    # The numbers of earlier posts whose late outcomes happened at this point. The book links back to each of them.
    results_under: list[int] = field(default_factory=list)

    @property
    def time(self) -> datetime | None:
        return (self.post.posted_at or self.post.local_time) if self.post else self.at

    @property
    def html(self) -> str:
        if not self.post:
            return ""
        labels = {tag.place: _LABELS[tag.cause] for tag in self.post.unplayed_tags}
        return move_tags.labelled(self.post.html, labels) if labels else self.post.html

    @property
    def is_story(self) -> bool:
        """Whether the "Story only" view shows this section."""
        post = self.post
        return post is not None and not (post.by_referee or post.only_commands or move_tags.only_tags(post.html))


class Chapter(NamedTuple):
    title: str
    sections: list[Section]

    @property
    def is_story(self) -> bool:
        return any(section.is_story for section in self.sections)


def sections(archive: Archive) -> list[Section]:
    """The posts in order, with their outcomes. A game's record replaces the referee's posts, which say the same."""
    shown = [post for post in archive.posts if not (archive.game and post.by_referee)]
    posts = [Section(post, number, note=_note(post)) for number, post in enumerate(shown, 1)]
    by_id = {post.id: section for post, section in zip(shown, posts, strict=True)}
    timed = sorted((post.posted_at, number) for number, post in enumerate(shown, 1) if post.posted_at)
    after: defaultdict[int, list[Section]] = defaultdict(list)  # sections with no post, by the post that they follow
    for outcome in archive.game.outcomes if archive.game else ():
        section, cause = by_id.get(outcome.post_id or ""), by_id.get(outcome.later_post_id or "")
        latest = _post_before(outcome.at, timed) if timed else len(posts)
        if section is None and outcome.post_id is not None:
            section = by_id[outcome.post_id] = Section(None, note=POST_GONE, at=outcome.at)
            after[latest].append(section)
        elif section is None:
            section = _outside(after[latest], outcome.at)
        elif _is_late(outcome, section, cause, story_went_on=latest > section.number or bool(after[section.number])):
            section.late.add(len(section.outcomes))
            if cause is None and latest and posts[latest - 1].time == outcome.at:
                cause = posts[latest - 1]  # the record does not name a post that only says "yes", but has its time
            happened_at = cause if cause and cause.post else _outside(after[latest], outcome.at, empty=True)
            if section.number not in happened_at.results_under:
                happened_at.results_under.append(section.number)
        section.outcomes.append(outcome)
    return after[0] + [each for section in posts for each in (section, *after.get(section.number, ()))]


def _post_before(at: datetime, timed: list[tuple[datetime, int]]) -> int:
    """The number of the last post made by this time, or 0. `timed` has the posts' times and numbers, sorted."""
    count = bisect_right(timed, at, key=lambda pair: pair[0])
    return timed[count - 1][1] if count else 0


def _is_late(outcome: Outcome, section: Section, cause: Section | None, story_went_on: bool) -> bool:
    """Whether other posts came between a move and this outcome. `cause` is the later post that led to it, if any."""
    if section.post is None:
        return False
    if cause and cause.post:
        return cause.number > section.number
    return story_went_on and outcome.at > (section.post.posted_at or outcome.at)


def _outside(between: list[Section], at: datetime, empty: bool = False) -> Section:
    """Finds or adds the section for results of private messages. `between` has the sections that follow one post.

    With `empty`, the section must have no outcomes yet. That is for a link back to an earlier post, which is printed
    above a section's outcomes, and would otherwise seem to come before them.
    """
    if not between or between[-1].note != FROM_OUTSIDE or (empty and between[-1].outcomes):
        between.append(Section(None, note=FROM_OUTSIDE, at=at))
    return between[-1]


def _note(post: Post) -> str:
    notes = {TAG_CHANGED: post.tag_changed, LINE_REFUSED: post.line_refused}
    return " ".join(note for note, applies in notes.items() if applies)


def chapters(archive: Archive) -> list[Chapter]:
    """Divides the book by the first of these that it has: threadmarks, sessions, months, or a fixed count of posts."""
    every = sections(archive)
    sessions = archive.game.sessions if archive.game else []
    titles = _threadmarks(every) or _sessions(every, sessions) or _months(every) or _fixed_counts(every)
    starts = sorted({0, *titles}) if every else []
    return [Chapter(titles.get(start, "Opening"), every[start:end]) for start, end in pairwise([*starts, len(every)])]


# Each of the next four functions maps the index of a chapter's first section to the chapter's title.


def _threadmarks(every: Sequence[Section]) -> dict[int, str]:
    marks = (xml_safe(section.post.threadmark or "").strip() if section.post else "" for section in every)
    return {index: mark for index, mark in enumerate(marks) if mark}


def _sessions(every: Sequence[Section], sessions: Sequence[Session]) -> dict[int, str]:
    """A chapter starts at the post that began the session. With no such post, it starts at the session's time."""
    places = {section.post.id: index for index, section in enumerate(every) if section.post}
    titles = {}
    for session in sessions:
        since = (
            index for index, each in enumerate(every) if each.time and each.time.tzinfo and each.time >= session.at
        )
        start = places[session.post_id] if session.post_id in places else next(since, None)
        if start is not None:
            titles[start] = f"Session {session.number}"
    return titles


def _months(every: Sequence[Section]) -> dict[int, str]:
    """A post with no date stays in the chapter of the one before it."""
    titles: dict[int, str] = {}
    for index, section in enumerate(every):
        if section.time and (month := f"{section.time:%B %Y}") != next(reversed(titles.values()), None):
            titles[index if titles else 0] = month
    return titles


def _fixed_counts(every: Sequence[Section]) -> dict[int, str]:
    spans = ((start, min(start + UNDATED_CHAPTER, len(every))) for start in range(0, len(every), UNDATED_CHAPTER))
    return {start: f"Posts {start + 1} to {end}" if end > start + 1 else f"Post {end}" for start, end in spans}


def moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC" if time.tzinfo else f"{time:%Y-%m-%d %H:%M}"


def harm(character: Character, up: bool) -> str:
    if up and character.harm_left is not None and character.harm_max is not None:
        return f"Harm {character.harm_max - character.harm_left} of {character.harm_max}"
    if character.harm_left is not None:
        return f"{character.harm_left}{'' if character.harm_max is None else f' of {character.harm_max}'} Harm left"
    return "" if character.harm_taken is None else f"{character.harm_taken} harm taken"
