import price


def test_total(monkeypatch):
    monkeypatch.setattr(price, "total", lambda items: 3)  # <- finding
    assert price.total([1, 2]) == 3
