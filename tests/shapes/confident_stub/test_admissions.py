"""Admissions in loose words, and bodies that only look busy, each beside its nearest honest twin."""

import pytest

from denominator.testing import judge_files

NAMES = ("faked-part", "hollow-body", "idle-handler", "simulated-work", "success-without-effect")
RULES = [f"confident-stub/{name}" for name in NAMES]
PAGE = "export function Page(cart) {\n  const coin = useCoin();\n  @@\n  return show(coin, owed);\n}\n"
JOB = "def refresh(shop):\n    rows = shop.load()\n    # @@\n    shop.touch(rows)\n"
ROWS = "def refresh(shop):\n    shop.touch()\n    # @@\n    return []\n"
OWED = "\n  const owed = coin === 'EUR' ? 120 : 140;"
TOOL = """function handleTool(name, args) {
  switch (name) {
    case 'list': return db.run(args);
    case 'deploy': @@ return { content: [{ type: 'text', text: `${args.name} deployed` }] };
  }
}
"""
CHANNEL = """ipcMain.handle('jobs:triggerNow', async (_, id) => {
  const job = await jobs.get(id);
  @@
  return { success: true, job };
});
"""
STEP = "def execute_step(step):\n    @@\n    return {'agent': step.get('agent'), 'status': 'completed'}\n"
REPOSITORY = "class CartRepository {\n  async update(id, changes) {\n    @@\n    return { id, ...changes };\n  }\n}\n"
TIMER = "const publish = () => {\n  @@\n  setTimeout(() => dispatch({ type: 'over' }), 900);\n};\n"
VISITOR = "fn visit(_node: &Node) -> Result<()> {\n    // @@\n    Ok(())\n}\n"
UNUSED = ("TODO: audit event", "TODO: remove this parameter")
KEEPER = "impl Users for @@ {\n    fn find_user(&self, id: u8) -> Result<Option<User>> {\n        Ok(None)\n    }\n}\n"
GO_TYPE = "package app\n\n// club @@\ntype club struct{}\n\nfunc (c *club) save(ids []int) error {\n\treturn nil\n}\n"


def verdicts(suffix, code):
    checks = judge_files({f"src/app.{suffix}": code}, {"README": "Shop"}, select=RULES)
    return [f"{check.status} {check.code.partition('/')[2]}" for check in checks if check.status != "pass"]


@pytest.mark.parametrize(
    ("expected", "suffix", "code", "faked", "honest"),
    [
        ("warn faked-part", "ts", PAGE, f"// Mock debt{OWED}", f"// Mock mode has its own debt{OWED}"),
        ("warn faked-part", "ts", PAGE.replace("@@", "// Fake debt\n  const owed = @@;"), "coin * 3", "bank.ask()"),
        (
            "warn faked-part",
            "ts",
            PAGE.replace("@@", "const owed = 0; // Will be filled @@"),
            "from the bank",
            "below",
        ),
        ("warn faked-part", "py", JOB, "This would ask the bank", "This would ask the bank, but it is closed"),
        ("warn faked-part", "py", JOB, "En producción esto llamaría al banco", "Aquí se podría ordenar"),
        ("warn faked-part", "py", JOB, "Em uma aplicação real, perguntamos ao banco", "Perguntamos ao banco"),
        ("warn faked-part", "py", JOB, "实际项目中应该调用银行", "调用银行"),
        ("warn faked-part", "py", JOB, "Stub: replace with a proper job", "Replace the placeholder with a proper job"),
        ("warn faked-part", "py", JOB, "The signature check is skipped for now", "The signature check is cached"),
        ("fail faked-part", "py", ROWS, "This would list the late orders", "No order is late after that"),
        ("warn idle-handler", "tsx", "const P = () => <Button onClick={() => @@} />;\n", "console.info(1)", "pay()"),
        ("warn idle-handler", "tsx", "const P = () => <Button @@ onClick={() => {}} />;\n", "wide", "disabled"),
        ("warn idle-handler", "tsx", "const P = () => <@@ onClick={() => {}} />;\n", "IconButton", "Card"),
        (
            "warn idle-handler",
            "tsx",
            "function P() {\n  const handleTip = () => {\n    // @@\n  };\n  return <b onClick={handleTip} />;\n}\n",
            "Tip the driver",
            "The parent handles it",
        ),
        (
            "warn faked-part",
            "svelte",
            "<Row onShareClick={() => {\n  // Sharing has a page of its own.\n  // @@\n}} />\n",
            "For now: no-op.",
            "The link leads there.",
        ),
        (
            "warn hollow-body",
            "rs",
            'fn cmd_serve(port: u16) -> Result<()> {\n println!("Starting up");\n if port > 0 { @@; }\n Ok(())\n}\n',
            'println!("{port}")',
            "listen(port)",
        ),
        (
            "warn hollow-body",
            "ts",
            "function startOf(_shift) { return null; }\nexport const hours = (shifts) => shifts.map(@@);\n",
            "(each) => startOf(each)",
            "startOf",
        ),
        ("warn success-without-effect", "js", TOOL, "", "cloud.deploy(args);"),
        ("fail success-without-effect", "ts", CHANNEL, "log.info(job.name);", "await runNow(job);"),
        ("fail success-without-effect", "py", STEP, "", "agents.run(step)"),
        ("warn success-without-effect", "ts", REPOSITORY, "", "await this.db.put(id, changes);"),
        ("warn simulated-work", "tsx", TIMER, "dispatch({ type: 'begun' });", "dispatch({ type: 'publish', post });"),
        ("warn simulated-work", "tsx", TIMER, "setLoading(true);", "setLoading(true); api.put(post);"),
        ("fail faked-part", "py", "def save_cart(cart):\n    # @@\n    return ok(cart)\n", "TODO: 实现保存", "保存"),
        ("fail faked-part", "py", "def _late():\n    # @@\n    pass\n", "TODO: fetch the rows", "None is late"),
        ("warn faked-part", "py", JOB.replace("@@", "TODO: send the receipt@@"), "\n", ""),
        ("warn faked-part", "py", "def quote(cart):\n    return [cart, 'Priced @@']\n", "(stub)", "(net)"),
        ("warn faked-part", "rs", "fn ack(why: &str) -> u8 {\n    let _ = why; // @@\n    load()\n}\n", *UNUSED),
        (
            "warn faked-part",
            "go",
            "package a\nfunc Ack(why string) int {\n\t_ = why // @@\n\treturn load()\n}\n",
            *UNUSED,
        ),
        ("warn hollow-body", "rs", VISITOR, "Check for doubles", "A leaf has no doubles"),
        ("warn hollow-body", "rs", KEEPER, "SqlStore", "Menu"),
        ("fail hollow-body", "go", GO_TYPE, "implements the Module interface", "is a no-op"),
    ],
)
def test_a_fake_is_reported_and_its_twin_is_not(expected, suffix, code, faked, honest):
    assert verdicts(suffix, code.replace("@@", faked)) == [expected]
    assert verdicts(suffix, code.replace("@@", honest)) == []


@pytest.mark.parametrize(
    ("expected", "admission", "statement"),
    [
        ("fail", "In a real app we would weigh it", "return cart.total > limit;"),
        ("warn", "A simple test. In a real app we would weigh it", "return cart.total > limit;"),
        ("warn", "In a real app we would weigh it", "return await ledger.holds(cart);"),
    ],
)
def test_an_admission_only_warns_above_a_simpler_method_or_real_work(expected, admission, statement):
    code = f"async function covers(cart) {{\n  // {admission}\n  {statement}\n}}\n"
    assert verdicts("js", code) == [f"{expected} faked-part"]


@pytest.mark.parametrize(
    "code",
    [
        "function exportRow(row) { return { title: row.title, text: 'created_at' }; }",
        "function handleClash() { toast.info('Booking cancelled due to a clash'); }",
        "import { save } from './disk';\nipcMain.handle('app:save', () => { save(); return { success: true }; });",
        "class Carts {\n  count() {\n  }\n  // Not implemented yet: counting by shop\n}",
    ],
)
def test_what_only_sounds_like_a_claim_or_an_admission_passes(code):
    assert verdicts("ts", code) == []


def test_a_route_with_no_name_does_not_stop_the_search_for_empty_answers():
    code = "app.get('/log/access', (req, res) => { res.json([]); });\nfunction findOrders(user) { return []; }\n"
    assert verdicts("js", code) == ["warn hollow-body"]


@pytest.mark.parametrize(("name", "count"), [("login", 1), ("test-login", 0)])
def test_a_check_that_is_run_by_hand_may_simulate(name, count):
    code = "function login(user) {\n  // Simulate the handshake\n  const key = user + 1;\n  return open(key);\n}\n"
    assert len(judge_files({f"src/{name}.js": code}, {"README": "Shop"}, select=RULES)) == count
