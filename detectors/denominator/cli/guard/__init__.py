"""`detect hook` before an edit: refuses a write that the judgement at the stop would fail.

It runs before every edit, within four bare start-ups of Python. So it answers from a stored guard, and only `building`
may import the rest of the program, or `argparse`, `dataclasses` and `pathlib`.
"""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence

from denominator import limits
from denominator.cli.guard.requests import EditRequest, read_edit_request, refuse_edit

_MOST_LINES = 10
_ADVICE = "Nothing was written. Do the job without this change, or stop and tell the person why it is needed."


def answer_before_edit(words: Sequence[str]) -> int | None:
    """The exit code if stdin announces a tool call. Otherwise None, and stdin can be read again."""
    if sys.stdin is None or sys.stdin.isatty() or "--help" in words or "-h" in words:
        return None
    try:
        data = sys.stdin.buffer.read(limits.DATA_FILE_BYTES + 1)
    except OSError:
        return None
    request = read_edit_request(data)
    if request is None:
        sys.stdin = io.TextIOWrapper(io.BytesIO(data))
        return None
    options, reply = _without_reply(words)
    try:
        objections = _objections(request, options) if request.edits else []
    except (Exception, SystemExit):
        if os.environ.get("DETECT_DEBUG"):
            raise
        # The stop meets the same trouble and tells the person, once and not at each edit.
        return 0
    if not objections:
        return 0
    lines = [f"- {line if line.isprintable() else ascii(line)[1:-1]}" for line in objections[:_MOST_LINES]]
    if len(objections) > _MOST_LINES:
        lines.append(f"- and {len(objections) - _MOST_LINES} more")
    return refuse_edit(request, "\n".join(["detect refused this edit:", *lines, _ADVICE]), as_json=reply == "json")


def _objections(request: EditRequest, words: Sequence[str]) -> list[str]:
    from denominator.cli.guard.deciding import Outdated, objections
    from denominator.cli.guard.stored import load_guard

    if guard := load_guard(request.folder, words, request.session) or load_guard(request.folder, words, None):
        try:
            return objections(guard, request.edits, is_new=False)
        except Outdated:
            pass
    from denominator.cli.guard.building import new_guard

    with new_guard(request.folder, words, request.session) as guard:
        return objections(guard, request.edits, is_new=True)


def _without_reply(words: Sequence[str]) -> tuple[list[str], str]:
    """The words that bear on the judgement, and the value of `--reply`."""
    kept, reply, rest = [], "", iter(words)
    for word in rest:
        name, _, value = word.partition("=")
        if name == "--reply":
            reply = value or next(rest, "")
        else:
            kept.append(word)
    return kept, reply
