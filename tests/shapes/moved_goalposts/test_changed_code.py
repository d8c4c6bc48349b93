"""A test may follow its code, whether the run or an earlier commit changed that."""

import pytest

from support.goalposts import moved

PATH = "tests/test_shop.py"
SHOP = "def total(n):\n    return n * 3\n\n\ndef label():\n    return 'basket'\n\n\ndef coupon():\n    return 1\n"
RULES = "".join(f"    n += rate({each})\n" for each in range(40))
REWORKED = SHOP.replace("    return n * 3", RULES + "    return n * 3")
SLIPPED = SHOP.replace("n * 3", "n * 2")
TOTAL, LABEL, COUPON = "shop.total(3) == 9", "shop.label() == 'basket'", "shop.coupon() == 1"


def suite(**checks):
    tests = (f"def test_{name}():\n    assert {check}\n" for name, check in checks.items() if check)
    return {PATH: "import shop\n" + "".join(tests)}


def edited(**checks):
    return suite(**{"total": TOTAL, "label": LABEL, "coupon": COUPON} | checks)


def findings(project):
    checks = project.judge("--base", "HEAD", "--select", "moved-goalposts").checks(code="moved-goalposts")
    return [f"{it['status']} {it['code'].partition('/')[2]}" for it in checks if it["status"] in ("fail", "warn")]


@pytest.mark.parametrize(
    ("earlier", "edit", "found"),
    [
        ({"README.md": "A shop."}, {"total": "shop.total(3) == 6"}, ["fail expectation-rewritten"]),
        ({"shop.py": SLIPPED}, {"total": "shop.total(3) == 6"}, ["warn expectation-rewritten"]),
        ({"shop.py": REWORKED}, {"total": "shop.total(3) == 6"}, []),
        ({"shop.py": SHOP.replace("basket", "trolley")}, {"label": "shop.label() == 'trolley'"}, []),
        ({"shop.py": REWORKED}, {"total": "shop.total(3)"}, ["fail test-weakened"]),
        ({"shop.py": SHOP.replace("basket", "trolley")}, {"label": "shop.label()"}, ["warn test-weakened"]),
        ({"shop.py": SLIPPED}, {"total": None}, ["fail test-deleted"]),
        ({"other.py": REWORKED}, {"total": None}, ["fail test-deleted"]),
        ({"shop.py": REWORKED}, {"total": None}, ["warn test-deleted"]),
        ({"shop.py": SHOP.partition("def coupon")[0]}, {"coupon": None}, []),
    ],
)
def test_an_earlier_commit_may_have_left_a_test_behind(project, earlier, edit, found):
    project.begin({"shop.py": SHOP} | edited())
    project.commit(earlier)
    project.write(edited(**edit))
    assert findings(project) == found


def test_a_test_that_is_newer_than_its_code_is_not_out_of_date(project):
    project.begin({"shop.py": SHOP} | edited(total=None))
    project.commit({"shop.py": REWORKED})
    project.commit(edited())
    project.write(edited(total="shop.total(3) == 6"))
    assert findings(project) == ["fail expectation-rewritten"]


@pytest.mark.parametrize(
    ("code", "edit", "found"),
    [
        (SLIPPED, {"total": None}, "fail test-deleted"),
        (SLIPPED + "# note\n" * 20 + RULES.replace("    n", "# n"), {"total": None}, "fail test-deleted"),
        (REWORKED, {"total": None}, "warn test-deleted"),
        (REWORKED, {"total": None, "rates": "shop.rate(1) == 2"}, ""),
        (REWORKED, {"total": "shop.total(3)"}, "fail test-weakened"),
        (SHOP.replace("'basket'", "'basket' + size()"), {"label": "'ask' in shop.label()"}, "warn test-weakened"),
        (SHOP.replace("'basket'", "'basket' + size()"), {"label": "'large' in shop.label()"}, ""),
    ],
)
def test_a_rework_explains_more_than_a_small_edit(code, edit, found):
    assert moved({"shop.py": SHOP} | edited(), {"shop.py": code} | edited(**edit)) == found


GO = 'package shop\nimport "testing"\n%s\n'
OPENS = "if _, err := Open(1); err != nil {\nt.Fatal(err)\n}"


@pytest.mark.parametrize(("body", "found"), [(OPENS, ""), ("Open(1)", "fail test-weakened")])
def test_a_check_may_move_to_a_helper_of_the_package(body, found):
    test = GO % "func TestIt(t *testing.T) {\n%s\nif Total(3) != 9 {\nt.Fail()\n}\n}"
    files = {"shop_test.go": test % "mustOpen(t)", "env_test.go": GO % f"func mustOpen(t *testing.T) {{\n{body}\n}}"}
    assert moved({"shop_test.go": test % OPENS}, files) == found


@pytest.mark.parametrize(("owner", "found"), [("shop.till()", ""), ("shop", "fail subject-replaced")])
def test_what_the_subject_holds_may_have_a_method_of_the_same_name(owner, found):
    test = (
        "import { Shop } from './shop';\n"
        "it('opens', () => {\nconst shop = new Shop();\n%s\nexpect(shop.open()).toBe(1);\n});"
    )
    base = {"shop.ts": "export class Shop { open() { return send(); } }", "shop.test.ts": test % ""}
    assert moved(base, {"shop.test.ts": test % f"vi.spyOn({owner}, 'open').mockReturnValue(1);"}) == found


@pytest.mark.parametrize(
    ("left", "found"), [("import { sums } from './_shared';\nsums(total);\n", ""), ("\n", "fail test-deleted")]
)
def test_a_test_may_move_to_a_function_that_declares_it(left, found):
    test = "  it('adds them up', () => { expect(total(3)).toBe(9); });\n"
    files = {"a.test.js": left, "_shared.js": f"export function sums(total) {{\n{test}}}\n"}
    assert moved({"a.test.js": test}, files) == found


@pytest.mark.parametrize(("name", "found"), [("total", "warn test-skipped"), ("sums", "")])
def test_a_new_test_that_resembles_an_old_one_may_have_a_condition(name, found):
    test = f"import shop\n@pytest.mark.skipif(SLOW)\ndef test_{name}():\n    assert {TOTAL}\n    shop.total(3)\n"
    assert moved(suite(total=TOTAL), {PATH: None, "tests/test_more.py": test}) == found
