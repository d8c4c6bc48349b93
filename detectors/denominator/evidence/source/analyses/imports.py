"""What each file imports."""

from __future__ import annotations

from collections.abc import Sequence

from denominator.evidence.source.analysis import Analysis
from denominator.evidence.source.module import Import, Module


def _find(module: Module) -> Sequence[Import]:
    return module.imports


IMPORTS = Analysis(Import, _find)
