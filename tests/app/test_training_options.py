"""One model is trained with a gate and an embedding, and then asked."""

import io
import json
from functools import partial

import numpy as np
import pytest
from typer.testing import CliRunner

from samo.app import measuring, retraining
from samo.app.answers import Question
from samo.app.profiler import Profiler
from samo.app.retraining import RetrainRequest
from samo.app.service import Service
from samo.cli.application import app
from samo.ensemble.pool import MemberPool
from samo.ensemble.recipes import NETWORK_TRAINING, RECIPES
from samo.metabase.ranker import Plan
from samo.profiling.probe.names import TEAMS
from samo.ranking.gate import ProbeGate
from samo.ranking.inputs import Describer
from samo.ranking.similar import embedded_distances, most_similar, neighbour_merits
from samo.ranking.training import outer_folds
from samo.settings import load_settings
from samo.tables.options import ReadOptions
from tests.synthetic import make_csv
from tests.threads import ThreadPool

COMMAND = """train --metric accuracy --probe --ants 4 --iterations 2 --force --json
    --probe-share 0.5 --similar-by embedding"""


@pytest.fixture(scope="module")
def retrained(trained_folder, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAMO_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("SAMO_METABASE", str(trained_folder))
        patch.setattr(retraining, "background_pool", lambda _: ThreadPool())
        patch.setitem(NETWORK_TRAINING, "max_epochs", 1)
        patch.setattr("samo.ranking.training.OUTER_FOLDS", 2)
        printed = CliRunner().invoke(app, COMMAND.split(), catch_exceptions=False).stdout
        assert json.loads(printed)["models"][0]["promoted"]
        with Service(load_settings()) as service:
            yield service


@pytest.fixture(scope="module")
def advisor(retrained):
    return retrained.active_rankers.get("accuracy", True).advisor


@pytest.fixture(scope="module")
def datasets(retrained):
    return retrained.snapshot().datasets


@pytest.fixture
def ask(retrained, monkeypatch):
    """Gives the answer to an upload that the gate does or does not admit, and the tasks run."""
    with ThreadPool() as pool:
        profiler = Profiler(pool, retrained.settings)

        def ask(admitted, probe=True):
            monkeypatch.setattr(ProbeGate, "admits", lambda *_: [admitted])
            pool.submitted.clear()
            profile = partial(profiler.profile, io.BytesIO(make_csv()), "t.csv", ReadOptions())
            return retrained.recommend(Question(probe=probe), profile), [*pool.submitted]

        yield ask


def skipped(answer):
    return "probe_skipped" in {warning.code for warning in answer.warnings}


def test_a_table_that_is_turned_away_is_answered_without_the_probe_and_told_so(ask):
    answer, tasks = ask(admitted=False)
    assert tasks == [measuring.stage, measuring.measure_staged]
    unprobed, _ = ask(admitted=False, probe=False)
    assert answer.ranking == unprobed.ranking
    assert (skipped(answer), skipped(unprobed)) == (True, False)


def test_an_admitted_table_is_read_once_and_probed(ask):
    answer, tasks = ask(admitted=True)
    assert tasks == [measuring.stage, *[measuring.measure_staged] * (1 + len(TEAMS))]
    assert not skipped(answer)
    assert skipped(ask(admitted=False)[0]), "a remembered probe must not change an answer"


def test_the_gate_admits_its_share_of_the_meta_base(advisor, datasets):
    assert sum(advisor.needs_probe(dataset.features) for dataset in datasets) == 15
    assert not advisor.needs_probe(None)
    assert not advisor.drifted


def test_the_record_is_of_the_gated_answers(advisor, datasets):
    plan, record, admitted = advisor.model.plan, advisor.model.held_out, 0
    for train, test in outer_folds(datasets):
        gate = ProbeGate(Describer([datasets[row] for row in train], plan))
        admitted += gate.admits([datasets[row].features for row in test]).sum()
    assert 0 < record.probed_share == admitted / record.datasets < 1
    assert 0 < record.embedding_regret != record.distance_regret > 0


def test_similar_datasets_come_from_the_embedding(ask, datasets):
    answer, _ = ask(admitted=False)
    describer = Describer(datasets, Plan(probe=False))
    distances = embedded_distances(MemberPool(describer.scored, RECIPES["default"], []), seed=0)
    [own] = distances(describer.cases([answer.meta_features], [{}]))
    assert [(each.name, each.distance) for each in answer.similar_datasets] == [
        (datasets[row].name, round(own[row], 3)) for row in most_similar(own)
    ]
    assert answer.similar_datasets != ask(admitted=False, probe=False)[0].similar_datasets


def test_neighbours_rank_the_algorithms_by_their_mean_rank(datasets):
    scored = Describer(datasets, Plan()).scored
    merits = neighbour_merits(MemberPool(scored, RECIPES["default"], []), np.arange(30.0)[None])
    ranks = 1 + (-scored.scores[:5]).argsort(axis=1).argsort(axis=1)
    assert merits[0] == pytest.approx(-ranks.mean(axis=0))


def test_only_plans_with_the_probe_get_a_gate():
    request = RetrainRequest(metrics=["f1"], probe_share=0.3, similar_by="embedding")
    stored = RetrainRequest.model_validate_json(request.model_dump_json())
    assert [
        (plan.probe, plan.probe_share, plan.similar_by) for plan in stored.plans(["classification"])
    ] == [
        (True, 0.3, "embedding"),
        (False, 1, "embedding"),
    ]


def test_the_fusion_recipe_describes_tables_as_the_default_does_in_six_groups(datasets):
    default, fusion = (Describer(datasets, Plan(recipe=r)).scored for r in ("default", "fusion"))
    np.testing.assert_equal(vars(fusion.cases), vars(default.cases))
    assert np.array_equal(fusion.key_features, default.key_features)
    assert [(name, len(group)) for name, group in fusion.feature_groups.items()] == [
        *{"statistical": 77, "tree": 24, "landmarking": 14, "complexity": 35}.items(),
        *{"contrasts": 35, "probe": 22}.items(),
    ]
