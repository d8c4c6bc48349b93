"""`detect prove`."""

from __future__ import annotations

import sys
from argparse import Namespace

from denominator.cli.progress import terminal_progress
from denominator.cli.streams import tolerating_closed_pipe
from denominator.engine.proof.prover import Proof, prove
from denominator.engine.registry import load_registry
from denominator.engine.selection import Selection
from denominator.render.proof import show_proofs

_UNPROVEN = 3


def execute(arguments: Namespace) -> int:
    registry, selection = load_registry(), Selection(arguments.select, arguments.ignore)
    selection.check_names(registry.vocabulary.codes)
    with terminal_progress(sys.stderr) as progress:
        proofs = prove(registry, list(filter(selection.includes, registry.rules)), progress)
    proofs += [
        Proof(code, "", f"the detector could not be loaded: {cause}")
        for name, cause in registry.broken.items()
        if selection.includes(code := f"{name}/not-loaded")
    ]
    with tolerating_closed_pipe():
        show_proofs(proofs, registry.rules, sys.stdout)
    return _UNPROVEN if not proofs or any(proof.complaint for proof in proofs) else 0
