"""GitHub's `steps` and `needs` contexts. Their `outputs` may hold secrets, so no error quotes the text."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple

from denominator import limits
from denominator.errors import UsageError
from denominator.evidence.formats.text import decode

_BLANK = "\ufeff \t\r\n"
_HINT = "Pass `${{ toJSON(steps) }}` or `${{ toJSON(needs) }}`, or the path of a file that holds it."


class JobResult(NamedTuple):
    """`result` is empty if the context does not give one. `is_tolerated` is a failure that concluded as a success."""

    result: str
    is_tolerated: bool = False


def read_jobs(given: str, folder: Path) -> dict[str, JobResult]:
    """The results by id, from JSON text or from the file that it names. Raises `UsageError`."""
    text = _content(folder / given) if names_a_file(given) else given.lstrip(_BLANK)
    try:
        context = json.loads(text)
    except json.JSONDecodeError as error:
        raise UsageError(
            f"--jobs is not JSON: {error.msg} (line {error.lineno}, column {error.colno})", _HINT
        ) from None
    except (RecursionError, ValueError):
        raise UsageError("--jobs is nested too deeply, or holds a number that is too long", _HINT) from None
    if not isinstance(context, dict) or not all(isinstance(entry, dict) for entry in context.values()):
        raise UsageError("--jobs must be a JSON object with one object for each step or job", _HINT)
    return {name: _result(entry) for name, entry in context.items()}


def names_a_file(given: str) -> bool:
    text = given.lstrip(_BLANK)
    return not text.startswith(("{", "[", '"')) and text not in ("", "null")


def _content(path: Path) -> str:
    try:
        if not path.is_file() and not path.is_fifo():
            raise UsageError("--jobs is neither a JSON object nor the path of a file", _HINT)
        with path.open("rb") as stream:
            data = stream.read(limits.DATA_FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"--jobs is no JSON object, and cannot be read as a file: {error.strerror}", _HINT) from None
    if len(data) > limits.DATA_FILE_BYTES:
        raise UsageError(f"{path.name} is larger than the limit of {limits.DATA_FILE_BYTES // limits.MIB} MiB", _HINT)
    return decode(data)


def _result(entry: dict[str, object]) -> JobResult:
    said = entry.get("outcome") or entry.get("result")
    result = said.lower() if isinstance(said, str) else ""
    return JobResult(result, result == "failure" and entry.get("conclusion") == "success")
