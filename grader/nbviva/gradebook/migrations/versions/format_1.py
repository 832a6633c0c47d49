"""The first format."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "facts",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
    op.create_table(
        "students",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("record", sa.Text, nullable=False),
    )
    op.create_table(
        "results",
        sa.Column("student", sa.Text, primary_key=True),
        sa.Column("exam", sa.Text),
        sa.Column("key", sa.Text),
        sa.Column("verdicts", sa.Text, nullable=False),
        sa.Column("whole", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "history",
        sa.Column("version", sa.Integer, primary_key=True),
        sa.Column("at", sa.Text, nullable=False),
        sa.Column("by", sa.Text, nullable=False),
        sa.Column("student", sa.Text, index=True),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("decision", sa.Text, nullable=False),
    )
