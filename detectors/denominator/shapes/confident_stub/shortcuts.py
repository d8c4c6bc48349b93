"""A comment admits a shortcut in no set phrase. Two signs show it: two kinds of hint, or one and the code beside it."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator

from denominator.api import (
    Analysis,
    Check,
    Function,
    Kind,
    Module,
    Node,
    Role,
    Run,
    is_blank,
    last_name,
    lines_with,
    regex,
    role_of,
    unwrapped,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._comments import Remark, Topic, docstrings_at, remarks_of, topic_of
from denominator.shapes.confident_stub._confessions import IMPROVEMENT, is_about_something_else, is_denied, line_at
from denominator.shapes.confident_stub._fake_triggers import FIGURE, HINTS, may_hint_at_a_shortcut
from denominator.shapes.confident_stub._fakes import (
    WARN_IF_NEW,
    Fake,
    checks_of_fakes,
    fake,
    is_meant_to_pretend,
    is_shipped,
    title_of,
)
from denominator.shapes.confident_stub._names import GETTERS, is_action, is_setting
from denominator.shapes.confident_stub._remarks import FOR_OVERRIDING
from denominator.shapes.confident_stub._substitutes import (
    FIXED,
    MADE_UP,
    NO_VALUE,
    NOTHING,
    NOW,
    ONLY_LOGS,
    RANDOM,
    SUCCESS,
    WAITS,
    Substitute,
    fails_loudly,
    is_on_error_path,
    substitute_in,
)
from denominator.shapes.confident_stub.canned_data import CANNED
from denominator.shapes.confident_stub.faked_parts import FAKED_PART, FAKED_PARTS, at_remark

_MEANWHILE = regex(
    r"\bfor (?:now|the time being)\b|\bpor (?:ahora|enquanto)\b|^\W*temporar(?:y|ily) ?[:,-]", re.MULTILINE
)
_TODO = regex(r"^\W*(?:todo|fixme|future|deferred) ?(?:\([^)]*\) ?)?[:-] ?(?P<work>\w+)", re.MULTILINE)
_LESSER = regex(r"\bsimplified\b|\bfor simplicity\b")
_STAND_IN = regex(
    r"\b(?:placeholder|mock(?:ed|up|ad[oa]s?)?|stub(?:bed)?|dummy|fake|simulated?|simulad[oa]s?|"
    r"hard-?coded|for demo)\b"
)
# "Would need a join", "we'd query it", but not "a lock would stall the queue"
_THE_REAL_WAY = regex(
    r"(?:(?:^|[(,;.—–-] ?)(?:(?:note: )?this |we |you )?would|\b(?:we|you)'d|"
    r"\b(?:real|actual|proper|full)\b[\w -]{0,30} would) (?!(?:have|not|otherwise|never|still|also|be an?)\b)\w"
    r"|\bwould (?:need|require|go here)\b|(?:^\W*|[(,;.—–-] )(?:in|for) production(?: use)?[,:]|\bin production\)",
    re.MULTILINE,
)
_PROMISE = regex(r"\b(?:until|once|replace|implement|needs?)\b[^.]{0,40}\b(?:real|actual|proper|implemented|wired)\b")
_LACK = regex(r"\bdo(?:es)?n't have\b|\bnot tracked\b|^\W*estimated\W*$")
_OUTRIGHT = regex(r"(?:^\W*|\bis an? )(?:placeholder|mock|stub|dummy|fake) implementation\b", re.MULTILINE)
_SIGNS = (_OUTRIGHT, _MEANWHILE, _TODO, _LESSER, _STAND_IN, _THE_REAL_WAY, _PROMISE, _LACK)
# To simulate a delay may be meant.
_SIMULATED_WORK = regex(r"(?i)\W*simulate (?!.*(?:delay|latency|time|typing|pause|slow))")
_FALLBACK = regex(r"(?i)\bfall ?back\b")
_FIGURE = regex(FIGURE)
_BUILDING = ("implement", "integr", "call", "wire", "parse")
_LONGEST_ADMISSION = 320

_Signs = dict[re.Pattern[str], re.Match[str]]


def _find(module: Module) -> Iterator[Fake]:
    cued = set(lines_with(module, HINTS) if is_shipped(module) else ())
    for remark, described in docstrings_at(cued, module) if cued else ():
        if found := _signs_in(remark.text):
            yield from _judged(found, remark, described)
    for remark in remarks_of(module) if cued else ():
        found = {} if cued.isdisjoint(range(remark.line, remark.end_line + 1)) else _signs_in(remark.text)
        if found and (topic := topic_of(remark, module)):
            yield from _judged(found, remark, topic)


SHORTCUTS = Analysis(Fake, _find, eager=False)


@detector.on_run(FAKED_PART, only_if=may_hint_at_a_shortcut, reads_changed=[SHORTCUTS])
def judge_shortcuts(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, FAKED_PART, SHORTCUTS, yields_to=[FAKED_PARTS, CANNED])


def _signs_in(text: str) -> _Signs:
    """A long comment explains. One that admits is short."""
    if len(text) > _LONGEST_ADMISSION or is_about_something_else(text) or FOR_OVERRIDING.search(text):
        return {}
    found = ((sign, sign.search(text.lower())) for sign in _SIGNS)
    return {sign: match for sign, match in found if match and not (sign is _STAND_IN and is_denied(match))}


def _judged(signs: _Signs, remark: Remark, topic: Topic) -> Iterator[Fake]:
    function, parts, anchor = topic
    if not function.callable or is_meant_to_pretend(anchor, function) or fails_loudly(parts, function):
        return
    if is_on_error_path(anchor, function):
        return
    found = substitute_in(parts, function, is_pointed_at=not remark.own_line)
    if parts and _SIMULATED_WORK.match(remark.text) and _is_a_pause(parts[0], function):
        what = f"{WAITS} where it admits"
    elif found and _bears_out(found, signs, function):
        what = f"{found.what} where it admits"
    elif _says_it_twice(signs) and not (IMPROVEMENT.search(remark.text) or _FALLBACK.search(remark.text)):
        what = "admits a shortcut"
    else:
        return
    quote = line_at(next(iter(signs.values())).end() - 1, remark.text)
    made = fake(anchor, function, WARN_IF_NEW, f'{title_of(function)} {what}: "{quote}"')
    # To edit the code under an old comment adds nothing.
    yield at_remark(made, remark)._replace(digest=zlib.crc32(quote.encode(errors="replace")))


def _is_a_pause(statement: Node, function: Function) -> bool:
    call = unwrapped(statement)
    is_a_timer = any(each.kind == Kind.LAMBDA for each in call.children)
    return call.kind == Kind.CALL and role_of(call, function) == Role.WAIT and not is_a_timer


def _says_it_twice(signs: _Signs) -> bool:
    """Whether it calls the code provisional, and also tells what that stands in for."""
    if _OUTRIGHT in signs:
        return True
    is_provisional = _MEANWHILE in signs or _LESSER in signs
    names_the_gap = _THE_REAL_WAY in signs or _PROMISE in signs or _owes_work(signs)
    return (is_provisional and names_the_gap) or (_STAND_IN in signs and (is_provisional or _THE_REAL_WAY in signs))


def _owes_work(signs: _Signs) -> bool:
    """A TODO to add or to tidy something asks for an improvement."""
    work = signs[_TODO]["work"] if _TODO in signs else "add"
    return work != "add" and (is_action([work]) or work in GETTERS or work.startswith(_BUILDING))


def _bears_out(found: Substitute, signs: _Signs, function: Function) -> bool:
    """Whether what stands there would pass for a result, or is nothing where work is owed."""
    # To simulate may be the very job.
    if len(signs) == 1 and ((_TODO in signs and not _owes_work(signs)) or next(iter(signs.values()))[0] == "simulate"):
        return False
    if found.what in (NOTHING, ONLY_LOGS):
        return _owes_work(signs)
    if found.what in (SUCCESS, WAITS):
        return not set(signs) <= {_LACK, _MEANWHILE}
    if found.what not in (FIXED, NO_VALUE):
        if found.what == MADE_UP:
            return _STAND_IN in signs and signs[_STAND_IN][0].startswith(("mockad", "simulad", "dummy"))
        is_drawn = found.what == RANDOM and found.is_blatant
        return found.what == NOW or (is_drawn and (_STAND_IN in signs or _MEANWHILE in signs))
    node = found.node
    name, value = (node.children[0], node.children[-1]) if node.children else (node, node)
    is_a_counter = node.text in ("+=", "-=") or len(function.assignments.get(name.text, ())) > 1
    if is_a_counter or is_setting(words(f"{node.text} {last_name(name) or name.text}")):
        return False
    if node.kind == Kind.RETURN and is_blank(value):
        return value.kind in (Kind.LIST, Kind.NUMBER) and not set(signs) <= {_LACK, _STAND_IN} and value.text != "tuple"
    is_a_figure = value.kind == Kind.NUMBER or (value.kind == Kind.STRING and bool(_FIGURE.fullmatch(value.text)))
    return is_a_figure or (len(signs) > 1 and _LESSER in signs)
