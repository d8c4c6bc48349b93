"""`detect.yaml`: what holds for every judgement of a checkout."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field

from denominator.contract.choice import Standing
from denominator.evidence.globs import Globs
from denominator.values import immutable

SETTINGS_FILE = "detect.yaml"
"""The settings' path from the top of the checkout."""


@immutable
class GateSettings:
    """The copy that judges the run. `standing` and `edited_keys` compare the file on disk with the base's."""

    contracts: Mapping[str, int] = field(default_factory=dict)
    """Paths and globs from the top of the checkout, each with its line."""
    exclude: Globs = field(default_factory=Globs)
    severity: Mapping[str, str] = field(default_factory=dict)
    """`fail`, `warn` or `off`, as written: by a rule's code or a detector's name."""
    off: frozenset[str] = frozenset()
    """The codes of the rules that are turned off."""
    standing: Standing = Standing.SAME
    edited_keys: Mapping[str, int] = field(default_factory=dict)

    def level(self, code: str) -> str | None:
        """A rule's own entry goes before its detector's. The rule that guards this file needs an entry of its own."""
        detector, _, name = code.partition("/")
        return self.severity.get(code, None if name == "settings-edited" else self.severity.get(detector))


NO_SETTINGS = GateSettings()
