"""Column names: finding the one that the user means, and making them distinct."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING

from samo.errors import InputError
from samo.tables.wording import listed, quoted

if TYPE_CHECKING:  # saved pipelines carry this module, and do without pydantic
    from samo.tables.options import ReadOptions

USUAL_TARGETS = ("target", "label", "class")


def matches(wanted: str, names: Sequence[str]) -> list[int]:
    """Positions by exact name, else by name in any case and spacing, else by number from 1."""
    if exact := [position for position, name in enumerate(names) if name == wanted]:
        return exact
    key = loosely(wanted)
    if loose := [position for position, name in enumerate(names) if loosely(name) == key]:
        return loose
    number = re.fullmatch(r"(?:column)?([1-9][0-9]{0,8})", key)
    return [int(number[1]) - 1] if number and int(number[1]) <= len(names) else []


def find(wanted: str, names: Sequence[str]) -> int:
    found = matches(wanted, names)
    if len(found) > 1:
        places = " and ".join(str(position + 1) for position in found[:5])
        raise InputError(
            f"Columns {places} are each named {quoted(wanted)}. "
            "Rename them, or give the number of the one that you mean."
        )
    if not found:
        near = get_close_matches(wanted, names, cutoff=0.5)
        hint = f"Did you mean {listed(near)}?" if near else f"The columns are {listed(names)}."
        raise InputError(f"There is no column {quoted(wanted)}. {hint}")
    return found[0]


def possible_labels(names: Sequence[str], options: "ReadOptions") -> set[int]:
    """Columns whose spelling matters even if they hold numbers, as 007 does in a label."""
    targets = USUAL_TARGETS if options.target is None else (options.target,)
    return {at for wanted in (*targets, *options.categorical) for at in matches(wanted, names)}


def distinct_names(names: Sequence[str]) -> list[str]:
    """Unnamed columns go by their number, and twins become a.1, a.2 as they do in pandas."""
    taken = set(names)
    twins: dict[str, int] = {}
    distinct = []
    for position, given in enumerate(names):
        name = stem = given or f"column {position + 1}"
        if stem in twins or (not given and stem in taken):
            while name in taken:
                twins[stem] = twins.get(stem, 0) + 1
                name = f"{stem}.{twins[stem]}"
        twins.setdefault(stem, 0)
        taken.add(name)
        distinct.append(name)
    return distinct


def begins_with_index(names: Sequence[str]) -> bool:
    """pandas and R write no name above their row names, and pandas reads that as Unnamed: 0."""
    return names[0] in ("", "Unnamed: 0") and len(names) > 2 and all(names[1:3])


def loosely(name: str) -> str:
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", name).casefold())
