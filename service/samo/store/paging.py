"""Keyset paging: a cursor is the sort key of the last item shown, so any page is one index seek."""

import base64
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Annotated, Generic, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, TypeAdapter

from samo.errors import InputError

Item = TypeVar("Item")
Key = TypeVar("Key")


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("Give a time within the years 1 to 9999") from None


def _iso_only(moment: object) -> object:
    """pydantic would read 2027 or 20270103 as seconds since 1970."""
    if not isinstance(moment, str):
        return moment
    try:
        return datetime.fromisoformat(moment.upper())
    except ValueError:
        raise ValueError("Write it like 2027-01-31 or 2027-01-31T14:30Z") from None


Moment = Annotated[datetime, BeforeValidator(_iso_only), AfterValidator(_in_utc)]

BY_NAME: TypeAdapter[str] = TypeAdapter(str)
BY_AGE: TypeAdapter[tuple[datetime, str]] = TypeAdapter(tuple[Moment, str])


class Page(BaseModel, Generic[Item], frozen=True):
    items: list[Item]
    next_cursor: str | None = Field(description="Send it as `cursor`; null on the last page")


class PageQuery(BaseModel, frozen=True, extra="forbid"):
    limit: int = Field(default=50, ge=1, le=1000)
    cursor: str | None = Field(default=None, description="The `next_cursor` of the page before")

    def last_key(self, order: TypeAdapter[Key]) -> Key | None:
        if not self.cursor:
            return None
        try:
            return order.validate_json(base64.urlsafe_b64decode(self.cursor + "=="))
        except ValueError:
            raise InputError(
                "The cursor is not one of this list. Pass a page's next_cursor unchanged."
            ) from None

    def page(
        self, items: Sequence[Item], order: TypeAdapter[Key], key: Callable[[Item], Key]
    ) -> Page[Item]:
        """`items` were fetched with `limit + 1`; the spare one shows that another page follows."""
        shown, cursor = list(items[: self.limit]), None
        if len(items) > self.limit:
            cursor = base64.urlsafe_b64encode(order.dump_json(key(shown[-1]))).decode().rstrip("=")
        return Page(items=shown, next_cursor=cursor)
