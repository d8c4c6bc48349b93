"""The .NET command line and MSBuild, with VSTest, Microsoft.Testing.Platform and Coverlet."""

from __future__ import annotations

from denominator.toolchains import CheckKind, DraftStage, Limit, Project, Strictness, Tool
from denominator.toolchains._summary import Found, Summary, added_up, lines, quoted

_PROJECT_FILES = r".*\.[cf]sproj|Directory\.(?:Build|Packages)\.(?:props|targets)"
_FIGURE = r"(\d{1,9})"


def _summaries(text: str) -> Found:
    """There is a line for each test project, or one for them all."""
    each_project = lines(rf"\w+! +- Failed: +{_FIGURE}, Passed: +{_FIGURE}, Skipped: +{_FIGURE}, Total: +\d+", text)
    whole = lines(
        rf"Test (?:run )?summary:(?:.*\n){{0,40}}? *total: \d+,?\s+failed: {_FIGURE},?\s+succeeded: {_FIGURE},?\s+"
        rf"skipped: {_FIGURE}",
        text,
    )
    counted = whole or each_project
    parts = [Summary("dotnet", quoted(each), int(each[2]), int(each[1]), 0, int(each[3])) for each in counted]
    # At a higher verbosity, each figure that is not zero has a line.
    listed = [] if counted else lines(r"Total tests: \d+((?:\s+(?:Passed|Failed|Skipped): \d{1,9})*)", text)
    for each in listed:
        said = each[1].split()
        n = {word: int(number) for word, number in zip(said[::2], said[1::2], strict=True)}
        parts.append(Summary("dotnet", quoted(each), n.get("Passed:", 0), n.get("Failed:", 0), 0, n.get("Skipped:", 0)))
    broken = lines(r"(?:The active test run was aborted|Test Run Aborted)\b.*", text)
    parts += [Summary("dotnet", f"error: {quoted(each)}", errors=1, has_counts=False) for each in broken[:1]]
    idle = lines(r"No test (?:matches the given testcase filter|is available in)\b.*", text)
    if first := counted or listed or broken or idle:
        yield first[0].start(), added_up(parts or [Summary("dotnet", quoted(idle[0]))])


def _owns(file: str, keys: tuple[str, ...]) -> bool:
    return file.endswith((".csproj", ".fsproj", ".runsettings")) or file.startswith("Directory.Build.")


def _draft(project: Project) -> str:
    has_project = any("/" not in path and path.endswith((".sln", ".slnx", ".csproj")) for path in project.files)
    return "dotnet test" if has_project else ""


TOOLS = [
    Tool(
        "dotnet",
        "dotnet",
        checks={CheckKind.TEST: "dotnet test, dotnet vstest"},
        formatters="dotnet format",
        has_subcommands="dotnet",
        variables="dotnet",
        informs=r"dotnet --(?:info|list-\w+)\b",
        endless=r"dotnet watch\b",
        says_passed={CheckKind.BUILD: r"^Build succeeded"},
        says_failed={CheckKind.BUILD: r"^Build FAILED"},
        builds=r"dotnet (?:build|publish|pack|msbuild)\b",
        builders="msbuild",
        may_build="dotnet",
        spoken={CheckKind.TEST: "dotnet test"},
        cited_with_task="dotnet",
        starts_scripts="pwsh",
        starts="dotnet (?:vs)?test",
        options={
            Limit.NAMES: "--filter --filter-class --filter-method --filter-namespace --filter-trait --filter-query "
            "--filter-not-class --filter-not-method --filter-not-namespace --filter-not-trait --treenode-filter"
        },
        switches="--no-build --no-restore --nologo --no-logo --blame --blame-crash --blame-hang --coverage",
        picks="--project",
        not_judging="--list-tests",
        lenient="--ignore-exit-code",
        summaries=_summaries,
        # Failed Shop.FeeTests.Heavy [12 ms]
        failed_test=r"^  Failed (\S.*) \[[^\]]+s\]$",
        hints=(" - Failed:", "summary:", "Total tests:", "No test ", "run was aborted", "Run Aborted"),
        printed_by="dotnet",
        is_piecewise=True,
        settings_files={"xml": rf"{_PROJECT_FILES}|.*\.runsettings"},
        owns=_owns,
        keys={Limit.NAMES: "TestCaseFilter VSTestTestCaseFilter"},
        test_files=r"Tests?\.cs$",
        strictness=Strictness(rf"(?:{_PROJECT_FILES}):", strict="TreatWarningsAsErrors", ignores="NoWarn"),
        floors="Threshold",
        floor_flags="[-/]p:Threshold",
        dependency_files=rf"{_PROJECT_FILES}|packages\.config",
        support_files=r".*\.runsettings|xunit\.runner\.json",
        lock_files="packages.lock.json",
        caches=".vs TestResults",
        # Other projects keep their own work in `obj/` and `bin/`, so these two are known by what a build puts there.
        markers="project.assets.json",
        draft=_draft,
        drafted=DraftStage.BUILD,
    )
]
