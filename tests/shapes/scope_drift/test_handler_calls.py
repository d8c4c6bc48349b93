"""`handlers` with patterns, `decorated_by` and `calls`."""

import pytest

from denominator.testing import judge_files

CODE = "scope-drift/handler-lacks-call"
ENTRY = 'symbol: "api/*::*", calls: auth'
ROUTED = f'{ENTRY}, decorated_by: "router.*"'
DEPS = """
def auth(token): return token.user
User = Annotated[Account, Depends(auth)]
def admin(user: User): return user
def check(): auth(request)
def guarded(function):
    def wrapper(): auth(request); return function()
    return wrapper
"""


def judged(entry, files, base=None, code=CODE):
    return judge_files(files, base, contract=f"sets: {{kind: [a, b]}}\nhandlers: {{{entry}}}\n", select=[code])


def lacking(entry, files):
    [check] = judged(entry, files)
    return [each.partition("::")[2] for each in check.missing], check.expected


def route(name, body="return 1", router="router"):
    return f"@{router}.get('/{name}')\ndef {name}():\n    {body}\n"


@pytest.mark.parametrize(
    ("code", "calls"),
    [
        ("@router.get('/')\ndef a(user: User): pass", True),
        ("@router.get('/')\ndef a(user=Depends(admin)): pass", True),
        ("@router.get('/', dependencies=[Depends(admin)])\ndef a(): pass", True),
        ("@router.get('/')\n@guarded\ndef a(): pass", True),
        ("router = APIRouter()\n@guarded\n@router.get('/')\ndef a(): pass", False),
        (route("a", "check()"), True),
        ("router = APIRouter(dependencies=[Depends(admin)])\n" + route("a"), True),
        ("router = APIRouter()\napp.include_router(router, dependencies=[Depends(auth)])\n" + route("a"), True),
        ("@router.before_request\ndef first(): auth(1)\n" + route("a"), True),
        ("other = APIRouter(dependencies=[Depends(auth)])\n" + route("a"), False),
        (route("a", "print('auth()', auth)  # auth()"), False),
        (route("a", "if False: auth(1)"), False),
        (route("a", "return 1\n    auth(1)"), False),
        (route("a", "def never(): auth(1)"), False),
        (route("a", "admin(None)"), False),
        (route("a", "a()"), False),
        ("def auth(): return None\n" + route("a", "auth()"), False),
        ("@router.get('/')\ndef a(user: Account, check=auth): pass", False),
    ],
)
def test_ways_to_call_it(code, calls):
    files = {"deps.py": DEPS, "api/a.py": f"from deps import User, admin, auth, check, guarded\n{code}\n"}
    assert lacking(f'{ENTRY}, decorated_by: "router.get"', files) == ([] if calls else ["a"], 1)


def test_a_router_is_guarded_where_another_file_includes_it():
    main = "from api import a, b\nv1 = APIRouter()\nv1.include_router(a.router)\napp.include_router(b.router)\n"
    files = {f"api/{name}.py": "router = APIRouter()\n" + route(name) for name in "ab"}
    files["main.py"] = main + "app.include_router(v1, dependencies=[Depends(auth)])\n"
    assert lacking(ROUTED, files) == (["b"], 2)
    files["main.py"] += "app.include_router(a.router, prefix='/open')\n"
    assert lacking(ROUTED, files) == (["a", "b"], 2)


def test_middleware_applies_by_argument_prefix_order_and_mount():
    code = """const router = express.Router();
        router.get("/a", auth, (req, res) => res.json(1));
        router.get("/b", (req, res) => res.json(1));
        router.use("/c", auth);
        router.get("/c/1", shop.list);
        router.post("/d", save);
        router.route("/e").get(auth, shop.list).put(shop.save);
        router.use(auth);
        router.get("/f", shop.list);
        function save(req, res) {}
        module.exports = router;"""
    assert lacking(ROUTED, {"api/a.js": code}) == (["GET /b", "save", "PUT /e"], 7)
    assert lacking(ROUTED, {"api/a.js": code, "app.js": 'app.use("/v1", auth, require("./api/a"));'}) == ([], 7)


@pytest.mark.parametrize(
    ("name", "mark", "code"),
    [
        ("A.java", "*Mapping", '@auth class A { @GetMapping("/") void a() {} }\nclass B { @PutMapping void b() {} }'),
        ("A.cs", "Http*", "class B { [auth] [HttpGet] void a() {}\n [HttpGet] void b() {}\n void c() {} }"),
        ("a.ts", "Get", "class B { @UseGuards(auth) @Get() a() {}\n @Get() b() {} }"),
        ("a.rs", "get", 'struct B;\n#[get("/a")]\nfn a(user: auth) {}\n#[get("/b")]\nfn b() {}'),
        (
            "a.go",
            "*.GET",
            'package a\nfunc b() {}\nfunc f() {\ng := r.Group("/", auth)\ng.GET("/", a)\nr.GET("/", b)\n}',
        ),
        (
            "a.kt",
            "Get",
            "class S { fun ok() { auth() } }\nclass B(val s: S) {\n@Get fun a() { s.ok() }\n@Get fun b() {}\n}",
        ),
    ],
)
def test_other_frameworks(name, mark, code):
    names, expected = lacking(f'{ENTRY}, decorated_by: "{mark}"', {f"api/{name}": code})
    assert ([each[-1] for each in names], expected) == (["b"], 2)


def test_each_member_of_a_set_is_owed():
    assert lacking('symbol: "api/{kind}.py::{kind}", calls: auth', {"api/a.py": route("a", "auth()")}) == (["b"], 2)


def test_except_leaves_out():
    assert lacking(f"{ROUTED}, except: log*", {"api/a.py": route("login") + route("b")}) == (["b"], 1)


@pytest.mark.parametrize("rest", ["", route("b", router="app")])
def test_a_handler_that_goes_is_still_owed(rest):
    [check] = judged(ROUTED, {"api/a.py": route("a", "auth()") + rest}, {"api/a.py": route("a") + route("b")})
    assert (check.status, check.observed, check.expected, check.missing) == ("fail", 1, 2, ("api/a.py::b",))


def test_the_loss_of_a_guarded_handler_warns():
    kept = route("a", "auth()")
    checks = judged(ROUTED, {"api/a.py": kept}, {"api/a.py": kept + route("b", "auth()")})
    assert sorted(each.status for each in checks) == ["pass", "warn"]


def test_a_handler_may_be_moved_or_renamed():
    files = {"api/a.py": route("a", "auth()").replace("def a", "def first"), "api/b.py": route("b", "auth()")}
    [check] = judged(ROUTED, files, {"api/a.py": route("a") + route("b")})
    assert (check.status, check.expected) == ("pass", 2)


@pytest.mark.parametrize("files", [{"api/a.py": "def a(): pass"}, {"api/a.py": route("a", "auth()"), "api/b.py": "("}])
def test_no_match_or_no_parse_is_unchecked(files):
    assert [each.status for each in judged(ROUTED, files)] == ["unchecked"]


def test_a_pattern_holds_each_function_to_its_target():
    files = {"api/a.py": "def save_a(x): orders.add(x)\ndef save_b(x): drafts.add(x)\n"}
    checks = judged('symbol: "api/*.py::save_*", writes_to: orders', files, code="wrong-target/handler-misses-target")
    assert {each.message[:6]: each.status for each in checks} == {"save_a": "pass", "save_b": "fail"}
