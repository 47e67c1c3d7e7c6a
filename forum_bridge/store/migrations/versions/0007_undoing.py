"""Numbers for changes, and the steps that an undo works from."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("events", sa.Column("change", sa.BigInteger()))
    for name, column, condition in (
        ("ix_events_change", "change", sa.text("change IS NOT NULL")),
        ("ix_events_wording", "kind", sa.text("kind IN ('AccountNamed', 'SettingsChanged')")),
    ):
        op.create_index(name, "events", ["game_id", column], sqlite_where=condition, postgresql_where=condition)
    op.create_table(
        "steps",
        sa.Column("game_id", sa.BigInteger(), nullable=False),
        sa.Column("cell", sa.Text(), nullable=False),
        sa.Column("only_rises", sa.Integer(), nullable=False),
        sa.Column("place", sa.BigInteger(), nullable=False),
        sa.Column("owner", sa.BigInteger(), nullable=False),
        sa.Column("data", sa.Text(), nullable=False),
    )
    op.create_index("ix_steps_cell", "steps", ["game_id", "cell", "only_rises", "place"])
    op.create_index("ix_steps_owner", "steps", ["game_id", "owner"])
