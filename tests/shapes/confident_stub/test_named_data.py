"""Made-up data that its name or its arithmetic gives away, and the places that a finding lists."""

import pytest

from denominator.testing import judge_files

RULES = [f"confident-stub/{each}" for each in ("canned-data", "fake-fallback", "random-data")]
ROWS = '[{ name: "Oak", city: "Leeds" }, { name: "Elm", city: "Bath" }]'
DATA = {"src/mockData.ts": f"// Until the API is up\nexport const mockShops = {ROWS};\n"}
SCREEN = """import {{ mockShops }} from "./mockData";
export function {name}() {{
  const first = mockShops.slice(0, 1);
  return <List rows={{first}} />;
}}
"""


def findings(files, base=None):
    return [each for each in judge_files(files, base, select=RULES) if each.status in ("fail", "warn")]


def verdicts(files, base=None):
    return [f"{each.status} {each.code.partition('/')[2]}" for each in findings(files, base)]


# The file, its text, what makes it a fake, what makes it honest, and the verdict on the fake
TWINS = {
    "an alias": (
        "src/a.ts",
        f"const @@ = {ROWS};\nexport const shops = @@;",
        "mockShops",
        "ourShops",
        "fail canned-data",
    ),
    "a default": (
        "src/a.tsx",
        f"const @@ = {ROWS};\nexport function Shops({{ rows = @@ }}) {{ return <List rows={{rows}} />; }}",
        "mockShops",
        "mockExams",
        "fail canned-data",
    ),
    "a generator": (
        "app/risk.py",
        "def exposure(desk):\n    return total(desk.@@(50))\n",
        "generate_synthetic_trades",
        "get_sample_rates",
        "warn canned-data",
    ),
    "a service": (
        "app/shop.py",
        "class Shop:\n    def __init__(self, bank=None):\n        self.bank = bank or @@()\n",
        "MockBank",
        "LocalBank",
        "warn canned-data",
    ),
    "a switch": (
        "src/a.ts",
        "export function open(s) { return s.@@ ? mockLedger() : ledger(); }",
        "isDown",
        "demoMode",
        "warn canned-data",
    ),
    "a user": (
        "src/a.ts",
        "export function orders() { const mockUserId = @@; return db.orders(mockUserId); }",
        '"u-1"',
        "session.id()",
        "warn canned-data",
    ),
    "a preview": (
        "App/Trips.swift",
        "let screen = @@ { TripList(trips: Trip.sampleTrips) }\n",
        "Window",
        "Preview",
        "warn canned-data",
    ),
    "a list's first state": (
        "src/a.tsx",
        'const @@ = [{ id: 1, name: "Oak" }, { id: 2, name: "Elm" }];\nexport const A = () => <List rows={@@} />;',
        "initialShops",
        "defaultShops",
        "warn canned-data",
    ),
    "a page of settings": (
        "src/settings/Team.tsx",
        'const team = [{ id: 1, by: "@@" }, { id: 2, by: "@@" }];\nexport const Team = () => <List rows={team} />;',
        "al@shop.test",
        "Owner",
        "fail canned-data",
    ),
    "a chart": (
        "src/a.tsx",
        'const days = [{ name: "Oak", n: 30 }, { name: "Elm", n: 55 }];\nexport const A = () => <Bars @@={days} />;',
        "data",
        "ticks",
        "fail canned-data",
    ),
    "owned strings": (
        "src/pods.rs",
        "pub fn list_pods() -> Vec<Pod> {\n"
        '    vec![Pod { id: "p-1".to_string(), on: @@.into() }, Pod { id: "p-2".to_string(), on: @@.into() }]\n}\n',
        '"east"',
        "host()",
        "warn canned-data",
    ),
    "a guessed price": (
        "app/feed.py",
        "def get_@@():\n    try:\n        return feed.ask()\n    except OSError:\n        return 3200\n",
        "gold_price",
        "rate_limit",
        "warn fake-fallback",
    ),
    "a stock analysis": (
        "app/review.py",
        """
        def fallback_analysis():
            return {"licence": "permissive", @@}
        def review(model, text):
            try:
                return model.ask(text)
            except OSError:
                return fallback_analysis()
        """,
        '"risk": "low"',
        '"error": "the model is down"',
        "warn fake-fallback",
    ),
    "a hash": (
        "app/jobs.py",
        "def report(job):\n    return {'@@': 80 + hash(job) % 15}\n",
        "accuracy",
        "port",
        "warn random-data",
    ),
    "a wave": (
        "src/a.ts",
        "export const day = (hours) => hours.map((h) => ({ h, @@: 50 + Math.sin(h) * 9 }));",
        "latency",
        "y",
        "warn random-data",
    ),
    "a sensor": (
        "app/probe.py",
        "import random\ndef poll(bus):\n    @@ = random.uniform(18, 24)\n    bus.publish(@@)\n",
        "temperature",
        "jitter",
        "fail random-data",
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_fake_is_told_from_its_honest_twin(name):
    path, text, faked, honest, verdict = TWINS[name]
    assert verdicts({path: text.replace("@@", faked)}) == [verdict]
    assert verdicts({path: text.replace("@@", honest)}) == []


def test_a_finding_lists_each_use_and_the_definition_in_another_file():
    badge = "export const Badge = () => <b>{mockShops.length}</b>;\n"
    (found,) = findings({**DATA, "src/Shops.tsx": SCREEN.format(name="Shops") + badge})
    places = {(each.path, each.line) for each in found.locations}
    assert places >= {("src/Shops.tsx", 3), ("src/Shops.tsx", 6), ("src/mockData.ts", 2)}


@pytest.mark.parametrize(("name", "expected"), [("Shops", []), ("Nearby", ["warn canned-data"])])
def test_old_mock_data_warns_in_a_new_function_and_not_in_a_moved_one(name, expected):
    base = {**DATA, "src/Shops.tsx": SCREEN.format(name="Shops")}
    assert verdicts({"src/Shops.tsx": "export {};\n", "src/New.tsx": SCREEN.format(name=name)}, base) == expected


def test_old_mock_data_fails_in_one_more_screen():
    base = {**DATA, "src/Shops.tsx": SCREEN.format(name="Shops")}
    assert verdicts({"src/New.tsx": SCREEN.format(name="Nearby")}, base) == ["fail canned-data"]


@pytest.mark.parametrize(("imported", "expected"), [("RUNS", ["fail canned-data"]), ("COLOURS", [])])
def test_rows_of_another_file_fail_when_a_screen_shows_them(imported, expected):
    table = """
        export const COLOURS = ["red", "green"];
        export const RUNS = [{ id: 1, when: "Today", status: "ready" }, { id: 2, when: "Monday", status: "failed" }];
        """
    screen = f'import {{ {imported} }} from "./types";\nexport const Runs = () => <List rows={{{imported}}} />;\n'
    assert verdicts({"src/types.ts": table, "src/Runs.tsx": screen}) == expected
