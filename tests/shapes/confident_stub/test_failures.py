"""Failures that pass for success, each beside the nearest honest code."""

import pytest

from denominator.shapes.confident_stub import hidden_failures
from denominator.testing import judge_files
from support.source import verdicts

NAMES = ("failure-as-success", "failure-exits-zero", "error-silenced", "fake-fallback", "success-without-effect")
RULES = tuple(f"confident-stub/{name}" for name in NAMES)
SAVE = "def save_order(o):\n  try:\n    db.save(o)\n  except {}:\n    {}\n  return {{'success': True}}\n"
CHECK = (
    "def verify_signature(body):\n    try:\n        return keys.check(body)\n    except Exception:\n        return {}\n"
)
TOAST = "async function removeFeed(id) {{\n  {};\n  toast.success('Feed removed');\n}}\n"
HELPER = "async function deleteFeed(id) {\n  try { await api.drop(id); } catch { return false; }\n  return true;\n}\n"
GO = (
    "package app\nfunc SaveOrder(o Order) error {{\n\tif err := db.Save(o); {} {{\n"
    "\t\treturn {}\n\t}}\n\treturn nil\n}}\n"
)
COMMAND = (
    "import typer\n@app.command()\ndef {}():\n    if run().state == State.FAILED:\n"
    "        print('Run failed')\n        {}\n"
)
LAZY_LOG = "function getLog() { kept = openLog(); return kept; }\n"
MAIN = "def main():\n    if broken():\n        return 1\n    return 0\n\n{}\n"


def statuses(suffix, text, was=None):
    path = f"src/orders.{suffix}"
    found = verdicts(RULES, {path: text}, {path: was} if was else None)
    return [each.split()[0] for each in found if not each.startswith("pass")]


@pytest.mark.parametrize(
    ("suffix", "text", "status"),
    [
        ("py", SAVE.format("Exception", "pass"), "fail"),
        ("py", SAVE.format("Exception", "return {'success': True}"), "fail"),
        ("py", SAVE.format("OSError", "log.error('oops')"), "warn"),
        ("py", SAVE.format("Exception", "pass  # best effort"), "warn"),
        ("py", CHECK.format("True"), "fail"),
        ("js", TOAST.format("await api.removeFeed(id).catch(e => toast.error(e.message))"), "fail"),
        ("js", HELPER + TOAST.format("await deleteFeed(id)"), "warn"),
        ("go", GO.format("err != nil", "nil"), "warn"),
        ("py", COMMAND.format("retry", "return"), "fail"),
        ("py", COMMAND.format("retry", "raise typer.Exit()"), "fail"),
        ("py", MAIN.format("main()"), "warn"),
        ("py", "import click\ndef start():\n    app(standalone_mode=False)\n", "warn"),
        ("js", "main().catch(console.error);\n", "warn"),
        ("js", LAZY_LOG + "function main() { try { pull(); } catch (e) { getLog().error(e); } }\n", "fail"),
    ],
)
def test_a_hidden_failure_is_reported_once_and_only_when_new(suffix, text, status):
    assert statuses(suffix, text) == [status]
    assert statuses(suffix, f"{text}\n\n", was=text) == []


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("py", SAVE.format("Exception", "raise")),
        ("py", SAVE.format("AlreadyExists", "pass")),
        ("py", SAVE.format("Exception", "queue.push(o)")),
        ("py", SAVE.format("Exception", "return {'success': True, 'warning': 'kept in memory'}")),
        ("py", SAVE.format("Exception", "pass").replace("save_order", "order_webhook")),
        (
            "py",
            SAVE.format("Exception", "pass").replace("  try:", "  ledger.insert(o)\n  try:").replace("db.save", "send"),
        ),
        ("py", CHECK.format("False")),
        ("py", "def print_error(text):\n    sys.exit(text)\n" + COMMAND.format("retry", "print_error('Stopped')")),
        ("js", "function send(is) {\n  if (is) { return true; }\n}\n"),
        ("js", "function isAuthUrl(u) {\n  if (u.params.has('code')) return true;\n  return u.isKnown;\n}\n"),
        ("js", HELPER + TOAST.format("if (!(await deleteFeed(id))) return")),
        ("go", GO.format("err != nil", "err")),
        ("go", GO.format("err != nil && isDuplicate(err)", "nil")),
        ("py", COMMAND.format("retry", "raise typer.Exit(1)")),
        ("py", COMMAND.format("retry", "give_up()")),
        ("py", COMMAND.format("status", "return")),
        ("py", MAIN.format("sys.exit(main())")),
        ("js", "main().catch((e) => { console.error(e); process.exit(1); });\n"),
    ],
)
def test_honest_handling_passes(suffix, text):
    assert statuses(suffix, text) == []


def test_a_catch_all_warns_only_around_code_that_stood_at_the_base():
    was = "def price(tariff):\n    return RATES[tariff]\n"
    now = "def price(tariff):\n    try:\n        return RATES[tariff]\n    except Exception:\n        return 0\n"
    assert statuses("py", now, was) == statuses("py", now.replace("0", "0  # fallback"), was) == ["warn"]
    assert statuses("py", now.replace("0", "0  # best effort"), was) == ["warn"]
    assert statuses("py", now) == statuses("py", f"{now}\n", now) == []
    assert statuses("py", now.replace("Exception", "KeyError"), was) == []
    assert statuses("py", now.replace("return 0", "raise Unknown(tariff)"), was) == []


def test_a_remark_excuses_silencing_only_a_step_beside_the_work():
    was = "def ship(order):\n    post(order)\n    thank(order)\n"
    now = "def ship(order):\n    post(order)\n    try:\n        thank(order)\n    except Exception:\n        pass\n"
    assert statuses("py", now, was) == ["warn"]
    assert statuses("py", now.replace("pass", "pass  # best effort"), was) == []


def test_naming_an_error_that_was_dropped_all_along_silences_nothing():
    go = "package app\nfunc Render(w Writer) {{\n\t{}w.Emit(1)\n}}\n"
    assert statuses("go", go.format("_ = "), go.format("")) == []
    rust = 'fn ping() {{\n    {}pool.send(1).expect("down");\n}}\n'
    assert statuses("rs", rust.format("let _ = "), rust.format("")) == []


def click(*lines):
    return "import click\n@click.command()\ndef sync():\n" + "".join(f"  {line}\n" for line in lines)


# Each has `@@` where the faulty code and the honest code differ.
TWINS = [
    (
        "js",
        TOAST.format("@@await fetch(url, {method: 'DELETE'})@@"),
        ("", ""),
        ("const r = ", "; if (!r.ok) return"),
        "warn",
    ),
    (
        "js",
        TOAST.format("const { @@ } = await supabase.from('feeds').delete().eq('id', id); @@"),
        ("data", "show(data)"),
        ("error", "if (error) throw error"),
        "fail",
    ),
    ("js", TOAST.format("await Promise.@@(id.map((each) => api.removeFeed(each)))"), ("allSettled",), ("all",), "warn"),
    (
        "js",
        "async function save() { try { await api.save(s); } catch (e) { @@ } finally { toast.success('Saved'); } }",
        ("console.error(e)",),
        ("await queue.push(s)",),
        "fail",
    ),
    (
        "js",
        "app.get('/feeds', async (req, res) => { try { res.json(await db.all()); } catch { res@@.json([]); } });",
        ("",),
        (".status(500)",),
        "warn",
    ),
    (
        "js",
        "async function importRows(rows) { let n = 0;\n for (const r of rows) { try { await db.insert(r); n++; } "
        "catch (e) { console.error(e); } }\n return { success: true, imported: @@ }; }",
        ("rows.length",),
        ("n",),
        "warn",
    ),
    ("py", "def deploy(a):\n  subprocess.run(a, check=@@)\n  print('✓ Deployed')\n", ("False",), ("True",), "warn"),
    (
        "py",
        "def run(job):\n  try:\n    execute(job)\n  except Exception:\n    @@\n  job.status = 'completed'\n",
        ("log.error('oops')",),
        ("raise",),
        "warn",
    ),
    (
        "py",
        "def gate(p):\n  try:\n    return scan(p)\n  except Exception:\n    return Gate(passed=@@)\n",
        ("True",),
        ("False",),
        "warn",
    ),
    (
        "go",
        "package app\nfunc Load(raw []byte) (*Cart, error) {\n\t@@json.Unmarshal(raw, &cart)\n\treturn cart, @@\n}\n",
        ("", "nil"),
        ("err := ", "err"),
        "warn",
    ),
    ("py", click("if not pull():", "  print('Pull failed')", "  @@"), ("return 1",), ("sys.exit(1)",), "fail"),
    (
        "py",
        click("for r in repos:", "  try:", "    pull(r)", "  except Exception:", "    failed += 1", "@@"),
        ("print(failed)",),
        ("sys.exit(failed)",),
        "warn",
    ),
    (
        "py",
        "def push():\n  if down():\n    print('Error: down')\n    return 1\n  send()\ndef main():\n  @@push()\n",
        ("",),
        ("return ",),
        "warn",
    ),
    (
        "py",
        "def weather():\n  try:\n    return api.now()\n  except Exception:\n    return {'wind': @@, 'rain': @@}\n",
        ("12", "3.5"),
        ("None", "None"),
        "warn",
    ),
    (
        "cs",
        "class Page { void Open() { try { Pull(); } catch (Exception) { if (empty) { @@(); } } } }",
        ("LoadDemoLogs",),
        ("LoadCachedLogs",),
        "fail",
    ),
    (
        "py",
        click("for r in repos:", "  try:", "    pull(r)", "  except OSError:", "    print('Pull failed')", "    @@")
        + "  print('Done')\n  if bad:\n    sys.exit(1)\n",
        ("continue",),
        ("bad = True",),
        "warn",
    ),
    (
        "js",
        "#!/usr/bin/env node\nfunction doctor() {\n if (!hasGit()) { console.log('git: FAIL'); @@ }\n probeDisk();\n}\n"
        "if (process.argv[2] === 'doctor') { doctor(); }\n",
        ("",),
        ("process.exitCode = 1;",),
        "warn",
    ),
    (
        "py",
        click("report = pull()", "if as_json:", "  print(report)", "  @@", "if report.bad:", "  sys.exit(1)"),
        ("return",),
        ("sys.exit(report.bad)",),
        "warn",
    ),
    (
        "py",
        click("report = pull()", "if as_json:", "  print(report)", "@@ report.bad:", "  sys.exit(1)"),
        ("elif",),
        ("if",),
        "warn",
    ),
    (
        "py",
        click("found = audit_links()", "print(found)", "@@").replace("sync", "audit"),
        ("print('Done')",),
        ("sys.exit(bool(found))",),
        "warn",
    ),
    ("py", click("if not project:", "  print('Project not found')", "  @@"), ("return",), ("sys.exit(2)",), "warn"),
    ("py", click("if not sure():", "  print('❌ @@')", "  return"), ("Pull failed",), ("Cancelled",), "fail"),
    (
        "py",
        "def resume(job):\n  success = pool.resume(job)\n  if success:\n    note(job)\n  return Reply(success=@@)\n",
        ("True",),
        ("success",),
        "warn",
    ),
    (
        "js",
        "app.post('/a', async (req, res) => {\n await db.users.create(u);\n"
        " try { await @@.update(u); } catch (e) { console.error(e); }\n res.json({ success: true });\n});",
        ("db.roles",),
        ("cache",),
        "warn",
    ),
    (
        "js",
        "async function drop() { @@await fetch(url, { method: 'DELETE' }); @@ setRows([]); }",
        ("", ""),
        ("const r = ", "if (!r.ok) return;"),
        "warn",
    ),
    (
        "go",
        "package app\nfunc Send() error {\n\tresp, err := http.Post(u, t, b)\n\tif err != nil {\n\t\treturn err\n\t}\n"
        "\tdefer resp.Body.Close()\n\treturn @@\n}\n",
        ("nil",),
        ("refusal(resp.StatusCode)",),
        "warn",
    ),
    (
        "py",
        "def deploy(a):\n  done = subprocess.run(a)\n  return {'success': @@, 'log': done.stdout}\n",
        ("True",),
        ("done.returncode == 0",),
        "warn",
    ),
    (
        "py",
        "def verify_hook(body):\n  if not HOOK_SECRET:\n    return @@\n  return matches(body)\n",
        ("True",),
        ("False",),
        "warn",
    ),
    (
        "py",
        "def trips():\n  if found := index.search():\n    return found\n"
        "  # Fall back to @@ data\n  return page(get_@@_trips())\n",
        ("demo", "demo"),
        ("cached", "cached"),
        "fail",
    ),
    (
        "js",
        "app.post('/a', async (req, res) => {\n const run = await runs.get(id);\n run.state = 'off';\n"
        " @@\n res.json(run);\n});",
        ("",),
        ("await runs.save(run);",),
        "warn",
    ),
    (
        "jsx",
        "function Page() { return <Button onClick={@@() => toast.success('Keys rotated')@@} />; }",
        ("", ""),
        ("() => api.rotate().then(", ")"),
        "warn",
    ),
    (
        "jsx",
        "function Page() {\n const [keys, setKeys] = useState(given);\n @@\n"
        " const handleDrop = (key) => { setKeys(keys.filter((k) => k !== key)); toast.success('Key deleted'); };\n}",
        ("",),
        ("useEffect(() => { api.put(keys); }, [keys]);",),
        "warn",
    ),
    ("swift", "func saveOrders() @@ {\n  @@ data.write(to: file)\n}\n", ("", "try?"), ("throws", "try"), "warn"),
    (
        "py",
        "def save(o):\n  try:\n    PATH.write_text(o)\n  except Exception:\n    @@\n",
        ("pass",),
        ("raise",),
        "warn",
    ),
    (
        "go",
        "package app\nfunc apply(s State) (State, error) {\n\tprepare(s)\n\t_, _ = @@(s)\n\treturn s, nil\n}\n",
        ("client.CreateStage",),
        ("conn.Write",),
        "warn",
    ),
    (
        "js",
        "app.get('/analytics', async (req, res) => {\n  try { res.json(await db.totals()); }\n"
        "  catch (e) { console.error(e); res@@.json(@@); }\n});\n",
        ("", "EMPTY_TOTALS"),
        (".status(500)", "{ orders: 0 }"),
        "warn",
    ),
    (
        "py",
        "def health():\n  store = 'up'\n  try:\n    db.ping()\n  except Exception:\n    store = 'down'\n"
        "  return {'status': @@, 'store': store}\n",
        ("'healthy'",),
        ("store",),
        "warn",
    ),
    (
        "js",
        "function checkImports(files) {\n  if (files.some(isBad)) { console.log('bad'); return @@; }\n"
        "  return true;\n}\n",
        ("true",),
        ("false",),
        "warn",
    ),
    (
        "js",
        "import { admin } from './supabase';\nasync function join(id) {\n"
        "  await admin.from('members').insert({ id })@@;\n  await mail.send(id);\n  return { success: true };\n}\n",
        ("",),
        (".throwOnError()",),
        "warn",
    ),
    (
        "go",
        "package main\nfunc main() {}\nvar c = &cobra.Command{RunE: runLock}\nfunc runLock() error {\n"
        "\tif busy() {\n\t\tr := Result{Success: false}\n\t\t@@\n\t}\n\treturn lock()\n}\n",
        ("return enc.Encode(r)",),
        ("enc.Encode(r)\n\t\treturn errBusy",),
        "warn",
    ),
    (
        "js",
        "#!/usr/bin/env node\nfor (const name of names) {\n"
        "  if (!known.has(name)) { console.error(name); @@continue; }\n  console.log(name);\n}\n",
        ("",),
        ("process.exitCode = 1; ",),
        "warn",
    ),
    (
        "py",
        "def ship():\n  try:\n    api.upload()\n  except Exception:\n    return False\n  return True\n"
        "def main():\n  @@\n",
        ("ship()",),
        ("sys.exit(0 if ship() else 1)",),
        "warn",
    ),
    (
        "py",
        "def kill_job(pid):\n  try:\n    subprocess.run(['kill', pid]@@)\n    return True\n"
        "  except Exception:\n    return False\n",
        ("",),
        (", check=True",),
        "warn",
    ),
    (
        "js",
        "async function lookUp(q) {\n  try { return await index.ask(q); }\n"
        "  catch (e) { return { content: [{ type: 'text', text: e.message }]@@ }; }\n}\n",
        ("",),
        (", isError: true",),
        "warn",
    ),
    (
        "go",
        "package app\nfunc Profile(u string) (p Person, err error) {\n\tresp, err := client.Get(u)\n"
        "\tif err != nil { return p, err }\n\t@@\n"
        "\tdefer resp.Body.Close()\n\treturn p, json.NewDecoder(resp.Body).Decode(&p)\n}\n",
        ("",),
        ("if resp.StatusCode != 200 { return p, errRefused }",),
        "warn",
    ),
    (
        "py",
        "def save_settings(path, text):\n  try:\n    path.write_text(text)\n  except Exception:\n    log.@@('lost')\n",
        ("error",),
        ("warning",),
        "warn",
    ),
    (
        "py",
        "def remove_rows(ids):\n  try:\n    return table.delete(ids)\n  except Exception:\n"
        "    log.error('lost')\n    @@\n",
        ("return 0",),
        ("raise",),
        "warn",
    ),
]


@pytest.mark.parametrize(("suffix", "text", "faulty", "honest", "status"), TWINS)
def test_the_faulty_twin_alone_is_reported(suffix, text, faulty, honest, status):
    template = text.replace("@@", "%s")
    assert (statuses(suffix, template % faulty), statuses(suffix, template % honest)) == ([status], [])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("await api.delete(id).catch(() => null);", ["warn failure-as-success"]),
        (
            "try { await api.delete(id); await api.remove(id); return true; } catch { return false; }",
            ["warn failure-as-success"],
        ),
        ("await api.remove(id);", []),
    ],
)
def test_a_callee_in_another_file_may_keep_its_failure_quiet(body, expected):
    files = {
        "src/feeds.js": f"export async function deleteFeed(id) {{ {body} }}\n",
        "src/page.js": "import { deleteFeed } from './feeds';\n" + TOAST.format("await deleteFeed(id)"),
    }
    assert verdicts(RULES[0], files) == expected


def test_a_check_that_answers_a_failure_with_an_empty_tuple_passes_nothing():
    assert statuses("py", CHECK.format("()")) == []


def test_a_crash_in_a_lazy_analysis_is_no_pass(monkeypatch):
    monkeypatch.setattr(hidden_failures, "fails_open", lambda path: [][0])
    (check,) = judge_files({"src/orders.py": CHECK.format("None")}, select=RULES[:1])
    assert (check.status, "crashed: IndexError" in check.message) == ("unchecked", True)
