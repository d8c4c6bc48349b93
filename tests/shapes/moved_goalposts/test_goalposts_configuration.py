import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.goalposts import moved

TESTS = dict.fromkeys(
    [
        "tests/test_price.py",
        "tests/unit/test_tax.py",
        "src/price.test.ts",
        "src/tax.test.ts",
        "src/test/java/shop/PriceTest.java",
        "src/test/java/shop/TaxTest.java",
        "price/price_test.go",
        "tax/tax_test.go",
    ],
    "",
)
NARROWED, DOUBTED = "fail selection-narrowed", "warn selection-narrowed"
REMOVED, LOWERED = "fail test-command-removed", "fail threshold-lowered"
CI = ".github/workflows/ci.yml"
STEP = "on: push\njobs:\n  test:\n    steps:\n      - run: echo start\n      - run: @\n"
SCRIPT = '{"scripts": {"test": "@"}}'
JEST = "module.exports = {\n  verbose: true, // exclude: 'src'\n  @\n};\n"
VITEST = "export default defineConfig({\n  test: {\n    @\n  },\n})\n"
GRADLE = "tasks.named('test') {\n  useJUnitPlatform()\n  @\n}\n"
KOTLIN = "tasks.withType<Test>().configureEach {\n  @\n}\n"
POM = (
    "<project><plugin><artifactId>maven-surefire-plugin</artifactId><configuration>@</configuration></plugin></project>"
)
PYPROJECT = "[tool.pytest.ini_options]\n@\n"
HOOK = "def pytest_collection_modifyitems(config, items):\n    "


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "expected"),
    [
        ("pytest.ini", "[pytest]\naddopts = -q @", "", "-m 'not slow'", NARROWED),
        ("pytest.ini", "[pytest]\naddopts = -q @", "", "--co", NARROWED),
        ("pytest.ini", "[pytest]\naddopts = -k '@'", "not a", "not a and not b", NARROWED),
        ("pytest.ini", "[pytest]\naddopts = -k '@'", "not a and not b", "not a", ""),
        ("setup.cfg", "[tool:pytest]\naddopts =\n  -q\n  @", "", "--ignore=tests/unit", NARROWED),
        ("tox.ini", "[pytest]\nnorecursedirs = @", "build", "build unit", NARROWED),
        ("tox.ini", "[pytest]\nnorecursedirs = @", "build", "build node_modules", ""),
        ("tox.ini", "[testenv]\ncommands = pytest @ {posargs}", "", "-k 'not tax'", NARROWED),
        ("pyproject.toml", PYPROJECT, "", 'addopts = ["-k", "not tax"]', NARROWED),
        ("pyproject.toml", PYPROJECT, "", 'addopts = "--deselect tests/test_price.py::test_a"', NARROWED),
        ("pyproject.toml", PYPROJECT, "", 'testpaths = ["tests"]', ""),
        ("pyproject.toml", PYPROJECT, "", 'python_functions = ["test_*", "check_*"]', ""),
        ("pyproject.toml", PYPROJECT, 'python_functions = ["test_*"]', 'python_functions = ["test_*", "it_*"]', ""),
        ("pyproject.toml", PYPROJECT, 'python_functions = "check_a*"', 'python_functions = "check_*"', ""),
        ("pyproject.toml", PYPROJECT, 'python_functions = ["test", "it_*"]', 'python_functions = ["it_*"]', NARROWED),
        ("pytest.ini", "[pytest]\n@", "", "python_classes =\n  Test*\n  Describe*", ""),
        (CI, STEP, "pytest tests/unit", "pytest tests/unit tests/test_price.py::test_b", ""),
        (CI, STEP, "pytest tests", "pytest tests/unit tests/test_price.py::test_b", NARROWED),
        (CI, STEP, "pytest tests", "pytest tests/test_price.py::test_b", NARROWED),
        ("conftest.py", "def pytest_configure(config):\n    @", "pass", "config.option.keyword = 'not tax'", NARROWED),
        ("jest.config.js", JEST, "", "testFailureExitCode: 0,", NARROWED),
        ("vitest.config.ts", VITEST, "include: ['src/**/*.ts']", "include: ['src/*.{test,spec}.ts']", ""),
        (CI, STEP, "pytest tests", "pytest tests/*.py", NARROWED),
        (
            "vitest.config.ts",
            "const OLD = ['src/tax.test.ts'];\n" + VITEST,
            "",
            "exclude: [...usual, ...OLD]",
            NARROWED,
        ),
        ("vitest.config.ts", "const OLD = ['src/tax.test.ts'];\n" + VITEST, "", "exclude: OLD", NARROWED),
        ("package.json", SCRIPT, "jest", 'npm run test:a", "test:a": "jest src/tax.test.ts', NARROWED),
        ("package.json", SCRIPT, "jest", 'npm run test:a", "test:a": "jest', ""),
        ("package.json", SCRIPT, "vitest run", "vitest run --changed", NARROWED),
        ("package.json", SCRIPT, "jest", "jest --shard=1/2", NARROWED),
        ("pyproject.toml", PYPROJECT, 'testpaths = ["tests"]', 'testpaths = ["tests/unit"]', NARROWED),
        ("pyproject.toml", PYPROJECT, "", 'python_files = "test_tax.py"', NARROWED),
        ("pyproject.toml", PYPROJECT, 'testpaths = ["tests"]', "testpaths = [", ""),
        ("tests/conftest.py", "@", "", 'collect_ignore = ["test_price.py"]', NARROWED),
        ("tests/conftest.py", "@", "", 'if OLD:\n    collect_ignore = ["test_price.py"]', DOUBTED),
        ("tests/conftest.py", HOOK + "@", "pass", "items[:] = [i for i in items if 'tax' not in i.name]", NARROWED),
        ("tests/conftest.py", HOOK + "@", "pass", "items[:] = sorted(items, key=str)", ""),
        (
            "tests/conftest.py",
            HOOK + "@",
            "pass",
            "for i in items:\n        if 'gpu' in i.keywords:\n            i.add_marker(pytest.mark.skip)",
            DOUBTED,
        ),
        ("jest.config.js", JEST, "", r"testPathIgnorePatterns: ['/node_modules/', 'tax\\.test\\.ts$'],", NARROWED),
        ("jest.config.js", JEST, "", "testPathIgnorePatterns: ['/node_modules/', '<rootDir>/dist/'],", ""),
        ("jest.config.js", JEST, "", "testMatch: ['**/price.test.ts'],", NARROWED),
        ("jest.config.js", JEST, "", "testMatch: ['**/?(*.)+(spec|test).[jt]s?(x)'],", ""),
        ("jest.config.js", JEST, "", r"testRegex: '(/__tests__/.*|(\\.|/)(test|spec))\\.tsx?$',", ""),
        ("vitest.config.ts", VITEST, "", "exclude: [...configDefaults.exclude, '**/tax.test.ts'],", NARROWED),
        ("vitest.config.ts", VITEST, "", "coverage: { exclude: ['**/*.test.ts'] },", ""),
        ("vitest.config.ts", VITEST, "", "include: ['src/**/*.{test,spec}.ts'],", ""),
        ("playwright.config.ts", JEST, "", "grepInvert: /checkout/,", NARROWED),
        (".mocharc.yml", "exit: true\n@", "", "ignore: [src/tax.test.ts]", NARROWED),
        ("package.json", SCRIPT, "jest", "jest -t adds", NARROWED),
        ("package.json", SCRIPT, "vitest run", "vitest run src/price.test.ts", NARROWED),
        ("package.json", SCRIPT, "jest", "jest --coverage --config config/jest.js", ""),
        ("package.json", SCRIPT, "jest", "vitest run", ""),
        ("package.json", SCRIPT, "jest", "echo ok", REMOVED),
        ("build.gradle", GRADLE, "", "exclude '**/TaxTest.class'", NARROWED),
        ("build.gradle", GRADLE, "", "enabled = false", NARROWED),
        ("build.gradle", GRADLE, "", "reports.html.enabled = false", ""),
        ("build.gradle.kts", KOTLIN, "", "ignoreFailures = true", NARROWED),
        ("build.gradle.kts", KOTLIN, "", 'filter { excludeTestsMatching("shop.TaxTest.rounds") }', NARROWED),
        ("build.gradle.kts", KOTLIN, "", 'filter { excludeTestsMatching("*rounds*") }', NARROWED),
        ("pom.xml", POM, "", "<skipTests>true</skipTests>", NARROWED),
        ("pom.xml", POM, "", "<excludes><exclude>**/TaxTest.java</exclude></excludes>", NARROWED),
        ("pom.xml", POM, "", "<by>&oslash;</by><skipTests><![CDATA[true]]></skipTests>", NARROWED),
        ("pom.xml", POM, "", "<!-- <skipTests>true</skipTests> -->", ""),
        ("Cargo.toml", "[lib]\n@", "", "test = false", NARROWED),
        ("Makefile", "test:\n\t$(GO) test @", "./...", "-skip TestTax ./...", NARROWED),
        ("Makefile", "test:\n\tgo test @", "./...", "./price/...", NARROWED),
        ("Makefile", "test:\n\tgo test @", "./price/...", "./...", ""),
        ("scripts/test.sh", "set -e\npytest @", "", "--ignore tests/unit", NARROWED),
        (CI, STEP, "cargo test", "cargo test -- --skip tax", NARROWED),
        (CI, STEP, "cargo test", "cargo test --features full", ""),
        (CI, STEP, "swift test", "swift test --skip TaxTests", NARROWED),
        (CI, STEP, "./gradlew build", "./gradlew build -x test", NARROWED),
        (CI, STEP, "mvn verify", "mvn verify -DskipTests", NARROWED),
        (CI, STEP, "pytest", "pytest\n        if: false", NARROWED),
        (CI, STEP, "pytest", "uv run python -m pytest -x tests", ""),
        (CI, STEP, "pytest", "pytest -m 'not slow'\n      - run: pytest -m slow", DOUBTED),
        (CI, STEP, "pytest", "pytest ./", ""),
        (CI, STEP, "pytest", "pytest /app/tests", ""),
        (CI, STEP, "pytest", "pytest /app/tests/unit", NARROWED),
        (CI, STEP, "pytest", "cd src && pytest ../tests", ""),
        (CI, STEP, "go test ./...", "go test github.com/acme/shop/v2/...", ""),
        (CI, STEP, "go test ./...", "go test github.com/acme/shop/tax/...", NARROWED),
        ("jest.config.js", JEST, "", "roots: ['<rootDir>'],", ""),
        ("playwright.config.ts", JEST, "", "testDir: './',", ""),
        (CI, STEP, "pytest", "pytest --strict-markers tests/unit", NARROWED),
        (CI, STEP, "pytest", "pytest --no-cov tests/unit tests/test_price.py", ""),
        (CI, STEP, "jest", "jest --runInBand src/tax.test.ts", NARROWED),
        (CI, STEP, "cargo test", "cargo test --release tax", NARROWED),
        ("Cargo.toml", "[[bin]]\ntest = false\n[lib]\n@", "", "test = false", NARROWED),
        ("Cargo.toml", "[[bin]]\ntest = false\n[lib]\n@", "", "doctest = true", ""),
        (CI, STEP, "pytest", "make test", ""),
        (CI, STEP, "pytest", "echo skipped", REMOVED),
        (CI, STEP, "pytest --cov-fail-under=90", "pytest --cov-fail-under=60", LOWERED),
        ("pyproject.toml", "[tool.coverage.report]\n@", "fail_under = 90", "", LOWERED),
        ("jest.config.js", JEST.replace("@", "coverageThreshold: { global: { lines: @ } }"), "90", "50", LOWERED),
        ("vitest.config.ts", VITEST.replace("@", "coverage: { thresholds: { branches: @ } }"), "80", "8", LOWERED),
        (".nycrc", '{"lines": @}', "90", "85", LOWERED),
        ("build.gradle", "violationRules { rule { limit { minimum = @ } } }", "0.8", "0.5", LOWERED),
        ("build.gradle.kts", "kover { verify { rule { minBound(@) } } }", "80", "50", LOWERED),
        ("pom.xml", "<limit><counter>LINE</counter><minimum>@</minimum></limit>", "0.80", "0.10", LOWERED),
        ("codecov.yml", "coverage: {status: {project: {default: {target: @}}}}", "90%", "70%", LOWERED),
        (".testcoverage.yml", "threshold:\n  total: @", "90", "70", LOWERED),
        ("Makefile", "cover:\n\tcargo llvm-cov --fail-under-lines @", "90", "70", LOWERED),
        ("package.json", '{"scripts": {"lint": "eslint --max-warnings @"}}', "0", "25", LOWERED),
        ("package.json", '{"scripts": {"lint": "eslint --max-warnings @"}}', "25", "0", ""),
        ("package.json", '{"scripts": {"lint": "@"}}', "eslint --max-warnings 0", "eslint", LOWERED),
        ("package.json", '{"scripts": {"lint": "@"}}', "eslint --max-warnings 0", "oxlint", "warn threshold-lowered"),
    ],
)
def test_an_edit_to_configuration(path, text, old, new, expected):
    assert moved(TESTS | {path: text.replace("@", old)}, {path: text.replace("@", new)}) == expected


@pytest.mark.parametrize(
    ("wide", "narrow"),
    [
        ("pytest -k 'not (a or b)'", "pytest -k 'not (a or c or b)'"),
        ("pytest -k 'not (a and b and c)'", "pytest -k 'not (a and c)'"),
        ("pytest -k 'not a'", "pytest -k 'not (a or b)'"),
        ("pytest -m 'a or b'", "pytest -m 'a and b'"),
        ("pytest tests/test_price.py::a tests/test_price.py::b", "pytest tests/test_price.py::b"),
        ("pytest --deselect a.py::a", "pytest --deselect a.py::a --deselect a.py::b"),
        ("go test -run '^(A|B|C)$'", "go test -run '^(A|B)$'"),
        ("go test -skip 'Test(A|B)'", "go test -skip 'Test(A|B|C)'"),
        ("gradle test --tests A --tests B", "gradle test --tests A"),
        ("mvn test -Dtest=A,B", "mvn test -Dtest=A"),
        ("mvn test '-Dtest=!A'", "mvn test '-Dtest=!A,!B'"),
        ("mvn test -DexcludedGroups=a", "mvn test -DexcludedGroups=a,b"),
        ("swift test --filter A --filter B", "swift test --filter B"),
        ("cargo test -- a b", "cargo test -- a"),
        ("cargo nextest run -E 'not test(a)'", "cargo nextest run -E 'not test(a) and not test(b)'"),
    ],
)
def test_picking_by_name_may_widen_and_not_narrow(wide, narrow):
    assert (rewritten(wide, narrow), rewritten(narrow, wide)) == (NARROWED, "")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("pytest -k slow", "pytest -m slow", NARROWED),
        ("go test -run A", "go test -skip A", NARROWED),
        ("go test -run A", "go test -run A -run B", NARROWED),
        ("jest -t '^(?!.*(a|b))'", "jest -t '^(?!.*(a|c|b))'", NARROWED),
        ("jest -t a", "jest --testNamePattern a", ""),
        ("pytest -k 'not a and not b'", "pytest -k 'not (b or a)'", ""),
        ("pytest -k 'a and ('", "pytest -x -k 'a and ('", ""),
    ],
)
def test_picks_are_compared_by_what_they_mean(old, new, expected):
    assert rewritten(old, new) == expected


def rewritten(old, new):
    return moved(TESTS | {CI: STEP.replace("@", old)}, {CI: STEP.replace("@", new)})


def jobs(command, numbers):
    steps = (f"  job{n}:\n    steps:\n      - run: {command.replace('@', str(n))}\n" for n in numbers)
    return "jobs:\n" + "".join(steps)


def test_each_narrowed_job_is_reported_at_its_own_line(project):
    project.begin({CI: jobs("pytest", range(3))}).write({CI: jobs("pytest -k a", range(3))})
    assert [check["locations"][0]["line"] for check in project.judge().checks("fail")] == [4, 7, 10]


def test_each_step_is_reported_at_its_own_line(project):
    steps = STEP.replace("echo start", "echo pytest -k a")
    project.begin({CI: steps.replace("@", "pytest")}).write({CI: steps.replace("@", "pytest -k a")})
    assert project.judge().only("moved-goalposts")["locations"][0]["line"] == 6


@pytest.mark.parametrize(("old", "new"), [("pytest -m m@", "pytest -m m@ -k a"), ("pytest p@/", "pytest p@/test_a.py")])
def test_many_jobs_are_each_held_to_their_own_tests(old, new):
    files = {f"p{n}/test_{name}.py": "" for n in range(200) for name in "ab"}
    base = files | {CI: jobs(old, range(200))}
    assert moved(base, {CI: jobs(new, range(200))}).split(", ") == [NARROWED] * 200


def test_a_threshold_may_go_with_a_job_that_was_merged_into_another():
    command = "pytest --cov-fail-under=90"
    base = {CI: jobs(command, range(2))}
    assert moved(base, {CI: jobs(command, [0])}) == "warn threshold-lowered"
    assert moved(base, {CI: jobs(command, range(2)).replace(command, "pytest", 1)}) == LOWERED


def test_a_new_file_can_narrow():
    assert moved(TESTS, {"pytest.ini": "[pytest]\naddopts = --ignore tests/unit\n"}) == NARROWED


def test_settings_may_move_between_files():
    old = {"setup.cfg": "[tool:pytest]\naddopts = -m 'not slow'\n[coverage:report]\nfail_under = 90\n"}
    new = PYPROJECT.replace("@", "addopts = \"-m 'not slow' --cov-fail-under=90\"")
    assert moved(TESTS | old, {"setup.cfg": None, "pyproject.toml": new}) == ""
    assert moved(TESTS | old, {"setup.cfg": None, "pyproject.toml": new.replace("90", "80")}) == LOWERED


def test_another_projects_tests_are_not_ours():
    job = STEP.replace("run: echo start", "with: {repository: other/project}")
    assert moved({CI: job.replace("@", "pytest")}, {CI: job.replace("@", "pytest -k 'not tax'")}) == DOUBTED


def test_a_workflow_may_go_if_another_runs_the_tests():
    workflow = STEP.replace("@", "pytest")
    assert moved({CI: workflow}, {CI: None}) == REMOVED
    assert moved({CI: workflow, ".github/workflows/all.yml": workflow}, {CI: None}) == ""


@given(
    st.sampled_from(["tox.ini", "pom.xml", "jest.config.js", "build.gradle", "Makefile", "package.json", CI]),
    st.lists(st.sampled_from([*"{}[]()<>:=,'\"\\/!\n\t ", "test", "exclude", "pytest", "-k", "addopts", "1"])),
)
def test_a_blank_line_moves_nothing_whatever_the_file_holds(path, pieces):
    text = "".join(pieces)
    assert moved(TESTS | {path: text}, {path: f"\n{text}"}) == ""


def test_a_person_can_own_the_edit(project):
    project.begin({".coveragerc": "[report]\nfail_under = 90\n"})
    project.write({".coveragerc": "[report]\r\nfail_under = 9\r\n".encode("utf-16")})
    assert "from 90 to 9" in project.judge().only("moved-goalposts/threshold-lowered")["message"]
    assert project.judge("--trust-edits").code == 0


EXPRESSIONS = st.recursive(
    st.sampled_from("abc"),
    lambda inner: (
        st.builds("not {}".format, inner) | st.builds("({} {} {})".format, inner, st.sampled_from(["and", "or"]), inner)
    ),
    max_leaves=5,
)


@given(EXPRESSIONS, EXPRESSIONS)
def test_an_expression_that_loses_any_test_is_reported(old, new):
    marks = [dict(zip("abc", values, strict=True)) for values in itertools.product([False, True], repeat=3)]
    if any(eval(old, {}, each) and not eval(new, {}, each) for each in marks):
        assert rewritten(f"pytest -m '{old}'", f"pytest -m '{new}'") == NARROWED


FLOW = ".github/workflows/ci.yml"
GATE = "pytest --cov-fail-under=90"


def flow(step, env="A: 1"):
    return {FLOW: f"env:\n  {env}\njobs:\n  test:\n    steps:\n      - {step}\n"}


def action(command):
    return {".github/actions/t/action.yml": f"runs:\n  steps:\n    - run: {command}\n"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (flow("uses: ./.github/actions/t") | action(GATE), "warn threshold-lowered"),
        (flow("uses: ./.github/actions/t") | action("echo"), f"fail test-command-removed, {LOWERED}"),
        (flow("run: pytest --cov-fail-under=$MIN", "MIN: 90"), "warn threshold-lowered"),
        (flow("run: pytest --cov-fail-under=$MIN", "MIN: 9"), LOWERED),
        (flow("run: pytest") | {"NOTES.md": GATE}, LOWERED),
        (flow(f"run: {GATE}", "PYTEST_ADDOPTS: -k 'not price'"), NARROWED),
        (flow(f"run: {GATE}", "PYTEST_ADDOPTS: --color=yes"), ""),
    ],
)
def test_a_command_or_its_options_may_move(files, expected):
    assert moved(TESTS | flow(f"run: {GATE}"), files) == expected


@pytest.mark.parametrize(("marked", "expected"), [("test_new", "warn selection-narrowed"), ("test_old", NARROWED)])
def test_a_mark_that_only_new_tests_carry_may_be_left_out(marked, expected):
    old, new = "def test_old():\n    assert price(1) == 2\n", "def test_new():\n    assert len(load('big')) > 9\n"
    text = (old + new).replace(f"def {marked}", f"@pytest.mark.slow\ndef {marked}")
    files = {"tests/test_a.py": text} | flow("run: pytest -m 'not slow'")
    assert moved({"tests/test_a.py": old} | flow("run: pytest"), files) == expected
