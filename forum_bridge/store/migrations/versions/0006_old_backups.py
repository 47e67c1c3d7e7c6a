"""Marks a backup that was made before backups marked themselves, and orders hosted posts by id."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_index("ix_hosted_posts_order", "hosted_posts", ["place_id", "id"])
    tx = op.get_bind()
    # A live file has always been in WAL mode, and a backup never.
    if tx.dialect.name == "sqlite" and tx.scalar(sa.text("PRAGMA journal_mode")) == "delete":
        latest = tx.scalar(sa.text("SELECT max(at) FROM events"))
        if latest is not None:
            tx.execute(sa.text("INSERT OR IGNORE INTO meta VALUES ('backup taken', :at)"), {"at": str(latest)})
