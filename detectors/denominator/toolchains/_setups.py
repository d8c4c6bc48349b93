"""What a fresh CI machine needs before a test command can run: the toolchain, and the project's dependencies."""

from __future__ import annotations

import json
import posixpath
import re
import shlex
import tomllib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from denominator.toolchains import Project

_FOR_TESTS = ("test", "tests", "testing", "dev")
_REQUIREMENTS = (
    r"(?:requirements/)?(?:requirements|base|(?:requirements[-_.])?(?:dev|tests?)(?:[-_]requirements)?)\.txt"
)
_NODE_LOCKS = {
    "pnpm-lock.yaml": "pnpm install --frozen-lockfile",
    "yarn.lock": "yarn install --frozen-lockfile",
    "bun.lock": "bun install --frozen-lockfile",
    "bun.lockb": "bun install --frozen-lockfile",
    "package-lock.json": "npm ci",
    "npm-shrinkwrap.json": "npm ci",
}


class ToolchainSetup(NamedTuple):
    """`commands` run in `folder`, and leave no file that git would take for the run's.

    On GitHub the toolchain comes from `actions`, each with its inputs. In Python's Debian image it comes from the
    `debian` packages and `without_actions`; `debian` is None if it cannot be had there.
    """

    name: str
    actions: dict[str, dict[str, str]]
    debian: str | None = None
    folder: str = ""
    commands: Sequence[str] = ()
    without_actions: Sequence[str] = ()


class _Package(NamedTuple):
    top: Project
    folder: str
    program: str

    def path(self, name: str) -> str:
        return posixpath.join(self.folder, name)

    def has(self, name: str) -> bool:
        return self.path(name) in self.top.files

    def text(self, name: str) -> str:
        return self.top.text(self.path(name)) if self.has(name) else ""

    def nearest(self, *names: str) -> str:
        """The path of one of these files, here or above. Empty if there is none."""
        folder = self.folder
        while True:
            found = next((path for name in names if (path := posixpath.join(folder, name)) in self.top.files), "")
            if found or not folder:
                return found
            folder = posixpath.dirname(folder)


def setups_for(command: str, folder: str, top: Project) -> Iterator[ToolchainSetup]:
    """For a command that runs in `folder`. A recipe, as in `make test`, may use any toolchain that has a file there."""
    package = _Package(top, folder, command.split()[0].removeprefix("./"))
    is_recipe = package.program in ("make", "just")
    if package.program == "just":
        yield ToolchainSetup("just", {"extractions/setup-just@v3": {}}, "just")
    for programs, manifests, setup in _TOOLCHAINS:
        if package.program in programs.split() or (is_recipe and any(map(package.has, manifests.split()))):
            yield setup(package)


def _python(package: _Package) -> ToolchainSetup:
    settings = _parsed(tomllib.loads, package.text("pyproject.toml"))
    project = _table(settings, "project")
    version = {"python-version": "3.13"}
    if pinned := package.nearest(".python-version"):
        version = {"python-version-file": pinned}
    elif re.search(r"<|[~=]=|3\.1[4-9]", str(project.get("requires-python", ""))):
        version = {"python-version-file": package.path("pyproject.toml")}
    extras = [name for name in _FOR_TESTS if name in _table(project, "optional-dependencies")]
    groups = [f"--group {name}" for name in _FOR_TESTS if name in _table(settings, "dependency-groups")]
    chosen = [*(f"--extra {name}" for name in extras), *groups]
    managed = {
        "uv": " ".join(["uv sync --frozen", *chosen]),
        "poetry": "poetry install --all-extras --all-groups",
        "pdm": "pdm sync --group :all",
    }
    locked = (
        [name for name in managed if package.nearest(f"{name}.lock")] if package.program in ("make", "just") else []
    )
    if manager := next((name for name in (package.program, *locked) if name in managed), None):
        commands = [f"python -m pip install {manager}", managed[manager]]
    else:
        inside = (
            path.removeprefix(package.path("")) for path in package.top.files if path.startswith(package.path(""))
        )
        wanted = [f"-r {path}" for path in sorted(inside) if re.fullmatch(_REQUIREMENTS, path)]
        commands = ["python -m pip install --upgrade pip"] if groups else []
        is_package = "build-system" in settings and "package-mode = false" not in package.text("pyproject.toml")
        if is_package or package.has("setup.py"):
            wanted += ["-e", shlex.quote(f".[{','.join(extras)}]" if extras else "."), *groups]
        elif project:
            # pip reads an application's dependencies only by building it, which fails for most layouts.
            commands = ["python -m pip install uv", " ".join(["uv pip install --system -r pyproject.toml", *chosen])]
        commands.append(" ".join(["python -m pip install", *wanted, "pytest"]))
    return ToolchainSetup("Python", {"actions/setup-python@v6": version}, "", package.folder, commands)


def _node(package: _Package) -> ToolchainSetup:
    pinned = package.nearest(".nvmrc", ".node-version")
    actions = {"actions/setup-node@v5": {"node-version-file": pinned} if pinned else {"node-version": "lts/*"}}
    actions["actions/setup-node@v5"]["package-manager-cache"] = "false"
    lock = package.nearest(*_NODE_LOCKS)
    home = package._replace(folder=posixpath.dirname(lock)) if lock else package
    install = _NODE_LOCKS.get(posixpath.basename(lock), "npm install --no-package-lock")
    manager = install.split()[0]
    declared = re.match(rf"{manager}@[\d.]+", str(_parsed(json.loads, home.text("package.json")).get("packageManager")))
    if manager == "yarn" and home.has(".yarnrc.yml"):
        commands = ["npm install --global --force corepack", "corepack enable", "yarn install --immutable"]
    elif manager == "npm":
        commands = [install]
    else:
        commands = [f"npm install --global {declared[0] if declared else manager}", install]
    return ToolchainSetup("Node.js", actions, "nodejs npm", home.folder, commands)


def _go(package: _Package) -> ToolchainSetup:
    inputs = {"go-version-file": package.path("go.mod"), "cache": "false"}
    return ToolchainSetup("Go", {"actions/setup-go@v6": inputs}, "golang-go", package.folder, ["go mod download"])


def _rust(package: _Package) -> ToolchainSetup:
    # GitHub's machines have rustup, which follows the project's toolchain file.
    return ToolchainSetup("Rust", {}, "rustup", package.folder, (), ["rustup default stable"])


def _jvm(package: _Package) -> ToolchainSetup:
    builds = "".join(map(package.text, ("pom.xml", "build.gradle", "build.gradle.kts")))
    asked = re.search(
        r"(?:jvmToolchain\(|JavaLanguageVersion\.of\(|VERSION_|<java\.version>|\.release>)(\d\d)\b", builds
    )
    inputs = {"distribution": "temurin", "java-version": str(max(int(asked[1]), 17)) if asked else "21"}
    debian = {"mvn": "default-jdk-headless maven", "gradle": None}.get(package.program, "default-jdk-headless")
    return ToolchainSetup("Gradle" if debian is None else "a JDK", {"actions/setup-java@v5": inputs}, debian)


def _dotnet(package: _Package) -> ToolchainSetup:
    pinned = package.nearest("global.json")
    projects = (package.top.text(path) for path in package.top.files if path.endswith(".csproj"))
    newest = max((int(found) for text in projects for found in re.findall(r"[>;]net(\d\d?)\.0", text)), default=8)
    inputs = {"global-json-file": pinned} if pinned else {"dotnet-version": f"{newest}.0.x"}
    return ToolchainSetup("the .NET SDK", {"actions/setup-dotnet@v5": inputs}, None, package.folder, ["dotnet restore"])


def _ruby(package: _Package) -> ToolchainSetup:
    inputs = {"ruby-version": package.text(".ruby-version").strip() or "3.4"}
    return ToolchainSetup(
        "Ruby", {"ruby/setup-ruby@v1": inputs}, "ruby-full bundler", package.folder, ["bundle install"]
    )


def _elixir(package: _Package) -> ToolchainSetup:
    actions = {"erlef/setup-beam@v1": {"otp-version": "27", "elixir-version": "1.18"}}
    return ToolchainSetup("Elixir", actions, "elixir", package.folder, ["mix deps.get"], ["mix local.hex --force"])


def _parsed(parse: Callable[[str], Any], text: str) -> dict[str, Any]:
    """A damaged manifest is for its own tool to report."""
    try:
        data = parse(text)
    except (ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def _table(data: dict[str, Any], key: str) -> dict[str, Any]:
    value = data.get(key)
    return value if isinstance(value, dict) else {}


_TOOLCHAINS: tuple[tuple[str, str, Callable[[_Package], ToolchainSetup]], ...] = (
    ("python python3 uv poetry pdm", "pyproject.toml setup.py requirements.txt", _python),
    ("npm pnpm yarn bun", "package.json", _node),
    ("go", "go.mod", _go),
    ("cargo", "Cargo.toml", _rust),
    ("mvn mvnw gradle gradlew", "pom.xml build.gradle build.gradle.kts", _jvm),
    ("dotnet", "global.json", _dotnet),
    ("bundle", "Gemfile", _ruby),
    ("mix", "mix.exs", _elixir),
    ("swift", "Package.swift", lambda _: ToolchainSetup("Swift", {})),
)
