"""`covers` in each file and by tests, and what else reads comments or task lists."""

import pytest

from denominator.model import Status
from denominator.testing import judge_files


def covers(files, members, sets=None, **keys):
    contract = {"sets": {"op": members, **(sets or {})}, "steps": [{"id": "s", "covers": {"set": "op", **keys}}]}
    [check] = judge_files(files, {}, contract=contract, select=["silent-skip/not-covered"])
    return check


# In each, listPets has a title and addPet a call. The others are skipped, empty or in a comment.
SUITES = {
    "tests/test_a.py": """import pytest
def test_list_pets(c):
    '''getPet is next.'''
    assert c.add_pet(1)  # getPet
@pytest.mark.skip
def test_drop_pet(c):
    assert c.x()
def test_feed_pet():
    pass
""",
    "a.test.ts": """describe("listPets", () => { it("works", () => { expect(api.addPet(1)).toBe(1); }); });
describe.skip("later", () => { it("drop pet", () => { expect(f()).toBe(1); }); });
it("feed pet", () => {});
it.todo("getPet");
// it("getPet", () => { expect(f()).toBe(1); });
""",
    "a_test.go": """package a
import "testing"
func TestListPets(t *testing.T) { if c.AddPet(1) != 1 { t.Fatal("no") } }
func TestDropPet(t *testing.T) { t.Skip("later"); f() }
func TestFeedPet(t *testing.T) {}
// func TestGetPet(t *testing.T) { f() }
""",
    "src/lib.rs": """pub fn get_pet() -> u8 { 1 }
#[cfg(test)]
mod tests {
    #[test]
    fn list_pets_works() { assert_eq!(add_pet(1), 1); }
    #[test]
    #[ignore]
    fn drop_pet() { assert!(f()); }
    #[test]
    fn feed_pet() { todo!() }
}
""",
    "src/test/java/ATest.java": """class ATest {
    @Test @DisplayName("list pets") void one() { assertEquals(1, api.addPet(1)); }
    @Test @Disabled void dropPet() { assertTrue(f()); }
    @Test void feedPet() { /* getPet */ }
}
""",
    "src/test/kotlin/ATest.kt": """class ATest {
    @Test
    fun `list pets works`() { assertEquals(1, api.addPet(1)) }
    @Test
    @Ignore
    fun dropPet() { assertTrue(f()) }
    @Test
    fun feedPet() = runTest { }
    // getPet
}
""",
    "A.Tests/ATests.cs": """public class ATests {
    [Fact] public void ListPets_Works() { Assert.Equal(1, api.AddPet(1)); }
    [Fact(Skip = "later")] public void DropPet() { Assert.True(F()); }
    [Fact] public void FeedPet() { /* getPet */ }
}
""",
    "Tests/ATests/ATests.swift": """import XCTest
final class ATests: XCTestCase {
    func testListPets() { XCTAssertEqual(api.addPet(1), 1) }
    func testDropPet() throws { throw XCTSkip("later") }
    func testFeedPet() { }
    // getPet
}
""",
}
BODY = "(c):\n    assert c.ok\n"


@pytest.mark.parametrize("path", SUITES)
def test_only_a_test_that_can_run_counts(path):
    check = covers({path: SUITES[path]}, ["listPets", "addPet", "dropPet", "feedPet", "getPet"], by="tests")
    assert (check.status, check.missing) == (Status.FAIL, ("dropPet", "feedPet", "getPet"))


@pytest.mark.parametrize(
    ("text", "named", "unnamed"),
    [
        (f"def test_read_items{BODY}", ["read_items"], ["read_item"]),
        (f"def test_read_user_me_twice{BODY}", ["readUserMe"], ["readUser"]),
        (f"def test_req_1_2{BODY}", ["REQ-1.2"], ["REQ-12"]),
        (f"def test_get_http_status{BODY}", ["getHTTPStatus"], ["getHTTPStat"]),
        (f"def test_create_user{BODY}", ["users-create_user"], ["private-create_user"]),
        ("def test_a(c):\n    assert c.get('/pets/1').read_item_by_id\n", ["/pets/1"], ["/pets", "read_item"]),
        ("def test_a(c):\n    assert c.first()\n    return\n    c.second()\n", ["first"], ["second"]),
        (f"A = ['one']\nB = ['two']\n@mark.parametrize('c', A)\ndef test_a{BODY}", ["one"], ["two"]),
        (f"import pytest\npytestmark = pytest.mark.skip\ndef test_one{BODY}", [], ["one"]),
        (f"def helper_one{BODY}def test_two():\n    assert True\n", [], ["one", "two"]),
    ],
)
def test_what_a_test_names(text, named, unnamed):
    assert covers({"tests/test_users.py": text}, named + unnamed, by="tests").missing == tuple(unnamed)


def test_a_focused_test_switches_the_others_off():
    text = 'it.only("one", () => { expect(f()).toBe(1); });\nit("two", () => { expect(f()).toBe(1); });\n'
    assert covers({"a.test.js": text}, ["one", "two"], by="tests").missing == ("two",)


def test_in_narrows_the_tests():
    files = {"tests/api/test_a.py": f"def test_one{BODY}", "tests/test_b.py": f"def test_two{BODY}"}
    assert covers(files, ["one", "two"], by="tests", **{"in": "tests/api/**"}).missing == ("two",)


def test_tests_that_cannot_be_read_are_unchecked_only_where_they_may_matter():
    files = {"spec/pets_spec.rb": "it 'can list pets' do\n  expect(x).to eq 1\nend\n"}
    assert covers(files, ["listPets"], by="tests").status is Status.UNCHECKED
    assert covers(files, ["listPets", "addPet"], by="tests").status is Status.FAIL


def test_each_file_owes_the_set_and_a_missing_one_owes_all():
    check = covers({"de.md": "a b", "fr.md": "a"}, ["a", "b"], {"lang": ["de", "fr", "ja"]}, **{"in": "{lang}.md"})
    assert (check.observed, check.expected, check.missing) == (3, 6, ("fr/b", "ja/a", "ja/b"))
    assert check.matrix.holes == (("fr", "b"), ("ja", "a"), ("ja", "b"))


def test_a_file_named_after_a_member_owes_that_member():
    assert covers({"a.md": "a b", "b.md": "later"}, ["a", "b"], **{"in": "{op}.md"}).missing == ("b",)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("app.py", "def one(): ...\n# two\n"),
        ("app.rb", 'puts "a # one" # two\n'),
        ("app.c", "/* It's\n two */\n#define one 1 // two\n"),
        ("app.lua", "-- two\none()\n"),
    ],
)
def test_comments_in_source_do_not_count(path, text):
    assert covers({path: text}, ["one", "two"], **{"in": path}).missing == ("two",)


def test_a_binary_file_is_unchecked_unless_the_others_suffice():
    assert covers({"a.bin": b"\0 one"}, ["one"], **{"in": "a.*"}).status is Status.UNCHECKED
    assert covers({"a.bin": b"\0", "a.md": "one"}, ["one"], **{"in": "a.*"}).status is Status.PASS


@pytest.mark.parametrize(
    ("path", "comment", "unwanted", "is_found"),
    [
        ("a.ts", "// @ts-nocheck", "@ts-nocheck", True),
        ("a.ts", "/* eslint-disable */", "/* eslint-disable */", True),
        ("a.ts", "// eslint-disable-next-line no-console, no-alert", "no-alert", True),
        ("a.ts", "// eslint-disable-next-line eqeqeq", "eslint-disable-next-line eqeqeq", True),
        ("a.py", "x = 1  # too long  # noqa: E501", "# noqa: E501", True),
        ("a.py", "x = 1  # type: ignore[misc]", "type: ignore", True),
        ("a.go", "//nolint:errcheck", "nolint", True),
        ("a.ts", "// This file once had @ts-nocheck.", "@ts-nocheck", False),
        ("a.ts", "// eslint-disable-line no-console -- was as any", "as any", False),
    ],
)
def test_lacks_finds_directives_and_no_remarks(path, comment, unwanted, is_found):
    contract = {"steps": [{"id": "s", "produces": path, "lacks": unwanted}]}
    files = {path: f"y = 2\n{comment}\n"}
    [check] = judge_files(files, {}, contract=contract, select=["confident-stub/forbidden-text"])
    assert check.status is (Status.FAIL if is_found else Status.PASS)
    assert [place.line for place in check.locations if place.path == path] == ([2] if is_found else [])


KIRO = """# Plan
- [ ] 1. Store notes
  - [-] 1.1 Write the store
    - _Requirements: 1.1_
  - [ ]* 1.2 Write property tests
    - [ ] for long notes
- [~] 2. Show notes
"""
SPEC_KIT = """## Phase 3: User Story 1
### Tests for User Story 1 (OPTIONAL - only if tests requested)
- [ ] T001 [P] [US1] Contract test for the list
### Implementation
- [ ] T002 [US1] Add an optional title
- [ ] T003 [P] [US1] Add a cache (optional)
"""


def checklist(before, now):
    contract = {"checklist": "tasks.md"}
    [check] = judge_files({"tasks.md": now}, {"tasks.md": before}, contract=contract, select=["silent-skip/open-items"])
    return check.status, check.observed, check.expected


def test_kiro_tasks():
    begun = KIRO.replace("[ ] 1.", "[x] 1.").replace("[-]", "[x]")
    assert checklist(KIRO, begun) == (Status.FAIL, 2, 3)
    assert checklist(KIRO, begun.replace("[~]", "[ ]*")) == (Status.FAIL, 2, 3)
    assert checklist(KIRO, begun.replace("[~]", "[x]")) == (Status.PASS, 3, 3)
    assert checklist(KIRO, begun.replace("[~]", "[x]").replace("[ ]*", "[x]")) == (Status.PASS, 4, 4)


def test_spec_kit_tasks():
    assert checklist(SPEC_KIT, SPEC_KIT.replace("Implementation", "Implementation (optional)")) == (Status.FAIL, 0, 1)
    assert checklist(SPEC_KIT, SPEC_KIT.replace("[ ] T002", "[X] T002")) == (Status.PASS, 1, 1)


def test_a_task_list_that_is_worked_through_is_quiet(project):
    tasks = f"{KIRO}\n- [ ] T004 [P] [US1] Add the store in src/store.py\n"
    project.begin({".kiro/specs/a/tasks.md": tasks}, "checklist: .kiro/specs/a/tasks.md\n")
    done = tasks.replace("[ ] 1.", "[x] 1.").replace("[-]", "[x]").replace("[~]", "[x]").replace("[ ] T", "[X] T")
    project.write({".kiro/specs/a/tasks.md": done, "src/store.py": "NOTES = {'first': 'Hello'}\n"})
    outcome = project.judge("--strict")
    assert outcome.code == 0, outcome.out


def test_a_verified_file_lacks_a_directive_which_contains_does_not_see(project):
    steps = "[{id: a, verify: {file: a.ts, lacks: ts-nocheck}}, {id: b, verify: {file: a.ts, contains: ts-nocheck}}]"
    project.begin({"a.ts": "// @ts-nocheck\nexport const a = 1;\n"}, f"steps: {steps}\n")
    assert {check["step"] for check in project.judge().checks("fail")} == {"a", "b"}


@pytest.mark.parametrize(("keys", "said"), [("", "needs `in` or `by`"), (", by: tests, in: transcript", "does not go")])
def test_covers_needs_one_place_to_look(project, keys, said):
    outcome = project.begin({}, f"sets: {{op: [a]}}\nsteps: [{{id: s, covers: {{set: op{keys}}}}}]\n").detect("plan")
    assert outcome.code == 2
    assert "step.yaml:2" in outcome.err
    assert said in outcome.err
