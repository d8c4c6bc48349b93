"""`detect install`."""

from __future__ import annotations

import shlex
import shutil
from argparse import Namespace

from denominator.authoring.installing import EditedFile, Installation, find_upstream, plan_edits, save_all
from denominator.authoring.installing.agents import AGENTS
from denominator.cli.streams import say
from denominator.evidence.checkout import Checkout


def execute(arguments: Namespace) -> int:
    checkout = Checkout.find(arguments.folder)
    installation = Installation(checkout, find_upstream(arguments.source), arguments.remove)
    edits = plan_edits(installation, arguments.targets)
    if not arguments.dry_run:
        save_all(edits)
    for edit in edits:
        say(_headline(edit, arguments))
        for note in dict.fromkeys(edit.notes):
            say(f"  {note}")
        if not arguments.remove and checkout.git and checkout.git.answer("check-ignore", "--", edit.path):
            say(f"  Git ignores it. To share it, run `git add --force {shlex.quote(edit.path)}`.")
        for line in edit.diff() if arguments.dry_run else ():
            say(line.expandtabs(4))
    if not arguments.remove and AGENTS.keys() & set(arguments.targets) and not shutil.which("detect"):
        say("`detect` is not on PATH. Until it is on the agent's, the hooks check nothing.")
    return 0


def _headline(edit: EditedFile, arguments: Namespace) -> str:
    if not edit.is_change:
        return f"Nothing to remove from {edit.path}." if arguments.remove else f"{edit.path} runs detect already."
    verb = "delete" if edit.is_deletion else "create" if edit.stored is None else "update"
    return f"Would {verb} {edit.path}." if arguments.dry_run else f"{verb.capitalize()}d {edit.path}."
