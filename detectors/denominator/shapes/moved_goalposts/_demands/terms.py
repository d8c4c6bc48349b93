"""Expressions with the test's own names resolved, in one spelling, so that equal ones mean the same."""

from __future__ import annotations

import contextlib
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any, Final

from denominator.api import LITERALS, Kind, Node, last_name, regex, vocabulary

# Kinds that no parser gives.
ITEM: Final = "item"  # any item of a collection that only running would show; the collection
LENGTH: Final = "length"  # ; the collection
RAISED: Final = "raised"  # the error that a call raises; the call
SLICE: Final = "slice"  # ; start?, stop?, step?

_CONTAINERS = frozenset({Kind.LIST, Kind.MAP, Kind.PAIR, Kind.KEYWORD})
_INTEGER_TYPE = regex(r"(?:[iu](?:8|16|32|64|128|size)|[uU][lL]?)$")
_SHOWN = 60
_CONTEXT = 20
_ARGUMENT = "argument "


class Expression(Node):
    """Equal to another of the same shape. `home` is the project's file that a name was imported from."""

    __slots__ = ("_inside", "_literals", "_names", "home", "is_literal", "key", "parts")

    def __init__(self, kind: str, text: str = "", *parts: Expression, home: str = "") -> None:
        super().__init__(kind, text, 0, 0, parts)
        self.parts = parts
        self.home = home
        self.key: int = hash((kind, text, *[each.key for each in parts]))
        self.is_literal: bool = kind in LITERALS or (kind in _CONTAINERS and all(each.is_literal for each in parts))
        self._inside: dict[Expression, None] | None = None
        self._literals: frozenset[str] | None = None
        self._names: frozenset[str] | None = None

    def __hash__(self) -> int:
        return self.key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expression) and self.key == other.key

    def __repr__(self) -> str:
        return shown(self)

    @property
    def inside(self) -> Mapping[Expression, None]:
        """Itself and each distinct part of it, outermost first."""
        if self._inside is None:
            self._inside, pending = {}, [self]
            while pending:
                if (each := pending.pop()) not in self._inside:
                    self._inside[each] = None
                    pending += reversed(each.parts)
        return self._inside

    @property
    def literals(self) -> frozenset[str]:
        """The values written in it. The keys of a mapping are none."""
        if self._literals is None:
            parts = (part for each in self.inside for part in each.parts[each.kind == Kind.PAIR :])
            self._literals = frozenset(each.text for each in (self, *parts) if each.kind in LITERALS)
        return self._literals

    @property
    def names(self) -> frozenset[str]:
        if self._names is None:
            self._names = frozenset(each.text for each in self.inside if each.kind in (Kind.NAME, Kind.MEMBER))
        return self._names

    @property
    def called(self) -> str:
        """The name of what it calls, if it is a call."""
        return last_name(self) if self.kind == Kind.CALL else ""

    @property
    def arguments(self) -> list[Expression]:
        """A call's arguments that have no name."""
        return [each for each in self.parts[1:] if each.kind != Kind.KEYWORD]


NOTHING: Final = Expression(Kind.ABSENT)
NULL: Final = Expression(Kind.NULL)
TRUE: Final = Expression(Kind.BOOLEAN, "true")
FALSE: Final = Expression(Kind.BOOLEAN, "false")


def name(text: str) -> Expression:
    return Expression(Kind.NAME, text)


def argument(place: int) -> Expression:
    """What a callback is given by code that is not followed. No source can spell this name."""
    return name(f"{_ARGUMENT}{place}")


def call(function: str, *arguments: Expression) -> Expression:
    return Expression(Kind.CALL, "", name(function), *arguments)


def listed(items: Iterable[Expression]) -> Expression:
    return Expression(Kind.LIST, "list", *items)


def unordered(items: Iterable[Expression]) -> Expression:
    return Expression(Kind.LIST, "set", *sorted(set(items), key=lambda each: (shown(each), each.key)))


def mapping(entries: Mapping[Expression, Expression]) -> Expression:
    keys = sorted(entries, key=lambda key: key.text)
    return Expression(Kind.MAP, "", *[Expression(Kind.PAIR, "", key, entries[key]) for key in keys])


def entries_of(value: Expression) -> dict[Expression, Expression] | None:
    """A mapping's entries, if all are known."""
    if value.kind != Kind.MAP or any(each.kind != Kind.PAIR for each in value.parts):
        return None
    return {each.parts[0]: each.parts[1] for each in value.parts}


def items_of(value: Expression) -> Sequence[Expression] | None:
    """A list's items, if all are known."""
    return value.parts if value.kind == Kind.LIST and all(each.kind != Kind.SPREAD for each in value.parts) else None


def keywords_of(arguments: Iterable[Expression]) -> dict[str, Expression]:
    return {each.text: each.parts[0] for each in arguments if each.kind == Kind.KEYWORD}


def literal(value: object) -> Expression:
    """The expression for plain data."""
    if value is None or isinstance(value, bool):
        return NULL if value is None else TRUE if value else FALSE
    if isinstance(value, int | float):
        return Expression(Kind.NUMBER, f"{value:.15g}" if isinstance(value, float) else str(value))
    if isinstance(value, dict):
        return mapping({literal(key): literal(each) for key, each in value.items()})
    return listed(map(literal, value)) if isinstance(value, list | tuple) else Expression(Kind.STRING, str(value))


def figure(value: Node) -> float | None:
    """The number that a literal spells, in any language."""
    if value.kind == Kind.NUMBER and len(value.text) < _SHOWN:
        text = _INTEGER_TYPE.sub("", value.text.replace("_", ""))
        with contextlib.suppress(ValueError):
            return int(text, 0)
        with contextlib.suppress(ValueError):
            return float(text.removesuffix("f32").removesuffix("f64").rstrip("fFdDLmM"))
    return None


def plain(value: Expression) -> Any:
    """The data that a literal stands for. Raises `ValueError` for anything else."""
    if value.kind in (Kind.STRING, Kind.BOOLEAN, Kind.NULL):
        return value.text if value.kind == Kind.STRING else None if value.kind == Kind.NULL else value == TRUE
    if (number := figure(value)) is not None:
        return number
    if value.kind == Kind.LIST:
        return [plain(each) for each in value.parts]
    if (entries := entries_of(value)) is not None:
        return {key.text: plain(each) for key, each in entries.items()}
    raise ValueError(value.kind)


def truth(value: Expression) -> bool | None:
    """Whether it is true, if that is known without running."""
    if value.kind in LITERALS:
        return value.text not in ("", "0") and value != FALSE
    if value.kind == Kind.MEMBER and entries_of(value.parts[0]) is not None:
        return False
    return bool(value.parts) if items_of(value) is not None else None


def part_of(owner: Expression, key: Expression) -> Expression:
    """`owner[key]`, which for a name is the same as `owner.key`."""
    if (entries := entries_of(owner)) and key in entries:
        return entries[key]
    items, place = items_of(owner), figure(key)
    if items is not None and isinstance(place, int) and -len(items) <= place < len(items):
        return items[place]
    if key.kind == SLICE and (items is not None or owner.kind == Kind.STRING):
        with contextlib.suppress(ValueError, TypeError):
            cut = slice(*[None if each == NOTHING else plain(each) for each in key.parts])
            return literal(owner.text[cut]) if items is None else listed(items[cut])
    if isinstance(place, int) and _is_mapped(owner):
        table, made = owner.parts
        return _with(made, Expression(ITEM, "", table), part_of(table, key))
    if key.kind != Kind.STRING:
        return Expression(Kind.INDEX, "", owner, key)
    if key.text in ("length", "size", "Count", "Length"):
        return length_of(owner)
    if owner.kind == RAISED and key.text in ("value", "exception"):
        return owner
    return Expression(Kind.MEMBER, key.text, owner)


def _is_mapped(value: Expression) -> bool:
    """Whether it has one item for each of another collection's."""
    return value.kind == Kind.COMPREHENSION and len(value.parts) == 2 and value.parts[1].kind != Kind.SPREAD


def _with(value: Expression, old: Expression, new: Expression) -> Expression:
    if value == old or old not in value.inside or len(value.inside) > _SHOWN:
        return new if value == old else value
    return Expression(value.kind, value.text, *[_with(each, old, new) for each in value.parts])


def length_of(value: Expression) -> Expression:
    if _is_mapped(value):
        return length_of(value.parts[0])
    if value.called in ("sorted", "keys"):
        return length_of(next(iter([*value.arguments, *value.parts[0].parts]), NOTHING))
    if value.kind == Kind.STRING:
        return literal(len(value.text))
    return Expression(LENGTH, "", value) if items_of(value) is None else literal(len(value.parts))


def joined(parts: Sequence[Expression]) -> Expression:
    """An interpolated string."""
    if all(each.kind in (Kind.STRING, Kind.NUMBER) for each in parts):
        return literal("".join(each.text for each in parts))
    return Expression(Kind.TEMPLATE, "", *parts)


def negation(value: Expression) -> Expression:
    known = truth(value)
    return Expression(Kind.UNARY, "not", value) if known is None else literal(not known)


_LONGEST = 10_000
_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": lambda left, right: left * right if max(_weight(left), 1) * _weight(right) < _LONGEST else _refuse(),
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": lambda left, right: _refuse() if isinstance(left, str) else left % right,
    "**": lambda left, right: float(left) ** right,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    **dict.fromkeys(("==", "is"), operator.eq),
    **dict.fromkeys(("!=", "is not"), operator.ne),
    "in": lambda item, whole: item in whole,
    "not in": lambda item, whole: item not in whole,
}


def _weight(value: object) -> float:
    return len(value) if isinstance(value, str | list) else abs(value) if isinstance(value, int) else 1


def _refuse() -> None:
    raise ValueError("not worth computing")


def operation(kind: str, sign: str, operands: Sequence[Expression]) -> Expression:
    """Computed, as far as the operands are known."""
    left, right = operands[0], operands[-1]
    if sign in ("and", "or", "??") and len(operands) > 1:
        known = (left != NULL if left.is_literal else None) if sign == "??" else truth(left)
        if known is not None:
            return left if known != (sign == "and") else operation(kind, sign, operands[1:])
    elif len(operands) == 1:
        return left
    elif len(operands) == 2 and sign == "+" and left.kind == right.kind == Kind.LIST:
        return listed([*left.parts, *right.parts]) if len(left.parts) < _LONGEST else NOTHING
    elif len(operands) == 2 and sign in _OPERATIONS and left.is_literal and right.is_literal:
        with contextlib.suppress(ValueError, TypeError, ArithmeticError):
            values = plain(left), plain(right)
            if sign == "*" and left.kind == right.kind == Kind.NUMBER:
                return literal(float(values[0]) * values[1])
            if len(left.text) < _LONGEST or kind == Kind.COMPARE:
                return literal(_OPERATIONS[sign](*values))
    return Expression(kind, sign, *operands)


# What makes unequal values equal.
LOSSY = vocabulary(
    """sorted sort toSorted set frozenset Set Counter toSet reversed reverse round floor ceil trunc int parseInt toFixed
    toPrecision quantize abs fabs min max sum bool Boolean any some lower upper casefold title capitalize toLowerCase
    toUpperCase toLocaleLowerCase lowercase uppercase lowercased to_lowercase ToLower strip lstrip rstrip trim trimEnd
    trimStart TrimSpace replace replaceAll sub removeprefix removesuffix slice substring substr split splitlines filter
    keys distinct unescape unquote decodeURIComponent normalize fromkeys type flat pop remove discard append push
    insert unshift shift splice extend update setdefault assign without"""
)
_GENERAL = LOSSY | vocabulary(
    """str String repr float Number Decimal Fraction approx closeTo get getattr join map values items entries tuple list
    dict find next iter loads dumps parse stringify json text toString objectContaining arrayContaining stringContaining
    stringMatching anything isinstance hasattr format encode decode count index indexOf at zip enumerate range"""
)


def subject_of(value: Expression) -> Expression:
    """The call, or else the name, that a value was taken from: `total(3)` for `round(total(3).net)`."""
    while True:
        if value.kind == Kind.CALL and value.called not in _GENERAL:
            return value
        parts: Sequence[Expression] = value.parts
        if value.kind == Kind.CALL:
            callee = parts[0]
            parts = [*(callee.parts[:1] if callee.kind == Kind.MEMBER else ()), *parts[1:]]
            is_own_method = any(
                each.kind == Kind.CALL and each.parts[0].home and each.called[:1].isupper() for each in callee.parts
            )
            if (
                callee.home
                or is_own_method
                or (value.called in ("get", "find", "parse", "format", "update", "pop") and parts[1:])
            ):
                return value
        computed = [each for each in parts if any(inner.kind == Kind.CALL for inner in each.inside)]
        computed = computed or [each for each in parts if not each.is_literal and each != NOTHING]
        if not computed:
            return value
        value = computed[0]


def shown(value: Expression) -> str:
    """A short spelling for a message."""
    text = " ".join(_spelt(value, 4).split())
    return text if len(text) <= _SHOWN else f"{text[: _SHOWN - 1]}…"


def contrasted(was: Expression, now: Expression) -> tuple[str, str]:
    """Short spellings of both. Where those would read the same, only the part that differs."""
    is_part = False
    while shown(was) == shown(now) and was != now:
        if was.kind == now.kind == Kind.STRING:
            first = next(at for at, (old, new) in enumerate(zip_longest(was.text, now.text)) if old != new)
            start = max(first - _CONTEXT, 0)
            return _excerpt(was.text, start), _excerpt(now.text, start)
        pair = next(((old, new) for old, new in zip_longest(was.parts, now.parts) if old != new), None)
        if pair is None:
            break
        was, now, is_part = pair[0] or name("(nothing)"), pair[1] or name("(nothing)"), True
    return (f"… {shown(was)} …", f"… {shown(now)} …") if is_part else (shown(was), shown(now))


def _excerpt(text: str, start: int) -> str:
    return repr(f"{'…' * bool(start)}{text[start : start + _SHOWN]}{'…' * (len(text) > start + _SHOWN)}")


def is_unlike_source(value: Expression) -> bool:
    """Whether its spelling would puzzle the test's author: a list that is filled later reads `[][0].error`."""
    return any(
        each.kind in (Kind.LIST, Kind.MAP) and not each.parts
        for each in (value, *(it.parts[0] for it in value.inside if it.kind in (Kind.INDEX, Kind.MEMBER, LENGTH, ITEM)))
    ) or any(map(_is_argument, value.inside))


def _is_argument(value: Expression) -> bool:
    return value.kind == Kind.NAME and value.text.startswith(_ARGUMENT)


def _spelt(value: Expression, depth: int) -> str:
    if _is_argument(value):
        return "…"
    if value.kind == Kind.MEMBER and _is_argument(value.parts[0]):
        return value.text
    if value.kind == Kind.STRING:
        return repr(value.text[:_SHOWN])
    if not value.parts:
        return {Kind.NULL: "null", Kind.LIST: "[]", Kind.MAP: "{}"}.get(value.kind, value.text)
    if not depth:
        return "…"
    first, *rest = parts = [_spelt(each, depth - 1) for each in value.parts[:8]]
    forms = {
        Kind.CALL: f"{first}({', '.join(rest)})",
        Kind.MEMBER: f"{first}.{value.text}",
        Kind.INDEX: f"{first}[{''.join(rest)}]",
        Kind.KEYWORD: f"{value.text}={first}",
        Kind.PAIR: ": ".join(parts),
        Kind.LIST: f"[{', '.join(parts)}]",
        Kind.MAP: f"{{{', '.join(parts)}}}",
        Kind.UNARY: f"{value.text} {first}",
        SLICE: ":".join(parts).removesuffix(":"),
        LENGTH: f"len({first})",
        ITEM: f"{first}[…]",
        RAISED: f"error of {first}",
    }
    if value.kind in (Kind.BINARY, Kind.COMPARE):
        return f" {value.text} ".join(parts)
    return forms.get(value.kind, f"({', '.join(parts)})")


def filtered(value: Expression, filters: Sequence[Expression]) -> Expression:
    """An item that is in its list only if these conditions hold."""
    return Expression(Kind.SPREAD, "*", call("filter", value, *filters)) if filters else value


def either(condition: Expression, then: Expression, otherwise: Expression) -> Expression:
    """A variable after an `if` that set it."""
    count = len(otherwise.parts)
    if then.kind == otherwise.kind == Kind.LIST and then.parts[:count] == otherwise.parts:
        return listed([*otherwise.parts, *[filtered(each, [condition]) for each in then.parts[count:]]])
    return Expression(Kind.IF, "", condition, then, otherwise)


def gathered(table: Expression, found: Sequence[Expression]) -> Expression:
    """What a comprehension or a `map` over a table makes."""
    if items_of(table) is None and entries_of(table) is None:
        return (
            table if list(found) == [Expression(ITEM, "", table)] else Expression(Kind.COMPREHENSION, "", table, *found)
        )
    if found and all(each.kind == Kind.PAIR for each in found):
        return mapping({each.parts[0]: each.parts[1] for each in found})
    return listed(found)
