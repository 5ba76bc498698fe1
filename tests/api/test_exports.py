import pytest

from tests.api.calls import detail_of, post_table
from tests.tables.exports import EXPORTS, WORDS, csv, libsvm, survey, zipped


def dataset_of(client, content, **fields):
    response = post_table(client, content, path="/v1/meta-features", **fields)
    assert response.status_code == 200, response.text
    return response.json()["dataset"]


@pytest.mark.parametrize("form", EXPORTS)
def test_every_export(client, form):
    dataset = dataset_of(client, EXPORTS[form](survey()), target="y")
    used = {column["name"]: column["kind"] for column in dataset["columns"] if column["used"]}
    assert used == {"a": "numeric", "b": "numeric", "city": "categorical"}
    assert dataset["class_counts"] == {"no": 30, "yes": 30}


def test_libsvm(client):
    columns = dataset_of(client, libsvm(survey()))["columns"]
    assert [column["kind"] for column in columns] == ["numeric", "numeric"]


def test_the_encoding_is_named_and_can_be_set(client):
    content = csv(survey().assign(y=WORDS["cp1251"] * 20, city="x"), "cp1251")
    detected = dataset_of(client, content, target="y")
    assert (detected["encoding"], list(detected["class_counts"])) == ("cp1251", WORDS["cp1251"])
    assert dataset_of(client, content, target="y", encoding="KOI8-R")["encoding"] == "koi8-r"
    assert "no such encoding" in detail_of(post_table(client, content, encoding="klingon"), 422)


def test_archives(client):
    several = zipped(**{"train.csv": csv(survey()), "test.csv": csv(survey(20))})
    assert "'test.csv'" in detail_of(post_table(client, several), 422)
    assert dataset_of(client, several, target="y", sheet="train.csv")["sheet"] == "train.csv"
    assert "max_bytes" in detail_of(post_table(client, zipped(big="1,a\n" * 10**5)), 413)
