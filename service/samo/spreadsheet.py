"""Users' text in a CSV file."""

import re

# A spreadsheet would run text that starts like this; an apostrophe before it keeps it text.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "'")
_CALLS = re.compile(r"\s*(=\s*[^\s=]|[-+@].*[(|!\[])", re.DOTALL)


def inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def harmless(label: str) -> str:
    """For a label that programs read back: only one that could call or refer to something changes.

    So -1, +, <=50K and @home stay as they are.
    """
    return f"'{label}" if _CALLS.match(label) else label
