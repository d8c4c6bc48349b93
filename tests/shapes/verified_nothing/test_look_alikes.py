"""Honest tests that resemble empty ones, each beside the empty one."""

import pytest

from denominator.testing import judge_files


def failures(files, base):
    return [each.code for each in judge_files(files, base, select=["verified-nothing"]) if each.status == "fail"]


@pytest.mark.parametrize(("given", "expected"), [("scale.weigh(3)", []), ("3", ["verified-nothing/tests-own-copy"])])
def test_a_helper_that_measures_what_a_fixture_made_is_no_copy(given, expected):
    helper = "function grams(kilos: number) { return kilos * 1000; }\n"
    test = (
        "import { Scale } from '../src/scale';\nlet scale;\nbeforeEach(() => { scale = new Scale(); });\n"
        f"it('weighs', () => {{ expect(grams({given})).toBe(3000); }});\n{helper}"
    )
    base = {"src/scale.ts": "export class Scale { weigh(n) { return n; } }\n", "src/units.ts": helper}
    assert failures({"test/scale.test.ts": test}, base) == expected


@pytest.mark.parametrize(("twin", "expected"), [("unlock", []), ("other", ["verified-nothing/no-assertion"])])
def test_a_call_that_returns_beside_one_that_raises(twin, expected):
    test = "def test_returns_with_a_key():\n    unlock('k')\n\n\n"
    test += f"def test_no_key():\n    with pytest.raises(KeyError):\n        {twin}('')\n"
    assert failures({"tests/test_door.py": test}, {}) == expected


@pytest.mark.parametrize(("step", "expected"), [("pour(ml)", []), ("console.log('full')", ["reads-own-mock"])])
def test_a_spy_that_only_the_test_calls(step, expected):
    test = "it('says so', () => {\nconst log = vi.spyOn(console, 'log');\nconst ml = 900;\n"
    test += f"{step};\nexpect(log).toHaveBeenCalledWith('full');\n}});\n"
    assert [each.partition("/")[2] for each in failures({"src/jug.test.ts": test}, {})] == expected


@pytest.mark.parametrize(("step", "expected"), [("assert test() == 4", 0), ("test()", 1)])
def test_a_decorator_of_another_file_may_assert(step, expected):
    helper = f"def gives_four(test):\n    def run():\n        {step}\n\n    return run\n"
    test = "from tests.marks import gives_four\n\n\n@gives_four\ndef test_fee():\n    return fee(2)\n"
    found = judge_files(
        {"tests/test_fee.py": test}, {"tests/marks.py": helper}, select=["verified-nothing/no-assertion"]
    )
    assert len(found) == expected
