import math
from dataclasses import replace

import numpy as np
import pytest

from samo.catalogue.registry import CATALOGUE
from samo.evaluation.evidence import BLOCKS, Course, Estimate, Stage, Trial
from samo.evaluation.referee import Entrant, Referee
from samo.metabase.scores import adjusted_ratio

STAGES = (Stage(500, 2000, True), Stage(2000, 4000, True), *[Stage(8000, 2000, False)] * 5)
COURSE = Course(None, "accuracy", "shuffled", STAGES, decisive=True)
ZIGZAG = np.resize([1.0, -1.0], BLOCKS) / math.sqrt(BLOCKS - 1)


def referee_of(*names, course=COURSE, **options):
    return Referee(course, [Entrant(CATALOGUE[name], 0.9, 1) for name in names], **options)


def play(referee, curves, noise=0.002):
    """A curve gives a score for each stage, and its last goes on."""
    while due := referee.next_round():
        for runner in due:
            curve, stage = curves.get(runner.name, [0.5]), len(referee.trials[runner])
            if (score := curve[min(stage, len(curve) - 1)]) in ("failed", "timed_out"):
                referee.halt(runner, score, "Because.")
            else:
                shuffled = np.random.default_rng(list(runner.name.encode())).permutation(ZIGZAG)
                seconds = 10 if runner.name == "mlp" else 0.1
                referee.trials[runner].append(Trial(score, noise * shuffled, seconds))
    standings = referee.standings()
    return standings, {row.algorithm: row for row in (*standings.results, *standings.references)}


def test_the_first_round_is_everyone_in_predicted_order():
    due = referee_of("svm", "nb", "rf").next_round()
    assert [runner.name for runner in due] == ["svm", "nb", "rf", "majority", "lightgbm"]


def test_a_hopeless_candidate_is_dropped_and_the_survivor_runs_every_fold():
    standings, rows = play(referee_of("nb", "rf"), {"nb": [0.6], "rf": [0.9, 0.92, 0.94]})
    assert standings.winner == "rf"
    rf, nb = rows["rf"], rows["nb"]
    assert (rf.status, rf.score, rf.rows, rf.folds, rf.sampled) == (
        "measured",
        0.94,
        8000,
        5,
        False,
    )
    assert (nb.status, nb.rank, nb.sampled, nb.tied) == ("dropped", 2, True, False)
    assert f"{nb.rows:,} rows" in nb.reason


def test_a_slow_starter_overtakes():
    curves = {"lr": [0.85, 0.86, 0.86], "mlp": [0.82, 0.855, 0.9]}
    standings, rows = play(referee_of("lr", "mlp"), curves)
    assert standings.winner == "mlp"
    assert rows["lr"].behind == pytest.approx(0.04)


def test_scores_from_whole_folds_compare():
    """The first fold is the easiest, so whoever stopped after it would look best."""
    course = replace(COURSE, stages=STAGES[2:])
    curves = {"nb": [0.84, 0.7], "lr": [0.85, 0.75], "rf": [0.9, 0.8], "lightgbm": [0.88, 0.78]}
    standings, rows = play(referee_of("nb", "lr", "rf", course=course), curves)
    assert [row.algorithm for row in standings.results] == ["rf", "lr", "nb"]
    for row in rows.values():
        assert (row.folds, row.behind) == (5, pytest.approx(rows["rf"].score - row.score))


def test_the_winner_finishes_before_those_who_cannot_catch_it():
    course = replace(COURSE, stages=STAGES[2:])
    referee = referee_of("nb", "rf", course=course)
    order = []
    while due := referee.next_round():
        order += [runner.name for runner in due]
        for runner in due:
            referee.trials[runner].append(Trial(0.9 if runner.name == "rf" else 0.6, 0 * ZIGZAG))
    assert order[:9] == ["nb", "rf", "majority", "lightgbm", *["rf"] * 4, "nb"]


def test_a_sample_that_outscores_the_leaders_folds_runs_on():
    curves = {"rf": [0.95, 0.95, 0.95, 0.6], "nb": [0.8, 0.8, 0.8, 0.5]}
    standings, rows = play(referee_of("nb", "rf"), curves)
    assert (standings.winner, rows["nb"].folds) == ("rf", 5)
    assert rows["nb"].score < rows["rf"].score


def test_equals_are_called_tied():
    _, rows = play(referee_of("lr", "lda"), {"lr": [0.8], "lda": [0.801]}, noise=0.01)
    assert all(rows[name].tied and rows[name].status == "measured" for name in ("lr", "lda"))


@pytest.mark.parametrize(
    "options",
    [{"exhaustive": True}, {"course": Course(None, "accuracy", "grouped", STAGES, False)}],
)
def test_nobody_is_dropped(options):
    _, rows = play(referee_of("nb", "rf", **options), {"nb": [0.6], "rf": [0.9]})
    assert {(row.status, row.folds) for row in rows.values()} == {("measured", 5)}


def test_a_failure_has_no_score_and_brings_the_dropped_back():
    standings, rows = play(referee_of("rf", "nb"), {"nb": [0.6], "rf": [0.9, 0.9, "failed"]})
    assert (standings.winner, rows["nb"].rows) == ("nb", 8000)
    assert (rows["rf"].status, rows["rf"].score, rows["rf"].rank) == ("failed", None, 2)


@pytest.mark.parametrize(("later", "winner"), [(0.85, "svm"), (0.95, "rf")])
def test_a_timed_out_leader_keeps_its_score_while_the_others_grow(later, winner):
    curves = {"svm": [0.9, "timed_out"], "rf": [0.7, 0.8, later]}
    standings, rows = play(referee_of("svm", "rf"), curves)
    assert (standings.winner, rows["svm"].status, rows["svm"].score) == (winner, "timed_out", 0.9)
    assert rows["svm"].tied


def test_no_prediction_drops_a_candidate_that_is_clearly_ahead_at_its_size():
    knn, svm = CATALOGUE["knn"], CATALOGUE["svm"]
    referee = Referee(COURSE, [Entrant(knn, 0.9, 1), Entrant(svm, 0.1, 1)])
    referee.trials[knn] = [Trial(score, 0.002 * ZIGZAG) for score in (0.7, 0.8, 0.9)]
    referee.trials[svm] = [Trial(0.77, -0.002 * ZIGZAG)]
    assert {row.algorithm: row.status for row in referee.standings().results}["svm"] == "running"


def test_a_reference_cannot_win():
    standings, rows = play(referee_of("nb"), {"nb": [0.6], "lightgbm": [0.9]})
    assert standings.winner == "nb"
    assert rows["lightgbm"].behind == pytest.approx(-0.3)


def test_a_candidate_beyond_the_ranking_is_measured_and_cannot_win():
    standings, _ = play(referee_of("nb", beyond=[CATALOGUE["rf"]]), {"nb": [0.6], "rf": [0.9]})
    [rf] = standings.beyond
    assert (standings.winner, rf.score, rf.folds, len(standings.references)) == ("nb", 0.9, 5, 2)


def test_a_candidate_may_share_its_name_with_a_reference():
    namesake = Entrant(replace(CATALOGUE["rf"], name="lightgbm"), 0.9, 1)
    standings, _ = play(Referee(COURSE, [namesake]), {"lightgbm": [0.9]})
    assert (standings.winner, standings.results[0].score) == ("lightgbm", 0.9)
    assert [row.algorithm for row in standings.references] == ["majority", "lightgbm"]


@pytest.mark.parametrize("unit", [0.001, 1, 1000])
def test_a_loss_races_as_accuracy_does_in_any_unit(unit):
    curves = {"lr": [0.85, 0.86], "mlp": [0.82, 0.855, 0.9], "nb": [0.6], "lda": [0.84, 0.85]}
    expected, _ = play(referee_of(*curves), curves)

    entrants = [Entrant(CATALOGUE[name], 0.1 * unit, 1) for name in curves]
    referee = Referee(replace(COURSE, metric="log_loss", span=unit), entrants)
    signed = {name: [(score - 1) * unit for score in curve] for name, curve in curves.items()}
    standings, _ = play(referee, signed, noise=0.002 * unit)
    for ours, theirs in zip(standings.results, expected.results, strict=True):
        assert (ours.algorithm, ours.rows, ours.tied) == (
            theirs.algorithm,
            theirs.rows,
            theirs.tied,
        )
        assert (ours.score, ours.behind) == pytest.approx(
            (unit * (1 - theirs.score), unit * theirs.behind)
        )
        assert ours.interval[0] < ours.score < ours.interval[1]


def test_before_any_result_there_is_no_winner():
    standings = referee_of("nb", "rf").standings().stopped("Time.")
    assert standings.winner is None
    assert [(row.status, row.score) for row in standings.results] == [("timed_out", None)] * 2


def test_a_price_on_time_lets_the_quick_win():
    referee = referee_of("mlp", "lr", pricing=lambda *each: adjusted_ratio(*each, 0.1))
    standings, rows = play(referee, {"mlp": [0.9], "lr": [0.81]})
    assert standings.winner == "lr"
    assert rows["lr"].score == pytest.approx(0.9 / (1 - 0.1 * 2))


def test_five_overlapping_folds_count_for_less_than_five_samples():
    scores = [0.78, 0.79, 0.8, 0.81, 0.82]
    estimate = Estimate.of(COURSE, [Trial(s, np.zeros(BLOCKS)) for s in (0, 0, *scores)])
    assert estimate.mean == pytest.approx(0.8)
    assert estimate.margin == pytest.approx(2.093 * np.std(scores, ddof=1) * (1 / 5 + 1 / 4) ** 0.5)


def test_a_perfect_score_is_not_certain():
    assert Estimate.of(COURSE, [Trial(1, np.zeros(BLOCKS))] * 3).margin > 0
