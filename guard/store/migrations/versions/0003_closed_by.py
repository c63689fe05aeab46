"""Intents remember who cleared them."""

from alembic import op
from sqlalchemy import Column, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("guard_intents", Column("closed_by", Text))
