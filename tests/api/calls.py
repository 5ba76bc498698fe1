from tests.synthetic import make_csv

ADMIN = {"Authorization": "Bearer sesame"}


def post_table(client, content=None, name="table.csv", path="/v1/recommendations", **fields):
    content = make_csv() if content is None else content
    return client.post(path, files={"file": (name, content)}, data=fields)


def detail_of(response, status):
    """Also checks that the response is a problem document."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["status"] == status
    return response.json()["detail"]
