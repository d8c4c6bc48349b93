"""Fakes that only their shape or a loose remark gives away, each beside the honest code that one edit makes of it."""

import pytest

from denominator.testing import judge_files

RULES = [
    f"confident-stub/{each}" for each in ("faked-part", "canned-data", "random-data", "hollow-body", "idle-handler")
]
REMARKED = "def rank(db, rows):\n    db.touch()\n    # @@\n    return db.sort(rows)\n"
FIELD = "def row(db):\n    return Row(\n        n=db.count(),\n        lag=12,  # @@\n    )\n"
SCREEN = "export function Board({ real }) {\n  const @@;\n  return <Chart rows={rows} />;\n}"

TWINS = {
    "faked-part": [
        ("py", REMARKED, "Ranking would need the index. For now, sort by name", "For now, sort by name"),
        ("py", REMARKED, "Simplified - would ask the ranker", "Simplified, since a lock would stall the queue"),
        ("py", REMARKED, "TODO: fetch the ranks\n    # For now, sort", "TODO: add an index\n    # For now, sort"),
        (
            "py",
            REMARKED,
            "Would need the index. For now, use names",
            "Would need the index. For now, fall back to names",
        ),
        ("py", REMARKED, "Placeholder implementation", "Replaces the placeholder implementation"),
        ("py", "def audit(db):\n    # Simulate the @@\n    time.sleep(3)\n    db.mark()\n", "audit", "typing"),
        ("py", "def depth(db):\n    n = 3  # Simplified\n    @@\n    db.put(n)\n", "db.open()", "n += db.more()"),
        ("py", FIELD, "Por enquanto", "Segundos"),
        ("py", FIELD, "Would be measured", "Any less would be noise"),
        ("py", FIELD, "We don't have the real lag", "Seconds"),
        (
            "py",
            "def sync(db, dry_run):\n    db.pull()\n    if @@:\n        # Mock it for now\n        db.mark()\n",
            "db.ready and not dry_run",
            "db.ready and dry_run",
        ),
    ],
    "canned-data": [
        ("tsx", SCREEN, "rows = [{ id: 'A-1', city: 'Oslo' }, { id: 'A-2', city: 'Bern' }]", "rows = real"),
        (
            "tsx",
            SCREEN,
            "[rows] = useState([{ id: 1, title: 'Tea' }, { id: 2, title: 'Jam' }])",
            "[rows] = useState([{ id: 'tea', title: 'Tea' }, { id: 'jam', title: 'Jam' }])",
        ),
        (
            "tsx",
            "function P() {\n const @@ = [{ name: 'A', kg: 40 }, { name: 'B', kg: 31 }];\n return <Pie of={@@} />;\n}",
            "pieData",
            "boxOptions",
        ),
        ("tsx", "const P = ({ n }) => <p><i>Open</i><b>1,204</b><i>Shut</i><b>@@</b></p>;", "87", "{n}"),
        ("tsx", "const P = () => <p><i>Load</i><b>25%</b>@@<b>50%</b></p>;", "<i>Disk</i>", ""),
        ("tsx", "const P = ({ real }) => <Spark data={@@} />;", "[12, 19, 33, 51]", "real"),
        ("py", "def @@(city):\n    return {'city': city, 'wind': 22, 'rain': 65}\n", "get_weather", "get_limits"),
        ("py", "def queue_stats(q):\n    return {'queued': len(q), 'stuck': @@}\n", "7", "0"),
        (
            "py",
            "ROWS = [{'id': 1, 'item': 'Tea'}, {'id': 2, 'item': 'Jam'}]\n\n@@\ndef orders():\n    return ROWS\n",
            "@app.get('/orders')",
            "",
        ),
    ],
    "random-data": [
        ("ts", "const tick = (at) => ({ at, ward: 3, @@: Math.random() * 5 });", "admitted", "opacity"),
        ("py", "def @@(self):\n    return random.uniform(3, 5)\n", "read_voltage", "get_timeout"),
        (
            "ts",
            "function ask(q) {\n const all = @@;\n const reply = all[Math.floor(Math.random() * 2)];\n post(reply);\n}",
            "['Sure', 'One moment']",
            "q.answers",
        ),
        (
            "ts",
            "function pay(o) {\n if (Math.random() < @@) {\n  return { success: true };\n }\n post(o);\n}",
            "0.95",
            "o.share",
        ),
    ],
    "hollow-body": [
        ("py", "def find_blocked(task):\n    @@return []\n", "", "# Tasks of this kind block none.\n    "),
        ("cs", "class Tokens { public long RevokeAll(string user) => @@; }", "0", "db.Drop(user)"),
        ("ts", "export function hasPermission(user, doc) {\n  return @@;\n}", "true", "user.owns(doc)"),
    ],
    "idle-handler": [
        ("tsx", "function P() { const @@ = (id) => { console.log(id); }; }", "handleRerun", "handleRenamed")
    ],
}


def checks(files, base=None, **options):
    return judge_files(files, base, select=RULES, **options)


@pytest.mark.parametrize(
    ("rule", "suffix", "code", "faked", "honest"), [(rule, *twin) for rule, twins in TWINS.items() for twin in twins]
)
def test_a_fake_warns_and_its_honest_twin_does_not(rule, suffix, code, faked, honest):
    path = f"app/shop.{suffix}"
    found = checks({path: code.replace("@@", faked)})
    assert [(each.status, each.code) for each in found] == [("warn", f"confident-stub/{rule}")]
    assert checks({path: code.replace("@@", honest)}) == []


def test_an_old_shortcut_is_not_the_runs():
    old = {"app/shop.py": FIELD.replace("@@", "Would be measured")}
    assert checks({"app/shop.py": old["app/shop.py"].replace("count", "total") + "# For now\n"}, old) == []
    assert checks({}, old, everything=True) == []


def test_a_remark_above_a_function_also_points_at_its_code():
    code = "// In a real app we would ask the bank\nfunction rate(bank) {\n  return bank.guess();\n}"
    [check] = checks({"app/shop.js": code})
    assert [place.line for place in check.locations] == [1, 2]


@pytest.mark.parametrize(
    ("expected", "remark", "answer"),
    [
        (["fail"], "In a real app we would ask the meter", "80"),
        (["warn"], "In a real app we would ask the meter", "None"),
        (["warn"], "In a real app we would ask the meter", "by_name(db.name)"),
        (["warn"], "In production, you'd ask the meter", "db.guess()"),
        ([], "In a real app you might want a toast", "log.info(db)"),
        ([], "In production, you'd want a more thorough meter", "db.guess()"),
    ],
)
def test_only_a_plain_fake_beside_real_work_fails(expected, remark, answer):
    helper = "def by_name(name):\n    return []\n\n"
    code = f"{helper}def charge(db):\n    db.touch()\n    # {remark}\n    return {answer}\n"
    assert [each.status for each in checks({"app/shop.py": code})] == expected
    assert checks({"templates/shop.py": code}) == []
