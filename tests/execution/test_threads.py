import threading
import warnings

import pytest

from samo.execution.threads import ThreadPool


def test_results_and_errors_come_back():
    with ThreadPool(2) as pool:
        assert pool.submit(divmod, 7, 2).result() == (3, 1)
        with pytest.raises(ZeroDivisionError):
            pool.submit(divmod, 7, 0).result()


def test_a_straggler_does_not_leave_warnings_silenced():
    before, inside, released = list(warnings.filters), threading.Event(), threading.Event()

    def straggle():
        with warnings.catch_warnings():
            inside.set()
            released.wait()

    with ThreadPool(1) as pool, warnings.catch_warnings(action="ignore"):
        future = pool.submit(straggle)
        inside.wait()
    released.set()
    future.result()
    assert warnings.filters == before
