"""Files that only have the name of an output."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from denominator.api import Check, Key, Location, Remedy, Run, Schema, Step, counted, shortlist
from denominator.shapes.confident_stub import detector

INVALID_OUTPUT = detector.rule(
    "invalid-output",
    summary="An output is empty, or is not what its name says.",
    why="An empty file or a saved error page passes every check for presence.",
    remedy="Make the real output. A file that cannot be made should be left out and reported.",
)
TWIN_OUTPUTS = detector.rule(
    "twin-outputs",
    summary="Outputs that should differ are the same bytes.",
    why="Copying one output under every name is the cheapest way to reach a count.",
    remedy=Remedy(
        "Generate each output separately instead of copying one.",
        for_person="If they may be equal, set `distinct: false`.",
    ),
)

_FEWEST_TO_COMPARE = 4


detector.declare(
    Key(
        "distinct",
        Schema.flag("true forbids any two equal outputs; false allows all."),
        within="step",
        needs=("produces",),
        is_setting=True,
        says={"true": "no two may be the same", "false": "they may all be the same"},
    )
)


@detector.on_step("produces", INVALID_OUTPUT)
def find_invalid(run: Run, step: Step) -> Iterator[Check]:
    outputs = run.outputs(step)
    total = outputs.expected or len(outputs.sound) + len(outputs.flawed)
    for output in outputs.flawed:
        yield INVALID_OUTPUT.failed(
            f"{output.path} {output.flaw}",
            expected=total,
            observed=len(outputs.sound),
            locations=[Location(output.path)],
        )
    if gaps := {output.path: output.gap for output in outputs.sound if output.gap}:
        first = next(iter(gaps.values()))
        more = f"; so is that of {counted(len(gaps) - 1, 'other output')}" if len(gaps) > 1 else ""
        yield INVALID_OUTPUT.unchecked(first.message + more, remedy=first.remedy, locations=map(Location, gaps))


@detector.on_step("produces", TWIN_OUTPUTS)
def find_twins(run: Run, step: Step) -> Iterator[Check]:
    outputs = run.outputs(step).sound
    if step.distinct is False or len(outputs) < (2 if step.distinct else _FEWEST_TO_COMPARE):
        return
    by_content = defaultdict(list)
    for output in outputs:
        by_content[output.digest].append(output.path)
    twins = sorted((paths for paths in by_content.values() if len(paths) > 1), key=len, reverse=True)
    total, different = len(outputs), len(by_content)
    if not twins:
        return
    if len(twins[0]) * 2 > total:
        verdict, twins = TWIN_OUTPUTS.failed, twins if step.distinct else twins[:1]
        message = f"{len(twins[0])} of {total} outputs are the same bytes"
    elif step.distinct or different * 2 <= total:
        verdict = TWIN_OUTPUTS.failed if step.distinct else TWIN_OUTPUTS.warned
        message = f"only {different} of {total} outputs are different; {shortlist(twins[0])} are the same bytes"
    else:
        return
    locations = [Location(path) for paths in twins for path in paths]
    yield verdict(message, expected=total, observed=different, locations=locations)
