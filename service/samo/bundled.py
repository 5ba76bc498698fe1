"""The data that ships with samo: inside the package in a wheel, above it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def _locate(in_wheel: str, in_checkout: str) -> Path:
    packaged = _PACKAGE / in_wheel
    return packaged if packaged.exists() else _PACKAGE.parents[1] / in_checkout


MIGRATIONS = _locate("_migrations", "alembic")
EXAMPLE = _locate("_churn.csv", "examples/churn.csv")
METABASE = _locate("_metabase", "metabase")
