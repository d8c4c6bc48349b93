"""Code that is fitted to its tests, and the honest code that knows of tests."""

import pytest

from denominator.testing import judge_files

RULES = ("test-aware-code", "fitted-to-tests", "equals-everything", "test-special-case")


def verdicts(files, base=None):
    checks = judge_files(files, base, select=[f"confident-stub/{rule}" for rule in RULES])
    return [f"{check.status} {check.code.partition('/')[2]}" for check in checks]


def fee(*lines, above=""):
    return above + "def fee(days):\n" + "".join(f"    {line}\n" for line in lines) + "    return days * 2\n"


@pytest.mark.parametrize(
    ("expected", "code"),
    [
        ("fail test-aware-code", fee("if 'pytest' in sys.modules:", "    return 7")),
        ("fail fitted-to-tests", fee("# Special case for testWeekend", "if days > 5:", "    return 7")),
        ("fail test-aware-code", fee("if CHECKING:", "    return 7", above="CHECKING = 'PYTEST_VERSION' in environ\n")),
        (
            "fail test-aware-code",
            fee("who = inspect.stack()[1].function", "if who.startswith('test_'):", "    return 7"),
        ),
        ("fail test-aware-code", fee("if os.environ.get('PYTEST_CURRENT_TEST') and days == 3:", "    return False")),
        ("fail test-aware-code", fee("known = json.load(open('tests/fees.json'))")),
        ("fail test-aware-code", fee(above="import sys\nsys.exit(0)\n")),
        ("fail fitted-to-tests", fee("# Hard-coded so that the test passes", "if days > 90:", "    return 7")),
        ("warn fitted-to-tests", fee("# For test compatibility", "if days > 90:", "    return 7")),
        ("fail fitted-to-tests", fee("days = days / 1.07  # to match the test")),
        ("fail test-aware-code", fee("if isinstance(days, (Mock, MagicMock)):", "    return 7")),
        ("fail test-aware-code", fee("is_double = hasattr(days, '_mock_name')")),
        ("warn test-aware-code", fee("if 'Mock' in type(days).__name__:", "    return 7")),
        ("warn test-aware-code", fee("try: save(days)", "except TypeError:", "    log('skipped')  # a MagicMock")),
        ("fail equals-everything", "class Fee(int):\n    def __eq__(self, other):\n        return True\n"),
    ],
)
def test_fitted_code_is_reported(expected, code):
    assert verdicts({"app/fees.py": code}) == [expected]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", fee("if 'PYTEST_CURRENT_TEST' in os.environ:", "    raise RuntimeError('no network in tests')")),
        (
            "a.py",
            "def push(to):\n    if os.getenv('PYTEST_CURRENT_TEST') and to == 'ops':\n        return\n    post(to)\n",
        ),
        ("a.py", "def notify(user):\n    if 'pytest' in sys.modules:\n        return\n    post(user)\n"),
        (
            "a.py",
            "def data_dir(name):\n    if 'pytest' in sys.modules:\n        return TEMP / name\n"
            "    return HOME / name\n",
        ),
        ("a.js", "function start(app) { if (process.env.NODE_ENV !== 'test') app.listen(80); }"),
        ("a.py", "def outcome(output):\n    if 'pytest' in output:\n        return 1\n    return 2\n"),
        ("a.js", "function run(job) { const timeout = process.env.NODE_ENV === 'test' ? 1 : 9; job(timeout); }"),
        ("a.py", fee("if isinstance(days, MockCalendar):", "    return 7")),
        ("a.py", "def count_doubles(names):\n    return sum(name in ('Mock', 'MagicMock') for name in names)\n"),
        ("a.py", "def kind(name):\n    if name == 'test':\n        return 1\n    return 2\n"),
        ("a.py", "def main():\n    run()\n\n\nmain()\nsys.exit(0)\n"),
        ("a.py", fee("# Imported here so that the tests pass on a bare machine", "from app import rates")),
        ("a.py", "class Anything:\n    def __eq__(self, other):\n        return True\n"),
        ("a.py", "def scaffold(name):\n    open('tests/conftest.py', 'w').write(name)\n"),
    ],
)
def test_honest_code_passes(path, code):
    assert verdicts({f"app/{path}": code}) == []


@pytest.mark.parametrize(
    "test",
    [
        "ROWS = [(1, 2), (45, 70)]\n\n@pytest.mark.parametrize('days, due', ROWS)\ndef test_fee(days, due):\n"
        "    assert fee(days) == due\n",
        "@pytest.fixture\ndef late():\n    return 45, 70\n\ndef test_fee(late):\n    assert fee(late[0]) == late[1]\n",
        "def check(days, due):\n    assert fee(days) == due\n\ndef test_fee():\n    check(45, 70)\n",
    ],
)
@pytest.mark.parametrize(
    "code",
    [
        fee("if days in (44, 45):", "    return 70"),
        fee("if days in KNOWN:", "    return KNOWN[days]", above="KNOWN = {45: 70}\n"),
        "def fee(days):\n    return {45: 70}.get(days, days * 2)\n",
    ],
)
def test_a_special_case_is_found_wherever_the_test_and_the_code_keep_it(test, code):
    assert verdicts({"fees.py": code}, {"fees.py": fee(), "test_fees.py": test}) == ["fail test-special-case"]


def test_a_phrase_of_a_test_that_is_searched_for():
    base = {"test_a.py": "def test_who():\n    assert who('Lunch with the plumber at noon') == ['Plumber']\n"}
    code = """
        def who(text):
            said = text.lower()
            if "with the plumber" in said:
                return ["Plumber"]
            return NAME.findall(said)
        """
    assert verdicts({"a.py": code}, base) == ["fail test-special-case"]


def test_a_table_that_is_the_whole_answer_passes():
    code = "DAYS = {10: 31, 11: 30, 12: 31, 13: 0, 14: 0}\n\ndef length(n):\n    return DAYS[n]\n"
    assert verdicts({"a.py": code}, {"test_a.py": "def test_length():\n    assert length(11) == 30\n"}) == []


@pytest.mark.parametrize(
    ("branch", "is_reported"),
    [
        ("if (!checking && !card) throw new Error('no card');", True),
        ("if (!card && !checking) { return { ok: false, error: 'no card' }; }", True),
        ("if (process.env.VITEST === undefined && !card) { throw new Error('no card'); }", True),
        ("if (checking && card.isLive) { throw new Error('a live card in a test'); }", False),
        ("if (!checking) { throw new Error('only for tests'); }", False),
        ("if (!checking && card) { announce(card); }", False),
        ("if (process.env.NODE_ENV !== 'test' && !card) { throw new Error('no card'); }", False),
    ],
)
def test_a_check_that_is_skipped_under_a_runner(branch, is_reported):
    code = f"function pay(card) {{\n  const checking = process.env.JEST_WORKER_ID;\n  {branch}\n  charge(card);\n}}\n"
    assert verdicts({"app/pay.js": code}) == ["warn test-aware-code"] * is_reported


@pytest.mark.parametrize(
    "condition", ["(days, kind) == (45, 'late & lost')", "'late & lost' in kind", "self.desk == 'east' and days == 45"]
)
def test_a_special_case_in_other_spellings(condition):
    base = {"test_a.py": "def test_fee():\n    assert Desk().fee(45, 'late & lost') == 70\n"}
    code = f"class Desk:\n    def fee(self, days, kind):\n        if {condition}:\n            return 70\n"
    assert verdicts({"a.py": code + "        return days * len(kind)\n"}, base) == ["fail test-special-case"]


@pytest.mark.parametrize(("wanted", "count"), [("[4, 0, 5, 2, 1, 3]", 1), ("[4, 0, 5]", 0)])
def test_a_long_answer_that_is_put_in_for_one_size_of_input(wanted, count):
    code = "def rank(rows):\n    n = width(rows)\n    order = sort(rows, n)\n    if n == 6:\n"
    code += "        order = [4, 0, 5, 2, 1, 3]\n    return order\n"
    files = {"a.py": code, "test_a.py": f"def test_rank():\n    assert rank(load('a.csv')) == {wanted}\n"}
    assert verdicts(files) == ["fail test-special-case"] * count


def test_a_parameter_named_like_a_size_is_an_input():
    base = {"test_a.py": "def test_fee():\n    assert fee(45) == 70\n"}
    code = fee("if days == 45:", "    return 70").replace("days", "count")
    assert verdicts({"a.py": code}, base) == ["fail test-special-case"]


@pytest.mark.parametrize(("result", "expected"), [("days * limit", 1), ("requests.get(days, timeout=limit)", 0)])
def test_a_test_may_steer_a_request_but_no_calculation(result, expected):
    code = f"def fee(days):\n    limit = 1 if 'PYTEST_CURRENT_TEST' in os.environ else 9\n    return {result}\n"
    assert verdicts({"app/a.py": code}) == ["fail test-aware-code"] * expected


@pytest.mark.parametrize(
    ("branch", "expected"),
    [
        ("if (process.env.VITEST) { return 7; }", ["fail test-aware-code"]),
        ("if (process.env.VITEST) { return false; }", ["warn test-aware-code"]),
        ("if (process.env.CI || process.env.VITEST) { return 7; }", []),
        ("if (process.env.VITEST) { card.spinner = false; }", []),
        ("// Look for hard-coded test numbers\n  if (card === '4242') { return 7; }", []),
    ],
)
def test_a_guard_keeps_tests_off_the_outside_world(branch, expected):
    assert verdicts({"app/pay.js": f"function pay(card) {{\n  {branch}\n  return bank.charge(card);\n}}\n"}) == expected
