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
