"""The inputs that a file offers to its users: flags, settings, the options of a tool, and the fields of a request."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from denominator.api import (
    Analysis,
    Definition,
    Kind,
    Modifier,
    Module,
    Node,
    all_nodes,
    imports_of,
    last_name,
    names,
    regex,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub._edits import BOUNDS, HOLDERS

# add_argument("--depth"), .option("--depth <n>"), addOption(new Option("--depth"))
_DECLARES_FLAG = vocabulary("add_argument add_option option requiredOption Option")
_DECLARING_CALL = regex(
    r"add_argument|[oO]ption\(|lag\.|[fF]lags(?:\(\))?\.|\bfs\.[A-Z]|mcp\.With|nput_?[sS]chema|\.tool\(|z\.object"
)
_LONG_FLAG = regex(r"(?<![\w-])--(?:no-)?([A-Za-z][\w-]*)")
# flag.IntVar(&depth, "depth", …), cmd.Flags().BoolP("force", …)
_TYPED_FLAG = regex(r"(?:String|Bool|U?[iI]nt\d*|Float\d+|Duration|Count)(?:Slice|Array)?(Var)?P?")
_FLAG_SETS = vocabulary("flag pflag flags fs flagSet Flags PersistentFlags")
_ACTS_BY_ITSELF = vocabulary("help version")
_SELF_ACTING_KEYS = vocabulary("callback is_eager expose_value")
# mcp.WithString("depth", …)
_TOOL_OPTION = regex(r"With(?:String|Number|Boolean|Array|Object)")
_SCHEMA_KEY = regex(r"(?i)input_?schema")
# #[arg(long)], @Option(name: .long), by option("--depth"), [Option("depth")]
_FLAG_FIELD = regex(r"#\[(?:arg|clap|structopt)\(|[@\[](?:Option|Flag)\b|\bby option\b")
# const retryOptions = {, whose keys are for a library to read
_OBJECT = regex(r"\b(?:const|let|var) \w+[^=\n]*=|^\s*\w+: \{")
_SETTINGS = HOLDERS - {"args"}
RECORD_NAME = regex(r"[A-Za-z]\w*(?:Request|Req|Params|Args|Input|Query|Body|Dto|Options|Opts|Config)\b")
"""The name of a type whose fields a caller fills in."""
# os.getenv("DEPTH"), os.environ.get("DEPTH"), process.env.DEPTH
_ENVIRONMENT = regex(r"\b(?:[gG]etenv\(|environ(?:\.get\(|\[)|process\.env\.)")
# A framework reads the names of such a file: settings/local.py, gunicorn.conf.py
_LOADED_BY_NAME = regex(r"settings|conf\.|_config\.")
_SERIALISED = regex(r'Serializ(?:e|able)\b|\b(?:Codable|Encodable)|\binterface\b|`json:"')
# `depth?: number;`, in a type that is written out where it is used
_INNER_FIELD = regex(r"\s*(\w+)\??: [^{(/]*;\s*(?:/[/*]|$)")
_ALIAS = regex(r"(?m)^(?:export )?type (\w+) = \{\n((?:[ \t].*\n|\n)*+)")
_CONSTANT = regex(r"^\s*(?:\w+ )?(?:static (?:final|let|readonly)|const) ")
SCALAR = regex(r"(?i)u?int\w*|[iuf](?:\d+|size)|long|double|float\d*|number|bool(?:ean)?|str(?:ing)?|duration|timespan")
# "Ignored; kept so that old scripts still run"
KNOWN_IDLE = regex(
    r"(?i)deprecated|\bignored\b|no-?op\b|no effect|compat|reserved|unused|not (?:yet |currently )?(?:used|implemented)"
    r"|dead_code|future|SUPPRESS|informational|noqa: ARG|nolint"
)
_COMMENT_LINE = regex(r"\s*(?://|/?\*|#|@|\[)")


class Offer:
    """The kinds of `Input`, as a message calls them."""

    FLAG: Final = "flag"
    SETTING: Final = "setting"
    OPTION: Final = "tool option"
    CONSTANT: Final = "constant"
    FIELD: Final = "request field"
    STORED: Final = "constructor option"
    KEPT: Final = "stored setting"


class Input(NamedTuple):
    """It is declared from `line` to `end_line`, and code would read it by one of its `keys`, in any letter case.

    A flag that `is_bound` fills a variable, which is its only key. A field that `is_serialised` may be sent away whole.
    """

    offer: str
    name: str
    keys: tuple[str, ...]
    line: int
    end_line: int
    is_bound: bool = False
    is_serialised: bool = False


def _find(module: Module) -> Iterator[Input]:
    nodes = list(all_nodes(module)) if _DECLARING_CALL.search(module.text) else []
    decorators = {node for each in module.definitions for node in each.decorators}
    targets = {
        node.children[-1]: last_name(node.children[0]) for node in nodes if node.kind in (Kind.ASSIGN, Kind.DECLARE)
    }
    found: list[Input] = []
    for node in nodes:
        if node.kind == Kind.CALL and node not in decorators:
            found += _declared_by(node, targets.get(node, ""))
            found += _in_settings_schema(node, targets.get(node, ""))
        if node.kind in (Kind.CALL, Kind.PAIR, Kind.KEYWORD):
            found += _in_schema(node)
    found += (each for definition in module.definitions if definition.is_type for each in _fields(definition, module))
    found += _constants(module)
    found += _in_aliases(module)
    yield from (each for each in dict.fromkeys(found) if not is_known_idle(module, each.line, each.end_line))


INPUTS = Analysis(Input, _find, eager=False)


def is_known_idle(module: Module, line: int, end_line: int) -> bool:
    """Whether a declaration, or the comment above it, says that it does nothing."""
    return bool(KNOWN_IDLE.search("\n".join(module.lines[start_of_comments(module, line) : end_line])))


def start_of_comments(module: Module, line: int) -> int:
    """The index in `module.lines` at which the comments and annotations just above a line begin."""
    first = line - 1
    while first and _COMMENT_LINE.match(module.lines[first - 1]):
        first -= 1
    return first


def _constants(module: Module) -> Iterator[Input]:
    """Those that the environment sets, and the bounds and lists that the functions beside them are meant to keep to."""
    has_code = any(not each.is_type and each.body.children for each in module.definitions)
    for each in module.variables if not _LOADED_BY_NAME.search(module.path) else ():
        line, text = each.value.line, module.lines[each.value.line - 1]
        if each.value.kind != Kind.LAMBDA and line and each.name in text:
            if _ENVIRONMENT.search(text) and line == each.value.end_line:
                yield Input(Offer.SETTING, each.name, (each.name,), line, line)
            elif has_code and each.name.isupper() and not BOUNDS.isdisjoint(words(each.name)):
                yield Input(Offer.CONSTANT, each.name, (each.name,), line, each.value.end_line)


def _in_aliases(module: Module) -> Iterator[Input]:
    """The tree has no definition for `type MailConfig = {…}`."""
    for alias in _ALIAS.finditer(module.code):
        name, first = alias[1], module.code.count("\n", 0, alias.start(2)) + 1
        is_settings = not _SETTINGS.isdisjoint(words(name)[-1:])
        for at, line in enumerate(alias[2].split("\n"), first) if is_settings or RECORD_NAME.fullmatch(name) else ():
            if field := _INNER_FIELD.match(line):
                offer = Offer.SETTING if is_settings else Offer.FIELD
                yield Input(offer, f"{name}.{field[1]}", (field[1],), at, at, is_serialised=True)


def _declared_by(call: Node, target: str) -> Iterator[Input]:
    callee, arguments = last_name(call), call.children[1:]
    texts = [each for each in arguments[:2] if each.kind == Kind.STRING]
    if not texts:
        return
    # A call in a chain starts where the chain does.
    extent = texts[0].line, call.end_line
    if callee in _DECLARES_FLAG:
        settings = _settings_of(call)
        flag = _LONG_FLAG.search(" ".join(each.text for each in texts))
        name = flag[1] if flag else texts[0].text if settings.keys() & {"describe", "description", "type"} else ""
        action = settings.get("action")
        acts = action and (action.kind != Kind.STRING or action.text in _ACTS_BY_ITSELF)
        if len(name) > 1 and not (acts or name in _ACTS_BY_ITSELF or settings.keys() & _SELF_ACTING_KEYS):
            aliases = [each.text for key, each in settings.items() if key in ("dest", "alias")]
            negated = [f"no-{name}"] if any(f"--no-{name}" in each.text for each in texts) else []
            keys = (name, *negated, *aliases, *filter(None, [target]))
            yield Input(Offer.FLAG, f"--{(negated or [name])[0]}", keys, *extent)
    elif (typed := _TYPED_FLAG.fullmatch(callee)) and len(arguments) > 2 and not _FLAG_SETS.isdisjoint(names(call)):
        if typed[1]:
            target = next((each.text for each in arguments[0].walk() if each.kind in (Kind.NAME, Kind.MEMBER)), "")
        # A field may be read along with the rest of its record.
        is_bound = bool(typed[1]) and arguments[0].kind == Kind.NAME
        keys = (target,) if is_bound else (texts[0].text, *filter(None, [target]))
        yield Input(Offer.FLAG, f"--{texts[0].text}", keys, *extent, is_bound)
    elif _TOOL_OPTION.fullmatch(callee) and names(call)[0] == "mcp":
        yield Input(Offer.OPTION, texts[0].text, (texts[0].text,), *extent)


def _settings_of(call: Node) -> dict[str, Node]:
    found = {each.text: each.children[0] for each in call.children[1:] if each.kind == Kind.KEYWORD}
    return found | {pair.children[0].text: pair.children[1] for pair in _pairs(call.children[-1])}


def _pairs(node: Node) -> list[Node]:
    return [each for each in node.children if each.kind == Kind.PAIR] if node.kind == Kind.MAP else []


def _in_schema(node: Node) -> Iterator[Input]:
    """`inputSchema: {properties: {…}}`, `inputSchema: z.object({…})`, and `server.tool("name", {…}, handler)`."""
    if node.kind == Kind.CALL:
        is_tool = last_name(node) == "tool" and node.children[-1].kind == Kind.LAMBDA and len(node.children) > 3
        schema = node.children[-2] if is_tool else None
    else:
        key = node.text if node.kind == Kind.KEYWORD else node.children[0].text
        schema = node.children[-1] if _SCHEMA_KEY.fullmatch(key) else None
    if schema is None:
        return
    pairs = _pairs(schema.children[-1] if schema.kind == Kind.CALL else schema)
    listed = [each for pair in pairs if pair.children[0].text == "properties" for each in _pairs(pair.children[1])]
    for pair in listed or [each for each in pairs if each.children[1].kind == Kind.CALL]:
        if (name := pair.children[0].text).isidentifier():
            yield Input(Offer.OPTION, name, (name,), pair.line, pair.end_line)


def _in_settings_schema(call: Node, target: str) -> Iterator[Input]:
    """`const MailConfigSchema = z.object({…})`."""
    if names(call)[:2] == ("z", "object") and not _SETTINGS.isdisjoint(words(target)[-2:]):
        for pair in next(filter(None, map(_pairs, call.walk())), ()):
            name = pair.children[0].text
            yield Input(Offer.SETTING, f"{target}.{name}", (name,), pair.line, pair.end_line, is_serialised=True)


def _kept_settings(constructor: Definition) -> Iterator[Input]:
    """`self.depth = config.get("depth", 1)`, and `self.depth = depth` for an optional parameter that is only stored."""
    named = [node.text for node in constructor.body.walk() if node.kind == Kind.NAME]
    optional = {it.name for it in constructor.parameters if it.value.kind != Kind.ABSENT and named.count(it.name) == 1}
    for node in constructor.body.children:
        if node.kind == Kind.ASSIGN and node.children[0].kind == Kind.MEMBER:
            field, value = node.children[0].text, node.children[-1]
            value = value.children[0] if value.kind == Kind.BINARY and value.text in ("or", "??") else value
            chain = names(value)
            is_fetched = value.kind != Kind.CALL or chain[-1] == "get"
            if value.text in optional or (is_fetched and not _SETTINGS.isdisjoint(chain[:-1])):
                name = f"{constructor.qualified.rpartition('.')[0]}.{field}"
                yield Input(Offer.KEPT, name, (field,), node.line, node.end_line)


def _fields(kind: Definition, module: Module) -> Iterator[Input]:
    # A model's inner `class Config` is for its library to read.
    if kind.is_under(Modifier.TEST, Modifier.TEST_ONLY, Modifier.SUITE) or (
        kind.owner and kind.owner.bases and kind.name == "Config"
    ):
        return
    header = "\n".join(module.lines[kind.first_line - 1 : kind.line])
    if _OBJECT.search(header):
        return
    said = {word for name in (kind.name, *map(last_name, kind.bases)) for word in words(name)[-1:]}
    is_settings = not _SETTINGS.isdisjoint(said) or "ConfigurationProperties" in header
    built = [each for each in module.members(kind) if Modifier.CONSTRUCTOR in each.modifiers]
    parameters = {each.name: last_name(each.type) for constructor in built for each in constructor.parameters}
    stored = {
        last_name(node.children[0]): node.line
        for constructor in built
        for node in constructor.body.children
        if node.kind == Kind.ASSIGN and SCALAR.fullmatch(parameters.get(node.children[-1].text, ""))
    }
    if not is_settings and any(Modifier.SPECIAL not in each.modifiers for each in module.members(kind)):
        yield from (each for constructor in built for each in _kept_settings(constructor))
    embedded = set(map(last_name, kind.bases))
    for field in kind.fields:
        pattern = re.compile(rf"\b{re.escape(field.name)}\b")
        numbered = enumerate(module.lines[kind.line - 1 : kind.end_line], kind.line)
        lines = (
            number
            for number, text in numbered
            if pattern.search(text) and not text.lstrip().startswith(("/", "*", "# "))
        )
        line = max(field.type.line or field.value.line or next(lines, 0), 0)
        if (
            not line
            or field.name in embedded
            or field.name.startswith("model_")
            or (field.name.startswith("__") and field.name.endswith("__"))
            or _CONSTANT.search(module.lines[line - 1])
            or (field.name.isupper() and "Enum" in header)
        ):
            continue
        text = module.lines[line - 1]
        above = module.lines[line - 2] if _COMMENT_LINE.match(module.lines[line - 2]) else ""
        is_public = imports_of(module.path).is_public(field.name, text)
        if _FLAG_FIELD.search(f"{above}\n{text}"):
            yield Input(Offer.FLAG, field.name, (field.name,), line, line)
        elif (is_settings or RECORD_NAME.fullmatch(kind.name)) and field.value.kind != Kind.LAMBDA:
            offer, end_line = Offer.SETTING if is_settings else Offer.FIELD, max(line, field.value.end_line)
            is_serialised = bool(_SERIALISED.search(header + text))
            yield Input(offer, f"{kind.name}.{field.name}", (field.name,), line, end_line, False, is_serialised)
            for at in range(line + 1, field.type.end_line) if is_settings else ():
                if inner := _INNER_FIELD.match(module.lines[at - 1]):
                    name = f"{kind.name}.{field.name}.{inner[1]}"
                    yield Input(offer, name, (inner[1],), at, at, False, is_serialised)
        elif field.name in stored and not is_public:
            yield Input(Offer.STORED, f"{kind.name}.{field.name}", (field.name,), line, line)
