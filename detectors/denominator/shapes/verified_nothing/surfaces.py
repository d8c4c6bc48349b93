"""`verify`: look at what a user sees, not at what the run says about it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from denominator.api import (
    DEFAULT_TIMEOUT,
    Binding,
    Check,
    Contract,
    Fault,
    Fields,
    Key,
    Location,
    MissingFile,
    Remedy,
    Response,
    Run,
    Schema,
    Sets,
    Spellings,
    Status,
    Step,
    TemplateKind,
    Turn,
    Unavailable,
    Verify,
    command_faults,
    counted,
    decode,
    detail_of,
    limits,
    shortlist,
    text_fault,
    without_comments,
    without_remarks,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._redirects import detour_of, diverted

if TYPE_CHECKING:
    from denominator.api import PlannedStep, Review

SURFACE_DISAGREES = detector.rule(
    "surface-disagrees",
    summary="A command under `verify` fails, or a page or file does not show the expected result.",
    why="An edit can succeed and still not work. Only running the command, or opening the page or file, shows that.",
    remedy="Fix what the message names: the failing test or command, the page, or the file. Then check it again.",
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
_WRONG_TEXT = {
    "url": "Change the page so that its text is as required, rebuild or restart what serves it, and open it again.",
    "run": "Fix the code so that the command's output is as required, then run the command again.",
    "file": "Edit or regenerate the file so that its text is as required. Comments do not count.",
}
_NO_PAGE = "Make the server answer at that address: check the route, the build and the server's log."
_REDIRECTED = "Make that address serve its own page, without the redirect."
_NO_FILE = "Write the file at that path, or run what generates it."

_SURFACES: dict[Literal["url", "run", "file"], TemplateKind] = {
    "url": TemplateKind.URL,
    "run": TemplateKind.COMMAND,
    "file": TemplateKind.PATH,
}
_OWN_WORDS = {"contains": "must contain {}", "lacks": "must not contain {}", "timeout": "within {} seconds"}


def _load(step: Fields, key: str) -> tuple[Verify, ...]:
    return tuple(filter(None, (_load_entry(entry, step) for entry in step.children(key))))


def _load_entry(fields: Fields, step: Fields) -> Verify | None:
    surfaces = [surface for surface in _SURFACES if surface in fields]
    if len(surfaces) != 1:
        if surfaces or not fields.has_unknown_key:
            hint = "To check more than one, make `verify` a list."
            fields.complain(None, "`verify` takes exactly one of `url`, `run` and `file`", hint)
        return None
    surface = surfaces[0]
    target = fields.template(surface, _SURFACES[surface], anywhere=True)
    if target is None:
        return None
    start = target.parts[0]
    if surface == "url" and isinstance(start, str) and not start.lower().startswith(("http://", "https://", "${")):
        fields.complain("url", f"`{target.written}` is not an http or https address", "For a local file, use `file`.")
    return Verify(
        **fields.section(),
        surface=surface,
        target=target,
        contains=fields.templates("contains", TemplateKind.TEXT),
        lacks=fields.templates("lacks", TemplateKind.TEXT),
        timeout=fields.get("timeout", step.get("timeout", DEFAULT_TIMEOUT)),
        must_fail=fields.loaded("must_fail", ()),
        max_mutants=fields.get("max_mutants", Verify.max_mutants),
        parallel=fields.get("parallel", True),
    )


def _check(contract: Contract, sets: Sets) -> Iterator[tuple[int | None, str, str]]:
    for step in contract.steps:
        with contextlib.suppress(Unavailable):
            for entry in step.verify:
                if sets.size(entry.names) > limits.MATRIX_CELLS:
                    message = f"`verify` expands to more than the limit of {limits.MATRIX_CELLS} combinations"
                    yield step.location("cardinality").line, message, ""


def _describe(review: Review, step: Step, planned: PlannedStep) -> None:
    planned.omit("verify")
    for each in step.verify:
        terms = review.terms(each, "steps", "verify", without=[each.surface])
        terms = [replace(term, says=_OWN_WORDS.get(term.key, term.says)) for term in terms]
        planned.add_surface(each.surface, each.target.written, review.size(each.names), terms)


detector.declare(
    Key(
        "verify",
        Schema.one_or_many(
            "A command, page or file that detect checks itself, after the run.",
            Schema.mapping(
                "One of url, run and file. With a {set} in it, it is checked once for each member.",
                {
                    "url": Schema.text("An http or https address that must answer with success."),
                    "run": Schema.text("A command that must exit with 0."),
                    "file": Schema.text("A file that must exist, other than the step's own output."),
                    "contains": Schema.texts("Text that the page, output or file must hold."),
                    "lacks": Schema.texts("Text that the page, output or file must not hold."),
                    "timeout": Schema.timeout(),
                },
            ),
        ),
        within="step",
        load=_load,
        commands=lambda entries: [entry.target for entry in entries if entry.surface == "run"],
        check=_check,
        describe=_describe,
    )
)
detector.declare(
    Key(
        "timeout",
        Schema.timeout(),
        within="step",
        needs=("verify", "measure"),
        is_setting=True,
        says="within {} seconds",
    )
)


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
        return _page_faults(run, entry, bindings)
    if entry.surface == "run":
        return run.once(command_faults, step, entry)
    return [_file_fault(run, entry, binding) for binding in run.tracked(f"Verifying {step.id}", bindings)]


def _page_faults(run: Run, entry: Verify, bindings: Sequence[Binding]) -> list[Fault | None]:
    urls = [entry.target.fill(binding) for binding in bindings]
    faults, detours = [], {}
    for url, binding, answer in zip(urls, bindings, run.probes.fetch(urls, entry.timeout), strict=True):
        faults.append(_page_fault(entry, binding, answer))
        if isinstance(answer, Response) and (detour := detour_of(url, answer)):
            detours[url] = detour
    reasons = diverted(entry, set(urls), detours)
    return [
        Fault(reasons[url], remedy=_REDIRECTED) if url in reasons else fault
        for url, fault in zip(urls, faults, strict=True)
    ]


def _page_fault(entry: Verify, binding: Binding, answer: Response | Unavailable) -> Fault | None:
    if isinstance(answer, Unavailable):
        return Fault(answer.message, gap=answer)
    url = entry.target.fill(binding)
    if not 200 <= answer.status < 300:
        cause = f": {answer.cause}" if answer.cause else ""
        return Fault(f"{url} answers with status {answer.status}{cause}", remedy=_NO_PAGE)
    fault = text_fault(entry, binding, url, Spellings(answer.text, is_page=True))
    if answer.unread and (fault or entry.lacks):
        remedy = Remedy(for_person="Fetch and unpack it with a command, under `run`.")
        gap = Unavailable(f"{url} cannot be searched: {answer.unread}", remedy)
        return Fault(gap.message, gap=gap)
    return fault


def _file_fault(run: Run, entry: Verify, binding: Binding) -> Fault | None:
    path = entry.target.fill(binding)
    try:
        text = decode(run.probes.read_file(path, run.root.folder))
    except Unavailable as error:
        return Fault(error.message, gap=None if isinstance(error, MissingFile) else error, remedy=_NO_FILE)
    if not text.strip() and not entry.lacks:
        return Fault(f"{path} is empty", remedy=_NO_FILE)
    absent = text_fault(replace(entry, lacks=()), binding, path, Spellings(without_comments(path, text)))
    if absent or not entry.lacks:
        return absent
    return text_fault(replace(entry, contains=()), binding, path, Spellings(without_remarks(path, text)))


def _remedy(entry: Verify, fault: Fault) -> str:
    return fault.gap.remedy if fault.gap else fault.remedy or _WRONG_TEXT[entry.surface]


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
        if failed := shown[0].failed_tests:
            message += f"; {counted(len(failed), 'test')} failed: {shortlist(failed)}"
    if sample:
        message += f"; a sample of {sample.count} is declared: {sample.sample_reason}"
    is_file = entry.surface == "file"
    files = [Location(entry.target.fill(binding)) for binding, _ in faults if is_file]
    return SURFACE_DISAGREES.check(
        status,
        message,
        remedy=_remedy(entry, shown[0]) if shown else "",
        expected=total,
        observed=good,
        missing=[entry.target.fill(b) if is_file else "/".join(b.values()) for b, _ in faults if is_file or b],
        matrix=run.sets.matrix(entry.names, (binding for binding, _ in faults)),
        locations=[*files, entry.location(entry.surface)],
        detail=detail_of(shown),
        listed=bool(sample),
    )
