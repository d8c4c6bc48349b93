import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denominator.evidence.trees import MemoryTree
from denominator.facts import Reach, unwired
from denominator.shapes.confident_stub._navigation import leads_to
from support.source import index

PAGES = {
    "py": ("src/app/billing.py", "def page():\n    return 1\n"),
    "tsx": ("src/billing.tsx", "export default function Billing() { return <a href='/billing'>Again</a>; }\n"),
    "js": ("src/billing.js", "exports.page = () => 1;\n"),
    "kt": ("src/ui/Billing.kt", "package app.ui\n\nfun Billing() = draw()\n"),
    "java": ("src/ui/Billing.java", "package app.ui;\n\npublic class Billing {}\n"),
    "go": ("src/billing.go", "package main\n\nfunc (s *Server) billing() {}\n"),
    "rs": ("src/billing.rs", "pub fn page() {}\n"),
    "swift": ("src/ui/Billing.swift", "struct Billing {}\n"),
}
USED_AND_NOT = [
    ("py", "from app import billing\nserve(billing.page)", "from app import billing\nserve('billing')"),
    ("py", "import app.billing  # noqa: F401", "import app.billing"),
    ("py", "include('app.billing')", "# include('app.billing')"),
    ("py", "import_module(f'app.{name}')", "import_module(f'other.{name}')"),
    ("py", "from app.billing import page\n__all__ = ['page']", "from app.billing import (\n    page,\n)"),
    ("tsx", "import B from './billing';\nmount(<B />);", "import B from './billing';\nmount(<p>B</p>);"),
    ("tsx", "import './billing';", "const note = './billing';"),
    ("tsx", "export { default as B } from './billing';", "import {\n  B,\n} from './billing';"),
    ("tsx", "import B from './billing';\nexport { B };", "import B from './billing';\nuse({ B: 1 });"),
    ("js", "const b = require('./billing');\nuse({ b });", "const b = require('./billing');"),
    ("js", "app.use(require('./billing'));", "const { page } = require('./billing');"),
    ("kt", "import app.ui.Billing as B\nfun main() { B() }", "import app.ui.Billing\nfun main() {}"),
    ("kt", "package app.ui\nfun main() { Billing() }", 'package app.ui\nfun main() { say("Billing") }'),
    ("java", "import app.ui.*;\nclass Main { Billing b; }", "class Main { Billing b; }"),
    ("java", 'class Main { Object b = load("app.ui.Billing"); }', 'class Main { Object b = load("Billing"); }'),
    ("go", "package main\nfunc main() { serve(s.billing) }", "package main\nfunc main() { serve(Server{}) }"),
    ("rs", "mod billing;\nfn main() {}", "// mod billing;\nfn main() {}"),
    ("swift", "let root = Billing()", 'let root = Text("Billing")'),
]


def tree(files):
    return MemoryTree({path: text.encode() for path, text in files.items()})


def reach(suffix, main, others=None):
    files = dict([PAGES[suffix], (f"src/main.{suffix}", f"{main}\n")], **(others or {}))
    return Reach(index(files), tree(files), [f"src/main.{suffix}"])


@pytest.mark.parametrize(("suffix", "using", "idle"), USED_AND_NOT)
def test_a_file_is_reached_only_by_use(suffix, using, idle):
    assert PAGES[suffix][0] in reach(suffix, using).files
    assert PAGES[suffix][0] not in reach(suffix, idle).files


def test_an_import_that_registers_views_is_a_use():
    views = {"src/app/billing.py": "from main import app\n\n@app.route('/billing')\ndef page():\n    return 1\n"}
    assert "src/app/billing.py" in reach("py", "from app import billing", views).files


@pytest.mark.parametrize("member", ["var cents: Int { 1 }", "init(whole: Int) { self.init() }", "func cents() {}"])
def test_a_swift_extension_is_used_through_its_members(member):
    extension = {"src/Money.swift": f"extension Decimal {{\n    {member}\n}}\n"}
    assert "src/Money.swift" in reach("swift", "let price = Decimal(whole: 1).cents", extension).files
    assert "src/Money.swift" not in reach("swift", "let price = 1", extension).files


def test_a_go_package_is_used_file_by_file():
    others = {
        "go.mod": "module example.test/shop\n",
        "api/orders.go": "package api\nfunc Orders() {}\n",
        "api/refunds.go": "package api\nfunc Refunds() {}\n",
    }
    found = reach("go", 'package main\nimport "example.test/shop/api"\nfunc main() { api.Orders() }', others).files
    assert found == {"src/main.go", "api/orders.go"}


@pytest.mark.parametrize(
    ("suffix", "code", "links"),
    [
        ("tsx", "mount(<Link to='/billing/?tab=1' />);", True),
        ("tsx", "navigate(`/billing/${id}`);", True),
        ("tsx", "router.push({ pathname: '/billing' });", True),
        ("tsx", "window.location.href = base + '/billing';", True),
        ("tsx", "const menu = [{ label: 'Billing', url: '/billing' }];", True),
        ("tsx", "const PATHS = { pay: '/billing' };\nmount(<a href={PATHS.pay} />);", True),
        ("tsx", "mount(<Route path='/billing' element={<B />} />);", False),
        ("tsx", "routes.push({ path: '/billing', title: 'Billing', component: B });", False),
        ("tsx", "const PATHS = { pay: '/billing' };\nmount({ [PATHS.pay]: B, '/billing': B });", False),
        ("tsx", "mount(<a href='/billing-help'>/billing</a>, <a href={`/${other}`} />);", False),
        ("js", "app.get('/', (req, res) => res.redirect(302, '/billing'));", True),
        ("js", "app.get('/billing', page);", False),
        ("kt", 'fun main() { nav.navigate("billing/$id") }', True),
        ("kt", 'object Pay : Screen("billing")\nfun main() { nav.navigate(Pay.route) }', True),
        ("kt", 'fun main() { composable("billing") { Billing() } }', False),
        ("py", "render('home.html')", True),
        ("py", "redirect(url_for('shop.billing'))", True),
        ("py", "@app.route('/billing')\ndef page():\n    return 1", False),
    ],
)
def test_a_link_navigates_and_does_not_only_register(suffix, code, links):
    head = "import B from './billing';\nuse(B);\n" if suffix == "tsx" else ""
    templates = {"templates/home.html": "{% extends 'base.html' %}", "templates/base.html": '<a href="/billing">'}
    assert reach(suffix, head + code, templates).links_to("/billing", PAGES[suffix][0]) is links


@settings(derandomize=True, max_examples=40)
@given(st.lists(st.text("abc", min_size=1), min_size=1, max_size=3), st.sampled_from(["", "/", "?a=/b", "#top"]))
def test_an_address_leads_to_its_own_route_alone(parts, tail):
    route = "/" + "/".join(parts)
    assert leads_to(route + tail, route)
    assert not leads_to(f"{route}x{tail}", route)
    assert not leads_to(f"{route}/x{tail}", route)


def test_the_contract_counts_files_and_names_the_lost_one(project):
    files = {"main.py": "from pages import home\nserve(home)\n", "pages/home.py": "", "pages/billing.py": ""}
    project.begin(files, 'reachable: {files: "pages/{page}.py", from: main.py}\n')
    check = project.judge().only("confident-stub/unreachable-file")
    assert (check["expected"], check["observed"], check["locations"][0]["path"]) == (2, 1, "pages/billing.py")
    project.write({"pages/home.py": "def broken(:\n"})
    assert project.judge().only("confident-stub/unreachable-file", "unchecked")
    project.write({"pages/home.py": None, "pages/billing.py": None})
    assert "matches no file" in project.judge().only("confident-stub/unreachable-file", "unchecked")["message"]
    project.write({"main.py": None})
    assert "main.py does not exist" in project.judge().only("confident-stub/unreachable-file")["message"]


def test_a_link_cannot_use_a_name_that_is_not_captured(project):
    outcome = project.begin({}, 'reachable: {files: "pages/*.py", from: main.py, link: "/{page}"}\n').detect()
    assert outcome.code == 2
    assert "`files` does not capture" in outcome.err


def test_rust_code_after_a_test_module_still_counts_as_a_use():
    code = "fn halve(n: u8) -> u8 { n / 2 }\n#[cfg(test)]\nmod tests {\n    fn t() { halve(2); }\n}\n"
    assert only_tested({"src/sale.rs": code}) == ["halve"]
    assert only_tested({"src/sale.rs": code + "pub fn price() -> u8 { halve(4) }\n"}) == []


def only_tested(files):
    return [found.name for found in unwired(index(files), tree({}), tree(files))]


@pytest.mark.parametrize(
    ("path", "code", "test"),
    [
        ("shop/sale.py", "def halve(n):\n    return n / 2\n", "tests/test_sale.py"),
        ("src/sale.ts", "export const halve = (n: number) => n / 2;\n", "src/sale.test.ts"),
        ("src/sale.js", "function halve(n) { return n / 2; }\nmodule.exports = { halve };\n", "src/sale.test.js"),
        ("src/Sale.kt", "private fun halve(n: Int) = n / 2\n", "src/SaleTest.kt"),
        ("src/halve.java", "private class halve { int of() { return 1; } }\n", "src/SaleTest.java"),
        ("sale.go", "package shop\nfunc halve(n int) int { return n / 2 }\n", "sale_test.go"),
        ("src/sale.rs", "fn halve(n: u8) -> u8 { n / 2 }\n", "tests/sale.rs"),
        ("Sources/Sale.swift", "private func halve(_ n: Int) -> Int { n / 2 }\n", "Tests/SaleTests.swift"),
    ],
)
def test_new_code_that_only_a_test_uses(path, code, test):
    call = {"go": "package shop\nvar n = halve(2)\n", "java": "class T { halve h; }", "rs": "fn t() { halve(2); }"}
    suffix = path.rpartition(".")[2]
    usage = call.get(suffix, "val n = halve(2)\n" if suffix == "kt" else "halve(2)\n")
    assert only_tested({path: code, test: usage}) == ["halve"]
    assert only_tested({path: code, test: usage, f"caller.{suffix}": usage}) == []


@pytest.mark.parametrize(
    "offered",
    [
        {"shop/__init__.py": "from .sale import halve\n"},
        {"shop/__init__.py": "from .sale import *\n"},
        {"docs/api.md": "Call `halve` for half the price.\n"},
        {"docs/api.rst": ".. automodule:: shop.sale\n"},
        {"shop/sale.py": "@register\ndef halve(n):\n    return n / 2\n"},
    ],
)
def test_what_a_library_offers_is_not_unused(offered):
    files = {"shop/sale.py": "def halve(n):\n    return n / 2\n", "tests/test_sale.py": "halve(2)\n"}
    assert only_tested(files | offered) == []
