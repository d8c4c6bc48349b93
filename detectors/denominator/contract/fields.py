"""A cursor over one mapping of a document. It skips what is already known to be wrong, so mistakes add up."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from denominator.contract.document import Address, Document
from denominator.contract.templates import Kind, Template, parse_template
from denominator.errors import UsageError
from denominator.model import Location


@dataclass
class Loading:
    """What all the fields of one contract share. `path` is the contract file, relative to the root."""

    document: Document
    path: str
    set_names: Collection[str]
    environ: Mapping[str, str] | None
    templates: list[tuple[Template, int]] = field(default_factory=list)


@dataclass(frozen=True)
class Fields:
    loading: Loading
    address: Address
    values: Mapping[str, Any]

    def __contains__(self, key: str) -> bool:
        return key in self.values

    @property
    def has_unknown_key(self) -> bool:
        """Whether a key is already at fault. It may be the very key that seems to be missing."""
        return any((*self.address, key) in self.loading.document.faulty for key in self.values)

    def get(self, key: str, default: Any = None) -> Any:
        if (*self.address, key) in self.loading.document.faulty:
            return default
        return self.values.get(key, default)

    def complain(self, key: str | None, message: str, hint: str = "") -> None:
        self.loading.document.complain((*self.address, key) if key else self.address, message, hint)

    def location(self, key: str | None = None) -> Location:
        return Location(self.loading.path, self.loading.document.line((*self.address, key) if key else self.address))

    def section(self) -> dict[str, Any]:
        """The arguments that every `Section` takes."""
        lines = {key: self.location(key).line for key in self.values}
        return {"path": self.loading.path, "line": self.location().line, "values": self.values, "lines": lines}

    def items(self, key: str) -> Iterator[tuple[Address, Any]]:
        """The sound entries of a list, or the one value that stands for a list."""
        address, value = (*self.address, key), self.get(key)
        entries = [((*address, n), item) for n, item in enumerate(value)] if isinstance(value, list) else []
        for place, item in entries if isinstance(value, list) else [(address, value)]:
            if item is not None and place not in self.loading.document.faulty:
                yield place, item

    def children(self, key: str) -> list[Fields]:
        return [Fields(self.loading, place, item) for place, item in self.items(key) if isinstance(item, dict)]

    def texts(self, key: str) -> tuple[str, ...]:
        return tuple(item for _, item in self.items(key))

    def templates(
        self, key: str, kind: Kind, *, sets: Collection[str] | None = None, anywhere: bool = False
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
        self, key: str, kind: Kind, *, sets: Collection[str] | None = None, anywhere: bool = False
    ) -> Template | None:
        """One template, which must not be a glob."""
        template = next(iter(self.templates(key, kind, sets=sets, anywhere=anywhere)), None)
        if template and kind is Kind.PATH and ("*" in template.written or template.is_negated):
            self.complain(key, f"`{key}` names one file, but `{template.written}` is a glob", "Use a set's {name}.")
        return template


def _check(template: Template, key: str, sets: Collection[str], anywhere: bool) -> None:
    for name in template.names:
        if name not in sets:
            usable = ", ".join(f"{{{known}}}" for known in sets) or "no set"
            raise UsageError(f"{{{name}}} has no member to stand for in `{key}`", f"Here it can use {usable}.")
    if template.is_absolute and not anywhere:
        raise UsageError(f"`{template.written}` is an absolute path", "Write it relative to the root.")
