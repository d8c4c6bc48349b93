"""The hooks for pre-commit."""

from __future__ import annotations

import json
import re

import yaml

from denominator.authoring.drafting.writing import plain_or_quoted, scalar
from denominator.authoring.installing.files import EditedFile, Installation
from denominator.authoring.installing.yaml_edits import YamlText, child, items_of, texts
from denominator.engine.run.contracts import DEFAULT_NAMES

# `detect` judges the whole job, which a commit halfway through would fail.
_HOOKS = {"detect-plan": ("detect plan --no-exec", "pre-commit"), "detect": ("detect", "pre-push")}


def edit(installation: Installation) -> EditedFile:
    config = YamlText(installation.open(".pre-commit-config.yaml"))
    repos = child(config.top, "repos")
    if repos and repos.value != "" and not isinstance(repos, yaml.SequenceNode):
        raise config.file.problem(config.offset(repos.start_mark), "`repos` must hold a list")
    if installation.remove:
        _remove(config)
    elif not any(_is_ours(hook) for repo in items_of(repos) for hook in items_of(child(repo, "hooks"))):
        _add(config, _entry(installation))
        config.file.notes.append("Turn it on with `pre-commit install -t pre-commit -t pre-push`.")
    return config.file


def _is_ours(hook: yaml.Node) -> bool:
    entry = "".join(texts(child(hook, "entry")))
    return "".join(texts(child(hook, "id"))) in _HOOKS and (not entry or "detect" in re.split(r"[\s/]", entry))


def _entry(installation: Installation) -> list[str]:
    """Without an upstream, the hooks run the `detect` that is on the path."""
    upstream = installation.upstream
    has_contract = any((installation.checkout.top / name).is_file() for name in DEFAULT_NAMES)
    lines = [f"- repo: {upstream.address}", f"  rev: {scalar(upstream.revision)}"] if upstream else ["- repo: local"]
    lines.append("  hooks:")
    for name, (command, stage) in _HOOKS.items():
        if has_contract or name == "detect":
            lines.append(f"    - id: {name}")
            if not upstream:
                keys = (f"name: {name}", f"entry: {plain_or_quoted(command)}", "language: system")
                lines += [f"      {key}" for key in (*keys, "pass_filenames: false", "always_run: true")]
            lines.append(f"      stages: [{stage}]")
    return lines


def _add(config: YamlText, lines: list[str]) -> None:
    repos = child(config.top, "repos")
    if repos is None:
        config.append(["repos:", *(f"  {line}" for line in lines)])
    elif config.top.flow_style or (repos.value and getattr(repos, "flow_style", False)):
        place = config.offset(repos.start_mark) + 1
        item = json.dumps(yaml.safe_load("\n".join(lines))[0])
        config.splice(place, place, f"{item}, " if repos.value else item)
    elif repos.value:
        config.append_item(repos, lines)
    else:
        start = len(config.file.text[: config.offset(repos.start_mark)].rstrip())
        config.splice(start, config.offset(repos.end_mark))
        indent = " " * (config.top.start_mark.column + 2)
        config.insert(config.file.text.find("\n", start) + 1 or len(config.file.text), [indent + x for x in lines])


def _remove(config: YamlText) -> None:
    while _remove_one(config):
        repos = child(config.top, "repos")
        if config.file.text.strip() == "repos:" and not config.file.place.is_symlink():
            config.file.text = ""
            return
        if repos and repos.value == "":
            place = config.offset(repos.start_mark)
            config.splice(place, place, " []")


def _remove_one(config: YamlText) -> bool:
    repos = child(config.top, "repos")
    for position, repo in enumerate(items_of(repos)):
        hooks = child(repo, "hooks")
        ours = [number for number, hook in enumerate(items_of(hooks)) if _is_ours(hook)]
        if repos and hooks and ours:
            config.remove(*((repos, position) if len(ours) == len(hooks.value) else (hooks, ours[0])))
            return True
    return False
