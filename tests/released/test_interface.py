"""Programs written against a release keep working: whatever `interface.txt` lists is still there.

After a release, `python tests/released/test_interface.py` prints the list to keep.
"""

import contextlib
import dataclasses
import importlib
import inspect
import io
import json
import re
from importlib import metadata
from pathlib import Path

import yaml

from denominator.cli.main import main
from denominator.model import Base, BaseKind, Check, ContractSummary, Coverage, Location, Report, Status
from denominator.render.json import render

HERE = Path(__file__).parent


def printed(*words):
    out = io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.suppress(SystemExit):
        main(list(words))
    return out.getvalue()


def python_names():
    for module_name in ("api", "facts", "readers", "testing"):
        module = importlib.import_module(f"denominator.{module_name}")
        for name in module.__all__:
            value = getattr(module, name)
            yield f"name {module_name}.{name}"
            if inspect.isfunction(value):
                yield from parameters(f"{module_name}.{name}", value)
            elif inspect.isclass(value):
                yield from members(f"{module_name}.{name}", value)


def members(title, kind):
    own = [each for each in kind.__mro__ if each.__module__.startswith("denominator")]
    names = {name for each in own for name in (*vars(each), *inspect.get_annotations(each))}
    if dataclasses.is_dataclass(kind):
        names.update(field.name for field in dataclasses.fields(kind))
    for name in (name for name in names if not name.startswith("_")):
        yield f"name {title}.{name}"
        if inspect.isfunction(method := getattr(kind, name, None)):
            yield from parameters(f"{title}.{name}", method)


def parameters(title, function):
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name not in ("self", "cls"):
            yield f"parameter {title} {position if each.kind is each.POSITIONAL_OR_KEYWORD else '*'} {each.name}"


def options():
    overview = printed("--help")
    commands = re.findall(r"^  ([a-z]+)  ", overview.partition("\ncommands:")[2], re.MULTILINE)
    for command, text in [("detect", overview), *((each, printed(each, "--help")) for each in commands)]:
        yield f"command {command}"
        for option in re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", text.partition("\n\n")[0]):
            yield f"option {command} {option}"


def keys(schema, path=""):
    for name, inner in schema.get("properties", {}).items():
        yield f"key {path}{name}"
        yield from keys(inner, f"{path}{name}.")
    for value in schema.get("enum", ()):
        yield f"value {path.rstrip('.')} {value}"
    inners = [schema.get(word) for word in ("items", "additionalProperties", "then", "else")]
    for inner in [*inners, *schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())]:
        if isinstance(inner, dict):
            yield from keys(inner, path)


def fields(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from fields(item, path)
    elif isinstance(value, dict):
        for name, inner in value.items():
            yield f"field {path}{name}"
            yield from fields(inner, f"{path}{name}.")


def interface():
    report = Report(
        checks=(Check("a/b", Status.FAIL, "c", locations=(Location("d"),)),),
        base=Base(BaseKind.OPTION, "e"),
        contracts=(ContractSummary("f", "g", ()),),
        coverage=Coverage(unjudged=(("h", "i"),)),
    )
    action = yaml.safe_load((HERE.parents[1] / "action.yml").read_text(encoding="utf-8"))
    return {
        *python_names(),
        *options(),
        *keys(json.loads(printed("schema"))),
        *fields(json.loads(render(report))),
        *(f"rule {code}" for code in re.findall(r"\b[a-z]+-[a-z]+/[a-z-]+", printed("explain"))),
        *(f"action {kind} {name}" for kind in ("inputs", "outputs") for name in action[kind]),
        *(f"entry {each.group} {each.name}" for each in metadata.distribution("denominator").entry_points),
    }


def test_nothing_released_is_gone():
    released = set((HERE / "interface.txt").read_text(encoding="utf-8").splitlines())
    assert sorted(released - interface()) == []


if __name__ == "__main__":
    print("\n".join(sorted(interface())))
