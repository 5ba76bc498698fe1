"""Through the whole product, the way in which a noisy table was saved changes no expected score."""

import gzip

import numpy as np
import pandas as pd
import pytest
from fastapi.testclient import TestClient

from samo.api.application import create_app
from tests.api.calls import post_table


@pytest.fixture
def client(service):
    with TestClient(create_app(service), base_url="http://localhost") as client:
        yield client


def test_rewritten_tables_get_the_same_expected_scores(client):
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 2, 90)
    clean = pd.DataFrame(
        {
            "city": rng.choice(["Zürich", "Bern", "Genève"], 90),
            "spent": (900 * (labels + rng.normal(0, 1.5, 90))).round(2),
            "joined": pd.Timestamp("2020") + pd.to_timedelta(rng.integers(0, 900, 90), "D"),
            "target": labels,
        }
    )
    european = clean.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y")
    dollars = [f"${n:,.2f}" if n >= 0 else f"(${-n:,.2f})" for n in clean.spent]
    american = clean.assign(spent=dollars).to_csv(index=False, sep="\t", date_format="%m/%d/%y")
    total = f"Total,{clean.spent.sum():.2f},,{labels.sum()}"
    shuffled = clean.assign(target=np.take(["yes", "no"], labels)).sample(frac=1, random_state=0)
    rewritten = [
        f"sep=;\n{european}".encode("cp1252"),
        american.encode("utf-16"),
        f"Customers,,,\n,,,\n{clean.to_csv(index=False)},,,\n{total}".encode(),
        gzip.compress(shuffled.iloc[:, ::-1].to_csv().encode()),
    ]

    def scores(content):
        ranking = post_table(client, content).json()["ranking"]
        return [(ranked["algorithm"], ranked["expected_score"]) for ranked in ranking]

    expected = scores(clean.to_csv(index=False).encode())
    assert len({score for _, score in expected}) > 1
    assert [scores(content) for content in rewritten] == [expected] * len(rewritten)
    assert scores(clean[10:].to_csv(index=False).encode()) != expected
