"""JSON, JSON Lines, YAML and TOML as plain Python values."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

import yaml

from denominator import limits
from denominator.errors import BadInput, Problem
from denominator.evidence.formats.text import decode, is_binary, lines_of
from denominator.evidence.formats.yaml_nodes import TAG_PREFIX, TOO_DEEP, TooLarge, compose, pairs
from denominator.patterns import regex

_FORMATS = {
    ".json": "json",
    ".geojson": "json",
    ".webmanifest": "json",
    ".jsonc": "jsonc",
    ".code-workspace": "jsonc",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".yaml": "yaml",
    ".yml": "yaml",
    ".toml": "toml",
}
_COMMENTED_JSON = regex(
    r"(?:^|/)(?:[tj]sconfig(?:[.-][^/]*)?|\.?devcontainer|\.eslintrc|\.babelrc|\.oxlintrc|tslint|deno|biome|turbo|nx"
    r"|rush|typedoc|api-extractor|\.?cspell|pyrightconfig|language-configuration|appsettings(?:\.[^/]*)?"
    r"|\.markdownlint|\.mocharc|\.luarc|\.oxfmtrc|\.?dprint|\.?knip|\.?renovate(?:rc)?|wrangler|omnisharp|angular|tsdoc"
    r"|babel\.config|devcontainer-feature|[^/]*\.tsconfig|[^/]*-(?:color|icon)-theme|\.eslintrc\.[^/]*"
    r"|launchsettings|firebase|\.(?:vscode|zed)/[^/]*)\.json$"
)
_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_ANY_STRING = regex(_STRING)
_PIECE = regex(rf'(?:[^"]++|{_STRING}){{1,50000}}+')
_JSON_COMMENT = regex(rf"({_STRING})|//.*|/\*(?s:.*?)\*/|(/\*(?s:.*))")
_JSON_TRAILING_COMMA = regex(rf"({_STRING})|,(?=\s*+[\]}}])")
_JSON_TOKEN = regex(rf"{_STRING}|[\[\]{{}}]|[0-9]+")
_TOML_TOKEN = regex(
    rf'"""(?:[^"\\]|\\(?s:.)|"(?!""))*+"{{0,5}}|\'\'\'(?:[^\']|\'(?!\'\'))*+\'{{0,5}}|{_STRING}|\'[^\'\n]*+\'?|#.*'
    r"|[\[\]{}=,\n]|(?P<bare>(?:\d{4}-\d\d-\d\d (?=\d\d:))?[\w.:+-]+)"
)
_TOML_DATE = regex(r"\d{4}-\d\d-|\d\d:")
_BYTES_WORTH_A_SEARCH = 4 * limits.MIB
_TOO_LONG = f"holds a number of more than {limits.NUMBER_DIGITS:,} digits"


class RepeatedKeys(dict[str, Any]):
    """A mapping in which the file gives some keys twice. The last value stands."""

    repeated: tuple[str, ...] = ()


def is_data(path: str) -> bool:
    """Whether `load_data` reads a file of this name."""
    return _format(path) is not None


def is_json(path: str) -> bool:
    """Whether the name stands for JSON, JSON with comments or JSON Lines."""
    return _format(path) in ("json", "jsonc", "jsonl")


def load_data(path: str, data: bytes, *, as_written: bool = False) -> Any:
    """The file's value. Keys and dates are always text; with `as_written`, so are numbers and booleans."""
    kind = _format(path)
    if kind is None:
        raise BadInput.at(path, None, "is not named as a JSON, JSON Lines, YAML or TOML file")
    if len(data) > limits.DATA_FILE_BYTES:
        raise BadInput.at(path, None, f"is larger than {limits.DATA_FILE_BYTES // limits.MIB} MiB")
    if is_binary(data):
        raise BadInput.at(path, None, "is a binary file, not text")
    text = decode(data)
    if kind == "yaml":
        values = [_yaml_value(path, node, as_written) for node in _documents(path, text)]
        return values if len(values) > 1 else next(iter(values), None)
    if has_too_many_values(text, by_line=kind in ("jsonl", "toml")):
        raise TooLarge([Problem(path, None, f"holds more than {limits.DATA_VALUES:,} values")])
    if kind == "toml":
        return _toml(path, text, as_written)
    decoder = _json_decoder(as_written)
    if kind == "jsonl":
        return [_json(path, line, number, decoder, as_written) for number, line in _filled_lines(text)]
    return _json(path, _without_comments(text) if kind == "jsonc" else text, 1, decoder, as_written)


def line_of(path: str, data: bytes, steps: Sequence[str | int]) -> int | None:
    """The line that these keys and indexes lead to in a file that `load_data` has read, where it can be told."""
    if len(data) > _BYTES_WORTH_A_SEARCH:
        return None
    kind, text = _format(path), decode(data)
    if kind == "toml":
        return _toml_line(text, steps)
    if kind == "jsonl":
        return _filled_lines(text)[int(steps[0])][0] if steps else None
    try:
        documents = _documents(path, text if kind == "yaml" else _json_as_yaml(text))
    except BadInput:
        return None
    if not documents:
        return None
    node = documents[0] if len(documents) == 1 else yaml.SequenceNode("", documents, documents[0].start_mark)
    place = node
    for step in steps:
        if isinstance(node, yaml.MappingNode):
            place, node = {key.value: (key, value) for key, value in pairs(node)}.get(step, (place, node))
        elif isinstance(step, int):
            place = node = node.value[step]
    return int(place.start_mark.line) + 1


def _format(path: str) -> str | None:
    name = path.replace("\\", "/").lower()
    return "jsonc" if _COMMENTED_JSON.search(name) else _FORMATS.get(PurePosixPath(name).suffix)


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _mapping(items: list[tuple[str, Any]]) -> dict[str, Any]:
    plain = dict(items)
    if len(plain) == len(items):
        return plain
    marked = RepeatedKeys(plain)
    marked.repeated = tuple(key for key, count in Counter(key for key, _ in items).items() if count > 1)
    return marked


def has_too_many_values(text: str, by_line: bool) -> bool:
    """Counted before parsing, since a value takes many times the memory of its text."""

    def marks(text: str) -> int:
        return sum(map(text.count, ",[{\n" if by_line else ",[{"))

    if len(text) <= limits.DATA_VALUES or marks(text) <= limits.DATA_VALUES:
        return False
    count = start = 0
    while start < len(text) and count <= limits.DATA_VALUES:
        piece = _PIECE.match(text, start)
        start = piece.end() if piece else len(text)
        count += marks(_ANY_STRING.sub("", piece[0] if piece else ""))
    return count > limits.DATA_VALUES


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(limits.NESTING + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return False
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    return True


def _filled_lines(text: str) -> list[tuple[int, str]]:
    # Files joined with `cat` keep their byte-order marks.
    return [(number, line.lstrip("\ufeff")) for number, line in enumerate(lines_of(text), 1) if line.strip()]


def _without_comments(text: str) -> str:
    text = _JSON_COMMENT.sub(lambda found: found[1] or found[2] or " " + "\n" * found[0].count("\n"), text)
    return _JSON_TRAILING_COMMA.sub(lambda found: found[1] or " ", text)


def _json_as_yaml(text: str) -> str:
    """The same lines less the tabs and surrogate escapes that YAML refuses, since only its nodes know their lines."""
    return re.sub(r"\t|\\u(?=[dD][89a-fA-F])", " ", _without_comments(text))


def _json_decoder(as_written: bool) -> json.JSONDecoder:
    if as_written:
        return json.JSONDecoder(object_pairs_hook=_mapping, parse_int=str, parse_float=str, parse_constant=str)
    return json.JSONDecoder(object_pairs_hook=_mapping, parse_int=_integer)


def _integer(digits: str, base: int = 10) -> int:
    if len(digits.lstrip("+-")) > limits.NUMBER_DIGITS:
        raise OverflowError
    return int(digits, base)


def _json(path: str, text: str, first_line: int, decoder: json.JSONDecoder, as_written: bool) -> Any:
    try:
        value = decoder.decode(text)
        if not _too_deep(value):
            return _spell_booleans(value) if as_written else value
    except json.JSONDecodeError as error:
        line = first_line + _line_at(text, min(error.pos, len(text.rstrip()))) - 1
        cause = error.msg.removesuffix(" at").removesuffix(" starting") if text.strip() else "it is empty"
        raise BadInput.at(
            path, line, f"not valid JSON: {cause[0].lower()}{cause[1:]}", _json_hint(text, error)
        ) from None
    except OverflowError:
        number = next(found for found in _JSON_TOKEN.finditer(text) if _is_long_number(found[0]))
        raise BadInput.at(path, first_line + _line_at(text, number.start()) - 1, _TOO_LONG) from None
    except RecursionError:
        pass
    raise BadInput.at(path, first_line + _line_at(text, _first_too_deep(text)) - 1, TOO_DEEP)


def _is_long_number(token: str) -> bool:
    return len(token) > limits.NUMBER_DIGITS and token.isdigit()


def _first_too_deep(text: str) -> int:
    depth = 0
    for found in _JSON_TOKEN.finditer(text):
        depth += (found[0] in "[{") - (found[0] in "]}")
        if depth > limits.NESTING:
            return found.start()
    return 0


def _json_hint(text: str, error: json.JSONDecodeError) -> str:
    rest = text[error.pos : error.pos + 200]
    if rest.startswith(("//", "/*")) or re.match(r",?\s*[\]}]", rest):
        return "JSON has no comments or trailing commas. Remove them, or name the file .jsonc."
    if hint := _paste_hint(text, error.lineno):
        return hint
    return "A file with one JSON value on each line must be named .jsonl." if error.msg == "Extra data" else ""


def _paste_hint(text: str, number: int) -> str:
    line = next(islice(lines_of(text), number - 1, None), "")
    if line.startswith("```"):
        return "Remove the Markdown fence."
    if line.startswith("<" * 7):
        return "Resolve the merge conflict."
    return "Replace the no-break space (U+00A0) on this line with a plain space." if "\xa0" in line else ""


def _spell_booleans(value: Any) -> Any:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            value[key] = _spell_booleans(value[key])
    return value


def _documents(path: str, text: str) -> list[yaml.Node]:
    """The documents, less the empty ones that a stray `---` leaves."""
    return [node for node in compose(path, text) if node.value or node.tag != TAG_PREFIX + "null"]


def _yaml_value(path: str, node: yaml.Node, as_written: bool) -> Any:
    if isinstance(node, yaml.SequenceNode):
        return [_yaml_value(path, item, as_written) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        return _mapping([(_yaml_key(path, key), _yaml_value(path, value, as_written)) for key, value in pairs(node)])
    kind = node.tag.removeprefix(TAG_PREFIX)
    if kind == "null":
        return None
    try:
        return node.value if as_written else _typed(kind, node.value)
    except OverflowError:
        raise BadInput.at(path, node.start_mark.line + 1, _TOO_LONG) from None
    except ValueError:
        raise BadInput.at(path, node.start_mark.line + 1, f"the value does not fit its tag !!{kind}") from None


def _yaml_key(path: str, key: yaml.Node) -> str:
    if not isinstance(key, yaml.ScalarNode):
        raise BadInput.at(
            path, key.start_mark.line + 1, "a key is a list or a mapping", "Quote a value such as {{ name }}."
        )
    return str(key.value)


def _typed(kind: str, spelling: str) -> Any:
    if kind == "bool":
        return spelling.lower() in ("true", "yes", "on")
    if kind == "int":
        return _integer(spelling, 0 if spelling.startswith(("0x", "0o")) else 10)
    if kind == "float":
        return float(spelling.replace(".", "") if spelling[-1:].isalpha() else spelling)
    return spelling


def _toml(path: str, text: str, as_written: bool) -> Any:
    import tomllib

    # tomllib forgets spellings, so the values that must keep theirs are quoted for a second reading.
    pieces, end = [], 0
    for found in _toml_bare_values(path, text):
        if as_written or _TOML_DATE.match(found[0]):
            pieces += [text[end : found.start()], f'"{found[0]}"']
            end = found.end()
    try:
        value = tomllib.loads(text)
        if pieces:
            value = tomllib.loads("".join(pieces) + text[end:])
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        number = re.match(r"line (\d+)", place)
        line = int(number[1]) if number else _line_at(text, len(text.rstrip()))
        raise BadInput.at(
            path, line, f"not valid TOML: {cause[:1].lower()}{cause[1:]}", _paste_hint(text, line)
        ) from None
    except RecursionError:
        raise BadInput.at(path, None, TOO_DEEP) from None
    if _too_deep(value):
        raise BadInput.at(path, None, TOO_DEEP)
    return value


def _toml_bare_values(path: str, text: str) -> Iterator[re.Match[str]]:
    """Numbers, booleans and dates. Refuses on the way what is too deep or too long for tomllib."""
    brackets: list[str] = []
    in_value = False
    key_depth = 0
    for found in _TOML_TOKEN.finditer(text):
        token = found[0]
        if token == "=":
            in_value, key_depth = True, 0
        elif token in ("[", "{") and in_value:
            brackets.append(token)
            in_value = token == "["
        elif token in ("]", "}"):
            del brackets[-1:]
        elif token in (",", "\n"):
            in_value, key_depth = brackets[-1:] == ["["], 0
        elif found["bare"] and not in_value:
            key_depth += token.count(".")
        elif found["bare"]:
            if len(token) > limits.NUMBER_DIGITS:
                raise BadInput.at(path, _line_at(text, found.start()), _TOO_LONG)
            yield found
        if len(brackets) + key_depth > limits.NESTING:
            raise BadInput.at(path, _line_at(text, found.start()), TOO_DEEP)


def _toml_line(text: str, steps: Sequence[str | int]) -> int | None:
    offset, name = None, ""
    for step in steps:
        if isinstance(step, str):
            name = rf"(?<![\w-]){re.escape(step)}[\"']?[ \t]*"
        pattern = re.compile(name + (r"[=.\]]" if isinstance(step, str) else r"\]\]"))
        starts = [found.start() for found in pattern.finditer(text, offset or 0)]
        index = step if isinstance(step, int) else 0
        if index >= len(starts):
            break
        offset = starts[index]
    return None if offset is None else _line_at(text, offset)
