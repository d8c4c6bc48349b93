"""The controls of a form whose value goes back to the control, and nowhere else."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from denominator.api import Analysis, Module, regex
from denominator.shapes.confident_stub._edits import BINDING

# State in React, Vue, Svelte, SwiftUI and Compose
_STATE = (
    r"\[{0}, (\w+)\] = (?:React\.)?useState\b|const {0} = ref\b|(?<!export )let {0}\b[^=\n]*= (?!\$bindable)"
    r"|@State (?:private )?var {0}\b|var {0} by remember"
)
# <input, <Switch, <el-select, Toggle(, OutlinedTextField(
_OPENING = regex(r"<([A-Za-z][\w.-]*)|\b([A-Z]\w+)\(")
_CONTROL = regex(
    r"(?i)(?:input|textarea|field|select(?:or)?|picker|switch|toggle|(?:check|combo)box|slider|radio-?group|dropdown"
    r"|modal|dialog)$"
)
# A form sends a named control's value by itself, a listener may act on it, and one that is read-only shows a result.
_ACTS = regex(r"\s(?:name=|ref=|@\w|on:?(?:change|input)|onBlur|onKey|read[oO]nly)")
# onChange={setQuery}, (e) => setQuery(e.target.value)}, setQuery("")
_ONLY_SETS = r"=\{{{0}\}}|=> \{{?\s*{0}\([^;\n]*?\);?\s*\}}|\b{0}\((?:\W\W|false|true)\)"
# Not another object's member, nor the value of `id` or `htmlFor`
_READ = r"(?<![\w-])(?<![^.]\.)(?<!id=.)(?<![fF]or=.){0}\b|self\.{0}\b"
_SENDING = regex(r"\bbody: |\.(?:post|put|patch|insert|upsert|mutate|mutateAsync)\(")
_LONGEST_TAG = 600
_MOST_REQUESTS = 3


class Control(NamedTuple):
    """`name` is the state that it sets, which is declared on `line` and given to the control at `bound_at`.

    The requests below it, at `sent_at`, go without it.
    """

    name: str
    line: int
    bound_at: int
    sent_at: tuple[int, ...]


def _find(module: Module) -> Iterator[Control]:
    code = module.code
    bindings: dict[str, list[re.Match[str]]] = {}
    for found in BINDING.finditer(code):
        bindings.setdefault(found[found.lastindex or 0], []).append(found)
    for name, bound in bindings.items():
        declared = re.search(_STATE.format(name), code)
        if not declared or not all(_is_of_a_control(code, each) for each in bound):
            continue
        rest, setter = BINDING.sub("", code[: declared.start()] + code[declared.end() :]), declared[1]
        # Whatever else sets it may act on the value at once.
        if setter and re.search(rf"\b{setter}\b", re.sub(_ONLY_SETS.format(setter), "", rest)):
            continue
        if not re.search(_READ.format(name), rest.replace(f"{{ {name} = it }}", "")):
            sent = list(_SENDING.finditer(code, declared.end(), bound[0].start()))[:_MOST_REQUESTS]
            line, bound_at, *sent_at = (code.count("\n", 0, each.start()) + 1 for each in (declared, bound[0], *sent))
            yield Control(name, line, bound_at, tuple(sent_at))


def _is_of_a_control(code: str, binding: re.Match[str]) -> bool:
    *_, opening = None, *_OPENING.finditer(code, max(binding.start() - _LONGEST_TAG, 0), binding.start())
    if not opening or not _CONTROL.search(opening[1] or opening[2]):
        return False
    return not _ACTS.search(code[opening.start() : binding.end() + _LONGEST_TAG].partition("/>")[0])


CONTROLS = Analysis(Control, _find, eager=False)
