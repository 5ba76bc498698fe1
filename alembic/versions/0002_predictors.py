"""Users' trained models, and their files."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "predictors",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("key_id", sa.Text),
        sa.Column("job_id", sa.Text, nullable=False),
        sa.Column("bytes", sa.BigInteger),
        sa.Column("summary", sa.Text, nullable=False),
        sa.Column("outcome", sa.Text),
    )
    op.create_index("predictors_by_age", "predictors", ["created_at", "id"])
    op.create_index("predictors_by_key", "predictors", ["key_id", "created_at", "id"])
    op.create_table(
        "predictor_files",
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("part", sa.Integer, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("owner", "part"),
        sa.ForeignKeyConstraint(["owner"], ["predictors.id"], ondelete="CASCADE"),
    )
