"""The tables as they are now. Every change needs a migration; a test compares the two."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, LargeBinary, MetaData, Table, Text, text
from sqlalchemy.types import TypeDecorator

REVISION = "0008"
metadata = MetaData()
Serial = BigInteger().with_variant(Integer, "sqlite")
_IN_A_CHANGE = text("change IS NOT NULL")
AFFECTS_WORDING = text("kind IN ('AccountNamed', 'SettingsChanged')")  # events that change how later ones are worded


class GameOrNone(TypeDecorator[int]):
    """A game's id. None is stored as 0, for a conversation, reply or job that has no game."""

    impl, cache_ok = BigInteger, True

    def process_bind_param(self, value: int | None, dialect: object) -> int:
        return value or 0

    def process_result_value(self, value: int | None, dialect: object) -> int | None:
        return value or None


meta = Table("meta", metadata, Column("key", Text, primary_key=True), Column("value", Text, nullable=False))

games = Table(
    "games",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("name", Text, nullable=False),
    Column("snapshot", Text),
    Column("snapshot_seq", BigInteger, nullable=False),
    Column("remind_at", Double, index=True),
    Column("page", Text, index=True),
)

events = Table(
    "events",
    metadata,
    Column("game_id", BigInteger, primary_key=True),
    Column("seq", BigInteger, primary_key=True),
    Column("entry", BigInteger),
    Column("kind", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("audience", Text, nullable=False),
    Column("data", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("thread_id", Text),  # where the command was posted; null for a private message
    Column("post_id", Text),
    Column("change", BigInteger),
    Index("ix_events_entry", "game_id", "entry", "seq"),
    Index("ix_events_change", "game_id", "change", sqlite_where=_IN_A_CHANGE, postgresql_where=_IN_A_CHANGE),
    Index("ix_events_wording", "game_id", "kind", sqlite_where=AFFECTS_WORDING, postgresql_where=AFFECTS_WORDING),
)

steps = Table(
    "steps",
    metadata,
    Column("game_id", BigInteger, nullable=False),
    Column("cell", Text, nullable=False),
    Column("only_rises", Integer, nullable=False),
    Column("place", BigInteger, nullable=False),  # its position in the order of all the game's steps
    Column("owner", BigInteger, nullable=False),  # an entry's number, a change's number negated, or 0
    Column("data", Text, nullable=False),
    Index("ix_steps_cell", "game_id", "cell", "only_rises", "place"),
    Index("ix_steps_owner", "game_id", "owner"),
)

members = Table(
    "members",
    metadata,
    Column("account_id", Text, primary_key=True),
    Column("game_id", BigInteger, primary_key=True),
)

threads = Table(
    "threads",
    metadata,
    Column("id", Text, primary_key=True),
    Column("game_id", BigInteger, nullable=False, index=True),
    Column("joined_at", Double, nullable=False),
    Column("joined_by", BigInteger, nullable=False),  # the id of the inbox item that added the thread to the game
)

seeds = Table(
    "seeds",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("game_id", BigInteger, nullable=False),
    Column("thread_id", Text, nullable=False, index=True),
    Column("secret", LargeBinary, nullable=False),
    Column("made_at", Double, nullable=False),
    Column("revealed", Boolean, nullable=False),
)

conversations = Table(
    "conversations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("account_id", Text, nullable=False),
    Column("game_id", GameOrNone, nullable=False),
    Column("current", Boolean, nullable=False),
    Index("ix_conversations_person", "account_id", "game_id"),
)

hints = Table(
    "hints",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("place_id", Text, nullable=False),
    Column("post_id", Text),
    Column("tagged", Boolean, nullable=False),
    Column("since", Double, nullable=False),
)

places = Table(
    "places",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("newest_at", Double, nullable=False),
    Column("reread_at", Double, index=True),
)

inbox = Table(
    "inbox",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("post_id", Text, nullable=False),
    Column("place_id", Text, nullable=False),
    Column("author_id", Text, nullable=False),
    Column("author_name", Text, nullable=False),
    Column("staff", Boolean, nullable=False),
    Column("one_to_one", Boolean, nullable=False),
    Column("url", Text, nullable=False),
    Column("posted_at", Double, nullable=False),
    Column("digest", Text, nullable=False),  # a hash of the post as last read. It starts with "-" once it is deleted
    Column("version", Integer, nullable=False),  # how many times it has been handled
    Column("due_at", Double),  # null unless the post is waiting to be handled
    Column("text", Text),  # kept only while the post is waiting, or if it crashed the referee
    Column("memory", Text, nullable=False),  # JSON that records which of its commands have run
    Column("handled_at", Double),  # by the forum's clock
    Column("commands", Integer, nullable=False),
    Column("refusals", Integer, nullable=False),
    Index("ix_inbox_post", "kind", "post_id", unique=True),
    Index("ix_inbox_place", "kind", "place_id", "posted_at"),
    Index("ix_inbox_due", "due_at", "id"),
    Index("ix_inbox_author", "author_id", "handled_at"),
    Index("ix_inbox_digest", "digest"),
)

unconfirmed = Table(
    "unconfirmed",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("item_id", BigInteger, nullable=False),
    Column("account_id", Text, nullable=False, index=True),
    Column("account_name", Text, nullable=False),
    Column("game_id", BigInteger, nullable=False, index=True),
    Column("in_thread", Boolean, nullable=False),
    Column("tag", Text, nullable=False),
    Column("cause", Text, nullable=False),
    Column("readings", Text, nullable=False),  # JSON
    Column("asked_by", BigInteger, nullable=False),
    Column("asked_after", BigInteger, nullable=False),
    Column("remind_at", Double, index=True),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("game_id", GameOrNone, nullable=False),
    Column("lane", Text, key="address", nullable=False),  # replies to one address go out in order
    Column("ref", Text, nullable=False, index=True),
    Column("text", Text),  # null once the reply is sent
    Column("name", Text, nullable=False),  # the reader's name, in case a conversation must be started
    Column("title", Text, nullable=False),  # the title for such a conversation
    Column("fallback", Text),  # the thread to tell if a private message can't be delivered
    Column("asks", BigInteger, key="last_question", nullable=False),  # the last question id that it shows the MC, or 0
    Column("notice", Boolean, nullable=False),  # it reports a failure. If it fails too, nobody is told
    Column("state", Text, nullable=False),  # queued, unsure, sent, parked, dropped, or alert for a queued alert
    Column("place_id", Text),  # where it was last tried
    Column("queued_at", Double, nullable=False),
    Column("sent_at", Double),  # in the state "unsure", the time of the last attempt
    Column("next_at", Double, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("error", Text),
    Index("ix_outbox_state", "state", "address", "id"),
)

archives = Table(
    "archives",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("thread_id", Text, nullable=False, index=True),
    Column("game_id", GameOrNone, nullable=False),
    Column("stage", Text, nullable=False, index=True),
    Column("token", Text),  # the secret name of the folder and the download. Null for the command line
    Column("lane", Text, key="address"),  # where the links go
    Column("name", Text, nullable=False),  # the name of the person who asked
    Column("locked", Boolean, nullable=False),  # whether the referee locked the thread
    Column("warning", Text, nullable=False),
)

# With `forum = "none"`, the people, threads and private messages that a forum would keep.

hosted_people = Table(
    "hosted_people",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("thread_id", BigInteger, nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("link_hash", Text),  # this and `cookie_hash` are null once the link is revoked
    Column("cookie_hash", Text, index=True),
    Column("links_made", Integer, nullable=False),
    Column("copy_as", Text, nullable=False),
)

hosted_places = Table(
    "hosted_places",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("starter_id", BigInteger, nullable=False),
    Column("member_id", BigInteger, index=True),  # for a conversation, the person who is in it with the referee
    Column("slug", Text, index=True),  # for a thread, the part of its URL after /play/
    Column("locked", Boolean, nullable=False),
    Column("opened_at", Double, nullable=False),
    Column("links_changed", Integer, nullable=False, server_default="0"),  # how often a thread's links changed
)

hosted_posts = Table(
    "hosted_posts",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("place_id", BigInteger, nullable=False),
    Column("author_id", BigInteger, nullable=False),
    Column("text", Text, nullable=False),
    Column("posted_at", Double, nullable=False, index=True),
    Column("once", Text, index=True),  # an idempotency key, so that a retried post is stored only once
    Index("ix_hosted_posts_place", "place_id", "posted_at", "id"),
    Index("ix_hosted_posts_order", "place_id", "id"),
)
