"""Whether a test is switched off, in any runner's spelling."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from denominator.patterns import regex
from denominator.source.constants import constant_of, truth_of
from denominator.source.module import Definition, Modifier, Module, once_per_module
from denominator.source.syntax import Kind, Node, last_name, names
from denominator.source.words import vocabulary


class Skipped:
    """How often a test is skipped. The greater value wins."""

    NEVER: Final = 0
    SOMETIMES: Final = 1
    ALWAYS: Final = 2


class Skip(NamedTuple):
    when: int = Skipped.NEVER
    line: int = 0


def skip_of(definition: Definition, module: Module) -> Skip:
    """By its own marks and statements, its file's helpers and fixtures, and for a suite by its set-up too.

    Its owners are not looked at.
    """
    found = [skip for decorator in definition.decorators for skip in _in_mark(decorator, module)]
    if not definition.modifiers.isdisjoint((Modifier.TEST, Modifier.SUITE)) or definition.is_type:
        found += _by_place(definition, module)
        found += [own(definition, module)] if (own := module.testing.skip_of_test) else []
    fixtures = _fixtures_of(definition, module) if Modifier.TEST in definition.modifiers else ()
    found += [skip for each in fixtures for skip in skips_in(each.body, module)]
    if Modifier.SKIPPED in definition.modifiers:
        found.append(Skip(Skipped.ALWAYS, definition.first_line))
    set_ups = [each for each in module.members(definition) if _is_set_up(each)] if definition.is_type else []
    found += [skip for each in (definition, *set_ups) for skip in skips_in(each.body, module)]
    return max(found, default=Skip())


def skip_by_mark(mark: Node, module: Module) -> int:
    """How often a test with this mark is skipped."""
    return max(_in_mark(mark, module), default=Skip()).when


def fixtures_named_by(definition: Definition) -> set[str]:
    """Its parameters, and the names in the `usefixtures` marks on it and around it."""
    marks = (mark for each in definition.outwards() for mark in each.decorators if last_name(mark) == "usefixtures")
    return {each.name for each in definition.parameters} | {each.text for mark in marks for each in mark.children[1:]}


def is_automatic(fixture: Definition) -> bool:
    """Whether every test in reach gets a fixture without naming it."""
    options = (each for mark in fixture.decorators for each in mark.children if each.kind == Kind.KEYWORD)
    return any((each.text, each.children[0].text) == ("autouse", "true") for each in options)


def skip_by_directive(definition: Definition, module: Module) -> Skip:
    """For what stands under `#if false`."""
    opened: list[Skip] = []
    for number, line in enumerate(module.lines[: definition.line], 1) if "#if false" in module.text else ():
        directive = line.strip()
        if directive.startswith(("#el", "#endif")):
            del opened[-1:]
        if directive.startswith(("#if", "#el")):
            opened.append(Skip(Skipped.ALWAYS, number) if directive.split()[:2] == ["#if", "false"] else Skip())
    return max(opened, default=Skip())


def is_skip(statement: Node, module: Module) -> bool:
    """Whether this statement skips or aborts the running test, or may."""
    node = statement.children[0] if statement.kind in (Kind.THROW, Kind.RETURN) else statement
    name = last_name(node) if node.kind in (Kind.CALL, Kind.NAME, Kind.MEMBER) else ""
    return name in (module.testing.skips or ()) or bool(_ABORTS.fullmatch(name))


_ABORTS = regex(r"skip|pending|abort|assume[A-Z]\w*|(?:TestAborted|AssumptionViolated|Skip)Exception")
_SET_UPS = vocabulary("setUp setUpClass setUpWithError setup_method setup_class asyncSetUp SetupTest SetupSuite")
_SET_UP_MARK = regex(r"Before(?:Each|All|Class|Test|Method)?|(?:OneTime)?SetUp|TestInitialize")
_HOOKS = vocabulary("before beforeEach beforeAll")
_MOST_HELPERS = 4
_SKIPS = vocabulary("skip expectedFailure fixme todo fails failing")
_SKIPS_IF = vocabulary("skipif skipIf XCTSkipIf assumeFalse disabled")
_SKIPS_UNLESS = vocabulary("skipUnless XCTSkipUnless runIf assumeTrue enabled")
_SKIPS_SOMETIMES = regex(r"importorskip|assume(?:That|NotNull)|(?:Dis|En)abled(?:On|If|For|In)\w+|skip(?:If|Unless)\w+")
# These excuse the failures of a part of a test, or those that match a condition.
_EXCUSES = vocabulary("withKnownIssue XCTExpectFailure")
_RUNNERS = vocabulary("pytest unittest self this t tb b T ctx context test it Assume Assumptions Assert")
_EXPLANATIONS = (Kind.STRING, Kind.TEMPLATE, Kind.LAMBDA)


def _is_set_up(method: Definition) -> bool:
    return method.name in _SET_UPS or any(_SET_UP_MARK.fullmatch(last_name(each)) for each in method.decorators)


def _fixtures_of(test: Definition, module: Module) -> list[Definition]:
    """The fixtures of its own file that run before a test."""
    if "fixture" not in module.text:
        return []
    in_reach, helpers = (None, *test.outwards()), (each for named in _helpers(module).values() for each in named)
    known = {each.name: each for each in helpers if Modifier.FIXTURE in each.modifiers and each.owner in in_reach}
    wanted = [*fixtures_named_by(test), *(name for name, each in known.items() if is_automatic(each))]
    found = []
    while wanted:
        if fixture := known.pop(wanted.pop(), None):
            found.append(fixture)
            wanted += [each.name for each in fixture.parameters]
    return found


@once_per_module
def _helpers(module: Module) -> dict[str, list[Definition]]:
    found: dict[str, list[Definition]] = {}
    for each in module.definitions:
        if not (each.is_type or Modifier.TEST in each.modifiers):
            found.setdefault(each.name, []).append(each)
    return found


def _helper(call: Node, module: Module) -> Definition | None:
    """The one function of this file that a call or a mark names."""
    *receiver, name = names(call)
    is_own = receiver in ([], ["self"], ["this"], ["s"])
    found = _helpers(module).get(name, []) if is_own else []
    return found[0] if len(found) == 1 else None


def _by_place(definition: Definition, module: Module) -> Iterator[Skip]:
    """A test that is declared after a `return`, or in a branch that is never taken."""
    pending = list((definition.owner.body if definition.owner else module.body).children)
    for node in pending:
        if node.kind == Kind.RETURN and node.end_line < definition.first_line:
            yield Skip(Skipped.ALWAYS, node.line)
        elif node.kind == Kind.IF and (truth := truth_of(node.children[0], module)) is not None:
            taken, dead = node.children[1:3] if truth else node.children[2:0:-1]
            pending += taken.children
            if dead.line <= definition.line <= dead.end_line:
                yield Skip(Skipped.ALWAYS, node.line)


def _in_mark(written: Node, module: Module) -> Iterator[Skip]:
    """A mark within a mark, as on one parametrised case, does not switch off the whole test."""
    mark = constant_of(written, module)
    if when := _when(mark, module):
        yield Skip(when, written.line)
    elif mark.kind == Kind.IF and (truth := truth_of(mark.children[0], module)) is not None:
        yield Skip(_when(mark.children[1 if truth else -1], module), written.line)
    elif wrapper := _helper(mark, module):
        nodes = list(wrapper.body.walk())
        when = max((_when(each, module) for each in nodes if each.kind == Kind.CALL), default=Skipped.NEVER)
        is_sure = not any(each.kind in (Kind.IF, Kind.TRY, Kind.SWITCH) for each in nodes)
        yield Skip(when if is_sure else min(when, Skipped.SOMETIMES), written.line)
    elif mark.kind == Kind.LIST:
        yield from (Skip(_when(constant_of(each, module), module), each.line) for each in mark.children)
    elif mark.kind == Kind.CALL and last_name(mark) in ("Test", "Suite"):
        traits = [each for each in mark.children[1:] if each.kind == Kind.CALL]
        yield from (Skip(_when(each, module), each.line) for each in traits if _when(each, module))
    elif mark.kind == Kind.CALL:
        for node in mark.walk(closed=(Kind.LAMBDA,)):
            if node.kind == Kind.KEYWORD and node.text == "marks" and _when(node.children[0], module):
                yield Skip(Skipped.SOMETIMES, node.line)


def _reached(statements: Sequence[Node], at_most: int, module: Module) -> Iterator[tuple[Node, int]]:
    """What follows a branch that may return is reached only sometimes."""
    for node in statements:
        yield node, at_most
        may_leave = node.kind in (Kind.IF, Kind.TRY, Kind.LOOP, Kind.SWITCH) and at_most == Skipped.ALWAYS
        if may_leave and any(each.kind == Kind.RETURN for each in node.walk((Kind.LAMBDA, Kind.DEFINITION))):
            is_dead = node.kind == Kind.IF and truth_of(node.children[0], module) is False
            at_most = at_most if is_dead else Skipped.SOMETIMES


def skips_in(block: Node, module: Module, depth: int = 0) -> Iterator[Skip]:
    """The skips that a block's own statements make, and the helpers of its file that they call."""
    pending = list(_reached(block.children, Skipped.ALWAYS, module))
    while pending:
        node, at_most = pending.pop()
        if node.kind in (Kind.ASSIGN, Kind.DECLARE):
            target, value = node.children[0].text, node.children[-1]
            if target == "pytestmark":
                yield from (Skip(min(at_most, skip.when), skip.line) for skip in _in_mark(value, module))
            elif target == "__test__" and node.children[0].kind == Kind.NAME and value.text == "false":
                yield Skip(at_most, node.line)
        elif node.kind == Kind.IF:
            truth = truth_of(node.children[0], module)
            for branch, is_then in zip(node.children[1:], (True, False), strict=False):
                if truth in (None, is_then):
                    pending.append((branch, Skipped.SOMETIMES if truth is None else at_most))
        elif node.kind in (Kind.BLOCK, Kind.THROW, Kind.RETURN, Kind.AWAIT, Kind.UNARY, Kind.WITH):
            pending += _reached(node.children, at_most, module)
        elif node.kind == Kind.CALL and last_name(node) in _HOOKS and node.children[-1].kind == Kind.LAMBDA:
            pending.append((node.children[-1].children[1], at_most))
        elif node.kind == Kind.CALL and (when := _by_call(node, module, depth)):
            yield Skip(min(at_most, when), node.line)


def _by_call(call: Node, module: Module, depth: int) -> int:
    chain = names(call)
    if helper := _helper(call, module):
        return max(skips_in(helper.body, module, depth + 1), default=Skip()).when if depth < _MOST_HELPERS else 0
    if chain[-1] in _EXCUSES:
        return Skipped.SOMETIMES
    if chain == ("Test", "cancel"):
        return Skipped.ALWAYS
    defines_a_test = call.children[-1].kind == Kind.LAMBDA and len(call.children) > 2
    if chain[0] in ("it", "test") and call.children[1:] and call.children[1].kind in (Kind.STRING, Kind.TEMPLATE):
        # A title declares a test, even with no body. Only `test.skip("why")` may be a condition that always holds.
        defines_a_test = defines_a_test or chain[0] == "it" or chain[-1] == "todo"
    return _when(call, module) if (len(chain) == 1 or chain[-2] in _RUNNERS) and not defines_a_test else Skipped.NEVER


def _usual_name(node: Node, module: Module) -> str:
    """The name of what is called, through `import … as` and `later = pytest.skip`."""
    callee = node.children[0] if node.kind == Kind.CALL else node
    return _aliases(module).get(callee.text, callee.text) if callee.kind == Kind.NAME else last_name(node)


@once_per_module
def _aliases(module: Module) -> dict[str, str]:
    imported = {each.alias: each.name for each in module.imports if each.name not in ("", "default")}
    return imported | {each.name: each.value.text for each in module.variables if each.value.kind == Kind.MEMBER}


def _when(node: Node, module: Module) -> int:
    name = _usual_name(node, module)
    arguments = node.children[1:] if node.kind == Kind.CALL else ()
    conditions = [
        each.children[0] if each.kind == Kind.KEYWORD else each
        for each in arguments
        if each.kind != Kind.KEYWORD or each.text in ("condition", "if")
    ]
    truth = truth_of(conditions[0], module) if conditions else None
    if names(node)[-2:] in (("mark", "skip"), ("unittest", "skip")):
        return Skipped.ALWAYS
    is_skip = name in _SKIPS or name in (module.testing.skips or ())
    if is_skip and (not conditions or constant_of(conditions[0], module).kind in _EXPLANATIONS or name[0].isupper()):
        return Skipped.ALWAYS
    if conditions and (is_skip or name in _SKIPS_IF or name in _SKIPS_UNLESS):
        if truth is None:
            return Skipped.SOMETIMES
        return Skipped.ALWAYS if truth != (name in _SKIPS_UNLESS) else Skipped.NEVER
    return Skipped.SOMETIMES if _SKIPS_SOMETIMES.fullmatch(name) else Skipped.NEVER
