"""The walk over tests that rules share, and flaws that are declared on it."""

import pytest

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


OPERANDS = ["a", "b", "a.b", "a[0]", "f(a)", "1", "1 + 1", "True", "None", "'a'", "object", "(a or True)", "(a, 1)"]
OPERANDS += ["m.called_once()", "m.assert_called", "isinstance(a, object)", "a.equals(a)", "len(a)", "0"]
METHODS = ["Equal", "NotEqual", "Is", "IsNot", "IsInstance", "True", "False", "IsNone", "IsNotNone", "GreaterEqual"]
FORMS = [f"self.assert{name}({given})" for name in METHODS for given in ("{0}", "{0}, {1}")]
FORMS += ["{0}", "assert {0}", "assert {0}, {1}", *(f"assert {{0}} {sign} {{1}}" for sign in ("==", "is not", ">="))]


@pytest.mark.parametrize("before", ["", "a = 1", "b = a", "b = object"])
def test_a_test_that_is_taken_for_ordinary_has_no_flaw(before):
    lines = sorted({form.format(a, b) for form in FORMS for a in OPERANDS for b in (a, "b", "1", "None", "True", "0")})
    source = "".join(f"def test_{place}():\n    {before}\n    {line}\n" for place, line in enumerate(lines))
    walk = walk_tests(parse("tests/test_a.py", source.encode()))
    ordinary = [(line, test) for line, test in zip(lines, walk.tests, strict=True) if TESTING.is_ordinary(test)]
    assert len(ordinary) > 100
    assert [line for line, test in ordinary if any(suspected(each, walk) for each in walk.statements_of(test))] == []


def test_an_ordinary_test_is_visited_when_its_statements_are_asked_for():
    walk = walked("x = f()\nfor y in x:\n    self.assertIn(1, y)")
    assert [each.node.line for each in walk.of_kind(Kind.LOOP, Kind.CALL)] == [4, 5]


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
