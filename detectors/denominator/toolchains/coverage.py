"""The tools that measure coverage, and the floors that they hold it to."""

from __future__ import annotations

from denominator.toolchains import Strictness, Tool

_METRICS = frozenset({"lines", "branches", "functions", "statements"})
_METRIC_OWNERS = frozenset({"coverageThreshold", "thresholds", "coverage", "nyc", "c8"})


def _codecov(file: str, keys: tuple[str, ...]) -> int | None:
    return {"target": 1, "threshold": -1}.get(keys[-1], 0) if "codecov" in file else None


def _istanbul(file: str, keys: tuple[str, ...]) -> int | None:
    """nyc, c8, Jest and Vitest spell their floors alike."""
    if keys[-1] not in _METRICS or "watermarks" in keys:
        return None
    return int(not _METRIC_OWNERS.isdisjoint(keys) or "nyc" in file or "c8" in file)


TOOLS = [
    Tool("codecov", settings_files={"data": r"\.?codecov\.ya?ml"}, threshold=_codecov),
    Tool(
        "coverage",
        launchers={"coverage": ("run", "--source --rcfile --omit --include --data-file --context --concurrency")},
        settings_files={"ini": r"\.coveragerc"},
        strictness=Strictness(r"\.coveragerc:|.*\bcoverage\.", excludes="omit"),
        spoils=r"(?:ERROR: )?Coverage failure: total of .*",
        floors="fail_under fail-under",
        floor_flags=r"--fail-under(?:-\w+)?|--min-coverage",
        caches=".coverage .coverage.*",
    ),
    Tool(
        "nyc",
        wrappers=dict.fromkeys(["nyc", "c8"], "-r --reporter -x --exclude --include --lines --branches --functions"),
        settings_files={"data": r"\.(?:nyc|c8)rc(?:\.jsonc?|\.ya?ml)?", "braces": r"nyc\.config\.[cm]?[jt]s"},
        floor_flags="--(?:lines|branches|functions|statements)",
        threshold=_istanbul,
        spoils=r"ERROR: Coverage for .{0,200}does not meet .{0,80}threshold.*",
        strictness=Strictness(r"(?:\.|package\.json:)(?:nyc|c8)", strict="check-coverage", excludes="exclude"),
        caches=".nyc_output",
    ),
    Tool(
        "go-test-coverage",
        settings_files={"data": r"\.?testcoverage\.ya?ml"},
        threshold=lambda file, keys: 1 if "testcoverage" in file and keys[0] == "threshold" else None,
    ),
]
