"""With no forum, replies are stored as documents, where they were BBCode; and a page's version is cheap to read."""

import json
import re
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

# People's text had its "[" escaped and kept its "]", so "&#93;" is only ever part of a line to copy.
_PART = re.compile(
    r"""
      \[size=1\](?P<small>.*)\[/size\]
    | \[b\](?P<bold>[^\[]*)\[/b\]
    | \[url=(?P<url>[^\]]*)\](?P<label>[^\[]*)\[/url\]
    | \[user=(?P<account>[^\]]*)\](?P<name>[^\[]*)\[/user\]
    | &\#91;(?P<tag>[\w-]+)&\#93;(?P<command>.*?)&\#91;/(?P=tag)&\#93;
    """,
    re.VERBOSE,
)


def _unescape(text: str) -> str:
    return re.sub(r"&#([0-9]{2});", lambda found: chr(int(found[1])), text)


def _part(found: re.Match[str]) -> list[Any]:
    if found["small"] is not None:
        return ["small", *_line(found["small"])]
    if found["bold"] is not None:
        entry = re.match(r"#([0-9]{1,9})\b", found["bold"]) if found.start() == 0 else None
        return ["heading", _unescape(found["bold"]), int(entry[1])] if entry else ["bold", _unescape(found["bold"])]
    if found["url"] is not None:
        return ["link", _unescape(found["label"]), found["url"]]
    if found["account"] is not None:
        return ["mention", found["account"], _unescape(found["name"])]
    return ["copy", _unescape(found["command"])]


def _line(source: str) -> list[Any]:
    parts: list[Any] = []
    end = 0
    for found in _PART.finditer(source):
        parts += [_unescape(source[end : found.start()]), _part(found)]
        end = found.end()
    return [part for part in (*parts, _unescape(source[end:])) if part]


def _document(reply: str) -> str:
    return "\n".join(json.dumps(_line(line), ensure_ascii=False) for line in reply.split("\n"))


def upgrade() -> None:
    op.add_column("hosted_places", sa.Column("links_changed", sa.Integer(), nullable=False, server_default="0"))
    op.create_index("ix_hosted_people_cookie_hash", "hosted_people", ["cookie_hash"])
    tx = op.get_bind()
    if not tx.scalar(sa.text("SELECT count(*) FROM hosted_places")):
        return  # the outbox is a real forum's
    for table, replies in (("hosted_posts", "author_id = 0"), ("outbox", "text IS NOT NULL")):
        rows = tx.execute(sa.text(f"SELECT id, text FROM {table} WHERE {replies}")).all()
        if converted := [{"id": row.id, "text": _document(row.text)} for row in rows]:
            tx.execute(sa.text(f"UPDATE {table} SET text = :text WHERE id = :id"), converted)
