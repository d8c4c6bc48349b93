"""Whether an output was derived from its source: not a copy, not cut short, and with the same keys."""

from __future__ import annotations

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.formats.text import decode, is_binary
from denominator.evidence.formats.yaml_nodes import TooLarge
from denominator.evidence.outputs import catalogs, prose
from denominator.evidence.outputs.catalog_comparison import changed_keys, copied_values, lost_rows, without_locale
from denominator.evidence.outputs.page_comparison import copied_prose, lost_prose
from denominator.evidence.outputs.shortfall import Shortfall, ShortfallKind
from denominator.model import Remedy

__all__ = ["Shortfall", "ShortfallKind", "compare"]

_TOO_LARGE_REMEDY = Remedy("Split the file.", for_person="Or leave `from` off its step.")
_TABLES = ("csv", "tsv")
_NO_WHITE_SPACE = dict.fromkeys(point for point in range(0x3001) if chr(point).isspace())


def compare(source_path: str, source: bytes, output_path: str, output: bytes) -> list[Shortfall]:
    """Every way in which `output` falls short of being derived from `source`. Raises `Unavailable`."""
    source_form, output_form = _form(source_path), _form(output_path)
    is_parsed = any(
        source_form in forms and output_form in forms for forms in (prose.FORMATS.values(), catalogs.FORMATS)
    )
    if is_parsed and max(len(source), len(output)) > limits.COMPARED_BYTES:
        if source == output:
            return [Shortfall(ShortfallKind.COPY, f"is a copy of {source_path}: the bytes are the same")]
        path = source_path if len(source) > len(output) else output_path
        message = f"{path} is larger than the limit of {limits.COMPARED_BYTES // limits.MIB} MiB for `from`"
        raise Unavailable(message, _TOO_LARGE_REMEDY, path)
    if source_form in prose.FORMATS.values() and output_form in prose.FORMATS.values():
        if not is_binary(source) and not is_binary(output):
            return _compare_pages(source_path, source_form, source, output_form, output)
    elif source_form in catalogs.FORMATS and output_form in catalogs.FORMATS:
        before, after = _catalog(source_path, source), _catalog(output_path, output)
        if before is not None and after is not None:
            return _compare_catalogs(source_path, source_form, before, output_form, after)
    if source_form == output_form and source.strip() and _squeezed(source) == _squeezed(output):
        how = "the bytes are the same" if source == output else "only white space differs"
        return [Shortfall(ShortfallKind.COPY, f"is a copy of {source_path}: {how}")]
    return []


def _form(path: str) -> str:
    name = path.rpartition("/")[2].lower()
    suffix = name.rpartition(".")[2] if "." in name else "txt"
    return prose.FORMATS.get(suffix) or catalogs.FORMATS.get(suffix, suffix)


def _catalog(path: str, data: bytes) -> catalogs.Catalog | None:
    try:
        return catalogs.read_catalog(_form(path), data)
    except TooLarge as error:
        raise Unavailable(f"{path} {error.problems[0].message}", _TOO_LARGE_REMEDY, path) from None


def _compare_pages(path: str, source_form: str, source: bytes, output_form: str, output: bytes) -> list[Shortfall]:
    before, after = prose.read_page(source_form, decode(source)), prose.read_page(output_form, decode(output))
    same_format = source_form == output_form
    copied = copied_prose(path, before, after) if same_format else ()
    return [*copied, *lost_prose(path, before, after, same_format)]


def _compare_catalogs(
    path: str, source_form: str, source: catalogs.Catalog, output_form: str, output: catalogs.Catalog
) -> list[Shortfall]:
    if source_form == "po":  # A template's messages are its keys.
        source = {key: value or str(key[-1]) for key, value in source.items()}
    source, output = without_locale(source, output)
    copied = copied_values(path, source, output) if source_form == output_form else ()
    if source_form in _TABLES or output_form in _TABLES:
        in_rows = all(isinstance(key[0], int) for key in (*source, *output))
        return [*copied, *(lost_rows(path, source, output) if in_rows else ())]
    if source_form != output_form:  # Some formats nest keys, and others join them with dots.
        source, output = _dotted(source), _dotted(output)
    return [*copied, *changed_keys(path, source, output)]


def _dotted(catalog: catalogs.Catalog) -> catalogs.Catalog:
    return {(".".join(map(str, key)),): value for key, value in catalog.items()}


def _squeezed(data: bytes) -> bytes | str:
    return data if is_binary(data) else decode(data).translate(_NO_WHITE_SPACE)
