"""One part faked, success without effect, canned and random data, and the honest code nearest to each."""

import pytest

from denominator.shapes.confident_stub._confessions import CUES, WORDINGS, confession_in
from denominator.testing import judge_files

RULES = ("faked-part", "success-without-effect", "canned-data", "fake-fallback", "random-data", "confessed-stub")


def verdicts(files, base=None, **options):
    checks = judge_files(files, base, select=[f"confident-stub/{rule}" for rule in RULES], **options)
    return [f"{check.status} {check.code.partition('/')[2]}" for check in checks]


def in_file(suffix, code):
    return verdicts({f"app/orders.{suffix}": code})


@pytest.mark.parametrize("wording", WORDINGS, ids=lambda wording: wording.example)
def test_each_wording_matches_its_example_and_has_a_cue(wording):
    assert wording.kind in confession_in(wording.example).kinds
    assert any(cue in f"# {wording.example.lower()}" for cue in CUES)


@pytest.mark.parametrize(
    "comment",
    [
        "Replace the placeholder with the address",
        "Use the real total, not mock data",
        "Lets callers in tests mock the user list",
        "Dropping it\nwould read the old value for ever",
        "In production, this is set by the proxy",
        "Parents are sorted first, since the importer otherwise makes a\nplaceholder for each that it has not seen",
    ],
)
def test_ordinary_comments_confess_nothing(comment):
    assert confession_in(comment) is None


def test_a_confession_may_wrap_over_two_lines():
    assert confession_in("The order is simply marked as paid here, and we ask the bank in a real\napp with accounts")


PAID = """
    @app.post("/orders/{number}/pay")
    def pay(number):
        order = orders.find(number)
        # In a real implementation this would call the payment provider
        return {"success": True, "total": order.total}
    """
MOCKED = "const mockOrders = [{ id: 1, item: 'Tea' }, { id: 2, item: 'Jam' }];\n"


@pytest.mark.parametrize(
    ("expected", "suffix", "code"),
    [
        ("fail faked-part", "py", PAID),
        (
            "fail faked-part",
            "py",
            "def row(o):\n    return Row(\n        n=db.count(o),\n        late=7,  # Placeholder\n    )\n",
        ),
        (
            "fail faked-part",
            "go",
            "package p\nfunc Rank(rows []Row) []Row {\n// TODO: implement the ranking\nreturn rows\n}",
        ),
        ("fail faked-part", "ts", "const go = async () => {\n  // Simulate the request\n  await sleep(500);\n};"),
        (
            "fail faked-part",
            "vue",
            "<script setup>\n// Mock data for now\nconst host = ref({ name: 'a', port: 80 });\n</script>",
        ),
        (
            "warn faked-part",
            "py",
            "def row(o):\n    return Row(\n        n=db.count(o),\n"
            "        by='unknown',  # TODO: look up the owner\n    )\n",
        ),
        (
            "fail faked-part",
            "js",
            "function who(r) {\n  // In a real app we would check the token\n  return users.get(r.id);\n}",
        ),
        (
            "fail success-without-effect",
            "tsx",
            "const onSubmit = () => { toast({ title: 'Profile saved' }); navigate('/'); };",
        ),
        (
            "fail success-without-effect",
            "ts",
            "const tool = { handler: async (p) => ({ recorded: true, path: p.path }) };",
        ),
        (
            "fail success-without-effect",
            "js",
            "app.delete('/a/:id', async (req, res) => {\n const a = await db.find(req.id);\n"
            " res.json({ success: true });\n});",
        ),
        (
            "fail success-without-effect",
            "js",
            "function handleSave() {\n setSaving(true);\n setTimeout(() => alert('Saved!'), 500);\n}",
        ),
        (
            "fail success-without-effect",
            "go",
            'package p\nfunc Drop(w W, r *R) {\nu := s.Get(r)\nwriteJSON(w, 200, M{U: u, Message: "User deleted"})\n}',
        ),
        (
            "fail success-without-effect",
            "tsx",
            "const P = ({ go }) => <F onSubmit={() => { toast('Sent'); go('/'); }} />;",
        ),
        (
            "fail success-without-effect",
            "js",
            "async function handlePay() {\nawait sleep(9);\nalert('Paid');\nredraw();\n}",
        ),
        ("fail canned-data", "tsx", MOCKED + "export const Orders = () => <List rows={mockOrders} />;"),
        (
            "fail canned-data",
            "ts",
            "import { mockOrders } from '../data';\nexport const useOrders = () => ({ rows: mockOrders });",
        ),
        (
            "fail canned-data",
            "tsx",
            "function Feed() {\n const [rows] = useState([{ id: 1, at: '2 hours ago' }, { id: 2, at: '3 days ago' "
            "}]);\n return <List rows={rows} />;\n}",
        ),
        (
            "fail canned-data",
            "py",
            "@app.get('/overview')\ndef overview():\n    return {'users': 1250, 'revenue': 88.5, 'orders': 312}\n",
        ),
        (
            "fail fake-fallback",
            "js",
            MOCKED + "async function all() {\n const r = await fetch(u);\n if (!r.ok) return mockOrders;\n"
            " return r.json();\n}",
        ),
        (
            "fail fake-fallback",
            "py",
            "def series(m):\n    try:\n        return feed.get(m)\n    except OSError:\n"
            "        return [random.random() for _ in range(9)]\n",
        ),
        (
            "fail random-data",
            "py",
            "def parse_frame(raw):\n    signal = np.random.rand(int(raw[0]))\n    return Frame(raw[1], signal)\n",
        ),
        (
            "fail random-data",
            "ts",
            "const rows = items.map((item) => ({ name: item.name, views: Math.random() * 900 }));",
        ),
    ],
)
def test_a_fake_is_reported_once(expected, suffix, code):
    assert in_file(suffix, code) == [expected]


@pytest.mark.parametrize(
    ("suffix", "code"),
    [
        (
            "py",
            "def totals(db):\n    # TODO: use a faster query\n    rows = []\n    for each in db.all():\n"
            "        rows.append(each)\n    return rows\n",
        ),
        (
            "py",
            "def export(db):\n    db.ping()\n    # In a real app this would write a file\n"
            "    raise NotImplementedError\n",
        ),
        (
            "py",
            "def features(db):\n    return Features(\n        db=db.name(),\n        # Not implemented yet\n"
            "        search=False,\n    )\n",
        ),
        ("py", PAID.replace("# In a", "# STUB: no provider yet. In a")),
        ("go", 'package p\n// placeholder for escaped braces\nconst escaped = "\\x00"'),
        ("ts", "function tick() {\n  // Per tick: simulate 32 frames\n  const n = 32;\n  engine.run(n);\n}"),
        ("tsx", "const onSubmit = async () => { await api.put(form); toast('Profile saved'); };"),
        ("tsx", "const onSubmit = () => api.put(form).then(() => toast('Profile saved'));"),
        ("tsx", "useMutation({ mutationFn: save, onSuccess: () => toast('Profile saved') });"),
        (
            "tsx",
            "function P() {\n const handleUpload = () => toast('File uploaded');\n"
            " return <Drop onComplete={handleUpload} />;\n}",
        ),
        (
            "tsx",
            "function P() {\n const [rows, setRows] = useState([]);\n"
            " const handleAdd = (r) => { setRows([...rows, r]); toast('Row added'); };\n}",
        ),
        ("tsx", "const P = () => <b onClick={() => setStatusFilter('deployed')} />;"),
        (
            "py",
            "def delete_row(db, key):\n    if not db.has(key):\n        return {'message': 'Row deleted'}\n"
            "    db.drop(key)\n    return {'message': 'Row deleted'}\n",
        ),
        ("py", "def send_reminder(user):\n    return {'message': 'Nothing was sent'}\n"),
        ("py", "def created_response(row):\n    return {'message': 'Row created', 'row': row}\n"),
        ("tsx", MOCKED + "export const Orders = ({ rows, isDemo }) => <List rows={isDemo ? mockOrders : rows} />;"),
        ("py", "from a import MOCK_HOSTS\nSHUT = MOCK_HOSTS | {'b'}\ndef is_real(x):\n return x not in MOCK_HOSTS"),
        ("js", MOCKED + "function all() {\n if (process.env.USE_MOCK) return mockOrders;\n return api.all();\n}"),
        ("js", MOCKED + "export function seedOrders() { return mockOrders; }"),
        (
            "tsx",
            "const plans = [{ name: 'A', price: 5 }, { name: 'B', price: 9 }];\n"
            "export const Prices = () => <List rows={plans} />;",
        ),
        (
            "tsx",
            "const log = [{ id: 1, version: '1.0', date: '2031-01-02' }, { id: 2, version: '1.1', date: '2031-02-02' "
            "}];\nconst News = () => <List rows={log} />;",
        ),
        (
            "py",
            "def rate(feed, cache):\n    try:\n        return feed.rate()\n    except OSError:\n"
            "        return cache.get('rate')\n",
        ),
        ("js", "function retryDelay(n) { return { duration: n * 100 + Math.random() * 50 }; }"),
        ("js", "const dots = [1, 2].map(() => ({ x: Math.random(), duration: Math.random() * 3 }));"),
        ("js", "function parseRow(row) { return { id: Math.random().toString(36), name: row[0] }; }"),
        ("py", "def fetch_one(servers):\n    return random.choice(servers)\n"),
    ],
)
def test_honest_code_passes(suffix, code):
    assert in_file(suffix, code) == []


@pytest.mark.parametrize(("path", "is_judged"), [("src/shop/docs/pay.py", True), ("docs/src/pay.py", False)])
def test_docs_inside_a_source_root_are_a_feature(path, is_judged):
    assert bool(verdicts({path: PAID})) == is_judged


def test_only_the_fakes_of_the_run_are_reported():
    base = {"app/orders.py": PAID}
    assert verdicts({"app/orders.py": "    import json\n" + PAID.replace("order.total", "(order.total)")}, base) == []
    assert verdicts({"app/orders.py": "X = 1\n", "app/paying.py": PAID}, base) == []
    assert verdicts({"app/refunds.py": PAID}, base) == ["fail faked-part"]
    assert verdicts({}, base, everything=True) == ["fail faked-part"]


def test_an_old_todo_only_warns_and_only_when_everything_is_judged():
    files = {"app/rank.go": "package p\nfunc Rank(rows []Row) []Row {\n// TODO: implement the ranking\nreturn rows\n}"}
    assert verdicts({"README.md": "Ranks.\n"}, files) == []
    assert verdicts({}, files, everything=True) == ["warn faked-part"]


def test_a_failure_s_own_message_is_no_random_answer():
    code = """
        async function getState(beat) {
          try { await ping(); } catch (error) { beat.note = error.message; }
          if (Math.random() > 0.9) { try { await prune(); } catch (error) { log(error); } }
        }"""
    assert in_file("js", code) == []


def test_an_announced_inline_handler_is_listed_and_can_be_forbidden():
    files = {
        "app/a.js": "// STUB: no mailer yet\napp.post('/mail', (req, res) => {\n"
        " res.json({ to: db.get(req), message: 'Mail sent' });\n});"
    }
    assert verdicts(files) == []
    [check] = judge_files(
        files, contract={"marked_stubs": "forbid", "protects": "x"}, select=["confident-stub/marked-stub"]
    )
    assert (check.status, check.message) == ("fail", "POST /mail is a stub: no mailer yet")


@pytest.mark.parametrize(("before", "status"), [("await orders.markPaid(id);", "warn"), ("console.log(id);", "fail")])
def test_a_step_that_is_put_off_after_real_work_only_warns(before, status):
    code = f"async function onPaid(id) {{\n if (id) {{\n  {before}\n\n  // TODO: Send the receipt\n }}\n}}"
    assert in_file("js", code) == [f"{status} faked-part"]


def test_a_branch_that_holds_only_a_todo_fails_beside_real_work():
    code = "def on_paid(order):\n    orders.mark_paid(order)\n    if order.email:\n"
    code += "        # TODO: Send the receipt\n        pass"
    assert in_file("py", code) == ["fail faked-part"]


def test_a_switch_for_mock_data_is_not_the_data():
    code = "import { USE_MOCK_DATA } from './config';\nexport const useOrders = () => ({ ready: USE_MOCK_DATA });"
    assert in_file("ts", code) == []


@pytest.mark.parametrize(("path", "is_reported"), [("vitest.config.js", False), ("app.config.js", True)])
def test_a_test_runners_settings_may_hold_mocks(path, is_reported):
    code = "export default {\n  // Mock data\n  users: [{ id: 1, name: 'Ada' }, { id: 2, name: 'Eve' }],\n};"
    assert bool(verdicts({path: code})) == is_reported


def test_one_fake_does_not_hide_another_further_up_its_function():
    drawn = "const rows = words.map((word) => ({ word, volume: Math.floor(Math.random() * 900), rank: 1 }));"
    steps = "".join(f"await notes.add({number});\n" for number in range(12))
    confessed = "// Mock data for now\nconst trend = [{ day: 'Mon', total: 4 }, { day: 'Tue', total: 9 }];"
    code = f"export async function research(words) {{\n{drawn}\n{steps}{confessed}\nreturn {{ rows, trend }};\n}}"
    assert in_file("ts", code) == ["fail faked-part", "fail random-data"]
