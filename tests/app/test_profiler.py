import io

import pytest

from samo.app import measuring
from samo.app.profiler import Profiler
from samo.errors import LimitError
from samo.profiling.probe.names import TEAMS
from samo.settings import Settings
from samo.tables.options import ReadOptions
from tests.synthetic import make_csv
from tests.threads import ThreadPool

READ, MEASURE = measuring.stage, measuring.measure_staged
PROBE = [MEASURE] * len(TEAMS)


@pytest.fixture
def tasks_for():
    """Profiles an upload, and tells which tasks that took."""
    with ThreadPool() as pool:
        profiler = Profiler(pool, Settings(limits={"max_bytes": 5000}))

        def tasks_for(content, kinds=("features", "probe"), key_id=None, **options):
            pool.submitted.clear()
            profile = profiler.profile(
                io.BytesIO(content), "t.csv", ReadOptions(**options), lambda *_: kinds, key_id
            )
            assert set(profile.values) == set(kinds)
            return pool.submitted

        yield tasks_for


def test_only_what_is_new_about_an_upload_is_worked_out(tasks_for):
    header, *rows = make_csv().splitlines(keepends=True)
    assert tasks_for(make_csv(), ("features",)) == [READ, MEASURE]
    assert tasks_for(make_csv()) == [READ, *PROBE]
    assert tasks_for(make_csv()) == []
    assert tasks_for(b"".join([header, *reversed(rows)])) == [READ]
    assert tasks_for(make_csv(), target="colour") == [READ, *PROBE, MEASURE]


def test_an_upload_past_the_limit_is_refused(tasks_for):
    with pytest.raises(LimitError, match="5,000 bytes"):
        tasks_for(make_csv(rows=400))


def test_one_keys_upload_saves_another_no_work(tasks_for):
    first = list(tasks_for(make_csv(), key_id="a"))
    assert tasks_for(make_csv(), key_id="b") == first
    assert tasks_for(make_csv(), key_id="b") == []
