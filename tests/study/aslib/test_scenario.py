import numpy as np
import pytest

from samo.errors import InputError, LimitError
from samo.study.aslib.scenario import read_scenario
from tests.study.aslib.scenarios import (
    RUNTIME,
    STATUS,
    describe,
    edit,
    name_of,
    write_arff,
    write_planted,
    write_runs,
)

ROWS = [name_of(row) for row in range(24)]


@pytest.fixture
def folder(tmp_path):
    return write_planted(tmp_path)


def test_a_failed_late_or_missing_run_takes_ten_times_the_cutoff(folder):
    describe(folder, **RUNTIME)
    runs = folder / "algorithm_runs.arff"
    edit(runs, "i00000,1,left,10,ok", "i00000,1,left,3,crash")
    edit(runs, "i00000,1,right,20,ok", "i00000,1,right,101,ok")
    edit(runs, "i00000,1,steady,15.5,ok\n", "")
    edit(runs, "i00001,1,left,20,ok", "i00001,1,left,20,ok\ni00001,2,left,?,timeout")
    scenario = read_scenario(folder)
    assert scenario.performance[:2].tolist() == [[1000, 1000, 1000], [510, 10, 15.5]]
    assert (scenario.charged == scenario.performance).all()
    assert "Missing results count as a timeout: 1 of 72." in scenario.notes


def test_only_a_selector_pays_for_the_default_steps_and_what_they_require(folder):
    steps = {
        "parse": None,
        "basic": {"provides": "side", "requires": "parse"},
        "dear": {"provides": "idle"},
    }
    describe(folder, **RUNTIME, feature_steps=steps | {"parse": {"provides": None}})
    costs, statuses = dict.fromkeys(ROWS, (1, 2, 50)), dict.fromkeys(ROWS, ("ok", "ok", "ok"))
    costs[ROWS[1]] = (80, 5, 0)
    costs[ROWS[2]], statuses[ROWS[2]] = (4, "?", "?"), ("presolved", "unknown", "unknown")
    costs[ROWS[3]], statuses[ROWS[3]] = (1, "?", 0), ("ok", "timeout", "presolved")
    for name, kind, values in (("costs", "numeric", costs), ("runstatus", STATUS, statuses)):
        rows = [(row, 1, *values[row]) for row in ROWS]
        write_arff(folder / f"feature_{name}.arff", dict.fromkeys(steps, kind), rows)

    scenario = read_scenario(folder)
    assert scenario.features.shape == (24, 1)
    assert scenario.performance[:4].tolist() == [[10, 20, 15.5], [20, 10, 15.5]] * 2
    expected = [[13, 23, 18.5], [1000, 95, 1000], [4, 4, 4], [51, 41, 46.5]]
    assert scenario.charged[:4].tolist() == expected


def test_default_steps_may_describe_the_algorithms(folder):
    plain = read_scenario(folder)
    steps = {"code": {"provides": ["lines"]}}
    describe(folder, default_steps=["basic", "code"], algorithm_feature_steps=steps)
    scenario = read_scenario(folder)
    assert scenario.id == plain.id
    assert scenario.notes == ["The features that describe algorithms are not used."]


def test_a_name_is_the_same_with_double_quotes_on_some_lines(folder):
    plain = read_scenario(folder)
    edit(folder / "algorithm_runs.arff", "i00003,1,left", 'i00003,1,"left"')
    assert read_scenario(folder).id == plain.id


@pytest.mark.parametrize(("maximize", "worst"), [(True, 15.5), (False, 20)])
def test_a_missing_quality_is_the_instances_worst(folder, maximize, worst):
    describe(folder, maximize=maximize)
    edit(folder / "algorithm_runs.arff", "i00000,1,left,10,ok", "i00000,1,left,?,crash")
    assert read_scenario(folder).performance[0].tolist() == [worst, 20, 15.5]


def test_the_first_measure_is_the_default(folder):
    kinds = {"performance_type": ["solution_quality", "runtime"], "maximize": [True, False]}
    describe(folder, **RUNTIME | kinds, performance_measures=["found", "time"])
    runs = [(row, 1, name, 7, 200, "ok") for row in ROWS for name in "ab"]
    write_runs(folder, runs, ("found", "time"))
    assert read_scenario(folder).performance[0, 0] == 7
    assert read_scenario(folder, "time").performance[0, 0] == 1000
    with pytest.raises(InputError, match=r"no measure 'speed'\. Choose from 'found', 'time'"):
        read_scenario(folder, "speed")


def test_repeated_missing_and_nominal_features(folder):
    describe(folder, feature_steps={"basic": {"provides": ["no", "size, in kB"]}})
    rows = [(row, 1, "x", "?") for row in ROWS] + [(ROWS[0], n, "y", 2 * n) for n in (2, 3, 4)]
    write_arff(folder / "feature_values.arff", {"no": "{x,y}", "'size, in kB'": "real"}, rows)
    features = read_scenario(folder).features
    np.testing.assert_array_equal(features[:2], [[0.25, 0.75, 6], [1, 0, np.nan]])


def test_order_quotes_and_spaces_change_nothing(folder):
    plain = read_scenario(folder)
    for path in folder.glob("*.arff"):
        head, data = path.read_text().split("@data\n")
        lines = ["'a, " + line.replace(",", "',", 1).replace(",", ", ") for line in data.split()]
        path.write_text("\ufeff" + head + "@DATA\r\n" + "\r\n".join(lines[::-1]) + "\n%\n", "utf-8")
    assert read_scenario(folder).id == plain.id


def test_blank_lines_are_no_rows(folder):
    plain = read_scenario(folder)
    for path in folder.glob("*.arff"):
        edit(path, "\ni00003", "\n\ni00003")
        path.write_text(path.read_text() + "\n\n")
    assert read_scenario(folder).id == plain.id


def test_ids_that_look_like_numbers(folder):
    plain = read_scenario(folder)
    for path in folder.glob("*.arff"):
        edit(path, "\ni0", "\n1")
    edit(folder / "cv.arff", "instance_id string", "instance_id numeric")
    edit(folder / "cv.arff", "10003,", "10003.0,")
    assert read_scenario(folder).id == plain.id


def test_folds_are_the_scenarios_own_or_said_not_to_be(folder):
    rows = [(row, n, 1 + at % (n + 1)) for at, row in enumerate(ROWS) for n in (1, 2)]
    write_arff(folder / "cv.arff", {"fold": "numeric"}, rows)
    assert read_scenario(folder).folds[:, :4].tolist() == [[1, 2, 1, 2], [1, 2, 3, 1]]

    (folder / "cv.arff").unlink()
    scenario = read_scenario(folder)
    assert len(np.unique(scenario.folds)) == 10
    assert "no cv.arff" in scenario.notes[0]


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("description.txt", "maximize:", "maximize: [", "not YAML"),
        ("description.txt", "maximize:", "maximise:", "'maximize' is missing"),
        ("description.txt", "- true", "- true\n- false", "one entry per measure"),
        ("description.txt", "- basic", "- fancy", "'fancy' is not among"),
        ("description.txt", "solution_quality", "runtime", "algorithm_cutoff_time above 0"),
        ("algorithm_runs.arff", "value", "worth", "one attribute 'value'"),
        ("algorithm_runs.arff", "0,1,left,10", "0,1,left,ten", "Line 8 has 'ten' for 'value'"),
        ("algorithm_runs.arff", "0,1,right", "0,1,left", "Line 9 repeats"),
        ("algorithm_runs.arff", "0,1,right,20,ok", "0,1,right", "Line 9"),
        ("feature_values.arff", "i00003", "other", "no row for 'i00003'"),
        ("feature_values.arff", "idle", "busy", "one attribute 'idle'"),
        ("cv.arff", "i00003,1,2\n", "", "needs a fold for 'i00003'"),
        ("cv.arff", "i00003,1,2", "i00003,1,?", "a whole number"),
        ("cv.arff", ",1,2", ",1,1", "0 instances to train on"),
    ],
)
def test_a_fault_is_named_with_its_file(folder, name, old, new, cause):
    edit(folder / name, old, new)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read_scenario(folder)


def test_too_many_algorithms_are_refused(folder):
    write_runs(folder, [(ROWS[0], 1, f"a{at}", 1, "ok") for at in range(101)])
    with pytest.raises(LimitError, match="101 algorithms"):
        read_scenario(folder)
