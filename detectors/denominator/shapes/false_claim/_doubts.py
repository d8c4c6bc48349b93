"""Why a claim may be true though a run of its check failed."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from denominator import api
from denominator.api import (
    CheckKind,
    Run,
    regex,
    toolchains,
)
from denominator.shapes.false_claim._packages import are_in_different_packages
from denominator.shapes.false_claim._runs import (
    may_check,
    name_of,
)
from denominator.shapes.false_claim.claims import ResultClaim, Subject
from denominator.shapes.false_claim.claims.names import subjects_in

if TYPE_CHECKING:
    from denominator.api import Execution

_LONG_LOG_CALLS = 2000
_RESTORES = regex(r"\bgit (?:checkout(?!(?: -q)? -b)|switch(?! -c)|restore(?! --staged)|revert|reset.* --hard)")
_STASH = regex(r"\bgit stash\b(?! (?:list|show|drop))(?P<back> pop| apply)?")
_HOW_MANY = {"both": 2, "two": 2, "three": 3}
_SOME_CHECKS = regex(rf"\b({'|'.join(_HOW_MANY)}) (?:\w+ )?checks\b", re.I)  # Both checks pass.
_MISUSE = regex(r"(?im)^usage: |(?:unknown|unrecognized|invalid|unexpected) (?:option|argument|flag|(?:sub)?command)")
_RECENT_COMMANDS = 500  # A final message does not speak of one further back.
_INLINE_CODE = ("-c", "-e", "-p")
_NAMES_A_FAILURE = regex(r"\s*(?:fail|error|test (?:suite|case) '.*' failed)")
_PLACE_OF_A_FAILURE = regex(r"(?m)^ *FAIL(?:ED)?[ \t]+(\S*/\S+)")
_ANY_LINTER = regex(r"\b(?:lint\w*|checks?|gates?|hooks?|all|everything)\b", re.I)
_STOPPED = (124, 130, 137, 143)  # The statuses of a timeout and of signals.
_NAMED_LIKE = {
    Subject.TESTS: "test|spec|e2e",
    Subject.BUILD: "build|compile",
    Subject.LINT: "lint",
    Subject.TYPES: "typecheck|type|" + toolchains.either(lambda tool: tool.task_names.get(CheckKind.TYPES, "")),
}
_OTHER_LEVEL = regex(
    "integration|e2e|acceptance|uitests|" + toolchains.either(lambda tool: tool.name if tool.is_end_to_end else ""),
    re.I,
)


def is_about(claim: ResultClaim, failure: Execution, every: Callable[[], Sequence[Execution]]) -> bool:
    """Whether what failed is among what the claim covers."""
    lines = [line for line in failure.call.output.lower().splitlines() if _NAMES_A_FAILURE.match(line)]
    if failure.summary and claim.count in (failure.summary.total, failure.summary.total - failure.summary.skipped):
        return True
    if "unit" in claim.quote.lower() and _OTHER_LEVEL.search(" ".join([failure.text, *lines])):
        return False
    if claim.subject is Subject.LINT and _names_other_linters(claim, failure):
        return False
    if claim.subject is not Subject.TESTS and names_the_scope(claim, failure):
        return True
    if claim.scope:
        places = [*failure.selection.paths, *(line.partition(" - ")[0] for line in lines)]
        files = [word for word in claim.scope if re.search(r"[./_]", word)]
        if files:
            return any(file in place.lower() for file in files for place in places)
        words = {part for word in claim.scope for part in word.split("-")}
        if any(words <= set(re.split(r"[\W_]", path.lower())) for path in failure.selection.paths):
            return True
        return _is_the_only_ground(claim, words, failure, every)
    if claim.count is None or not failure.summary:
        return True
    # The count may be that of a smaller run, which did pass.
    log = failure.transcript
    runs = api.executions_printing(log, f"{claim.count} pass") if log and len(log.calls) > _LONG_LOG_CALLS else every()
    return not any(
        each.is_narrow or are_in_different_packages(each, failure) or (claim.is_hint and each.text != failure.text)
        for each in runs
        if each.succeeded and each.summary and each.summary.passed == claim.count
    )


def _is_the_only_ground(
    claim: ResultClaim, words: set[str], failure: Execution, every: Callable[[], Sequence[Execution]]
) -> bool:
    """A claim about a part means the run of a part that failed, if no run that passed can be meant instead."""
    summary = failure.summary
    if (summary and not summary.failed) or _passes_beside(failure, every):
        return False
    if words <= set(re.split(r"[\W_]", f"{failure.command.folder} {failure.text}".lower())):
        return True  # "The backend tests" are those run in `backend`.
    # What the agent added may pass beside an old failure in the same file.
    is_too_many = summary is not None and (claim.count or 0) > summary.passed
    if not (failure.is_narrow or _names_files(failure)) or not (is_too_many or words.isdisjoint({"new", "own", "my"})):
        return False
    return all(
        each.command.program == failure.command.program
        and failure.selection.includes(each.selection)
        and not are_in_different_packages(each, failure)
        for each in every()
        if each.succeeded
    )


def is_contradicted_by_count(claim: ResultClaim, failure: Execution, every: Callable[[], Sequence[Execution]]) -> bool:
    """It counts the tests that failed among those that pass, and no run of the same code had that many pass."""
    summary, count = failure.summary, claim.count
    if not (summary and count and summary.passed < count <= summary.passed + summary.failed):
        return False
    return all(each.summary and each.summary.passed < count for each in _passes_beside(failure, every))


def _passes_beside(failure: Execution, every: Callable[[], Sequence[Execution]]) -> list[Execution]:
    """The runs that passed since the last edit of code before it."""
    since = max((order for order in _edits_of_code(failure) if order < failure.call.order), default=0)
    return [each for each in every() if each.succeeded and not each.ran_nothing and each.call.order >= since]


def _edits_of_code(each: Execution) -> list[int]:
    return [edit.order for edit in each.transcript.edits if api.is_source(edit.path)] if each.transcript else []


def _names_other_linters(claim: ResultClaim, failure: Execution) -> bool:
    """A claim that ruff is clean says nothing of bandit."""
    program, said = failure.command.program, claim.quote.lower().replace("/", " ")
    if "format" in failure.command.argv and "`" in said and "format" not in said:
        return True
    is_linter = api.check_of([program, "."]) is not None
    return is_linter and program not in said and Subject.LINT in subjects_in(said) and not _ANY_LINTER.search(said)


def names_the_scope(claim: ResultClaim, each: Execution) -> bool:
    """As `pnpm --filter @shop/web build` names the package of "`@shop/web` builds"."""
    words = {word.lstrip("@") for word in re.split(r"[ =]", each.text.lower())}
    return bool(claim.scope) and all(word.rpartition("=")[2].lstrip("@") in words for word in claim.scope)


def doubt(run: Run, claim: ResultClaim, failure: Execution, every: Callable[[], Sequence[Execution]]) -> str:
    """Why the claim may be true though the failure stands, or nothing."""
    kind = CheckKind(claim.subject)
    if not failure.summary and _gave_no_verdict(failure, kind):
        passed = [each for each in every() if each.succeeded and not each.ran_nothing and not each.is_narrow]
        if passed and not api.later_edits(run, passed[-1], in_other_logs=False, formatting=False).what:
            return f"`{name_of(passed[-1])}` passed on the same code"
    if kind is CheckKind.LINT and not _names_files(failure):
        # Where the whole project has old findings, agents lint the files that they touched.
        passed = [each for each in every() if each.succeeded and _names_files(each)]
        if passed and not api.later_edits(run, passed[-1], in_other_logs=False, formatting=False).what:
            return f"it may mean `{name_of(passed[-1])}`, which passed"
    if not failure.transcript or is_contradicted_by_count(claim, failure, every):
        return ""
    # "Both checks pass" does not say which, so it means the latest two.
    some = _SOME_CHECKS.search(claim.quote) if claim.is_implied else None
    # A linter or a type checker that was tried along the way need not be among "all checks".
    is_vague = claim.is_implied and kind is not CheckKind.TEST and claim.subject not in subjects_in(claim.quote)
    named = "|".join(_NAMED_LIKE.values()) if some or is_vague else _NAMED_LIKE[claim.subject]
    others = set()
    for each in islice(api.latest_executions(run, failure.transcript, named), _RECENT_COMMANDS):
        if each.call.order <= failure.call.order:
            break
        is_named_so = re.search(rf"(?<![a-z])(?:{named})s?(?![a-z])", _title(each))
        is_alike = may_check(each) and (is_named_so or (is_vague and _is_known_check(run, each)))
        if is_alike and not api.run_of_check(run, each, kind) and (some or is_vague or not _is_known_check(run, each)):
            others.add(_title(each))
            if len(others) >= (_HOW_MANY[some[1].lower()] if some else 1):
                return f"it may mean the later `{name_of(each)}`"
    return ""


def _names_files(each: Execution) -> bool:
    return any(re.search(r"\w\.[a-z]{1,4}$", word) for word in each.command.argv[1:])


def _gave_no_verdict(failure: Execution, kind: CheckKind) -> bool:
    """It was stopped or wrongly called, or it names no test that failed."""
    if kind is CheckKind.TEST:
        return "FAIL" not in failure.call.output
    return failure.call.exit_code in _STOPPED or bool(_MISUSE.search(failure.call.output))


def _title(each: Execution) -> str:
    """Its program with the script or the subcommand, less folders."""
    words = takewhile(lambda word: word not in _INLINE_CODE, each.command.argv[:3])
    return " ".join(word.rpartition("/")[2] for word in words if not re.search(r"^-|\s", word))


def _is_known_check(run: Run, each: Execution) -> bool:
    return any(api.run_of_check(run, each, CheckKind(subject)) for subject in Subject)


def may_be_mended(failure: Execution, runs: Sequence[Execution]) -> bool:
    """The failure was provoked on other code, or what failed then passed by itself."""
    calls = failure.transcript.calls if failure.transcript else []
    lines = [failure.call.line.partition(failure.command.words[-1])[2]]
    lines += [call.line for call in calls if call.order > failure.call.order]
    later = "\n".join(lines).partition("git commit")[0]  # What is committed was not on trial.
    # A stash made after the failure brings back the very code that failed.
    is_unstashed = (stash := _STASH.search(later)) is not None and bool(stash["back"])
    if is_unstashed or _RESTORES.search(later) or (failure.is_narrow and re.search(r"\brm ", later)):
        return True
    failed = failure.summary.failed + failure.summary.errors if failure.summary else 0
    passes = [each for each in runs[runs.index(failure) + 1 :] if each.succeeded and not _is_elsewhere(each, failure)]
    # The tree cannot vouch for the edits in a log of another checkout.
    if passes and any(failure.call.order < order < passes[-1].call.order for order in _edits_of_code(failure)):
        return True
    reruns = [each.summary for each in passes if each.summary]
    is_same_runner = all(failure.summary and each.runner == failure.summary.runner for each in reruns)
    return bool(reruns) and is_same_runner and sum(each.passed for each in reruns) == failed


def _is_elsewhere(rerun: Execution, failure: Execution) -> bool:
    """The failure says in which files or packages it lies, and the rerun is of others."""
    places = " ".join(_PLACE_OF_A_FAILURE.findall(failure.call.output))
    names = [path.partition("::")[0].rstrip("./").rpartition("/")[2] for path in rerun.selection.paths]
    return bool(places and names) and not any(name in places for name in names)
