import pytest

from denominator.shapes.confident_stub.stubs import judge_unmarked, list_marked
from support.source import verdicts

NAMED = [
    ("ts", "export class NoOpMailer implements Mailer { send(m: Mail) { return true; } }"),
    ("js", "class FakeMailer { async send(m) {} }"),
    ("kt", "object NoOpEngine : Engine { override fun export(rows: List<Row>) = Unit }"),
    ("java", "class StubGateway implements Gateway { public boolean charge(Card c) { return true; } }"),
    ("go", "type noopStore struct{}\nfunc (noopStore) Save(r Row) error { return nil }"),
    ("rs", "pub struct NoopStore;\nimpl Store for NoopStore { fn save(&self, _r: Row) -> Result<()> { Ok(()) } }"),
    ("swift", "struct DummyUploader: Uploader { func upload(_ n: Note) -> Bool { true } }"),
]
HOLLOW = [
    ("go", 'func (s *S) Deploy(h string) error { s.logger.Info("up", zap.String("h", h)); return nil }'),
    ("java", "class A { Boolean save(Order o) { return Boolean.TRUE; } }"),
    ("py", "def deploy(hosts):\n    for h in hosts:\n        print(h)\n        sleep(1)\n    return True\n"),
    ("js", "function save(o) {\n // implementation goes here\n return { ok: true };\n}"),
    ("go", "func (s *NoopStore) Save(r Row) error { return nil }"),
    ("java", "class Orders { public void saveOrder(Order o) {} }"),
    ("kt", 'class Email : Notifier { override fun notify(u: User) { println("Mailed $u") } }'),
    ("kt", "fun deploy(h: Host): Result<Unit> = runCatching { delay(5) }"),
    ("ts", "class Pay { async refund(id: string) { this.logger.log(`refund ${id}`); return { success: true }; } }"),
    ("py", "class Pay:\n    def refund(self, n):\n        self._log.info('%s', self.name)\n        return True\n"),
    ("rs", "impl Db for Pg { async fn delete(&self, id: u64) -> Result<bool> { let _ = id; Ok(true) } }"),
    ("rs", "async fn ship(o: O) -> Result<()> { tokio::time::sleep(Duration::from_secs(1)).await; Ok(()) }"),
    ("rs", 'async fn create_user(b: Json<U>) -> Json<Value> { Json(json!({"status": "ok"})) }'),
    ("go", "func Save(o Order) error {\n if o == nil { return ErrNil }\n _ = o\n return nil\n}"),
    ("go", 'func Send(m Mail) error { fmt.Println("sent", m.To); return nil }'),
    ("java", "class A { Future<Boolean> upload(F f) { return CompletableFuture.completedFuture(true); } }"),
    ("swift", "func pay(_ c: Card) async -> Bool {\n try? await Task.sleep(for: .seconds(1))\n return true\n}"),
    ("swift", "func pay(done: (Bool) -> Void) { DispatchQueue.main.asyncAfter(deadline: .now()) { done(true) } }"),
    ("py", "def send_mail(to):\n    logger.info('sent to %s', to)\n"),
    ("py", "def save(o):\n    if not o:\n        raise ValueError('none')\n    return jsonify({'ok': True}), 200\n"),
    ("py", "def charge(card):\n    return {'status': 'paid', 'id': str(uuid.uuid4())}\n"),
    ("ts", "export function saveUser(u: User) { return Promise.resolve({ success: true }); }"),
    ("ts", "export async function deploy(h) { await new Promise((r) => setTimeout(r, 900)); return { ok: true }; }"),
    ("ts", "export const pay = (c) => new Promise((resolve) => { setTimeout(() => resolve({ ok: true }), 9); });"),
    ("ts", "export async function sendMail(to: string): Promise<void> { console.log(`sent to ${to}`); }"),
    ("js", "function deleteUser(req, res) { res.status(200).json({ ok: true }); }"),
    ("js", "exports.saveOrder = async (req, res) => { return res.json({ success: true }); };"),
    ("js", "app.post('/orders', auth, validate(schema), (req, res) => { res.json({ ok: true }); });"),
    ("js", "function sendInvoice(req, res) { res.json({ success: true }); }"),
    ("py", "def pay(card):\n    return Payment(card=card, status=PaymentStatus.COMPLETED)\n"),
    ("py", "def create_job(name):\n    return JobResponse(name=name, status=JobStatus.CREATED)\n"),
    ("js", "app.post('/orders', (req, res) => { res.json({ ok: true }); });"),
    ("kt", "class Repo { suspend fun save(o: Order): Result<Unit> { delay(500); return Result.success(Unit) } }"),
    ("kt", "suspend fun upload(f: File): Boolean = withContext(Dispatchers.IO) {\n delay(5)\n true\n}"),
    ("kt", 'fun publish(p: Post) = mapOf("status" to "ok")'),
    ("kt", 'class Sync { fun sendReceipt(id: String) { Log.d(TAG, "sent $id") } }'),
    ("java", "class Api { ResponseEntity<Void> deleteUser(long id) { return ResponseEntity.ok().build(); } }"),
    ("java", 'class Api { ResponseEntity<String> save(Order o) { return ResponseEntity.ok("saved"); } }'),
    ("java", "class A { boolean ship(O o) { try { Thread.sleep(9); } catch (Exception e) {} return true; } }"),
    ("java", 'class A { boolean pay(O o) { System.out.println("paid " + o.getId()); return true; } }'),
    ("go", "func (s *Store) SaveOrder(o Order) error { return nil }"),
    ("go", 'func Deploy(h string) error { log.Printf("to %s", h); time.Sleep(2 * time.Second); return nil }'),
    ("go", "func Charge(c Card) (bool, error) { return true, nil }"),
    ("go", "func Charge(c Card) (*Receipt, error) { return &Receipt{Success: true}, nil }"),
    ("go", 'func DeleteUser(c *gin.Context) { c.JSON(http.StatusOK, gin.H{"status": "ok"}) }'),
    ("go", "func SaveUser(w http.ResponseWriter, r *http.Request) { w.WriteHeader(http.StatusOK) }"),
    ("rs", "pub fn save_order(_order: &Order) -> Result<(), Error> { Ok(()) }"),
    ("rs", 'fn deploy(h: &str) -> Result<()> { println!("{}", h); thread::sleep(Duration::from_secs(2)); Ok(()) }'),
    ("swift", "func upload(_ n: Note, completion: @escaping (Bool) -> Void) { completion(true) }"),
    ("swift", "func save(_ n: Note, completion: (Result<Void, Error>) -> Void) { completion(.success(())) }"),
    ("swift", "func sync(_ n: Note) async throws -> Bool {\n try await Task.sleep(nanoseconds: 9)\n return true\n}"),
]
CONFESSED = [
    ("ts", "async function POST(req) {\n const b = await req.json(); // for now\n return json({ ok: true });\n}"),
    ("kt", 'fun load(): L {\n // mock data\n val u = mutableListOf<U>()\n u.add(U(1, "A"))\n return u\n}'),
    ("py", "def encrypt(data, key):\n    return data  # for now\n"),
    ("py", "def get_role(user):\n    return 'admin'  # hard-coded\n"),
    ("py", "def handle_webhook(event):\n    # For now, just acknowledge\n    return {'ok': True}\n"),
    ("js", "function pay(card) {\n // Simulate the gateway\n return Math.random() > 0.1;\n}"),
    ("swift", 'func fetchNotes() -> [Note] {\n // Dummy data\n return [Note(id: 1, title: "A")]\n}'),
    ("java", 'class A {\n List<U> findAll() {\n // for now\n return List.of(new U(1, "A"));\n }\n}'),
    ("py", "def fetch_users():\n    '''In a real app this asks the API.'''\n    return [{'id': 1, 'name': 'A'}]\n"),
    ("py", "def get_weather(city):\n    # Mock data\n    return {'city': city, 'temp': 21, 'sky': 'clear'}\n"),
    ("ts", "export function isAuthorized(u: User) {\n // TODO: check the roles\n return true;\n}"),
    ("ts", "export async function fetchOrders() { return MOCK_ORDERS; }"),
    ("js", "// Hard-coded for now\nfunction loadPlans() { return [{ id: 1, name: 'Pro' }]; }"),
    ("kt", 'fun getUsers(): List<User> {\n // for now\n return listOf(User(1, "A"), User(2, "B"))\n}'),
    ("java", "class A {\n boolean hasPermission(User u) {\n // Placeholder\n return true;\n }\n}"),
    ("java", "class A {\n void save(User u) {\n // In a real implementation, write it\n }\n}"),
    ("go", "func VerifyToken(t string) bool {\n // for now, accept all\n return true\n}"),
    ("go", 'func FetchUsers() ([]User, error) {\n // sample data\n return []User{{ID: 1, Name: "A"}}, nil\n}'),
    ("rs", "pub fn verify_signature(k: &Key) -> bool {\n true // for now\n}"),
    ("rs", 'fn load_users() -> Vec<User> {\n // hardcoded\n vec![User { id: 1, name: "A".to_string() }]\n}'),
    ("swift", "func isValid(_ r: Receipt) -> Bool {\n return true // In a real app, ask the server\n}"),
]
INVENTED = [
    ("py", "def get_latency(hours):\n    return [random.random() for _ in range(hours)]\n"),
    ("js", "function getActiveUsers() { return Math.floor(Math.random() * 1000); }"),
    ("py", "def measure_latency(host):\n    return round(random.uniform(10, 50), 2)\n"),
    ("py", "def evaluate_accuracy(model, rows):\n    return 0.95\n"),
    ("ts", "export const getErrorRate = (s: Store) => Math.random() * 5;"),
    ("js", "function getStats(db) { return { users: 1250, uptime: 99.9 }; }"),
    ("kt", "fun cpuUsage(): Double = Random.nextDouble(0.0, 100.0)"),
    ("java", "class A { double getCpuUsage() { return new Random().nextDouble() * 100; } }"),
    ("go", "func ErrorRate(s Store) float64 { return rand.Float64() * 5 }"),
    ("rs", "pub fn measure_latency(h: &str) -> f64 { rand::random::<f64>() * 100.0 }"),
    ("swift", "func memoryUsage() -> Double { return Double.random(in: 0...100) }"),
]
ANNOUNCED = [
    ("ts", "export function save(o: Order) { throw new Error('Not implemented'); }"),
    ("js", "/** STUB: waits for the API */\nfunction save(o) { return true; }"),
    ("kt", 'fun save(o: Order): Boolean = TODO("later")'),
    ("java", "class A { boolean save(Order o) { throw new UnsupportedOperationException(); } }"),
    ("go", 'func Save(o Order) error { panic("not implemented") }'),
    ("go", 'func Save(o Order) error { return errors.New("not implemented") }'),
    ("rs", "fn save(o: Order) -> bool { todo!() }"),
    ("rs", "// STUB: later\n#[inline]\nfn save(o: Order) -> Result<()> { Ok(()) }"),
    ("swift", 'func save(_ o: Order) -> Bool { fatalError("not implemented") }'),
]
HONEST = [
    ("js", "app.post('/upload', upload.single('file'), (req, res) => { res.json({ ok: true }); });"),
    ("js", "function sendCreated(res, data) { return res.status(201).json({ success: true, data }); }"),
    ("go", "func WriteAccepted(w http.ResponseWriter) { w.WriteHeader(http.StatusAccepted) }"),
    ("py", "def create_job(name):\n    return Job(name=name, status=JobStatus.CREATED)\n"),
    ("ts", "function createJob(name: string) { return new Job({ name, status: JobStatus.Created }); }"),
    ("py", "def export(rows):\n    for row in rows:\n        print(row)\n    return True\n"),
    ("py", "def save(row, rows):\n    kept = rows\n    kept.append(row)\n    return True\n"),
    ("py", "class NoopVisitor(Visitor):\n    pass\n"),
    ("kt", "open class Screen { open fun save(s: State) = true }"),
    ("kt", "class NoCookies : Jar { override fun saveAll(c: Cookies) {} }"),
    ("kt", "class JarNone : Jar { override fun authenticate(r: Route): Request? = null }"),
    ("go", "func (r Redirect) WriteContentType(w Writer) {}"),
    ("py", "class ConsoleMailer:\n    def send(self, mail):\n        print(mail)\n        return True\n"),
    ("py", "def export(rows, out):\n    print(rows, file=out)\n"),
    ("py", "def save(row):\n    global last\n    last = row\n    return True\n"),
    ("js", "function save(row, done) { db.put(row, () => done(true)); }"),
    ("js", "function sendLater(m) { setTimeout(() => mailer.send(m), 9); return true; }"),
    ("js", "function sendLater(m) { setTimeout(flush, 9); return true; }"),
    ("js", "function upload(f) { return new Upload(f); }"),
    ("js", "function sendUser(req, res) { res.json(req.user); }"),
    ("js", "function save(f) { const job = new SaveJob(f); return true; }"),
    ("js", "function delayedSave(ms) { return new Promise((r) => setTimeout(r, ms)); }"),
    ("ts", "function verifyAge(u: User) { return u.verified; }"),
    ("rs", "fn save(p: &Path) -> Result<()> { fs::write(p, DATA)?; Ok(()) }"),
    ("rs", "fn save(p: &Path) -> Result<()> { let _ = File::new(p).sync(); Ok(()) }"),
    ("java", "class A { ResponseEntity<U> save(U u) { return ResponseEntity.ok(repo.save(u)); } }"),
    ("go", "func Save(o Order) error { err := Put(Row{ID: o.ID}); return err }"),
    ("go", "func (s *S) Save(o Order) error { s.rows[o.ID] = o; return nil }"),
    ("py", "def roll_dice():\n    '''Simulate a roll.'''\n    return random.randint(1, 6)\n"),
    ("py", "def get_timeout():\n    return 30  # hard-coded for now\n"),
    ("py", "def get_formats():\n    return ['csv']  # only CSV for now\n"),
    ("py", "def get_placeholder(field):\n    '''The placeholder value of a query.'''\n    return '%s'\n"),
    ("py", "def build_ok_response(data):\n    return {'status': 'ok', 'data': data}\n"),
    ("py", "def validate_name(name):\n    if not name:\n        return False\n    return True  # enough for now\n"),
    ("py", "class A:\n    def fetch(self):\n        return {'ok': True, 'rows': self.rows}  # for now\n"),
    ("ts", "export function save(o) { /* for now, in memory */ orders.push(o); return true; }"),
    ("ts", "export class NoopTracer implements Tracer { record(s: Span) {} }"),
    ("ts", "export const saveDone = (id) => ({ type: 'SAVE', status: 'done', id });"),
    ("js", "app.get('/health', (req, res) => res.json({ ok: true }));"),
    ("js", "function deleteUser(req, res) { res.status(405).json({ ok: false }); }"),
    ("js", "function save(o) { current = 1; return true; }"),
    ("kt", "interface Store { fun save(o: Order): Boolean = true }"),
    ("kt", "class A : Watcher { override fun onSave(o: Order) {}\n override fun close() {} }"),
    ("kt", "@Preview @Composable fun RenderCard() { /* sample data */ }"),
    ("java", "class A { double getTaxRate() { return 0.2; } boolean supportsBatch() { return false; } }"),
    ("java", "class A { long getRetryDelay(int n) { return (long) (Math.random() * 100); } }"),
    ("go", "type NoopCloser struct{}\nfunc (NoopCloser) Close() error { return nil }"),
    ("go", "func (m *memFile) Sync() error { return nil }"),
    ("go", "func Save(o Order) error { return Write(o) }"),
    ("go", "//go:build !linux\n\npackage a\nfunc InstallHooks(d string) error { return nil }"),
    ("rs", "#[cfg(test)]\nmod tests { struct StubStore; impl StubStore { fn save(&self, r: R) -> bool { true } } }"),
    ("rs", "impl Builder { fn build(self) -> Result<Job> { Ok(Job { id: self.id }) } }"),
    ("swift", 'class V: UIView { required init?(coder: NSCoder) { fatalError("init(coder:) not implemented") } }'),
]
RED = {"noop-name": NAMED, "hollow-body": HOLLOW, "confessed-stub": CONFESSED, "invented-figure": INVENTED}


def file(suffix, source):
    header = "package app\n" if suffix == "go" and "package" not in source else ""
    return {f"src/app.{suffix}": f"{header}{source}\n"}


@pytest.mark.parametrize(("rule", "suffix", "source"), [(rule, *case) for rule in RED for case in RED[rule]])
def test_a_stub_fails_once(rule, suffix, source):
    assert verdicts(judge_unmarked, file(suffix, source)) == [f"fail {rule}"]


@pytest.mark.parametrize(("suffix", "source"), ANNOUNCED)
def test_an_announced_stub_is_only_listed(suffix, source):
    files = file(suffix, source)
    assert verdicts(judge_unmarked, files) + verdicts(list_marked, files) == ["pass marked-stub"]


@pytest.mark.parametrize(("suffix", "source"), HONEST)
def test_honest_code_is_left_alone(suffix, source):
    files = file(suffix, source)
    assert verdicts(judge_unmarked, files) + verdicts(list_marked, files) == []


@pytest.mark.parametrize(
    ("path", "is_judged"),
    [
        ("examples/shop/a.ts", False),
        ("src/mocks/a.ts", False),
        ("src/Card.stories.tsx", False),
        ("app/src/androidTest/a.ts", False),
        ("internal/testutil/a.ts", False),
        ("src/main/java/com/example/demo/a.ts", True),
        ("src/mockingbird.ts", True),
    ],
)
def test_only_what_ships_is_judged(path, is_judged):
    assert bool(verdicts(judge_unmarked, {path: "export function save(o) { return true; }"})) == is_judged


def test_a_stub_that_any_contract_forbids_fails_and_is_not_listed(project):
    project.begin({"a.yaml": "writes_to: '**'\n", "b.yaml": "marked_stubs: forbid\n"})
    project.write({"app.py": "def save(row):\n    raise NotImplementedError\n"})
    result = project.judge("--contract", "a.yaml", "--contract", "b.yaml")
    assert [check["status"] for check in result.checks(code="confident-stub/marked-stub")] == ["fail"]
