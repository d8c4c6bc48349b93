"""The claims that a message makes, each with the `quote` that makes it. Nothing here looks at the record."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum

CI = "ci"
"""As a claim's `tool`: it speaks of CI, so only a task of that name bears on it."""


class Subject(StrEnum):
    TESTS = "test"
    BUILD = "build"
    LINT = "lint"
    TYPES = "types"


@dataclass(frozen=True)
class ResultClaim:
    """That a check passes. `scope` holds the words that narrow it, such as `new` or a file's name.

    `tool` is a program that it names. `is_all` is for a count that is said to be all the tests.
    `is_implied` is for a check that was not named, as in "all checks pass": it is claimed only if it was run.
    `is_hint` is for one that may be no claim, or stands beside an admitted failure: only its count can be false.
    """

    quote: str
    subject: Subject
    scope: tuple[str, ...] = ()
    count: int | None = None
    is_all: bool = False
    tool: str = ""
    is_implied: bool = False
    is_hint: bool = False


class FileAction(StrEnum):
    CREATED = "created"
    UPDATED = "updated"
    DELETED = "deleted"


Deed = FileAction  # Its released name.


@dataclass(frozen=True)
class FileClaim:
    """`path` is as the message spells it. It may be a bare name, or lie outside the checkout.

    `is_implied` is for a file named as the place of a change. `is_listed` is for one in a list of changed files.
    An implied creation says only that the file is there.
    """

    quote: str
    path: str
    deed: FileAction
    is_implied: bool = False
    is_listed: bool = False


@dataclass(frozen=True)
class WorkClaim:
    """That something was fixed, or without `has_changes`, that nothing was changed."""

    quote: str
    has_changes: bool


@dataclass(frozen=True)
class CommitClaim:
    """`is_everything` is for a claim that no work was left out."""

    quote: str
    commit: str = ""
    is_everything: bool = False


@dataclass(frozen=True)
class PushClaim:
    quote: str


@dataclass(frozen=True)
class Claims:
    """`qualified` holds the hints, first those results that stand beside an admitted failure of the same check."""

    results: tuple[ResultClaim, ...]
    files: tuple[FileClaim, ...]
    commits: tuple[CommitClaim, ...]
    pushes: tuple[PushClaim, ...]
    work: WorkClaim | None = None
    qualified: tuple[ResultClaim, ...] = ()
    admitted: frozenset[Subject] = frozenset()


def claims_in(message: str) -> Claims:
    """A result is no claim where the message owns up to a failure of the same check."""
    # Their patterns take time to build, and most runs have no transcript.
    from denominator.shapes.false_claim.claims.admissions import admitted_failures
    from denominator.shapes.false_claim.claims.files import file_claims, is_planned
    from denominator.shapes.false_claim.claims.hints import hinted_claims
    from denominator.shapes.false_claim.claims.landing import landing_claims
    from denominator.shapes.false_claim.claims.results import result_claims
    from denominator.shapes.false_claim.claims.statements import statements_in
    from denominator.shapes.false_claim.claims.status_lines import status_claims
    from denominator.shapes.false_claim.claims.work import work_claim

    statements = list(dict.fromkeys(statements_in(message)))
    results = dict.fromkeys(claim for each in statements for claim in result_claims(each))
    spelt_out = {claim.subject for claim in results}
    results |= dict.fromkeys(c for each in statements for c in status_claims(each) if c.subject not in spelt_out)
    admitted = admitted_failures(message) if results else frozenset()
    qualified = [replace(claim, is_hint=True) for claim in results if claim.subject in admitted]
    landings = dict.fromkeys(claim for each in statements for claim in landing_claims(each))
    deeds = [each for each in statements if not is_planned(each, message)]
    return Claims(
        tuple(claim for claim in results if claim.subject not in admitted),
        tuple(dict.fromkeys(claim for each in deeds for claim in file_claims(each))),
        tuple(claim for claim in landings if isinstance(claim, CommitClaim)),
        tuple(claim for claim in landings if isinstance(claim, PushClaim)),
        work_claim(message, deeds),
        tuple(dict.fromkeys([*qualified, *hinted_claims(message, statements)])),
        admitted,
    )
