from rows import load


def test_totals():
    for row in load():
        assert row.total > 0
