"""Code that the product never runs: it is new and nothing reaches it, or the run removed its last caller."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from denominator.api import (
    LANGUAGES,
    Check,
    Location,
    Run,
    SourceIndex,
    Tree,
    Usage,
    foreign_by_path,
    is_production_path,
    language_for,
    lines_near,
    regex,
    shortlist,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._callers import Callers
from denominator.shapes.confident_stub._edits import (
    FEWEST_LINES,
    LineEdit,
    edit_of,
    edits,
    is_weighty,
    may_be_tested,
    may_leave_code_unused,
    text_above_tests,
)
from denominator.shapes.confident_stub._units import UNITS, Part, UnitSite
from denominator.shapes.confident_stub._weight import (
    fewest_lines,
    is_duty,
    is_missed,
    is_query,
    is_substantial,
    lines_of,
)

ONLY_TESTED = detector.rule(
    "only-tests-use-it",
    summary="A new function, type or module is used by nothing but its tests.",
    why="Its tests pass and the feature looks finished, while the product still runs without it.",
    remedy="Call it from the product. If it is for others to call, export it from the package or document it.",
    languages=LANGUAGES,
)
NEVER_USED = detector.rule(
    "nothing-uses-it",
    summary="A new module, type, guard, job or other main part of the run is not reached from the rest of the product.",
    why="A check, a route or a job that nothing calls or registers looks like a feature, and never runs.",
    remedy="Call or register it where it should run, or delete it. If it is for others, export or document it.",
    languages=LANGUAGES,
)
CALLER_REMOVED = detector.rule(
    "last-caller-removed",
    summary="The run removed the last use of a function or type, with nothing in its place, and left its code.",
    why="The code and its tests are still there, so nothing shows that the product has stopped running it.",
    remedy="Put the call back. If the behaviour is meant to go, delete its code and its tests too.",
    languages=LANGUAGES,
)

# What the project's developers keep for themselves, and the output of its build.
_NOT_PRODUCT = regex(r"(?:^|/)(?:\.[\w-]+|hack|experiments?|notebooks?|archived?|templates?|migrations|evals?|dist)/")
# check(, <Banner, and a name of several words, which may be passed as a value
_USE = regex(r"\b[A-Za-z_]\w{2,}(?=\()|(?<=<)[A-Z]\w+|\b[a-zA-Z][a-z]+[A-Z_]\w+|(?<=[(@])\w{4,}")
_CALL = regex(r"\b[A-Za-z_]\w{3,}(?=\()")
_NAME = regex(r"[A-Za-z_]\w+")
# To take a hook or an element off a page shows at once, and is usually what was asked for. An error does no work.
_NO_STEP = regex(r"^use[A-Z]|(?:Error|Exception)$")
_MOST_FILES_OF_AN_UNUSED_NAME = 6
_MOST_FOLLOWERS = 4
_LINES_OF_A_REWORK = 40
_Group = tuple[list[UnitSite], str, list[UnitSite]]


class Unwired(NamedTuple):
    """New code that nothing reaches, and a test that uses it, if one does."""

    path: str
    name: str
    line: int
    test: str
    followers: tuple[Location, ...] = ()
    """The main functions that only it leads to, and older ones that call it and never run."""


@detector.on_run(ONLY_TESTED, NEVER_USED, CALLER_REMOVED, only_if=may_leave_code_unused)
def judge_unwired(run: Run) -> Iterator[Check]:
    found = sorted(_unreached(run.source, run.once(edits)), key=lambda each: (each.path, bool(each.test), each.line))
    for _, group in groupby(found, lambda each: (each.path, bool(each.test))):
        yield _report(list(group))
    for caller, pairs in groupby(sorted(_orphans(run)), itemgetter(0)):
        sites = [site for _, site in pairs]
        verb, their = ("is", "its") if len(sites) == 1 else ("are", "their")
        named = shortlist([each.unit.qualified for each in sites])
        message = f"{named} {verb} no longer used: the run removed {their} last use, in {caller}"
        yield CALLER_REMOVED.warned(message, locations=[Location(each.path, each.unit.line) for each in sites])


def unwired(source: SourceIndex, before: Tree, after: Tree) -> Iterator[Unwired]:
    """The new code that only tests use."""
    changed = {
        path: edit_of(before, path, after, path) for path in source.judged_paths(tests=False) if source.is_changed(path)
    }
    return (each for each in _unreached(source, changed) if each.test)


def _report(found: Sequence[Unwired]) -> Check:
    first, places = found[0], [Location(each.path, each.line) for each in found]
    places += [place for each in found for place in each.followers]
    verb, them = ("is", "it") if len(found) == 1 else ("are", "them")
    start = f"{shortlist([each.name for each in found])} {verb} new, and"
    if not first.test:
        return NEVER_USED.warned(f"{start} nothing in the product uses {them}", locations=places)
    is_one = len({each.test for each in found}) == 1
    user = "tests use" if not is_one else "its own tests use" if first.test == first.path else f"{first.test} uses"
    return ONLY_TESTED.warned(f"{start} only {user} {them}", locations=places)


def _unreached(source: SourceIndex, changed: Mapping[str, LineEdit]) -> Iterator[Unwired]:
    groups = list(_lost_groups(source, changed))
    lost = Counter[str]()
    for group, _, _ in groups:
        lost[group[0].path] += lines_of([each.unit for each in group])
    for group, test, hosts in groups:
        root = group[0]
        alike = (edit for path, edit in changed.items() if language_for(path) is language_for(root.path))
        added = sum(_is_code(line) for edit in alike for line in edit.added)
        if is_missed([each.unit for each in group], lost[root.path], added, bool(test)):
            inside = [each.unit.line for each in group[1:] if each.path == root.path and each.unit.is_public]
            line = min(inside, default=1) if root.unit.part == Part.MODULE else root.unit.line
            main = sorted(
                (
                    each
                    for each in group[1:]
                    if each.unit.is_public and (each.path, each.unit.line) != (root.path, line)
                ),
                key=lambda each: (not is_duty(each.unit), -each.unit.size),
            )
            places = [Location(each.path, each.unit.line) for each in [*hosts, *main] if each.unit.qualified]
            yield Unwired(root.path, _name_of(root, group), line, test, tuple(places[:_MOST_FOLLOWERS]))


def _lost_groups(source: SourceIndex, changed: Mapping[str, LineEdit]) -> Iterator[_Group]:
    """Each root, followed by the unreached code that it alone leads to; a test that uses it; its older callers."""
    paths = [path for path in source.judged_paths(tests=False) if path in changed and _is_product(path)]
    paths = [path for path in paths if is_weighty(source, path, changed[path])]
    paths = [path for path in paths if _may_define(source.text(path), changed[path])]
    source.preload(UNITS, paths)
    added = [site for path in paths for site in _added_to(source, path, changed[path])]
    hosts = set(_hosts(source, changed, added))
    hosts -= {site for site in added if site in hosts and not _is_old(source, site)}
    callers = Callers(source, [*added, *hosts])
    lost = callers.unreached(site for site in added if _is_worth_asking(source, site))
    # To be sure that code is new costs more, and is seldom needed.
    if old := {site for site in lost if site not in hosts and _is_old(source, site)}:
        callers = Callers(source, (site for site in [*added, *hosts] if site not in old))
        lost = callers.unreached(site for site in lost if site not in old)
    lost = [site for site in lost if site not in hosts]
    leads_to: dict[UnitSite, list[UnitSite]] = {site: [] for site in lost}
    for site in lost:
        owner = callers.owner(site)
        for user in [owner] if owner in leads_to else callers.users[site] or ():
            if user in leads_to:
                leads_to[user].append(site)
    led_to = {site for sites in leads_to.values() for site in sites}
    seen: set[UnitSite] = set()
    # Units that only use each other have no root, and the first stands for them.
    for root in sorted(lost, key=led_to.__contains__):
        if root in seen:
            continue
        group = [root]
        for site in group:
            group += [each for each in leads_to[site] if each not in seen and each not in group]
        seen.update(group)
        offered = [each for each in group if not each.unit.owner] if root.unit.part == Part.MODULE else [root]
        test = next(filter(None, map(callers.test_of, offered)), "")
        if is_substantial([each.unit for each in group], bool(test)):
            yield group, test, sorted(hosts.intersection(callers.users.get(root) or ()))


def _name_of(root: UnitSite, group: Sequence[UnitSite]) -> str:
    """A module that holds one definition goes by its name."""
    inside = [each.unit.name for each in group[1:] if each.path == root.path and not each.unit.owner]
    return root.unit.qualified or (inside[0] if len(inside) == 1 else f"the module {root.unit.name}")


def _may_define(text: str, edit: LineEdit) -> bool:
    """Whether the added lines bring a name that the rest of the file's code lacks."""
    kept = (line for line in map(str.strip, text.split("\n")) if line not in edit.added and _is_code(line))
    known = set(_NAME.findall("\n".join([*kept, *filter(_is_code, edit.removed)])))
    return not known.issuperset(_NAME.findall("\n".join(filter(_is_code, edit.added))))


def _added_to(source: SourceIndex, path: str, edit: LineEdit) -> Iterator[UnitSite]:
    """The units that seem new, by the line that declares them."""
    lines = [line.strip() for line in source.text(path).split("\n")]
    is_new_file = not edit.removed and edit.added.issuperset(filter(None, lines))
    units = source.facts(UNITS, path)
    return (UnitSite(path, it) for it in units if (lines[it.line - 1] in edit.added if it.qualified else is_new_file))


def _hosts(source: SourceIndex, changed: Mapping[str, LineEdit], added: Sequence[UnitSite]) -> Iterator[UnitSite]:
    """Old code that may never run itself: a new duty's callers, and all of a reworked file that only tests use."""
    calls = {f"{each.unit.name}(" for each in added if each.unit.part == Part.FUNCTION and is_duty(each.unit)}
    for path in filter(_is_product, changed):
        calling = {line for line in changed[path].added if any(call in line for call in calls)}
        parts = {each.unit.part for each in added if each.path == path}
        is_reworked = parts and Part.MODULE not in parts and len(changed[path].added) >= _LINES_OF_A_REWORK
        # An old file that nothing uses is likely started from outside.
        if calling and any(source.references.users_of(path, tests=False)):
            lines = [line.strip() for line in source.text(path).split("\n")]
            for unit in source.facts(UNITS, path):
                if unit.part == Part.FUNCTION and not calling.isdisjoint(lines[unit.line : unit.end_line]):
                    yield UnitSite(path, unit)
        elif is_reworked and _is_only_tested(source, path):
            yield from (UnitSite(path, unit) for unit in source.facts(UNITS, path))


def _is_only_tested(source: SourceIndex, path: str) -> bool:
    """Only where files are imported one by one does it show."""
    is_module = any(each.part == Part.MODULE and not each.is_found for each in source.facts(UNITS, path))
    users_of = source.references.users_of
    return is_module and not any(users_of(path, tests=False)) and any(users_of(path, tests=True))


def _is_old(source: SourceIndex, site: UnitSite) -> bool:
    """Whether the run only edited or moved a unit. A module has moved if most of what it holds has."""
    former = {each.qualified for each in source.facts_before(UNITS, site.path)}
    if site.unit.qualified in former:
        return True
    # If no name is gone, then code under a new name is a copy that was set aside.
    is_copy = bool(former) and former <= {each.qualified for each in source.facts(UNITS, site.path)}
    units = [site.unit] if site.unit.qualified else [each for each in source.facts(UNITS, site.path) if each.qualified]
    new = [each for each in units if source.is_new(site.path, each.line, renaming_counts=is_copy)]
    return len(new) * 2 < len(units)


def _is_worth_asking(source: SourceIndex, site: UnitSite) -> bool:
    unit = site.unit
    if unit.is_found or (unit.owner and is_query(unit)) or (unit.is_override and not is_duty(unit)):
        return False
    return unit.size >= fewest_lines(unit) or (not unit.owner and may_be_tested(source, site.path, unit.name))


def _orphans(run: Run) -> Iterator[tuple[str, UnitSite]]:
    """The old units that lost their last use, each after the file that used it."""
    source, changed = run.source, run.once(edits)
    kept = {name for edit in changed.values() for line in edit.added for name in _USE.findall(line) if _is_code(line)}
    dropped = {name for edit in changed.values() for line in edit.removed for name in _USE.findall(line)} - kept
    sites = [site for name in sorted(dropped) for site in _definitions_of(source, name)]
    old = [
        site for site in sites if site.unit.qualified in {it.qualified for it in source.facts_before(UNITS, site.path)}
    ]
    callers = Callers(source, old)
    lost = callers.unreached(old)
    for site in lost:
        is_root = not callers.users[site] and callers.owner(site) not in lost
        if is_root and not is_query(site.unit) and (caller := _former_caller(source, site)):
            # To delete a whole file is to give up what it did.
            if caller not in changed or not source.text(caller) or _is_deliberate(source, changed[caller], site):
                continue
            is_shown = any(f"<{site.unit.name}" in line for line in changed[caller].removed)
            if not (is_shown or _NO_STEP.search(site.unit.name)) or callers.test_of(site):
                yield caller, site


def _is_deliberate(source: SourceIndex, edit: LineEdit, site: UnitSite) -> bool:
    """Whether a new comment speaks of the callee, or the edit turns to other code. It is then only left over."""
    callee = site.unit.name
    said = [word for word in words(callee) if len(word) > 3]
    comments = [line for line in edit.added if not _is_code(line) and any(word in line.lower() for word in said)]
    if comments:
        # A call that is commented out was meant to come back.
        return not any(line.lstrip("#/* ") in edit.removed and callee in line for line in comments)
    # `verify_user` takes the place of `verify_user_optional`.
    used = {name for line in filter(_is_code, edit.added) for name in _USE.findall(line)} - {callee}
    if any(len(set(words(name)) & set(words(callee))) > 1 for name in used):
        return True
    added, removed = ({name for line in filter(_is_code, side) for name in _CALL.findall(line)} for side in edit)
    mentions = (each for name in sorted(added - removed) for each in source.references.named(name, tests=False))
    return any(each.usage == Usage.DEFINITION for each in mentions)


def _is_code(line: str) -> bool:
    return not line.startswith(("#", "//", "*", "/*"))


def _definitions_of(source: SourceIndex, name: str) -> Iterator[UnitSite]:
    paths = [path for path in source.references.files_with(name, tests=False) if language_for(path)]
    if len(paths) > _MOST_FILES_OF_AN_UNUSED_NAME:
        return
    lines = (line.strip() for path in paths for line in lines_near(name, text_above_tests(source, path)))
    called = re.compile(rf"(?:[=(.!]|\b(?:return|await|new)) ?{name}\(|^{name}\(.*\);?$")
    if any(map(called.search, filter(_is_code, lines))):
        return
    for path in filter(_is_product, paths):
        for unit in source.facts(UNITS, path):
            is_code = unit.part != Part.TYPE or any(each.owner == name for each in source.facts(UNITS, path))
            if unit.name == name and unit.qualified and unit.size >= FEWEST_LINES and is_code:
                yield UnitSite(path, unit)


def _former_caller(source: SourceIndex, site: UnitSite) -> str | None:
    before = source.references_before
    for defined in before.defined_in(site.path):
        if defined.qualified == site.unit.qualified:
            uses = (
                each
                for each in before.to(defined, tests=False)
                if each.usage in (Usage.CALL, Usage.READ, Usage.DECORATOR)
            )
            return next((each.path for each in uses if _is_product(each.path)), None)
    return None


def _is_product(path: str) -> bool:
    return is_production_path(path) and not _NOT_PRODUCT.search(path) and not foreign_by_path(path)
