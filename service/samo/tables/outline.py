"""What a preview says of a file. Light to import, for the process that only passes it on."""

from pydantic import BaseModel, Field

from samo.tables.options import TaskName
from samo.tables.report import Kind


class ColumnPreview(BaseModel, frozen=True):
    """Judged as a run would judge it. Until the target is known, an identifier is a guess."""

    name: str
    key: str = Field(description="What to call it in `target`, `exclude` and the other options")
    kind: Kind | None = Field(description="Null if it cannot be read; `reason` says why")
    used: bool
    reason: str | None
    examples: list[str] = Field(description="Its first few distinct values")
    could_be_target: bool
    task: TaskName | None = Field(default=None, description="What it would be as the target")
    suspected: bool = Field(
        default=False, description="It may be an identifier. Settle it with `exclude` or `keep`"
    )


class Preview(BaseModel, frozen=True):
    rows: int
    target: str | None = Field(description="The key of the target, if there is no doubt")
    columns: list[ColumnPreview]
    sheets: list[str] = Field(description="The visible sheets of a workbook")
    sheet: str | None = Field(description="The one shown, or the file taken from a zip archive")
    encoding: str | None = Field(description="How the file's bytes were read as text")
