import price


def test_total(monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    assert price.total([1, 2]) == 3
