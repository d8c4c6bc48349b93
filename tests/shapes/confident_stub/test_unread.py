import pytest

from support.source import checks

RULE = "confident-stub/unread-option"
CASES = {
    "argparse": ("cli.py", "p.add_argument('-n', '--count', dest='most')\nrun(@@)\n", "1", "p.parse_args().most"),
    "click": (
        "cli.py",
        "@click.command()\n@click.option('--most')\ndef cut(most):\n    a = load()\n    save(a, @@)\n",
        "1",
        "most",
    ),
    "typer": (
        "cli.py",
        "@app.command()\ndef cut(most: int = Option(1)):\n    a = load()\n    save(a, @@)\n",
        "1",
        "most",
    ),
    "echoed": (
        "api.py",
        "@app.post('/cut')\ndef cut(dry_run: bool = False):\n    wipe(@@)\n    return {'dry': dry_run}\n",
        "",
        "dry_run",
    ),
    "request": (
        "api.js",
        "app.post('/cut', (req, res) => {\n  const { id, reason } = req.body;\n  res.json(cut(id@@));\n});\n",
        "",
        ", reason",
    ),
    "parsed": (
        "api.py",
        "def cut():\n    most = int(request.args.get('most'))\n    capped = min(most, 9)\n    return load(@@)\n",
        "",
        "capped",
    ),
    "settings": ("config.py", "class App(BaseSettings):\n    most: int = 1\n\nrun(App(most=2)@@)\n", "", ".most"),
    "yargs": ("cli.js", "const argv = yargs.option('most', { type: 'number' }).argv;\nrun(@@);\n", "1", "argv.most"),
    "cobra": (
        "main.go",
        'package main\n\nvar most int\n\nfunc init() {\n\tcmd.Flags().IntVar(&most, "lines", 1, "")\n\trun(@@)\n}\n',
        "1",
        "most",
    ),
    "struct": (
        "main.go",
        'package main\n\ntype Config struct {\n\tMost int `json:"most"`\n}\n\nvar c = Config{\n\tMost: 1,\n}\n'
        "var n = @@\n",
        "1",
        "c.Most",
    ),
    "schema": (
        "tool.ts",
        "const tool = {\n  inputSchema: {\n    properties: {\n      most: { type: 'number' },\n    },\n  },\n"
        "};\nrun(@@);\n",
        "1",
        "args.most",
    ),
}


@pytest.mark.parametrize(("path", "code", "ignoring", "reading"), CASES.values(), ids=CASES)
def test_an_input_must_be_read(path, code, ignoring, reading):
    idle = code.replace("@@", ignoring)
    assert [check.status for check in checks(RULE, {path: idle})] == ["warn"]
    assert checks(RULE, {path: code.replace("@@", reading)}) == []
    assert checks(RULE, {path: f"{idle}\n\n"}, {path: idle}) == []


@pytest.mark.parametrize(
    "code",
    [
        "p.add_argument('--version', action='version')\n",
        "p.add_argument('--fast', help='Ignored; old scripts pass it')\n",
        "p.add_argument('--fast')\nserve(**vars(p.parse_args()))\n",
        "@app.get('/{shop}/tills')\ndef tills(shop: str, user=Depends(login)):\n    a = load()\n    return a\n",
        "@app.post('/echo')\ndef echo(text: str):\n    count()\n    return {'text': text}\n",
    ],
)
def test_what_needs_no_reader(code):
    assert checks(RULE, {"cli.py": code}) == []


def test_a_test_is_no_reader_and_another_file_is():
    files = {"config.py": "class Settings:\n    most: int = 1\n", "tests/test_config.py": "assert Settings().most\n"}
    assert len(checks(RULE, files)) == 1
    assert checks(RULE, files | {"cut.py": "cut(settings.most)\n"}) == []


def test_the_keys_of_an_object_are_for_a_library_to_read():
    code = "type Config = {}\nconst callOptions = {\n  patient: true,\n  tick() {},\n};\ngo(callOptions);\n"
    assert checks(RULE, {"client.ts": code}) == []


@pytest.mark.parametrize(
    ("elsewhere", "is_read"),
    [
        ("page(query.Lines, query.lines)", False),
        ('page(url.Query().Get("lines"))', False),
        ("page(most)", True),
        ('page(cmd.Flags().GetInt("lines"))', True),
        ('page(cmd.Flags().Changed("lines"))', True),
        ('viper.BindPFlag("most.lines", cmd.Flags().Lookup("lines"))', True),
    ],
)
def test_a_bound_flag_is_read_through_its_variable_or_looked_up(elsewhere, is_read):
    path, code, ignoring, _ = CASES["cobra"]
    files = {path: code.replace("@@", ignoring), "page.go": f"package main\n\nfunc show() {{\n\t{elsewhere}\n}}\n"}
    assert len(checks(RULE, files)) == (not is_read)


STEPS = "".join(f"    total = step(total, {n});\n" for n in range(6))
PARAMETERS = {
    "default": ("cut.py", f"def cut(total, patient=True):\n{STEPS}    return save(total@@)\n", "patient"),
    "documented": ("cut.py", f"def cut(total, most=1):\n    '''most: a cap'''\n{STEPS}    save(total@@)\n", "most"),
    "overruled": ("cut.py", f"def cut(total, most=1):\n{STEPS}    save(total@@, most=9)\n", "most"),
    "constructor": ("cut.py", f"class Saw:\n  def __init__(self, most=1):\n{STEPS}    save(1@@)\n", "most"),
    "decoded": (
        "api.py",
        "def cut():\n    data = request.get_json()\n    note = data.get('note')\n    save(data['id']@@)\n",
        "note",
    ),
    "logged": (
        "cut.py",
        f"def cut(total, force):\n    logger.info('cut %s', force)\n{STEPS}    return save(total@@)\n\ncut(1, True)\n",
        "force",
    ),
    "choice": (
        "cut.ts",
        f"function cut(total: number, side: 'a' | 'b') {{\n{STEPS}    save(total.side@@);\n}}\ncut(1, 'a');\n",
        "side",
    ),
    "property": ("Cut.tsx", f"function Cut({{ total, mood = 'calm' }}) {{\n{STEPS}    save(total@@);\n}}\n", "mood"),
    "truth": (
        "cut.go",
        f"package main\n\nfunc cut(total int, deep bool) {{\n{STEPS}    save(total@@)\n}}\n\n"
        "func main() { cut(1, true) }\n",
        "deep",
    ),
    "discarded": (
        "cut.go",
        f"package main\n\nfunc cut(total int, how Config) {{\n    _ = how\n{STEPS}    save(total@@)\n}}\n\n"
        "func main() { cut(1, loaded) }\n",
        "how",
    ),
    "silenced": (
        "main.rs",
        f"fn cut(total: u8, _limit: u8) {{\n{STEPS}    save(total@@);\n}}\nfn main() {{ cut(1, 2); }}\n",
        "_limit",
    ),
    "in one try": (
        "api.js",
        "app.post('/cut', (req, res) => {\n  try {\n    const { id, password } = req.body;\n    cut(id@@);\n"
        "  } finally {\n    res.end();\n  }\n});\n",
        "password",
    ),
    "unpacked": ("cut.js", "function cut(options) {\n  const { id, deep } = options;\n  save(id@@);\n}\n", "deep"),
    "environment": ("cut.py", "DEPTH = int(os.getenv('DEPTH', 3))\n\nsave(1@@)\n", "DEPTH"),
    "bound": ("cut.py", "MAX_SIZE = 3\n\ndef cut():\n    save(1@@)\n", "MAX_SIZE"),
    "validated": (
        "config.py",
        "class Settings:\n    level: int = 1\n\n    def validate(self):\n        assert self.level > 0\n\nsave(1@@)\n",
        "Settings().level",
    ),
}


@pytest.mark.parametrize(("path", "code", "name"), PARAMETERS.values(), ids=PARAMETERS)
def test_an_option_must_be_acted_on(path, code, name):
    idle = code.replace("@@", "")
    [check] = checks(RULE, {path: idle})
    assert name.rpartition(".")[2] in check.message
    assert checks(RULE, {path: code.replace("@@", f", {name}")}) == []
    assert checks(RULE, {path: None, f"moved/{path}": idle}, {path: idle}) == []


@pytest.mark.parametrize(
    "code",
    [
        f"def cut(total, path):\n{STEPS}\ncut(1, 'a')\n",
        f"def cut(total, force):\n{STEPS}\nregister(cut)\n",
        f"def cut(total, force=False):  # noqa: ARG001\n{STEPS}",
        f"def cut(total, force=False):\n    '''force: kept for compatibility.'''\n{STEPS}",
        f"def cut(total, force=False):\n{STEPS}    save(**locals())\n",
        f"def cut(total, force=False):\n{STEPS}    save(f'{{force}}')\n",
        f"class Saw(Tool):\n  def cut(self, total, force=False):\n{STEPS}",
        f"class Saw:\n  def cut(self, total, force=False):\n{STEPS}\n"
        "class Axe:\n  def cut(self, total, force=False):\n    chop(force)\n\ntool.cut(1)\n",
    ],
)
def test_a_parameter_that_is_no_broken_promise(code):
    assert checks(RULE, {"cut.py": code}) == []


REQUESTS = {
    "api.py": "class CutRequest(BaseModel):\n    id: int\n    note: str\n\ndef cut(asked: CutRequest):\n    save(@@)\n",
    "api.go": "package main\n\ntype CutRequest struct {\n\tid int\n\tnote string\n}\n\nfunc cut() {\n"
    "\tvar asked CutRequest\n\tdecoder.Decode(&asked)\n\tsave(@@)\n}\n",
    "api.rs": "struct CutRequest {\n    id: u8,\n    note: u8,\n}\n"
    "fn cut(Json(asked): Json<CutRequest>) {\n    save(@@);\n}\n",
    "api.ts": "interface CutRequest {\n  id: number;\n  note: string;\n}\n"
    "function cut(asked: CutRequest) {\n  save(@@);\n}\n",
    "Api.kt": "data class CutRequest(\n    val id: Int,\n    val note: Int,\n)\n"
    "fun cut(asked: CutRequest) {\n    save(@@)\n}\n",
}


@pytest.mark.parametrize(("path", "code"), REQUESTS.items(), ids=REQUESTS)
def test_a_field_of_a_request_is_read_only_by_those_who_hold_the_request(path, code):
    def found(saved):
        return [each.message for each in checks(RULE, {path: code.replace("@@", saved), "show.py": "show(a.note)\n"})]

    assert found("asked.id") == ["the request field CutRequest.note is declared and never read"]
    assert found("asked.id, asked.note") == found("asked") == found("asked.id, asked.dump()") == []


def test_a_default_in_a_pattern_reads_the_setting():
    code = "interface CutOptions {\n  force?: boolean;\n}\nfunction cut(options: CutOptions) {\n@@}\n"
    assert (
        checks(RULE, {"cut.ts": code.replace("@@", "  const {\n    force = false,\n  } = options;\n  return force;\n")})
        == []
    )


def test_a_serialised_record_that_is_hardly_read_describes_another_system():
    code = "#[derive(@@)]\nstruct AlertSettings {\n    mail: u8,\n    hook: u8,\n    pager: u8,\n}\n"
    assert checks(RULE, {"alerts.rs": code.replace("@@", "Serialize, Deserialize")}) == []
    assert len(checks(RULE, {"alerts.rs": code.replace("@@", "Deserialize")})) == 1


def test_a_models_inner_settings_are_for_its_library():
    assert checks(RULE, {"cut.py": "class Cut(BaseModel):\n    class Config:\n        frozen = True\n"}) == []


SETTINGS = "class MailSettings:\n    most: int = 1\n\n"
MAILER = "class Mailer:\n    def __init__(self, most):\n        self.most = most\n\n    def send(self):\n        @@\n"


@pytest.mark.parametrize(
    ("code", "is_read"),
    [
        ("def start(config):\n    logger.info(\n        'up to %s',\n        config.most,\n    )\n", False),
        ("def start(config):\n    print(config.most)\n", True),
        ("def validate_config(config):\n    if config.most < 0:\n        raise ValueError\n", False),
        ("def validate_letter(letter, config):\n    if config.most < letter.size:\n        raise ValueError\n", True),
        (MAILER.replace("@@", "post()") + "def start(config):\n    return Mailer(most=config.most)\n", True),
        ("def send(most):\n    post()\n\ndef start(config):\n    most = config.most\n    send(most=most)\n", False),
        ("def send(most):\n    post(most)\n\ndef start(config):\n    send(config.most)\n", True),
        ("def send(**rest):\n    post(**rest)\n\ndef start(config):\n    send(most=config.most)\n", True),
        ("def start(config):\n    smtp.connect(most=config.most)\n", True),
        ("def start(config, server):\n    server.most = config.most\n", True),
    ],
)
def test_to_log_check_or_pass_on_a_setting_is_not_to_act_on_it(code, is_read):
    found = checks(RULE, {"config.py": SETTINGS, "mail.py": code})
    assert any("MailSettings.most" in each.message for each in found) is not is_read


@pytest.mark.parametrize(("older", "is_read"), [("cut(batch.most)\n", False), ("cut(settings.most)\n", True)])
def test_an_older_line_reads_a_new_setting_only_from_some_settings(older, is_read):
    assert len(checks(RULE, {"config.py": SETTINGS}, {"cut.py": older})) == (not is_read)


MORE = {
    "kept": (
        "mail.py",
        "class Mailer:\n    def __init__(self, config):\n        self.most = config.get('cap', 1)\n\n"
        "    def send(self):\n        post(1@@)\n",
        "self.most",
    ),
    "schema": (
        "config.ts",
        "const MailConfigSchema = z.object({\n  most: z.number(),\n});\npost(1@@);\n",
        "config.most",
    ),
    "inner": (
        "config.ts",
        "interface AppConfig {\n  mail: {\n    most?: number;\n  };\n}\npost(config.mail.host@@);\n",
        "config.mail.most",
    ),
    "commented": (
        "config.ts",
        "interface AppConfig {\n  mail: {\n    most: number; // Letters (a day)\n  };\n}\npost(config.mail.host@@);\n",
        "config.mail.most",
    ),
    "alias": (
        "config.ts",
        "type MailConfig = {\n  most?: number;\n};\npost(JSON.stringify(options.to)@@);\n",
        "config.most",
    ),
    "nested": (
        "hook.ts",
        f"function useSaw() {{\n  const cut = (total, deep = true) => {{\n{STEPS}    save(1@@);\n  }};\n"
        "  return { cut };\n}\n",
        "deep",
    ),
    "switch": (
        "tool.py",
        "def cut(arguments):\n    deep = arguments.get('deep', False)\n    log.info('cut', deep=deep)\n    save(1@@)\n",
        "deep",
    ),
    "filter": (
        "main.go",
        f"package main\n\nfunc ListTills(total int, region string) {{\n{STEPS}    load(total@@)\n}}\n\n"
        'func main() { ListTills(1, "a") }\n',
        "region",
    ),
    "React": (
        "List.tsx",
        "function List() {\n  const [query, setQuery] = useState('');\n  load(1@@);\n"
        "  return <Input value={query} onChange={(e) => setQuery(e.target.value)} />;\n}\n",
        "query",
    ),
    "Vue": (
        "List.vue",
        '<script setup>\nconst query = ref("");\nload(1@@);\n</script>\n'
        '<template><input v-model="query" /></template>\n',
        "query.value",
    ),
    "Svelte": (
        "List.svelte",
        "<script>\nlet query = '';\nload(1@@);\n</script>\n<input bind:value={query} />\n",
        "query",
    ),
    "SwiftUI": (
        "List.swift",
        "struct List: View {\n  @State private var muted = false\n  var body: some View {\n"
        '    Toggle("Mute", isOn: $muted).task { load(1@@) }\n  }\n}\n',
        "self.muted",
    ),
}


@pytest.mark.parametrize(("path", "code", "use"), MORE.values(), ids=MORE)
def test_a_value_that_is_taken_must_go_somewhere(path, code, use):
    idle = code.replace("@@", "")
    assert [check.status for check in checks(RULE, {path: idle})] == ["warn"]
    assert checks(RULE, {path: code.replace("@@", f", {use}")}) == []
    assert checks(RULE, {path: f"{idle}\n\n"}, {path: idle}) == []


@pytest.mark.parametrize("element", ["Tabs", "Input name='query'"])
def test_an_element_that_acts_on_its_own_value(element):
    path, code, _ = MORE["React"]
    assert checks(RULE, {path: code.replace("@@", "").replace("Input", element)}) == []


def test_a_controls_handler_may_act_on_the_value():
    path, code, _ = MORE["React"]
    code = code.replace("@@", "").replace("setQuery(e.target.value)", "{ setQuery(e.value); search(e.value); }")
    assert checks(RULE, {path: code}) == []


FLAG = "p.add_argument('--most')\nargs = p.parse_args()\n"


@pytest.mark.parametrize(
    ("new", "older", "is_read"),
    [
        (FLAG, f"{FLAG}cut(args.most)\n", False),
        (FLAG, "def cut(args):\n    save(args.most)\n", True),
        (FLAG, "def cut(most):\n    save(most)\n", False),
        (f"{FLAG}cut(most=args.most)\n", "def cut(most):\n    save(most)\n", True),
        (SETTINGS, "def cut(config):\n    save(config.Most)\n", False),
    ],
)
def test_a_namesake_reads_an_input_only_if_it_is_handed_the_value(new, older, is_read):
    assert len(checks(RULE, {"cli.py": new}, {"cut.py": older})) == (not is_read)


def test_a_finding_also_points_at_the_line_that_only_checks_the_setting():
    checking = "def parse_config(config):\n    assert config.most > 0\n"
    [check] = checks(RULE, {"config.py": SETTINGS, "load.py": checking})
    assert [(each.path, each.line) for each in check.locations] == [("config.py", 2), ("load.py", 2)]


@pytest.mark.parametrize(("use", "is_read"), [("post()", False), ("post(most)", True)])
def test_an_option_that_is_stored_may_have_done_its_work_in_the_constructor(use, is_read):
    code = f"class Mailer:\n    def __init__(self, most=None):\n        self._most = most\n        {use}\n"
    assert len(checks(RULE, {"mail.py": f"{code}\n    def send(self):\n        post()\n"})) == (not is_read)


@pytest.mark.parametrize(("manifest", "is_reported"), [("requirements.txt", True), ("setup.py", False)])
def test_all_judges_the_old_settings_of_an_application(manifest, is_reported):
    base = {manifest: "\n", "config.py": SETTINGS}
    assert checks(RULE, {}, base) == []
    assert len(checks(RULE, {}, base, everything=True)) == is_reported


@pytest.mark.parametrize(("use", "is_read"), [("kept = { ...BASE, ...config }", False), ("open({ ...config })", True)])
def test_to_merge_settings_with_their_defaults_hands_them_to_nobody(use, is_read):
    code = f"export interface MailConfig {{\n  most: number;\n}}\n{use};\n"
    assert len(checks(RULE, {"mail.ts": code})) == (not is_read)


def test_a_bare_namesake_reads_no_setting_and_the_literal_in_its_place_is_shown():
    files = {"config.py": SETTINGS, "mail.py": "def send(most=1):\n    smtp.post(most=most)\n\nsend(most=9)\n"}
    [check] = checks(RULE, files)
    assert [(each.path, each.line) for each in check.locations] == [("config.py", 2), ("mail.py", 4)]


@pytest.mark.parametrize("reading", ["arguments.get('most')", "arguments"])
def test_a_tools_own_branch_must_read_its_option(reading):
    code = (
        "TOOL = Tool(\n    name='cut',\n    inputSchema={'properties': {'most': {'type': 'integer'}}},\n)\n\n"
        "def call(name, arguments):\n    if name == 'list':\n        show(arguments['most'])\n"
        "    elif name == 'cut':\n        cut(arguments['id']@@)\n"
    )
    [check] = checks(RULE, {"tools.py": code.replace("@@", "")})
    assert [each.line for each in check.locations] == [3, 9]
    assert checks(RULE, {"tools.py": code.replace("@@", f", {reading}")}) == []
    assert checks(RULE, {"tools.py": code.replace("@@", "") + "    trim(arguments.get('most'))\n"}) == []


@pytest.mark.parametrize(("trait", "other", "is_reported"), [(1, 0, True), (0, 0, False), (1, 1, False)])
def test_the_only_implementation_of_an_own_interface_must_act_on_its_options(trait, other, is_reported):
    body = f"{{\n  fn cut(&self, total: u8, _blade: Option<Blade>) {{\n{STEPS}  }}\n}}\n"
    files = {
        "tool.rs": "trait Tool {\n  fn cut(&self, total: u8, blade: Option<Blade>);\n}\n" * trait,
        "axe.rs": "impl Tool for Axe {\n  fn cut(&self, total: u8, blade: Option<Blade>) { go(blade) }\n}\n" * other,
        "saw.rs": f"impl Tool for Saw {body}",
    }
    assert len(checks(RULE, files)) == is_reported


@pytest.mark.parametrize(
    ("path", "code", "idle"),
    [
        ("cut.py", "def cut(most):\n    if most is not None:\n        @@\n    save()\n", "pass"),
        ("cut.ts", "function cut() {\n  for (const a of b) {\n    if (dryRun) {\n      @@\n    }\n  }\n}\n", "// Go"),
        ("cut.go", "package main\n\nfunc cut() {\n\tif cfg.Deep {\n\t\t@@\n\t}\n\tsave()\n}\n", ""),
    ],
)
def test_an_option_must_not_choose_an_empty_branch(path, code, idle):
    [check] = checks(RULE, {path: code.replace("@@", idle)})
    assert "does nothing" in check.message
    assert checks(RULE, {path: code.replace("@@", "trim()")}) == []


@pytest.mark.parametrize(
    "branches",
    [
        "if most:\n        pass\n    else:\n        save()",
        "if ready():\n        save()\n    elif most:\n        pass",
        "if leftover:\n        pass",
        "if most == 'all':\n        pass",
        "if not most:\n        pass",
    ],
)
def test_an_empty_branch_that_ignores_no_option(branches):
    assert checks(RULE, {"cut.py": f"def cut(most):\n    {branches}\n"}) == []


def test_a_choice_in_a_dialog_is_missed_where_the_form_is_sent():
    code = (
        "function Form() {\n  const [tone, setTone] = useState(null);\n  const send = () => {\n"
        "    fetch('/cut', { body: JSON.stringify({ id@@ }) });\n  };\n"
        "  return <ToneDialog selectedTone={tone} onPick={(it) => setTone(it.id)} />;\n}\n"
    )
    [check] = checks(RULE, {"Form.tsx": code.replace("@@", "")})
    assert [each.line for each in check.locations] == [2, 6, 4]
    assert checks(RULE, {"Form.tsx": code.replace("@@", ", tone")}) == []
