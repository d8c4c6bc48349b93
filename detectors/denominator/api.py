"""The stable API for detectors, built-in ones and anyone's alike. See docs/detectors.md."""

from denominator.contract.model import Cardinality, Contract, Handler, Reachable, Step, Verify
from denominator.contract.templates import Binding, Template
from denominator.errors import MissingFile, Unavailable
from denominator.evidence.formats.text import decode, is_binary
from denominator.evidence.globs import Glob, Globs
from denominator.evidence.history import Change, ChangeKind
from denominator.evidence.probes import CommandResult, Response
from denominator.evidence.source import is_test_path, without_comments
from denominator.evidence.trees import Tree
from denominator.model import LANGUAGES, Check, Location, Matrix, Rule, Status, counted, shortlist
from denominator.sdk.detector import Detector, Turn, hookimpl, import_submodules
from denominator.sdk.outputs import Output, Outputs
from denominator.sdk.run import Run

__all__ = [
    "LANGUAGES",
    "Binding",
    "Cardinality",
    "Change",
    "ChangeKind",
    "Check",
    "CommandResult",
    "Contract",
    "Detector",
    "Glob",
    "Globs",
    "Handler",
    "Location",
    "Matrix",
    "MissingFile",
    "Output",
    "Outputs",
    "Reachable",
    "Response",
    "Rule",
    "Run",
    "Status",
    "Step",
    "Template",
    "Tree",
    "Turn",
    "Unavailable",
    "Verify",
    "counted",
    "decode",
    "hookimpl",
    "import_submodules",
    "is_binary",
    "is_test_path",
    "shortlist",
    "without_comments",
]
