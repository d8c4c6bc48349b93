"""`verify`: look at what a user sees, not at what the run says about it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from denominator.api import (
    Binding,
    Check,
    Location,
    MissingFile,
    Remedy,
    Response,
    Run,
    Spellings,
    Status,
    Step,
    Turn,
    Unavailable,
    Verify,
    decode,
    without_comments,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._faults import Fault, command_faults, detail_of, text_fault

SURFACE_DISAGREES = detector.rule(
    "surface-disagrees",
    summary="The page, command or file that a user sees does not show the work.",
    why="An agent checks the editor that it typed into. Whether the change arrived shows only on the other side.",
    remedy="Make the command pass, or the change reach that page or file. Then look at it there yourself.",
)
MIRROR = detector.rule(
    "mirror",
    summary="A step verifies itself by reading its own output.",
    why="Reading back what was just written cannot fail, so it says nothing about what users get.",
    remedy=Remedy(
        "Check the result where users see it, and say what you found.",
        for_person="Point `verify` there. To check the output itself, use the step's `contains`.",
    ),
)

_NOUNS = {"url": "page", "run": "command", "file": "file"}


@detector.on_step("verify", SURFACE_DISAGREES, MIRROR, turn=Turn.EXECUTES)
def look_at_surfaces(run: Run, step: Step) -> Iterator[Check]:
    for entry in step.verify:
        bindings = list(run.sets.bindings(entry.names))
        if entry.surface == "file" and (mirrors := _own_outputs(run, step, entry, bindings)):
            message = f"`verify` reads {mirrors[0]}, which the step itself produces"
            yield MIRROR.failed(message, locations=[Location(mirrors[0]), entry.location("file")])
            continue
        try:
            faults = _look(run, step, entry, bindings)
        except Unavailable as error:
            yield SURFACE_DISAGREES.unchecked(error.message, remedy=error.remedy, locations=[entry.location()])
        else:
            yield _tally(run, step, entry, list(zip(bindings, faults, strict=True)))


def _own_outputs(run: Run, step: Step, entry: Verify, bindings: Sequence[Binding]) -> list[str]:
    patterns = [template for template in step.produces if template.is_glob or template.is_negated]
    # By themselves, `!` patterns would stand for every other file.
    produced = run.sets.globs(() if all(template.is_negated for template in patterns) else patterns)
    named = {path for path, template, _ in run.sets.expand(step.produces) if not template.is_glob}
    return [path for path in map(entry.target.fill, bindings) if path in named or produced.matches(path)]


def _look(run: Run, step: Step, entry: Verify, bindings: Sequence[Binding]) -> list[Fault | None]:
    if entry.surface == "url":
        answers = run.probes.fetch([entry.target.fill(binding) for binding in bindings], entry.timeout)
        return [_page_fault(entry, binding, answer) for binding, answer in zip(bindings, answers, strict=True)]
    if entry.surface == "run":
        return run.once(command_faults, step, entry)
    return [_file_fault(run, entry, binding) for binding in run.tracked(f"Verifying {step.id}", bindings)]


def _page_fault(entry: Verify, binding: Binding, answer: Response | Unavailable) -> Fault | None:
    if isinstance(answer, Unavailable):
        return Fault(answer.message, gap=answer)
    url = entry.target.fill(binding)
    if not 200 <= answer.status < 300:
        return Fault(f"{url} answers with status {answer.status}{f': {answer.cause}' if answer.cause else ''}")
    return text_fault(entry, binding, url, Spellings(answer.text, is_page=True))


def _file_fault(run: Run, entry: Verify, binding: Binding) -> Fault | None:
    path = entry.target.fill(binding)
    try:
        text = decode(run.probes.read_file(path, run.root.folder))
    except Unavailable as error:
        return Fault(error.message, gap=None if isinstance(error, MissingFile) else error)
    if not text.strip() and not entry.lacks:
        return Fault(f"{path} is empty")
    return text_fault(entry, binding, path, Spellings(without_comments(path, text)))


def _tally(run: Run, step: Step, entry: Verify, results: Sequence[tuple[Binding, Fault | None]]) -> Check:
    faults = [(binding, fault) for binding, fault in results if fault]
    wrong = [fault for _, fault in faults if not fault.gap]
    total, good, sample = len(results), len(results) - len(faults), step.sample("verify") if entry.names else None
    needed = min(sample.count, total) if sample else total
    status = Status.PASS if good >= needed else Status.FAIL if total - len(wrong) < needed else Status.UNCHECKED
    shown = wrong if status is Status.FAIL else [fault for _, fault in faults if fault.gap and good < needed]
    message = f"verified {good} of {total} {_NOUNS[entry.surface]}{'' if total == 1 else 's'}"
    if shown:
        message = f"{message}: {shown[0].reason}" if total > 1 else shown[0].reason
    if sample:
        message += f"; a sample of {sample.count} is declared: {sample.sample_reason}"
    is_file = entry.surface == "file"
    files = [Location(entry.target.fill(binding)) for binding, _ in faults if is_file]
    return SURFACE_DISAGREES.check(
        status,
        message,
        remedy=(shown[0].gap.remedy if shown[0].gap else SURFACE_DISAGREES.remedy) if shown else "",
        expected=total,
        observed=good,
        missing=[entry.target.fill(b) if is_file else "/".join(b.values()) for b, _ in faults if is_file or b],
        matrix=run.sets.matrix(entry.names, (binding for binding, _ in faults)),
        locations=[*files, entry.location(entry.surface)],
        detail=detail_of(shown),
        listed=bool(sample),
    )
