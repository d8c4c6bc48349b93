"""GitHub Actions annotations: one workflow command a line, within the runner's limits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from denominator.errors import BadInput, UsageError
from denominator.model import Check, Location, Report, Status, counted, shortlist
from denominator.render.outline import checked_nothing, file_places, from_top, remarkable
from denominator.render.safe import printable
from denominator.render.wording import NOTHING_CHECKED, account, describe_totals, plain_line, shorten

_MOST_OF_A_LEVEL = 10
_LONGEST_MESSAGE = 4096
_ROOM_FOR_THE_CUT = 50
_LONGEST_TITLE = 200
_LEVELS = {
    "error": (Status.FAIL, Status.UNCHECKED),
    "warning": (Status.WARN,),
    "notice": (Status.SKIPPED, Status.WAIVED, Status.PASS),
}
_PREFIXES = {
    Status.UNCHECKED: "Not checked: ",
    Status.SKIPPED: "Skipped: ",
    Status.WAIVED: "Waived: ",
    Status.PASS: "Declared: ",
}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    """The annotations, then the verdict as an ordinary log line."""
    lines, checks = [], remarkable(report)
    for level, statuses in _LEVELS.items():
        of_level = [check for check in checks if check.status in statuses]
        shown = of_level[: _room_for(len(of_level))]
        lines += [_annotate(level, check, report) for check in shown]
        if rest := of_level[len(shown) :]:
            lines.append(_command(level, counted(len(rest), f"more {level}"), _left_out(rest, level)))
    verdict = report.verdict.upper()
    if checked_nothing(report):
        verdict = "NOTHING CHECKED"
        lines.append(_command("warning", "Nothing was checked", NOTHING_CHECKED))
    return "\n".join([*lines, f"{verdict}  {describe_totals(report)}", ""])


def render_error(error: UsageError) -> str:
    """An annotation for each problem. Their paths are taken to start at the top of the checkout."""
    if not isinstance(error, BadInput):
        return _command("error", "Nothing was checked", _lines(error.message, error.hint)) + "\n"
    shown, lines = error.problems[: _room_for(len(error.problems))], []
    for problem in shown:
        places = [Location(path, problem.line)] if (path := from_top(problem.path)) else []
        lines.append(_command("error", "Nothing was checked", _lines(str(problem), problem.hint), places))
    if left_out := len(error.problems) - len(shown):
        title = counted(left_out, "more problem")
        lines.append(_command("error", title, f"{title} left out. `detect` lists all."))
    return "".join(f"{line}\n" for line in lines)


def warning(title: str, message: str) -> str:
    """An annotation about the step itself."""
    return _command("warning", title, _lines(message))


def _room_for(count: int) -> int:
    """When not all fit, the last annotation is kept for saying so."""
    return count if count <= _MOST_OF_A_LEVEL else _MOST_OF_A_LEVEL - 1


def _annotate(level: str, check: Check, report: Report) -> str:
    title = _PREFIXES.get(check.status, "") + check.code
    return _command(level, title, account(check, report), file_places(check, report))


def _left_out(checks: Sequence[Check], level: str) -> str:
    codes = (f"{code} ({count})" for code, count in Counter(check.code for check in checks).most_common())
    listing = plain_line(f"{counted(len(checks), f'more {level}')} left out: {shortlist(codes, 8)}.")
    return f"{listing}\nGitHub shows {_MOST_OF_A_LEVEL} of a level. The JSON report lists all."


def _lines(*texts: str) -> str:
    return "\n".join(plain_line(line) for text in texts if text for line in text.split("\n"))


def _command(level: str, title: str, message: str, places: Iterable[Location] = ()) -> str:
    properties: dict[str, object] = {}
    # A name that had to be altered to be printed would point at some other file.
    if place := next((place for place in places if printable(place.path) == place.path), None):
        end_line = place.end_line if place.line and (place.end_line or 0) > place.line else None
        properties = {"file": place.path, "line": place.line, "endLine": end_line}
    properties["title"] = plain_line(title, _LONGEST_TITLE)
    listed = ",".join(f"{key}={str(value).translate(_IN_PROPERTY)}" for key, value in properties.items() if value)
    return f"::{level} {listed}::{_fit(message).translate(_IN_MESSAGE)}"


def _fit(message: str) -> str:
    """The runner counts UTF-16 units, and cuts without saying so."""
    units = message.encode("utf-16-le")
    if len(units) <= 2 * _LONGEST_MESSAGE:
        return message
    return shorten(message, len(units[: 2 * (_LONGEST_MESSAGE - _ROOM_FOR_THE_CUT)].decode("utf-16-le", "ignore")))
