"""Fakes as applications have them, in the idioms of their frameworks, and the honest code that looks like them."""

import pytest

from denominator.testing import judge_files

RULES = ("faked-part", "success-without-effect", "canned-data", "fake-fallback", "random-data", "failure-as-success")


def verdicts(files, base=None):
    checks = judge_files(files, base, select=[f"confident-stub/{rule}" for rule in RULES])
    return [f"{check.status} {check.code.partition('/')[2]}" for check in checks]


FAKES = {
    "a promise to be in touch": (
        "fail success-without-effect",
        {
            "src/Contact.tsx": """
        export function Contact() {
          const [form, setForm] = useState({name: '', email: ''});
          const handleSubmit = async (e) => {
            e.preventDefault();
            setBusy(true);
            await new Promise(r => setTimeout(r, 1200));
            toast.success("Thanks! We'll get back to you soon.");
            setForm({name: '', email: ''});
            setBusy(false);
          };
          return <form onSubmit={handleSubmit} />;
        }
        """,
        },
    ),
    "a flag raised by a timer": (
        "fail success-without-effect",
        {
            "src/News.tsx": """
        export function News() {
          const [email, setEmail] = useState('');
          const [subscribed, setSubscribed] = useState(false);
          const handleSubmit = (e) => {
            e.preventDefault();
            if (!email.includes('@')) return;
            setTimeout(() => { setSubscribed(true); setEmail(''); }, 800);
          };
          return <form onSubmit={handleSubmit}>{subscribed && <p>You are subscribed</p>}</form>;
        }
        """,
        },
    ),
    "a status set after a pause": (
        "fail success-without-effect",
        {
            "src/Invite.svelte": """
        <script lang="ts">
          let email = ''; let status = 'idle';
          async function submit() {
            status = 'sending';
            await new Promise(r => setTimeout(r, 900));
            status = 'success';
            email = '';
          }
        </script>
        <form on:submit={submit}></form>
        """,
        },
    ),
    "a message in a ref": (
        "fail success-without-effect",
        {
            "src/Reset.vue": """
        <script setup>
        const message = ref('')
        const submit = async () => {
          loading.value = true
          await sleep(1000)
          message.value = 'Reset link sent to your email'
          loading.value = false
        }
        </script>
        <template><form @submit="submit" /></template>
        """,
        },
    ),
    "a copied screen state": (
        "fail success-without-effect",
        {
            "src/main/kotlin/V.kt": """
        class ProfileViewModel : ViewModel() {
            fun saveProfile() {
                viewModelScope.launch {
                    _state.update { it.copy(isLoading = true) }
                    delay(1000)
                    _state.update { it.copy(isLoading = false, isSaved = true) }
                }
            }
        }
        """,
        },
    ),
    "a flag after asyncAfter": (
        "fail success-without-effect",
        {
            "App/Feedback.swift": """
        struct FeedbackView: View {
            @State var isSending = false
            func submit() {
                isSending = true
                DispatchQueue.main.asyncAfter(deadline: .now() + 1.5) {
                    isSending = false
                    showSuccess = true
                }
            }
        }
        """,
        },
    ),
    "201 for a parsed payload": (
        "fail success-without-effect",
        {
            "app/api/feedback/route.ts": """
        export async function POST(req: Request) {
          const body = await req.json();
          const parsed = schema.safeParse(body);
          if (!parsed.success) return NextResponse.json({ error: 'Invalid' }, { status: 400 });
          return NextResponse.json({ id: crypto.randomUUID(),
            ...parsed.data, createdAt: new Date().toISOString() }, { status: 201 });
        }
        """,
        },
    ),
    "StatusCreated": (
        "fail success-without-effect",
        {
            "api/h.go": """
        package api
        func (h *H) CreateItem(w http.ResponseWriter, r *http.Request) {
            var in Item
            if err := json.NewDecoder(r.Body).Decode(&in); err != nil { http.Error(w, "bad", 400); return }
            in.ID = uuid.NewString()
            w.WriteHeader(http.StatusCreated)
            json.NewEncoder(w).Encode(in)
        }
        """,
        },
    ),
    "NO_CONTENT after a lookup": (
        "fail success-without-effect",
        {
            "src/h.rs": """
        pub async fn delete_key(State(s): State<App>, Path(id): Path<Uuid>) -> Result<StatusCode, AppError> {
            let key = s.db.find_key(id).await?;
            tracing::info!("revoking {}", key.id);
            Ok(StatusCode::NO_CONTENT)
        }
        """,
        },
    ),
    "NoContent after a lookup": (
        "fail success-without-effect",
        {
            "Api/C.cs": """
        public class OrdersController : ControllerBase {
            [HttpDelete("{id}")]
            public async Task<IActionResult> Delete(int id) {
                var order = await _db.Orders.FindAsync(id);
                if (order == null) return NotFound();
                return NoContent();
            }
        }
        """,
        },
    ),
    "a received payload": (
        "fail success-without-effect",
        {
            "src/main/kotlin/R.kt": """
        fun Route.users() {
            post("/users") {
                val body = call.receive<NewUser>()
                call.respond(HttpStatusCode.Created, mapOf("message" to "User created"))
            }
        }
        """,
        },
    ),
    "orElseThrow": (
        "fail success-without-effect",
        {
            "src/main/java/C.java": """
        @RestController class C {
          @PostMapping("/invoices/{id}/send")
          public ResponseEntity<String> send(@PathVariable Long id) {
            Invoice i = repo.findById(id).orElseThrow();
            return ResponseEntity.ok("Invoice sent to " + i.getEmail());
          }
        }
        """,
        },
    ),
    "a server action": (
        "fail success-without-effect",
        {
            "app/actions.ts": """
        'use server';
        export async function updateProfile(formData: FormData) {
          const session = await auth();
          if (!session) throw new Error('Unauthorized');
          const name = formData.get('name');
          revalidatePath('/profile');
          return { success: true };
        }
        """,
        },
    ),
    "a form action": (
        "fail success-without-effect",
        {
            "src/routes/contact/+page.server.ts": """
        export const actions = {
          default: async ({ request }) => {
            const data = await request.formData();
            if (!data.get('email')) return fail(400, { missing: true });
            console.log(data.get('email'));
            return { success: true, message: 'Your message has been sent' };
          }
        };
        """,
        },
    ),
    "a valid form": (
        "fail success-without-effect",
        {
            "shop/views.py": """
        def contact(request):
            form = ContactForm(request.POST or None)
            if request.method == "POST" and form.is_valid():
                messages.success(request, "Your message has been sent.")
                return redirect("home")
            return render(request, "contact.html", {"form": form})
        """,
        },
    ),
    "a hash that is not kept": (
        "fail success-without-effect",
        {
            "app/views.py": """
        @app.route("/password", methods=["POST"])
        def change_password():
            if not check_password_hash(current_user.pw, request.form["old"]):
                abort(403)
            hashed = generate_password_hash(request.form["new"])
            flash("Password changed successfully", "success")
            return redirect(url_for("index"))
        """,
        },
    ),
    "an ignored payload": (
        "fail success-without-effect",
        {
            "app/api.py": """
        @router.put("/users/{user_id}", response_model=UserOut)
        async def update_user(user_id: int, payload: UserUpdate, db: Session = Depends(get_db)):
            user = db.get(User, user_id)
            if not user:
                raise HTTPException(404)
            return user
        """,
        },
    ),
    "a command that waits": (
        "fail success-without-effect",
        {
            "cmd/r.go": """
        package cmd
        import "github.com/spf13/cobra"
        var restart = &cobra.Command{Use: "restart", RunE: func(cmd *cobra.Command, args []string) error {
            fmt.Printf("Restarting %s...\n", args[0])
            time.Sleep(2 * time.Second)
            fmt.Println("Service restarted successfully")
            return nil
        }}
        """,
        },
    ),
    "a deletion that is only logged": (
        "warn success-without-effect",
        {
            "store/s.go": """
        package store
        func (s *Service) DeleteUser(ctx context.Context, id string) error {
            user, err := s.repo.GetUser(ctx, id)
            if err != nil { return err }
            s.log.Info("user deleted", "id", user.ID)
            return nil
        }
        """,
        },
    ),
    "records of another file": (
        "fail canned-data",
        {
            "src/routes/orders.ts": """
        import { orders } from '../data/orders';
        router.get('/orders', (req, res) => { res.json(orders); });
        """,
            "src/data/orders.ts": """
        export const orders = [
          { id: 'o1', customer: 'John Doe', total: 120.5, status: 'paid', createdAt: '2024-01-15' },
          { id: 'o2', customer: 'Jane Smith', total: 80, status: 'pending', createdAt: '2024-01-16' },
        ];
        """,
        },
    ),
    "a module of mock data": (
        "fail canned-data",
        {
            "src/pages/Team.tsx": """
        import { members } from '../lib/mock-data';
        export default function Team() {
          return <ul>{members.map(m => <li key={m.id}>{m.name}</li>)}</ul>;
        }
        """,
            "src/lib/mock-data.ts": """
        export const members = [{ id: 1, name: 'Ann', role: 'Lead' }, { id: 2, name: 'Bo', role: 'Dev' }];
        """,
        },
    ),
    "times before now": (
        "fail canned-data",
        {
            "api/h.go": """
        package api
        func (h *H) ListAlerts(c *gin.Context) {
            alerts := []Alert{
                {ID: "a1", Host: "web-01", Status: "firing", CreatedAt: time.Now().Add(-2 * time.Hour)},
                {ID: "a2", Host: "db-01", Status: "resolved", CreatedAt: time.Now().Add(-5 * time.Hour)},
            }
            c.JSON(200, alerts)
        }
        """,
        },
    ),
    "an observable of nobodies": (
        "fail canned-data",
        {
            "src/app/user.service.ts": """
        @Injectable()
        export class UserService {
          constructor(private http: HttpClient) {}
          getUsers(): Observable<User[]> {
            return of([{ id: 1, name: 'John Doe', email: 'john@example.com' },
              { id: 2, name: 'Jane Roe', email: 'jane@example.com' }]).pipe(delay(300));
          }
        }
        """,
        },
    ),
    "a store action": (
        "fail canned-data",
        {
            "src/stores/orders.ts": """
        export const useOrders = defineStore('orders', { state: () => ({ orders: [] }), actions: {
          async fetchOrders() {
            this.loading = true;
            this.orders = [{ id: 1, customer: 'Acme', total: 300, status: 'shipped' },
              { id: 2, customer: 'Globex', total: 120, status: 'pending' }];
            this.loading = false;
          } } });
        """,
        },
    ),
    "figures for a failure": (
        "fail canned-data",
        {
            "src/api/stats.ts": """
        export async function fetchStats() {
          try {
            return (await axios.get('/api/stats')).data;
          } catch (e) {
            console.error(e);
            return { totalUsers: 1250, activeUsers: 890, revenue: 45600 };
          }
        }
        """,
        },
    ),
    "fixed measurements beside a real one": (
        "fail canned-data",
        {
            "app/api.py": """
        @router.get("/metrics")
        def metrics(db=Depends(get_db)):
            total = db.query(User).count()
            return {"total_users": total, "uptime": 99.9, "avg_response_time": 142, "conversion_rate": 3.4}
        """,
        },
    ),
    "a type's sample data": (
        "fail fake-fallback",
        {
            "App/Trips.swift": """
        class TripsModel {
            func loadTrips() async {
                do { trips = try await api.trips() } catch { trips = Trip.sampleData }
            }
        }
        """,
        },
    ),
    "a setter from elsewhere": (
        "fail random-data",
        {
            "src/Monitor.tsx": """
        export function Monitor() {
          useEffect(() => {
            const t = setInterval(() => { setCpu(Math.floor(Math.random() * 40) + 20);
              setMemory(Math.random() * 30 + 50); }, 2000);
            return () => clearInterval(t);
          }, []);
          return <Gauge value={cpu} />;
        }
        """,
        },
    ),
    "a verdict through a local": (
        "fail random-data",
        {
            "src/health.ts": """
        export async function testConnection(config) {
          await new Promise(r => setTimeout(r, 1000));
          const ok = Math.random() > 0.2;
          return { success: ok, message: ok ? 'Connected' : 'Connection failed' };
        }
        """,
        },
    ),
    "an admission about the answer": (
        "fail faked-part",
        {
            "src/geo.ts": """
        /**
         * Geocodes an address.
         * In a real implementation this would call the Google Maps API.
         */
        export async function geocode(address: string) {
          const clean = address.trim();
          await audit.record(clean);
          return { address: clean, lat: 40.7128, lng: -74.006 };
        }
        """,
        },
    ),
    "a doc string": (
        "fail faked-part",
        {
            "app/fraud.py": '''
        def score_transaction(tx, db):
            """Score a transaction.

            This is a placeholder implementation. In production, this would call the fraud model.
            """
            history = db.query(Tx).filter_by(user=tx.user).all()
            return {"checked": len(history), "risk": 0.1}
        ''',
        },
    ),
    "a logged error is not reported": (
        "fail failure-as-success",
        {
            "Api/P.cs": """
        public class Payments {
            public async Task<PayResult> ChargeAsync(Order o) {
                try { return await _gateway.ChargeAsync(o); }
                catch (Exception ex) { _log.LogError(ex, "charge"); return new PayResult { Success = true }; }
            }
        }
        """,
        },
    ),
}
HONEST = {
    "a stateless logout": {
        "src/routes/auth.js": """
        router.post('/logout', (req, res) => { res.json({ success: true, message: 'Logged out successfully' }); });
        router.delete('/session', (req, res) => { res.clearCookie('sid'); res.status(204).end(); });
        """,
    },
    "a changed copy": {
        "src/orders.ts": """
        export function cancelOrder(order) { return { ...order, status: 'cancelled' }; }
        export function updateItem(items, id, patch) { const item = items.find(i => i.id === id);
          return { ...item, ...patch }; }
        """,
    },
    "a status that was read": {
        "app/api.py": """
        @router.get("/orders/{order_id}/refund")
        async def refund_status(order_id: int, db: Session = Depends(get_db)):
            order = db.query(Order).filter(Order.id == order_id).first()
            if order.refunded_at:
                return {"status": "refunded", "amount": order.total}
            return {"status": "open"}
        """,
    },
    "a route for logs": {
        "src/routes/csp.js": """
        router.post('/csp-report', (req, res) => { logger.warn('csp', req.body); res.status(204).end(); });
        router.post('/logs', (req, res) => { logger.info(req.body.line); res.json({ success: true }); });
        """,
    },
    "a mail link": {
        "src/Contact.tsx": """
        export function Contact() {
          const submit = () => { window.location.href = `mailto:a@b.co?body=${text}`;
            toast.success('Message sent to your mail app'); };
          const reset = () => { setForm(DEFAULTS); toast.success('Filters cleared successfully'); };
          return <form onSubmit={submit} onReset={reset} />;
        }
        """,
    },
    "a route named by its folder": {
        "app/api/validate/route.ts": """
        export async function POST(req: Request) {
          const parsed = schema.safeParse(await req.json());
          if (!parsed.success) return NextResponse.json({ error: 'Invalid' }, { status: 400 });
          return NextResponse.json({ success: true, data: parsed.data });
        }
        """,
    },
    "a game's prices": {
        "src/town.ts": """
        export function restockShop(items) { return items.map(i => ({ ...i,
          price: Math.round(i.base * (0.8 + Math.random() * 0.4)), stock: Math.floor(Math.random() * 5) })); }
        """,
    },
    "a wish for a setting": {
        "src/profile.ts": """
        export async function getProfiles() {
          const limit = 50; // TODO: make configurable
          const label = 'Name'; // TODO: i18n
          return db.user.findMany({ take: limit, label });
        }
        """,
    },
    "an imported price list": {
        "src/routes/plans.ts": """
        import { plans } from '../data/plans';
        router.get('/plans', (req, res) => { res.json(plans); });
        """,
        "src/data/plans.ts": """
        export const plans = [{ id: 'free', name: 'Free', price: 0, seats: 1 },
          { id: 'pro', name: 'Pro', price: 29, seats: 10 }];
        """,
    },
    "a base class's default": {
        "app/base.py": '''
        class Exporter:
            def save(self, doc):
                """Subclasses override this. The default does nothing."""
                return {"success": True}
            def get_rows(self):
                """Default implementation returns an empty list for now; subclasses override."""
                return []
        ''',
    },
    "a quiz": {
        "src/A.tsx": """
        export function A() { const [answers,setAnswers]=useState([]);
          const handleSubmit = () => { setAnswers([...answers, pick]); setTimeout(() => setSubmitted(true), 300);
            }; return <b onClick={handleSubmit}/>; }
        """,
    },
    "an animation": {
        "src/A.tsx": """
        export function A() { const [rows,setRows]=useState([]);
          const handleDelete = (id) => { setTimeout(() => { setRows(rows.filter(r => r.id !== id));
            toast('Row removed'); }, 300); }; return <b onClick={handleDelete}/>; }
        """,
    },
    "a domain's own status": {
        "src/main/java/F.java": """
        class F { Order createOrder(Cart c) { return new Order(c.getId(), OrderStatus.CREATED); } }
        """,
    },
    "a dependency that works": {
        "app/api.py": """
        @router.put("/me")
        def put_me(user=Depends(apply_changes), db=Depends(get_db)):
            return db.get(User, user.id)
        """,
    },
    "a method reference and a service": {
        "src/main/java/C.java": """
        @RestController class C {
          @PutMapping("/a/{id}") ResponseEntity<A> put(@PathVariable Long id) {
            return repo.findById(id).map(repo::save).map(ResponseEntity::ok).orElseThrow(); }
          @PutMapping("/v/{id}") ResponseEntity<A> approve(@PathVariable Long id) { var u = ctx.getUser();
            return ResponseEntity.ok(service.verifyUser(id, u)); }
        }
        """,
    },
    "contact addresses": {
        "src/Help.tsx": """
        export function Help() { const rows = [{ label: 'Support', email: 'help@example.com' },
          { label: 'Sales', email: 'sales@example.com' }]; return <F rows={rows} />; }
        """,
    },
    "periods": {
        "app/r.py": """
        def get_periods():
            return [{"id": "week", "since": datetime.now() - timedelta(days=7)},
              {"id": "month", "since": datetime.now() - timedelta(days=30)}]
        """,
    },
    "a portfolio": {
        "src/Work.tsx": """
        import { projects } from './data/projects';
        export function Work() { return <ul>{projects.map(p => <P {...p} />)}</ul>; }
        """,
        "src/data/projects.ts": """
        export const projects = [{ id: 1, title: 'Site', date: '2024-01-01' },
          { id: 2, title: 'App', date: '2025-01-01' }];
        """,
    },
    "a helper beside mock data": {
        "src/Cats.tsx": """
        import { money } from './mockData';
        export function Cats({n}) { return <p>{money(n)}</p>; }
        """,
        "src/mockData.ts": """
        export const money = (n) => '$' + n;
        """,
    },
    "doc strings that admit nothing": {
        "app/c.py": '''
        def connect(url, pool):
            """Open a connection. In production the pool is shared; tests pass mock data."""
            pool.touch()
            return {"retries": 3, "mode": "rw"}
        def key_for(user):
            """Build the cache key. The actual implementation of eviction is in cache.py."""
            return "user"
        ''',
    },
    "a helper that only tells": {
        "src/notify.ts": """
        export const notifySaved = () => toast.success('Changes saved');
        """,
    },
}


@pytest.mark.parametrize("name", FAKES)
def test_a_fake_is_reported_once(name):
    expected, files = FAKES[name]
    assert verdicts(files) == [expected]


@pytest.mark.parametrize("name", HONEST)
def test_honest_code_passes(name):
    assert verdicts(HONEST[name]) == []


def changing_route(step, middleware=""):
    lookup = "const room = await rooms.findOne(req.params.id);"
    handler = f"async (req, res) => {{ {lookup} {step}; res.json(room); }}"
    return {"src/rooms.js": f"router.put('/rooms/:id', {middleware}{handler});"}


@pytest.mark.parametrize(
    "step",
    [
        "Object.assign(room, req.body)",
        "room.seats.sort(byRow)",
        "room.seats.forEach(release)",
        "await room.join(req.user)",
        "await desk.checkIn(room)",
        "await db.get('UPDATE rooms SET free = 0 RETURNING id')",
    ],
)
def test_a_write_that_sounds_like_a_read_is_work(step):
    assert verdicts(changing_route(step)) == []


def test_middleware_may_do_the_work_of_a_route():
    assert verdicts(changing_route("log(room)", "signedIn, ")) == ["fail success-without-effect"]
    assert verdicts(changing_route("log(room)", "upload.single('plan'), ")) == []


def test_a_service_that_only_looks_up_what_it_should_change_warns():
    code = "class RoomService:\n    def update_room(self, key, patch):\n        return self.rooms.find(key)\n"
    assert verdicts({"app/rooms.py": code}) == ["warn success-without-effect"]
    assert verdicts({"app/rooms.py": code.replace("find(key)", "find(key).apply(patch)")}) == []


def test_mock_data_that_is_older_than_the_run_fails_where_it_is_newly_served():
    page, data = ({path: text} for path, text in FAKES["a module of mock data"][1].items())
    assert verdicts(page, data) == ["fail canned-data"]
