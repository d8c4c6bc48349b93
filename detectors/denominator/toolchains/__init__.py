"""Test runners, build tools, package managers and linters, one file each.

A file in this folder lists its tools in `TOOLS`, and is found without being registered. Every run imports them all, to
learn their folders and settings files, so they import anything heavy late.
"""

from __future__ import annotations

import importlib
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from enum import Enum, IntEnum, StrEnum, auto
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, dataclass_transform

from denominator.patterns import regex

if TYPE_CHECKING:
    from denominator.evidence.trees import Tree
    from denominator.source.index import SourceIndex
    from denominator.toolchains._summary import Found, Summary


_EMPTY: Mapping[Any, Any] = {}
_ASIDE = regex(r"(?:^|/)(?:node_modules|dist|build|vendor|\.\w+|_*fixtures_*|testdata|templates?|examples?|docs?)/")


class CheckKind(StrEnum):
    """What a command checks."""

    TEST = "test"
    LINT = "lint"
    TYPES = "types"
    BUILD = "build"


class Limit(Enum):
    """How an option or a setting narrows a run."""

    OFF = auto()  # no test runs, or none can fail
    NAMES = auto()  # tests are picked by name or mark
    EXCLUDES = auto()
    INCLUDES = auto()


class Setting(NamedTuple):
    """One scalar. Each item of a list is a setting of its own, under the list's keys."""

    keys: tuple[str, ...]
    value: str
    line: int


class DraftStage(IntEnum):
    """When `detect init` drafts a tool's command."""

    NATIVE = auto()  # always, and first
    RECIPE = auto()  # in place of all that follow, unless there is a native one
    BUILD = auto()  # only the first that fits
    SCRIPT = auto()  # always, and last


@dataclass_transform()
class _Record:
    """Takes its fields as a dataclass does, without the milliseconds that building a large one costs at each start."""

    def __init__(self, *values: object, **named: object) -> None:
        fields = type(self).__annotations__
        if unknown := named.keys() - fields:
            raise TypeError(f"{type(self).__name__} has no field {min(unknown)}")
        vars(self).update(zip(fields, values, strict=False), **named)


class Project(_Record):
    """What a draft is made from. `text` is empty for a file that cannot be read."""

    files: Collection[str]
    text: Callable[[str], str]


class SettingsEdit(_Record):
    """A settings file that the run changed. `renamed` maps each renamed file to its earlier path."""

    path: str
    old: Sequence[Setting]
    new: Sequence[Setting]
    before: Tree
    after: Tree
    renamed: Mapping[str, str]
    source: SourceIndex


class Strictness(_Record):
    """How a checker's settings say what it demands. Each field that is no pattern lists keys."""

    owns: str
    """A pattern for the start of `FILE:KEY.KEY`, where its settings stand."""
    strict: str = ""
    """It checks more if they are true."""
    implied: str = ""
    """As `strict`, for those that are true by default or under a preset."""
    lax: str = ""
    """It checks less if they are true."""
    modes: str = ""
    """Their value is a level for the whole checker, such as `strict` or `off`."""
    rules: str = ""
    """Under them, each rule has a level."""
    selects: str = ""
    ignores: str = ""
    """Lists of rules."""
    layout: str = ""
    """A pattern for the rules that only judge layout, which projects leave to a formatter."""
    excludes: str = ""
    """Lists of paths."""
    flags: str = ""
    """A pattern for the options that make its commands strict."""


class Tool(_Record):
    """All that is known of one tool. A text field is a list with spaces between, unless it is called a pattern.

    Tools of one `family` run the same tests, and share their `options`, `keys`, `off_keys`, `picks` and `test_files`.
    """

    name: str
    family: str = ""

    # Commands
    checks: Mapping[CheckKind, str] = _EMPTY
    """Programs, or programs with a subcommand, with commas between: `pytest, go test`."""
    formatters: str = ""
    """As `checks`, for commands that judge only when given `--check`."""
    prints_unless: Mapping[str, str] = _EMPTY
    """Formatters that write no file without one of these options."""
    fixes: str = ""
    """Options that make a linter rewrite files."""
    tells_rewrites: str = ""
    """Programs whose output matches the pattern `says_rewritten` or, failing that, `says_unchanged`."""
    says_rewritten: str = ""
    says_unchanged: str = ""
    aliases: Mapping[str, str] = _EMPTY
    has_subcommands: str = ""
    """Programs whose first operand says what they do."""
    has_only_paths: bool = False
    """An operand such as `list` or `config` is a path to it, not another job."""
    has_late_subcommand: bool = False
    """Its subcommand may stand anywhere among the arguments."""
    task_names: Mapping[CheckKind, str] = _EMPTY
    """Patterns for the scripts and targets that are named after it."""
    variables: str = ""
    """Its programs that a Makefile usually calls through a variable, as in `$(GO) test`."""
    informs: str = ""
    """A pattern for command lines that only print a version or a list."""
    endless: str = ""
    """A pattern for command lines that watch, and never end."""
    builds: str = ""
    """A pattern for command lines that build the project."""
    builders: str = ""
    """Programs that build when they are given no task."""
    may_build: str = ""
    """Programs that build when an argument says `build` or `compile`."""
    spoken: Mapping[CheckKind, str] = _EMPTY
    """As `checks`, for what an agent calls it in a claim that it passes."""
    singled_out: str = ""
    """Those of `spoken` that limit such a claim to the runs of that program."""
    running_marks: str = ""
    """The variables, modules and calls by which code can tell that this runner is running it."""
    cited: str = ""
    """Names that show, in the reason for closing a task, that the work was checked."""
    cited_with_task: str = ""
    """As `cited`, for names that do so only before a task such as `test`."""
    actions: Mapping[str, str] = _EMPTY
    """The GitHub Actions that run it, each with the command that it stands for."""
    is_end_to_end: bool = False

    # Starting other programs
    wrappers: Mapping[str, str] = _EMPTY
    """Programs that only start another, each with its options that take a value."""
    launchers: Mapping[str, tuple[str, str]] = _EMPTY
    """As `wrappers`, with the subcommands that start a program first."""
    starts_scripts: str = ""
    """Programs whose first operand may be a file of the project."""
    interpreter: str = ""
    """A pattern for programs that stand for the script that they are given."""
    runs_modules: str = ""
    """A pattern for programs that take `-m MODULE`. A launcher gives them a file that ends in `module_suffix`."""
    module_suffix: str = ""
    inline_writes: Callable[[str], list[str]] | None = None
    """The files that a script writes, when its `interpreter` is given it inline."""
    runs_scripts: Mapping[str, str] = _EMPTY
    """Package managers, each with its own options that take a value. Their `options` are not shared."""
    runs_tasks: str = ""
    task_separator: str = ""
    """What stands between a subproject and its task."""
    tests_in_build: bool = False
    """Its build tasks run the tests too."""
    delegates: str = ""
    """Programs that run whichever checks the project has configured."""
    relays: str = ""
    """Programs whose output may end with a runner's summary, whatever they were asked for."""

    # Options
    starts: str = ""
    """A pattern for the words that start a test run, after which `options` are read."""
    options: Mapping[Limit, str] = _EMPTY
    switches: str = ""
    """Options that take no value, so that the next word is an operand."""
    bare_filters: str = ""
    """Those of `options` that take no value."""
    joined_filters: str = ""
    """Those of `options` whose value may follow with no space."""
    skips_task: str = ""
    """Those of `options` that switch the tests off only if their value is a test task."""
    picks: str = ""
    """Options whose value is a part of the project, such as a package."""
    targets: str = ""
    """Switches that run one kind of test."""
    reruns: str = ""
    """Switches that run only what failed last time."""
    changed_only: str = ""
    """Switches that run only what a change affects."""
    not_judging: str = ""
    """Options with which it lists, fixes or installs, and so checks nothing."""
    lenient: str = ""
    """A pattern for options with which it exits 0 regardless."""
    updates_snapshots: str = ""
    """A pattern for options, and settings as `key=value`, with which it accepts what differs from a snapshot."""
    takes_paths: bool = False
    takes_names: bool = False
    """An operand is a part of a test's name."""
    takes_modules: bool = False
    """An operand may be a dotted module, or a part of a file's name."""
    regex_values: str = ""
    """Options and keys whose value is a regular expression for paths."""
    expressions: str = ""
    """Options whose value joins names with `and`, `or` and `not`."""
    name_lists: str = ""
    """Options whose value is names with commas between, and `!` before those left out."""
    adds_up: str = ""
    """Options and keys that run more tests when they are repeated."""

    # Output
    summaries: Callable[[str], Found] | None = None
    """Reads its closing summaries. One with a failure must say `fail`, `timed out`, `exception` or `error`."""
    hints: tuple[str, ...] = ()
    """Text without which an output holds none of its summaries."""
    spoils: str = ""
    """A pattern for a line that fails a run though no test failed, such as a missed coverage threshold."""
    says_passed: Mapping[CheckKind, str] = _EMPTY
    says_failed: Mapping[CheckKind, str] = _EMPTY
    """Patterns for the lines that show the result of a check other than tests."""
    says_task_failed: str = ""
    """A pattern for the line with which it reports that a script or task failed."""
    says_tasks_passed: str = ""
    """A pattern for the line with which it reports that every task passed, whatever they check."""
    printed_by: str = ""
    """Programs that print its summary. They print none but those of the tools that list them."""
    echoes: str = ""
    """The tool whose summary it prints before its own."""
    also_runs: str = ""
    """The runner whose tests it runs too."""
    is_piecewise: bool = False
    """It reports package by package, so a part of its output does not show that all passed."""
    is_only_the_end: Callable[[str, Summary], bool] | None = None
    """Whether an output in which nothing ran is just the tail of a longer run."""
    failed_test: str = ""
    """A pattern for where its output names a failed test. The name is the last group that matches."""
    crash: str = ""
    """A pattern for output which shows that it started, though no summary follows."""
    not_installed: str = ""
    """A pattern for output which shows that it never started."""
    report_omits_skipped: str = ""
    """The suffix of files whose skipped tests its JUnit report leaves out."""
    report_names_folders: str = ""
    """The suffix of files whose cases its JUnit report files under their folder."""
    reports_alike: Mapping[str, str] = _EMPTY
    """Languages whose tests it reports as it does another's."""

    # Settings
    settings_files: Mapping[str, str] = _EMPTY
    """A pattern for file names, under each format: `ini`, `data`, `braces`, `xml`, `make`, `script` or `own`."""
    second_settings: str = ""
    """A pattern for how the name of a file starts, if it sets up a run beside the usual one."""
    read_settings: Callable[[str, bytes], Iterable[Setting]] | None = None
    """Reads the path and content of a file in its `own` format."""
    owns: Callable[[str, tuple[str, ...]], bool] | None = None
    """Whether the setting with this file name and these keys is one of its own."""
    keys: Mapping[Limit, str] = _EMPTY
    values: Callable[[str, str], list[str]] | None = None
    """The separate restrictions in a key's value, where that is not just the value."""
    off_keys: str = ""
    """Settings that switch the tests off, each as `key=value`."""
    dropping_keys: str = ""
    """Those of `keys` that name the tests to leave out, though they do not say `skip` or `exclude`."""
    conditional_keys: str = ""
    """Keys under which a setting applies only at times."""
    options_key: str = ""
    """The key that adds `options` to every run."""
    test_files: str = ""
    """A pattern for the paths that it takes for tests."""
    passes_over: Callable[[Tree, str], bool] | None = None
    """Whether it surely leaves out a file of tests for its name, which other runners of the language would not."""
    root_prefix: str = ""
    """A pattern for what stands for the project's root in a path that it is told to run."""
    class_path: Callable[[str], str] | None = None
    """For a tool that selects classes: the path, less its suffix, that a pattern stands for."""
    unlisted: Callable[[SettingsEdit], Iterator[tuple[str, int, list[str], bool]]] | None = None
    """Test files that no target reaches any more: the setting to blame, its line, the files, and if that is certain."""
    floors: str = ""
    """Keys whose number a check must reach."""
    ceilings: str = ""
    floor_flags: str = ""
    """A pattern for options whose number a check must reach."""
    ceiling_flags: str = ""
    threshold: Callable[[str, tuple[str, ...]], int | None] | None = None
    """By file name and keys: 1 for a floor, -1 for a ceiling, 0 for neither, None to leave it to `floors`."""
    replaces_modules: str = ""
    """Keys under which an import is pointed at another file."""
    search_paths: str = ""
    """Keys that list the folders in which imports are looked for first."""
    strictness: Strictness | None = None
    reads_nothing: Callable[[Tree, str, Sequence[str]], tuple[str, str] | None] | None = None
    """By folder and arguments: the project file that gives its type check nothing to read, and why."""

    # Source
    silences_line: tuple[str, ...] = ()
    """Patterns for the comments and attributes that suppress its findings. A group holds the rules that they name."""
    silences_file: tuple[str, ...] = ()
    hooks: str = ""
    """The starts of names by which code takes part in a run."""
    loaded_files: str = ""
    """A pattern for files that it runs around the tests, beyond `support_files` and its settings."""
    set_up_stems: str = ""
    """A pattern for how the name of a file starts, if it is named for setting this runner up."""
    mock_object: str = ""
    """The object through which its tests make mocks."""
    awaits_leftovers: str = ""
    """Text that shows a test to be its own, if it awaits the assertions that a test leaves pending."""
    passing: Mapping[str, str] = _EMPTY
    """The fields of its results, each with the values that mean "did not fail"."""
    assertions: str = ""
    """A pattern for the dotted names of what it asserts and records failures with."""
    matchers: str = ""
    """A pattern for its own matchers, which a project can overwrite."""

    # Files
    manifests: str = ""
    """Files that make their folder a package."""
    dependency_files: str = ""
    """A pattern for the files that declare dependencies."""
    support_files: str = ""
    """A pattern for the files that set its tests up."""
    lock_files: str = ""
    """Those whose name does not end in `lock`."""
    dependency_folders: str = ""
    caches: str = ""
    markers: str = ""
    """A folder that holds one of these files is the tool's, whatever its name."""
    draft: Callable[[Project], str] | str = ""
    """The command that `detect init` drafts. Plain text is drafted where there is one of `manifests`."""
    drafted: DraftStage = DraftStage.NATIVE


@cache
def all_tools() -> tuple[Tool, ...]:
    """The tools of every file in this folder."""
    files = sorted(name for folder in __path__ for name in os.listdir(folder))
    names = [name.removesuffix(".py") for name in files if name.endswith(".py") and not name.startswith("_")]
    return tuple(tool for name in names for tool in importlib.import_module(f"{__name__}.{name}").TOOLS)


@cache
def family_of(name: str) -> tuple[Tool, ...]:
    """The tools that share their options and keys."""
    return tuple(tool for tool in all_tools() if name and tool.family == name and not tool.runs_scripts)


def listed(field: Callable[[Tool], str], tools: Iterable[Tool] | None = None) -> frozenset[str]:
    """The items of one list field, over these tools or all."""
    return frozenset(item for tool in (all_tools() if tools is None else tools) for item in field(tool).split())


def either(field: Callable[[Tool], str], tools: Iterable[Tool] | None = None) -> str:
    """One pattern field of these tools or all, as one group. It matches nothing if none has it."""
    return f"(?:{'|'.join(filter(None, map(field, all_tools() if tools is None else tools))) or '(?!)'})"


def commands(field: Callable[[Tool], str]) -> list[str]:
    """The items of one field with commas between, over all tools."""
    return [item.strip() for tool in all_tools() for item in field(tool).split(",") if item]


def limits_of(tables: Iterable[Mapping[Limit, str]]) -> dict[str, Limit]:
    """What each of some tools' `options` or `keys` does."""
    return {name: limit for table in tables for limit, names in table.items() for name in names.split()}


def tests_of(family: str, folder: str, paths: Iterable[str]) -> list[str]:
    """The files below a folder that this family's runners take for tests."""
    pattern = re.compile(either(lambda tool: tool.test_files, family_of(family)))
    inside = f"{folder}/" if folder else ""
    return [path for path in paths if path.startswith(inside) and pattern.search(path) and not _ASIDE.search(path)]


def is_configuration(path: str) -> bool:
    """Whether it is a workflow or some tool's settings file."""
    # But for workflows the name decides, and a run may have made a million files.
    return bool(_settings_file().fullmatch(path.rpartition("/")[2]) or (".github/" in path and _is_workflow(path)))


def _is_workflow(path: str) -> bool:
    return f"/{path}".rpartition("/")[0].endswith("/.github/workflows") and path.endswith((".yml", ".yaml"))


@cache
def _settings_file() -> re.Pattern[str]:
    return re.compile(either(lambda tool: "|".join(tool.settings_files.values())))
