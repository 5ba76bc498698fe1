"""The second ensemble, which reads the rehearsal."""

import numpy as np
import pytest

from samo.catalogue.paper import PAPER
from samo.catalogue.registry import CATALOGUE
from samo.metabase.entries import Measurement, Score, snapshot_of
from samo.metabase.folder import Metabase, read_folder, write_folder
from samo.metabase.ranker import Plan
from samo.profiling.probe.names import names_of
from samo.ranking.advisor import Advisor
from samo.ranking.training import train_ranker
from samo.tables.report import TableReport
from tests.synthetic import TINY_SEARCH, make_entry, make_result

REPORT = TableReport(
    name="t", target="y", rows=900, classes=2, class_counts={"a": 450, "b": 450}, columns=()
)
RIVALS = ("lightgbm", "embedding_network")


def rehearsal_won_by(winner):
    names = names_of("classification", "rehearsal")
    return {name: 0.99 if f".{winner}." in name else 0.7 for name in names}


def entry_won_by(winner, number):
    """Only its rehearsal gives the winner away."""
    entry, rng = make_entry(number), np.random.default_rng(number)
    entry.measurements["rehearsal"] = Measurement.entering("rehearsal", rehearsal_won_by(winner))
    for name in sorted(CATALOGUE.keys() - set(PAPER)):
        entry.scores[name] = Score.entering(make_result(name, 0.97 if name == winner else 0.7, rng))
    return entry


@pytest.fixture(scope="module")
def metabase():
    entries = [entry_won_by(RIVALS[number % 2], number) for number in range(24)]
    snapshot = snapshot_of(entries)
    model = train_ranker(snapshot, Plan(**TINY_SEARCH).over(snapshot.datasets))
    return Metabase(entries, [model], {snapshot.id: snapshot})


def advisor_of(metabase):
    (model,) = metabase.models
    return Advisor(model, metabase.snapshots[model.snapshot_id])


def test_only_a_question_about_the_modern_candidates_waits_for_a_rehearsal(metabase):
    advisor = advisor_of(metabase)
    assert advisor.rehearses(["rf", "lightgbm"])
    assert not advisor.rehearses(PAPER)
    assert not advisor.rehearses(None)


@pytest.mark.parametrize("winner", RIVALS)
def test_the_rehearsal_decides_between_them_after_an_export_too(metabase, winner, tmp_path):
    write_folder(tmp_path, metabase)
    table = make_entry(99)
    probe = table.values("probe") | rehearsal_won_by(winner)
    advisor = advisor_of(read_folder(tmp_path))
    advice = advisor.advise(table.values("features"), probe, REPORT, [*CATALOGUE])
    assert advice.ranking[0].algorithm == winner
