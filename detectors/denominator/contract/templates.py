"""Text with `{set}` names and `${VARIABLES}` in it."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Mapping
from enum import Enum, auto
from functools import cached_property
from urllib.parse import quote

from denominator.contract.quoting import Quoting, is_plain, quoting_after
from denominator.contract.schema import SET_NAME
from denominator.contract.validation import suggestion
from denominator.errors import UsageError
from denominator.evidence import globs
from denominator.patterns import regex
from denominator.values import immutable

Binding = Mapping[str, str]
"""One member for each of some sets."""

_PLACEHOLDER = regex(rf"(?P<dollars>\${{0,2}})\{{(?P<name>{SET_NAME})\}}")
_VARIABLE = regex(r"[A-Za-z_][A-Za-z0-9_]*")
_ABSOLUTE = regex(r"!?(/|[A-Za-z]:/)")
_LEAVES_ROOT = regex(r"(^|[/\\])\.\.([/\\]|$)")
# JSON can spell these. The surrogates that are left out stand for the raw bytes of a file's name.
_HALF_A_CHARACTER = regex(r"[\ud800-\udc7f\udd00-\udfff]")


class TemplateKind(Enum):
    """What a template stands for, which decides how its placeholders are filled in."""

    PATH = auto()
    URL = auto()
    COMMAND = auto()
    TEXT = auto()


@immutable
class Placeholder:
    """Where a member goes."""

    name: str
    quoting: Quoting = Quoting.BARE


@immutable
class Template:
    """`written` is the author's text. A path's parts are in glob syntax. `is_open` if a variable awaits its value."""

    written: str
    kind: TemplateKind
    parts: tuple[str | Placeholder, ...]
    is_open: bool = False

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The sets that it uses, in order of appearance."""
        return tuple(dict.fromkeys(part.name for part in self.parts if isinstance(part, Placeholder)))

    @cached_property
    def is_glob(self) -> bool:
        return self.kind is TemplateKind.PATH and any(isinstance(part, str) and "*" in part for part in self.parts)

    @property
    def is_negated(self) -> bool:
        return self.kind is TemplateKind.PATH and self.written.startswith("!")

    @property
    def is_absolute(self) -> bool:
        start = self.parts[0] if self.parts else ""
        return self.kind is TemplateKind.PATH and isinstance(start, str) and bool(_ABSOLUTE.match(start))

    def settled(self, environ: Mapping[str, str]) -> Template:
        """With a value for each variable that was left open. Raises `UsageError`."""
        return parse_template(self.written, self.kind, self.names, environ) if self.is_open else self

    def fill(self, binding: Binding) -> str:
        """The path, address, command or text for these members."""
        if self.kind is TemplateKind.PATH:
            return self._path_format.format_map(binding)
        return "".join([part if isinstance(part, str) else self._encode(part, binding) for part in self.parts])

    def pattern(self, binding: Binding) -> str:
        """A path's glob for these members, in which each member matches only itself."""
        return "".join([part if isinstance(part, str) else globs.escape(binding[part.name]) for part in self.parts])

    def outline(self, wildcards: Mapping[str, str]) -> str:
        """A path's glob with a wildcard in the place of each set."""
        return "".join(part if isinstance(part, str) else wildcards[part.name] for part in self.parts)

    def objection(self, name: str, member: str) -> str | None:
        """Why this member of the set `name` cannot stay text here."""
        if member.isascii() and member.isalnum():
            return None
        if self.kind is TemplateKind.PATH:
            leads = self.parts[0] == Placeholder(name)
            if _LEAVES_ROOT.search(member) or (leads and member.startswith(("/", "\\"))):
                return "would lead out of the root"
        if self.kind is TemplateKind.COMMAND and Placeholder(name, Quoting.CODE) in self.parts and not is_plain(member):
            return "would be read as code"
        if not member.isascii() and _HALF_A_CHARACTER.search(member):
            return "holds invalid Unicode"
        return "holds a control character" if "\0" in member or globs.CAPTURE in member else None

    @cached_property
    def _path_format(self) -> str:
        """For `str.format_map`, which fills in a large matrix several times faster than a loop."""
        return "".join(
            globs.unescape(part).replace("{", "{{").replace("}", "}}") if isinstance(part, str) else f"{{{part.name}}}"
            for part in self.parts
        )

    def _encode(self, slot: Placeholder, binding: Binding) -> str:
        member = binding[slot.name]
        if self.kind is TemplateKind.URL:
            return quote(member, safe="/", errors="surrogateescape")
        return slot.quoting.quote(member) if self.kind is TemplateKind.COMMAND else member


def parse_template(
    written: str, kind: TemplateKind, sets: Collection[str], environ: Mapping[str, str] | None
) -> Template:
    """Raises `UsageError`. With no `environ`, a variable stands for anything, since its value is not known yet."""
    text = _tidy_path(written) if kind is TemplateKind.PATH else written
    parts: list[str | Placeholder] = []
    position, is_open = 0, False
    for found in _PLACEHOLDER.finditer(text):
        name, dollars = found["name"], found["dollars"]
        part: str | Placeholder
        if dollars and kind is not TemplateKind.COMMAND and _VARIABLE.fullmatch(name):
            part = found[0][1:] if dollars == "$$" else _variable(name, kind, environ)
            is_open |= environ is None and dollars == "$"
        elif not dollars and name in sets:
            part = Placeholder(
                name, quoting_after(text[: found.start()]) if kind is TemplateKind.COMMAND else Quoting.BARE
            )
        elif not dollars and kind in (TemplateKind.PATH, TemplateKind.URL):
            hint = suggestion(name, sets) or "Declare it under `sets`."
            raise UsageError(f"{found[0]} in `{written}` is not a declared set", hint)
        else:
            continue
        parts += [_literal(text[position : found.start()], kind, written), part]
        position = found.end()
    parts.append(_literal(text[position:], kind, written))
    return Template(written, kind, tuple(part for part in parts if part != ""), is_open)


def _variable(name: str, kind: TemplateKind, environ: Mapping[str, str] | None) -> str:
    if environ is None:
        return "**" if kind is TemplateKind.PATH else f"${{{name}}}"
    if not environ.get(name):
        state = "empty" if name in environ else "not set"
        raise UsageError(f"the environment variable {name} is {state}", f"Set it, or write $${{{name}}} for the text.")
    return globs.escape(environ[name].rstrip("/") or "/") if kind is TemplateKind.PATH else environ[name]


def _literal(text: str, kind: TemplateKind, written: str) -> str:
    if kind is TemplateKind.PATH and ("{" in text or "}" in text):
        hint = "Braces in a path only name a set. For alternatives, write a list of paths or declare a set."
        raise UsageError(f"`{written}` has braces that name no set", hint)
    return text


def _tidy_path(written: str) -> str:
    negation = "!" if written.startswith("!") else ""
    path = written.removeprefix("!").strip().replace("\\", "/")
    tidy = posixpath.normpath(path)
    if tidy == ".":
        return f"{negation}**"
    return f"{negation}{tidy}/**" if path.endswith("/") else negation + tidy
