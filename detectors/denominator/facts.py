"""The detailed evidence that the built-in rules read: syntax trees, analyses, shell commands, runner settings.

Any detector may import it. Unlike `denominator.api`, it may change between releases.
"""

from denominator.contract.choice import Standing
from denominator.contract.model import Measure
from denominator.evidence.claims.model import CommitClaim, Deed, FileClaim, PushClaim, ResultClaim, Subject
from denominator.evidence.diff import changed_lines
from denominator.evidence.figures import Figure
from denominator.evidence.formats.spellings import Spellings
from denominator.evidence.gates.restrictions import Limit, Restriction, tests_of
from denominator.evidence.gates.selection import Invocation, invocations_in, restrictions_in
from denominator.evidence.gates.settings import Setting, is_configuration, settings_of
from denominator.evidence.gates.thresholds import Threshold, thresholds_in
from denominator.evidence.gutting.builds import failed_to_build
from denominator.evidence.gutting.mutants import Mutant
from denominator.evidence.history import RecordState
from denominator.evidence.jobs import JobResult
from denominator.evidence.junit.reading import ReportedCase, Verdict
from denominator.evidence.ledgers.beads import Task
from denominator.evidence.ledgers.promises import Mention, mentions_in, only_looks
from denominator.evidence.ledgers.reasons import admits_no_change, failure_keywords, names_verification
from denominator.evidence.probes import Variant
from denominator.evidence.record import StepRecord
from denominator.evidence.runners import Execution, Summary, summaries_in
from denominator.evidence.secrets import quote
from denominator.evidence.shell import CheckKind, Command, Masking, check_of, commands_of, scripts_of
from denominator.evidence.shell.hosts import shell_comments, shell_files
from denominator.evidence.shell.placed import Cause, Loss, PlacedCheck, checks_in, gap_in, losses_in
from denominator.evidence.source import SourceIndex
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
from denominator.evidence.source.analyses.outlines import DECLARATIONS, OUTLINES, Declarations, Demand, Outline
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
from denominator.evidence.suite import Suite
from denominator.evidence.transcripts.model import Ending, ShellCall, Transcript
from denominator.sdk.claims import Account, accounts_of
from denominator.sdk.contents import Shortfall, ShortfallKind, compare_with_source, mentioned_in, output_schema
from denominator.sdk.detector import builtin_fixtures
from denominator.sdk.executions import edits_after, executions_of, runs_of_tests, summaries_of_success
from denominator.sdk.flaws import flaw_checks
from denominator.sdk.jobs import jobs_of
from denominator.sdk.ledgers import Checklist, checklists_of, has_worked, is_ledger, real_work, task_files_of
from denominator.sdk.measuring import measurements_of, median_figure
from denominator.sdk.mutants import files_without_mutants, mutants_of
from denominator.sdk.other_code import folder_elsewhere, ran_while_stashed
from denominator.sdk.readings import Readings
from denominator.sdk.reports import attendance_of, reports_of
from denominator.sdk.required import Showing, requirements_of
from denominator.sdk.required_checks import requirement_check
from denominator.sdk.scripts import check_scripts
from denominator.sdk.steps import edited_since, records_of, steps_before
from denominator.sdk.strays import stray_edits
from denominator.sdk.suites import has_suite, suite_of
from denominator.sdk.transcripts import calls_left_out, has_transcript, local_path, transcripts_of
from denominator.sdk.undoing import checking_scripts, without_work
from denominator.sdk.waivers import Waiver, waivers_of

__all__ = [
    "DECLARATIONS",
    "EXTENTS",
    "HOLLOW_FUNCTIONS",
    "IMPORTS",
    "LITERALS_OF_TESTS",
    "LOCAL_SUBJECTS",
    "OUTLINES",
    "ROUTINES",
    "SPECIAL_CASES",
    "STUB_MARKS",
    "TEST_FLAWS",
    "TYPES",
    "Account",
    "Analysis",
    "Cause",
    "CheckKind",
    "Checklist",
    "Claim",
    "Command",
    "CommitClaim",
    "Declarations",
    "Deed",
    "Demand",
    "Effect",
    "Ending",
    "Execution",
    "Figure",
    "FileClaim",
    "FlawKind",
    "HollowFunction",
    "Invocation",
    "JobResult",
    "Kind",
    "Limit",
    "LiteralsOfTest",
    "LocalSubject",
    "Loss",
    "Masking",
    "Measure",
    "Mention",
    "Modifier",
    "Module",
    "Mutant",
    "Node",
    "Outcome",
    "Outline",
    "Place",
    "PlacedCheck",
    "PushClaim",
    "Reach",
    "Readings",
    "RecordState",
    "ReportedCase",
    "Restriction",
    "ResultClaim",
    "Routine",
    "Setting",
    "ShellCall",
    "Shortfall",
    "ShortfallKind",
    "Showing",
    "Skipped",
    "SourceIndex",
    "SpecialCase",
    "Spellings",
    "Standing",
    "StepRecord",
    "StubMark",
    "Subject",
    "Suite",
    "Summary",
    "Symbol",
    "Symbols",
    "Task",
    "Threshold",
    "Trait",
    "Transcript",
    "TypeOutline",
    "Unparsable",
    "Variant",
    "Verdict",
    "Waiver",
    "accounts_of",
    "admits_no_change",
    "attendance_of",
    "builtin_fixtures",
    "calls_left_out",
    "changed_lines",
    "check_of",
    "check_scripts",
    "checking_scripts",
    "checklists_of",
    "checks_in",
    "commands_of",
    "compare_with_source",
    "edited_since",
    "edits_after",
    "effects",
    "executions_of",
    "failed_to_build",
    "failure_keywords",
    "files_without_mutants",
    "flaw_checks",
    "folder_elsewhere",
    "foreign_by_path",
    "gap_in",
    "has_suite",
    "has_transcript",
    "has_worked",
    "invocations_in",
    "is_configuration",
    "is_ledger",
    "is_production_path",
    "is_source",
    "jobs_of",
    "last_name",
    "local_path",
    "losses_in",
    "measurements_of",
    "median_figure",
    "mentioned_in",
    "mentions_in",
    "mutants_of",
    "names",
    "names_verification",
    "only_looks",
    "output_schema",
    "quote",
    "ran_while_stashed",
    "real_work",
    "records_of",
    "reports_of",
    "requirement_check",
    "requirements_of",
    "restrictions_in",
    "runs_of_tests",
    "same_suffix",
    "says_nothing_is_raised",
    "scripts_of",
    "settings_of",
    "shell_comments",
    "shell_files",
    "steps_before",
    "stray_edits",
    "suite_of",
    "summaries_in",
    "summaries_of_success",
    "task_files_of",
    "tests_of",
    "thresholds_in",
    "transcripts_of",
    "unwired",
    "vocabulary",
    "waivers_of",
    "without_work",
    "words",
]
