import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator.evidence.shell import commands_of
from denominator.evidence.shell.checks import check_of
from denominator.shapes.verified_nothing._placed_checks import checks_in


def pytest_in(text, **options):
    return next(command for command in commands_of(text, **options) if command.program == "pytest")


@pytest.mark.parametrize(
    "line",
    [
        "CI=1 env -u X A='b c' timeout -k 5 60 .venv/bin/pytest -q",
        "time sudo -u ci uv run --with x python3.12 -X dev -m pytest -q",
        "poetry run coverage run --source app -m pytest '-q'",
        "bash -lc 'cd api && \"pytest\" -q'",
        "nix develop .#ci -c pytest -q",
        "direnv exec . pytest -q",
        "ls | xargs -n 1 pytest >log -q",
        "pytest \\\n  -q",
    ],
)
def test_wrappers_are_seen_through(line):
    assert pytest_in(line).argv == ("pytest", "-q")


def test_a_command_knows_its_line_folder_redirections_and_pipe():
    command = pytest_in("cd a\n(cd elsewhere)\ncd b && pytest 2>&1 | tail -3")
    assert (command.line, command.folder, command.redirects) == (3, "a/b", (("2>&", "1"),))
    assert command.piped_into == (("tail", "-3"),)


@pytest.mark.parametrize(
    ("text", "how"),
    [
        ("pytest || true", "fallback"),
        ("pytest && echo ok || { echo bad; exit 0; }", "fallback"),
        ("(cd a && pytest) || :", "fallback"),
        ("suite() { pytest; }\nsuite || true", "fallback"),
        ("bash -c 'pytest' || true", "fallback"),
        ("pytest <<E || true\nx\nE", "fallback"),
        ("set -e; cd a && pytest 2>&1 | tee log", "pipe"),
        ("pytest | tee log || exit 1", "pipe"),
        ("pytest; echo $?", "later-command"),
        ("set -e\npytest && echo ok\necho done", "later-command"),
        ("set -e\nset +e\npytest\nrc=$?\necho $rc", "later-command"),
        ("if true; then pytest; fi\nexit 0", "exit-zero"),
        ("pytest &\nwait", "background"),
        ("! pytest", "negation"),
        ("echo $(pytest)", "substitution"),
        ("pytest", None),
        ("set -euo pipefail\npytest | tee log\nexit 0", None),
        ("pytest || rc=$?\necho done", None),
        ("pytest || { echo bad; exit 1; }\necho done", None),
        ("pytest || die bad\necho done", None),
        ("pytest || echo failed=1 >> $GITHUB_OUTPUT", None),
        ("if ! pytest; then exit 1; fi; echo done", None),
        ("pytest | tee log\nexit ${PIPESTATUS[0]}", None),
        ("pytest\nrc=$?\nrm log\nexit $rc", None),
        ("pytest\nif [ $? -ne 0 ]; then exit 1; fi", None),
        ("pytest\nexit", None),
        ("halt() { [ $? = 0 ] || exit 1; }\npytest\nhalt", None),
        ("for i in 1 2; do pytest && exit 0; sleep 1; done; exit 1", None),
        ("pytest &\npid=$!\nwait $pid", None),
        ("suite() { pytest; echo ok; }\nset -e\nsuite", None),
        ("case $1 in a) pytest;; b) echo no;; esac", None),
        ("if true; then pytest; else echo no; fi", None),
    ],
)
def test_how_a_status_is_masked(text, how):
    mask = pytest_in(text).mask
    assert (mask and mask.how) == how


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("./gradlew --no-daemon :app:testDebugUnitTest", "gradle testDebugUnitTest"),
        ("cargo +nightly nextest run", "cargo nextest"),
        ("pnpm --filter web run test:unit", "pnpm test:unit"),
        ("yarn jest", "jest"),
        ("xcodebuild -scheme App clean test", "xcodebuild test"),
        ("make -C api check", "make check"),
        ("ruff format --check .", "ruff format"),
        *((line, None) for line in ("ruff format .", "eslint --fix .", "pytest --version", "npm run lint:fix")),
        *((line, None) for line in ("pip install pytest", "echo pytest", "make test-clean", "gradle build -x test")),
        *((line, None) for line in ("command -v pytest", "npm install jest", "test -f x", "make -C test all")),
    ],
)
def test_which_commands_are_checks(line, name):
    check = check_of(commands_of(line)[0].argv)
    assert (check and check.name) == name


PIECES = [
    *"|&;(){}!'\"`\n\t#\\<>:-",
    "||",
    "&&",
    "$(",
    "<<E",
    " pytest ",
    "if ",
    "then ",
    "bash -c ",
    "env ",
    "a=",
    "''",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=30).map("".join))
def test_any_text_is_read(text):
    assert all(command.argv and command.line >= 1 for command in commands_of(text))
    for path in ("Makefile", "a.sh", "action.yml", "package.json"):
        assert all(placed.line >= 1 for placed in checks_in(path, f"a:\n\t{text}"))


@pytest.mark.parametrize(("opening", "closing"), [("( ", " )"), ("echo $(", ")"), ("a && ", ""), ("f() { ", "; }")])
def test_deep_text_does_not_hide_what_follows(opening, closing):
    assert commands_of(f"{opening * 2000}a{closing * 2000}\npytest")[-1].program == "pytest"
