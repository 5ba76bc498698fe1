"""Users' text in a CSV file."""

# A spreadsheet would run text that starts like this; an apostrophe before it keeps it text.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "'")


def inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
