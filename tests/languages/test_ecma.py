import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator.source.analysis import parse
from denominator.source.syntax import Kind, last_name
from denominator.source.text import comments
from support.source import index


def read(text, path="a.ts"):
    return parse(path, text.encode())


def outline(text, path="a.ts"):
    return [" ".join([each.qualified, *sorted(each.modifiers)]) for each in read(text, path).definitions]


def shown(node):
    head = f"{node.kind}:{node.text}" if node.text else node.kind
    head = {Kind.NAME: node.text, Kind.ABSENT: "_"}.get(node.kind, head)
    return f"{head}({' '.join(map(shown, node.children))})" if node.children else head


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("export const save = async (id) => { const inner = function () {} }", ["save async exported", "save.inner"]),
        ("const api = { save() {}, a: { b: () => 1 }, n: 1 }", ["api", "api.save", "api.a", "api.a.b"]),
        ("const data = { a: 1 }, doubled = xs.map(x => x * 2), n = useMemo(() => 1, [])", []),
        ("const Context = createContext({ save: () => {} }); run({ onDone() {} })", []),
        ("function Page() { const save = useCallback(async () => {}, []) }", ["Page", "Page.save async"]),
        ("export default memo(forwardRef(function Row() {}))", ["Row exported"]),
        ("export default () => 1", ["default exported"]),
        ("exports.list = asyncHandler(async () => {})", ["list async exported"]),
        ("function a() {}\nmodule.exports = { a, b() {} }", ["a exported", "b exported"]),
        ("function a() {}\nexport { a as b }", ["a exported"]),
        ("Cart.prototype.add = function () {}; app.use = () => {}; console.log = () => {}", ["Cart.add", "app.use"]),
        ("const useCart = create((set) => ({ clear: () => set({}) }))", ["useCart", "useCart.clear"]),
        ("function f(a: 1): void\nfunction f(a) {}\ndeclare function g(): void", ["f abstract", "f", "g abstract"]),
        ("interface Store { save(): void }", ["Store interface", "Store.save abstract"]),
        ("abstract class A { abstract m(): void; get n() {} }", ["A abstract", "A.m abstract", "A.n property"]),
        ("export class A { private m() {} f = () => {} }", ["A exported", "A.m final", "A.f exported"]),
        ("class A { constructor() { this.m = () => {} } }", ["A", "A.constructor constructor special", "A.m"]),
        ("if (old) { function save() {} }", ["save conditional"]),
        ("it('is no test here', () => {})", []),
        ("import { it } from 'vitest'; it('a', () => {})", ["a test"]),
        ("if (import.meta.vitest) { it('a', () => {}) }", ["a test test-only"]),
    ],
)
def test_definitions(text, expected):
    assert outline(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("describe('s', () => { it('a', () => {}) })", ["s suite", "s.a test"]),
        ("it.each([1])('a', (n) => {}); test.each`n`('b', () => {})", ["a test", "b test"]),
        ("it.skip('a', f); xit('b', () => {})", ["a skipped test", "b skipped test"]),
        ("it.todo('a'); it('b')", ["a skipped test", "b skipped test"]),
        ("fit('a', () => {}); test.describe.only('s', () => {})", ["a focused test", "s focused suite"]),
        ("test('a', { skip: true }, () => {}); test('b', { skip: isCi }, () => {})", ["a skipped test", "b test"]),
        ("describe('#s', () => { (isCi ? it.skip : it)('a', () => {}) })", ["#s suite", "#s.a test"]),
        ("const dbTest = test.extend({}); dbTest.only('a', () => {})", ["a focused test"]),
        ("it.skipIf(isCi)('a', () => {})", ["a test"]),
        ("test('a', () => { test.skip(isCi, 'slow'); test.step('b', () => {}) })", ["a test"]),
        ("test.beforeEach(() => {}); test.skip(() => isCi, 'slow'); /a/.test('a')", []),
        ("Deno.test({ name: 'a', ignore: true, fn() {} }); Deno.test(function b() {})", ["a skipped test", "b test"]),
    ],
)
def test_tests(text, expected):
    assert outline(text, "a.test.js") == expected


def test_a_suite_owns_a_test_with_a_dot_in_its_title():
    module = read("describe('app', () => { it('has .get()', () => {}) })", "a.test.js")
    assert [each.name for each in module.members(module.definitions[0])] == ["has .get()"]


def test_a_class_in_full():
    kind, _, save = read(
        "/** Keeps\n * drafts. */\n@Injectable()\nexport class A extends B<T> implements C {\n  n = new Map()\n"
        "  constructor(private repo: Repo, db) { this.db = db }\n  @Post()\n  save({ id }, n = 1): Promise<void> {}\n}"
    ).definitions
    assert (kind.doc, kind.first_line, kind.line, kind.end_line) == ("Keeps\ndrafts.", 3, 4, 9)
    assert [last_name(each) for each in (*kind.decorators, *kind.bases)] == ["Injectable", "B", "C"]
    assert [(each.name, each.type.text) for each in kind.fields] == [("n", ""), ("repo", "Repo"), ("db", "")]
    assert (save.receiver, [each.name for each in save.parameters], save.first_line) == ("this", ["id", "n"], 7)
    assert shown(save.returns) == "index(Promise null)"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("await (a as B)!.c<T>(...d)", "await(call(member:c(a) spread:*(d)))"),
        ("a === 1 && !b", "binary:and(compare:==(a number:1) unary:not(b))"),
        ("i++", "assign:+=(i number:1)"),
        ("const { a, b: c } = db", "declare(a _ member:a(db)) declare(c _ member:b(db))"),
        ("x => ({ x })", "lambda(list:tuple(x) block(return(map(pair(string:x x)))))"),
        ("if (a) b; else if (c) {}", "if(a block(b) block(if(c block _)))"),
        ("try { a } catch (e) {} finally { b }", "try(block(a) catch:e(_ block) _ block(b))"),
        ("for (const a of b) break", "loop:for(a b block(jump:break) _)"),
        ("for (;;) {}", "loop:for(_ _ block _)"),
        ("switch (a) { case 1: b; default: }", "switch(a case(number:1 _ block(b)) case(_ _ block))"),
        ("`a${b}`", "template(string:a b)"),
        (
            "<a href='/x' on>\n Go {b} {/* c */}</a>",
            "call:element(a keyword:href(string:/x) keyword:on(boolean:true) string:Go b)",
        ),
    ],
)
def test_lowering(text, expected):
    assert " ".join(map(shown, read(text, "a.tsx").body.children)) == expected


def test_imports():
    module = read(
        "import a, { b as c } from 'm'; import * as n from 'n'; import 's'; export * from 'e'\n"
        "const { d } = require('r'); lazy(() => import(`./p/${x}`)); import.meta.glob(['./g/*', '!./g/a'])\n"
        "new URL('w.js', import.meta.url); require.context('./c'); // import 'no'"
    )
    assert [each[:3] for each in module.imports] == [
        *[("m", "default", "a"), ("m", "b", "c"), ("n", "", "n"), ("s", "", ""), ("e", "*", "*"), ("r", "d", "d")],
        *[(each, "", "") for each in ("./p/*", "./g/*", "./w.js", "./c/**/*")],
    ]


PROJECT = {
    "base.json": '{"compilerOptions": {"paths": {"@lib/*": ["./shared/*"]}}, /* note */ }',
    "web/tsconfig.json": '{"extends": ["../base", "./tsconfig.json"]}',
    "web/package.json": '{"imports": {"#db": {"node": "./src/db.js"}}}',
    "old/jsconfig.json": '{"compilerOptions": {"baseUrl": "src"}}',
    "ui/package.json": '{"name": "@acme/ui", "exports": {".": "./dist/index.js", "./*": "./parts/*.tsx"}}',
    "broken/package.json": "{",
    **dict.fromkeys(("shared/a.ts", "web/src/db.ts", "web/src/pages/index.tsx", "web/src/pages/b.tsx"), ""),
    **dict.fromkeys(("old/src/util.js", "ui/src/index.ts", "ui/parts/row.tsx"), ""),
}


@pytest.mark.parametrize(
    ("importer", "module", "expected"),
    [
        *[("web/src/main.ts", each, ["web/src/db.ts"]) for each in ("./db", "./db.js", "./db?worker", "#db", "@/db")],
        ("web/src/main.ts", "./pages", ["web/src/pages/index.tsx"]),
        ("web/src/main.ts", "./pages/*.{ts,tsx}", ["web/src/pages/b.tsx", "web/src/pages/index.tsx"]),
        ("web/src/main.ts", "@lib/a", ["shared/a.ts"]),
        ("web/src/main.ts", "@acme/ui", ["ui/src/index.ts"]),
        ("web/src/main.ts", "@acme/ui/row", ["ui/parts/row.tsx"]),
        ("web/src/main.ts", "db", []),
        ("old/src/a/b.js", "util", ["old/src/util.js"]),
    ],
)
def test_resolution(importer, module, expected):
    assert index(PROJECT).imported_files(importer, module) == expected


def test_a_function_that_does_not_parse_is_left_out():
    module = read("function a() {\n  let = = 1\n}\nfunction b() {}")
    assert ([each.name for each in module.definitions], module.unread) == (["b"], [(2, 2)])


@pytest.mark.parametrize("text", ["export type * from './b'", "interface F {\n  <T>(a: T): T\n\n  <T>(): T\n}"])
def test_valid_syntax_that_the_grammar_lacks_is_read(text):
    assert not read(text).unread


def test_declarations_are_abstract_and_flow_is_read():
    assert outline("export class A { m(): void }", "a.d.ts") == ["A abstract exported", "A.m abstract exported"]
    assert outline("function f(a: string): void {}", "a.js") == ["f"]


def test_comments_are_not_looked_for_in_strings_or_tags():
    assert [each.text for each in comments("a.tsx", b"x = <a href='//b'>// c</a> // d")] == ["d"]


@pytest.mark.parametrize(("opening", "closing"), [("(", ")"), ("() => {", "}"), ("{m() {}, a:", "}"), ("!", "")])
def test_depth_overflows_nothing(opening, closing):
    module = read(f"x = {opening * 1200}1{closing * 1200}")
    assert [each.text for each in module.body.walk() if each.kind == Kind.NUMBER] == ["1"]


WORDS = "it( 'a' , () => { } ) class A function f const = export default import from require( <a> </a> ` ${ . ; : @ \n"


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=25), st.sampled_from(["a.test.tsx", "a.js"]))
def test_any_text_is_lowered_within_its_lines(words, path):
    module = read(" ".join(words), path)
    nodes = [node for root in (module.body, *[each.body for each in module.definitions]) for node in root.walk()]
    assert all(node.line <= node.end_line <= words.count("\n") + 1 for node in nodes)
