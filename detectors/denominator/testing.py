"""For the authors of detectors: their fixtures as pytest tests, and runs in memory for tables of small cases."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

import pytest

from denominator.contract.validation import suggestion
from denominator.engine.proof.fixtures import fixtures_in
from denominator.engine.proof.memory import CONTRACT, judge_unproven, memory_run
from denominator.engine.proof.trial import try_sample
from denominator.engine.registry import Registry, load_registry
from denominator.engine.selection import Selection
from denominator.errors import UsageError
from denominator.model import Check, Status
from denominator.plugin.run import Run

__all__ = ["fixture_tests", "judge_files", "make_run"]

_Files = Mapping[str, str | bytes | None]

_Trial = Callable[[], str]
"""Gives a complaint, which is empty when all is well."""


def judge_files(
    files: _Files,
    base: _Files | None = None,
    *,
    contract: str | Mapping[str, Any] | None = None,
    everything: bool = False,
    select: Collection[str] = (),
    facts: Mapping[str, Any] | None = None,
) -> list[Check]:
    """The checks that the installed rules give on `make_run` of the same arguments. No rule is proven first.

    `select` holds codes of rules or names of detectors, as `--select` does.
    """
    registry, selection = _installed(), Selection(select)
    selection.check_names(registry.vocabulary.codes)
    run = make_run(files, base, contract=contract, everything=everything, facts=facts)
    return [
        answer.check
        for answer in judge_unproven(run, registry, selection)
        # The engine also lists each key of the contract that the selection leaves out.
        if selection.includes(answer.check.code) or answer.check.status is not Status.SKIPPED
    ]


def make_run(
    files: _Files,
    base: _Files | None = None,
    *,
    contract: str | Mapping[str, Any] | None = None,
    everything: bool = False,
    facts: Mapping[str, Any] | None = None,
) -> Run:
    """A run in memory that wrote `files` over `base`. None deletes a file, and text is dedented.

    `contract` is the `step.yaml` of the base, as YAML or as data. `everything` is `--all`. `facts` is what files cannot
    show, as under `red:` in a `case.yaml`. A bad contract raises `UsageError`.
    """
    before = dict(base or {})
    if contract is not None:
        before[CONTRACT] = contract if isinstance(contract, str) else json.dumps(contract, indent=1)
    return memory_run(_encoded(before), _encoded({**before, **files}), facts or {}, _installed(), everything=everything)


def fixture_tests(detector: str) -> Callable[[_Trial], None]:
    """A test for each sample of an installed detector. Assign it to a name that begins with `test_`."""
    trials = [pytest.param(trial, id=name) for name, trial in _trials(load_registry(), detector)]

    @pytest.mark.parametrize("trial", trials)
    def test_fixture(trial: _Trial) -> None:
        complaint = trial()
        if complaint:
            pytest.fail(complaint, pytrace=False)

    return test_fixture


def _trials(registry: Registry, name: str) -> Iterator[tuple[str, _Trial]]:
    if name not in registry.detectors:
        hint = suggestion(name, registry.detectors)
        cause = registry.broken.get(name, f"no installed package has such an entry point. {hint}".rstrip())
        yield "not-loaded", _complaint(f"the detector {name} could not be loaded: {cause}")
        return
    detector = registry.detectors[name]
    codes, covered = [rule.code for rule in detector.rules], set()
    for fixture in fixtures_in(Path(detector.fixtures)):
        try:
            code, samples = fixture.case["code"], fixture.samples
        except (UsageError, OSError) as error:
            yield fixture.folder.name, _complaint(f"the fixture is broken: {error}")
            continue
        covered.add(code)
        if code not in codes:
            yield fixture.folder.name, _complaint(f"{name} has no rule {code}")
            continue
        yield from ((each.name, partial(try_sample, each, registry)) for each in samples if each.is_playable)
    for code in codes:
        if code not in covered:
            yield f"{code.partition('/')[2]}-has-no-fixture", _complaint(f"{code} has no RED fixture")
    if not codes:
        yield "no-rules", _complaint(f"{name} declares no rule")


def _complaint(text: str) -> _Trial:
    return lambda: text


@cache
def _installed() -> Registry:
    return load_registry()


def _encoded(files: _Files) -> dict[str, bytes]:
    return {
        path: text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
        for path, text in files.items()
        if text is not None
    }
