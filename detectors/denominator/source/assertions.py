"""Assertions in one normal form, whatever library wrote them. Each language's `testing.py` reads its own spellings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from denominator.patterns import regex
from denominator.source.module import Module
from denominator.source.syntax import Kind, Node, last_name
from denominator.source.words import vocabulary, words


class Claim:
    """What an assertion says of its operands."""

    EQUAL: Final = "equal"
    NOT_EQUAL: Final = "not-equal"
    ORDERED: Final = "ordered"
    CONTAINS: Final = "contains"
    TRUTHY: Final = "truthy"
    FALSY: Final = "falsy"
    NOT_NULL: Final = "not-null"
    NULL: Final = "null"
    TYPE: Final = "type"
    RAISES: Final = "raises"
    CALLED: Final = "called"
    SNAPSHOT: Final = "snapshot"
    OTHER: Final = "other"


class Assertion(NamedTuple):
    """`operands` are in source order, without messages where the form is known.

    `name` is the function or matcher, or the operator of a comparison; an ORDERED claim's is always an operator.
    `negated` is set only where the claim has no opposite: "does not contain", "was not called".
    `surplus` holds the arguments that were taken for messages.
    """

    node: Node
    line: int
    claim: str
    operands: Sequence[Node]
    name: str = ""
    negated: bool = False
    surplus: Sequence[Node] = ()


class Meaning(NamedTuple):
    """`arity` counts the operands, or is 0 if all arguments are."""

    claim: str
    arity: int = 0
    operator: str = ""
    negated: bool = False


def assertions_in(body: Node, module: Module) -> Iterator[Assertion]:
    """In source order, with those in callbacks and nested functions. Helpers are not followed."""
    pending = [body]
    while pending:
        node = pending.pop()
        found = assertion_of(node, module)
        if found is None:
            pending.extend(reversed(node.children))
            continue
        yield found
        if node.kind == Kind.IF:
            condition, then, *rest = node.children
            others = [each for each in then.children if not module.testing.assertions.fails(each, module)]
            pending.extend(reversed([condition, *others, *rest]))
        else:
            pending.extend(reversed([*found.operands, *found.surplus]))


def assertion_of(node: Node, module: Module) -> Assertion | None:
    """The assertion that this very node makes: a statement, a call, a chain of matchers, or an `if` that fails."""
    kind, reader = node.kind, module.testing.assertions
    if kind in reader.kinds:
        return reader.read(node, module)
    if kind == Kind.ASSERT:
        return of_condition(node, "assert", node.children[0])
    if kind == Kind.IF:
        condition, then = node.children[:2]
        is_guard = then.kind == Kind.BLOCK and any(reader.fails(each, module) for each in then.children)
        return of_condition(node, "if", condition, negated=True) if is_guard else None
    return None


def asserts(module: Module, *nodes: Node) -> bool:
    """Whether there is an assertion anywhere in these nodes."""
    return any(next(assertions_in(node, module), None) for node in nodes)


@lru_cache(maxsize=8192)
def is_assertion_name(name: str) -> bool:
    """Whether a call of this name is a whole assertion, as `assertEquals` is and `expect` is not."""
    return bool(_ASSERTION_NAME.fullmatch(name))


@lru_cache(maxsize=4096)
def meaning(name: str) -> Meaning:
    """`assertIsNotNone`, `toBeNull`, `shouldNotBeNull` and `NotNil` differ only in filler and negation."""
    parts = words(name)
    negated = not _NEGATIONS.isdisjoint(parts)
    key = "".join(word for word in parts if word not in _FILLER and word not in _NEGATIONS)
    if not key:
        is_identity = not {"is", "be"}.isdisjoint(parts)
        return Meaning(Claim.EQUAL, 2, "", negated) if is_identity else Meaning(Claim.TRUTHY, 1, "", negated)
    # testify's variants that take a format end in `f`.
    known = _MEANINGS.get(key) or (_MEANINGS.get(key[:-1]) if key.endswith("f") else None)
    if known:
        return known._replace(negated=negated)
    return Meaning(next((claim for claim, pattern in _FAMILIES if pattern.search(key)), Claim.OTHER), 0, "", negated)


def normal(node: Node, name: str, sense: Meaning, arguments: Sequence[Node], negated: bool = False) -> Assertion:
    """Conditions are opened, so that `assertTrue(a == b)` and `assertEquals(a, b)` come out alike."""
    claim, arity = sense.claim, sense.arity or len(arguments)
    operands, surplus = arguments[:arity], arguments[arity:]
    negated = negated != sense.negated
    if claim in (Claim.TRUTHY, Claim.FALSY) and operands:
        found = of_condition(node, name, operands[0], negated != (claim == Claim.FALSY))
        return found._replace(surplus=surplus) if surplus else found
    if claim in (Claim.EQUAL, Claim.NOT_EQUAL) and len(operands) == 2:
        left, right = operands
        if (left.kind == Kind.NULL) != (right.kind == Kind.NULL):
            operands = [right if left.kind == Kind.NULL else left]
            claim = Claim.NULL if claim == Claim.EQUAL else Claim.NOT_NULL
    name = sense.operator or name
    if negated and claim in _OPPOSITES:
        claim, negated = _OPPOSITES[claim], False
    elif negated and name in _REVERSED:
        name, negated = _REVERSED[name], False
    return Assertion(node, node.line, claim, operands, name, negated, surplus)


def of_condition(node: Node, name: str, condition: Node, negated: bool = False) -> Assertion:
    # Swift's `await` may cover a whole condition.
    if condition.kind == Kind.AWAIT and condition.children[0].kind in (Kind.COMPARE, Kind.UNARY):
        condition = condition.children[0]
    while condition.kind == Kind.UNARY and condition.text == "not":
        condition, negated = condition.children[0], not negated
    if condition.kind == Kind.COMPARE:
        sense = _OPERATORS.get(condition.text, Meaning(Claim.OTHER))
        return normal(node, condition.text, sense, condition.children, negated)
    if condition.kind == Kind.CALL and (called := last_name(condition)) in _PREDICATES:
        callee, *arguments = condition.children
        if len(arguments) == 1 and callee.kind == Kind.MEMBER:
            arguments.insert(0, callee.children[0])
        if len(arguments) == 2:
            return normal(node, called, Meaning(_PREDICATES[called], 2), arguments, negated)
    return Assertion(node, node.line, Claim.FALSY if negated else Claim.TRUTHY, (condition,), name)


_ASSERTION_NAME = regex(
    r"_*(?:debug_|prop_)?assert.*|XCT(?:Assert.*|Fail|Unwrap)|fail(?:If|Unless)\w*|fail"
    r"|should(?:Not)?(?:Throw|Fail)\w*"
)
# These take the subject, and leave the claim to a matcher.
OPENERS = vocabulary("expect Expect expectThat expectTypeOf assertThat assertWithMessage assertThatCode should Ω")
_FILLER = vocabulary("assert xct debug prop to be been is should must have has as of than or an a does it the")
_NEGATIONS = vocabulary("not no never")
_MEANINGS = {
    key: sense
    for sense, keys in {
        Meaning(Claim.EQUAL, 2): """eq eql equal equals same sameinstance identical exactly strictequal deepequal
            deepequals deepstrictequal equalvalues arrayequals contentequals iterableequals listequal dictequal
            tupleequal setequal sequenceequal multilineequal countequal almostequal almostequals jsonequal jsoneq
            htmlequal xmlequal urlequal querysetequal elementsmatch""",
        Meaning(Claim.NOT_EQUAL, 2): "ne",
        Meaning(Claim.ORDERED, 2, ">"): "greater gt above",
        Meaning(Claim.ORDERED, 2, ">="): "greaterequal gte ge least atleast",
        Meaning(Claim.ORDERED, 2, "<"): "less lt below",
        Meaning(Claim.ORDERED, 2, "<="): "lessequal lte le most atmost",
        Meaning(Claim.CONTAINS, 2): "in contain contains include includes regex regexp match matches subset",
        Meaning(Claim.TRUTHY, 1): "true truthy ok",
        Meaning(Claim.FALSY, 1): "false falsy",
        Meaning(Claim.NULL, 1): "none null nil undefined nullvalue",
        Meaning(Claim.NOT_NULL, 1): "defined exist exists unwrap nonnull",
        Meaning(Claim.TYPE, 2): "instance instanceof type typeof kind",
        Meaning(Claim.RAISES): "error erroris erroras errorcontains equalerror",
    }.items()
    for key in keys.split()
}
_FAMILIES = [
    (Claim.SNAPSHOT, regex("snapshot|golden")),
    (Claim.RAISES, regex("^(?:raises|throw|fails|reject|panics|warns|deprecatedcall)")),
    (Claim.CALLED, regex("called|awaited|calls?$|^(?:co)?verif")),
    (Claim.CONTAINS, regex("^(?:contain|include|match|starts?with|ends?with)")),
]
_OPERATORS = {
    **dict.fromkeys(("==", "===", "is"), Meaning(Claim.EQUAL, 2)),
    **dict.fromkeys(("!=", "!==", "is not"), Meaning(Claim.NOT_EQUAL, 2)),
    **dict.fromkeys(("<", "<=", ">", ">="), Meaning(Claim.ORDERED, 2)),
    "in": Meaning(Claim.CONTAINS, 2),
    "not in": Meaning(Claim.CONTAINS, 2, negated=True),
    "instanceof": Meaning(Claim.TYPE, 2),
}
_PREDICATES = {
    **dict.fromkeys(("equals", "Equal", "DeepEqual", "isEqual", "contentEquals"), Claim.EQUAL),
    **dict.fromkeys(("contains", "Contains", "includes"), Claim.CONTAINS),
    "isinstance": Claim.TYPE,
}
_PAIRS = {Claim.EQUAL: Claim.NOT_EQUAL, Claim.TRUTHY: Claim.FALSY, Claim.NULL: Claim.NOT_NULL}
_OPPOSITES = {**_PAIRS, **{second: first for first, second in _PAIRS.items()}}
_REVERSED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
