from tests.test_manual import ROOT, python


def test_the_manuals_example_runs():
    names = python((ROOT / "docs/fusion.md").read_text())
    assert names["scores"].mean() > 0.9
    assert (names["points"].shape, len(names["measure_first"])) == ((143, 32), 10)
