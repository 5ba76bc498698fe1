import pytest

from samo.app.service import Service
from samo.app.transfer import export_folder, import_folder
from samo.errors import InputError
from samo.settings import Settings
from samo.store import datasets, rankers
from tests.synthetic import make_entry


@pytest.fixture
def service(database_url, trained_folder):
    with Service(Settings(database_url=database_url, metabase=trained_folder)) as service:
        yield service


def files_in(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_first_start_exports_the_very_files_that_it_loaded(service, trained_folder, tmp_path):
    export_folder(service.database, tmp_path / "out")
    assert files_in(tmp_path / "out") == files_in(trained_folder)


def test_an_export_round_trips_through_an_empty_database(database, trained_folder, tmp_path):
    import_folder(database, trained_folder, replace=False)
    export_folder(database, tmp_path / "out")
    assert files_in(tmp_path / "out") == files_in(trained_folder)


def test_importing_keeps_ones_own_datasets_and_models_unless_told(service, trained, trained_folder):
    shipped = trained.models[0]
    with service.database.writing() as connection:
        datasets.save(connection, [make_entry(99, name="set-00")])
        datasets.remove(connection, ["set-01"])
        rankers.save(connection, "own", shipped, trained.snapshots[shipped.snapshot_id])
        rankers.activate(connection, "own")

    careful = import_folder(service.database, trained_folder, replace=False)
    assert (careful.datasets, careful.kept, careful.activated) == (1, ["set-00"], 0)
    assert service.active_rankers.get("accuracy", True).about.id == "own"

    import_folder(service.database, trained_folder, replace=True)
    assert service.snapshot().id == shipped.snapshot_id
    assert service.active_rankers.get("accuracy", True).about.id == shipped.id


def test_a_folder_that_is_no_export_is_refused(database, tmp_path):
    with pytest.raises(InputError, match="holds no meta-base"):
        import_folder(database, tmp_path, replace=False)
