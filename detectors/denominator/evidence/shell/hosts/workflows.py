"""The steps of a GitHub workflow or composite action, each with the options that its shell starts with."""

from __future__ import annotations

import re
from collections.abc import Iterator

import yaml

from denominator.errors import BadInput, Unavailable
from denominator.evidence.formats.yaml_nodes import compose, pairs
from denominator.evidence.shell import SHELL, shell_options
from denominator.evidence.shell.hosts import Excuse, Snippet
from denominator.patterns import regex
from denominator.toolchains import all_tools

_EXPRESSION = regex(r"\$\{\{.{0,1000}?\}\}", re.DOTALL)
_CHECKING_ACTIONS = {action: command for tool in all_tools() for action, command in tool.actions.items()}


def steps(path: str, text: str) -> Iterator[Snippet]:
    try:
        documents = compose(path, text)
    except BadInput as error:
        raise Unavailable(f"its YAML cannot be read: {error.message}") from error
    for top in documents[:1]:
        jobs = _entries(_at(top, "jobs")) or {"": _at(top, "runs")}
        for job_id, job in jobs.items():
            listed = _at(job, "steps")
            for step in listed.value if isinstance(listed, yaml.SequenceNode) else ():
                if snippet := _snippet(step, job, top):
                    excuse = _excuse(step, text, "steps", _text(step, "id"), "outcome")
                    excuse = excuse or _excuse(job, text, "needs", job_id, "result")
                    names = (_text(step, "name"), _text(step, "id"), _text(job, "name"), job_id, _text(top, "name"))
                    spoken = tuple(_EXPRESSION.sub("", name) for name in names)
                    owner = f"{job_id} {_text(step, 'working-directory')}"
                    yield snippet._replace(names=spoken, excuse=excuse, owner=owner)


def _snippet(step: yaml.Node, job: yaml.Node | None, top: yaml.Node) -> Snippet | None:
    head, run = step.start_mark.line + 1, _at(step, "run")
    if not isinstance(run, yaml.ScalarNode):
        command = _CHECKING_ACTIONS.get(_text(step, "uses").partition("@")[0])
        return Snippet(command, head, head=head) if command else None
    default = ("defaults", "run", "shell")
    shell = (_text(step, "shell") or _text(job, *default) or _text(top, *default)).split()
    if shell:
        is_shell = bool(SHELL.fullmatch(shell[0].rpartition("/")[2]))
        errexit, pipefail = shell_options(shell[1:]) if shell[1:] else (True, shell == ["bash"])
    else:
        runner = _at(job, "runs-on")
        labels = runner.value if isinstance(runner, yaml.SequenceNode) else [runner]
        is_shell = not any("windows" in _text(label).lower() for label in labels)
        errexit, pipefail = True, False
    pipefail = pipefail or any("pipefail" in _text(owner, "env", "SHELLOPTS") for owner in (step, job, top))
    script = _EXPRESSION.sub(lambda found: "${EXPRESSION}" + "\\\n" * found[0].count("\n"), run.value)
    line = run.start_mark.line + 1 + (run.style in ("|", ">"))
    return Snippet(script, line, (), errexit, pipefail, keeps_lines=run.style == "|", is_shell=is_shell, head=head)


def _excuse(owner: yaml.Node | None, text: str, context: str, name: str, field: str) -> Excuse | None:
    """None as well where the workflow goes on to read how the step or job ended."""
    setting = _at(owner, "continue-on-error")
    if setting is None or not re.fullmatch(r"true|\$\{\{ *true *\}\}", _text(setting).lower()):
        return None
    return None if _is_read(text, context, name, field) else Excuse("`continue-on-error`", setting.start_mark.line + 1)


def _is_read(text: str, context: str, name: str, field: str) -> bool:
    """Whether an expression reads this field, as in `steps.unit.outcome` or `toJSON(steps)`."""
    member = rf"(?:\.(?:{re.escape(name)}|\*)|\['{re.escape(name)}'\])"
    return bool(name and re.search(rf"\b{context}{member}\.{field}|(?i:toJSON)\( *{context}{member}? *\)", text))


def _entries(node: yaml.Node | None) -> dict[str, yaml.Node | None]:
    return {_text(key): value for key, value in pairs(node)} if isinstance(node, yaml.MappingNode) else {}


def _at(node: yaml.Node | None, *keys: str) -> yaml.Node | None:
    for key in keys:
        node = _entries(node).get(key)
    return node


def _text(node: yaml.Node | None, *keys: str) -> str:
    node = _at(node, *keys)
    return str(node.value) if isinstance(node, yaml.ScalarNode) else ""
