import pytest

from samo.errors import InputError
from samo.fusion.command.definitions import locate, split_definitions

NAMES = [
    "a",
    "b",
    "Lab_x",
    "lab_y",
    "height, cm",
    "1-2",
    "c*",
    "3",
    "p=q",
    "saw-tooth",
    "w [kg]",
    "y",
]


def columns(text, names=NAMES):
    return locate(split_definitions([f"one={text}", "two=1"]), ["z", *names], len(names))["one"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("b, a,", ["a", "b"]),
        ("LAB X", ["Lab_x"]),
        ("2", ["a"]),
        ("4-5,2", ["a", "Lab_x", "lab_y"]),
        ("a:lab_x,b", ["a", "b", "Lab_x"]),
        ("p=q-saw-tooth", ["p=q", "saw-tooth"]),
        ("a,lab_y:height, cm", ["a", "lab_y", "height, cm"]),
        ("lab_*", ["lab_y"]),
        ("LAB_?", ["Lab_x", "lab_y"]),
        ("*[kg]", ["w [kg]"]),
        ("a,height, cm,b", ["a", "b", "height, cm"]),
        *((name, [name]) for name in ("1-2", "c*", "3", "p=q", "saw-tooth")),
    ],
)
def test_columns_are_found_in_the_files_order(text, expected):
    assert columns(text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("saw-toth", "view 'one': There is no column 'saw-toth'. Did you mean 'saw-tooth'"),
        ("a:lab_yy", "no column 'lab_yy'. Did you mean 'lab_y'"),
        ("0-4", "numbered from 1 to 13"),
        ("99", "numbered from 1 to 13"),
        ("b:a", "runs backwards"),
        ("x_*", "No column fits"),
        (",", "names no column"),
        ("10-13", "holds the target 'y'"),
        ("z,a", "'one' and 'two' both hold 'z'"),
    ],
)
def test_a_slip_is_named(text, message):
    with pytest.raises(InputError, match=message):
        columns(text)


def test_a_pattern_takes_spaces_for_underscores():
    names = ["Vib Axial", "Vibrant", "vib peak", "y"]
    assert locate({"a": "vib_*"}, names, 3) == {"a": ["Vib Axial", "vib peak"]}


def test_a_range_with_two_readings_is_refused():
    with pytest.raises(InputError, match="several ranges"):
        columns("a-b-c", ["a", "a-b", "b-c", "c", "y"])


@pytest.mark.parametrize(
    ("definitions", "message"),
    [
        (["a=1"], "at least two"),
        (["a=1", "a =2"], "Two views are named 'a'"),
        (["a=1", "2-5"], "not NAME=COLUMNS"),
        (["a=1", "=2"], "not NAME=COLUMNS"),
        ([f"v{n}={n}" for n in range(21)], "the limit is 20"),
    ],
)
def test_definitions_are_checked_without_the_file(definitions, message):
    with pytest.raises(InputError, match=message):
        split_definitions(definitions)
