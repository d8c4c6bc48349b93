"""When things happened, in seconds since 1970, for the logs that have time stamps."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime

from denominator.evidence.transcripts.model import Transcript


def seconds_of(stamp: object) -> float | None:
    """None for anything but an ISO time with its zone."""
    try:
        moment = datetime.fromisoformat(stamp) if isinstance(stamp, str) else None
    except ValueError:
        return None
    return moment.timestamp() if moment and moment.tzinfo else None


def from_milliseconds(stamp: object) -> str | None:
    """The ISO time of a count of milliseconds since 1970."""
    if isinstance(stamp, int | float) and 0 < stamp < 1e13:
        return datetime.fromtimestamp(stamp / 1000, UTC).isoformat()
    return None


def time_at(log: Transcript, order: int) -> float | None:
    """When the call or the edit was asked for."""
    return seconds_of(log.stamps.get(order))


def in_order(logs: Sequence[Transcript]) -> Sequence[Transcript]:
    """By their last time stamps if all have one, and otherwise as they were named."""
    ends = {id(log): end for log in logs if (end := time_at(log, max(log.stamps, default=0)))}
    return sorted(logs, key=lambda log: ends[id(log)]) if len(ends) == len(logs) else logs
