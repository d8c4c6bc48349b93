"""From the text of a message to the claims that it makes. Nothing here looks at the record."""

from __future__ import annotations

from denominator.shapes.false_claim.claims.files import file_claims
from denominator.shapes.false_claim.claims.landing import landing_claims
from denominator.shapes.false_claim.claims.model import Claims, CommitClaim, PushClaim
from denominator.shapes.false_claim.claims.results import admitted_failures, result_claims
from denominator.shapes.false_claim.claims.statements import statements_in


def claims_in(message: str) -> Claims:
    """A result is no claim where the message owns up to a failure of the same check."""
    statements = list(dict.fromkeys(statements_in(message)))
    results = dict.fromkeys(claim for each in statements for claim in result_claims(each))
    admitted = admitted_failures(message) if results else frozenset()
    landings = dict.fromkeys(claim for each in statements for claim in landing_claims(each))
    return Claims(
        tuple(claim for claim in results if claim.subject not in admitted),
        tuple(dict.fromkeys(claim for each in statements for claim in file_claims(each))),
        tuple(claim for claim in landings if isinstance(claim, CommitClaim)),
        tuple(claim for claim in landings if isinstance(claim, PushClaim)),
    )
