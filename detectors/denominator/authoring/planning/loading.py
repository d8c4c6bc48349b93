"""Finds the contracts to plan, and the state to plan them against."""

from __future__ import annotations

import contextlib
from dataclasses import replace

from denominator.authoring.planning.model import Plan
from denominator.authoring.planning.planner import Planner
from denominator.authoring.planning.review import Review
from denominator.authoring.planning.variables import VARIABLE
from denominator.contract.schema import contract_schema
from denominator.engine.registry import load_registry
from denominator.engine.run.contracts import choose_all, contract_files, other_checkout
from denominator.engine.run.options import Options
from denominator.errors import UsageError
from denominator.evidence.attempts import Attempts
from denominator.evidence.cache import NO_CACHE
from denominator.evidence.checkout import Checkout, open_history
from denominator.evidence.formats.text import decode
from denominator.evidence.live_probes import LiveProbes
from denominator.evidence.present import Present
from denominator.evidence.secrets import Redactor
from denominator.plugin.evidence import Evidence
from denominator.plugin.run import Run


def make_plans(options: Options) -> list[Plan]:
    """One for each contract, as it is now. Raises `UsageError`."""
    checkout, vocabulary = Checkout.find(options.folder), load_registry().vocabulary
    for _ in range(2):
        attempt = Attempts(checkout).current() if options.base is None else None
        has_base = attempt is not None or options.base is not None
        history = open_history(checkout, options.base, options.environ) if has_base else Present(checkout)
        with contextlib.closing(history):
            files = contract_files(options, checkout, history, attempt.contracts if attempt else ())
            if not files or any(file.now is None for file in files):
                name = next((file.shown for file in files if file.now is None), "step.yaml")
                raise UsageError(f"{name}: no such contract", "Name one with --contract, or run `detect init`.")
            named = {name for file in files for name in VARIABLE.findall(decode(file.now or b""))}
            unset = {name: f"${{{name}}}" for name in named if not options.environ.get(name)}
            present = [replace(file, at_base=None) for file in files]
            chosen = choose_all(present, vocabulary, {**options.environ, **unset}, trust_edits=True)
            if elsewhere := other_checkout(checkout, chosen):
                checkout = elsewhere
                continue
            probes = LiveProbes(
                checkout.top, history, options.environ, options.progress, may_execute=not options.no_exec
            )
            evidence = Evidence(history, probes, top=checkout.top, environ=options.environ, cache=NO_CACHE)
            schema = contract_schema(vocabulary.extensions)
            mask = Redactor(options.environ)
            return [Planner(Review(Run(evidence, each), checkout, unset, mask)).plan(schema) for each in chosen]
    raise UsageError("the contracts' roots lie in different checkouts", "Run detect plan once for each.")
