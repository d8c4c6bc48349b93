"""YAML as a tree of nodes that keep their lines and their spelling, within the limits on nesting and aliases."""

import re
from dataclasses import dataclass
from typing import Any

import yaml

from denominator import limits
from denominator.errors import BadInput, Problem
from denominator.patterns import regex

TAG_PREFIX = "tag:yaml.org,2002:"
TOO_DEEP = f"is nested more than {limits.NESTING} levels deep"

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_MERGE = TAG_PREFIX + "merge"
_CORE_SCHEMA = regex(
    r"(?P<null>|~|null|Null|NULL)"
    r"|(?P<bool>true|True|TRUE|false|False|FALSE)"
    r"|(?P<int>[-+]?[0-9]+|0o[0-7]+|0x[0-9a-fA-F]+)"
    r"|(?P<float>[-+]?(?:(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?|\.(?:inf|Inf|INF))|\.(?:nan|NaN|NAN))"
    r"|(?P<merge><<)"
)
_FORBIDDEN = regex("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_VALUE_START = r"(?:^|[:-] |[\[,]) *"
_HINTS = (
    (r"^[ -]*\t", "Indent with spaces: YAML does not allow tabs."),
    (r"^```", "Remove the Markdown fence."),
    (r"^(?:<{7}|={7}|>{7})", "Resolve the merge conflict."),
    (_VALUE_START + r"\*", 'Quote a value that starts with *, as in "**/*.py".'),
    (r"[\[{][^\"']*\$\{", 'Inside [...] or {...}, quote a value that holds ${...}, as in "${NAME}".'),
    (r"\{[\w.-]+\}", 'Quote a value that holds {...}, as in "{name}/index.html".'),
    (_VALUE_START + r"[@`%!&]", "Quote a value that starts with @, `, %, ! or &."),
    (r'"[^"]*\\', "Use single quotes around a value that holds a backslash."),
    (r": [^\"'\[{]*:(?: |$)", 'Quote a value that holds ": ".'),
)
_HINTED_CHARACTERS = 1000


class TooLarge(BadInput):
    """The file may be sound, but it is past a limit on size."""


def compose(path: str, text: str, most_characters: int = limits.DATA_FILE_BYTES) -> list[yaml.Node]:
    """One node for each document. Plain scalars are tagged by the YAML 1.2 core schema, so `no` is a string."""
    if found := _FORBIDDEN.search(text):
        line = text.count("\n", 0, found.start()) + 1
        message = f"not valid YAML: it holds the control character U+{ord(found[0]):04X}"
        raise BadInput.at(path, line, message, "Remove the character.")
    composer = _Composer(most_characters)
    try:
        for event in yaml.parse(text, Loader=_LOADER):
            composer.feed(event)
    except yaml.MarkedYAMLError as error:
        raise BadInput([_syntax_problem(path, text, error)]) from None
    except _Refusal as error:
        raise error.kind([Problem(path, error.line, str(error))]) from None
    return composer.documents


def pairs(node: yaml.MappingNode) -> list[tuple[yaml.Node, yaml.Node]]:
    """A mapping's keys and values with `<<` applied. Keys that the mapping itself repeats are all kept."""
    if all(key.tag != _MERGE for key, _ in node.value):
        return list(node.value)
    taken = {_identity(key) for key, _ in node.value if key.tag != _MERGE}
    result = []
    for key, value in node.value:
        if key.tag != _MERGE:
            result.append((key, value))
            continue
        for source in _merge_sources(value):
            inherited = [pair for pair in pairs(source) if _identity(pair[0]) not in taken]
            taken.update(_identity(name) for name, _ in inherited)
            result += inherited
    return result


class _Refusal(Exception):
    def __init__(self, message: str, mark: Any, kind: type[BadInput] = BadInput) -> None:
        super().__init__(message)
        self.kind = kind
        self.line: int = mark.line + 1


@dataclass(slots=True)
class _SizedNode:
    """A node with the size and height that it has once its aliases are expanded."""

    node: yaml.Node
    size: int = 1
    characters: int = 0
    height: int = 0
    complete: bool = True


class _Composer:
    """Builds nodes from events without recursion: PyYAML's own composer overflows the C stack on deep input."""

    def __init__(self, most_characters: int) -> None:
        self.documents: list[yaml.Node] = []
        self._most_characters = most_characters
        self._characters = 0
        self._open: list[_SizedNode] = []
        self._anchors: dict[str, _SizedNode] = {}
        self._nodes = 0

    def feed(self, event: Any) -> None:
        if isinstance(event, yaml.ScalarEvent):
            self._attach(self._admit(_SizedNode(_scalar(event), characters=len(event.value)), event))
        elif isinstance(event, yaml.AliasEvent):
            self._attach(self._admit(self._anchored(event), event))
        elif isinstance(event, yaml.SequenceStartEvent | yaml.MappingStartEvent):
            self._open.append(self._admit(_SizedNode(_collection(event), height=1, complete=False), event))
        elif isinstance(event, yaml.CollectionEndEvent):
            self._attach(self._close(event))
        elif isinstance(event, yaml.DocumentStartEvent):
            self._anchors.clear()

    def _admit(self, tree: _SizedNode, event: Any) -> _SizedNode:
        self._nodes += tree.size
        if self._nodes > limits.YAML_NODES:
            raise _Refusal(
                f"holds more than {limits.YAML_NODES:,} values, aliases included", event.start_mark, TooLarge
            )
        self._characters += tree.characters
        if self._characters > self._most_characters:
            most = self._most_characters // limits.MIB
            raise _Refusal(f"is larger than {most} MiB once its aliases are expanded", event.start_mark, TooLarge)
        if len(self._open) + tree.height > limits.NESTING:
            raise _Refusal(TOO_DEEP, event.start_mark)
        if event.anchor:
            self._anchors[event.anchor] = tree
        return tree

    def _anchored(self, event: Any) -> _SizedNode:
        tree = self._anchors.get(event.anchor)
        if tree is None:
            raise _error(f"*{event.anchor} refers to no anchor", event.start_mark)
        if not tree.complete:
            raise _Refusal(f"the alias *{event.anchor} refers to a value that contains it", event.start_mark)
        return tree

    def _close(self, event: Any) -> _SizedNode:
        tree = self._open.pop()
        tree.complete = True
        node = tree.node
        node.end_mark = event.end_mark
        if isinstance(node, yaml.MappingNode):
            node.value = list(zip(node.value[::2], node.value[1::2], strict=True))
            for key, value in node.value:
                if key.tag == _MERGE and not all(isinstance(one, yaml.MappingNode) for one in _merge_sources(value)):
                    raise _error("<< takes a mapping or a list of mappings", key.start_mark)
        return tree

    def _attach(self, tree: _SizedNode) -> None:
        if not self._open:
            self.documents.append(tree.node)
            return
        parent = self._open[-1]
        parent.node.value.append(tree.node)
        parent.size += tree.size
        parent.characters += tree.characters
        parent.height = max(parent.height, tree.height + 1)


def _scalar(event: Any) -> yaml.Node:
    return yaml.ScalarNode(_scalar_tag(event), event.value, event.start_mark, event.end_mark, event.style or None)


def _scalar_tag(event: Any) -> str:
    if event.tag and event.tag != "!":
        return str(event.tag)
    found = None if event.style or event.tag else _CORE_SCHEMA.fullmatch(event.value)
    return f"{TAG_PREFIX}{found.lastgroup if found else 'str'}"


def _collection(event: Any) -> yaml.Node:
    is_mapping = isinstance(event, yaml.MappingStartEvent)
    kind, tag = (yaml.MappingNode, "map") if is_mapping else (yaml.SequenceNode, "seq")
    return kind(event.tag or TAG_PREFIX + tag, [], event.start_mark, None, event.flow_style)


def _merge_sources(value: yaml.Node) -> list[Any]:
    return list(value.value) if isinstance(value, yaml.SequenceNode) else [value]


def _identity(key: yaml.Node) -> object:
    return key.value if isinstance(key, yaml.ScalarNode) else key


def _error(problem: str, mark: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=mark)


def _syntax_problem(path: str, text: str, error: yaml.MarkedYAMLError) -> Problem:
    lines = text.removesuffix("\n").split("\n")
    index = error.problem_mark.line if error.problem_mark else 0
    if "nesting depth" in str(error.problem):  # libyaml looks ahead, so it may meet its own limit first.
        return Problem(path, index + 1, TOO_DEEP)
    context = error.context or ""
    # A quote, bracket or key that is never finished is noticed only further down.
    if error.context_mark and ("simple key" in context or "quoted scalar" in context or index >= len(lines)):
        index = error.context_mark.line
    index = min(index, len(lines) - 1)
    line = lines[index][:_HINTED_CHARACTERS]
    hint = next((hint for pattern, hint in _HINTS if re.search(pattern, line)), "")
    if not hint and "\xa0" in "".join(lines[max(index - 1, 0) : index + 1]):
        hint = "Replace the no-break space (U+00A0) on this line or the one above with a plain space."
    if "flow" in context and error.context_mark and error.context_mark.line < index:
        context += f" that starts on line {error.context_mark.line + 1}"
    return Problem(path, index + 1, f"not valid YAML: {error.problem} {context}".rstrip(), hint)
