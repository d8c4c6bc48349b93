"""Svelte's components: the script blocks, and the expressions of the markup."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.languages._components import Component, capitalised
from denominator.patterns import regex
from denominator.source.module import Comment, Module
from denominator.source.syntax import ABSENT, Kind, Node

_OPENING = regex(r"\{|<(?P<tag>[A-Za-z][\w.:-]*)")
# The next attribute's name, which is empty before `{title}` and `{...rest}`
_ATTRIBUTE = regex(r"""[\s/]*+(?=[^<>])(?P<name>[^\s=<>{/]*)(?P<equals>\s*=\s*(?P<quote>["']?))?""")
_TEXT = {'"': regex(r'[^{"]*'), "'": regex(r"[^{']*"), "": regex(r"[^{\s>]*")}
# A brace, or a string or a comment, in which braces do not count
_TOKEN = regex(r"""[{}]|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|(?<=\s)//.*|/\*[^*]*+\*/""")
# What opens `{#each rows as row}`, `{:else if ready}`, `{@html text}`, `{/if}` and `{...rest}`
_BLOCK = regex(r"\s*(?:(?P<word>:else if|[#:@/][a-z]+)\b|\.\.\.)?")
_BINDS = {"#each": regex(r"\sas\s(?!const\b)"), "#await": regex(r"\s(?:then|catch)\b")}
_NO_EXPRESSION = (":else", ":then", ":catch", "#snippet")
_CALLS = ("use", "transition", "in", "out", "animate")


def parse(path: str, text: str) -> Module:
    module = Component(text).module(path, "svelte", _elements)

    def with_properties(body: Node) -> list[Node]:
        return [_property(each) if _is_property(each, module) else each for each in body.children]

    module.body = Node(Kind.BLOCK, "", 1, module.body.end_line, (), with_properties, module.body)
    return module


def comments(text: str) -> list[Comment]:
    return Component(text).comments()


def _is_property(statement: Node, module: Module) -> bool:
    return statement.kind == Kind.DECLARE and module.lines[statement.line - 1].lstrip().startswith("export let ")


def _property(declared: Node) -> Node:
    """`export let size = 3` takes what the component is given, and is 3 only for want of that."""
    target, annotation, default = declared.children
    place = declared.line, declared.end_line
    given = Node(Kind.NAME, "$$props", *place, column=declared.column)
    value = given if default is ABSENT else Node(Kind.BINARY, "??", *place, [given, default])
    return Node(Kind.DECLARE, "", *place, [target, annotation, value])


def _elements(component: Component) -> Iterator[Node]:
    markup, position = component.markup, 0
    while opening := _OPENING.search(markup, position):
        if opening["tag"]:
            arguments, position = _attributes(component, opening.end())
            yield component.element(opening["tag"], opening.start(), arguments)
        else:
            shown, position = _braced(component, opening.end())
            if shown:
                yield component.element("Fragment", opening.start(), shown)


def _attributes(component: Component, position: int) -> tuple[list[Node], int]:
    """A tag's arguments, and where they end."""
    markup = component.markup
    found: list[Node] = []
    while attribute := _ATTRIBUTE.match(markup, position):
        at, position = attribute.start("name"), attribute.end()
        if not attribute["name"] and not attribute["equals"]:
            short, position = _braced(component, position + 1)
            found += [component.keyword(each.text, at, each) if each.kind == Kind.NAME else each for each in short]
            continue
        start = position
        parts, position = _value(component, position, attribute["quote"]) if attribute["equals"] else ([], position)
        directive, _, name = attribute["name"].partition("|")[0].rpartition(":")
        if directive == "bind" and "," not in markup[start:position]:
            found += component.binding(markup[start:position].strip("\"'")[1:-1] or name, start)
            continue
        if directive in _CALLS or (directive in ("class", "style") and not parts):
            found.append(component.keyword(directive, at, component.expression(name, at)))
        if directive == "on" or (name.startswith("on") and parts and parts[0].kind != Kind.STRING):
            name = f"on{capitalised(name if directive else name[2:])}"
        value = component.node(Kind.TEMPLATE, "", at, parts) if parts else component.text_or_true(None, at)
        found.append(component.keyword(name, at, parts[0] if len(parts) == 1 else value))
    return found, position


def _value(component: Component, position: int, quote: str) -> tuple[list[Node], int]:
    """The texts and expressions of an attribute's value, and where it ends."""
    parts = []
    while text := _TEXT[quote].match(component.markup, position):
        if text[0]:
            parts.append(component.node(Kind.STRING, text[0], position))
        position = text.end()
        if not component.markup.startswith("{", position):
            break
        inner, position = _braced(component, position + 1)
        parts += inner
    return parts, position + len(quote)


def _braced(component: Component, start: int) -> tuple[list[Node], int]:
    """The expression after an opening brace, if it holds one, and the place after the closing brace."""
    markup, depth = component.markup, 1
    end = len(markup)
    for token in _TOKEN.finditer(markup, start):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth:
            end = token.start()
            break
    block = _BLOCK.match(markup, start, end)
    word, start = (block["word"] or "", block.end()) if block else ("", start)
    binds = _BINDS[word].search(markup, start, end) if word in _BINDS else None
    code = markup[start : binds.start() if binds else end]
    if word in _NO_EXPRESSION or not code.strip():
        return [], end + 1
    return [component.expression(code, start)], end + 1
