"""Checking an output against a JSON Schema that is kept in the project."""

from __future__ import annotations

import contextlib
import posixpath
import re
import sys
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote, urldefrag, urljoin, urlsplit

from denominator import limits
from denominator.errors import BadInput, Unavailable
from denominator.evidence.formats.data import is_data, load_data
from denominator.evidence.formats.yaml_nodes import TooLarge
from denominator.evidence.outputs.schema_patterns import OutOfTime, usable, within
from denominator.evidence.rows.cells import has_loose_bound, typed_row, with_numbers
from denominator.model import Remedy
from denominator.patterns import regex

if TYPE_CHECKING:
    from jsonschema import ValidationError
    from referencing import Registry, Resource

# The project's root sits one folder down, so that a reference that climbs out of it can be told.
_ROOT = "file:///project/"
_KNOWN_PLACE = regex(r"#/(?:definitions|properties)/")
_MOST_VIOLATIONS = 100
_ROWS_IN_THAT_TIME = 2_000
_LONGEST_PHRASE = 200
_NOT_COMPARABLE = "it holds a number that cannot be compared with the schema's, such as NaN"
_CALLS_FOR_A_LEVEL = 15


class OutputSchema:
    """The schema at root-relative `path`. It and every file that it refers to are read, through `read`, at once."""

    def __init__(self, path: str, read: Callable[[str], bytes]) -> None:
        from jsonschema import Draft202012Validator
        from jsonschema_specifications import REGISTRY  # type: ignore[import-untyped]

        self._path = posixpath.normpath(path)
        self._read = read
        self._registry: Registry[Any] = REGISTRY
        self._files: dict[str, tuple[str, str]] = {}  # By each address of a file: its path, and the address it claims.
        self._references: list[tuple[str, str, str, str]] = []
        self._loaded: list[tuple[Any, Any]] = []
        try:
            draft, start = self._load(self._path, _ROOT + quote(self._path), Draft202012Validator)
            followed = set()
            # Following a reference can add more of them to the list.
            for entry in self._references:
                if entry not in followed:
                    followed.add(entry)
                    self._follow(*entry, draft)
        except RecursionError as error:
            raise BadInput.at(self._path, None, "is nested too deeply to use") from error
        except (ValueError, OverflowError) as error:
            raise BadInput.at(self._path, None, f"has an address or a pattern that cannot be used: {error}") from error
        # The library goes back to its own validator wherever it meets a `$schema`.
        if all(used is draft for used, _ in self._loaded):
            for contents in (contents for _, contents in self._loaded if isinstance(contents, dict)):
                contents.pop("$schema", None)
        self._validator = _mended(draft)({"$ref": start}, registry=self._registry)
        self._gave_up: Unavailable | None = None

    def files(self) -> list[str]:
        """The schema and every local file that it refers to, transitively."""
        return list(dict.fromkeys(path for path, _ in self._files.values()))

    def violations(self, output_path: str, data: bytes) -> list[str]:
        """How the output departs from the schema, best first. Raises `Unavailable`."""
        try:
            value = load_data(output_path if is_data(output_path) else "output.json", data)
        except TooLarge as error:
            raise Unavailable(f"{output_path} {error.problems[0].message}", path=output_path) from None
        except BadInput as error:
            return [f"line {found.line}: {found.message}" if found.line else found.message for found in error.problems]
        # Waiting again for each of a thousand outputs would take hours.
        if self._gave_up:
            raise self._gave_up
        try:
            with within(limits.SCHEMA_SECONDS * (1 + len(data) // limits.SCHEMA_BYTES_IN_THAT_TIME)):
                return self._check_records(output_path, value)
        except OutOfTime as error:
            remedy = Remedy(
                for_person="Simplify the schema: look for nested repeats in a pattern, and references that multiply."
            )
            self._gave_up = Unavailable(f"checking {output_path} against {self._path} {error}", remedy, self._path)
            raise self._gave_up from None
        except (OverflowError, ValueError):
            return [_NOT_COMPARABLE]

    @cached_property
    def describes_array(self) -> bool:
        """Whether it is the schema of a whole list, and not of one row."""
        root = self._loaded[0][1]
        refuses_rows = any(error.validator == "type" for error in self._errors({}))
        return refuses_rows or (isinstance(root, dict) and not root.keys().isdisjoint(("items", "minItems")))

    def row_violations(self, output_path: str, rows: list[dict[str, Any]], *, is_typed: bool) -> list[list[str]]:
        """How each row departs from the schema. Raises `Unavailable`."""

        def check(row: dict[str, Any]) -> list[str]:
            try:
                typed, fits = (row, False) if is_typed else self._typed(row, self._errors)
                return [] if fits else self._check(typed)
            except (OverflowError, ValueError):
                return [_NOT_COMPARABLE]

        with self._in_time(output_path, len(rows)):
            return list(map(check, rows))

    def table_violations(self, output_path: str, rows: list[dict[str, Any]], *, is_typed: bool) -> list[str]:
        """How a table departs from the schema of an array of its rows. Raises `Unavailable`."""

        def errors(row: Any) -> list[ValidationError]:
            found = [error for error in self._errors([row]) if error.relative_path]
            for error in found:
                error.relative_path.popleft()
            return found

        with self._in_time(output_path, len(rows)):
            try:
                return self._check(rows if is_typed else [self._typed(row, errors)[0] for row in rows])
            except (OverflowError, ValueError):
                return [_NOT_COMPARABLE]

    def _typed(self, row: dict[str, Any], errors: Callable[[Any], list[ValidationError]]) -> tuple[Any, bool]:
        typed, fits = typed_row(row, errors)
        if self._has_loose_bound and (bounded := with_numbers(typed, errors)) != typed:
            return bounded, False
        return typed, fits

    @cached_property
    def _has_loose_bound(self) -> bool:
        return any(has_loose_bound(contents) for _, contents in self._loaded)

    @contextlib.contextmanager
    def _in_time(self, output_path: str, rows: int) -> Iterator[None]:
        try:
            with within(limits.SCHEMA_SECONDS * (1 + rows // _ROWS_IN_THAT_TIME)):
                yield
        except OutOfTime as error:
            remedy = Remedy(for_person="Simplify the schema.")
            raise Unavailable(f"checking {output_path} against {self._path} {error}", remedy, self._path) from None

    def _check_records(self, output_path: str, value: Any) -> list[str]:
        if output_path.lower().endswith((".jsonl", ".ndjson")):
            phrases = (f"record {n}: {phrase}" for n, record in enumerate(value, 1) for phrase in self._check(record))
            return list(islice(phrases, _MOST_VIOLATIONS))
        return self._check(value)

    def _check(self, value: Any) -> list[str]:
        from jsonschema.exceptions import best_match

        return list(dict.fromkeys(_phrase(best_match([error])) for error in self._errors(value)))

    def _errors(self, value: Any) -> list[ValidationError]:
        from referencing.exceptions import Unresolvable

        try:
            with _room_to_recurse():
                errors = list(islice(self._validator.iter_errors(value), _MOST_VIOLATIONS))
        except Unresolvable as error:
            raise BadInput.at(self._path, None, f"cannot resolve the reference {error.ref!r}") from error
        except RecursionError as error:
            raise BadInput.at(self._path, None, "its references go round in a circle") from error
        except re.error as error:
            raise BadInput.at(self._path, None, f"cannot use the pattern {error.pattern!r}: {error.msg}") from error
        return sorted(errors, key=lambda error: len(error.absolute_path))

    def _load(self, path: str, uri: str, default_draft: Any) -> tuple[Any, str]:
        from jsonschema.validators import validator_for

        contents = load_data(path if is_data(path) else path + ".json", self._read(path))
        if not isinstance(contents, dict | bool) or not isinstance(_dialect(contents), str):
            raise BadInput.at(path, None, "is not a JSON Schema: it must be a mapping, and its $schema a URL")
        draft = validator_for({"$schema": _dialect(contents)}, default=default_draft)
        _make_ready(path, draft, contents)
        self._loaded.append((draft, contents))
        resource = _resource(draft, contents)
        base = urljoin(uri, resource.id() or "")
        self._files[uri] = self._files[base] = (path, base)
        self._registry = self._registry.with_resources([(uri, resource), (base, resource)]).crawl()
        self._references.extend((path, base, *found) for found in _references(resource, base))
        return draft, base

    def _follow(self, file: str, file_base: str, base: str, reference: str, draft: Any) -> None:
        from referencing.exceptions import Unresolvable

        target = base if reference.startswith("#") else urldefrag(urljoin(base, reference)).url
        if target not in self._registry:
            self._load(_neighbour(file, file_base, target, reference), target, draft)
        try:
            contents = self._registry.resolver(base).lookup(reference).contents
        except (Unresolvable, ValueError, TypeError) as error:
            raise BadInput.at(file, None, f"cannot resolve the reference {reference!r}") from error
        if not isinstance(contents, dict | bool):
            raise BadInput.at(file, None, f"the reference {reference!r} does not lead to a schema")
        # Under a keyword that the draft does not know, such as `components`, the first reading saw nothing.
        if target in self._files and "#/" in reference and not _KNOWN_PLACE.search(reference):
            path, claimed = self._files[target]
            _make_ready(path, draft, contents)
            self._references.extend(
                (path, claimed, *found) for found in _references(_resource(draft, contents), claimed)
            )


@contextlib.contextmanager
def _room_to_recurse() -> Iterator[None]:
    """The library takes several calls for each level of nesting."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, _CALLS_FOR_A_LEVEL * limits.NESTING))
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)


def _mended(draft: Any) -> Any:
    """The library compares every record of a list with every other, and finds 19.99 no multiple of 0.01."""
    from jsonschema import ValidationError, validators

    def unique_items(validator: Any, is_wanted: bool, items: Any, schema: Any) -> Iterator[ValidationError]:
        if is_wanted and isinstance(items, list) and len(set(map(_identity, items))) < len(items):
            yield ValidationError(f"{items!r} has non-unique elements")

    def multiple_of(validator: Any, step: float, number: Any, schema: Any) -> Iterator[ValidationError]:
        if validator.is_type(number, "number") and Fraction(str(number)) % Fraction(str(step)):
            yield ValidationError(f"{number!r} is not a multiple of {step}")

    return validators.extend(draft, {"uniqueItems": unique_items, "multipleOf": multiple_of})  # type: ignore[no-untyped-call]


def _identity(value: Any) -> Hashable:
    """Equal for values that JSON Schema calls equal: 1 and 1.0, but not 1 and true."""
    if isinstance(value, dict):
        return frozenset((key, _identity(inner)) for key, inner in value.items())
    return tuple(map(_identity, value)) if isinstance(value, list) else (isinstance(value, bool), value)


def _make_ready(path: str, draft: Any, contents: Any) -> None:
    """Refuses an invalid schema, and translates a valid one's patterns in place."""
    from jsonschema import FormatChecker, SchemaError

    formats = FormatChecker(())
    formats.checkers = dict(draft.FORMAT_CHECKER.checkers)
    formats.checks("regex", re.error)(lambda pattern: not isinstance(pattern, str) or usable(pattern) is not None)
    try:
        with _room_to_recurse():
            draft.check_schema(contents, format_checker=formats)
    except SchemaError as error:
        cause = f": {error.cause.msg}" if isinstance(error.cause, re.error) else ""
        raise BadInput.at(path, None, f"is not a valid JSON Schema: {_phrase(error)}{cause}") from error
    # Old drafts leave some patterns unexamined. One that is broken is reported where it is used.
    with contextlib.suppress(re.error):
        _translate_patterns(_resource(draft, contents))


def _translate_patterns(resource: Resource[Any]) -> None:
    if not isinstance(schema := resource.contents, dict):
        return
    if isinstance(schema.get("pattern"), str):
        schema["pattern"] = usable(schema["pattern"])
    if isinstance(schema.get("patternProperties"), dict):
        schema["patternProperties"] = {usable(key): inner for key, inner in schema["patternProperties"].items()}
    for inner in resource.subresources():
        _translate_patterns(inner)


def _resource(draft: Any, contents: Any) -> Resource[Any]:
    from referencing.jsonschema import specification_with

    return specification_with(draft.ID_OF(draft.META_SCHEMA)).create_resource(contents)


def _dialect(contents: dict[str, Any] | bool) -> Any:
    """The `$schema`, under the spelling that its draft is registered by."""
    named = contents.get("$schema", "") if isinstance(contents, dict) else ""
    return (
        named.replace("https://json-schema.org/draft-0", "http://json-schema.org/draft-0")
        if isinstance(named, str)
        else named
    )


def _references(resource: Resource[Any], base: str) -> Iterator[tuple[str, str]]:
    if isinstance(resource.contents, dict) and isinstance(reference := resource.contents.get("$ref"), str):
        yield base, reference
    for inner in resource.subresources():
        if isinstance(inner.contents, dict):
            yield from _references(inner, urljoin(base, inner.id() or ""))


def _neighbour(file: str, file_base: str, target: str, reference: str) -> str:
    """The file that `target` stands for: it lies from `file` as `target` lies from the address that `file` claims."""
    here, there = urlsplit(file_base), urlsplit(target)
    if here[:2] != there[:2]:
        raise BadInput.at(
            file, None, f"refers to {reference!r}, and schemas are never fetched", "Keep a copy in the project."
        )
    step = posixpath.relpath("/" + unquote(there.path), "/" + posixpath.dirname(unquote(here.path)))
    path = posixpath.normpath(posixpath.join(posixpath.dirname(file), step))
    if path.startswith("../"):
        raise BadInput.at(file, None, f"refers to {reference!r}, which is outside the project")
    return path


def _phrase(error: ValidationError | Any) -> str:
    shown = repr(error.instance)
    message = error.message.replace(shown, shown[:40] + "…") if len(shown) > 60 else error.message
    return f"{error.json_path}: {message}"[:_LONGEST_PHRASE]
