import tempfile

import numpy as np
import pytest

from samo.app import benchmarking
from samo.app.benchmarking import BenchmarkOptions, add_datasets, refresh_datasets
from samo.app.dataset_files import find_dataset_files
from samo.app.service import Service
from samo.catalogue.registry import CATALOGUE
from samo.errors import InputError
from samo.evaluation import validation
from samo.metabase.entries import KINDS, Entry, Measurement, Score
from samo.settings import Settings
from samo.store import datasets
from tests.synthetic import make_csv, make_result
from tests.threads import ThreadPool


@pytest.fixture
def add(empty_service, monkeypatch, tmp_path):
    canned = {name: make_result(name, 0.8, np.random.default_rng(0)) for name in CATALOGUE}
    monkeypatch.setattr(benchmarking, "background_pool", lambda _: ThreadPool())
    monkeypatch.setattr(
        validation, "cross_validate", lambda _, candidate, keep: canned[candidate.name]
    )
    (tmp_path / "one.csv").write_bytes(make_csv())

    def add(progress=lambda _: None, **options):
        files = find_dataset_files([tmp_path])
        return add_datasets(empty_service, files, BenchmarkOptions(**options), progress)

    return add


@pytest.fixture
def empty_service(database_url, tmp_path):
    with Service(Settings(database_url=database_url, metabase=tmp_path)) as service:
        yield service


def stored(database):
    with database.reading() as connection:
        return datasets.load(connection)


def test_a_folder_is_benchmarked_past_its_bad_files(add, database, tmp_path, monkeypatch):
    (tmp_path / "broken.csv").write_bytes(b"")
    (tmp_path / "one.tsv").write_bytes(make_csv(1).replace(b",", b"\t"))
    (tmp_path / "README.md").write_text("Not a table.")
    (tmp_path / "manifest.csv").write_text("\ufeffName, family,origin,note\none,ones,lab,-\n")
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    fractions = []

    broken, one, twin = add(fractions.append)

    assert broken.error
    assert "has the same name" in twin.error
    assert sorted(one.computed) == sorted([*KINDS, *CATALOGUE])
    (entry,) = stored(database).values()
    assert (entry.info.family, entry.info.origin, entry.info.rows) == ("ones", "lab", 80)
    assert entry.known().features["nr_inst"] == 80
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1
    assert not list(scratch.iterdir())


def test_an_interrupted_run_resumes_where_it_stopped(add, database):
    def interrupt(fraction):
        if fraction > 0.4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        add(interrupt)
    entry = stored(database)["one"]
    done = [*entry.measurements, *entry.scores]
    assert 0 < len(done) < 11
    assert sorted([*done, *add()[0].computed]) == sorted([*KINDS, *CATALOGUE])
    assert add()[0].computed == []


def test_only_the_stale_parts_are_rebuilt(add, database):
    add()
    entry = stored(database)["one"]
    old = {"probe": Measurement("older", {})}, {"nb": Score("older", entry.scores["nb"].result)}
    with database.writing() as connection:
        datasets.save(connection, [Entry(entry.info, *old)])
    assert sorted(add()[0].computed) == ["nb", "probe"]
    assert stored(database)["one"] == entry


def test_reordered_rows_are_rescored_but_keep_their_features(add, tmp_path):
    add()
    header, *rows = make_csv().splitlines(keepends=True)
    (tmp_path / "one.csv").write_bytes(b"".join([header, *reversed(rows)]))
    assert sorted(add()[0].computed) == sorted(CATALOGUE)


def test_another_table_takes_a_name_only_when_told_to(add, database, tmp_path):
    add()
    (tmp_path / "one.csv").write_bytes(make_csv(rows=60))
    assert "--replace" in add()[0].error
    assert stored(database)["one"].info.rows == 80
    assert len(add(replace=True)[0].computed) == 3 + len(CATALOGUE)
    assert stored(database)["one"].info.rows == 60


def test_a_candidate_out_of_time_has_that_status_and_no_score(add, database, monkeypatch):
    def too_slow(*_):
        raise TimeoutError("Task timeout", 5)

    with monkeypatch.context() as patch:
        patch.setattr(validation, "cross_validate", too_slow)
        assert add(seconds=5, candidates="svm")[0].unscored == {"svm": "Stopped after 5 seconds."}
    result = stored(database)["one"].results()["svm"]
    assert (result.status, result.folds) == ("timed_out", ())

    [again] = add()
    assert (sorted(again.computed), again.unscored) == (sorted(CATALOGUE), {})


@pytest.mark.parametrize("separator", ",;\t")
def test_a_manifest_describes_a_file_beside_it_unless_overruled(tmp_path, separator):
    (tmp_path / "manifest.csv").write_text("name,family\nv1.2,ones\n".replace(",", separator))
    path = tmp_path / "v1.2.CSV.gz"
    assert [(file.name, file.family) for file in find_dataset_files([path])] == [("v1.2", "ones")]
    assert find_dataset_files([path], "mine")[0].family == "mine"


def test_a_manifest_without_names_is_refused(add, tmp_path):
    (tmp_path / "manifest.csv").write_text("dataset,family\none,ones\n")
    with pytest.raises(InputError, match="no column called name"):
        add()


def test_a_dataset_name_is_valid_text_even_if_its_file_name_is_not(tmp_path):
    assert find_dataset_files([tmp_path / "caf\udce9.csv"])[0].name == "caf\ufffd"


def test_stale_parts_are_measured_again_from_the_kept_sample(add, empty_service, tmp_path):
    add()
    (tmp_path / "one.csv").unlink()
    database = empty_service.database
    before = stored(database)["one"]
    with database.writing() as connection:
        datasets.save(connection, [Entry(before.info, {"features": Measurement("old", {})})])

    [outcome] = refresh_datasets(empty_service, BenchmarkOptions(), lambda _: None)

    assert outcome.computed == ["features"]
    assert stored(database)["one"] == before
    assert refresh_datasets(empty_service, BenchmarkOptions(), lambda _: None) == []


def test_a_dataset_that_is_removed_midway_stays_removed(add, empty_service, database):
    def remove(_):
        empty_service.remove_datasets(stored(database))

    [outcome] = add(remove)
    assert "removed" in outcome.error
    assert not stored(database)
