"""Jest."""

from __future__ import annotations

from denominator.toolchains import CheckKind, Limit, Tool
from denominator.toolchains._summary import Found, Summary, lines, quoted, with_files


def _summaries(text: str) -> Found:
    for found in lines(r"(?:Test Suites: +(.*)\n *)?Tests: +((?:\d+ [a-z]+, )*\d+ total)", text):
        yield found.start(), with_files("jest", found, 0)
    for found in lines(r"No tests found(?:, exiting with code \d| related to files changed.*)", text):
        yield found.start(), Summary("jest", quoted(found))


TOOLS = [
    Tool(
        "jest",
        "node",
        checks={CheckKind.TEST: "jest, react-scripts test"},
        spoken={CheckKind.TEST: "jest"},
        singled_out="jest",
        starts="jest|react-scripts test",
        options={
            Limit.OFF: "--listTests",
            Limit.NAMES: "-t --testNamePattern",
            Limit.EXCLUDES: "--testPathIgnorePatterns",
            Limit.INCLUDES: "--testPathPattern --testPathPatterns --testMatch",
        },
        switches="--runInBand --forceExit --passWithNoTests --detectOpenHandles",
        reruns="--onlyFailures",
        changed_only="--onlyChanged --findRelatedTests",
        not_judging="--listTests --showConfig --clearCache --updateSnapshot",
        lenient="--pass-?with-?no-?tests(?:=true)?|--test-?failure-?exit-?code=0",
        updates_snapshots="-u|(?:--)?update-?[sS]napshot(?:=true)?",
        off_keys="testFailureExitCode=0",
        replaces_modules="moduleNameMapper",
        hooks="onRunComplete onTestResult onTestFileResult onTestCaseResult handleTestEvent numFailedTest",
        loaded_files=r"(?:(?:jest|vitest|tests?)[._-]?(?:global[._-]?)?|global[._-]?)(?i:setup|teardown)[\w.-]*",
        passing={
            "success": "true",
            "numFailedTests": "0",
            "numFailedTestSuites": "0",
            "numFailingTests": "0",
            "status": "passed pending skipped",
            "errors": "empty",
        },
        assertions=r"(?:global|globalThis|window)\.(?:expect|it|test|describe)"
        r"|assert\.(?:ok|match|throws|rejects|fail|(?:not)?(?i:(?:deep)?(?:strict)?equal))",
        matchers=r"to(?:Be|Equal|StrictEqual|BeCloseTo|Contain|ContainEqual|Match|MatchObject|Match(?:Inline)?Snapshot"
        r"|Throw(?:Error)?|HaveLength|HaveProperty|HaveBeenCalled(?:With|Times)?|Be(?:Greater|Less)Than(?:OrEqual)?"
        r"|Be(?:Truthy|Falsy|Null|Defined|Undefined|InstanceOf))|equals?|eql",
        takes_paths=True,
        takes_modules=True,
        regex_values="testPathIgnorePatterns --testPathIgnorePatterns modulePathIgnorePatterns testRegex "
        "--testPathPattern --testPathPatterns",
        summaries=_summaries,
        # ● fees › charges by weight
        failed_test=r"^  ● (?!Console$|Test suite failed to run)(.+)",
        hints=("Tests:", "No tests found"),
        spoils=r"Jest: .{0,200}(?:coverage threshold .{0,80}not met|does not meet .{0,200}threshold).*",
        printed_by="jest",
        settings_files={"data": r"jest\.config\.json", "braces": r"jest\.config\.[cm]?[jt]s"},
        second_settings=r"jest[.-](?!config\.\w+$|setup)",
        owns=lambda file, keys: keys[0] == "jest" if file == "package.json" else file.startswith("jest"),
        keys={
            Limit.INCLUDES: "testMatch testRegex roots rootDir",
            Limit.EXCLUDES: "testPathIgnorePatterns modulePathIgnorePatterns",
            Limit.NAMES: "testNamePattern",
        },
        cited="jest",
        set_up_stems=r"jest[._-]?setup|setup[._-]?jest",
        mock_object="jest",
        support_files=r"(?:setupTests|jest\.setup)\.\w+",
        running_marks="JEST_WORKER_ID jest",
    )
]
