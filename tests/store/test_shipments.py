from dataclasses import replace

import pytest

from samo.app.active_rankers import ActiveRankers
from samo.metabase.folder import Metabase, write_folder
from samo.store import datasets, rankers
from samo.store.shipments import take_in
from tests.synthetic import make_entry


@pytest.fixture
def newer(trained, tmp_path):
    """The next release: other tables under the first three names, three more, and new models."""
    changed = [make_entry(100 + number, name=f"set-0{number}") for number in range(3)]
    entries = [*changed, *trained.entries[3:], *map(make_entry, (30, 31, 32))]
    retrained = [
        type(model)(**model.model_dump() | {"libraries": {"samo": "next"}})
        for model in trained.models
    ]
    write_folder(tmp_path / "newer", replace(trained, entries=entries, models=retrained))
    return tmp_path / "newer", retrained


def choose(database, trained, model):
    with database.writing() as connection:
        rankers.save(connection, "own", model, trained.snapshots[model.snapshot_id])
        rankers.activate(connection, "own")


def state(database):
    with database.reading() as connection:
        digests = {name: e.info.table_digest for name, e in datasets.load(connection).items()}
        return digests, set(rankers.active(connection))


def test_a_newer_shipment_joins_around_the_users_work(database, trained, trained_folder, newer):
    folder, retrained = newer
    take_in(database, trained_folder)
    choose(database, trained, trained.models[0])
    with database.writing() as connection:
        own = [make_entry(200, name="set-00"), make_entry(201, name="set-30")]
        datasets.save(connection, [*own, make_entry(31, name="mine")])
        datasets.remove(connection, ["set-01"])

    take_in(database, folder)
    digests, active = state(database)
    assert active == {"own", retrained[1].id, retrained[2].id}
    assert [digests.get(f"set-{number:02}") for number in (0, 1, 2, 30, 31, 32)] == [
        *("digest-200", None, "digest-102"),
        *("digest-201", None, "digest-32"),
    ]
    assert digests["mine"] == "digest-31"

    take_in(database, trained_folder)
    assert state(database) == (digests, active)


def test_a_rollback_to_a_shipped_model_follows_upgrades(database, trained, trained_folder, newer):
    folder, retrained = newer
    take_in(database, trained_folder)
    choose(database, trained, trained.models[0])
    with database.writing() as connection:
        rankers.activate(connection, trained.models[0].id)
    take_in(database, folder)
    assert state(database)[1] == {model.id for model in retrained}


def test_a_renamed_dataset_does_not_count_twice(database, trained_folder, tmp_path):
    take_in(database, trained_folder)
    write_folder(tmp_path, Metabase([make_entry(0, name="renamed")]))
    take_in(database, tmp_path)
    assert set(state(database)[0]) == {"renamed", *(f"set-{n:02}" for n in range(1, 30))}


def test_a_chosen_model_that_cannot_run_any_more_gives_way(database, trained, trained_folder):
    model = trained.models[0]
    outdated = model.versions.model_copy(update={"extractor": "long ago"})
    choose(database, trained, model.model_copy(update={"versions": outdated}))
    take_in(database, trained_folder)
    with database.reading() as connection:
        assert not rankers.find(connection, "own").active
    assert model.id in state(database)[1]


def test_an_interrupted_shipment_is_taken_in_again(database, trained_folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(rankers, "activate", None)
        with pytest.raises(TypeError):
            take_in(database, trained_folder)
    assert state(database) == ({}, set())
    take_in(database, trained_folder)
    assert len(state(database)[1]) == 3


def test_every_replica_switches_to_a_newly_activated_model(database, trained, trained_folder):
    take_in(database, trained_folder)
    replica = ActiveRankers(database)
    assert replica.get("accuracy", True).about.id == trained.models[0].id
    choose(database, trained, trained.models[0])
    assert replica.get("accuracy", True).about.id == "own"
