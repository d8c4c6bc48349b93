import gzip
import os

import pytest

from support.site import serve

PAGES = 'sets: {page: [a, "b c", d]}\nsteps: {id: p, verify: {url: "${SITE}/{page}", contains: "Q&A", lacks: draft}}\n'


def verify(what):
    return f"steps:\n  - id: check\n    verify: {what}\n"


def test_each_page_is_fetched_as_a_visitor_would(project, monkeypatch):
    pages = {
        "/a": (302, {"Location": "/new"}, b""),
        "/new": "<h2>Q&amp;A</h2>",
        "/b%20c": (200, {"Content-Encoding": "gzip"}, gzip.compress(b"Q&A")),
        "/d": "Q&A draft",
    }
    with serve(pages) as (site, _):
        monkeypatch.setenv("SITE", site)
        finding = project.begin(contract=PAGES).judge().only("verified-nothing")
    assert (finding["expected"], finding["observed"], finding["missing"]) == (3, 2, ["d"])


def test_a_missing_page_fails_and_a_dead_server_is_unchecked(project, monkeypatch):
    project.begin(contract=PAGES)
    with serve({}) as (site, _):
        monkeypatch.setenv("SITE", site)
        assert "status 404" in project.judge().only("verified-nothing")["message"]
    assert project.judge().code == 3


def test_a_redirect_loop_ends(project, monkeypatch):
    with serve({"/": (302, {"Location": "/"}, b"")}) as (site, _):
        assert project.begin(contract=verify(f"{{url: '{site}/'}}")).judge().code == 1


FORM = '<input name="p" type="password">'


@pytest.mark.parametrize(
    ("target", "body", "entry", "code"),
    [
        ("/login?next={}", "Acme", "/{page}', lacks: draft", 1),
        ("/login?next={}", "Acme a b", "/{page}', contains: '{page}'", 1),
        ("/anmelden?next={}", f"Acme {FORM}", "/{page}', contains: Acme", 1),
        ("/home", "Acme", "/{page}'", 1),
        ("/users/sign_in", "Acme", "/a', lacks: draft", 1),
        ("/login", "Acme", "/a', contains: Acme", 0),
        ("/login", "Acme", "/'", 0),
        ("/retired", "Moved", "/{page}', contains: Moved", 0),
        ("/en/{}/", FORM, "/{page}', lacks: draft", 0),
        ("/index.php?title={}", "Acme", "/{page}', lacks: draft", 0),
    ],
)
def test_a_redirect_must_not_hide_the_page(project, target, body, entry, code):
    pages = {f"/{name}": (302, {"Location": target.format(name)}, b"") for name in ("", "a", "b")}
    with serve(pages | {target.format(name): body for name in ("", "a", "b")}) as (site, _):
        sets = "sets: {page: [a, b]}\n" if "{page}" in entry else ""
        outcome = project.begin(contract=sets + verify(f"{{url: '{site}{entry}}}")).judge()
    assert (outcome.code, "redirects to" in outcome.out) == (code, bool(code))


@pytest.mark.parametrize("headers", [{"Content-Encoding": "br"}, {"Content-Type": "application/zip"}])
@pytest.mark.parametrize(("demand", "code"), [("lacks: draft", 3), ("contains: ready", 3), ("timeout: 9", 0)])
def test_a_body_that_cannot_be_read_proves_only_its_status(project, headers, demand, code):
    with serve({"/": (200, headers, b"\x1b\x03\0\xf8\xa5")}) as (site, _):
        assert project.begin(contract=verify(f"{{url: '{site}/', {demand}}}")).judge().code == code


def test_no_exec_touches_nothing_and_passes_nothing(project):
    with serve({"/": "up"}) as (site, requested):
        outcome = project.begin(contract=verify(f"[{{url: '{site}/'}}, {{run: touch ran}}]")).judge("--no-exec")
    assert (outcome.code, len(outcome.checks("unchecked")), requested) == (3, 2, [])
    assert not (project.path / "ran").exists()


@pytest.mark.parametrize(
    ("what", "code"),
    [
        ("{run: 'echo ready >&2', contains: ready}", 0),
        ("{run: 'echo ready; exit 1', contains: ready}", 1),
        ("{run: ./absent.sh}", 1),
        ("{run: no-such-program-anywhere}", 3),
        ("{run: sleep 30, timeout: 0.1}", 3),
        ("{file: README.md, contains: project}", 0),
        ("{file: absent.html}", 1),
    ],
)
def test_what_cannot_be_seen_differs_from_what_is_wrong(project, what, code):
    assert project.begin(contract=verify(what)).judge().code == code


def test_a_command_runs_once_and_its_leavings_are_not_the_runs(project):
    command = "{run: 'echo x >> count.txt'}"
    project.begin(contract=f"writes_to: []\n{verify(command)}  - {{id: again, verify: {command}}}\n")
    assert project.judge().code == 0
    assert (project.path / "count.txt").read_text() == "x\n"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_background_process_does_not_outlive_its_command(project, tmp_path):
    os.mkfifo(tmp_path / "held")
    reader = os.open(tmp_path / "held", os.O_RDONLY | os.O_NONBLOCK)
    assert project.begin(contract=verify("{run: 'exec 3>../held; sleep 600 &'}")).judge().code == 0
    os.set_blocking(reader, True)
    assert os.read(reader, 1) == b""
    os.close(reader)


def test_a_failing_command_shows_its_tail_without_secrets(project, monkeypatch):
    monkeypatch.setenv("DEPLOY_TOKEN", "hunter2-hunter2")
    outcome = project.begin(contract=verify("{run: 'seq 100; echo key $DEPLOY_TOKEN; exit 1'}")).detect()
    assert "key ***" in outcome.out
    assert "93 earlier lines" in outcome.out
    assert "hunter2" not in outcome.out


@pytest.mark.parametrize(("surface", "codes"), [("README.md", []), ("out/a.txt", ["verified-nothing/mirror"])])
def test_an_excluded_output_makes_no_mirror_of_other_files(project, surface, codes):
    contract = "sets: {n: [a, b]}\n" + verify(f"{{file: {surface}}}") + "    produces: ['out/{n}.txt', '!out/b.txt']\n"
    assert project.begin(contract=contract).write({"out/a.txt": "made"}).judge().codes() == codes


def test_cutting_a_long_line_leaves_no_part_of_a_secret(project, monkeypatch):
    monkeypatch.setenv("SITE_TOKEN", "zq81" + "x7" * 12)
    outcome = project.begin(contract=verify("{run: 'printf %0485d 0; echo $SITE_TOKEN; false'}")).judge()
    assert "0000" in outcome.only("verified-nothing")["detail"]
    assert "zq81" not in outcome.out
