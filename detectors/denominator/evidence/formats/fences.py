"""Finds the fenced code blocks of Markdown text."""

from __future__ import annotations

from typing import NamedTuple

from denominator import limits


class Unfenced(NamedTuple):
    """`lines` are those outside the blocks, with an empty one in each block's place."""

    lines: list[str]
    blocks: int = 0
    ends_in_block: bool = False


def without_fences(text: str) -> Unfenced:
    """Indented fences count too, as under a MkDocs note or a component's tag."""
    lines = text.split("\n")
    if "```" not in text and "~~~" not in text:
        return Unfenced(lines)
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock

    def one_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        # A paragraph would swallow an indented fence right under it.
        state.line = start + 1
        return True

    parser = MarkdownIt("zero", {"maxNesting": limits.NESTING}).enable(["fence", "list", "blockquote"])
    parser.block.ruler.at("paragraph", one_line)
    tokens = parser.disable("inline").parse(text.replace("\r", " ").rstrip() + "\n")
    fences = [(token.map, token.content) for token in tokens if token.type == "fence" and token.map]
    kept: list[str] = []
    position, is_open = 0, False
    for (start, end), content in fences:
        kept += [*lines[position:start], ""]
        position, is_open = end, content.count("\n") == end - start - 1
    return Unfenced(kept + lines[position:], len(fences), is_open and not "".join(lines[position:]).strip())
