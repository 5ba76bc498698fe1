from tests.synthetic import make_csv

ADMIN = {"Authorization": "Bearer sesame"}
LOCALHOST = "http://localhost:8000"


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def post_table(
    client, content=None, name="table.csv", path="/v1/recommendations", headers=None, **fields
):
    content = make_csv() if content is None else content
    return client.post(path, files={"file": (name, content)}, data=fields, headers=headers)


def detail_of(response, status):
    """Also checks that the response is a problem document."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["status"] == status
    return response.json()["detail"]


def start_fit(client, headers=None, content=None, test=None, **fields):
    files = {"file": ("table.csv", content or make_csv())}
    files |= {"test": ("test.csv", test)} if test else {}
    data = {"candidates": "nb,lr"} | fields
    return client.post("/v1/predictors", files=files, data=data, headers=headers)
