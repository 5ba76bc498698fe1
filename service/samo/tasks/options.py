"""What the user says about a table that is to be cross-validated. Light to import."""

from typing import Literal, Self

from pydantic import Field, model_validator

from samo.tables.options import ReadOptions

Scheme = Literal["shuffled", "grouped", "time_ordered"]


class SplitOptions(ReadOptions, frozen=True):
    """How to read the table, and the column, if any, that decides its folds."""

    group: str | None = Field(
        default=None, description="Rows that share this column's value stay in one fold"
    )
    time: str | None = Field(
        default=None, description="Folds train on this column's past and test on its future"
    )

    @model_validator(mode="after")
    def _one_way_to_split(self) -> Self:
        if self.group is not None and self.time is not None:
            raise ValueError("Folds are either grouped or time-ordered. Give `group` or `time`")
        return self

    @property
    def fold_column(self) -> str | None:
        return self.time if self.group is None else self.group

    @property
    def fold_role(self) -> str:
        return "time" if self.group is None else "group"

    def roles(self) -> dict[str, str]:
        role = f"the {self.fold_role} column, which decides the folds"
        return {} if self.fold_column is None else {self.fold_column: role}

    def reading(self) -> ReadOptions:
        """For the reader, to which the column that decides the folds is no feature."""
        return self.model_copy(update={"exclude": (*self.exclude, *self.roles())})
