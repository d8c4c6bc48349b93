"""`--output`: a file is whole or as it was, and whatever else a path can name is written to in place."""

import json
import os
import stat
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs links, pipes and /dev")
BRIEF = "Nothing remains: no check failed.\n\n1 file changed, 0 source files judged.\n"
WITH_ROOM_FOR_NINE_BYTES = """
import resource, signal, sys
from denominator.cli.commands import judge
from denominator.cli.main import main
real = judge.render
def render(*arguments):
    signal.signal(signal.SIGXFSZ, getattr(signal, sys.argv[1]))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9))
    return real(*arguments)
judge.render = render
sys.exit(main(sys.argv[2:]))
"""


@pytest.fixture
def job(project):
    return project.begin(contract="lands: tree").write({"work.txt": "done"})


@pytest.fixture
def report(tmp_path):
    path = tmp_path / "reports/report"
    path.parent.mkdir()
    path.write_text("earlier\n")
    return path


def cut_short(job, path, handler):
    words = [sys.executable, "-B", "-c", WITH_ROOM_FOR_NINE_BYTES, handler, "--output", f"json={path}"]
    return subprocess.run(words, cwd=job.path, capture_output=True, encoding="utf-8", check=False)


def test_a_full_disk_leaves_the_earlier_report_and_nothing_else(job, report):
    done = cut_short(job, report, "SIG_IGN")
    assert (done.returncode, "the report cannot be written" in done.stderr) == (2, True)
    assert {path.name: path.read_text() for path in report.parent.iterdir()} == {"report": "earlier\n"}


def test_a_kill_leaves_the_earlier_report(job, report):
    assert cut_short(job, report, "SIG_DFL").returncode < 0
    assert report.read_text() == "earlier\n"


def test_a_first_report_is_whole_or_absent(job, report):
    assert cut_short(job, report.with_name("first"), "SIG_IGN").returncode == 2
    assert os.listdir(report.parent) == ["report"]


def test_a_report_keeps_its_permissions_and_the_links_to_it(job, report):
    report.chmod(0o640)
    (link := report.with_name("link")).symlink_to("report")
    assert job.detect("--output", f"agent={link}").code == 0
    assert (link.is_symlink(), report.read_text(), stat.S_IMODE(report.stat().st_mode)) == (True, BRIEF, 0o640)
    os.link(report, twin := report.with_name("twin"))
    job.detect("--output", f"json={report}")
    assert json.loads(twin.read_text())["verdict"] == "pass"


def test_a_name_of_the_greatest_length_is_written(job, report):
    path = report.with_name("r" * 255)
    assert (job.detect("--output", f"agent={path}").code, path.read_text()) == (0, BRIEF)


def test_a_file_that_cannot_be_replaced_is_written_in_place(job, report, monkeypatch):
    def mounted(*_):
        raise OSError(16, "Device or resource busy")

    monkeypatch.setattr(os, "replace", mounted)
    assert job.detect("--no-cache", "--output", f"agent={report}").code == 0
    assert {path.name: path.read_text() for path in report.parent.iterdir()} == {"report": BRIEF}


def test_a_named_pipe_stays_one(job, report):
    os.mkfifo(pipe := report.with_name("pipe"))
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        assert (job.detect("--output", f"agent={pipe}").code, reader.read(), pipe.is_fifo()) == (0, BRIEF, True)


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "../link"])
def test_a_summary_that_is_open_for_appending_is_added_to(job, report, tmp_path, name):
    (tmp_path / "link").symlink_to("/dev/stdout")
    words = [sys.executable, "-m", "denominator", "--format", "agent", "--output", f"agent={name}"]
    with report.open("a") as summary:
        subprocess.run(words, cwd=job.path, stdout=summary, check=True)
    assert report.read_text() == "earlier\n" + 2 * BRIEF


def test_standard_output_may_be_a_pipe(job):
    assert job.spawn("--format", "agent", "--output", "agent=/dev/stdout").out == 2 * BRIEF


@pytest.mark.parametrize("step", ["tests: {report: record.xml}", "covers: {set: part, in: record.xml}"])
def test_a_report_never_overwrites_a_record_that_the_contract_reads(project, step):
    project.begin(contract=f"sets: {{part: [a]}}\nsteps: [{{id: check, {step}}}]").write({"record.xml": "<a/>"})
    outcome = project.detect("--output", "junit=record.xml")
    assert (outcome.code, "would overwrite" in outcome.err) == (2, True)
    assert (project.path / "record.xml").read_text() == "<a/>"
