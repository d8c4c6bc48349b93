"""Vue's single-file components: the script blocks, and the expressions of the template."""

from __future__ import annotations

import re
from collections.abc import Iterator

from denominator.languages._components import Component, capitalised
from denominator.patterns import regex
from denominator.source.module import Comment, Modifier, Module
from denominator.source.syntax import Kind, Node

# {{ total }}, or a tag with its attributes
_PIECE = regex(
    r"""\{\{(?P<shown>(?:[^{}]|\{(?!\{)|\}(?!\}))*+)\}\}"""
    r"""|<(?P<tag>[A-Za-z][\w.:-]*+)(?P<attributes>(?:"[^"]*"|'[^']*'|[^<>"'])*+)>"""
)
_ATTRIBUTE = regex(r"""([^\s="'/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?""")
# v-on:click.stop, @click, :title, #footer, v-focus
_DIRECTIVE = regex(r"(?:v-(?P<name>[\w-]+):?|(?P<mark>[@:#.]))(?P<argument>[^.]*)")
_MARKS = {"@": "on", ":": "bind", ".": "bind", "#": "slot"}
_BUILT_IN = frozenset({"if", "else-if", "else", "show", "text", "html", "once", "memo", "pre", "cloak"})
# A handler that is a function, and no statement to run: `save`, `form.save`, `(event) => save(event)`
_FUNCTION = regex(r"\s*(?:[\w$.?]+\s*$|(?:async\s*)?(?:function\b|(?:[\w$]+|\([^()]*\))\s*=>))")
# What precedes the items in `(row, index) in rows`
_LOOP_HEAD = regex(r".*?\s(?:in|of)\s", re.DOTALL)
# What Vue calls by itself in a component's options: `default.mounted`, `default.watch.query`
_OPTION = regex(r"default\.(?:\w+|(?:watch|props|emits|directives)\..*|computed\.\w+\.[gs]et)")


def parse(path: str, text: str) -> Module:
    module = Component(text).module(path, "vue", _elements)
    for each in module.definitions:
        if _OPTION.fullmatch(each.qualified):
            each.modifiers |= {Modifier.SPECIAL}
    return module


def comments(text: str) -> list[Comment]:
    return Component(text).comments()


def _elements(component: Component) -> Iterator[Node]:
    for piece in _PIECE.finditer(component.markup):
        if not piece["tag"]:
            shown = component.expression(piece["shown"], piece.start("shown"))
            yield component.element("Fragment", piece.start(), [shown])
            continue
        attributes = _ATTRIBUTE.finditer(component.markup, *piece.span("attributes"))
        arguments = [argument for each in attributes for argument in _arguments(component, each)]
        yield component.element(piece["tag"], piece.start(), arguments)


def _arguments(component: Component, attribute: re.Match[str]) -> Iterator[Node]:
    group = attribute.lastindex or 1
    code, at = attribute[group] if group > 1 else None, attribute.start(group)
    directive = _DIRECTIVE.match(attribute[1])
    if not directive:
        if attribute[1] == "ref" and code and code.isidentifier():
            yield from component.binding(code, at)
        else:
            yield component.keyword(attribute[1], at, component.text_or_true(code, at))
        return
    name, argument = directive["name"] or _MARKS[directive["mark"]], directive["argument"]
    if argument.startswith("["):
        yield component.expression(argument, attribute.start())
    if name == "bind":
        # `:user-id` alone is short for `:user-id="userId"`.
        value = component.expression(code or argument[:1] + capitalised(argument)[1:], at)
        yield component.keyword(argument, at, value) if argument else component.node(Kind.SPREAD, "**", at, [value])
    elif name == "on" and code:
        handler = code if _FUNCTION.match(code) or not argument else f"$event => {{{code}}}"
        yield component.keyword(f"on{capitalised(argument)}", at, component.expression(handler, at))
    elif name == "model" and code:
        yield from component.binding(code, at)
    elif name == "for" and code and (head := _LOOP_HEAD.match(code)):
        yield component.keyword("each", at, component.expression(code[head.end() :], at + head.end()))
    elif name not in ("on", "slot"):
        if name not in _BUILT_IN:
            yield component.keyword("use", at, component.node(Kind.NAME, f"v{capitalised(name)}", at))
        if code:
            yield component.keyword(name, at, component.expression(code, at))
