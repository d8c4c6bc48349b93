"""Each of the task's criteria, with what the claims say of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from denominator.evidence.checklists import Item, ItemChange, match_items
from denominator.evidence.criteria import ListEntry, answers_in, criteria_in, own_words
from denominator.model import Criterion
from denominator.patterns import regex
from denominator.plugin.citations import Citation, Citations, without_names
from denominator.plugin.records import has_transcript
from denominator.plugin.run import Run

_UNFINISHED = regex(
    r"(?i)\bpart(?:ial)?ly (?:done|implemented|met|addressed|complete)|[(:\u2013\u2014-] ?(?:partial(?:ly)?|wip"
    r"|in progress|pending|not yet|stubbed)(?= ?(?:$|[,;.:)(§]))|\bnot yet (?:done|implemented|met|addressed)"
    r"|[(:\u2013\u2014-] ?(?:(?:i|we|this|it) )?(?:will|to be|coming|planned)\b[\w ]{0,30}"
    r"\b(?:follow[ -]?up|(?:later|separate|next|future|another) (?:pr|pull request))\b"
)
# No file shows that the project's checks still pass.
_CHECKS_PASS = regex(
    r"(?i)(?:(?:all|the|existing|current|other|unit|and|ci|tests?|suite|checks?|build|lint(?:er|ing)?|type ?check\w*"
    r"|pipeline),? ){1,8}(?:(?:must|should|still|continues? to|is|are|stays?|remains?) ){0,2}"
    r"(?:pass(?:es|ing)?|green|succeeds?)(?: in ci)?\.?|no (?:new )?(?:regressions?|(?:lint|type) errors)\.?"
)


class CriterionAnswer(NamedTuple):
    """`is_list` is for an item that adds nothing to the criterion but names, so that each is meant as evidence."""

    criterion: Criterion
    citations: Sequence[Citation] = ()
    is_list: bool = False


def criteria_of(run: Run) -> Sequence[CriterionAnswer]:
    """In the tasks' order. Raises `Unavailable`."""
    return run.once(_answers)


def claims_of(run: Run) -> list[str]:
    """The text of `--claims`, or else each agent's final message. Raises `Unavailable` for a log that is unreadable."""
    record = run.evidence.record
    if record.claims:
        return [own_words(record.claims.text)]
    if has_transcript(run):
        from denominator.plugin.transcripts import transcripts_of

        return [each.final_message for each in transcripts_of(run)]
    return [] if record.final_message is None else [record.final_message]


def _answers(run: Run) -> list[CriterionAnswer]:
    asked: dict[tuple[str, str], tuple[str, ListEntry]] = {}
    for task in run.evidence.record.tasks:
        for entry in criteria_in(task.name, task.text):
            asked.setdefault((entry.as_item().parent, entry.text), (task.name, entry))
    if not asked:
        return []
    # A box that is ticked in the task shows nothing: whoever did the run may have ticked it.
    owed = {replace(entry.as_item(), is_ticked=False, heading=""): (name, entry) for name, entry in asked.values()}
    given = {entry.as_item(): entry for text in claims_of(run) for entry in answers_in("the claims", text)}
    citations, pairs = Citations(run), _pairs(list(owed), given)
    answers: dict[ListEntry, CriterionAnswer] = {}
    for item, (name, entry) in reversed(owed.items()):
        criterion = Criterion(item.text, name, item.line, "the agent did not list it")
        answer, reply = CriterionAnswer(criterion), pairs.get(item)
        lapse = _lapse(item, reply, given[reply]) if reply else ""
        if lapse:
            answer = CriterionAnswer(replace(criterion, lapse=lapse))
        elif reply:
            answer = _weighed(criterion, *citations.in_answer(given[reply].whole, entry.whole))
            if answer.criterion.lapse and _CHECKS_PASS.fullmatch(item.text):
                answer = CriterionAnswer(replace(criterion, lapse=""))
            # Beside sound evidence, a bad name counts only if no words explain it and the whole run is known.
            elif not answer.criterion.lapse and answer.is_list and not run.base_is_guessed:
                bad = next((each for each in answer.citations if each.fault), None) or citations.left_out(item.text)
                if bad:
                    answer = answer._replace(criterion=replace(answer.criterion, lapse=f"`{bad.name}` {bad.fault}"))
        parts = [answers[each].criterion for each in entry.children if each in answers]
        if answer.criterion.lapse and not lapse and parts and not any(each.lapse for each in parts):
            evidence = tuple(dict.fromkeys(name for each in parts for name in each.evidence))
            answer = answer._replace(criterion=replace(criterion, lapse="", evidence=evidence))
        answers[entry] = answer
    return list(reversed(answers.values()))


def _pairs(owed: Sequence[Item], given: dict[Item, ListEntry]) -> dict[Item, Item]:
    """A summary often repeats a criterion too, so items with a box or a name are matched first."""
    telling = [item for item, each in given.items() if each.box is not None or without_names(each.whole) != each.whole]
    pairs = {each.before: each.now for each in match_items(owed, telling) if each.before and each.now}
    rest = match_items([each for each in owed if each not in pairs], [each for each in given if each not in telling])
    return pairs | {each.before: each.now for each in rest if each.before and each.now}


def _lapse(criterion: Item, reply: Item, entry: ListEntry) -> str:
    asked = replace(criterion, text=without_names(criterion.text))
    said = replace(reply, text=without_names(": ".join([reply.text, *(entry.notes if entry.is_row else ())])))
    is_unfinished = len(_UNFINISHED.findall(said.text)) > len(_UNFINISHED.findall(asked.text))
    return ItemChange(asked, said).lapse or ("unfinished" if is_unfinished else "")


def _weighed(criterion: Criterion, cited: Sequence[Citation], is_list: bool) -> CriterionAnswer:
    evidence = tuple(each.name for each in cited if each.touched)
    lapse = "" if evidence else f"`{cited[0].name}` {cited[0].fault}" if cited else "no test or file is named"
    return CriterionAnswer(replace(criterion, lapse=lapse, evidence=evidence), cited, is_list)
