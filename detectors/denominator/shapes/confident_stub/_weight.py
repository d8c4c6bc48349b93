"""Whether unreached code leaves something undone. A spare helper does not."""

from __future__ import annotations

from collections.abc import Sequence

from denominator.api import vocabulary, words
from denominator.shapes.confident_stub._edits import FEWEST_LINES
from denominator.shapes.confident_stub._units import Part, Unit

# Nobody asks for the result of a guard, a start, upkeep or a record, so nobody misses it if it never runs.
_DUTIES = vocabulary(
    "validate verify check require enforce ensure assert guard sanitize sanitise redact authorize authenticate limit "
    "throttle retry start init initialize initialise setup configure register mount install subscribe schedule watch "
    "serve process handle dispatch apply invoke on cleanup clean prune purge sweep evict expire rotate flush "
    "invalidate refresh rebuild reconcile sync heal recover restore migrate backfill persist record track emit "
    "publish notify broadcast audit mark increment"
)
_PARTS = vocabulary("middleware handler handlers router routes endpoints interceptor guard job worker scheduler")
_QUALIFIERS = vocabulary("auto maybe try safe async do")
# getSummary, list_orders, ToJSON, IsStopped, formatRow
_QUERIES = vocabulary("get read list find count to as from search query is has format default max min")
_LINES_OF_A_FEATURE = 50
_LINES_OF_NO_HELPER = 12
_LINES_OF_NO_SPARE_METHOD = 30
_LINES_OF_A_SETTER = 2
_MOST_PARTS_OF_A_RUN = 5


def is_duty(unit: Unit) -> bool:
    """Whether the product is wrong unless it runs: by its name, its comment or its place in a store."""
    said = [word for word in words(unit.name) if word not in _QUALIFIERS]
    is_named = not (_DUTIES.isdisjoint(said[:1]) and _PARTS.isdisjoint(said[-1:])) and not is_query(unit)
    return is_named or unit.is_awaited or unit.part == Part.ACTION


def is_query(unit: Unit, lines: int = 0) -> bool:
    """A type or a module offers such functions to be complete, unless one leads to many `lines`."""
    is_function = unit.part in (Part.FUNCTION, Part.METHOD)
    is_slight = max(unit.size, lines) < (_LINES_OF_A_FEATURE if unit.owner else _LINES_OF_NO_HELPER)
    return is_function and is_slight and not _QUERIES.isdisjoint(words(unit.name)[:1])


def fewest_lines(unit: Unit) -> int:
    if unit.is_awaited:
        return _LINES_OF_A_SETTER
    if unit.part in (Part.FUNCTION, Part.METHOD) and is_duty(unit):
        return FEWEST_LINES // 2
    return FEWEST_LINES - 2 if unit.part == Part.ACTION else FEWEST_LINES


def lines_of(group: Sequence[Unit]) -> int:
    return sum(each.size for each in group if each.part not in (Part.TYPE, Part.MODULE))


def is_substantial(group: Sequence[Unit], is_tested: bool) -> bool:
    """`group` is an unreached root, then all that it alone leads to."""
    root, lines = group[0], lines_of(group)
    if root.part == Part.MODULE:
        return bool(lines) or len(group) == 1
    if is_query(root, lines) or (is_tested and root.is_probe):
        return False
    return bool(lines) and (lines >= fewest_lines(root) or (is_tested and not root.owner))


def is_missed(group: Sequence[Unit], lost: int, added: int, is_tested: bool) -> bool:
    """Whether it is a whole part, a duty or long, or its file's `lost` lines are much of `added`."""
    root, lines = group[0], lines_of(group)
    most = _LINES_OF_NO_SPARE_METHOD // (1 + is_tested) if root.owner and root.is_public else _LINES_OF_NO_HELPER
    is_large = lines >= most or lost * _MOST_PARTS_OF_A_RUN >= added
    return is_large or root.part in (Part.TYPE, Part.MODULE) or is_duty(root)
