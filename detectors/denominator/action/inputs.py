"""The action's inputs, which `action.yml` hands over as environment variables."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from denominator.engine.run.options import Options
from denominator.errors import UsageError
from denominator.render import render

_PREFIX = "DETECT_INPUT_"
TOKEN_VARIABLE = f"{_PREFIX}TOKEN"
# YAML 1.2's spellings, which are those that GitHub's own toolkit accepts.
_BOOLEANS = dict.fromkeys(("true", "True", "TRUE"), True) | dict.fromkeys(("false", "False", "FALSE", ""), False)


@dataclass(frozen=True)
class ActionInputs:
    options: Options
    is_start: bool
    report_only: bool
    sarif: Path | None


def read_inputs(environ: Mapping[str, str]) -> ActionInputs:
    """Raises `UsageError`."""
    mode = _text(environ, "mode") or "check"
    if mode not in ("check", "start"):
        raise UsageError(f"the input `mode` is `{mode}`", "Write `check`, or `start` before the agent.")
    folder = Path(environ.get("GITHUB_WORKSPACE", ""), _text(environ, "working-directory")).resolve()
    if not folder.is_dir():
        hint = "It is relative to the workspace. Check the repository out before this step."
        raise UsageError(f"the input `working-directory` names {folder}, which is not a folder", hint)
    sarif = _text(environ, "sarif")
    options = Options(
        folder=folder,
        contracts=_lines(environ, "contract"),
        base=_text(environ, "base") or None,
        strict=_boolean(environ, "strict"),
        trust_edits=_boolean(environ, "trust-edits"),
        # The agent ran as the same user, so it could have written the cache.
        no_cache=True,
        transcripts=_lines(environ, "transcript"),
        require_transcript=_boolean(environ, "require-transcript"),
        tasks=_lines(environ, "task"),
        claims=_text(environ, "claims") or None,
        jobs=_text(environ, "jobs") or None,
        outputs=[sarif] if sarif else [],
        environ={name: value for name, value in environ.items() if not name.startswith(_PREFIX)},
        as_json=lambda report: render(report, "json"),
    )
    return ActionInputs(options, mode == "start", _boolean(environ, "report-only"), folder / sarif if sarif else None)


def wants_comment(environ: Mapping[str, str]) -> bool:
    """Read apart from the rest, so that a mistake in another input replaces an earlier verdict too."""
    return _boolean(environ, "comment") and _text(environ, "mode") != "start"


def comment_identity(environ: Mapping[str, str]) -> list[str]:
    """What tells this step's comment from those of other jobs, of a matrix's other legs, and of other packages."""
    job = [environ.get(name, "") for name in ("GITHUB_WORKFLOW", "GITHUB_JOB")]
    return [*job, *(_text(environ, name) for name in ("matrix", "working-directory", "contract"))]


def _text(environ: Mapping[str, str], name: str) -> str:
    return environ.get(_PREFIX + name.upper().replace("-", "_"), "").strip()


def _lines(environ: Mapping[str, str], name: str) -> list[str]:
    return [line.strip() for line in _text(environ, name).split("\n") if line.strip()]


def _boolean(environ: Mapping[str, str], name: str) -> bool:
    text = _text(environ, name)
    if text not in _BOOLEANS:
        raise UsageError(f"the input `{name}` is `{text}`", "Write `true` or `false`.")
    return _BOOLEANS[text]
