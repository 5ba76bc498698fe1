"""The states of a job, apart from its table so that an answer needs no database."""

from typing import Literal

JobStatus = Literal["queued", "running", "succeeded", "failed", "cancelled"]
UNFINISHED: tuple[JobStatus, ...] = ("queued", "running")
