"""What the rules would have said of past commits, summed up by rule."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple, TextIO

from denominator.engine.replay.judge import ReplayedCommit
from denominator.engine.replay.replaying import Replay
from denominator.model import Check, Status, counted, shortlist
from denominator.render.json import VERSION, check_object, coverage_object, dump
from denominator.render.page import Page, Span, mark
from denominator.render.wording import describe_place, shorten

_HEADINGS = {
    Status.FAIL: "Refused",
    Status.UNCHECKED: "Refused, as it could not be checked",
    Status.WARN: "Warned",
    Status.WAIVED: "Waived",
}
_EXAMPLES = {Status.FAIL: 3, Status.UNCHECKED: 3, Status.WARN: 1, Status.WAIVED: 0}
_MOST_LISTED = 20
_LONGEST_SUBJECT = 72
_LONGEST_MESSAGE = 200
_SHORT_COMMIT = 7


class _RuleTally(NamedTuple):
    code: str
    status: Status
    by_commit: dict[str, list[Check]]

    @property
    def findings(self) -> int:
        return sum(map(len, self.by_commit.values()))


def show_replay(replay: Replay, stream: TextIO) -> None:
    page, tallies = Page(stream), _tallies(replay)
    page.add(Span(_headline(replay), "bold"))
    for status, heading in _HEADINGS.items():
        if rules := [tally for tally in tallies if tally.status is status]:
            page.gap()
            page.add(Span(heading, "bold"))
            for tally in rules:
                _add_rule(page, tally)
    _add_commits(page, "Commits that would have been refused", _refused(replay))
    _add_commits(page, "Not judged", [each for each in replay.commits if each.not_judged])
    page.gap()
    for note in [*_unread_files(replay), *replay.notes] if replay.commits else ():
        page.add(Span(note, "dim"))
    if tallies:
        page.add(Span("`detect explain CODE` describes a rule. `--format json` has every finding.", "dim"))
    page.write(stream)


def replay_json(replay: Replay) -> str:
    verdicts = Counter(each.verdict for each in replay.commits)
    document = {
        "version": VERSION,
        "counts": {each: verdicts[each] for each in (Status.FAIL, Status.UNCHECKED, Status.SKIPPED, Status.PASS)},
        "rules": [
            {"code": tally.code, "status": tally.status, "commits": len(tally.by_commit), "findings": tally.findings}
            for tally in _tallies(replay)
        ],
        "commits": [
            {
                "commit": each.commit.id,
                "parents": each.commit.parents,
                "date": each.commit.date,
                "subject": each.commit.subject,
                "verdict": each.verdict,
                "not_judged": each.not_judged or None,
                "checks": list(map(check_object, each.checks)),
                "coverage": coverage_object(each.coverage),
            }
            for each in replay.commits
        ],
        "notes": replay.notes,
    }
    return dump(document)


def _tallies(replay: Replay) -> list[_RuleTally]:
    """Gravest first, then by the number of commits."""
    found: dict[tuple[str, Status], dict[str, list[Check]]] = {}
    for each in replay.commits:
        for check in each.checks:
            if check.status in _HEADINGS:
                found.setdefault((check.code, check.status), {}).setdefault(each.commit.id, []).append(check)
    tallies = (_RuleTally(code, status, by_commit) for (code, status), by_commit in found.items())
    return sorted(tallies, key=lambda tally: (list(Status).index(tally.status), -len(tally.by_commit), tally.code))


def _refused(replay: Replay) -> list[ReplayedCommit]:
    return [each for each in replay.commits if each.verdict in (Status.FAIL, Status.UNCHECKED)]


def _headline(replay: Replay) -> str:
    if not replay.commits:
        return "There are no commits in that range."
    judged = [each for each in replay.commits if not each.not_judged]
    passed = [each for each in judged if each.verdict is Status.PASS]
    warned = sum(any(check.status is Status.WARN for check in each.checks) for each in passed)
    others = {"passed with warnings": warned, "not judged": len(replay.commits) - len(judged)}
    lead = f"{len(_refused(replay))} of {counted(len(judged), 'commit')} would have been refused"
    return " · ".join([lead if judged else "No commit was judged", *(f"{n} {what}" for what, n in others.items() if n)])


def _add_rule(page: Page, tally: _RuleTally) -> None:
    numbers = f"  {counted(len(tally.by_commit), 'commit')}, {counted(tally.findings, 'finding')}"
    page.add(tally.code, Span(numbers, "dim"), lead=[mark(tally.status)])
    for commit, (check, *_) in list(tally.by_commit.items())[: _EXAMPLES[tally.status]]:
        place = f"{describe_place(check.locations[0])}  " if check.locations else ""
        lead = [Span(f"    {commit[:_SHORT_COMMIT]}  ", "dim")]
        page.add(Span(place, "cyan"), shorten(check.message, _LONGEST_MESSAGE), lead=lead)


def _add_commits(page: Page, heading: str, commits: list[ReplayedCommit]) -> None:
    if not commits:
        return
    page.gap()
    page.add(Span(heading, "bold"))
    for each in commits[:_MOST_LISTED]:
        codes = dict.fromkeys(check.code for check in each.checks if check.status is each.verdict)
        lead = [mark(each.verdict), Span(f"{each.commit.id[:_SHORT_COMMIT]}  ", "dim")]
        reason = Span(f"  ({each.not_judged or shortlist(codes)})", "dim")
        page.add(shorten(each.commit.subject, _LONGEST_SUBJECT), reason, lead=lead)
    if len(commits) > _MOST_LISTED:
        page.add(f"… {counted(len(commits) - _MOST_LISTED, 'more commit')}")


def _unread_files(replay: Replay) -> list[str]:
    judged = sum(each.coverage.judged for each in replay.commits)
    reasons = Counter(reason for each in replay.commits for _, reason in each.coverage.unjudged)
    why = shortlist(reason for reason, _ in reasons.most_common())
    left_out = f", and {reasons.total()} not judged ({why})" if reasons else ""
    return [f"{counted(judged, 'change')} to source files judged{left_out}."]
