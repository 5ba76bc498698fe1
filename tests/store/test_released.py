"""The rankers that release 0.2.0 stored keep their ids and their answers."""

import json
import shutil
from pathlib import Path

import pytest

from samo.app.answers import Question
from samo.app.measuring import Source, profile_here
from samo.app.service import Service
from samo.app.transfer import export_folder
from samo.errors import UnavailableError
from samo.metabase.folder import read_folder
from samo.settings import Settings
from samo.tables.options import Limits, ReadOptions


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("released") / "0.2.0.zip", tmp_path)
    return tmp_path


def assert_answers_as_it_did(old, **settings):
    table = Source(old / "table.csv", "t", ReadOptions(), Limits()).read()
    with Service(Settings(**settings)) as service:
        assert len(service.snapshot().datasets) == 16
        for metric, then in json.loads((old / "answered.json").read_text()).items():
            now = service.recommend(Question(metric=metric), lambda k: profile_here(table, k))
            scores = {row.algorithm: row.expected_score for row in now.ranking}
            assert (now.model.id, list(scores)) == (then["id"], list(then["scores"]))
            assert scores == pytest.approx(then["scores"], abs=5e-4)
            assert "model_drifted" not in [warning.code for warning in now.warnings]
        export_folder(service.database, old / "again")


def test_its_database_answers_as_it_did_and_so_does_an_export_of_that(old):
    assert_answers_as_it_did(old, home=old, metabase=old)
    shutil.move(old / "again", old / "upgraded")
    assert_answers_as_it_did(old, home=old / "new", metabase=old / "upgraded")


def test_its_export_answers_as_it_did(old):
    assert_answers_as_it_did(old, home=old / "new", metabase=old / "export")


def test_an_export_of_a_later_format_is_refused_in_words(old):
    (old / "export" / "versions.json").write_text('{"format": 99}')
    with pytest.raises(UnavailableError, match="Upgrade samo"):
        read_folder(old / "export")
