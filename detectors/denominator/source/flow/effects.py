"""What a function does to things outside it, followed through aliases, fields, lambdas and helpers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from denominator.source.flow.liveness import live_children
from denominator.source.flow.places import Effect, Place
from denominator.source.flow.scopes import SEE_THROUGH, Scope
from denominator.source.symbols import Symbol, Symbols
from denominator.source.syntax import ABSENT, Kind, Node, last_name, names
from denominator.source.words import vocabulary, words

_MOST_HELPERS_DEEP = 8
_MOST_HELPER_CALLS = 2000
_FRESH = frozenset(
    {Kind.STRING, Kind.NUMBER, Kind.BOOLEAN, Kind.NULL, Kind.TEMPLATE, Kind.LIST, Kind.MAP, Kind.COMPREHENSION}
)
_TALKERS = vocabulary(
    "print println printf eprint eprintln debugprint dbg log logf logger logging console slog tracing timber nslog "
    "os_log errorf panic fatalerror"
)
_RUNNERS = vocabulary("each map then submit execute spawn let also present run")
_BRANCHING = frozenset({Kind.IF, Kind.SWITCH, Kind.TRY, Kind.LOOP})
_CHAINS = frozenset({Kind.NAME, Kind.MEMBER, Kind.INDEX})


def effects(symbols: Symbols, function: Symbol, kind: Symbol | None) -> list[Effect]:
    """Everything that `function` or an overload of it may do. `kind` is the type whose method it is."""
    tracer = _Tracer()
    for each in reversed(symbols.overloads(function)):
        tracer.visit(each.definition.body, Scope(symbols, each, kind))
    return list(dict.fromkeys(tracer.found))


@dataclass
class _Tracer:
    found: list[Effect] = field(default_factory=list)
    helper_calls: int = 0
    branches: int = 0
    remarks: int = 0
    awaited: set[Node] = field(default_factory=set)

    def visit(self, node: Node, scope: Scope, *, discarded: bool = False) -> None:
        if node.kind == Kind.CALL:
            self._call(node, scope, discarded)
        elif node.kind in (Kind.ASSIGN, Kind.DECLARE):
            self._assign(node, scope)
        elif node.kind == Kind.DELETE:
            for target in node.children:
                self._store(target, None, scope)
        elif node.kind in _CHAINS:
            self._use(node, scope)
        elif node.kind == Kind.LAMBDA:
            self._run(node, scope, [])
        elif node.kind == Kind.DEFINITION:
            # A decorator may call or register it. Otherwise a local function does nothing until it is named.
            if len(node.children) > 2 and (helper := scope.helper(Node(Kind.NAME, node.text, node.line, node.line))):
                self._enter(helper, [], scope)
        elif node.kind in (Kind.THROW, Kind.ASSERT):
            conditions = node.children[: node.kind == Kind.ASSERT]
            for each in node.children:
                self._visit_all([each], scope, remark=each not in conditions)
        else:
            self._compound(node, scope, discarded)

    def _compound(self, node: Node, scope: Scope, discarded: bool) -> None:
        children = live_children(node)
        if node.kind == Kind.AWAIT:
            self.awaited.add(node.children[0])
        elif node.kind == Kind.LOOP:
            target, over = node.children[:2]
            items = over.children if over.kind == Kind.LIST else [over]
            scope.bind(target, [place for item in items for place in scope.places(item)])
            children = children[1:]
        elif node.kind == Kind.COMPARE and any(each.kind == Kind.NULL for each in children):
            children = [each for each in children if each.kind != Kind.NAME]
        self.branches += node.kind in _BRANCHING
        for child in children:
            if (
                node.kind == Kind.SWITCH
                and child.kind == Kind.CASE
                and child.children[0].kind in (Kind.CALL, Kind.OTHER)
            ):
                scope.bind(child.children[0], scope.places(node.children[0]))
            self.visit(child, scope, discarded=node.kind == Kind.BLOCK or (discarded and node.kind == Kind.AWAIT))
        self.branches -= node.kind in _BRANCHING

    def _visit_all(self, nodes: Sequence[Node], scope: Scope, *, remark: bool) -> None:
        self.remarks += remark
        for node in nodes:
            self.visit(node, scope)
        self.remarks -= remark

    def _note(self, scope: Scope, place: Place, verb: str, at: Node, value: Node | None = None, **flags: bool) -> None:
        literal = value if value and value.kind in _FRESH else None
        path, is_remark = scope.function.module.path, self.remarks > 0
        flags["is_awaited"] = at in self.awaited
        self.found.append(
            Effect(place, verb, path, at.line, literal, is_remark=is_remark, within=scope.within, **flags)
        )

    def _use(self, node: Node, scope: Scope) -> None:
        """A function that is passed on, to a pool or a scheduler, is as good as called."""
        if node.kind == Kind.NAME and node.text in scope.closures:
            self._run(*scope.closures[node.text], [])
        elif not self.remarks and node.kind != Kind.INDEX and (helper := scope.helper(node)):
            self._enter(helper, [], scope)
        for place in scope.places(node):
            self._note(scope, place, "", node)
        self._inside(node, scope)

    def _inside(self, chain: Node, scope: Scope) -> None:
        """Visit the calls and indexes along a chain, but not its names, which are not used for their own value."""
        while chain.kind in (Kind.MEMBER, Kind.INDEX, Kind.UNARY, Kind.KEYWORD):
            self._visit_all(chain.children[1:], scope, remark=False)
            chain = chain.children[0]
        if chain.kind != Kind.NAME:
            self.visit(chain, scope)

    def _assign(self, node: Node, scope: Scope) -> None:
        value, declares = node.children[-1], node.kind == Kind.DECLARE or node.text == ":="
        for whole in node.children[:1] if node.kind == Kind.DECLARE else node.children[:-1]:
            is_paired = whole.kind == value.kind == Kind.LIST and len(whole.children) == len(value.children)
            targets = whole.children if whole.kind == Kind.LIST else [whole]
            for target, source in zip(targets, value.children if is_paired else [value] * len(targets), strict=True):
                is_local = declares or (target.kind == Kind.NAME and not scope.is_shared(target.text))
                if is_local and source.kind == Kind.LAMBDA:
                    scope.closures[target.text] = (source, scope)
                    continue
                if is_local and source.kind == Kind.NAME and source.text in scope.closures:
                    scope.closures[target.text] = scope.closures[source.text]
                elif is_local and source.kind in (Kind.NAME, Kind.MEMBER) and not scope.helper(source):
                    # An alias is no use of what it names, only of the object that it is taken from.
                    self._visit_all(source.children, scope, remark=False)
                else:
                    self.visit(source, scope)
                if is_local and (declares or node.text == "="):
                    scope.bind(target, scope.places(source), adding=self.branches > 0 and not declares)
                else:
                    self._store(target, source, scope)

    def _store(self, target: Node, value: Node | None, scope: Scope) -> None:
        if target.kind != Kind.NAME or scope.is_shared(target.text):
            self._inside(target, scope)
            for place in scope.places(target):
                self._note(scope, place, "=", target, None if target.kind == Kind.INDEX else value)

    def _call(self, call: Node, scope: Scope, discarded: bool) -> None:
        callee, *arguments = call.children
        # Java calls a lambda through a method, such as `run`.
        held = callee.children[0] if callee.kind == Kind.MEMBER else callee
        if callee.kind == Kind.LAMBDA or (held.kind == Kind.NAME and held.text in scope.closures):
            closure, home = scope.closures.get(held.text, (callee, scope))
            for argument in arguments:
                self._inside(argument, scope)
            self._run(closure, home, [scope.places(each) for each in arguments])
            return
        self._inside(callee, scope)
        helpers = scope.helpers(callee, len(arguments))
        helper = bool(helpers)
        places = [] if scope.is_guard(call) else [place for place in scope.places(callee) if place.chain]
        if helper:
            # What a method of its own returns is an alias of its result, and says nothing of what the call does.
            places = [replace(place, aliases=()) if len(place.chain) == 1 else place for place in places]
        first = arguments[0] if arguments else ABSENT
        is_remark = _is_talk(callee, scope)
        if not helper and (extension := scope.extension(callee)):
            self._enter(extension, arguments, scope, [each.parent for each in places])
        self.remarks += is_remark and discarded
        for place in places:
            verb = place.chain[-1]
            self._note(scope, place.parent, verb, call, first, is_followed=helper, is_discarded=discarded)
            for state in () if helper else _set_by(verb, first):
                # A setter of another object is one write, to that object.
                self._note(scope, place.parent.member(state), "=", call, first, is_argument=len(place.chain) > 1)
        self.remarks -= is_remark and discarded
        if helper and not is_remark:
            for argument in arguments:
                self._inside(argument, scope)
            inner = replace(scope, within=(*scope.within, *(each.parent for each in places)))
            for each in helpers:
                self._enter(each, arguments, inner)
            return
        if callee.kind == Kind.NAME or not scope.idioms.memory_modules.isdisjoint(names(callee)[-2:-1]):
            for place in scope.places(first):
                if place.held == len(place.chain) and callee.text not in scope.idioms.harmless_functions:
                    self._note(
                        scope, place, callee.text, call, is_argument=callee.text not in scope.idioms.writing_functions
                    )
        self.remarks += is_remark
        self._hand_over(callee, arguments, scope)
        self.remarks -= is_remark

    def _hand_over(self, callee: Node, arguments: Sequence[Node], scope: Scope) -> None:
        """The arguments of a function whose body is not in the project."""
        verb = last_name(callee)
        owners = scope.places(callee.children[0]) if callee.kind == Kind.MEMBER else []
        is_scoping = verb in scope.idioms.scope_functions
        if is_scoping and verb == "with" and arguments:
            owners = scope.places(arguments[0])
        elif not (is_scoping or verb in SEE_THROUGH or verb in ("let", "use", "Transaction")):
            owners = _items(callee, scope)
        for position, argument in enumerate(arguments):
            handed = argument.children[0] if argument.kind == Kind.KEYWORD else argument
            if handed.kind == Kind.LAMBDA:
                inner = replace(scope, subject=owners) if is_scoping and owners else scope
                self._run(handed, inner, [] if is_scoping else [owners])
            elif handed.kind in _CHAINS and not self.remarks and (helper := scope.helper(handed)):
                self._enter(helper, arguments[position + 1 :], scope)
            elif not (is_scoping and verb == "with"):
                self.visit(handed, scope)
                if handed.kind == Kind.MEMBER and not self.remarks:
                    self._reference(handed, verb, scope)

    def _reference(self, method: Node, runner: str, scope: Scope) -> None:
        """A member that is passed on may be a method to call, as in `ids.forEach(drafts::deleteById)`."""
        line = scope.function.module.lines[method.end_line - 1]
        is_reference = f"::{method.text}" in line
        is_certain = is_reference or not _RUNNERS.isdisjoint(words(runner))
        for place in scope.places(method) if is_certain or len(words(method.text)) == 1 else ():
            if is_reference or place.held == len(place.chain):
                self._note(scope, place.parent, method.text, method, is_argument=not is_certain, is_discarded=True)

    def _run(self, closure: Node, home: Scope, arguments: Sequence[Sequence[Place]]) -> None:
        self.helper_calls += 1
        if self.helper_calls > _MOST_HELPER_CALLS:
            return
        others = {name: held for name, held in home.closures.items() if held[0] is not closure}
        scope = replace(home, locals=dict(home.locals), closures=others)
        implicit = home.idioms.implicit_parameter if arguments else ""
        parameters = closure.children[0].children or ([Node(Kind.NAME, implicit, 0, 0)] if implicit else [])
        for position, parameter in enumerate(parameters):
            given = arguments[position] if position < len(arguments) else ()
            scope.bind(parameter, given or [Place((parameter.text,), 0)])
        self.visit(closure.children[1], scope)

    def _enter(self, helper: Symbol, arguments: Sequence[Node], scope: Scope, subject: Sequence[Place] = ()) -> None:
        callers = (*scope.callers, scope.function.definition)
        self.helper_calls += 1
        if len(callers) > _MOST_HELPERS_DEEP or self.helper_calls > _MOST_HELPER_CALLS:
            return
        inner = Scope(scope.symbols, helper, scope.kind, subject=subject, callers=callers, within=scope.within)
        if helper.definition.owner is scope.function.definition:
            inner.locals, inner.closures = dict(scope.locals), dict(scope.closures)
        parameters = [each.name for each in helper.definition.parameters]
        for position, argument in enumerate(arguments):
            is_named = argument.kind == Kind.KEYWORD
            value = argument.children[0] if is_named else argument
            # Swift's labels need not be the parameters' names.
            name = argument.text if is_named and argument.text in parameters else "".join(parameters[position:][:1])
            inner.locals[name] = scope.places(value)
            if value.kind == Kind.LAMBDA:
                inner.closures[name] = (value, scope)
            elif value.kind == Kind.NAME and value.text in scope.closures:
                inner.closures[name] = scope.closures[value.text]
            elif value.kind in _CHAINS and (handed := scope.helper(value)):
                self._enter(handed, [], replace(scope, callers=(*scope.callers, helper.definition)))
            elif value.kind == Kind.MAP:
                pairs = [each.children for each in value.children if each.kind == Kind.PAIR]
                inner.locals.update((key.text, scope.places(part)) for key, part in pairs if key.text in parameters)
        self.visit(helper.definition.body, inner)


def _items(callee: Node, scope: Scope) -> list[Place]:
    """What a method may give to its callback: something from inside its receiver, or one of a list's items."""
    if callee.kind != Kind.MEMBER:
        return []
    owner = callee.children[0]
    if owner.kind == Kind.LIST or (owner.kind == Kind.CALL and last_name(owner) in ("listOf", "of", "asList")):
        return [place for item in owner.children[owner.kind == Kind.CALL :] for place in scope.places(item)]
    return [place.called() for place in scope.places(callee) if place.chain]


def _set_by(verb: str, argument: Node) -> list[str]:
    """The states that a setter assigns: `setDrafts(…)` and `setState({ drafts })` both give `drafts`."""
    if words(verb)[:1] != ("set",) or verb in ("setTimeout", "setInterval", "setImmediate"):
        return []
    if verb in ("set", "setState") and argument.kind == Kind.MAP:
        return [each.children[0].text for each in argument.children if each.kind == Kind.PAIR]
    state = verb[3:].lstrip("_")
    return [state[0].lower() + state[1:]] if state else []


def _is_talk(callee: Node, scope: Scope) -> bool:
    said = [name.lower().strip("_") for name in names(callee)]
    return not _TALKERS.isdisjoint(said) or (len(said) == 1 and said[0] in scope.idioms.log_functions)
