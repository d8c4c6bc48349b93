import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.checkout import Checkout, open_history
from denominator.evidence.live_probes import LiveProbes
from denominator.evidence.probes import RecordedProbes
from denominator.evidence.trials.layout import Redirection
from denominator.model import no_progress
from support.processes import eventually, is_alive
from support.project import Project

PACKAGE = {
    ".gitignore": ".venv/\nbuild/\n*.egg-info/\n",
    "src/calc/__init__.py": "N = 1\n",
    "pyproject.toml": '[project]\nname = "calc"\nversion = "1"\n',
}
TWO = {"src/calc/__init__.py": b"N = 2\n"}
SHOW = "-c 'import calc; print(calc.N)'"


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@contextlib.contextmanager
def probes(project, may_execute=True, **variables):
    checkout = Checkout.find(project.path)
    with contextlib.closing(open_history(checkout, "base" if checkout.git else None, {})) as history:
        yield LiveProbes(checkout.top, history, {**os.environ, **variables}, no_progress, may_execute=may_execute)


def trial(project, command, variants=({},), timeout=60, parallel=False, **variables):
    before = contents(project.path)
    with probes(project, **variables) as live:
        results = live.trial(command, "", timeout, variants, label="Trying", parallel=parallel)
    assert contents(project.path) == before
    return results


def printed(*arguments, **options):
    return [result.output.strip() for result in trial(*arguments, **options)]


def contents(top):
    return {path: path.is_file() and path.read_bytes() for path in top.rglob("*")}


def test_the_copy_holds_the_present_and_a_repository_of_its_own(project, tmp_path, temporary):
    library = Project(tmp_path / "library").begin({"lib.txt": "lib\n"})
    project.begin({"staged": "0", "edited": "0", "gone": "0"})
    project.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.path), "sub")
    project.commit().write({"staged": "1", "edited": "1", "gone": None, "sub/lib.txt": "new\n", "go": "echo ran"})
    project.git("add", "staged")
    (project.path / "go").chmod(0o755)
    (project.path / "link").symlink_to(project.path / "edited")
    look = "git status -s; git describe --tags; git -C sub status -s; ./go"
    expected = subprocess.run(look, shell=True, cwd=project.path, capture_output=True, text=True).stdout.strip()
    spoil = "echo 2 > link; git commit -qam more; git tag more; git -C sub commit -qam more; git config a.b c"
    assert printed(project, f"{look}; {spoil}", [{}, {}]) == [expected, expected]
    assert not list(temporary.iterdir())


def test_a_linked_worktree_keeps_its_branch(project, tmp_path):
    project.begin().git("worktree", "add", "-b", "side", str(tmp_path / "side"))
    assert printed(Project(tmp_path / "side"), "git branch --show-current; git status -s") == ["side"]


def test_each_variant_starts_from_the_same_tree_without_git_too(project):
    project.write({"a": "1", "b": "1", "d/c": "1"})
    command = "echo $(ls) $(cat a b); printf 9 > b; touch left; rm -rf d; ln -s .. d"
    assert printed(project, command, [{"a": b"2"}, {"d/c": None}, {}]) == ["a b d 21", "a b 11", "a b d 11"]


def test_ignored_files_are_copied_and_build_folders_start_empty(project, monkeypatch):
    monkeypatch.setattr(limits, "COPIED_IGNORED_BYTES", 100)
    project.begin({".gitignore": ".env\ndist/\ndata/\nbig\n"})
    project.write({".env": "a", "dist/old": "x", "data/rows": "b", "big": "x" * 200})
    [output] = printed(project, "cat .env data/rows; ls dist; echo | tee .env data/rows dist/old big; false")
    assert output.split("\n")[0] == "ab"
    assert "too large for the scratch copy: big" in output


def test_a_reversal_brings_back_modes_and_links(project):
    project.begin({"go": "echo old", "target.txt": "t"})
    (project.path / "go").chmod(0o755)
    (project.path / "link").symlink_to("target.txt")
    project.commit().git("tag", "-f", "base")
    project.write({"go": None, "link": None}).write({"go": "echo new", "link/inner": "x", "new/file": "x"})
    with probes(project) as live:
        variant = live.reversal(["go", "link", "link/inner", "new/file"])
    assert printed(project, "./go; readlink link; test -e new || echo gone", [variant]) == ["old\ntarget.txt\ngone"]


def test_the_trees_path_in_the_command_and_in_variables_leads_to_the_copy(project, tmp_path):
    project.begin({**PACKAGE, "tools/sitecustomize.py": "print('chained')\n"})
    (tmp_path / "alias").symlink_to(project.path)
    command = f"{sys.executable} {SHOW}; cat {project.path}/src/calc/__init__.py $WHERE/calc/__init__.py"
    path = f"{project.path}/src:{project.path}/tools"
    assert printed(project, command, [TWO], PYTHONPATH=path, WHERE=f"{tmp_path}/alias/src") == [
        "chained\n2\nN = 2\nN = 2"
    ]


def install_editable(project, environment, backend):
    """Unpacks the editable wheel that a real backend builds, and adds a console script."""
    pytest.importorskip(backend.partition(".")[0])
    venv.create(environment, symlinks=True)
    packages = next(environment.glob("lib/*/site-packages"))
    if backend == "hatchling.build":
        pytest.importorskip("editables")
        build = f"import hatchling.build as b, zipfile; d = {str(packages)!r}; "
        build += "zipfile.ZipFile(d + '/' + b.build_editable(d)).extractall(d)"
        subprocess.run([sys.executable, "-B", "-c", build], cwd=project.path, check=True)
    else:
        write = "import setuptools.command.editable_wheel as e, sys; "
        write += "print(e._finder_template('calc', {'calc': sys.argv[1]}, {}))"
        done = subprocess.run([sys.executable, "-c", write, project.path / "src/calc"], capture_output=True, text=True)
        if done.returncode:
            pytest.skip("this setuptools cannot write an editable finder here")
        (packages / "__editable___calc_finder.py").write_text(done.stdout)
        (packages / "__editable__.calc.pth").write_text("import __editable___calc_finder as f; f.install()")
    (environment / "bin/show").write_text(f"#!{environment}/bin/python\nimport calc; print(calc.N)\n")
    (environment / "bin/show").chmod(0o755)


@pytest.mark.parametrize("backend", ["hatchling.build", "setuptools"])
@pytest.mark.parametrize("place", ["project/.venv", "outside"])
def test_editable_installs_lead_to_the_copy(project, tmp_path, backend, place):
    project.begin(PACKAGE)
    environment = tmp_path / place
    install_editable(project, environment, backend)
    (tmp_path / "hidden.sh").write_text(f"{environment}/bin/show")
    command = f"show; python -I {SHOW}; PYTHONPATH=. python {SHOW}; sh {tmp_path}/hidden.sh"
    path = f"{environment}/bin:{os.environ['PATH']}"
    changed, plain, deleted = printed(project, command, [TWO, {}, dict.fromkeys(TWO)], PATH=path)
    assert (changed.split(), plain.split()) == (["2"] * 4, ["1"] * 4)
    assert deleted.count("No module named 'calc'") == 4


def test_code_that_still_comes_from_the_original_is_no_result(project):
    project.begin({**PACKAGE, "check.py": f"import runpy; runpy.run_path('{project.path}/src/calc/__init__.py')"})
    [result] = trial(project, f"{sys.executable} check.py")
    assert "loaded src/calc/__init__.py from the original tree" in result.message


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
def test_node_finds_dependencies_and_the_copys_workspaces(project):
    project.begin({".gitignore": "node_modules\n", "packages/own/index.js": "module.exports = 1"})
    project.write({"node_modules/dep/index.js": "module.exports = 10", "node_modules/.cache/old": "x"})
    (project.path / "node_modules/@app").mkdir()
    (project.path / "node_modules/@app/own").symlink_to("../../packages/own")
    command = """node -p "require('dep') + require('@app/own')"; mkdir node_modules/.cache"""
    assert printed(project, command, [{"packages/own/index.js": b"module.exports = 2"}, {}]) == ["12", "11"]


@pytest.mark.skipif(not shutil.which("cargo"), reason="cargo is not installed")
def test_a_kept_cargo_build_hides_no_variant(project):
    main = 'fn main() { println!("{}", 1); }'
    manifest = '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n'
    project.begin({".gitignore": "target\n", "Cargo.toml": manifest, "src/main.rs": main})
    variants = [{"src/main.rs": main.replace("1", "2").encode()}, {}]
    assert printed(project, "cargo run -q --offline", variants) == ["2", "1"]


def test_parallel_results_keep_their_order_and_one_worker_can_be_asked_for(project):
    project.write({"n": "0"})
    variants = [{"n": b"%d" % n} for n in range(5)]
    assert printed(project, "cat n", variants, parallel=True) == list("01234")
    assert len(set(printed(project, "echo $DETECT_COPY", variants, parallel=True, DETECT_WORKERS="1"))) == 1


def test_running_out_of_time_is_a_result_and_output_stays_ours(project, capfd):
    [result] = trial(project, "echo noise; sleep 60", timeout=0.3)
    assert result.timed_out
    assert result.exit_code != 0
    assert capfd.readouterr() == ("", "")


def test_no_exec_forbids_trials(project):
    with probes(project, may_execute=False) as live, pytest.raises(Unavailable, match="--no-exec"):
        live.trial("true", "", 1, [{}], label="Trying")


def test_fixtures_answer_by_variant():
    recorded = RecordedProbes({"check": {"variants": [{"when": {"a": "pass"}, "exit": 1}]}})
    results = recorded.trial("check", "", 1, [{}, {"a": b"x: pass"}, {"a": None}], label="Trying")
    assert [result.exit_code for result in results] == [0, 1, 0]


@given(st.text("ab1._-", min_size=1))
def test_only_whole_paths_are_redirected(more):
    redirect = Redirection({Path("/srv/shop"): Path("/copy")})
    assert redirect(f"/srv/shop{more} /{more}/srv/shop") == f"/srv/shop{more} /{more}/srv/shop"
    assert redirect(f"x=/srv/shop/{more}:/srv/shop -I/srv/shop") == f"x=/copy/{more}:/copy -I/copy"


DRIVER = """
import os, pathlib, sys
from denominator.evidence.interruption import interruptible
from denominator.evidence.trials.pool import Trial, run_trial
with interruptible():
    run_trial(Trial(pathlib.Path.cwd(), sys.argv[1], "", 60, os.environ), [{"a": b"2"}] * 4, id, parallel=True)
"""


@pytest.mark.skipif(not shutil.which("setsid"), reason="setsid is not installed")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_nothing_outlives_an_interruption_and_a_later_run_sweeps_after_a_kill(project, tmp_path, temporary, name):
    project.begin({"a": "1"})
    before, pids = contents(project.path), tmp_path / "pids"
    command = f"echo 3 > a; setsid sleep 60 & echo $$ $! >> {pids}; wait"
    with subprocess.Popen(
        [sys.executable, "-c", DRIVER, command],
        cwd=project.path,
        stderr=subprocess.DEVNULL,
        # A background job or `nohup` would pass these on as ignored.
        preexec_fn=lambda: [signal.signal(each, signal.SIG_DFL) for each in (signal.SIGINT, signal.SIGHUP)],
    ) as process:
        eventually(lambda: pids.exists() and pids.read_text())
        trial(project, "true")
        assert all(is_alive(int(pid)) for pid in pids.read_text().split())
        process.send_signal(getattr(signal, name))
    assert contents(project.path) == before
    if name == "SIGKILL":
        assert list(temporary.iterdir())
        trial(project, "true")
    assert not list(temporary.iterdir())
    eventually(lambda: not any(is_alive(int(pid)) for pid in pids.read_text().split()))
