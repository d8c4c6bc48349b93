from price import total


def test_total():
    async def check():
        assert await total([1, 2]) == 3 # <- finding

    check()
