"""Steps through a body to see whether it does any work, and how it ends if it does none."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from denominator.api import (
    ABSENT,
    Function,
    Kind,
    Node,
    Origin,
    Role,
    last_name,
    names,
    origins_of,
    role_of,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import _verdicts as verdicts
from denominator.shapes.confident_stub._guards import asks_presence, is_precondition


class BodyOutcome:
    """How a body that does no work ends."""

    NOTHING: Final = "nothing"
    SUCCESS: Final = "success"
    CONSTANT: Final = "constant"
    RANDOM: Final = "random"
    ECHO: Final = "echo"  # a value built from the arguments, which may well be the whole job
    LOUD: Final = "loud"


Outcome = BodyOutcome
"""Its released name in `facts`."""


class Trait:
    """What else is so of a body that does no work."""

    TALKS: Final = "talks"
    SLEEPS: Final = "sleeps"
    GUARDS: Final = "guards"  # it first turns away an empty argument
    BARE: Final = "bare"  # its success carries no value: `Ok(())`, a nil error
    FIGURES: Final = "figures"  # it gives a number other than 0 or 1
    RECORDS: Final = "records"  # it gives objects with made-up fields
    SAMPLE: Final = "sample"  # it gives something named as mock or sample data
    UNCHANGED: Final = "unchanged"  # it gives back an argument


_COMPUTING = (Role.BUILD, Role.CHANCE, Role.CLOCK)
_MADE_UP = vocabulary("mock mocked fake dummy sample placeholder hardcoded stub")
_ADDITIONS = vocabulary("add append push put")
_COLLECTIONS = vocabulary("ArrayList HashMap LinkedHashMap mutableListOf mutableMapOf")
_SETTINGS = ("rate", "size", "count", "mode", "text", "enabled")
_STATEMENTS = frozenset(
    {
        Kind.CALL,
        Kind.AWAIT,
        Kind.ASSERT,
        Kind.ASSIGN,
        Kind.DECLARE,
        Kind.DELETE,
        Kind.RETURN,
        Kind.THROW,
        Kind.IF,
        Kind.TRY,
        Kind.LOOP,
    }
)
_NEVER_PLAIN = frozenset({Kind.AWAIT, Kind.LAMBDA, Kind.YIELD, Kind.ASSIGN, Kind.THROW})
_LONGEST_BODY = 12
_LARGEST_VALUE = 400
_DEEPEST = 4


class Idleness:
    """`outcome` is empty if the function does some work. `ending` is what it returns, replies or raises."""

    def __init__(self, function: Function) -> None:
        self.outcome = ""
        self.traits: set[str] = set()
        self.ending = ABSENT
        self._function = self._outermost = function
        self._parameters = set(function.parameters)
        self._locals: dict[str, Node] = {}
        self._added: list[Node] = []
        self._getters: set[str] = set()
        self._origins: set[str] = set()
        if self._idles(function.body.children, 0, is_tail=True):
            self.outcome = self.outcome or self._judged(self.ending)
        else:
            self.outcome = ""

    def _idles(self, statements: Sequence[Node], depth: int, is_tail: bool) -> bool:
        if len(statements) > _LONGEST_BODY or depth > _DEEPEST:
            return False
        statements = [
            each.children[0] if each.kind == Kind.UNARY and "try" in each.text else each for each in statements
        ]
        if any(each.kind not in _STATEMENTS for each in statements):
            return False
        for statement in statements:
            if statement.kind == Kind.RETURN:
                return self._returns(statement.children[-1], depth, is_tail)
            raised = statement.children[-1] if statement.kind == Kind.THROW else statement
            if statement.kind in (Kind.THROW, Kind.CALL) and verdicts.is_loud(raised):
                self.outcome, self.ending = BodyOutcome.LOUD, raised
                return True
            if not self._is_idle(statement, depth):
                return False
        return True

    def _returns(self, value: Node, depth: int, is_tail: bool) -> bool:
        value = value.children[-1] if value.kind == Kind.THROW else value
        if value.kind != Kind.NAME and verdicts.is_loud(value):
            self.outcome, self.ending = BodyOutcome.LOUD, value
            return True
        if value.kind in (Kind.CALL, Kind.AWAIT) and self._is_idle_call(value, depth, is_tail):
            return True
        if is_tail and not self.outcome and value.kind != Kind.ABSENT:
            self.ending = self._locals.get(value.text, value) if value.kind == Kind.NAME else value
        return self._is_plain(value)

    def _is_idle(self, statement: Node, depth: int) -> bool:
        if is_precondition(statement, self._parameters, self._function.idioms.preconditions):
            self.traits.add(Trait.GUARDS)
            return True
        if statement.kind in (Kind.CALL, Kind.AWAIT):
            return self._is_idle_call(statement, depth, is_tail=False)
        if statement.kind == Kind.IF:
            condition, then, otherwise = statement.children
            self.traits.add(Trait.GUARDS)
            is_check = asks_presence(condition, {*self._parameters, *self._locals}, when_present=False)
            return is_check and otherwise.kind == Kind.ABSENT and self._is_refusal(then)
        if statement.kind == Kind.TRY:
            *_, after, final = statement.children
            is_simple = not after.children and not final.children
            return is_simple and self._idles(statement.children[0].children, depth + 1, is_tail=True)
        if statement.kind == Kind.LOOP:
            # A loop that prints without sleeping is most likely output.
            _, items, block, _ = statement.children
            is_idle = (
                statement.text == "for" and self._is_plain(items) and self._idles(block.children, depth + 1, False)
            )
            return is_idle and Trait.SLEEPS in self.traits
        if statement.kind in (Kind.THROW, Kind.ASSERT):
            return False
        target, value = statement.children[0], statement.children[-1]
        if target.kind != Kind.NAME:
            return False
        if statement.kind == Kind.DELETE or target.text == "_":
            return value.kind == Kind.NAME or self._is_plain(value)
        # In most languages, a name that was not declared here is a field or a global.
        is_local = statement.kind == Kind.DECLARE or (
            self._function.idioms.assignment_declares and statement.text == "="
        )
        if not is_local or not (_reads_request(value) or self._is_plain(value)):
            return False
        if value.kind == Kind.CALL and last_name(value)[:1].isupper() and not self._is_used(target.text):
            return False  # It was constructed for what its constructor does.
        self._locals[target.text] = value
        return True

    def _is_used(self, name: str) -> bool:
        return sum(node.kind == Kind.NAME and node.text == name for node in self._function.body.walk()) > 1

    def _is_idle_call(self, call: Node, depth: int, is_tail: bool) -> bool:
        call = call.children[0] if call.kind == Kind.AWAIT else call
        if call.kind != Kind.CALL:
            return False
        chain, given, role = names(call), call.children[1:], self._role(call)
        if role in (Role.WAIT, Role.DEFER):
            callbacks = [self._function.inner[each] for each in given if each.kind == Kind.LAMBDA]
            if role == Role.WAIT:
                self.traits.add(Trait.SLEEPS)
            if callbacks:
                return self._idles_in(callbacks[0], depth, is_tail)
            if chain[-1] == "setTimeout":
                return depth > 0 and bool(given) and given[0].text in ("r", "res", "resolve", "done")
            return True
        if role == Role.LOG:
            self.traits.add(Trait.TALKS)
            given = [each for link in call.walk() if link.kind == Kind.CALL for each in link.children[1:]]
            return all(map(self._only_computes, given)) and not self._writes_out(chain, given)
        if len(chain) == 2 and chain[1] in _ADDITIONS and self._is_collection(chain[0]):
            self._added += given
            return all(map(self._is_plain, given))
        if role == Role.REPLY and all(map(self._is_plain, given)):
            if verdicts.replies_success(call):
                self.outcome = BodyOutcome.SUCCESS
            self.ending = given[-1] if given else self.ending
            return bool(given or self.outcome)
        return False

    def _idles_in(self, callback: Function, depth: int, is_tail: bool) -> bool:
        outer, self._function = self._function, callback
        is_idle = self._idles(callback.body.children, depth + 1, is_tail)
        self._function = outer
        return is_idle

    def _is_collection(self, name: str) -> bool:
        """Whether a local holds a list or map that was made here."""
        made = self._locals.get(name, ABSENT)
        return made.kind in (Kind.LIST, Kind.MAP) or (made.kind == Kind.CALL and last_name(made) in _COLLECTIONS)

    def _writes_out(self, chain: Sequence[str], given: Sequence[Node]) -> bool:
        """Whether what looks like logging is output to a stream that the caller chose."""
        is_redirected = any(each.kind == Kind.KEYWORD and each.text == "file" for each in given)
        return is_redirected or chain[0] in self._parameters

    def _role(self, call: Node) -> str:
        return role_of(call, self._function)

    def _only_computes(self, node: Node) -> bool:
        """Whether every call in an expression builds a value, or reads a property of an argument."""
        calls = (each for each in node.walk() if each.kind == Kind.CALL)
        return all(self._role(call) in _COMPUTING or self._is_getter(call) for call in calls)

    def _is_getter(self, call: Node) -> bool:
        chain = names(call)
        is_read = chain[-1].startswith("get") or chain[-1] in ("id", "name", "size", "display")
        if is_getter := len(call.children) == 1 and chain[0] in self._parameters and is_read:
            self._getters.add(chain[-1])
        return is_getter

    def _is_plain(self, node: Node) -> bool:
        """Whether a value comes from literals, arguments and chance alone, with no state read and no work done."""
        for count, each in enumerate(node.walk()):
            if each.kind in _NEVER_PLAIN or count > _LARGEST_VALUE or self._function.is_own_object(each):
                return False
        if not self._only_computes(node) or any(map(self._is_outside_state, node.walk())):
            return False
        value = origins_of(node, self._function)
        self._origins |= value.origins
        return all(map(self._is_known, value.names))

    def _is_outside_state(self, node: Node) -> bool:
        """Whether it names a variable of the file. Tracing that would read every function that uses it."""
        home = self._function.declaring(node.text) if node.kind == Kind.NAME else None
        return home is not None and not home.callable and not self._is_known(node.text)

    def _is_known(self, name: str) -> bool:
        if name in self._getters:
            self._origins.add(Origin.PARAMETER)
        home = self._function.declaring(name)
        if name in self._getters or (home and self._outermost in home.outwards()):
            return True
        if (words(name) or ("",))[0] in _MADE_UP and len(words(name)) > 1 and not name.lower().endswith(_SETTINGS):
            self.traits.add(Trait.SAMPLE)
            return True
        return not name or (name[0].isupper() and not name.isupper())

    def _is_refusal(self, block: Node) -> bool:
        """Whether a guard's block at most logs before it leaves, and hands the work to nothing else."""
        if block.kind != Kind.BLOCK or not block.children:
            return False
        *before, last = block.children
        if not all(each.kind == Kind.CALL and self._role(each) == Role.LOG for each in before):
            return False
        if last.kind != Kind.RETURN:
            return last.kind == Kind.THROW or (last.kind == Kind.CALL and verdicts.is_failure(last))
        return all(
            verdicts.is_failure(node) or self._role(node) in (Role.BUILD, Role.REPLY)
            for node in last.walk()
            if node.kind == Kind.CALL
        )

    def _judged(self, value: Node) -> str:
        if value.kind == Kind.NULL and _returns_only_an_error(self._function):
            self.traits.add(Trait.BARE)
            return BodyOutcome.SUCCESS
        if value.kind in (Kind.ABSENT, Kind.NULL):
            return BodyOutcome.NOTHING
        if verdicts.is_bare_success(value):
            self.traits.add(Trait.BARE)
        if value.kind == Kind.NAME and value.text in self._parameters:
            self.traits.add(Trait.UNCHANGED)
        parts = [node for each in {value, *self._locals.values(), *self._added} for node in each.walk()]
        if any(node.kind == Kind.NUMBER and node.text.strip("0._fFL") not in ("", "1") for node in parts):
            self.traits.add(Trait.FIGURES)
        if sum(map(_is_made_up_field, parts)) > 1 and any(map(_is_record, parts)):
            self.traits.add(Trait.RECORDS)
        if verdicts.says_success(value):
            return BodyOutcome.SUCCESS
        if Origin.CHANCE in self._origins:
            return BodyOutcome.RANDOM
        return BodyOutcome.ECHO if Origin.PARAMETER in self._origins else BodyOutcome.CONSTANT


def _returns_only_an_error(function: Function) -> bool:
    return function.definition is not None and last_name(function.definition.returns) == "error"


def _reads_request(value: Node) -> bool:
    return value.kind in (Kind.CALL, Kind.AWAIT) and names(value) in (
        ("req", "json"),
        ("request", "json"),
        ("request", "get_json"),
        ("c", "req", "json"),
    )


def _is_made_up_field(node: Node) -> bool:
    return node.kind in (Kind.STRING, Kind.NUMBER) and bool(node.text)


def _is_record(node: Node) -> bool:
    return node.kind in (Kind.MAP, Kind.KEYWORD) or (node.kind == Kind.CALL and last_name(node)[:1].isupper())
