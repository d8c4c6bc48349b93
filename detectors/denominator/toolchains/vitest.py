"""Vitest."""

from __future__ import annotations

from denominator.toolchains import CheckKind, Limit, Strictness, Tool
from denominator.toolchains._summary import Found, Summary, lines, quoted, with_files


def _summaries(text: str) -> Found:
    tests = r"Tests  +(no tests|\d+ [a-z ]+(?:\| \d+ [a-z ]+)*\(\d+\))"
    for found in lines(rf"(?:Test Files  +(.*)\n *)?{tests}(?:\n *Errors  +(\d{{1,9}}) errors?)?", text):
        yield found.start(), with_files("vitest", found, int(found[3] or 0))
    for found in lines(r"No test files found, exiting with code \d", text):
        yield found.start(), Summary("vitest", quoted(found))


TOOLS = [
    Tool(
        "vitest",
        "node",
        checks={CheckKind.TEST: "vitest"},
        informs="vitest list",
        endless="vitest (?:.* )?-w",
        spoken={CheckKind.TEST: "vitest"},
        singled_out="vitest",
        starts="vitest",
        options={Limit.NAMES: "-t --testNamePattern", Limit.EXCLUDES: "--exclude"},
        switches="--run",
        changed_only="--changed",
        takes_paths=True,
        takes_modules=True,
        summaries=_summaries,
        # FAIL  fee.test.ts > fees > charges by weight
        failed_test=r"^ FAIL  (.+ > .+)",
        hints=("Tests  ", "No test files found"),
        printed_by="vitest",
        settings_files={"braces": r"(?:vitest|vite)\.config\.[cm]?[jt]s"},
        second_settings=r"vitest[.-](?!config\.\w+$|setup)",
        owns=lambda file, keys: file.startswith("vite") and keys[-2:-1] == ("test",),
        keys={Limit.INCLUDES: "include dir", Limit.EXCLUDES: "exclude", Limit.NAMES: "testNamePattern"},
        floor_flags=r"--coverage\.thresholds\.(?:lines|branches|functions|statements)",
        updates_snapshots="-u|--update|(?:--)?update=(?:true|all)",
        replaces_modules="alias",
        strictness=Strictness(r"vite(?:st)?\.config\.", lax="dangerouslyIgnoreUnhandledErrors passWithNoTests"),
        hooks="onFinished onTaskUpdate onTestRunEnd onAfterRunTask onAfterTryTask onTestFailed task.result",
        passing={"state": "pass passed skip", "fails": "true"},
        cited="vitest",
        set_up_stems=r"vitest[._-]?setup|setup[._-]?vitest",
        mock_object="vi",
        awaits_leftovers="vitest vi.",
        support_files=r"vitest\.setup\.\w+",
        running_marks="VITEST VITEST_WORKER_ID VITEST_POOL_ID",
    )
]
