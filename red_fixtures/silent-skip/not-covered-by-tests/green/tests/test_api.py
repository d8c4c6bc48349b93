def test_list_books(client):
    assert client.get("/books").json() == []


def test_add_book(client):
    assert client.post("/books").status_code == 201


def test_nothing_is_lent_at_first(api):
    assert api.list_loans() == []
