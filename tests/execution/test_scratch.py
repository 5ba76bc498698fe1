import os
import shutil
import subprocess
import sys
import tempfile

import numpy as np
import psutil
import pytest

from samo.execution.scratch import delete_abandoned_scratch, get, put, scratch_folder
from tests.waiting import eventually


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot lock a folder")
def test_only_scratch_that_nobody_holds_is_deleted(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with scratch_folder() as live:
        (live / "upload").write_text("rows")
        shutil.copytree(live, f"{live}-of-a-killed-process")
        other = shutil.copytree(live, tmp_path / "samo-notes")
        delete_abandoned_scratch()
        assert set(tmp_path.iterdir()) == {live, other}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot lock a folder")
def test_the_worker_of_a_killed_process_deletes_its_rows(tmp_path):
    program = """
import os
from samo.execution.pool import LocalPool
from samo.execution.scratch import scratch_folder
with scratch_folder() as folder, LocalPool(1) as pool:
    print(pool.submit((folder / "upload").write_text, "rows").result(), flush=True)
    os.kill(os.getpid(), 9)
"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    killed = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True)
    assert (killed.returncode, killed.stdout) == (-9, b"4\n")
    eventually(lambda: not list(tmp_path.glob("samo-*")), 30)


def test_readers_share_arrays_but_not_what_they_write(tmp_path):
    cells = np.ones((5_000_000, 2), order="F")
    odd = [np.arange(3, dtype="int8"), np.empty(0), np.array(["a", None]), np.arange(9.0)[::2]]
    path = put(tmp_path / "rows", [*odd, cells])
    before = psutil.Process().memory_info().rss
    (*others, mine), (*_, theirs) = get(path), get(path)
    assert psutil.Process().memory_info().rss - before < cells.nbytes / 4
    assert [each.tolist() for each in others] == [each.tolist() for each in odd]
    assert mine.flags.aligned
    assert mine.flags.f_contiguous
    mine[0] = 7
    put(path, "something else")
    assert np.array_equal(theirs, cells)
