"""The job for GitLab CI."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator

from denominator.authoring.drafting.writing import plain_or_quoted, scalar, unused
from denominator.authoring.installing.files import EditedFile, Installation
from denominator.authoring.installing.origin import PLACEHOLDER, PLACEHOLDER_NOTE, Upstream
from denominator.authoring.installing.yaml_edits import YamlText, child, entries, texts
from denominator.patterns import regex
from denominator.toolchains._setups import setups_for

_HEADING = "# Written by `detect install gitlab`, which leaves your edits alone."
_RUNS_DETECT = regex(r"(?m)^\s*(?:\S*/)?detect(?: +-|\s*$)")
_MERGE_REQUESTS = regex(r"merge_request|CI_MERGE_REQUEST|MergeRequest-Pipelines")
_NOT_JOBS = {"default", "include", "stages", "variables", "workflow"}
_REPORTS = "--output codequality=gl-code-quality-report.json --output junit=detect.xml"
# It has an environment of its own, so that its dependencies and the project's do not meet.
_HOME = "/tmp/detect"


def edit(installation: Installation) -> EditedFile:
    file = installation.open(".gitlab-ci.yml")
    pipeline = YamlText(file)
    if installation.remove:
        _remove(pipeline)
        return file
    if not _jobs(pipeline):
        unit = " " * pipeline.indent_unit()
        lines = [re.sub(r"\A(?:  )+", lambda gap: unit * (len(gap[0]) // 2), x) for x in _job(installation, pipeline)]
        pipeline.append(lines, apart=True)
    if installation.upstream:
        file.text = file.text.replace(_requirement(PLACEHOLDER), _requirement(installation.upstream))
    elif PLACEHOLDER.action in file.text:
        file.notes.append(PLACEHOLDER_NOTE)
    return file


def _jobs(pipeline: YamlText) -> list[tuple[int, str]]:
    """The position and the name of each job that runs detect."""
    return [
        (position, name)
        for position, (name, job) in enumerate(entries(pipeline.top))
        if any(map(_RUNS_DETECT.search, texts(child(job, "script"))))
    ]


def _remove(pipeline: YamlText) -> None:
    for position, name in reversed(_jobs(pipeline)):
        if re.fullmatch(r"detect(?:-\d+)?", name):
            pipeline.remove(pipeline.top, position, _HEADING)
        else:
            pipeline.file.notes.append(f"The job `{name}` runs detect, and is your own. Edit it yourself.")


def _job(installation: Installation, pipeline: YamlText) -> Iterator[str]:
    names = [name for name, _ in entries(pipeline.top)]
    stages = [stage for stage in texts(child(pipeline.top, "stages")) if not stage.startswith(".")]
    # Beside branch pipelines, a merge request's pipeline would hold this job alone, and decide the merge alone.
    has_others = "include" in names or any(name not in _NOT_JOBS and not name.startswith(".") for name in names)
    on_branches = has_others and not any(map(_MERGE_REQUESTS.search, texts(pipeline.top)))
    yield from (_HEADING, f"{unused('detect', names)}:")
    yield f"  stage: {scalar('test' if 'test' in stages or not stages else stages[-1])}"
    yield from ("  image: python:3.13", "  needs: []", "  inherit: {default: [tags]}", "  variables: {GIT_DEPTH: 0}")
    yield "  rules:"
    if on_branches:
        yield "    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH"
        script = [
            'git fetch origin "+$CI_DEFAULT_BRANCH:refs/remotes/origin/$CI_DEFAULT_BRANCH"',
            f'{_HOME}/bin/detect --base "origin/$CI_DEFAULT_BRANCH" {_REPORTS}',
        ]
        pipeline.file.notes.append("The other jobs run on branches, so it judges each against the default branch.")
    else:
        yield '    - if: $CI_PIPELINE_SOURCE == "merge_request_event"'
        script = [
            f"printf '%s\\n' \"$CI_MERGE_REQUEST_DESCRIPTION\" >{_HOME}/claims.md",
            f"{_HOME}/bin/detect --claims {_HOME}/claims.md {_REPORTS}",
        ]
    own = [f"python -m venv {_HOME}", f"{_HOME}/bin/pip install {_requirement(installation.upstream or PLACEHOLDER)}"]
    for key, commands in (("before_script", [*own, *_preparation(installation, pipeline.file)]), ("script", script)):
        yield f"  {key}:"
        yield from (f"    - {plain_or_quoted(command)}" for command in commands)
    yield from ("  artifacts:", "    when: always")
    yield "    reports: {codequality: gl-code-quality-report.json, junit: detect.xml}"


def _preparation(installation: Installation, file: EditedFile) -> list[str]:
    """The commands after which the project's tests can run."""
    setups = [each for suite in installation.suites for each in setups_for(suite.command, suite.folder, suite.top)]
    packages = dict.fromkeys(name for each in setups for name in (each.debian or "").split())
    commands = [f"apt-get update && apt-get install -y {' '.join(packages)}"] if packages else []
    for setup in setups:
        if setup.debian is None:
            file.notes.append(f"The image lacks {setup.name}. Install it under `before_script`.")
            continue
        commands += setup.without_actions
        commands += [f"(cd {shlex.quote(f'./{setup.folder}')} && {x})" if setup.folder else x for x in setup.commands]
    return list(dict.fromkeys(commands))


def _requirement(upstream: Upstream) -> str:
    return f"git+{upstream.address}@{upstream.revision}"
