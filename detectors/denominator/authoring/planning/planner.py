"""Lists the sets, steps and terms of one contract, and has each checked."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from denominator.authoring.planning.inputs import check_inputs, check_protects, check_scripts_exist, check_source
from denominator.authoring.planning.model import (
    NOTE,
    Plan,
    PlannedOutputs,
    PlannedSet,
    PlannedStep,
    PlannedSurface,
    Term,
)
from denominator.authoring.planning.outputs import check_budget, check_outputs
from denominator.authoring.planning.review import Review
from denominator.authoring.planning.variables import VARIABLE, OpenSet, OpenSets
from denominator.contract.consistency import check_against_sets
from denominator.contract.model import Section, SetSpec, Step
from denominator.errors import Unavailable
from denominator.evidence.globs import Globs
from denominator.model import Status

_EXAMPLES = 3


class Planner:
    def __init__(self, review: Review) -> None:
        self.review, self.run = review, review.run

    def plan(self, schema: Mapping[str, Any]) -> Plan:
        run, contract, keys = self.run, self.run.contract, schema["properties"]
        run.sets = sets = OpenSets(contract, run.inputs, run.probes, run.evidence.environ)
        sets.waiting = {name: why for name, spec in contract.sets.items() if (why := self._awaited(spec))}
        check_against_sets(contract, sets)
        planned = [self._set(spec, keys["sets"]["additionalProperties"]) for spec in contract.sets.values()]
        steps = [self._step(step, keys["steps"]) for step in contract.steps]
        for step in contract.steps:
            with contextlib.suppress(Unavailable):
                check_inputs(self.review, step)
        for check in (check_scripts_exist, check_protects, check_budget, check_source):
            with contextlib.suppress(Unavailable):
                check(self.review)
        used = {name for each, _ in contract.templates for name in VARIABLE.findall(each.written)}
        terms = _terms(contract, schema, "name", "sets", "steps")
        findings = sorted(dict.fromkeys(self.review.findings), key=lambda finding: finding.line or 0)
        unset = sorted(used.intersection(self.review.unset))
        return Plan(contract.shown, contract.name, run.history.base.why, unset, planned, steps, terms, findings)

    def _awaited(self, spec: SetSpec) -> str | None:
        if spec.source == "run" and not self.run.probes.may_execute:
            return "--no-exec forbids its command"
        names = [
            name for each in spec.templates for name in VARIABLE.findall(each.written) if name in self.review.unset
        ]
        if spec.source == "env":
            names = list({spec.variable} - set(self.run.evidence.environ))
        return f"{names[0]} is not set" if names else None

    def _set(self, spec: SetSpec, schema: Mapping[str, Any]) -> PlannedSet:
        members, line = None, spec.line
        pattern = Globs(each.outline({spec.name: "**"}) for each in spec.templates if spec.source != "run")
        try:
            members = list(map(self.review.mask, self.run.sets.members(spec.name)))
            paths = [
                path for glob in pattern.wanted for path in self.run.inputs.matching(glob) if pattern.matches(path)
            ]
            self.review.check_committed([path for path in paths if not spec.excluded.matches(path)], line)
        except OpenSet as error:
            self.review.find(NOTE, line, error.message, "What uses it is not counted here.")
        except Unavailable as error:
            is_absent = spec.source == "file" and not self.run.after.exists(spec.templates[0].fill({}))
            hint = self.review.nearest(pattern.patterns[0]) if pattern and not self.run.after.select(pattern) else ""
            self.review.find(
                Status.FAIL if is_absent else Status.UNCHECKED, line, error.message, f"{hint}{error.remedy}"
            )
        return PlannedSet(spec.name, spec.source, members, _terms(spec, schema))

    def _step(self, step: Step, schema: Mapping[str, Any]) -> PlannedStep:
        outputs, exclusions = [], [each for each in step.produces if each.is_negated]
        for template in (each for each in step.produces if not each.is_negated):
            planned = PlannedOutputs(template.written, {name: self._size([name]) for name in template.names})
            with contextlib.suppress(Unavailable):
                cells = {path: each for path, _, each in self.run.sets.expand([template, *exclusions])}
                existing = {path for path in cells if not template.is_glob and self.run.after.exists(path)}
                is_counted = template.is_glob or any(
                    any(self.run.after.files(path)) for path in cells.keys() - existing
                )
                examples = [self.review.mask(path) for path in list(cells)[:_EXAMPLES]]
                planned = replace(planned, count=None if is_counted else len(cells), examples=examples)
                if not (self.review.unset and any(map(self.review.is_open, cells))):
                    found = self.run.sets.files([template, *exclusions], self.run.after) if is_counted else existing
                    planned = replace(planned, existing=len(found))
                    patterns = {path: template.pattern(each) if is_counted else path for path, each in cells.items()}
                    check_outputs(self.review, step, patterns, existing, is_counted=is_counted)
            outputs.append(planned)
        entry = schema["properties"]["verify"]
        verify = [
            PlannedSurface(each.surface, each.target.written, self._size(each.names), _terms(each, entry, each.surface))
            for each in step.verify
        ]
        terms = _terms(step, schema, "id", "verify", *(() if exclusions else ("produces",)))
        return PlannedStep(step.id, outputs, verify, terms)

    def _size(self, names: Sequence[str]) -> int | None:
        with contextlib.suppress(Unavailable):
            return self.run.sets.size(names)
        return None


def _terms(section: Section, schema: Mapping[str, Any], *shown_elsewhere: str) -> list[Term]:
    keys = [key for key in section.values if key not in shown_elsewhere]
    return [Term(key, section.value(key), schema["properties"][key].get("description", "")) for key in keys]
