"""Set up `.venv` in this checkout, then run something in it. Needs only Python 3.11+.

Usage:
    python3 scripts/dev.py demo              run `detect demo`
    python3 scripts/dev.py test [ARG...]     run the tests; arguments go to pytest
    python3 scripts/dev.py setup [EXTRA...]  only install, with these extras
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
ENVIRONMENT = CHECKOUT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")


def main(command: str = "", *arguments: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Denominator needs Python 3.11 or newer; this is {sys.version.split()[0]}.")
    if command == "setup":
        install(*arguments)
        return 0
    if command == "demo":
        install()
        return run("denominator", "demo")
    if command == "test":
        install("test")
        return run("pytest", *(arguments or ("-q", "-n", "auto")))
    sys.exit(__doc__)


def install(*extras: str) -> None:
    """Install the checkout, unless these extras are there already for this very pyproject.toml."""
    stamp = ENVIRONMENT / "installed.txt"
    wanted = {hashlib.sha256((CHECKOUT / "pyproject.toml").read_bytes()).hexdigest(), *extras}
    if stamp.is_file() and wanted <= set(stamp.read_text().split()):
        return
    print("Installing into .venv ...", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    target = f".[{','.join(extras)}]" if extras else "."
    if run("pip", "install", "--quiet", "--disable-pip-version-check", "--editable", target):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_text(" ".join(wanted))


def run(module: str, *arguments: str) -> int:
    environ = {**os.environ, "PATH": os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", "")])}
    return subprocess.run([PYTHON, "-m", module, *arguments], cwd=CHECKOUT, env=environ, check=False).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
