"""Functions in production code that do no work, and the types that hold them."""

from __future__ import annotations

import bisect
import functools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from denominator.api import (
    Analysis,
    Definition,
    Function,
    Modifier,
    Module,
    Node,
    Variable,
    idioms_of,
    is_production_path,
    last_name,
    lines_with,
    regex,
    top_level,
    vocabulary,
)
from denominator.shapes.confident_stub._idle import BodyOutcome, Idleness, Trait
from denominator.shapes.confident_stub._names import (
    CALCULATIONS,
    is_a_template,
    is_action,
    is_quantity,
    name_words,
    placeholder_prefix,
    verb,
)
from denominator.shapes.confident_stub._replies import follows_working_middleware, is_reply_helper
from denominator.shapes.confident_stub._verdicts import field_names, strings


class HollowFunction(NamedTuple):
    """A function that at most logs and sleeps before its `outcome`. `remarks` are the comments in and above it.

    A route's unnamed handler is called by its method and path, as in `POST /orders`. An open one is `open` or
    `protected`. `fields` name the parts of a record that it returns, and `answer_line` is where it makes data up.
    """

    qualified: str
    line: int
    end_line: int
    outcome: str
    traits: tuple[str, ...]
    message: str
    fields: tuple[str, ...]
    has_parameters: bool
    is_method: bool
    is_local: bool
    is_route: bool
    is_open: bool
    decorators: tuple[str, ...]
    modifiers: tuple[str, ...]
    doc: str
    remarks: str
    holds_a_comment: bool
    answer_line: int = 0


class TypeOutline(NamedTuple):
    """A type with its methods' names, less those that the language calls and those that need no body."""

    qualified: str
    line: int
    end_line: int
    bases: tuple[str, ...]
    methods: tuple[str, ...]
    is_interface: bool
    is_local: bool
    doc: str


_MOST_LINES = 60
_LINES_ABOVE = 8
_ROUTE = regex(r"""\(\s*['"`]/""")
# Every confession, sample name and loud failure holds one of these.
_CUES = vocabulary(
    "real production practice would mock fake dummy sample canned placeholder stub simul simplified pretend hardcod "
    "hard-cod temporar todo fixme xxx implement supported fatalerror preconditionfailure"
) | {"for now", "hard cod", "time being", "actual"}
_COMMENT_MARK = regex(r"#|//|/\*|\*/")
# `self.rows = …`, `rows = this.load()`, `return super().save()`, or else the first way out
_FIRST_DEED = regex(
    r"\n\s*(?:(?P<work>(?:self|this)\.\w+ = |(?:return|\w[\w ]* =) (?:self|this|super\(\))\."
    r"(?!\w*(?i:log|sleep|delay|wait)))"
    r"|return\b|raise\b|throw\b|except\b|\} catch|todo!|unimplemented!|panic)"
)
_OPEN = regex(r"^\s*(?:\w+ )*?(?:open|protected) |\bopen fun")


def _hollow_functions(module: Module) -> Iterator[HollowFunction]:
    return hollow_among(module, lambda function: True)


def _suspects(module: Module) -> Iterator[HollowFunction]:
    """The hollow functions whose name or text gives a rule something to hold against them."""

    cued = lines_with(module, _CUES) if is_production_path(module.path) else []

    def is_suspect(function: Definition) -> bool:
        start = function.first_line - _LINES_ABOVE - function.doc.count("\n")
        if bisect.bisect(cued, start) < bisect.bisect(cued, function.end_line):
            return True
        return _has_a_telling_name(function.name) or bool(placeholder_prefix(function.qualified.rpartition(".")[0])[0])

    return hollow_among(module, is_suspect)


@functools.lru_cache(maxsize=4096)
def _has_a_telling_name(name: str) -> bool:
    said = name_words(name)
    is_promising = is_action(said) or is_quantity(said) or verb(said) in CALCULATIONS
    return is_promising or name.isupper() or bool(placeholder_prefix(name)[0])


def hollow_among(module: Module, wanted: Callable[[Definition], bool]) -> Iterator[HollowFunction]:
    if not is_production_path(module.path) or is_a_template(module.path):
        return
    platform_only = idioms_of(module.path).platform_only
    is_fallback = bool(platform_only and platform_only.search(module.text, 0, 1000))
    lines = module.lines
    for function, flow in _short_functions(module, wanted):
        body = Idleness(flow)
        if not body.outcome:
            continue
        if body.outcome == BodyOutcome.SUCCESS and (is_reply_helper(flow) or follows_working_middleware(flow)):
            continue
        remarks = _remarks(module, function, lines, body.ending)
        yield HollowFunction(
            qualified=function.qualified,
            line=function.line,
            end_line=function.end_line,
            outcome=body.outcome,
            traits=tuple(sorted(body.traits)),
            message=strings(body.ending) if body.outcome == BodyOutcome.LOUD else "",
            fields=field_names(body.ending),
            has_parameters=bool(function.parameters),
            is_method=bool(function.receiver or (function.owner and function.owner.is_type)),
            is_local=function.is_local,
            is_route=flow.definition is None,
            is_open=bool(_OPEN.search(lines[function.line - 1])),
            decorators=tuple(map(last_name, function.decorators)),
            modifiers=tuple(sorted(function.modifiers | ({Modifier.CONDITIONAL} if is_fallback else set()))),
            doc=function.doc,
            remarks=remarks,
            holds_a_comment=bool(remarks)
            and _comments_until(module, function.end_line) > _comments_until(module, function.line - 1),
            answer_line=body.ending.line if body.traits & {Trait.RECORDS, Trait.FIGURES, Trait.SAMPLE} else 0,
        )


def _types(module: Module) -> Iterator[TypeOutline]:
    for each in module.definitions if is_production_path(module.path) else ():
        if each.is_type and not each.is_under(Modifier.TEST_ONLY, Modifier.TEST):
            methods = tuple(
                member.name
                for member in module.members(each)
                if not (member.is_type or Modifier.SPECIAL in member.modifiers or _needs_no_body(member))
            )
            bases = tuple(map(last_name, each.bases))
            is_interface = bool(each.modifiers & {Modifier.INTERFACE, Modifier.ABSTRACT})
            yield TypeOutline(
                each.qualified, each.line, each.end_line, bases, methods, is_interface, each.is_local, each.doc[:400]
            )


def _placeholder_types(module: Module) -> Iterator[TypeOutline]:
    types = () if module.is_test else (each for each in module.definitions if each.is_type)
    is_there = any(placeholder_prefix(each.name)[0] for each in types)
    return (each for each in (_types(module) if is_there else ()) if placeholder_prefix(each.qualified)[0])


HOLLOW_FUNCTIONS = Analysis(HollowFunction, _hollow_functions, eager=False)
SUSPECT_FUNCTIONS = Analysis(HollowFunction, _suspects)
PLACEHOLDER_TYPES = Analysis(TypeOutline, _placeholder_types)
TYPES = Analysis(TypeOutline, _types)


def _short_functions(module: Module, wanted: Callable[[Definition], bool]) -> Iterator[tuple[Definition, Function]]:
    """Those that are declared, and the unnamed handlers of top-level routes."""
    top = top_level(module)
    for each in module.definitions:
        is_short = not each.is_type and each.end_line - each.line <= _MOST_LINES and not _needs_no_body(each)
        is_candidate = is_short and wanted(each) and not each.is_under(Modifier.TEST_ONLY, Modifier.TEST)
        if is_candidate and not _soon_uses_its_object(each, module) and (function := top.defined(each)):
            yield each, function
    for route in top.inner.values() if _ROUTE.search(module.text) else ():
        if not route.definition and " /" in route.route and route.end_line - route.line <= _MOST_LINES:
            call, given = route.holder, [Variable(name) for name in route.parameters]
            place = (call.line, call.line, call.end_line)
            yield Definition(route.route, route.route, False, None, *place, route.body, parameters=given), route


def _soon_uses_its_object(function: Definition, module: Module) -> bool:
    """Whether its text shows work before it can end. That is so of most methods, and spares reading their trees."""
    first = _FIRST_DEED.search("\n".join(["", *module.lines[function.line : function.end_line]]))
    return bool(first and first["work"])


def _remarks(module: Module, function: Definition, lines: list[str], answer: Node) -> str:
    first = function.first_line
    if not any(map(_COMMENT_MARK.search, lines[max(first - 2, 0) : function.end_line])):
        return ""
    found = []
    for at in reversed(range(_comments_until(module, function.end_line))):
        comment = module.comments[at]
        if comment.end_line < first - 1:
            break
        # Above one field of the answer, "not implemented" tells what that field describes.
        is_on_a_field = comment.own_line and answer.line < comment.line < answer.end_line
        if is_on_a_field and "implemented" in comment.text:
            continue
        if first <= comment.line <= function.end_line or (comment.own_line and comment.end_line == first - 1):
            first = min(first, comment.line)
            if comment.line >= function.first_line or comment.text not in function.doc:
                found.append(comment.text)
    return "\n".join(reversed(found))


def _comments_until(module: Module, line: int) -> int:
    """How many start on this line or above it."""
    return bisect.bisect(module.comments, line, key=lambda comment: comment.line)


def _needs_no_body(function: Definition) -> bool:
    in_interface = function.owner is not None and Modifier.INTERFACE in function.owner.modifiers
    return in_interface or Modifier.ABSTRACT in function.modifiers
