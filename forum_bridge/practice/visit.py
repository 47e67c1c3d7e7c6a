"""What a page shows to the member that the visitor is playing. The game reaches it only through `view`."""

from dataclasses import dataclass
from datetime import UTC, datetime

from flask import get_template_attribute, url_for
from markupsafe import Markup

from forum_bridge.bridge.referee.routing import vocabulary
from forum_bridge.forums import Account, Place, Post
from forum_bridge.practice import prose, suggestions
from forum_bridge.practice.board import Board
from forum_bridge.practice.suggestions import Box
from forum_bridge.replies.questions import need
from forum_bridge.rules.view import view


@dataclass(frozen=True, slots=True)
class Seat:
    """One of the people that a visitor can be, with what that person alone would know."""

    name: str
    role: str
    unread: int
    awaited: bool
    url: str


class Visit:
    def __init__(self, board: Board, member: Account, place: Place | None) -> None:
        """With no place, the member is at an empty list of messages."""
        self.board, self.member, self.place = board, member, place
        self.box: Box = place.kind if place else "conversation"
        self.thread = board.forum.thread(board.thread.id)
        self._game = game = board.game()
        self._words = vocabulary(game, board.service.deps.rulebooks.of(game), member.id)
        self.seen = view(game, member.id)
        self.table_url = f"/table/{game.page}" if game.page else None
        self.starters = suggestions.starters(self.seen, member.id)
        self.conversations = board.conversations(member)
        self.unread = sum(len(each.unread) for each in self.conversations)

    def seats(self) -> list[Seat]:
        """Switching to someone goes to their unread messages, or else to where they are waited on."""
        seats = []
        for name, account in self.board.members.items():
            unread = sum(len(each.unread) for each in self.board.conversations(account))
            boxes = [box for _, _, box in self._waits(account) if box]
            box = "conversation" if unread else boxes[0] if boxes else self.box
            url = self.url(box, _anchor="latest", **{"as": name})
            seats.append(Seat(name, self.role(account), unread, bool(boxes), url))
        return seats

    def waits(self) -> list[tuple[int, str, Box | None]]:
        return self._waits(self.member)

    def _waits(self, viewer: Account) -> list[tuple[int, str, Box | None]]:
        """Each entry's number, who must do what and, if that is the viewer, in which box."""
        seen = view(self._game, viewer.id)
        waits: list[tuple[int, str, Box | None]] = []
        for wait in seen.waiting:
            question = wait.question
            if any(person.id == viewer.id for person in wait.people):
                private = question.sealed or question.kind in ("enemy", "approval")
                waits.append((question.entry, f"You, {need(question)}", "conversation" if private else "thread"))
            else:
                people = " or ".join(person.name for person in wait.people)
                waits.append((question.entry, f"{people}, {need(question)}", None))
        told = {number for number, _, _ in waits}
        return waits + [(number, "A sealed conflict", None) for number in seen.conflicts if number not in told]

    def role(self, account: Account) -> str:
        if any(mc.id == account.id for mc in self.seen.mcs):
            return "MC"
        return next((sheet.name for sheet in self.seen.sheets if sheet.account == account.id and sheet.in_play), "")

    def url(self, box: Box, **values: str) -> str:
        if box == "thread":
            return url_for(".thread", thread_id=self.thread.id, **values)  # type: ignore[arg-type]
        return url_for(".messages", **values)  # type: ignore[arg-type]

    def by_referee(self, post: Post) -> bool:
        return post.author == self.board.forum.me()

    def body(self, post: Post) -> Markup:
        home, name = self.board.forum.url, self.member.name
        if self.by_referee(post):
            return prose.ruling(post.text, home, name, self._offer)
        return prose.story(post.text, home, name)

    def _offer(self, line: str) -> Markup:
        box = suggestions.box_for(line, self.box, self.seen, self._words)
        return Markup(get_template_attribute("practice/parts.html", "offer")(self, line, box))

    def when(self, post: Post) -> tuple[str, str]:
        """For machines, and for people."""
        minutes = int(self.board.service.deps.clock() - post.posted_at) // 60
        said = "just now" if minutes < 1 else f"{minutes} min ago" if minutes < 60 else f"{minutes // 60} h ago"
        return datetime.fromtimestamp(post.posted_at, UTC).isoformat(timespec="seconds"), said
