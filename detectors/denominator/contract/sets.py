"""The members of a contract's sets, resolved at the base, and templates expanded over them."""

from __future__ import annotations

import contextlib
import itertools
import json
import math
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from denominator import limits
from denominator.contract.model import Contract, SetSpec
from denominator.contract.set_specs import SPLIT_THE_JOB, TOO_MANY_MEMBERS
from denominator.contract.templates import Binding, Template
from denominator.errors import BadInput, Problem, Unavailable, UsageError
from denominator.evidence.globs import CAPTURE, Glob, Globs
from denominator.evidence.inputs import Inputs
from denominator.evidence.probes import Probes
from denominator.evidence.trees import Tree
from denominator.model import Matrix, Remedy, counted


class Sets:
    """Each set is resolved once. One that cannot be resolved raises `Unavailable` whenever it is used."""

    def __init__(self, contract: Contract, inputs: Inputs, probes: Probes, environ: Mapping[str, str]) -> None:
        self._contract = contract
        self._inputs = inputs
        self._probes = probes
        self._environ = environ
        self._resolved: dict[str, tuple[str, ...] | Unavailable] = {}

    def members(self, name: str) -> tuple[str, ...]:
        spec = self._contract.sets[name]
        members = self._found(spec)
        if not members and not spec.may_be_empty:
            raise self._emptiness(spec)
        return members

    def bindings(self, names: Sequence[str]) -> Iterator[Binding]:
        """Every combination of one member from each of these sets."""
        for members in itertools.product(*map(self.members, names)):
            yield dict(zip(names, members))  # noqa: B905 -- a keyword argument doubles the time of a large matrix

    def size(self, names: Iterable[str]) -> int:
        return math.prod(len(self.members(name)) for name in names)

    def matrix(self, names: Sequence[str], holes: Iterable[Binding]) -> Matrix | None:
        if not names:
            return None
        found = map(operator.itemgetter(*names), holes)
        cells = dict.fromkeys(found if len(names) > 1 else zip(found))
        return Matrix(tuple((name, self.members(name)) for name in names), tuple(cells))

    def globs(self, templates: Iterable[Template]) -> Globs:
        return Globs(template.pattern(binding) for template in templates for binding in self.bindings(template.names))

    def expand(self, templates: Sequence[Template]) -> Iterator[tuple[str, Template, Binding]]:
        """Each path or glob that these templates stand for, less the paths that a `!` pattern among them excludes."""
        excluded = self.globs(template for template in templates if template.is_negated) or None
        for template in templates:
            for binding in () if template.is_negated else self.bindings(template.names):
                path = template.fill(binding)
                if not (excluded and excluded.excludes(path)):
                    yield path, template, binding

    def files(self, templates: Sequence[Template], tree: Tree) -> list[str]:
        """The files of `tree` that these templates name or match."""
        return tree.select(self.globs(templates))

    def snapshot(self) -> dict[str, Sequence[str]]:
        """Every set that can be resolved now, in the form that an attempt freezes."""
        frozen: dict[str, Sequence[str]] = {}
        for spec in self._contract.sets.values():
            if spec.source not in ("list", "range"):
                try:
                    frozen[self._identity(spec)] = self._found(spec)
                except Unavailable:
                    continue
        return frozen

    def _found(self, spec: SetSpec) -> tuple[str, ...]:
        if spec.name not in self._resolved:
            try:
                frozen = self._inputs.history.frozen_sets().get(self._identity(spec))
                found = dict.fromkeys(frozen) if frozen is not None else self._resolve(self._settled(spec))
                self._resolved[spec.name] = tuple(found)
            except Unavailable as error:
                self._resolved[spec.name] = error
        resolved = self._resolved[spec.name]
        if isinstance(resolved, Unavailable):
            raise resolved
        return resolved

    def _identity(self, spec: SetSpec) -> str:
        return json.dumps([self._inputs.root.folder, spec.name, spec.values], sort_keys=True)

    def _settled(self, spec: SetSpec) -> SetSpec:
        """Before the run an open variable matches anything, and a set must not be frozen so."""
        try:
            templates, exceptions = (
                tuple(each.settled(self._environ) for each in group) for group in (spec.templates, spec.exceptions)
            )
        except UsageError as error:
            raise Unavailable(
                f"the set `{spec.name}` is not known yet: {error.message}", Remedy(for_person=error.hint)
            ) from None
        return replace(spec, templates=templates, exceptions=exceptions)

    def _resolve(self, spec: SetSpec) -> list[str]:
        found: Iterable[str]
        match spec.source:
            case "glob":
                found = _captures(spec, self._inputs.matching)
            case "file":
                from denominator.evidence.formats.members import read_members

                path = spec.templates[0].fill({})
                found = read_members(path, self._inputs.read(path), spec.values.get("at"))
            case "env":
                found = self._from_environment(spec)
            case "run":
                found = self._from_command(spec)
            case _:
                found = spec.listed
        kept = itertools.filterfalse(spec.excluded.matches, found) if spec.excluded else found
        members = list(itertools.islice(kept, limits.MATRIX_CELLS + 1))
        if len(members) > limits.MATRIX_CELLS:
            message = f"the set `{spec.name}` has more than the limit of {limits.MATRIX_CELLS} members"
            raise BadInput.at(self._contract.shown, spec.line, message)
        # A file's members come once each, and may be a million.
        return members if spec.source == "file" else list(dict.fromkeys(members))

    def _from_environment(self, spec: SetSpec) -> list[str]:
        variable = spec.variable
        if variable not in self._environ:
            message = f"the environment variable {variable} is not set"
            raise BadInput.at(self._contract.shown, spec.location("env").line, message, "Set it to the members.")
        return re.findall(r"[^,\s]+", self._environ[variable])

    def _from_command(self, spec: SetSpec) -> list[str]:
        command = spec.templates[0].fill({})
        result = self._probes.run(command, self._inputs.root.folder, spec.timeout, at_base=True)
        if result.exit_code:
            said = result.output.strip().rpartition("\n")[2][:200]
            message = f"the set `{spec.name}` is unknown: `{command}` exited with {result.exit_code} at the base"
            raise Unavailable(
                f"{message}: {said}" if said else message, Remedy(for_person="Make the command work at the base.")
            )
        return [line.strip().removeprefix("./") for line in result.stdout.split("\n") if line.strip()]

    def _emptiness(self, spec: SetSpec) -> Unavailable:
        remedy = Remedy(for_person="Correct the set, or add `may_be_empty: true` if there may be nothing to do.")
        if spec.source != "glob":
            return Unavailable(f"the set `{spec.name}` is empty", remedy)
        if present := _captures(spec, self._inputs.after.glob):
            remedy = Remedy(
                for_person=f"It has {counted(len(set(present)), 'member')} now, but sets are read from before the run. "
                "Commit the inputs before the run, or freeze them with `detect start`."
            )
        written = ", ".join(template.written for template in spec.templates)
        return Unavailable(f"the set `{spec.name}` is empty: {written} matches nothing at the base", remedy)


def _captures(spec: SetSpec, matching: Callable[[Glob], list[str]]) -> list[str]:
    patterns = [template.outline({spec.name: CAPTURE}) for template in spec.templates]
    selection = Globs(patterns)
    return [
        member
        for glob in selection.wanted
        for path in matching(glob)
        if selection.matches(path) and not spec.excluded.matches(path) and (member := glob.capture(path))
    ]


def check_against_sets(contract: Contract, sets: Sets) -> None:
    """Raises `BadInput` for the mistakes that show only once the sets are known.

    A set that is unavailable is left for the checks that use it to report.
    """
    problems: list[Problem] = []
    members = 0
    for name, spec in contract.sets.items():
        try:
            members += len(sets.members(name))
        except BadInput as error:
            problems += error.problems
        except Unavailable:
            continue
        if members > limits.CONTRACT_CELLS:
            raise BadInput([*problems, Problem(contract.shown, spec.line, TOO_MANY_MEMBERS, SPLIT_THE_JOB)])
    if problems:
        raise BadInput(problems)
    for template, line in contract.templates:
        with contextlib.suppress(Unavailable):
            problems += [Problem(contract.shown, line, *found) for found in _unfit_members(template, sets)]
    for key in contract.keys_in_use:
        try:
            problems += [Problem(contract.shown, *found) for found in key.check(contract, sets)] if key.check else []
        except Unavailable:
            continue
        except BadInput as error:
            raise BadInput([*problems, *error.problems]) from None
    if problems:
        raise BadInput(problems)


def _unfit_members(template: Template, sets: Sets) -> Iterator[tuple[str, str]]:
    if sets.size(template.names) > limits.MATRIX_CELLS:
        message = f"`{template.written}` expands to {sets.size(template.names)} combinations"
        yield f"{message}, more than the limit of {limits.MATRIX_CELLS}", SPLIT_THE_JOB
    for name in template.names:
        for member in sets.members(name):
            if objection := template.objection(name, member):
                hint = f"Leave it out with `except`, or give {{{name}}} to a script as an argument of its own."
                yield f"the member {member!r} of `{name}` {objection} in `{template.written}`", hint
                break
