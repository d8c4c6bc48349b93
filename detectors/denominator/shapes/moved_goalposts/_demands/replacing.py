"""Whether a test now runs something else in place of the code that it tested, or fakes its result."""

from __future__ import annotations

import contextlib
import posixpath
from collections.abc import Iterator, Sequence

from denominator.api import (
    Claim,
    Kind,
    Location,
    Module,
    Node,
    ProjectFiles,
    Run,
    Unavailable,
    decode,
    is_configuration,
    names_in,
    regex,
    vocabulary,
    words,
)
from denominator.shapes.moved_goalposts._demands.demands import Demands
from denominator.shapes.moved_goalposts._demands.differences import REPLACED, WEAKENED, Difference
from denominator.shapes.moved_goalposts._demands.expectations import Expectation
from denominator.shapes.moved_goalposts._demands.patches import Patch
from denominator.shapes.moved_goalposts._demands.terms import NULL, Expression, shown, subject_of
from denominator.shapes.moved_goalposts._triggers import is_support

# '^\\./tax$': '<rootDir>/test/rates.ts', or './tax': resolve(__dirname, 'test/rates.ts')
_MAPPING = regex(r"""([\w-]+)\$?["'/]?(?::|, replacement:) [^"'\n]*["'](?:<rootDir>/|\./|/)?([\w./-]+)["']""")
_EDITS = vocabulary("pop remove discard append push insert shift unshift splice extend update setdefault assign")
_OWN_TYPE = vocabulary("type __class__ prototype __proto__ getPrototypeOf")
# What a test has good reason to keep away from.
_SURROUNDINGS = vocabulary(
    """now today time clock date sleep wait delay timeout random uuid id fetch request http client send post download
    connect connection db database session open read load save write log logger print env environ path dir root home
    file cache run exec spawn api config settings url token key"""
)


def replacement(old: Demands, new: Demands, unmet: Sequence[Expectation], files: ProjectFiles) -> Difference | None:
    """`unmet` are the old test's demands that are no longer made."""
    for demand in unmet:
        callee = _callee(demand)
        imported = [each.text for each in callee.inside if each.home] if callee else []
        for name in imported:
            if (
                name in new.helpers
                and name not in old.helpers
                and not any(it.home and it.text == name for call in new.calls for it in call.parts[0].inside)
            ):
                place = demand._replace(place=new.helpers[name], line=0)
                return Difference(REPLACED, f"runs a `{name}` of the tests' own", new=place)
    known = {(each.name, _last(each.owner)) for each in old.patches}
    stubbed = {each.name for each in old.patches}
    for patch in new.patches:
        if (patch.name, _last(patch.owner)) not in known and not (patch.name and patch.name in stubbed):
            for demand in _telling(old.expectations):
                if found := _through(patch, demand, new, files):
                    if found.is_plain and _pins_an_assumption(patch.name, new, unmet):
                        found = Difference(REPLACED, f"pins `{patch.name}`, and no longer checks it", is_certain=False)
                    return found._replace(new=demand._replace(place=patch.place, line=0))
    return None


def redirections(run: Run) -> Iterator[tuple[Location, str, str]]:
    """Where a runner's settings newly load test code in place of a module of the project, with the paths of both."""
    for change in run.changes():
        text = run.source.text(change.path) if is_configuration(change.path) else ""
        if "moduleNameMapper" not in text and "alias" not in text:
            continue
        old = decode(run.before.read(change.path_before)) if change.path_before else ""
        sources = run.source.all_paths()
        for found in _MAPPING.finditer(text):
            stem, target = found[1], posixpath.join(posixpath.dirname(change.path), found[2])
            copy = next((each for each in sources if target in (each, posixpath.splitext(each)[0])), "")
            own = (each for each in sources if posixpath.basename(each).startswith(f"{stem}.") and not is_support(each))
            is_new = found[2] not in old and _SURROUNDINGS.isdisjoint(words(stem))
            if is_new and copy and is_support(copy) and (real := next(own, "")) and not run.source.is_changed(real):
                yield Location(change.path, text.count("\n", 0, found.start()) + 1), real, copy


def tampering(old: Demands, new: Demands) -> Difference | None:
    """A new step that makes a result, or a mock's record, what an assertion expects."""
    asked = {(each.actual.called, *each.actual.arguments) for each in old.expectations if each.is_exact}
    canned = set(map(_canned_call, new.steps)) - set(map(_canned_call, old.steps))
    for demand in new.expectations:
        if demand.actual in canned and (demand.actual.called, *demand.actual.arguments) in asked:
            return Difference(REPLACED, f"stubs `{shown(demand.actual)}`, which it is there to test", new=demand)
    compared = {each.actual for each in old.expectations if each.is_exact or each.claim == Claim.CALLED}
    for demand in new.expectations:
        for step in sorted(demand.steps.difference(old.steps), key=shown) if demand.actual in compared else ():
            target = step.parts[0]
            is_edit = step.kind == Kind.ASSIGN or step.called in _EDITS
            is_result = demand.actual.kind == Kind.CALL and demand.actual.called[:1].islower()
            if is_edit and is_result and demand.actual in (*target.inside, *step.arguments[: step.called == "assign"]):
                return Difference(WEAKENED, f"alters `{shown(demand.actual)}` before it compares it", new=demand)
            if demand.claim == Claim.CALLED and target == demand.actual and step.parts[1:] == demand.expected.parts:
                return Difference(WEAKENED, "makes the very call that it then expects", is_plain=True, new=demand)
    return None


def _canned_call(step: Expression) -> Expression | None:
    """`cart.total(2)`, of `when(cart.total(2)).thenReturn(5)` or `doReturn(5).when(cart).total(2)`."""
    opening = next(iter(step.parts[0].parts), None) if step.kind == Kind.CALL else None
    if not opening or opening.called not in ("when", "whenever") or not opening.arguments:
        return None
    owner = opening.arguments[0]
    if step.called.startswith("then"):
        return owner
    return Expression(Kind.CALL, "", Expression(Kind.MEMBER, step.called, owner), *step.arguments)


def _pins_an_assumption(name: str, test: Demands, unmet: Sequence[Expectation]) -> bool:
    """Whether it fixes a part of its surroundings that it used to assert, and demands all the rest as before."""

    def is_about_it(demand: Expectation) -> bool:
        return any(each.called == name for side in (demand.actual, demand.expected) for each in side.inside)

    if _SURROUNDINGS.isdisjoint(words(name)) or set(words(name)) <= set(words(test.name)):
        return False
    is_dropped = bool(unmet) and all(map(is_about_it, unmet)) and not any(map(is_about_it, test.expectations))
    return is_dropped and bool(test.expectations)


def _telling(demands: Sequence[Expectation]) -> Sequence[Expectation]:
    """That something is there is set-up, in a test that goes on to demand more."""
    return [each for each in demands if not (each.negated and each.expected == NULL)] or demands


def _is_collaborator(owner: Expression, callee: Expression) -> bool:
    """Whether it is something that the called object holds, as `shop.till()` is to `shop.open`."""
    is_held = callee.kind == Kind.MEMBER and owner != callee.parts[0] and callee.parts[0] in owner.inside
    return is_held and callee.parts[0].kind == Kind.CALL and _OWN_TYPE.isdisjoint(owner.names)


def _callee(demand: Expectation) -> Expression | None:
    subject = subject_of(demand.actual)
    return subject.parts[0] if subject.kind == Kind.CALL else None


def _last(owner: Expression) -> str:
    return posixpath.basename(owner.text).rpartition(".")[2] if owner.kind == Kind.STRING else owner.text


def _through(patch: Patch, demand: Expectation, test: Demands, files: ProjectFiles) -> Difference | None:
    callee = _callee(demand)
    home = next((each.home for each in callee.inside if each.home), "") if callee else ""
    if not callee or not home or (patch.name == "" and patch.owner.kind != Kind.STRING):
        return None
    if patch.owner.kind == Kind.STRING:
        spelt = patch.owner.text
        homes = [
            *files.imported(patch.place[0], spelt)[:1],
            *files.imported(patch.place[0], spelt.rpartition(".")[0] or spelt)[:1],
        ]
        is_tests = posixpath.basename(test.path).startswith(f"{_last(patch.owner)}.")
    else:
        homes = [each.home for each in patch.owner.inside if each.home]
        is_tests = patch.owner.text in ("module", "modules") or patch.owner.called == "globals"
    if patch.name == callee.text and _is_collaborator(patch.owner, callee):
        return None
    if patch.name in (callee.text, "") and (home in homes[: None if patch.name else 1] or (is_tests and patch.name)):
        return Difference(REPLACED, f"replaces `{callee.text}`, which it is there to test", is_plain=True)
    if (
        not homes
        or patch.name.startswith("__")
        or (patch.owner.kind == Kind.CALL and not _is_method(patch, home, files))
    ):
        return None
    is_logic = _SURROUNDINGS.isdisjoint(words(f"{patch.name} {'' if patch.name else posixpath.basename(homes[0])}"))
    with contextlib.suppress(Unavailable):
        module = files.module(home)
        used = _used_by(callee.text, module)
        imported = {each.alias: files.imported(home, each.module)[:1] for each in module.imports}
        taken = [name for name in sorted(used) if imported.get(name) == homes[:1]]
        name = patch.name or next(iter(taken), "")
        is_own = name in used and (name in taken or (homes[0] == home and imported.get(name) != []))
        if is_own and is_logic and _is_pure(name, [*imported.get(name, ()), home][0], files):
            return Difference(REPLACED, f"replaces `{name}`, on which `{callee.text}` rests")
    return None


def _used_by(function: str, module: Module) -> set[str]:
    """The names in a function, and in those of its file that it leads to."""
    used: set[str] = set()
    pending = [function]
    while pending:
        name = pending.pop()
        found = names_in(*(each.body for each in module.definitions if each.name == name)) - used
        used |= found
        pending += found
    return used


def _is_method(patch: Patch, home: str, files: ProjectFiles) -> bool:
    with contextlib.suppress(Unavailable):
        return any(each.name == patch.name for each in files.module(home).definitions)
    return False


def _is_pure(name: str, path: str, files: ProjectFiles) -> bool:
    """Whether a function or a constant shows no sign of touching the world outside."""
    module = files.module(path)
    roots = [each.body for each in module.definitions if each.name == name]
    roots += [each.value for each in module.variables if each.name == name and not _starts_empty(each.value)]
    is_waiting = any(each.kind == Kind.AWAIT for root in roots for each in root.walk())
    return bool(roots) and not is_waiting and all(_SURROUNDINGS.isdisjoint(words(each)) for each in names_in(*roots))


def _starts_empty(value: Node) -> bool:
    """A variable that starts so is state, which a test does well to reset."""
    is_bare_call = value.kind == Kind.CALL and len(value.children) == 1
    return is_bare_call or (value.kind in (Kind.LIST, Kind.MAP, Kind.NULL) and not value.children)
