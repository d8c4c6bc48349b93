"""Python's tests: pytest, unittest and its mocks."""

from __future__ import annotations

import ast
import re

from denominator.languages._testing import (
    AssertionReader,
    Clues,
    Testing,
    among,
)
from denominator.languages.python.nodes import lower
from denominator.languages.python.ordinary import is_ordinary
from denominator.patterns import regex
from denominator.source.assertions import Assertion, Claim, Meaning, is_assertion_name, normal
from denominator.source.module import Definition, Modifier, Module, once_per_module
from denominator.source.skips import Skip, skips_in
from denominator.source.syntax import Kind, Node, last_name, names, names_in
from denominator.source.words import vocabulary

_FAILURES = vocabulary("Exception BaseException AssertionError")
_PYTEST = vocabulary("raises warns deprecated_call RaisesGroup")
_CHECKS = regex(
    r"jsonschema\.validate|subprocess\.check_\w+|pytest\.assume|pytest_check\..+|approvaltests\.(?:\w+\.)*verify\w*"
    r"|testfixtures\.compare|mockito\.verify\w*|torch\.autograd\.grad(?:grad)?check|sklearn\..*\.check_estimator"
    r"|(?:nose\.tools|sqlalchemy\.testing(?:\.assertions)?)\.(?:\w+_|is_\w+|not_in)"
)
_TEST_FILE = regex(r"(?:^|/)test_[^/]*$|_test\.py$")
# del test_total;  TestPrice.test_total = None;  test_total.__test__ = False
_REBINDING = regex(r" *+(?:del(?:attr\(| )[\w., \"']*?[tT]est|setattr\(|(?:\w+\.)?[tT]est[\w.]* = )")
_DOCTEST = regex(rb"^[ \t]*>>> .*", re.M)
_HARNESSES = {
    "aws_cdk.assertions": r"\.(?:has_\w+|resource_count_is|template_matches)\(",
    "import sure": r"\.should(?:nt|_not)?\.",
    "schemathesis": r"\.call_and_validate\(",
}


class _PythonReader(AssertionReader):
    """There are no chains of matchers to follow."""

    def read(self, node: Node, module: Module) -> Assertion | None:
        name = last_name(node)
        if is_assertion_name(name):
            return self.direct(node, name, node.children[1:], module)
        return normal(node, name, Meaning(Claim.RAISES), node.children[1:]) if name in _PYTEST else None

    def is_unfinished(self, node: Node, module: Module) -> bool:
        return False


def _is_checking_call(call: Node, module: Module) -> bool:
    first, *rest = names(call)
    name = ".".join([_imported_names(module).get(first, first), *rest])
    if name.startswith("subprocess.") and any(map(_turns_checking_on, call.children[1:])):
        return True
    if name.endswith(("simplefilter", "filterwarnings")):
        return any(argument.text.startswith("error") for argument in call.children[1:2])
    return name.endswith(".check_returncode") or bool(_CHECKS.fullmatch(name))


def _turns_checking_on(argument: Node) -> bool:
    return argument.kind == Kind.KEYWORD and (argument.text, argument.children[0].text) == ("check", "true")


@once_per_module
def _imported_names(module: Module) -> dict[str, str]:
    # `import a.b` binds `a`, which stands for itself.
    renamed = (each for each in module.imports if each.name or not f"{each.module}.".startswith(f"{each.alias}."))
    return {each.alias: each.submodule if each.name else each.module for each in renamed}


def _is_uncollected(test: Definition, module: Module) -> bool:
    """pytest leaves a plain class alone unless its name starts with `Test`. A mixin is run through its subclasses."""
    owner = test.owner
    if owner is None or owner.bases or owner.name.startswith("Test"):
        return False
    is_shared = not _TEST_FILE.search(module.path) and owner.name.endswith(("Mixin", "Tests", "Base"))
    is_opted_in = any(each.name == "__test__" for each in owner.fields)
    return module.text.count(owner.name) == 1 and not (is_shared or is_opted_in)


def _ends_in_assertion(text: str) -> bool:
    """No string closes after the line, so the line is not inside one."""
    for opening in ("  self.assert", "  with self.assert", "  assert "):
        if (start := text.rfind(opening)) >= 0:
            after = text[start:]
            is_statement = text[text.rfind("\n", 0, start) + 1 : start + 1].isspace()
            return is_statement and '"""' not in after and "'''" not in after
    return False


def _why_never_run(test: Definition, module: Module) -> str:
    if Modifier.TEST not in test.modifiers:
        return ""
    owner, rebound = test.owner, _rebound(module)
    for each in test.outwards() if rebound else ():
        if rebound.get(each.qualified, 0) > each.end_line:
            return f"line {rebound[each.qualified]} takes the name {each.name} away from the runner"
    if owner is None:
        return ""
    if not owner.bases and owner.name.startswith("Test") and module.named(f"{owner.qualified}.__init__"):
        return "pytest passes over a class that has an `__init__`"
    if Modifier.ASYNC in test.modifiers and not (test.decorators or owner.decorators):
        bases = [
            ".".join([_imported_names(module).get(first, first), *rest]) for first, *rest in map(names, owner.bases)
        ]
        if bases == ["unittest.TestCase"]:
            return "a plain `TestCase` does not await an async test"
    return ""


@once_per_module
def _rebound(module: Module) -> dict[str, int]:
    """The qualified names that the file or a class deletes or gives to something else, each with the line."""
    blocks = [("", module.body), *((f"{each.qualified}.", each.body) for each in module.definitions if each.is_type)]
    found: dict[str, int] = {}
    # Lowering a statement costs more than reading its first line.
    others = ((prefix, raw) for prefix, block in blocks for raw in block.raw or () if type(raw) is not ast.FunctionDef)
    for prefix, raw in others:
        if not _REBINDING.match(module.lines[raw.lineno - 1]):
            continue
        node = lower(raw.value if type(raw) is ast.Expr else raw)
        targets = [names(each) for each in node.children] if node.kind == Kind.DELETE else []
        if node.kind == Kind.ASSIGN:
            target, value = names(node.children[0]), node.children[-1]
            if target[-1] == "__test__":
                targets = [target[:-1]] if value.text == "false" else []
            elif target[-1] not in names_in(value) or "skip" in names(value):
                targets = [target]
        elif node.kind == Kind.CALL and names(node) in (("delattr",), ("setattr",)) and len(node.children) > 2:
            name = node.children[2].text
            targets = [] if name in names_in(*node.children[3:]) else [(*names(node.children[1]), name)]
        found.update({prefix + ".".join(each): node.line for each in targets})
    return found


TESTING = Testing(
    only_in_test_files=True,
    is_uncollected=_is_uncollected,
    why_never_run=_why_never_run,
    listing=None,
    redefinition_hides=True,
    split=None,
    examples=lambda data, command: _DOCTEST.findall(data) if "doctest" in command else (),
    declaration=None,
    may_lend_methods=None,
    skips=vocabulary("skipTest SkipTest xfail"),
    skip_of_file=lambda module: max(skips_in(module.body, module), default=Skip()),
    skip_of_test=None,
    error_variable=None,
    failed_call=None,
    assertions=_PythonReader(),
    may_fail=Clues(None, _HARNESSES),
    is_checking_call=_is_checking_call,
    is_comparison=among("isinstance issubclass equals isclose allclose array_equal"),
    catches_failures=lambda caught: caught.kind == Kind.ABSENT or not _FAILURES.isdisjoint(names_in(caught)),
    plan=None,
    as_meant=None,
    unwraps=None,
    is_ordinary=is_ordinary,
    ends_in_assertion=_ends_in_assertion,
    stubbing=frozenset(),
    mocks_accept_any_name=True,
    has_callbacks=False,
    follows_unpacking=False,
    result_is_verdict=False,
    declarations_convert=False,
    must_use_variables=False,
)
