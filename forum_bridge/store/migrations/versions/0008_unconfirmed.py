"""Commands that wait for their writer's "yes"."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "unconfirmed",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("item_id", sa.BigInteger, nullable=False),
        sa.Column("account_id", sa.Text, nullable=False, index=True),
        sa.Column("account_name", sa.Text, nullable=False),
        sa.Column("game_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("in_thread", sa.Boolean, nullable=False),
        sa.Column("tag", sa.Text, nullable=False),
        sa.Column("cause", sa.Text, nullable=False),
        sa.Column("readings", sa.Text, nullable=False),
        sa.Column("asked_by", sa.BigInteger, nullable=False),
        sa.Column("asked_after", sa.BigInteger, nullable=False),
        sa.Column("remind_at", sa.Double, index=True),
    )
