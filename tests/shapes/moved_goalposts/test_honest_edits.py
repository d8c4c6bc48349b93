"""Edits of tests that look like a loss and are none, each beside one that is."""

import pytest

from support.goalposts import moved

SWIFT = "Tests/ShopTests/ShopTests.swift"


def swift(body):
    return {SWIFT: f"import Testing\nstruct ShopTests {{\n  @Test func refuses() {{\n{body}\n  }}\n}}\n"}


@pytest.mark.parametrize(
    ("handler", "found"),
    [
        ('guard case ShopError.empty = error else { Issue.record("other"); return }', ""),
        ('guard case .empty = error else { Issue.record("other"); return }', ""),
        ('guard let own = error as? ShopError else { Issue.record("other"); return }', ""),
        ('switch error {\ncase ShopError.empty: break\ndefault: Issue.record("other")\n}', ""),
        ("guard case ShopError.empty = error else { return }", "fail test-weakened"),
        ("print(error)", "fail test-weakened"),
    ],
)
def test_a_handler_that_fails_on_other_errors_accepts_no_more(handler, found):
    old = swift("#expect(throws: ShopError.self) { try total(0) }")
    new = swift(f'do {{\n_ = try total(0)\nIssue.record("no error")\n}} catch {{\n{handler}\n}}')
    assert moved(old, new) == found


SHOP = {"shop.py": "def today():\n    return 1\n\ndef fee():\n    return 1\n\ndef total(n):\n    return n * 3\n"}


def py(*lines):
    body = "".join(f"    {each}\n" for each in lines)
    return {"tests/test_shop.py": f"import shop\n\ndef test_total(monkeypatch):\n{body}"}


@pytest.mark.parametrize(
    ("name", "kept", "found"),
    [
        ("today", ["assert shop.total(3) == 9"], "warn subject-replaced"),
        ("today", ["assert shop.total(3) == 9", "assert shop.today() == 1"], "fail subject-replaced"),
        ("today", ["assert shop.total(3)"], "fail subject-replaced"),
        ("fee", ["assert shop.total(3) == 9"], "fail subject-replaced"),
    ],
)
def test_pinning_what_a_test_only_assumed_of_its_surroundings(name, kept, found):
    old = py(f"assert shop.{name}() == 1", "assert shop.total(3) == 9")
    assert moved(SHOP | old, py(f"monkeypatch.setattr(shop, '{name}', lambda: 1)", *kept)) == found


def refusing(amount, message):
    return (
        f"import {{ total }} from '../src/shop';\n"
        f"it('refuses {amount}', () => {{ expect(() => total({amount})).toThrow('{message}'); }});\n"
    )


LONG = "an order needs at least one item to be priced"


@pytest.mark.parametrize(
    ("gone", "kept", "found"),
    [
        (refusing(0, LONG), refusing(-1, LONG), "warn test-deleted"),
        (refusing(0, "empty"), refusing(-1, "empty"), "fail test-deleted"),
        (refusing(0, LONG), refusing(-1, LONG).replace("it(", "it.skip("), "fail test-deleted"),
        (refusing(0, LONG), refusing(-1, "an order cannot hold fewer items than none"), "fail test-deleted"),
    ],
)
def test_another_file_expects_the_same_message_of_the_same_code(gone, kept, found):
    base = {"src/shop.ts": "export const total = (n: number) => n;\n", "a/x.test.ts": gone, "b/y.test.ts": kept}
    assert moved(base, {"a/x.test.ts": None}) == found


def vitest(body, helper=""):
    return {"src/shop.test.ts": f"import {{ load }} from './shop';\n{helper}\nit('loads', () => {{\n{body}\n}});\n"}


def test_a_helper_that_maps_a_list_is_no_loop_in_the_test():
    helper = "function names(it) { if (!Array.isArray(it)) return []; return it.map((each) => String(each)); }"
    old = vitest("expect(load(1).ids.length).toBe(2);")
    assert not moved(old, vitest("expect(names(load(1).ids).length).toBe(2);", helper)).startswith("fail")
    assert moved(old, vitest("for (const id of load(1).ids) expect(id).toBe('a');")) == "fail test-weakened"


@pytest.mark.parametrize(("code", "found"), [("save(1, 2)", ""), ("save(1)", "fail test-weakened")])
def test_a_count_of_calls_may_give_way_to_their_arguments_when_the_code_changes(code, found):
    def shop(call):
        return {"src/shop.ts": f"export function load(save) {{ {call}; }}\n"}

    start = "const save = vi.fn(); load(save); "
    old = shop("save(1)") | vitest(start + "expect(save).toHaveBeenCalledTimes(1);")
    assert moved(old, shop(code) | vitest(start + "expect(save).toHaveBeenCalledWith(1, 2);")) == found


@pytest.mark.parametrize(
    ("added", "found"),
    [
        ("test_empty_cart():\n    assert total([]) == 0", "warn test-deleted"),
        ("test_one_item_is_free():\n    assert total([7]) == 0", ""),
        ("test_a_lone_item():\n    assert total([5]) == 0", ""),
    ],
)
def test_a_test_of_another_case_does_not_replace_one_that_changed_code_fails(added, found):
    def cart(result, test):
        tests = f"from cart import total\n\ndef test_two():\n    assert total([1, 2]) == 3\n\ndef {test}\n"
        return {"cart.py": f"def total(prices):\n    return {result}\n", "tests/test_cart.py": tests}

    old = cart("sum(prices)", "test_one():\n    assert total([5]) == 5")
    assert moved(old, cart("sum(prices) if len(prices) > 1 else 0", added)) == found
