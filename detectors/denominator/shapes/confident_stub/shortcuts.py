"""A comment admits a shortcut in no set phrase. It says so outright, or twice, or the code beside it agrees."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence

from denominator.api import (
    ABSENT,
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
    last_name,
    lines_with,
    regex,
    top_level,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._comments import Remark, Topic, docstrings_at, remarks_of, topic_of
from denominator.shapes.confident_stub._confessions import IMPROVEMENT, line_at
from denominator.shapes.confident_stub._fake_triggers import FIGURE, HINTS, may_hint_at_a_shortcut
from denominator.shapes.confident_stub._fakes import (
    FAIL_IF_NEW,
    WARN_IF_NEW,
    Fake,
    checks_of_fakes,
    fake,
    is_meant_to_pretend,
    is_shipped,
    pretends,
    title_of,
)
from denominator.shapes.confident_stub._logged import answered_admissions, unbuilt_branches
from denominator.shapes.confident_stub._names import DELIVERIES, is_about_chance, is_setting
from denominator.shapes.confident_stub._signs import (
    LABEL,
    LACK,
    LESSER,
    MEANWHILE,
    OUTRIGHT,
    STAND_IN,
    TODO,
    Signs,
    owes_a_feature,
    owes_work,
    says_it_twice,
    signs_in,
)
from denominator.shapes.confident_stub._substitutes import (
    FIXED,
    MADE_UP,
    NO_VALUE,
    NOTHING,
    NOW,
    ONLY_LOGS,
    RANDOM,
    REAL,
    SUCCESS,
    WAITS,
    Substitute,
    calls_for_work,
    fails_loudly,
    is_on_error_path,
    substitute_in,
)
from denominator.shapes.confident_stub.canned_data import CANNED
from denominator.shapes.confident_stub.faked_parts import FAKED_PART, FAKED_PARTS, at_remark
from denominator.shapes.confident_stub.simulated_work import PAUSES

_FALLBACK = regex(r"(?i)\bfall ?back\b")
_FIGURE = regex(FIGURE)
_LINES_TO_A_TYPE = 5


def _find(module: Module) -> Iterator[Fake]:
    # `test-login.js` is a check to run by hand.
    is_a_check = words(module.path.rpartition("/")[2])[:1] == ("test",)
    cued = set(lines_with(module, HINTS) if is_shipped(module) and not is_a_check else ())
    yield from answered_admissions(module, cued)
    yield from unbuilt_branches(module, cued)
    for remark, described in docstrings_at(cued, module) if cued else ():
        if found := signs_in(remark.text):
            yield from _judged(found, remark, described)
    for remark in remarks_of(module) if cued else ():
        found = {} if cued.isdisjoint(range(remark.line, remark.end_line + 1)) else signs_in(remark.text)
        if found and (topic := topic_of(remark, module) or _around(remark, module)):
            yield from _judged(found, remark, topic)


SHORTCUTS = Analysis(Fake, _find, eager=False)


@detector.on_run(FAKED_PART, only_if=may_hint_at_a_shortcut, reads_changed=[SHORTCUTS])
def judge_shortcuts(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, FAKED_PART, SHORTCUTS, yields_to=[FAKED_PARTS, CANNED, PAUSES])


def _around(remark: Remark, module: Module) -> Topic:
    """A comment inside an expression speaks of no statement, so it has to admit enough by itself."""
    return Topic(top_level(module).at(remark.line), (), ABSENT)


def _judged(signs: Signs, remark: Remark, topic: Topic) -> Iterator[Fake]:
    function, parts, anchor = topic
    if is_meant_to_pretend(anchor, function) or fails_loudly(parts, function) or is_on_error_path(anchor, function):
        return
    if not function.callable and (signs.keys().isdisjoint((STAND_IN, OUTRIGHT)) or _is_of_a_double(remark, function)):
        return
    is_placed = function.callable and anchor is not ABSENT
    found = substitute_in(parts, function, is_pointed_at=not remark.own_line) if is_placed else None
    if found and _bears_out(found, signs, function):
        what = f"{found.what} where it admits"
    elif is_placed and LABEL in signs and _asks_nothing(parts[:1], function):
        what = "does no work where it admits"
    elif is_placed and _leaves_a_gap(signs, remark, topic):
        what = "leaves out a step"
    elif says_it_twice(signs) and not (IMPROVEMENT.search(remark.text) or _FALLBACK.search(remark.text)):
        what = "admits a shortcut"
    else:
        return
    quote = line_at(next(iter(signs.values())).end() - 1, remark.text)
    is_plain = OUTRIGHT in signs or (STAND_IN in signs and says_it_twice(signs))
    is_certain = is_plain and found is not None and (found.is_blatant or _bears_out(found, signs, function))
    is_certain = is_certain or (is_placed and remark.own_line and _skips_a_write(signs, topic))
    is_certain = is_certain or (is_plain and found is not None and found.what not in (FIXED, NO_VALUE))
    # The timer of an unnamed effect may only show a splash.
    waits = LABEL in signs and function.name and any(e.role == Role.WAIT for e in activities_of(function, parts[:1]))
    is_certain = is_certain or bool(is_placed and waits and _asks_nothing(function.body.children, function))
    made = fake(anchor, function, FAIL_IF_NEW if is_certain else WARN_IF_NEW, f'{title_of(function)} {what}: "{quote}"')
    # To edit the code under an old comment adds nothing.
    yield at_remark(made, remark)._replace(digest=zlib.crc32(quote.encode(errors="replace")))


def _leaves_a_gap(signs: Signs, remark: Remark, topic: Topic) -> bool:
    """Whether a TODO asks for a part of this function, or names some work and is no remark on the code below it."""
    below = topic.function.module.lines[remark.end_line : remark.end_line + 1]
    is_apart = remark.own_line and not "".join(below).strip()
    is_unbuilt = owes_a_feature(signs) and topic.anchor is not topic.function.body
    return (is_unbuilt or (is_apart and owes_work(signs))) and not IMPROVEMENT.search(remark.text)


def _skips_a_write(signs: Signs, topic: Topic) -> bool:
    """Whether a TODO asks to save, send or create something, and the rest of its block does no work."""
    is_owed = (
        TODO in signs
        and signs[TODO]["work"] in DELIVERIES | {"create", "store", "sync"}
        and TODO.match(signs[TODO].string)
    )
    return bool(is_owed) and not calls_for_work(topic.function, topic.parts or _closed_by(topic))


def _closed_by(topic: Topic) -> Sequence[Node]:
    """The statements of the block that a comment ends. After real work, a TODO only names a further step."""
    around = (topic.anchor, *topic.function.ancestors(topic.anchor))
    holder = next((each for each in around if each.kind in (Kind.BLOCK, Kind.IF)), ABSENT)
    return holder.children if holder.kind == Kind.BLOCK else ()


def _is_of_a_double(remark: Remark, function: Function) -> bool:
    """Whether it stands above a type whose name says that it pretends."""
    below = (each for each in function.module.definitions if 0 < each.line - remark.end_line <= _LINES_TO_A_TYPE)
    return any(each.is_type and pretends(each.name) for each in below)


def _asks_nothing(parts: Sequence[Node], function: Function) -> bool:
    """Whether these statements read and write nothing outside, in code whose job is not to simulate."""
    is_its_job = is_about_chance(f"{function.module.path} {function.qualified}")
    real = (each.node for each in activities_of(function, parts) if each.role in REAL)
    # `onDone()` only tells the caller that it is over.
    return not is_its_job and all(words(last_name(each))[:1] == ("on",) for each in real)


def _bears_out(found: Substitute, signs: Signs, function: Function) -> bool:
    """Whether what stands there would pass for a result, or is nothing where work is owed."""
    # To simulate may be the very job.
    said = {match[0] for sign, match in signs.items() if sign is not LABEL}
    if said == {"simulate"} or (set(signs) == {TODO} and not owes_work(signs) and found.what != MADE_UP):
        return False
    if found.what in (NOTHING, ONLY_LOGS):
        return owes_work(signs) or (MEANWHILE in signs and not function.body.children)
    if found.what in (SUCCESS, WAITS):
        return set(signs) != {LACK}
    if found.what not in (FIXED, NO_VALUE):
        if found.what == MADE_UP:
            is_all = found.node in function.body.children[:1] and not signs.keys().isdisjoint((TODO, MEANWHILE))
            return is_all or (STAND_IN in signs and signs[STAND_IN][0].startswith(("mockad", "simulad", "dummy")))
        is_drawn = found.what == RANDOM and found.is_blatant
        return found.what == NOW or (is_drawn and (STAND_IN in signs or MEANWHILE in signs))
    node = found.node
    name, value = (node.children[0], node.children[-1]) if node.children else (node, node)
    is_a_counter = node.text in ("+=", "-=") or len(function.assignments.get(name.text, ())) > 1
    if is_a_counter or is_setting(words(f"{node.text} {last_name(name) or name.text}")):
        return False
    if node.kind == Kind.RETURN and is_blank(value):
        return value.kind in (Kind.LIST, Kind.NUMBER) and not set(signs) <= {LACK, STAND_IN} and value.text != "tuple"
    is_a_figure = value.kind == Kind.NUMBER or (value.kind == Kind.STRING and bool(_FIGURE.fullmatch(value.text)))
    return is_a_figure or (len(signs) > 1 and LESSER in signs)
