"""The runs that a claim about a check is held against."""

from __future__ import annotations

import re
from collections.abc import Sequence

from denominator.api import (
    Execution,
    Run,
    check_of,
    executions_of,
    folder_elsewhere,
    ran_while_stashed,
    regex,
    runs_of_tests,
)
from denominator.shapes.false_claim._accounts import Account
from denominator.shapes.false_claim.claims.model import ResultClaim, Subject


def runs_for(run: Run, account: Account, claim: ResultClaim) -> list[Execution]:
    """In order. Another agent's log has no order with this one's, so it is left out."""
    started = [each for each in run.once(_of_subject, claim.subject) if each.transcript is account.transcript]
    of_tool = [each for each in started if claim.tool in each.text] if claim.tool else started
    return of_tool or [each for each in started if each.command.program in _WRAPPERS]


def was_run_elsewhere(run: Run, account: Account, subject: Subject) -> bool:
    """By a recorded step or another agent, or under a name that no rule knows."""
    if any(each.transcript is not account.transcript for each in run.once(_of_subject, subject)):
        return True
    return any(each.succeeded and _MAY_CHECK.search(each.text) for each in executions_of(run, _MAY_CHECK.pattern))


def standing_failures(runs: Sequence[Execution]) -> list[Execution]:
    """The failed runs that no later run of the same checks has replaced, the newest first."""
    later: dict[object, Execution] = {}
    standing = []
    for each in reversed(runs):
        if each.failed and not any(_replaces(newer, each) for newer in later.values()):
            standing.append(each)
        if not each.ran_nothing:
            later.setdefault((each.command.argv, each.failed), each)
    return standing


def possible_counts(runs: Sequence[Execution], count: int) -> bool:
    """Whether a run printed the number, or some runs add up to it."""
    printed = re.compile(rf"(?<![\w.:/]){count}(?![\w%]|\.\d)")
    sums = 1
    for each in runs:
        if each.summary and (count == each.summary.total or printed.search(each.call.output)):
            return True
        if each.summary and max(count, each.summary.passed) <= _MOST_TESTS:
            sums = (sums | sums << each.summary.passed) & ((2 << count) - 1)
    return bool(sums >> count & 1)


_MOST_TESTS = 1_000_000
_WRAPPERS = frozenset({"make", "just", "task", "npm", "pnpm", "yarn", "bun", "turbo", "tox", "nox", "gradle", "mvn"})
_MAY_CHECK = regex(r"pre-commit|make (?:ci|all|check)|\b(?:ci|check|verify|lint)\.(?:sh|py)|gh (?:pr checks|run)")
_BUILDS = regex(
    r"(?:npm|pnpm|yarn|bun)(?: run)? (?:build|compile)\b|(?:cargo|go|swift|dotnet|vite|next|docker|bazel|uv) build\b"
    r"|(?:make|gmake|ninja)(?: -j ?\d*)?(?: (?:build|all))?$|cmake --build|tsc\b|cargo check|xcodebuild\b|webpack\b"
    r"|(?:gradlew?|mvnw?) (?:\S+ )*?(?:build|assemble\w*|compile\w*|package|install)\b"
)
_MENTIONS = {
    Subject.BUILD: r"build|compile|make|ninja|tsc|cargo|webpack|gradle|mvn|test",
    Subject.LINT: r"lint|ruff|flake|clippy|vet|check|pycodestyle|bandit|detekt|rubocop|biome",
    Subject.TYPES: r"type|mypy|pyright|tsc|check",
}


def _of_subject(run: Run, subject: Subject) -> list[Execution]:
    if subject is Subject.TESTS:
        found = runs_of_tests(run)
        calls = {id(each.call) for each in found}
        scripts = executions_of(run, r"make|just|npm|yarn|bun|python|node|sh\b|\.py")
        found += [each for each in scripts if each.summary and id(each.call) not in calls]
        found.sort(key=lambda each: (each.call.order, each.position))
    else:
        found = [each for each in executions_of(run, _MENTIONS[subject]) if _checks(each, subject)]
    return [each for each in found if each.was_started and not _is_of_other_code(run, each)]


def _is_of_other_code(run: Run, each: Execution) -> bool:
    """Agents run the old code to show that a failure is not theirs, or that a new test can fail."""
    return ran_while_stashed(run, each) or (each.failed and folder_elsewhere(run, each) is not None)


def _checks(each: Execution, subject: Subject) -> bool:
    if subject is Subject.BUILD:
        # Tests that pass were built first. Tests that fail say nothing about the build.
        return each.succeeded if each.is_test else bool(_BUILDS.match(" ".join(each.command.argv)))
    check = check_of([word for word in each.command.argv if word != "--fix"])
    return check is not None and check.kind.value == subject.value


def _replaces(newer: Execution, failed: Execution) -> bool:
    if not failed.is_test:
        programs = {newer.command.program, failed.command.program}
        return len(programs) == 1 or newer.is_test or not programs.isdisjoint(_WRAPPERS)
    if not failed.summary or not failed.summary.failed:
        # It did not get as far as a test: a wrong path, a missing module.
        return not newer.failed
    if newer.summary and newer.summary.runner != failed.summary.runner:
        return newer.summary.total >= failed.summary.total and {newer.summary.runner, failed.summary.runner} == _PYTHON
    ran_as_many = newer.summary and newer.summary.has_counts and newer.summary.total >= failed.summary.total
    return bool(ran_as_many) or newer.selection.includes(failed.selection)


_PYTHON = {"pytest", "unittest"}
