"""The OpenAPI files of a project."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from denominator.authoring.drafting.writing import is_literal
from denominator.errors import BadInput, Unavailable
from denominator.evidence.formats.members import read_members
from denominator.evidence.trees import Tree
from denominator.patterns import regex
from denominator.source.roles import foreign_by_path

OPERATIONS = "paths.*.*.operationId"

_LIKELY = regex(r"(?i)(?:openapi|swagger|(?<![a-z])(?:api|oas|spec)s?(?![a-z]))[^/]*(?:/[^/]*)?\.(?:json|ya?ml)$")
_SAMPLES = regex(r"(?:^|/)_*(?:tests?|fixtures?|examples?)_*/")


def api_specs(tree: Tree, files: Collection[str]) -> Iterator[tuple[str, int]]:
    """Each file whose operations have ids, with their number, nearest the top first."""
    for path in sorted(filter(_LIKELY.search, files), key=lambda path: (path.count("/"), path)):
        if is_literal(path) and not foreign_by_path(path) and not _SAMPLES.search(path):
            try:
                data = tree.read(path)
                operations = read_members(path, data, OPERATIONS) if b"operationId" in data else []
            except (BadInput, Unavailable):
                continue
            if operations:
                yield path, len(operations)
