"""For the authors of detectors: their fixtures as pytest tests."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pytest

from denominator.contract.validation import suggestion
from denominator.engine.proof.fixtures import fixtures_in
from denominator.engine.proof.trial import try_fixture
from denominator.engine.registry import Registry, load_registry
from denominator.errors import UsageError

__all__ = ["fixture_tests"]

_Trial = Callable[[], str]
"""Gives a complaint, which is empty when all is well."""


def fixture_tests(detector: str) -> Callable[[_Trial], None]:
    """A test for each fixture of an installed detector. Assign it to a name that begins with `test_`."""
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
            code = fixture.case["code"]
        except (UsageError, OSError) as error:
            yield fixture.folder.name, _complaint(f"the fixture is broken: {error}")
            continue
        covered.add(code)
        is_known = code in codes
        yield (
            fixture.folder.name,
            partial(try_fixture, fixture, registry) if is_known else _complaint(f"{name} has no rule {code}"),
        )
    for code in codes:
        if code not in covered:
            yield f"{code.partition('/')[2]}-has-no-fixture", _complaint(f"{code} has no RED fixture")
    if not codes:
        yield "no-rules", _complaint(f"{name} declares no rule")


def _complaint(text: str) -> _Trial:
    return lambda: text
