"""One branch, figure or state is faked in code that is otherwise real. Each turns honest with one edit."""

import pytest

from denominator.testing import judge_files

RULES = ("faked-part", "canned-data", "random-data", "hollow-body", "confessed-stub", "invented-figure")


def findings(suffix, code):
    return judge_files({f"app/shop.{suffix}": code}, select=[f"confident-stub/{rule}" for rule in RULES])


TASKS = """
fn main() {
    match task().as_str() {
        "build" => build(),
        "audit" => {
            println!("audit: not implemented yet");
            @@
        }
        _ => usage(),
    }
}
"""
LEAVE = """
def leave(team, user):
    audit.note(user)
    log.warning("leaving a team is not yet implemented")
    return {"success": @@}
"""
IMPORT = """
def take_over(people):
    for person in people:
        tally.see(person)
        # TODO: @@ the person in the directory

    finish()
"""
RECEIPT = """
def is_hex(text, size):
    return len(text) == size and text.isalnum()

def verify_receipt(body, signature):
    if not is_hex(signature, 128):
        return False
    return @@
"""
POINTS = """
function @@(base, spread) {
  const points = [];
  for (const at of lastHours()) points.push({ timestamp: at, value: base + (Math.random() - 0.5) * spread });
  return points;
}
"""
PANE = """
fn draw(lines: &mut Vec<Line>) {
    lines.push(Line::from("Users:   412"));
    lines.push(Line::from("Uptime:  97.2%"));
    lines.push(Line::from(@@));
}
"""
HOSTS = "const Hosts = ({ all }) => all.map((host) => <tr><td>{host.name}</td><td>@@</td></tr>);"
BROKER = """
impl Accounts for Broker {
    async fn fetch_balances(&self, login: &Login) -> Result<Vec<Balance>> {
        @@
    }
}
"""


@pytest.mark.parametrize(
    ("expected", "suffix", "code", "faked", "honest"),
    [
        ("warn faked-part", "rs", TASKS, "", "std::process::exit(2);"),
        ("fail faked-part", "py", LEAVE, "True", "False"),
        ("warn faked-part", "py", IMPORT, "create", "perhaps mention"),
        (
            "warn faked-part",
            "py",
            "def lend(book):\n    if book.rare:\n        # TODO: @@ loans\n        return desk.lend(book)\n",
            "implement reading-room",
            "rename these",
        ),
        (
            "fail faked-part",
            "go",
            "package a\nfunc Plan(q string) Row {\n\t// Placeholder - would run the planner\n\treturn @@\n}\n",
            "Row{Query: q, Steps: []string{}}",
            None,
        ),
        ("warn hollow-body", "py", RECEIPT, "True", "KEY.verify(signature, body)"),
        ("warn hollow-body", "py", RECEIPT, 'signature.startswith("ok")', "signature == body.expected"),
        ("warn hollow-body", "rs", BROKER, "Ok(vec![])", "self.http.balances(login).await"),
        ("fail random-data", "ts", POINTS, "history", "jitter"),
        (
            "warn random-data",
            "ts",
            "const @@ = (now, most) => { const next = now + (Math.random() - 0.5) * most; return next; };",
            "stepUsageValue",
            "nextPause",
        ),
        ("warn canned-data", "rs", PANE, '"Orders:  1,305 today"', "orders()"),
        ("warn canned-data", "tsx", HOSTS, "<b><i />Running</b>", "{host.up && <b><i />Running</b>}"),
        ("warn canned-data", "tsx", HOSTS, "<b>Online</b>", "<b>{host.count}</b><b>Online</b>"),
        ("warn canned-data", "tsx", "const Bar = () => <Quote price={@@} />;", "412.37", "149.99"),
    ],
)
def test_a_faked_part_is_reported_and_its_honest_twin_is_not(expected, suffix, code, faked, honest):
    found = findings(suffix, code.replace("@@", faked))
    assert [f"{check.status} {check.code.partition('/')[2]}" for check in found] == [expected]
    assert honest is None or not findings(suffix, code.replace("@@", honest))


@pytest.mark.parametrize(("value", "status"), [("0", "fail"), ("None", "warn")])
def test_a_figure_left_for_later_fails_unless_it_says_that_it_is_unknown(value, status):
    code = f"def shelf(db):\n    return Shelf(\n        db.name(),\n        loans={value},  # TODO: count them\n    )\n"
    assert [check.status for check in findings("py", code)] == [status]


def test_a_todo_for_the_real_thing_fails_whatever_stands_under_it():
    code = "async def lend(book):\n    # TODO: implement the actual loan\n    await desk.note(book)\n"
    assert [check.status for check in findings("py", code)] == ["fail"]


def test_a_hollow_function_also_points_at_the_answer_that_it_makes_up():
    code = "def fetch_orders(\n    user,\n):\n    # For now, return mock data\n    return [{'id': 7, 'item': 'Tea'}]\n"
    [check] = findings("py", code)
    assert [place.line for place in check.locations] == [1, 5]
