"""The base and the run of a real folder, read through git's plumbing. Nothing here writes to the repository."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from denominator.evidence.cache import NO_CACHE, Cache
from denominator.evidence.checkout.location import Checkout

if TYPE_CHECKING:
    from denominator.evidence.attempts import Attempt
    from denominator.evidence.checkout.live_history import LiveHistory

__all__ = ["Checkout", "open_history"]


def open_history(
    checkout: Checkout,
    base: str | None,
    environ: Mapping[str, str],
    cache: Cache = NO_CACHE,
    attempt: Attempt | None = None,
) -> LiveHistory:
    """The run since `base`, `attempt` or the best base that can be found. Raises `UsageError` for a bad one."""
    # Imported late because attempts are built on this package.
    from denominator.evidence.attempts import Attempts
    from denominator.evidence.checkout.bases import attribute_attempt, attribute_run
    from denominator.evidence.checkout.live_history import LiveHistory

    attempt = (attempt or Attempts(checkout).current()) if base is None else None
    if attempt:
        return LiveHistory(checkout, attribute_attempt(checkout.git, attempt), attempt.frozen, environ, cache)
    return LiveHistory(checkout, attribute_run(checkout.git, base, environ), None, environ, cache)
