"""Follows what test code defines and assigns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from denominator.api import ABSENT, Claim, Definition, Kind, Modifier, Node, Pattern, Slot
from denominator.shapes.moved_goalposts._demands import terms
from denominator.shapes.moved_goalposts._demands.expectations import Expectation
from denominator.shapes.moved_goalposts._demands.patches import Patch
from denominator.shapes.moved_goalposts._demands.scopes import Blueprint, Closure, Imported, Namespace, Specimen
from denominator.shapes.moved_goalposts._demands.terms import NULL, Expression, literal, part_of
from denominator.shapes.moved_goalposts._demands.trace import Follower
from denominator.shapes.moved_goalposts._triggers import is_support

_TEST_CODE = (Modifier.TEST, Modifier.SUITE, Modifier.TEST_ONLY)


class BindingFollower(Follower):
    """Gives names and members their values, and looks them up."""

    def _define(self, node: Node, space: Namespace) -> None:
        definition = _definition_at(node, space)
        if definition and not is_support(space.module.path) and not definition.is_under(*_TEST_CODE):
            return
        space.values[node.text] = self.defined(definition, space) if definition else self._closure(node, space)

    def defined(self, definition: Definition, space: Namespace) -> Expression:
        """A function or a class as a value."""
        if definition.is_type:
            bases = [self.value(each, space) for each in definition.bases]
            return Blueprint(definition, space, [each for each in bases if isinstance(each, Blueprint)])
        slots = [Slot(each.name, (place,), each.value) for place, each in enumerate(definition.parameters)]
        for node in (definition.owner or space.module).body.children:
            is_same = (node.kind, node.text, node.end_line) == (Kind.DEFINITION, definition.name, definition.end_line)
            if is_same and node.children and isinstance(node.children[0], Pattern):
                slots = list(node.children[0].slots())
        if slots and slots[0].name == definition.receiver:
            slots = [each._replace(steps=_shifted(each.steps)) for each in slots[1:]]
        return Closure(definition.name, slots, definition.body, space, definition)

    def _closure(self, node: Node, space: Namespace) -> Expression:
        if len(node.children) < 2:
            return terms.name(node.text)
        listed, body = node.children[:2]
        slots = [Slot(each.text, (place,)) for place, each in enumerate(listed.children)]
        slots = list(listed.slots()) if isinstance(listed, Pattern) else slots
        return Closure(node.text, slots, body, space)

    def _assign(self, target: Node, value: Expression, space: Namespace, *, declares: bool = False) -> None:
        if target.kind == Kind.NAME:
            is_local = declares or not space.module.testing.has_callbacks
            holder = space if is_local else space.holder(target.text) or space
            if holder is not space and target.text in holder.values:
                self.trace.undo.append((holder, target.text, holder.values[target.text]))
            if not is_local and holder.missing and space.receiver:
                self.trace.stored[part_of(space.receiver, literal(target.text))] = value
            holder.values[target.text] = value
            if value.kind in (Kind.CALL, Kind.LAMBDA):
                self.trace.helpers.setdefault(target.text, self.place)
        elif isinstance(target, Pattern):
            self.bind(list(target.slots()), value, {}, space)
        elif target.kind == Kind.LIST:
            if not space.module.testing.has_callbacks and all(each.kind != Kind.SPREAD for each in target.children):
                self._expect(
                    [Expectation(Claim.EQUAL, terms.length_of(value), literal(len(target.children)), is_implied=True)]
                )
            for place, each in enumerate(target.children):
                self._assign(each, part_of(value, literal(place)), space, declares=declares)
        elif target.kind in (Kind.MEMBER, Kind.INDEX):
            owner, key = self.value(target.children[0], space), self._key(target, space)
            if (entries := terms.entries_of(owner)) is not None and target.children[0].kind == Kind.NAME:
                self._assign(target.children[0], terms.mapping({**entries, key: value}), space)
                return
            self.trace.stored[part_of(owner, key)] = value
            if not isinstance(owner, Specimen | Blueprint) and not owner.is_literal:
                self.trace.steps.append(Expression(Kind.ASSIGN, "", part_of(owner, key), self.settled(value)))
                is_put_back = value.called in ("get", "pop") and owner in value.inside and key in value.arguments
                if not is_put_back and value != part_of(owner, key):
                    self._patch([Patch("", key) if owner.text == "modules" else Patch(key.text, owner)])

    def _key(self, link: Node, space: Namespace) -> Expression:
        return literal(link.text) if link.kind == Kind.MEMBER else self.value(link.children[1], space)

    def _patch(self, found: Iterable[Patch]) -> None:
        self.trace.patches += [each._replace(place=self.place) for each in found]

    def bind(self, slots: Sequence[Slot], given: Expression, named: dict[str, Expression], space: Namespace) -> None:
        """Give each name of a pattern its part of a value. `named` are the arguments that were passed by name."""
        taken = {slot.steps[-1] for slot in slots} | {slot.name for slot in slots}
        for slot in slots:
            owner = given
            for step in slot.steps[:-1]:
                owner = part_of(owner, literal(step))
            items, entries, key = terms.items_of(owner), terms.entries_of(owner), literal(slot.steps[-1])
            if slot.rest == "*" and items is not None:
                value = terms.listed(items[int(slot.steps[-1]) :])
            elif slot.rest:
                left = entries or {literal(each): value for each, value in named.items()}
                value = terms.mapping({key: value for key, value in left.items() if key.text not in taken})
                value = value if entries is not None or items is not None else terms.call("without", owner)
            else:
                value = named.get(slot.name) or self.member(owner, key)
                is_known = items is not None or entries is not None or owner.kind == Kind.INDEX
                if is_known and value.parts[:1] == (owner,) and slot.default is not ABSENT:
                    value = self.value(slot.default, space)
                elif items is not None and value.parts[:1] == (owner,):
                    value = NULL
            space.values[slot.name] = value

    def member(self, owner: Expression, key: Expression) -> Expression:
        found = part_of(owner, key)
        if found in self.trace.stored and not isinstance(owner, Imported):
            return self.trace.stored[found]
        if isinstance(owner, Imported) and key.kind == Kind.STRING:
            own = owner.space.get(key.text) if owner.space else None
            return own or Expression(Kind.NAME, key.text, home=owner.home)
        classes = (
            owner.classes if isinstance(owner, Specimen) else owner.lineage() if isinstance(owner, Blueprint) else ()
        )
        for each in classes:
            if stored := self.trace.stored.get(part_of(each, key)):
                return stored
            for member in reversed(each.space.module.members(each.definition)):
                if member.name == key.text:
                    value = self.defined(member, each.space)
                    value = value.bound_to(owner) if isinstance(value, Closure) else value
                    return self.apply(value, ()) if Modifier.PROPERTY in member.modifiers else value
            for field in each.definition.fields:
                if field.name == key.text and field.value is not ABSENT and field.value not in self._entered:
                    self._entered.append(field.value)
                    try:
                        value = self.value(field.value, self.inside(each, owner))
                    finally:
                        self._entered.pop()
                    return value.arguments[0] if value.called == "staticmethod" and value.arguments else value
        return found

    def inside(self, blueprint: Blueprint, receiver: Expression) -> Namespace:
        """Where a class's own fields and methods are known by their bare names."""
        space = Namespace(blueprint.space.module, blueprint.space, receiver)
        space.values["Self"] = blueprint
        space.missing = lambda name: self._own(receiver, name)
        return space

    def _own(self, receiver: Expression, name: str) -> Expression | None:
        found = self.member(receiver, literal(name))
        return None if found.parts[:1] == (receiver,) and found.kind in (Kind.MEMBER, terms.LENGTH) else found


def _shifted(steps: tuple[Any, ...]) -> tuple[Any, ...]:
    return (steps[0] - 1, *steps[1:]) if isinstance(steps[0], int) else steps


def _definition_at(node: Node, space: Namespace) -> Definition | None:
    found = (each for each in space.module.definitions if each.name == node.text and each.end_line == node.end_line)
    return next(found, None)
