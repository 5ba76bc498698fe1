"""Ids of recommendations, jobs and retrained models."""

import secrets


def new_id() -> str:
    """Random, so that knowing one id reveals no other."""
    return secrets.token_hex(12)
