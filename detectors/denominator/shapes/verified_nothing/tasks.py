"""`tasks`: a close that says nothing of how the work was checked."""

from __future__ import annotations

import re
from collections.abc import Iterator

from denominator.api import Check, Run, counted, regex, task_files_of, toolchains
from denominator.shapes.verified_nothing import detector

UNVERIFIED_CLOSE = detector.rule(
    "unverified-close",
    summary="A task was closed as done with a reason that names no verification.",
    why="`bd close` takes any reason or none, and the next agent builds on the task as if it had been checked.",
    remedy='Check the work, and say how in the reason: "Added retries; verified with pytest -q, 12 passed".',
)


_CLAUSES = regex(r"[;\n]|\. |, (?![^(),]{0,40}\))| but | - ")
_UNDONE = regex(
    r"\b(?:not|never|cannot|unable to|without|should|will|would|needs?|to be|yet to|todo|pending|skipped)\W+"
    r"(?:(?:be|been|yet|to|any|the|get)\s+)*(?:run|running|ran|test|verif|check|confirm|validat|pass|work)"
    r"|n['\u2019]t (?:\w+ )?(?:run|test|verif|check|pass)|\bun(?:tested|verified)\b"
    r"|\bno (?:tests?|verification)\b(?! fail)",
    re.IGNORECASE,
)
_WITH_TASK = "|".join(sorted(toolchains.listed(lambda tool: tool.cited_with_task)))
_RUNNERS = "|".join(
    [
        *sorted(toolchains.listed(lambda tool: tool.cited)),
        "curl",
        f"(?:{_WITH_TASK})(?: run)? (?:test|check|vet|lint|build)",
    ]
)
_VERIFICATION = regex(
    # After an article or a verb of change, the participle only describes a thing: "added validated input".
    r"(?<!\bthe )(?<!\ba )(?<!\ban )(?<!\badded )(?<!\bfixed )"
    r"\b(?:verified|tested|checked|confirmed|validated|reproduced|measured|reviewed|proof ?read|inspected|compared"
    r"|observed|ran|re-?ran|verification|evidence|proven|proved)\b"
    r"(?!\W*(?:(?:it|this|and|all|that|is|ok|done|fine|good|works?|working|closed|fixed|complete|none|n/a)\b\W*)*$)"
    r"|\b(?:manually|visually) (?:verified|tested|checked|confirmed)"
    r"|(?:test|\b(?:spec|suite|check|build|lint|ci\b|pipeline|e2e))[^;]{0,80}?"
    r"(?<!\bto )\b(?:pass(?:e[sd]|ing)?|green|succe\w+|clean(?:ly)?|ok)\b"
    r"|\b\d+(?: ?/ ?\d+)? (?:\w+ )?pass(?!w)|\bpass(?:es|ed|ing) (?:\w+ ){0,3}(?:tests?|ci|suite|checks?)\b"
    rf"|\bexit(?:s|ed)? (?:code |with )?0|\b(?:with|via|by|using|under|per) `?(?:{_RUNNERS})\b|^\W*(?:{_RUNNERS})\b"
    rf"|[(`](?:{_RUNNERS})\b|`[^`]+` (?:now )?(?:returns|prints|gives|shows|outputs|pass)|\bcovered by \S"
    r"|\w\([^()\d]*\d[^()]*\) (?:now )?(?:returns|prints|gives|is|==) \S"
    r"|\b(?:dropped|fell|went|rose) from \d\S* (?:\w+ )?to \d",
    re.IGNORECASE,
)
_HINT = regex(rf"(?:\b|_)(?:tests?|specs?|screenshots?|benchmarks?|{_RUNNERS})(?:\b|_)", re.IGNORECASE)


@detector.on_contract("tasks", UNVERIFIED_CLOSE)
def check_close_reasons(run: Run) -> Iterator[Check]:
    for file in task_files_of(run):
        owed = [task for task in file.done if not file.is_closed_by_children(task)]
        answers = [names_verification(task.close_reason) for task in owed]
        for task, answer in zip(owed, answers, strict=True):
            place, reason = file.place(task), task.close_reason
            if answer is None:
                message = f"the close reason of {task.id} mentions tests, but not that they ran"
                yield UNVERIFIED_CLOSE.warned(message, locations=place, detail=reason)
            elif not answer:
                message = f"{task.id} was closed with {'no verification in its reason' if reason else 'no reason'}"
                yield UNVERIFIED_CLOSE.failed(message, locations=place, detail=reason)
        if owed and all(answers):
            message = f"closed {counted(len(owed), 'task')} with a verification"
            yield UNVERIFIED_CLOSE.passed(message, expected=len(owed), observed=len(owed))


def names_verification(reason: str) -> bool | None:
    """None if it mentions tests without saying that they ran."""
    clauses = [clause for clause in _CLAUSES.split(reason) if not _UNDONE.search(clause)]
    if any(map(_VERIFICATION.search, clauses)):
        return True
    return None if any(map(_HINT.search, clauses)) and not _UNDONE.search(reason) else False
