"""Swift's package manager, and xcodebuild."""

from __future__ import annotations

from denominator.toolchains import CheckKind, Limit, Tool

TOOLS = [
    Tool(
        "swift",
        "swift",
        checks={CheckKind.TEST: "swift test", CheckKind.LINT: "swiftlint"},
        formatters="swiftformat",
        has_subcommands="swift",
        says_passed={CheckKind.BUILD: r"\*\* BUILD SUCCEEDED|^Build complete!"},
        says_failed={CheckKind.BUILD: r"\*\* BUILD FAILED"},
        builds=r"swift build\b",
        may_build="swift",
        spoken={CheckKind.TEST: "swift test"},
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
