"""What the names of test code stand for while it is followed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from denominator.api import Definition, Kind, Module, Node, Slot
from denominator.shapes.moved_goalposts._demands.terms import Expression


class Namespace:
    """The variables of a file, a call or a loop's turn. `missing` supplies a name that nothing here has bound."""

    def __init__(self, module: Module, outer: Namespace | None = None, receiver: Expression | None = None) -> None:
        self.module = module
        self.outer = outer
        self.receiver: Expression | None = receiver or (outer.receiver if outer else None)
        self.values: dict[str, Expression] = {}
        self.missing: Callable[[str], Expression | None] | None = None

    def outwards(self) -> Iterator[Namespace]:
        space: Namespace | None = self
        while space:
            yield space
            space = space.outer

    def holder(self, name: str) -> Namespace | None:
        for space in self.outwards():
            if name in space.values:
                return space
            if space.missing and (found := space.missing(name)):
                space.values[name] = found
                return space
        return None

    def get(self, name: str) -> Expression | None:
        holder = self.holder(name)
        return holder.values[name] if holder else None


class Closure(Expression):
    """A function of test code, with the variables that it sees."""

    __slots__ = ("body", "definition", "receiver", "slots", "space")

    def __init__(
        self,
        name: str,
        slots: Sequence[Slot],
        body: Node,
        space: Namespace,
        definition: Definition | None = None,
        receiver: Expression | None = None,
    ) -> None:
        super().__init__(Kind.LAMBDA, name)
        self.slots = slots
        self.body = body
        self.space = space
        self.definition = definition
        self.receiver = receiver

    def bound_to(self, receiver: Expression) -> Closure:
        return Closure(self.text, self.slots, self.body, self.space, self.definition, receiver)


class Blueprint(Expression):
    """A class of test code. `bases` are those of its bases that are test code too."""

    __slots__ = ("bases", "definition", "space")

    def __init__(self, definition: Definition, space: Namespace, bases: Sequence[Blueprint]) -> None:
        super().__init__(Kind.NAME, definition.name)
        self.definition = definition
        self.space = space
        self.bases = bases

    def lineage(self) -> list[Blueprint]:
        """Itself, then what it inherits from."""
        return [self, *[each for base in self.bases for each in base.lineage()]]


class Specimen(Expression):
    """An object of a class of test code."""

    __slots__ = ("classes",)

    def __init__(self, classes: Sequence[Blueprint], label: Expression, *arguments: Expression) -> None:
        super().__init__(Kind.CALL, "", label, *arguments)
        self.classes = classes


class Imported(Expression):
    """A whole module. `space` has its names if it is test code."""

    __slots__ = ("space",)

    def __init__(self, name: str, home: str, space: Namespace | None) -> None:
        super().__init__(Kind.NAME, name, home=home)
        self.space = space
