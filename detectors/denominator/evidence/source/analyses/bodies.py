"""Functions in production code that do no work, and the types that hold them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from denominator.evidence.source.analysis import Analysis
from denominator.evidence.source.module import Definition, Modifier, Module
from denominator.evidence.source.syntax import Kind, Node, last_name, names
from denominator.evidence.source.words import vocabulary, words


class Outcome:
    """How a body that does no work ends."""

    NOTHING: Final = "nothing"
    SUCCESS: Final = "success"
    CONSTANT: Final = "constant"
    LOUD: Final = "loud"


class HollowFunction(NamedTuple):
    """A function that at most logs and sleeps before its `outcome`. `remarks` are the comments in it."""

    qualified: str
    line: int
    end_line: int
    outcome: str
    message: str
    talks: bool
    has_parameters: bool
    is_method: bool
    is_local: bool
    is_decorated: bool
    modifiers: tuple[str, ...]
    doc: str
    remarks: str


class TypeOutline(NamedTuple):
    """A type with its methods' names, less those that the language calls and those that need no body."""

    qualified: str
    line: int
    end_line: int
    bases: tuple[str, ...]
    methods: tuple[str, ...]
    is_interface: bool
    is_local: bool


_LOUD = re.compile(r"NotImplemented(?:Error|Exception)?|TODO|todo|unimplemented")
_LOGGERS = vocabulary("log logger logging console print println printf pprint echo stdout stderr")
_PAUSES = vocabulary("sleep delay")
_GOOD_NEWS = vocabulary(
    "ok success successful successfully succeeded done complete completed passed sent saved created deleted updated "
    "deployed processed approved valid verified"
)
_BAD_NEWS = vocabulary("not no error failed failure invalid unsupported")
_VERDICT_KEYS = vocabulary("status result state message outcome")
_SCALARS = frozenset({Kind.STRING, Kind.NUMBER, Kind.BOOLEAN, Kind.NULL})
_INERT = _SCALARS | {Kind.LIST, Kind.MAP, Kind.PAIR, Kind.UNARY, Kind.KEYWORD, Kind.ABSENT}
_IDLE_STATEMENTS = frozenset({Kind.CALL, Kind.AWAIT, Kind.ASSIGN, Kind.DECLARE, Kind.DELETE, Kind.RETURN, Kind.THROW})
_LONGEST_IDLE_BODY = 12


def _hollow_functions(module: Module) -> Iterator[HollowFunction]:
    for function in () if module.is_test else module.definitions:
        if function.is_type or _needs_no_body(function):
            continue
        statements = function.body.children
        outcome = _outcome(statements)
        if not outcome:
            continue
        ending = statements[-1].walk() if outcome == Outcome.LOUD else ()
        span = range(function.first_line, function.end_line + 1)
        yield HollowFunction(
            qualified=function.qualified,
            line=function.line,
            end_line=function.end_line,
            outcome=outcome,
            message=" ".join(node.text for node in ending if node.kind == Kind.STRING),
            talks=any(map(_only_talks, statements)),
            has_parameters=bool(function.parameters),
            is_method=bool(function.receiver or (function.owner and function.owner.is_type)),
            is_local=_is_local(function),
            is_decorated=bool(function.decorators),
            modifiers=tuple(sorted(function.modifiers)),
            doc=function.doc,
            remarks=" ".join(comment.text for comment in module.comments if comment.line in span),
        )


def _types(module: Module) -> Iterator[TypeOutline]:
    for each in () if module.is_test else module.definitions:
        if each.is_type:
            methods = tuple(
                member.name
                for member in module.members(each)
                if not (member.is_type or Modifier.SPECIAL in member.modifiers or _needs_no_body(member))
            )
            bases = tuple(map(last_name, each.bases))
            is_interface = bool(each.modifiers & {Modifier.INTERFACE, Modifier.ABSTRACT})
            yield TypeOutline(each.qualified, each.line, each.end_line, bases, methods, is_interface, _is_local(each))


HOLLOW_FUNCTIONS = Analysis(HollowFunction, _hollow_functions)
TYPES = Analysis(TypeOutline, _types)


def _needs_no_body(function: Definition) -> bool:
    in_interface = function.owner is not None and Modifier.INTERFACE in function.owner.modifiers
    return in_interface or Modifier.ABSTRACT in function.modifiers


def _is_local(definition: Definition) -> bool:
    owner = definition.owner
    while owner and owner.is_type:
        owner = owner.owner
    return owner is not None


def _outcome(statements: Sequence[Node]) -> str | None:
    """How the body ends, or None if it does some work."""
    if len(statements) > _LONGEST_IDLE_BODY or any(each.kind not in _IDLE_STATEMENTS for each in statements):
        return None
    constants: dict[str, Node] = {}
    for statement in statements:
        value = statement.children[-1]
        if statement.kind == Kind.RETURN:
            return _returned(constants.get(value.text, value) if value.kind == Kind.NAME else value)
        if statement.kind in (Kind.THROW, Kind.CALL) and _is_loud(value if statement.kind == Kind.THROW else statement):
            return Outcome.LOUD
        if statement.kind in (Kind.ASSIGN, Kind.DECLARE):
            target = statement.children[0]
            if target.kind != Kind.NAME or not (_is_inert(value) or (target.text == "_" and _is_plain(value))):
                return None
            constants[target.text] = value
        elif not (_only_talks(statement) or (statement.kind == Kind.DELETE and value.kind == Kind.NAME)):
            return None
    return Outcome.NOTHING


def _is_loud(node: Node) -> bool:
    return bool(_LOUD.fullmatch(last_name(node)))


def _returned(value: Node) -> str | None:
    if value.kind in (Kind.ABSENT, Kind.NULL):
        return Outcome.NOTHING
    if _is_loud(value) and value.kind == Kind.CALL:
        return Outcome.LOUD
    if _says_success(value) and _is_plain(value):
        return Outcome.SUCCESS
    return Outcome.CONSTANT if _is_inert(value) else None


def _says_success(value: Node) -> bool:
    if value.kind == Kind.BOOLEAN:
        return value.text == "true"
    if value.kind in (Kind.STRING, Kind.MEMBER):
        said = set(words(value.text))
        is_constant = value.kind == Kind.STRING or value.text.isupper()
        return is_constant and len(said) < 8 and bool(said & _GOOD_NEWS) and not said & _BAD_NEWS
    if value.kind == Kind.LIST:
        return value.text == "tuple" and any(map(_says_success, value.children[:1]))
    if value.kind in (Kind.PAIR, Kind.KEYWORD):
        key = (value.text or value.children[0].text).lower()
        is_flag = value.children[-1].kind == Kind.BOOLEAN
        return key in (_GOOD_NEWS if is_flag else _VERDICT_KEYS) and _says_success(value.children[-1])
    if value.kind == Kind.CALL:
        return last_name(value) in ("Ok", "Success") or any(map(_says_success, value.children[1:]))
    return value.kind == Kind.MAP and any(map(_says_success, value.children))


def _is_inert(value: Node) -> bool:
    return all(node.kind in _INERT for node in value.walk())


def _is_plain(value: Node) -> bool:
    """Whether building a value does no work: it may echo what it was given, and wrap that as a result or a response."""
    return all(_is_wrapper(node) if node.kind == Kind.CALL else node.kind != Kind.AWAIT for node in value.walk())


def _is_wrapper(call: Node) -> bool:
    name = words(last_name(call))
    return (
        bool(name)
        and name[-1] in ("result", "response", "ok", "success", "jsonify", "dict", "len", "str")
        and (len(name) == 1 or last_name(call)[0].isupper())
        and call.children[0].kind == Kind.NAME
    )


def _only_talks(statement: Node) -> bool:
    call = statement.children[0] if statement.kind == Kind.AWAIT else statement
    if call.kind != Kind.CALL:
        return False
    chain = [name.strip("_").lower() for name in names(call)]
    return (chain[-1] in _PAUSES or not _LOGGERS.isdisjoint(chain)) and all(map(_is_plain, call.children[1:]))
