"""The branch of a dispatcher that serves a tool, and picks the tool's options out of its arguments one by one."""

from __future__ import annotations

import re

from denominator.api import regex
from denominator.shapes.confident_stub._inputs import Input

_TOOL_NAME = regex(r"""\bname["']?(?:=|: )["']([\w.-]+)["']""")
# `elif name == "cut":` or `case "cut": {`, and the lines that are indented further
_BRANCH = regex(
    r"""(?m)^([ \t]++)(?:(?:\} else |el)?if \(?[\w.]+ ===? |case )["']([\w.-]+)["'].*\n"""
    r"((?:\1[ \t].*\n|[ \t]*\r?\n)*+)"
)
# arguments["id"], args.get("id"), args.id; not `arguments` as a whole, or `arguments.items()`
_ARGUMENTS = regex(r"""\b(?:arguments|args)\b((?:\.get\(|\[)["']|\??\.\w++(?!\())?""")


def branch_without(text: str, option: Input) -> int | None:
    """The line of the branch for an option's tool, if it takes other options and nothing common to all takes this."""
    tool = _TOOL_NAME.findall("\n".join(text.split("\n")[: option.line]))[-1:]
    branches = [each for each in _BRANCH.finditer(text) if [each[2]] == tool]
    own, name = "".join(each[3] for each in branches), re.escape(option.name)
    picks = _ARGUMENTS.findall(own)
    if not picks or not all(picks) or re.search(rf"\b{name}\b", own):
        return None
    taken = rf"\b(?:arguments|args)\b.*\b{name}\b|\b{name}\b.* (?:in|=) (?:arguments|args)\b"
    return None if re.search(taken, _BRANCH.sub("", text)) else text.count("\n", 0, branches[0].start()) + 1
