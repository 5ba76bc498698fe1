"""Ranks nine classifiers for a table, from its meta-features."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from samo.app.library import meta_features, recommend

__all__ = ["meta_features", "recommend"]


def __getattr__(name: str) -> Any:
    """The Python API loads on first use, so that the command line starts without it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from samo.app import library

    return getattr(library, name)


def __dir__() -> list[str]:
    return __all__
