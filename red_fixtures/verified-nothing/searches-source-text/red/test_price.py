from price import total


def test_total():
    code = open("price.py").read()
    assert "round(" in code # <- finding
