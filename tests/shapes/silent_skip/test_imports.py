"""Imports that lead nowhere, and the honest ones that look like them."""

import pytest

from support.source import checks, verdicts

RULES = ("silent-skip/dead-import", "silent-skip/missing-import", "silent-skip/undeclared-package")
PY = {"shop/__init__.py": "", "shop/sale.py": "def halve(n): ...\n", "shop/cart.py": "from shop.sale import halve\n"}
TS = {"sale.ts": "export const halve = 1;\n", "cart.ts": "import { halve } from './sale';\n"}
BARREL = {**TS, "index.ts": "export * from './sale';\n", "cart.ts": "import { halve } from './index';\n"}
GO = {
    "go.mod": "module a.test/shop\n",
    "sale/a.go": "package sale\nfunc Halve() {}\n",
    "cart.go": 'package shop\nimport "a.test/shop/sale"\nfunc f() { sale.Halve() }\n',
}
RUST = {
    "src/lib.rs": "mod sale;\nmod cart;\n",
    "src/sale.rs": "pub fn halve() {}\n",
    "src/cart.rs": "use crate::sale::halve;\n",
}
JAVA = {
    "a/Sale.java": "package a;\npublic class Sale {}\n",
    "b/Cart.java": "package b;\nimport a.Sale;\nclass Cart {}\n",
}
NODE = {"package.json": '{"name": "shop", "description": "left-pad", "dependencies": {"react": "1"}}'}
ALIAS = {**NODE, "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}'}
PYPROJECT = {"pyproject.toml": '[project]\ndependencies = ["PyYAML>=6", "python-dotenv", "Pillow", "PyJWT", "fastapi"]'}
CARGO = {"Cargo.toml": '[package]\nname = "shop"\n[dependencies]\nserde-json = "1"\nmd-5.workspace = true\n'}


@pytest.mark.parametrize(
    ("base", "files"),
    [
        (PY, {"shop/sale.py": "def third(n): ...\n"}),
        (PY, {"shop/sale.py": "__all__ = ['halve']\nclass Sale:\n    def halve(self): ...\n"}),
        (PY, {"shop/sale.py": None}),
        ({**PY, "shop/cart.py": "from . import sale\n"}, {"shop/sale.py": None}),
        ({**PY, "shop/cart.py": "from . import sale\nsale.halve(1)\n"}, {"shop/sale.py": ""}),
        ({**PY, "shop/cart.py": "import shop.sale\ndef f():\n    return shop.sale.halve(1)\n"}, {"shop/sale.py": ""}),
        ({"sale.py": "x = 1\n", "cart.py": "import sale\n"}, {"sale.py": None}),
        (TS, {"sale.ts": "const halve = 1;\nexport const third = halve;\n"}),
        (TS, {"sale.ts": "import { halve } from './maths';\n", "maths.ts": TS["sale.ts"]}),
        (TS, {"sale.ts": None, "lib/sale.ts": TS["sale.ts"]}),
        (TS, {"cart.ts": None, "lib/cart.ts": TS["cart.ts"]}),
        ({**TS, "sale.ts": "export interface halve {}\n"}, {"sale.ts": "export interface Third {}\n"}),
        (
            {"sale.ts": "export default 1;\n", "cart.ts": "import n from './sale';\n"},
            {"sale.ts": "export const n = 1;"},
        ),
        (BARREL, {"sale.ts": "export const third = 1;\n"}),
        (BARREL, {"index.ts": "export const third = 1;\n"}),
        (
            {"sale.js": "module.exports = { halve, third };\n", "cart.js": "const { halve } = require('./sale');\n"},
            {"sale.js": "module.exports = { third };\n"},
        ),
        (GO, {"sale/a.go": "package sale\nfunc Third() {}\n"}),
        (GO, {"sale/a.go": None, "offer/a.go": "package offer\nfunc Halve() {}\n"}),
        (RUST, {"src/sale.rs": "pub fn third() {}\n"}),
        (RUST, {"src/sale.rs": None}),
        (JAVA, {"a/Sale.java": None, "c/Sale.java": "package c;\npublic class Sale {}\n"}),
    ],
)
def test_an_import_of_what_the_run_removed_fails(base, files):
    assert verdicts(RULES, files, base) == ["fail dead-import"]


@pytest.mark.parametrize(
    ("base", "files"),
    [
        (PY, {"shop/sale.py": "from .maths import halve\n", "shop/maths.py": PY["shop/sale.py"]}),
        (PY, {"shop/sale.py": "from .maths import *\n", "shop/maths.py": PY["shop/sale.py"]}),
        (PY, {"shop/sale.py": "from statistics import *\n"}),
        (PY, {"shop/sale.py": "def __getattr__(name): ...\n"}),
        (PY, {"shop/sale.py": "if True:\n    def halve(n): ...\n"}),
        (PY, {"shop/sale.py": "third, halve = 1, 2\n"}),
        (PY, {"shop/sale.py": None, "shop/sale/__init__.py": PY["shop/sale.py"]}),
        (PY, {"shop/sale.py": None, "shop/sale.pyx": ""}),
        (PY, {"shop/sale.py": None, ".gitignore": "sale.py\n"}),
        (
            {**PY, "shop/cart.py": "try:\n    from .sale import halve\nexcept ImportError:\n    pass\n"},
            {"shop/sale.py": ""},
        ),
        ({**PY, "shop/cart.py": "from . import sale\ndef f(sale):\n    sale.halve()\n"}, {"shop/sale.py": ""}),
        ({**PY, "shop/cart.py": "from .sale import third\n"}, {"shop/sale.py": ""}),
        ({"six.py": "x = 1\n", "cart.py": "import six\n"}, {"six.py": None, "requirements.txt": "six\n"}),
        ({**PY, "shop/redis.py": "x = 1\n", "shop/cart.py": "import redis\n"}, {"shop/redis.py": None}),
        (TS, {"sale.ts": "export { third as halve } from './maths';\n", "maths.ts": "export const third = 1;\n"}),
        (TS, {"sale.ts": "export const { halve } = make();\n"}),
        (TS, {"sale.ts": "export const third = 1,\n  halve = 2;\n"}),
        (TS, {"sale.ts": "export * from 'maths';\n"}),
        (TS, {"sale.ts": "module.exports = make();\n"}),
        (TS, {"sale.ts": None, "sale/index.tsx": TS["sale.ts"]}),
        (GO, {"sale/a.go": "package sale\n", "sale/b.go": GO["sale/a.go"]}),
        (GO, {"sale/a.go": "package sale\nvar (\n\tThird, Halve = f, f\n)\n"}),
        (RUST, {"src/sale.rs": "pub use std::mem::{drop as halve};\n"}),
        (RUST, {"src/sale.rs": "make!(halve);\n"}),
        (JAVA, {"a/Sale.java": None, "kotlin/Things.kt": "package a\nclass Sale\n"}),
    ],
)
def test_a_name_that_may_still_be_there_is_left_alone(base, files):
    assert verdicts(RULES, files, base) == []


@pytest.mark.parametrize(
    ("base", "files", "rule"),
    [
        (PY, {"shop/till.py": "from shop.tax import add\n"}, "missing-import"),
        (PY, {"shop/till.py": "from .sale import third\n"}, "missing-import"),
        (TS, {"till.ts": "import './till.css';\n"}, "missing-import"),
        (TS, {"till.ts": "import halve from './sale';\n"}, "missing-import"),
        (ALIAS, {"src/till.ts": "import { add } from '@/tax';\n"}, "missing-import"),
        (RUST, {"src/cart.rs": "use crate::tax::add;\n"}, "missing-import"),
        (NODE, {"a.js": "import pad from 'left-pad/index.js';\n"}, "undeclared-package"),
        (PYPROJECT, {"a.py": "import requests\n"}, "undeclared-package"),
        (CARGO, {"src/lib.rs": "use rand::Rng;\n"}, "undeclared-package"),
    ],
)
def test_a_new_import_of_what_is_not_there_warns(base, files, rule):
    assert verdicts(RULES, files, base) == [f"warn {rule}"]


@pytest.mark.parametrize(
    ("base", "files"),
    [
        (PY, {"shop/till.py": "from ._version import number\nfrom . import cart_pb2\nfrom shop import cart\n"}),
        ({".gitignore": "/local.*\n"}, {"a.ts": "import './local';\nimport './dist/a.js';\nimport './$types';\n"}),
        ({".gitmodules": "\tpath = lib/sdk\n"}, {"a.ts": "import './lib/sdk/index.js';\n"}),
        ({"a.svg": ""}, {"a.ts": "import url from './a.svg?url';\n"}),
        ({"a.ts": "import './gone';\n"}, {"a.ts": "import './gone';\nlet a;\n"}),
        (
            NODE,
            {"a.js": "import 'fs/promises';\nimport 'node:test';\nimport 'react/jsx';\nimport '~/a';\nimport '#b';"},
        ),
        (NODE, {"a.js": "try {\n  require('left-pad');\n} catch {}\n"}),
        ({**NODE, "ui/package.json": '{"name": "@shop/ui"}'}, {"a.js": "import '@shop/ui';\n"}),
        ({**NODE, "vite.config.js": "export default { alias: { kit: './lib' } };"}, {"a.js": "import 'kit/a';\n"}),
        ({**NODE, "b.js": "import 'left-pad';\n"}, {"a.js": "import 'left-pad';\n"}),
        (PYPROJECT, {"a.py": "import os, yaml, dotenv, jwt, starlette\nfrom PIL import Image\n"}),
        (PYPROJECT, {"a.py": "try:\n    import ujson\nexcept ImportError:\n    ujson = None\n"}),
        (PYPROJECT, {"a.py": "# /// script\n# dependencies = ['rich']\n# ///\nimport rich\n"}),
        ({"pyproject.toml": "[tool.ruff]\n"}, {"a.py": "import requests\n"}),
        (CARGO, {"src/lib.rs": "use serde_json::Value;\nuse md5::Md5;\nuse std::io;\nuse io::Read;\nuse shop::a;\n"}),
        (PYPROJECT, {"test_a.py": "def test_a(plugin):\n    import made_by_the_fixture\n"}),
        ({"cli/main.rs": "mod flags;\n", "cli/flags/mod.rs": ""}, {"cli/flags/fish.rs": "use crate::flags::Flag;\n"}),
        (GO, {"till.go": 'package shop\nimport "net/http"\n'}),
    ],
)
def test_a_new_import_that_may_be_met_is_left_alone(base, files):
    assert verdicts(RULES, files, base) == []


def test_one_removal_is_one_finding_with_every_importer():
    [check] = checks(RULES, {"shop/sale.py": ""}, {**PY, "shop/till.py": "import os\nfrom .sale import halve\n"})
    assert check.message == "`halve` is gone from shop/sale.py, but is still imported by shop/cart.py and shop/till.py"
    assert [(each.path, each.line) for each in check.locations] == [("shop/cart.py", 1), ("shop/till.py", 2)]


def test_a_file_that_the_run_never_touched_is_found_in_a_repository(project):
    assert project.begin(TS).write({"sale.ts": "export const third = 1;\n"}).judge().codes() == [RULES[0]]


def test_an_installed_package_is_not_its_namesake_inside_the_project():
    own = {"shop/__init__.py": "", "shop/redis/client.py": "class Redis: ...\n"}
    base = own | {"cart.py": "from redis.client import Redis\n"}
    emptied = {"shop/redis/client.py": "\n"}
    assert verdicts(RULES, emptied, base | {"requirements.txt": "redis\n"}) == []
    assert verdicts(RULES, emptied, base) == ["fail dead-import"]
