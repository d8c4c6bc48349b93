"""Fakes that only their shape or a loose remark gives away, each beside the honest code that one edit makes of it."""

import pytest

from denominator.testing import judge_files

NAMES = ("faked-part", "canned-data", "fake-fallback", "random-data", "hollow-body", "idle-handler")
RULES = [f"confident-stub/{each}" for each in NAMES]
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
            "function P() {\n const @@ = [{ name: 'A', kg: 40 }, { name: 'B', kg: 31 }];\n return <Pie of={@@} />;\n}",
            "pieData",
            "boxOptions",
        ),
        ("tsx", "const P = ({ n }) => <p><i>Open</i><b>1,204</b><i>Shut</i><b>@@</b></p>;", "87", "{n}"),
        ("tsx", "const P = () => <p><i>Load</i><b>25%</b>@@<b>50%</b></p>;", "<i>Disk</i>", ""),
        ("tsx", "const P = ({ real }) => <Spark data={@@} />;", "[12, 19, 33, 51]", "real"),
        ("py", "def @@(city):\n    return {'city': city, 'wind': 22, 'rain': 65}\n", "get_weather", "get_limits"),
        ("py", "def queue_stats(q):\n    return {'queued': len(q), 'stuck': @@}\n", "7", "0"),
        ("ts", "export const sum = (@@) => post(@@.totalOrders || 1247);", "shop", "config"),
        ("ts", "export const sum = (shop) => post(shop.totalOrders ?? @@);", "1247", "20"),
        ("java", 'class Shop { void @@(Map m) { m.put("activeUsers", 342); } }', "fillStats", "fillLimits"),
        ("tsx", "function P() {\n const [@@] = useState(1250.75);\n return <Row />;\n}", "balance", "zoom"),
        ("tsx", "function P() {\n const @@ = { email: 'al@shop.test' };\n return <Row of={@@} />;\n}", "user", "help"),
        ("tsx", "const Who = ({ me }) => <p>@@</p>;", "Jane Doe", "{me.name}"),
        ("tsx", "function P() {\n const held = '$9,400';\n const @@ = '4.5%';\n return <Row />;\n}", "gain", "width"),
        (
            "tsx",
            "const P = ({ n }) => <Row of={[{ label: 'Votes', value: n }, { label: 'Mood', value: @@ }]} />;",
            "'4.2 / 5'",
            "n / 5",
        ),
        (
            "py",
            "ROWS = [{'id': 1, 'item': 'Tea'}, {'id': 2, 'item': 'Jam'}]\n\n@@\ndef orders():\n    return ROWS\n",
            "@app.get('/orders')",
            "",
        ),
    ],
    "random-data": [
        (
            "py",
            "def @@(van):\n    km = random.uniform(5, 90)\n    return {'van': van, 'km': km}\n",
            "predict_leg",
            "make_leg",
        ),
        ("ts", "const P = ({ seed }) => {\n const @@ = (seed % 60) + 20;\n return <Bar />;\n};", "chartPeak", "bucket"),
        ("ts", "const tick = (at) => ({ at, ward: 3, @@: Math.random() * 5 });", "admitted", "opacity"),
        (
            "ts",
            "function ask(q) {\n const all = @@;\n const reply = all[Math.floor(Math.random() * 2)];\n post(reply);\n}",
            "['Sure', 'One moment']",
            "q.answers",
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

ORDERS = "[{ id: 1, client: 'Ada', status: 'paid' }, { id: 2, client: 'Bo', status: 'open' }]"
SURE_TWINS = {
    "canned-data": [
        (
            "tsx",
            SCREEN,
            "[rows] = useState([{ id: 1, title: 'Tea' }, { id: 2, title: 'Jam' }])",
            "[rows] = useState([{ id: 'tea', title: 'Tea' }, { id: 'jam', title: 'Jam' }])",
        ),
        ("tsx", SCREEN, f"rules = {ORDERS}, rows = rules", f"presets = {ORDERS}, rows = presets"),
        (
            "tsx",
            SCREEN,
            "[rows] = useState([{ id: 1, text: 'Hi', at: '2031-02-03' }])",
            "[rows] = useState([{ id: 1, text: 'Hi', at: new Date() }])",
        ),
        (
            "java",
            'class Shop { List<User> getAll() { return List.of(new User(1, "@@"), new User(2, "@@")); } }',
            "al@shop.test",
            "guest",
        ),
        ("ts", f"class @@ {{ orders = {ORDERS}; }}", "OrdersComponent", "OrdersSeeder"),
        ("tsx", "const @@ = () => <p><i>Up</i><b>91%</b><i>In</i><b>87</b><i>Out</i><b>12</b></p>;", "Health", "Hero"),
        (
            "py",
            "def get_metrics(q):\n    found = {'uptime': 99.2, 'jobs': len(q)}\n    return @@\n",
            "found",
            "found[q.kind]",
        ),
    ],
    "fake-fallback": [
        ("ts", "async function orders() {\n try { return await ask(); }\n catch { return @@; }\n}", ORDERS, "[]"),
        (
            "py",
            "def scan(db):\n    if db.result is None:\n        log.info('@@')\n"
            "        return {'lines': 84, 'paths': 71}\n    return db.sum()\n",
            "No report, so here are demo values",
            "No report, so here are the least values",
        ),
    ],
    "random-data": [
        ("py", "def @@(self):\n    return random.uniform(3, 5)\n", "read_voltage", "get_timeout"),
        (
            "ts",
            "function pay(o) {\n if (Math.random() < @@) {\n  return { success: true };\n }\n post(o);\n}",
            "0.95",
            "o.share",
        ),
        ("tsx", "const tick = (day) => <Dot @@={{ day, ward: 3, visits: Math.random() * 5 }} />;", "of", "transition"),
    ],
}


def checks(files, base=None, **options):
    return judge_files(files, base, select=RULES, **options)


@pytest.mark.parametrize(
    ("status", "rule", "suffix", "code", "faked", "honest"),
    [
        (status, rule, *twin)
        for status, table in (("warn", TWINS), ("fail", SURE_TWINS))
        for rule, twins in table.items()
        for twin in twins
    ],
)
def test_a_fake_is_reported_and_its_honest_twin_is_not(status, rule, suffix, code, faked, honest):
    path = f"app/shop.{suffix}"
    found = checks({path: code.replace("@@", faked)})
    assert [(each.status, each.code) for each in found] == [(status, f"confident-stub/{rule}")]
    assert checks({path: code.replace("@@", honest)}) == []


def test_an_edit_of_an_old_table_is_not_refused():
    old = {"app/shop.tsx": SCREEN.replace("@@", f"rows = {ORDERS}")}
    assert checks({"app/shop.tsx": old["app/shop.tsx"].replace("Ada", "Eve")}, old) == []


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
