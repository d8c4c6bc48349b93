"""What the names and expressions inside one call of a function stand for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from denominator.source.flow.idioms import Idioms, idioms_of
from denominator.source.flow.places import Place
from denominator.source.module import Definition, Modifier, Variable
from denominator.source.symbols import Symbol, Symbols
from denominator.source.syntax import Kind, Node, last_name, names
from denominator.source.words import vocabulary

# Calls that give their receiver back, or a guard or transaction that stands for it.
SEE_THROUGH = vocabulary(
    "lock try_lock blocking_lock blocking_write borrow borrow_mut as_mut as_ref as_deref_mut deref_mut unwrap expect "
    "map_err unwrap_or_else also apply takeIf transaction $transaction begin Begin BeginTx WithContext withLock"
)
_OWN_OBJECT = vocabulary("this self Self super")
_ATTEMPTS = ("try?", "?")
_MOST_ALTERNATIVES = 16


@dataclass
class Scope:
    """One call of a function, or of a lambda in it. A local name that stands for no place is a value made here.

    `kind` is the type whose method it is. `closures` are the lambdas that local names hold. `subject` is what bare
    names belong to inside Kotlin's `with`, `apply` and `run`.
    """

    symbols: Symbols
    function: Symbol
    kind: Symbol | None
    locals: dict[str, list[Place]] = field(default_factory=dict)
    closures: dict[str, tuple[Node, Scope]] = field(default_factory=dict)
    subject: Sequence[Place] = ()
    callers: tuple[Definition, ...] = ()
    within: tuple[Place, ...] = ()

    @cached_property
    def idioms(self) -> Idioms:
        return idioms_of(self.function.module.path)

    def is_receiver(self, name: str) -> bool:
        known = _OWN_OBJECT | {each.receiver for each in self.function.definition.outwards() if each.receiver}
        return name in known and name not in self.locals

    def is_shared(self, name: str) -> bool:
        """Whether assigning to a bare name reaches outside the function."""
        definition = self.function.definition
        if self.idioms.assignment_declares:
            return any(each.kind == Kind.OUTER and name in each.text.split(",") for each in definition.body.children)
        return name != "_" and name not in self.locals and all(each.name != name for each in definition.parameters)

    def bind(self, pattern: Node, places: Sequence[Place], *, adding: bool = False) -> None:
        """Give each name of a pattern its part of `places`. `adding` keeps what the name stood for before."""
        if pattern.kind == Kind.NAME:
            if not self.is_receiver(pattern.text):
                earlier = self.locals.get(pattern.text, []) if adding else []
                named = [_named(place, pattern.text) for place in places]
                self.locals[pattern.text] = [*earlier, *named][:_MOST_ALTERNATIVES]
        elif pattern.kind in (Kind.PAIR, Kind.KEYWORD):
            key = pattern.text or pattern.children[0].text
            self.bind(pattern.children[-1], self._members(places, key), adding=adding)
        elif pattern.text == "field_pattern":
            self.bind(pattern.children[-1], self._members(places, pattern.children[0].text), adding=adding)
        else:
            parts = pattern.children[:1] if pattern.kind == Kind.ASSIGN else pattern.children
            starts_with_type = pattern.kind == Kind.CALL or pattern.text.endswith("struct_pattern")
            for part in parts[starts_with_type:]:
                self.bind(part, places, adding=adding)

    def places(self, node: Node) -> list[Place]:
        """What an expression may stand for."""
        if node.kind == Kind.NAME:
            return self._name(node.text)
        if node.kind == Kind.MEMBER:
            owner = node.children[0]
            found = self._members(self.places(owner), node.text)
            if self.is_receiver(owner.text) and owner.text not in _OWN_OBJECT:
                # A contract may spell the target as the code does: `s.drafts`.
                return [replace(each, aliases=(*each.aliases, (owner.text, node.text))) for each in found]
            return found
        if node.kind == Kind.CALL:
            return self._result(node)
        if node.kind in (Kind.INDEX, Kind.AWAIT, Kind.KEYWORD) or (node.kind == Kind.UNARY and node.text in _ATTEMPTS):
            return self.places(node.children[0])
        if node.kind == Kind.IF or (node.kind == Kind.BINARY and node.text in ("or", "??")):
            return [place for each in node.children[node.kind == Kind.IF :] for place in self.places(each)]
        if node.kind == Kind.BLOCK and node.children:
            return self.places(node.children[-1])
        return []

    def is_guard(self, call: Node) -> bool:
        """Whether a call only gives access to its receiver, as Rust's `drafts.write()` does."""
        name = call.children[0].text if call.children[0].kind == Kind.MEMBER else ""
        is_lock = name in self.idioms.locks and len(call.children) == 1
        return is_lock or name in SEE_THROUGH

    def helper(self, callee: Node, arguments: int | None = None) -> Symbol | None:
        """The first of `helpers`."""
        return next(iter(self.helpers(callee, arguments)), None)

    def helpers(self, callee: Node, arguments: int | None = None) -> list[Symbol]:
        """The project's own function that `callee` names. Of overloads, all that take this many arguments."""
        module, current = self.function
        chain = names(callee)
        if chain[0] in self.locals or (len(chain) == 1 and any(each.name == chain[0] for each in current.parameters)):
            return []
        is_own = len(chain) == 2 and (self.is_receiver(chain[0]) or not chain[0])
        found: list[Symbol] = []
        for outer in self.function.definition.outwards() if len(chain) == 1 else ():
            if not outer.is_type:
                found += [Symbol(module, each) for each in module.named(f"{outer.qualified}.{chain[0]}")[-1:]]
        if self.kind and (is_own or (len(chain) == 1 and self.idioms.implicit_receiver)):
            found += self.symbols.methods(self.kind, chain[-1])
        if not found and not is_own and (other := self.symbols.lookup(module, chain)):
            found = self.symbols.overloads(other)
        found = [each for each in found if not each.definition.is_type]
        found = [each for each in found if Modifier.ABSTRACT not in each.definition.modifiers]
        found = [each for each in found if each.definition not in (*self.callers, current)]
        fitting = [each for each in found if self.idioms.has_overloads and len(each.definition.parameters) == arguments]
        # An override hides the method that it replaces, which has another owner.
        return [each for each in fitting if each.definition.qualified == fitting[0].definition.qualified] or found[:1]

    def extension(self, callee: Node) -> Symbol | None:
        """The extension function of this file that a call on another object names."""
        module, current = self.function
        for each in module.definitions if self.idioms.has_extension_functions and callee.kind == Kind.MEMBER else ():
            is_candidate = each.name == callee.text and each not in (*self.callers, current)
            if is_candidate and f".{each.name}(" in module.lines[each.line - 1].partition(")")[0]:
                return Symbol(module, each)
        return None

    def _name(self, name: str) -> list[Place]:
        if name in self.locals:
            return self.locals[name]
        if self.is_receiver(name):
            return list(self.subject) or [Place((), 0)]
        module, definition = self.function
        if any(each.name == name for each in definition.parameters):
            return [Place((name,), 1)]
        if self.idioms.implicit_receiver:
            own = self._own(name)
            if own.aliases or any(each.name == name for each in self._fields()):
                return [own]
            if self.subject and not name[:1].isupper():
                return self._members(self.subject, name)
        imported = [each.name for each in module.imports if each.alias == name and each.name not in ("", "default")]
        return [Place((imported[-1] if imported else name,), 1, tuple(islice(self._outer_values(name), 1)))]

    def _outer_values(self, name: str) -> Iterator[tuple[str, ...]]:
        """What an enclosing function, or else the file, sets a name to."""
        bodies = [each.body for each in islice(self.function.definition.outwards(), 1, None) if not each.is_type]
        for body in [*bodies, self.function.module.body]:
            for each in reversed(body.children):
                if each.kind in (Kind.ASSIGN, Kind.DECLARE):
                    target, value = each.children[0], each.children[-1]
                    if target.kind == Kind.NAME and target.text == name:
                        yield names(value)
                    for pair in target.children if target.kind == Kind.LIST else ():
                        if pair.kind == Kind.PAIR and pair.children[1].text == name:
                            yield (*names(value), pair.children[0].text)

    def _result(self, call: Node) -> list[Place]:
        callee, *arguments = call.children
        if self.is_guard(call):
            owners = self.places(callee.children[0])
            return [each.parent if each.chain[-1:] == ("clone",) else each for each in owners]
        chain = names(callee)
        if arguments and chain in (("Arc", "clone"), ("Rc", "clone"), ("requireNotNull",), ("checkNotNull",)):
            return self.places(arguments[0])
        is_own = self.is_receiver(chain[0]) if len(chain) == 2 else self.idioms.implicit_receiver
        if is_own and len(chain) <= 2 and (getter := self._own(chain[-1])).aliases:
            return [getter]
        return [place.called() for place in self.places(callee) if place.chain]

    def _members(self, owners: Sequence[Place], name: str) -> list[Place]:
        return [each.member(name) if each.chain else self._own(name) for each in owners]

    def _own(self, name: str) -> Place:
        """A field or property of the function's own object, with what it was set from as its aliases."""
        sources = [each.value for each in self._fields() if each.name == name]
        for _, getter in islice(self.symbols.methods(self.kind, name), 1) if self.kind else ():
            sources += [each.children[0] for each in getter.body.children if each.kind == Kind.RETURN]
        options = [
            part for each in sources for part in (each.children if each.kind in (Kind.BINARY, Kind.UNARY) else [each])
        ]
        return Place((name,), 1, tuple(names(each) for each in options if last_name(each)))

    def _fields(self) -> Sequence[Variable]:
        return self.symbols.fields(self.kind) if self.kind else ()


def _named(place: Place, name: str) -> Place:
    """What a call returns has no name but its variable's. A variable that only renames a place adds none."""
    return replace(place, aliases=(*place.aliases, (name,))) if place.held < len(place.chain) else place
