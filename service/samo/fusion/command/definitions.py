"""Views as users write them: NAME=COLUMNS, with names, numbers, ranges and patterns."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

from samo.errors import InputError, LimitError
from samo.tables.names import find, matches
from samo.tables.wording import listed, quoted

MOST_VIEWS = 20

_EXAMPLE = "--view clinic=1-11,age --view 'lab=lab_*'"


def split_definitions(definitions: Sequence[str]) -> dict[str, str]:
    """Each view's COLUMNS by its NAME. This much can be checked without the file."""
    views: dict[str, str] = {}
    for definition in definitions:
        name, _, columns = (part.strip() for part in definition.partition("="))
        if not (name and name.isprintable() and columns):
            raise InputError(f"{quoted(definition)} is not NAME=COLUMNS, as in {_EXAMPLE}.")
        if name in views:
            raise InputError(
                f"Two views are named {quoted(name)}. Rename one, or list their columns together."
            )
        views[name] = columns
    if len(views) < 2:
        raise InputError(f"Give at least two views, as in {_EXAMPLE}.")
    if len(views) > MOST_VIEWS:
        raise LimitError(f"There are {len(views)} views, and the limit is {MOST_VIEWS}. Join some.")
    return views


def locate(views: Mapping[str, str], names: Sequence[str], target: int) -> dict[str, list[str]]:
    """Each view's columns in the file's order, so that their spelling cannot change a result."""
    owners: dict[int, str] = {}
    located = {}
    for view, columns in views.items():
        try:
            positions = sorted({at for item in _items(columns, names) for at in _of(item, names)})
        except InputError as error:
            raise InputError(f"In the view {quoted(view)}: {error}") from error
        if not positions:
            raise InputError(f"The view {quoted(view)} names no column.")
        if target in positions:
            raise InputError(
                f"The view {quoted(view)} holds the target {quoted(names[target])} "
                f"(column {target + 1}), which would give the answer away. Leave it out."
            )
        if taken := [at for at in positions if at in owners]:
            other = owners[taken[0]]
            shared = listed([names[at] for at in taken if owners[at] == other])
            raise InputError(
                f"The views {quoted(other)} and {quoted(view)} both hold {shared}. "
                "Put each column in one view."
            )
        owners |= dict.fromkeys(positions, view)
        located[view] = [names[at] for at in positions]
    return located


def _items(columns: str, names: Sequence[str]) -> Iterator[str]:
    """Splits at the commas that are not part of a name, or of a range between two names."""
    pieces = columns.split(",")
    longest = 1 + 2 * max(name.count(",") for name in names)
    start = 0
    while start < len(pieces):
        runs = (
            pieces[start:end] for end in range(min(len(pieces), start + longest), start + 1, -1)
        )
        run = next((run for run in runs if _is_whole(",".join(run), names)), [pieces[start]])
        start += len(run)
        if item := ",".join(run).strip():
            yield item


def _is_whole(item: str, names: Sequence[str]) -> bool:
    return bool(matches(item, names) or _ranges(item, names))


def _of(item: str, names: Sequence[str]) -> Sequence[int]:
    if found := matches(item, names):
        return found if len(found) == 1 else [find(item, names)]
    if ranges := _ranges(item, names):
        if len(ranges) > 1:
            raise InputError(f"{quoted(item)} could be several ranges. Use the columns' numbers.")
        first, last = (find(end, names) for end in ranges[0])
        if first > last:
            raise InputError(
                f"The range {quoted(item)} runs backwards, from column {first + 1} to {last + 1}."
            )
        return range(first, last + 1)
    if "*" in item or "?" in item:
        return _fitting(item, names)
    if re.fullmatch(r"\d+(\s*[-:]\s*\d+)?", item):
        raise InputError(f"The columns are numbered from 1 to {len(names)}. Got {quoted(item)}.")
    # Of a range with a slip in one end, that end has the near match.
    unknown = [end.strip() for end in item.split(":") if not matches(end, names)]
    return [find(unknown[0] if len(unknown) == 1 and unknown[0] else item, names)]


def _ranges(item: str, names: Sequence[str]) -> list[tuple[str, str]]:
    """Every way to read the item as two columns with a colon or a dash between them."""
    cuts = (mark.start() for mark in re.finditer("[-:\u2013]", item))
    pairs = ((item[:at].strip(), item[at + 1 :].strip()) for at in cuts)
    return [pair for pair in pairs if all(matches(end, names) for end in pair)]


def _fitting(pattern: str, names: Sequence[str]) -> list[int]:
    """Only * and ? are special, as brackets often hold a unit. The exact spelling wins."""
    escaped = pattern.replace("[", "[[]")
    for fold in (str, lambda text: text.casefold().replace(" ", "_")):
        if found := [at for at, name in enumerate(names) if fnmatchcase(fold(name), fold(escaped))]:
            return found
    raise InputError(f"No column fits {quoted(pattern)}. The columns are {listed(names)}.")
