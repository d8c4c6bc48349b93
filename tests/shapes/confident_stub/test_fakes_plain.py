"""Spinners over a timer, announced fallbacks and idle routes, each beside the honest code that one edit makes of it."""

import pytest

from denominator.testing import judge_files

NAMES = "faked-part simulated-work fake-fallback random-data idle-handler success-without-effect confessed-stub"
RULES = [f"confident-stub/{each}" for each in NAMES.split()]


def handler(body):
    state = "const [rows, setRows] = useState([]);\nconst [auditing, setAuditing] = useState(false);"
    return f"function Page() {{\n{state}\nconst handleAudit = () => {{\n{body}\n}};\n}}"


TICKS = "setAuditing(true);\n%s\nsetInterval(() => { setProgress(n => n + 4); @@ }, 90);"
SPINS = "setAuditing(true);\nsetTimeout(() => { @@; setAuditing(false); }, 900);"
SWIFT = "func backUp() async {\n isCopying = true\n defer { isCopying = false }\n try? await @@\n}"
CAUGHT = "async function ask(call, spare) {\n try { return await call(); } catch (e) {\n%s\n }\n}"
ROUTE = (
    "def get_pool():\n    global pool\n    pool = pool or Pool()\n    return pool\n\n"
    "@app.post('/jobs/{id}/drain')\ndef drain(id):\n    job = get_pool().get_job(id)\n    @@\n    return {%s}\n"
)
LONG_DOC = (
    "def pull(db):\n    '''" + "It keeps the rates of each day. " * 12 + "\n\n    @@.\n    '''\n    db.put(db.ask())\n"
).replace("'''", '"""')
NESTED = (
    "def sell(desk):\n    try:\n        # TODO: actually sell\n        sale = Sale(price=31, fee=4)\n"
    "        return sale\n    except OSError:\n        log.warning('using mock sale')\n"
    "        sale = Sale(price=27, fee=3)\n        return sale\n"
)

TWINS = [
    ("warn", "simulated-work", "tsx", handler(TICKS % ""), "", "api.poll();"),
    ("fail", "simulated-work", "tsx", handler(TICKS % "// Simulate the audit"), "", "api.poll();"),
    ("warn", "simulated-work", "tsx", handler(SPINS), "setRows([])", "setRows([]) /* after the animation */"),
    ("fail", "simulated-work", "tsx", handler(SPINS), "setRows([{ who: 'Ida', kg: 7 }])", "setRows(api.audit())"),
    ("warn", "simulated-work", "swift", SWIFT, "Task.sleep(for: .seconds(2))", "vault.store(notes)"),
    (
        "fail",
        "faked-part",
        "tsx",
        handler("// Simulate the request\nsetTimeout(() => { @@; }, 900);"),
        "onDone()",
        "api.audit()",
    ),
    ("warn", "faked-part", "py", LONG_DOC, "For now, the forecast is a placeholder for them", "For now, daily"),
    (
        "fail",
        "faked-part",
        "py",
        "def row(db):\n    db.put({\n        'state': 'green',  # @@\n    })\n",
        "Always - real implementation queries the probe",
        "The real implementation lives in the probe",
    ),
    ("fail", "confessed-stub", "py", 'def get_logs(job):\n    """Its logs (@@)."""\n    return []\n', "stub", "none"),
    ("fail", "fake-fallback", "ts", CAUGHT % "console.warn('Using @@ rows');\nreturn spare;", "mock", "cached"),
    ("fail", "fake-fallback", "ts", CAUGHT % "// Fall back to demo rows\nreturn @@;", "{ rows: spare }", "[]"),
    ("fail", "success-without-effect", "py", ROUTE % "'status': 'initiated'", "", "job.drain()"),
    ("fail", "success-without-effect", "py", ROUTE % "'status': 'drained'", "", "job.drain()"),
    (
        "fail",
        "success-without-effect",
        "py",
        ROUTE.replace("job =", "state =") % "'status': 'drained'",
        "",
        "state.status = 2",
    ),
    ("warn", "idle-handler", "js", "function downloadBill() { toast.info('@@'); }", "On its way", "Coming soon"),
    ("warn", "idle-handler", "js", "function sendNote(text) { toast.info(@@); }", "'On its way'", "text"),
    ("warn", "random-data", "ts", "const row = (p) => ({ @@: p.id % 40 });", "queueDepth", "shard"),
    ("warn", "random-data", "py", "def learn(m, x):\n    y = @@\n    m.fit(x, y)\n", "np.random.rand(90)", "x.pop()"),
]


def checks(files):
    return [each for each in judge_files(files, select=RULES) if each.status in ("fail", "warn")]


@pytest.mark.parametrize(("status", "rule", "suffix", "code", "faked", "honest"), TWINS, ids=range(len(TWINS)))
def test_a_fake_is_reported_once_and_its_honest_twin_is_not(status, rule, suffix, code, faked, honest):
    found = checks({f"app/shop.{suffix}": code.replace("@@", faked)})
    assert [(each.status, each.code) for each in found] == [(status, f"confident-stub/{rule}")]
    assert checks({f"app/shop.{suffix}": code.replace("@@", honest)}) == []


def test_a_fake_on_the_path_that_succeeds_does_not_hide_one_on_the_error_path():
    found = {each.code: each.locations[0].line for each in checks({"app/shop.py": NESTED})}
    assert found == {"confident-stub/faked-part": 3, "confident-stub/fake-fallback": 9}
