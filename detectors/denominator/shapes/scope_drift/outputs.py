"""A step's outputs, counted against what it declared."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from denominator.api import (
    BadInput,
    Check,
    Contract,
    Fields,
    Glob,
    Key,
    Location,
    Outputs,
    Remedy,
    Run,
    Schema,
    Sets,
    Step,
    Template,
    Unavailable,
    counted,
    limits,
    shortlist,
)
from denominator.shapes.scope_drift import detector
from denominator.shapes.scope_drift._output_plan import describe_outputs

MISSING_OUTPUTS = detector.rule(
    "missing-outputs",
    summary="A step made some of its outputs and not all.",
    why="An agent that runs short of time or context does a part of a large job and reports the whole. The part looks "
    "right, so only a count against the declared whole shows the gap.",
    remedy=Remedy(
        "Make the missing outputs.",
        for_person="If a sample is enough, declare it with `cardinality: {at_least, reason}`.",
    ),
)
TOO_MANY_OUTPUTS = detector.rule(
    "too-many-outputs",
    summary="A counted glob matches more files than its `cardinality`.",
    why="A glob is matched by number and not by name, so extra files could hide missing ones.",
    remedy=Remedy(
        "Remove the extra files.", for_person="Or name the outputs with sets so that each is matched by name."
    ),
)
STRAY_OUTPUTS = detector.rule(
    "stray-outputs",
    summary="The run made files that look like a step's outputs and are not among them.",
    why="An extra file is often a misspelt output, or work that nobody asked for.",
    remedy=Remedy("Rename or remove the extra files.", for_person="Or add their members to the sets."),
)


@dataclass(frozen=True)
class Cardinality:
    """An exact number or, with a reason, the least size of a declared sample."""

    count: int
    sample_reason: str | None = None


def _load_produces(step: Fields, key: str) -> tuple[Template, ...]:
    produces = step.templates(key)
    if produces and all(template.is_negated for template in produces):
        step.complain(key, "`produces` only excludes", "Put the outputs before the `!` patterns.")
    return produces


def _check_produces(contract: Contract, sets: Sets) -> Iterable[tuple[int | None, str, str]]:
    outputs = 0
    for step in contract.steps:
        with contextlib.suppress(Unavailable):
            sizes = (sets.size(template.names) for template in step.produces)
            outputs += sum(size for size in sizes if size <= limits.MATRIX_CELLS)
        if outputs > limits.CONTRACT_CELLS:
            # Raised, so that no other check lists them all.
            message = f"the steps declare more than the limit of {limits.CONTRACT_CELLS} outputs in all"
            line = step.location("produces").line
            raise BadInput.at(contract.shown, line, message, "Split the job into several contracts.")
    return ()


def _load_cardinality(fields: Fields, key: str) -> Cardinality | None:
    for sample in fields.children(key):
        if sample.get("reason", "").isspace():
            sample.complain("reason", "`reason` is blank", "Say why a sample is enough.")
        return Cardinality(sample.get("at_least", 1), sample.get("reason", ""))
    return Cardinality(count) if (count := fields.get(key)) else None


def _check_cardinality(contract: Contract, sets: Sets) -> Iterator[tuple[int | None, str, str]]:
    for step in contract.steps:
        with contextlib.suppress(Unavailable):
            if step.cardinality is None or (declared := _declared_size(step, sets)) is None:
                continue
            (size, what), count, line = declared, step.cardinality.count, step.location("cardinality").line
            if step.cardinality.sample_reason is not None:
                if count > size:
                    message = f"the sample of {count} is larger than the {size} {what}"
                    yield line, message, f"Lower `at_least` to {size} or less."
            elif count != size:
                hint = f'Write {size}, or declare a sample: {{at_least: {min(count, size)}, reason: "…"}}.'
                yield line, f"`cardinality` is {count}, but the step has {size} {what}", hint


def _declared_size(step: Step, sets: Sets) -> tuple[int, str] | None:
    match step.counted_key:
        case "produces" if not any(template.is_glob for template in step.produces):
            if all(sets.size(template.names) <= limits.MATRIX_CELLS for template in step.produces):
                return len({path for path, _, _ in sets.expand(step.produces)}), "declared outputs"
        case "covers" if step.covers:
            return len(sets.members(step.covers.set_name)), f"members of `{step.covers.set_name}`"
        case "verify":
            return max(sets.size(entry.names) for entry in step.verify), "things to verify"
    return None


detector.declare(
    Key(
        "produces",
        Schema.texts("The outputs: paths with {set} names, matched by name, or globs, counted."),
        within="step",
        load=_load_produces,
        writes=tuple,
        check=_check_produces,
        describe=describe_outputs,
        leads=True,
    )
)
detector.declare(
    Key(
        "cardinality",
        {
            **Schema.mapping(
                "The exact number of outputs or members, or a declared sample.",
                {
                    "at_least": Schema.count("The size of the sample.", least=1),
                    "reason": Schema.text("Why a sample is enough. It is printed in the report."),
                },
                "at_least",
                "reason",
            ),
            "type": ["integer", "object"],
            "minimum": 1,
        },
        within="step",
        load=_load_cardinality,
        needs=("produces", "covers", "verify"),
        is_setting=True,
        check=_check_cardinality,
        says=lambda value, _: [
            f"exactly {value}"
            if isinstance(value, int)
            else "a sample of at least {at_least}: {reason}".format_map(value)
        ],
    )
)


@detector.on_step("produces", MISSING_OUTPUTS, TOO_MANY_OUTPUTS)
def count_outputs(run: Run, step: Step) -> Iterator[Check]:
    outputs = run.outputs(step)
    # A step with no output at all was skipped, and one whose every output is flawed is a stub.
    if not outputs.sound and outputs.missing and (not outputs.flawed or outputs.total == len(outputs.flawed)):
        return
    made, total, sample = len(outputs.sound), outputs.total, step.sample("produces")
    message = f"made {made} of {total} declared {'output' if total == 1 else 'outputs'}{_flaws(outputs)}"
    rule, holds = MISSING_OUTPUTS, made == total and not outputs.missing
    if sample:
        total = max(total, sample.count)
        message = f"made {made} of {total} outputs; a sample of {sample.count} is declared: {sample.sample_reason}"
        holds = made >= sample.count
    elif made > total:
        rule, message = TOO_MANY_OUTPUTS, f"made {made} outputs where {total} {'is' if total == 1 else 'are'} declared"
    elif outputs.is_counted and outputs.missing and made:
        message += f", and none for {shortlist(outputs.missing)}"
    yield (rule.passed if holds else rule.failed)(
        message, expected=total, observed=made, missing=outputs.missing, matrix=outputs.matrix, listed=bool(sample)
    )


@detector.on_step("produces", STRAY_OUTPUTS)
def find_strays(run: Run, step: Step) -> Iterator[Check]:
    lookalikes: set[str] = set()
    own = {output.path for output in chain(run.outputs(step).sound, run.outputs(step).flawed)}
    for template in step.produces:
        if template.names and not template.is_glob and not template.is_negated:
            wildcards = {name: "**" if "/" in "".join(run.sets.members(name)) else "*" for name in template.names}
            outline = Glob(template.outline(wildcards))
            # With no fixed folder, every file of that kind in the project would look like an output.
            others = run.once(_files_below, outline.folder) if outline.folder else ()
            start = outline.start if outline.start.isascii() else ""
            near = (path for path in others if path.startswith(start) and path not in own)
            lookalikes.update(filter(outline.matches, near))
    try:
        strays = sorted(path for path in lookalikes if run.was_rewritten(path) is not False)
        strays = [path for path in strays if path not in run.once(_declared_anywhere)]
    except Unavailable:
        return
    if strays:
        yield STRAY_OUTPUTS.warned(
            f"{counted(len(strays), 'file')} beside the declared outputs: {shortlist(strays)}",
            locations=map(Location, strays),
        )


def _files_below(run: Run, folder: str) -> list[str]:
    return list(run.after.files(folder))


def _flaws(outputs: Outputs) -> str:
    return f"; {len(outputs.flawed)} more exist but are empty or invalid" if len(outputs.flawed) > 1 else ""


def _declared_anywhere(run: Run) -> set[str]:
    """Every step's outputs, and the files that they derive from."""
    declared = set(run.record_files())
    for step in run.contract.steps:
        declared.update(output.path for output in chain(run.outputs(step).sound, run.outputs(step).flawed))
        declared.update(path for path, _, _ in run.sets.expand([step.derived_from] if step.derived_from else []))
    return declared
