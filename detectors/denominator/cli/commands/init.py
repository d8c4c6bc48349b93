"""`detect init`."""

from __future__ import annotations

import os
import shlex
import sys
from argparse import Namespace
from pathlib import Path

from denominator.authoring.drafting import (
    Draft,
    draft_from_commits,
    draft_from_project,
    draft_gate,
    draft_settings,
    recent_commits,
)
from denominator.cli.streams import say, tolerating_closed_pipe
from denominator.contract.settings import SETTINGS_FILE
from denominator.engine.run.contracts import DEFAULT_NAME, DEFAULT_NAMES, path_from_top
from denominator.errors import UsageError
from denominator.evidence.atomic import write_whole
from denominator.evidence.checkout import Checkout
from denominator.evidence.trees import Root
from denominator.render.safe import encodable


def execute(arguments: Namespace) -> int:
    present = (name for name in DEFAULT_NAMES if os.path.lexists(arguments.folder / name))
    contract: str = next(present, DEFAULT_NAME) if arguments.contract is None else arguments.contract
    target: Path = arguments.folder / contract
    if not arguments.stdout:
        if os.path.isdir(target):
            raise UsageError(f"{contract} is a folder", f"Name a file, such as {DEFAULT_NAME}.")
        if os.path.lexists(target) and not arguments.force:
            hint = "Pass --force to replace it, --contract to name another file, or --stdout to print the draft."
            raise UsageError(f"{contract} exists already", hint)
    checkout = Checkout.find(arguments.folder)
    is_for_a_job = arguments.job or arguments.revision is not None or arguments.contract is not None
    git = checkout.git if arguments.folder == checkout.top and not is_for_a_job else None
    if git:
        draft = draft_gate(checkout.disk(), _name(arguments.folder), recent_commits(git))
    else:
        draft = _draft(checkout, arguments.folder, target, arguments.revision)
    if arguments.stdout:
        with tolerating_closed_pipe():
            sys.stdout.write(_for_stream(draft.text, sys.stdout.encoding or "utf-8"))
        return 0
    if git:
        _save_gate(checkout, contract, draft)
    else:
        _save(target, draft.text)
        _say_what_is_next(contract, draft, has_git=checkout.git is not None)
    return 0


def _name(folder: Path) -> str:
    return encodable(folder.name).strip() or "project"


def _save_gate(checkout: Checkout, contract: str, draft: Draft) -> None:
    """Settings that are there stay, even with --force."""
    has_settings = os.path.lexists(checkout.top / SETTINGS_FILE)
    settings = None if has_settings else draft_settings(checkout.disk(), contract)
    _save(checkout.top / contract, draft.text)
    if settings:
        _save(checkout.top / SETTINGS_FILE, settings.text)
    say(f"Wrote {contract} and {SETTINGS_FILE}." if settings else f"Wrote {contract}, and kept your settings.")
    for note in draft.notes:
        say(f"  {note}")
    say("")
    say("Next:")
    say("  1. `detect plan` shows what the gate expects, and `detect replay` judges your past commits.")
    say(f"  2. Commit {'both' if settings else 'it'} to the default branch: the copy from before a run judges it.")
    say("  3. `detect install github` gates every pull request. For one job's contract, see `detect init --job`.")


def _draft(checkout: Checkout, folder: Path, target: Path, revision: str | None) -> Draft:
    name = _name(folder)
    if revision is None:
        inside = folder.relative_to(checkout.top).as_posix()
        if inside == ".":
            return draft_from_project(checkout.disk(), name)
        root = Path(os.path.relpath(folder, target.parent.resolve())).as_posix()
        return draft_from_project(Root(inside).view(checkout.disk()), name, root)
    if checkout.git is None:
        raise UsageError("--from needs a git repository", "Run `detect init` without it.")
    try:
        return draft_from_commits(checkout.git, revision, name, path_from_top(checkout, target))
    finally:
        checkout.git.close()


def _for_stream(text: str, encoding: str) -> str:
    """Only quoted values and comments hold other than ASCII, and YAML reads these escapes there."""
    return text if encoding.lower().startswith("utf") else text.encode("ascii", "backslashreplace").decode()


def _save(target: Path, text: str) -> None:
    """A failed write leaves the former contract as it was."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        write_whole(target, text.encode())
    except OSError as error:
        raise UsageError(f"the contract cannot be written to {target}: {error.strerror}") from error


def _say_what_is_next(contract: str, draft: Draft, *, has_git: bool) -> None:
    option = "" if contract in DEFAULT_NAMES else f" --contract {shlex.quote(contract)}"
    say(f"Wrote {contract}.")
    for note in draft.notes:
        say(f"  {note}")
    say("")
    say("Next:")
    steps = [
        f"Fit it to the job. `detect plan{option}` shows what it expects.",
        *(["Commit it: the copy from before the run is the one that judges."] if has_git else []),
        f"Run `detect start{option}`, then the agent, then `detect{option}`.",
    ]
    for number, step in enumerate(steps, 1):
        say(f"  {number}. {step}")
    if not has_git:
        say("Without git, only `detect start` can tell what the run changed.")
