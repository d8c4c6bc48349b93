import pytest

from denominator.shapes.confident_stub._edits import may_add_input, may_leave_code_unused
from denominator.shapes.confident_stub.unwired import judge_unwired
from denominator.testing import make_run
from support.source import checks

STEPS = "".join(f"    total = step(total, {n})\n" for n in range(5))
SCRIPT_STEPS = STEPS.replace(")\n", ");\n")
PYTHON_APP = {"requirements.txt": "flask\n", "shop/main.py": "print(1)\n"}
PYTHON_LIBRARY = {"pyproject.toml": "[build-system]\n"}
SCRIPT_APP = {"package.json": '{"private": true}', "src/index.ts": "start();\n"}
GO_APP = {"go.mod": "module example.test/shop\n", "main.go": "package main\n\nfunc main() {}\n"}


def python(name, last="total"):
    return f"def {name}(total):\n{STEPS}    return {last}\n\n\n"


def method(name, bases=""):
    return f"class Till{bases}:\n" + "".join(f"    {line}\n" for line in python(name).splitlines())


def script(name):
    return f"export function {name}(total) {{\n{SCRIPT_STEPS}    return total;\n}}\n"


def go(signature, package="main"):
    return f"package {package}\n\nfunc {signature}(total int) int {{\n{STEPS}    return total\n}}\n"


def found(files, base):
    return [
        (each.code.partition("/")[2], each.message.partition(" is ")[0]) for each in checks(judge_unwired, files, base)
    ]


def test_only_the_root_of_unreached_code_is_reported():
    base = PYTHON_APP | {"shop/till.py": "RATE = 1\n"}
    code = python("settle", "round_off(total)") + python("round_off")
    assert found({"shop/till.py": code}, base) == [("nothing-uses-it", "settle")]
    assert found({"shop/till.py": code, "shop/main.py": "from shop.till import settle\nsettle(1)\n"}, base) == []


def test_functions_that_only_call_each_other_are_one_finding():
    code = python("settle", "retry(total)") + python("retry", "settle(total)")
    assert found({"shop/till.py": code}, PYTHON_APP | {"shop/till.py": ""}) == [("nothing-uses-it", "settle")]


def test_a_module_is_one_finding_even_if_its_names_are_used_elsewhere():
    files = {"src/till.ts": script("start") + script("stop")}
    assert found(files, SCRIPT_APP) == [("nothing-uses-it", "the module till")]


@pytest.mark.parametrize(
    ("base", "path", "router", "entry", "imported", "mounted"),
    [
        (
            PYTHON_APP,
            "shop/refunds.py",
            "router = APIRouter()\n\n@router.post('/refunds')\n"
            + python("create")
            + "@router.get('/')\n"
            + python("show"),
            "shop/main.py",
            "from shop.refunds import router\n",
            "app.include_router(router)\n",
        ),
        (
            SCRIPT_APP,
            "src/refunds.ts",
            f"const router = Router();\nrouter.post('/', (req, res) => {{\n{SCRIPT_STEPS}}});\n"
            "export default router;\n",
            "src/index.ts",
            "import refunds from './refunds';\n",
            "app.use('/refunds', refunds);\n",
        ),
    ],
)
def test_a_router_must_be_mounted(base, path, router, entry, imported, mounted):
    assert found({path: router, entry: imported}, base) == [("nothing-uses-it", "the module refunds")]
    assert found({path: router, entry: imported + mounted}, base) == []


def test_a_tested_method_keeps_the_older_code():
    base = PYTHON_APP | {"shop/till.py": "class Till:\n    pass\n"}
    files = {"shop/till.py": method("settle"), "tests/test_till.py": "Till().settle()\n"}
    assert found(files, base) == [("only-tests-use-it", "Till.settle")]


def test_a_minified_script_does_not_export_a_python_module():
    base = PYTHON_LIBRARY | {"shop/text.py": "", "static/lib.js": "var a=1;module.exports=require('x');a.text=1;\n"}
    files = {"shop/text.py": python("shorten"), "tests/test_text.py": "shorten(1)\n"}
    assert found(files, base) == [("only-tests-use-it", "shorten")]


def test_a_store_action_that_nothing_calls():
    store = "export const slice = (set) => ({\n  items: [],\n@@});\n"
    action = "  drop: (id) =>\n    set((draft) => {\n      delete draft.items[id];\n    }),\n"
    base = SCRIPT_APP | {"src/slice.ts": store.replace("@@", "")}
    files = {"src/slice.ts": store.replace("@@", action)}
    assert found(files, base) == []
    files["src/types.ts"] = "export type Actions = {\n  drop: (id: string) => void;\n};\n"
    assert found(files, base) == [("nothing-uses-it", "slice.drop")]


@pytest.mark.parametrize(
    ("base", "unused", "honest"),
    [
        (PYTHON_LIBRARY, {"shop/till.py": python("settle")}, {"shop/__init__.py": "from .till import settle\n"}),
        (PYTHON_LIBRARY, {"shop/till.py": python("settle")}, {"README.md": "Call `settle`.\n"}),
        (PYTHON_LIBRARY, {"shop/till.py": python("settle")}, {"pyproject.toml": 'till = "shop.till:settle"\n'}),
        (PYTHON_APP, {"shop/till.py": python("settle")}, {"shop/till.py": python("settle") + "settle(1)\n"}),
        (PYTHON_APP, {"shop/till.py": python("settle")}, {"shop/till.py": python("settle_for_tests")}),
        (PYTHON_APP | {"shop/till.py": ""}, {"shop/till.py": python("go")}, {"shop/till.py": "@task\n" + python("go")}),
        (
            PYTHON_APP | {"shop/till.py": "class Till: ...\n"},
            {"shop/till.py": method("clean_total")},
            {"shop/till.py": method("clean_total", "(forms.Form)")},
        ),
        (
            PYTHON_APP | {"shop/till.py": ""},
            {"shop/till.py": python("handle_refund")},
            {"shop/main.py": "getattr(till, f'handle_{kind}')(1)\n"},
        ),
        (
            PYTHON_APP,
            {"shop/jobs/sweep.py": python("sweep") + "JOB = sweep\n"},
            {"shop/jobs/__init__.py": "for each in pkgutil.iter_modules(__path__):\n    load(each)\n"},
        ),
        (SCRIPT_APP, {"src/till.ts": script("settle")}, {"src/till.ts": None, "src/app/till/route.ts": script("GET")}),
        (
            SCRIPT_APP,
            {"src/till.ts": script("settle")},
            {"src/index.ts": "import {settle} from '#x/till';\nsettle();\n"},
        ),
        (GO_APP, {"till.go": go("(t Till) Settle")}, {"till.go": go("(t Till) ServeHTTP")}),
        (GO_APP, {"till/till.go": go("Settle", "till")}, {"main.go": "package shop\n"}),
    ],
)
def test_what_others_call_or_find_is_left_alone(base, unused, honest):
    assert [code for code, _ in found(unused, base)] == ["nothing-uses-it"]
    assert found({path: text for path, text in (unused | honest).items() if text}, base) == []


def test_a_slight_function_needs_a_test_to_be_reported():
    assert found({"shop/till.py": "def halve(n):\n    return n / 2\n"}, PYTHON_APP | {"shop/till.py": ""}) == []


def test_moved_code_is_not_the_runs():
    base = PYTHON_APP | {"shop/till.py": python("settle") + "RATE = 1\n"}
    assert found({"shop/till.py": "RATE = 1\n", "shop/closing.py": python("settle")}, base) == []


def test_a_removed_caller_counts_only_if_it_was_the_last():
    call = "from shop.till import settle\nsettle(1)\n"
    base = PYTHON_APP | {"shop/till.py": python("settle"), "shop/main.py": call, "tests/test_till.py": call}
    dropped = {"shop/main.py": "print(1)\n"}
    assert found(dropped, base) == [("last-caller-removed", "settle")]
    assert found(dropped, base | {"shop/night.py": call}) == []
    assert found(dropped | {"shop/till.py": None}, base) == []


def test_an_element_taken_off_a_page_counts_only_if_it_is_tested():
    page = "import { Banner } from './banner';\nmount(<Banner />);\n"
    base = SCRIPT_APP | {"src/banner.tsx": script("Banner"), "src/index.tsx": page}
    dropped = {"src/index.tsx": "mount(<p />);\n"}
    assert found(dropped, base) == []
    assert found(dropped, base | {"src/banner.test.tsx": page}) == [("last-caller-removed", "Banner")]


def test_a_hook_that_older_modules_define_too_is_left_alone():
    base = PYTHON_APP | {"shop/till.py": ""}
    older = {f"shop/{name}.py": python("on_close") for name in ("door", "safe")}
    assert found({"shop/till.py": python("on_close")}, base) == [("nothing-uses-it", "on_close")]
    assert found({"shop/till.py": python("on_close")}, base | older) == []


def test_slight_additions_do_not_start_the_rules():
    slight = "\n\ndef successor(number):\n    return number + 1\n"
    base = {"shop/till.py": "class Settings:\n    rate = 1\n", "tests/test_till.py": "import shop\n"}
    run = make_run({path: text + slight for path, text in base.items()}, base)
    assert not may_leave_code_unused(run)
    assert not may_add_input(run)


def test_wrapping_a_slight_function_does_not_make_it_worth_reporting():
    base = PYTHON_APP | {"shop/till.py": "RATE = 1\n"}
    wrapped = "def settle(\n    total):\n    total = step(\n        total)\n    return step(\n        total)\n"
    assert found({"shop/till.py": wrapped}, base) == []


@pytest.mark.parametrize(
    ("comment", "is_reported"),
    [
        ("Called at closing time.", True),
        ("It is invoked from the nightly job.", True),
        ("Empties the drawer.", False),
        ("Must be called from one goroutine.", False),
        ("Not called from anywhere yet.", False),
    ],
)
def test_a_short_method_counts_if_its_comment_says_that_it_is_called(comment, is_reported):
    old = "package till\n\ntype Till struct{}\n"
    new = f"{old}\n// {comment}\nfunc (t *Till) EmptyDrawer() error {{\n\terr := t.wipe()\n\treturn err\n}}\n"
    base = GO_APP | {"internal/till/till.go": old}
    files = {"internal/till/till.go": new, "internal/till/schema.sql": "-- EmptyDrawer clears this.\nSELECT 1;\n"}
    assert found(files, base) == [("nothing-uses-it", "Till.EmptyDrawer")] * is_reported


@pytest.mark.parametrize(
    ("caller", "is_reported"),
    [
        ("def run(printer):\n    printer.start(1)\n", True),
        ("def run(front_till):\n    front_till.start(1)\n", False),
        ("def run(it):\n    it.start(1)\n", False),
        ("from shop.main import drawer\n\nother = drawer\nother.start(1)\n", False),
        ("def run(tools):\n    tools[0].start(1)\n", False),
    ],
)
def test_a_call_on_something_else_does_not_use_a_method_of_the_same_name(caller, is_reported):
    base = PYTHON_APP | {
        "shop/till.py": "class Till:\n    pass\n",
        "shop/main.py": "from shop.till import Till\n\ndrawer = Till()\n",
        "shop/night.py": caller,
    }
    assert found({"shop/till.py": method("start")}, base) == [("nothing-uses-it", "Till.start")] * is_reported


@pytest.mark.parametrize(
    "setter",
    [
        "func (t *Till) SetBell(bell Bell) {\n\tt.mu.Lock()\n\tt.bell = bell\n\tt.mu.Unlock()\n}\n",
        "func WithBell(bell Bell) Option {\n\treturn func(till *Till) {\n\t\ttill.bell = bell\n\t}\n}\n",
    ],
)
def test_a_short_setter_counts_if_nothing_else_supplies_the_collaborator(setter):
    old = "package main\n\nfunc (t *Till) Close() {\n\tif t.bell != nil {\n\t\tt.bell.Ring()\n\t}\n}\n\n// Rings.\n"
    setter = "// Optional.\n// Safe at any time.\n" + setter
    assert [code for code, _ in found({"till.go": old + setter}, GO_APP | {"till.go": old})] == ["nothing-uses-it"]
    old += "var till = Till{\n\tbell: Gong{},\n}\n"
    assert found({"till.go": old + setter}, GO_APP | {"till.go": old}) == []


@pytest.mark.parametrize(
    ("body", "is_reported"),
    [("seen.clear();", False), ("return seen.size;", False), ("last = null;", False), ("send(seen);", True)],
)
def test_what_only_shows_or_empties_a_files_state_is_there_for_its_tests(body, is_reported):
    old = "const seen = new Map();\nlet last = null;\n"
    files = {"src/till.ts": f"{old}export function peek() {{\n  {body}\n}}\n", "src/till.test.ts": "peek();\n"}
    assert found(files, SCRIPT_APP | {"src/till.ts": old}) == [("only-tests-use-it", "peek")] * is_reported


@pytest.mark.parametrize(("described", "is_reported"), [("", True), ('description = "Tills"\n', False)])
def test_a_crate_that_cannot_be_published_is_part_of_the_program_beside_it(described, is_reported):
    base = {"Cargo.toml": f"[package]\n{described}", "src/main.rs": "fn main() {}\n", "src/lib.rs": ""}
    files = {"src/lib.rs": f"pub fn settle(total: u8) {{\n{SCRIPT_STEPS}}}\n"}
    assert found(files, base) == [("nothing-uses-it", "settle")] * is_reported


def test_a_spare_lookup_leaves_nothing_undone():
    assert found({"shop/till.py": python("get_total")}, PYTHON_APP | {"shop/till.py": ""}) == []


def test_a_stand_in_for_a_service_may_be_used_by_tests_alone():
    files = {"till.go": go("NewInMemoryTill"), "till_test.go": "package main\n\nvar till = NewInMemoryTill(1)\n"}
    assert found(files, GO_APP) == []


@pytest.mark.parametrize(
    ("name", "is_reported"),
    [("add_note", False), ("validate_note", True), ("auto_rotate_notes", True), ("note_middleware", True)],
)
def test_beside_much_that_runs_only_a_duty_is_missed(name, is_reported):
    files = {"shop/till.py": python(name), "shop/main.py": "".join(f"print({n})\n" for n in range(60))}
    assert found(files, PYTHON_APP | {"shop/till.py": ""}) == [("nothing-uses-it", name)] * is_reported


@pytest.mark.parametrize(
    ("library", "program", "files"),
    [
        (
            PYTHON_LIBRARY | {"shop/__init__.py": "", "shop/tills/front.py": ""},
            {"pyproject.toml": "[build-system]\n[project.scripts]\n"},
            {"shop/tills/front.py": python("settle"), "shop/tills/__init__.py": "from .front import settle\n"},
        ),
        (
            {"package.json": '{"main": "a.js"}', "src/index.ts": "", "src/tills/index.ts": ""},
            {"package.json": '{"main": "a.js", "bin": "b.js"}'},
            {"src/tills/index.ts": script("settle")},
        ),
        (
            {"Cargo.toml": '[package]\ndescription = "Tills"\n', "src/lib.rs": "pub mod till;\n", "src/till.rs": ""},
            {"src/main.rs": "fn main() {}\n"},
            {"src/till.rs": f"pub fn settle(total: u8) {{\n{SCRIPT_STEPS}}}\n"},
        ),
        (
            {"go.mod": "module example.test/shop\n", "shop.go": "package shop\n"},
            {"cmd/shop/main.go": 'package main\n\nimport "example.test/shop/till"\n'},
            {"till/till.go": go("Settle", "till")},
        ),
    ],
)
def test_a_package_with_a_program_offers_only_what_its_entry_or_its_manual_names(library, program, files):
    assert found(files, library) == []
    assert [code for code, _ in found(files, library | program)] == ["nothing-uses-it"]
    assert found(files | {"README.md": "Call `settle` or `Settle`.\n"}, library | program) == []


def test_a_handler_in_a_string_of_markup_is_used():
    page = 'show(`<button class="big red" onclick="settle(${id})">Pay now</button>`);\n'
    base = SCRIPT_APP | {"src/till.js": "start();\n"}
    assert found({"src/till.js": script("settle").removeprefix("export ") + page}, base) == []


@pytest.mark.parametrize(("left", "is_reported"), [("# settle(1)", True), ("# The bank settles now.", False)])
def test_a_removal_that_is_explained_was_meant(left, is_reported):
    base = PYTHON_APP | {"shop/till.py": python("settle"), "shop/main.py": "from shop.till import *\nsettle(1)\n"}
    assert found({"shop/main.py": f"{left}\n"}, base) == [("last-caller-removed", "settle")] * is_reported


@pytest.mark.parametrize(("heir", "is_reported"), [("check_badge", False), ("open_door", True)])
def test_a_function_that_its_variant_replaces_is_only_left_over(heir, is_reported):
    base = PYTHON_APP | {"shop/till.py": python("check_badge_twice"), "shop/main.py": "guard(check_badge_twice)\n"}
    expected = [("last-caller-removed", "check_badge_twice")] * is_reported
    assert found({"shop/main.py": f"guard({heir})\n"}, base) == expected


@pytest.mark.parametrize(("start", "is_reported"), [("{}", True), ("{}\n_rates['a'] = 1", False)])
def test_a_short_function_counts_if_nothing_else_fills_what_the_product_looks_in(start, is_reported):
    old = f"_rates = {start}\n\ndef rate(name):\n    return _rates.get(name)\n"
    new = "\ndef learn(name, value):\n    if name:\n        _rates[name] = value\n        print(name)\n"
    assert bool(found({"shop/rates.py": old + new}, PYTHON_APP | {"shop/rates.py": old})) == is_reported


def test_an_applications_manual_runs_nothing():
    files = {"src/trap.ts": script("useTrap"), "docs/focus.md": "Dialogs use `src/trap.ts`.\n"}
    assert len(found(files, SCRIPT_APP)) == 1


@pytest.mark.parametrize("name", ["discount", "get_discount"])
@pytest.mark.parametrize(("repeats", "is_reported"), [(1, False), (2, True)])
def test_a_long_function_is_no_spare_helper(name, repeats, is_reported):
    running = "".join(f"print(price({n}))\n" for n in range(200))
    files = {"shop/main.py": f"def {name}(total):\n{STEPS * repeats}    return total\n\n{running}"}
    assert bool(found(files, PYTHON_APP)) == is_reported


def test_a_duty_that_only_dead_code_calls_is_unreached():
    old = "def start_all():\n    print(1)\n"
    base = PYTHON_APP | {"shop/till.py": old}
    files = {"shop/till.py": f"{python('register_tills')}{old}    register_tills(1)\n"}
    assert found(files, base) == []
    base["shop/main.py"] = "from shop import till\nprint(till.RATE)\n"
    assert found(files, base) == [("nothing-uses-it", "register_tills")]
    assert found(files, base | {"shop/main.py": "from shop.till import start_all\nstart_all()\n"}) == []


def test_a_finding_also_points_at_the_functions_behind_its_root():
    files = {"shop/till.py": python("settle", "record_sale(total)") + python("record_sale")}
    [check] = checks(judge_unwired, files, PYTHON_APP | {"shop/till.py": ""})
    assert [each.line for each in check.locations] == [1, 10]


@pytest.mark.parametrize(("use", "is_reported"), [("shop.on_sale", True), ("front.on_sale(1)", False)])
def test_a_switch_that_is_named_for_a_method_does_not_call_it(use, is_reported):
    files = {"shop/till.py": method("on_sale"), "shop/model.py": f"class Shop:\n    on_sale = True\n\nprint({use})\n"}
    base = PYTHON_APP | {"shop/till.py": "class Till:\n    pass\n", "shop/main.py": "import model\nfront = Till()\n"}
    assert (("nothing-uses-it", "Till.on_sale") in found(files, base)) == is_reported


@pytest.mark.parametrize("is_own", [True, False])
def test_only_the_application_can_call_what_its_own_interface_asks_for(is_own):
    base = {"Cargo.toml": "[package]\n", "src/main.rs": "fn main() {}\n", "src/till.rs": "struct Till;\n"}
    base["src/book.rs"] = "trait Book {\n    fn record_sale(&self, total: u8);\n}\n" * is_own
    code = f"struct Till;\nimpl Book for Till {{\n    fn record_sale(&self, total: u8) {{\n{SCRIPT_STEPS}    }}\n}}\n"
    assert found({"src/till.rs": code}, base) == [("nothing-uses-it", "Till.record_sale")] * is_own


@pytest.mark.parametrize(
    ("page", "is_reported"), [("At night `settle` runs.\n", True), ("from shop.till import settle\n", False)]
)
def test_a_programs_document_offers_only_what_it_shows_how_to_import(page, is_reported):
    base = PYTHON_LIBRARY | {"shop/till.py": "", "shop/__main__.py": "", "Dockerfile": "FROM python\n"}
    files = {"shop/till.py": python("settle"), "docs/nights.md": page}
    assert found(files, base) == [("nothing-uses-it", "settle")] * is_reported


@pytest.mark.parametrize("is_server", [True, False])
def test_a_java_module_with_a_servers_settings_is_no_library(is_server):
    path, base = "src/main/java/Till.java", {"src/main/resources/application.properties": "a=1\n"} if is_server else {}
    code = f"public class Till {{\n  public void settle(int total) {{\n{SCRIPT_STEPS}  }}\n}}\n"
    assert (
        found({path: code}, base | {path: "public class Till {\n}\n"})
        == [("nothing-uses-it", "Till.settle")] * is_server
    )


def test_what_a_deleted_file_called_is_only_left_over():
    base = PYTHON_APP | {"shop/till.py": python("settle"), "shop/night.py": "from shop.till import *\nsettle(1)\n"}
    assert found({"shop/night.py": None}, base) == []


def test_a_setter_counts_if_it_alone_fills_a_value_that_the_type_reads():
    old = "class Till:\n    def close(self):\n        save(self.folder)\n"
    new = f"{old}\n    def set_folder(self, folder):\n        self.folder = folder\n\nRATE = 1\nMOST = 2\n"
    assert found({"shop/till.py": new}, PYTHON_APP | {"shop/till.py": old}) == [("nothing-uses-it", "Till.set_folder")]


@pytest.mark.parametrize(("path", "is_reported"), [("openspec/changes/night/work.yaml", True), ("jobs.yaml", False)])
def test_a_plan_that_names_a_function_does_not_use_it(path, is_reported):
    files = {"shop/till.py": python("settle_night"), path: "task: shop.till.settle_night\n"}
    assert bool(found(files, PYTHON_APP | {"shop/till.py": ""})) == is_reported


@pytest.mark.parametrize(("remark", "is_reported"), [("Takes the date for testability", True), ("For tests", False)])
def test_only_a_remark_that_gives_it_to_the_tests_excuses_a_function(remark, is_reported):
    files = {"shop/till.py": f"# {remark}.\n{python('settle_night')}"}
    assert bool(found(files, PYTHON_APP | {"shop/till.py": ""})) == is_reported


@pytest.mark.parametrize(("name", "is_reported"), [("mark_sold", True), ("add_note", False)])
def test_a_short_method_counts_if_it_is_a_duty(name, is_reported):
    old = "class Till:\n    rate = 1\n"
    new = f"{old}\n    def {name}(self, item):\n        self.open()\n        self.book.write(item)\n        ring()\n"
    assert bool(found({"shop/till.py": new}, PYTHON_APP | {"shop/till.py": old})) == is_reported


def test_work_added_to_a_module_that_only_tests_use_never_runs():
    use = "from shop.till import settle\nsettle(1)\n"
    base = PYTHON_APP | {"shop/till.py": python("settle"), "tests/test_till.py": use}
    steps = "".join(f"    total = trim(total, {n})\n" for n in range(40))
    files = {"shop/till.py": f"{python('settle', 'discount(total)')}def discount(total):\n{steps}"}
    [check] = checks(judge_unwired, files, base)
    assert [each.line for each in check.locations] == [10, 1]
    assert found(files, base | {"shop/main.py": use}) == []


@pytest.mark.parametrize("folder", ["scripts", "bin", "skills/till/scripts"])
def test_a_script_is_started_by_hand_and_its_functions_are_not(folder):
    path, code = f"{folder}/night.py", python("validate_total")
    assert found({path: code}, PYTHON_APP | {path: "RATE = 1\n"}) == [("nothing-uses-it", "validate_total")]
    assert found({path: f"{code}TOTAL = validate_total(1)\n"}, PYTHON_APP) == []


@pytest.mark.parametrize("folder", ["internal/till", "pkg/till"])
def test_a_setter_counts_if_another_file_of_a_programs_package_reads_its_field(folder):
    old = "package till\n\ntype Till struct {\n\tbell Bell\n}\n"
    new = f"{old}\n// Optional.\nfunc (t *Till) SetBell(bell Bell) {{\n\tt.mu.Lock()\n\tt.bell = bell\n}}\n"
    base = GO_APP | {
        "cmd/serve.go": f'package cmd\n\nimport "example.test/shop/{folder}"\n',
        f"{folder}/till.go": old,
        f"{folder}/close.go": "package till\n\nfunc (t *Till) Close() {\n\tt.bell.Ring()\n}\n",
    }
    assert found({f"{folder}/till.go": new}, base) == [("nothing-uses-it", "Till.SetBell")]
