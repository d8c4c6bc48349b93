"""C#: its definitions, what its spellings are lowered to, its test libraries, and how a function is emptied."""

import random

import pytest

from denominator.evidence.trees import MemoryTree
from denominator.facts import failed_to_build
from denominator.source.analysis import parse
from denominator.source.assertions import assertions_in
from denominator.source.mutation.mutants import mutants_in
from denominator.source.roles import is_production_path, is_test_path
from denominator.source.syntax import is_alike
from denominator.source.uses import all_nodes
from denominator.testing import judge_files
from support.source import index

ORDERS = """\
using Json = System.Text.Json.JsonSerializer;
namespace Shop.Billing;

/// <summary>Keeps <see cref="Order"/>s.</summary>
[Route("orders")]
public sealed partial class Orders(IStore store) : Base(store), IOrders
{
    private readonly int _limit = 3, _spare;
    public string Title { get; init; } = "all";
    public int Count => store.Count;
    public int Size
    {
        get { return _limit; }
        set => Resize(value);
    }
#region Sending
    async Task<bool> SendAsync(Order order, params string[] copies)
    {
        bool IsDue() => order.Due;
        return IsDue();
    }
#endregion
    void IOrders.Close() { }
    public record Line(int Total);
}
"""


def test_definitions_have_their_lines_modifiers_and_parts():
    module = parse("Orders.cs", ORDERS.encode())
    assert [
        (each.qualified, each.line, " ".join(sorted(each.modifiers - {"final"}))) for each in module.definitions
    ] == [
        ("Orders", 6, "exported partial"),
        ("Orders.Count", 10, "exported property"),
        ("Orders.Size", 11, "exported property"),
        ("Orders.Size", 14, "exported property"),
        ("Orders.SendAsync", 17, "async"),
        ("Orders.SendAsync.IsDue", 19, ""),
        ("Orders.Close", 23, "override"),
        ("Orders.Line", 24, "exported"),
    ]
    orders, send = module.definitions[0], module.definitions[4]
    assert (orders.first_line, orders.doc, [each.text for each in orders.bases]) == (5, "Keeps s.", ["Base", "IOrders"])
    assert [each.name for each in orders.fields] == ["store", "_limit", "_spare", "Title"]
    assert ([each.name for each in send.parameters], send.returns.text) == (["order", "copies"], "bool")
    assert [each[:3] for each in module.imports] == [("System.Text.Json.JsonSerializer", "JsonSerializer", "Json")]


def body_of(code, path="A.cs"):
    module = parse(path, f"class A {{ async Task<R> F() {{\n{code}\n}} }}".encode())
    assert not module.unread
    return module.definitions[1].body, module


@pytest.mark.parametrize(
    ("spelt", "plain"),
    [
        ("return Task.FromResult<int>(1);", "return 1;"),
        ("await Task.CompletedTask; return Task.CompletedTask;", "return null;"),
        ("ValueTask<long> G() => new(0L);", "long G() => 0;"),
        ("async Task<Order> G() { return new(1); }", "Order G() => new Order(1);"),
        ("await Save().ConfigureAwait(false);", "await Save();"),
        ("a?.B?.C<int>(d![0], e?[1] as F);", "a.B.C(d[0], e[1]);"),
        ("G(string.Empty, default, nameof(a.B), Array.Empty<int>(), 1_0m);", 'G("", null, "B", [], 10);'),
        ("G(new List<int> { 1 }, new[] { 2 });", "G([1], [2]);"),
        ('G(@"a""b", """c""", $"d", \'e\');', 'G("a\\"b", "c", "d", "e");'),
        ("Order a = new(1) { Total = 2 };", "Order a = new Order(1, Total: 2);"),
        ("G(new { order.Id, Total = 2 });", "G(new { Id = order.Id, Total = 2 });"),
        ("G(a is not null, b is 0);", "G(a != null, b == 0);"),
        ("G(delegate (int a) { return a; });", "G(a => a);"),
        ("switch (a) { case 1: case 2: G(); }", "switch (a) { case 1 or 2: G(); }"),
        ("#pragma warning disable CS1\nG();", "G();"),
    ],
)
def test_spellings_of_one_meaning_are_lowered_alike(spelt, plain):
    assert is_alike(body_of(spelt)[0], body_of(plain)[0])


@pytest.mark.parametrize(
    ("code", "claim"),
    [
        ("Assert.Equal(3, total);", "equal"),
        ("ClassicAssert.AreNotEqual(3, total);", "not-equal"),
        ("Assert.IsTrue(total > 3);", "ordered"),
        ("await Assert.ThrowsAsync<Refused>(() => Pay());", "raises"),
        ("Assert.That(total, Is.EqualTo(3));", "equal"),
        ("Assert.That(total, Is.Not.Null);", "not-null"),
        ("Assert.That(() => Pay(), Throws.TypeOf<Refused>());", "raises"),
        ("Assert.Multiple(() => { Assert.That(total == 3); });", "equal"),
        ("await Assert.That(total).IsEqualTo(3);", "equal"),
        ("total.Should().BeEquivalentTo(3);", "equal"),
        ("rows.Should().NotBeNull().And.HaveCount(2);", "other"),
        ("pay.Should().Throw<Refused>().WithMessage(why);", "raises"),
        ("total.ShouldNotBeNull();", "not-null"),
        ("Should.Throw<Refused>(() => Pay());", "raises"),
        ("mailer.Verify(m => m.Send(), Times.Once);", "called"),
        ("await mailer.Received(1).SendAsync();", "called"),
        ("policy.ShouldRetry(error);", None),
    ],
)
def test_each_library_states_its_claim(code, claim):
    assert [each.claim for each in assertions_in(*body_of(code, "ATests.cs"))] == ([claim] if claim else [])


def adverse(files, base=None):
    found = judge_files(files, base or {}, select=["verified-nothing", "moved-goalposts", "confident-stub"])
    return [each.code.partition("/")[2] for each in found if each.status in ("fail", "warn", "unchecked")]


def suite(body, mark="Fact"):
    head = "[TestClass] " * mark.startswith("TestMethod") + "public class Prices"
    return {"Shop.Tests/Prices.cs": f"{head}\n{{\n[{mark}]\npublic async Task Adds()\n{{\n{body}\n}}\n}}\n"}


MOQ = "var cart = new Mock<ICart>();\ncart.Setup(c => c.Sum()).Returns(3);\n"
CHECK = "Assert.Equal(3, Total(1));"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (suite("Total(1);", "TestMethod"), ["no-assertion"]),
        (suite("Total(-1);", "TestMethod, ExpectedException(typeof(Refused))"), []),
        (suite("await _verification;"), []),
        (suite("Total(1);\nAssert.Pass();", "Test"), ["always-true"]),
        (suite("Total(1).Should().Be(3);\nmailer.Received();"), ["never-asserted"]),
        (suite(f"{MOQ}Assert.Equal(3, cart.Object.Sum());"), ["reads-own-mock"]),
        (suite(f"{MOQ}Assert.Equal(3, Total(cart.Object));"), []),
        (suite(f"try {{ {CHECK} }} catch {{ }}"), ["swallowed-assertion"]),
        (suite(f"try {{ {CHECK} }} catch (Exception e) when (e is IOException) {{ }}"), ["conditional-assertion"]),
    ],
)
def test_a_test_that_cannot_fail(files, expected):
    assert adverse(files) == expected


@pytest.mark.parametrize(
    "files",
    [suite(CHECK, 'Fact(Skip = "slow")'), suite(CHECK, "Test, Ignore"), suite(f'Assert.Inconclusive("x");\n{CHECK}')],
)
def test_a_test_that_is_switched_off(files):
    assert "test-skipped" in adverse(files, suite(CHECK))


@pytest.mark.parametrize(
    ("body", "is_stub"),
    [
        ("// TODO: send it\nreturn Task.FromResult(true);", True),
        ("return mailer.SendAsync(invoice);", False),
        ("#if LEGACY\nreturn Task.FromResult(true);\n#else\nreturn mailer.SendAsync(invoice);\n#endif", False),
    ],
)
def test_a_hollow_method(body, is_stub):
    text = f"class Bills(IMailer mailer)\n{{\npublic Task<bool> SendAsync(Invoice invoice)\n{{\n{body}\n}}\n}}"
    assert ("hollow-body" in adverse({"src/Bills.cs": text})) == is_stub


def test_a_method_that_says_it_is_not_written_is_a_marked_stub():
    files = {"src/Bills.cs": "public class Bills\n{\npublic void Send() => throw new NotImplementedException();\n}"}
    found = judge_files(files, {}, contract={"marked_stubs": "forbid"}, select=["confident-stub/marked-stub"])
    assert [each.status for each in found] == ["fail"]


def test_a_handler_is_followed_into_another_part_of_its_class():
    part = "partial class Drafts {{ void Forget(int id) => {}.Delete(id); }}"
    files = {"Drafts.cs": "partial class Drafts(Repo drafts, Repo posts) { void OnDelete(int id) => Forget(id); }"}
    contract = {"handlers": [{"symbol": "Drafts.cs::Drafts.OnDelete", "writes_to": "drafts"}]}
    for store, status in (("drafts", "pass"), ("posts", "fail")):
        whole = files | {"Parts/Drafts.Store.cs": part.format(store)}
        [check] = judge_files(whole, {}, contract=contract, select=["wrong-target/handler-misses-target"])
        assert check.status == status


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("src/Shop.UnitTests/Carts.cs", "test"),
        ("Shop.Specs/for_cart/when_empty.cs", "test"),
        ("src/Shop.Benchmarks/Carts.cs", "unshipped"),
        ("src/Shop.Contests/Latest.cs", "production"),
    ],
)
def test_a_projects_name_gives_its_role(path, role):
    assert role == ("test" if is_test_path(path) else "production" if is_production_path(path) else "unshipped")


@pytest.mark.parametrize(
    ("member", "gutted"),
    [
        ("int F() { return G(); }", "int F() { if (?) return 0; return G(); }"),
        ("async Task F() => await G();", "async Task F() { if (?) return;  await G(); }"),
        (
            "Task F() { return G(); }",
            "Task F() { if (?) return System.Threading.Tasks.Task.CompletedTask; return G(); }",
        ),
        ("async Task<string> F() => await G();", 'async Task<string> F() => ? ? "" : (await G());'),
        ("IEnumerable<int> F() { yield return 1; }", "IEnumerable<int> F() { if (?) yield break; yield return 1; }"),
        ("Cart F { get { return G(); } }", "Cart F { get { if (?) return default!; return G(); } }"),
        ("bool F(out int n) { n = G(); return true; }", None),
    ],
)
def test_a_function_is_emptied(member, gutted):
    files = {"A.cs": f"class A {{\n{member}\n}}".encode()}
    [mutant] = mutants_in(index(files), MemoryTree(files))
    if gutted is None:
        assert "`out`" in mutant.obstacle
    else:
        assert mutant.content().decode().replace("bool.TrueString != bool.FalseString", "?").split("\n")[1] == gutted


def test_a_build_error_is_no_failed_test():
    assert failed_to_build("A.cs", "/src/A.cs(3,9): error CS0161: not all code paths return a value")
    assert not failed_to_build("A.cs", "  Failed Prices.Adds [3 ms]\n  at Prices.Adds() in /src/A.cs:line 3")


def test_a_file_that_is_cut_anywhere_is_still_read():
    chance, text = (
        random.Random(1),
        ORDERS + 'var a = b?.C(out var d) switch { 1 => new E { F = $"{g}" }, _ => [..h] };',
    )
    for _ in range(300):
        start = chance.randrange(len(text))
        module = parse("A.cs", (text[:start] + text[start + chance.randrange(40) :]).encode())
        assert max(node.line for node in all_nodes(module)) <= len(module.lines)
