import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from samo import bundled
from samo.app.answers import Recommendation
from samo.app.service import DatasetQuery, Service
from samo.app.verifying import VerifyRequest
from samo.errors import DatabaseError, UnavailableError
from samo.jobs import queue
from samo.settings import Settings
from samo.store import datasets, files, keys, predictors, rankers, schema
from samo.store.database import Database
from samo.store.history import HistoryQuery
from samo.store.paging import PageQuery

RELEASED = sorted(Path(__file__).with_name("released").glob("*.sql"))


def test_the_migrations_build_exactly_the_declared_tables(database):
    with database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_the_declared_revision_is_the_newest_migration():
    assert ScriptDirectory(bundled.MIGRATIONS).get_current_head() == schema.REVISION


def test_the_migrations_folder_does_not_shadow_alembic():
    assert not (bundled.MIGRATIONS / "__init__.py").exists()


def test_first_starts_side_by_side_migrate_and_fill_once(database_url, trained_folder):
    settings = Settings(database_url=database_url, metabase=trained_folder)
    start = "from samo.cli.options import open_service; open_service().database.close()"
    environment = os.environ | {
        "SAMO_DATABASE_URL": database_url,
        "SAMO_METABASE": str(trained_folder),
    }
    starts = [subprocess.Popen([sys.executable, "-c", start], env=environment) for _ in range(3)]
    assert [each.wait() for each in starts] == [0, 0, 0]
    with Service(settings) as service:
        assert len(service.list_models(PageQuery()).items) == 3


def test_a_database_from_a_newer_samo_is_refused(database, database_url):
    with database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(UnavailableError, match=r"newer samo.*9999.*Upgrade samo"):
        Database(database_url)


def test_a_file_that_is_no_database_is_refused_in_words(tmp_path):
    (tmp_path / "100% odd?.db").write_text("not a database " * 99)
    with pytest.raises(DatabaseError, match="SAMO_DATABASE_URL"):
        Database(sa.URL.create("sqlite", database=str(tmp_path / "100% odd?.db")))


@pytest.mark.parametrize(
    "url", ["postgresql://samo:hunter2", "hunter2", "mysql://samo:hunter2@/samo"]
)
def test_a_bad_url_is_refused_without_its_password(url):
    with pytest.raises(DatabaseError, match="SAMO_DATABASE_URL") as refusal:
        Database(url)
    assert "hunter2" not in str(refusal.value)


def test_every_schema_has_a_populated_example():
    revisions = ScriptDirectory(bundled.MIGRATIONS).walk_revisions()
    assert {dump.stem for dump in RELEASED} == {each.revision for each in revisions}


@pytest.mark.parametrize("dump", RELEASED, ids=lambda dump: dump.stem)
def test_a_database_of_each_released_schema_opens_whole(dump, database_url, tmp_path):
    engine = sa.create_engine(database_url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(bundled.MIGRATIONS))
        command.upgrade(config, dump.stem)
        for statement in dump.read_text().splitlines():
            if engine.name == "postgresql":
                statement = re.sub(r"X'(\w*)'", r"'\\x\1'", statement)
            connection.connection.cursor().execute(statement)
    engine.dispose()

    with Service(Settings(database_url=database_url, metabase=tmp_path)) as service:
        [dataset] = service.list_datasets(DatasetQuery()).items
        [version] = service.list_models(PageQuery()).items
        with service.database.writing() as connection:
            key_id = keys.id_of(connection, b"samo_example")
            claim = queue.claim(connection)
            files.fetch(connection, schema.uploads, claim.id, tmp_path / "upload")
            files.fetch(connection, schema.samples, dataset.name, tmp_path / "sample")
            assert rankers.load(connection, version.id).plan == version.plan
            assert list(datasets.load(connection)[dataset.name].scores) == ["nb"]
            trained = predictors.page(connection, PageQuery(), key_id).items
        [entry] = service.list_history(HistoryQuery(), key_id).items
        answer = Recommendation.model_validate_json(service.past_answer(entry.id, key_id))
    assert (dataset.name, version.active, key_id) == ("own", True, "key-1")
    assert [list(each.report.blend) for each in trained] == [["nb"]] * (dump.stem > "0001")
    assert answer.verification.job_id == claim.id
    assert answer.verdict.startswith(f"Start with {answer.ranking[0].algorithm}.")
    assert (answer.task, answer.verification.verdict) == ("classification", "Measuring.")
    assert VerifyRequest.model_validate(claim.request).ranking == answer.ranking
    assert (tmp_path / "upload").read_text() == (tmp_path / "sample").read_text() == "a,b"
