"""All that a detector may import. The built-in detectors get the same as anyone's. See docs/detectors.md."""

from denominator.contract.choice import Standing
from denominator.contract.model import Cardinality, Contract, Handler, Reachable, Step, Verify
from denominator.contract.templates import Binding, Template
from denominator.errors import MissingFile, Unavailable
from denominator.evidence.diff import changed_lines
from denominator.evidence.formats.text import decode, is_binary
from denominator.evidence.gates.restrictions import Limit, Restriction, tests_of
from denominator.evidence.gates.selection import Invocation, invocations_in, restrictions_in
from denominator.evidence.gates.settings import Setting, is_configuration, settings_of
from denominator.evidence.gates.thresholds import Threshold, thresholds_in
from denominator.evidence.globs import Glob, Globs
from denominator.evidence.history import Change, ChangeKind
from denominator.evidence.probes import CommandResult, Response
from denominator.evidence.shell import CheckKind, Command, Masking, check_of, commands_of, scripts_of
from denominator.evidence.shell.hosts import shell_comments, shell_files
from denominator.evidence.shell.placed import Cause, Loss, PlacedCheck, checks_in, gap_in, losses_in
from denominator.evidence.source import SourceIndex, is_test_path, without_comments
from denominator.evidence.source.analyses.assertions import ROUTINES, Routine
from denominator.evidence.source.analyses.bodies import (
    HOLLOW_FUNCTIONS,
    TYPES,
    HollowFunction,
    Outcome,
    Trait,
    TypeOutline,
)
from denominator.evidence.source.analyses.branches import EXTENTS
from denominator.evidence.source.analyses.copies import LOCAL_SUBJECTS, LocalSubject
from denominator.evidence.source.analyses.flaws import TEST_FLAWS
from denominator.evidence.source.analyses.imports import IMPORTS
from denominator.evidence.source.analyses.literals import LITERALS_OF_TESTS, SPECIAL_CASES, LiteralsOfTest, SpecialCase
from denominator.evidence.source.analyses.marks import STUB_MARKS, StubMark
from denominator.evidence.source.analyses.outlines import DECLARATIONS, OUTLINES, Demand, Outline
from denominator.evidence.source.analysis import Analysis
from denominator.evidence.source.assertion_forms import Claim
from denominator.evidence.source.effects import effects
from denominator.evidence.source.flaws import FlawKind, says_nothing_is_raised
from denominator.evidence.source.languages import is_source
from denominator.evidence.source.module import Modifier, Module, Unparsable
from denominator.evidence.source.places import Effect, Place, same_suffix
from denominator.evidence.source.reach import Reach
from denominator.evidence.source.roles import foreign_by_path, is_production_path
from denominator.evidence.source.skips import Skipped
from denominator.evidence.source.symbols import Symbol, Symbols
from denominator.evidence.source.syntax import Kind, Node, last_name, names
from denominator.evidence.source.unwired import unwired
from denominator.evidence.source.words import vocabulary, words
from denominator.evidence.trees import Tree
from denominator.model import LANGUAGES, Check, Location, Matrix, Rule, Status, counted, shortlist
from denominator.sdk.contents import Shortfall, ShortfallKind, compare_with_source, mentioned_in, output_schema
from denominator.sdk.detector import Detector, Turn, builtin_fixtures, hookimpl, import_submodules
from denominator.sdk.flaws import flaw_checks
from denominator.sdk.outputs import Output, Outputs
from denominator.sdk.run import Run
from denominator.sdk.scripts import check_scripts
from denominator.sdk.waivers import Waiver, waivers_of

__all__ = [
    "DECLARATIONS",
    "EXTENTS",
    "HOLLOW_FUNCTIONS",
    "IMPORTS",
    "LANGUAGES",
    "LITERALS_OF_TESTS",
    "LOCAL_SUBJECTS",
    "OUTLINES",
    "ROUTINES",
    "SPECIAL_CASES",
    "STUB_MARKS",
    "TEST_FLAWS",
    "TYPES",
    "Analysis",
    "Binding",
    "Cardinality",
    "Cause",
    "Change",
    "ChangeKind",
    "Check",
    "CheckKind",
    "Claim",
    "Command",
    "CommandResult",
    "Contract",
    "Demand",
    "Detector",
    "Effect",
    "FlawKind",
    "Glob",
    "Globs",
    "Handler",
    "HollowFunction",
    "Invocation",
    "Kind",
    "Limit",
    "LiteralsOfTest",
    "LocalSubject",
    "Location",
    "Loss",
    "Masking",
    "Matrix",
    "MissingFile",
    "Modifier",
    "Module",
    "Node",
    "Outcome",
    "Outline",
    "Output",
    "Outputs",
    "Place",
    "PlacedCheck",
    "Reach",
    "Reachable",
    "Response",
    "Restriction",
    "Routine",
    "Rule",
    "Run",
    "Setting",
    "Shortfall",
    "ShortfallKind",
    "Skipped",
    "SourceIndex",
    "SpecialCase",
    "Standing",
    "Status",
    "Step",
    "StubMark",
    "Symbol",
    "Symbols",
    "Template",
    "Threshold",
    "Trait",
    "Tree",
    "Turn",
    "TypeOutline",
    "Unavailable",
    "Unparsable",
    "Verify",
    "Waiver",
    "builtin_fixtures",
    "changed_lines",
    "check_of",
    "check_scripts",
    "checks_in",
    "commands_of",
    "compare_with_source",
    "counted",
    "decode",
    "effects",
    "flaw_checks",
    "foreign_by_path",
    "gap_in",
    "hookimpl",
    "import_submodules",
    "invocations_in",
    "is_binary",
    "is_configuration",
    "is_production_path",
    "is_source",
    "is_test_path",
    "last_name",
    "losses_in",
    "mentioned_in",
    "names",
    "output_schema",
    "restrictions_in",
    "same_suffix",
    "says_nothing_is_raised",
    "scripts_of",
    "settings_of",
    "shell_comments",
    "shell_files",
    "shortlist",
    "tests_of",
    "thresholds_in",
    "unwired",
    "vocabulary",
    "waivers_of",
    "without_comments",
    "words",
]
