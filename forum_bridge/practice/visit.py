"""What a page shows to the member whom the visitor is playing. It sees the game only through `view`."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from flask import get_template_attribute, url_for
from markupsafe import Markup

from forum_bridge.commands import Vocabulary
from forum_bridge.forums import Account, Post
from forum_bridge.markup import Document, stored
from forum_bridge.markup.html import Renderer
from forum_bridge.practice import prose, suggestions
from forum_bridge.practice.board import GAME_ID, Board
from forum_bridge.practice.suggestions import Box
from forum_bridge.replies.play.questions import need
from forum_bridge.replies.service.readings import not_run_yet
from forum_bridge.rules.view import view
from forum_bridge.rules.waiting import Waiting
from forum_bridge.store import unconfirmed
from webhook import confirming


@dataclass(frozen=True, slots=True)
class MemberLink:
    """A link in the "Play as" bar, which switches the visitor to that member."""

    name: str
    role: str
    unread: int
    cue: str  # "to act" or "sealed", shown in place of the role
    url: str


def _box(wait: Waiting) -> Box:
    return "conversation" if wait.question.sealed or wait.question.kind in ("enemy", "approval") else "thread"


class Visit:
    def __init__(self, board: Board, member: Account, box: Box) -> None:
        self.board, self.member, self.box = board, member, box
        self.thread = board.forum.thread(board.thread.id)
        game = board.game()
        self._words = Vocabulary(board.service.deps.rulebooks.of(game), game, member.id)
        self.rules = self._words.rulebook.game
        self.seen = view(game, member.id)
        self.starters = suggestions.starters(self.seen, member.id)
        self.unread = board.unread(member)

    def confirmation(self) -> tuple[Document, dict[str, str]] | None:
        """The referee's open question about what the member meant, and its buttons."""
        with self.board.service.deps.store.read() as tx:
            asked = next(iter(unconfirmed.of_account(tx, self.member.id, GAME_ID)), None)
        return (not_run_yet(asked.tag, asked.cause), confirming.buttons(asked)) if asked else None

    def link_to(self, account: Account) -> MemberLink:
        """The link leads to that member's unread messages or, if there are none, to where they must answer.

        During a sealed conflict, other members' unread counts are hidden, since they would show who has answered.
        """
        sealed = bool(self.seen.conflicts) and account != self.member
        unread = 0 if sealed else self.board.unread(account)
        boxes = [_box(wait) for wait in self.seen.waiting if account.id in wait.accounts]
        fighting = sealed and self._in_a_conflict(account)
        box = "conversation" if unread or sealed else boxes[0] if boxes else self.box
        return MemberLink(
            name=account.name,
            role=self.role(account),
            unread=unread,
            cue="to act" if boxes else "sealed" if fighting else "",
            url=self.url(box, _anchor="latest", **{"as": account.name}),
        )

    def _in_a_conflict(self, account: Account) -> bool:
        sides = [name for names in self.seen.conflicts.values() for name in names]
        return any(self.seen.sheets[name].account == account.id for name in sides)

    def waits(self) -> list[tuple[int, str, Box | None]]:
        """For each thing awaited: its entry's number, who must do what, and where to answer if it is this member."""
        seen = self.seen
        waits = [
            self._wait(each.question.entry, each.accounts, need(each.question), _box(each)) for each in seen.waiting
        ]
        for offer in seen.offers.values():
            if offer.kind == "answer":
                waits.append(self._wait(offer.entry, seen.addressees(offer), "to answer", "thread"))
        waits += [self._wait(each.entry, seen.mcs, f"to answer {each.character}", "thread") for each in seen.put_to_mc]
        listed = {number for number, _, _ in waits}
        return waits + [(number, "A sealed conflict", None) for number in seen.conflicts if number not in listed]

    def _wait(self, entry: int, accounts: tuple[str, ...], what: str, box: Box) -> tuple[int, str, Box | None]:
        if self.member.id in accounts:
            return entry, f"You, {what}", box
        return entry, f"{self.seen.who(accounts)}, {what}", None

    def table_url(self) -> str | None:
        character = next((sheet.name for sheet in self.seen.characters_of(self.member.id)), None)
        query: dict[str, Any] = {"as": self.member.name, "character": character}
        return self.seen.page and url_for("table.show", token=self.seen.page, **query)

    def role(self, account: Account) -> str:
        if account.id in self.seen.mcs:
            return "MC"
        return next((sheet.name for sheet in self.seen.characters_of(account.id)), "")

    def url(self, box: Box, **values: Any) -> str:
        return url_for(f".{box}", **values)

    def by_referee(self, post: Post) -> bool:
        return post.author == self.board.forum.me()

    def body(self, post: Post) -> Markup:
        forum = self.board.forum
        if self.by_referee(post):
            return self.paragraphs(stored.load(post.text))
        return prose.story(post.text, forum.dialect, forum.url, self.member.name)

    def paragraphs(self, document: Document) -> Markup:
        return Renderer(self._line_to_copy, self._as_the_member, small_print=True).paragraphs(document)

    def _as_the_member(self, url: str) -> str:
        """Keeps the visitor as the same member when they follow a link. The referee links only to this forum."""
        return f"{url.removeprefix(self.board.forum.url)}?as={self.member.name}"

    def _line_to_copy(self, line: str) -> Markup:
        box = suggestions.box_for(line, self.box, self.seen, self._words)
        return Markup(get_template_attribute("practice/parts.html", "line_to_copy")(self, line, box))

    def when(self, post: Post) -> tuple[str, str]:
        """A post's time in ISO format, and as words like "5 min ago"."""
        minutes = int(self.board.service.deps.clock() - post.posted_at) // 60
        said = "just now" if minutes < 1 else f"{minutes} min ago" if minutes < 60 else f"{minutes // 60} h ago"
        return datetime.fromtimestamp(post.posted_at, UTC).isoformat(timespec="seconds"), said
