"""The people, places and posts of games that are played with no forum."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.create_table(
        "hosted_people",
        sa.Column("id", serial, primary_key=True),
        sa.Column("thread_id", sa.BigInteger(), nullable=False, index=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("link_hash", sa.Text()),
        sa.Column("cookie_hash", sa.Text()),
        sa.Column("links_made", sa.Integer(), nullable=False),
        sa.Column("copy_as", sa.Text(), nullable=False),
    )
    op.create_table(
        "hosted_places",
        sa.Column("id", serial, primary_key=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("starter_id", sa.BigInteger(), nullable=False),
        sa.Column("member_id", sa.BigInteger(), index=True),
        sa.Column("slug", sa.Text(), index=True),
        sa.Column("locked", sa.Boolean(), nullable=False),
        sa.Column("opened_at", sa.Double(), nullable=False),
    )
    op.create_table(
        "hosted_posts",
        sa.Column("id", serial, primary_key=True),
        sa.Column("place_id", sa.BigInteger(), nullable=False),
        sa.Column("author_id", sa.BigInteger(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("posted_at", sa.Double(), nullable=False, index=True),
        sa.Column("once", sa.Text(), index=True),
    )
    op.create_index("ix_hosted_posts_place", "hosted_posts", ["place_id", "posted_at", "id"])
