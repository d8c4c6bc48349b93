"""Reads `--task` and `--claims`."""

from __future__ import annotations

import os
import posixpath
from dataclasses import replace
from pathlib import Path

from denominator import limits
from denominator.contract.demands import task_contract
from denominator.contract.loader import Vocabulary
from denominator.engine.run.contracts import is_outside, path_from_top, without_waiting
from denominator.engine.run.options import Options
from denominator.errors import BadInput, Unavailable, UsageError
from denominator.evidence.checkout import Checkout
from denominator.evidence.criteria import contracts_in
from denominator.evidence.formats.text import decode, is_binary
from denominator.evidence.history import History
from denominator.evidence.record import MarkdownFile
from denominator.plugin.evidence import Evidence
from denominator.plugin.run import Run


def add_task(evidence: Evidence, options: Options, checkout: Checkout, vocabulary: Vocabulary) -> list[Run]:
    """Puts the task and the claims in the record, and gives a run for each `detect` block. Raises `UsageError`."""
    tasks, contracts, unfetched = [], [], list(options.unfetched)
    for path, given in {_path(checkout, options.folder / each): each for each in options.tasks}.items():
        try:
            text = _decoded(given, _task(options, evidence.history, path, given))
        except Unavailable as error:
            unfetched.append(error.message)
            continue
        tasks.append(MarkdownFile(posixpath.basename(path) if is_outside(path) else path, text))
        blocks = contracts_in(text)
        if len(blocks) > limits.TASK_CONTRACTS:
            message = f"the task has more than the limit of {limits.TASK_CONTRACTS} `detect` blocks"
            raise BadInput.at(given, None, message, "Join them.")
        for number, block in enumerate(blocks, 1):
            contracts.append(task_contract(given, path if number == 1 else f"{path}#{number}", block, vocabulary))
    claims = None
    if options.claims:
        # A hook may ask before the agent has written them.
        is_unwritten = options.live and not (options.folder / options.claims).exists()
        data = b"" if is_unwritten else _from_disk(options, options.claims)
        claims = MarkdownFile(options.claims, _decoded(options.claims, data))
        evidence.bookkeeping.add(path_from_top(checkout, options.folder / options.claims))
    evidence.record = replace(evidence.record, tasks=tasks, claims=claims, unfetched=unfetched)
    return [Run(evidence, each) for each in contracts]


def _path(checkout: Checkout, place: Path) -> str:
    """A name inside the tree stays inside, even if the run has made one of its folders a link that leads out."""
    written = Path(os.path.abspath(place))
    if written.is_relative_to(checkout.top):
        return written.relative_to(checkout.top).as_posix()
    return path_from_top(checkout, place)


def _task(options: Options, history: History, path: str, given: str) -> bytes:
    if is_outside(path) or not history.has_past or (options.trust_edits and history.after.exists(path)):
        return _from_disk(options, given)
    for tree in filter(None, (history.before_switch(), history.before)):
        if tree.exists(path):
            return tree.read(path)
    if history.after.exists(path):
        raise Unavailable(f"the task {path} is new in this run: commit it first, or keep it outside the project")
    raise UsageError(f"{given}: no such task, now or at the base", "Check the path.")


def _from_disk(options: Options, given: str) -> bytes:
    try:
        with open(options.folder / given, "rb", opener=without_waiting) as stream:
            return stream.read(limits.CHECKLIST_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{given} cannot be read: {error.strerror}", "Check the path.") from error


def _decoded(given: str, data: bytes) -> str:
    if len(data) > limits.CHECKLIST_BYTES:
        raise UsageError(f"{given} is larger than the limit of {limits.CHECKLIST_BYTES // limits.MIB} MiB")
    if is_binary(data):
        raise UsageError(f"{given} is not a text file", "Give it in Markdown.")
    return decode(data).replace("\r\n", "\n")
