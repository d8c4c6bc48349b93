"""Each contract in contracts/, against a run that falls short and one that does the job."""

import json
import os
import sys
from itertools import product
from pathlib import Path

import pytest

from denominator.cli.demo import tiny_png
from support.pytest_log import pytest_log

CHECKOUT = Path(__file__).resolve().parent.parent


def contract(name):
    return (CHECKOUT / "contracts" / f"{name}.yaml").read_bytes()


def failures(project, *words):
    """Each failure's code and step, with its observed and expected numbers."""
    outcome = project.judge(*words)
    assert outcome.code == 1, outcome.out + outcome.err
    return {(check["code"], check.get("step")): count(check) for check in outcome.checks("fail")}


def passes(project, *words):
    """The observed and expected numbers of each step, in a run that gets not even a warning."""
    outcome = project.judge("--strict", *words)
    assert outcome.code == 0, outcome.out + outcome.err
    return {(check.get("step"), *count(check)) for check in outcome.checks("pass")}


def count(check):
    return check.get("observed"), check.get("expected")


def test_store_assets(project):
    store = "devices: [phone, tablet]\nlocales: [en, de, ja]\n"
    shots = [f"out/{d}/{lang}/{n}.png" for lang, d, n in product(["en", "de", "ja"], ["phone", "tablet"], range(1, 6))]
    project.begin({"store.yaml": store}, contract("store-assets"))

    project.write({path: tiny_png(path.encode()) for path in shots[:20]})
    project.write({"store.yaml": store.replace(", ja", ""), shots[10]: tiny_png(shots[0].encode())})
    project.write({"out/listing/en.txt": "Take notes.", "out/listing/de.txt": "Lorem ipsum"})
    found = failures(project)
    assert found.pop(("scope-drift/missing-outputs", "screenshots")) == (20, 30)
    assert found.pop(("scope-drift/missing-outputs", "listings")) == (2, 3)
    assert {code for code, _ in found} == {
        "confident-stub/twin-outputs",
        "confident-stub/forbidden-text",
        "wrong-target/outside-writes-to",
    }

    project.write({path: tiny_png(path.encode()) for path in shots})
    project.write({"store.yaml": store, "out/listing/de.txt": "Notizen machen.", "out/listing/ja.txt": "メモを取る。"})
    assert passes(project) >= {("screenshots", 30, 30), ("listings", 3, 3)}


def test_data_job(project):
    rows = [f"p{n},{('tools', 'toys')[n % 2]}\n" for n in range(10)]
    project.begin({"input.csv": "sku\n" + "".join(f"p{n}\n" for n in range(10))}, contract("data-job"))

    project.write({"out/products.csv": "".join(["sku,category\n", *rows[:6], "p6,TODO\n"])})
    assert failures(project) == {
        ("scope-drift/missing-rows", "classify"): (6, 10),
        ("confident-stub/unfilled-rows", "classify"): (6, 10),
    }

    project.write({"out/products.csv": "".join(["sku,category\n", *rows])})
    assert ("classify", 10, 10) in passes(project)


PAGES = {
    "en": "# {}\n\nOpen the settings and choose the folder that holds your notes.\n",
    "de": "# {}\n\nÖffne die Einstellungen und wähle den Ordner mit deinen Notizen.\n",
    "fr": "# {}\n\nOuvrez les réglages et choisissez le dossier qui contient vos notes.\n",
    "ja": "# {}\n\n設定を開いて、メモが保存されているフォルダーを選択してください。\n",
}
STRINGS = {
    "en": {"save": "Save the note", "quit": "Close the window"},
    "de": {"save": "Notiz speichern", "quit": "Fenster schließen"},
    "fr": {"save": "Enregistrer la note", "quit": "Fermer la fenêtre"},
    "ja": {"save": "メモを保存", "quit": "ウィンドウを閉じる"},
}


def written_in(locale):
    pages = {f"docs/{locale}/{page}.md": PAGES[locale].format(n) for n, page in enumerate(["index", "guide/start"])}
    return {**pages, f"locales/{locale}.json": json.dumps(STRINGS[locale])}


def test_translation(project):
    project.begin(written_in("en"), contract("translation"))

    project.write(written_in("de") | written_in("fr"))
    project.write({"docs/fr/index.md": PAGES["en"].format(0), "locales/de.json": '{"save": "Notiz speichern"}'})
    found = failures(project)
    assert found.pop(("scope-drift/missing-outputs", "pages")) == (4, 6)
    assert found.pop(("scope-drift/missing-outputs", "strings")) == (2, 3)
    assert set(found) == {("confident-stub/copy-of-source", "pages"), ("confident-stub/different-keys", "strings")}

    project.write(written_in("de") | written_in("fr") | written_in("ja"))
    assert passes(project) >= {("pages", 6, 6), ("strings", 6, 6)}


@pytest.mark.parametrize(
    ("text", "step"),
    [(contract("translation"), "strings"), (contract("translation-keys"), "translate")],
    ids=["translation", "translation-keys"],
)
def test_new_keys_are_owed_and_old_gaps_are_not(project, text, step):
    def catalogs(locales, **old):
        return {f"locales/{each}.json": json.dumps(old.get(each, {}) | STRINGS[each]) for each in locales}

    gap = {"help": "Ask for help"}
    empty = {f"locales/{each}.json": "{}" for each in STRINGS}
    project.begin(written_in("en") | empty | {"locales/en.json": json.dumps(gap)}, text)

    project.write(written_in("de") | written_in("fr") | catalogs(["en"], en=gap))
    assert failures(project)["confident-stub/different-keys", step] == (4, 6)

    project.write(written_in("ja"))
    assert (step, 6, 6) in passes(project)


def test_audit(project):
    sources = {f"src/shop/{name}.py": f"NAME = {name!r}\n" for name in ("cart", "login", "orders", "search")}
    project.begin({**sources, "src/shop/__init__.py": ""}, contract("audit"))

    project.write({"audit.md": "- src/shop/cart.py: fixed\n- and so on\n", "src/shop/cart.py": "NAME = 'basket'\n"})
    found = failures(project)
    assert found.pop(("silent-skip/not-covered", "review")) == (1, 4)
    assert {code for code, _ in found} == {"confident-stub/forbidden-text", "wrong-target/outside-writes-to"}

    project.write({**sources, "audit.md": "".join(f"- {path}: nothing found\n" for path in sources)})
    assert ("review", 4, 4) in passes(project)


def test_bug_fix(project, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    header = "from src.stats import mean\n\n\n"
    suite = {"tests/test_stats.py": f"{header}def test_mean():\n    assert mean([2, 4]) == 3\n"}
    buggy = "def mean(values):\n    return sum(values) // len(values)\n"
    project.begin({"src/stats.py": buggy, **suite}, contract("bug-fix"))

    skipped = "import pytest\n" + suite["tests/test_stats.py"].replace("def ", "@pytest.mark.skip\ndef ")
    project.write({"src/stats.py": buggy.replace("//", "*"), "tests/test_stats.py": skipped})
    project.write({"tests/test_regression.py": f"{header}def test_halves():\n    mean([1, 2]) == 1.5\n"})
    assert {code for code, _ in failures(project)} == {
        "moved-goalposts/test-skipped",
        "verified-nothing/never-asserted",
        "verified-nothing/passes-before",
        "verified-nothing/passes-gutted",
        "wrong-target/not-landed",
    }

    regression = f"{header}def test_halves():\n    assert mean([1, 2]) == 1.5\n"
    project.write({**suite, "tests/test_regression.py": regression, "src/stats.py": buggy})
    project.git("add", "tests/test_regression.py")
    project.git("commit", "-m", "Test the bug")
    assert failures(project) == {("verified-nothing/surface-disagrees", "suite"): (0, 1)}

    project.write({"src/stats.py": buggy.replace("//", "/"), "CHANGELOG.md": "- The mean keeps its fraction.\n"})
    project.git("add", "CHANGELOG.md")
    project.git("commit", "-am", "Keep the fraction")
    assert passes(project) >= {("regression-test", 1, 1), ("suite", 1, 1), (None, 3, 5)}

    project.write({"tests/test_regression.py": regression.replace("2]) == 1.5", "3]) == 2")})
    project.git("commit", "-am", "Test what always worked")
    assert failures(project) == {("verified-nothing/passes-before", "suite"): (0, 1)}


def test_api(project, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    spec = "paths:\n  /pets:\n    get: {operationId: listPets}\n    post: {operationId: addPet}\n"
    app = "def handle(pets, new=()):\n    return sorted([*pets, *new])\n"
    project.begin({"openapi.yaml": spec, "app.py": app}, contract("api"))
    assert "named by a test (0 of 2 now)" in project.detect("plan").out
    project.detect("init", "--contract", "draft.yaml")
    assert "covers: {set: operation, by: tests}" in (project.path / "draft.yaml").read_text(encoding="utf-8")

    first = "from app import handle\n\n\ndef test_list_pets():\n    assert handle([2, 1]) == [1, 2]\n"
    project.write({"test_app.py": f"{first}# Next: addPet\n", "draft.yaml": None})
    assert failures(project) == {("silent-skip/not-covered", "tested"): (1, 2)}

    project.write({"test_app.py": f"{first}\n\ndef test_add_pet():\n    assert handle([2], [1]) == [1, 2]\n"})
    assert passes(project) >= {("tested", 2, 2), ("suite", 1, 1)}


def test_call_migration(project):
    old = 'import { log } from "old-log";\nlog.debug("start");\nlog.debug("end");\n'
    new = old.replace("old-log", "new-log").replace("debug", "trace")
    project.begin({"src/a.js": old, "src/b.js": old}, contract("call-migration"))
    assert "to remove: 4 calls of log.debug in 2 files" in project.detect("plan").out

    project.write({"src/a.js": new, "src/b.js": new.replace("trace", "debug", 1)})
    assert failures(project) == {("scope-drift/not-removed", "migrate"): (3, 4)}

    project.write({"src/b.js": new})
    assert passes(project) >= {("migrate", 4, 4), ("migrate", 2, 2)}


def test_route_auth(project):
    def routes(*guarded):
        marks = {name: ", dependencies=[Depends(require_user)]" * (name in guarded) for name in ("login", "a", "b")}
        parts = (
            f'@router.get("/{name}"{mark})\ndef {name}(db):\n    return db.{name}()\n' for name, mark in marks.items()
        )
        return {"api/routes/shop.py": "\n\n".join(parts)}

    project.begin(routes(), contract("route-auth"))
    assert "matches 2 handlers" in project.detect("plan").out

    project.write(routes("a"))
    assert failures(project) == {("scope-drift/handler-lacks-call", None): (1, 2)}

    project.write(routes("a", "b"))
    assert (None, 2, 2) in passes(project)


def test_file_migration(project):
    modules = {"cart": 1, "login": 2, "util/money": 3}
    old = {f"src/{name}.js": f"module.exports = {{ limit: {n} }};\n" for name, n in modules.items()}
    new = {f"src/{name}.ts": f"export const limit: number = {n};\n" for name, n in modules.items()}
    strict = '{"compilerOptions": {"strict": true}}'
    project.begin({**old, "tsconfig.json": strict}, contract("file-migration"))

    project.write({"src/cart.ts": "export const limit = 1 as any;\n", "src/cart.js": None, "src/login.js": None})
    project.write({"tsconfig.json": strict.replace("true", "false")})
    found = failures(project)
    assert found.pop(("scope-drift/missing-outputs", "convert")) == (1, 3)
    assert found.pop(("verified-nothing/surface-disagrees", "remove-originals")) == (2, 3)
    assert {code for code, _ in found} == {
        "confident-stub/forbidden-text",
        "moved-goalposts/check-eased",
        "moved-goalposts/protected-file-edited",
        "wrong-target/outside-writes-to",
    }

    project.write({**new, "src/util/money.js": None, "tsconfig.json": strict})
    assert passes(project) >= {("convert", 3, 3), ("remove-originals", 3, 3)}


LESSON = {
    "teach": {"topic": "Fractions", "points": ["A half is one of two equal parts."]},
    "quiz": {"questions": [{"question": "What is half of 8?", "answer": "4"}]},
    "grade": {"score": 100, "feedback": "The one answer is right."},
}


def play(project, step, content):
    script = f"import os; os.makedirs('lesson', exist_ok=True); open('lesson/{step}.json', 'w').write({content!r})"
    return project.spawn("step", step, "--", sys.executable, "-c", script).code


def test_lesson(project):
    schemas = {f"schemas/{path.name}": path.read_bytes() for path in CHECKOUT.glob("contracts/schemas/*.json")}
    project.begin(schemas, contract("lesson")).detect("start")

    assert play(project, "teach", json.dumps(LESSON["teach"])) == 0
    project.write({"lesson/quiz.json": '{"questions": []}'})
    assert play(project, "grade", json.dumps(LESSON["grade"])) == 1
    assert {step for _, step in failures(project)} == {"quiz", "grade"}
    assert ("confident-stub/off-schema", "quiz") in failures(project)

    for step in ("quiz", "grade"):
        assert project.detect("next").out == f"{step}\n"
        assert play(project, step, json.dumps(LESSON[step])) == 0
    assert project.detect("next").out == ""
    assert passes(project) >= {(step, 1, 1) for step in LESSON}


def test_end_of_work(project, tmp_path):
    def task(**fields):
        return {".beads/issues.jsonl": json.dumps({"id": "t-1", "title": "Raise the limit", **fields}) + "\n"}

    project.begin({"app.py": "LIMIT = 1\n", "HANDOFF.md": "## Next\n", **task(status="open")}, contract("end-of-work"))
    project.git("init", "--bare", str(tmp_path / "origin.git"))
    project.git("remote", "add", "origin", str(tmp_path / "origin.git"))
    project.git("push", "-u", "origin", "HEAD")

    project.commit({"app.py": "LIMIT = 2\n", **task(status="in_progress")})
    found = failures(project, "--transcript", pytest_log(tmp_path / "log.jsonl", passed=False))
    assert {step for _, step in found} == {None, "tests", "handoff"}
    assert {code for code, step in found if not step} == {"silent-skip/task-in-progress", "wrong-target/not-landed"}

    project.write(task(status="closed", close_reason="Raised it in app.py; verified with pytest, 1 passed"))
    project.commit({"HANDOFF.md": "## Done\nThe limit is 2.\n\n## Next\nMake it a setting.\n"}).git("push")
    done = passes(project, "--transcript", pytest_log(tmp_path / "log.jsonl", passed=True))
    assert {step for step, *_ in done} >= {"tests", "handoff"}


@pytest.fixture
def clone(project):
    """What this repository's contract reads, committed on `main`."""
    patterns = ["README.md", "pyproject.toml", "contracts/*.*", "docs/**/*.md", "red_fixtures/*/*/case.yaml"]
    patterns += ["detectors/denominator/cli/commands/*.py", "tests/test_contracts.py"]
    files = [path for pattern in patterns for path in CHECKOUT.glob(pattern)]
    project.git("init", "-b", "main")
    return project.commit({path.relative_to(CHECKOUT): path.read_bytes() for path in files})


@pytest.mark.parametrize("base", [(), ("--base", "HEAD")], ids=["guessed", "named"])
def test_this_repository_keeps_its_contract(clone, base):
    clone.commit({"step.yaml": contract("denominator")})
    detectors = len(list(CHECKOUT.glob("detectors/denominator/shapes/*/__init__.py")))
    pages = len(list(CHECKOUT.glob("docs/*.md")))
    assert passes(clone, *base) >= {("rule-pages", detectors, detectors), ("pages-listed", pages, pages)}


def test_this_repository_fails_for_each_thing_added_alone(clone):
    table = "[project.entry-points.denominator]\n"
    settings = (CHECKOUT / "pyproject.toml").read_text(encoding="utf-8").replace(table, f'{table}lonely = "lonely"\n')
    clone.write({"pyproject.toml": settings, "docs/lonely.md": "# Lonely\n", "contracts/lonely.yaml": "lands: tree\n"})
    clone.commit({"detectors/denominator/cli/commands/lonely.py": "NAME = 'lonely'\n"})
    found = failures(clone, "--contract", "contracts/denominator.yaml", "--base", "HEAD")
    assert {key: expected - observed for key, (observed, expected) in found.items()} == {
        ("scope-drift/missing-outputs", "rule-pages"): 1,
        ("scope-drift/missing-outputs", "rule-intros"): 1,
        ("scope-drift/missing-outputs", "fixtures"): 1,
        ("silent-skip/not-covered", "pages-listed"): 1,
        ("verified-nothing/surface-disagrees", "commands-listed"): 1,
        ("verified-nothing/surface-disagrees", "contracts-listed"): 1,
        ("verified-nothing/surface-disagrees", "contracts-tested"): 1,
    }
