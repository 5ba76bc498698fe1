"""What can go wrong, in words for the user. Each door maps these to its own codes."""


class SamoError(Exception):
    """A failure whose message names the cause and the remedy."""


class InputError(SamoError, ValueError):
    """The caller's table or arguments cannot be used."""


class LimitError(InputError):
    """The input is past a stated limit."""
