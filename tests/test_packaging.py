"""What users install holds everything, and works away from the checkout."""

import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from support.installing import CHECKOUT, build_wheel, environment_with, files_below, install
from support.project import Project

SOURCES = ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".gitattributes", "detectors", "red_fixtures")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of the checkout as it is now, committed or not."""
    folder = tmp_path_factory.mktemp("source")
    for name in SOURCES:
        if (CHECKOUT / name).is_dir():
            shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(CHECKOUT / name, folder)
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    return build_wheel(source, tmp_path_factory.mktemp("dist"))


@pytest.fixture
def git_url(source):
    Project(source).git("init", "-q")
    Project(source).commit()
    return f"git+{source.as_uri()}"


def test_the_wheel_holds_every_file_of_the_package_and_the_fixtures(source, wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if ".dist-info/" not in name]
        shipped = {name.removeprefix("denominator/"): archive.read(name) for name in names}
    assert shipped == _to_ship(source)


@pytest.mark.parametrize("origin", ["wheel", "git_url"])
def test_an_installed_copy_works_outside_the_checkout(origin, request, source, tmp_path):
    site = install(request.getfixturevalue(origin), tmp_path / "site")
    assert files_below(site / "denominator") == _to_ship(source)

    demo = _detect(site, "demo")
    assert demo.returncode == 0, demo.stdout
    assert "34 of 210" in demo.stdout
    proof = _detect(site, "prove")
    assert proof.returncode == 0, proof.stdout
    assert re.search(r"\b([1-9]\d*) of \1 rules proven", proof.stdout)
    for done in (demo, proof):
        compiled = re.findall(r"^# \S.* matches (.*[\\/]denominator[\\/].*\.py)$", done.stderr, re.MULTILINE)
        assert compiled
        assert all(Path(path).is_relative_to(site) for path in compiled)

    # The proof played the installed fixtures, not the checkout's.
    shutil.rmtree(site / "denominator" / "red_fixtures" / "scope-drift")
    assert _detect(site, "prove", "--select", "scope-drift").returncode == 3


def _to_ship(source):
    fixtures = {f"red_fixtures/{name}": content for name, content in files_below(source / "red_fixtures").items()}
    return files_below(source / "detectors" / "denominator") | fixtures


def _detect(site, *words):
    """Run the installed command. Python names each module that it loads on stderr."""
    command = [shutil.which("detect", path=site / "bin"), *words]
    environment = environment_with(site, PYTHONVERBOSE="1", PYTHONUTF8="1")
    return subprocess.run(command, cwd=site.parent, env=environment, capture_output=True, encoding="utf-8", check=False)
