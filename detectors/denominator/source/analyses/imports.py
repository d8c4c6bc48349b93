"""What each file imports."""

from __future__ import annotations

from collections.abc import Sequence

from denominator.source.analysis import Analysis
from denominator.source.module import Import, Module


def _find(module: Module) -> Sequence[Import]:
    return module.imports


IMPORTS = Analysis(Import, _find)
