"""A comment admits that one part of a function is not real, and the code beside it bears that out."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from denominator.api import (
    ABSENT,
    ELEMENT,
    LANGUAGES,
    Analysis,
    Check,
    Function,
    Kind,
    Module,
    Node,
    Origin,
    Role,
    Run,
    activities_of,
    error_paths_of,
    fields_of,
    is_blank,
    last_name,
    lines_with,
    names,
    origins_of,
    regex,
    results_of,
    role_of,
    unwrapped,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._comments import Remark, Topic, docstrings_at, remarks_of, topic_of
from denominator.shapes.confident_stub._confessions import (
    CUES,
    NOTE,
    OWED,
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
    pretends,
    promises_a_write,
    title_of,
)
from denominator.shapes.confident_stub._logged import logged_admissions
from denominator.shapes.confident_stub._records import count_records, is_live_figure
from denominator.shapes.confident_stub._scanning import lines_with_comment_cues
from denominator.shapes.confident_stub._verdicts import admits_failure, says_success

FAKED_PART = detector.rule(
    "faked-part",
    summary="A comment admits that a branch, field or argument is not real, and it is a literal, empty or random.",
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
_IDLE = frozenset({Role.LOG, Role.WAIT, Role.DEFER, Role.VIEW, Role.CLOCK})
_REPORTS = frozenset({Role.NOTICE, Role.REPLY})
_REAL = frozenset({Role.READ, Role.WORK})
_WRITING = frozenset({Role.STATE, Role.WORK})
_NOTHING, _ONLY_LOGS, _UNDONE, _SUCCESS = "does nothing", "only logs", "writes nothing", "reports success"
_MADE_UP, _NO_VALUE, _NOW = "uses made-up data", "uses an empty value", "uses the present time"
_FIXED = "uses a fixed value"
_CONTAINERS = vocabulary("Vec HashMap HashSet String Collections Optional Enumerable Array")
_MOST_VALUES = 3
_NODES_IN_A_SAMPLE = 200
_LONGEST_PLACE = 60


class Substitute(NamedTuple):
    """What stands where the real code should. `is_blatant` means that it would mislead even as a known gap."""

    node: Node
    what: str
    is_blatant: bool
    sources: tuple[int, ...] = ()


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
    return checks_of_fakes(run, FAKED_PART, FAKED_PARTS)


def _is_a_default(text: str) -> bool:
    return any(word.startswith(("overrid", "subclass")) for word in words(text))


def _judged(said: Confession, topic: Topic, remark: Remark) -> Fake | None:
    function, parts, anchor = topic
    # A mere note counts only beside its value, or in a function that does nothing else.
    is_aside = said.kinds == {NOTE} and remark.own_line and len(function.body.children) > _MOST_VALUES
    if is_aside or _fails_loudly(parts, function):
        return None
    found = _stand_in(parts, function, is_pointed_at=not remark.own_line)
    if found is None or (found.what == _ONLY_LOGS and parts):
        found = _undone_work(said, topic) or found
    if found is None and anchor is function.body:
        found = _whole_answer(said, function)
    if found is None and UNREAL in said.kinds and _only_answers_yes(parts, function):
        found = Substitute(parts[-1], _SUCCESS, True)
    certainty = _certainty(said.kinds, found, function, is_pointed_at=not remark.own_line)
    if certainty is None or not (function.callable or (found and found.is_blatant)):
        return None
    if found and found.what == _NO_VALUE and UNREAL not in said.kinds and _FOR_LATER.search(remark.text):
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
    return made._replace(line=remark.line, end_line=max(remark.end_line, node.end_line if is_near else 0))


def _whole_answer(said: Confession, function: Function) -> Substitute | None:
    """What is said of a whole function is said of its answer."""
    last = function.body.children[-1]
    answer = _stand_in([last], function, is_pointed_at=False) if last.kind == Kind.RETURN else None
    if answer is None or (answer.what == _MADE_UP and UNREAL in said.kinds):
        return answer
    is_all = len(results_of(function)) == 1 and all(each.role not in _WRITING for each in activities_of(function))
    return answer._replace(is_blatant=False) if is_all and answer.what in (_NO_VALUE, _FIXED) else None


def _only_answers_yes(parts: Sequence[Node], function: Function) -> bool:
    """Whether no real work follows, and then good news does, whatever else the answer holds."""
    if not parts or any(each.role in _REAL | _WRITING for each in activities_of(function, parts)):
        return False
    answer = _value_of(parts[-1], function) if parts[-1].kind in (Kind.RETURN, Kind.CALL) else None
    return answer is not None and says_success(answer)


def _certainty(kinds: frozenset[str], found: Substitute | None, function: Function, is_pointed_at: bool) -> int | None:
    """How sure the finding is, by how plainly the comment admits it and how well the code bears that out."""
    stands_in = STAND_IN in kinds or SIMULATED in kinds
    is_plain = UNREAL in kinds or (stands_in and PUT_OFF in kinds)
    if found is None:
        return WARN_IF_NEW if UNREAL in kinds or OWED in kinds else None
    is_whole = _is_idle(function) and found.node in (ABSENT, *function.body.children)
    if found.what in (_NOTHING, _ONLY_LOGS):
        if is_plain:
            return FAIL if is_whole or found.what == _ONLY_LOGS else WARN_IF_NEW
        if PUT_OFF in kinds and found.what == _ONLY_LOGS:
            return FAIL_IF_NEW if is_whole else WARN_IF_NEW
        if STAND_IN in kinds and found.what == _ONLY_LOGS and is_pointed_at:
            return WARN_IF_NEW
        gives_nothing = all(map(is_blank, results_of(function)))
        return WARN_IF_NEW if PUT_OFF in kinds and is_whole and gives_nothing else None
    if is_plain or (stands_in and found.is_blatant):
        return FAIL
    if STAND_IN in kinds:
        return WARN_IF_NEW
    if _is_on_error_path(found.node, function):
        return None
    if PUT_OFF in kinds:
        is_answer = is_whole and found.node.kind in (Kind.RETURN, Kind.CALL)
        return FAIL_IF_NEW if is_answer or found.what in (_UNDONE, _SUCCESS) else WARN_IF_NEW
    # A null says truthfully that the value is not known. A zero or an empty list passes for one.
    is_null = any(each.kind == Kind.NULL for each in (found.node, *found.node.children[-1:]))
    is_a_gap = (
        is_pointed_at
        and not is_null
        and (found.what in (_NO_VALUE, _NOW) or _is_measured(found.node) or found.node.kind == Kind.RETURN)
    )
    return WARN_IF_NEW if NOTE in kinds and (is_a_gap or (is_whole and function.parameters)) else None


def _is_measured(field: Node) -> bool:
    return field.kind in (Kind.PAIR, Kind.KEYWORD) and is_live_figure(
        field.text or field.children[0].text, field.children[-1]
    )


def _stand_in(parts: Sequence[Node], function: Function, is_pointed_at: bool) -> Substitute | None:
    """What the code under a confession gives in place of the real thing, or None if it is real."""
    if parts and parts[0].kind == Kind.TRY:
        parts = parts[0].children[0].children
    idle: set[str] = set()
    values: list[Substitute | None] = []
    for part in parts:
        roles = {each.role for each in activities_of(function, [part])}
        value = _value_of(part, function)
        if part.kind == Kind.IMPORT or (value is None and roles and roles <= _IDLE | {Role.CHANCE}):
            idle |= roles
            continue
        if value is not None:
            values.append(_made_up(part, value, function, is_pointed_at))
        elif roles & _REPORTS and roles <= _IDLE | _REPORTS:
            values.append(Substitute(part, "only reports", Role.WAIT in idle or Role.NOTICE in roles))
        elif part.kind not in (Kind.RETURN, Kind.JUMP):
            values.append(None)
        if (found := values[-1] if values else None) and found.is_blatant:
            return found
        if value is None or not roles.isdisjoint(_REAL) or len(values) == _MOST_VALUES:
            break
    # A pause before real work paces it.
    if Role.WAIT in idle and all(each.role != Role.WORK for each in activities_of(function, parts)):
        return Substitute(parts[0], "only waits", True)
    if values:
        return values[0]
    return Substitute(parts[0], _ONLY_LOGS, False) if Role.LOG in idle else Substitute(ABSENT, _NOTHING, False)


def _undone_work(said: Confession, topic: Topic) -> Substitute | None:
    """A function that owes a write, or that names the I/O which it lacks, and does no work anywhere."""
    owner = owner_of(topic.function)
    roles = {each.role for each in activities_of(owner)} if owner.callable and topic.parts else _WRITING
    if promises_a_write(owner) and roles.isdisjoint(_WRITING):
        return Substitute(topic.parts[0], _UNDONE, True)
    lacks_io = said.names_io and UNREAL in said.kinds and roles.isdisjoint(_REAL)
    return Substitute(topic.parts[0], "asks nothing", True) if lacks_io else None


def _value_of(part: Node, function: Function) -> Node | None:
    """The value that a statement, a field or an argument gives."""
    if part.kind in (Kind.ASSIGN, Kind.DECLARE):
        target = part.children[0]
        name = target.children[0] if target.kind == Kind.LIST and target.children else target
        home = function.declaring(name.text) if name.kind == Kind.NAME else None
        # A local that starts out empty may be filled in later.
        is_a_start = home is not None and (is_blank(_held(part.children[-1])) or part.children[-1] is ABSENT)
        return name if is_a_start else part.children[-1]
    if part.kind in (Kind.RETURN, Kind.PAIR, Kind.KEYWORD, Kind.YIELD):
        value = part.children[-1]
        is_call = value.kind == Kind.CALL and role_of(value, function) in (_IDLE - {Role.CLOCK}) | _REPORTS
        return _value_of(value, function) if is_call else None if value is ABSENT else value
    call = unwrapped(part)
    if call.kind == Kind.CALL and role_of(call, function) in (Role.STATE, Role.REPLY):
        return call.children[-1] if call.children[1:] else None
    is_statement = function.above(part).kind == Kind.BLOCK and part.text != "value"
    return None if is_statement or call.text == ELEMENT or call.kind == Kind.CALL else part


def _held(value: Node) -> Node:
    """What `useState([])` or `Vec::new()` starts out with."""
    return value if value.kind != Kind.CALL else value.children[-1] if value.children[1:] else _EMPTY


_EMPTY = Node(Kind.NULL, "", 0, 0)


def _made_up(part: Node, value: Node, function: Function, is_pointed_at: bool) -> Substitute | None:
    if _makes_nothing(value):
        return Substitute(part, _NO_VALUE, part.kind == Kind.RETURN)
    traced = origins_of(value, function)
    if any(each.text == ELEMENT for each in traced.literals) or value.kind == Kind.LAMBDA:
        return None
    if Origin.CHANCE in traced.origins:
        return Substitute(part, "uses a random value", True)
    is_now = Origin.CLOCK in traced.origins or names(value)[0] == "Date"
    if is_now and is_pointed_at and traced.is_made_up and value.kind == Kind.CALL:
        return Substitute(part, _NOW, False)
    nodes = (each for literal in traced.literals for each in islice(literal.walk(), _NODES_IN_A_SAMPLE))
    is_record = any(_is_made_up_record(each, function) for each in nodes) or (
        traced.is_made_up and count_records(traced) > 1
    )
    if is_record and (Origin.STATE not in traced.origins or value.kind in (Kind.MAP, Kind.CALL, Kind.LIST)):
        return Substitute(part, _MADE_UP, True, tuple(each.line for each in traced.literals if each.children)[:1])
    is_answer = part.kind in (Kind.RETURN, Kind.CALL)
    if is_answer and Origin.STATE not in traced.origins and says_success(value) and value.kind != Kind.BOOLEAN:
        return Substitute(part, _SUCCESS, True)
    if _is_a_fixed_share(value):
        return Substitute(part, "takes a fixed share of another figure", False)
    if not is_answer and (pretends(last_name(part.children[0]) if part.children else "") or value.kind == Kind.CALL):
        return None
    # `supports_search=False` under "not implemented yet" says just that.
    if part.kind in (Kind.PAIR, Kind.KEYWORD) and value.kind == Kind.BOOLEAN and is_blank(value):
        return None
    if traced.is_made_up and traced.literals:
        is_figure = any(each.kind == Kind.NUMBER and not is_blank(each) for each in traced.literals)
        is_series = any(each.kind == Kind.LIST and each.text != "tuple" and each.children for each in traced.literals)
        what = _NO_VALUE if all(map(_says_nothing, traced.literals)) else _FIXED
        return Substitute(part, what, is_answer or is_series or (is_figure and is_pointed_at))
    if part.kind == Kind.RETURN and Origin.STATE not in traced.origins:
        if value.kind == Kind.NAME and value.text in function.parameters:
            return Substitute(part, "returns its input unchanged", False)
        if traced.literals and value.kind in (Kind.MAP, Kind.CALL, Kind.LIST, Kind.TEMPLATE):
            return Substitute(part, "only echoes its input", False)
    return None


def _is_a_fixed_share(value: Node) -> bool:
    """`total * 0.8`, `Math.floor(views * 0.1)`"""
    product = value.children[-1] if value.kind == Kind.CALL else value
    factors = product.children if (product.kind, product.text) == (Kind.BINARY, "*") else ()
    return any(each.kind == Kind.NUMBER and each.text.startswith("0.") for each in factors)


def _makes_nothing(value: Node) -> bool:
    """`Vec::new()`, `Collections.emptyList()`, `emptyMap()`"""
    chain = names(value) if value.kind == Kind.CALL and len(value.children) == 1 else ("",)
    return chain[0] in ("emptyList", "emptyMap", "emptySet") or (
        chain[0] in _CONTAINERS and chain[-1].lower().startswith(("new", "empty"))
    )


def _says_nothing(literal: Node) -> bool:
    return is_blank(literal) or (literal.kind == Kind.CALL and all(map(is_blank, literal.children[1:])))


def _is_made_up_record(node: Node, function: Function) -> bool:
    """Whether most of a record's fields, and at least two, are written out."""
    fields = [value for _, value in fields_of(node)]
    written = [each for each in fields if not is_blank(each) and origins_of(each, function).is_made_up]
    return len(written) > 1 and 2 * len(written) > len(fields)


def _is_idle(function: Function) -> bool:
    return function.callable and all(each.role in _IDLE | _REPORTS for each in activities_of(function))


def _is_on_error_path(node: Node, function: Function) -> bool:
    return any(path.body.line <= node.line <= path.body.end_line for path in error_paths_of(function))


def _fails_loudly(parts: Sequence[Node], function: Function) -> bool:
    said = (each for each in parts if {found.role for found in activities_of(function, [each])} != {Role.LOG})
    return (first := next(said, ABSENT)).kind not in (Kind.IF, Kind.TRY) and admits_failure(first)
