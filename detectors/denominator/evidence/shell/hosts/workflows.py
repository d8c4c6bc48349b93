"""The steps of GitHub workflows, composite actions and GitLab jobs, with their shells' options."""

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
# `${{ matrix.os == 'windows-latest' }}` excuses a platform, where `${{ matrix.experimental }}` marks a trial.
_BY_PLATFORM = regex(r"\$\{\{[^&]*\b(?:matrix|runner)\.(?:os|platform)\b[^&]*\}\}")
_CHECKING_ACTIONS = {action: command for tool in all_tools() for action, command in tool.actions.items()}


def steps(path: str, text: str) -> Iterator[Snippet]:
    for top in _documents(path, text)[:1]:
        jobs = _entries(_at(top, "jobs")) or {"": _at(top, "runs")}
        for job_id, job in jobs.items():
            listed = _at(job, "steps")
            for step in listed.value if isinstance(listed, yaml.SequenceNode) else ():
                if snippet := _snippet(step, job, top):
                    excuse = _excuse(step, text, "steps", _text(step, "id"), "outcome")
                    if not excuse and job and (excuse := _excuse(job, text, "needs", job_id, "result")):
                        excuse = excuse._replace(head=job.start_mark.line)
                    names = (_text(step, "name"), _text(step, "id"), _text(job, "name"), job_id, _text(top, "name"))
                    spoken = tuple(_EXPRESSION.sub("", name) for name in names)
                    owner = f"{job_id} {_text(step, 'working-directory')}"
                    yield snippet._replace(names=spoken, excuse=excuse, owner=owner, condition=_text(step, "if"))


def gitlab_scripts(path: str, text: str) -> Iterator[Snippet]:
    """Each line of each job's `script`. GitLab's runner sets `errexit` and `pipefail`."""
    for top in _documents(path, text)[-1:]:
        jobs = _entries(top)
        for name, job in jobs.items():
            setting = _inherited(job, "allow_failure", jobs)
            # A job that somebody starts by hand is allowed to fail by default.
            codes = [each.value for each in _items(_at(setting, "exit_codes"))]
            is_excused = (_text(setting).lower() == "true" or "1" in codes) and _text(
                _inherited(job, "when", jobs)
            ) != "manual"
            excuse = Excuse("`allow_failure`", setting.start_mark.line + 1) if setting and is_excused else None
            lines = [] if name.startswith(".") else _items(_inherited(job, "script", jobs))
            if job and lines:
                # The lines share one shell, so that one may read the status of another.
                script, first = "", _first_line(lines[0])
                for each in lines:
                    script += "\n" * max(_first_line(each) - first - script.count("\n"), 0) + each.value.rstrip() + "\n"
                yield Snippet(script, first, (name,), True, True, excuse, head=job.start_mark.line, owner=name)


def _inherited(job: yaml.Node | None, key: str, jobs: dict[str, yaml.Node | None]) -> yaml.Node | None:
    """A job's own setting, or that of the nearest job that it `extends`."""
    pending, seen = [job], set()
    while pending:
        if found := _at(job := pending.pop(), key):
            return found
        parents = [each.value for each in _items(_at(job, "extends")) if each.value not in seen]
        seen.update(parents)
        pending += map(jobs.get, parents)
    return None


def _items(node: yaml.Node | None) -> list[yaml.ScalarNode]:
    if isinstance(node, yaml.SequenceNode):
        return [item for each in node.value for item in _items(each)]
    return [node] if isinstance(node, yaml.ScalarNode) else []


def _first_line(node: yaml.ScalarNode) -> int:
    return node.start_mark.line + 1 + (node.style in ("|", ">"))


def _documents(path: str, text: str) -> list[yaml.Node]:
    try:
        return compose(path, text)
    except BadInput as error:
        raise Unavailable(f"its YAML cannot be read: {error.message}") from error


def _snippet(step: yaml.Node, job: yaml.Node | None, top: yaml.Node) -> Snippet | None:
    head, run = step.start_mark.line + 1, _at(step, "run")
    if not isinstance(run, yaml.ScalarNode):
        action = _text(step, "uses").partition("@")[0]
        # Any other action stands for a program of its name.
        return Snippet(_CHECKING_ACTIONS.get(action, action.rpartition("/")[2]), head, head=head) if action else None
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
    line = _first_line(run)
    return Snippet(script, line, (), errexit, pipefail, keeps_lines=run.style == "|", is_shell=is_shell, head=head)


def _excuse(owner: yaml.Node | None, text: str, context: str, name: str, field: str) -> Excuse | None:
    """None as well where the workflow goes on to read how the step or job ended."""
    setting = _at(owner, "continue-on-error")
    is_always = re.fullmatch(r"true|\$\{\{ *true *\}\}", _text(setting).lower())
    if setting is None or not (is_always or _BY_PLATFORM.fullmatch(_text(setting))):
        return None
    spelling = "`continue-on-error`" if is_always else "on some platforms, `continue-on-error`"
    return None if _is_read(text, context, name, field) else Excuse(spelling, setting.start_mark.line + 1)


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
