import pytest

from denominator.shapes.verified_nothing.assertions import judge_assertions
from support.source import verdicts

SILENT = "def test_total():\n    total([1])\n"
SUPPORT = {
    "tests/conftest.py": "@pytest.fixture\ndef leak_guard():\n    yield\n    assert not leaks()\n",
    "tests/util.py": "def same(a, b):\n    assert a == b\n\nclass Case(TestCase):\n"
    "    def round_trip(self, value):\n        self.assertEqual(load(dump(value)), value)\n",
}


def judged(source, **options):
    return verdicts(judge_assertions, {"tests/test_price.py": source}, **{"base": SUPPORT, **options})


@pytest.mark.parametrize(
    "source",
    [
        SILENT,
        "async def test_total():\n    pass\n",
        "def test_total_raises():\n    total([])\n",
        "def check(items):\n    total(items)\n\ndef test_total():\n    check([1])\n",
        "class PriceTests(TestCase):\n    def test_total(self):\n        self.client.get('/')\n",
        "def test_view(app):\n    @app.route('/')\n    def view():\n        raise KeyError\n    app.get('/')\n",
    ],
)
def test_a_new_test_without_an_assertion_fails(source):
    assert judged(source) == ["fail no-assertion"]


@pytest.mark.parametrize(
    "source",
    [
        "def test_a():\n    with pytest.raises(TypeError):\n        class Bad(Final): ...\n",
        "def test_a():\n    with pytest.warns(UserWarning):\n        model.old = 1\n",
        "def test_a():\n    try:\n        run()\n    except KeyError:\n        pytest.fail('raised')\n",
        "def test_a():\n    if total([1]) != 1:\n        raise ValueError\n",
        "def test_a(spy):\n    spy.assert_called_once()\n",
        "def test_a(benchmark):\n    benchmark.pedantic(total)\n",
        "def test_a():\n    def on_done(result):\n        assert result\n    run(on_done)\n",
        "def test_a(leak_guard):\n    total([1])\n",
        "@pytest.mark.usefixtures('leak_guard')\ndef test_a():\n    total([1])\n",
        "from .util import same as equal\n\ndef test_a():\n    equal(total([1]), 1)\n",
        "from tests import util\n\nclass TestA(util.Case):\n    def test_a(self):\n        self.round_trip(1)\n",
        "@pytest.mark.xfail\ndef test_a():\n    total([])\n",
        "def test_a():\n    warnings.simplefilter('error')\n    total([])\n",
        "def test_a(benchmark):\n    @benchmark\n    def run():\n        total([1])\n",
        "def test_does_not_raise():\n    total([1])\n",
        "def test_a():\n    '''Floats shouldn't cause an error.'''\n    total([0.5])\n",
        "@pytest.fixture\ndef test_user():\n    return User()\n",
        "class Client:\n    def test_connection(self):\n        connect()\n",
    ],
)
def test_other_ways_to_assert_are_accepted(source):
    assert judged(source) == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def test_a():\n    total([1])  # must not raise\n", []),
        ("def test_a():\n    total([1])  # an absent rate is an error\n", ["fail no-assertion"]),
        ("def test_a():\n    validate_schema(total([1]))\n", []),
        ("class TestA(ThirdPartyCase):\n    def test_a(self):\n        self.get_ok('/')\n", []),
        ("def test_returns_the_sum():\n    total([1])  # must not raise\n", ["warn no-assertion"]),
        ("def test_a():\n    Till()  # must not raise\n", ["warn no-assertion"]),
        ("def test_rejects_a_gap():\n    validate_schema(total([1]))\n", ["warn no-assertion"]),
        ("def test_a():\n    print(validate_schema(total([1])))\n", ["warn no-assertion"]),
    ],
)
def test_a_deliberate_run_passes_unless_it_promises_more(source, expected):
    assert judged(source) == expected


def test_an_old_or_renamed_test_is_not_this_runs_and_warns_with_all():
    base = {"tests/test_price.py": SILENT}
    assert judged(SILENT.replace("test_total", "test_sum"), base=base) == []
    assert judged(SILENT, base=base, everything=True) == ["warn no-assertion"]
