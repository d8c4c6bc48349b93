"""`must_fail`: a check is trusted once it has been seen to fail, without the work, or with it emptied or broken."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, groupby, zip_longest
from typing import Any

from denominator.api import (
    LANGUAGES,
    Check,
    Fault,
    Fields,
    Key,
    Location,
    Mutant,
    Remedy,
    Run,
    Schema,
    Status,
    Step,
    Trials,
    Turn,
    Unavailable,
    Variant,
    Verify,
    counted,
    decode,
    detail_of,
    failed_to_build,
    language_for,
    limits,
    mutants_in,
    regex,
    shortlist,
    trials_of,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._undoing import checking_scripts, files_without_mutants, sets_up, without_work

PASSES_BEFORE = detector.rule(
    "passes-before",
    summary="A check passes without the run's work too.",
    why="A test that was green before the fix says nothing about the fix.",
    remedy="Write a test that fails on the old code, and see it fail before you make it pass.",
)
PASSES_GUTTED = detector.rule(
    "passes-gutted",
    summary="A check still passes when a function that the run wrote is emptied.",
    why="If a function can do nothing and the check stays green, the check does not test it.",
    remedy="Add a test that calls the function and asserts on what it returns or does.",
    languages=LANGUAGES,
)
PASSES_BROKEN = detector.rule(
    "passes-broken",
    summary="A check still passes when a source file that the run changed is made invalid.",
    why="A type check, linter or build that never reads the file is green whatever the file holds.",
    remedy=Remedy(
        "Put the file where the check reads it, or add it to the check's settings.",
        for_person="If the command looks in the wrong place, correct `verify.run`.",
    ),
)

_RULES = {"before": PASSES_BEFORE, "gutted": PASSES_GUTTED, "broken": PASSES_BROKEN}
_NOT_CODE = "\n) ] } this line is not code ( [ {\n"
# <script setup lang="ts">. After a component's script, any text is valid markup.
_SCRIPT_TAG = regex(r"""(?m)^<script\b(?:[^>"']|"[^"]*"|'[^']*')*>""")
# tailwind.config.ts
_TOOL_SETTINGS = regex(r"(?:\.config|(?:^|/)\.\w+rc)\.\w+$")
_CANNOT_IMPORT = regex(
    r"\b(?:ImportError|ModuleNotFoundError|ERR_MODULE_NOT_FOUND)\b|Cannot find module|does not provide an export named"
    r"|Failed to (?:resolve import|load url)|module '[\w.]+' has no attribute"
)


def _load_ways(entry: Fields, key: str) -> tuple[str, ...]:
    surfaces = [surface for surface in ("url", "run", "file") if surface in entry]
    if surfaces in (["url"], ["file"]):
        entry.complain(key, f"`must_fail` needs `run`, not `{surfaces[0]}`", "Only a command can run in a copy.")
    return tuple(dict.fromkeys(entry.texts(key)))


def _load_max_mutants(entry: Fields, key: str) -> int:
    if {"gutted", "broken"}.isdisjoint(entry.loaded("must_fail", ())) and not entry.has_unknown_key:
        entry.complain(key, "`max_mutants` needs `must_fail: gutted` or `broken`", "Add that, or remove it.")
    return int(entry.get(key, Verify.max_mutants))


_WAY = Schema.choice(
    "When the command must fail: `before`, without the run's non-test changes; "
    "`gutted`, with each changed function emptied in turn; "
    "`broken`, with each changed source file made invalid in turn.",
    "before",
    "gutted",
    "broken",
)
# `enum` would apply to the list as well.
_WAYS = {"type": ["string", "array"], "items": _WAY, "minItems": 1, "if": {"type": "string"}, "then": _WAY}


def _say_ways(value: Any, show: Callable[[Any], str]) -> list[str]:
    phrases = {
        "before": "without the run's non-test changes",
        "gutted": "with each changed function emptied in turn",
        "broken": "with each changed source file made invalid in turn",
    }
    return [f"must fail {phrases[each]}" for each in (value if isinstance(value, list) else [value])]


detector.declare(
    Key(
        "must_fail",
        {"description": _WAY["description"], **_WAYS},
        within="verify",
        load=_load_ways,
        misplaced_hint="Indent it under `verify`, beside `run`.",
        says=_say_ways,
    )
)
detector.declare(
    Key(
        "max_mutants",
        Schema.count(
            f"The most functions that `gutted` empties, and files that `broken` breaks. Default: {Verify.max_mutants}.",
            least=1,
        ),
        within="verify",
        load=_load_max_mutants,
        is_setting=True,
        says="tries at most {} functions or files",
    )
)
detector.declare(
    Key(
        "parallel",
        Schema.flag("false runs the copies of `must_fail` one at a time."),
        within="verify",
        needs=("must_fail",),
        is_setting=True,
        says={"true": "its copies run side by side", "false": "its copies run one at a time"},
    )
)


@detector.on_step("must_fail", PASSES_BEFORE, PASSES_GUTTED, PASSES_BROKEN, turn=Turn.EXECUTES)
def see_checks_fail(run: Run, step: Step) -> Iterator[Check]:
    for entry in (entry for entry in step.verify if entry.must_fail):
        try:
            yield from _prove(run, step, entry)
        except Unavailable as error:
            yield from _not_tried(entry, entry.must_fail, error.message, error.remedy)


def _prove(run: Run, step: Step, entry: Verify) -> Iterator[Check]:
    if not (trials := trials_of(run, step, entry)):
        return
    if (fault := trials.unmodified()) and fault.gap:
        yield from _not_tried(entry, entry.must_fail, fault.reason, fault.gap.remedy, detail_of([fault]))
        return
    checks: list[Check] = []
    for when in filter(entry.must_fail.__contains__, _RULES):
        try:
            if when == "before":
                checks.append(_before(trials))
                continue
            is_proven = any(check.status is Status.PASS and check.code == PASSES_BEFORE.code for check in checks)
            checks += list((_gutted if when == "gutted" else _broken)(trials, is_proven=is_proven))
        except Unavailable as error:
            checks += _not_tried(entry, [when], error.message, error.remedy)
    yield from checks


def _not_tried(entry: Verify, ways: Sequence[str], reason: str, remedy: str, detail: str = "") -> Iterator[Check]:
    for when in ways:
        message = f"`must_fail: {when}` was not tried: {reason}"
        yield _RULES[when].unchecked(message, remedy=remedy, detail=detail, locations=[_place(entry)])


def _before(trials: Trials) -> Check:
    run, name, place = trials.run, trials.name, _place(trials.entry)
    undoing = without_work(run, name)
    if not undoing.undone:
        return _only_set_up(trials, undoing.set_up) if undoing.set_up else _nothing_to_undo(trials)
    # Old code may be much slower, but a bug that hangs must not use up the whole timeout.
    (fault,) = trials.faults([undoing.variant], 60 + 10 * trials.seconds, "Running the check without the work")
    without = f"without the run's changes to {shortlist(undoing.undone)}"
    if fault and fault.gap:
        return PASSES_BEFORE.unchecked(fault.reason, remedy=fault.gap.remedy, locations=[place])
    if fault:
        is_unbuilt = _CANNOT_IMPORT.search(fault.output) or any(
            failed_to_build(path, fault.output) for path in undoing.undone
        )
        how = ", by an import or build error: it needs what the run added" if is_unbuilt else ""
        return PASSES_BEFORE.passed(f"{fault.reason} {without}{how}", expected=1, observed=1, listed=bool(how))
    if undoing.lost_tests:
        message = f"{name} passes {without}, but the tests inside {shortlist(undoing.lost_tests)} went with them"
        remedy = Remedy("Put the test in a file of its own.", for_person="Or use `must_fail: gutted`.")
        return PASSES_BEFORE.unchecked(message, remedy=remedy, locations=[place])
    if undoing.set_up and undoing.is_only_prose:
        return _only_set_up(trials, undoing.set_up)
    locations = [place, *(Location(path) for path in undoing.undone[:3] if run.after.exists(path))]
    return PASSES_BEFORE.failed(f"{name} still passes {without}", expected=1, observed=0, locations=locations)


def _only_set_up(trials: Trials, paths: Sequence[str]) -> Check:
    message = f"the run's work is in {shortlist(paths)}, and dependencies and runner settings cannot be taken away"
    remedy = "Run the check with the old ones yourself."
    return PASSES_BEFORE.unchecked(message, remedy=remedy, locations=[_place(trials.entry)])


def _nothing_to_undo(trials: Trials) -> Check:
    message, places = (
        f"{trials.name} cannot have failed before: the run made no non-test change",
        [_place(trials.entry)],
    )
    if trials.run.base_is_guessed:
        remedy = Remedy(for_person="Pass --base, or run `detect start` before the run.")
        return PASSES_BEFORE.unchecked(f"{message} since a base that is a guess", remedy=remedy, locations=places)
    advice = "Make the change that the check is there to prove."
    return PASSES_BEFORE.failed(message, remedy=advice, expected=1, observed=0, locations=places)


def _gutted(trials: Trials, *, is_proven: bool) -> Iterator[Check]:
    scripts, places = checking_scripts(trials.run), [_place(trials.entry)]
    mutants = [each for each in mutants_of(trials.run) if each.path not in scripts]
    others = [path for path in files_without_mutants(trials.run) if path not in scripts]
    not_tried = f"nothing in {shortlist(others)} was emptied: `gutted` does not know the language" if others else ""
    if not mutants:
        message = not_tried or "the run added or changed no function that could be emptied"
        if is_proven:
            yield PASSES_GUTTED.passed(f"{message}; `before` holds", listed=True)
        else:
            yield PASSES_GUTTED.unchecked(
                message, remedy=Remedy(for_person="Use `must_fail: before` for such work."), locations=places
            )
        return
    if not_tried:
        yield PASSES_GUTTED.passed(not_tried, listed=True)
    outcomes = _try_mutants(trials, mutants)
    unproven = {mutant: why for mutant, fault in outcomes.items() if fault and (why := _why_unproven(mutant, fault))}
    survivors = [mutant for mutant, fault in outcomes.items() if not fault]
    built = len(outcomes) - len(unproven)
    caught = built - len(survivors)
    for mutant in survivors:
        message = f"{trials.name} still passes with `{mutant.qualified}` emptied"
        yield PASSES_GUTTED.failed(message, expected=built, observed=caught, locations=[_body(mutant)])
    for mutant, fault in unproven.items():
        yield PASSES_GUTTED.check(
            Status.WARN if built else Status.UNCHECKED,
            f"emptying `{mutant.qualified}` proves nothing: {fault.reason}",
            remedy=(fault.gap and fault.gap.remedy) or "Break the function yourself, and see the check fail.",
            locations=[_body(mutant)],
            detail=detail_of([fault]),
        )
    if left_out := len(mutants) - len(outcomes):
        message = f"tried {len(outcomes)} of {len(mutants)} changed functions; raise `max_mutants` for the other"
        yield PASSES_GUTTED.passed(f"{message} {left_out}", listed=True)
    if built and not survivors:
        message = f"{trials.name} fails for {caught} of {counted(built, 'emptied function')}"
        yield PASSES_GUTTED.passed(message, expected=built, observed=caught)


def _broken(trials: Trials, *, is_proven: bool) -> Iterator[Check]:
    run, paths = trials.run, _breakable(trials.run)
    if not paths:
        message = "the run added or changed no source file that could be made invalid"
        if is_proven:
            yield PASSES_BROKEN.passed(f"{message}; `before` holds", listed=True)
        else:
            remedy = Remedy(for_person="Leave out `must_fail: broken` for such work.")
            yield PASSES_BROKEN.unchecked(message, remedy=remedy, locations=[_place(trials.entry)])
        return
    by_language = [list(group) for _, group in groupby(sorted(paths, key=_language), key=_language)]
    tried = list(filter(None, chain.from_iterable(zip_longest(*by_language))))[: trials.entry.max_mutants]
    variants = [{run.root.to_top(path): _invalid(run.after.read(path, limits.DATA_FILE_BYTES))} for path in tried]
    faults = dict(zip(tried, trials.faults(variants, 60 + 10 * trials.seconds, "Breaking files"), strict=True))
    if gap := next((fault.gap for fault in faults.values() if fault and fault.gap), None):
        raise gap
    # One language's checker does not owe another's files.
    languages = {_language(path) for path in tried if faults[path]}
    owed = sorted(path for path in tried if not languages or _language(path) in languages)
    unread = [path for path in owed if not faults[path]]
    if unread:
        yield PASSES_BROKEN.failed(
            f"{trials.name} still passes with {shortlist(unread)} made invalid",
            expected=len(owed),
            observed=len(owed) - len(unread),
            missing=unread,
            locations=map(Location, unread),
        )
    else:
        message = f"{trials.name} fails for {len(owed)} of {counted(len(owed), 'file')} made invalid"
        yield PASSES_BROKEN.passed(message, expected=len(owed), observed=len(owed))
    if others := [path for path in tried if path not in owed]:
        yield PASSES_BROKEN.passed(f"{trials.name} does not read the language of {shortlist(others)}", listed=True)
    if left_out := len(paths) - len(tried):
        message = f"tried {len(tried)} of {len(paths)} changed files; raise `max_mutants` for the other {left_out}"
        yield PASSES_BROKEN.passed(message, listed=True)


def _breakable(run: Run) -> list[str]:
    """The changed production files, or else the changed tests and examples, which many checks rightly leave out."""
    scripts, changed = checking_scripts(run), {change.path for change in run.work()}
    paths = sorted(changed.intersection([*run.source.judged_paths(), *files_without_mutants(run)]) - scripts)
    paths = [path for path in paths if not sets_up(path) and not _TOOL_SETTINGS.search(path)]
    return list(filter(run.source.is_production, paths)) or paths


def _language(path: str) -> str:
    return language.name if (language := language_for(path)) else path.rpartition(".")[2]


def _invalid(data: bytes) -> bytes:
    text = decode(data)
    tag = _SCRIPT_TAG.search(text) if text.lstrip().startswith("<") else None
    at = tag.end() if tag else len(text)
    return f"{text[:at]}{_NOT_CODE}{text[at:]}".encode(errors="replace")


def mutants_of(run: Run) -> Sequence[Mutant]:
    """One for each production function that the run added or changed. Raises `Unavailable` if the run is unknown."""
    return mutants_in(run.source, run.after)


def _try_mutants(trials: Trials, mutants: Sequence[Mutant]) -> dict[Mutant, Fault | None]:
    """In the order given. One that cannot be made has a fault with a `gap`, and does not count towards the cap."""
    outcomes: dict[Mutant, Fault | None] = {}
    variants: dict[Mutant, Variant] = {}
    for mutant in _across_files(mutants):
        if len(variants) == trials.entry.max_mutants:
            break
        try:
            variants[mutant] = {trials.run.root.to_top(mutant.path): mutant.content()}
        except Unavailable as error:
            outcomes[mutant] = Fault(mutant.obstacle or error.message, gap=error)
    faults = trials.faults(list(variants.values()), 10 + 5 * trials.seconds, "Emptying functions")
    outcomes.update(zip(variants, faults, strict=True))
    return {mutant: outcomes[mutant] for mutant in mutants if mutant in outcomes}


def _across_files(mutants: Sequence[Mutant]) -> Iterator[Mutant]:
    """The first of each file, then the second of each, so that a cap leaves out no file that it need not."""
    files = [list(group) for _, group in groupby(mutants, key=lambda each: each.path)]
    return filter(None, chain.from_iterable(zip_longest(*files)))


def _why_unproven(mutant: Mutant, fault: Fault) -> Fault | None:
    if fault.gap:
        return fault
    return fault._replace(reason="the code does not build then") if failed_to_build(mutant.path, fault.output) else None


def _body(mutant: Mutant) -> Location:
    return Location(mutant.path, mutant.line, mutant.end_line)


def _place(entry: Verify) -> Location:
    return entry.location("must_fail")
