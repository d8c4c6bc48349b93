"""`detect plan`: what a contract expects, and what would go wrong, before any run."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from denominator.contract.model import SetSpec, Step
from denominator.contract.sets import Sets, check_against_sets
from denominator.engine.registry import load_registry
from denominator.engine.run.contracts import choose_all, contract_files, other_checkout, read_settings
from denominator.engine.run.options import Options
from denominator.errors import Unavailable, UsageError
from denominator.evidence.attempts import Attempts
from denominator.evidence.cache import NO_CACHE
from denominator.evidence.checkout import Checkout, open_history
from denominator.evidence.formats.text import decode
from denominator.evidence.globs import Globs
from denominator.evidence.live_probes import LiveProbes
from denominator.evidence.present import Present
from denominator.evidence.secrets import Redactor
from denominator.model import Status
from denominator.patterns import regex
from denominator.plugin.evidence import Evidence
from denominator.plugin.planning import NOTE, Finding, PlannedOutputs, PlannedStep, Review, Term
from denominator.plugin.run import Run, check_scripts

__all__ = ["NOTE", "Plan", "PlannedOutputs", "PlannedSet", "PlannedStep", "Term", "exit_code", "make_plans"]

VARIABLE = regex(r"(?<!\$)\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_SCRIPT = regex(r"/|\.(?:sh|bash|py|[cm]?[jt]s|rb|pl|ps1)$")


@dataclass(frozen=True)
class PlannedSet:
    """`members` is None where they are not known yet."""

    name: str
    source: str
    members: Sequence[str] | None
    terms: list[Term]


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


def exit_code(plans: Sequence[Plan]) -> int:
    """1 if even an honest run would fail, 3 if it could not be checked."""
    statuses = {finding.status for plan in plans for finding in plan.findings}
    return 1 if Status.FAIL in statuses else 3 if Status.UNCHECKED in statuses else 0


def make_plans(options: Options) -> list[Plan]:
    """One for each contract, as it is now. Raises `UsageError`."""
    checkout, vocabulary = Checkout.find(options.folder), load_registry().vocabulary
    for _ in range(2):
        attempt = Attempts(checkout).current() if options.base is None else None
        has_base = attempt is not None or options.base is not None
        history = open_history(checkout, options.base, options.environ) if has_base else Present(checkout)
        with contextlib.closing(history):
            as_it_is = replace(options, trust_edits=True)
            settings = read_settings(as_it_is, checkout, history, vocabulary)
            files = contract_files(as_it_is, checkout, history, attempt.contracts if attempt else (), settings)
            if not files or any(file.now is None for file in files):
                name = next((file.shown for file in files if file.now is None), "step.yaml")
                raise UsageError(f"{name}: no such contract", "Name one with --contract, or run `detect init`.")
            named = {name for file in files for name in VARIABLE.findall(decode(file.now or b""))}
            unset = {name: f"${{{name}}}" for name in named if not options.environ.get(name)}
            present = [replace(file, at_base=None) for file in files]
            chosen = choose_all(present, vocabulary, {**options.environ, **unset}, trust_edits=True)
            if elsewhere := other_checkout(checkout, chosen):
                checkout = elsewhere
                continue
            probes = LiveProbes(
                checkout.top, history, options.environ, options.progress, may_execute=not options.no_exec
            )
            evidence = Evidence(history, probes, top=checkout.top, environ=options.environ, cache=NO_CACHE)
            evidence.settings = settings
            schema = vocabulary.schema()
            mask = Redactor(options.environ)
            return [Planner(Review(Run(evidence, each), checkout, unset, mask, schema)).plan() for each in chosen]
    raise UsageError("the contracts' roots lie in different checkouts", "Run detect plan once for each.")


class OpenSet(Unavailable):
    """A set that only the run's own environment can fill."""


class OpenSets(Sets):
    waiting: Mapping[str, str]

    def members(self, name: str) -> tuple[str, ...]:
        if name in self.waiting:
            raise OpenSet(f"the set `{name}` is not known yet: {self.waiting[name]}")
        return super().members(name)


class Planner:
    def __init__(self, review: Review) -> None:
        self.review, self.run = review, review.run

    def plan(self) -> Plan:
        run, contract = self.run, self.run.contract
        run.sets = sets = OpenSets(contract, run.inputs, run.probes, run.evidence.environ)
        sets.waiting = {name: why for name, spec in contract.sets.items() if (why := self._awaited(spec))}
        check_against_sets(contract, sets)
        planned = [self._set(spec) for spec in contract.sets.values()]
        steps = [self._step(step) for step in contract.steps]
        for check in filter(None, [*(key.plan for key in contract.keys_in_use), _check_scripts_exist]):
            with contextlib.suppress(Unavailable):
                check(self.review)
        used = {name for each, _ in contract.templates for name in VARIABLE.findall(each.written)}
        terms = self.review.terms(contract, without=("name", "sets", "steps"))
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

    def _set(self, spec: SetSpec) -> PlannedSet:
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
        return PlannedSet(spec.name, spec.source, members, self.review.terms(spec, "sets"))

    def _step(self, step: Step) -> PlannedStep:
        planned = PlannedStep(step.id, [], [], self.review.terms(step, "steps", without=["id"]))
        for key in step.keys.values():
            if key.describe:
                key.describe(self.review, step, planned)
        return planned


def _check_scripts_exist(review: Review) -> None:
    contract = review.run.contract
    commands = {each.written for each in contract.gather(lambda key: key.commands)}
    written = contract.gather(lambda key: key.writes)
    # `python -m NAME` may well mean an installed package.
    modules = {name.replace(".", "/") for each in commands for name in re.findall(r"\s-m\s*([\w.]+)", each)}
    installed = tuple(f"/{name}{end}" for name in modules for end in (".py", "/__main__.py"))
    for path in sorted(path for path in check_scripts(review.run) if not f"/{path}".endswith(installed)):
        if _SCRIPT.search(path) and not re.search(r"[$*~`]", path) and not review.ignored([path]):
            name = path.rpartition("/")[2]
            lines = (line for each, line in contract.templates if each.written in commands and name in each.written)
            line = next(lines, contract.location("steps").line)
            if not any(review.run.after.files(path)):
                # A command may make its own script, and so may the run.
                is_writable = review.run.sets.globs(written).matches(path)
                status = NOTE if is_writable else Status.WARN if _is_built(name, commands) else Status.FAIL
                review.check_files("a command", [path], line, status)


def _is_built(name: str, commands: set[str]) -> bool:
    return "." not in name and any(re.search(r"&&|;|\n", command) for command in commands if name in command)
