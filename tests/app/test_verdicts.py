import pytest

from samo.app.verdicts import measured
from samo.store.verifications import Verification
from samo.tasks.metrics import METRICS


def row(name, score, status="measured", folds=5, **more):
    facts = {"algorithm": name, "status": status, "score": score, "rows": 800 * bool(folds)}
    return facts | {"folds": folds, "tested_rows": 200 * folds} | more


def unscored(name, status="timed_out"):
    return row(name, None, status, folds=0)


def verdict(
    *results, references=(), beyond=(), status="succeeded", metric=METRICS["accuracy"], error=None
):
    standings = {
        "winner": results[0]["algorithm"] if results[0]["score"] else None,
        "results": [each | {"rank": rank} for rank, each in enumerate(results, start=1)],
        "references": references,
        "beyond": beyond,
        "folds": 5,
    }
    return measured(Verification.of("job", status, standings, error), "lr", metric)


def test_a_finished_race_quotes_the_figures_of_its_table():
    assert verdict(row("rf", 0.825), row("lr", 0.8131, behind=0.0119, tied=True)) == (
        "Measured best: rf. The score of rf is 0.825, on all 5 folds. "
        "Not shown to be worse: lr. The first in the predicted ranking, lr, scored 0.813."
    )


@pytest.mark.parametrize(
    ("metric", "score"),
    [(METRICS["accuracy"], 0.789), (METRICS["log_loss"], 0.727)],
)
def test_a_reference_that_clearly_wins_is_in_the_headline(metric, score):
    results = row("rf", 0.758), row("nb", 0.758, behind=0)
    said = verdict(*results, references=[row("lightgbm", score, behind=-0.031)], metric=metric)
    assert said.startswith("Measured best: rf, but the reference lightgbm clearly did better. ")
    assert f"lightgbm is {score}." in said


def test_a_candidate_beyond_the_nine_is_told_from_the_reference_of_its_name():
    outside = {"beyond": [row("lightgbm", 0.9, behind=-0.1)], "references": [row("lightgbm", 0.7)]}
    said = verdict(row("rf", 0.8), row("nb", 0.7), **outside)
    assert said.startswith("Measured best: rf, but lightgbm (beyond the nine) clearly did better. ")


def test_a_reference_that_is_close_is_named_too():
    references = [row("majority", 0.75, tied=True), row("lightgbm", 0.76, behind=-0.002, tied=True)]
    said = verdict(row("rf", 0.758), row("nb", 0.7), references=references)
    assert said.startswith("Measured best: rf. ")
    assert "lightgbm is 0.760, which is not shown to be better." in said
    assert "Not shown to be worse: the reference majority." in said


def test_a_race_that_ran_out_of_time_says_what_is_missing():
    assert verdict(
        row("rf", 0.825, "timed_out", folds=2),
        row("lr", 0.846, "timed_out", folds=1, behind=0.01),
        unscored("svm"),
    ) == (
        "Time ran out before the race ended. Measured best so far: rf. The score of rf is 0.825, "
        "on 2 folds; its script runs every fold, and may print another score. The figures of lr "
        "come from other folds, and do not compare. Without a score: svm. The first in the "
        "predicted ranking, lr, was 0.010 behind on the rows that both ran."
    )


def test_one_score_leads_nobody():
    said = verdict(row("lr", 0.8, "timed_out", folds=1, sampled=True), unscored("rf"))
    assert said.startswith("Time ran out before the race ended. Only lr has a score. ")
    assert "on a sample of 800 rows" in said
    assert "best" not in said


@pytest.mark.parametrize(
    ("fate", "status", "start"),
    [
        ("timed_out", "succeeded", "Time ran out before any"),
        ("failed", "succeeded", "No candidate could be scored"),
        ("running", "cancelled", "Nothing was measured. The verification was stopped"),
        ("running", "failed", "Nothing was measured. Because."),
        ("running", "queued", "Waiting"),
    ],
)
def test_a_race_without_a_score_says_why(fate, status, start):
    assert verdict(unscored("lr", fate), status=status, error="Because.").startswith(start)


@pytest.mark.parametrize(("status", "cause"), [("cancelled", "stopped"), ("failed", "Because.")])
def test_a_job_that_ended_early_does_not_blame_the_time(status, cause):
    results = row("lr", 0.8, "running", folds=1), row("rf", 0.7, "running", folds=1)
    said = verdict(*results, status=status, error="Because.")
    assert (cause in said, "Time" in said) == (True, False)
