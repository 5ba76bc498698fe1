"""A real scheduler and worker processes on loopback, started as a user would."""

import os
import sys
import time
from contextlib import contextmanager, suppress

import distributed
import psutil
import pytest

from samo.app.benchmarking import BenchmarkOptions, add_datasets
from samo.app.dataset_files import find_dataset_files
from samo.app.retraining import RetrainRequest, retrain
from samo.app.service import Service
from samo.app.verifying import VerifyRequest, verify
from samo.app.workers import background_pool
from samo.catalogue.registry import CATALOGUE
from samo.errors import TimeLimitError, UnavailableError, WorkerError
from samo.execution.backlog import Gauge
from samo.execution.pool import result_of
from samo.ranking.advice import RankedAlgorithm
from samo.settings import Settings
from samo.store import datasets
from tests.live import free_port, have_ended
from tests.synthetic import TINY_SEARCH, make_csv
from tests.waiting import eventually


@contextmanager
def dask(folder, *arguments):
    command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
    with (folder / "log").open("a") as log:
        process = psutil.Popen(
            [*command, "--dashboard-address", "127.0.0.1:0"],
            env=os.environ | {"TMPDIR": str(folder)},
            stdout=log,
            stderr=log,
        )
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            for each in (process, *process.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        process.wait()


@contextmanager
def scheduler(folder):
    port = free_port()
    with dask(folder, "scheduler", "--port", str(port)) as process:
        yield f"tcp://127.0.0.1:{port}", process


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    with (
        scheduler(folder) as (address, _),
        dask(folder, "worker", address, "--nworkers", "2", "--nthreads", "1"),
        distributed.Client(address, timeout=120, set_as_default=False) as client,
    ):
        client.wait_for_workers(2, timeout=120)
        yield client


@pytest.fixture
def settings(cluster, tmp_path, trained_folder):
    return Settings(
        home=tmp_path, metabase=trained_folder, dask_scheduler=cluster.scheduler.address
    )


@pytest.fixture
def pool(settings):
    with background_pool(settings) as pool:
        yield pool


def test_files_travel_with_a_task_and_new_ones_come_back(pool, tmp_path):
    (folder := tmp_path / "staged").mkdir()
    (folder / "in").write_text("rows")
    assert result_of(pool.submit(str, folder)) != str(folder)
    code = "(folder / 'out').write_text((folder / 'in').read_text().upper()) and folder / 'out'"
    assert result_of(pool.submit(eval, code, {"folder": folder})) == folder / "out"
    assert (folder / "out").read_text() == "ROWS"


def test_a_crash_a_time_limit_or_an_error_fails_only_its_own_task(pool):
    with pytest.raises(WorkerError, match="died"):
        result_of(pool.submit(os._exit, 9))
    with pytest.raises(TimeLimitError, match=r"after 0\.2 seconds"):
        result_of(pool.submit(time.sleep, 600, seconds=0.2))
    with pytest.raises(ValueError, match="a cell"):
        result_of(pool.submit(float, "a cell"))
    assert result_of(pool.submit(abs, -3)) == 3


@pytest.mark.parametrize("ending", ["cancel", "leave"])
def test_a_running_task_reports_progress_and_is_really_stopped(pool, tmp_path, ending):
    gauge = Gauge(tmp_path / "gauge")
    code = "import os, time; gauge.set(os.getpid()); time.sleep(600)"
    task = pool.submit(exec, code, {"gauge": gauge})
    process = psutil.Process(int(eventually(gauge.read)))
    task.cancel() if ending == "cancel" else pool.close()
    eventually(lambda: have_ended([process]))


def test_a_search_on_the_cluster_finds_the_model_of_a_local_one(settings, trained):
    request = RetrainRequest(metrics=["f1"], probe=True, **TINY_SEARCH)
    with Service(settings) as service:
        [model] = retrain(service, request, lambda _: None).models
    assert model.regret == trained.models[2].held_out.mean_regret


def test_a_race_runs_on_the_cluster(settings, tmp_path):
    (path := tmp_path / "table.csv").write_bytes(make_csv())
    ranking = [
        RankedAlgorithm.model_construct(algorithm=name, expected_score=0.7, expected_seconds=1)
        for name in ("nb", "lr")
    ]
    request = VerifyRequest(metric="f1", ranking=ranking, options={}, seconds=600, exhaustive=True)
    standings = verify(settings, path, request, lambda _: None)
    assert [row.status for row in standings.results] == ["measured", "measured"]


def test_killing_a_worker_mid_benchmark_gives_the_scores_of_a_local_run(
    cluster, settings, tmp_path
):
    (path := tmp_path / "table.csv").write_bytes(make_csv())
    killed = []

    def kill_a_busy_worker(fraction):
        busy = [address for address, tasks in cluster.processing().items() if tasks]
        if fraction > 0.3 and busy and not killed:
            killed.append(cluster.run(os.getpid, workers=busy[:1])[busy[0]])
            psutil.Process(killed[0]).kill()

    def scores(settings, progress):
        with Service(settings) as service:
            add_datasets(service, find_dataset_files([path]), BenchmarkOptions(), progress)
            with service.database.reading() as connection:
                entry = datasets.load(connection)["table"]
        untimed = {"folds": {"__all__": {"fit_seconds", "predict_seconds"}}}
        return {
            name: result.model_dump(exclude=untimed) for name, result in entry.results().items()
        }

    remote = scores(settings, kill_a_busy_worker)
    assert killed
    assert [result["status"] for result in remote.values()] == ["measured"] * len(CATALOGUE)
    assert remote == scores(Settings(home=tmp_path / "local", metabase=tmp_path), lambda _: None)


def test_losing_the_scheduler_is_not_blamed_on_the_task(tmp_path):
    with scheduler(tmp_path) as (address, process):
        distributed.Client(address, timeout=120, set_as_default=False).close()
        with background_pool(Settings(dask_scheduler=address)) as pool:
            task = pool.submit(abs, -3)
            process.kill()
            with pytest.raises(UnavailableError, match="scheduler went away"):
                task.result(120)
