"""Fakes with no comment, or with a faint one, each beside the honest code that it turns into with one edit."""

import pytest

from denominator.testing import judge_files

RULES = ("faked-part", "success-without-effect", "canned-data", "random-data", "simulated-work", "idle-handler")


def findings(files):
    return judge_files(files, select=[f"confident-stub/{rule}" for rule in RULES])


def verdicts(files):
    return [f"{check.status} {check.code.partition('/')[2]}" for check in findings(files)]


CHAT = """
    export function Chat() {
      const [lines, setLines] = useState([]);
      const [typing, setTyping] = useState(false);
      const ask = () => {
        @@;
        setTimeout(() => { setLines((all) => [...all, { from: 'bot', text: 'On it.' }]); }, 1500);
      };
    }
    """


@pytest.mark.parametrize(
    ("expected", "suffix", "code", "faked", "honest"),
    [
        (
            "fail simulated-work",
            "py",
            "def audit(host):\n    @@\n    time.sleep(2)\n    return {'state': 'clean', 'files': 42}\n",
            "log.info(host)",
            "host.start_audit()",
        ),
        (
            "fail simulated-work",
            "ts",
            "const probe = async () => { await sleep(@@); toast('Connection successful'); };",
            "900",
            "interval",
        ),
        ("warn simulated-work", "tsx", CHAT, "setTyping(true)", "setTyping(false)"),
        (
            "fail canned-data",
            "py",
            "@app.get('/health')\ndef health():\n    @@\n    return {'status': 'ok', 'database': 'connected'}\n",
            "log.info('asked')",
            "db.ping()",
        ),
        (
            "fail canned-data",
            "py",
            "def issue(user):\n    db.touch(user)\n    return {'token': @@}\n",
            "'mock_jwt_token'",
            "'mock_server'",
        ),
        (
            "fail canned-data",
            "py",
            "def summary(db):\n    return {'total': db.count(), '@@': 98.5}\n",
            "success_rate",
            "target_success_rate",
        ),
        (
            "warn canned-data",
            "py",
            "@app.get('/alerts')\ndef alerts(db):\n    return {'alerts': @@}\n",
            "[]",
            "db.alerts() or []",
        ),
        ("fail canned-data", "tsx", "const Sales = ({ up }) => <Card change=@@ />;", '"+12%"', "{up}"),
        (
            "warn canned-data",
            "tsx",
            "function Me({ me }) { const who = { name: @@, role: 'admin' }; return <Badge who={who} />; }",
            "'John Doe'",
            "me.name",
        ),
        (
            "fail random-data",
            "ts",
            "function mint(a) { const @@ = '0x' + Math.random().toString(16); return send(a); }",
            "txHash",
            "nonce",
        ),
        ("fail random-data", "py", "def @@(text):\n    return np.random.rand(384)\n", "embed", "init_embeddings"),
        (
            "fail random-data",
            "tsx",
            "const Post = () => <b>{@@} readers</b>;",
            "Math.floor(Math.random() * 90)",
            "Math.random().toString(36).slice(2)",
        ),
        (
            "warn idle-handler",
            "tsx",
            "function P() { const handleEdit = (id) => { console.log(id); @@ }; }",
            "",
            "setOpen(true);",
        ),
        (
            "warn idle-handler",
            "svelte",
            "<button onclick={(e) => {\n e.preventDefault();\n // TODO: play it\n @@\n}}>Play</button>",
            "",
            "play();",
        ),
        (
            "warn idle-handler",
            "vue",
            '<template><button @click="() => { /* @@ */ }">Go</button></template>',
            "TODO: go there",
            "swallows the click",
        ),
        (
            "warn faked-part",
            "rs",
            "fn row(db: &Db) -> Row {\n Row {\n n: db.count(),\n tags: @@, // Would need a join\n }\n}",
            "Vec::new()",
            "db.tags()",
        ),
        (
            "fail faked-part",
            "py",
            "def stub_charge(card):\n    log.info(card.read())\n    # In production, this would call the bank\n"
            "    return {'paid': True}\n\ndef checkout(card):\n    if @@:\n        return stub_charge(card)\n",
            "card.is_valid",
            "settings.demo_mode",
        ),
        (
            "fail success-without-effect",
            "tsx",
            "const handleExport = () => { @@ toast('Export started'); };",
            "",
            "jobs.start();",
        ),
        ("fail success-without-effect", "tsx", "const onSave = () => { @@ toast(t('form.saved')); };", "", "put();"),
        (
            "fail faked-part",
            "py",
            "def send_alert(users, key):\n    to = users.get(key)\n    log.info(f'Would send to {to}')\n    @@\n",
            "return True",
            "return outbox.add(to)",
        ),
        (
            "warn faked-part",
            "py",
            "def row(db):\n    return Row(\n        n=db.count(),\n        hits=@@,  # Would need a counter\n    )\n",
            "0",
            "None",
        ),
        (
            "warn faked-part",
            "py",
            "def row(db):\n    return Row(\n        n=db.count(),\n        at=@@,  # TODO: store it\n    )\n",
            "datetime.now()",
            "db.created()",
        ),
        (
            "fail faked-part",
            "ts",
            "/**\n * @@\n * await shop.open();\n */\nfunction createShop(o) {\n return new Shop(o);\n}",
            "In a real app we would call the server",
            "Makes one.\n * @example",
        ),
        (
            "fail canned-data",
            "tsx",
            "const mockRows = [{ id: 7, item: 'Tea' }];\n"
            "function P({ given }) { const rows = useMemo(() => @@, []); return <List rows={rows} />; }",
            "mockRows",
            "given",
        ),
        (
            "warn canned-data",
            "vue",
            "<script setup>\nconst rows = ref([{ id: 'a', @@: '2031-01-05' }, { id: 'b', @@: '2031-01-06' }]);\n"
            '</script><template><List :rows="rows" /></template>',
            "date",
            "since",
        ),
        (
            "warn canned-data",
            "py",
            "@app.get('/jobs')\ndef jobs():\n    rows = []\n    @@\n    return rows\n",
            "log.info('asked')",
            "for job in running: rows.append(job)",
        ),
    ],
)
def test_a_fake_is_told_from_its_honest_twin(expected, suffix, code, faked, honest):
    assert verdicts({f"app/shop.{suffix}": code.replace("@@", faked)}) == [expected]
    assert verdicts({f"app/shop.{suffix}": code.replace("@@", honest)}) == []


@pytest.mark.parametrize(
    ("imported", "call", "service"),
    [
        ("fetchOrders", "fetchOrders()", "export const fetchOrders = async () => @@;"),
        ("orders", "orders.all()", "export const orders = { all: async () => @@ };"),
    ],
)
def test_a_mock_service_is_followed_into_its_file(imported, call, service):
    page = f"import {{ {imported} }} from './mockApi';\nfunction load() {{ {call}.then(show); }}"
    [check] = findings({"src/page.ts": page, "src/mockApi.ts": service.replace("@@", "[{ id: 7, item: 'Tea' }]")})
    assert (check.status, check.locations[-1].path) == ("fail", "src/mockApi.ts")
    assert verdicts({"src/page.ts": page, "src/mockApi.ts": service.replace("@@", "http.get('/orders')")}) == []


def test_a_mock_may_be_one_backend_of_several():
    page = "import { mockStore } from './mocks';\nconst pick = (kind) => ({ @@: mockStore(), sql: sqlStore() })[kind];"
    files = {"src/mocks.ts": "export const mockStore = () => ({ id: 7, item: 'Tea' });"}
    assert verdicts({**files, "src/page.ts": page.replace("@@", "mock")}) == []
    assert verdicts({**files, "src/page.ts": page.replace("@@", "redis")}) == ["fail canned-data"]


def test_a_fake_far_from_another_in_one_function_is_reported_too():
    page = "function P() {\n useTitle();\n // Mock data\n const rows = [1, 2];\n@@ return <b>{Math.random()}</b>;\n}"
    assert verdicts({"src/p.tsx": page.replace("@@", "")}) == ["fail faked-part"]
    assert verdicts({"src/p.tsx": page.replace("@@", "\n" * 60)}) == ["fail faked-part", "fail random-data"]


def test_an_imported_function_about_fakes_is_no_mock_data():
    files = {
        "app/judge.py": "from app.rules import fake_checks\n\ndef judge(run):\n    return fake_checks(run)\n",
        "app/rules.py": "def fake_checks(run):\n    return run.checks()\n",
    }
    assert verdicts(files) == []


@pytest.mark.parametrize(
    ("owner", "is_judged"), [("ImagePreviewDialog", True), ("CardPreview", False), ("CreateSeedOrders", False)]
)
def test_a_word_for_pretending_counts_by_its_place_in_a_name(owner, is_judged):
    code = f"class {owner}:\n    def rows(self):\n        # In a real app we ask the bank\n        return [1, 2]\n"
    assert bool(verdicts({"app/shop.py": code})) == is_judged
