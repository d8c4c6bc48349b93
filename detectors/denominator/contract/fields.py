"""Reads the fields of one mapping in a contract. It skips what is already known to be wrong, so mistakes add up."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from denominator.contract.document import Address, Document
from denominator.contract.keys import Key
from denominator.contract.model import Section
from denominator.contract.templates import Template, TemplateKind, parse_template
from denominator.errors import BadInput, UsageError
from denominator.model import Location
from denominator.values import immutable

Item = TypeVar("Item")


@dataclass
class Loading:
    """What all the fields of one contract share. `path` is the contract file, relative to the root."""

    document: Document
    path: str
    set_names: Collection[str]
    environ: Mapping[str, str] | None
    keys: Mapping[str, Key[Any]]
    templates: list[tuple[Template, int]] = field(default_factory=list)
    answers: dict[object, Any] = field(default_factory=dict)


@immutable
class Fields:
    """What a key's loader reads from. `within` says whose keys stand here, as in `Key.within`."""

    loading: Loading
    address: Address
    values: Mapping[str, Any]
    within: str = "contract"

    def __contains__(self, key: str) -> bool:
        return key in self.values

    @property
    def has_unknown_key(self) -> bool:
        """Whether a key is already at fault. It may be the very key that seems to be missing."""
        return any((*self.address, key) in self.loading.document.faulty for key in self.values)

    @property
    def set_names(self) -> Collection[str]:
        return self.loading.set_names

    def get(self, key: str, default: Any = None) -> Any:
        if (*self.address, key) in self.loading.document.faulty:
            return default
        return self.values.get(key, default)

    def complain(self, key: str | None, message: str, hint: str = "") -> None:
        self.loading.document.complain((*self.address, key) if key else self.address, message, hint)

    def location(self, key: str | None = None) -> Location:
        return Location(self.loading.path, self.loading.document.line((*self.address, key) if key else self.address))

    def section(self) -> dict[str, Any]:
        """The arguments that every `Section` takes, with the detectors' keys loaded."""
        return self._remembered(("section", self.address), self._section)

    def loaded(self, key: str, default: Any = None) -> Any:
        """What the loader of a key in this mapping gives."""
        value = self._remembered(("key", self.address, key), lambda: self._load(key))
        return default if value is None else value

    def once(self, question: Callable[[Fields], Item]) -> Item:
        """`question(top of the contract)`, computed once however many steps ask."""
        return self._remembered(question, lambda: question(Fields(self.loading, (), self.loading.document.values)))

    def with_placeholders(self, names: Collection[str]) -> Fields:
        """The same fields, in whose templates `{name}` stands for one of these and not for a set."""
        return replace(self, loading=replace(self.loading, set_names=names, templates=[]))

    def items(self, key: str) -> Iterator[tuple[Address, Any]]:
        """The sound entries of a list, or the one value that stands for a list."""
        address, value = (*self.address, key), self.get(key)
        entries = [((*address, n), item) for n, item in enumerate(value)] if isinstance(value, list) else []
        for place, item in entries if isinstance(value, list) else [(address, value)]:
            if item is not None and place not in self.loading.document.faulty:
                yield place, item

    def children(self, key: str) -> list[Fields]:
        """The mappings in a list, or the one mapping under `key`."""
        within = "step" if key == "steps" and not self.address else key
        return [Fields(self.loading, place, item, within) for place, item in self.items(key) if isinstance(item, dict)]

    def child(self, key: str) -> Fields:
        """The mapping under a key whose schema demands one."""
        return self.children(key)[0]

    def texts(self, key: str) -> tuple[str, ...]:
        return tuple(item for _, item in self.items(key))

    def templates(
        self,
        key: str,
        kind: TemplateKind = TemplateKind.PATH,
        *,
        sets: Collection[str] | None = None,
        anywhere: bool = False,
    ) -> tuple[Template, ...]:
        """`sets` are the names that it may use, by default all. Only a path that may be `anywhere` can be absolute."""
        loading, parsed = self.loading, []
        for place, written in self.items(key):
            try:
                template = parse_template(written, kind, loading.set_names, loading.environ)
                _check(template, key, loading.set_names if sets is None else sets, anywhere)
            except UsageError as error:
                loading.document.complain(place, error.message, error.hint)
                continue
            loading.templates.append((template, loading.document.line(place)))
            parsed.append(template)
        return tuple(parsed)

    def template(
        self,
        key: str,
        kind: TemplateKind = TemplateKind.PATH,
        *,
        sets: Collection[str] | None = None,
        anywhere: bool = False,
    ) -> Template | None:
        """One template, which must not be a glob."""
        template = next(iter(self.templates(key, kind, sets=sets, anywhere=anywhere)), None)
        if template and kind is TemplateKind.PATH and ("*" in template.written or template.is_negated):
            self.complain(key, f"`{key}` names one file, but `{template.written}` is a glob", "Use a set's {name}.")
        return template

    def _section(self) -> dict[str, Any]:
        keys = {name: key for name in self.values if (key := self.loading.keys.get(f"{self.within}.{name}"))}
        if not self.has_unknown_key:
            self._check_needs(keys)
        loaded = {name: self.loaded(name) for name in keys}
        entries = (Section(**child.section()) for name in keys for child in self.children(name))
        return {
            "path": self.loading.path,
            "line": self.location().line,
            "values": self.values,
            "lines": {name: self.location(name).line for name in self.values},
            "keys": keys,
            "loaded": loaded,
            "entries": tuple(entry for entry in entries if entry.keys),
        }

    def _check_needs(self, keys: Mapping[str, Key[Any]]) -> None:
        for name, key in keys.items():
            if key.needs and not any(need in self for need in key.needs):
                needs = " or ".join(f"`{need}`" for need in key.needs)
                owner = next((each for each in keys if name in keys[each].schema.get("properties", ())), None)
                hint = (
                    f"Indent it under `{owner}` to check what that shows." if owner else f"Add {needs}, or remove it."
                )
                self.complain(name, f"`{name}` needs {needs}{' in its step' if self.within == 'step' else ''}", hint)

    def _load(self, name: str) -> Any:
        key = None if self.get(name) is None else self.loading.keys.get(f"{self.within}.{name}")
        try:
            return key and (key.load or Fields.get)(self, name)
        except BadInput:
            raise
        except UsageError as error:
            self.complain(name, error.message, error.hint)
        except Exception as error:
            # A loader may trip over a part of its value that has been refused already.
            if not self.loading.document.problems:
                message = f"the loader of `{name}` crashed: {type(error).__name__}: {error}"
                self.complain(name, message, f"Report it to the maintainers of {key and key.module}.")
        return None

    def _remembered(self, question: object, answer: Callable[[], Item]) -> Item:
        if question not in self.loading.answers:
            self.loading.answers[question] = answer()
        found: Item = self.loading.answers[question]
        return found


def _check(template: Template, key: str, sets: Collection[str], anywhere: bool) -> None:
    for name in template.names:
        if name not in sets:
            usable = ", ".join(f"{{{known}}}" for known in sets) or "no set"
            raise UsageError(f"the set {{{name}}} cannot be used in `{key}`", f"`{key}` can use {usable}.")
    if template.is_absolute and not anywhere:
        raise UsageError(f"`{template.written}` is an absolute path", "Write it relative to the root.")
