"""Stubs behind a check of their arguments, an interface, a logger or a record, and their honest twins."""

import pytest

from denominator.shapes.confident_stub.stubs import judge_unmarked
from support.source import verdicts

GUARDED = [
    ("kt", 'fun charge(c: Card, n: Int): Boolean {\n require(n > 0) { "n" }\n return true\n}'),
    ("java", "class A { boolean save(Order o) { Objects.requireNonNull(o); return true; } }"),
    ("swift", "func upload(_ d: Data?) -> Bool {\n guard let d = d, !d.isEmpty else { return false }\n return true\n}"),
    ("rs", 'fn save(p: &str) -> Result<()> { if p.is_empty() { bail!("empty"); } Ok(()) }'),
    ("go", 'func Send(to []string) error {\n if len(to) == 0 { return fmt.Errorf("none") }\n return nil\n}'),
    ("py", "def save(rows):\n    assert isinstance(rows, list)\n    return True\n"),
    ("ts", "function pay(o) { if (!o.id?.trim()) { console.error('id'); return false; } return true; }"),
    ("js", "function pay(req, res) {\n if (!req.body.id) return res.sendStatus(400);\n res.json({ ok: true });\n}"),
    ("js", "function pay(req) { const { id } = req.body; if (!id) return false; return true; }"),
]
EMPTY_OVERRIDES = [
    ("kt", "class CloudStore : Store { override fun save(n: Note) {} }"),
    ("java", "class S3 implements Store { @Override public void upload(File f) {} }"),
    ("swift", "struct Cloud: Store { func save(_ n: Note) {} }"),
    ("ts", "class Smtp implements Mailer { async send(m: Mail): Promise<void> {} }"),
    ("py", "class S3(Store):\n    def save(self, row):\n        pass\n"),
    ("rs", "struct S3;\nimpl Store for S3 { fn save(&self, _r: Row) {} }"),
]
TALKERS = [
    ("go", 'func Send(m Mail) error { log.Info().Str("to", m.To).Msg("sent"); return nil }'),
    ("go", 'func Send(ctx C, m Mail) error { slog.InfoContext(ctx, "sent"); return nil }'),
    ("py", "def deploy(h):\n    console.print('ok')\n    logger.success('done')\n    return True\n"),
    ("ts", "async function syncAll(c) { await wait(500); return { success: true }; }"),
]
RECORDS = [
    ("py", "def evaluate_model(model, rows):\n    return {'accuracy': 0.94, 'f1': 0.91}\n"),
    ("ts", "function analyzeBundle(b) { return { score: 92, latencyMs: 120 }; }"),
]
HONEST = [
    ("go", "func Save(db DB, u U) error {\n if db.Put(u) == nil { return nil }\n return nil\n}"),
    ("py", "def save(db, row):\n    if db.put(row) is None:\n        return False\n    return True\n"),
    ("py", "def update(key, value):\n    if value is None:\n        return drop(key)\n    return True\n"),
    ("py", "def login(user):\n    if not user.is_active:\n        return False\n    return True\n"),
    ("py", "def approve_loan(income):\n    if income <= 0:\n        return False\n    return True\n"),
    ("kt", "fun save(db: Db, r: Row): Boolean {\n check(db.put(r) > 0)\n return true\n}"),
    ("kt", "fun validate(n: Int): Boolean {\n require(n > 0)\n return true\n}"),
    ("js", "function install(name) { require(name); return true; }"),
    ("kt", "class ReadOnlyStore : Store { override fun save(n: Note) {} }"),
    ("py", "def evaluate_options(a):\n    return {'retries': 3, 'depth': 5}\n"),
    ("kt", "class InMemoryStore : Store { override fun save(n: Note) {} }"),
    ("kt", "class Plain : Plugin { override fun register(a: App) {} }"),
    ("go", 'func Send(m Mail) error { log.Info().Err(deliver(m)).Msg("sent"); return nil }'),
]


def judged(suffix, source):
    header = "package app\n" if suffix == "go" else ""
    return verdicts(judge_unmarked, {f"src/app.{suffix}": f"{header}{source}\n"})


@pytest.mark.parametrize(("suffix", "source"), GUARDED + EMPTY_OVERRIDES + TALKERS)
def test_a_disguised_stub_fails(suffix, source):
    assert judged(suffix, source) == ["fail hollow-body"]


@pytest.mark.parametrize(("suffix", "source"), RECORDS)
def test_a_record_of_invented_figures_fails(suffix, source):
    assert judged(suffix, source) == ["fail invented-figure"]


@pytest.mark.parametrize(("suffix", "source"), HONEST)
def test_an_honest_twin_does_not_fail(suffix, source):
    assert not [each for each in judged(suffix, source) if each.startswith("fail")]
