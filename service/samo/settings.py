"""Settings, each read from the environment variable SAMO_<NAME>."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

from platformdirs import user_data_path
from pydantic import (
    ByteSize,
    DirectoryPath,
    Field,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    field_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from samo import bundled
from samo.errors import InputError, UnavailableError, describe_invalid
from samo.tables.options import Limits


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SAMO_",
        env_ignore_empty=True,
        env_nested_delimiter="_",
        env_nested_max_split=1,
        frozen=True,
    )

    home: Path = Field(default_factory=lambda: user_data_path("samo", appauthor=False))
    database_url: SecretStr | None = None
    admin_token: SecretStr | None = None
    require_keys: bool = False
    """On loopback too, for a server behind a proxy on the same machine."""
    root_path: str = Field(default="", pattern=r"^(/[A-Za-z0-9._~-]+)*/?$")
    """The prefix that a proxy serves samo under, and strips from each path."""
    dask_scheduler: str | None = None
    metabase: DirectoryPath = bundled.METABASE
    """The exported folder that the database takes in, and that the Python API answers from."""
    workers: PositiveInt | None = None
    """Processes in each pool. By default one for each core."""
    worker_memory: ByteSize | None = Field(default=None, ge=2**30)
    """The most that one worker process may allocate."""
    niceness: int = Field(default=10, ge=0, le=19)
    """How far training and benchmarking give way to requests."""
    request_seconds: PositiveFloat = 300
    """For reading a table, and again for each measurement of it."""
    max_verify_seconds: PositiveFloat = 3600
    """The longest verification that may be asked for."""
    max_fit_seconds: PositiveFloat = 3600
    """The longest deadline of a fit on the server. One that takes twice as long is stopped."""
    max_predictors: PositiveInt = 100
    """Trained or in training, for each key."""
    max_predictor_bytes: ByteSize = Field(default=ByteSize(2 * 2**30), gt=0)
    """Of all one key's predictors."""
    predictor_cache: ByteSize = Field(default=ByteSize(2**28), gt=0)
    """For the predictors that one server keeps loaded."""
    max_jobs: PositiveInt = 32
    """Unfinished ones, for each key and kind of job."""
    max_uploads: PositiveInt = 128
    """In progress on one server."""
    limits: Limits = Limits()

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @property
    def token_file(self) -> Path:
        return self.home / "admin-token"

    def create_home(self) -> Path:
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.home


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problems = [
            {**problem, "loc": ["_".join(map(str, ("samo", *problem["loc"]))).upper()]}
            for problem in error.errors()
        ]
        raise InputError(describe_invalid(problems)) from None


def admin_token(settings: Settings) -> str:
    """The configured token, or else the one in the data folder, which is made on first use."""
    if settings.admin_token:
        return settings.admin_token.get_secret_value()
    if not settings.token_file.exists():
        # A temporary file has mode 0600 from birth, and a link publishes it whole or not at all.
        with tempfile.NamedTemporaryFile("w", dir=settings.create_home()) as draft:
            print(secrets.token_urlsafe(32), file=draft, flush=True)
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, settings.token_file)
    if token := settings.token_file.read_text().strip():
        return token
    raise UnavailableError(f"{settings.token_file} is empty. Delete it to get a new token.")
