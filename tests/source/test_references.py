"""Who names a definition or a file, in every language, at the base and now."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denominator.evidence.cache import Cache
from denominator.evidence.trees import MemoryTree
from denominator.languages import BY_NAME
from denominator.source import analysis
from denominator.source.imports import IMPORTS, Imports, imports_of
from denominator.source.word_index import WordIndex
from support.source import index

# Each has a function `halve` that calls itself, a constant `RATE`, and a type `Cart` with `total` and `empty`.
SALES = {
    "python": (
        "shop/sale.py",
        "RATE = 2\ndef halve(n):\n    return halve(n)\nclass Cart:\n    total: int = 0\n"
        "    def empty(self):\n        return Cart()\n",
        "shop/till.py",
        "from shop.sale import RATE, Cart, halve\ndef pay(cart: Cart):\n"
        "    cart.empty()\n    return halve(cart.total * RATE)\n",
    ),
    "javascript": (
        "src/sale.js",
        "export const RATE = 2;\nexport function halve(n) { return halve(n); }\nexport class Cart {\n  total = 0;\n"
        "  empty() { return new Cart(); }\n}\n",
        "src/till.js",
        "import { RATE, Cart, halve } from './sale';\nfunction pay(cart = new Cart()) {\n"
        "  cart.empty();\n  return halve(cart.total * RATE);\n}\n",
    ),
    "typescript": (
        "src/sale.ts",
        "export const RATE = 2;\nexport const halve = (n: number) => halve(n);\nexport class Cart {\n"
        "  total: number = 0;\n  empty() { return new Cart(); }\n}\n",
        "src/till.ts",
        "import {\n  RATE,\n  Cart,\n  halve,\n} from './sale';\nfunction pay(cart: Cart) {\n"
        "  cart.empty();\n  return halve(cart.total * RATE);\n}\n",
    ),
    "go": (
        "shop/sale.go",
        "package shop\nconst RATE = 2\nfunc halve(n int) int { return halve(n) }\ntype Cart struct {\n\ttotal int\n}\n"
        "func (c *Cart) empty() *Cart { return &Cart{} }\n",
        "shop/till.go",
        "package shop\nfunc pay(cart Cart) int {\n\tcart.empty()\n\treturn halve(cart.total * RATE)\n}\n",
    ),
    "rust": (
        "src/sale.rs",
        "pub const RATE: u8 = 2;\npub fn halve(n: u8) -> u8 { halve(n) }\npub struct Cart {\n    pub total: u8,\n}\n"
        "impl Cart {\n    pub fn empty(&self) -> Cart { todo!() }\n}\n",
        "src/till.rs",
        "use crate::sale::{halve, Cart, RATE};\nfn pay<'a>(cart: &'a Cart) -> u8 {\n"
        "    cart.empty();\n    halve(cart.total * RATE)\n}\n",
    ),
    "kotlin": (
        "shop/Sale.kt",
        "package shop\nconst val RATE = 2\nfun halve(n: Int): Int = halve(n)\nclass Cart {\n    val total = 0\n"
        "    fun empty() = Cart()\n}\n",
        "shop/Till.kt",
        "package shop\nfun pay(cart: Cart): Int {\n    cart.empty()\n    return halve(cart.total * RATE)\n}\n",
    ),
    "java": (
        "shop/Cart.java",
        "package shop;\nclass Cart {\n    static final int RATE = 2;\n    int total;\n"
        "    static int halve(int n) { return halve(n); }\n    Cart empty() { return new Cart(); }\n}\n",
        "shop/Till.java",
        "package shop;\nclass Till {\n    int pay(Cart cart) {\n        cart.empty();\n"
        "        return Cart.halve(cart.total * Cart.RATE);\n    }\n}\n",
    ),
    "csharp": (
        "shop/Cart.cs",
        "namespace Shop;\nclass Cart {\n    const int RATE = 2;\n    int total { get; set; }\n"
        "    static int halve(int n) => halve(n);\n    Cart empty() { return new Cart(); }\n}\n",
        "till/Till.cs",
        "using Shop;\nclass Till {\n    int pay(Cart cart) {\n        cart.empty();\n"
        "        return Cart.halve(cart.total * Cart.RATE);\n    }\n}\n",
    ),
    "swift": (
        "Sources/Sale.swift",
        "let RATE = 2\nfunc halve(_ n: Int) -> Int { halve(n) }\nstruct Cart {\n    var total = 0\n}\n"
        "extension Cart {\n    func empty() -> Cart { Cart() }\n}\n",
        "Sources/Till.swift",
        "func pay(cart: Cart) -> Int {\n    cart.empty()\n    return halve(cart.total * RATE)\n}\n",
    ),
}
for component in ("vue", "svelte"):
    sale, till = (f'<script lang="ts">{each}</script>' for each in SALES["typescript"][1::2])
    SALES[component] = (f"src/sale.{component}", sale, f"src/till.{component}", till)
NAMES = {"RATE", "halve", "Cart", "total", "empty"}
HALVE = {"shop/sale.py": "def halve(n):\n    return n / 2\n"}


def unused(references, path):
    found = references.defined_in(path)
    assert found
    return {each.name for each in found if not references.is_used(each)}


@pytest.mark.parametrize("language", BY_NAME)
def test_every_language_states_all_its_rules_of_import(language):
    rules = imports_of(SALES[language][0])
    assert [name for name in Imports.__annotations__ if not hasattr(rules, name)] == []


@pytest.mark.parametrize("language", BY_NAME)
def test_each_kind_of_definition_is_used_by_production_code_alone(language):
    path, sale, user, till = SALES[language]
    comment = {"python": "#", "vue": "<!--", "svelte": "<!--"}.get(language, "//")
    assert unused(index({path: sale, user: till}).references, path) == set()
    assert unused(index({path: sale}).references, path) == NAMES
    assert unused(index({path: sale, user: f"{comment} {' '.join(NAMES)}\n"}).references, path) == NAMES
    tested = index({path: sale, f"tests/{user}": till}).references
    assert unused(tested, path) == NAMES
    assert all(list(tested.to(each, tests=True)) for each in tested.defined_in(path))


@pytest.mark.parametrize("language", BY_NAME)
def test_the_base_still_has_the_last_caller(language):
    path, sale, user, till = SALES[language]
    source = index({user: None}, {path: sale, user: till})
    assert (unused(source.references_before, path), unused(source.references, path)) == (set(), NAMES)
    assert (list(source.references_before.users_of(path)), list(source.references.users_of(path))) == ([user], [])


@pytest.mark.parametrize(
    ("path", "text", "usages", "is_used"),
    [
        ("a.py", "from shop.sale import halve\n", ["import"], False),
        ("a.py", "from shop.sale import (\n    halve as half,\n)\nhalf(2)\n", ["import", "call"], True),
        ("shop/__init__.py", "from .sale import halve\n__all__ = ['halve']\n", ["export", "export"], False),
        ("a.py", "@halve\ndef f(): ...\n", ["decorator"], True),
        ("a.py", "app.add(sale.halve)\n", ["read"], True),
        ("a.py", "x: sale.halve = 1\n", ["read"], True),
        ("a.py", "sale.halve = 1\n", ["write"], False),
        ("a.py", "run('shop.sale.halve')\n", ["string"], True),
        ("a.py", "say(f'It is {halve(2)} now')\n", ["string"], True),
        ("a.py", "say('We could not halve it')\n", ["prose"], False),
        ("a.py", "def halve(n): ...\nhalve(2)\n", [], False),
        ("a.py", "def halve(n):\n    return sale.halve(n)\n", ["call"], True),
        ("a.js", "halve(2);\n", [], False),
        ("page.html", "<p>{{ price|halve }}</p>\n", ["template"], True),
        ("pyproject.toml", 'cut = "shop.sale:halve"\n', ["configuration"], True),
        ("README.md", "Call `halve`.\n", ["prose"], False),
    ],
)
def test_how_a_name_is_mentioned(path, text, usages, is_used):
    references = index(HALVE, {path: text}).references
    [halve] = references.defined_in("shop/sale.py")
    assert [each.usage for each in references.to(halve)] == usages
    assert references.is_used(halve) is is_used


def test_a_setting_that_is_only_assigned_is_never_read():
    files = {"a.py": "class Settings:\n    retries = 1\n    wait = 1\ns = Settings(retries=2)\ns.retries = s.wait\n"}
    assert unused(index(files).references, "a.py") == {"retries"}


def test_a_name_may_have_several_words():
    references = index({"a.py": "get('max-retries')\nmax(retries)\n", "a.yaml": "max-retries: 3\n"}).references
    assert [(each.path, each.line) for each in references.named("max-retries")] == [("a.py", 1), ("a.yaml", 1)]


def test_inline_tests_are_tests():
    code = "fn halve() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn t() { halve(); }\n}\n"
    references = index({}, {"src/sale.rs": code}).references
    halve = references.defined_in("src/sale.rs")[0]
    assert (references.is_used(halve), [each.line for each in references.to(halve, tests=True)]) == (False, [5])


def test_what_runs_without_being_named_says_so():
    code = "@app.get('/')\ndef home(): ...\ndef main(): ...\nclass A:\n    def __eq__(self, b): ...\n"
    found = index({"a.py": code}).references.defined_in("a.py")
    assert [each.name for each in found if each.is_implicit] == ["home", "main", "__eq__"]


@pytest.mark.parametrize(
    ("path", "text", "is_user"),
    [
        ("settings.py", "MIDDLEWARE = ['shop.sale.halve']\n", True),
        ("a.py", "from shop import sale\n", False),
        ("a.py", "sale = 1\n", False),
        ("compose.yaml", "command: python -m shop.sale\n", True),
        ("compose.yaml", "name: sale\n", False),
    ],
)
def test_who_uses_a_module(path, text, is_user):
    assert list(index(HALVE, {path: text}).references.users_of("shop/sale.py")) == [path] * is_user


PROJECT = {path: text for path, text, _, _ in SALES.values()} | {
    "shop/__init__.py": "",
    "shop/star.py": "from os import *\n",
    "src/main.rs": "mod sale;\nmod inner { pub fn f() {} }\n",
    "src/logo.svg": "",
    "src/old.js": "exports.halve = function (n) { return n / 2; };\n",
    "src/shop/mod.rs": "pub use crate::{\n    sale::Cart,\n};\n",
    "go.mod": "module example.test/app\n",
}


@pytest.mark.parametrize(
    ("path", "text", "answer"),
    [
        ("shop/a.py", "from shop.sale import halve", True),
        ("shop/a.py", "from . import sale", True),
        ("shop/a.py", "from .sale import double", False),
        ("shop/a.py", "from .gone import halve", False),
        ("shop/a.py", "import shop.gone", False),
        ("shop/a.py", "from .star import getcwd", None),
        ("shop/a.py", "import requests", None),
        ("src/a.ts", "import { RATE } from './sale';", True),
        ("src/a.ts", "import { double } from './sale';", False),
        ("src/a.js", "import gone from './gone';", False),
        ("src/a.js", "import logo from './logo.svg';", None),
        ("src/a.js", "const { halve } = require('./old');", True),
        ("src/a.rs", "use crate::shop::Cart;", True),
        ("src/a.js", "import React from 'react';", None),
        ("a.go", 'package main\nimport "example.test/app/shop"', True),
        ("a.go", 'package main\nimport "example.test/app/gone"', False),
        ("a.go", 'package main\nimport "fmt"', None),
        ("src/a.rs", "use crate::sale::halve;", True),
        ("src/a.rs", "use crate::sale::double;", False),
        ("src/a.rs", "use crate::gone::halve;", False),
        ("src/a.rs", "use crate::inner::f;", None),
        ("A.java", "import static shop.Cart.halve;", True),
        ("A.kt", "import shop.Cart.double", False),
        ("A.java", "import java.util.List;", None),
        ("A.swift", "import Foundation", None),
    ],
)
def test_whether_the_project_has_what_is_imported(path, text, answer):
    source = index({path: f"{text}\n"}, PROJECT)
    [imported] = source.facts(IMPORTS, path)
    assert source.references.can_import(path, imported) is answer


def test_an_import_of_a_name_that_the_run_removed():
    source = index({"shop/sale.py": "RATE = 2\n"}, HALVE | {"a.py": "from shop.sale import halve\n"})
    [found] = source.references.named("halve")
    [imported] = source.facts(IMPORTS, found.path)
    answers = [each.can_import(found.path, imported) for each in (source.references_before, source.references)]
    assert answers == [True, False]


def test_only_the_files_that_hold_a_name_are_parsed(monkeypatch):
    parsed, parse = [], analysis._parse
    monkeypatch.setattr(analysis, "_parse", lambda path, data: parsed.append(path) or parse(path, data))
    references = index(HALVE, {"a.py": "halve(2)\n", "b.py": "halved = 1\n"}).references
    assert references.is_used(references.defined_in("shop/sale.py")[0])
    assert set(parsed) == {"shop/sale.py", "a.py"}


class StampedTree(MemoryTree):
    def __init__(self, contents):
        super().__init__(contents)
        self.opened = []

    def stamp(self, path):
        return self._contents[path].hex()

    def open(self, path):
        self.opened.append(path)
        return super().open(path)


def test_a_warm_search_reads_only_what_changed(tmp_path):
    def search(contents):
        tree = StampedTree(contents)
        return WordIndex(tree, sorted(contents), Cache(tmp_path), "code").files_with("halve"), tree.opened

    assert search({"a.py": b"halve", "b.py": b"x"}) == (["a.py"], ["a.py", "b.py"])
    assert search({"a.py": b"halve", "b.py": b"x"}) == (["a.py"], [])
    assert search({"a.py": b"halve", "b.py": "halve".encode("utf-16")}) == (["a.py", "b.py"], ["b.py"])


@settings(derandomize=True, max_examples=20)
@given(st.lists(st.lists(st.text("ab_", min_size=1, max_size=2), max_size=4), max_size=4))
def test_a_search_finds_whole_words_however_often_it_is_asked(files):
    contents = {f"{number}.py": ".".join(words).encode() for number, words in enumerate(files)}
    words = WordIndex(MemoryTree(contents), list(contents), Cache(), None)
    expected = [path for path, held in zip(contents, files, strict=True) if "a" in held]
    assert all(words.files_with("a") == expected for _ in range(120))


def test_installed_packages_are_not_searched():
    source = index({"src/api.ts": "export const ask = 1;\n", "node_modules/kit/a.js": "require('../../src/api');\n"})
    assert list(source.references.files_with("api")) == []
    assert source.all_paths() == ["src/api.ts"]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.js", "const tick = `a \\` alone`;\nhalve(4);\nconst said = `all done`;\n"),
        ("a.ts", "const tick = /[`/]+/g;\nhalve(4);\nconst said = `all done`;\n"),
        ("a.js", "const part = a / b + `x / y`;\nhalve(4);\nconst said = `all done`;\n"),
        ("a.go", "package a\nvar slash = `\\`\nvar half = halve(4)\nvar said = `all done`\n"),
    ],
)
def test_a_backtick_that_opens_no_string_hides_no_call(path, code):
    assert [each.usage for each in index({path: code}).references.in_file(path, "halve")] == ["call"]


def test_a_backtick_that_opens_no_string_hides_no_type():
    page = "import { Cart } from './cart';\nconst tick = /[`]/g;\nlet cart: Cart;\nconst said = `all done`;\n"
    references = index({"src/cart.ts": "export class Cart {}\n", "src/page.ts": page}).references
    assert list(references.users_of("src/cart.ts")) == ["src/page.ts"]
