"""Node.js with its own test runner, its package managers and bundlers, and Deno and Bun."""

from __future__ import annotations

import re
from collections import Counter

from denominator.toolchains import CheckKind, DraftStage, Limit, Project, Tool
from denominator.toolchains._summary import Found, Summary, counts, lines, quoted

_VALUES = "-p --package --filter -F -C --dir --prefix -w --workspace --cwd"
_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}


def _summaries(text: str) -> Found:
    for found in lines(r"\S tests \d+(?:\n\S (?:suites|pass|fail|cancelled|skipped|todo) \d+){4,6}", text):
        n = Counter({word: int(number) for word, number in re.findall(r"([a-z]+) (\d{1,9})", found[0])})
        said = f"tests {n['tests']}, pass {n['pass']}, fail {n['fail']}"
        yield found.start(), Summary("node", said, n["pass"], n["fail"], n["cancelled"], n["skipped"] + n["todo"])


def _draft(project: Project) -> str:
    import json

    try:
        script = json.loads(project.text("package.json"))["scripts"]["test"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
    if not isinstance(script, str) or not script.strip() or "no test specified" in script:
        return ""
    manager = next((name for lock, name in _LOCKS.items() if lock in project.files), "npm")
    # `bun test` is Bun's own runner, not the script.
    return "bun run test" if manager == "bun" else f"{manager} test"


def _deno(text: str) -> Found:
    # `FAILED | 40 passed (3 steps) | 1 failed | 2 ignored (1s)`
    for found in lines(r"(?:ok|FAILED) \| \d+ passed.* \| \d+ failed.*", text):
        n = counts(found[0])
        yield found.start(), Summary("deno", quoted(found), n["passed"], n["failed"], 0, n["ignored"])


TOOLS = [
    Tool(
        "node",
        "node",
        checks={CheckKind.TEST: "node --test"},
        has_late_subcommand=True,
        starts_scripts="node tsx ts-node",
        interpreter="node",
        starts="node --test",
        options={Limit.NAMES: "--test-name-pattern --test-skip-pattern"},
        takes_paths=True,
        takes_modules=True,
        updates_snapshots="--test-update-snapshots",
        adds_up="--test-name-pattern",
        summaries=_summaries,
        # `not ok 1 - charges by weight`, `✖ charges by weight (1.2ms)`
        failed_test=r"^ *not ok \d+ - ([^#\n]+)$|^ *✖ (.+) \([\d.]+ms\)$",
        hints=(" cancelled ",),
        reports_alike={"typescript": "javascript"},
        test_files=r"(?:[._-](?:test|spec)|(?:^|/)(?:test|__tests__)/(?!setup|util|helper)[^/]*)\.[cm]?[jt]sx?$",
    ),
    Tool(
        "npm",
        "node",
        has_subcommands="npm pnpm yarn bun",
        variables="npm",
        builds=r"(?:npm|pnpm|yarn|bun)(?: -r| (?:--filter|-F|-C|--prefix|--cwd|-w|workspace)[ =]\S+)*(?: run)? "
        r"(?:build|compile)\b|(?:pnpm|yarn|bun)(?: [\w-]+){0,2} (?:next|vite|turbo(?: run)?) build\b",
        says_task_failed=r'ELIFECYCLE|ERR_PNPM_|^npm (?:ERR!|error) |^error(?:: script ".*" exited| Command failed)',
        not_installed=r'Missing script: |Script not found "|Command "[\w:-]+" not found|could not determine executable'
        "|npx canceled due to missing packages",
        may_build="npm pnpm yarn bun",
        spoken={CheckKind.TEST: "npm test, yarn test, pnpm test"},
        wrappers={**dict.fromkeys(["npx", "bunx", "pnpx"], _VALUES), "cross-env": "", "corepack": ""},
        launchers={**dict.fromkeys(["pnpm", "yarn", "npm"], ("exec dlx", _VALUES)), "bun": ("x", _VALUES)},
        runs_scripts={"npm": "-w", "pnpm": "", "yarn": "", "bun": ""},
        delegates="npm pnpm yarn bun",
        relays="npm pnpm yarn bun",
        starts=r"(?:(?:npm|pnpm|yarn)(?: run)?|bun run) test(?::\S+)?|bun test:\S+",
        options={Limit.NAMES: "-t --testNamePattern -g --grep", Limit.EXCLUDES: "--exclude"},
        takes_paths=True,
        takes_modules=True,
        settings_files={"data": r"package\.json"},
        manifests="package.json",
        dependency_folders="node_modules bower_components .pnpm-store",
        draft=_draft,
        drafted=DraftStage.SCRIPT,
        updates_snapshots="-u|--update(?:Snapshot|-snapshots?)?",
        cited_with_task="npm pnpm yarn bun",
        dependency_files=r"package(?:-lock)?\.json|pnpm-(?:lock|workspace)\.yaml",
    ),
    Tool(
        "deno",
        "node",
        checks={CheckKind.TEST: "deno test", CheckKind.LINT: "deno lint", CheckKind.TYPES: "deno check"},
        formatters="deno fmt",
        has_subcommands="deno",
        starts_scripts="deno bun",
        starts="(?:bun|deno) test",
        takes_paths=True,
        takes_modules=True,
        summaries=_deno,
        hints=(" passed | ", "steps) | ", "step) | "),
        cited_with_task="deno",
    ),
    Tool("ava", checks={CheckKind.TEST: "ava, jasmine, tap, karma start, ng test"}),
    Tool(
        "webpack",
        endless="webpack (?:.* )?-w",
        builds=r"(?:vite|next|astro|nuxt|nuxi|ng) build\b|webpack\b",
        builders="webpack",
        says_passed={
            CheckKind.BUILD: r"✓ built in |[Cc]ompiled successfully|Build success in |○ +\(Static\) +prerendered"
            r"|\[build\] Complete!"
        },
        says_failed={CheckKind.BUILD: r"^error during build|Build failed|^Failed to compile|compiled with \d+ error"},
        may_build="vite next astro nuxt nuxi nx ng",
        caches=".parcel-cache .sass-cache",
    ),
]
