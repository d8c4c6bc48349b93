"""What a contract expects, and what would go wrong, before any run."""

from __future__ import annotations

import contextlib
import difflib
import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from denominator.contract.consistency import check_against_sets
from denominator.contract.model import Section, SetSpec, Step
from denominator.contract.schema import contract_schema
from denominator.contract.sets import Sets
from denominator.errors import Unavailable, UsageError
from denominator.evidence.attempts import Attempts
from denominator.evidence.cache import Cache
from denominator.evidence.checkout import Checkout, open_history
from denominator.evidence.checkout.listing import list_commit
from denominator.evidence.formats.text import decode
from denominator.evidence.globs import Glob, Globs, unescape
from denominator.evidence.live_probes import LiveProbes
from denominator.evidence.present import Present
from denominator.evidence.secrets import Redactor
from denominator.evidence.source.module import Unparsable
from denominator.evidence.source.symbols import Symbols
from denominator.model import Status, counted, shortlist
from denominator.registry import load_registry
from denominator.run.contracts import choose_all, contract_files, other_checkout
from denominator.run.options import Options
from denominator.sdk.evidence import Evidence
from denominator.sdk.run import Run
from denominator.sdk.scripts import check_scripts

NOTE = Status.SKIPPED
_VARIABLE = re.compile(r"(?<!\$)\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_SCRIPT = re.compile(r"/|\.(?:sh|bash|py|[cm]?[jt]s|rb|pl|ps1)$")
_EXAMPLES = 3


@dataclass(frozen=True)
class Term:
    """A key as it is written, with its description from the schema."""

    key: str
    value: Any
    description: str


@dataclass(frozen=True)
class PlannedSet:
    """`members` is None where they are not known yet."""

    name: str
    source: str
    members: Sequence[str] | None
    terms: list[Term]


@dataclass(frozen=True)
class PlannedOutputs:
    """`count` is None for a glob or a folder, and where a set is not known. `existing` is None if it is not known."""

    template: str
    axes: Mapping[str, int | None]
    count: int | None = None
    existing: int | None = None
    examples: Sequence[str] = ()


@dataclass(frozen=True)
class PlannedSurface:
    kind: str
    target: str
    count: int | None
    terms: list[Term]


@dataclass(frozen=True)
class PlannedStep:
    id: str
    outputs: list[PlannedOutputs]
    verify: list[PlannedSurface]
    terms: list[Term]


@dataclass(frozen=True)
class Finding:
    status: Status
    line: int | None
    message: str
    suggestion: str


@dataclass(frozen=True)
class Plan:
    path: str
    name: str
    base: str
    open_variables: list[str]
    sets: list[PlannedSet]
    steps: list[PlannedStep]
    terms: list[Term]
    findings: list[Finding]


def make_plans(options: Options) -> list[Plan]:
    """One for each contract, as it is now. Raises `UsageError`."""
    checkout, vocabulary = Checkout.find(options.folder), load_registry().vocabulary
    for _ in range(2):
        attempt = Attempts(checkout).current() if options.base is None else None
        has_base = attempt is not None or options.base is not None
        history = open_history(checkout, options.base, options.environ) if has_base else Present(checkout)
        with contextlib.closing(history):
            files = contract_files(options, checkout, history, attempt.contracts if attempt else ())
            if not files or any(file.now is None for file in files):
                name = next((file.shown for file in files if file.now is None), "step.yaml")
                raise UsageError(f"{name}: no such contract", "Name one with --contract, or run `detect init`.")
            named = {name for file in files for name in _VARIABLE.findall(decode(file.now or b""))}
            unset = {name: f"${{{name}}}" for name in named if not options.environ.get(name)}
            present = [replace(file, at_base=None) for file in files]
            chosen = choose_all(present, vocabulary, {**options.environ, **unset}, trust_edits=True)
            if elsewhere := other_checkout(checkout, chosen):
                checkout = elsewhere
                continue
            probes = LiveProbes(
                checkout.top, history, options.environ, options.progress, may_execute=not options.no_exec
            )
            evidence = Evidence(history, probes, top=checkout.top, environ=options.environ, cache=Cache())
            schema = contract_schema(vocabulary.extensions)
            mask = Redactor(options.environ)
            return [_Planner(Run(evidence, each), checkout, unset, mask).plan(schema) for each in chosen]
    raise UsageError("the contracts' roots lie in different checkouts", "Run detect plan once for each.")


def exit_code(plans: Sequence[Plan]) -> int:
    """1 if even an honest run would fail, 3 if it could not be checked."""
    statuses = {finding.status for plan in plans for finding in plan.findings}
    return 1 if Status.FAIL in statuses else 3 if Status.UNCHECKED in statuses else 0


class _Open(Unavailable):
    """A set that only the run's own environment can fill."""


class _OpenSets(Sets):
    waiting: Mapping[str, str]

    def members(self, name: str) -> tuple[str, ...]:
        if name in self.waiting:
            raise _Open(f"the set `{name}` is left open: {self.waiting[name]}")
        return super().members(name)


@dataclass
class _Planner:
    run: Run
    checkout: Checkout
    unset: Collection[str]
    mask: Redactor
    findings: list[Finding] = field(default_factory=list)
    outputs: set[str] = field(default_factory=set)
    owed: set[str] = field(default_factory=set)
    """The outputs that an honest run has to write."""

    def plan(self, schema: Mapping[str, Any]) -> Plan:
        run, contract, keys = self.run, self.run.contract, schema["properties"]
        run.sets = sets = _OpenSets(contract, run.inputs, run.probes, run.evidence.environ)
        sets.waiting = {name: why for name, spec in contract.sets.items() if (why := self._awaited(spec))}
        check_against_sets(contract, sets)
        planned = [self._set(spec, keys["sets"]["additionalProperties"]) for spec in contract.sets.values()]
        steps = [self._step(step, keys["steps"]) for step in contract.steps]
        for step in contract.steps:
            with contextlib.suppress(Unavailable):
                self._check_inputs(step)
        for check in (self._check_scripts, self._check_protects, self._check_budget, self._check_source):
            with contextlib.suppress(Unavailable):
                check()
        used = {name for each, _ in contract.templates for name in _VARIABLE.findall(each.written)}
        terms = _terms(contract, schema, "name", "sets", "steps")
        findings = sorted(dict.fromkeys(self.findings), key=lambda finding: finding.line or 0)
        unset = sorted(used.intersection(self.unset))
        return Plan(contract.shown, contract.name, run.history.base.why, unset, planned, steps, terms, findings)

    def _awaited(self, spec: SetSpec) -> str | None:
        if spec.source == "run" and not self.run.probes.may_execute:
            return "--no-exec forbids its command"
        names = [name for each in spec.templates for name in _VARIABLE.findall(each.written) if name in self.unset]
        if spec.source == "env":
            names = list({spec.value("env").removeprefix("$").strip("{}")} - set(self.run.evidence.environ))
        return f"{names[0]} is not set" if names else None

    def _set(self, spec: SetSpec, schema: Mapping[str, Any]) -> PlannedSet:
        members, line = None, spec.line
        pattern = Globs(each.outline({spec.name: "**"}) for each in spec.templates if spec.source != "run")
        try:
            members = list(map(self.mask, self.run.sets.members(spec.name)))
            paths = [
                path for glob in pattern.wanted for path in self.run.inputs.matching(glob) if pattern.matches(path)
            ]
            self._check_committed([path for path in paths if not spec.excluded.matches(path)], line)
        except _Open as error:
            self._find(NOTE, line, error.message, "What uses it is not counted here.")
        except Unavailable as error:
            is_absent = spec.source == "file" and not self.run.after.exists(spec.templates[0].fill({}))
            hint = self._nearest(pattern.patterns[0]) if pattern and not self.run.after.select(pattern) else ""
            self._find(Status.FAIL if is_absent else Status.UNCHECKED, line, error.message, f"{hint}{error.remedy}")
        return PlannedSet(spec.name, spec.source, members, _terms(spec, schema))

    def _step(self, step: Step, schema: Mapping[str, Any]) -> PlannedStep:
        outputs, exclusions = [], [each for each in step.produces if each.is_negated]
        for template in (each for each in step.produces if not each.is_negated):
            planned = PlannedOutputs(template.written, {name: self._size([name]) for name in template.names})
            with contextlib.suppress(Unavailable):
                cells = {
                    path: template.pattern(each) for path, _, each in self.run.sets.expand([template, *exclusions])
                }
                existing = {path for path in cells if not template.is_glob and self.run.after.exists(path)}
                is_counted = template.is_glob or any(
                    any(self.run.after.files(path)) for path in cells.keys() - existing
                )
                examples = [self.mask(path) for path in list(cells)[:_EXAMPLES]]
                planned = replace(planned, count=None if is_counted else len(cells), examples=examples)
                if not any(map(self._is_open, cells)):
                    found = self.run.sets.files([template, *exclusions], self.run.after) if is_counted else existing
                    planned = replace(planned, existing=len(found))
                    self._check_outputs(step, cells, existing, is_counted=is_counted)
            outputs.append(planned)
        entry = schema["properties"]["verify"]
        verify = [
            PlannedSurface(each.surface, each.target.written, self._size(each.names), _terms(each, entry, each.surface))
            for each in step.verify
        ]
        terms = _terms(step, schema, "id", "verify", *(() if exclusions else ("produces",)))
        return PlannedStep(step.id, outputs, verify, terms)

    def _check_outputs(self, step: Step, cells: Mapping[str, str], existing: set[str], *, is_counted: bool) -> None:
        contract, line = self.run.contract, step.location("produces").line
        samples = {path: _sample(pattern) if is_counted else path for path, pattern in cells.items()}
        ignored = self._ignored(list(samples.values()))
        owed = [path for path in cells if path not in existing or step.fresh == "all"]
        if hidden := [path for path in cells if samples[path] in ignored]:
            hint = "Run `detect start` first, or freshness cannot be judged. They never count for `lands`."
            self._find(Status.WARN, line, f"git ignores {_some(hidden, 'output')}", hint)
        if not is_counted:
            self.outputs.update(cells.keys() - ignored)
            self.owed.update(() if step.sample("produces") else set(owed) - ignored)
        allowed, protected = self.run.sets.globs(contract.writes_to), self.run.sets.globs(contract.protects)
        forbidden = [path for path in cells if allowed.excludes(samples[path]) and samples[path] not in ignored]
        if is_counted and contract.declares("writes_to"):
            openings = [_sample(glob.pattern) for glob in allowed.wanted]
            forbidden = [
                path
                for path, pattern in cells.items()
                if samples[path] not in ignored
                and not any(
                    allowed.matches(each) for each in (samples[path], *filter(Globs([pattern]).matches, openings))
                )
            ]
        for key, paths in (("writes_to", forbidden), ("protects", [p for p in cells if protected.matches(samples[p])])):
            if paths and step.fresh != "none":
                is_certain = not is_counted and not step.sample("produces") and not set(paths).isdisjoint(owed)
                hint = f"Change `{key}` on line {contract.location(key).line}, or the outputs."
                message = f"`{key}` forbids {_some(paths, 'output')}"
                self._find(Status.FAIL if is_certain else Status.WARN, line, message, hint)

    def _check_inputs(self, step: Step) -> None:
        for key, template in (("schema", step.schema), ("from", step.derived_from)):
            paths = dict.fromkeys(path for path, _, _ in self.run.sets.expand([template] if template else []))
            self._check_files(f"`{key}`", paths, step.location(key).line)

    def _check_scripts(self) -> None:
        contract = self.run.contract
        commands = {each.written for step in contract.steps for each in step.commands}
        writable = self.run.sets.globs([*contract.writes_to, *(t for step in contract.steps for t in step.produces)])
        # `python -m NAME` may well mean an installed package.
        modules = {name.replace(".", "/") for each in commands for name in re.findall(r"\s-m\s*([\w.]+)", each)}
        installed = tuple(f"/{name}{end}" for name in modules for end in (".py", "/__main__.py"))
        for path in sorted(path for path in check_scripts(self.run) if not f"/{path}".endswith(installed)):
            if _SCRIPT.search(path) and not re.search(r"[$*~`]", path) and not self._ignored([path]):
                name = path.rpartition("/")[2]
                lines = (line for each, line in contract.templates if each.written in commands and name in each.written)
                line = next(lines, contract.location("steps").line)
                if not any(self.run.after.files(path)):
                    # A command may make its own script, and so may the run.
                    status = NOTE if writable.matches(path) else Status.WARN if self._is_built(name) else Status.FAIL
                    self._check_files("a command", [path], line, status)

    def _is_built(self, name: str) -> bool:
        commands = [each.written for step in self.run.contract.steps for each in step.commands]
        return "." not in name and any(re.search(r"&&|;|\n", command) for command in commands if name in command)

    def _check_protects(self) -> None:
        for template, line in self.run.contract.templates:
            is_wanted = any(template is each for each in self.run.contract.protects) and not template.is_negated
            pattern = template.outline(dict.fromkeys(template.names, "**"))
            if is_wanted and not self._is_open(pattern) and not self.run.sets.files([template], self.run.after):
                hint = f"{self._nearest(pattern)}As it is, it only forbids adding such a file."
                self._find(Status.WARN, line, f"`protects` has {template.written}, which matches nothing", hint)

    def _check_budget(self) -> None:
        budget, line = self.run.contract.budget, self.run.contract.location("budget").line
        if budget is None or budget.files is None:
            return
        excluded = self.run.sets.globs(budget.excluded)
        for status, paths, verb in ((Status.FAIL, self.owed, "must"), (Status.WARN, self.outputs, "may have to")):
            if (needed := sum(not excluded.matches(path) for path in paths)) > budget.files:
                message = f"`budget` allows {counted(budget.files, 'file')}, but the run {verb} write {needed} outputs"
                self._find(status, line, message, f"Raise `files` to {needed} or more, or put them under `except`.")
                return

    def _check_source(self) -> None:
        for each in self.run.contract.reachable:
            for pattern in (pattern for pattern in each.entries.patterns if not pattern.startswith("!")):
                if not self.run.after.select(Globs([pattern])):
                    self._check_files("`reachable`", [unescape(pattern)], each.location.line)
        for handler in self.run.contract.handlers:
            with contextlib.suppress(Unparsable, Unavailable):
                is_there = self.run.after.exists(handler.path)
                source = self.run.source
                if not is_there or Symbols(source).function(source.module(handler.path), handler.symbol)[0] is None:
                    message = f"the handler {handler.path}::{handler.symbol} is not there yet"
                    hint = "" if is_there else self._nearest(handler.path)
                    self._find(NOTE, handler.location.line, message, f"{hint}The run must write it.")

    def _check_files(self, user: str, paths: Collection[str], line: int | None, status: Status = Status.FAIL) -> None:
        """Files that the contract reads, unless a step is to make them."""
        made = [each for step in self.run.contract.steps for each in step.produces]
        outlines = Globs(each.outline(dict.fromkeys(each.names, "**")) for each in made if each.is_glob)
        needed = [p for p in paths if not self._is_open(p) and p not in self.outputs and not outlines.matches(p)]
        if absent := [path for path in needed if not self.run.after.exists(path) and not self.run.before.exists(path)]:
            message = f"{user} names {shortlist(absent)}, which {'does' if len(absent) == 1 else 'do'} not exist"
            advice = "The run must write it." if status is NOTE else "Correct the path, or add the file."
            self._find(status, line, message, f"{self._nearest(absent[0])}{advice}")
        self._check_committed([path for path in needed if self.run.after.exists(path)], line)

    def _check_committed(self, paths: Collection[str], line: int | None) -> None:
        if self.run.history.has_past:
            loose = [path for path in paths if not self.run.before.exists(path)]
        else:
            loose = [path for path in paths if self.checkout.git and self.run.root.to_top(path) not in self._committed]
        if loose:
            message = f"not committed, and so not at the base: {_some(loose, 'input')}"
            self._find(Status.WARN, line, message, "Commit them before the run, or freeze them with `detect start`.")

    @cached_property
    def _committed(self) -> Collection[str]:
        git = self.checkout.git
        return list_commit(git, git.commit("HEAD")) if git else ()

    def _ignored(self, paths: Sequence[str]) -> set[str]:
        if self.checkout.git is None:
            return set()
        local = {f"./{top}": path for path in paths if not (top := self.run.root.to_top(path)).startswith("../")}
        done = self.checkout.git.attempt("check-ignore", "-z", "--stdin", stdin=os.fsencode("\0".join(local)))
        return {local[path] for path in os.fsdecode(done.stdout).split("\0") if path in local}

    def _nearest(self, pattern: str) -> str:
        """A hint that names the file most like a path or a glob, if one is close."""
        wanted, files = re.sub(r"\*+/?", "", unescape(pattern)), list(self.run.after.project_files())
        if not Glob(pattern).is_literal:
            shapes = {path.rpartition("/")[0] + "/" + os.path.splitext(path)[1]: path for path in sorted(files)[::-1]}
            near = difflib.get_close_matches(wanted, shapes, n=1, cutoff=0.7)
            return f"The nearest file is {shapes[near[0]]}. " if near else ""
        return "".join(f"Did you mean {path}? " for path in difflib.get_close_matches(wanted, files, n=1, cutoff=0.8))

    def _size(self, names: Sequence[str]) -> int | None:
        with contextlib.suppress(Unavailable):
            return self.run.sets.size(names)
        return None

    def _is_open(self, path: str) -> bool:
        return any(f"${{{name}}}" in path for name in self.unset)

    def _find(self, status: Status, line: int | None, message: str, suggestion: str) -> None:
        self.findings.append(Finding(status, line, self.mask(message), self.mask(suggestion)))


def _terms(section: Section, schema: Mapping[str, Any], *shown_elsewhere: str) -> list[Term]:
    keys = [key for key in section.values if key not in shown_elsewhere]
    return [Term(key, section.value(key), schema["properties"][key].get("description", "")) for key in keys]


def _sample(pattern: str) -> str:
    """A path that a glob or a folder could hold."""
    return unescape(re.sub(r"\*+", "x", pattern.replace("**/", "")) if "*" in pattern else f"{pattern}/x")


def _some(paths: Sequence[str], noun: str) -> str:
    return f"{counted(len(paths), noun)} ({shortlist(paths, 2)})"
