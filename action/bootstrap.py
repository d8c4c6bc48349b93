"""Installs the action's own folder into a venv under RUNNER_TEMP, and runs `denominator.action` there.

It uses the standard library alone. A later step of the job reuses the venv only if no byte of it has changed.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
KOTLIN_PARSER = "ast-grep-py>=0.51"
# These would send the installation somewhere else, or make it install nothing.
MISLEADING = ("PYTHON", "PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "PIP_USER", "PIP_PYTHON", "PIP_NO_DEPS", "PIP_REQUIRE")
# A bare name is a package of the index, even if the tree has a folder of that name.
PATH = re.compile(r"(?!.*(?:://| @|;))(?:\..*|[^-].*[/\\].*|.*\.(?:whl|tar\.gz|zip))")
# What every system's pipe holds without a reader.
LONGEST_TOKEN = 4096
NOT_INSTALLED = (
    "detect could not be installed; the cause is in this step's log. "
    "The runner must reach a Python package index: set PIP_INDEX_URL in the job's env if it uses a mirror."
)


def main() -> int:
    # Read before pip starts, so that nothing is left in the pipe.
    token = sys.stdin.buffer.read()
    plugins = read_plugins()
    if option := next((line for line in plugins if line.startswith("-")), None):
        log(option)
        return give_up(
            "The input `plugins` takes requirements, and a line of it is an option. Set PIP_ variables in env."
        )
    try:
        venv = installation(plugins)
    except subprocess.CalledProcessError as error:
        log(error.stdout.decode(errors="replace"))
        return give_up(NOT_INSTALLED + (" Check each line of the input `plugins` too." if plugins else ""))
    except OSError as error:
        log(str(error))
        return give_up(NOT_INSTALLED)
    # -I keeps the working directory and PYTHONPATH off sys.path; -B keeps the fingerprint as it is.
    command = [python_of(venv), "-I", "-B", "-X", "utf8", "-m", "denominator.action", "--token-on-stdin"]
    if os.name != "nt":
        reader, writer = os.pipe()
        os.write(writer, token[:LONGEST_TOKEN])
        os.dup2(reader, 0)
        os.execv(command[0], command)
    return subprocess.run(command, input=token, check=False).returncode


def read_plugins() -> list[str]:
    """pip's requirements. A path starts at the working directory."""
    folder = Path(os.environ.get("GITHUB_WORKSPACE", ""), os.environ.get("DETECT_INPUT_WORKING_DIRECTORY", "").strip())
    lines = (re.sub(r"(^|\s)#.*", "", line).strip() for line in os.environ.get("DETECT_INPUT_PLUGINS", "").splitlines())
    return [os.path.abspath(folder / line) if PATH.fullmatch(line) else line for line in lines if line]


def installation(plugins: list[str]) -> Path:
    # A job may use two versions of the action, or two sets of plugins.
    identity = hashlib.sha256(b"\0".join(map(os.fsencode, [str(SOURCE), *plugins]))).hexdigest()
    memo, temporary = f"DETECT_VENV_{identity[:12].upper()}", Path(os.environ["RUNNER_TEMP"])
    name, _, digest = os.environ.get(memo, "").partition(":")
    venv = temporary / name
    if not name or fingerprint(venv) != digest:
        if name:
            print("The installation of detect has changed since it was made, so it is made anew.", flush=True)
        venv = Path(tempfile.mkdtemp(prefix="detect-venv-", dir=temporary))
        with tempfile.TemporaryDirectory(dir=temporary, ignore_cleanup_errors=True) as scratch:
            install(venv, [buildable(plugin, Path(scratch, str(number))) for number, plugin in enumerate(plugins)])
        append("GITHUB_ENV", f"{memo}={venv.name}:{fingerprint(venv)}\n")
    return venv


def buildable(plugin: str, copy: Path) -> str:
    """pip builds a folder in place, and what that leaves in the tree would count as the run's work."""
    return str(shutil.copytree(plugin, copy)) if os.path.isabs(plugin) and os.path.isdir(plugin) else plugin


def install(venv: Path, plugins: list[str]) -> None:
    print("Installing detect into a venv of its own.", flush=True)
    environ = {name: value for name, value in os.environ.items() if not name.startswith(MISLEADING)}
    pip = ["pip", "install", "--quiet", "--no-input", "--no-user", "--disable-pip-version-check"]
    for command, is_needed in (
        ([sys.executable, "-I", "-m", "venv", str(venv)], True),
        # Together, so that a plugin's need of denominator is met by this copy.
        ([python_of(venv), "-I", "-m", *pip, str(SOURCE), *plugins], True),
        # Where this has no wheel, Kotlin files are reported as not checked.
        ([python_of(venv), "-I", "-m", *pip, "--only-binary=:all:", KOTLIN_PARSER], False),
    ):
        subprocess.run(
            command, cwd=venv, env=environ, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=is_needed
        )


def python_of(venv: Path) -> str:
    return str(venv / "Scripts/python.exe" if os.name == "nt" else venv / "bin/python")


def fingerprint(venv: Path) -> str:
    """A digest of every name, link and content below `venv`, or an empty string if one cannot be read."""
    digest = hashlib.sha256()
    try:
        for path in sorted(venv.rglob("*")):
            if path.is_symlink():
                content = b"link " + os.fsencode(os.readlink(path))
            else:
                content = b"file " + path.read_bytes() if path.is_file() else b""
            digest.update(b"%b\0%b" % (os.fsencode(path), hashlib.sha256(content).digest()))
    except OSError:
        return ""
    return digest.hexdigest()


def log(output: str) -> None:
    for line in output.splitlines():
        print("|", line.replace("##[", "##\\["))


def give_up(message: str) -> int:
    print(f"::error title=detect::{message}")
    append("GITHUB_STEP_SUMMARY", f"## detect: error\n\n{message}\n")
    append("GITHUB_OUTPUT", f"verdict=error\nreport=\nbrief={message}\n")
    return 2


def append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8", newline="\n") as stream:
        stream.write(text)


if __name__ == "__main__":
    sys.exit(main())
