"""Fill the generated parts of the manual: contract keys, commands and the Action's inputs.

Each part lies between `<!-- generated: NAME -->` and `<!-- end -->`. A test fails while one is out of date.
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from denominator.cli.arguments import parsers

CHECKOUT = Path(__file__).resolve().parent.parent
GENERATED_PART = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
NOTICE = "<!-- Written by scripts/reference_pages.py. Edit what it reads. -->"
CODE_SPAN = re.compile(r"(`[^`]*`)")

Schema = dict[str, Any]
KeyPath = tuple[str, ...]


def pages() -> dict[Path, str]:
    """Each page that has a generated part, as it should read."""
    parts = {"keys": keys, "commands": commands, "action": action}

    def fill(match: re.Match[str]) -> str:
        return match[1] + "\n\n".join([NOTICE, *parts[match[2]](), match[3]])

    texts = {path: path.read_text(encoding="utf-8") for path in sorted(CHECKOUT.glob("docs/*.md"))}
    return {path: GENERATED_PART.sub(fill, text) for path, text in texts.items() if GENERATED_PART.search(text)}


def keys() -> Iterator[str]:
    printed = subprocess.run([sys.executable, "-m", "denominator", "schema"], capture_output=True, check=True)
    # Mappings with the same keys, such as `when` and `unless`, share one table.
    alike: dict[str, list[tuple[KeyPath, Schema]]] = {}
    for path, schema in mappings(json.loads(printed.stdout), ()):
        alike.setdefault(json.dumps([schema["properties"], schema.get("required")]), []).append((path, schema))
    anchors = {path: "-".join("".join(each) for each, _ in group) for group in alike.values() for path, _ in group}
    for group in alike.values():
        path, schema = group[0]
        yield "### " + ", ".join(f"`{'.'.join(each)}`" for each, _ in group) if path else "## Keys"
        required = schema.get("required", ())
        rows = [
            (f"`{name}`" + (" (required)" if name in required else ""), meaning(value, anchors.get((*path, name))))
            for name, value in declared_in(schema)
        ]
        yield table(("Key", "Meaning"), rows)


def mappings(schema: Schema, path: KeyPath) -> Iterator[tuple[KeyPath, Schema]]:
    """This mapping, and then each one inside it."""
    yield path, schema
    for name, value in declared_in(schema):
        if inner := mapping_in(value):
            yield from mappings(inner, (*path, name))


def declared_in(schema: Schema) -> list[tuple[str, Schema]]:
    # The schema's own order follows the loading of detectors, which means nothing to a reader.
    required = schema.get("required", ())
    return sorted(schema["properties"].items(), key=lambda item: (item[0] not in required, item[0]))


def mapping_in(schema: Schema) -> Schema | None:
    """What declares a key's own keys. For `sets`, whose names are the user's, that is each entry."""
    candidates = (schema, schema.get("additionalProperties"), schema.get("items"))
    return next((each for each in candidates if isinstance(each, dict) and each.get("properties")), None)


def meaning(schema: Schema, anchor: str | None) -> str:
    text: str = schema["description"]
    if choices := schema.get("enum"):
        text += f" Takes {listed(choices)}."
    if anchor:
        text += f" [Its keys](#{anchor})."
    return text


def commands() -> Iterator[str]:
    for parser in parsers():
        yield f"## `{parser.prog}`"
        yield parser.description or ""
        # argparse has no public list of a parser's arguments.
        options = [each for each in parser._actions if each.dest != "help"]
        if parser.prog != "detect":
            options = [each for each in options if "-C" not in each.option_strings]
        if options:
            yield table(("Argument", "Effect"), map(option_row, options))
        if parser.prog == "detect":
            yield "Every command takes `-C` and `--help`."


def option_row(option: argparse.Action) -> tuple[str, str]:
    value = "" if option.nargs == 0 else str(option.metavar or option.dest.upper())
    effect = (option.help or "") + (f": {listed(option.choices)}" if option.choices else "")
    return f"`{' '.join([*option.option_strings, value]).strip()}`", effect


def action() -> Iterator[str]:
    declared = yaml.safe_load((CHECKOUT / "action.yml").read_bytes())
    inputs = [
        (f"`{name}`", f"`{each['default']}`" if each.get("default") else "", each["description"])
        for name, each in declared["inputs"].items()
    ]
    yield table(("Input", "Default", "Meaning"), inputs)
    yield table(("Output", "Value"), [(f"`{name}`", each["description"]) for name, each in declared["outputs"].items()])


def listed(choices: Iterable[object]) -> str:
    *others, last = (f"`{choice}`" for choice in choices)
    return f"{', '.join(others)} or {last}" if others else last


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(map(cell, row))} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def cell(text: str) -> str:
    """The text on one line, safe from being read as emphasis, HTML or another column."""
    pieces = CODE_SPAN.split(" ".join(text.split()))
    pieces[::2] = [re.sub(r"[*<]", r"\\\g<0>", piece) for piece in pieces[::2]]
    return "".join(pieces).replace("|", r"\|")


if __name__ == "__main__":
    for page, content in pages().items():
        page.write_text(content, encoding="utf-8", newline="\n")
