"""Users' text on a terminal."""


def printable(text: str) -> str:
    """Spells out control characters, so that a name cannot move the cursor or fake a line."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
