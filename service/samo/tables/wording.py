"""Puts users' text into messages of bounded length."""

from collections.abc import Sequence

_LONGEST, _MOST = 60, 10


def quoted(text: str) -> str:
    return f"'{text}'" if len(text) <= _LONGEST else f"'{text[:_LONGEST]}...'"


def listed(texts: Sequence[str]) -> str:
    shown = ", ".join(map(quoted, texts[:_MOST]))
    return shown if len(texts) <= _MOST else f"{shown} and {len(texts) - _MOST:,} more"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
