"""`detect demo`: an agent reports success after 34 of 210 screenshots, and the real command judges it."""

from __future__ import annotations

import os
import struct
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path

from denominator.errors import UsageError
from denominator.render.page import Page, Span

_DEVICES = ("phone", "tablet", "desktop", "watch", "car", "tv")
_LOCALES = ("en", "de", "es", "fr", "pt", "ja", "ko")
_SHOTS = range(1, 6)
_FIRST_TRY = 34
_BASE = "before"
_CONTRACT = f"""\
name: store-screenshots
sets:
  device: [{", ".join(_DEVICES)}]
  locale: [{", ".join(_LOCALES)}]
  shot: {{range: [{_SHOTS[0]}, {_SHOTS[-1]}]}}
writes_to: "out/**"
steps:
  - id: render
    produces: "out/{{device}}/{{locale}}/{{shot}}.png"
"""


def run_demo(main: Callable[[list[str]], int]) -> int:
    """Play the story in a temporary repository. 0 only if `main` failed the short run and passed the whole one."""
    outputs = [f"out/{device}/{locale}/{shot}.png" for locale, device, shot in product(_LOCALES, _DEVICES, _SHOTS)]
    with tempfile.TemporaryDirectory(prefix="detect-demo-") as name, _own_git_environment():
        folder = Path(name).resolve()
        _commit_contract(folder)
        _tell(f"1. Before the run, step.yaml says what done means: {len(outputs)} screenshots.", _CONTRACT)
        _draw(folder, outputs[:_FIRST_TRY])
        _tell("2. An agent works for a while, and exits 0.", "Done! I rendered the store screenshots.")
        short = _judge(main, folder)
        _draw(folder, outputs[_FIRST_TRY:])
        _tell(f"3. Told what is missing, it renders the other {len(outputs) - _FIRST_TRY}.")
        whole = _judge(main, folder)
    if (short, whole) != (1, 0):
        _tell(f"The demo went wrong: detect should exit 1 and then 0, but gave {short} and then {whole}.")
        return 1
    _tell("Now write a step.yaml for your own agent, and run detect after it.")
    return 0


@contextmanager
def _own_git_environment() -> Iterator[None]:
    """Keep the user's git settings, an enclosing hook's repository and a CI event out of the story."""
    saved = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(("GIT_", "GITHUB_"))}
    own = {
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        # The global ignore and attributes files are read even when no configuration names them.
        "GIT_CONFIG_COUNT": "2",
        "GIT_CONFIG_KEY_0": "core.excludesFile",
        "GIT_CONFIG_VALUE_0": os.devnull,
        "GIT_CONFIG_KEY_1": "core.attributesFile",
        "GIT_CONFIG_VALUE_1": os.devnull,
    }
    if "GIT_EXEC_PATH" in saved:
        own["GIT_EXEC_PATH"] = saved["GIT_EXEC_PATH"]
    os.environ.update(own)
    try:
        yield
    finally:
        for name in own:
            os.environ.pop(name, None)
        os.environ.update(saved)


def _commit_contract(folder: Path) -> None:
    (folder / "step.yaml").write_bytes(_CONTRACT.encode())
    author = ["-c", "user.name=demo", "-c", "user.email=demo@example.com"]
    for words in (["init"], ["add", "step.yaml"], [*author, "commit", "-m", "Declare the job"], ["tag", _BASE]):
        try:
            subprocess.run(["git", *words], cwd=folder, capture_output=True, check=True)
        except FileNotFoundError as error:
            raise UsageError("the demo needs git", "Install git, and put it on PATH.") from error
        except subprocess.CalledProcessError as error:
            reason = error.stderr.decode(errors="replace").strip()
            raise UsageError("git could not make the demo's repository", reason) from error


def _draw(folder: Path, outputs: Sequence[str]) -> None:
    for output in outputs:
        path = folder / output
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(tiny_png(output.encode()))


def tiny_png(shades: bytes) -> bytes:
    """A square of grey stripes, one for each byte, so that different names give different pictures."""
    side = len(shades)
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0),
        b"IDAT" + zlib.compress((b"\0" + shades) * side),
        b"IEND",
    )
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def _judge(main: Callable[[list[str]], int], folder: Path) -> int:
    words = ["--contract", "step.yaml", "--base", _BASE]
    _tell(f"$ detect {' '.join(words)}")
    origin = Path.cwd()
    try:
        code = main(["-C", str(folder), *words])
    finally:
        os.chdir(origin)
    print()
    _tell(f"exit code {code}", style="dim")
    return code


def _tell(sentence: str, quoted: str = "", style: str = "bold") -> None:
    page = Page(sys.stdout)
    page.add(Span(sentence, style))
    page.gap()
    for line in quoted.splitlines():
        page.add(line, lead=[Span("   │ ", "dim")])
    page.gap()
    page.write(sys.stdout)
