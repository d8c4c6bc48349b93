"""Proves rules, and remembers a proof for as long as the code, the fixtures and the parsers stay the same."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import denominator
from denominator.engine.proof.fixtures import Fixture, fixtures_in
from denominator.engine.proof.trial import try_fixture
from denominator.engine.registry import Registry
from denominator.errors import UsageError
from denominator.evidence.cache import NO_CACHE, Cache, fingerprint
from denominator.model import Progress, no_progress
from denominator.plugin.detector import Detector

_PARSERS = ("yaml", "jsonschema", "libcst")


class Proof(NamedTuple):
    """`complaint` is empty when the fixture's RED side failed and its GREEN side passed."""

    code: str
    fixture: str
    complaint: str


def prove(registry: Registry, codes: Collection[str], progress: Progress = no_progress) -> list[Proof]:
    """Play every fixture of these rules, remembering nothing."""
    proofs: list[Proof] = []
    trials: list[Fixture] = []
    for detector in registry.detectors.values():
        proofs += _sort_fixtures(detector, codes, trials)
    for done, fixture in enumerate(trials):
        progress("Proving the rules", done, len(trials))
        proofs.append(Proof(fixture.case["code"], fixture.folder.name, try_fixture(fixture, registry)))
    progress("Proving the rules", len(trials), len(trials))
    return proofs


def unproven_rules(registry: Registry, codes: Collection[str], cache: Cache, progress: Progress) -> dict[str, str]:
    """Why each of these rules cannot be trusted; proven ones are absent. Only successes are remembered."""
    try:
        key = f"proof {_circumstances(registry)}"
    except OSError:
        # With a file that cannot be read, nobody can tell whether the code is the same.
        key, cache = "", NO_CACHE
    proven = set((cache.load(key) or b"").decode().split())
    pending = set(codes) - proven
    if not pending:
        return {}
    unproven = {
        proof.code: f"{proof.complaint} ({proof.fixture})" if proof.fixture else proof.complaint
        for proof in prove(registry, pending, progress)
        if proof.complaint
    }
    cache.store(key, " ".join(sorted(proven | (pending - set(unproven)))).encode())
    return unproven


def _sort_fixtures(detector: Detector, codes: Collection[str], trials: list[Fixture]) -> Iterator[Proof]:
    """Adds the detector's fixtures for these rules to `trials`, and yields a failure for each rule that has none."""
    wanted = [rule.code for rule in detector.rules if rule.code in codes]
    covered = set()
    for fixture in fixtures_in(Path(detector.fixtures)) if wanted else ():
        try:
            code = fixture.case["code"]
        except (UsageError, OSError) as error:
            cause = error.message if isinstance(error, UsageError) else error
            # Nobody can tell which rule it was meant to prove.
            yield from (Proof(each, fixture.folder.name, f"the fixture is broken: {cause}") for each in wanted)
            continue
        if code in wanted:
            covered.add(code)
            trials.append(fixture)
        elif len(wanted) == len(detector.rules):
            yield Proof(code, fixture.folder.name, f"{detector.name} has no such rule")
    yield from (Proof(code, "", "it has no RED fixture") for code in wanted if code not in covered)


def _circumstances(registry: Registry) -> str:
    package = Path(denominator.__file__).parent
    places = {package, *registry.homes.values(), *(Path(each.fixtures) for each in registry.detectors.values())}
    places.update(_judge_files(registry))
    outermost = sorted(place for place in places if places.isdisjoint(place.parents))
    return f"{fingerprint(outermost)} {sys.version} {[_installed(name) for name in _PARSERS]}"


def _judge_files(registry: Registry) -> Iterator[Path]:
    """A judge may live outside the package that its entry point names."""
    judges = [judge for detector in registry.detectors.values() for judge in detector.judges]
    for name in {getattr(judge.function, "__module__", "") for judge in judges}:
        if file := getattr(sys.modules.get(name), "__file__", None):
            yield Path(file)


def _installed(module: str) -> tuple[int, int] | None:
    """Changes with every installation of a library, and costs far less than reading its metadata."""
    spec = find_spec(module)
    if spec is None or spec.origin is None:
        return None
    status = os.stat(spec.origin)
    return status.st_size, status.st_mtime_ns
