"""The names of the probe's values. Light to import."""

PROBE_VERSION = "1"
"""Raise it with any change to a value of the probe."""

PROBE_NAMES: tuple[str, ...] = ()
