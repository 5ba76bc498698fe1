import pytest

from samo import bundled
from samo.catalogue.paper import PAPER
from samo.metabase.entries import snapshot_of
from samo.metabase.folder import read_folder
from samo.study.paper import paper_part, published
from samo.tasks.metrics import PAPER_METRICS


def test_every_listed_dataset_is_shipped():
    assert len(paper_part(snapshot_of(read_folder(bundled.METABASE).entries)).datasets) == 235


@pytest.mark.parametrize("metric", PAPER_METRICS)
def test_the_published_tables_agree_with_each_other(metric):
    wins = [published("wins", candidate)[metric] for candidate in PAPER]
    assert sum(wins) == 260
    assert published("error", "most_frequent")[metric] == round(100 - max(wins) / 2.6, 1)
    assert (
        published("error", "samo_own_folds")[metric] == published("search_error", "hybrid")[metric]
    )
