import csv
import io

import pytest

from samo.app.active_rankers import ActiveRankers
from samo.app.profiler import Profiler
from samo.catalogue.paper import PAPER
from samo.catalogue.registry import CATALOGUE
from tests.api.calls import ADMIN, detail_of, post_table
from tests.synthetic import make_csv
from tests.waiting import eventually


def ended(client, job_id):
    def look():
        job = client.get(f"/v1/jobs/{job_id}").json()
        return job["status"] not in ("queued", "running") and job

    return eventually(look)


def on_disk(served, text):
    return any(text in path.read_bytes() for path in served.settings.home.iterdir())


def marked_csv(mark):
    """The mark is in a cell, where no answer repeats it."""
    return make_csv().replace(b",red,", b"," + mark + b",")


def test_a_recommendation_is_verified_compared_exported_and_its_rows_deleted(client, served):
    fields = {"verify_seconds": 600, "candidates": "nb,lr", "metric": "f1", "time": "height"}
    answer = post_table(client, marked_csv(b"secret-1"), "=größe().csv", **fields).json()
    assert answer["verification"]["status"] == "queued"
    assert {c["name"]: c["reason"] for c in answer["dataset"]["columns"] if not c["used"]} == {
        "height": "the time column, which decides the folds"
    }

    job = ended(client, answer["verification"]["job_id"])
    later = client.get(f"/v1/recommendations/{answer['id']}").json()
    race = later["verification"]
    assert later | {"verification": None} == answer | {"verification": None}
    assert (race["status"], race["scheme"]) == ("succeeded", "time_ordered")
    assert job["result"]["results"] == race["results"]
    assert all(r["interval"][0] <= r["score"] <= r["interval"][1] for r in race["results"])
    assert [r["algorithm"] for r in race["references"]] == ["majority", "lightgbm"]
    eventually(lambda: not on_disk(served, b"secret-1"))

    only = {"dataset": "=größe().csv"}
    [entry] = client.get("/v1/recommendations", params=only).json()["items"]
    [first] = [r for r in race["results"] if r["algorithm"] == entry["top_algorithm"]]
    assert entry["verification"]["regret"] == first["behind"]
    sheet = client.get("/v1/recommendations.csv", params=only).content.decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(sheet))
    assert (row["dataset"], row["winner"]) == ("'=größe().csv", race["winner"])
    assert float(row["first_choice_score"]) == first["score"]

    script = f"/v1/recommendations/{answer['id']}/pipeline"
    assert f"Cross-validates {race['winner']} " in client.get(script).text
    assert "time='height'" in client.get(script).text
    assert "SVC(random_state=0)" in client.get(script, params={"algorithm": "svm"}).text
    assert "algorithm" in detail_of(client.get(script, params={"algorithm": "xgb"}), 422)


def test_a_metric_goes_by_the_name_that_was_chosen(client, served, monkeypatch):
    ranker = served.active_rankers.get("f1", True)
    monkeypatch.setattr(ActiveRankers, "get", lambda *_: ranker)  # there is none for recall
    for metric, label in [("recall", "macro recall"), ("Balanced_Accuracy", "balanced accuracy")]:
        stored = client.get(post_table(client, metric=metric).headers["location"]).json()
        assert (stored["metric"], stored["metric_label"]) == ("recall", label)


def test_a_budget_too_short_to_start_lists_all_nine_without_scores(client):
    answer = post_table(client, verify_seconds=0.001).json()
    job = ended(client, answer["verification"]["job_id"])
    race = client.get(f"/v1/recommendations/{answer['id']}").json()["verification"]
    assert (job["status"], race["status"], race["winner"]) == ("failed", "failed", None)
    assert race["verdict"] == job["error"]
    assert race["verdict"].startswith("Time ran out before any")
    assert {r["algorithm"]: (r["status"], r["score"]) for r in race["results"]} == dict.fromkeys(
        PAPER, ("timed_out", None)
    )


@pytest.mark.parametrize("ending", ["cancelled", "forgotten", "failed"])
def test_the_rows_go_however_the_job_ends(client, served, scratch, monkeypatch, ending):
    mark = f"secret-{ending}".encode()
    fields = {"time": "colour"} if ending == "failed" else {}
    monkeypatch.setattr(Profiler, "check_folds", lambda *_: None)  # so that the job meets the fault
    answer = post_table(client, marked_csv(mark), exhaustive=True, **fields).json()
    job_id, entry = answer["verification"]["job_id"], f"/v1/recommendations/{answer['id']}"
    assert on_disk(served, mark)
    eventually(lambda: client.get(entry).json()["verification"]["results"])
    if ending == "cancelled":
        assert client.delete(f"/v1/jobs/{job_id}").json()["status"] == "cancelled"
        rows = client.get(entry).json()["verification"]["results"]
        assert "running" not in {row["status"] for row in rows}
    elif ending == "forgotten":
        client.delete(entry)
        detail_of(client.get(f"/v1/jobs/{job_id}"), 404)
    else:
        assert "neither dates nor numbers" in ended(client, job_id)["error"]
    eventually(lambda: not on_disk(served, mark))
    eventually(lambda: not list(scratch.glob("samo-*")))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"verify_seconds": -1}, "verify_seconds"),
        ({"verify_seconds": "nan"}, "verify_seconds"),
        ({"verify_seconds": 1e9}, "at most 3600"),
        ({"group": "colour", "time": "height"}, "either grouped or time-ordered"),
        ({"time": "colour", "verify_seconds": 5}, "neither dates nor numbers"),
        ({"group": "color"}, "Did you mean"),
    ],
)
def test_bad_fields_are_refused_at_once(client, fields, cause):
    assert cause in detail_of(post_table(client, **fields), 422)


def test_an_admin_adds_and_removes_a_dataset(client, served):
    def add(content, headers=ADMIN, **fields):
        files = {"file": ("mine.csv", content)}
        return client.post("/v1/admin/datasets", files=files, data=fields, headers=headers)

    detail_of(add(make_csv(7), headers={}), 401)
    detail_of(add(b"x" * 200_000), 413)
    job = ended(client, add(make_csv(7), name="a/b", family="ours").json()["id"])
    assert (job["status"], len(job["result"]["computed"])) == ("succeeded", 3 + len(CATALOGUE))
    assert [d.family for d in served.snapshot().datasets if d.name == "a/b"] == ["ours"]

    header, *rows = make_csv(7).splitlines()
    twin = add(b"\n".join([header.upper(), *reversed(rows)]))
    assert "already has this table, as 'a/b'" in ended(client, twin.json()["id"])["error"]

    detail_of(client.delete("/v1/admin/datasets/a/b"), 401)
    assert on_disk(served, b"cells.npy")
    assert client.delete("/v1/admin/datasets/a/b", headers=ADMIN).status_code == 204
    assert not on_disk(served, b"cells.npy")
    detail_of(client.delete("/v1/admin/datasets/a/b", headers=ADMIN), 404)


def test_an_answer_is_verified_later_by_its_owner_with_its_table(team, new_key):
    ann, bob = new_key("ann"), new_key("bob")
    answer = post_table(team, headers=ann, candidates="nb", exclude="colour").json()

    def verify(headers, content=None, seconds=600):
        fields = {"recommendation": answer["id"], "verify_seconds": seconds}
        return post_table(team, content, "renamed.csv", "/v1/verifications", headers, **fields)

    assert "no recommendation" in detail_of(verify(bob), 404)
    assert "not the table" in detail_of(verify(ann, make_csv(1)), 422)
    assert "verify_seconds" in detail_of(verify(ann, seconds=0), 422)
    replaced, kept = (verify(ann).json()["verification"]["job_id"] for _ in range(2))
    stored = team.get(f"/v1/recommendations/{answer['id']}", headers=ann).json()
    assert stored["verification"]["job_id"] == kept != replaced
    assert [job["id"] for job in team.get("/v1/jobs", headers=ann).json()["items"]] == [kept]
    assert team.get("/v1/jobs", headers=bob).json()["items"] == []
    team.delete(f"/v1/recommendations/{answer['id']}", headers=ann)
