"""Proves rules in the languages that a run reads.

A proof is remembered for as long as the code, the parsers and the plugins' fixtures stay the same.
"""

from __future__ import annotations

import contextlib
import json
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import denominator
from denominator.engine.registry import Registry
from denominator.engine.selection import Call, Selection
from denominator.errors import Unavailable, UsageError
from denominator.evidence.cache import NO_CACHE, Cache, fingerprint
from denominator.languages import BY_NAME, language_of
from denominator.model import Progress, Rule, no_progress
from denominator.plugin.detector import Detector, builtin_fixtures
from denominator.plugin.run import Run
from denominator.source.language import installation
from denominator.source.roles import foreign_by_path
from denominator.source.store import code_version

if TYPE_CHECKING:
    from denominator.engine.proof.fixtures import Sample

_LIBRARIES = ("yaml", "jsonschema", "tree_sitter_bash", "markdown_it", "polib", "regress", "babel", "javaproperties")
"""What parses the evidence that is no source. The languages name their own parsers."""
_EVERY_RUN = ""
"""In place of a language: the samples that are played whatever the run reads."""
_ANY_LANGUAGE = "any"
"""In place of a language: the contract asks for the rule, so it must be proven in one at least."""

Needs = Mapping[str, Collection[str]]
"""For each rule's code, the names of the languages in which it must be proven."""


class Proof(NamedTuple):
    """One sample's outcome. `complaint` is empty when its RED side failed and its GREEN side passed."""

    code: str
    fixture: str
    complaint: str
    language: str | None = None


class Trust(NamedTuple):
    """`unproven` says, by code, why a rule failed. A rule in neither has no source to read in this run."""

    proven: set[str]
    unproven: dict[str, str]


def prove(registry: Registry, codes: Collection[str], progress: Progress = no_progress) -> list[Proof]:
    """Plays these rules' samples in every language whose parser is installed, remembering nothing."""
    samples, faults = samples_of(registry, codes)
    return faults + _play([each for code in samples for each in samples[code] if each.is_playable], registry, progress)


def shown_in(proofs: Iterable[Proof]) -> dict[str, list[str]]:
    """For each rule, the titles of the languages in which a sample holds and none fails."""
    outcomes: dict[str, dict[str | None, bool]] = {}
    for proof in proofs:
        held = outcomes.setdefault(proof.code, {})
        held[proof.language] = held.get(proof.language, True) and not proof.complaint
    return {code: [each.title for name, each in BY_NAME.items() if held.get(name)] for code, held in outcomes.items()}


def claimed_languages(rule: Rule) -> list[str]:
    """The names of the languages that the rule claims and that are read as source, which `shell` is not."""
    claimed = {title.casefold() for title in rule.languages}
    return [name for name, each in BY_NAME.items() if name in claimed or each.title.casefold() in claimed]


def needs_of(calls: Iterable[Call], selection: Selection) -> Needs:
    """The rules that these calls apply, each with the languages that it is about to read."""
    needs: dict[str, set[str]] = {}
    for call in calls:
        for rule in call.rules(selection):
            languages = needs.setdefault(rule.code, set())
            if rule.languages:
                read = call.run.once(_judged_languages) | _named_languages(call)
                languages |= read.intersection(claimed_languages(rule))
            if not languages and (call.judge.key or not claimed_languages(rule)):
                languages.add(_ANY_LANGUAGE)
    return needs


def prove_as_needed(
    registry: Registry, needs: Needs, cache: Cache, progress: Progress, known: dict[str, bool] | None = None
) -> Trust:
    """Plays the samples that are needed and not remembered. Only successes are remembered.

    `known` is the caller's own memory, which saves looking a proof up again. It says for each rule and language
    whether there was a sample to play.
    """
    known = {} if known is None else known
    parts = {f"{code} {language}": (code, language) for code in needs for language in (_EVERY_RUN, *needs[code])}
    unproven: dict[str, str] = {}
    if not parts.keys() <= known.keys():
        try:
            key = f"proof {_circumstances(registry, cache)}"
        except OSError:
            # With a file that cannot be read, nobody can tell whether the code is the same.
            key, cache = "", NO_CACHE
        known.update(json.loads(cache.load(key) or b"{}"))
        if pending := {name: part for name, part in parts.items() if name not in known}:
            samples, faults = samples_of(registry, {code for code, _ in pending.values()})
            chosen = {name: _chosen(samples[code], language) for name, (code, language) in pending.items()}
            distinct = {id(each): each for some in chosen.values() for each in some}
            for code, fixture, complaint, _ in faults + _play(list(distinct.values()), registry, progress):
                if complaint:
                    unproven.setdefault(code, f"{complaint} ({fixture})" if fixture else complaint)
            known.update({name: bool(chosen[name]) for name, (code, _) in pending.items() if code not in unproven})
            cache.store(key, json.dumps(known).encode())
    return Trust({code for name, (code, _) in parts.items() if known.get(name) and code not in unproven}, unproven)


def samples_of(registry: Registry, codes: Collection[str]) -> tuple[dict[str, list[Sample]], list[Proof]]:
    """The samples of each of these rules, and a failure for each broken fixture and each rule that has none."""
    samples: dict[str, list[Sample]] = {}
    faults = [fault for detector in registry.detectors.values() for fault in _gather(detector, codes, samples)]
    return samples, faults


def _gather(detector: Detector, codes: Collection[str], samples: dict[str, list[Sample]]) -> Iterator[Proof]:
    from denominator.engine.proof.fixtures import fixtures_in

    wanted = {rule.code: rule for rule in detector.rules if rule.code in codes}
    samples.update({code: [] for code in wanted})
    unwanted = {rule.code.partition("/")[2] for rule in detector.rules if rule.code not in codes}
    fixtures = fixtures_in(Path(detector.fixtures)) if wanted else []
    for fixture in sorted(fixtures, key=lambda each: each.folder.name in unwanted):
        # A folder that is named after another rule is opened only for want of any other.
        if fixture.folder.name in unwanted and all(samples[code] for code in wanted):
            break
        try:
            code = fixture.case["code"]
            if code in wanted:
                samples[code] += fixture.samples_in(claimed_languages(wanted[code]))
            elif not unwanted:
                yield Proof(code, fixture.folder.name, f"{detector.name} has no such rule")
        except (UsageError, OSError) as error:
            cause = error.message if isinstance(error, UsageError) else error
            # Nobody can tell which rule it was meant to prove.
            yield from (Proof(each, fixture.folder.name, f"the fixture is broken: {cause}") for each in wanted)
    yield from (Proof(code, "", "it has no RED fixture") for code in wanted if not samples[code])


def _chosen(samples: Sequence[Sample], language: str) -> list[Sample]:
    """A rule that has no sample in the language is proven on its first, as the next best thing."""
    if language == _EVERY_RUN:
        return [each for each in samples if not each.is_lazy]
    playable = [each for each in samples if each.is_playable]
    if in_language := [each for each in samples if each.is_lazy and each.language == language]:
        return [each for each in in_language if each.is_playable]
    return playable[:1] if all(each.is_lazy for each in samples) else []


def _play(samples: Sequence[Sample], registry: Registry, progress: Progress) -> list[Proof]:
    from denominator.engine.proof.trial import try_sample

    proofs = []
    for done, sample in enumerate(samples):
        progress("Proving the rules", done, len(samples))
        proofs.append(Proof(sample.fixture.case["code"], sample.name, try_sample(sample, registry), sample.language))
    progress("Proving the rules", len(samples), len(samples))
    return proofs


def _judged_languages(run: Run) -> set[str]:
    """The languages of the files in scope, deleted ones included. An unknown run is reported by the judges."""
    paths: list[str] = []
    with contextlib.suppress(Unavailable):
        paths += run.source.all_paths() if run.everything else ()
        paths += [path for change in run.changes() for path in change.paths]
    return _languages_of(paths, run.source.foreign)


def _named_languages(call: Call) -> set[str]:
    """The languages of the files that the judge's key names, changed or not."""
    sections = (call.step or call.run.contract).walk()
    written = str([each.values.get(call.judge.key) for each in sections]) if call.judge.key else ""
    return _languages_of(re.findall(r"\.\w+", written))


def _languages_of(paths: Iterable[str], foreign: Callable[[str], str | None] = foreign_by_path) -> set[str]:
    found: set[str] = set()
    for path in paths:
        if (language := language_of(path)) and language not in found and not foreign(path):
            found.add(language)
    return found


def _circumstances(registry: Registry, cache: Cache) -> str:
    package = Path(denominator.__file__).parent
    places = {package, *registry.code_paths.values(), *registry.other_code}
    # The built-in fixtures are too many to look at in every run, and they come and go with the package's code.
    places.update(Path(each.fixtures) for each in registry.detectors.values())
    places.difference_update(map(builtin_fixtures, registry.detectors))
    outside = sorted(place for place in places - {package} if places.isdisjoint(place.parents))
    return " ".join([code_version(), fingerprint(outside, cache), sys.version, *map(installation, _LIBRARIES)])
