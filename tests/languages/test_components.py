"""Vue and Svelte: their scripts are read in place, and their markup uses and shows what it names."""

import random

import pytest

from denominator.source.analysis import parse
from denominator.source.flow.functions import functions_of, top_level
from denominator.source.flow.origins import origins_of
from denominator.source.flow.sinks import Destination, sinks_of
from denominator.source.mutation.functions import Target
from denominator.source.mutation.mutants import mutants_of_file
from denominator.source.syntax import Kind, names_in
from denominator.source.text import without_comments
from denominator.testing import make_run

VUE = """\
<template>
  <!-- é <script>function hidden() {}</script> -->
  <order-row v-for="row in rows" :total="wide ? sum : 0" @click.stop="save" @close="open = false" v-focus>
    Don't wait: {{ money(price) }}
  </order-row>
  <input v-model.trim="name">
</template>
<script>export function first() { return 1 }</script>
<script setup lang="ts" generic="T extends Row<Id>">
import OrderRow from './OrderRow.vue'
import Unused from './Unused.vue'
function save(): number { return 2 } // why
function idle() {}
</script>
<style>a { color: red }</style>
"""
SVELTE = """\
<svelte:head><script type="application/ld+json">{"a": 1}</script></svelte:head>
<!-- é <script>function hidden() {}</script> -->
{#each rows as row (row.id)}<OrderRow total="{wide ? sum : 0} €" on:click|once={save} onclose={() => { open = "}" }}>
  Don't wait: {money(price)}
</OrderRow>{:else}{$cart}{/each}
<input bind:value={name}>

<script module>export function first() { return 1 }</script>
<script lang="ts">
import OrderRow from './OrderRow.svelte'
import Unused from './Unused.svelte'
function save(): number { return 2 } // why
function idle() {}
</script>
<style>a { color: red }</style>
"""
both = pytest.mark.parametrize(("path", "text"), [("Order.vue", VUE), ("Order.svelte", SVELTE)], ids=["vue", "svelte"])


@both
def test_every_script_block_is_read_with_the_lines_of_the_file(path, text):
    module = parse(path, text.encode())
    assert [(each.name, each.line) for each in module.definitions] == [("first", 8), ("save", 12), ("idle", 13)]
    assert not module.unread
    assert [each.line for each in module.comments] == [2, 12]
    assert without_comments(path, text).split("\n")[11] == "function save(): number { return 2 } "


@both
def test_the_markup_shows_its_expressions_and_assigns_what_it_binds(path, text):
    module = parse(path, text.encode())
    shown = [each.value for each in sinks_of(top_level(module)) if each.destination == Destination.SHOWN]
    assert [each.line for each in shown if "price" in names_in(each)] == [4]
    assert {"rows", "sum", "name"} <= names_in(*shown)
    assert "color" not in names_in(module.body)
    assigned = {name: function.name for function in functions_of(module) for name in function.assignments}
    assert assigned == {"open": "onClose", "name": "onInput"}
    assert [each.children[0].text for each in module.body.walk() if each.text == "onClick"] == ["save"]


@both
def test_what_the_markup_names_is_used(path, text):
    row, unused = (name + path[path.index(".") :] for name in ("OrderRow", "Unused"))
    files = {path: text, row: "<p/>", unused: "<p/>", "main.ts": f"import Order from './{path}'\nmount(Order)\n"}
    references = make_run(files, {}).source.references
    used = {each.name: references.is_used(each) for each in references.defined_in(path)}
    assert used == {"first": False, "save": True, "idle": False}
    assert [list(references.users_of(each)) for each in (path, row, unused)] == [["main.ts"], [path], []]


@pytest.mark.parametrize(
    ("path", "script", "markup", "is_constant"),
    [
        ("A.vue", "const city = ref('Oslo')", "", True),
        ("A.vue", "const city = ref('Oslo')", '<input v-model="city">', False),
        ("A.svelte", "let city = 'Oslo'", "", True),
        ("A.svelte", "let city = 'Oslo'", "<input bind:value={city}>", False),
        ("A.svelte", "export let city = 'Oslo'", "", False),
    ],
)
def test_what_is_bound_or_given_is_no_constant(path, script, markup, is_constant):
    module = parse(path, f"<script>\n{script}\nfunction f() {{ return city }}\n</script>\n{markup}".encode())
    function = functions_of(module)[0]
    [returned] = sinks_of(function)
    assert (origins_of(returned.value, function).origins == {"literal"}) == is_constant


def test_a_store_and_a_component_that_needs_no_import_are_used():
    files = {
        "Cart.svelte": "<script>\nimport { cart } from './cart'\n</script>\n{$cart.size}",
        "cart.js": "export const cart = writable([])\n",
        "pages/shop.vue": "<template><LazyShopCartRow /></template>",
        "components/shop/CartRow.vue": "<template><p/></template>",
    }
    graph = make_run(files, {}).source.references.graph()
    assert graph.used_by("Cart.svelte") == {"cart.js"}
    assert graph.used_by("pages/shop.vue") == {"components/shop/CartRow.vue"}


def test_the_options_of_a_vue_component_are_functions():
    text = (
        "<script>\nexport default defineComponent({\nmounted() { go() },\nmethods: { save() { go() } },\n})\n</script>"
    )
    defined = make_run({"A.vue": text}, {}).source.references.defined_in("A.vue")
    methods = {each.qualified: each.is_implicit for each in defined if each.kind == "method"}
    assert methods == {"default.mounted": True, "default.methods.save": False}


@both
def test_a_function_is_emptied_in_place(path, text):
    save = parse(path, text.encode()).definitions[1]
    target = Target(save.name, save.qualified, save.first_line, save.line, save.end_line, "")
    [mutant] = mutants_of_file(path, text.encode(), [target])
    emptied = text.replace("{ return 2", "{ if (true as boolean) return undefined as never; return 2")
    assert mutant.content().decode() == emptied


@both
def test_a_file_that_is_cut_anywhere_is_still_read(path, text):
    chance = random.Random(1)
    for _ in range(150):
        start, end = sorted(chance.sample(range(len(text)), 2))
        module = parse(path, (text[:start] + text[end:]).encode())
        lines = [node.line for node in module.body.walk() if node.kind != Kind.ABSENT]
        assert max(lines) <= len(module.lines)
