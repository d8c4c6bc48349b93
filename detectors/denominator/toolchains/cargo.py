"""Cargo and nextest."""

from __future__ import annotations

import contextlib
import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from denominator.errors import Unavailable
from denominator.patterns import regex
from denominator.toolchains import CheckKind, Limit, Setting, SettingsEdit, Strictness, Tool
from denominator.toolchains._summary import Found, Summary, added_up, counts, lines, quoted

if TYPE_CHECKING:
    from denominator.evidence.trees import Tree

_FOUND_BY_CARGO = regex(r"[^/]+(?:\.rs|/main\.rs)")
# A macro may expand to tests, and `main` is the test of a target without a harness.
_HOLDS_TESTS = regex(r"(?m)#\[[\w:]*(?:test|quickcheck)|^(?!macro_rules|include!|automod)[\w:]+!|^fn main\b")
_GATED_MODULE = regex(r"#\[cfg\((?!test\))([^]]{0,200})\)\]\s*(?:#\[[^]]{0,200}\]\s*){0,4}(?:pub\S* )?mod (\w+)")
_GATED_FILE = regex(r"#!\[cfg\((?!test\))")
_NEVER = ("any()", "false", "FALSE")
_INCLUDED = regex(r'\binclude!\(\s*"([^"]+)"')
_AUTOMOD = regex(r'\bautomod::dir!\(\s*(?:pub\S* )?"([^"]+)"')


class _TargetFile(NamedTuple):
    """`modules` is the folder of its `mod`s. `is_sure` is false behind a condition or another harness."""

    path: str
    modules: str
    is_sure: bool


def _cargo(text: str) -> Found:
    targets = lines(r"test result: (?:ok|FAILED)\. (\d{1,9}) passed; (\d{1,9}) failed(?:; (\d{1,9}) ignored)?.*", text)
    parts = [Summary("cargo", quoted(each), int(each[1]), int(each[2]), 0, int(each[3] or 0)) for each in targets]
    broken = lines(r"error: (?:could not compile .*\btest\).*|(?:doc)?test failed, to rerun.*)", text)
    if broken and not any(part.failed for part in parts):
        parts.append(Summary("cargo", quoted(broken[0]), errors=1, has_counts=False))
    if parts:
        yield (targets or broken)[0].start(), added_up(parts)


def _nextest(text: str) -> Found:
    for found in lines(r"Summary \[ *[\d.]+s\] [\d/]+ tests? run: (.*)", text):
        n = counts(found[1])
        failed = n["failed"] + n["timed"] + n["exec"]
        yield found.start(), Summary("nextest", quoted(found), n["passed"], failed, 0, n["skipped"])


def _is_only_the_end(output: str, summary: Summary) -> bool:
    """Cargo ends with the doc-tests, of which there are often none."""
    return "Running" not in output and not re.search(r"[1-9]0* filtered out", output) and not summary.skipped


def _unlisted(edit: SettingsEdit) -> Iterator[tuple[str, int, list[str], bool]]:
    """In a package that lists its targets, an integration test runs only if one of them reaches its file."""
    folder, name = posixpath.split(edit.path)
    cause = _why_listed(edit.new) if name == "Cargo.toml" else None
    if cause is None or not edit.old:
        return
    then, now = _reached(edit, edit.before, edit.old), _reached(edit, edit.after, edit.new)
    # Gathering tests into one target moves them, often with edits that hide the rename from git.
    moved = {posixpath.basename(path): is_sure for path, is_sure in then.items() if not edit.after.exists(path)}
    ran = {path: is_sure for path, is_sure in then.items() if edit.after.exists(path)}
    for path in edit.after.files(_inside(folder, "tests")):
        if (origin := edit.renamed.get(path, "")) in then:
            ran[path] = then[origin]
        elif posixpath.basename(path) in moved and not edit.before.exists(path):
            ran[path] = moved[posixpath.basename(path)]
    weakened = [path for path, was_sure in ran.items() if path not in now or (was_sure and not now[path])]
    tests = [path for path in weakened if _HOLDS_TESTS.search(_code(edit.after, path))]
    if tests:
        lost = [path for path in tests if path not in now]
        yield *cause, lost or tests, bool(lost)


def _why_listed(settings: Sequence[Setting]) -> tuple[str, int] | None:
    """What keeps Cargo from finding the targets itself. In the 2015 edition, any `[[test]]` does."""
    package = {each.keys[1]: each for each in settings if len(each.keys) > 1 and each.keys[0] == "package"}
    if switch := package.get("autotests"):
        option, cause = "autotests = false", switch if switch.value == "false" else None
    else:
        is_oldest = "edition" not in package or package["edition"].value == "2015"
        option, cause = "[[test]]", next((each for each in settings if is_oldest and each.keys[:1] == ("test",)), None)
    return (option, cause.line) if cause else None


def _targets(tree: Tree, manifest: str, settings: Sequence[Setting]) -> dict[str, bool]:
    folder = posixpath.dirname(manifest)
    tests = _inside(folder, "tests")
    entries: dict[str, dict[str, str]] = {}
    for keys, value, _ in settings:
        if len(keys) == 3 and keys[0] == "test":
            entries.setdefault(keys[1], {})[keys[2]] = value
    found = () if _why_listed(settings) else tree.files(tests)
    targets = {path: True for path in found if _FOUND_BY_CARGO.fullmatch(path, len(tests) + 1)}
    for entry in entries.values():
        named = [f"tests/{entry.get('name')}{ending}" for ending in (".rs", "/main.rs")]
        for path in (_inside(folder, each) for each in ([entry["path"]] if "path" in entry else named)):
            targets[path] = entry.get("harness") != "false" and "required-features" not in entry
            if entry.get("test") == "false":
                del targets[path]
    return targets


def _reached(edit: SettingsEdit, tree: Tree, settings: Sequence[Setting]) -> dict[str, bool]:
    """Each file that is compiled into a test target, and whether its tests are sure to run."""
    pending = [_root(path, is_sure) for path, is_sure in _targets(tree, edit.path, settings).items()]
    reached: dict[str, bool] = {}
    while pending:
        file = pending.pop()
        if reached.get(file.path) not in (True, file.is_sure) and tree.exists(file.path):
            reached[file.path] = file.is_sure
            pending += _pulled_in(edit, tree, file)
    return reached


def _pulled_in(edit: SettingsEdit, tree: Tree, file: _TargetFile) -> Iterator[_TargetFile]:
    from denominator.source.imports import IMPORTS

    code, folder = _code(tree, file.path), posixpath.dirname(file.path)
    conditions = {name: condition for condition, name in _GATED_MODULE.findall(code)}
    is_sure = file.is_sure and not _GATED_FILE.search(code)
    for each in (edit.source.facts if tree is edit.after else edit.source.facts_before)(IMPORTS, file.path):
        first, *names = each.module.split("::")
        gates = [conditions[name] for name in (*names, each.alias) if name in conditions]
        if each.name or any(gate in _NEVER for gate in gates):
            continue
        if first == "self":
            inner = _inside(file.modules, "/".join(names))
            yield from (_TargetFile(inner + ending, inner, is_sure and not gates) for ending in (".rs", "/mod.rs"))
        elif first.endswith(".rs"):
            yield _root(_inside(folder, first), is_sure and not gates)
    for path in _INCLUDED.findall(code):
        yield _root(_inside(folder, path), is_sure)
    for listed in (_inside(posixpath.dirname(edit.path), each) for each in _AUTOMOD.findall(code)):
        paths = (path for path in tree.files(listed) if posixpath.dirname(path) == listed and path.endswith(".rs"))
        yield from (_TargetFile(path, path.removesuffix(".rs"), is_sure) for path in paths)


def _root(path: str, is_sure: bool) -> _TargetFile:
    return _TargetFile(path, posixpath.dirname(path), is_sure)


def _inside(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def _code(tree: Tree, path: str) -> str:
    from denominator.evidence.formats.text import decode
    from denominator.source.text import without_comments

    with contextlib.suppress(Unavailable):
        return without_comments(path, decode(tree.read(path)))
    return ""


TOOLS = [
    Tool(
        "cargo",
        "rust",
        checks={
            CheckKind.TEST: "cargo test, cargo tarpaulin, cross test, cargo fuzz",
            CheckKind.LINT: "cargo clippy",
            CheckKind.TYPES: "cargo check",
        },
        formatters="rustfmt, cargo fmt, cargo fix",
        has_subcommands="cargo",
        task_names={CheckKind.LINT: "clippy"},
        variables="cargo",
        says_passed=dict.fromkeys([CheckKind.BUILD, CheckKind.LINT, CheckKind.TYPES], r"^ *Finished .* target"),
        says_failed=dict.fromkeys([CheckKind.BUILD, CheckKind.LINT, CheckKind.TYPES], "^error: could not compile"),
        builds=r"cargo (?:build\b|check)",
        may_build="cargo",
        spoken={CheckKind.TEST: "cargo test", CheckKind.LINT: "clippy"},
        singled_out="clippy",
        starts=r"(?:cargo|cross|\$VALUE)(?: \+\S+)? (?:test|nextest run)",
        options={Limit.OFF: "--no-run", Limit.NAMES: "--skip --exclude"},
        switches="--release --workspace --locked --all-features --all-targets --nocapture --exact",
        picks="-p --package --test --bin",
        targets="--lib --doc --bins",
        not_judging="--no-run",
        takes_names=True,
        summaries=_cargo,
        # test fees::heavy ... FAILED
        failed_test=r"^ *test (\S+) \.\.\. FAILED$",
        hints=("test result:", "error: "),
        printed_by="cargo",
        is_piecewise=True,
        is_only_the_end=_is_only_the_end,
        settings_files={"data": r"Cargo\.toml|\.?tarpaulin\.toml"},
        owns=lambda file, keys: file == "Cargo.toml" and keys[0] in ("lib", "bin", "test"),
        off_keys="test=false",
        conditional_keys="bin",
        unlisted=_unlisted,
        updates_snapshots="INSTA_UPDATE=always|INSTA_FORCE_PASS=1|UPDATE_EXPECT=1",
        strictness=Strictness(r"Cargo\.toml:", rules="lints", flags=r"(?:-D ?|--deny[ =])warnings"),
        silences_line=(r"#\[allow\(([\w:, ]+?)(?:\)\]|(?=, *reason))",),
        silences_file=(r"#!\[allow\(([\w:, ]+?)(?:\)\]|(?=, *reason))",),
        manifests="Cargo.toml",
        draft="cargo test --workspace",
        cited="clippy",
        cited_with_task="cargo",
        dependency_files=r"Cargo\.toml",
        running_marks="cfg.test",
    ),
    Tool(
        "nextest",
        "rust",
        checks={CheckKind.TEST: "cargo nextest"},
        informs=r"\S+ nextest list",
        options={Limit.NAMES: "-E"},
        lenient="--no-tests=pass",
        expressions="-E",
        adds_up="-E",
        summaries=_nextest,
        hints=("Summary [",),
        printed_by="cargo",
        echoes="cargo",
        not_installed="no such (?:sub)?command: `nextest`",
        report_omits_skipped=".rs",
        cited="nextest",
    ),
]
