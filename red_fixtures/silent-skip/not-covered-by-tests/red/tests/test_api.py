import pytest


def test_list_books(client):
    assert client.get("/books").json() == []


@pytest.mark.skip
def test_add_book(client):
    assert client.post("/books").status_code == 201


# Still to do: listLoans
