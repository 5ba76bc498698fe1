from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from samo import bundled
from samo.errors import UnavailableError
from samo.store import schema
from samo.store.database import Database


@pytest.fixture
def url(tmp_path):
    return sa.URL.create("sqlite", database=str(tmp_path / "100% odd?.db"))


def test_the_migrations_build_exactly_the_declared_tables(database):
    with database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_the_declared_revision_is_the_newest_migration():
    assert ScriptDirectory(bundled.MIGRATIONS).get_current_head() == schema.REVISION


def test_the_migrations_folder_does_not_shadow_alembic():
    assert not (bundled.MIGRATIONS / "__init__.py").exists()


def test_first_starts_side_by_side_fill_the_database_once(url):
    fills = []
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda _: Database(url, fills.append).close(), range(4)))
    assert len(fills) == 1


def test_an_interrupted_first_start_is_done_again_in_full(url):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Database(url, interrupt)
    fills = []
    Database(url, fills.append).close()
    assert len(fills) == 1


def test_a_database_from_a_newer_samo_is_refused(url):
    Database(url, lambda c: c.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(UnavailableError, match="Upgrade samo"):
        Database(url, print)


def test_a_file_that_is_no_database_is_refused_in_words(tmp_path):
    (tmp_path / "samo.db").write_text("not a database " * 99)
    with pytest.raises(UnavailableError, match="SAMO_DATABASE_URL"):
        Database(f"sqlite:///{tmp_path}/samo.db", print)
