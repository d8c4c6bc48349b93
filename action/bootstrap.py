"""Installs the action's own folder into a venv under RUNNER_TEMP, and runs `denominator.action` there.

It uses the standard library alone. A later step of the job reuses the venv only if no byte of it has changed.
"""

import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
# A job may use two versions of the action.
MEMO = f"DETECT_VENV_{hashlib.sha256(os.fsencode(SOURCE)).hexdigest()[:12].upper()}"
KOTLIN_PARSER = "ast-grep-py>=0.51"
# These would send the installation somewhere else, or make it install nothing.
MISLEADING = ("PYTHON", "PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "PIP_USER", "PIP_PYTHON", "PIP_NO_DEPS", "PIP_REQUIRE")


def main() -> int:
    temporary = Path(os.environ["RUNNER_TEMP"])
    name, _, digest = os.environ.get(MEMO, "").partition(":")
    venv = temporary / name
    if not name or fingerprint(venv) != digest:
        if name:
            print("The installation of detect has changed since it was made, so it is made anew.", flush=True)
        try:
            venv = Path(tempfile.mkdtemp(prefix="detect-venv-", dir=temporary))
            install(venv)
        except subprocess.CalledProcessError as error:
            return give_up(error.stdout.decode(errors="replace"))
        except OSError as error:
            return give_up(str(error))
        append("GITHUB_ENV", f"{MEMO}={venv.name}:{fingerprint(venv)}\n")
    # -I keeps the working directory and PYTHONPATH off sys.path; -B keeps the fingerprint as it is.
    command = [python_of(venv), "-I", "-B", "-X", "utf8", "-m", "denominator.action"]
    if os.name != "nt":
        os.execv(command[0], command)
    return subprocess.call(command)


def install(venv: Path) -> None:
    print("Installing detect into a venv of its own.", flush=True)
    environ = {name: value for name, value in os.environ.items() if not name.startswith(MISLEADING)}
    pip = ["pip", "install", "--quiet", "--no-input", "--no-user", "--disable-pip-version-check"]
    for command, is_needed in (
        ([sys.executable, "-I", "-m", "venv", str(venv)], True),
        ([python_of(venv), "-I", "-m", *pip, str(SOURCE)], True),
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


def give_up(output: str) -> int:
    for line in output.splitlines():
        print("|", line.replace("##[", "##\\["))
    message = (
        "detect could not be installed; the cause is in this step's log. "
        "The runner must reach a Python package index: set PIP_INDEX_URL in the job's env if it uses a mirror."
    )
    print(f"::error title=detect::{message}")
    append("GITHUB_STEP_SUMMARY", f"## detect: error\n\n{message}\n")
    append("GITHUB_OUTPUT", f"verdict=error\nreport=\nbrief={message}\n")
    return 2


def append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8", newline="\n") as stream:
        stream.write(text)


if __name__ == "__main__":
    sys.exit(main())
