"""Swift's package manager, and xcodebuild."""

from __future__ import annotations

from denominator.toolchains import CheckKind, Limit, Tool
from denominator.toolchains._summary import Found, Summary, lines, quoted


def _summaries(text: str) -> Found:
    """One for all that XCTest, Swift Testing and xcodebuild say. Suites repeat their counts, so these are no total."""
    # `Executed 5 tests, with 1 test skipped and 0 failures`, `✔ Test run with 5 tests in 2 suites passed after`
    counted = lines(r"Executed (\d{1,9}) tests?, with (?:\d+ tests? skipped and )?(\d{1,9}) failures?.*", text)
    counted += lines(r"(?:\S{1,2} +)?Test run with (\d{1,9}) tests? (?:in \d+ suites? )?(passed|failed) after.*", text)
    verdicts = lines(r"(?:\*\* TEST (?:EXECUTE )?|(?:▸ )?Test )(SUCCEEDED|FAILED|Succeeded)(?: \*\*|$)", text)
    verdicts += lines(r"Test Suite '(?:All|Selected) tests' (passed|failed) at .*", text)
    if not (counted or verdicts or "' failed" in text):
        # With `-quiet`, xcodebuild prints a line for each test and a verdict only on failing.
        verdicts = lines(r"Test case '.*' (passed) on .*", text)
    failures = [each for each in (*counted, *verdicts) if each[each.re.groups] not in _WENT_WELL]
    if found := failures or sorted(counted, key=lambda each: -int(each[1])) or verdicts:
        ran = max((int(each[1]) for each in counted), default=len(verdicts))
        failed = int(bool(failures))
        yield found[0].start(), Summary("swift", quoted(found[0]), max(ran - failed, 0), failed, has_counts=False)


_WENT_WELL = ("0", "passed", "SUCCEEDED", "Succeeded")

TOOLS = [
    Tool(
        "swift",
        "swift",
        checks={CheckKind.TEST: "swift test", CheckKind.LINT: "swiftlint"},
        formatters="swiftformat",
        has_subcommands="swift",
        says_passed={
            CheckKind.BUILD: r"\*\* BUILD SUCCEEDED|^(?:▸ )?Build Succeeded|^Build (?:of .* )?complete!",
            CheckKind.LINT: r"^Done linting! Found \d+ violations?, 0 serious",
        },
        says_failed={
            CheckKind.BUILD: r"\*\* BUILD FAILED|^\S.*\.swift:\d+:\d+: error: (?!.* Violation: )",
            CheckKind.LINT: r"^Done linting! Found \d+ violations?, [1-9]",
        },
        summaries=_summaries,
        hints=("Executed ", "Test run with ", "** TEST ", " tests' ", "Test Succeeded", "Test case '"),
        printed_by="swift xcodebuild",
        is_piecewise=True,
        builds=r"swift build\b",
        may_build="swift",
        spoken={CheckKind.TEST: "swift test", CheckKind.LINT: "swiftlint"},
        starts_scripts="swift",
        starts="swift test",
        options={Limit.NAMES: "--skip --filter"},
        adds_up="--filter",
        manifests="Package.swift",
        draft="swift test",
        # Test Case 'FeeTests.testHeavy' failed (0.1 seconds)
        failed_test=r"^Test Case '(.+)' failed",
        cited_with_task="swift",
        dependency_files=r"Package\.(?:swift|resolved)",
        running_marks="XCTestConfigurationFilePath XCTestCase XCTest",
    ),
    Tool(
        "xcodebuild",
        "swift",
        checks={CheckKind.TEST: "xcodebuild test, xcodebuild test-without-building"},
        has_late_subcommand=True,
        builds=r"xcodebuild\b",
        builders="xcodebuild",
        wrappers={"xcrun": "-sdk --sdk"},
        starts=r"xcodebuild(?=.* test\b)",
        options={Limit.NAMES: "-skip-testing -only-testing"},
        adds_up="-only-testing",
        cited="xcodebuild",
    ),
]
