"""The flow facts give the same answers for the same program, whatever its language."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator.api import (
    Kind,
    Symbols,
    activities_of,
    activities_on_path,
    error_paths_of,
    functions_of,
    lines_with,
    origins_of,
    results_of,
    sinks_of,
)
from denominator.source.analysis import parse
from denominator.testing import make_run

# Each wraps a body in a function `f` with one parameter, `given`. What follows `---` stands beside it.
FRAMES = {
    "py": "def f(given):\n{body}\n{rest}",
    "js": "function f(given) {{\n{body}\n}}\n{rest}",
    "tsx": "export const f = async (given: G) => {{\n{body}\n}};\n{rest}",
    "go": "package p\nfunc f(given G) (R, error) {{\n{body}\n}}\n{rest}",
    "rs": "fn f(given: G) -> R {{\n{body}\n}}\n{rest}",
    "java": "class C {{\nR f(G given) {{\n{body}\n}}\n{rest}\n}}",
    "cs": "class C {{\nasync Task<R> f(G given) {{\n{body}\n}}\n{rest}\n}}",
    "kt": "fun f(given: G): R {{\n{body}\n}}\n{rest}",
    "swift": "func f(given: G) -> R {{\n{body}\n}}\n{rest}",
}


def module_of(suffix, text):
    return parse(f"app/a.{suffix}", text.encode())


def function_of(suffix, code):
    body, _, rest = code.partition("\n---\n")
    text = FRAMES[suffix].format(body=textwrap.indent(body, "    "), rest=rest)
    return next(each for each in functions_of(module_of(suffix, text)) if each.name == "f")


@pytest.mark.parametrize(
    ("suffix", "code", "expected"),
    [
        ("py", "rows = [{'id': 1}]\nreturn {'rows': rows}", "literal"),
        ("py", "rows = []\nrows.append(db.first())\nreturn rows", "literal state"),
        ("py", "rows = []\nfill(rows)\nreturn rows", "literal state"),
        ("py", "both = {'a': given, 'b': 2}\nreturn both['a']", "literal parameter"),
        ("py", "return ROWS\n---\nROWS = [1, 2]", "literal"),
        ("py", "return ROWS\n---\nROWS = [1]\ndef add(row):\n    ROWS.append(row)", "literal parameter state"),
        ("py", "return sample()\n---\ndef sample():\n    return [random.random() for _ in range(3)]", "chance literal"),
        ("py", "return same(given)\n---\ndef same(x):\n    return x", "parameter"),
        ("py", "return same(1)\n---\ndef same(x):\n    return x", "literal"),
        ("py", "n = 0\nfor each in given:\n    n += 1\nreturn n", "literal parameter"),
        ("py", "return time.time()", "clock"),
        ("py", "return f(given)", "state"),
        ("js", "const both = {a: given, b: 2};\nreturn both.b;", "literal"),
        ("js", "return [1, 2].map(n => n * Math.random());", "chance literal"),
        ("js", "let n = 0;\ngiven.forEach(each => { n++; });\nreturn n;", "literal parameter"),
        ("js", "return new Promise(resolve => setTimeout(() => resolve([1]), 5));", "literal"),
        ("js", "return process.env.PORT;", "state"),
        ("tsx", "const [rows] = useState([{id: 1}]);\nreturn rows;", "literal"),
        (
            "tsx",
            "const [rows, setRows] = useState([]);\nuseEffect(() => { api.all().then(setRows); });\nreturn rows;",
            "literal state",
        ),
        ("tsx", "return `id-${crypto.randomUUID()}`;", "literal"),
        ("go", "rows := []Row{{ID: 1}}\nreturn rows, nil", "literal"),
        ("go", "var rows []Row\njson.Unmarshal(given, &rows)\nreturn rows, nil", "literal state"),
        ("go", "return Row{N: rand.Intn(9)}, nil", "chance literal"),
        ("go", "return Load(given), nil", "literal state"),
        ("rs", 'let row = json!({"n": 1});\nOk(Json(row))', "literal"),
        ("rs", "Ok(Row { at: Utc::now(), n: given.n })", "clock literal parameter"),
        ("java", "return ROWS;\n---\nstatic final List<Row> ROWS = List.of(new Row(1));", "literal"),
        ("cs", "return Ok(Rows);\n---\nstatic readonly List<Row> Rows = [new() { Id = 1 }];", "literal"),
        ("cs", "return new { given.Id, At = DateTime.UtcNow };", "clock literal parameter"),
        ("cs", "var random = new Random();\nreturn random.Next();", "chance"),
        ("cs", "return Result.Ok(new Row(Level.High));", "literal"),
        ("cs", "return Total;", "state"),
        ("cs", "return User.Identity.Name;", "state"),
        ("cs", "return given switch { 1 => 2, _ => Random.Shared.Next() };", "chance literal parameter"),
        ("cs", "rows.TryGetValue(given, out var row);\nreturn row;", "state"),
        ("java", "return rows;\n---\nList<Row> rows;", "state"),
        ("java", "return Row.builder().n(Math.random()).build();", "chance"),
        ("kt", "val rows = listOf(Row(id = 1))\nreturn rows.filter { it.id == given }", "literal parameter"),
        ("swift", "return sample()\n---\nfunc sample() -> R { R(n: Int.random(in: 1...9)) }", "chance literal"),
    ],
)
def test_origins(suffix, code, expected):
    function = function_of(suffix, code)
    found = {origin for result in results_of(function) for origin in origins_of(result, function).origins}
    assert " ".join(sorted(found)) == expected


def test_a_value_is_followed_into_another_file():
    files = {
        "app/a.py": "from app.b import sample\n\ndef f():\n    return sample()\n",
        "app/b.py": "def sample():\n    return [1]\n",
    }
    source = make_run(files).source
    [function] = functions_of(source.module("app/a.py"))
    [result] = results_of(function)
    assert origins_of(result, function).origins == {"state"}
    assert origins_of(result, function, Symbols(source)).origins == {"literal"}


@given(
    st.lists(st.booleans(), max_size=12), st.sampled_from([("7", "literal"), ("given", "parameter"), ("db.n", "state")])
)
def test_locals_and_helpers_on_the_way_change_no_origin(hops, start):
    lines = [f"v0 = {start[0]}", *(f"v{n + 1} = {f'same(v{n})' if hop else f'v{n}'}" for n, hop in enumerate(hops))]
    function = function_of("py", "\n".join([*lines, f"return v{len(hops)}", "---", "def same(x):\n    return x"]))
    assert origins_of(results_of(function)[0], function).origins == {start[1]}


@pytest.mark.parametrize(
    ("suffix", "code", "expected"),
    [
        ("py", "row = rows.find(given)\nlogger.info(row)\ntime.sleep(1)", "log read wait"),
        ("py", "keep(given)\n---\ndef keep(row):\n    db.add(row)", "work"),
        ("py", "n = db.execute('SELECT 1')\nseen = []\nseen.append(1)", "read"),
        ("py", "load_plugins()", "work"),
        ("py", "rows.get_or_create(given)", "work"),
        ("py", "return 1\ndb.add(given)", ""),
        (
            "tsx",
            "setBusy(true);\nawait new Promise(r => setTimeout(r, 5));\ntoast('x');\nnavigate('/');",
            "defer notice view wait",
        ),
        ("tsx", "const [rows, setRows] = useState([]);\nsetRows([given]);", "state"),
        ("tsx", "setTimeout(given, 5);", "wait work"),
        ("js", "const later = () => api.post(1);", ""),
        ("js", "fetch('/a', {method: 'POST'});", "work"),
        ("go", "row, err := s.rows.Get(given)\nlog.Printf(err)\nreturn row, nil", "log read"),
        ("go", "s.rows[given] = 1", "work"),
        ("rs", 'info!("a");\ntokio::time::sleep(Duration::from_secs(1)).await;', "log wait"),
        ("cs", "await Task.Delay(5, given);\nawait db.SaveChangesAsync();", "wait work"),
        ("cs", '_logger.LogInformation("a");\nawait Console.Error.WriteLineAsync("b");', "log"),
        ("cs", "var due = await db.Orders.Where(o => o.Due).FirstOrDefaultAsync();", "read"),
        ("java", "Thread.sleep(5);\nrepository.save(given);", "wait work"),
        ("kt", "scope.launch { delay(5)\nisSaving = false }", "defer view wait"),
        ("swift", "print(given)\nexit(1)", "exit log"),
    ],
)
def test_activities(suffix, code, expected):
    assert " ".join(sorted({each.role for each in activities_of(function_of(suffix, code))})) == expected


def test_a_path_leaves_out_the_branches_that_do_not_reach_it():
    function = function_of("py", "if given:\n    db.add(given)\n    return 1\nprint(given)\nreturn 2")
    first, second = (each for each in function.nodes if each.kind == Kind.RETURN)
    assert [each.role for each in activities_on_path(first, function)] == ["work"]
    assert [each.role for each in activities_on_path(second, function)] == ["log"]


def test_a_callback_is_on_the_path_of_its_call():
    [callback] = function_of("js", "api.post(given).then(() => toast('ok'));").inner.values()
    assert {each.role for each in activities_on_path(callback.body, callback)} == {"notice", "work"}


@pytest.mark.parametrize(
    ("suffix", "code"),
    [
        ("py", "try:\n    return load()\nexcept OSError:\n    return 7"),
        ("py", "if given.status_code != 200:\n    return 7\nreturn 1"),
        ("js", "try { return load(); } catch { return 7; }"),
        ("js", "return load().catch(() => 7);"),
        ("js", "if (given.ok) { return 1; } else { return 7; }"),
        ("tsx", "const { error } = await load();\nif (error) return 7;"),
        ("tsx", "useQuery({ onError: () => 7 });"),
        ("go", "if err := load(); err != nil {\nreturn 7\n}\nif _, ok := m[1]; !ok {\nreturn 1\n}"),
        ("rs", "let n = match load() { Ok(n) => n, Err(_) => 7 };"),
        ("rs", "if let Err(e) = load() { return 7; }"),
        ("rs", "let Ok(n) = load() else { return 7 };"),
        ("rs", "load().unwrap_or_else(|_| 7)\n.first().unwrap_or_else(|| 1)"),
        ("java", "try { return load(); } catch (IOException e) { return 7; }"),
        ("cs", "try { return Load(); } catch (Exception e) when (e is IOException) { return 7; }"),
        ("java", "return load().exceptionally(e -> 7);"),
        ("kt", "return runCatching { load() }.getOrElse { 7 }"),
        ("kt", "val n = try { load() } catch (e: Exception) { 7 }"),
        ("swift", "return (try? load()) ?? 7"),
        ("swift", "guard let n = try? load() else { return 7 }"),
        ("swift", "switch given {\ncase .success(let n): return 1\ncase .failure(let e): return 7\n}"),
    ],
)
def test_error_paths(suffix, code):
    assert [each.text for path in error_paths_of(function_of(suffix, code)) for each in path.results] == ["7"]


def test_only_a_catch_of_everything_is_broad():
    function = function_of("py", "try:\n    load()\nexcept KeyError:\n    a()\nexcept Exception:\n    b()")
    assert [path.is_broad for path in error_paths_of(function)] == [False, True]


@pytest.mark.parametrize(
    ("suffix", "text", "expected"),
    [
        (
            "js",
            "export function mount(app) { app.post('/orders', (req, res) => { res.end(); }); }",
            ["mount", "POST /orders"],
        ),
        ("ts", "const tools = [{ name: 'a', handler: async () => 1 }];", ["handler"]),
        ("tsx", "function Form() { return <b onClick={() => go()} />; }", ["Form", "Form.onClick"]),
        ("py", "def outer():\n    def inner():\n        return lambda: 1", ["outer", "outer.inner", "outer.inner"]),
        ("go", 'package p\nfunc Mount() { r.GET("/a", func(c *C) {}) }', ["Mount", "GET /a"]),
        ("rs", "impl S { fn run(&self) { let each = |x| x; } }", ["S.run", "S.run.each"]),
        (
            "cs",
            'app.MapPost("/a", () => Go());\nclass C { int N => 1; void Run() { void Job() {} } }',
            ["POST /a", "C.N", "C.Run", "C.Run.Job"],
        ),
        ("java", "class C { void run() { Runnable job = () -> go(); } }", ["C.run", "C.run.job"]),
        ("kt", 'fun Route.mount() { post("/a") { go() } }', ["Route.mount", "POST /a"]),
        ("swift", "struct V { func run() { let job = { go() } } }", ["V.run", "V.run.job"]),
    ],
)
def test_every_function_counts(suffix, text, expected):
    assert [each.qualified for each in functions_of(module_of(suffix, text))] == expected


def test_sinks():
    text = "app.get('/a', (req, res) => { c.n = 1; toast(2); db.put(3); res.json(4); let n; n = 9; return 5; });"
    [route] = functions_of(module_of("js", text))
    found = [(each.destination, each.value.text) for each in sinks_of(route)]
    assert found == [("stored", "1"), ("shown", "2"), ("passed", "3"), ("sent", "4"), ("returned", "5")]


@given(st.lists(st.text("aB_ é(.", max_size=8), max_size=6), st.text("ab_ é(.", min_size=1, max_size=3))
def test_the_lines_with_a_cue_are_those_that_a_plain_search_finds(remarks, cue):
    lines = [f"#{each}" for each in remarks]
    expected = [number for number, line in enumerate(lines, 1) if cue in line.lower()]
    assert lines_with(module_of("py", "\n".join(lines)), [cue]) == expected
