import pytest

from samo.catalogue.paper import PAPER
from samo.errors import SamoError
from samo.metabase.snapshot import Versions
from samo.profiling.metafeatures.names import NAMES
from samo.ranking.advisor import Advisor
from samo.tables.report import TableReport


@pytest.fixture(scope="module")
def snapshot(trained):
    return trained.snapshots[trained.models[0].snapshot_id]


@pytest.fixture(scope="module")
def advisor(trained, snapshot):
    return Advisor(trained.models[0], snapshot)


def advise(advisor, dataset, common=100, rare=100, changes=None, **arguments):
    counts = {"common": common, "rare": rare}
    report = TableReport(
        name="t", target="y", rows=common + rare, classes=2, class_counts=counts, columns=()
    )
    features = dataset.features | (changes or {})
    return advisor.advise(features, dataset.probe, report, **arguments)


def codes(advice):
    return {warning.code for warning in advice.warnings}


def test_advice_is_complete_and_consistent(advisor, snapshot):
    advice = advise(advisor, snapshot.datasets[4])
    ranking = advice.ranking
    assert sorted(entry.algorithm for entry in ranking) == sorted(PAPER)
    assert sum(entry.probability_best for entry in ranking) == pytest.approx(1)
    assert ranking == sorted(ranking, key=lambda entry: -entry.expected_score)
    assert all(0 <= e.interval[0] <= e.expected_score <= e.interval[1] <= 1 for e in ranking)

    tied = ranking[: len(advice.leaders.tied)]
    assert advice.leaders.tied == [entry.algorithm for entry in tied]
    assert advice.leaders.cheapest == min(tied, key=lambda e: e.expected_seconds).algorithm
    assert advice.influences
    assert {influence.feature for influence in advice.influences} <= set(NAMES)


def test_a_known_dataset_is_most_similar_to_itself(advisor, snapshot):
    dataset = snapshot.datasets[4]
    advice = advise(advisor, dataset)
    nearest, scores = advice.similar_datasets[0], dataset.scores["accuracy"]
    assert (nearest.name, nearest.distance) == (dataset.name, 0)
    assert scores[nearest.best_algorithm] == max(scores.values())
    assert "unfamiliar_dataset" not in codes(advice)


def test_a_shortlist_keeps_the_order_and_shares_the_probability(advisor, snapshot):
    shortlist = ("nb", "rf", "knn")
    whole = advise(advisor, snapshot.datasets[4]).ranking
    short = advise(advisor, snapshot.datasets[4], candidates=shortlist).ranking
    assert [e.algorithm for e in short] == [e.algorithm for e in whole if e.algorithm in shortlist]
    assert sum(entry.probability_best for entry in short) == pytest.approx(1)


def test_warnings(advisor, snapshot):
    dataset = snapshot.datasets[4]
    alien = {name: 1e9 for name in NAMES if name != "nr_inst"}
    assert "unfamiliar_dataset" in codes(advise(advisor, dataset, changes=alien))
    assert "majority_class_hard_to_beat" in codes(advise(advisor, dataset, common=999, rare=1))
    assert "sampled" in codes(advise(advisor, dataset, 20_000, changes={"nr_inst": 10_000}))
    assert "sampled" not in codes(advise(advisor, dataset, changes={"nr_inst": 200}))


def test_drift_is_noticed(advisor, trained, snapshot):
    moved = [[merit + 0.5 for merit in row] for row in trained.models[0].reference_merits]
    altered = trained.models[0].model_copy(update={"reference_merits": moved})
    assert (advisor.drifted, Advisor(altered, snapshot).drifted) == (False, True)


def test_measurements_of_another_version_are_refused(trained, snapshot):
    with pytest.raises(SamoError, match="other versions"):
        Advisor(trained.models[0], snapshot.model_copy(update={"versions": Versions(probe="0")}))
