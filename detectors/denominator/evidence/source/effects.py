"""What a function does to things outside it, followed through aliases, fields, lambdas and helpers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from denominator.evidence.source.module import Definition, Modifier, Variable
from denominator.evidence.source.symbols import Symbol, Symbols
from denominator.evidence.source.syntax import Kind, Node, last_name, names
from denominator.evidence.source.words import words

_MOST_HELPERS_DEEP = 8
_MOST_HELPER_CALLS = 2000
_MOST_ALTERNATIVES = 16
_FRESH = frozenset(
    {Kind.STRING, Kind.NUMBER, Kind.BOOLEAN, Kind.NULL, Kind.TEMPLATE, Kind.LIST, Kind.MAP, Kind.COMPREHENSION}
)
_TALKERS = frozenset({"print", "log", "logger", "logging", "console"})
_ENDINGS = frozenset({Kind.RETURN, Kind.THROW, Kind.JUMP})
_BRANCHING = frozenset({Kind.IF, Kind.SWITCH, Kind.TRY, Kind.LOOP, Kind.LAMBDA})


@dataclass(frozen=True)
class Place:
    """Something that a function can reach, as a chain of names less the function's own receiver.

    `held` is how many of the names come before the first call: in `db.drafts.find(1).title`, two. `aliases` are other
    names for it, such as the constructor parameter that a field was set from.
    """

    chain: tuple[str, ...]
    held: int
    aliases: tuple[tuple[str, ...], ...] = ()

    def member(self, name: str) -> Place:
        held = self.held + (self.held == len(self.chain))
        return Place((*self.chain, name), held, tuple((*alias, name) for alias in self.aliases))

    def called(self) -> Place:
        return replace(self, held=min(self.held, len(self.chain) - 1))

    def __str__(self) -> str:
        return ".".join(self.chain[: self.held] or self.chain)


@dataclass(frozen=True)
class Effect:
    """A call of `verb` on a place, or with the verb `=`, an assignment to it or a deletion from it.

    `literal` is the assigned constant or the first argument, if either is one. `is_argument` means that the place was
    only handed to a function called `verb`, whose body is not in the project. `is_followed` means that the call's own
    effects are listed too, each with this place in `within`.
    """

    place: Place
    verb: str
    path: str
    line: int
    literal: Node | None = None
    is_argument: bool = False
    is_followed: bool = False
    within: tuple[Place, ...] = ()


def effects(symbols: Symbols, function: Symbol, kind: Symbol | None) -> list[Effect]:
    """Everything that `function` may do, in source order. `kind` is the type whose method it is."""
    tracer = _Tracer(symbols, kind)
    tracer.trace(_Frame(function, {}, ()))
    return list(dict.fromkeys(tracer.found))


def fields(symbols: Symbols, kind: Symbol | None) -> Iterator[Variable]:
    """A type's fields, inherited ones too. One that is set from a constructor's parameter has that parameter's type."""
    for module, definition in symbols.lineage(kind) if kind else ():
        constructors = [each for each in module.members(definition) if Modifier.CONSTRUCTOR in each.modifiers]
        types = {parameter.name: parameter.type for each in constructors for parameter in each.parameters}
        for each in definition.fields:
            is_injected = each.type.kind == Kind.ABSENT and each.value.kind == Kind.NAME
            yield each._replace(type=types.get(each.value.text, each.type)) if is_injected else each


@dataclass
class _Frame:
    """One call of one function. A local name that stands for no place is a value made here."""

    function: Symbol
    locals: dict[str, list[Place]]
    callers: tuple[Definition, ...]
    receiver: str = ""
    within: tuple[Place, ...] = ()

    def effect(self, place: Place, verb: str, at: Node, literal: Node | None = None, **flags: bool) -> Effect:
        return Effect(place, verb, self.function.module.path, at.line, literal, within=self.within, **flags)


@dataclass
class _Tracer:
    symbols: Symbols
    kind: Symbol | None
    found: list[Effect] = field(default_factory=list)
    helper_calls: int = 0

    def trace(self, frame: _Frame) -> None:
        frame.receiver = frame.function.definition.receiver or frame.receiver
        pending = [(frame.function.definition.body, False)]
        while pending:
            node, in_branch = pending.pop()
            if node.kind == Kind.CALL:
                self._call(node, frame)
            elif node.kind in (Kind.ASSIGN, Kind.DECLARE):
                self._assign(node, frame, in_branch)
            elif node.kind == Kind.DELETE:
                self._store(node.children, None, frame)
            elif node.kind == Kind.LOOP and node.children[0].kind == Kind.NAME:
                target, over = node.children[:2]
                items = over.children if over.kind == Kind.LIST else [over]
                frame.locals[target.text] = [place for item in items for place in self._places(item, frame)]
            if node.kind != Kind.DEFINITION:
                pending.extend((child, in_branch or node.kind in _BRANCHING) for child in reversed(_live(node)))

    def _assign(self, node: Node, frame: _Frame, in_branch: bool) -> None:
        value = node.children[-1]
        for whole in node.children[:1] if node.kind == Kind.DECLARE else node.children[:-1]:
            targets = whole.children if whole.kind == Kind.LIST else [whole]
            is_paired = whole.kind == value.kind == Kind.LIST and len(targets) == len(value.children)
            for target, source in zip(targets, value.children if is_paired else [value] * len(targets), strict=True):
                if target.kind != Kind.NAME or _is_shared(target.text, frame):
                    self._store([target], source, frame)
                elif node.text in ("", "="):
                    places = [_named(place, target.text) for place in self._places(source, frame)]
                    earlier = frame.locals.get(target.text, []) if in_branch else []
                    frame.locals[target.text] = [*earlier, *places][:_MOST_ALTERNATIVES]

    def _store(self, targets: Sequence[Node], value: Node | None, frame: _Frame) -> None:
        for target in targets:
            if target.kind != Kind.NAME or _is_shared(target.text, frame):
                literal = value if value and value.kind in _FRESH and target.kind != Kind.INDEX else None
                for place in self._places(target, frame):
                    self.found.append(frame.effect(place, "=", target, literal))

    def _call(self, call: Node, frame: _Frame) -> None:
        callee, *arguments = call.children
        helper = self._helper(callee, frame)
        literal = next((each for each in arguments[:1] if each.kind in _FRESH), None)
        places = [place for place in self._places(callee, frame) if place.chain]
        for place in places:
            self.found.append(frame.effect(_parent(place), place.chain[-1], call, literal, is_followed=bool(helper)))
        if helper:
            self._enter(helper, arguments, replace(frame, within=(*frame.within, *map(_parent, places))))
        elif callee.kind == Kind.NAME and arguments:
            subjects = [place for place in self._places(arguments[0], frame) if place.held == len(place.chain)]
            self.found += [frame.effect(place, callee.text, call, is_argument=True) for place in subjects]
        if not _TALKERS.intersection(names(callee)):
            self._hand_over(arguments, frame)

    def _hand_over(self, arguments: Sequence[Node], frame: _Frame) -> None:
        """A function that is passed on, to a pool or a scheduler, is as good as called."""
        for position, argument in enumerate(arguments):
            handed = argument.children[0] if argument.kind == Kind.KEYWORD else argument
            if handed.kind in (Kind.NAME, Kind.MEMBER) and (helper := self._helper(handed, frame)):
                self._enter(helper, arguments[position + 1 :], frame)
            elif handed.kind == Kind.MEMBER and len(words(handed.text)) == 1:
                places = map(_parent, self._places(handed, frame))
                self.found += [frame.effect(place, handed.text, handed, is_argument=True) for place in places]

    def _helper(self, callee: Node, frame: _Frame) -> Symbol | None:
        """The project's own function that `callee` names."""
        module, current = frame.function
        chain = names(callee)
        found: Symbol | None
        if len(chain) == 2 and chain[0] and chain[0] in (frame.receiver, "super") and self.kind:
            methods = self.symbols.methods(self.kind, chain[1])
            found = next((each for each in methods if each.definition not in (*frame.callers, current)), None)
        elif chain[0] in frame.locals:
            found = None
        elif len(chain) == 1 and (nested := module.named(f"{current.qualified}.{chain[0]}")):
            found = Symbol(module, nested[-1])
        else:
            found = self.symbols.lookup(module, chain)
        return found if found and not found.definition.is_type else None

    def _enter(self, helper: Symbol, arguments: Sequence[Node], frame: _Frame) -> None:
        callers = (*frame.callers, frame.function.definition)
        self.helper_calls += 1
        if helper.definition in callers or len(callers) > _MOST_HELPERS_DEEP or self.helper_calls > _MOST_HELPER_CALLS:
            return
        is_closure = helper.definition.owner is frame.function.definition
        bound = dict(frame.locals) if is_closure else {}
        for parameter, argument in zip(helper.definition.parameters, arguments, strict=False):
            if argument.kind not in (Kind.KEYWORD, Kind.SPREAD):
                bound[parameter.name] = self._places(argument, frame)
        bound.update(
            (each.text, self._places(each.children[0], frame)) for each in arguments if each.kind == Kind.KEYWORD
        )
        self.trace(_Frame(helper, bound, callers, frame.receiver if is_closure else "", frame.within))

    def _places(self, node: Node, frame: _Frame) -> list[Place]:
        """What an expression may stand for."""
        if node.kind == Kind.NAME:
            if node.text in frame.locals:
                return frame.locals[node.text]
            if node.text == frame.receiver:
                return [Place((), 0)]
            imported = [each.name for each in frame.function.module.imports if each.alias == node.text and each.name]
            values = [each.value for each in frame.function.module.variables if each.name == node.text]
            return [Place((imported[-1] if imported else node.text,), 1, tuple(map(names, values[-1:])))]
        if node.kind == Kind.MEMBER:
            owners = self._places(node.children[0], frame)
            return [each.member(node.text) if each.chain else self._own(node.text) for each in owners]
        if node.kind == Kind.CALL:
            if returned := self._returned(node.children[0], frame):
                return returned
            return [place.called() for place in self._places(node.children[0], frame) if place.chain]
        if node.kind in (Kind.INDEX, Kind.AWAIT, Kind.KEYWORD):
            return self._places(node.children[0], frame)
        if node.kind == Kind.IF or (node.kind == Kind.BINARY and node.text == "or"):
            return [place for each in node.children[node.kind == Kind.IF :] for place in self._places(each, frame)]
        return []

    def _own(self, name: str) -> Place:
        """A field or property of the function's own object, with what it was set from as its aliases."""
        sources = [each.value for each in fields(self.symbols, self.kind) if each.name == name]
        for _, getter in islice(self.symbols.methods(self.kind, name), 1) if self.kind else ():
            sources += [each.children[0] for each in getter.body.children if each.kind == Kind.RETURN]
        options = [part for each in sources for part in (each.children if each.kind == Kind.BINARY else [each])]
        return Place((name,), 1, tuple(names(each) for each in options if last_name(each)))

    def _returned(self, callee: Node, frame: _Frame) -> list[Place]:
        """What a method that only returns one of its object's fields returns."""
        chain = names(callee)
        if not self.kind or len(chain) != 2 or chain[0] != frame.receiver:
            return []
        return [self._own(chain[1])] if self._own(chain[1]).aliases else []


def _live(node: Node) -> Sequence[Node]:
    """The children, less the statements that follow a `return` or the like."""
    children = node.children
    endings = (at for at, child in enumerate(children, 1) if node.kind == Kind.BLOCK and child.kind in _ENDINGS)
    return children[: next(endings, None)]


def _parent(place: Place) -> Place:
    chain = place.chain[:-1]
    return Place(chain, min(place.held, len(chain)), tuple(alias[:-1] for alias in place.aliases))


def _named(place: Place, name: str) -> Place:
    """What a call returns has no name but its variable's. A variable that only renames a place adds none."""
    return replace(place, aliases=(*place.aliases, (name,))) if place.held < len(place.chain) else place


def _is_shared(name: str, frame: _Frame) -> bool:
    """Whether assigning to a bare name reaches outside the function."""
    statements = frame.function.definition.body.children
    return any(each.kind == Kind.OUTER and name in each.text.split(",") for each in statements)
