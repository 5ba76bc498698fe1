import shutil
import sys
import tempfile

import pytest

from samo.execution.scratch import delete_abandoned_scratch, scratch_folder


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot lock a folder")
def test_only_scratch_that_nobody_holds_is_deleted(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with scratch_folder() as live:
        (live / "upload").write_text("rows")
        shutil.copytree(live, f"{live}-of-a-killed-process")
        other = shutil.copytree(live, tmp_path / "samo-notes")
        delete_abandoned_scratch()
        assert set(tmp_path.iterdir()) == {live, other}
