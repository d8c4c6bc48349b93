import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denominator.languages.java import parse as java
from denominator.languages.kotlin import parse as kotlin
from denominator.source.syntax import ABSENT, last_name
from support.source import index


def kt(text, path="app/A.kt"):
    return kotlin.parse(path, textwrap.dedent(text).lstrip("\n"))


def jv(text):
    return java.parse("app/A.java", textwrap.dedent(text).lstrip("\n"))


def shown(node):
    if node is ABSENT:
        return "_"
    if node.kind in ("name", "number", "boolean"):
        return node.text
    return f"({' '.join(filter(None, [node.kind, node.text, *map(shown, node.children)]))})"


def body(module):
    assert not module.unread
    return " ".join(map(shown, next(each for each in module.definitions if not each.is_type).body.children))


def marked(module, modifier):
    return [each.qualified for each in module.definitions if modifier in each.modifiers]


@pytest.mark.parametrize(
    ("code", "tree"),
    [
        ("a?.b!!.c(1_0L, k = (x as Y), *z)", "(call (member c (member b a)) 10 (keyword k x) (spread * z))"),
        ("f(1) { x -> x }", "(call f 1 (lambda (list x) (block (return x))))"),
        ("f { return@f }", "(call f (lambda (list) (block (return _))))"),
        ("f(repo::save, ::g)", "(call f (member save repo) g)"),
        ("x shouldBe y", "(call (member shouldBe x) y)"),
        ("val v: T? = a ?: return", "(declare v T (binary ?? a (return _)))"),
        ("val (a, b) = c", "(declare (list tuple a b) _ c)"),
        ("this.a[0].b += 1; i--", "(assign += (member b (index (member a this) 0)) 1) (assign -= i 1)"),
        ("!a && b !in c", "(binary and (unary not a) (compare not in b c))"),
        ('f("a\\n", "$b!${c.d}")', "(call f (string a\n) (template b (string !) (member d c)))"),
        ("f(emptyList(), mapOf(a to 1), Unit)", "(call f (list list) (map (pair a 1)) (null))"),
        ("if (a) b() else { c() }", "(if a (block (call b)) (block (call c)))"),
        ("return if (a) 1 else 2", "(return (if a 1 2))"),
        (
            "when (a) { 1, 2 -> b(); else -> throw E() }",
            "(switch a (case (list set 1 2) _ (block (call b))) (case _ _ (block (throw (call E)))))",
        ),
        ("for (i in xs) { break }", "(loop for i xs (block (jump break)) _)"),
        ("try { a } catch (e: E) { } finally { c }", "(try (block a) (catch e E (block)) _ (block c))"),
        ("runCatching { a() }", "(try (block (call a)) (catch Throwable (block)) _ _)"),
        ("runCatching { a }.b", "(member b (call runCatching (lambda (list) (block (return a)))))"),
        ("return withContext(IO) { a(); true }", "(call a) (return true)"),
        ("// only a comment", ""),
    ],
)
def test_kotlin_statements(code, tree):
    assert body(kt(f"fun f() {{\n{code}\n}}")) == tree


@pytest.mark.parametrize(
    ("code", "tree"),
    [
        ("this.a.b((int) (0x10L), A::c);", "(call (member b (member a this)) 16 (member c A))"),
        ("int a = 1, b; a++;", "(declare a int 1) (declare b int _) (assign += a 1)"),
        ("f(x -> !x);", "(call f (lambda (list x) (block (return (unary not x)))))"),
        ("return a == null ? 1 : 2;", "(return (if (compare == a (null)) 1 2))"),
        ("if (a) return; else b();", "(if a (block (return _)) (block (call b)))"),
        ("for (A a : b) continue;", "(loop for a b (block (jump continue)) _)"),
        ("try (var a = b()) { c(); }", "(with (assign = a (call b)) (block (call c)))"),
        ("try (a) { } catch (A | B e) { }", "(try (block (with a (block))) (catch e (list tuple A B) (block)) _ _)"),
        (
            "switch (a) { case 1 -> b(); default -> { } }",
            "(switch a (case 1 _ (block (call b))) (case _ _ (block)))",
        ),
        ('assert a : "b";', "(assert a (string b))"),
    ],
)
def test_java_statements(code, tree):
    assert body(jv(f"class A {{ void f() {{\n{code}\n}} }}")) == tree


def test_kotlin_declarations():
    module = kt("""
        import a.b.Repo as Store
        /** Holds drafts. */
        @Stable
        open class Drafts @Inject constructor(private val repo: a.Repo<Draft>?, plain: Int) : Base(1), Api {
            @Inject lateinit var clock: Clock
            private val cache by lazy { Cache() }
            val log: Log
            val onSave = { id: String -> repo.save(id) }
            val size: Int
                get() = 2
            init { log = FileLog() }
            /** Deletes. */
            @A(x)
            @B(y)
            override suspend fun delete(id: String, hard: Boolean = false): Boolean = true
            private fun local() { listen(object : Listener { override fun on() {} }) }
            companion object { fun create() = 1 }
        }
        interface Api { fun a() }
        enum class Mode { ON { override fun go() {} }, OFF }
        fun List<Draft>.newest() = last()
        @Preview @Composable fun Shown() {}
        """)
    assert not module.unread
    assert " ".join(each.qualified for each in module.definitions) == (
        "Drafts Drafts.onSave Drafts.size Drafts.init Drafts.delete Drafts.local Drafts.local.<anonymous> "
        "Drafts.local.<anonymous>.on Drafts.create Api Api.a Mode Mode.ON Mode.ON.go List.newest Shown"
    )
    drafts, delete = module.named("Drafts")[0], module.named("Drafts.delete")[0]
    assert (drafts.doc, drafts.first_line, drafts.line, drafts.end_line) == ("Holds drafts.", 3, 4, 18)
    assert list(map(last_name, drafts.bases)) == ["Base", "Api"]
    assert [(each.name, last_name(each.type), each.constructed) for each in drafts.fields[:4]] == [
        ("repo", "Repo", ""),
        ("clock", "Clock", ""),
        ("cache", "", "Cache"),
        ("log", "Log", "FileLog"),
    ]
    assert (delete.doc, shown(delete.returns), shown(delete.body)) == ("Deletes.", "Boolean", "(block (return true))")
    assert [(each.name, shown(each.value)) for each in delete.parameters] == [("id", "_"), ("hard", "false")]
    assert delete.modifiers == {"override", "async", "exported"}
    assert module.named("Drafts.local")[0].modifiers == {"final"}
    assert marked(module, "abstract") == ["Api.a"]
    assert marked(module, "static") == ["Drafts.create"]
    assert marked(module, "property") == ["Drafts.size"]
    assert marked(module, "test-only") == ["Shown"]
    assert module.imports == [("a.b.Repo", "Repo", "Store", 1)]


def test_java_declarations():
    module = jv("""
        import static a.B.c;
        class Orders extends Base<T> implements Api {
            @Inject Store store;
            private final Log log;
            Orders() { this.log = new FileLog(); }
            /** Saves. */
            @Override
            public boolean save(Order order, int... more) { return run(new Job() { void go() {} }); }
            record Row(int id) {}
            interface Api { void a(); default void b() {} }
        }
        """)
    assert " ".join(each.qualified.removeprefix("Orders.") for each in module.definitions) == (
        "Orders Orders save save.<anonymous> save.<anonymous>.go Row Api Api.a Api.b"
    )
    orders, save = module.definitions[0], module.named("Orders.save")[0]
    assert [(each.name, each.constructed) for each in orders.fields] == [("store", ""), ("log", "FileLog")]
    assert list(map(last_name, orders.bases)) == ["Base", "Api"]
    assert (save.doc, save.first_line, save.line, save.modifiers) == ("Saves.", 7, 8, {"override", "exported"})
    assert [each.name for each in save.parameters] == ["order", "more"]
    assert module.named("Orders.Row")[0].fields[0].name == "id"
    assert marked(module, "abstract") == ["Orders.Api.a"]
    assert module.imports == [("a.B", "c", "c", 1)]


def test_annotated_kotlin_tests():
    module = kt("""
        class SumTest {
            @Test fun `adds up`() = runTest { check(1) }
            @Disabled("later") @ParameterizedTest fun off(n: Int) {}
            @Test(expected = E::class) fun throws() {}
            fun helper() {}
        }
        """)
    assert marked(module, "test") == ["SumTest.adds up", "SumTest.off", "SumTest.throws"]
    assert (marked(module, "suite"), marked(module, "skipped")) == (["SumTest"], ["SumTest.off"])
    assert body(module) == "(call check 1)"
    assert shown(module.named("SumTest.throws")[0].decorators[0]) == "(call Test (keyword expected (member class E)))"


def test_junit_3_and_testng():
    module = jv("""
        @Ignore class Old extends TestCase { public void testA() {} public void setUp() {} }
        @Test class Ng { public void a() {} @BeforeMethod public void b() {} @Test(enabled = false) void c() {} }
        class Plain { public void testConnection() {} }
        """)
    assert marked(module, "test") == ["Old.testA", "Ng.a", "Ng.c"]
    assert marked(module, "skipped") == ["Old", "Ng.c"]


def test_kotest_styles():
    module = kt("""
        import io.kotest.core.spec.style.*
        class S : StringSpec({
            "a" { x shouldBe 1 }
            "!b" { }
            "f:c" { }
            "d".config(enabled = false) { }
            "e" - { "f" { } }
            "g" should { "h" { } }
            beforeTest { }
        })
        class D : DescribeSpec() {
            init {
                describe("i") {
                    xit("j") { }
                    it("k").config(tags = t) { should("not a test") { } }
                }
                Given("l") { `when`("m") { Then("n") { } } }
            }
        }
        """)
    assert " ".join(marked(module, "test")) == "S.a S.b S.c S.d S.e.f S.g.h D.i.j D.i.k D.l.m.n"
    assert (marked(module, "skipped"), marked(module, "focused")) == (["S.b", "S.d", "D.i.j"], ["S.c"])
    assert body(module) == "(call (member shouldBe x) 1)"


def test_mending_one_line_bodies_leaves_strings_alone():
    assert body(kt('class A { val x = 1 }\nclass B { fun f() = "a }${b}" }')) == "(return (template (string a }) b))"


@pytest.mark.parametrize(
    "module",
    [
        kt("class A {\nfun bad() {\nfoo(\n}\nfun good() {}\n}"),
        kt("class A {\nfun bad() {\nfoo(1\n}\nfun good() {}\n}"),
        jv("class A {\nvoid bad() {\nfoo(;\n}\nvoid good() {}\n}"),
    ],
)
def test_a_function_with_an_error_is_left_out(module):
    assert module.unread
    assert [each.name for each in module.definitions] == ["A", "good"]


@pytest.mark.parametrize("language", [kotlin, java])
def test_comments_have_spans_in_characters(language):
    text = 'class É { } /* é */\r\n  // two\r\nclass B { /** "three" */ }'
    assert [(each.text, each.line, each.own_line, text[slice(*each.span)]) for each in language.comments(text)] == [
        ("é", 1, False, "/* é */"),
        ("two", 2, True, "// two"),
        ('"three"', 3, False, '/** "three" */'),
    ]


@pytest.mark.parametrize(
    ("written", "files"),
    [("a.b.C", ["src/a/b/C.java"]), ("a.b.D.Inner.f", ["lib/a/b/D.kt"]), ("a.b.DKt", ["lib/a/b/D.kt"]), ("a.b.*", [])],
)
def test_imports_resolve_by_path(written, files):
    source = index({"src/a/b/C.java": "", "lib/a/b/D.kt": "", "src/z/b/C.java": ""})
    assert source.imported_files("app/A.kt", kt(f"import {written}").imports[0].module) == files


def test_kotlin_comments_nest_and_are_never_in_strings():
    text = 'import a.B\n\n/** kept */\nenum class E\n/* a /* b */ c */ val u = "x://${m["/*"]}" // last'
    assert [(each.text, each.line) for each in kotlin.comments(text)] == [("kept", 3), ("a /* b */ c", 5), ("last", 5)]


def test_depth_does_not_overflow():
    for expression in ("(" * 1500 + "a" + ")" * 1500, "a" + ".b()" * 1500, "a" + " + a" * 1500):
        for module in (kt(f"fun f() = {expression}"), jv(f"class A {{ int f() {{ return {expression}; }} }}")):
            assert any(node.text == "a" for node in module.body.walk())


WORDS = 'class A|fun f()|void f()|{|}|(|)|val x|=|a|.|::|"s"|"$|@T|if (a)|else|when|try|->|new A()|object|;|,|\n|[|!|é'


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split("|")), max_size=25).map(" ".join))
def test_any_text_lowers_within_its_lines(text):
    for module in (kotlin.parse("A.kt", text), java.parse("A.java", text)):
        for root in (module.body, *(each.body for each in module.definitions)):
            assert all(node.line <= node.end_line <= text.count("\n") + 1 for node in root.walk())
