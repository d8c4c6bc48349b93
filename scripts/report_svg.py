"""Write docs/report.svg: the README's contract, a run that falls short, and what `detect` prints at 80 columns."""

import contextlib
import io
import os
import re
import subprocess
import tempfile
from itertools import product
from pathlib import Path
from unittest import mock

import yaml
from rich.console import CONSOLE_SVG_FORMAT, Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

from denominator.cli.demo import tiny_png
from denominator.cli.main import main

CHECKOUT = Path(__file__).resolve().parent.parent
COLUMNS = 80
RENDERED = 34
STUB = """\
class NoOpExportEngine:
    def export(self, screen, path):
        return True
"""
# Rich's own template loads a web font and links to its home page.
TEMPLATE = re.sub(r"@font-face \{\{.*?\}\}|<!--.*?-->", "", CONSOLE_SVG_FORMAT, flags=re.DOTALL).replace(
    "Fira Code, monospace", 'Menlo, "DejaVu Sans Mono", Consolas, monospace'
)
THEME = TerminalTheme(
    background=(22, 27, 34),
    foreground=(230, 237, 243),
    normal=[
        (72, 79, 88),
        (255, 123, 114),
        (63, 185, 80),
        (210, 153, 34),
        (88, 166, 255),
        (188, 140, 255),
        (57, 197, 207),
        (177, 186, 196),
    ],
)


def picture() -> str:
    console = Console(file=io.StringIO(), record=True, width=COLUMNS)
    console.print(Text.assemble(("$ ", "dim"), "detect"))
    console.print(Text.from_ansi(report().rstrip("\n")), soft_wrap=True)
    svg = console.export_svg(title="", theme=THEME, code_format=TEMPLATE, unique_id="report")
    return "".join(f"{line.strip()}\n" for line in svg.splitlines() if line.strip())


def report() -> str:
    """What a colour terminal shows after the run."""
    terminal = _Terminal()
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        mock.patch.dict(os.environ, _environment(), clear=True),
        contextlib.redirect_stdout(terminal),
    ):
        _play_run()
        code = main([])
    if code != 1:
        raise SystemExit(f"detect should have failed this run, but exited with {code}")
    return terminal.getvalue()


class _Terminal(io.StringIO):
    def isatty(self) -> bool:
        return True


def _environment() -> dict[str, str]:
    """No colour settings, git settings or CI event, and a fixed commit, so that the base's hash repeats."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "GITHUB_", "NO_COLOR"))}
    stamp = {"NAME": "demo", "EMAIL": "demo@example.com", "DATE": "2025-01-01T00:00:00Z"}
    commit = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in stamp.items()}
    git = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    return kept | commit | git | {"COLUMNS": str(COLUMNS), "TERM": "xterm"}


def _play_run() -> None:
    readme = (CHECKOUT / "README.md").read_text(encoding="utf-8")
    contract = re.findall(r"```yaml\n(# step\.yaml\n.*?)```", readme, flags=re.DOTALL)[0]
    _write("step.yaml", contract.encode())
    for words in ("init -b main", "add step.yaml", "commit -m Contract", "checkout -b agent/screenshots"):
        subprocess.run(["git", *words.split()], capture_output=True, check=True)
    sets = yaml.safe_load(contract)["sets"]
    cells = list(product(sets["locale"], sets["device"], range(1, 6)))
    for locale, device, shot in cells[:RENDERED]:
        path = f"out/{device}/{locale}/{shot}.png"
        _write(path, tiny_png(path.encode()))
    _write("src/export.py", STUB.encode())


def _write(path: str, content: bytes) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content)


if __name__ == "__main__":
    (CHECKOUT / "docs" / "report.svg").write_text(picture(), encoding="utf-8", newline="\n")
