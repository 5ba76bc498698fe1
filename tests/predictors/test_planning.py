import pytest

from samo.predictors.planning import Layout, Prospect, Shape, default_budget, lay_out, order, within


def names(prospects):
    return [prospect.name for prospect in prospects]


def test_a_second_of_a_family_yields_to_the_first_of_another():
    prospects = [
        Prospect("boost", "boosting", 1, 1),
        Prospect("boost_too", "boosting", 0.95, 1),
        Prospect("line", "linear", 0.8, 1),
    ]
    assert names(order(prospects, 1)) == ["boost", "line", "boost_too"]


def test_of_equal_promise_the_cheaper_goes_first():
    assert (
        names(order([Prospect("slow", "a", 1, 9), Prospect("quick", "b", 1, 1)], 1))[0] == "quick"
    )


def test_the_budget_skips_what_it_cannot_pay_for_but_never_the_first():
    ordered = [Prospect(name, name, 1, cost) for name, cost in {"a": 1, "b": 5, "c": 1}.items()]
    assert names(within(ordered, Layout(5, 5), 11)) == ["a", "c"]
    assert names(within(ordered, Layout(5, 5), 0)) == ["a"]


def test_the_default_budget_grows_more_slowly_than_the_table():
    budgets = [default_budget(Shape(rows, 20, 2)) for rows in (10**2, 10**4, 10**6)]
    assert budgets[0] < budgets[1] < budgets[2] < 10 * budgets[1]


@pytest.mark.parametrize(
    ("rows", "seconds", "folds"), [(200, 0.008, 10), (5000, 0.2, 5), (1_000_000, 10, 1)]
)
def test_small_tables_repeat_their_folds_and_large_ones_hold_out_once(rows, seconds, folds):
    ordered = [Prospect(name, name, 1, seconds) for name in "abcdef"]
    layout = lay_out(ordered, rows, default_budget(Shape(rows, 20, 2)), strict=False)
    assert (layout.folds, layout.share) == (folds, 1)


def test_a_deadline_buys_more_effort_or_gives_up_rows():
    ordered = [Prospect("a", "a", 1, 10)]
    assert lay_out(ordered, 100_000, 2, strict=True).share < 0.1
    assert lay_out(ordered, 100_000, 2000, strict=True).effort > 1
