from concurrent.futures import Future

import pytest
from pydantic import BaseModel

from samo.study.runs import Runs


class Number(BaseModel, frozen=True):
    value: int


class InlinePool:
    workers = 0

    def submit(self, function, seconds=None):
        future = Future()
        future.set_result(function())
        return future


def test_a_stopped_study_resumes_and_other_data_starts_afresh(tmp_path):
    worked, breaking = [], {2}

    def square(number):
        if number.value in breaking:
            raise KeyboardInterrupt
        worked.append(number.value)
        return Number(value=number.value**2)

    def squares(data_id):
        specs = [Number(value=value) for value in (0, 1, 1, 2, 3)]
        results = Runs(tmp_path, data_id, InlinePool()).results(square, specs, Number)
        return [result.value for result in results.values()]

    with pytest.raises(KeyboardInterrupt):
        squares("a")
    breaking.clear()
    assert squares("a") == [0, 1, 4, 9]
    assert worked == [0, 1, 2, 3]

    for kept in tmp_path.iterdir():
        kept.write_text(kept.read_text().replace("9}", ""))
    assert squares("a") == [0, 1, 4, 9]
    assert worked[4:] == [3]

    squares("b")
    assert worked[5:] == [0, 1, 2, 3]
