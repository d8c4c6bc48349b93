"""Makes the planned calls and settles their answers: waivers, silence, and rules that may not be trusted."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from denominator.contract.model import Section, Step
from denominator.engine.adjusting import is_passed_over, with_severity
from denominator.engine.calling import Answer, ask, placed
from denominator.engine.selection import Call, Selection
from denominator.engine.waiving import Waivers
from denominator.model import Check, Remedy, Status
from denominator.plugin.detector import Turn
from denominator.plugin.run import Run


def judge(
    runs: Sequence[Run],
    calls: Sequence[Call],
    selection: Selection,
    unproven: Mapping[str, str],
    only: Collection[Step] | None = None,
) -> list[Answer]:
    """`unproven` says, by code, why a rule failed its proof. Such a rule's own checks are dropped.

    With `only`, no key but those of these steps is owed an answer.
    """
    settings = runs[0].evidence.settings
    selection = selection.without(settings.off)
    trusted = selection.without(unproven)
    made = [call for call in calls if call.rules(trusted)]
    for run in runs:
        if not run.chosen.is_from_task:
            # The run must not hide its work from another contract by calling it a record in one of its own.
            records = () if len(runs) > 1 and run.chosen.came_with_the_run else run.record_files()
            run.evidence.bookkeeping.update(map(run.root.to_top, [run.contract.path, *records]))
    waivers = Waivers(runs)
    answers = _ask_all([call for call in made if call.judge.turn is not Turn.REVIEWS], trusted)
    answers += _distrusted(calls, selection, unproven)
    answers += [answer for run in runs for answer in _silences(run, calls, answers, selection, only)]
    answers += [answer for run in runs for answer in _skips(run, only)]
    answers = waivers.apply(answers)
    if reviews := [call for call in made if call.judge.turn is Turn.REVIEWS]:
        left_out = [rule.code for call in calls for rule in call.judge.rules if not trusted.includes(rule.code)]
        runs[0].idle_waivers = [
            replace(waiver, location=replace(waiver.location, path=_seen_from(runs[0], owner, waiver.location.path)))
            for waiver, owner in waivers.idle([call for call in made if call.judge.turn is Turn.READS], left_out)
        ]
        answers += _ask_all(reviews, trusted)
    return list(with_severity(answers, settings))


def _seen_from(viewer: Run, owner: Run, path: str) -> str:
    return viewer.root.from_top(owner.root.to_top(path))


def _ask_all(calls: Sequence[Call], trusted: Selection) -> list[Answer]:
    answers, gaps = [], set()
    for call in calls:
        for answer in ask(call):
            check = answer.check
            if answer.is_own:
                answers += [answer] if trusted.includes(check.code) and not is_passed_over(call, answer) else []
            # Several judges trip over the same missing evidence. Once is enough to tell.
            elif (
                gap := (check.contract, check.step, check.status, check.message, check.step or check.key)
            ) not in gaps:
                gaps.add(gap)
                answers.append(replace(answer, check=replace(check, code=call.rules(trusted)[0].code)))
    return answers


def _distrusted(calls: Sequence[Call], selection: Selection, unproven: Mapping[str, str]) -> list[Answer]:
    remedy = Remedy(
        for_person="A rule is used only if it catches its bad example and passes its good one. Run `detect prove`."
    )
    return [
        placed(call, rule.unchecked(f"{rule.code} is unproven: {unproven[rule.code]}", remedy=remedy), is_own=False)
        for call in calls
        for rule in call.rules(selection)
        if rule.code in unproven
    ]


def _skips(run: Run, only: Collection[Step] | None) -> Iterator[Answer]:
    """A check for a contract that does not apply, or else for each such step."""
    steps = [step for step in run.contract.steps if only is None or step in only]
    for step in [None] if only is None and run.skip() else steps:
        if skip := run.skip(step):
            place = (run.contract if run.skip() or not step else step).location(skip.key)
            check = Check(
                "contract/does-not-apply", Status.SKIPPED, f"does not apply: {skip.reason}", locations=(place,)
            )
            name = run.root.to_top(run.contract.path)
            yield Answer(replace(check, step=step.id if step else None, key=skip.key, contract=name), run, is_own=False)


def _silences(
    run: Run, calls: Sequence[Call], answers: Sequence[Answer], selection: Selection, only: Collection[Step] | None
) -> Iterator[Answer]:
    """A check for each declared key that no detector answered."""
    checks = [answer.check for answer in answers if answer.run is run]
    answered = {(check.step, check.key) for check in checks}
    # With no outputs there is nothing to hold against a schema, and the step has failed already.
    settled = {check.step for check in checks if check.step and check.status in (Status.FAIL, Status.UNCHECKED)}
    sections: list[Section] = [run.contract, *(step for step in run.contract.steps if step.id not in settled)]
    for section in (each for each in sections if only is None or each in only):
        step = section if isinstance(section, Step) else None
        for key in () if run.skip(step) else section.asked:
            if (step and step.id, key) in answered:
                continue
            askers = [call for call in calls if call.run is run and call.step is step and call.judge.key == key]
            rules = [rule for call in askers for rule in call.judge.rules]
            codes = [rule.code for rule in rules] or [f"{key}/unanswered"]
            if left_out := [code for code in codes if not selection.includes(code)]:
                message = f"the rules that check `{key}` are turned off"
                is_off = left_out[0] in run.evidence.settings.off
                way_in = "Turn the rule on in detect.yaml." if is_off else "Run without --select and --ignore."
                check = Check(left_out[0], Status.SKIPPED, message, Remedy(for_person=way_in))
            else:
                message = f"no detector checked `{key}`"
                check = Check(codes[0], Status.UNCHECKED, message, Remedy(for_person="Run `detect prove`."))
            place = (section.location(key),)
            name = run.root.to_top(section.path)
            check = replace(check, step=step.id if step else None, key=key, contract=name, locations=place)
            check = replace(check, leads=section.keys[key].leads)
            yield Answer(check, run, is_own=False)
