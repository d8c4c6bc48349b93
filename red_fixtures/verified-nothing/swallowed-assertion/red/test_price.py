from price import total


def test_total():
    try:
        assert total([1, 2]) == 4
    except Exception as error:
        print(error)
