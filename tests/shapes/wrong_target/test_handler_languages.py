"""Each spelling is judged twice: with the declared store at STORE it holds, and with its sibling there it fails."""

import pytest

from denominator.shapes.verified_nothing.readers import judge_readers
from denominator.shapes.wrong_target.handlers import judge_handlers
from support.source import checks, verdicts

SOURCES = {
    "ts": """
import { wipe } from './helpers';
export class Drafts {
  constructor(private draftsRepo: Repo, private postsRepo: Repo) {}
  private forget(store: Repo, id: string) { store.delete(id); }
  async onDelete(id: string) {
    BODY
  }
}""",
    "js": """
const { wipe } = require('./helpers');
export function Drafts({ db }) {
  const { draftsRepo, postsRepo } = useStores();
  const forget = (store, id) => store.delete(id);
  const onDelete = useCallback(async (id) => {
    BODY
  }, []);
}""",
    "kt": """
class Drafts @Inject constructor(private val draftsRepo: Repo, private val postsRepo: Repo) {
    private fun forget(store: Repo, id: String) = store.delete(id)
    private fun Repo.purge(id: String) { delete(id) }
    fun onDelete(id: String) {
        BODY
    }
}""",
    "java": """
class Drafts {
    private Repo draftsRepo;
    private Repo postsRepo;
    private void forget(Repo store, String id) { store.deleteById(id); }
    private void forget(Repo store) { store.find(); }
    public void onDelete(String id) {
        BODY
    }
}""",
    "cs": """
class Drafts(Repo draftsRepo, Repo postsRepo) {
    private static void Forget(Repo store, string id) => store.Remove(id);
    public async Task onDelete(string id) {
        BODY
    }
}""",
    "go": """
package app

func (s *Drafts) onDelete(id string) error {
    BODY
    return nil
}""",
    "rs": """
struct Drafts { drafts_repo: Repo, posts_repo: Repo }
fn wipe(store: &mut Repo, id: u32) { store.remove(&id); }
impl Drafts {
    fn forget(store: &mut Repo, id: u32) { store.remove(&id); }
    pub fn onDelete(&mut self, id: u32) {
        BODY
    }
}""",
    "swift": """
final class Drafts {
    let draftsRepo: Repo
    let postsRepo: Repo
    func onDelete(id: String) {
        BODY
    }
}
extension Drafts {
    func forget(in store: Repo, _ id: String) { store.delete(id) }
}""",
    "py": "class Drafts:\n    def onDelete(self, id):\n        BODY\n",
}
HELPERS = {
    "app/helpers.ts": "export function wipe(store, id) { store.delete(id); }\n",
    "app/Helpers.kt": "fun wipe(store: Repo, id: String) { store.delete(id) }\n",
    "app/Helpers.java": "class Helpers { static void wipe(Repo store, String id) { store.delete(id); } }\n",
    "app/helpers.go": "package app\ntype Drafts struct{}\nfunc wipe(r Repo, id string) { r.Delete(id) }\n"
    "func (d *Drafts) forget(r Repo, id string) { r.Delete(id) }\n",
}
WRITES = {
    "ts": [
        "await this.STORE.deleteById(id);",
        "const { STORE: store } = this; store.delete(id);",
        "const { STORE } = this; STORE?.delete(id);",
        "this.forget(this.STORE, id);",
        "wipe(this.STORE, id);",
        "const work = () => this.STORE.delete(id); await retry(work);",
        "this.STORE = this.STORE.filter((each) => each.id !== id);",
        "delete this.STORE[id];",
    ],
    "js": [
        "STORE.delete(id);",
        "forget(STORE, id);",
        "wipe(STORE, id);",
        "[id].forEach(STORE.deleteById);",
        "const { STORE: store } = openStores(); store.delete(id);",
        "const { STORE: store = fallback, clock } = db; store.delete(id);",
    ],
    "kt": [
        "with(STORE) { delete(id) }",
        "STORE.apply { delete(id) }",
        "STORE?.let { it.delete(id) }",
        "STORE.run { this.delete(id) }",
        "STORE.also { repo -> repo.delete(id) }",
        "val repo = STORE\nscope.launch { repo.delete(id) }",
        "listOf(id).forEach(STORE::deleteById)",
        "forget(STORE, id)",
        "wipe(id = id, store = STORE)",
        "STORE -= id",
        "STORE.purge(id)",
    ],
    "java": [
        "this.STORE.deleteById(id);",
        "var repo = STORE; pool.submit(() -> repo.delete(id));",
        "STORE.findById(id).ifPresent(STORE::delete);",
        "forget(STORE, id);",
        "Runnable work = () -> STORE.delete(id); work.run();",
        "Helpers.wipe(STORE, id);",
    ],
    "cs": [
        "await STORE.DeleteAsync(id).ConfigureAwait(false);",
        "var repo = this.STORE; repo?.Remove(id);",
        "Forget(STORE, id);",
        "void Work() => STORE.Remove(id); Work();",
        "lock (gate) { STORE[id] = null; }",
    ],
    "go": [
        "repo := s.STORE\nif err := repo.Delete(id); err != nil { return err }",
        "s.mu.Lock()\ndefer s.mu.Unlock()\ndelete(s.STORE, id)",
        "go func() { s.STORE.Delete(id) }()",
        "s.forget(s.STORE, id)",
        "wipe(&s.STORE, id)",
    ],
    "rs": [
        "let store = &mut self.STORE; store.remove(&id);",
        "let mut guard = self.STORE.lock().unwrap(); guard.retain(|d| d.id != id);",
        "let mut guard = self.STORE.write().await; *guard = Vec::new();",
        "if let Ok(mut guard) = self.STORE.lock() { guard.remove(&id); }",
        "match self.STORE.lock() { Ok(mut guard) => { guard.remove(&id); } Err(_) => {} }",
        "let Self { STORE: store, .. } = self; store.remove(&id);",
        "self.STORE.delete(id).await?;",
        "Self::forget(&mut self.STORE, id);",
        "wipe(&mut self.STORE, id);",
    ],
    "swift": [
        "Task { try await STORE.delete(id) }",
        "queue.async { [weak self] in\nguard let self else { return }\nself.STORE.removeAll { $0.id == id } }",
        "guard let repo = STORE else { return }\nrepo.delete(id)",
        "guard let STORE else { return }\nSTORE.delete(id)",
        "forget(in: STORE, id)",
        "STORE[id] = nil",
    ],
}
NO_WRITES = [
    ("py", "if False: self.STORE.delete(id)"),
    ("py", "work = lambda: self.STORE.delete(id)"),
    ("ts", "const work = () => this.STORE.delete(id);"),
    ("ts", "if (false) { this.STORE.delete(id); }"),
    ("ts", "if (id) { return 1; } else { return 2; }\nthis.STORE.delete(id);"),
    ("kt", "fun work() { STORE.delete(id) }"),
    ("kt", "with(STORE) { find(id) }"),
    ("java", "forget(STORE);"),
    ("go", "work := func() { s.STORE.Delete(id) }"),
    ("rs", "let guard = self.STORE.write().unwrap(); guard.get(&id); drop(guard);"),
]


def project(suffix, body, store="draftsRepo"):
    store = store.replace("Repo", "_repo") if suffix == "rs" else store
    return {**HELPERS, f"app/drafts.{suffix}": SOURCES[suffix].replace("BODY", body.replace("STORE", store))}


def declared(suffix, writes_to=("draftsRepo",), reads_from=()):
    stores = {"writes_to": writes_to} if writes_to else {"reads_from": reads_from}
    return [{"symbol": f"app/drafts.{suffix}::Drafts.onDelete", **stores}]


@pytest.mark.parametrize(("suffix", "body"), [(suffix, body) for suffix in WRITES for body in WRITES[suffix]])
def test_a_write_is_followed_to_its_store(suffix, body):
    assert verdicts(judge_handlers, project(suffix, body), handlers=declared(suffix)) == ["pass handler-misses-target"]
    [check] = checks(judge_handlers, project(suffix, body, "postsRepo"), handlers=declared(suffix))
    assert check.status == "fail"
    assert "posts" in check.message.partition("it writes to")[2]


@pytest.mark.parametrize(("store", "status"), [("draftsRepo", "pass"), ("postsRepo", "fail")])
def test_an_enclosing_function_may_rename_what_it_unpacks(store, status):
    screen = "function Drafts() {\nconst { %s: store } = useStores();\nconst onDelete = (id) => store.delete(id);\n}"
    found = verdicts(judge_handlers, {"app/drafts.js": screen % store}, handlers=declared("js"))
    assert found == [f"{status} handler-misses-target"]


def test_a_target_may_start_with_a_go_receiver():
    files, handlers = project("go", "s.STORE.Delete(id)"), declared("go", ("s.draftsRepo",))
    assert verdicts(judge_handlers, files, handlers=handlers) == ["pass handler-misses-target"]


@pytest.mark.parametrize(("suffix", "body"), NO_WRITES)
def test_dead_code_and_reads_are_no_write(suffix, body):
    assert verdicts(judge_handlers, project(suffix, body), handlers=declared(suffix)) == ["fail handler-misses-target"]


@pytest.mark.parametrize(
    ("body", "target", "status"),
    [
        ("setDrafts((all) => all.filter((each) => each.id !== id));", "drafts", "pass"),
        ("setTimeout(() => set({ drafts: [] }), 5);", "drafts", "pass"),
        ("drafts.delete(id); posts.delete(id);", "drafts", "fail"),
        ("drafts.delete(id); cache.delete(id);", "drafts", "warn"),
        ("const d = draftsRepo.get(id); d.gone = true; postsRepo.save(d);", "draftsRepo", "fail"),
        ("render(draftsRepo.get(id).post);", "draftsRepo", "fail"),
        ("setPosts([]);", "drafts", "fail"),
        ("setDrafts([]); setLoading(false);", "drafts", "warn"),
        ("db.draft.delete(id); db.auditLog.create(id); metricsRepo.increment(id);", "db.draft", "pass"),
        ("draftsState.set(id); uiState.set(id);", "draftsState", "warn"),
        ("await db.$transaction(async (tx) => { await tx.draft.delete(id); });", "db.draft", "pass"),
        ("await db.$transaction((tx) => [tx.draft.delete(id), tx.post.delete(id)]);", "db.draft", "fail"),
    ],
)
def test_state_telemetry_and_transactions(body, target, status):
    [check] = checks(judge_handlers, project("js", body), handlers=declared("js", (target,)))
    assert check.status == status


@pytest.mark.parametrize(
    ("suffix", "body"),
    [
        ("py", "return id in self.STORE.html"),
        ("py", "return get(f'{self.STORE}/{id}').ok"),
        ("ts", "const site = this.STORE; return (await site.post('/search')).includes(id);"),
        ("js", "return contains(STORE, id);"),
        ("kt", "with(STORE) { check(fetch(id).isNotEmpty()) }"),
        ("java", "assert STORE.fetch(id) != null;"),
        ("go", "page, err := s.STORE.Get(id)"),
        ("rs", "assert!(self.STORE.read().unwrap().contains(&id));"),
        ("swift", "let page = try await STORE.fetch(id)"),
    ],
)
def test_a_read_is_followed_to_its_surface(suffix, body):
    handlers = declared(suffix, (), ("draftsRepo",))
    assert verdicts(judge_readers, project(suffix, body), handlers=handlers) == ["pass unread-surface"]
    assert verdicts(judge_readers, project(suffix, body, "postsRepo"), handlers=handlers) == ["fail unread-surface"]


@pytest.mark.parametrize(
    "mention",
    [
        "// this.STORE.fetch(id)",
        "console.log(`checking ${this.STORE.url}`);",
        "await this.STORE.publish(id);",
        "this.STORE.html = id;",
        "const site = this.STORE;",
        "this.forget(this.STORE, id);",
        "if (!id) throw new Error(`not on ${this.STORE.url}`);",
    ],
)
def test_naming_or_writing_a_surface_is_not_reading_it(mention):
    files = project("ts", f"{mention}\nreturn this.editor.read();")
    [check] = checks(judge_readers, files, handlers=declared("ts", (), ("draftsRepo",)))
    assert check.message == "Drafts.onDelete does not read draftsRepo: it reads editor"
