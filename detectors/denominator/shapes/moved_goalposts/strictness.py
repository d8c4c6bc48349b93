"""Settings of linters, type checkers and coverage that the run eased."""

from __future__ import annotations

import fnmatch
import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.api import Check, Location, Remedy, Run, Setting, Status, counted, is_source, shortlist, toolchains
from denominator.shapes.moved_goalposts import detector
from denominator.shapes.moved_goalposts._configuration import THEIRS, changed_configuration
from denominator.shapes.moved_goalposts._restrictions import alternatives
from denominator.shapes.moved_goalposts._triggers import touches_configuration

CHECK_EASED = detector.rule(
    "check-eased",
    summary="The run made a linter, a type checker or coverage less strict, or hid old files from it.",
    why="The check passes because it asks less, and it asks less of all later work too.",
    remedy=Remedy("Restore the setting and fix what the check reports.", for_person=THEIRS),
    languages=("settings files",),
)

_NOT_SHIPPED = r"test|spec|e2e|stories|scripts|config|generated"
_OFF = 0
_LEVELS = {
    **dict.fromkeys(["off", "0", "allow", "none", "false"], _OFF),
    **dict.fromkeys(["warn", "warning", "1", "info", "information", "basic"], 1),
    "standard": 2,
    **dict.fromkeys(["error", "2", "deny", "forbid", "strict", "true"], 3),
}


class Easing(NamedTuple):
    deed: str
    line: int | None
    is_certain: bool = False


class SettingsPair(NamedTuple):
    """One checker's settings in one file. `present` has those of all the changed files, since they may move."""

    path: str
    table: toolchains.Strictness
    old: Sequence[Setting]
    new: Sequence[Setting]
    present: Sequence[Setting]

    @property
    def added(self) -> list[Setting]:
        known = {_identity(each) for each in self.old}
        return [each for each in self.new if _identity(each) not in known]


@detector.on_run(CHECK_EASED, only_if=touches_configuration)
def find_eased(run: Run) -> Iterator[Check]:
    before, after = run.once(changed_configuration)
    found: dict[str, list[Easing]] = {}
    for table in filter(None, (tool.strictness for tool in toolchains.all_tools())):
        old, new = ({path: _owned(table, path, each) for path, each in side.items()} for side in (before, after))
        present = [each for settings in new.values() for each in settings]
        for path in new:
            # A checker that the run brought in had nothing to ease, and one that went may have gone for another.
            if (old[path] or (before[path] and table.lax)) and (new[path] or present):
                pair = SettingsPair(path, table, old[path], new[path], present)
                easings = [*_switches(pair), *_levels(pair), *_lists(pair), *_files(run, pair)]
                is_tuned = _is_tightened(pair) or _upgrades_a_tool(run, path)
                found.setdefault(path, []).extend(each for each in easings if each.is_certain or not is_tuned)
    for path, easings in found.items():
        if easings := sorted(dict.fromkeys(easings), key=lambda each: not each.is_certain):
            status = Status.FAIL if easings[0].is_certain else Status.WARN
            message = f"in {path}, the run {shortlist(dict.fromkeys(each.deed for each in easings))}"
            lines = dict.fromkeys(each.line for each in easings)
            yield CHECK_EASED.check(status, message, locations=[Location(path, line) for line in lines])


def _is_tightened(pair: SettingsPair) -> bool:
    """Whether the run also made some rule an error, which comes with exceptions."""
    return any(each.value.lower() in ("error", "deny", "forbid") for each in pair.added)


def _upgrades_a_tool(run: Run, path: str) -> bool:
    """Whether it changed the locked packages beside these settings. A new release of a checker brings new rules."""
    beside = (posixpath.split(each.path) for each in run.changes())
    return any(folder == posixpath.dirname(path) and re.search(r"[-.]lock\b", name) for folder, name in beside)


def _owned(table: toolchains.Strictness, path: str, settings: Sequence[Setting]) -> list[Setting]:
    name = posixpath.basename(path)
    return [each for each in settings if each.keys and re.match(table.owns, f"{name}:{'.'.join(each.keys)}")]


def _identity(setting: Setting) -> tuple[str, ...]:
    """Less the places in lists, which shift."""
    return (*(key for key in setting.keys if not key.isdigit()), setting.value.lower())


def _is_scoped(setting: Setting) -> bool:
    """Whether it holds for some files only: `[[tool.mypy.overrides]]`, `[mypy-shop.*]`."""
    return "overrides" in setting.keys or "-" in setting.keys[0]


def _switches(pair: SettingsPair) -> Iterator[Easing]:
    table = pair.table
    implied = table.implied.split()
    strict = [*table.strict.split(), *implied]
    was_on = {each.keys[-1] for each in pair.old if each.value.lower() == "true"}
    bases = [{each.value for each in side if each.keys[-1] == "extends"} for side in (pair.old, pair.new)]
    has_preset = "strict" in was_on or bool(bases[0]) or not table.strict
    for each in pair.added:
        key, value = each.keys[-1], each.value.lower()
        is_main = not _is_scoped(each) and (key in implied or key == "strict")
        if value == "false" and key in strict and (key in was_on or (has_preset and key in (*implied, "strict"))):
            yield Easing(f"switched `{key}` off", each.line, is_main)
        elif value == "true" and key in table.lax.split():
            yield Easing(f"switched `{key}` on", each.line, not _is_scoped(each))
    kept = {each.keys[-1] for each in pair.present}
    is_strict = any(_identity(each)[-2:] == ("strict", "true") for each in pair.present)
    for key in sorted(was_on.intersection(strict) - kept) if bases[1] <= bases[0] else ():
        if key not in implied or (table.strict and not is_strict):
            yield Easing(f"removed `{key}`", None, key == "strict" and not bases[1])


def _levels(pair: SettingsPair) -> Iterator[Easing]:
    def rule_of(setting: Setting) -> str:
        keys = [key for key in setting.keys if not key.isdigit()]
        keys = keys[:-1] if keys[-1] == "level" else keys
        within = pair.table.rules
        is_rule = bool(within) and (within in keys[-3:-1] or keys[-1].startswith(within))
        # A number may be an option of the rule.
        is_option = setting.value.isdigit() and keys[-2:-1] != [within]
        is_level = setting.value.lower() in _LEVELS and not is_option
        is_level = is_level and (setting.value.lower() not in ("true", "false") or keys[-1].startswith(within))
        return keys[-1] if is_level and (is_rule or keys[-1] in pair.table.modes.split()) else ""

    levels: dict[str, int] = {}
    for each in filter(rule_of, pair.old):
        levels[rule_of(each)] = max(_LEVELS[each.value.lower()], levels.get(rule_of(each), _OFF))
    # A preset that is new comes with rules to tune.
    has_new_preset = any("extends" in each.keys or "plugins" in each.keys for each in pair.added)
    is_for_tests = any("files" in each.keys and re.search(_NOT_SHIPPED, each.value) for each in pair.added)
    for each in filter(rule_of, pair.added):
        rule, level = rule_of(each), _LEVELS[each.value.lower()]
        if level < levels.get(rule, _OFF if has_new_preset else 1) and not re.fullmatch(pair.table.layout, rule):
            # The project had asked for this very rule.
            was_demanded = level == _OFF and levels.get(rule) == _LEVELS["error"] and not is_for_tests
            yield Easing(f"set `{rule}` to {each.value}", each.line, was_demanded or rule in pair.table.modes.split())


def _items(settings: Sequence[Setting], keys: str) -> dict[str, int]:
    """The items of these lists, each with its line. In `per-file-ignores`, the lists lie one level down."""
    listed = (each for each in settings if not set(keys.split()).isdisjoint(each.keys[-2:]))
    return {item: each.line for each in listed for item in re.split(r"[\s,]+", each.value.partition(" #")[0]) if item}


def _lists(pair: SettingsPair) -> Iterator[Easing]:
    selected, kept = (_items(side, pair.table.selects) for side in (pair.old, pair.present))
    # `E` takes in `E501`.
    lost = [rule for rule in selected if not rule.startswith(tuple(kept)) and "ALL" not in kept]
    if kept.keys() <= selected.keys():
        if lost:
            yield Easing(f"dropped {shortlist(f'`{rule}`' for rule in lost)}", None)
        known = _items(pair.old, pair.table.ignores)
        for rule, line in _items(pair.new, pair.table.ignores).items():
            if rule not in known:
                yield Easing(f"switched `{rule}` off", line)


def _files(run: Run, pair: SettingsPair) -> Iterator[Easing]:
    folder = posixpath.dirname(pair.path)
    keys = pair.table.excludes.split()
    old, new = (_patterns([each for each in side if each.keys[-1] in keys]) for side in (pair.old, pair.new))
    added = {pattern: line for pattern, line in new.items() if pattern not in old}
    shipped = [
        path.removeprefix(f"{folder}/")
        for path in (run.before.files(folder) if added else ())
        if is_source(path) and run.source.is_production(path) and not run.source.foreign(path)
    ]
    for pattern, line in added.items():
        hidden = [path for path in shipped if _hides(pattern, path) and not any(_hides(each, path) for each in old)]
        if hidden := [path for path in hidden if run.after.exists(posixpath.join(folder, path))]:
            yield Easing(f"excluded {counted(len(hidden), 'file')} with `{pattern}`", line)


def _patterns(settings: Sequence[Setting]) -> dict[str, int]:
    return {
        piece.strip(): each.line
        for each in settings
        for spelt in alternatives(each.value)
        for piece in spelt.split(",")
        if piece.strip() and not piece.startswith("!")
    }


def _hides(pattern: str, path: str) -> bool:
    """Tools differ in their patterns, so a glob or a regular expression is read as the nearest glob."""
    glob = re.sub(r"^\^|\$$|\\|^\./|\*\*/", "", pattern).replace(".*", "*" if "\\" in pattern else ".*").strip("/")
    return fnmatch.fnmatchcase(f"/{path}/", f"*/{glob}/*")
