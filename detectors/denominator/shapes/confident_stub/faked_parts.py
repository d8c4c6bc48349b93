"""A comment admits that one part of a function is not real, and the code beside it bears that out."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence

from denominator.api import (
    ABSENT,
    LANGUAGES,
    Analysis,
    Check,
    Function,
    Kind,
    Module,
    Node,
    Role,
    Run,
    activities_of,
    is_blank,
    lines_with,
    regex,
    results_of,
    unwrapped,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._comments import Remark, Topic, docstrings_at, remarks_of, topic_of
from denominator.shapes.confident_stub._confessions import (
    CUES,
    IMPROVEMENT,
    NOTE,
    PUT_OFF,
    SIMULATED,
    STAND_IN,
    UNREAL,
    Confession,
    confession_in,
)
from denominator.shapes.confident_stub._fakes import (
    FAIL,
    FAIL_IF_NEW,
    WARN_IF_NEW,
    Fake,
    checks_of_fakes,
    fake,
    is_meant_to_pretend,
    is_shipped,
    owner_of,
    promises_a_write,
    title_of,
)
from denominator.shapes.confident_stub._logged import logged_admissions
from denominator.shapes.confident_stub._records import is_live_figure
from denominator.shapes.confident_stub._scanning import lines_with_comment_cues
from denominator.shapes.confident_stub._substitutes import (
    DISCARDS,
    FIXED,
    IDLE,
    MADE_UP,
    MOST_VALUES,
    NO_VALUE,
    NOTHING,
    NOW,
    ONLY_LOGS,
    RANDOM,
    REAL,
    REPORTS,
    SUCCESS,
    UNDONE,
    WAITS,
    Substitute,
    calls_for_work,
    discards_an_input,
    fails_loudly,
    is_on_error_path,
    substitute_in,
    value_of,
)
from denominator.shapes.confident_stub._verdicts import says_success

FAKED_PART = detector.rule(
    "faked-part",
    summary="A comment or an answer admits that a step or a value is not real, and the code or a second hint agrees.",
    why="The real work around it makes the function look finished, and its callers cannot tell which part is made up.",
    remedy="Implement that part. If it has to wait, say so in a `STUB: reason` comment, or make it fail loudly.",
    languages=LANGUAGES,
)

_IN_A_COMMENT = regex(r"#|//|/\*|^\s*\*")
# A doc string tells what a function is for, so "a mock user" or "for now" alone is no admission there.
_ADMITS_IN_PROSE = regex(
    r"(?i)\b(?:real|actual|full|placeholder|mock|stub|dummy) (?:impl|app\b|system)|\bin production|"
    r"\b(?:mock|fake|dummy|placeholder) data|\(placeholder\)|\bfor now,? (?:just )?returns?\b"
)
_CUES_IN_PROSE = (" impl", "real ", "actual ", "in production", " data", "(placeholder", "for now")
# Room that is left for a feature which nothing claims to have yet
_FOR_LATER = regex(r"(?i)\bfor (?:a )?future\b")
_TO_BE_DROPPED = regex(r"(?i)\b(?:remove|drop|delete|deprecated|compat\w*|reserved|future)\b")
# A simpler method may still do the job.
_SIMPLER = regex(r"(?i)\b(?:simple|basic|heuristic|simplified)\b")
_TODO = regex(r"(?i)\W*(?:todo|fixme)\b")
_WRITING = frozenset({Role.STATE, Role.WORK})
_LONGEST_PLACE = 60


def _find(module: Module) -> Iterator[Fake]:
    if not is_shipped(module):
        return
    yield from logged_admissions(module)
    cued = {line for line in lines_with_comment_cues(module, CUES) if _IN_A_COMMENT.search(module.lines[line - 1])}
    in_prose = lines_with(module, _CUES_IN_PROSE, _ADMITS_IN_PROSE) if '"""' in module.text else []
    for remark, described in docstrings_at(in_prose, module) if in_prose else ():
        said = confession_in(remark.text)
        if said and not is_meant_to_pretend(described.anchor, described.function) and not _is_a_default(remark.text):
            yield from filter(None, [_judged(said, described, remark)])
    for remark in remarks_of(module) if cued else ():
        said = None if cued.isdisjoint(range(remark.line, remark.end_line + 1)) else confession_in(remark.text)
        topic = said and topic_of(remark, module)
        if said and topic and not is_meant_to_pretend(topic.anchor, topic.function):
            yield from filter(None, [_judged(said, topic, remark)])


FAKED_PARTS = Analysis(Fake, _find)


@detector.on_run(FAKED_PART, reads=[FAKED_PARTS])
def judge_faked_parts(run: Run) -> Iterator[Check]:
    # That module builds on this one.
    from denominator.shapes.confident_stub.shortcuts import SHORTCUTS

    return checks_of_fakes(run, FAKED_PART, FAKED_PARTS, failed_by=[SHORTCUTS])


def _is_a_default(text: str) -> bool:
    return any(word.startswith(("overrid", "subclass")) for word in words(text))


def _judged(said: Confession, topic: Topic, remark: Remark) -> Fake | None:
    function, parts, anchor = topic
    # A mere note counts only beside its value, or in a function that does nothing else.
    is_aside = said.kinds == {NOTE} and remark.own_line and len(function.body.children) > MOST_VALUES
    is_aside = is_aside and not (_undone_work(said, topic) or discards_an_input(parts, function))
    is_a_wish = said.kinds <= {PUT_OFF, NOTE} and "in future" in remark.text.lower().replace(" the ", " ")
    if is_aside or is_a_wish or fails_loudly(parts, function):
        return None
    found = substitute_in(parts, function, is_pointed_at=not remark.own_line)
    if found is None or (found.what == ONLY_LOGS and parts):
        found = _undone_work(said, topic) or found
    if found is None and anchor is function.body:
        found = _whole_answer(said, function)
    if found is None and UNREAL in said.kinds and _only_answers_yes(parts, function):
        found = Substitute(parts[-1], SUCCESS, True)
    if found is None:
        certainty = _certainty_alone(said, topic, remark)
    else:
        certainty = _certainty(said.kinds, found, function, remark)
    if certainty is None or not (function.callable or (found and found.is_blatant)):
        return None
    is_a_constant = found is not None and found.what == FIXED and found.node.kind != Kind.RETURN
    is_left_undone = found is not None and found.what in (ONLY_LOGS, NOTHING)
    may_do = found is None or found.what == WAITS or is_a_constant
    if (may_do or (is_left_undone and "for now" not in remark.text.lower())) and IMPROVEMENT.search(remark.text):
        return None
    if found and _is_doubtful(found, said, topic, remark):
        certainty = WARN_IF_NEW
    what = f"{found.what} where it admits" if found else "admits that it is not the real thing"
    node = found.node if found and found.node is not ABSENT else anchor
    made = fake(
        node, function, certainty, f'{title_of(function)} {what}: "{said.quote}"', found.sources if found else ()
    )
    if found is None:
        # The comment is all the evidence, so to edit the code under an old one adds nothing.
        made = made._replace(digest=zlib.crc32(said.quote.encode(errors="replace")))
    is_near = node in parts and node.end_line - remark.line < _LONGEST_PLACE
    return at_remark(made, remark)._replace(end_line=max(remark.end_line, node.end_line if is_near else 0))


def _is_doubtful(found: Substitute, said: Confession, topic: Topic, remark: Remark) -> bool:
    """Whether the value is too loosely tied to the comment, or too frank, to refuse the run for."""
    function = topic.function
    if found.what == NO_VALUE and UNREAL not in said.kinds and _FOR_LATER.search(remark.text):
        return True
    value = unwrapped(found.node.children[-1]) if found.node.children and found.node.kind != Kind.CALL else found.node
    is_handed_on = value.kind == Kind.CALL and bool(value.children[1:] and function.helper(value.children[0]))
    if is_handed_on and found.what in (NO_VALUE, FIXED):
        return True
    # A null says truthfully that there is no answer, and what is said of a whole function need not be of its start.
    is_of_the_start = topic.anchor is function.body and found.what != RANDOM and found.node.kind != Kind.RETURN
    is_loose = value.kind == Kind.NULL or is_of_the_start
    return is_loose and calls_for_work(function)


def at_remark(found: Fake, remark: Remark) -> Fake:
    """The finding stands at the comment, and also points at the code below it."""
    code = (found.line,) if found.line > remark.end_line else ()
    return found._replace(line=remark.line, end_line=remark.end_line, sources=(*code, *found.sources))


def _whole_answer(said: Confession, function: Function) -> Substitute | None:
    """What is said of a whole function is said of its answer."""
    last = function.body.children[-1]
    answer = substitute_in([last], function, is_pointed_at=False) if last.kind == Kind.RETURN else None
    if answer is None or (answer.what == MADE_UP and UNREAL in said.kinds):
        return answer
    is_all = len(results_of(function)) == 1 and all(each.role not in _WRITING for each in activities_of(function))
    return answer._replace(is_blatant=False) if is_all and answer.what in (NO_VALUE, FIXED) else None


def _only_answers_yes(parts: Sequence[Node], function: Function) -> bool:
    """Whether no real work follows, and then good news does, whatever else the answer holds."""
    if not parts or any(each.role in REAL | _WRITING for each in activities_of(function, parts)):
        return False
    answer = value_of(parts[-1], function) if parts[-1].kind in (Kind.RETURN, Kind.CALL) else None
    return answer is not None and says_success(answer)


def _certainty_alone(said: Confession, topic: Topic, remark: Remark) -> int | None:
    """With no made-up value to show, it takes a second admission, or code that calls for no work, to be sure."""
    if UNREAL not in said.kinds:
        return None
    if PUT_OFF in said.kinds and _TODO.match(remark.text):
        return FAIL_IF_NEW
    if _SIMPLER.search(remark.text) or any(each.kind == Kind.AWAIT for part in topic.parts for each in part.walk()):
        return WARN_IF_NEW
    is_borne_out = said.kinds - {UNREAL, NOTE} or not calls_for_work(topic.function, topic.parts)
    return FAIL_IF_NEW if is_borne_out else WARN_IF_NEW


def _certainty(kinds: frozenset[str], found: Substitute, function: Function, remark: Remark) -> int | None:
    """How sure the finding is, by how plainly the comment admits it and how well the code bears that out."""
    is_pointed_at = not remark.own_line
    stands_in = STAND_IN in kinds or SIMULATED in kinds
    is_plain = UNREAL in kinds or (stands_in and PUT_OFF in kinds)
    is_whole = _is_idle(function) and found.node in (ABSENT, *function.body.children)
    if found.what == DISCARDS:
        return FAIL_IF_NEW if UNREAL in kinds else None if _TO_BE_DROPPED.search(remark.text) else WARN_IF_NEW
    if found.what in (NOTHING, ONLY_LOGS):
        if is_plain:
            return FAIL if is_whole or found.what == ONLY_LOGS else FAIL_IF_NEW
        if PUT_OFF in kinds and found.what == ONLY_LOGS:
            return FAIL_IF_NEW if is_whole else WARN_IF_NEW
        if STAND_IN in kinds and found.what == ONLY_LOGS and is_pointed_at:
            return WARN_IF_NEW
        is_empty = is_whole and remark.line >= function.line and all(map(is_blank, results_of(function)))
        return FAIL_IF_NEW if PUT_OFF in kinds and is_empty else None
    if is_plain or (stands_in and found.is_blatant):
        return FAIL
    if STAND_IN in kinds:
        return WARN_IF_NEW
    if is_on_error_path(found.node, function):
        return None
    # A null says truthfully that the value is not known. A zero or an empty list passes for one.
    is_null = any(each.kind == Kind.NULL for each in (found.node, *found.node.children[-1:]))
    if PUT_OFF in kinds:
        is_answer = is_whole and found.node.kind in (Kind.RETURN, Kind.CALL)
        is_unfilled = found.what == NO_VALUE and not is_null and bool(_TODO.match(remark.text))
        return FAIL_IF_NEW if is_answer or is_unfilled or found.what in (UNDONE, SUCCESS, WAITS) else WARN_IF_NEW
    is_a_gap = (
        is_pointed_at
        and not is_null
        and (found.what in (NO_VALUE, NOW) or _is_measured(found.node) or found.node.kind == Kind.RETURN)
    )
    is_owed = found.what == UNDONE or (is_whole and function.parameters)
    return WARN_IF_NEW if NOTE in kinds and (is_a_gap or is_owed) else None


def _is_measured(field: Node) -> bool:
    return field.kind in (Kind.PAIR, Kind.KEYWORD) and is_live_figure(
        field.text or field.children[0].text, field.children[-1]
    )


def _undone_work(said: Confession, topic: Topic) -> Substitute | None:
    """A function that owes a write, or that names the I/O which it lacks, and does no work anywhere."""
    owner = owner_of(topic.function)
    roles = {each.role for each in activities_of(owner)} if owner.callable and topic.parts else _WRITING
    if promises_a_write(owner) and roles.isdisjoint(_WRITING):
        return Substitute(topic.parts[0], UNDONE, True)
    lacks_io = said.names_io and UNREAL in said.kinds and roles.isdisjoint(REAL)
    return Substitute(topic.parts[0], "asks nothing", True) if lacks_io else None


def _is_idle(function: Function) -> bool:
    return function.callable and all(each.role in IDLE | REPORTS for each in activities_of(function))
