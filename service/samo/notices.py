"""Warnings that travel with an answer."""

from pydantic import BaseModel


class Notice(BaseModel, frozen=True):
    """A stable code for programs and a sentence for people."""

    code: str
    message: str
