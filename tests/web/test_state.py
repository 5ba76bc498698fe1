"""What the page shows stays true through late replies, outages, Back and changes of key."""

import re
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from samo.store import history, keys, schema
from samo.store.identity import new_id
from samo.tasks.options import SplitOptions
from tests.synthetic import make_csv
from tests.web.steps import ask, choose, downloaded, enter_key, press, rank, stored, visit

HISTORY = re.compile(r"/v1/recommendations\?")


@pytest.fixture
def new_key(behind):
    def new_key(name):
        with behind.database.writing() as connection:
            return keys.create(connection, name).key

    yield new_key
    with behind.database.writing() as connection:
        connection.execute(schema.keys.delete())


@pytest.fixture
def remember(behind, api):
    """Puts copies of one answer in the history, newest first, under these names."""

    def remember(*names, key=None):
        answer = ask(api, "original.csv")
        with behind.database.writing() as connection:
            entry, _ = history.entry_and_options(connection, answer["id"])
            text, _ = history.answer(connection, answer["id"])
            for age, name in enumerate(names):
                change = {
                    "id": new_id(),
                    "created_at": entry.created_at - timedelta(seconds=age),
                    "dataset": entry.dataset.model_copy(update={"name": name}),
                }
                owner = key and keys.id_of(connection, key.encode())
                history.add(
                    connection, entry.model_copy(update=change), text, SplitOptions(), owner
                )

    return remember


def hold(page, address, method):
    """Delays the first such call. Returns functions that wait for it, and let it through."""
    held = []

    def take(call):
        if held or call.request.method != method:
            call.fallback()
        else:
            held.append(call)
            held.append(call.fetch() if method == "GET" else None)

    def wait():
        while len(held) < 2:
            page.wait_for_timeout(50)

    def release():
        call, response = held
        call.fulfill(response=response) if response else call.continue_()

    page.route(address, take)
    return wait, release


def test_a_second_key_sees_nothing_of_a_revoked_one(page, behind, new_key, remember):
    first, second = new_key("first"), new_key("second")
    remember("theirs.csv", key=second)
    choose(page, make_csv(), name="private.csv")
    enter_key(page, "guess")
    expect(page.get_by_role("dialog")).to_contain_text("was not accepted")
    enter_key(page, first)
    press(page, "Rank the classifiers")
    expect(page.get_by_label("Prediction")).to_be_visible()
    visit(page, "History")
    expect(page.get_by_role("link", name="private.csv")).to_be_visible()
    with behind.database.writing() as connection:
        keys.revoke(connection, "first")

    with page.expect_download() as download:
        press(page, "Export as CSV")
        expect(page.get_by_role("dialog")).to_be_visible()
        expect(page.locator("main")).not_to_contain_text("private.csv")
        enter_key(page, second)
    assert "private.csv" not in download.value.path().read_text()
    expect(page.locator("tbody a")).to_have_text(["theirs.csv"])
    page.evaluate("history.back()")
    expect(page.get_by_role("alert")).to_contain_text("There is no recommendation")
    page.evaluate("history.back()")
    expect(page.get_by_text("Drop a table here")).to_be_visible()


def test_a_forgotten_key_leaves_no_filter_in_any_address(page, new_key):
    key = new_key("mine")
    page.get_by_role("link", name="History").click()
    enter_key(page, key)
    page.get_by_label("File name").fill("merger")
    visit(page, "Models")
    visit(page, "History")
    page.get_by_label("File name").fill("layoffs")
    press(page, "Forget key")
    press(page, "Cancel")
    expect(page.get_by_role("alert")).to_contain_text("This needs an API key")
    assert page.evaluate("location.hash") == "#/history"
    page.evaluate("history.go(-2)")
    enter_key(page, key)
    expect(page.get_by_text("No answers yet")).to_be_visible()
    assert page.evaluate("location.hash") == "#/history"


def test_a_wrong_admin_token_leaves_the_users_key_alone(page, new_key, remember):
    key = new_key("mine")
    remember("mine.csv", key=key)
    page.get_by_role("link", name="Models").click()
    enter_key(page, key)
    press(page, "Retrain")
    enter_key(page, "guess")
    expect(page.get_by_role("dialog")).to_contain_text("was not accepted")
    press(page, "Cancel")
    expect(page.get_by_role("alert")).to_contain_text("This needs the admin token")
    visit(page, "History")
    expect(page.locator("tbody a")).to_have_text(["mine.csv"])


def test_a_late_answer_does_not_take_over_from_another_file(page):
    choose(page, make_csv(), name="old.csv")
    wait, release = hold(page, "**/v1/recommendations", "POST")
    press(page, "Rank the classifiers")
    wait()
    page.get_by_role("link", name="Another file").click()
    choose(page, make_csv(1), name="new.csv")
    expect(page.get_by_role("heading", level=1)).to_have_text("new.csv")
    with page.expect_event("requestfinished", lambda call: call.url.endswith("/recommendations")):
        release()
    page.get_by_label("Use colour").uncheck()
    assert rank(page)["dataset"]["name"] == "new.csv"


def test_rows_deleted_in_quick_succession_stay_deleted_and_the_focus_stays(page, remember):
    remember("quick-a.csv", "quick-b.csv", "quick-c.csv")
    page.goto("/#/history?search=quick-")
    page.on("dialog", lambda question: question.accept())
    expect(page.locator("tbody tr")).to_have_count(3)
    wait, release = hold(page, HISTORY, "GET")
    press(page, "Delete the answer for quick-b.csv")
    wait()
    press(page, "Delete the answer for quick-a.csv")
    expect(page.locator("tbody a")).to_have_text(["quick-c.csv"])
    expect(page.get_by_label("Delete the answer for quick-c.csv")).to_be_focused()
    release()
    assert downloaded(page, "Export as CSV").count("quick-") == 1
    expect(page.locator("tbody a")).to_have_text(["quick-c.csv"])


def test_back_finds_the_place_in_a_long_history(page, remember):
    remember(*(f"sales {number}.csv" for number in range(55)))
    visit(page, "History")
    page.get_by_label("File name").fill("sales")
    expect(page.locator("tbody a").first).to_have_text("sales 0.csv")
    press(page, "Show older")
    expect(page.get_by_role("link", name="sales 50.csv")).to_be_focused()
    page.get_by_role("link", name="sales 53.csv").click()
    expect(page.get_by_label("Prediction")).to_be_visible()
    page.evaluate("history.back()")
    expect(page.get_by_role("link", name="sales 53.csv")).to_be_in_viewport()
    expect(page.get_by_role("link", name="sales 53.csv")).to_be_focused()


def test_an_older_answer_keeps_its_own_options(page):
    choose(page, make_csv())
    page.get_by_label("Use colour").uncheck()
    first = rank(page)
    page.get_by_role("link", name="Change options").click()
    page.get_by_label("Use colour").check()
    page.get_by_label("Metric").select_option("f1")
    rank(page)
    page.goto(f"/#/answers/{first['id']}")
    expect(page.get_by_text("ranked by accuracy")).to_be_visible()
    page.get_by_role("link", name="Change options").click()
    expect(page.get_by_label("Metric")).to_have_value("accuracy")
    expect(page.get_by_label("Use colour")).not_to_be_checked()


def test_a_bookmarked_answer_is_verified_in_place_and_watched_through_outages(page, api):
    answer = ask(api, "watched.csv", candidates="nb,lr")
    page.goto(f"/#/answers/{answer['id']}")
    choose_again = page.get_by_label("The same file")
    expect(choose_again).to_be_visible()
    choose(page, make_csv(1))
    press(page, "Verify")
    expect(page.get_by_role("alert")).to_contain_text("not the table that was ranked")

    choose(page, make_csv())
    page.get_by_label("At most").select_option("600")
    polls = f"**/v1/recommendations/{answer['id']}"
    page.route(polls, lambda call: call.abort())
    press(page, "Verify")
    expect(page.get_by_role("alert")).to_contain_text("did not reach the server")
    page.route(polls, lambda call: call.fulfill(status=502, body="Bad Gateway"))
    expect(page.get_by_role("alert")).to_contain_text("status 502. The page keeps trying")
    page.unroute(polls)
    expect(page.get_by_role("status")).to_contain_text("Measured best")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert stored(page)["id"] == answer["id"]


def test_a_running_verification_ends_in_the_history_too(page, api):
    ask(api, "running.csv")
    listed = api.get("/recommendations?search=running").json()
    race = listed["items"][0]["verification"] = {"status": "running"}
    page.route(HISTORY, lambda call: call.fulfill(json=listed))
    visit(page, "History")
    expect(page.get_by_role("cell", name="running", exact=True)).to_be_visible()
    winner = listed["items"][0]["top_algorithm"]
    race.update(status="succeeded", winner=winner, winner_score=0.9, not_shown_worse=True)
    expect(page.get_by_role("cell", name="won", exact=True)).to_be_visible()
