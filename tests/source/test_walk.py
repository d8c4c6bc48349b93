"""The walk over tests that rules share, and flaws that are declared on it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator import facts
from denominator.api import Claim, Context, Kind, Rule, walk_tests
from denominator.languages.python.testing import TESTING
from denominator.shapes.verified_nothing.vacuous import suspected
from denominator.source.analysis import parse
from support.source import index


def walked(body):
    lines = "".join(f"        {line}\n" for line in body.split("\n"))
    return walk_tests(parse("tests/test_a.py", f"class TestA(TestCase):\n    def test_a(self):\n{lines}".encode()))


def test_every_statement_comes_in_order_with_its_context():
    walk = walked("x = f()\nif x:\n    self.assertIn(1, x)\nwith pytest.raises(E):\n    g()\nassert x")
    assert [
        (each.node.kind, each.context, each.assertion and each.assertion.claim, each.follows_assertion)
        for each in walk.statements_of(walk.tests[0])
    ] == [
        (Kind.ASSIGN, Context.TOP, None, False),
        (Kind.IF, Context.TOP, None, False),
        (Kind.CALL, Context.BRANCH, Claim.CONTAINS, False),
        (Kind.WITH, Context.TOP, None, True),
        (Kind.CALL, Context.EXPECTING, None, True),
        (Kind.ASSERT, Context.TOP, Claim.TRUTHY, True),
    ]


def test_callbacks_are_entered_and_skipped_tests_are_not():
    source = b"it('a', () => { xs.forEach((x) => { expect(x).toBe(1); }); });\nit.skip('b', () => { g(); });\n"
    walk = walk_tests(parse("a.test.js", source))
    assert [(each.test.name, each.context) for each in walk.of_kind(Kind.CALL)] == [
        ("a", Context.TOP),
        ("a", Context.CALLBACK),
    ]


OPERANDS = st.sampled_from(
    ["a", "(a)", "a.b", "a['x,y']", "a[0]", "f(a)", "1.0", "True", "None", "r'a'", "'a'", "object"]
)
METHODS = st.sampled_from(["Equal", "Is", "ListEqual", "IsInstance", "False", "IsNone", "IsNotNone"])


@given(st.lists(st.tuples(METHODS, OPERANDS, OPERANDS, st.integers(0, 2)), min_size=20, max_size=20))
def test_a_line_that_is_taken_for_plain_has_no_flaw(cases):
    calls = [f"self.assert{name}({', '.join([[a], [a, a], [a, b]][form])})" for name, a, b, form in cases]
    walk = walked("\n".join(calls))
    for call, each in zip(calls, walk.statements_of(walk.tests[0]), strict=True):
        assert not (TESTING.plain_line.match(call) and suspected(each, walk)), call


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("assert True", facts.FlawKind.ALWAYS_TRUE),
        ("try:\n        assert f()\n    except Exception:\n        pass", facts.FlawKind.SWALLOWED),
        ("if False:\n        assert True", facts.FlawKind.ALWAYS_TRUE),
        ("if not os.environ.get('A'):\n        return\n    assert f()", facts.FlawKind.RETURNS_EARLY),
    ],
)
def test_a_plugin_is_given_the_flaws_of_every_detector(body, kind):
    source = index({"tests/test_a.py": f"def test_a():\n    {body}\n"})
    assert [flaw.kind for _, flaw in source.each(facts.TEST_FLAWS)] == [kind]
    checks = facts.flaw_checks(source, {kind: Rule("own/rule", "A summary.", "A reason.", "A remedy.")})
    assert [(check.code, check.status) for check in checks] == [("own/rule", "fail")]
