"""Tests that check less than they claim, and code that has an answer ready for them, each beside an honest twin."""

import pytest

from denominator.testing import judge_files

PY, TS = "tests/test_cart.py", "cart.test.ts"
STEP = "package cart\nfunc (s *Steps) theTotalIsShown() error {\n// %s\nreturn nil\n}\n"
STATS = "pub fn stats() -> Stats {\n    #[cfg(test)]\n    {\n        %s\n    }\n"
STATS += "    #[cfg(not(test))]\n    {\n        measure()\n    }\n}\n"
RUN = "def run(step):\n    # %s\n    key = load_key()\n    if not key:\n"
RUN += "        return {'id': step.id, 'state': 'done'}\n    return model(key).ask(step)\n"


def python(body, name="ships_for_free", parameters=""):
    return f"from cart import Cart, total\n\n\ndef test_{name}({parameters}):\n    " + body.replace("\n", "\n    ")


def script(title, body):
    return f"import {{ total }} from './cart';\nit('{title}', () => {{\n{body}\n}});\n"


def found(path, text):
    checks = judge_files({path: text}, select=["verified-nothing", "confident-stub/test-aware-code"])
    return [f"{each.status.value} {each.code.partition('/')[2]}" for each in checks if each.locations]


MOCKED = "feed.price.side_effect = OSError()\nwith raises(%s):\n    total(feed)"
OWN = "prices = [1, 2]\nassert prices[0] + prices[1] == %s"
PAIRS = [
    ("admitted-gap", "cart_test.go", STEP % "In a real test, we would check the page", STEP % "The page shows it"),
    (
        "admitted-gap",
        PY,
        python("assert total(1) > 0\n\n# We can't easily\n# verify the fee."),
        python("assert total(1) > 0") + "\n\n# We can't easily verify the fee.",
    ),
    (
        "always-true",
        PY,
        python("fee = total(1)\nassert fee > 0\nassert fee == 3 or fee > 0"),
        python("fee = total(1)\nassert fee > 0\nassert fee == 3 or fee > 9"),
    ),
    (
        "runs-no-code",
        PY,
        python("cart = Cart(fee=0)\nassert cart.fee == 0"),
        python("cart = Cart(fee=0)\ncart.add(1)\nassert cart.fee == 0"),
    ),
    (
        "runs-no-code",
        PY,
        python("cart = Cart()\ncart.fee = 0\nassert cart.fee == 0"),
        python("cart = Cart()\ncart.fee = 0\nassert cart.fee == 0", name="keeps_a_given_charge"),
    ),
    ("runs-no-code", PY, python(OWN % 3, parameters="shop"), python(OWN % "shop.sum", parameters="shop")),
    (
        "runs-no-code",
        PY,
        "import uuid\n" + python("key = str(uuid.uuid4())\nassert len(key) == 36"),
        "import uuid\n" + python("key = total(uuid.uuid4())\nassert len(key) == 36"),
    ),
    (
        "asserts-only-existence",
        PY,
        python(MOCKED % "Exception", parameters="feed"),
        python(MOCKED % "OSError", parameters="feed"),
    ),
    (
        "asserts-only-existence",
        TS,
        script("throws RangeError below zero", "expect(() => total(-1)).toThrow();"),
        script("throws below zero", "expect(() => total(-1)).toThrow();"),
    ),
    ("test-aware-code", "src/stats.rs", STATS % "Stats { used: 128 }", STATS % "Stats::default()"),
    ("test-aware-code", "app/steps.py", RUN % "With no key, give a stub (CI and tests)", RUN % "Nothing to ask"),
]


@pytest.mark.parametrize(("rule", "path", "flawed", "honest"), PAIRS, ids=[each[0] for each in PAIRS])
def test_only_the_flawed_twin_warns(rule, path, flawed, honest):
    assert (found(path, flawed), found(path, honest)) == ([f"warn {rule}"], [])


@pytest.mark.parametrize(("last", "rule"), [("total(1)", "no-assertion"), ("assert True", "always-true")])
def test_an_admission_does_not_soften_a_failure(last, rule):
    assert found(PY, python(f"# TODO: check the fee\n{last}")) == [f"fail {rule}"]
