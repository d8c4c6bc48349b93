"""The workflow that gates every pull request."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import yaml

from denominator.authoring.drafting.writing import plain_or_quoted
from denominator.authoring.installing.files import EditedFile, Installation
from denominator.authoring.installing.origin import PLACEHOLDER, PLACEHOLDER_NOTE
from denominator.authoring.installing.yaml_edits import YamlText, child, entries, items_of, texts
from denominator.errors import BadInput
from denominator.toolchains._setups import setups_for

_FOLDER = ".github/workflows"
_HEADING = "# Written by `detect install github`, which leaves your edits alone."
_INPUTS = {"task": "issue", "claims": "pull-request", "comment": "true"}
_OPENING = """\
name: detect

on:
  pull_request:
    # The description and the labels are judged too.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:

permissions: {}

concurrency:
  group: detect-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  detect:
    name: detect
    # A merge queue takes only pull requests that have passed, and counts a skipped job as a pass.
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      issues: read # for the task
      pull-requests: write # for the comment
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
"""
_APPROVAL = """\
          # A person accepts edits to what judges the run by adding this label, anew after each push.
          trust-edits: ${{ github.event.action == 'labeled' && github.event.label.name == 'edits-approved' }}
"""


def edit(installation: Installation) -> EditedFile:
    workflow = next(_gates(installation), None)
    if installation.remove:
        return _remove(workflow) if workflow else installation.open(f"{_FOLDER}/detect.yml")
    file = workflow.file if workflow else _write(installation)
    if installation.upstream:
        file.text = file.text.replace(PLACEHOLDER.action, installation.upstream.action)
    elif PLACEHOLDER.action in file.text:
        file.notes.append(PLACEHOLDER_NOTE)
    if workflow:
        given = {key for _, step in _steps(workflow) for key, _ in entries(child(step, "with"))}
        if lacking := [f"`{key}: {value}`" for key, value in _INPUTS.items() if key not in given]:
            file.notes.append(f"It lacks {', '.join(lacking)}. Move it aside to get a new workflow.")
    return file


def _gates(installation: Installation) -> Iterator[YamlText]:
    """The workflows that judge pull requests already."""
    for place in sorted((installation.checkout.top / _FOLDER).glob("*.y*ml")):
        try:
            file = installation.open(f"{_FOLDER}/{place.name}")
            workflow = YamlText(file)
        except BadInput:
            if place.stem == "detect":
                raise
            continue
        if _HEADING in file.text or ("pull_request" in texts(child(workflow.top, "on")) and any(_steps(workflow))):
            yield workflow


def _steps(workflow: YamlText) -> Iterator[tuple[int, yaml.Node]]:
    """Those that use the Action, each with its job's position."""
    for position, (_, job) in enumerate(entries(child(workflow.top, "jobs"))):
        for step in items_of(child(job, "steps")):
            is_like_ours = _INPUTS.keys() <= dict(entries(child(step, "with"))).keys()
            if is_like_ours or "/denominator@" in "".join(texts(child(step, "uses"))).lower():
                yield position, step


def _remove(workflow: YamlText) -> EditedFile:
    file, jobs = workflow.file, child(workflow.top, "jobs")
    ours = {position for position, _ in _steps(workflow)}
    if _HEADING not in file.text:
        file.notes.append("It runs detect, but `detect install` did not write it. Edit it yourself.")
    elif len(ours) == len(entries(jobs)):
        file.text = ""
    else:
        for position in sorted(ours, reverse=True):
            workflow.remove(dict(entries(workflow.top))["jobs"], position)
        file.text = file.text.replace(_HEADING + file.newline, "")
    return file


def _write(installation: Installation) -> EditedFile:
    names = itertools.chain(["detect"], (f"detect-{number}" for number in itertools.count(2)))
    file = next(each for name in names if not (each := installation.open(f"{_FOLDER}/{name}.yml")).text.strip())
    steps = [
        *_preparation(installation, file),
        f"- uses: {(installation.upstream or PLACEHOLDER).action}",
        "  with:",
        *(f"    {key}: {value}" for key, value in _INPUTS.items()),
    ]
    body = "".join(f"      {line}\n" for line in steps)
    file.splice(0, len(file.text), f"{_HEADING}\n{_OPENING}{body}{_APPROVAL}")
    file.notes.append("Make `detect` a required check, and require a review for .github/.")
    return file


def _preparation(installation: Installation, file: EditedFile) -> Iterator[str]:
    """The steps after which the project's tests can run."""
    setups = [each for suite in installation.suites for each in setups_for(suite.command, suite.folder, suite.top)]
    actions: dict[str, dict[str, str]] = {}
    for setup in setups:
        for action, inputs in setup.actions.items():
            actions.setdefault(action, inputs)
    for action, inputs in actions.items():
        yield f"- uses: {action}"
        yield from ["  with:"] if inputs else []
        yield from (f"    {key}: {_inert(value)}" for key, value in inputs.items())
    for folder, command in dict.fromkeys((each.folder, command) for each in setups for command in each.commands):
        yield f"- run: {_inert(command)}"
        yield from [f"  working-directory: {_inert(folder)}"] if folder else []
    if setups:
        file.notes.append("It installs the tests' tools and dependencies. Add any service or secret that they need.")


def _inert(text: str) -> str:
    """A name from the project must not become one of GitHub's expressions."""
    return plain_or_quoted(text.replace("${{", "${{ '${{' }}"))
