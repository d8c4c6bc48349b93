"""What must be inside each output: `schema`, `contains`, `lacks` and `from`."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from denominator.api import (
    Check,
    Fields,
    Key,
    Location,
    MissingFile,
    Output,
    Remedy,
    Rule,
    Run,
    Schema,
    Shortfall,
    ShortfallKind,
    Spellings,
    Status,
    Step,
    Template,
    TemplateKind,
    Unavailable,
    counted,
    decode,
    without_comments,
    without_remarks,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._catalogs import check_catalogs, describe_catalogs, find_targets, owes_added

if TYPE_CHECKING:
    from denominator.api import Review

OFF_SCHEMA = detector.rule(
    "off-schema",
    summary="An output does not satisfy its `schema`.",
    why="A file that says only that it is done has the right name and none of the content that its reader needs.",
    remedy="Fill in the output as the schema demands.",
)
MISSING_TEXT = detector.rule(
    "missing-text",
    summary="An output lacks text that `contains` demands.",
    why="The required text shows that the work reached this file. In source, comments do not count.",
    remedy="Make the output again, with that text in it.",
)
FORBIDDEN_TEXT = detector.rule(
    "forbidden-text",
    summary="An output holds text that `lacks` forbids.",
    why="Filler and leftovers of the old form show that the work on this file was not finished.",
    remedy="Finish the output, so that the text is gone.",
)
COPY_OF_SOURCE = detector.rule(
    "copy-of-source",
    summary="An output is a copy of the file that it should derive from.",
    why="The original under the translation's name has the right path, length and format.",
    remedy=Remedy("Do the work on this file.", for_person="If it is meant to equal its source, waive it by path."),
)
CUT_SHORT = detector.rule(
    "cut-short",
    summary="An output is far shorter than the file that it derives from.",
    why="A model that meets its output limit stops in the middle, and the start of the file looks complete.",
    remedy="Add the rest. A long file is safer done a section at a time.",
)
DIFFERENT_KEYS = detector.rule(
    "different-keys",
    summary="An output's keys differ from those of the file that it derives from.",
    why="A missing message shows only when a user reaches that screen.",
    remedy="Add each missing key to the output, with a value.",
)
UNFINISHED_TRANSLATION = detector.rule(
    "unfinished-translation",
    summary="A message is fuzzy or out of date, loses a placeholder, or lacks a plural form of its language.",
    why="The key is there, and the user still gets the wrong language, a hole in the sentence or a crash.",
    remedy="Translate it from today's source, with the same placeholders and each plural form, and clear its mark.",
)

_SHORTFALL_RULES = {
    ShortfallKind.COPY: COPY_OF_SOURCE,
    ShortfallKind.CUT_SHORT: CUT_SHORT,
    ShortfallKind.KEYS: DIFFERENT_KEYS,
    ShortfallKind.UNFINISHED: UNFINISHED_TRANSLATION,
}
_VIOLATIONS_SHOWN = 3


def _shared_sets(step: Fields) -> list[str]:
    """What is said of each output can only use the sets that every output has a member of."""
    wanted = [template for template in step.loaded("produces", ()) if not template.is_negated]
    return [name for name in step.set_names if all(name in template.names for template in wanted)]


def _load_path(step: Fields, key: str) -> Template | None:
    return step.template(key, sets=_shared_sets(step))


def _load_source(step: Fields, key: str) -> Template | None:
    for mapping in step.children(key):
        return mapping.template("file", sets=_shared_sets(step))
    return _load_path(step, key)


def _load_texts(step: Fields, key: str) -> tuple[Template, ...]:
    return step.templates(key, TemplateKind.TEXT, sets=_shared_sets(step))


def _plan_inputs(key: str, review: Review) -> None:
    for step in (step for step in review.run.contract.steps if step.declares(key)):
        with contextlib.suppress(Unavailable):
            paths = dict.fromkeys(path for path, _, _ in review.run.sets.expand([step.get(key)]))
            review.check_files(f"`{key}`", paths, step.location(key).line)


detector.declare(
    Key(
        "schema",
        Schema.text("A JSON Schema file that each output, or each row of a table, must satisfy."),
        within="step",
        load=_load_path,
        needs=("produces",),
        plan=partial(_plan_inputs, "schema"),
        says="each valid against {}",
    )
)
detector.declare(
    Key(
        "from",
        {
            **Schema.mapping(
                "The file that each output derives from: not a copy, not cut short, the same keys and placeholders.",
                {
                    "file": Schema.text("The source."),
                    "keys": Schema.choice(
                        "Which keys of a catalog are required: all (default), or those that it gained or reworded.",
                        "all",
                        "added",
                    ),
                },
                "file",
            ),
            "type": ["string", "number", "boolean", "object"],
            "minLength": 1,
        },
        within="step",
        load=_load_source,
        needs=("produces",),
        describe=describe_catalogs,
        plan=partial(_plan_inputs, "from"),
        says=lambda value, show: [f"each derived from {show(value['file'] if isinstance(value, dict) else value)}"],
    )
)
detector.declare(
    Key(
        "contains",
        Schema.texts("Text that each output must hold. In source files, comments do not count."),
        within="step",
        load=_load_texts,
        needs=("produces",),
        says="must contain {}",
    )
)
detector.declare(
    Key(
        "lacks",
        Schema.texts("Text that no output may hold. In source files, comments do not count, but for tool directives."),
        within="step",
        load=_load_texts,
        needs=("produces",),
        says="must not contain {}",
    )
)


@detector.on_step("schema", OFF_SCHEMA)
def check_schema(run: Run, step: Step) -> Iterator[Check]:
    from denominator.api import has_row_schema, rows_off_schema, schema_violations  # Their readers are slow to import.

    if has_row_schema(run, step):
        total, faulty = rows_off_schema(run, step)
        good = total - len(faulty.names)
        verdict = OFF_SCHEMA.failed if faulty.names else OFF_SCHEMA.passed
        message = f"{good} of {total} rows satisfy the schema" + "".join(f"; {at.note}" for at in faulty.places[:1])
        return iter(
            [
                verdict(
                    message, expected=total, observed=good, unit="rows", missing=faulty.names, locations=faulty.places
                )
            ]
        )

    def inspect(output: Output) -> Iterator[Check]:
        path = step.schema.fill(output.binding) if step.schema else ""
        if violations := schema_violations(run, step, output.path, path):
            more = len(violations) - _VIOLATIONS_SHOWN
            reasons = "; ".join(violations[:_VIOLATIONS_SHOWN]) + (f"; and {more} more" if more > 0 else "")
            yield OFF_SCHEMA.failed(
                f"{output.path} does not satisfy {path}: {reasons}", locations=[Location(output.path)]
            )

    return _each_output(run, step, inspect, OFF_SCHEMA, "on the schema")


@detector.on_step("contains", MISSING_TEXT)
def check_contains(run: Run, step: Step) -> Iterator[Check]:
    def inspect(output: Output) -> Iterator[Check]:
        whole, code = _texts(run, output.path)
        for wanted in (template.fill(output.binding) for template in step.contains):
            if wanted not in code:
                where = " outside comments" if wanted in whole else ""
                message = f'{output.path} does not contain "{wanted}"{where}'
                yield MISSING_TEXT.failed(message, locations=[Location(output.path)])

    return _each_output(run, step, inspect, MISSING_TEXT, "with the required text")


@detector.on_step("lacks", FORBIDDEN_TEXT)
def check_lacks(run: Run, step: Step) -> Iterator[Check]:
    def inspect(output: Output) -> Iterator[Check]:
        code = Spellings(without_remarks(output.path, decode(run.after.read(output.path))))
        for unwanted in (template.fill(output.binding) for template in step.lacks):
            if unwanted in code:
                place = Location(output.path, code.line_of(unwanted))
                yield FORBIDDEN_TEXT.failed(f'{output.path} contains "{unwanted}"', locations=[place])

    return _each_output(run, step, inspect, FORBIDDEN_TEXT, "free of the forbidden text")


@detector.on_step("from", COPY_OF_SOURCE, CUT_SHORT, DIFFERENT_KEYS, UNFINISHED_TRANSLATION)
def check_derivation(run: Run, step: Step) -> Iterator[Check]:
    def inspect(output: Output) -> Iterator[Check]:
        source = step.derived_from.fill(output.binding) if step.derived_from else ""
        # The source's own locale is often a member of the set. An edit in place is `fresh`'s to judge.
        if source == output.path and not run.was_rewritten(source):
            return
        places = [Location(output.path)]
        try:
            shortfalls = compare_with_source(run, source, output.path)
        except MissingFile:
            message = f"{output.path} should derive from {source}, which does not exist"
            yield COPY_OF_SOURCE.failed(message, remedy=Remedy(for_person="Correct `from`."), locations=places)
            return
        for each in shortfalls:
            if source != output.path or each.kind is not ShortfallKind.COPY:
                status = Status.FAIL if each.certain else Status.WARN
                yield _SHORTFALL_RULES[each.kind].check(status, f"{output.path} {each.detail}", locations=places)

    catalogs = find_targets(run, step)
    yield from check_catalogs(run, step, catalogs, _SHORTFALL_RULES)
    others = [output for output in run.outputs(step).sound if output.path not in catalogs.paths]
    if others and owes_added(step) and not catalogs.paths:
        message = f"`keys: added` needs a catalog, and {others[0].path} or its source is none"
        yield DIFFERENT_KEYS.unchecked(message, remedy=Remedy(for_person="Correct `from`."))
    if others or not catalogs.paths:
        yield from _each_output(run, step, inspect, COPY_OF_SOURCE, "neither a copy nor cut short", catalogs.paths)


def _each_output(
    run: Run,
    step: Step,
    inspect: Callable[[Output], Iterable[Check]],
    rule: Rule,
    virtue: str,
    without: Collection[str] = (),
) -> Iterator[Check]:
    """The findings on each sound output, all with the step's numbers, or else one pass.

    An output that cannot be read costs that output alone.
    """
    outputs = run.outputs(step)
    sound = [output for output in outputs.sound if output.path not in without]
    findings: list[list[Check]] = []
    gaps: dict[str, Unavailable] = {}
    for output in run.tracked(f"Checking the outputs of {step.id}", sound):
        if output.gap:
            gaps[output.gap.message] = output.gap
            continue
        try:
            findings.append(list(inspect(output)))
        except MissingFile:
            raise
        except Unavailable as gap:
            gaps.setdefault(gap.message, gap)
    total = len(sound)
    good = sum(all(check.status is not Status.FAIL for check in checks) for checks in findings)
    yield from (replace(check, expected=total, observed=good) for checks in findings for check in checks)
    for each in gaps.values():
        places = [Location(each.path)] if each.path else []
        yield rule.unchecked(each.message, remedy=each.remedy, expected=total, observed=good, locations=places)
    if good == total and (total or not outputs.missing):
        yield rule.passed(f"{counted(total, 'output')} {virtue}", expected=total, observed=total)


def _texts(run: Run, path: str) -> tuple[Spellings, Spellings]:
    """A file's text, and the same without its comments."""
    text = decode(run.after.read(path))
    return Spellings(text), Spellings(without_comments(path, text))


def compare_with_source(run: Run, source: str, output: str) -> list[Shortfall]:
    """How an output falls short of the file that it derives from, as the run left that file or else as it found it."""
    from denominator.api import compare  # Its readers are slow to import.

    made = run.after.read(output)
    versions = [run.inputs.read(source, or_present=True)]
    if run.after.exists(source) and (present := run.after.read(source)) != versions[0]:
        versions.append(present)
    # A run may edit a source and its derivative together, so a copy of either version is a copy. For the rest the base
    # decides, or cutting both files short would pass.
    found = compare(source, versions[0], output, made)
    copies = [each for data in versions[1:] for each in compare(source, data, output, made)]
    return found or [each for each in copies if each.kind is ShortfallKind.COPY]
