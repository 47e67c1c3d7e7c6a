"""Groups MyBB's private messages into conversations, which MyBB itself does not have.

A conversation is the messages between one set of people under one subject, whatever Re: and Fw: it has gained. The
referee ends its own subjects with a serial number, and those are matched by the number alone, because MyBB's Reply
button runs a subject through the word filter. A conversation's id has two parts: the other member's user id (or "group"
if there are several), so that only their messages need be fetched, and a digest of the people and the subject.
"""

import hashlib
import re
import secrets
from collections.abc import Iterable
from math import ceil

from forum_bridge.forums.mybb import shapes
from forum_bridge.forums.mybb.api import Api
from forum_bridge.forums.protocol import Conversation, Place, Post, Rejected, Sent, TryLater
from forum_bridge.forums.text import PLAIN_TITLE, clean_title

LONGEST_SUBJECT = 85
REPLY = "Re: "

_PREFIXES = re.compile(r"^(?:\s*(?:re|fwd?):)+\s*", re.IGNORECASE)
_SERIAL = re.compile(r"\[#[0-9]{10}\]")  # digits only, so that the word filter never changes it
# The serial number at the end of a subject that the referee chose. In older stored games it is 8 hex digits.
_OWN_SERIAL = re.compile(r" \[#[0-9a-f]{8,10}\]$")


def conversation_id(people: Iterable[int], subject: str, me: int) -> str | None:
    """None if no member but the referee is in it."""
    others = sorted({uid for uid in people if uid > 0 and uid != me})
    if not others:
        return None
    digest = hashlib.blake2b(f"{others} {_identifying_part(subject)}".encode(errors="replace"), digest_size=10)
    return f"{others[0] if len(others) == 1 else 'group'}-{digest.hexdigest()}"


def _identifying_part(subject: str) -> str:
    """The part of a subject that stays the same from reply to reply."""
    if serials := _SERIAL.findall(subject):
        return str(serials[-1])
    # MyBB's Reply button drops "Re:" and "Fw:" from anywhere in a subject, even from "Fire: the return".
    core, dropped = "".join(subject.casefold().split()), 1
    while dropped:
        core, dropped = re.subn(r"(?:re|fwd?):", "", core)
    return core


def with_serial(title: str) -> str:
    """The title with a random serial number added, so that no other conversation has the same subject.

    Its length is measured in bytes, because that is how MyBB measures it when PHP lacks the mbstring extension.
    """
    title = clean_title(title)
    title, serial = _PREFIXES.sub("", title) or PLAIN_TITLE, f" [#{secrets.randbelow(10**10):010}]"
    room = LONGEST_SUBJECT - len(REPLY) - len(serial)
    if len(title.encode()) > room:
        title = title.encode()[: room - len("…".encode())].decode(errors="ignore").rstrip() + "…"
    return title + serial


class Mail:
    def __init__(self, api: Api) -> None:
        self._api = api
        # Each conversation's first message. It never goes stale, because the id comes from its people and subject.
        self._first: dict[str, shapes.Message] = {}

    def messages(self, since: float, **uid: int) -> list[tuple[str, shapes.Message]]:
        """Pairs of conversation id and message, oldest first. Pass `uid=` for only one member's messages."""
        rows: list[shapes.Message] = []
        after, more = 0, True
        while more:
            page = self._api.get("messages", since=max(0, ceil(since)), after=after, **uid).parse(shapes.Messages)
            rows += page.messages
            before, after, more = after, max((row.pmid for row in page.messages), default=0), page.more
            if more and after <= before:
                raise TryLater("the plugin's pages of messages do not advance")
        rows.sort(key=lambda row: (row.dateline, row.pmid))
        return [(found, row) for row in rows if (found := self._id(row))]

    def conversation(self, wanted: str) -> Conversation:
        first = self._first_message(wanted)
        people = (first.sender, *first.to, self._api.me().user)
        return Conversation(
            id=wanted,
            title=_OWN_SERIAL.sub("", _PREFIXES.sub("", first.subject)),
            starter_id=str(first.sender.uid) if first.sender.uid > 0 else None,
            members=frozenset(str(user.uid) for user in people if user.uid > 0),
        )

    def started(self, since: float) -> list[Conversation]:
        me = self._api.me().user.uid
        opened = []
        for found, row in self.messages(since):
            if row.sender.uid == me and _OWN_SERIAL.search(row.subject) and not _PREFIXES.match(row.subject):
                self._first.setdefault(found, row)
                opened.append(self.conversation(found))
        return opened

    def read(self, wanted: str, since: float) -> list[Post]:
        rows = self._messages_in(wanted, since)
        if not rows:
            self._first_message(wanted)  # raises if there is no such conversation
        return [
            Post(id=row.id, author=row.sender.account, text=row.message, posted_at=row.dateline, url=row.url)
            for row in rows
        ]

    def reply(self, wanted: str, text: str) -> Sent:
        subject = _PREFIXES.sub("", self._first_message(wanted).subject)
        if len((REPLY + subject).encode()) <= LONGEST_SUBJECT:  # cutting it to fit would make another conversation
            subject = REPLY + subject
        others = self.conversation(wanted).members - {str(self._api.me().user.uid)}
        row = self._send(sorted(others, key=int), subject, text)
        return Sent(Place("conversation", wanted), row.dateline)

    def open(self, uid: int, title: str, text: str) -> Sent:
        # `me()` may make a request. Call it before sending, so that its failure is not taken for a failed send.
        if uid == self._api.me().user.uid:
            raise Rejected("the referee does not write to itself")
        row = self._send([str(uid)], with_serial(title), text)
        # Use the subject as MyBB stored it: its database may have replaced characters that it can't hold.
        found = conversation_id([uid], row.subject, row.sender.uid)
        assert found is not None
        self._first[found] = row
        return Sent(Place("conversation", found), row.dateline)

    def _send(self, to: list[str], subject: str, text: str) -> shapes.Message:
        answer = self._api.post("message", to=",".join(to), subject=subject, message=text)
        return answer.parse(shapes.Message, "message")

    def _id(self, row: shapes.Message) -> str | None:
        return conversation_id((user.uid for user in (row.sender, *row.to)), row.subject, self._api.me().user.uid)

    def _messages_in(self, wanted: str, since: float) -> list[shapes.Message]:
        if not (match := re.fullmatch(r"(?:group|([1-9][0-9]{0,9}))-[0-9a-f]{20}", wanted)):
            raise Rejected("that is not the id of a conversation on MyBB")
        whose = {"uid": int(match[1])} if match[1] else {}
        return [row for found, row in self.messages(since, **whose) if found == wanted]

    def _first_message(self, wanted: str) -> shapes.Message:
        if wanted not in self._first:
            if not (rows := self._messages_in(wanted, 0)):
                raise Rejected(f"the referee's mailbox holds nothing of conversation {wanted}")
            self._first[wanted] = rows[0]
        return self._first[wanted]
