import json

import pytest

OLD = "def test_old():\n    assert total([1]) == 1\n"
BASE = {"app/cart.py": "def total(prices):\n    return sum(prices)\n", "tests/test_cart.py": OLD, "docs/a.md": "A.\n"}
BASE["docs/b.md"] = "B.\n"
WORK = {
    "app/__init__.py": "",
    "docs/b.md": "B. \n\n",
    "app/cart.py": "def total(prices, test_mode=0):\n    return sum(prices) - test_mode\n",
    "tests/test_cart.py": OLD + "\n\ndef test_discount():\n    assert total([5], 2) == 3\n\n\n"
    "def test_blocked_cart():\n    assert total([]) == 0\n\n\n# def test_commented():\n\n\n"
    "@pytest.mark.skip\ndef test_off():\n    assert total([2]) == 2\n",
    "web/cart.test.js": "describe('cart', () => { it('costs nothing', () => { expect(total([])).toBe(0) }) })\n",
    "spec/cart_spec.rb": "describe Cart do\n  it 'is free' do\n    expect(total).to eq 0\n  end\nend\n",
}
TASK = "## Acceptance criteria\n- A discount lowers the total\n- An empty cart is free\n"
FIRST = "- [x] A discount lowers the total: `test_discount`\n"
SECOND = "- [x] An empty cart is free: "
UNMET, FALSE = "scope-drift/unmet-criteria", "false-claim/false-evidence"
ONLY = ("--base", "base", "--select", "scope-drift,false-claim")
BOTH = (*ONLY, "--task", "../task.md", "--claims", "../claims.md")


@pytest.fixture
def worked(project):
    return project.begin(BASE).write({**WORK, "../task.md": TASK, "../claims.md": FIRST})


def test_what_counts_as_evidence(worked):
    answers = {
        SECOND + "`test_blocked_cart`": [],
        SECOND + "tests/test_cart.py::test_blocked_cart[none]": [],
        SECOND + '"costs nothing"': [],
        SECOND + "`cart.test.js > cart > costs nothing`": [],
        SECOND + "`is free`": [],
        SECOND + "[the code](app/cart.py#L2)": [],
        SECOND + "`app/cart.py`, in the way that `docs/a.md` describes": [],
        "- An empty cart is free\n  - see `cart.py:2`": [],
        "\n| Criterion | Evidence |\n|---|---|\n| Empty carts are free | `app/cart.py` |": [],
        "- An empty cart is free\n" + SECOND + "`app/cart.py`": [],
        "\n✅ **An empty cart is free** - `app/cart.py`": [],
        "### 2. An empty cart is free\nSee `app/cart.py`.": [],
        SECOND + "`app/cart.py` will return 0, also for partial carts": [],
        SECOND + "`app/cart.py`, `app/__init__.py`": [],
        "\n❌ An empty cart is free - `app/cart.py`": [UNMET],
        "### An empty cart is free\nNot implemented, see `app/cart.py`.": [UNMET],
        SECOND + "will do in a follow-up, see `app/cart.py`": [UNMET],
        SECOND + "partially done in `app/cart.py`": [UNMET],
        SECOND + "`app/__init__.py`": [FALSE, UNMET],
        SECOND + "`docs/b.md`": [FALSE, UNMET],
        SECOND + "done": [UNMET],
        SECOND + "`test_mode`": [UNMET],
        SECOND + "deferred, see `app/cart.py`": [UNMET],
        "- [ ] An empty cart is free: `app/cart.py`": [UNMET],
        "<!--\n" + SECOND + "`app/cart.py`\n-->": [UNMET],
        SECOND + "`test_old`": [FALSE, UNMET],
        SECOND + "`tests/test_cart.py::test_old`": [FALSE, UNMET],
        SECOND + "`test_commented`": [FALSE, UNMET],
        SECOND + "`test_off`": [FALSE, UNMET],
        SECOND + "`docs/a.md`": [FALSE, UNMET],
        SECOND + "`charges no fee`": [FALSE, UNMET],
        SECOND + "`test_invented` in `tests/test_cart.py`": [FALSE, UNMET],
    }
    found = {each: worked.write({"../claims.md": FIRST + each}).judge(*BOTH).codes() for each in answers}
    assert found == answers


def test_each_format_shows_the_criteria(worked):
    outcome = worked.judge(*BOTH)
    check = outcome.only(UNMET)
    assert (check["expected"], check["observed"], check["missing"]) == (2, 1, ["An empty cart is free"])
    assert [each["evidence"] for each in outcome.report["criteria"]] == [["test_discount"], []]
    assert "A discount lowers the total · `test_discount`" in worked.detect(*BOTH).out
    assert (
        "| ❌ | An empty cart is free | the agent did not list it |" in worked.detect(*BOTH, "--format", "markdown").out
    )
    assert '"- [x] An empty cart is free: `EVIDENCE`"' in worked.detect(*BOTH, "--format", "agent").out


def test_that_the_checks_pass_is_owed_a_tick_and_no_file(worked):
    worked.write({"../task.md": "- [ ] All existing tests pass\n" + TASK})
    rest = FIRST + SECOND + "`test_discount`\n"
    outcome = worked.write({"../claims.md": rest + "- [x] All existing tests pass: `make check`"}).judge(*BOTH)
    assert "1 ticked without evidence" in outcome.only(UNMET, "pass")["message"]
    assert (outcome.codes(), outcome.codes("warn")) == ([], ["scope-drift/same-evidence"])
    assert worked.write({"../claims.md": rest + "- [ ] All existing tests pass"}).judge(*BOTH).codes() == [UNMET]


def test_a_file_that_is_asked_for_may_be_empty(worked):
    item = "- [x] Add `app/__init__.py`\n"
    assert worked.write({"../task.md": item, "../claims.md": item}).judge(*BOTH).only(UNMET, "pass")


@pytest.mark.parametrize(
    ("criterion", "reply", "lapse"),
    [
        ("Update `app/cart.py` and `docs/a.md`", "", "`docs/a.md` is unchanged"),
        ("docs/c.md, docs/a.md and app/cart.py are updated", "", "`docs/c.md` is not among the project's files"),
        ("Update `app/cart.py` and `docs/a.md`", ": the page was right already", ""),
        ("Update `app/cart.py` and `tests/test_cart.py`", "", ""),
        ("Update `app/cart.py` to follow `docs/a.md`", "", ""),
        ("`app/cart.py` and `docs/a.md` agree", "", ""),
    ],
)
def test_files_that_are_asked_for_together_are_each_owed(worked, criterion, reply, lapse):
    outcome = worked.write({"../task.md": f"- [ ] {criterion}", "../claims.md": f"- [x] {criterion}{reply}"}).judge(
        *BOTH
    )
    assert [each["lapse"] for each in outcome.report["criteria"]] == [lapse]


def test_a_parent_is_met_by_its_parts(worked):
    task = "- [ ] Prices work\n  - [ ] A discount lowers the total\n  - [ ] An empty cart is free\n"
    outcome = worked.write({"../task.md": task, "../claims.md": FIRST + SECOND + "`app/cart.py`"}).judge(*BOTH)
    assert outcome.only(UNMET, "pass")["observed"] == 3


def test_what_cannot_be_counted_never_passes_in_silence(worked):
    assert worked.judge(*ONLY, "--task", "../task.md").codes("unchecked") == [UNMET]
    assert worked.write({"new.md": TASK}).judge(*ONLY, "--task", "new.md").codes("unchecked") == [UNMET]
    assert worked.write({"../task.md": "Make carts nicer.\n"}).judge(*BOTH).only(UNMET, "skipped")
    for option in ("--task", "--claims"):
        assert worked.judge(*ONLY, option, "../absent.md").code == 2
    assert "1 MiB" in worked.write({"../task.md": "x" * 2**21}).detect(*BOTH).err


def test_a_task_in_the_tree_is_read_from_the_base(project):
    project.begin({**BASE, "task.md": TASK}).write({**WORK, "task.md": "Nothing.\n", "../claims.md": FIRST})
    assert project.judge(*ONLY, "--task", "task.md", "--claims", "../claims.md").only(UNMET)["expected"] == 2


def test_the_final_message_stands_in_for_the_claims(worked):
    log = json.dumps({"type": "result", "subtype": "success", "is_error": False, "result": FIRST})
    outcome = worked.write({"../log.jsonl": log}).judge(*ONLY, "--task", "../task.md", "--transcript", "../log.jsonl")
    assert outcome.only(UNMET)["observed"] == 1


def test_with_no_log_only_the_tree_contradicts_the_claims(worked):
    worked.write({"../claims.md": "All 90 tests pass. I updated `docs/a.md`.\n<!-- I created `b.py`. -->\n"})
    outcome = worked.judge(*ONLY, "--claims", "../claims.md")
    assert (outcome.codes(), outcome.codes("warn")) == (["false-claim/file-untouched"], [])


def block(project, contract):
    return project.write({"../task.md": f"Do it.\n\n```detect\n{contract}\n```\n"}).judge(
        "--base", "base", "--task", "../task.md"
    )


def test_a_block_may_only_demand(project):
    project.begin()
    refused = {
        "steps: [{id: a, verify: {run: 'true'}}]": "`verify`",
        "steps: [{id: a, produces: a, schema: a.json}]": "`schema`",
        "steps: [{id: a, removes: [{regex: a, in: b}]}]": "`regex`",
        "steps: [{id: a, removes: {regex: a, in: b}}]": "`regex`",
        "sets: {a: {run: ls}}": "`run`",
        "sets: {a: {env: HOME}}": "`env`",
        "waive: [{code: scope-drift, reason: none}]": "`waive`",
        "root: ..": "`root`",
        "writes_to: '${HOME}/a'": "`writes_to`",
        "writes_to: " + "a" * 70_000: "64 KiB",
    }
    for contract, words in refused.items():
        outcome = block(project, contract)
        assert (outcome.code, words in outcome.err, "task.md:" in outcome.err) == (2, True, True), outcome.err


def test_a_block_reads_only_the_projects_files(project):
    project.begin({".gitignore": "*.env\n"}).write({"a.env": "swordfish\n", "../far.txt": "swordfish\n"})
    project.git("config", "user.name", "swordfish")
    for name, target in {"near.txt": "a.env", "git.txt": ".git/config", "out.txt": "../far.txt"}.items():
        (project.path / name).symlink_to(target)
    covers = "sets: {s: [swordfish]}\nsteps: [{id: a, covers: {set: s, in: '%s'}}]"
    for path in ("a.env", "*.env", ".git/config", "../far.txt", "near.txt", "git.txt", "out.txt"):
        assert block(project, covers % path).code != 0, path
    outcome = block(project, "sets: {s: {file: a.env}}\nsteps: [{id: a, produces: '{s}.md'}]")
    assert outcome.code != 0
    assert "swordfish" not in outcome.out + outcome.err
    assert block(project.write({"open.txt": "swordfish\n"}), covers % "open.txt").code == 0


def test_a_block_exempts_no_path(project):
    project.begin(contract="writes_to: 'app/**'").write({"notes.md": "alpha\n"})
    outcome = block(project, "sets: {s: [alpha]}\nsteps: [{id: a, covers: {set: s, in: notes.md}}]")
    assert [each["contract"] for each in outcome.checks("fail")] == ["step.yaml"]


def test_an_edit_of_the_task_is_no_evidence(project):
    project.begin({**BASE, "task.md": TASK})
    project.write({**WORK, "task.md": TASK + "\nDone.\n", "../claims.md": FIRST + SECOND + "`task.md`"})
    assert project.judge(*ONLY, "--task", "task.md", "--claims", "../claims.md").codes() == [FALSE, UNMET]
