"""Each dataset's task. All earlier ones are classification."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    task = sa.Column("task", sa.Text, nullable=False, server_default="classification")
    op.add_column("datasets", task)
