"""The present tree with the run's work taken away, as a variant for a trial."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from denominator.api import (
    Run,
    Variant,
    check_scripts,
    is_configuration,
    is_manifest,
    is_shipped_helper,
    is_test_path,
    language_for,
    regex,
    reversal_of,
    supports_tests,
    touched_paths,
)

_CHECKING_NAME = regex(r"check|test|verif|valid|bench|smoke|repro|measure|perf|assert|\bci\b", re.IGNORECASE)
_OTHER_LANGUAGES = (".sh", ".bash", ".rb", ".php", ".c", ".cc", ".cpp", ".scala", ".dart", ".ex", ".lua", ".pl")
_PROSE = regex(r"\.(?:md|rst|adoc)$")


@dataclass
class Undoing:
    """The lists hold paths from the root. `lost_tests` are files whose new tests went with their code.

    `set_up` are the dependency manifests and runner settings that the run changed, which stay.
    """

    variant: dict[str, bytes | None] = field(default_factory=dict)
    undone: list[str] = field(default_factory=list)
    set_up: list[str] = field(default_factory=list)
    lost_tests: list[str] = field(default_factory=list)

    @property
    def is_only_prose(self) -> bool:
        return all(map(_PROSE.search, self.undone))


def without_work(run: Run, command: str) -> Undoing:
    """Tests, their data and set-up, the contract, its scripts and dependency manifests stay as they are now."""
    undoing, judges = Undoing(), checking_scripts(run)
    for path in touched_paths(run):
        if path in judges or supports_tests(path):
            continue
        if sets_up(path):
            undoing.set_up.append(path)
        else:
            _undo(run, path, command, undoing)
    if undoing.is_only_prose:
        # A library's own `testing` module is the work where nothing else is.
        for path in filter(is_shipped_helper, touched_paths(run)):
            _undo(run, path, command, undoing)
    undoing.variant = {**reversal_of(run, undoing.undone), **undoing.variant}
    return undoing


def as_at_base(run: Run) -> Variant:
    """Tests go too, since a figure may be about them. What takes the figure stays."""
    added = {path for path in check_scripts(run) if not run.before.exists(path)}
    kept = checking_scripts(run) | added
    return reversal_of(run, [path for path in touched_paths(run) if path not in kept])


def checking_scripts(run: Run) -> set[str]:
    """The contract's scripts, less those that are the work itself, as `cli.py` is in `python cli.py add 2 3`."""
    scripts = check_scripts(run)
    named = {path for path in scripts if _CHECKING_NAME.search(path)}
    produced = run.sets.globs(template for step in run.contract.steps for template in step.produces)
    rest = [path for path in touched_paths(run) if path not in scripts and not supports_tests(path)]
    if all(_PROSE.search(path) or sets_up(path) for path in rest):
        return named
    return named | {path for path in scripts if not run.before.exists(path) and not produced.matches(path)}


def files_without_mutants(run: Run) -> list[str]:
    """The code that the run changed in languages that no parser reads."""
    paths = {path for change in run.work() for path in change.paths if path.endswith(_OTHER_LANGUAGES)}
    return sorted(path for path in paths if run.after.exists(path) and not is_test_path(path))


def sets_up(path: str) -> bool:
    """Whether it holds dependencies or a tool's settings."""
    return is_configuration(path) or is_manifest(path)


def _undo(run: Run, path: str, command: str, undoing: Undoing) -> None:
    if (language := language_for(path)) and run.after.exists(path):
        examples, split = language.testing.examples, language.testing.split
        is_added, now = not run.before.exists(path), run.after.read(path)
        then = b"" if is_added else run.before.read(path)
        is_lost = examples is not None and not set(examples(now, command)) <= set(examples(then, command))
        if split and (new := split(path, now)).tests + new.nested:
            old = split(path, then)
            if old.code.split() == new.code.split():
                return
            undoing.variant[run.root.to_top(path)] = f"{old.code}\n{new.tests}\n".encode()
            # A new file's tests are not compiled once the `mod` line that names it is gone.
            is_lost = is_lost or is_added or old.nested != new.nested
        if is_lost:
            undoing.lost_tests.append(path)
    undoing.undone.append(path)
