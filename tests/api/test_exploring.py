from pathlib import Path
from statistics import fmean

import pytest

from samo.app.exploring import survey
from samo.catalogue.registry import CATALOGUES
from tests.api.calls import detail_of, post_table


def columns_of(client, content, **fields):
    return post_table(client, content, path="/v1/columns", **fields).json()


def test_the_example_is_the_one_in_the_repository(client):
    example = Path(__file__).parents[2] / "examples" / "churn.csv"
    assert client.get("/v1/example").content == example.read_bytes()


def test_columns_are_listed_before_there_is_a_target(client):
    preview = columns_of(client, client.get("/v1/example").content)
    columns = {column["name"]: column for column in preview["columns"]}
    assert (preview["rows"], preview["target"], len(columns)) == (800, None, 11)
    assert (columns["customer_id"]["kind"], columns["customer_id"]["used"]) == ("identifier", False)
    tasks = [columns[name]["task"] for name in ("churned", "monthly_fee", "customer_id")]
    assert tasks == ["classification", "regression", None]
    assert all(column["could_be_target"] == bool(column["task"]) for column in columns.values())
    assert columns["churned"]["examples"] == ["yes", "no"]


def test_a_column_that_may_number_the_rows_is_suspected(client):
    table = b"serial,x,y\n" + b"".join(b"%d,%d.5,%d\n" % (2 * n, n, n % 2) for n in range(60))
    assert [each["suspected"] for each in columns_of(client, table)["columns"]] == [
        True,
        False,
        False,
    ]


def test_a_key_tells_twin_columns_apart(client):
    table = b"x,a,a\n" + b"".join(b"%d.5,p%d,q%d\n" % (n, n % 2, n % 3) for n in range(30))
    keys = [column["key"] for column in columns_of(client, table)["columns"]]
    answers = [post_table(client, table, path="/v1/meta-features", target=key) for key in keys[1:]]
    assert [answer.json()["dataset"]["classes"] for answer in answers] == [2, 3]


def test_a_file_without_rows_is_refused(client):
    assert "no rows" in detail_of(post_table(client, b"a,b\n", path="/v1/columns"), 422)


def test_the_overview_agrees_with_the_list_of_datasets(client):
    overview = client.get("/v1/meta-base?metric=f1").json()
    listed = client.get("/v1/datasets?metric=f1").json()["items"]
    listed = [each for each in listed if each["complete"]]
    assert len({tuple(each["position"]) for each in overview["datasets"]}) == len(listed)
    assert sum(each["wins"] for each in overview["candidates"]) == pytest.approx(len(listed))
    first = overview["candidates"][0]
    regrets = [max(d["scores"].values()) - d["scores"][first["algorithm"]] for d in listed]
    assert first["mean_regret"] == pytest.approx(fmean(regrets))


def test_an_empty_meta_base_has_an_empty_overview(empty_service):
    assert survey(empty_service, "accuracy").datasets == []


def test_a_model_shows_its_front(client, trained):
    model = trained.models[0]
    shown = client.get(f"/v1/models/{model.id}").json()
    assert shown["front"] == model.blueprint.model_dump()["front"]
    assert "no model" in detail_of(client.get("/v1/models/unknown"), 404)


def test_scores_that_differ_by_a_rounding_error_share_the_win(service, monkeypatch):
    snapshot = service.snapshot()
    scores = snapshot.datasets[0].scores["accuracy"]
    scores.update(dict.fromkeys(scores, 0.1), rf=0.3, nb=0.1 + 0.2)
    monkeypatch.setattr(service, "snapshot", lambda _: snapshot)
    assert survey(service, "accuracy").datasets[0].winners == ["rf", "nb"]


def test_the_catalogue_has_words_for_every_name(client):
    catalogue = client.get("/v1/catalogue").json()
    candidates = {each["name"]: each for each in catalogue["candidates"]}
    metrics = {each["name"]: each for each in catalogue["metrics"]}
    listed = [(each["task"], each["name"]) for each in catalogue["candidates"]]
    assert listed == [(task, name) for task, names in CATALOGUES.items() for name in names]
    assert (candidates["rf"]["title"], metrics["f1"]["title"]) == ("random forest", "macro F1")
    assert metrics["balanced_accuracy"]["same_as"] == "recall"
