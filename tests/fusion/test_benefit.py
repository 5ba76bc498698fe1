import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from samo.errors import InputError
from samo.fusion import ViewBenefit, acquisition_curves
from tests.fusion.planted import SMALL, VIEWS

EASY, HELPED, HOPELESS = range(3)


def three_groups(rows, seed):
    """View 0 shows the group, view 1 an easy row's class, and view 2 a helped row's as well."""
    rng = np.random.default_rng(seed)
    group, y = rng.integers(3, size=(2, rows))
    corners = np.array([[4, 0], [-2, 4], [-2, -4]])
    shown = [corners[y] * (group <= last)[:, None] for last in (EASY, HELPED)]
    return np.hstack([corners[group], *shown]) + rng.normal(0, 0.3, (rows, 6)), y, group


X, Y, GROUP = three_groups(300, seed=1)


@pytest.fixture(scope="module")
def model():
    return ViewBenefit(VIEWS, **SMALL).fit(*three_groups(900, seed=0)[:2])


def test_only_the_benefit_isolates_the_rows_that_the_costly_view_solves(model):
    def isolation(priority):
        return roc_auc_score(GROUP == HELPED, priority)

    assert isolation(model.benefit(X)) > 0.99
    assert isolation(-model.predict_proba(X, acquired=False).max(axis=1)) < 0.9
    assert isolation(model.confidence(X)[:, 1]) < 0.9


def test_a_row_that_the_held_view_is_sure_of_has_little_to_gain():
    """Among many noisy columns, a network is sure of its training rows and errs on others."""
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=1200)
    held, costly = (np.eye(3, width)[y] * gap for width, gap in ((40, 2.5), (3, 8)))
    rows = np.hstack([held, costly]) + rng.normal(size=(len(y), 43))
    model = ViewBenefit([range(40), range(40, 43)]).fit(rows[:200], y[:200])
    confidence = model.predict_proba(rows[200:], acquired=False).max(axis=1)
    benefit = model.benefit(rows[200:])
    assert benefit[confidence > 0.99].max() < 0.05 < benefit[confidence < 0.6].mean()


@pytest.mark.parametrize("contents", [np.nan, np.inf, "not measured"])
def test_scoring_never_reads_the_costly_view(model, contents):
    rows = X.astype(object)
    rows[:, 4:] = contents
    assert (model.benefit(rows) == model.benefit(X)).all()


def test_rows_without_the_costly_view_get_the_held_views_prediction(model):
    acquired = GROUP == HELPED
    expected = np.where(acquired[:, None], model.predict_proba(X), model.predict_proba(X, False))
    rows = X.copy()
    rows[~acquired, 4:] = np.nan
    assert (model.predict_proba(rows) == expected).all()
    assert (model.predict_proba(X, acquired) == expected).all()
    with pytest.raises(InputError, match="acquired must be a boolean"):
        model.predict(X, acquired=[3, 5])


def test_rows_without_the_costly_view_are_not_learned_from():
    rows = X.copy()
    rows[200:, 4:] = np.nan
    mixed, complete = (ViewBenefit(VIEWS, **SMALL).fit(rows[:n], Y[:n]) for n in (300, 200))
    assert (mixed.benefit(X) == complete.benefit(X)).all()
    with pytest.raises(InputError, match="At least 2 rows need the costly view"):
        mixed.fit(rows[200:], Y[200:])


def test_all_orders_start_from_the_held_accuracy_and_end_at_the_fused(model):
    curves = acquisition_curves(model, X, Y, [0, 0.3, 1]).set_index(["share", "order"])
    held, fused = ((model.predict(X, acquired) == Y).mean() for acquired in (False, True))
    assert curves.accuracy[0].tolist() == pytest.approx([held] * 4)
    assert curves.accuracy[1].tolist() == pytest.approx([fused] * 4)
    assert curves.effective_rate[0].isna().all()
    assert curves.loc[0.3].idxmax().tolist() == ["benefit", "benefit"]
